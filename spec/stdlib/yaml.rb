require "yaml"
def show
  p yield
rescue Psych::Exception, TypeError => e
  puts "#{e.class}: #{e.message}"
end
Point = Struct.new(:x, :y)
Size = Data.define(:w)
class Shop
  def initialize = (@name, @tags = "a", [:b])
end
class Coded
  def encode_with(coder) = coder["k"] = 1
end
class Text < String; end
class Table < Hash; end
shared = [1]
word = +"same"
[nil, "", "a", 1, 1.5, 1e20, Float::NAN, :a, :"a b", :"a: b", :"", true, [], {}, [[1, [2]], { "a" => [{ b: nil }], [1] => { 2 => 3 } }],
 ["y", "no", "1", "1.0", "08", "1_000", "1,000", "12:30", "2024-01-02", "~", "null", ":a", "- a", "a: b", "a #b", "#a", "a:", " a", "a ", "it's", "\"q\"",
  "a\tb", "é", "😀", "\xff".b, "<<", "=", "a\n", "a\nb", "a\nb\n", "a \nb", " a\nb", "\n", "a\r\nb", "*a", "@a\"", "-", "1e3", ".5", "0x1f"],
 { "k" => "a\n\n" }, { nil => 1, "" => 2, "a\nb" => 3, "k" * 130 => 4 }, { "long" => "word " * 40 + "end", "q" => "- word" * 30, "s" => "a: b " * 30 },
 [shared, shared, word, word], Point.new(1, 2), Size.new(3), Shop.new, Coded.new, 1..2, /a/i, 2r, 3i, String, Set[1], Text.new("t"), Table[1, 2],
 Time.utc(2024, 1, 2, 3, 4, 5), Time.new(2024, 1, 2, 3, 4, 5, "-03:30"), Date.new(2024, 1, 2), DateTime.new(2024, 1, 2), RuntimeError.new("x")].each do |object|
  puts text = object.to_yaml
  puts YAML.unsafe_load(text).to_yaml == text
end
puts YAML.dump({ a: { b: ["word " * 10 + "x", { c: 1 }] } }, indentation: 4, line_width: 20, stringify_names: true), YAML.dump_stream(1, nil, [2]), YAML.dump(1, header: true)
["", "a: b: c", "a: [1\nb: 2", "a:\n\t- b", "a: \"x", "a: *b", "a: &b 1\nc: *b", "d: 2024-01-02", "--- !ruby/object:Shop {}", "a: \x01",
 "[1_0, 0o7, 010, 0b1, 1., 1.e+3, 1e3, -.5, .inf, 1:30, 1:30.5, Yes, oFF, ~, !!str 1, !!float 1, !x 1, '1', 1,000, 0.1.2]",
 "a: 1\r\nb: |\r\n  x\r\n  y\r\n", "a: é".encode("ISO-8859-1"), "a: é".encode("UTF-16LE"), "<<: {a: 1}\nb: 2"].each { |text| show { YAML.load(text) } }
show { YAML.load("a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  x: 0\n  <<: [*a, *b]\n  z: 3", aliases: true, symbolize_names: true) }
show { YAML.safe_load("- 2024-01-02 03:04:05.5 +9\n- 2024-02-30\n- 2024-01-02T03:04:05Z", permitted_classes: [Time, Date]) }
show { YAML.safe_load(":a") }
show { YAML.safe_dump([:a]) }
show { YAML.load_stream("--- 1\n--- 2\n") }
show { YAML.parse("a: [1, 'b']").root.map { |node| [node.class, node.start_line, node.start_column] } }
puts YAML.parse_stream("a: [1, 'b', {c: d}]\ne: &f >\n  g\n\n  h\ni: *f\n--- !t\n- \"x\"\n").to_yaml
