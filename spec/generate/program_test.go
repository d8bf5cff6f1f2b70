package generate

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
)

// A node is a piece of a program. Its text has a § where each child stands.
type node struct {
	text     string
	children []*node
	fixed    bool // cannot be replaced with a constant
}

func (n *node) String() string {
	var b strings.Builder
	for i, part := range strings.Split(n.text, "§") {
		if i > 0 {
			b.WriteString(n.children[i-1].String())
		}
		b.WriteString(part)
	}
	return b.String()
}

// grammar gives the forms of each kind of node. In a form, <kind> is a child
// and @@ is a number that is unique to the node. The first leaves[kind] forms
// end the recursion. Every loop is bounded, and a method calls only earlier ones.
var grammar = map[string][]string{
	"var":   {"a", "b", "x", "y", "x", "y", "z"},
	"place": {"<var>", "<var>", "<var>", "@p", "@q", "$g", "o.v", "l[<small>]", "h[<small>]", "h[<key>]"},
	"small": {"0", "1", "2", "3", "-1", "5"},
	"edge": {"7", "-13", "63", "64", "255", "2147483648", "4611686018427387903", "-4611686018427387904",
		"9223372036854775807", "-9223372036854775808", "9007199254740993", "18446744073709551616",
		"0.0", "-0.0", "0.5", "-2.5", "1e19", "1e308", "Float::NAN", "Float::INFINITY"},
	"op":      {"+", "-", "+", "-", "*", "/", "%"},
	"bit":     {"&", "|", "^"},
	"compare": {"<", "<=", ">", ">=", "==", "!="},
	"unary":   {"abs", "-@", "to_f", "to_i", "floor", "ceil", "round", "abs", "to_f"},
	"number": {"<var>", "<var>", "<var>", "<var>", "<small>", "<small>", "<edge>", "@p", "K", "o.v", "l.size", "$g",
		"(<number> <op> <number>)", "(<number> <op> <number>)", "(<number> <op> <small>)", "(<var> <op> <var>)",
		"((<number>).to_i <bit> (<number>).to_i)", "((<number>).to_i << <small>)", "((<number>).to_i >> <shift>)",
		"(<number>).<unary>", "(<test> ? <number> : <number>)", "(<var> = cap(<number>))", "(l[<small>] || 0)",
		"(h[<small>] || 1)", "[<number>, <number>].max", "[<number>, <number>].min", "((<number>) <=> (<number>) || 2)",
		"o.f(<number>)", "helper(<number>)", "<call>", "<call>", "Math.sqrt((<number>).abs)", "(<number>).to_i[<shift>]",
		"(block_given? ? yield(<number>, <number>) : <number>)", "begin\n<body>\n<number>\nend", "(o + (<number>))",
		"(case <value>\nwhen 0, 1 then <number>\nwhen 2, :s, nil then <number>\nelse <number>\nend)",
		"(case <value>\nin Integer => z then <number>\nin [z, *] then 1\nin {k:} then 2\nelse <number>\nend)",
		"begin\n<number>\nrescue ZeroDivisionError, FloatDomainError\n<number>\nend",
		"->(q, r = <number>) { return q if <test>; <number> }.(<number>)", "l.inject(0) { |q, z| <number> }",
		"catch(:t) do\n<body>\nthrow :t, <number> if <test>\n<number>\nend", "\"#{<value>}é\".size",
		"spread(<number>, *l.first(2), k: <number>)", "spread(*[<number>], **{k: <number>, j: 1})", "Pair.new(<number>, <number>).right",
		"<passer>(<arguments>)", "<passer>(<arguments>)", "<passer>(<arguments>) { |z, q| <number> }", "<passer>(<arguments>, &<block>)",
		"o.<sender>(<name>, <number>)", "Relay.new(o).f(<number>)", "CROWD[$n % 11].f(<number>)", "CROWD[$n % 11].v", "CROWD[$n % 11].bump(<number>)",
		"(CROWD[$n % 11].<question> ? <number> : 2)", "o.instance_exec(<number>) { |z| z + (@v || 0) }", "({k: <number>, <key> => 2}[<key>] || 0)",
		"(case <key>.to_s\nwhen \"s\", \"1\" then <number>\nwhen \"\", :k then 2\nelse <number>\nend)", "CROWD.first($n % 4).map(&:v).size",
		"Thread.new { x = o.f(<passer>(<var>)) }.value", "Fiber.new { Fiber.yield(<passer>(<var>) { |z| Fiber.yield(y += 1) }) }.resume",
		"h.fetch(<key>) { <number> }", "(+\"s\" << (<value>).to_s << \"é\").bytesize"},
	"passer": {"gather", "by_dots", "by_stars", "by_names", "by_flag", "keeps_block", "Relay.new(self).gather", "Heir.new.gather", "defined_gather"},
	"arguments": {"<number>", "<number>, <number>", "*l", "<number>, *l", "*l, k: <number>", "<number>, **h.slice(:k)", "*l.first($n % 4), **{}",
		"<number>, {k: <number>}", "<number>, j: 1, k: <number>", "*<value>", "*[1, FLAGGED]", "<number>, **nil",
		"<number>, **[{k: 1}, {j: 2, k: x}, {}, {k: 3, j: 4}.except(:k)][$n % 4]", "*l.first(2), **{j: <number>}.merge(k: 2).tap { _1.delete(:j) if <test> }"},
	"block":    {"nil", "proc { |z| <number> }", "->(z, q) { <number> }", ":+", "($n > 20 ? nil : proc { x += 1 })", "method(:gather)"},
	"sender":   {"send", "__send__", "public_send"},
	"name":     {":f", ":+", "%i[f + ==][$n % 3]", "\"f\"", "($n > 30 ? :lost : :f)"},
	"question": {"is_a?(Child)", "is_a?(Twist)", "respond_to?(:f)", "respond_to?(:bump)", "nil?", "instance_of?(Odd)", "class == Base", "!"},
	"key":      {":k", "1", "\"s\"", "<var>", "nil", "2.5", "<var>.to_s", "<var>.inspect.freeze"},
	"shift":    {"0", "1", "31", "63", "64", "-2"},
	"value": {"<var>", "<var>", "nil", ":s", "\"s\"", "@q", "<number>", "<number>", "<number>", "<test>", "[<number>, <value>]",
		"{k: <value>}", "(<value> || <value>)", "(<value> && <value>)", "(<value>)&.to_s", "defined?(@q)", "l.map { |z| <number> }",
		"(<number>).divmod(<number>)", "(<small>..<small>)", "l.dup"},
	"test": {"(<var> <compare> <var>)", "(<var> <compare> <small>)", "($n % 3 == 0)", "($n > 25)", "($n == 33)",
		"((<number>) <compare> (<number>))", "((<number>) <compare> (<number>))", "(<test> && <test>)", "(<test> || <test>)",
		"!<test>", "(<value>).nil?", "(Integer === (<value>))", "(<number>).zero?", "(<number>).to_i.even?", "(<value>).is_a?(Float)",
		"((<value>) == (<value>))", "(<number>).eql?(<number>)", "l.empty?"},
	"body": {"<statement>", "<statement>\n<statement>", "<statement>\n<statement>\n<statement>"},
	"loop": {"<body>", "<body>\n<jump> if <test>\n<body>", "begin\n<jump> if <test>\n<body>\nensure\n<body>\nend"},
	"jump": {"break", "next", "break <number>", "next <number>", "return <number>"},
	"statement": {"<place> = <number>", "note(<var>)", "<place> = cap(<number>)", "<var> = cap(<number>)", "note(<value>)", "note(<value>)",
		"<var> <step> <small>", "<var> += <number>", "<place> ||= <number>", "o.v += <small>", "<var>, <var> = <number>, <number>",
		"<var>, (<var>, *), <var> = <number>, [<number>, 2], 3", "l << (<number>) if l.size < 6", "l.pop", "(<var> = <value>) if $n > 30",
		"if <test>\n<body>\nelse\n<body>\nend", "unless <test>\n<body>\nend", "return <number> if <test>", "raise IndexError if <test>",
		"i@@ = 0\nwhile (i@@ += 1) < 5\nx += i@@\n<loop>\nend", "i@@ = 0\nbegin\n<loop>\nend until (i@@ += 1) > 2",
		"<iterator> do |z|\n<loop>\nend", "note(<iterator> do |i@@|\ny += i@@\n<loop>\nend)", "for z in 1..3\n<loop>\nend",
		"twice(<number>) do |(z, q), r = 4|\n<loop>\nend", "i@@ = 0\nloop do\nbreak if (i@@ += 1) > 3\n<loop>\nend",
		"begin\n<body>\nrescue => e\nnote(e.class)\n<body>\nend", "begin\n<body>\nensure\n<body>\nend",
		"begin\n<body>\nrescue TypeError, IndexError\n<body>\nelse\n<body>\nensure\nnote($!.class)\nend",
		"i@@ = 0\nbegin\n<body>\nrescue\nretry if (i@@ += 1) < 2\nend", "c@@ = proc { <var> = <number> }\n<body>\nc@@.call",
		"$kept = -> { <var> }\n1", "note($kept.call)", "binding.local_variable_set(:x, <number>) if <test>", "o = <object>",
		"(<change>) if $n == <moment>", "(<change>) if $n == <moment>"},
	"step":     {"+=", "-=", "*="},
	"iterator": {"3.times", "1.upto(3)", "2.downto(0)", "(0...3).each", "[1, 2.5, x].each", "l.dup.each", "[y, 2].map", "1.step(6, 2)", "l.dup.each_index"},
	"object":   {"Base.new(x)", "Child.new(y)", "Odd.new(1)", "Ghost.new", "Base.new(2).freeze", "Child.new(3).extend(Twist)"},
	"moment":   {"9", "20", "34"},
	"change": {"def helper(n) = n - <small>", "Base.class_eval { def f(n) = n * <small> }", "Child.prepend(Twist)",
		"Object.send(:remove_const, :K); Object.const_set(:K, <edge>)", "def o.f(n) = <small>", "Base.class_eval { def v = <small> }",
		"Base.define_method(:f) { |n| x += 1 }", "Float.class_eval { def -(n) = 1.5 }", "Integer.class_eval { def abs = 4 }",
		"o.instance_variable_set(:@w, 1)", "@r = 1", "Integer.class_eval { def ^(n) = 6 }", "Child.send(:private, :f)"},
	"parameters": {"a, b", "a, b", "a, b = <small>", "a, *r, b", "a, b, k: a", "a = 1, b = a, *r, **kw", "a, b, &blk"},
}

