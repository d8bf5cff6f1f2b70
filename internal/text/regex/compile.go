package regex

import "github.com/garv-vm/garv/internal/text/charset"

// A repeat is written out as copies of its body while the program stays within
// these sizes, and otherwise counts its rounds. Counting defeats the memo, so
// the memoised program goes much further.
const (
	copyLimit         = 32
	memoizedCopyLimit = 20000
)

// A compiler turns a tree into a program. Each node is compiled knowing its
// sequel, so that choices which cannot succeed are never pushed.
type compiler struct {
	program
	memoize bool
	// noMemo counts the enclosing constructs whose registers affect matching:
	// there, failing once at a position does not mean failing always.
	noMemo int
	// atomic lists the memo points of the innermost atomic group.
	atomic  []int
	classes map[*node]*class
	word    [2]*class // Unicode, ASCII
}

func compile(t *tree, memoize bool) *program {
	c := &compiler{memoize: memoize}
	c.tree = t
	c.keep = len(t.groups)
	c.registers = c.keep + 3
	c.code = make([]inst, 0, min(t.summarize(t.root).size+2, 256))
	if t.called != nil && t.called[0] {
		c.emit(inst{op: opCall})
	} else {
		c.node(t.root, success)
	}
	c.emit(inst{op: opMatch})
	c.subroutines()
	c.plan = c.planSearch()
	p := c.program
	p.tree = t.outline()
	return &p
}

func (c *compiler) emit(in inst) int {
	c.code = append(c.code, in)
	return len(c.code) - 1
}

func (c *compiler) here() int32 { return int32(len(c.code)) }

// land makes the given instructions jump to the next one emitted.
func (c *compiler) land(jumps ...int) {
	for _, pc := range jumps {
		c.code[pc].target = c.here()
	}
}

func (c *compiler) newRegisters(n int) int32 {
	c.registers += n
	return int32(c.registers - n)
}

// memoPoint marks a place that several paths lead to.
func (c *compiler) memoPoint() {
	if c.memoize && c.noMemo == 0 {
		c.atomic = append(c.atomic, len(c.memoExits))
		c.emit(inst{op: opMemo, min: int32(len(c.memoExits))})
		c.memoExits = append(c.memoExits, 0)
	}
}

// subroutines compiles each called group once, after the main program. Until
// then an opCall holds its group's number in r.
func (c *compiler) subroutines() {
	calls := make([]inst, len(c.called))
	for g, called := range c.called {
		if !called {
			continue
		}
		start := c.newRegisters(1)
		calls[g] = inst{op: opCall, target: c.here(), min: start}
		c.emit(inst{op: opOpen, r: int32(g)})
		c.emit(inst{op: opOpen, r: start})
		c.node(c.groups[g].subs[0], unknown)
		c.emit(inst{op: opCloseFrom, r: int32(g), min: start})
		calls[g].max = int32(c.registers)
		c.emit(inst{op: opReturn, min: start, max: calls[g].max})
	}
	for pc, in := range c.code {
		if in.op == opCall {
			c.code[pc] = calls[in.r]
		}
	}
}

func (c *compiler) node(n *node, next sequel) {
	switch n.kind {
	case kText:
		c.text(n)
	case kSet:
		c.emit(inst{op: opClass, class: c.classOf(n)})
	case kConcat:
		sequels := make([]sequel, len(n.subs))
		for i := len(n.subs) - 1; i >= 0; i-- {
			sequels[i], next = next, c.summarize(n.subs[i]).before(next)
		}
		for i, sub := range n.subs {
			c.node(sub, sequels[i])
		}
	case kAlternation:
		if _, ok := c.oneChar(n); ok {
			c.emit(inst{op: opClass, class: c.classOf(n)})
		} else {
			c.alternation(n.subs, next)
		}
	case kRepeat:
		c.repeat(n, next)
	case kCapture:
		c.capture(n, next)
	case kOptions:
		c.node(n.subs[0], next)
	case kAtomic:
		c.atomically(n.subs[0], c.mark())
	case kAhead, kBehind:
		c.lookAround(n)
	case kAbsent:
		c.absent(n.subs[0])
	case kAnchor:
		in := inst{op: opAnchor, min: int32(n.anchor)}
		if n.anchor >= wordBoundary {
			in.class = c.wordClass(n.ascii)
		}
		c.emit(in)
	case kBackref:
		c.emit(inst{op: opBackref, ref: n})
	case kCall:
		c.emit(inst{op: opCall, r: int32(n.group)})
	case kCondition:
		test := c.emit(inst{op: opIfGroup, ref: n})
		c.node(n.subs[0], next)
		done := c.emit(inst{op: opJump})
		c.land(test)
		c.node(n.subs[1], next)
		c.land(done)
	case kKeep:
		c.emit(inst{op: opKeep})
	case kGrapheme:
		c.emit(inst{op: opGrapheme})
	}
}

// classOf prepares a node that matches one character, once for all its copies.
func (c *compiler) classOf(n *node) *class {
	if c.classes[n] == nil {
		if c.classes == nil {
			c.classes = map[*node]*class{}
		}
		s, _ := c.oneChar(n)
		c.classes[n] = newClass(c.enc, s)
	}
	return c.classes[n]
}

