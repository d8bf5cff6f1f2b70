package regex

// A register holds a group's extent, or two numbers that a loop, look-around or
// call must remember.
type register struct{ start, end int }

// The offsets from program.keep of two more fixed registers.
const (
	frameRegister   = 1 // the current frame's end in frames, and the first free index
	historyRegister = 2 // the length of history, and the depth of calls
)

// An undo is the value that a register had before a write.
type undo struct {
	r   int
	old register
}

type choiceKind uint8

const (
	resumeChoice choiceKind = iota // go to pc at pos
	spanChoice                     // go to pc at the positions before pos, back to floor
	memoChoice                     // the memo point pc, with the key pos, has failed
)

// A choice is a way on that has not been tried yet.
type choice struct {
	kind  choiceKind
	pc    int32
	pos   int
	floor int
	trail int // its height when the choice was made
}

// set writes a register so that backtracking restores it.
func (m *Matcher) set(r int32, value register) {
	m.trail = append(m.trail, undo{int(r), m.registers[r]})
	m.registers[r] = value
}

func (m *Matcher) push(kind choiceKind, pc int32, pos, floor int) {
	m.choices = append(m.choices, choice{kind, pc, pos, floor, len(m.trail)})
}

func (m *Matcher) unwind(height int) {
	for i := len(m.trail) - 1; i >= height; i-- {
		m.registers[m.trail[i].r] = m.trail[i].old
	}
	m.trail = m.trail[:height]
}

// run executes the program from pos, and returns where the match ends, or -1.
// An instruction that succeeds continues the loop; one that fails leaves the
// switch. Every path that can repeat burns fuel.
func (m *Matcher) run(pos int) (int, error) {
	code, s := m.prog.code, m.subject
	m.choices = m.choices[:0]
	for pc := int32(0); ; {
		in := &code[pc]
		pc++
		switch in.op {
		case opMatch:
			return pos, nil
		case opByte:
			if uint(pos) < uint(len(s)) && s[pos] == byte(in.min) {
				pos++
				continue
			}
		case opText:
			if end := pos + len(in.text); end <= len(s) && s[pos] == in.text[0] && string(s[pos:end]) == in.text {
				pos = end
				continue
			}
		case opFolded:
			if end := matchFolded(m.prog.enc, in.ref.chars, s, pos); end >= 0 {
				pos = end
				continue
			}
		case opClass:
			if uint(pos) < uint(len(s)) && in.class.single[s[pos]] {
				pos++
				continue
			}
			if n := in.class.step(s, pos); n > 0 {
				pos += n
				continue
			}
		case opSpan, opGreedySpan:
			floor := pos
			if in.min == 1 && uint(pos) < uint(len(s)) && in.class.single[s[pos]] {
				floor++
			} else if in.min > 0 {
				var count int32
				if floor, count = in.class.runUpTo(s, pos, in.min); count < in.min {
					m.fuel -= int(count)
					break
				}
			}
			end := floor
			if in.max == unbounded {
				end = in.class.run(s, floor)
			} else if in.max > in.min {
				end, _ = in.class.runUpTo(s, floor, in.max-in.min)
			}
			if m.fuel -= end - pos; m.fuel < 0 {
				m.high = max(m.high, end)
			}
			if pos = end; in.op == opGreedySpan && end > floor {
				m.push(spanChoice, pc, end, floor)
			}
			continue
		case opAnchor:
			if m.atAnchor(in, s, pos) {
				continue
			}
		case opJump:
			pc = in.target
			continue
		case opPeek:
			if !in.guard.admits(s, pos) {
				pc = in.target
			}
			continue
		case opSplit:
			if in.guard.admits(s, pos) {
				m.push(resumeChoice, in.target, pos, 0)
			} else {
				pc = in.target
			}
			continue
		case opLoop, opSplitLoop:
			if !in.guard.admits(s, pos) {
				continue
			}
			if in.op == opSplitLoop {
				m.push(resumeChoice, pc, pos, 0)
			}
			pc = in.target
			if m.fuel--; m.fuel < 0 {
				if err := m.checkpoint(pos); err != nil {
					return -1, err
				}
			}
			continue
		case opOpen:
			m.set(in.r, register{pos, -1})
			continue
		case opClose:
			// Undoing opOpen undoes this too.
			m.registers[in.r].end = pos
			continue
		case opMark:
			m.set(in.r, register{pos, len(m.choices)})
			continue
		case opCut:
			height := m.registers[in.r].end
			if m.memo.active {
				m.memo.succeed(m.prog, m.choices[height:], pc-1, pos)
			}
			m.choices = m.choices[:height]
			continue
		case opRewind:
			pos = m.registers[in.r].start
			continue
		case opMemo:
			key := m.memo.key(in.min, pos)
			if m.memo.hasFailed(key) {
				break
			}
			if exit := m.prog.memoExits[in.min]; exit != 0 {
				if end, ok := m.memo.exits[key]; ok {
					pc, pos = exit, end
					continue
				}
			}
			m.push(memoChoice, in.min, key, 0)
			continue
		case opAbsent, opAbsentTry, opAbsentHit:
			var ok bool
			if pc, pos, s, ok = m.absent(in, pc, pos, s); ok {
				continue
			}
		case opFail:
		default:
			if m.fuel--; m.fuel < 0 {
				if err := m.checkpoint(pos); err != nil {
					return -1, err
				}
			}
			if next, end, ok := m.step(in, pc, pos, s); ok {
				pc, pos = next, end
				continue
			}
		}

		if m.fuel--; m.fuel < 0 {
			if err := m.checkpoint(pos); err != nil {
				return -1, err
			}
		}
	backtrack:
		for {
			top := len(m.choices) - 1
			if top < 0 {
				m.unwind(0)
				return -1, nil
			}
			c := &m.choices[top]
			if len(m.trail) > c.trail {
				m.unwind(c.trail)
			}
			switch c.kind {
			case resumeChoice:
				pc, pos = c.pc, c.pos
				m.choices = m.choices[:top]
				break backtrack
			case spanChoice:
				if c.pos = m.giveBack(code[c.pc-1].guard, c.pos, c.floor); c.pos >= 0 {
					pc, pos = c.pc, c.pos
					break backtrack
				}
			case memoChoice:
				m.memo.fail(c.pos)
			}
			m.choices = m.choices[:top]
		}
	}
}

