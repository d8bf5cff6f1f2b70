require "pp"
require "strscan"

Wrapper = Class.new { def initialize(inner) = @inner = inner; def inspect = "<#{@inner.inspect}>" }
list = []
pp list << Wrapper.new(list), [Hash.ruby2_keywords_hash({})]
secretive = Object.new
secretive.instance_eval { @name, @password = "a", "b" }
def secretive.instance_variables_to_inspect = [:@name]
puts secretive.pretty_inspect.sub(/0x\h+/, ""), File.stat(__FILE__).pretty_inspect.scan(/^ (\w+)=/).join(" ")

scanner = StringScanner.new("ab")
p scanner.scan(/(?<a>a)/), scanner.reset.named_captures, StringScanner.allocate