// oneChar returns the set that n matches, if n always matches one character.
func (t *tree) oneChar(n *node) (set, bool) {
	switch {
	case n.kind == kSet:
		return n.set, true
	case n.kind == kOptions:
		return t.oneChar(n.subs[0])
	case n.kind == kAlternation:
		var all set
		for _, sub := range n.subs {
			s, ok := t.oneChar(sub)
			if !ok {
				return nil, false
			}
			all = append(all, s...)
		}
		return all.normalize(), true
	case n.kind != kText || len(n.chars) != 1:
		return nil, false
	case !n.fold:
		return set{{n.chars[0], n.chars[0]}}, true
	}
	return casesOf(t.enc, n.chars[0]), !t.enc.Unicode() || len(appendFolded(nil, n.chars[0])) == 1
}

func (c *compiler) wordClass(ascii bool) *class {
	i := 0
	if ascii {
		i = 1
	}
	if c.word[i] == nil {
		s, _ := posixSet(c.enc, "word", ascii)
		c.word[i] = newClass(c.enc, s)
	}
	return c.word[i]
}

func (c *compiler) text(n *node) {
	switch {
	case !n.fold:
		if bytes := encode(c.enc, n.chars); len(bytes) == 1 {
			c.emit(inst{op: opByte, min: int32(bytes[0])})
		} else {
			c.emit(inst{op: opText, text: string(bytes)})
		}
	case c.enc.Unicode() && !n.sameWidth || c.enc == charset.USASCII:
		folded := text()
		for _, char := range n.chars {
			folded.chars = appendFolded(folded.chars, char)
		}
		c.emit(inst{op: opFolded, ref: folded})
	default:
		for _, char := range n.chars {
			c.emit(inst{op: opClass, class: newClass(c.enc, casesOf(c.enc, char))})
		}
	}
}

// fork emits a choice between going on, into preferred, and a jump to other,
// which the caller must land. Usually the next byte decides.
func (c *compiler) fork(preferred, other sequel) int {
	in := inst{op: opSplit, guard: &preferred.first}
	if preferred.sure || !preferred.first.meets(other.first) {
		in.op = opPeek
	}
	return c.emit(in)
}

func (c *compiler) alternation(branches []*node, next sequel) {
	last := len(branches) - 1
	rest := make([]sequel, len(branches)) // the branches after each
	for i := last; i > 0; i-- {
		rest[i-1].first = rest[i].first.or(c.summarize(branches[i]).before(next).first)
	}
	var done []int
	for i, branch := range branches[:last] {
		fork := c.fork(c.summarize(branch).before(next), rest[i])
		c.node(branch, next)
		done = append(done, c.emit(inst{op: opJump}))
		c.land(fork)
	}
	c.node(branches[last], next)
	c.land(done...)
	c.memoPoint()
}

func (c *compiler) capture(n *node, next sequel) {
	g := int32(n.group)
	if c.called != nil && c.called[g] {
		c.emit(inst{op: opCall, r: g})
		return
	}
	c.emit(inst{op: opOpen, r: g})
	if c.called == nil && !c.leveled {
		c.node(n.subs[0], next)
		c.emit(inst{op: opClose, r: g})
		return
	}
	// A call inside the group may enter it again, and move its start.
	start := c.newRegisters(1)
	c.emit(inst{op: opOpen, r: start})
	c.node(n.subs[0], next)
	c.emit(inst{op: opCloseFrom, r: g, min: start})
}

func (c *compiler) mark() int32 {
	r := c.newRegisters(1)
	c.emit(inst{op: opMark, r: r})
	return r
}

// atomically compiles body so that its first way of matching is the only one.
func (c *compiler) atomically(body *node, mark int32) {
	outer := c.atomic
	c.atomic = nil
	c.node(body, success)
	cut := c.emit(inst{op: opCut, r: mark})
	// Skipping to the end of the group would skip its captures.
	captures := false
	if len(c.atomic) > 0 {
		body.walk(func(n *node) { captures = captures || n.kind == kCapture || n.kind == kKeep })
	}
	if !captures {
		for _, point := range c.atomic {
			c.memoExits[point] = int32(cut)
		}
	}
	c.atomic = outer
}

// (?=x)  mark; x; cut; rewind
// (?!x)  mark; split L; x; cut; fail; L:
func (c *compiler) lookAround(n *node) {
	mark := c.mark()
	var split int
	if n.negated {
		split = c.emit(inst{op: opSplit, guard: &anything})
	}
	if n.kind == kBehind {
		c.emit(inst{op: opStepBack, min: int32(n.min)})
	}
	c.atomically(n.subs[0], mark)
	if n.negated {
		c.emit(inst{op: opFail})
		c.land(split)
	} else {
		c.emit(inst{op: opRewind, r: mark})
	}
}

func (c *compiler) absent(body *node) {
	r := c.newRegisters(3)
	c.emit(inst{op: opAbsent, r: r})
	try := c.emit(inst{op: opAbsentTry, r: r})
	c.noMemo++
	c.node(body, success)
	c.noMemo--
	// Giving back consults the guard of the instruction before the sequel.
	c.emit(inst{op: opAbsentHit, r: r, guard: &anything})
	c.land(try)
	c.memoPoint()
}
