# Objects that only native code moves about must outlive the collections that run meanwhile.
Node = Struct.new(:payload, :next)
class Box
  attr_accessor :item
end

def shuffle(nodes, boxes, table, turns)
  held = +"held"
  turns.times do |i|
    node, box = nodes[i % nodes.size], boxes[i * 7 % boxes.size]
    held, node.payload = node.payload, held
    held, box.item = box.item, held
    held, table[i % 50] = table[i % 50], held
    nodes[i * 3 % nodes.size].next = [i, "garbage #{i}"]
  end
  held
end

nodes = Array.new(3000) { |i| Node.new("node #{i}") }
boxes = Array.new(2000) { |i| Box.new.tap { _1.item = "box #{i}" } }
table = (0...50).to_h { [_1, "entry #{_1}"] }
held = Thread.new { Fiber.new { shuffle(nodes, boxes, table, 600_000) }.resume }.value
all = nodes.map(&:payload) + boxes.map(&:item) + table.values + [held]
p all.size, all.uniq.size, all.sum(&:sum), all.first(3)
