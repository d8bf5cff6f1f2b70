// Package transcode converts text between encodings, a piece at a time. It is
// the machinery under String#encode, Encoding::Converter and IO.
//
// A Converter is a pipeline of stages. Most conversions have two, to UTF-8 and
// from it; decorators, which rewrite newlines or escape XML, are stages too:
//
//	EUC-JP --> UTF-8 --> crlf_newline --> UTF-16LE
//
// Each source character goes through the whole pipeline before the next is
// read. So when a stage rejects one, all that came before it has been written
// and nothing after it has been consumed, and the caller can put something in
// its place and carry on.
package transcode

import (
	"fmt"
	"slices"

	"github.com/garv-vm/garv/internal/text/charset"
)

// A Result says why Convert returned.
type Result uint8

const (
	SourceEmpty     Result = iota // all of a partial input was consumed
	Finished                      // all of the input was converted
	DestinationFull               // the limit on the output was reached
	AfterOutput                   // something was written, and StopAfterOutput is set
	InvalidBytes                  // the source is malformed
	Undefined                     // a character has no counterpart
	Incomplete                    // the source ends inside a character
)

// String returns the name of the symbol that Ruby uses for r.
func (r Result) String() string {
	return [...]string{"source_buffer_empty", "finished", "destination_buffer_full", "after_output",
		"invalid_byte_sequence", "undefined_conversion", "incomplete_input"}[r]
}

// Failed reports whether r stands for an error in the source.
func (r Result) Failed() bool { return r >= InvalidBytes }

// Flags configure a Converter. The values are those of the constants of
// Encoding::Converter.
type Flags uint32

const (
	ReplaceInvalid   Flags = 0x2
	InvalidMask      Flags = 0xf
	ReplaceUndefined Flags = 0x20
	HexUndefined     Flags = 0x30 // write &#xE9; for an undefined character
	UndefinedMask    Flags = 0xf0
	UniversalNewline Flags = 0x100
	CRLFNewline      Flags = 0x1000
	CRNewline        Flags = 0x2000
	LFNewline        Flags = 0x4000
	XMLText          Flags = 0x8000
	XMLAttrContent   Flags = 0x10000
	XMLAttrQuote     Flags = 0x100000

	NewlineMask   = UniversalNewline | CRLFNewline | CRNewline | LFNewline
	DecoratorMask = NewlineMask | XMLText | XMLAttrContent | XMLAttrQuote
)

// NoLimit lets Convert write any amount.
const NoLimit = -1

// A Converter holds the state of one conversion.
type Converter struct {
	// StopAfterOutput has Convert return as soon as it has written a character.
	StopAfterOutput bool

	stages      []stage
	flags       Flags
	copiesASCII bool   // every stage leaves ASCII as it is
	replacement []byte // in InsertEncoding; nil for the default
	held        []byte // input consumed but not converted yet
	spill       []byte // output that went past the limit
	flushed     bool
	result      Result
	err         *Error
}

// New returns a converter, or false if there is no way from one encoding to
// the other or the decorators contradict each other.
func New(from, to charset.Encoding, flags Flags) (*Converter, bool) {
	steps := Steps(from, to)
	if steps == nil {
		return nil, false
	}
	return NewPath(steps, flags)
}

// NewPath returns a converter that takes exactly the given steps, and the
// decorators in flags. With no steps it only decorates.
func NewPath(steps []Step, flags Flags) (*Converter, bool) {
	newline := flags & NewlineMask
	if newline&(newline-1) != 0 || flags&XMLText != 0 && flags&XMLAttrContent != 0 {
		return nil, false
	}
	// Decorators work on ASCII, so they run before a step that leaves it behind.
	at := len(steps)
	if at > 0 && steps[at-1].leavesASCII() {
		at--
	}
	c := &Converter{flags: flags, copiesASCII: true}
	for _, step := range slices.Insert(slices.Clone(steps), at, decoratorSteps(flags)...) {
		s, ok := newStage(step)
		if !ok {
			return nil, false
		}
		c.stages = append(c.stages, s)
		c.copiesASCII = c.copiesASCII && step.Decorator == 0 && s.finish == nil &&
			step.From.ASCIICompatible() && step.To.ASCIICompatible() && step.From != charset.StatelessISO2022JP
	}
	return c, true
}

// Path returns the converter's steps.
func (c *Converter) Path() []Step {
	steps := make([]Step, len(c.stages))
	for i := range c.stages {
		steps[i] = c.stages[i].Step
	}
	return steps
}

