package vm

import (
	"slices"
	"unsafe"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// The depth of YARV's stack at each instruction is known, so the stack needs no
// pointer at run time: each position is a fixed slot of the frame. A decoder
// walks the instructions with a stack of descriptions. Pushing a variable or a
// constant only notes it there, and the op that consumes it reads it in place:
//
//	getlocal i
//	putobject 1          i = opPlusInt i, 1
//	opt_plus
//	setlocal i
//
// Where paths meet, every value must be in its own slot, so the notes are
// "spilled" first. While a run is recorded, that happens after each instruction.
type decoder struct {
	t     *Thread
	code  *Code
	insns []iseq.Insn
	at    int // the instruction being translated

	ops      []Op
	starts   []int32
	reported int // the first instruction whose events no op reports yet
	stack    []operand
	producer int // the op that has just computed the top of the stack, or -1

	labels   []bool
	opAt     []int32 // for each label, its first op
	jumps    []int   // the ops whose c is still an instruction's index
	tables   []*CaseTable
	children map[*iseq.ISeq]*Code
	err      error

	// For the native tier, if it is on.
	flows     []Flow
	flow      Flow // for the next op
	loopHeads map[int]bool
}

// An operand says where a value of the stack really is.
type operand struct {
	slot     int32
	constant *Value // if not nil, it is in no slot yet
}

func (t *Thread) decode(c *Code) error {
	depths, err := c.ISeq.Depths()
	if err != nil {
		return t.RuntimeError("broken instruction sequence: %s", err)
	}
	// Building a literal may call methods, which must not overwrite a staged call.
	staged := t.cf.callee
	t.cf.callee = nil
	defer func() { t.cf.callee = staged }()

	n := len(c.ISeq.Insns)
	d := decoder{t: t, code: c, insns: c.ISeq.Insns, producer: -1, labels: make([]bool, n+1), opAt: make([]int32, n+1)}
	d.ops, d.starts = make([]Op, 0, n*2/3+1), make([]int32, 0, n*2/3+2)
	c.Locals = len(c.ISeq.Locals)
	if t.threshold > 0 && !t.recording {
		d.flows, d.loopHeads = make([]Flow, 0, cap(d.ops)), map[int]bool{}
	}
	d.survey()
	if d.hasEntry() && c.ISeq.Params.OptEntries == nil {
		d.emitEntry(&c.Entry, c.ISeq.Params.Lead)
	}
	for reachable := false; d.at < n; d.at++ {
		if depths[d.at] < 0 {
			reachable = false
			continue
		}
		if d.labels[d.at] || t.recording || !reachable {
			d.placeLabel(reachable, depths[d.at])
		}
		in := &d.insns[d.at]
		d.noteStack()
		d.translate(in)
		reachable = in.FallsThrough()
	}
	d.reported = n
	defaults := d.keywordDefaults()
	if d.err == nil && c.Start == nil { // another thread may have run while a literal was built
		d.install(depths, defaults)
	}
	return d.err
}

// survey finds the instructions where paths meet or a catch entry begins.
func (d *decoder) survey() {
	source := d.code.ISeq
	d.code.Shared = source.SharesLocals()
	for _, entry := range source.Params.OptEntries {
		d.labels[entry] = true
	}
	for _, entry := range source.Catch {
		if entry.Start < entry.End {
			d.labels[entry.Start], d.labels[entry.Cont] = true, true
			if d.flows != nil && (entry.Type == iseq.CatchRetry || entry.Type == iseq.CatchRedo || entry.Type == iseq.CatchNext) && d.t.meter.on {
				d.loopHeads[entry.Cont] = true
			}
		}
	}
	for i := range d.insns {
		in := &d.insns[i]
		if in.Jumps() {
			d.labels[in.A] = true
			if int(in.A) <= i && d.flows != nil {
				d.loopHeads[int(in.A)] = true
			}
		}
		for _, c := range in.Cases() {
			d.labels[c.Target] = true
		}
	}
}

func (d *decoder) placeLabel(fallsIn bool, depth int) {
	if fallsIn {
		d.noteStack()
		d.spillAll()
		unreported := d.insns[d.reported:d.at]
		if len(unreported) > 0 && d.t.recording || slices.ContainsFunc(unreported, func(in iseq.Insn) bool { return in.Events != 0 }) {
			d.emitBefore(Op{Fast: OpMove}) // a jump to the label must not report them
		}
	}
	d.stack = d.stack[:0]
	for i := range depth {
		d.stack = append(d.stack, operand{slot: d.home(i)})
	}
	d.opAt[d.at], d.reported, d.producer = int32(len(d.ops)), d.at, -1
	d.flow.Merge = true
	if d.loopHeads[d.at] {
		d.noteStack()
		d.emitEntry(&EntryPoint{Loop: true}, d.code.Locals)
	}
}

func (d *decoder) hasEntry() bool {
	return d.flows != nil && (d.code.ISeq.Type == iseq.Method || d.code.ISeq.Type == iseq.Block)
}

// emitEntry adds a place where native code may take over. If the parameters are
// all plain ones, the locals from given on are nil there.
func (d *decoder) emitEntry(entry *EntryPoint, given int) {
	if params := &d.code.ISeq.Params; params.Has(irregularParameters) || d.code.ISeq.Type == iseq.Block && params.Has(iseq.HasBlock) {
		given = d.code.Locals
	}
	entry.Countdown, entry.Given = d.t.threshold, int32(given)
	d.appendOp(Op{Fast: OpEntry, Data: unsafe.Pointer(entry)}, min(d.at, len(d.insns)-1), d.reported)
}

// noteStack records which positions of the stack are in their own slots.
func (d *decoder) noteStack() {
	d.flow.Live = 0
	for i, operand := range d.stack[:min(len(d.stack), 32)] {
		if operand.slot == d.home(i) {
			d.flow.Live |= 1 << i
		}
	}
}

// home returns the slot of position i of the stack.
func (d *decoder) home(i int) int32 { return LocalOffset(d.code.Locals + i) }

func (d *decoder) appendOp(o Op, at, reported int) {
	o.At = int32(at)
	d.ops, d.starts = append(d.ops, o), append(d.starts, int32(d.reported))
	d.reported, d.producer = reported, -1
	if d.flows != nil {
		d.flow.Ran = o.Fast >= OpEntry && o.Fast <= OpSetOuter || o.Fast >= OpJump && o.Fast <= OpBranchNil || o.Fast == OpLeave // these need no profile
		d.flows, d.flow.Merge = append(d.flows, d.flow), false
	}
}

// emit adds the op that stands for the present instruction.
func (d *decoder) emit(o Op) {
	o.Insn = d.insns[d.at].Op
	d.appendOp(o, d.at, d.at+1)
}

// emitBefore adds an op that completes earlier instructions.
func (d *decoder) emitBefore(o Op) {
	d.appendOp(o, max(min(d.reported, d.at-1), 0), max(d.at, d.reported))
}

// produce is emit for an op whose result is pushed.
func (d *decoder) produce(o Op) {
	o.Dst = d.home(len(d.stack))
	d.emit(o)
	d.stack, d.producer = append(d.stack, operand{slot: o.Dst}), len(d.ops)-1
}

func (d *decoder) emitJump(o Op, target int32) {
	o.C = target
	d.jumps = append(d.jumps, len(d.ops))
	d.emit(o)
}

// copyOf returns the op that stores an operand in dst.
func copyOf(from operand, dst int32) Op {
	if from.constant != nil {
		return Op{Fast: OpConstant, Dst: dst, Data: unsafe.Pointer(from.constant)}
	}
	return Op{Fast: OpMove, Dst: dst, A: from.slot}
}

// spill puts position i of the stack into its own slot.
func (d *decoder) spill(i int) {
	if home := (operand{slot: d.home(i)}); d.stack[i] != home {
		d.emitBefore(copyOf(d.stack[i], home.slot))
		d.stack[i], d.flow.Live = home, d.flow.Live|1<<i
	}
}

func (d *decoder) spillFrom(first int) {
	for i := first; i < len(d.stack); i++ {
		d.spill(i)
	}
}

func (d *decoder) spillAll() { d.spillFrom(0) }

// spillVariables reads now the variables that wait on the stack, if a call could change them.
func (d *decoder) spillVariables() {
	for i := 0; d.code.Shared && i < len(d.stack); i++ {
		if at := d.stack[i].slot; at > 0 && at < d.home(0) {
			d.spill(i)
		}
	}
}

// pop removes the top of the stack, and returns a slot that holds it.
func (d *decoder) pop() int32 {
	top := len(d.stack) - 1
	if d.stack[top].constant != nil {
		d.spill(top)
	}
	at := d.stack[top].slot
	d.stack = d.stack[:top]
	return at
}

// popRow removes n values, and returns the first of the adjacent slots that hold them.
func (d *decoder) popRow(n int) int32 {
	first := len(d.stack) - n
	d.spillFrom(first)
	d.stack = d.stack[:first]
	return d.home(first)
}

// justComputed returns the last op if its result is position i of the stack,
// and so can be sent elsewhere; otherwise nil.
func (d *decoder) justComputed(i int) *Op {
	if d.producer < 0 || d.stack[i] != (operand{slot: d.home(i)}) || d.ops[d.producer].Dst != d.home(i) {
		return nil
	}
	for _, in := range d.insns[d.reported : d.at+1] {
		if in.Events != 0 {
			return nil
		}
	}
	return &d.ops[d.producer]
}

// child returns the one code for a sequence inside this one, or nil for none.
func (d *decoder) child(source *iseq.ISeq) *Code {
	if source != nil && d.children[source] == nil {
		if d.children == nil {
			d.children = map[*iseq.ISeq]*Code{}
		}
		d.children[source] = newCode(source)
		d.children[source].Builtin = d.code.Builtin
	}
	return d.children[source]
}

// install resolves the jumps, and makes the code ready to run.
func (d *decoder) install(depths []int, defaults []Value) {
	c, source := d.code, d.code.ISeq
	firstLanding := len(d.ops)
	for i := range source.Catch {
		if entry := &source.Catch[i]; entry.Start < entry.End {
			c.catchers = append(c.catchers, catcher{CatchEntry: entry, clause: d.child(entry.ISeq)})
			at := entry.Landing()
			d.appendOp(Op{Fast: OpMove, Dst: d.home(entry.SP)}, at, d.reported)
			d.jumps = append(d.jumps, len(d.ops))
			d.appendOp(Op{Fast: OpJump, Insn: insns.Jump, C: int32(entry.Cont)}, at, d.reported)
		}
	}
	entries := []int32{0}
	if source.Params.OptEntries != nil {
		entries, d.flow = nil, Flow{}
	}
	for given, start := range source.Params.OptEntries {
		entries = append(entries, d.opAt[start])
		if d.hasEntry() { // out of line, since one default's code runs into the next
			entries[given], d.at = int32(len(d.ops)), start
			d.emitEntry(new(EntryPoint), source.Params.Lead+given)
			d.jumps = append(d.jumps, len(d.ops))
			d.appendOp(Op{Fast: OpJump, Insn: insns.Jump, C: int32(start)}, start, d.reported)
		}
	}
	c.flow = d.flows
	c.Ops, c.starts = d.ops, append(d.starts, int32(d.reported))
	for i := range c.catchers {
		c.catchers[i].landing = &c.Ops[firstLanding+2*i]
	}
	for _, i := range d.jumps {
		c.Ops[i].C = (d.opAt[c.Ops[i].C] - int32(i)) * opSize
	}
	for _, table := range d.tables {
		for _, target := range table.labels {
			table.Targets = append(table.Targets, &c.Ops[d.opAt[target]])
		}
	}
	for _, entry := range entries {
		c.Entries = append(c.Entries, &c.Ops[entry])
	}
	c.Depths = make([]int32, len(depths))
	for i, depth := range depths {
		c.Depths[i] = int32(depth)
	}
	c.describeParameters(defaults, d.t.recording)
	c.FrameSize = 1 + c.Locals + max(source.StackMax, slices.Max(depths)) + 1 // the last takes results that nothing uses
	c.Start = c.Entries[0]
	d.t.codes.Add(c)
	d.t.patch(c)
}

func (d *decoder) keywordDefaults() (defaults []Value) {
	if keywords := d.code.ISeq.Params.Keywords; keywords != nil {
		for _, literal := range keywords.Defaults {
			defaults = append(defaults, d.literal(literal))
		}
	}
	return defaults
}

// describeParameters works out what lets a call skip the general binding of arguments.
func (c *Code) describeParameters(defaults []Value, recording bool) {
	params := &c.ISeq.Params
	c.Lead, c.Defaults = params.Lead, defaults
	if params.Keywords != nil {
		for _, name := range params.Keywords.Names {
			c.Keywords = append(c.Keywords, c.symbol(name))
		}
	}
	hasRest, hasKeywords := params.Has(iseq.HasRest), params.Has(iseq.HasKw|iseq.HasKwRest)
	c.Simple = !hasRest && !hasKeywords && !params.Has(iseq.HasOpt|iseq.HasPost|iseq.AcceptsNoKwarg|iseq.Forwardable) &&
		(c.ISeq.Type == iseq.Method || !params.Has(iseq.HasBlock))
	if c.ISeq.Type != iseq.Block {
		return
	}
	named := params.Lead + params.Post + params.Opt()
	c.Autosplat = named > 1 || params.Lead+params.Post == 1 && hasRest ||
		params.Lead == 1 && params.Has(iseq.HasLead) && !hasKeywords && !params.Has(iseq.AmbiguousParam0) // the block of for lacks HasLead
	if c.Simple && !recording { // a recording shows how each call binds its arguments
		c.DirectYields = 0xff << c.Lead
		if c.Autosplat {
			c.DirectYields &^= 1 << 1
		}
	}
}
