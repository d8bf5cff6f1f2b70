package asm

import (
	"slices"
	"strconv"
	"strings"

	"github.com/garv-vm/garv/iseq"
)

// Locals and lists of parameters, in both directions.

// marks are the names of locals that Ruby cannot spell, and that need no quotes here.
var marks = []string{"$!", "**", "*", "&", "..."}

func (p *parser) localName() string {
	if p.accept("?") {
		return iseq.Hidden
	}
	if i := slices.IndexFunc(marks, p.sees); i >= 0 {
		p.attached(marks[i])
		return marks[i]
	}
	return p.name("the name of a local")
}

func formatLocalName(name string) string {
	switch {
	case name == iseq.Hidden:
		return "?"
	case slices.Contains(marks, name):
		return name
	}
	return formatName(name)
}

// formatName is the inverse of scanner.name.
func formatName(name string) string {
	if name == "" || name == "nil" || strings.ContainsFunc(name, func(c rune) bool { return !isWordChar(c) }) {
		return strconv.Quote(name)
	}
	return name
}

func (s *scope) declare(name string) (slot int) {
	slot = len(s.Locals)
	if _, known := s.slots[name]; !known {
		s.slots[name] = slot
	}
	s.Locals = append(s.Locals, name)
	return slot
}

// The kinds of parameter, in the order that they must have.
const (
	leadParam = iota
	optParam
	restParam
	postParam
	requiredKeyword
	optionalKeyword
	keywordRest
	blockParam
)

// parameters reads a list such as: a, b = no_b, *c, d, e:, f: 1, g: ?, **h, &i)
func (p *parser) parameters() {
	s, params, last := p.scope, &p.scope.Params, leadParam
	advance := func(kind int, flag iseq.ParamFlags) {
		if kind < last || kind == last && (kind == restParam || kind >= keywordRest) {
			p.fail("parameters go in the order a, b = label, *c, d, e:, f: 1, **g, &h")
		}
		if last < keywordRest && kind >= keywordRest && params.Has(iseq.HasKw) {
			params.Keywords.BitsIndex = s.declare(iseq.Hidden)
		}
		if flag&(iseq.HasKw|iseq.HasKwRest) != 0 && params.Keywords == nil {
			params.Keywords = new(iseq.Keywords)
		}
		last, params.Flags = kind, params.Flags|flag
	}
	nameOr := func(mark string) string {
		if p.sees(",") || p.sees(")") {
			return mark
		}
		return p.localName()
	}
	p.list(")", func() {
		switch {
		case p.accept("..."):
			advance(blockParam, iseq.Forwardable)
			if s.declare("...") > 0 {
				p.fail("... must be the only parameter; after others, write *, **, &")
			}
		case p.accept("**"):
			if before := p.rest; p.word() == "nil" {
				advance(keywordRest, iseq.AcceptsNoKwarg)
			} else {
				p.rest = before
				advance(keywordRest, iseq.HasKwRest)
				params.Keywords.RestIndex = s.declare(nameOr("**"))
			}
		case p.accept("*"):
			advance(restParam, iseq.HasRest)
			params.RestIndex = s.declare(nameOr("*"))
		case p.accept("&"):
			advance(blockParam, iseq.HasBlock)
			params.BlockIndex = s.declare(nameOr("&"))
		default:
			p.namedParameter(last, advance)
		}
	})
	if last < keywordRest {
		advance(keywordRest, 0)
	}
	params.Size = len(s.Locals)
}

func (p *parser) namedParameter(last int, advance func(kind int, flag iseq.ParamFlags)) {
	s, params, name := p.scope, &p.scope.Params, p.localName()
	switch {
	case p.accept(":"):
		if p.sees(",") || p.sees(")") {
			advance(requiredKeyword, iseq.HasKw)
			params.Keywords.Required++
		} else {
			advance(optionalKeyword, iseq.HasKw)
			var value iseq.Literal = iseq.Computed{}
			if !p.accept("?") {
				value = p.literal()
			}
			params.Keywords.Defaults = append(params.Keywords.Defaults, value)
		}
		params.Keywords.Names = append(params.Keywords.Names, name)
	case p.accept("="):
		advance(optParam, iseq.HasOpt)
		given := params.Opt()
		params.OptEntries = make([]int, given+2) // the last is for .body
		p.target(func(i int) { params.OptEntries[given] = i })
	case last == leadParam:
		params.Lead++
	default:
		advance(postParam, iseq.HasPost)
		params.PostStart = len(s.Locals) - params.Post
		params.Post++
	}
	s.declare(name)
}

// parameters writes the list, if there is one.
func (f *formatter) parameters() {
	params := &f.Params
	var list []string
	marked := func(mark string, slot int) string {
		if f.Locals[slot] == mark {
			return mark
		}
		return mark + formatLocalName(f.Locals[slot])
	}
	plain := func(first, count int) {
		for _, name := range f.Locals[first : first+count] {
			list = append(list, formatLocalName(name))
		}
	}
	plain(0, params.Lead)
	for i := range params.Opt() {
		list = append(list, formatLocalName(f.Locals[params.Lead+i])+" = "+f.labels[params.OptEntries[i]])
	}
	if params.Has(iseq.HasRest) {
		list = append(list, marked("*", params.RestIndex))
	}
	if params.Has(iseq.HasPost) {
		plain(params.PostStart, params.Post)
	}
	if k := params.Keywords; k != nil {
		for i, name := range k.Names {
			text := formatLocalName(name) + ":"
			if i >= k.Required {
				text += " " + f.keywordDefault(k.Defaults[i-k.Required])
			}
			list = append(list, text)
		}
	}
	if params.Has(iseq.HasKwRest) {
		list = append(list, marked("**", params.Keywords.RestIndex))
	}
	if params.Has(iseq.AcceptsNoKwarg) {
		list = append(list, "**nil")
	}
	if params.Has(iseq.HasBlock) {
		list = append(list, marked("&", params.BlockIndex))
	}
	if params.Has(iseq.Forwardable) {
		list = append(list, "...")
	}
	if list != nil {
		f.printf("(%s)", strings.Join(list, ", "))
	}
}

func (f *formatter) keywordDefault(value iseq.Literal) string {
	if _, computed := value.(iseq.Computed); computed {
		return "?"
	}
	return f.literal(value)
}