// Encodings returns the source and destination, or false if c only decorates.
func (c *Converter) Encodings() (from, to charset.Encoding, ok bool) {
	for i := range c.stages {
		if s := &c.stages[i]; s.Decorator == 0 {
			if !ok {
				from = s.From
			}
			to, ok = s.To, true
		}
	}
	return from, to, ok
}

// Flags returns the flags that c was made with.
func (c *Converter) Flags() Flags { return c.flags }

// LastResult returns what Convert last returned.
func (c *Converter) LastResult() Result { return c.result }

// LastError describes the last result if that was a failure, and is otherwise nil.
func (c *Converter) LastError() *Error { return c.err }

// Convert appends at most limit bytes of the conversion of src to dst, and
// returns the number of bytes of src that it consumed. Partial says that more
// input may follow. After a failure the bad bytes have been consumed, and
// Convert can be called again with the rest.
func (c *Converter) Convert(dst, src []byte, limit int, partial bool) (out []byte, n int, r Result) {
	start, end := len(dst), len(dst)+limit
	dst, c.spill = append(dst, c.spill...), nil
	c.err = nil
	for r = SourceEmpty; limit < 0 || len(dst) <= end; {
		if c.StopAfterOutput && len(dst) > start {
			r = AfterOutput
			break
		}
		if c.copiesASCII && !c.StopAfterOutput && limit < 0 && len(c.held) == 0 {
			run := charset.ASCIIPrefix(src[n:])
			dst = append(dst, src[n:n+run]...)
			n += run
		}
		if n == len(src) && len(c.held) == 0 {
			if !partial {
				dst, r = c.flush(dst), Finished
			}
			break
		}
		var used int
		dst, used = c.convertChar(dst, src[n:], partial)
		n += max(used, 0)
		if used < 0 {
			n = len(src)
			break
		}
		if c.err != nil {
			if dst = c.substitute(dst); c.err != nil {
				r = c.err.Result
				break
			}
		}
	}
	if limit >= 0 && len(dst) > end {
		dst, c.spill = dst[:end], slices.Clone(dst[end:])
		if c.err == nil {
			r = DestinationFull
		}
	}
	c.result = r
	return dst, n, r
}

// longestInput bounds what a stage needs to see to decide on one character.
const longestInput = 8

// convertChar converts one character, of held input followed by src. It
// returns how much of src it used, or -1 if it now holds all of src and needs
// more. It reports a failure in c.err.
func (c *Converter) convertChar(dst, src []byte, partial bool) ([]byte, int) {
	if len(c.stages) == 0 {
		return append(dst, src[0]), 1
	}
	in, held := src, len(c.held)
	if held > 0 {
		in = append(c.held, src[:min(len(src), longestInput)]...)
	}
	first := &c.stages[0]
	out, n, r := first.convert(first, first.buffer[:0], in)
	first.buffer = out
	consumed := n
	switch r {
	case Incomplete:
		if n, consumed = len(in), len(in); partial {
			c.held = slices.Clone(in)
			return dst, -1
		}
		c.fail(r, first, in, nil)
	case InvalidBytes:
		n, consumed = first.invalidSpan(in)
		c.fail(r, first, in[:n], in[n:consumed])
	case Undefined:
		c.fail(r, first, in[:n], nil)
	default:
		dst = c.feed(1, dst, out)
	}
	if c.held = nil; n < max(held, consumed) {
		c.held = slices.Clone(in[n:max(held, consumed)])
	}
	return dst, max(consumed-held, 0)
}

// feed passes whole characters through the stages from the ith on.
func (c *Converter) feed(i int, dst, in []byte) []byte {
	if i == len(c.stages) {
		return append(dst, in...)
	}
	s := &c.stages[i]
	for len(in) > 0 && c.err == nil {
		out, n, r := s.convert(s, s.buffer[:0], in)
		if r.Failed() {
			if r != Undefined {
				n = len(in)
			}
			c.fail(r, s, in[:n], nil)
			break
		}
		s.buffer, in = out, in[n:]
		dst = c.feed(i+1, dst, out)
	}
	return dst
}

// flush writes what the stages owe at the end of the input.
func (c *Converter) flush(dst []byte) []byte {
	for i := range c.stages {
		if s := &c.stages[i]; s.finish != nil && !c.flushed {
			dst = c.feed(i+1, dst, s.finish(s, nil))
		}
	}
	c.flushed = true
	return dst
}

