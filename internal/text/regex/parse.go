package regex

import (
	"fmt"
	"slices"

	"github.com/garv-vm/garv/internal/text/charset"
)

// A mode holds the options that a group can change.
type mode struct {
	fold, extended, multiline bool
	// classes is 'a' where all classes are ASCII, 'u' where none is, and 'd'
	// where \d, \s and \w are but POSIX brackets and \b are not.
	classes byte
}

// A parser reads a pattern by recursive descent. A fault unwinds it by a panic
// with an Error, which parse recovers.
type parser struct {
	tree
	mode
	text     []byte
	src      []uint32 // text, decoded
	pos      int
	depth    int
	inBehind bool
	refs     []*node // back-references, conditions and calls, checked at the end
	// Onigmo gives this warning only once.
	warnedDuplicate bool
}

// endOfPattern is what peek returns after the last character.
const endOfPattern = ^uint32(0)

func parse(text []byte, enc charset.Encoding, options Options) (t *tree, err error) {
	p := &parser{text: text, src: make([]uint32, 0, len(text))}
	p.enc = enc
	p.mode = mode{options&IgnoreCase != 0, options&Extended != 0, options&Multiline != 0, 'd'}
	for rest := text; len(rest) > 0; {
		c, n := decode(enc, rest)
		p.src, rest = append(p.src, c), rest[n:]
	}
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case Error:
			t, err = nil, fault
		default:
			panic(fault)
		}
	}()
	p.groups = []*node{{kind: kCapture}}
	p.root = p.alternation()
	if p.more() {
		p.fail("unmatched close parenthesis")
	}
	p.groups[0].subs = []*node{p.root}
	p.resolve()
	result := p.tree
	return &result, nil
}

func (p *parser) fail(message string) { panic(Error(message)) }

// failAbout reports a fault that quotes a name.
func (p *parser) failAbout(format, name string) {
	const longest = 47
	if p.enc.MinLen() > 1 {
		var narrow []byte
		for rest := []byte(name); len(rest) > 0; {
			c, n := decode(p.enc, rest)
			narrow, rest = append(narrow, string(rune(c))...), rest[n:]
		}
		name = string(narrow)
	}
	if len(name) > longest {
		name = name[:longest] + "..."
	}
	p.fail(fmt.Sprintf(format, name))
}

func (p *parser) warn(verbose bool, format string, args ...any) {
	// A pattern full of faults would otherwise be quoted once for each.
	const most = 100
	if len(p.warnings) < most {
		message := fmt.Sprintf(format, args...) + ": /" + printable(p.text, p.enc, true) + "/"
		p.warnings = append(p.warnings, Warning{message, verbose})
	}
}

func (p *parser) more() bool { return p.pos < len(p.src) }

func (p *parser) peek() uint32 { return p.at(p.pos) }

func (p *parser) at(i int) uint32 {
	if i < len(p.src) {
		return p.src[i]
	}
	return endOfPattern
}

// next consumes a character, and fails with the message if there is none.
func (p *parser) next(message string) uint32 {
	if !p.more() {
		p.fail(message)
	}
	p.pos++
	return p.src[p.pos-1]
}

// skip consumes s, if the pattern goes on with it.
func (p *parser) skip(s string) bool {
	for i := range len(s) {
		if p.at(p.pos+i) != uint32(s[i]) {
			return false
		}
	}
	p.pos += len(s)
	return true
}

func (p *parser) digits(base, limit int) (value int, ok bool) {
	value, n := scanDigits(p.src[p.pos:], base, limit)
	p.pos += n
	return value, n > 0
}

// slice returns part of the pattern in its encoding.
func (p *parser) slice(from, to int) string { return string(encode(p.enc, p.src[from:to])) }

func (p *parser) descend() {
	if p.depth++; p.depth > maxNesting {
		p.fail("parse depth limit over")
	}
}

// alternation = sequence { "|" sequence }
func (p *parser) alternation() *node {
	p.descend()
	n := p.sequence()
	if p.peek() == '|' {
		n = wrap(kAlternation, n)
		for p.skip("|") {
			n.subs = append(n.subs, p.sequence())
		}
	}
	p.depth--
	return n
}

// sequence = { atom { quantifier } }
func (p *parser) sequence() *node {
	var items []*node
	for p.skipIgnored(); p.more() && p.peek() != '|' && p.peek() != ')'; p.skipIgnored() {
		var n *node
		if c, ok := p.plainChar(); !ok {
			n = p.atom()
		} else if last := len(items) - 1; last >= 0 && items[last].kind == kText && !items[last].grouped && !p.atQuantifier() {
			items[last].chars = append(items[last].chars, c)
			continue
		} else {
			n = p.literal(c)
		}
		items = append(items, p.quantified(n))
	}
	switch len(items) {
	case 0:
		return wrap(kEmpty)
	case 1:
		return items[0]
	}
	return wrap(kConcat, items...)
}

// skipIgnored passes over comments, and over white space in extended mode.
func (p *parser) skipIgnored() {
	for {
		switch c := p.peek(); {
		case c == '(' && p.skip("(?#"):
			for c != ')' {
				if c = p.next("end pattern in group"); c == '\\' && p.more() {
					p.pos++
				}
			}
		case !p.extended:
			return
		case c == '#':
			for p.more() && p.peek() != '\n' {
				p.pos++
			}
		case c == ' ' || c == '\t' || c == '\n' || c == '\r' || c == '\f':
			p.pos++
		default:
			return
		}
	}
}

