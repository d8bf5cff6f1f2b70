package syntax

import "strings"

// A scope is a body that has local variables. A block's scope is open: it
// sees the variables of the scope around it.
type scope struct {
	first      int            // index of its first variable in parser.variables
	index      map[string]int // built only when there are too many to search
	open       bool
	block      bool // may have it or numbered parameters; the scopes of an eval may not
	forwarding Forwarding
	shareable  Flags

	it            Span // the first use of it
	numbered      Span // the first use of a numbered parameter
	maxNumbered   int
	innerNumbered bool // a block within this one has numbered parameters
}

type variable struct {
	name string
	at   Span
	used bool
}

const maxSearchedVariables = 32

func (p *parser) scope() *scope { return &p.scopes[len(p.scopes)-1] }

func (p *parser) openScope(s scope) {
	s.first = len(p.variables)
	if len(p.scopes) > 0 {
		s.shareable = p.scope().shareable
	}
	p.scopes = append(p.scopes, s)
}

// closeScope ends the innermost scope and returns its locals.
func (p *parser) closeScope(warnUnused bool) []string {
	own := p.variables[p.scope().first:]
	p.variables = p.variables[:p.scope().first]
	p.scopes = p.scopes[:len(p.scopes)-1]
	if len(own) == 0 {
		return nil
	}
	names := make([]string, len(own))
	for i, v := range own {
		names[i] = v.name
		if warnUnused && !v.used && v.name[0] != '_' {
			p.warnVerbose(v.at, "assigned but unused variable - "+v.name)
		}
	}
	return names
}

// find returns the index in p.variables of a variable of scope number s, or -1.
func (p *parser) find(s int, name string) int {
	if index := p.scopes[s].index; index != nil {
		return index[name] - 1
	}
	end := len(p.variables)
	if s+1 < len(p.scopes) {
		end = p.scopes[s+1].first
	}
	for i := p.scopes[s].first; i < end; i++ {
		if p.variables[i].name == name {
			return i
		}
	}
	return -1
}

// lookup returns the visible variable of that name, or nil, and how many scopes out it is.
func (p *parser) lookup(name string) (v *variable, depth int) {
	for s := len(p.scopes) - 1; ; s-- {
		if i := p.find(s, name); i >= 0 {
			return &p.variables[i], len(p.scopes) - 1 - s
		}
		if !p.scopes[s].open {
			return nil, 0
		}
	}
}

func (p *parser) isLocal(name string) bool {
	v, _ := p.lookup(name)
	return v != nil
}

func (p *parser) isOwnLocal(name string) bool { return p.find(len(p.scopes)-1, name) >= 0 }

// declare adds a variable to the innermost scope.
func (p *parser) declare(v variable) {
	p.variables = append(p.variables, v)
	s := p.scope()
	if s.index != nil {
		s.index[v.name] = len(p.variables)
	} else if len(p.variables)-s.first > maxSearchedVariables {
		s.index = map[string]int{}
		for i := s.first; i < len(p.variables); i++ {
			s.index[p.variables[i].name] = i + 1
		}
	}
}

// assignLocal returns the depth of a variable that is written, declaring it if it is new.
func (p *parser) assignLocal(name string, at Span) int {
	p.refuseNumbered(name, at)
	v, depth := p.lookup(name)
	if v == nil {
		p.declare(variable{name: name, at: at})
	}
	return depth
}

// declareParameter declares a parameter and returns its node's flags.
func (p *parser) declareParameter(at Span) Flags {
	name := p.text(at)
	p.refuseNumbered(name, at)
	if !p.isOwnLocal(name) {
		p.declare(variable{name, at, true})
		return 0
	}
	if !strings.HasPrefix(name, "_") {
		p.fail(at, "duplicated argument name")
	}
	return RepeatedParameter
}

func isNumberedParameter(name string) bool {
	return len(name) == 2 && name[0] == '_' && '1' <= name[1] && name[1] <= '9'
}

func (p *parser) refuseNumbered(name string, at Span) {
	if isNumberedParameter(name) {
		p.failf(at, "%s is reserved for numbered parameters", name)
	}
}

// readLocal returns the node that reads the variable named at a span, or nil
// if there is none. In a block, it and _1 to _9 need no declaration.
func (p *parser) readLocal(at Span) Node {
	name, s := p.text(at), p.scope()
	if s.block && isNumberedParameter(name) {
		p.useNumbered(at)
	}
	if v, depth := p.lookup(name); v != nil {
		v.used = true
		return &LocalVariableReadNode{Base{Loc: at}, name, depth}
	}
	if s.block && name == "it" {
		if !s.it.Present() {
			s.it = at
		}
		return &ItLocalVariableReadNode{Base{Loc: at}}
	}
	return nil
}

// unread takes back a read that turns out to be the target of an assignment.
func (p *parser) unread(n Node) {
	if s := p.scope(); s.it == n.Span() {
		s.it = Span{}
	}
}

// useNumbered declares a numbered parameter, and all those below it.
func (p *parser) useNumbered(at Span) {
	s := p.scope()
	if !s.numbered.Present() {
		s.numbered = at
	}
	const names = "_1_2_3_4_5_6_7_8_9"
	for ; s.maxNumbered < int(p.src[at.Start+1]-'0'); s.maxNumbered++ {
		p.declare(variable{names[2*s.maxNumbered:][:2], at, true})
	}
}

// implicitParameters returns the parameters of the block that is ending,
// given those that were written.
func (p *parser) implicitParameters(written *BlockParametersNode, block Span) Node {
	s := p.scope()
	it, numbered := s.it.Present(), s.numbered.Present()
	switch {
	case written != nil && numbered:
		p.fail(s.numbered, "numbered parameters are not allowed when an ordinary parameter is defined")
	case written != nil && it:
		p.fail(s.it, "'it' is not allowed when an ordinary parameter is defined")
	case written != nil:
		return written
	case it && numbered && s.it.Start < s.numbered.Start:
		p.fail(s.numbered, "numbered parameters are not allowed when 'it' is already used")
	case it && numbered:
		p.fail(s.it, "'it' is not allowed when a numbered parameter is already used")
	case it:
		return &ItParametersNode{Base{Loc: block}}
	case numbered:
		if s.innerNumbered {
			p.fail(s.numbered, "numbered parameter is already used in inner block")
		}
		for i := len(p.scopes) - 2; p.scopes[i].block; i-- {
			if p.scopes[i].numbered.Present() {
				p.fail(s.numbered, "numbered parameter is already used in outer block")
			}
			p.scopes[i].innerNumbered = true
		}
		return &NumberedParametersNode{Base{Loc: block}, s.maxNumbered}
	}
	return nil
}

// forward checks that the enclosing method has the anonymous parameter passed on at a span.
func (p *parser) forward(what Forwarding, at Span) {
	s, shadowed := len(p.scopes)-1, false
	for ; p.scopes[s].open; s-- {
		if p.scopes[s].forwarding&what != 0 {
			if !p.scopes[s].block {
				return // a scope of an eval, which may be a method's
			}
			shadowed = true
		}
	}
	name := "rest"
	switch what {
	case ForwardKeywords:
		name = "keyword rest"
	case ForwardBlock:
		name = "block"
	}
	switch declared := p.scopes[s].forwarding&what != 0; {
	case declared && shadowed:
		p.failf(at, "unexpected `%s`; anonymous %s parameter is also used within block", p.text(at), name)
	case declared:
	case what == ForwardAll:
		p.fail(at, "unexpected ... when the parent method is not forwarding")
	default:
		p.failf(at, "unexpected `%s`; no anonymous %s parameter", p.text(at), name)
	}
}