// giveBack returns the last position before pos, and not before floor, at which
// the guard admits the subject; or -1.
func (m *Matcher) giveBack(guard *byteSet, pos, floor int) int {
	s, bytewise := m.subject, m.prog.plan.bytewise
	for pos > floor {
		if bytewise && s[pos-1] < 0x80 {
			pos--
		} else {
			pos = max(floor, previous(m.prog.enc, s, pos))
		}
		if guard.has(s[pos]) {
			return pos
		}
	}
	return -1
}

func (m *Matcher) atAnchor(in *inst, s []byte, pos int) bool {
	enc := m.prog.enc
	switch anchor(in.min) {
	case textStart:
		return pos == 0
	case textEnd:
		return pos == len(s)
	case searchStart:
		return pos == m.origin
	case lineStart:
		// A final newline does not begin another line.
		return pos == 0 || pos < len(s) && m.newlineAt(s, pos-enc.MinLen())
	case lineEnd:
		return pos == len(s) || m.newlineAt(s, pos)
	case lastLineEnd:
		return pos == len(s) || pos+enc.MinLen() == len(s) && m.newlineAt(s, pos)
	}
	var before, after bool
	if pos > 0 {
		if b := s[pos-1]; b < 0x80 && m.prog.plan.bytewise {
			before = in.class.single[b]
		} else {
			before = in.class.step(s, previous(enc, s, pos)) > 0
		}
	}
	if pos < len(s) {
		after = in.class.single[s[pos]] || int(s[pos]) >= in.class.longFrom && in.class.step(s, pos) > 0
	}
	return (before != after) == (anchor(in.min) == wordBoundary)
}

func (m *Matcher) newlineAt(s []byte, pos int) bool {
	if m.prog.plan.bytewise {
		return s[pos] == '\n'
	}
	c, _ := decode(m.prog.enc, s[max(pos, 0):])
	return c == '\n'
}
