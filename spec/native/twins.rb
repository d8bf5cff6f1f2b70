# A Go method's twin in Ruby serves calls with a literal block; a block passed by & always reaches the Go method.
# Each call is made both ways until it is hot, and must give the same trace every time.
class Odd
  include Comparable
  def initialize(order) = @order = order
  def <=>(_other) = @order
  def coerce(n) = [n, 2]
  def to_int = 2
  def inspect = "odd"
end

class List < Array; end

LISTS = [[], [3, 1, 2], [nil, false, 0], [[1, 2], [3, [4]]], [0.1, 0.2, 0.3], [1, 2**64, 1r / 3, 0.5], [0.5, Float::INFINITY, -Float::INFINITY],
         [1, 0.5, 2i], %w[b a], [1, "a"], [Float::NAN, 1.0], List[2, 1], [2, 1].freeze].freeze
RANGES = [1..3, 1...3, 3..1, "a".."c", 1..2.5, 0.5..2, (2**64)..(2**64 + 1), (2**63 - 2)..(2**63 - 1), (-2**63)...(-2**63), (1..), (..2), :a..:c].freeze
NUMBERS = [0, 3, -2, 2**63 - 2, -2**63 + 1, 2**64, 1.5].freeze
LIMITS = [2, -4, 2**63 - 1, 2**64 + 1, 2.5, Float::INFINITY, nil, "1", Odd.new(0)].freeze
ODD_KEY = Class.new { def hash = 1; def eql?(other) = other.is_a?(self.class); def inspect = "key" }
HASHES = [{ a: 1, "s" => nil, 2 => false, [1, 2] => /absent/, ODD_KEY.new => 3 }, {}, Hash.new(5), Hash.new { 6 }, (0..20).to_h { [it, it] },
          { a: 1, "s" => 2 }.compare_by_identity, Class.new(Hash)[a: 1]].freeze

ITERATORS = %w[each reverse_each each_with_index map collect flat_map filter_map select reject find count any? all? none? inject sum min_by max_by].freeze
CALLS = [
  *(ITERATORS + %w[each_index index find_index]).map { [it, LISTS, [[]]] },
  *ITERATORS.map { [it, RANGES, [[]]] },
  *%w[inject each_with_object].map { [it, LISTS + RANGES, [[0], [nil]]] },
  ["times", NUMBERS, [[]]], *%w[upto downto step].map { [it, NUMBERS, LIMITS.zip] },
  ["step", NUMBERS, LIMITS.product([1, -1, 0, 0.5, 2**62, nil])], ["step", RANGES, [1, 2, 0, -1, 0.5, 2**64].zip],
  ["new", [Array, List], [0, 3, -1, 2.5, nil, [7], Odd.new(0)].zip], ["each_byte", ["", "é", "\xff".b, "a".encode("UTF-16LE")], [[]]],
  ["fetch", HASHES, [:a, :b, "s", "t", 2, 2.0, nil, [1, 2], [3, 4], ODD_KEY.new].zip],
  *%w[tap then].map { [it, [nil, 1, [1, 2]], [[]]] }
].freeze

def outcome(log)
  [yield, log]
rescue StandardError => e
  [e.class, log]
end

def compare(name, receivers, argument_lists)
  cases = receivers.product(argument_lists)
  names = Array.new(argument_lists[0].size) { "a#{it}" }
  body = "log << [x, y]; throw :enough, :thrown if log.size > 4; x"
  literal = eval("->(r, log, #{names.join(", ")}) { r.#{name}(#{names.join(", ")}) { |x, y| #{body} } }".sub(", )", ")"))
  passed = eval("->(r, log, *a) { r.#{name}(*a, &proc { |x, y| #{body} }) }")
  run = ->(way, (receiver, arguments)) { outcome(log = []) { catch(:enough) { way.call(receiver, log, *arguments) } }.inspect }
  wanted = cases.map { run.(passed, it) }
  2100.times { run.(literal, cases[0]) } # past the default threshold
  wrong = (cases * 3).zip(wanted.cycle).reject { |one, want| run.(literal, one) == want }
  puts "#{name}: #{cases.size} cases, differing: #{wrong.uniq.map { |one, want| [one, want, run.(literal, one)] }}"
end

CALLS.each { compare(*it) }

# Those of Comparable take no block, so send stands for the Go method.
%w[< <= > >=].each do |operator|
  direct = eval("->(a) { a #{operator} 1 }")
  2100.times { direct.(Odd.new(1)) }
  subjects = [-1, 0, 1, 2**64, -0.5, nil, "x", Odd.new(1)].map { Odd.new(it) }
  p subjects.map { |a| outcome(nil) { direct.(a) } } == subjects.map { |a| outcome(nil) { a.public_send(operator, 1) } }
end
