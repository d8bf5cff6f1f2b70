package iseq

import (
	"iter"

	"github.com/garv-vm/garv/insns"
)

// An Insn is one instruction.
//
// Its operands, in the order of [insns.Opcode.Operands], fill A and then B if
// they are integers, and Ref and then Ref2 if not:
//
//	getlocal slot, level             A = slot, B = level
//	toregexp options, n              A = options, B = n
//	send call, block                 Ref = *CallInfo, Ref2 = *ISeq or nil
//	defineclass name, body, flags    Ref = string, Ref2 = *ISeq, A = flags
//	defined kind, name, answer       A = kind, Ref = Literal, Ref2 = Literal
//
// opt_getconstant_path also has the number of its cache in A.
type Insn struct {
	Op        insns.Opcode
	Events    Events
	A, B      int32
	PC        int32 // the address in YARV words
	Line      int32
	Span      Span // the source that it was compiled from
	Ref, Ref2 any
}

// A Span is a range of bytes in the source.
type Span struct{ Start, End int32 }

// An Operand is one operand of an instruction: Int if its kind is an integer, and otherwise Ref.
type Operand struct {
	Kind insns.Operand
	Int  int
	Ref  any
}

// Operands yields the instruction's operands in order, with their positions.
func (in *Insn) Operands() iter.Seq2[int, Operand] {
	return func(yield func(int, Operand) bool) {
		ints, refs := []int32{in.A, in.B}, []any{in.Ref, in.Ref2}
		for i, kind := range in.Op.Operands() {
			operand := Operand{Kind: kind}
			if kind.IsInteger() {
				operand.Int, ints = int(ints[0]), ints[1:]
			} else {
				operand.Ref, refs = refs[0], refs[1:]
			}
			if method, ok := operand.Ref.(*Deferred); ok {
				operand.Ref = method.ISeq()
			}
			if !yield(i, operand) {
				return
			}
		}
	}
}

// Level returns how many scopes out the Local operand lives.
func (in *Insn) Level() int {
	switch in.Op {
	case insns.GetLocalWC0, insns.SetLocalWC0, insns.CheckKeyword:
		return 0
	case insns.GetLocalWC1, insns.SetLocalWC1:
		return 1
	}
	return int(in.B)
}

// Name returns the Name operand.
func (in *Insn) Name() string {
	if name, ok := in.Ref.(string); ok {
		return name
	}
	name, _ := in.Ref2.(string)
	return name
}

// Literal returns the first Literal operand, of an instruction that starts with one.
func (in *Insn) Literal() Literal { return in.Ref }

// Call returns the Call operand, or nil. For opt_neq it is the call of !=; that of == is in Ref.
func (in *Insn) Call() *CallInfo {
	if call, ok := in.Ref2.(*CallInfo); ok {
		return call
	}
	call, _ := in.Ref.(*CallInfo)
	return call
}

// Child returns the Child operand, or nil.
func (in *Insn) Child() *ISeq {
	if method := in.Deferred(); method != nil {
		return method.ISeq()
	}
	if child, ok := in.Ref2.(*ISeq); ok {
		return child
	}
	child, _ := in.Ref.(*ISeq)
	return child
}

// Cases returns the table of an opt_case_dispatch.
func (in *Insn) Cases() Cases { cases, _ := in.Ref.(Cases); return cases }

// Path returns the path of an opt_getconstant_path.
func (in *Insn) Path() ConstPath { path, _ := in.Ref.(ConstPath); return path }

// Cases is the table of an opt_case_dispatch, in source order. No key stands
// twice, and a whole Float such as 1.0 is stored as an integer.
type Cases []Case

// A Case sends one literal to the body of its when clause.
type Case struct {
	Key    Literal
	Target int
}

// A ConstPath is the names in A::B::C. If the path starts with ::, the first is "".
type ConstPath []string

// Events are the moments that a TracePoint can watch for. An instruction's
// events happen just before it runs.
type Events uint16

// The events, with CRuby's values.
const (
	EventLine    Events = 0x0001
	EventClass   Events = 0x0002
	EventEnd     Events = 0x0004
	EventCall    Events = 0x0008
	EventReturn  Events = 0x0010
	EventCCall   Events = 0x0020 // on an opt_ instruction that may stand in for a built-in method
	EventCReturn Events = 0x0040
	EventBCall   Events = 0x0100
	EventBReturn Events = 0x0200
	EventRescue  Events = 0x4000
	EventBranch  Events = 0x8000 // garv's own, on a nop whose A numbers a counter of branch coverage
)

