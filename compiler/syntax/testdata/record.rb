# Records what Prism makes of each source below. Run it with CRuby, in this folder:
#
#   ruby record.rb > cases.jsonl
require "json"
require "prism"

VALID = [
  "1 + 2 * 3", "-2 ** 2", "-a ** 2", "a ** b ** c", "!a && b || c", "not a and b or c", "a ? b : c ? d : e",
  "a = b = 1", "a += 1", "a.b ||= 1", "a[1] &&= 2", "A::B = 1", "::A", "a, (b, *c), d = 1, 2", "*a = *b", "a = b rescue c",
  "a /b/", "a = 1; a /b/ 1", "a -1", "a = 1; a -1", "a [1]", "a = 1; a [1]", "a ?b", "a %w[b]",
  "a b, c do d end", "a b { c }", "a b c, d", "a&.b(*c, **d, &e)", "a.()", "a::B()", "a(b:, 'c': 1, d => 2)",
  "a\n  .b\n  # remark\n  &.c", "a\n  && b", "->(a, b = 1; c) { a }", "a { _1 + _2 }", "a { it }", "a { |b, (c, d), *, e: 1| }",
  "def a(b, c = 1, *d, e, f:, g: 2, **h, &i) = b", "def self.a=(b) end", "def a(...) = b(...)", "def a(*, **, &) = b(*, **, &)",
  "def a; yield 1; super; super(); rescue A, B => e then retry; else 1; ensure 2; end",
  "class A::B < C; end", "class << self; end", "module A; end", "alias a b; alias $a $b; undef a, :b",
  "if a then b elsif c then d else e end", "a unless b", "while a do break end", "begin a end until b", "for a, b in c do next end",
  "case a when 1, *b then c else d end", "case a; in [1, *b] if e then f; in {c: Integer => d}; end",
  "a in {b: 1.., **nil}", "a => [*, B(c), *]", "b = 1; a in ^b | ^(1 + 2) | nil", "1 if a..b", "(1..)", "(...2)",
  "0x1f + 0b1 + 0o7 + 1_000 + 1.5e3 + 2r + 3i", '"a#{b}c#@d" "e"', ":a; :'b'; :\"c\#{d}\"; :[]=", "%i[a b]; %W[a\#{b} c]", "`a`",
  "/(?<a>.)/x =~ b; a", "$1; $&; $a; @a; @@a", "{a: 1, **b}", "defined?(a)", "BEGIN { a }; END { b }", "__FILE__; __LINE__; __ENCODING__",
  "a(<<A, <<~B)\n1\nA\n  2\n   \#{b}\nB\n", "<<'A'.b\n\#{c}\nA\n", "=begin\n=end\na\n__END__\n)", "é = 1; é",
]

INVALID = [
  "1 +", "1 1", "def a(b, b) end", "def a(@b) end", "def a; B = 1; end", "def a; class B; end; end", "class a; end",
  "class A; return; end", "self = 1", "nil = 1", "$1 = 1", "a { _1; b { _1 } }", "a { |b| _1 }", "_1 = 1", "a(&b) { }",
  "def a=(b) = 1", "def a; b(*); end", "def a; b(...); end", "a in [b, b]", "a in {b: 1, b: 2}", "a in b | 1", "a in ^b",
  "x = return", "1..2..3", "a == b == c", "0x", "1__2", '"\xg"', '"\u{110000}"', "@1", "%z(a)", "/a/z", "alias $a $1",
  "def a; BEGIN { }; end", "begin; else; end", "break", "retry", "yield", "a\n\nb(", "'a", "<<A\nb\n", "if a", "[1, 2", "=begin",
]

SUSPECT = [
  "def a; b = 1; end", "1 if (a = 1)", "1 if 'a'", "1 if /a/", "1 if 1..2", "a == 1; b", "def a; return; b; end",
  "{a: 1, a: 2}", "case a\nwhen 1\nwhen 1\nend", "a *b", "a -1", "a /b/", "def a; END { }; end", "1e999", "a < b < c",
  "a\n# frozen_string_literal: true", "def a\n  if b\n end\nend",
]

def tree(node)
  children = node.compact_child_nodes.sort_by { [it.location.start_offset, it.location.end_offset] }
  name = node.class.name[/::(\w+)Node\z/, 1]
  "(#{name} #{node.location.start_offset}-#{node.location.end_offset}#{children.map { " #{tree(it)}" }.join})"
end

def remarks(list) = list.map { "#{it.location.start_line}: #{it.message}" }

VALID.each { puts JSON.generate(source: it, tree: tree(Prism.parse(it).tap { |r| r.success? or abort "refused: #{r.source.source}" }.value)) }
INVALID.each { puts JSON.generate(source: it, errors: remarks(Prism.parse(it).errors)) }
SUSPECT.each { puts JSON.generate(source: it, warnings: remarks(Prism.parse(it).warnings)) }
