// Package xpath evaluates XPath 1.0 over a dom tree.
//
// github.com/antchfx/xpath (v1.4) does not serve here. It refuses variables, the namespace axis and functions of the
// caller's, and nokogiri turns every CSS class selector into a call of such a function.
package xpath

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/parse"
	"github.com/garv-vm/garv/ext/nokogiri/internal/vocabulary"
)

// An Expression is compiled, and can be evaluated in any Context.
type Expression struct {
	root expr
}

type (
	// An expr is one of the types below, or a constant Value.
	expr any

	operation struct {
		first    expr
		operands []operand // applied from left to right
	}
	operand struct {
		operator string
		expr
	}
	variable string
	call     struct {
		prefix, name string
		args         []expr
		builtin      *builtin // nil for one of the Context's
	}
	path struct {
		start      expr // nil for the context node
		absolute   bool
		predicates []predicate // on start
		steps      []step
	}
	step struct {
		axis         axis
		kind         dom.Type // 0 for node()
		prefix, name string   // "*" for any; a name of "" is any too
		predicates   []predicate
	}
	predicate struct {
		expr
		positional bool // it may depend on a node's place among the others
	}
)

func failure(code int, message string) *dom.Error {
	return &dom.Error{Domain: dom.XPathDomain, Code: 1200 + code, Level: dom.Recoverable, Message: message + "\n"}
}

const maxNesting = 500

type compiler struct {
	src        string
	pos        int
	nesting    int
	positional bool // position() or last() has been seen in the current predicate
	err        *dom.Error
}

// Compile parses an expression. An error is a *dom.Error.
func Compile(src string) (*Expression, error) {
	c := compiler{src: src}
	root := c.binary(0)
	c.skipSpace()
	c.require(c.pos == len(src))
	if c.err != nil {
		return nil, c.err
	}
	return &Expression{root}, nil
}

// fail notes the first error, and skips the rest of the source.
func (c *compiler) fail(code int, message string) {
	if c.err == nil {
		c.err = failure(code, message)
	}
	c.pos = len(c.src)
}

func (c *compiler) require(ok bool) {
	if !ok {
		c.fail(7, "Invalid expression")
	}
}

func (c *compiler) skipSpace() {
	for c.pos < len(c.src) && dom.IsSpace(c.src[c.pos]) {
		c.pos++
	}
}

func (c *compiler) sees(token string) bool {
	c.skipSpace()
	return strings.HasPrefix(c.src[c.pos:], token)
}

func (c *compiler) take(token string) bool {
	found := c.sees(token)
	if found {
		c.pos += len(token)
	}
	return found
}

func (c *compiler) name() string {
	start := c.pos
	for {
		r, size := utf8.DecodeRuneInString(c.src[c.pos:])
		if r == ':' || !parse.IsNameChar(r) || c.pos == start && !parse.IsNameStart(r) {
			return c.src[start:c.pos]
		}
		c.pos += size
	}
}

func (c *compiler) nameOrStar() string {
	if strings.HasPrefix(c.src[c.pos:], "*") {
		c.pos++
		return "*"
	}
	return c.name()
}

func (c *compiler) qualifiedName() (prefix, name string) {
	c.skipSpace()
	name = c.nameOrStar()
	if rest := c.src[c.pos:]; name != "" && strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, "::") {
		c.pos++
		return name, c.nameOrStar()
	}
	return "", name
}

// operators has a row for each level of precedence, from the loosest.
var operators = [...][]string{{"or"}, {"and"}, {"=", "!="}, {"<=", ">=", "<", ">"}, {"+", "-"}, {"*", "div", "mod"}, {"|"}}

const unionLevel = len(operators) - 1

func (c *compiler) binary(level int) expr {
	if level == len(operators) {
		return c.path()
	}
	if level == unionLevel && c.take("-") {
		return &operation{-1.0, []operand{{"*", c.nested(level)}}}
	}
	first := c.binary(level + 1)
	var operands []operand
	for {
		i := slices.IndexFunc(operators[level], c.take)
		if i < 0 {
			break
		}
		operands = append(operands, operand{operators[level][i], c.binary(level + 1)})
	}
	if operands == nil {
		return first
	}
	return &operation{first, operands}
}

func (c *compiler) nested(level int) expr {
	if c.nesting == maxNesting {
		c.fail(26, "Recursion limit exceeded")
		return nil
	}
	c.nesting++
	defer func() { c.nesting-- }()
	return c.binary(level)
}

func (c *compiler) path() expr {
	p := &path{start: c.primary()}
	if p.start != nil {
		p.predicates = c.predicates()
		if p.predicates == nil && !c.sees("/") {
			return p.start
		}
	} else if c.sees("/") {
		p.absolute = true
	} else {
		p.steps = append(p.steps, c.step())
	}
	for {
		switch {
		case c.take("//"):
			p.steps = appendDescending(p.steps, c.step())
		case !c.take("/"):
			return p
		case p.absolute && p.steps == nil && !c.startsStep():
			return p
		default:
			p.steps = append(p.steps, c.step())
		}
	}
}

