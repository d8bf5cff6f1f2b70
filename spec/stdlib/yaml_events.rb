# Events, their positions, errors, and the text that the same events are written as.
require "yaml"
require "stringio"

class Log < Psych::Handler
  (EVENTS + [:event_location]).each { |name| define_method(name) { |*args| print name == :event_location ? args.join(",") : " #{name}#{args}; " } }
end

TEXTS = ["a: [+, -, x]\nb:\n- é\n-\n  ? k\n  : v\n", "%YAML 1.2\n%TAG !e! tag:e.org,2000:\n--- !e!x%21 &n\n{a, ? b, [c]: *n, d: }\n...\n",
         "- >+\n a\n b\n\n  c\n\n- |2-\n    d\r\n   e\r\n- \"x\\\n  y\\u00e9\n\n z\"\n- 'it''s\n  so'\n- two\n  words\n", "--- |+\n\n--- [a: 1]\n",
         "a: b: c", "a:\n\t- b", "- a\nb", "[a", "a: 1\n b: 2", "\"\\q\"", "& a", "!x!y z", "a: |0", "a: 1\nb\n", "a: \x01", "a: \xFF"].freeze
TEXTS.each do |text|
  stream = YAML.parse_stream(text)
  Psych::Parser.new(Log.new).parse(text)
  puts
  p stream.to_yaml, stream.to_yaml(nil, canonical: true), stream.to_yaml(nil, line_width: 10, indentation: 3)
rescue Psych::SyntaxError => e
  p [e.message, e.offset]
end

# An IO needs only read(size), and is not read far past the first document.
class Drip
  def initialize(text) = @io = StringIO.new(text)
  def read(size) = @io.read([size, 3].min)
  def external_encoding = nil
end
p YAML.load_stream(Drip.new("a: é\n---\n- 'b\n  c'\n...\n")), YAML.load(Drip.new("a: 1\n---\n@"))

io = StringIO.new
Psych::Stream.new(io).start { |stream| stream.push([1]) && p(io.string) && stream.push("a" => nil) }
p io.string, Psych.to_json("a" => [nil, :b])
