require "optparse"

def parser(log)
  OptionParser.new("Usage: tool [options]") do |o|
    o.on("-v", "--[no-]verbose", "Talk") { log << [:verbose, it] }
    o.on("-q") { log << [:q, it] }
    o.on("--no-color") { log << [:color, it] }
    o.on("-n", "--name NAME", "A name", "over two lines") { log << [:name, it] }
    o.on("-oFILE", "Output") { log << [:o, it] }
    o.on("-l", "--level[=N]", Integer) { log << [:level, it] }
    o.on("-t", "--tag [TAG]") { log << [:tag, it] }
    o.on("--count [N]", Integer) { log << [:count, it] }
    o.on("--dry-run", "--simulate-everything-first", "Pretend") { log << :dry }
    o.on("-w", "--a-very-long-switch-name=SOME_VALUE", "Long") { log << [:long, it] }
    o.on("--only-long-and-much-too-wide-to-fit VALUE", "Wide") { log << [:wide, it] }
    o.on("--mode MODE", { "fast" => 1, "faster" => 2, "safe" => 3, "sane" => 4 }) { log << [:mode, it] }
    o.on("--flag BOOL", TrueClass) { log << [:flag, it] }
    o.on("--num N", Numeric) { log << [:num, it] }
    o.on("--oct N", OptionParser::OctalInteger) { log << [:oct, it] }
    o.on("--list A,B", Array) { log << [:list, it] }
    o.on("--re RE", Regexp) { log << [:re, it] }
    o.on("--port N", Integer, 1..100) { log << [:port, it] }
    o.on("--size WxH", /\A(\d+)x(\d+)\z/) { |all, w, h| log << [:size, all, w, h] }
    o.on("--id ID", /\A\d+\z/) { log << [:id, it] }
    o.on("--str S", String) { log << [:str, it] }
    o.on("--call X", ->(x) { log << [:lambda, x] })
    o.on_head("Before")
    o.on_tail("-z", "Last")
  end
end

puts parser([])
[
  "-vq a --no-verbose b", "--no-color", "-nBob -n Al --name=Cy --na Di", "-n -v", "--name --verbose", "-n=x", "-ofile -o file", "-qofile",
  "-l -l3 --level 4 --level=5", "-t -t x --tag -v --tag=y -t -", "--count 3", "--count x", "--dry_run --d-r --DRY", "--mode fast --mode faste",
  "--mode sa", "--mode x", "--mode=x", "--flag yes --flag n", "--num 1/2 --num 0x1f --num 1e2 --num 010", "--oct 17", "--list a,,b", "--re /a/i --re b+",
  "--port 5", "--port 500", "--size 3x4", "--size 3", "--id 12", "--str=", "--call 1", "-vx", "-xv", "-v=1", "--verbose=1", "--n", "--nmae x",
  "-n", "-lx", "a -- -v", "- -v", "-d", "--verbos", "-5"
].each do |line|
  log = []
  print line, " => "
  p [parser(log).parse(line.split), log]
rescue OptionParser::ParseError => e
  p [e.class, e.message, e.args]
end

OptionParser.new { |o| o.on("-[0-9]") { p it }; o.on("--off", FalseClass) { p it } }.parse(%w[-12 --off])
p parser([]).order(%w[-v a -q])
found = {}
OptionParser.new { |o| o.on("-a"); o.on("-b N", Integer); o.on("--dry-run"); o.on("--[no-]x"); o.on("--no-y"); o.on("--opt [V]") }
  .parse(%w[-a -b 2 --dry-run --no-x --no-y --opt], into: found)
p found
p OptionParser.getopts(%w[-a -b 1 --foo --bar x], "ab:c", "foo", "bar:", "zot:Z")
strict = parser([]).tap { it.require_exact = true }
p((strict.parse(%w[--verb]) rescue $!.class))
p parser([]).tap { it.raise_unknown = false }.parse(%w[-v --what -q x])
puts OptionParser.new("U", 10, " ") { |o| o.on("-a", "--all", "One"); o.on("-a", "--any", "Two"); o.on("-b", "Three") }.help
versioned = OptionParser.new { |o| o.program_name = "tool"; o.version = "1.2" }
%w[--version --help].each do |word|
  versioned.parse([word])
rescue SystemExit => e
  p e.status
end
