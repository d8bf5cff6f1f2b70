package compiler

import (
	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// An emitter appends instructions that belong to one place in the source. Its
// methods chain, so at.dup().put(0).send("[]", 1) reads as the code it makes.
type emitter struct {
	s    *scope
	line int32
	span syntax.Span
}

// at returns an emitter for the line that n starts on.
func (s *scope) at(n syntax.Node) emitter {
	span := n.Span()
	return emitter{s, int32(s.lineOf(span.Start)), span}
}

// onLine returns an emitter for the same source, but another line.
func (at emitter) onLine(line int) emitter {
	at.line = int32(line)
	return at
}

func (s *scope) newList() list {
	head := s.elements.alloc(headElement)
	return list{head, head}
}

// into sends what generate emits to the end of another list.
func (s *scope) into(other *list, generate func()) {
	saved := s.out
	s.out = other
	generate()
	s.out = saved
}

// aside returns what generate emits, to be placed later.
func (s *scope) aside(generate func()) list {
	saved := *s.out
	*s.out = s.newList()
	generate()
	made := *s.out
	*s.out = saved
	return made
}

func (s *scope) newLabel() *label {
	l := s.elements.alloc(labelElement)
	l.depth = -1
	return l
}

// place puts l at the end of the code so far.
func (s *scope) place(l *label) *label {
	s.out.append(l)
	return l
}

// here places a new label.
func (s *scope) here() *label { return s.place(s.newLabel()) }

// event marks the next instruction.
func (s *scope) event(events iseq.Events) {
	e := s.elements.alloc(eventElement)
	e.Events = events
	s.out.append(e)
}

// unwindTo pops the stack down to its depth at l, or to nothing if l is nil.
func (at emitter) unwindTo(l *label) {
	e := at.element(unwindElement)
	if e.target = l; l != nil {
		l.pin()
	}
}

// resetTo says that the stack is here as deep as it was at l.
func (at emitter) resetTo(l *label) {
	at.element(resetElement).target = l
	l.pin()
}

func (at emitter) element(kind elementKind) *element {
	e := at.s.elements.alloc(kind)
	e.Line, e.Span = at.line, iseq.Span(at.span)
	at.s.out.append(e)
	return e
}

// insn appends an instruction, whose operands the caller fills in.
func (at emitter) insn(op insns.Opcode) *element {
	e := at.element(insnElement)
	e.Op = op
	return e
}

func (at emitter) op(op insns.Opcode) emitter {
	at.insn(op)
	return at
}

// num appends an instruction with one integer operand.
func (at emitter) num(op insns.Opcode, a int) emitter { return at.nums(op, a, 0) }

func (at emitter) nums(op insns.Opcode, a, b int) emitter {
	e := at.insn(op)
	e.A, e.B = int32(a), int32(b)
	return at
}

// ref appends an instruction with one operand that is not an integer.
func (at emitter) ref(op insns.Opcode, ref any) emitter { return at.full(op, 0, ref, nil) }

func (at emitter) full(op insns.Opcode, a int, ref, ref2 any) emitter {
	e := at.insn(op)
	e.A, e.Ref, e.Ref2 = int32(a), ref, ref2
	return at
}

func (at emitter) dup() emitter               { return at.op(insns.Dup) }
func (at emitter) pop() emitter               { return at.op(insns.Pop) }
func (at emitter) swap() emitter              { return at.op(insns.Swap) }
func (at emitter) putNil() emitter            { return at.op(insns.PutNil) }
func (at emitter) putSelf() emitter           { return at.op(insns.PutSelf) }
func (at emitter) put(v iseq.Literal) emitter { return at.ref(insns.PutObject, v) }
func (at emitter) putInt(n int) emitter       { return at.put(int64(n)) }
func (at emitter) topn(n int) emitter         { return at.num(insns.TopN, n) }
func (at emitter) setn(n int) emitter         { return at.num(insns.SetN, n) }
func (at emitter) drop(n int) emitter         { return at.num(insns.AdjustStack, n) }
func (at emitter) jump(to *label) emitter     { return at.branch(insns.Jump, to) }
func (at emitter) ifTrue(to *label) emitter   { return at.branch(insns.BranchIf, to) }
func (at emitter) ifFalse(to *label) emitter  { return at.branch(insns.BranchUnless, to) }
func (at emitter) ifNil(to *label) emitter    { return at.branch(insns.BranchNil, to) }

func (at emitter) putSymbol(name string) emitter { return at.put(at.s.symbol(name, at.s.encoding)) }

// putText pushes a frozen string that the compiler itself supplies.
func (at emitter) putText(text string) emitter { return at.put(plainText(text)) }

// putCore pushes the object whose methods help compiled code: core#raise, lambda and so on.
func (at emitter) putCore() emitter { return at.num(insns.PutSpecialObject, iseq.SpecialVMCore) }

func (at emitter) branch(op insns.Opcode, to *label) emitter {
	at.insn(op).target = to
	to.refs++
	return at
}

// discard pops the value of an expression that was compiled for its effects.
func (at emitter) discard(popped bool) {
	if popped {
		at.pop()
	}
}

// keep copies a value that is about to be consumed but is also the expression's result.
func (at emitter) keep(popped bool) emitter {
	if !popped {
		at.dup()
	}
	return at
}

// result pushes nil as the value of an expression, if that is wanted.
func (at emitter) result(popped bool) emitter {
	if !popped {
		at.putNil()
	}
	return at
}

// send calls a method with plain arguments.
func (at emitter) send(name string, argc int) emitter {
	return at.call(name, site{argc: argc}, nil)
}

// fcall is send for a method that may be private.
func (at emitter) fcall(name string, argc int) emitter {
	return at.call(name, site{argc: argc, flags: iseq.FCall}, nil)
}

func (at emitter) call(name string, args site, block *iseq.ISeq) emitter {
	if args.has(iseq.Forwarding) {
		return at.invoke(insns.SendForward, name, args, block)
	}
	return at.invoke(insns.Send, name, args, block)
}

// invoke appends an instruction whose operands are a call site and perhaps a block.
func (at emitter) invoke(op insns.Opcode, name string, args site, block *iseq.ISeq) emitter {
	e := at.insn(op)
	e.Ref = at.s.callInfo(name, args, block != nil)
	if block != nil {
		e.Ref2 = block
	}
	return at
}

func (u *unit) callInfo(name string, args site, hasBlock bool) *iseq.CallInfo {
	u.intern(name)
	if len(u.calls) == cap(u.calls) {
		u.calls = make([]iseq.CallInfo, 0, min(2*cap(u.calls)+4, 128))
	}
	if !hasBlock && !args.has(iseq.ArgsSplat|iseq.ArgsBlockArg|iseq.KwArg|iseq.KwSplat|iseq.Forwarding) {
		args.flags |= iseq.ArgsSimple
	}
	u.calls = append(u.calls, iseq.CallInfo{Name: name, Flags: args.flags, Argc: args.argc, Keywords: args.keywords})
	return &u.calls[len(u.calls)-1]
}
