package regex

import "bytes"

// A plan says where in a subject a match can start, so that a search runs the
// program at few places.
type plan struct {
	anchored bool
	anchor   anchor // textStart, searchStart or lineStart, if anchored
	// tail is how far from the subject's end a match can start.
	tail int
	// Every match holds literal, at between near and far bytes from its start.
	literal   []byte
	near, far int
	// exact is true if the pattern is that literal and no more.
	exact bool
	// first[b] is true if a match can begin with b. It is nil if any can.
	first *[256]bool
	// leading is the x of a pattern that begins with x* or x+. A failed attempt
	// has tried all that one further into the same run of x's could.
	leading *class
	// bytewise is true if a character's start is told by its first byte alone.
	bytewise bool
}

func (c *compiler) planSearch() plan {
	p := plan{tail: unbounded, bytewise: c.enc.SingleByte() || c.enc.LikeUTF8()}
	s := c.summarize(c.root)
	if first := s.before(success).first; first != anything {
		p.first = new([256]bool)
		for b := range p.first {
			p.first[b] = first.has(byte(b))
		}
	}
	parts := flatten(nil, c.root)
	if len(parts) == 0 {
		return p
	}
	head, last := parts[0], parts[len(parts)-1]
	if head.kind == kAnchor && (head.anchor == textStart || head.anchor == searchStart || head.anchor == lineStart && p.bytewise) {
		p.anchored, p.anchor = true, head.anchor
	}
	if head.kind == kRepeat && head.max == unbounded && !c.readsBack {
		if _, ok := c.oneChar(head.subs[0]); ok {
			p.leading = c.classOf(head.subs[0])
		}
	}
	if !p.bytewise {
		return p
	}
	if last.kind == kAnchor && (last.anchor == textEnd || last.anchor == lastLineEnd) {
		p.tail = sum(s.max, 1)
	}
	c.chooseLiteral(&p, parts, 0, 0)
	p.exact = len(parts) == 1 && head.kind == kText && !head.fold && len(c.groups) == 1
	return p
}

// chooseLiteral gives the plan the most telling text among parts, which begin
// between near and far bytes into a match.
func (c *compiler) chooseLiteral(p *plan, parts []*node, near, far int) {
	// Text at a known distance finds the start; any other only rules out
	// subjects that lack it.
	worth := func(length, far int) int {
		if far == unbounded {
			return length
		}
		return 4 * length
	}
	for _, part := range parts {
		s := c.summarize(part)
		switch {
		case part.kind == kRepeat && part.min > 0:
			c.chooseLiteral(p, flatten(nil, part.subs[0]), near, far)
		case part.kind == kText && !part.fold && worth(s.min, far) > worth(len(p.literal), p.far):
			p.literal, p.near, p.far = encode(c.enc, part.chars), near, far
		}
		near, far = sum(near, s.min), sum(far, s.max)
	}
}

// flatten appends the nodes that every match of n passes through, in order.
func flatten(parts []*node, n *node) []*node {
	switch n.kind {
	case kConcat, kCapture, kOptions:
		for _, sub := range n.subs {
			parts = flatten(parts, sub)
		}
		return parts
	case kEmpty:
		return parts
	}
	return append(parts, n)
}

// candidate returns the first place from pos on where a match may start, or -1.
// literalAt caches where the literal was last found.
func (p *program) candidate(s []byte, pos int, literalAt *int) int {
	plan := &p.plan
	for pos <= len(s) {
		if plan.literal != nil && *literalAt-pos < plan.near {
			if len(s)-pos < plan.near {
				return -1
			}
			i := bytes.Index(s[pos+plan.near:], plan.literal)
			if i < 0 {
				return -1
			}
			*literalAt = pos + plan.near + i
			if plan.far != unbounded && *literalAt-plan.far > pos {
				pos = max(pos, p.enc.CharStart(s, *literalAt-plan.far))
			}
		}
		if plan.anchored && pos > 0 && s[pos-1] != '\n' {
			i := bytes.IndexByte(s[pos:], '\n')
			if i < 0 {
				return -1
			}
			pos += i + 1
			continue
		}
		if plan.first == nil || pos == len(s) || plan.first[s[pos]] {
			return pos
		}
		if !plan.bytewise {
			pos += p.enc.CharLen(s[pos:])
			continue
		}
		// No class has a continuation byte without having every lead byte,
		// so this stops at the start of a character.
		for first := plan.first; uint(pos) < uint(len(s)) && !first[s[pos]]; {
			pos++
		}
		if plan.literal == nil && !plan.anchored {
			return pos
		}
	}
	return -1
}
