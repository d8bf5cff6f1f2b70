package regex

import (
	"slices"
	"strings"
)

// A classBuilder collects the members of a character class.
type classBuilder struct {
	members set
	// crossing are the members whose other cases count even across the edge
	// of ASCII. /[k]/i matches the Kelvin sign, but /[\w]/i does not.
	crossing set
}

func (b *classBuilder) add(s set, crossing bool) {
	b.members = append(b.members, s...)
	if crossing {
		b.crossing = append(b.crossing, s...)
	}
}

func (b *classBuilder) normalize() {
	b.members, b.crossing = b.members.normalize(), b.crossing.normalize()
}

// class reads what follows an opening bracket.
func (p *parser) class() *node { return p.classNode(p.classBody()) }

// classNode makes a finished class a node. Cases are added before negating, so
// that /[^a]/i matches neither a nor A.
func (p *parser) classNode(b classBuilder, negated bool) *node {
	s := b.members
	if p.fold {
		s = withOtherCases(p.enc, s, b.crossing)
	}
	if negated {
		return &node{kind: kSet, set: s.complement()}
	}
	n := &node{kind: kSet, set: s}
	if !p.fold || !p.enc.Unicode() || p.inBehind {
		return n
	}
	// /[ß]/i also matches "ss".
	either := wrap(kAlternation, n)
	for _, f := range longFolds() {
		if s.has(f.char) {
			either.subs = append(either.subs, &node{kind: kText, chars: f.folded, fold: true})
		}
	}
	if len(either.subs) == 1 {
		return n
	}
	return wrap(kOptions, either)
}

// classBody = ["^"] operand { "&&" operand } "]"
func (p *parser) classBody() (b classBuilder, negated bool) {
	p.descend()
	negated = p.skip("^")
	if p.peek() == ']' {
		if !slices.Contains(p.src[p.pos+1:], ']') {
			p.fail("empty char-class")
		}
		p.warn(false, "character class has ']' without escape")
	}
	b = p.classOperand(true)
	for p.skip("&&") {
		other := p.classOperand(false)
		b = classBuilder{b.members.intersect(other.members), b.crossing.intersect(other.crossing)}
	}
	p.pos++
	p.depth--
	return b, negated
}

func (p *parser) atOperandEnd(i int) bool {
	return p.at(i) == ']' || p.at(i) == '&' && p.at(i+1) == '&'
}

// classOperand reads characters, ranges and classes up to "]" or "&&".
func (p *parser) classOperand(first bool) (b classBuilder) {
	opening, start := p.pos, p.pos
	overlaps := 0 // members that may repeat others without a warning
	for first && p.pos == opening && p.peek() == ']' || !p.atOperandEnd(p.pos) {
		if p.nestedClass(&b) {
			if p.innerClasses(&b, &overlaps); p.peek() == '-' && !p.atOperandEnd(p.pos+1) && p.at(p.pos+1) != endOfPattern {
				p.fail("unmatched range specifier in char-class")
			}
			continue
		}
		if at := p.pos; p.innerClasses(&b, &overlaps) {
			if at == start {
				start = p.pos // a hyphen is still the first character
			}
			continue
		}
		if p.peek() == '-' && !(first && p.pos == start) && p.at(p.pos+1) != ']' {
			p.warn(false, "character class has '-' without escape")
		}
		b.add(p.classRange(func() { p.innerClasses(&b, &overlaps) }), true)
	}
	written := b.members.size()
	b.normalize()
	if written-overlaps != b.members.size() && !p.warnedDuplicate {
		p.warnedDuplicate = true
		p.warn(true, "character class has duplicated range")
	}
	return b
}

// innerClasses adds any bracketed classes that come next, and reports whether there was one.
func (p *parser) innerClasses(b *classBuilder, overlaps *int) (found bool) {
	for ; p.peek() == '[' && !p.atPosixBracket(); found = true {
		p.pos++
		inner, negated := p.classBody()
		if negated {
			inner = classBuilder{inner.members.complement(), inner.crossing.complement()}
		}
		*overlaps += inner.members.intersect(slices.Clone(b.members).normalize()).size()
		b.members, b.crossing = append(b.members, inner.members...), append(b.crossing, inner.crossing...)
	}
	return found
}

// classRange reads a character, or two with a hyphen between them. As in
// Onigmo, inner classes do not break a range: [a[x]-c] is [a-cx], and [a-[x]] is [x].
func (p *parser) classRange(innerClasses func()) set {
	hyphen := p.peek() == '-' && p.at(p.pos+1) == '-'
	low := p.classChar()
	if innerClasses(); p.peek() != '-' || p.atOperandEnd(p.pos+1) {
		return set{{low, low}}
	}
	p.pos++
	if hyphen || p.peek() == '-' {
		p.warn(false, "character class has '-' without escape")
	}
	if innerClasses(); p.atOperandEnd(p.pos) {
		return nil
	}
	if p.nestedClass(new(classBuilder)) {
		p.fail("char-class value at end of range")
	}
	high := p.classChar()
	if low > high {
		p.fail("empty range in char class")
	}
	return set{{low, high}}
}

func (p *parser) classChar() uint32 {
	c := p.next("premature end of char-class")
	switch c {
	case '\\':
		return p.escapedChar(true)
	case '[':
		p.warn(false, "character class has '[' without escape")
	}
	return c
}

// nestedClass adds a \w, \p{...} or [:alpha:] to b, if one comes next.
func (p *parser) nestedClass(b *classBuilder) bool {
	if p.peek() == '[' {
		return p.atPosixBracket() && p.posixBracket(b)
	}
	if p.peek() != '\\' {
		return false
	}
	switch c := p.at(p.pos + 1); {
	case c < 0x80 && strings.IndexByte("wWdDsShH", byte(c)) >= 0:
		p.pos += 2
		b.add(p.shorthand(c), c|0x20 != 'w')
	case c|0x20 == 'p' && p.at(p.pos+2) == '{':
		p.pos += 2
		s, negated := p.property(c == 'P')
		crossing := !slices.Equal(s, asciiSet)
		if negated {
			s = s.complement()
		}
		b.add(s, crossing)
	default:
		return false
	}
	return true
}

// atPosixBracket reports whether "[:" comes next, with ":]" before any "]".
func (p *parser) atPosixBracket() bool {
	if p.at(p.pos+1) != ':' {
		return false
	}
	for i := p.pos + 2; i < len(p.src) && p.src[i] != ']'; i++ {
		if p.src[i] == '\\' {
			i++
		} else if p.src[i] == ':' && p.at(i+1) == ']' {
			return true
		}
	}
	return false
}

func (p *parser) posixBracket(b *classBuilder) bool {
	start := p.pos
	p.pos += 2
	negated := p.skip("^")
	for _, class := range posixClasses {
		if p.skip(class.name) {
			if !p.skip(":]") {
				p.fail("invalid POSIX bracket type")
			}
			s := p.posixClass(class.name, p.classes == 'a')
			if negated {
				s = s.complement()
			}
			b.add(s, p.classes != 'a' && class.name != "word" && class.name != "ascii")
			return true
		}
	}
	// Something too long to be a name is taken for plain characters.
	const longestName = 20
	for i := 0; i <= longestName && p.peek() != ']'; i++ {
		if p.skip(":]") {
			p.fail("invalid POSIX bracket type")
		}
		if p.next("") == ':' {
			break
		}
	}
	p.pos = start
	return false
}

func (p *parser) posixClass(name string, ascii bool) set {
	s, _ := posixSet(p.enc, name, ascii)
	return s
}
