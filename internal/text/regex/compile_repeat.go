package regex

func (c *compiler) repeat(n *node, next sequel) {
	if n.max == 0 {
		return
	}
	body := n.subs[0]
	if _, ok := c.oneChar(body); ok && c.span(n, next) {
		return
	}
	s := c.summarize(body)
	// After a round comes another round or the sequel.
	again := sequel{s.first.or(next.first), next.sure}
	required := sequel{again.first, false}
	limit := copyLimit
	if c.memoize {
		limit = memoizedCopyLimit - len(c.code)
	}
	counted := n.countedByOnigmo()
	if counted && c.summarize(n).size > limit {
		c.countedLoop(n, required)
		return
	}
	var exits []int
	round := func(next sequel) {
		if counted {
			exits = append(exits, c.round(body, next)...)
		} else {
			c.node(body, next)
		}
	}
	if n.max == unbounded {
		for range n.min - 1 {
			round(required)
		}
		c.loop(n, again, next)
		c.land(exits...)
		return
	}
	for i := range n.min {
		if i == n.max-1 {
			required = next
		}
		round(required)
	}
	for i := n.min; i < n.max; i++ {
		if i == n.max-1 {
			again = next
		}
		exits = append(exits, c.optional(n.lazy, s.before(again), next))
		round(again)
	}
	if c.land(exits...); len(exits) > 0 {
		c.memoPoint()
	}
}

// optional emits a choice between a round, which follows, and leaving by the
// jump that it returns.
func (c *compiler) optional(lazy bool, round, next sequel) int {
	if !lazy {
		return c.fork(round, next)
	}
	fork := c.fork(next, round)
	exit := c.emit(inst{op: opJump})
	c.land(fork)
	return exit
}

// loop compiles x* or x+, with the test at the bottom:
//
//	    jump T     (for * only)
//	L:  x
//	T:  loop L
func (c *compiler) loop(n *node, again, next sequel) {
	body := n.subs[0]
	s := c.summarize(body)
	var entry, exits []int
	if n.min > 0 && s.nullable() && s.size <= copyLimit && !n.countedByOnigmo() {
		// The round that + requires does not end the loop by being empty.
		c.node(body, again)
		entry = append(entry, c.emit(inst{op: opJump}))
	} else if n.min == 0 {
		entry = append(entry, c.emit(inst{op: opJump}))
	}
	top := c.here()
	exits = c.round(body, again)
	c.land(entry...)
	c.memoPoint()
	round := s.before(again)
	if n.lazy {
		c.code[c.fork(next, round)].target = top
	} else {
		in := &c.code[c.fork(round, next)]
		in.op, in.target = in.op+opLoop-opPeek, top
	}
	c.land(exits...)
}

// round compiles one round of a loop. If it can be empty it would repeat for
// ever, so it also returns a jump that leaves the loop then.
func (c *compiler) round(body *node, next sequel) (exits []int) {
	if !c.summarize(body).nullable() {
		c.node(body, next)
		return nil
	}
	r := c.newRegisters(1)
	c.emit(inst{op: opRound, r: r})
	watched := capturesIn(body)
	if watched != nil {
		next.sure = false
	}
	c.node(body, next)
	return []int{c.emit(inst{op: opIfEmpty, r: r, ref: watched})}
}

// capturesIn lists, as the refs of a node, the groups whose changes make an
// empty round count as progress. It returns nil if there are none.
func capturesIn(body *node) *node {
	var groups []int
	var collect func(n *node)
	collect = func(n *node) {
		switch n.kind {
		case kAhead, kBehind:
			return
		case kCapture:
			groups = append(groups, n.group)
		}
		for _, sub := range n.subs {
			collect(sub)
		}
	}
	if collect(body); groups == nil {
		return nil
	}
	return &node{refs: groups}
}

func (c *compiler) countedLoop(n *node, next sequel) {
	r := c.newRegisters(1)
	c.emit(inst{op: opResetCount, r: r})
	count := c.emit(inst{op: opCount, r: r, min: int32(n.min), max: int32(n.max), lazy: n.lazy})
	c.noMemo++
	exits := c.round(n.subs[0], next)
	c.noMemo--
	c.emit(inst{op: opJump, target: int32(count)})
	c.land(append(exits, count)...)
	c.memoPoint()
}

// span compiles a repeat of one character to a loop inside one instruction. It
// reports false where the general form must serve.
func (c *compiler) span(n *node, next sequel) bool {
	// An open-ended span would scan again what the memo is meant to skip.
	if c.memoize && c.noMemo == 0 && n.max == unbounded {
		return false
	}
	class, first := c.classOf(n.subs[0]), c.summarize(n.subs[0]).first
	in := inst{op: opSpan, class: class, min: int32(n.min), max: int32(n.max)}
	switch {
	case n.min == n.max || !first.meets(next.first) || next.sure && !n.lazy:
		c.emit(in)
	case !n.lazy:
		in.op, in.guard = opGreedySpan, &next.first
		c.emit(in)
		c.memoPoint()
	case n.max == unbounded:
		c.lazySpan(in, next)
	default:
		return false
	}
	return true
}

// lazySpan compiles x*? so that it hurries past what the sequel cannot begin with.
//
//	    jump S
//	L:  class x
//	S:  span of x, but for the sequel's first bytes
//	    split L
func (c *compiler) lazySpan(in inst, next sequel) {
	if in.min > 0 {
		in.max = in.min
		c.emit(in)
	}
	skipped := &class{longFrom: 256, stop: -1}
	for b, member := range in.class.single {
		skipped.single[b] = member && !next.first.has(byte(b))
	}
	entry := c.emit(inst{op: opJump})
	top := c.emit(inst{op: opClass, class: in.class})
	c.land(entry)
	c.emit(inst{op: opSpan, class: skipped, max: unbounded})
	c.code[c.fork(next, unknown)].target = int32(top)
}
