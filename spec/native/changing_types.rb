# Loops whose variables change type, receivers of many classes, and arrays at their edges.
def drift(x)
  a, b = x, 1
  300.times do |i|
    a, b = b, a
    a = i == 200 ? a + 0.5 : a + i
    b = nil if i == 299
  end
  [a, b]
end
p [1, 2.5, 2**62, 1].map { drift(it) }

shapes = Array.new(12) do |n|
  Class.new do
    define_method(:initialize) { n.times { instance_variable_set(:"@pad#{it}", 0) }; @size = n }
    attr_accessor :size
    def twice = @size * 2
  end.new
end
p (0...3000).sum { |i| shape = shapes[i * i % (1 + i / 250)]; shape.size += 1; shape.twice }

def at(list, i) = list[i]
def put(list, i) = list[i] = i
list = [1, 2, 3]
p (0...1200).map { |i| at(list, i < 1000 ? i % 3 : i % 9 - 4) }.tally
1200.times { |i| put(list, i < 1000 ? i % 3 : i % 6 - 1) }
p list

long = (1..100).to_a
copies = 600.times.map { |i| copy = long.dup; copy[0] = i; copy << copy.pop + 1; copy.first + copy.last }
p copies.sum, long.first, long.last

def classify(key)
  case key
  when 0, 2, 4 then :even
  when 1, 3, 5, 7, 9, 11, 13 then :odd
  when :a, :b then :letter
  when "s" then :string
  else :other
  end
end
p ((0..15).to_a * 80 + [:a, :c, "s", 1.0, nil] * 80).map { classify(it) }.tally

def same?(a, b) = a == b
words = ["", "a", "ab", "é", "é".b, "a".encode("UTF-16LE"), "x" * 40, "x" * 39 + "y", :a, nil]
p 20.times.map { words.product(words).count { |a, b| same?(a, b) } }.uniq

def optional(a, b = (c = a + 1), d = b * 2) = [a, b, c, d]
p 900.times.map { |i| [optional(1), optional(1, 5), optional(1, 5, 6)][i % 3] }.uniq
