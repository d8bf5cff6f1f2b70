require "optparse"
require "optparse/ac"
require "optparse/kwargs"

def attempt = p((yield rescue $!.message))
parser = OptionParser.new("usage") do |o|
  o.on("-v", "--[no-]verbose", "talk [more]")
  o.on("-l", "--level [L]", %i[low high])
  o.on("--mode=M", %w[fast faster slow])
  o.on("-t[N]", /\d+/)
  o.on("-[0-9]")
end
p %w[- -- --m --mode=f -l x].map { parser.candidate(it) }
puts parser.compsys(+"", "prog"), parser.inspect
[%w[-t1v], %w[-l x], %w[--level x], %w[--mode=fast], %w[--mode=fas], %w[-12], %w[--no-v]].each do |words|
  attempt { [parser.parse(words, into: found = {}), found] }
end
attempt { parser.on("-a", Integer, Float) }

configure = OptionParser::AC.new
configure.ac_arg_enable("x", "use x") { p it }
configure.ac_arg_with("y", "use y") { p it }
configure.parse(%w[--enable-x --disable-x --with-y=1 --without-y])
options = configure.define_by_keywords({}, proc { |host:, port: 1| }, port: [Integer])
configure.parse(%w[--host h --port=8])
p options, configure.summarize