// plainChar consumes a character that stands for itself, or an escape of one.
func (p *parser) plainChar() (uint32, bool) {
	c := p.peek()
	switch c {
	case '(', '[', '.', '^', '$':
		return 0, false
	case '*', '+', '?', '{':
		if p.atQuantifier() {
			p.fail("target of repeat operator is not specified")
		}
	case ']':
		if p.pos > 0 {
			p.warn(false, "regular expression has ']' without escape")
		}
	case '\\':
		if p.atSpecialEscape() {
			return 0, false
		}
		p.pos++
		return p.escapedChar(false), true
	}
	p.pos++
	return c, true
}

func (p *parser) literal(c uint32) *node {
	return &node{kind: kText, chars: []uint32{c}, fold: p.fold}
}

func (p *parser) atom() *node {
	switch p.next("") {
	case '(':
		return p.group()
	case '[':
		return p.class()
	case '^':
		return &node{kind: kAnchor, anchor: lineStart}
	case '$':
		return &node{kind: kAnchor, anchor: lineEnd}
	case '.':
		if p.multiline {
			return &node{kind: kSet, set: set(nil).complement()}
		}
		return &node{kind: kSet, set: set{{'\n', '\n'}}.complement()}
	}
	return p.specialEscape()
}

// A quantifier is a parsed *, +?, {2,3} or the like.
type quantifier struct {
	min, max         int
	lazy, possessive bool
}

func (p *parser) atQuantifier() bool {
	p.skipIgnored()
	start := p.pos
	_, ok := p.quantifier()
	p.pos = start
	return ok
}

func (p *parser) quantifier() (q quantifier, ok bool) {
	switch p.peek() {
	case '*':
		q.max = unbounded
	case '+':
		q.min, q.max = 1, unbounded
	case '?':
		q.max = 1
	case '{':
		return p.interval()
	default:
		return q, false
	}
	p.pos++
	q.lazy = p.skip("?")
	q.possessive = !q.lazy && p.skip("+")
	return q, true
}

// interval reads {n}, {n,}, {,m} or {n,m}. Any other brace is plain text.
func (p *parser) interval() (q quantifier, ok bool) {
	start := p.pos
	p.pos++
	bound := func() (int, bool) {
		n, ok := p.digits(10, len(p.src))
		if n > maxRepeat {
			p.fail("too big number for repeat range")
		}
		return n, ok
	}
	q.min, ok = bound()
	q.max = q.min
	isRange := p.skip(",")
	if isRange {
		var hasMax bool
		if q.max, hasMax = bound(); !hasMax {
			q.max = unbounded
		}
		ok = ok || hasMax
	}
	if !ok || !p.skip("}") {
		p.pos = start
		return q, false
	}
	if q.min > q.max {
		p.fail("upper is smaller than lower in repeat range")
	}
	// In x{2}? the ? is a second quantifier.
	q.lazy = isRange && p.skip("?")
	return q, true
}

func (p *parser) quantified(n *node) *node {
	for depth := p.depth; ; p.descend() {
		p.skipIgnored()
		q, ok := p.quantifier()
		if !ok {
			p.depth = depth
			return n
		}
		if n = p.repeat(n, q); q.possessive {
			n = wrap(kAtomic, n)
		}
	}
}

// commonQuantifiers names the six quantifiers that merge when one is applied
// directly to another.
var commonQuantifiers = [...]string{"?", "*", "+", "??", "*?", "+?"}

// common returns the index of a repeat in commonQuantifiers, or -1.
func (n *node) common() int {
	i := slices.Index([][2]int{{0, 1}, {0, unbounded}, {1, unbounded}}, [2]int{n.min, n.max})
	if i >= 0 && n.lazy {
		i += 3
	}
	return i
}

func commonRepeat(i int, body *node) *node {
	n := &node{kind: kRepeat, max: unbounded, lazy: i >= 3, subs: []*node{body}}
	switch i % 3 {
	case 0:
		n.max = 1
	case 2:
		n.min = 1
	}
	return n
}

// mergedQuantifiers[inner][outer] is what two common quantifiers amount to. "="
// means the inner one alone, and "" that they stay as they are.
var mergedQuantifiers = [6][6]string{
	{"=", "*", "*", "??", "*?", ""},
	{"=", "=", "=", "+ and ??", "+ and ??", "="},
	{"*", "*", "=", "", "+ and ??", "="},
	{"=", "*?", "*?", "=", "*?", "*?"},
	{"=", "=", "=", "=", "=", "="},
	{"", "", "", "*?", "*?", "="},
}

func (p *parser) repeat(body *node, q quantifier) *node {
	if q.min == 1 && q.max == 1 {
		return body
	}
	n := &node{kind: kRepeat, min: q.min, max: q.max, lazy: q.lazy, subs: []*node{body}}
	if body.kind != kRepeat || body.common() < 0 {
		return n
	}
	inner, outer := body.common(), n.common()
	if outer < 0 {
		// A greedy x* leaves nothing for further rounds to add.
		if (inner == 1 || inner == 2) && !n.lazy && n.max > 1 && n.max != unbounded {
			n.max = max(n.min, 1)
		}
		return n
	}
	merged := mergedQuantifiers[inner][outer]
	switch merged {
	case "":
		return n
	case "=":
		p.warn(false, "regular expression has redundant nested repeat operator '%s'", commonQuantifiers[inner])
		return body
	}
	p.warn(false, "nested repeat operator '%s' and '%s' was replaced with '%s' in regular expression",
		commonQuantifiers[inner], commonQuantifiers[outer], merged)
	if i := slices.Index(commonQuantifiers[:], merged); i >= 0 {
		return commonRepeat(i, body.subs[0])
	}
	return commonRepeat(3, commonRepeat(2, body.subs[0]))
}
