package regex

import (
	"bytes"
	"errors"
	"slices"

	"github.com/garv-vm/garv/internal/text/charset"
)

// A Subject is the text to search. The caller has checked that its encoding is
// compatible with the regexp's.
type Subject struct {
	Bytes    []byte
	Encoding charset.Encoding
	// ASCII says that the bytes are known to be seven-bit, which is faster.
	ASCII bool
}

// A Matcher holds the stacks that matching needs, so that they are allocated
// once. The zero value is ready to use, with any Regexp, by one goroutine.
//
// Its methods return the byte offsets at which the match and then each group
// start and end, with -1 for a group that took no part; or nil if there is no
// match. The slice is valid until the Matcher's next use.
type Matcher struct {
	// Poll, if set, is called every few microseconds of a long search. An error
	// from it ends the search, and is returned. Poll may use the Matcher.
	Poll func() error

	prog    *program
	subject []byte
	origin  int // where \G matches

	registers []register
	choices   []choice
	trail     []undo
	frames    []register // of subroutine calls
	history   []pastCapture
	groups    []int

	fuel      int // work left until the next checkpoint
	work      int // checkpoints passed
	low, high int // the extent of the positions seen at checkpoints
	memo      memo
}

// ErrTooDeep ends a search whose stacks have outgrown maxStack.
var ErrTooDeep = errors.New("match-stack limit over")

// errRunaway asks for the attempt to be repeated with the memoised program.
var errRunaway = errors.New("runaway search")

const (
	fuelPerCheckpoint = 1 << 12
	maxStack          = 1 << 26 // entries
	maxKeptStack      = 1 << 16 // entries that stay allocated between searches
)

// Search finds the first match that starts at or after the byte offset from,
// which must be the start of a character. \G matches at from.
func (m *Matcher) Search(re *Regexp, subject Subject, from int) ([]int, error) {
	if ok, err := m.begin(re, subject, from); !ok {
		return nil, err
	}
	p, s := m.prog, subject.Bytes
	switch plan := &p.plan; {
	case plan.exact:
		i := bytes.Index(s[from:], plan.literal)
		if i < 0 {
			return nil, nil
		}
		m.groups = append(m.groups[:0], from+i, from+i+len(plan.literal))
		return m.groups, nil
	case plan.anchored && plan.anchor != lineStart:
		return m.finish(m.attempt(from))
	case len(s)-from > plan.tail && plan.tail != unbounded:
		from = max(from, p.enc.CharStart(s, len(s)-plan.tail))
	}
	literalAt := -1
	for pos := from; ; {
		if pos = p.candidate(s, pos, &literalAt); pos < 0 {
			return m.finish(false, nil)
		}
		if found, err := m.attempt(pos); found || err != nil || pos == len(s) {
			return m.finish(found, err)
		}
		if p.plan.leading != nil {
			if end := p.plan.leading.run(s, pos); end > pos {
				pos = end
				continue
			}
		}
		if s[pos] < 0x80 && p.plan.bytewise {
			pos++
		} else {
			pos += p.enc.CharLen(s[pos:])
		}
	}
}

// SearchBackward finds the last match that starts at or before from.
func (m *Matcher) SearchBackward(re *Regexp, subject Subject, from int) ([]int, error) {
	if ok, err := m.begin(re, subject, from); !ok {
		return nil, err
	}
	p, s := m.prog, subject.Bytes
	for pos := from; ; pos = previous(p.enc, s, pos) {
		if first := p.plan.first; first == nil || pos == len(s) || first[s[pos]] {
			if found, err := m.attempt(pos); found || err != nil {
				return m.finish(found, err)
			}
		}
		if pos == 0 {
			return m.finish(false, nil)
		}
	}
}

// CannotStartWith reports whether it is known that no match in an ASCII subject starts with the byte b.
func (re *Regexp) CannotStartWith(b byte) bool {
	if len(re.programs) == 0 || re.programs[0].enc != re.enc {
		return false
	}
	first := re.programs[0].plan.first
	return first != nil && !first[b]
}

// MatchAt matches only at the byte offset at. The pattern still sees the bytes
// before it: to hide them, as StringScanner does, pass a shorter subject.
func (m *Matcher) MatchAt(re *Regexp, subject Subject, at int) ([]int, error) {
	if ok, err := m.begin(re, subject, at); !ok {
		return nil, err
	}
	if first := m.prog.plan.first; first != nil && at < len(subject.Bytes) && !first[subject.Bytes[at]] {
		return nil, nil
	}
	return m.finish(m.attempt(at))
}

// begin readies m for a search, and reports whether there is any to do.
func (m *Matcher) begin(re *Regexp, subject Subject, from int) (bool, error) {
	p, err := re.program(subject.Encoding, subject.ASCII)
	if err != nil || from < 0 || from > len(subject.Bytes) {
		return false, err
	}
	m.subject, m.origin = subject.Bytes, from
	m.fuel, m.work, m.low, m.high = fuelPerCheckpoint, 0, from, from
	m.load(p)
	return true, nil
}

func (m *Matcher) load(p *program) {
	m.prog = p
	m.registers = slices.Grow(m.registers[:0], p.registers)[:p.registers]
	for i := range p.keep + 1 {
		m.registers[i] = register{-1, -1}
	}
	m.registers[p.keep+frameRegister] = register{}
	m.registers[p.keep+historyRegister] = register{}
	m.trail = m.trail[:0]
}

// attempt runs the program at one position. A failure leaves the registers as
// they were.
func (m *Matcher) attempt(pos int) (bool, error) {
	end, err := m.run(pos)
	if err == errRunaway {
		m.startMemo(pos)
		end, err = m.run(pos)
	}
	if end < 0 {
		return false, err
	}
	if kept := m.registers[m.prog.keep].start; kept >= 0 {
		pos = min(kept, end)
	}
	m.registers[0] = register{pos, end}
	return true, nil
}

func (m *Matcher) finish(found bool, err error) ([]int, error) {
	m.subject = nil
	if m.work > 0 {
		m.memo = memo{}
		if cap(m.choices)+cap(m.trail)+cap(m.frames)+cap(m.history) > maxKeptStack {
			m.choices, m.trail, m.frames, m.history = nil, nil, nil, nil
		}
	}
	if !found {
		return nil, err
	}
	groups := m.groups[:0]
	for _, r := range m.registers[:m.prog.keep] {
		if r.end < 0 {
			r.start = -1
		}
		groups = append(groups, r.start, r.end)
	}
	m.groups = groups
	return groups, nil
}

// checkpoint is reached after each fuelPerCheckpoint of work. It polls, and
// notices a search that costs too much for the stretch of text it has covered.
func (m *Matcher) checkpoint(pos int) error {
	m.work += 1 - m.fuel/fuelPerCheckpoint
	m.fuel = fuelPerCheckpoint
	if len(m.choices)+len(m.trail)+len(m.frames) > maxStack {
		return ErrTooDeep
	}
	if m.Poll != nil {
		// Poll may run Ruby code, which finds the Matcher unused.
		paused := *m
		*m = Matcher{Poll: m.Poll}
		err := paused.Poll()
		if *m = paused; err != nil {
			return err
		}
	}
	m.low, m.high = min(m.low, pos), max(m.high, pos)
	p := m.prog
	if !m.memo.active && !p.readsBack && p.called == nil &&
		int64(m.work)*fuelPerCheckpoint > int64(m.high-m.low+64)*int64(16+2*len(p.code)) {
		return errRunaway
	}
	return nil
}
