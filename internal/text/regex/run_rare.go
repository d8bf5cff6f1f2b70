package regex

import (
	"bytes"
	"slices"
)

// A pastCapture is one match of a group, kept for \k<name+level>.
type pastCapture struct {
	group, depth int
	extent       register
}

// step executes the instructions that are too rare to earn a place in run. It
// returns the next pc and position, or false to backtrack.
func (m *Matcher) step(in *inst, pc int32, pos int, s []byte) (int32, int, bool) {
	p := m.prog
	switch in.op {
	case opGrapheme:
		if pos >= len(s) {
			return 0, 0, false
		}
		pos += graphemeLen(p.enc, s[pos:])
	case opKeep:
		m.set(int32(p.keep), register{pos, pos})
	case opCloseFrom:
		extent := register{m.registers[in.min].start, pos}
		m.set(in.r, extent)
		if p.leveled {
			r := int32(p.keep + historyRegister)
			length, depth := m.registers[r].start, m.registers[r].end
			m.history = append(m.history[:length], pastCapture{int(in.r), depth, extent})
			m.set(r, register{length + 1, depth})
		}
	case opBackref:
		pos = m.backref(in.ref, s, pos)
		return pc, pos, pos >= 0
	case opIfGroup:
		if m.registers[in.ref.refs[0]].end < 0 {
			pc = in.target
		}
	case opStepBack:
		for range in.min {
			if pos == 0 {
				return 0, 0, false
			}
			pos = previous(p.enc, s, pos)
		}
	case opRound:
		m.set(in.r, register{pos, len(m.trail)})
	case opIfEmpty:
		if round := m.registers[in.r]; round.start == pos {
			return m.afterEmptyRound(in, pc, pos, m.trail[round.end:])
		}
	case opResetCount:
		m.set(in.r, register{})
	case opCount:
		return m.count(in, pc, pos), pos, true
	case opCall:
		m.call(in, pc)
		pc = in.target
	case opReturn:
		pc = m.leave(in)
	}
	return pc, pos, true
}

// afterEmptyRound decides on a loop whose body has just matched nothing. That
// ends the loop, unless the round changed a capture: the next round may then go
// differently. The first undo of a group holds what it was before the round.
func (m *Matcher) afterEmptyRound(in *inst, pc int32, pos int, writes []undo) (int32, int, bool) {
	if in.ref == nil {
		return in.target, pos, true
	}
	moved := false
	for _, g := range in.ref.refs {
		i := slices.IndexFunc(writes, func(u undo) bool { return u.r == g })
		if i < 0 {
			continue
		}
		if old := writes[i].old; old.end < 0 || old.start != old.end {
			return pc, pos, true
		} else if old.end != pos {
			moved = true
		}
	}
	return in.target, pos, !moved
}

// count begins a round of a counted loop or leaves it, and returns the next pc.
func (m *Matcher) count(in *inst, pc int32, pos int) int32 {
	rounds := m.registers[in.r].start
	optional := rounds >= int(in.min)
	if rounds >= int(in.max) {
		return in.target
	}
	if optional && !in.lazy {
		m.push(resumeChoice, in.target, pos, 0)
	}
	m.set(in.r, register{start: rounds + 1})
	if optional && in.lazy {
		m.push(resumeChoice, pc, pos, 0)
		return in.target
	}
	return pc
}

// call pushes a frame: the subroutine's registers, since it may be running
// already, then the return address and the caller's frame. Returning does not
// free a frame, because backtracking may go back into the call.
func (m *Matcher) call(in *inst, pc int32) {
	r := int32(m.prog.keep + frameRegister)
	caller, free := m.registers[r].start, m.registers[r].end
	m.frames = append(append(m.frames[:free], m.registers[in.min:in.max]...), register{int(pc), caller})
	m.set(r, register{len(m.frames), len(m.frames)})
	m.addDepth(1)
}

func (m *Matcher) leave(in *inst) (pc int32) {
	r := int32(m.prog.keep + frameRegister)
	frame := m.frames[:m.registers[r].start]
	link := frame[len(frame)-1]
	for i, saved := range frame[len(frame)-1-int(in.max-in.min) : len(frame)-1] {
		m.set(in.min+int32(i), saved)
	}
	m.set(r, register{link.end, m.registers[r].end})
	m.addDepth(-1)
	return int32(link.start)
}

func (m *Matcher) addDepth(n int) {
	if r := int32(m.prog.keep + historyRegister); m.prog.leveled {
		m.set(r, register{m.registers[r].start, m.registers[r].end + n})
	}
}

// backref matches the text of a group again, and returns its end, or -1.
func (m *Matcher) backref(ref *node, s []byte, pos int) int {
	if ref.leveled {
		state := m.registers[m.prog.keep+historyRegister]
		for _, past := range slices.Backward(m.history[:state.start]) {
			m.fuel--
			if past.depth == state.end+ref.level && slices.Contains(ref.refs, past.group) {
				return m.matchAgain(past.extent, ref.fold, s, pos)
			}
		}
		return -1
	}
	for _, g := range slices.Backward(ref.refs) {
		if end := m.matchAgain(m.registers[g], ref.fold, s, pos); end >= 0 {
			return end
		}
	}
	return -1
}

func (m *Matcher) matchAgain(extent register, ignoreCase bool, s []byte, pos int) int {
	if extent.end < extent.start || extent.end < 0 || extent.end-extent.start > len(s)-pos {
		return -1
	}
	enc, want := m.prog.enc, m.subject[extent.start:extent.end]
	m.fuel -= len(want) / 16
	if bytes.HasPrefix(s[pos:], want) {
		return pos + len(want)
	}
	if !ignoreCase {
		return -1
	}
	for len(want) > 0 {
		if pos == len(s) {
			return -1
		}
		a, n := decode(enc, want)
		b, k := decode(enc, s[pos:])
		if fold(enc, a) != fold(enc, b) {
			return -1
		}
		want, pos = want[n:], pos+k
	}
	return pos
}

// absent executes (?~x), which matches any text that holds no match of x. It
// tries x at each position in turn, on a subject cut short at the limit found so
// far, and each match lowers the limit. Then it offers every end from the limit
// back to the start, like a greedy span.
//
//	r    the start, and the subject's length outside the operator
//	r+1  the limit; written without an undo, as it must outlive backtracking
//	r+2  the height of the choice stack during a try, and its position
func (m *Matcher) absent(in *inst, pc int32, pos int, s []byte) (int32, int, []byte, bool) {
	enc := m.prog.enc
	limit := &m.registers[in.r+1].start
	switch in.op {
	case opAbsent:
		m.set(in.r, register{pos, len(s)})
		m.set(in.r+1, register{start: len(s)})
		return pc, pos, s, true
	case opAbsentHit:
		try := m.registers[in.r+2]
		switch {
		case pos > try.end:
			*limit = previous(enc, s, pos)
		case pos > m.registers[in.r].start:
			*limit = pos
		default:
			*limit = -1
		}
		m.choices = m.choices[:try.start]
		return pc, pos, s, false
	}
	start := m.registers[in.r].start
	s = m.subject[:m.registers[in.r].end]
	if pos < *limit {
		m.push(resumeChoice, pc-1, pos+enc.CharLen(s[pos:]), 0)
		m.set(in.r+2, register{len(m.choices), pos})
		return pc, pos, s[:*limit], true
	}
	if *limit < start {
		return pc, pos, s, false
	}
	m.push(spanChoice, in.target, *limit, start)
	return in.target, *limit, s, true
}
