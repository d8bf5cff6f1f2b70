require "optparse"
# A block with no switch runs once the switches are read, and gets the words that are left.
def parser
  OptionParser.new("usage") do |o|
    o.on("-v") { puts "v" }
    o.on { |*rest| p first: rest }
    yield o if block_given?
  end
end
p parser.parse(%w[a -v b])
p parser.order(%w[-v a -v b])
p parser.parse(%w[a -- -v])
p parser { it.on(/\A[^-]/) { |word| p word: } }.parse(%w[a -v b])
p parser { it.on { |*rest| p second: rest } }.order(%w[a])
p parser { it.on_tail { |*rest| p tail: rest } }.order(%w[a])
p parser { it.on("FILE") { |*rest| p described: rest } }.then { [it.order(%w[a]), it.help] }
p parser { it.on("-q") { OptionParser.terminate("stop") } }.order(%w[-q a])
puts parser.help