// appendDescending adds the steps of "//next". Where positions do not matter, one walk does for both.
func appendDescending(steps []step, next step) []step {
	if next.axis == child && !slices.ContainsFunc(next.predicates, func(p predicate) bool { return p.positional }) {
		next.axis = descendant
		return append(steps, next)
	}
	return append(steps, step{axis: descendantOrSelf}, next)
}

func (c *compiler) startsStep() bool {
	c.skipSpace()
	r, _ := utf8.DecodeRuneInString(c.src[c.pos:])
	return parse.IsNameStart(r) || r == '.' || r == '@' || r == '*'
}

func (c *compiler) literal() (string, bool) {
	if !c.take("'") && !c.take(`"`) {
		return "", false
	}
	text, rest, closed := strings.Cut(c.src[c.pos:], c.src[c.pos-1:c.pos])
	c.pos = len(c.src) - len(rest)
	if !closed {
		c.fail(2, "Unfinished literal")
	}
	return text, true
}

// primary returns nil before a location path.
func (c *compiler) primary() expr {
	if text, found := c.literal(); found {
		return text
	}
	if length := numberLength(c.src[c.pos:]); length > 0 {
		c.pos += length
		return parseNumber(c.src[c.pos-length : c.pos])
	}
	if c.take("(") {
		inner := c.nested(0)
		c.require(c.take(")"))
		return inner
	}
	if c.take("$") {
		start := c.pos
		_, name := c.qualifiedName()
		c.require(name != "")
		return variable(c.src[start:c.pos])
	}
	start := c.pos
	prefix, name := c.qualifiedName()
	if _, isTest := nodeTest(name); name != "" && name != "*" && (prefix != "" || !isTest) && c.take("(") {
		return c.call(prefix, name)
	}
	c.pos = start
	return nil
}

func numberLength(s string) (length int) {
	digits := func() (count int) {
		for ; length < len(s) && vocabulary.IsDigit(s[length]); length++ {
			count++
		}
		return count
	}
	takeOne := func(of string) bool {
		found := length < len(s) && strings.IndexByte(of, s[length]) >= 0
		if found {
			length++
		}
		return found
	}
	count := digits()
	if takeOne(".") {
		count += digits()
	}
	if count == 0 {
		return 0
	}
	if takeOne("eE") { // not XPath 1.0, but libxml2 takes it
		takeOne("+-")
		digits()
	}
	return length
}

func (c *compiler) call(prefix, name string) expr {
	f := &call{prefix: prefix, name: name, builtin: findBuiltin(prefix, name)}
	c.positional = c.positional || prefix == "" && (name == "position" || name == "last")
	for c.err == nil && !c.take(")") {
		c.require(f.args == nil || c.take(","))
		f.args = append(f.args, c.nested(0))
	}
	return f
}

func nodeTest(name string) (kind dom.Type, found bool) {
	switch name {
	case "text":
		return dom.Text, true
	case "comment":
		return dom.Comment, true
	case "processing-instruction":
		return dom.Instruction, true
	}
	return 0, name == "node"
}

func (c *compiler) step() step {
	if c.take("..") {
		return step{axis: parent}
	}
	if c.take(".") {
		return step{axis: self}
	}
	s := step{axis: child, kind: dom.Element}
	if c.take("@") {
		s.axis = attribute
	}
	s.prefix, s.name = c.qualifiedName()
	if s.axis == child && s.prefix == "" && c.take("::") {
		s.axis = axis(slices.Index(axisNames[:], s.name))
		c.require(s.axis >= 0)
		s.prefix, s.name = c.qualifiedName()
	}
	c.require(s.name != "")
	switch kind, isTest := nodeTest(s.name); {
	case isTest && s.prefix == "" && c.take("("):
		s.kind, s.name = kind, ""
		if kind == dom.Instruction {
			s.name, _ = c.literal()
		}
		c.require(c.take(")"))
	case s.axis == attribute:
		s.kind = dom.Attribute
	case s.axis == namespace:
		s.kind = dom.Namespace
	}
	s.predicates = c.predicates()
	return s
}

func (c *compiler) predicates() (list []predicate) {
	outer := c.positional
	for c.take("[") {
		c.positional = false
		test := c.nested(0)
		if !c.take("]") {
			c.fail(6, "Invalid predicate")
		}
		list = append(list, predicate{test, c.positional || mayBeNumber(test)})
	}
	c.positional = outer
	return list
}

func mayBeNumber(e expr) bool {
	switch e := e.(type) {
	case float64:
		return true
	case *operation:
		operator := e.operands[0].operator
		return slices.Contains([]string{"+", "-", "*", "div", "mod"}, operator)
	case *call:
		return e.builtin == nil || e.builtin.numeric
	}
	return false
}
