package regex

// A memo records what became of each memo point at each position. Without
// back-references, where the program goes from a point depends on the position
// alone, so no pair needs to be tried twice: work is bounded by their number.
type memo struct {
	active bool
	points int
	// Positions are numbered outwards from base, where the memo was started,
	// so that its size follows the stretch searched and not the subject's.
	base   int
	failed []uint64
	// exits holds, for a point inside an atomic group or look-around, the
	// position at which the group went on to end.
	exits map[int]int
}

func (m *memo) key(point int32, pos int) int {
	distance := 2 * (pos - m.base)
	if distance < 0 {
		distance = -distance - 1
	}
	return distance*m.points + int(point)
}

func (m *memo) hasFailed(key int) bool {
	return key>>6 < len(m.failed) && m.failed[key>>6]&(1<<(key&63)) != 0
}

func (m *memo) fail(key int) {
	if missing := key>>6 + 1 - len(m.failed); missing > 0 {
		m.failed = append(m.failed, make([]uint64, missing)...)
	}
	m.failed[key>>6] |= 1 << (key & 63)
}

// succeed notes that the points among the dropped choices led to the opCut at
// pc, with the subject at pos.
func (m *memo) succeed(p *program, dropped []choice, pc int32, pos int) {
	for _, c := range dropped {
		if c.kind == memoChoice && p.memoExits[c.pc] == pc {
			if m.exits == nil {
				m.exits = map[int]int{}
			}
			m.exits[c.pos] = pos
		}
	}
}

// startMemo switches to the memoised program for the rest of the search.
func (m *Matcher) startMemo(pos int) {
	p := m.prog
	if p.memoized == nil {
		t, _ := p.of.parsed(p.enc) // it has been parsed before
		p.memoized = compile(t, true)
	}
	m.load(p.memoized)
	m.memo = memo{active: true, base: pos, points: len(p.memoized.memoExits)}
}
