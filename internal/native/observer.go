package native

import (
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// An Observer is told what becomes of each unit. It changes nothing: the machine
// code is that of any other run. It must run no Ruby code.
type Observer interface {
	Compiled(listing *Listing)
	// Refused is told of an entry point whose code would not be worth having.
	Refused(code *vm.Code, entry *vm.Op)
	// GuardFailed comes once f has been rebuilt for the interpreter, at the op of exit.
	GuardFailed(exit Exit, f *vm.Frame)
	// Discarded is given a Cause, or else what the unit has assumed: see Listing.Assumes.
	Discarded(unit Unit, why any)
}

// A Cause is a reason to discard a unit, other than an assumption that has ended.
type Cause uint8

// The causes.
const (
	GuardsFail   Cause = iota // too often, so it is to be compiled again
	OpsRewritten              // for a redefined operator or a TracePoint
	Cold                      // and code memory is full
)

// A Unit identifies the code of one entry point, as compiled once.
type Unit struct{ unit *unit }

// A Listing is a unit as it has just been compiled.
type Listing struct {
	Unit    Unit
	Address uintptr
	Size    int
	Steps   []Step // in the order of translation; the first is the entry point
	Program []Instr
	// Assumes has each *object.Callable, *object.ConstantGuard and vm.Profile whose end discards the unit.
	Assumes []any
}

// A Step is one translation of an op. An op in a loop may have several.
type Step struct {
	Scope *Scope
	Op    *vm.Op
}

// A Scope is the root of a unit, or a method or block that is inlined there.
type Scope struct {
	Code   *vm.Code
	Method *object.Callable // nil for the root and for a block
	Caller *Scope           // nil for the root
	Call   *vm.Op           // in the caller
	Slots  ir.Operand       // where its self lies, which its locals and stack follow
}

// An Instr is an instruction of the IR, whose Origin is a position in Steps.
type Instr struct {
	ir.Instr
	Offset    int      // from the unit's address
	Machine   []string // what the back end has made of it
	OutOfLine bool
	Exit      Exit // the one that it tells Go of, if it does
}

// An Exit is a place where a unit goes back to Go. The zero Exit is none.
type Exit struct{ exit *exit }

// Reason says in a few words why it is taken.
func (e Exit) Reason() string { return e.exit.reason() }

// IsGuard reports whether it is for a failed guard, or for an op that had never run.
func (e Exit) IsGuard() bool { return e.exit.kind == exitGuard }

// NeverRan reports whether it stands for an op that had never run.
func (e Exit) NeverRan() bool { return e.IsGuard() && e.exit.known == 0 }

// Calls returns how often Go has run an op for it so far, or -1 if nothing counts that.
func (e Exit) Calls() int {
	if e.exit.kind != exitCall {
		return -1
	}
	return int(e.exit.taken) + int(e.exit.spared)
}

// ContextFields names the words of the thread that native code uses most, by offset.
func ContextFields() map[uintptr]string {
	return map[uintptr]string{
		vm.ThreadFrame: "the current frame", threadTarget: "where to come back", threadExit: "why it leaves", threadFuel: "fuel",
		threadLeaf: "a leaf for Go to call", threadMarking: "whether the collector is marking",
	}
}

func (c *translator) list(program []ir.Instr, code ir.Code, base uintptr) *Listing {
	l := &Listing{Unit: Unit{c.unit}, Address: base, Size: len(code.Bytes), Assumes: c.unit.relies}
	scopes := map[*scope]*Scope{}
	var describe func(s *scope) *Scope
	describe = func(s *scope) *Scope {
		if s != nil && scopes[s] == nil {
			scopes[s] = &Scope{s.code, s.method, describe(s.caller), s.call, c.home(s.base)}
		}
		return scopes[s]
	}
	for _, origin := range c.origins {
		l.Steps = append(l.Steps, Step{describe(origin.scope), origin.op})
	}
	exits := map[ir.Operand]Exit{}
	for _, e := range c.unit.exits {
		exits[addressOf(e)] = Exit{e}
	}
	at, outOfLine := 0, false
	for i, in := range program {
		outOfLine = outOfLine || in.Op == ir.Mark && in.Label == c.cold[0].Label
		listed := Instr{Instr: in, Offset: at, OutOfLine: outOfLine}
		if in.Op == ir.Move && in.A == ir.At(ir.Context, threadExit) {
			listed.Exit = exits[in.B]
		}
		for at < int(code.Ends[i]) {
			text, size := c.tier.machine.Disassemble(code.Bytes[at:], uint64(base)+uint64(at))
			listed.Machine, at = append(listed.Machine, text), at+size
		}
		l.Program = append(l.Program, listed)
	}
	return l
}