var leaves = map[string]int{"number": 12, "value": 6, "test": 5, "body": 1, "loop": 1, "statement": 2}

const preamble = `$VERBOSE = nil
Thread.report_on_exception = false
K = 3
Pair = Struct.new(:left, :right)
class Base
  attr_accessor :v
  def initialize(v) = @v = v
  def f(n) = n + @v
  def +(n) = v - n
  def bump(n) = @w = n
  def inspect = "#{self.class} #{@v}"
end
class Child < Base
  def f(n) = super + 1
end
class Odd < Base
  def initialize(v) = (@u = 0.5; super)
  def f(n, m = @u) = n > 2 ? m : n
end
class Ghost
  def method_missing(name, *rest) = rest.size
  def inspect = "Ghost"
end
module Twist
  def f(n) = super(n - 1)
end
def cap(n) = Integer === n && n.bit_length > 200 ? 9 : n
def helper(n) = n + 1
def spread(a, b = 2, *r, k: 0, **kw) = a + r.size + k + kw.size
def gather(a = 1, *r, k: 0, **kw) = (note([a, r, k, kw]); block_given? ? yield(r.size, 2) : r.size)
def by_dots(...) = gather(...)
def by_stars(*, **, &) = gather(*, **, &)
def by_names(*r, **kw, &blk) = blk ? blk.call(gather(*r, **kw), 1) : [1].sum { gather(*r, **kw, &blk) }
ruby2_keywords def by_flag(*r, &blk) = gather(*r, &blk)
def keeps_block(*r, &blk) = ($held = blk if $n % 9 == 0; blk = nil if $n == 31; gather(*r, &blk))
Object.define_method(:defined_gather) { |a = 0, *r, **kw, &blk| gather(a, *r, **kw, &blk) }
class Heir
  def gather(a = 2, *, **) = super
end
class Relay < BasicObject
  def initialize(to) = @to = to
  def method_missing(name, ...) = @to.__send__(name, ...)
end
FLAGGED = Hash.ruby2_keywords_hash({k: 5})
CROWD = [Base.new(1), Child.new(2), Odd.new(3), Ghost.new, Child.new(4).extend(Twist), Base.new(5).freeze,
         *Array.new(5) { |i| Class.new(i.odd? ? Base : Child) { define_method(:initialize) { instance_variable_set("@u#{i}", @v = i) } }.new }]
def twice(n) = (yield n; yield [n, 1], 2)
def note(v) = ($log << v.inspect; 1)
$g = @p = 1
$kept = -> { 0 }
`

