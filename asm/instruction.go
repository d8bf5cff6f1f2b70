package asm

import (
	"slices"
	"strings"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// instruction reads the rest of a line such as: getlocal x, 1 @3 10...11 [Li]
func (p *parser) instruction() {
	s, start := p.scope, p.column()
	name := p.word()
	op, known := p.opcodes[name]
	if name == "" {
		p.expected("an instruction, a label or a directive")
	} else if !known {
		p.fail("there is no instruction called %s", name)
	}
	i := len(s.Insns)
	s.Insns, s.insnLines = append(s.Insns, iseq.Insn{Op: op, PC: int32(s.PC(i))}), append(s.insnLines, p.line)
	in := &s.Insns[i]
	ints, refs := []*int32{&in.A, &in.B}, []*any{&in.Ref, &in.Ref2}
	for position, kind := range op.Operands() {
		if kind.IsInteger() {
			*ints[0], ints = int32(p.integerOperand(in, position, kind)), ints[1:]
		} else {
			*refs[0], refs = p.referenceOperand(in, position, kind), refs[1:]
		}
	}
	if p.sees(",") {
		p.fail("%s has no more operands", op)
	}
	p.origin(in, start)
}

// column returns the offset in the line of what comes next.
func (p *parser) column() int { return len(p.lines[p.line-1]) - len(p.rest) }

// origin reads the line, span and events of an instruction that began at the column start.
func (p *parser) origin(in *iseq.Insn, start int) {
	s, text := p.scope, strings.TrimSpace(p.lines[p.line-1][start:p.column()])
	switch {
	case !p.foreign:
		in.Line, in.Span = int32(p.line), iseq.Span{Start: int32(p.offset + start), End: int32(p.offset + start + len(text))}
	case p.accept("@"):
		in.Line = int32(p.integer("a line of the source"))
		if p.seesNumber() {
			in.Span.Start = int32(p.integer("an offset"))
			p.expect("...")
			in.Span.End = int32(p.integer("an offset"))
		}
	case len(s.Insns) > 1:
		in.Line, in.Span = s.Insns[len(s.Insns)-2].Line, s.Insns[len(s.Insns)-2].Span
	default:
		in.Line = int32(s.Range.StartLine)
	}
	if p.sees("@") {
		p.fail("@ gives a line of another source, so it needs .file")
	}
	if p.accept("[") {
		in.Events = iseq.Events(p.letters(eventNames))
		if !p.accept("]") {
			p.expected("] or one of the events " + eventNames.String())
		}
	}
}

// required reads the comma before an operand.
func (p *parser) required(in *iseq.Insn, position int) {
	if p.atEnd() {
		p.fail("%s is missing an operand: it takes %s", in.Op, describeOperands(in.Op))
	}
	if position > 0 {
		p.expect(",")
	}
}

// optional reports whether an operand that may be left out is there.
func (p *parser) optional(position int) bool {
	if position > 0 {
		return p.accept(",")
	}
	return p.sees("<")
}

var operandNouns = [...]string{
	insns.Local: "a local", insns.Level: "a level", insns.Count: "a count", insns.Number: "a number", insns.Target: "a label",
	insns.Name: "a symbol", insns.Literal: "a literal", insns.Call: "a call", insns.Child: "the name of a scope",
	insns.Cases: "a table", insns.Path: "a constant", insns.Builtin: "a function of CRuby's",
}

func describeOperands(op insns.Opcode) string {
	var nouns []string
	for _, kind := range op.Operands() {
		if kind != insns.Cache {
			nouns = append(nouns, operandNouns[kind])
		}
	}
	return strings.Join(nouns, ", then ")
}

func (p *parser) integerOperand(in *iseq.Insn, position int, kind insns.Operand) int {
	s, i := p.scope, len(p.scope.Insns)-1
	switch kind {
	case insns.Level: // local has read it
		return 0
	case insns.Cache:
		return p.cache()
	}
	p.required(in, position)
	switch kind {
	case insns.Local:
		p.local(in)
	case insns.Target:
		p.target(func(target int) { s.Insns[i].A = int32(target) })
	case insns.Count:
		return p.integer("a count")
	default:
		return p.number(operandWords[in.Op])
	}
	return 0
}

// cache reads the number of a cache, if it is there, as in: , <is:0>
func (p *parser) cache() int {
	if before := p.rest; !p.accept(",") || !p.accept("<is:") && !p.accept("<ic:") {
		p.rest = before
		return 0
	}
	p.scope.givenCaches[len(p.scope.Insns)-1] = true
	n := p.integer("the number of a cache")
	p.expect(">")
	return n
}

// local reads a name, with @ and its slot if several have that name, and then any level.
// With no level, it means the nearest local of the name, as in Ruby.
func (p *parser) local(in *iseq.Insn) {
	s, i := p.scope, len(p.scope.Insns)-1
	name, slot, level := p.localName(), -1, in.Level()
	if p.attached("@") {
		slot = p.integer("a position in the local table")
	}
	hasLevel, search := slices.Contains(in.Op.Operands(), insns.Level), false
	if hasLevel && p.accept(",") {
		level = p.integer("a level")
	} else {
		search = hasLevel
	}
	p.later(func() {
		owner, found := s, false
		for hops := 0; owner != nil; hops++ {
			if at, known := owner.find(name, slot); known && (search || hops == level) {
				slot, level, found = at, hops, true
			}
			if found || !owner.Type.SeesParent() {
				break
			}
			owner = owner.parent
		}
		if !found && search {
			p.fail("there is no local %s here; declare it with .locals", formatLocalName(name))
		} else if !found {
			p.fail("there is no local %s at level %d", formatLocalName(name), level)
		}
		s.Insns[i].A = int32(slot)
		if hasLevel {
			s.Insns[i].B = int32(level)
		}
	})
}

// find returns the first local called name, or checks that of slot if it is not negative.
func (s *scope) find(name string, slot int) (int, bool) {
	if slot >= 0 {
		return slot, slot < len(s.Locals) && s.Locals[slot] == name
	}
	slot, known := s.slots[name]
	return slot, known
}

func (p *parser) referenceOperand(in *iseq.Insn, position int, kind insns.Operand) any {
	s, i := p.scope, len(p.scope.Insns)-1
	fixed, isFixed := iseq.FixedCall(in.Op, position)
	switch {
	case kind == insns.Builtin:
		p.fail("%s calls into CRuby's own code, so it cannot be used", in.Op)
	case kind == insns.Call && isFixed:
		if !p.optional(position) {
			return &fixed
		}
	case kind == insns.Child && in.Call() != nil: // the block of a call
		if !p.optional(position) {
			return nil
		}
	default:
		p.required(in, position)
	}
	switch kind {
	case insns.Name:
		return p.symbol()
	case insns.Call:
		return p.call()
	case insns.Cases:
		return p.cases()
	case insns.Path:
		path := p.constantPath()
		in.A = int32(p.cache())
		return path
	case insns.Child:
		p.sequence(func(child *iseq.ISeq) {
			if position == 0 {
				s.Insns[i].Ref = child
			} else {
				s.Insns[i].Ref2 = child
			}
		})
		return nil
	}
	return p.literal()
}

// call reads call data as listings show it, with or without its calldata!.
func (p *parser) call() *iseq.CallInfo {
	if !p.accept("<") {
		p.expected("a call, such as <mid:puts, argc:1, FCALL>")
	}
	p.accept("calldata!")
	call := new(iseq.CallInfo)
	var keys []string
	p.list(">", func() {
		switch key := p.newKey(&keys); key {
		case "mid":
			p.sees("")
			call.Name = p.methodName()
		case "argc":
			call.Argc = p.integer("the number of arguments")
		case "kw":
			p.expect("[")
			p.list("]", func() { call.Keywords = append(call.Keywords, p.name("a keyword")) })
			call.Flags |= iseq.KwArg
		case "":
			call.Flags |= iseq.CallFlags(p.flagSet(callFlags))
		default:
			p.fail("a call has mid:, argc:, kw: and flags, but no %s:", key)
		}
	})
	if !slices.Contains(keys, "argc") {
		p.fail("the call needs argc:, the number of its arguments")
	}
	return call
}

func (p *parser) cases() iseq.Cases {
	s, i := p.scope, len(p.scope.Insns)-1
	cases := iseq.Cases{}
	p.expect("{")
	p.list("}", func() {
		n := len(cases)
		cases = append(cases, iseq.Case{Key: p.hashKey()})
		p.target(func(target int) { s.Insns[i].Cases()[n].Target = target })
	})
	return cases
}

func (p *parser) constantPath() (path iseq.ConstPath) {
	if p.accept("::") {
		path = append(path, "")
	}
	for more := true; more; more = p.attached("::") {
		path = append(path, p.name("a constant, such as File::SEPARATOR"))
	}
	return path
}
