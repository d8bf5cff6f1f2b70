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

MAX = 2**63 - 1
MIN = -2**63
MASK = 0xffff_ffff
floats = [1.5, 0.5, -0.5, 2.5, -2.5, 0.49999999999999994, -0.0, 0.0, 1e18, -1e19, 4503599627370497.0, Float::NAN, Float::INFINITY].map { [it] }
check("round", *floats) { |x| [x.round, x.ceil, x.floor, x.to_i] }
check("signs", *floats, [0], [-3], [MAX]) { |x| [x.positive?, x.negative?, x.zero?, x.finite?, x**2] }
check("nan?", *floats) { |x| [x.nan?, x <=> 0.5, 0.5 <=> x] }
check("powers", [1]) { |x| [x + 2**32, 2**62, 2**63, -3**3, 7**0, 0**0, 2**-1] }
check("divmod", [7, 2], [-7, 2], [7, -2], [7, 0], [MIN, 3], [MAX, 1], [7, 2.5], [2**70, 9]) do |a, b|
  q, r = a.divmod(b)
  both = (c, d = a.divmod(b))
  [q, r, both, c, d]
end
check("clamp", [5, 1, 9], [0, 1, 9], [10, 1, 9], [5, 9, 1], [5, 1.5, 2.5], [5, nil, 3]) { |x, a, b| x.clamp(a, b) }
check("float clamp", [0.5, 0.0, 1.0], [-0.0, 0.0, 1.0], [2.0, 0.0, 1.0], [2.0, 0, 1], [0.5, 1.0, 0.0], [Float::NAN, 0.0, 1.0]) { |x, a, b| x.clamp(a, b) }
check("between?", [5, 1, 9], [1, 1, 1], [0, 1, 9], [10, 1, 9], [1.5, 1.0, 2.0], [5, 1, "a"]) { |x, a, b| x.between?(a, b) }
check("extremes", [1, 2], [2, 1], [1, 1.0], [1.0, 1], [2.5, 1.5], [MAX, 1.0], [1, 2**70], %w[a b]) { |a, b| [[a, b].max, [a, b].min, [a, b, a].max] }
check("masks", [3, 5], [MAX, MAX], [MIN, 7], [-3, 5], [2**64, 3]) do |a, b|
  kept = nil
  [a * b & MASK, (a << 40) & 0xff_0000_0000_00, (a + b) & 255, (kept = a * b) & MASK, kept, a * b & -256]
end
check("ranges", [1..5, 5], [1...5, 5], [1..5, 0], [(1..), 9], [1.5..3, 2], [1..5, 2.5], [MIN...MIN, 0], [1..5, nil]) { |r, x| [r === x, r.cover?(x)] }
check("chr", [65], [0], [127], [128], [256], [-1]) { |n| [n.chr, n.chr.encoding, n.chr << "x"] }
check("index", ["hello", 1], ["hello", -1], ["hello", 5], ["héllo", 1], ["abc".b, 2], ["", 0]) { |s, i| [s.size, s.empty?, s[i], s[i]&.encoding, s[i]&.concat("!"), s] }
check("ord", ["a"], ["é"], [""], ["\xff".b]) { |s| s.size && s.ord }
check("setbyte", ["abc", 1, 65], ["abc", 1, 0x1ff], ["abc", -1, -1], ["abc", 3, 0], ["abc".freeze, 0, 0], ["a" * 40, 0, 200]) do |s, i, byte|
  copy = s.size && s.dup
  [s.setbyte(i, byte), s, s.valid_encoding?, s.ascii_only?, copy]
end
check("append", ["a".b, 65], ["a".b, 200], ["a".b, 256], ["a", 233], ["a", -1], ["a".encode("US-ASCII"), 200], ["a".encode("UTF-16LE"), 65], ["a".freeze, 65]) do |s, code|
  s << 66
  s.size
  [s << code << code, s.encoding, s.ascii_only?, s.size]
end
spy = Class.new { def ==(other) = other << "!" }.new.freeze
check("literals", ["a"], ["b"], [spy], [1]) { |s| [s == "a", s != "a", "x" << "y", "é".encoding, "z".freeze.frozen?] }
check("shift", [[1, 2, 3]], [[1]], [[]], [[1, 2].freeze], [(1..40).to_a]) { |a| [a.dup.size, a.shift, a.shift, a.unshift(0).push(9).first(3), a.size] }
check("Array.new", [3], [0], [16], [17], [-1], [[1, 2]], [2.5]) { |n| [Array.new(n), Array.new(n) { it * 2 }, Array.new(n, :x) << 1] }
Point = Struct.new(:x, :y)
Named = Struct.new(:x, keyword_init: true)
Pair = Data.define(:x, :y)
Scaled = Class.new(Point) { def initialize(x, y) = super(x * 2, y) }
check("records", [Point], [Pair], [Scaled], [Named]) { |type| [type.new(1, 2).to_h, type.new(1, 2).frozen?] }
check("short records", [Point], [Pair]) { |type| type.new(1).to_h }
check("assignment", [[1, 2, 3, 4, 5, 6, 7, 8]], [[1]], [7]) do |list|
  a, b, c, d, e, f, g, h = list
  a, b, c, d, e = e, a, b, c, d
  [a, b, c, d, e, f, g, h]
end
check("leaves", [{ a: 1 }, :a], [Hash.new { |_, k| [k, caller(0, 1).size] }, :b], [{ [1] => 2 }, [1]], [{ Point.new(1) => 3 }, Point.new(1)]) { |h, k| [h[k], h.key?(k), h.fetch(k)] }
check("last match", ["abc", "b"], ["abc", /b(.)/]) { |s, part| [s[part], s.index(part), $~] }
check("failing leaves", [[1, 2], 0], [[1, 2], 5]) do |list, i|
  list.fetch(i)
rescue IndexError => e
  e.backtrace_locations.first(2).map(&:label)
end
DIGITS = "0123456789abcdef".freeze
check("constant text", [15], [16]) { |i| Array.new(70) { DIGITS[i] }.uniq << DIGITS.size << DIGITS.ord }
check("random", [6], [1..6], [1.5], [1.0..2.0], [2**70]) { |limit| Random.new(1).then { |random| Array.new(30) { random.rand(limit) }.last } }
