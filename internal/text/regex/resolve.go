package regex

import (
	"slices"
	"strconv"
)

// resolve makes the checks that need the whole pattern.
func (p *parser) resolve() {
	if len(p.names) > 0 {
		p.dropUnnamedGroups()
	}
	for _, n := range p.refs {
		if n.kind == kCall {
			p.resolveCall(n)
		}
	}
	if p.called != nil {
		p.checkRecursion()
	}
	p.root.walk(func(n *node) {
		if n.kind == kBehind {
			p.checkBehind(n)
		}
	})
	for _, n := range p.refs {
		if n.kind != kCall {
			p.readsBack = true
			p.leveled = p.leveled || n.leveled
			if slices.Max(n.refs) >= len(p.groups) {
				p.fail("invalid backref number/name")
			}
		}
	}
}

// dropUnnamedGroups renumbers the groups: beside named ones, plain parentheses
// do not capture.
func (p *parser) dropUnnamedGroups() {
	renumbered := make([]int, len(p.groups))
	kept := p.groups[:1]
	for _, n := range p.groups[1:] {
		if n.name == "" {
			n.kind = kOptions
			continue
		}
		renumbered[n.group], n.group = len(kept), len(kept)
		kept = append(kept, n)
	}
	p.groups = kept
	renumber := func(groups []int) {
		for i, g := range groups {
			groups[i] = renumbered[g]
		}
	}
	for _, name := range p.names {
		renumber(name.Groups)
	}
	for _, n := range p.refs {
		if n.name == "" && (n.kind != kCall || n.group != 0) {
			p.fail("numbered backref/call is not allowed. (use name)")
		}
		renumber(n.refs)
	}
}

func (p *parser) resolveCall(n *node) {
	if n.name != "" {
		switch groups := p.groupsNamed(n.name); len(groups) {
		case 0:
			p.failAbout("undefined name <%s> reference", n.name)
		case 1:
			n.group = groups[0]
		default:
			p.failAbout("multiplex definition name <%s> call", n.name)
		}
	} else if n.group >= len(p.groups) {
		p.failAbout("undefined group <%s> reference", strconv.Itoa(n.group))
	}
	if p.called == nil {
		p.called = make([]bool, len(p.groups))
	}
	p.called[n.group] = true
}

// checkRecursion refuses a group that calls itself on every path, or that can do
// so without having consumed anything.
func (p *parser) checkRecursion() {
	ends := p.groupsWhere(func(n *node) (bool, bool) { return false, false })
	empty := p.groupsWhere(func(n *node) (bool, bool) {
		switch n.kind {
		case kText, kSet, kGrapheme:
			return false, true
		case kAhead, kBehind, kAbsent:
			return true, true
		}
		return false, false
	})
	const unseen, active, done = 0, 1, 2
	state := make([]uint8, len(p.groups))
	var enter func(n *node)
	enter = func(n *node) {
		if n.kind == kCall {
			n = p.groups[n.group]
		}
		if n.kind == kCapture {
			if state[n.group] == active {
				p.fail("never ending recursion")
			}
			if state[n.group] == done {
				return
			}
			state[n.group] = active
			defer func() { state[n.group] = done }()
		}
		if n.kind == kRepeat && n.max == 0 {
			return
		}
		for _, sub := range n.subs {
			if enter(sub); n.kind == kConcat && !empty(sub) {
				break
			}
		}
	}
	for g, n := range p.groups {
		if p.called[g] && !ends(n) {
			p.fail("never ending recursion")
		}
		enter(n)
	}
}

// groupsWhere solves a property that holds for a sequence if it holds for every
// part and for an alternation if it holds for any. A call has the property of
// its group, which is assumed false until shown true. The rule may decide a node.
func (p *parser) groupsWhere(rule func(*node) (holds, decided bool)) func(*node) bool {
	known := make([]bool, len(p.groups))
	var holds func(n *node) bool
	holds = func(n *node) bool {
		if result, decided := rule(n); decided {
			return result
		}
		switch n.kind {
		case kCall, kCapture:
			return known[n.group]
		case kAlternation, kCondition:
			return slices.ContainsFunc(n.subs, holds)
		case kRepeat:
			return n.min == 0 || holds(n.subs[0])
		}
		return !slices.ContainsFunc(n.subs, func(sub *node) bool { return !holds(sub) })
	}
	for changed := true; changed; {
		changed = false
		for g, n := range slices.Backward(p.groups) {
			if !known[g] && holds(n.subs[0]) {
				known[g], changed = true, true
			}
		}
	}
	return holds
}

// checkBehind gives a look-behind its width in characters. One whose
// alternatives differ in width becomes a look-behind for each.
func (p *parser) checkBehind(n *node) {
	const invalid = "invalid pattern in look-behind"
	body := n.subs[0]
	body.walk(func(sub *node) {
		switch sub.kind {
		case kAhead, kAtomic, kAbsent, kBackref, kCondition, kGrapheme:
			p.fail(invalid)
		case kCapture:
			if n.negated {
				p.fail(invalid)
			}
		case kAnchor:
			if sub.anchor == textEnd || sub.anchor == lastLineEnd {
				p.fail(invalid)
			}
		case kText:
			// Its width must not change with case, as that of ß would.
			sub.sameWidth = true
		}
	})
	widths := map[int]int{}
	if n.min = p.width(body, widths); n.min >= 0 {
		return
	}
	if body.kind != kAlternation {
		p.fail(invalid)
	}
	n.kind, n.subs = kAlternation, nil
	if n.negated {
		n.kind = kConcat
	}
	for _, branch := range body.subs {
		if p.width(branch, widths) < 0 {
			p.fail(invalid)
		}
		n.subs = append(n.subs, &node{kind: kBehind, negated: n.negated, subs: []*node{branch}})
	}
}

// width returns how many characters n matches, or -1 if that varies. The map
// holds the widths of called groups.
func (p *parser) width(n *node, widths map[int]int) int {
	switch n.kind {
	case kText:
		return len(n.chars)
	case kSet:
		return 1
	case kAhead, kBehind:
		return 0
	case kBackref, kGrapheme, kAbsent, kCondition:
		return -1
	case kCall:
		if _, seen := widths[n.group]; !seen {
			widths[n.group] = -1 // as it stays for a recursive group
			widths[n.group] = p.width(p.groups[n.group], widths)
		}
		return widths[n.group]
	}
	total := 0
	for i, sub := range n.subs {
		w := p.width(sub, widths)
		switch {
		case w < 0, n.kind == kRepeat && n.min != n.max, n.kind == kAlternation && i > 0 && w != total:
			return -1
		case n.kind == kRepeat:
			total = product(w, n.min)
		case n.kind == kAlternation:
			total = w
		default:
			total = sum(total, w)
		}
	}
	return total
}

// sum and product are for lengths, and stop at unbounded.
func sum(a, b int) int     { return int(min(int64(a)+int64(b), unbounded)) }
func product(a, b int) int { return int(min(int64(a)*int64(b), unbounded)) }
