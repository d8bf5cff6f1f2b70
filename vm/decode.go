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
	code  *code
	insns []iseq.Insn
	at    int // the instruction being translated

	ops      []op
	starts   []int32
	reported int // the first instruction whose events no op reports yet
	stack    []operand
	producer int // the op that has just computed the top of the stack, or -1

	labels   []bool
	opAt     []int32 // for each label, its first op
	jumps    []int   // the ops whose c is still an instruction's index
	tables   []*caseTable
	children map[*iseq.ISeq]*code
	err      error

	// For the native tier, if it is on.
	notes     []note
	note      note // for the next op
	loopHeads map[int]bool
}

// An operand says where a value of the stack really is.
type operand struct {
	slot     int32
	constant *Value // if not nil, it is in no slot yet
}

func (t *Thread) decode(c *code) error {
	depths, err := c.iseq.Depths()
	if err != nil {
		return t.RuntimeError("broken instruction sequence: %s", err)
	}
	// Building a literal may call methods, which must not overwrite a staged call.
	staged := t.cf.callee
	t.cf.callee = nil
	defer func() { t.cf.callee = staged }()

	n := len(c.iseq.Insns)
	d := decoder{t: t, code: c, insns: c.iseq.Insns, producer: -1, labels: make([]bool, n+1), opAt: make([]int32, n+1)}
	d.ops, d.starts = make([]op, 0, n*2/3+1), make([]int32, 0, n*2/3+2)
	c.locals = len(c.iseq.Locals)
	if t.native.threshold > 0 && !t.recording {
		d.notes, d.loopHeads = make([]note, 0, cap(d.ops)), map[int]bool{}
	}
	d.survey()
	if d.hasEntry() && c.iseq.Params.OptEntries == nil {
		d.emitEntry(&c.entry, c.iseq.Params.Lead)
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
	if d.err == nil && c.start == nil { // another thread may have run while a literal was built
		d.install(depths, defaults)
	}
	return d.err
}

// survey finds the instructions where paths meet or a catch entry begins.
func (d *decoder) survey() {
	source := d.code.iseq
	d.code.shared = source.Type == iseq.Main || source.Type == iseq.Eval
	for _, entry := range source.Params.OptEntries {
		d.labels[entry] = true
	}
	for _, entry := range source.Catch {
		if entry.Start < entry.End {
			d.labels[entry.Start], d.labels[entry.Cont] = true, true
			if d.notes != nil && (entry.Type == iseq.CatchRetry || entry.Type == iseq.CatchRedo || entry.Type == iseq.CatchNext) && d.t.meter.on {
				d.loopHeads[entry.Cont] = true
			}
		}
	}
	for i := range d.insns {
		in := &d.insns[i]
		if in.Jumps() {
			if d.labels[in.A] = true; int(in.A) <= i && d.notes != nil {
				d.loopHeads[int(in.A)] = true
			}
		}
		for _, c := range in.Cases() {
			d.labels[c.Target] = true
		}
		if child := in.Child(); child != nil && child.Type.SeesParent() {
			d.code.shared = true
		} else if call := in.Call(); call != nil {
			switch call.Name {
			case "binding", "eval", "instance_eval", "class_eval", "module_eval", "send", "__send__":
				d.code.shared = true
			}
		}
	}
}

func (d *decoder) placeLabel(fallsIn bool, depth int) {
	if fallsIn {
		d.noteStack()
		d.spillAll()
		unreported := d.insns[d.reported:d.at]
		if len(unreported) > 0 && d.t.recording || slices.ContainsFunc(unreported, func(in iseq.Insn) bool { return in.Events != 0 }) {
			d.emitBefore(op{fast: opMove}) // a jump to the label must not report them
		}
	}
	d.stack = d.stack[:0]
	for i := range depth {
		d.stack = append(d.stack, operand{slot: d.home(i)})
	}
	d.opAt[d.at], d.reported, d.producer = int32(len(d.ops)), d.at, -1
	if d.note.merge = true; d.loopHeads[d.at] {
		d.noteStack()
		d.emitEntry(&entryPoint{loop: true}, d.code.locals)
	}
}

func (d *decoder) hasEntry() bool {
	return d.notes != nil && (d.code.iseq.Type == iseq.Method || d.code.iseq.Type == iseq.Block)
}

// emitEntry adds a place where native code may take over. If the parameters are
// all plain ones, the locals from given on are nil there.
func (d *decoder) emitEntry(entry *entryPoint, given int) {
	if params := &d.code.iseq.Params; params.Has(irregularParameters) || d.code.iseq.Type == iseq.Block && params.Has(iseq.HasBlock) {
		given = d.code.locals
	}
	entry.countdown, entry.given = d.t.native.threshold, int32(given)
	d.appendOp(op{fast: opEntry, data: unsafe.Pointer(entry)}, min(d.at, len(d.insns)-1), d.reported)
}

// noteStack records which positions of the stack are in their own slots.
func (d *decoder) noteStack() {
	d.note.live = 0
	for i, operand := range d.stack[:min(len(d.stack), 32)] {
		if operand.slot == d.home(i) {
			d.note.live |= 1 << i
		}
	}
}

// home returns the slot of position i of the stack.
func (d *decoder) home(i int) int32 { return localOffset(d.code.locals + i) }

func (d *decoder) appendOp(o op, at, reported int) {
	o.at = int32(at)
	d.ops, d.starts = append(d.ops, o), append(d.starts, int32(d.reported))
	d.reported, d.producer = reported, -1
	if d.notes != nil {
		d.note.ran = o.fast >= opEntry && o.fast <= opSetOuter || o.fast >= opJump && o.fast <= opBranchNil || o.fast == opLeave // these need no profile
		d.notes, d.note.merge = append(d.notes, d.note), false
	}
}

// emit adds the op that stands for the present instruction.
func (d *decoder) emit(o op) {
	o.insn = d.insns[d.at].Op
	d.appendOp(o, d.at, d.at+1)
}

// emitBefore adds an op that completes earlier instructions.
func (d *decoder) emitBefore(o op) {
	d.appendOp(o, max(min(d.reported, d.at-1), 0), max(d.at, d.reported))
}

// produce is emit for an op whose result is pushed.
func (d *decoder) produce(o op) {
	o.dst = d.home(len(d.stack))
	d.emit(o)
	d.stack, d.producer = append(d.stack, operand{slot: o.dst}), len(d.ops)-1
}

func (d *decoder) emitJump(o op, target int32) {
	o.c = target
	d.jumps = append(d.jumps, len(d.ops))
	d.emit(o)
}

// copyOf returns the op that stores an operand in dst.
func copyOf(from operand, dst int32) op {
	if from.constant != nil {
		return op{fast: opConstant, dst: dst, data: unsafe.Pointer(from.constant)}
	}
	return op{fast: opMove, dst: dst, a: from.slot}
}

// spill puts position i of the stack into its own slot.
func (d *decoder) spill(i int) {
	if home := (operand{slot: d.home(i)}); d.stack[i] != home {
		d.emitBefore(copyOf(d.stack[i], home.slot))
		d.stack[i], d.note.live = home, d.note.live|1<<i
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
	for i := 0; d.code.shared && i < len(d.stack); i++ {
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
func (d *decoder) justComputed(i int) *op {
	if d.producer < 0 || d.stack[i] != (operand{slot: d.home(i)}) || d.ops[d.producer].dst != d.home(i) {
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
func (d *decoder) child(source *iseq.ISeq) *code {
	if source != nil && d.children[source] == nil {
		if d.children == nil {
			d.children = map[*iseq.ISeq]*code{}
		}
		d.children[source] = newCode(source)
		d.children[source].builtin = d.code.builtin
	}
	return d.children[source]
}

// install resolves the jumps, and makes the code ready to run.
func (d *decoder) install(depths []int, defaults []Value) {
	c, source := d.code, d.code.iseq
	firstLanding := len(d.ops)
	for i := range source.Catch {
		if entry := &source.Catch[i]; entry.Start < entry.End {
			c.catchers = append(c.catchers, catcher{CatchEntry: entry, clause: d.child(entry.ISeq)})
			at := max(entry.Cont-1, 0)
			d.appendOp(op{fast: opMove, dst: d.home(entry.SP)}, at, d.reported)
			d.jumps = append(d.jumps, len(d.ops))
			d.appendOp(op{fast: opJump, insn: insns.Jump, c: int32(entry.Cont)}, at, d.reported)
		}
	}
	entries := []int32{0}
	if source.Params.OptEntries != nil {
		entries, d.note = nil, note{}
	}
	for given, start := range source.Params.OptEntries {
		if entries = append(entries, d.opAt[start]); d.hasEntry() { // out of line, since one default's code runs into the next
			entries[given], d.at = int32(len(d.ops)), start
			d.emitEntry(new(entryPoint), source.Params.Lead+given)
			d.jumps = append(d.jumps, len(d.ops))
			d.appendOp(op{fast: opJump, insn: insns.Jump, c: int32(start)}, start, d.reported)
		}
	}
	c.notes = d.notes
	c.ops, c.starts = d.ops, append(d.starts, int32(d.reported))
	for i := range c.catchers {
		c.catchers[i].landing = &c.ops[firstLanding+2*i]
	}
	for _, i := range d.jumps {
		c.ops[i].c = (d.opAt[c.ops[i].c] - int32(i)) * opSize
	}
	for _, table := range d.tables {
		for _, target := range table.labels {
			table.targets = append(table.targets, &c.ops[d.opAt[target]])
		}
	}
	for _, entry := range entries {
		c.entries = append(c.entries, &c.ops[entry])
	}
	c.depths = make([]int32, len(depths))
	for i, depth := range depths {
		c.depths[i] = int32(depth)
	}
	c.describeParameters(defaults, d.t.recording)
	c.frameSize = 1 + c.locals + max(source.StackMax, slices.Max(depths)) + 1 // the last takes results that nothing uses
	c.start = c.entries[0]
	d.t.codes.Add(c)
	d.t.patch(c)
}

func (d *decoder) keywordDefaults() (defaults []Value) {
	if keywords := d.code.iseq.Params.Keywords; keywords != nil {
		for _, literal := range keywords.Defaults {
			defaults = append(defaults, d.literal(literal))
		}
	}
	return defaults
}

// describeParameters works out what lets a call skip the general binding of arguments.
func (c *code) describeParameters(defaults []Value, recording bool) {
	params := &c.iseq.Params
	c.lead, c.defaults = params.Lead, defaults
	if params.Keywords != nil {
		for _, name := range params.Keywords.Names {
			c.keywords = append(c.keywords, c.symbol(name))
		}
	}
	hasRest, hasKeywords := params.Has(iseq.HasRest), params.Has(iseq.HasKw|iseq.HasKwRest)
	c.simple = !hasRest && !hasKeywords && !params.Has(iseq.HasOpt|iseq.HasPost|iseq.AcceptsNoKwarg|iseq.Forwardable) &&
		(c.iseq.Type == iseq.Method || !params.Has(iseq.HasBlock))
	if c.iseq.Type != iseq.Block {
		return
	}
	named := params.Lead + params.Post + params.Opt()
	c.autosplat = named > 1 || params.Lead+params.Post == 1 && hasRest ||
		params.Lead == 1 && params.Has(iseq.HasLead) && !hasKeywords && !params.Has(iseq.AmbiguousParam0) // the block of for lacks HasLead
	if c.simple && !recording { // a recording shows how each call binds its arguments
		if c.directYields = 0xff << c.lead; c.autosplat {
			c.directYields &^= 1 << 1
		}
	}
}
