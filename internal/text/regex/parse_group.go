package regex

// group reads what follows an opening parenthesis.
func (p *parser) group() *node {
	if !p.skip("?") {
		return p.capture("")
	}
	switch c := p.next("end pattern in group"); c {
	case ':':
		n := p.groupBody()
		n.grouped = true
		return n
	case '=', '!':
		return &node{kind: kAhead, negated: c == '!', subs: []*node{p.groupBody()}}
	case '>':
		return wrap(kAtomic, p.groupBody())
	case '~':
		return wrap(kAbsent, p.groupBody())
	case '(':
		return p.condition()
	case '<':
		if !p.more() {
			p.fail("end pattern with unmatched parenthesis")
		}
		if negated := p.skip("!"); negated || p.skip("=") {
			outer := p.inBehind
			p.inBehind = true
			body := p.groupBody()
			p.inBehind = outer
			return &node{kind: kBehind, negated: negated, subs: []*node{body}}
		}
		return p.capture(p.groupName('>'))
	case '\'':
		return p.capture(p.groupName('\''))
	case '-', 'i', 'm', 'x', 'a', 'd', 'u':
		p.pos--
		return p.options()
	}
	p.fail("undefined group option")
	return nil
}

func (p *parser) groupBody() *node {
	n := p.alternation()
	if !p.skip(")") {
		p.fail("end pattern with unmatched parenthesis")
	}
	return n
}

func (p *parser) capture(name string) *node {
	n := &node{kind: kCapture, name: name, group: len(p.groups)}
	if n.group > maxGroups {
		p.fail("too many capture groups are specified")
	}
	p.groups = append(p.groups, n)
	if name != "" {
		i, known := p.nameIndex[name]
		if !known {
			if p.nameIndex == nil {
				p.nameIndex = map[string]int{}
			}
			i = len(p.names)
			p.nameIndex[name] = i
			p.names = append(p.names, Name{Name: name})
		}
		p.names[i].Groups = append(p.names[i].Groups, n.group)
	}
	n.subs = []*node{p.groupBody()}
	return n
}

// options reads the rest of (?imx-imx:...), or of (?imx-imx), whose scope is all
// that remains of the enclosing group, later alternatives included.
func (p *parser) options() *node {
	outer := p.mode
	defer func() { p.mode = outer }()
	for on := true; ; {
		switch c := p.next("end pattern in group"); {
		case c == ':':
			return wrap(kOptions, p.groupBody())
		case c == ')':
			return wrap(kOptions, p.alternation())
		case c == '-':
			on = false
		case c == 'i':
			p.fold = on
		case c == 'm':
			p.multiline = on
		case c == 'x':
			p.extended = on
		case on && (c == 'a' || c == 'd' || c == 'u'):
			p.classes = byte(c)
		default:
			p.fail("undefined group option")
		}
	}
}

// condition reads the rest of (?(1)yes|no) or (?(<name>)yes|no).
func (p *parser) condition() *node {
	n := wrap(kCondition)
	switch c := p.next("undefined group option"); {
	case isDigit(c):
		p.pos--
		n.refs = []int{p.absolute(p.reference(')', false))}
	case c == '<' || c == '\'':
		p.referTo(n, p.reference(closerOf(c), true))
		if !p.skip(")") {
			p.fail("undefined group option")
		}
	default:
		p.fail("invalid conditional pattern")
	}
	p.refs = append(p.refs, n)
	switch body := p.groupBody(); {
	case body.kind != kAlternation:
		n.subs = []*node{body, wrap(kEmpty)}
	case len(body.subs) == 2:
		n.subs = body.subs
	default:
		p.fail("invalid conditional pattern")
	}
	return n
}

func isDigit(c uint32) bool { return '0' <= c && c <= '9' }

func closerOf(opener uint32) uint32 {
	if opener == '<' {
		return '>'
	}
	return opener
}

// scanName consumes a name and its closer, and returns where the name lies.
func (p *parser) scanName(closer uint32) (from, to int) {
	from = p.pos
	if p.next("group name is empty") == closer {
		p.fail("group name is empty")
	}
	for p.more() && p.peek() != closer && p.peek() != ')' {
		p.pos++
	}
	to = p.pos
	if p.peek() != closer {
		p.failAbout("invalid group name <%s>", p.slice(from, len(p.src)))
	}
	p.pos++
	return from, to
}

// groupName reads the name that a group is given.
func (p *parser) groupName(closer uint32) string {
	from, to := p.scanName(closer)
	if c := p.src[from]; c == '-' || p.posixClass("digit", false).has(c) {
		p.failAbout("invalid group name <%s>", p.slice(from, to))
	}
	return p.slice(from, to)
}

// A reference is the part in brackets of \k<...> or \g<...>.
type reference struct {
	name    string // "" for a number
	number  int    // negative when it counts back from here
	level   int
	leveled bool
}

func (p *parser) reference(closer uint32, mayHaveLevel bool) (r reference) {
	from, to := p.scanName(closer)
	invalid := func(to int) { p.failAbout("invalid group name <%s>", p.slice(from, to)) }
	for i := from + 1; mayHaveLevel && i < to; i++ {
		if sign := p.src[i]; sign == '+' || sign == '-' {
			level, n := scanDigits(p.src[i+1:to], 10, to)
			if n == 0 || i+1+n != to {
				invalid(len(p.src))
			}
			if level == tooBig {
				p.fail("too big number")
			}
			if sign == '-' {
				level = -level
			}
			r.level, r.leveled, to = level, true, i
		}
	}
	digits := p.src[from:to]
	if digits[0] == '-' {
		digits = digits[1:]
	} else if !isDigit(digits[0]) {
		r.name = p.slice(from, to)
		return r
	}
	number, n := scanDigits(digits, 10, to)
	switch {
	case n != len(digits):
		invalid(to)
	case number == tooBig:
		p.fail("too big number")
	case number == 0 && mayHaveLevel:
		invalid(len(p.src))
	case number == 0:
		invalid(to)
	case p.src[from] == '-':
		number = -number
	}
	r.number = number
	return r
}

// absolute returns the group number that a numeric reference means.
func (p *parser) absolute(r reference) int {
	if r.number > 0 {
		return r.number
	}
	if len(p.groups)+r.number <= 0 {
		p.fail("invalid backref number/name")
	}
	return len(p.groups) + r.number
}

// referTo points n at the groups that r means. A name must be defined by now.
func (p *parser) referTo(n *node, r reference) {
	n.name, n.level, n.leveled = r.name, r.level, r.leveled
	if r.name == "" {
		n.refs = []int{p.absolute(r)}
	} else if n.refs = append(n.refs, p.groupsNamed(r.name)...); n.refs == nil {
		p.failAbout("undefined name <%s> reference", r.name)
	}
}

// call reads the rest of \g<name>, \g<1>, \g<-1> or \g<+1>.
func (p *parser) call(closer uint32) *node {
	n := wrap(kCall)
	p.refs = append(p.refs, n)
	if p.peek() == '0' && p.at(p.pos+1) == closer {
		p.pos += 2
		return n
	}
	forward := p.skip("+")
	switch r := p.reference(closer, false); {
	case r.name != "":
		n.name = r.name
	case forward && r.number > 0:
		n.group = len(p.groups) - 1 + r.number
	default:
		n.group = p.absolute(r)
	}
	return n
}