func (c *Converter) fail(r Result, s *stage, bad, again []byte) {
	c.err = &Error{Result: r, From: s.From, To: s.To, Bytes: slices.Clone(bad), ReadAgain: slices.Clone(again), converter: c}
}

// substitute makes up for c.err and clears it, if the flags say how.
func (c *Converter) substitute(dst []byte) []byte {
	failure, undefined := c.err, c.flags&UndefinedMask
	var text []byte
	switch {
	case failure.Result != Undefined && c.flags&InvalidMask == ReplaceInvalid,
		failure.Result == Undefined && undefined == ReplaceUndefined:
		text, _ = c.Replacement()
	case failure.Result == Undefined && undefined == HexUndefined:
		unicode, err := Bytes(failure.Bytes, failure.From, charset.UTF8)
		if err != nil {
			return dst
		}
		for _, r := range string(unicode) {
			text = fmt.Appendf(text, "&#x%X;", r)
		}
	default:
		return dst
	}
	c.err = nil
	return c.feed(c.insertPoint(), c.openQuote(dst), text)
}

// openQuote starts an XML attribute whose first text bypasses the decorators.
func (c *Converter) openQuote(dst []byte) []byte {
	for i := range c.stages {
		if s := &c.stages[i]; s.Decorator == XMLAttrQuote && s.state == 0 {
			s.state = '"'
			return c.feed(i+1, dst, []byte{'"'})
		}
	}
	return dst
}

// insertPoint is the first stage that inserted text must go through.
func (c *Converter) insertPoint() int {
	n := len(c.stages)
	if n > 0 && c.stages[n-1].leavesASCII() {
		return n - 1
	}
	return n
}

// InsertEncoding is the encoding that inserted text is converted to first: the
// destination, or the last ASCII-compatible encoding on the way to it.
func (c *Converter) InsertEncoding() charset.Encoding {
	if i := c.insertPoint(); i < len(c.stages) {
		return c.stages[i].From
	}
	_, to, _ := c.Encodings()
	return to
}

func (c *Converter) toInsertEncoding(text []byte, enc charset.Encoding) ([]byte, bool) {
	if _, _, ok := c.Encodings(); !ok {
		return slices.Clone(text), true
	}
	out, err := Bytes(text, enc, c.InsertEncoding())
	return out, err == nil
}

// Insert queues text as the next output. It reports whether text could be converted.
func (c *Converter) Insert(text []byte, enc charset.Encoding) bool {
	text, ok := c.toInsertEncoding(text, enc)
	if ok {
		last := c.err
		c.err = nil
		c.spill = c.feed(c.insertPoint(), c.spill, text)
		ok, c.err = c.err == nil, last
	}
	return ok
}

// Replacement returns the text that stands in for bad input.
func (c *Converter) Replacement() ([]byte, charset.Encoding) {
	switch enc := c.InsertEncoding(); {
	case c.replacement != nil:
		return c.replacement, enc
	case enc == charset.UTF8:
		return []byte("\uFFFD"), enc
	}
	return []byte("?"), charset.USASCII
}

// SetReplacement reports whether text could be converted for the purpose.
func (c *Converter) SetReplacement(text []byte, enc charset.Encoding) bool {
	text, ok := c.toInsertEncoding(text, enc)
	if ok {
		c.replacement = append([]byte{}, text...)
	}
	return ok
}

// PutBack gives up the last n of the bytes that c read beyond an invalid
// sequence, or all of them if there are fewer.
func (c *Converter) PutBack(n int) []byte {
	if c.result != InvalidBytes {
		return nil
	}
	keep := max(len(c.held)-n, 0)
	back := slices.Clone(c.held[keep:])
	c.held = c.held[:keep]
	return back
}

// Bytes converts all of src, and returns a new slice. The error is an *Error
// or a *NotFoundError.
func Bytes(src []byte, from, to charset.Encoding) ([]byte, error) {
	if from == to || to.ASCIICompatible() && from.Scan(src) == charset.SevenBit {
		return slices.Clone(src), nil
	}
	c, ok := New(from, to, 0)
	if !ok {
		return nil, &NotFoundError{From: from.Name(), To: to.Name()}
	}
	out, _, r := c.Convert(make([]byte, 0, len(src)), src, NoLimit, false)
	if r.Failed() {
		return nil, c.err
	}
	return out, nil
}