// The arguments keep one type for long enough to be compiled for it, and then change.
const driver = `inputs = [§, §, §, §, §]
40.times do |n|
  $n, $log, $g, @p = n, [], cap($g), cap(@p)
  a, b = n < 16 ? [n, 3] : n < 24 ? [inputs[0], n] : [inputs[n %% 5], inputs[n %% 3]]
  begin
    note(n.odd? ? m%d(a, b) : m%[1]d(a, b) { |q, r| next r if q == 2; break 7 if n == 28; q })
  rescue => e
    note(e.class)
  end
  puts $log.join(" ")
  $g = @p = 2 unless Numeric === $g && Numeric === @p
end
`

type generator struct {
	*rand.Rand
	methods, serial int
}

var placeholder = regexp.MustCompile(`<([a-z]+)>`)

func (g *generator) form(text string, depth int) *node {
	g.serial++
	n := &node{}
	n.text = placeholder.ReplaceAllStringFunc(strings.ReplaceAll(text, "@@", strconv.Itoa(g.serial)), func(kind string) string {
		n.children = append(n.children, g.node(strings.Trim(kind, "<>"), depth))
		return "§"
	})
	return n
}

func (g *generator) node(kind string, depth int) *node {
	forms := grammar[kind]
	switch {
	case kind == "call" && g.methods == 0:
		forms = []string{"helper(<number>)"}
	case kind == "call":
		call := fmt.Sprintf("m%d(<number>, <number>)", g.IntN(g.methods))
		forms = []string{call, call + " { |z, q| <number> }", call + " { |z| break z if <test>; x += 1 }"}
	case leaves[kind] > 0 && (depth <= 0 || kind == "number" && g.IntN(3) == 0):
		forms = forms[:leaves[kind]]
	}
	if kind != "body" && kind != "loop" {
		depth--
	}
	n := g.form(forms[g.IntN(len(forms))], depth)
	n.fixed = leaves[kind] == 0
	return n
}

// generate returns the program that seed stands for.
func generate(seed uint64) *node {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	program := &node{text: preamble}
	for range 1 + g.IntN(3) {
		text := fmt.Sprintf("def m%d(<parameters>)\nx, y, z = a, 2, <small>\no, l, h = <object>, [1, b], {}\n"+
			"<body>\n<body>\nnote([a, b, x, y, z, l, h])\n<number>\nend\n", g.methods)
		program.text += "§"
		program.children = append(program.children, g.form(text, 1+g.IntN(4)))
		g.methods++
	}
	program.text += fmt.Sprintf(driver, g.methods-1)
	for _, kind := range []string{"edge", "small", "edge", "edge", "small"} {
		program.children = append(program.children, g.node(kind, 0))
	}
	return program
}

// shrink replaces with a constant each part of the tree under n that is not needed for failing to hold.
func shrink(n *node, failing func() bool) {
	for i, child := range n.children {
		if !child.fixed && child.text != "1" {
			if n.children[i] = (&node{text: "1"}); failing() {
				continue
			}
			n.children[i] = child
		}
		shrink(child, failing)
	}
}
