package native

import (
	"slices"
	"sync"

	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A translator compiles one unit by running its ops on descriptions of values
// (variable.go), and writing IR for whatever that cannot settle. What the
// profile promises is checked by guards; what never ran is not compiled.
type translator struct {
	builder
	t    *vm.Thread
	tier *tier
	unit *unit

	// The present point.
	scope *scope
	op    *vm.Op
	note  *note
	plainCall
	sending bool       // that is the call which Kernel#send makes
	vars    []variable // nil once the path has ended

	pinned  uint64
	lastUse [ir.NumRegs]int
	clock   int

	missLabel ir.Label // the last result of miss, while it can be used again
	missNeeds uint64   // the registers that its code reads
	rejoin    bool     // another path also goes on after this op

	versions    map[place][]*block
	scopes      map[inlineKey]*scope
	waiting     []*block
	chunks      []span // of out, in the order that they are to have
	begun       int    // where in out the next chunk starts
	cold        []ir.Instr
	resumes     map[*int32]ir.Label // by the field of an exit that is to hold the offset
	returnLabel ir.Label
	spills      map[spill]*spill
	spillLabels map[*spill]ir.Label
	relies      []any
	origins     []place

	inlinedOps, nativeOps, goCalls int
}

type span struct{ start, end int }

// buffers are kept from one unit to the next: growing them anew was a third of the time to compile.
type buffers struct{ out, cold, program []ir.Instr }

// spareBuffers lets them go once nothing is being compiled any more.
var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

// endChunk returns what has been written since it was last called.
func (c *translator) endChunk() span {
	chunk := span{c.begun, len(c.out)}
	c.begun = chunk.end
	return chunk
}

// A scope is one activation inside a unit: the root, which has a real frame, or an inlined method or block.
type scope struct {
	unit   *unit
	code   *vm.Code
	caller *scope
	call   *vm.Op // in the caller
	depth  int
	base   int // its self among the unit's variables
	offset int // and in the root frame's scratch area
	flags  vm.FrameFlags
	method *object.Callable
	outer  *scope  // the scope that a block is written in
	parent *vm.Env // or for the body of define_method, which is never inlined, its env

	block passedBlock // that it was given

	inlined *vm.Inlined // what gives it a frame; nil for the root
	room    int         // in the root, the size of the scratch area
	trail   []int32
}

func (s *scope) variable(offset int32) int { return s.base + int(offset/vm.ValueSize) }

// path orders the ops of all scopes as if each inlined one stood at its call.
func (s *scope) path(o *vm.Op) []int32 { return append(s.trail, int32(s.code.IndexOf(o))) }

// maxSteps bounds the work for one unit. Past it, the remaining paths leave for the interpreter.
const maxSteps = 12_000

// compile gives native code to the entry point at o, and reports whether it has.
func (n *tier) compile(t *vm.Thread, code *vm.Code, o *vm.Op) bool {
	if !t.MayCompile() || !n.start() {
		return false
	}
	entry := (*vm.EntryPoint)(o.Data)
	root := &scope{code: code, unit: &unit{tier: n, entry: entry, op: o}}
	root.unit.scope = root
	c := translator{t: t, tier: n, unit: root.unit, scope: root, op: o, vars: make([]variable, code.FrameSize),
		versions: map[place][]*block{}, scopes: map[inlineKey]*scope{}, resumes: map[*int32]ir.Label{},
		spills: map[spill]*spill{}, spillLabels: map[*spill]ir.Label{}}
	buffers := spareBuffers.Get().(*buffers)
	c.out, c.cold = buffers.out[:0], buffers.cold[:0]
	defer func() {
		buffers.out, buffers.cold = c.out, c.cold
		spareBuffers.Put(buffers)
	}()
	for i := int(entry.Given); i < code.Locals; i++ {
		c.vars[1+i] = c.constant(object.Nil)
	}
	c.origins = append(c.origins, place{root, o})
	pause := c.sideExit(exitPause)
	c.chunks = append(c.chunks, span{}) // for the prologue, which depends on what is inlined
	c.goTo(root, o.Next())
	for len(c.waiting) > 0 {
		c.translateBlock(c.nextBlock())
	}
	c.origin = 0
	c.add(ir.Instr{Op: ir.CountDown, A: ir.At(ir.Context, threadFuel), Label: pause})
	if root.room > 0 {
		c.branch(ir.At(ir.Frame, vm.FrameScratch+object.SliceLen), ir.Less, ir.Imm(int64(root.room)), pause)
		c.move(ir.In(ir.Scratch), ir.At(ir.Frame, vm.FrameScratch))
	}
	c.chunks[0] = c.endChunk()
	if !c.worthwhile() {
		n.Report.refuse()
		if n.Observer != nil {
			n.Observer.Refused(code, o)
		}
		return false
	}
	return c.finish(buffers)
}

// worthwhile reports whether the unit saves more than its trips to Go and back cost.
func (c *translator) worthwhile() bool {
	const opsPerTrip = 3
	return c.tier.Threshold < DefaultThreshold && !c.tier.Matures || c.nativeOps >= opsPerTrip*c.goCalls
}

func (c *translator) finish(buffers *buffers) bool {
	program := slices.Grow(buffers.program[:0], len(c.out)+len(c.cold))
	for _, chunk := range c.chunks {
		program = append(program, c.out[chunk.start:chunk.end]...)
	}
	program = ir.Tidy(append(program, c.cold...))
	buffers.program = program
	code := c.tier.machine.Assemble(program, c.labels+1)
	base, n := c.tier.install(code), c.tier
	if base == 0 {
		return false
	}
	for offset, label := range c.resumes {
		*offset = code.Labels[label]
	}
	c.unit.relies, c.unit.pointers, c.unit.exits = distinct(c.relies), distinct(c.unit.pointers), slices.Clone(c.unit.exits)
	n.adopt(c.unit, base, len(code.Bytes))
	if n.Report != nil {
		n.Report.add(c, program, code, base)
	}
	if n.Observer != nil {
		n.Observer.Compiled(c.list(program, code, base))
	}
	return true
}

// distinct returns each of list once, in a slice with no room to spare.
func distinct[T comparable](list []T) []T {
	seen := make(map[T]bool, len(list))
	return slices.Clone(slices.DeleteFunc(list, func(item T) bool {
		again := seen[item]
		seen[item] = true
		return again
	}))
}

func (c *translator) translateBlock(b *block) {
	c.scope = b.scope
	c.mark(b.label)
	for o, first := b.op, true; ; o, first = o.Next(), false {
		note, flow := c.tier.noteOf(c.scope.code, o), c.scope.code.FlowAt(o)
		if !first && (flow.Merge || c.rejoin) {
			c.goTo(c.scope, o)
			break
		}
		c.trim(c.scope, o)
		c.op, c.note, c.pinned, c.missLabel, c.rejoin = o, note, 0, 0, false
		c.plainCall, c.sending = plainCall{site: o.Site()}, false
		if c.site != nil && c.site.Block != nil {
			c.block = passedBlock{from: c.scope, literal: c.site.Block}
		}
		c.origin, c.origins = int32(len(c.origins)), append(c.origins, place{c.scope, o})
		switch {
		case first && b.generic:
			goCalls, nativeOps := c.goCalls, c.nativeOps
			c.callOut()
			c.unit.exits[len(c.unit.exits)-1].refill = b.refill
			c.goCalls, c.nativeOps = goCalls, nativeOps // it is the rare path
			c.rejoin = true
		case len(c.origins) > maxSteps:
			c.leaveFor(exitPause)
		case !flow.Ran:
			c.leaveFor(exitGuard)
		default:
			c.nativeOps++
			c.translate(o)
		}
		if c.vars == nil { // there may be no next op
			return
		}
	}
}

func (c *translator) endPath() { c.chunks, c.vars = append(c.chunks, c.endChunk()), nil }

// alternative translates one of several paths through the present op. body is
// given a label to jump to, before it changes any state, for the next path.
func (c *translator) alternative(body func(otherwise ir.Label)) {
	vars, scope, pinned, otherwise := slices.Clone(c.vars), c.scope, c.pinned, c.newLabel()
	call, sending := c.plainCall, c.sending
	body(otherwise)
	c.plainCall, c.sending = call, sending
	if c.vars != nil {
		c.goTo(scope, c.op.Next())
	}
	c.mark(otherwise)
	c.vars, c.scope, c.pinned, c.missLabel, c.rejoin = vars, scope, pinned, 0, true
}

// define gives the present op its result.
func (c *translator) define(v variable) { c.vars[c.scope.variable(c.op.Dst)] = v }

// operand returns the variable at a slot offset of the present scope.
func (c *translator) operand(offset int32) int { return c.scope.variable(offset) }

// spare returns a variable that nothing else uses during the present op.
func (c *translator) spare() int { return c.scope.base + c.scope.code.FrameSize - 1 }

// temporary adds a variable that lasts until the present op ends, and returns it.
func (c *translator) temporary(v variable) int {
	root := c.unit.scope
	c.vars = append(c.vars, v)
	root.room = max(root.room, len(c.vars)-root.code.FrameSize)
	return len(c.vars) - 1
}

// following returns the op after o if only o leads there, and otherwise one that matches nothing.
func (c *translator) following(o *vm.Op) *vm.Op {
	if code := c.scope.code; code.IndexOf(o)+1 < len(code.Ops) && !code.FlowAt(o.Next()).Merge {
		return o.Next()
	}
	return &vm.Op{A: -1, B: -1}
}

// builtin reports whether name is built in for instances of class, which the unit then relies on.
func (c *translator) builtin(class *object.Class, name *object.Symbol) bool {
	return c.method(class, name).Builtin
}

// method looks a method up, and has the unit rely on the result.
func (c *translator) method(class *object.Class, name *object.Symbol) *object.Callable {
	method := c.t.FindMethod(class, name)
	c.relies = append(c.relies, method)
	return method
}

// decide ends the path by giving the op true if the condition holds, and otherwise false.
// The branch that usually follows is then known on each side, and disappears.
func (c *translator) decide(left ir.Operand, cond ir.Cond, right ir.Operand) {
	c.alternative(func(holds ir.Label) {
		c.branch(left, cond, right, holds)
		c.define(c.constant(object.False))
	})
	c.answer(true)
}

func (c *translator) answer(truth bool) {
	c.define(c.constant(object.Bool(truth)))
	c.goTo(c.scope, c.op.Next())
}