// A CallInfo describes a call site. For m(1, *a, k: 2, &b) the stack holds the
// receiver, then Argc arguments, then the block argument.
type CallInfo struct {
	Name     string // "" for yield and super
	Flags    CallFlags
	Argc     int      // a splat counts as one, as does each keyword; a block argument does not count
	Keywords []string // with KwArg, the names of the last arguments
}

// Has reports whether any of the flags is set.
func (c *CallInfo) Has(flags CallFlags) bool { return c.Flags&flags != 0 }

// StackArgs returns how many values lie above the receiver.
func (c *CallInfo) StackArgs() int {
	if c.Has(ArgsBlockArg | Forwarding) {
		return c.Argc + 1
	}
	return c.Argc
}

// CallFlags tell how a call was written.
type CallFlags uint16

// The flags, with CRuby's names and values.
const (
	ArgsSplat    CallFlags = 1 << iota // m(*a): the last positional argument is an array to spread
	ArgsBlockArg                       // m(&b)
	FCall                              // m(1): no receiver, so private methods may be called
	VCall                              // m: it might have been a variable
	ArgsSimple                         // no splat, keywords or block
	KwArg                              // m(k: 1)
	KwSplat                            // m(**h): the last argument is a hash of keywords
	TailCall                           // never compiled
	Super                              // super(1)
	ZSuper                             // super, passing on the method's own arguments
	OptSend                            // never compiled: the VM reached the method through send
	KwSplatMut                         // the keyword hash is a fresh one, which the callee may keep
	ArgsSplatMut                       // the splatted array is a fresh one, which the callee may keep
	Forwarding                         // m(...): the value of the local "..." lies above the arguments
)

// The operand of putspecialobject.
const (
	SpecialVMCore    = 1 + iota // the receiver of core#hash_merge_kwd, lambda and the like
	SpecialCBase                // the class that def and alias work on
	SpecialConstBase            // the class that constants are defined in
)

// The operand of throw.
const (
	ThrowResume = iota // go on with the exit that is held in $!
	ThrowReturn
	ThrowBreak
	ThrowNext
	ThrowRetry
	ThrowRedo

	// ThrowNoEscape is added when a rescue or ensure clause leaves for a loop
	// or block that is in an enclosing frame of the same activation.
	ThrowNoEscape = 0x8000
)

// The operand of checkmatch.
const (
	MatchWhen   = 1 // the pattern's own truth, for a case with no subject
	MatchCase   = 2 // pattern === target
	MatchRescue = 3 // likewise, and the pattern must be a class or module
	MatchArray  = 4 // added when the pattern is an array of patterns
)

// The operand of checktype.
const (
	TypeString = 5
	TypeArray  = 7
	TypeHash   = 8
)

// The flags of defineclass: one of the first three, plus any of the rest.
const (
	DefineClass          = 0
	DefineSingletonClass = 1
	DefineModule         = 2
	DefineTypeMask       = 7
	DefineScoped         = 8 // class A::B
	DefineHasSuperclass  = 16
)

// The flags of expandarray.
const (
	ExpandRest = 1
	ExpandPost = 2
)

// The kind operand of defined.
const (
	DefinedIvar      = 2
	DefinedGvar      = 4
	DefinedCvar      = 5
	DefinedConst     = 6 // looked up from the enclosing modules
	DefinedMethod    = 7 // a method that may be called with a receiver
	DefinedYield     = 8
	DefinedZSuper    = 9
	DefinedRef       = 15 // $1 or $&: the name operand is the kind operand of getspecial
	DefinedFunc      = 16 // a method of self, private or not
	DefinedConstFrom = 17 // looked up in the popped scope
)

// The method operand of opt_newarray_send.
const (
	NewArrayMax = 1 + iota
	NewArrayMin
	NewArrayHash
	NewArrayPack       // the last value is the format
	NewArrayPackBuffer // the last two are the format and the buffer
	NewArrayInclude    // the last value is the one to look for
)

// The key operand of getspecial and setspecial.
const (
	SpecialLastLine  = 0
	SpecialBackref   = 1
	SpecialFlipFlops = 2 // the first flip-flop of a method or file; the others follow
)
