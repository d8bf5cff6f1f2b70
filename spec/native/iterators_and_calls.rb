# Each block is compiled for its first row, and must then be right for the others.
def check(title, *rows)
  results = rows.map do |row|
    Array.new(3) do |round|
      40.times { yield(*rows[0].map { it.frozen? ? it : it.dup }) } if round == 0
      40.times { yield(*row.map { it.frozen? ? it : it.dup }) rescue nil } if round == 2
      yield(*row.map { it.frozen? ? it : it.dup }).inspect
    rescue StandardError => e
      "#{e.class}: #{e.message}"
    end.uniq.join(" OR ")
  end
  puts "#{title}: #{results.join(" | ")}"
end

def labels = caller_locations(2, 4).map(&:label).take_while { !it.include?("<main>") }

lists = [[[3, 1, 2]], [[]], [1..4], [3...3], [[[1, 2], [3]]], ["a".."c"], [[2.5, 1]]]
check("select", *lists) { |list| [list.select { it != 1 }, list.reject { it == 1 }, list.filter_map { it if it != 1 }, list.flat_map { it }] }
check("search", *lists) { |list| [list.find { it == 2 }, list.find_index { it == 2 }, list.count { it == 2 }, list.none? { it == 2 }, list.any? { it == 2 }, list.all? { it }] }
check("fold", *lists) { |list| [list.inject { |a, b| a + b }, list.reduce([]) { |a, b| a << b }, list.each_with_object([]) { |x, all| all << x }] }
check("extremes", *lists, [[1, 1.0]], [[1, "a"]], [[1.0, Float::NAN]]) { |list| [list.min_by { it }, list.max_by { it }] }
check("spread", [[[1, 2], [3, 4, 5]]], [[[1], 2, nil]], [1..2]) { |list| [list.map { |a, b| [b, a] }, list.collect { |a,| a }, list.each_with_index { |(a, b), i| break [a, b, i] }] }
check("sum", [[1, 2]], [[0.1] * 10], [[1, 0.1, 2r, 3]], [[2**62, 2**62, 2**62]], [[1e100, 1.0, -1e100]], [[1.0, Float::INFINITY, 1]], [[-0.0]], [[0.5, 1i]], [[1r, 0.25]], [["a"]], [1..3]) do |list|
  list.sum { it }
end
check("step", [1..9, 4], [1...9, 4], [1..2, 0.5], [1..3, 0], [3..1, -1], [(2**63 - 3)..(2**63 - 1), 2]) { |range, by| [].tap { |all| range.step(by) { all << it } } }
check("reverse", [[1, 2, 3, 4]], [1..3], [1...1]) { |list| [].then { |all| list.reverse_each { all << it; list.pop(2) if Array === list } && all } }
check("bytes", ["abc"], ["é"], [""]) { |s| [].tap { |all| s.each_byte { all << it; s.chop! } } }
check("for", [[[1, 2], 3]], [1..2]) { |list| all = []; for item in list do all << item end; all }
check("frames", [[1]], [1..1]) { |list| [list.select { break labels }, list.inject(0) { labels }, list.sum { break labels }, Array.new(1) { labels }, list.tap { break labels }] }

class Weight
  include Comparable
  def initialize(n) = @n = n
  def <=>(other) = other.is_a?(Weight) ? n - other.n : nil
  def same?(other) = n == other.n && twice == other.twice
  def known = defined?(@extra)
  def extra! = (@extra = 1) && self

  protected

  attr_reader :n

  def twice = n * 2
end
class Outsider
  def same?(other) = other.n
end
one = Weight.new(1)
check("Comparable", [one, Weight.new(2)], [one, one], [one, Weight.new(0.5)], [one, 3]) { |a, b| [a < b, a <= b, a > b, a >= b] }
check("protected", [one, one], [one, Class.new(Weight).new(2)], [Outsider.new, one]) { |a, b| a.same?(b) }
check("defined?", [one], [Weight.new(1).extra!]) { |a| a.known }

class Callee
  def keywords(a, b = a + 1, c:, d: 4, e: c * 2) = [a, b, c, d, e]
  def gather(a, b = 0, *rest, flag: false) = [a, b, rest << 0, flag]
  def optional(&block) = block ? block.call(1) : :none
  def kept(early, &block) = [(block.lambda? if early), [1].map { block }.first.class, block.class]
  define_method(:defined) { |x| [x, __method__, self.class] }
  def none = :none
  def one(x) = x

  private

  def hidden(x) = -x
end
callee = Callee.new.freeze
check("keywords", [1]) { |x| [callee.keywords(x, c: 3), callee.keywords(x, 5, e: 0, c: 3, d: nil), (callee.keywords(x) rescue $!), (callee.keywords(x, c: 1, z: 2) rescue $!)] }
check("rest", [1]) { |x| [callee.gather(x), callee.gather(x, 2, 3, 4, flag: 1), callee.gather(x, { flag: 1 }), callee.defined(x)] }
check("block parameters", [true], [false]) { |x| [callee.optional, callee.optional { it + 1 }, callee.optional(&:-@), callee.kept(x) { 1 }] }
check("send", [:one], [:hidden], [:defined], [:gather], [:none], [:missing], ["one"], [:==], [3]) { |name| callee.send(name, 2) }

Base = Class.new
Derived = Class.new(Base)
subjects = [1, 2**70, 1.0, :a, "s", nil, false, true, [:add, 1], [:add, 1.0], { a: 1 }, Base.new, Derived.new, Base.new.tap(&:singleton_class), Class.new(Array).new, 1..2].map { [it] }
check("classes", *subjects) { |x| [Integer === x, Numeric === x, Base === x, Derived === x, Array === x, NilClass === x, Object === x, Comparable === x].map { it ? 1 : 0 }.join }
check("patterns", *subjects) do |x|
  case x
  in 1 then :one
  in :a | nil then :plain
  in [:add, 1] then :add
  in Derived then :derived
  in { a: } then a
  else :other
  end
end
dense = eval("->(x) { case x #{(0..20).map { |i| "when #{i * 2 - 4} then #{i % 7}" }.join("\n")} when 'a', :a, nil then :mixed when 100..200 then :range else :none end }")
check("case", *[0, -4, -5, 1, 36, 37, 150, -2**63, 2.0, "a", :a, nil, 2r].map { [it] }) { |x| dense.(x) }
$counter = 0
check("globals", [1]) { |x| $counter = x }
trace_var(:$counter) { $seen = it }
check("traced globals", [2]) { |x| ($counter = x) && $seen }

nodes = Array.new(20) { |i| Class.new { class_eval "def initialize = @v#{i} = @id = #{i}\n def visit(x, y = #{i}) = block_given? ? yield(y) : x + @id" }.new }
nodes << Struct.new(:a) { def visit(_) = a }.new(1) << Class.new { define_method(:visit) { |x| -x } }.new
check("megamorphic", [nodes], [nodes + [nil]]) { |all| [all.sum { it.visit(1) }, all.sum { |node| node.visit(1) { it * 2 } }] }
nodes[3].class.class_eval { def visit(_) = 1000 }
check("redefined", [nodes]) { |all| all.sum { it.visit(1) }.tap { nodes[4].class.class_eval("def visit(_) = 0") } }
