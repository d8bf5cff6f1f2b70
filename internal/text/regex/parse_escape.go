package regex

import "strings"

// atSpecialEscape reports whether the backslash at hand begins anything other
// than one character.
func (p *parser) atSpecialEscape() bool {
	switch c := p.at(p.pos + 1); c {
	case 'w', 'W', 'd', 'D', 's', 'S', 'h', 'H', 'b', 'B', 'A', 'z', 'Z', 'G', 'K', 'R', 'X':
		return true
	case 'p', 'P':
		return p.at(p.pos+2) == '{'
	case 'k', 'g':
		return p.at(p.pos+2) == '<' || p.at(p.pos+2) == '\''
	case '1', '2', '3', '4', '5', '6', '7', '8', '9':
		// \12 is octal unless twelve groups have been opened.
		number, _ := scanDigits(p.src[p.pos+1:], 10, len(p.src))
		return number <= 9 || number < len(p.groups) && number <= 1000
	}
	return false
}

func (p *parser) specialEscape() *node {
	c := p.next("")
	if i := strings.IndexByte("AzZGbB", byte(c)); i >= 0 {
		return &node{kind: kAnchor, anchor: textStart + anchor(i), ascii: p.classes == 'a'}
	}
	switch c {
	case 'K':
		return wrap(kKeep)
	case 'R':
		breaks := set{{'\n', '\r'}}
		if p.enc.Unicode() {
			breaks = append(breaks, span{0x85, 0x85}, span{0x2028, 0x2029})
		}
		return p.crlfOr(breaks)
	case 'X':
		if p.enc.Unicode() {
			return wrap(kGrapheme)
		}
		return p.crlfOr(set(nil).complement())
	case 'p', 'P':
		var b classBuilder
		s, negated := p.property(c == 'P')
		b.add(s, true)
		return p.classNode(b, negated)
	case 'g':
		return p.call(closerOf(p.next("")))
	case 'w', 'W', 'd', 'D', 's', 'S', 'h', 'H':
		return &node{kind: kSet, set: p.shorthand(c)}
	}
	n := &node{kind: kBackref, fold: p.fold}
	if c == 'k' {
		p.referTo(n, p.reference(closerOf(p.next("")), true))
	} else {
		p.pos--
		number, _ := p.digits(10, len(p.src))
		n.refs = []int{number}
	}
	p.refs = append(p.refs, n)
	return n
}

func (p *parser) crlfOr(s set) *node {
	return wrap(kAtomic, wrap(kAlternation, text('\r', '\n'), &node{kind: kSet, set: s}))
}

// shorthand returns the set of \w, \d, \s or \h, or of a capital's opposite.
func (p *parser) shorthand(c uint32) set {
	name := [...]string{"word", "digit", "space", "xdigit"}[strings.IndexByte("wdsh", byte(c|0x20))]
	s := p.posixClass(name, p.classes != 'u')
	if c < 'a' {
		return s.complement()
	}
	return s
}

// property reads the rest of \p{Name} or \p{^Name}.
func (p *parser) property(negated bool) (set, bool) {
	p.pos++
	negated = negated != p.skip("^")
	from := p.pos
	for p.more() {
		switch p.next("") {
		case '}':
			if s, ok := lookUpProperty(p.enc, p.src[from:p.pos-1]); ok {
				return s, negated
			}
			fallthrough
		case '(', ')', '{', '|':
			p.failAbout("invalid character property name {%s}", p.slice(from, p.pos-1))
		}
	}
	p.failAbout("invalid character property name {%s}", p.slice(from, max(from, p.pos-1)))
	return nil, false
}

// escapedChar reads what follows a backslash that stands for one character.
func (p *parser) escapedChar(inClass bool) uint32 {
	c := p.next("end pattern at escape")
	switch {
	case '0' <= c && c <= '7':
		p.pos--
		value, _ := p.digits(8, 3)
		return uint32(value)
	case c == 'x':
		value, _ := p.digits(16, 2)
		return uint32(value)
	case c == 'u':
		value, n := scanDigits(p.src[p.pos:], 16, 4)
		if n < 4 {
			p.fail("too short digits")
		}
		p.pos += n
		return uint32(value)
	case c == 'b':
		return '\b'
	case controlEscape(c) != c:
		return controlEscape(c)
	case c == 'p' || c == 'P':
		p.warn(false, `invalid Unicode Property \%c`, c)
	case c == 'k' && !inClass:
		p.warn(false, "invalid back reference")
	case c == 'g' && !inClass:
		p.warn(false, "invalid subexp call")
	case 'a' <= c|0x20 && c|0x20 <= 'z':
		p.warn(true, `Unknown escape \%c is ignored`, c)
	}
	return c
}
