package regex

import (
	"bytes"
	"unicode/utf8"

	"github.com/garv-vm/garv/internal/text/charset"
)

type opcode uint8

// In these descriptions, r is the instruction's register.
const (
	opMatch      opcode = iota // succeed
	opFail                     // backtrack
	opByte                     // match the byte min
	opText                     // match text
	opFolded                   // match chars, ignoring case
	opClass                    // match a member of class
	opSpan                     // match min to max members of class, for good
	opGreedySpan               // the same, but give them back while what follows fails
	opGrapheme                 // match a grapheme cluster
	opAnchor                   // test the anchor min; class holds the word characters
	opJump                     // go to target
	opPeek                     // go on if guard admits what comes next, else to target
	opSplit                    // the same, and on failure try target too
	opLoop                     // go to target if guard admits what comes next
	opSplitLoop                // the same, and on failure go on from here too
	opOpen                     // r = (pos, unset)
	opClose                    // r's end = pos
	opCloseFrom                // r = (register min's start, pos), for a called group
	opKeep                     // the match starts here
	opBackref                  // match the text of one of ref's groups
	opIfGroup                  // go to target unless one of ref's groups has matched
	opMark                     // r = (pos, height of the choice stack)
	opCut                      // drop the choices made since mark r
	opRewind                   // return to the position of mark r
	opStepBack                 // move back min characters
	opRound                    // r = (pos, height of the trail): a loop's body begins
	opIfEmpty                  // go to target if the round r consumed nothing
	opResetCount               // r = 0
	opCount                    // begin another round of a counted loop, or leave for target
	opCall                     // run the subroutine at target, saving registers min to max
	opReturn                   // return from it
	opAbsent                   // begin (?~...), with registers r to r+2
	opAbsentTry                // try its body here, or go to target when all places are tried
	opAbsentHit                // its body matched, which limits how far it reaches
	opMemo                     // fail if memo point min has failed here before
)

// An inst is one instruction of a program.
type inst struct {
	op       opcode
	lazy     bool
	r        int32
	target   int32
	min, max int32
	class    *class
	guard    *byteSet
	text     string
	ref      *node
}

// A program is a pattern compiled for subjects of one encoding.
type program struct {
	*tree     // once compiled, only its outline
	of        *Regexp
	code      []inst
	registers int
	// keep is the register that holds the start of the match. Those after it
	// are frameRegister and historyRegister.
	keep int
	// memoExits has an entry for each memo point: the pc of the opCut that
	// ends the atomic group it lies in, or 0 if success is not remembered.
	memoExits []int32
	memoized  *program // compiled when a search first runs away
	plan      plan
}

// A class is a set prepared for matching.
type class struct {
	// single[b] is true if the byte b is a whole character and a member.
	single [256]bool
	// Bytes from longFrom up begin characters that must be looked up in long.
	// It is 256 if there are none.
	longFrom int
	long     set
	// stop is the one byte that is not a member, or else -1.
	stop int
	enc  charset.Encoding
}

func newClass(enc charset.Encoding, s set) *class {
	c := &class{longFrom: 256, stop: -1, enc: enc}
	single := uint32(singleBytes(enc))
	for _, r := range s {
		for b := r.low; b <= r.high && b < single; b++ {
			c.single[b] = true
		}
		if r.high >= single {
			c.longFrom, c.long = int(single), s
		}
	}
	if len(s) == 2 && s[0].low == 0 && s[1].high == maxCode && s[0].high+2 == s[1].low &&
		s[1].low <= utf8.RuneSelf && (enc.SingleByte() || enc.LikeUTF8()) {
		c.stop = int(s[0].high + 1)
	}
	return c
}

// step returns the length of the member at s[pos], or 0 if there is none.
func (c *class) step(s []byte, pos int) int {
	if pos >= len(s) {
		return 0
	}
	if c.single[s[pos]] {
		return 1
	}
	if int(s[pos]) >= c.longFrom {
		if char, n := decode(c.enc, s[pos:]); c.long.has(char) {
			return n
		}
	}
	return 0
}

// run returns the end of the run of members that starts at pos.
func (c *class) run(s []byte, pos int) int {
	if c.stop >= 0 {
		if i := bytes.IndexByte(s[pos:], byte(c.stop)); i >= 0 {
			return pos + i
		}
		return len(s)
	}
	for {
		for uint(pos) < uint(len(s)) && c.single[s[pos]] {
			pos++
		}
		if uint(pos) >= uint(len(s)) || int(s[pos]) < c.longFrom {
			return pos
		}
		n := c.step(s, pos)
		if n == 0 {
			return pos
		}
		pos += n
	}
}

// runUpTo passes over at most limit members, and returns their end and number.
func (c *class) runUpTo(s []byte, pos int, limit int32) (end int, count int32) {
	for ; count < limit && pos < len(s); count++ {
		if c.single[s[pos]] {
			pos++
		} else if n := c.step(s, pos); n > 0 {
			pos += n
		} else {
			break
		}
	}
	return pos, count
}
