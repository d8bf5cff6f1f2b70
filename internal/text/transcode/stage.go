package transcode

import (
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/garv-vm/garv/internal/text/charset"
)

// A Step is one part of a conversion: a decorator, or else a direct conversion.
type Step struct {
	From, To  charset.Encoding
	Decorator Flags
}

func (s Step) leavesASCII() bool { return s.Decorator == 0 && !s.To.ASCIICompatible() }

// A stage carries out a Step.
type stage struct {
	Step
	// convert appends the first character of src, and returns its length. Any
	// Result that is not a failure means success.
	convert func(s *stage, dst, src []byte) ([]byte, int, Result)
	finish  func(s *stage, dst []byte) []byte // nil if the stage has no state
	source  charset.Encoding                  // the byte structure of the input
	state   rune
	kana    byte // see widenKana
	buffer  []byte
}

// Neighbor returns the encoding that e converts to directly on its way to
// UTF-8. For an encoding that is not ASCII-compatible, it is one that is.
func Neighbor(e charset.Encoding) (charset.Encoding, bool) {
	switch e {
	case charset.ISO2022JP:
		return charset.StatelessISO2022JP, true
	case charset.StatelessISO2022JP:
		return charset.EUCJP, true
	case charset.ISO2022JPKDDI:
		return charset.StatelessISO2022JPKDDI, true
	case charset.StatelessISO2022JPKDDI, charset.SJISKDDI:
		return charset.UTF8KDDI, true
	case charset.SJISDoCoMo:
		return charset.UTF8DoCoMo, true
	case charset.SJISSoftBank:
		return charset.UTF8SoftBank, true
	case charset.CP50220, charset.CP50221:
		return charset.CP51932, true
	case charset.IBM037:
		return charset.ISO8859_1, true
	case charset.UTF16, charset.UTF32:
		return charset.UTF8, true
	}
	return charset.UTF8, e != charset.UTF8 && (codecFor(e) != nil || hasTable(e.Name()))
}

// Steps returns the shortest way between two encodings, or nil. Neighbor makes
// the encodings a tree with UTF-8 at its root.
func Steps(from, to charset.Encoding) []Step {
	up, down := toRoot(from), toRoot(to)
	if from == to || up == nil || down == nil {
		return nil
	}
	for len(up) > 1 && len(down) > 1 && (up[len(up)-2] == down[len(down)-2]) {
		up, down = up[:len(up)-1], down[:len(down)-1]
	}
	down = down[:len(down)-1]
	if len(up) > 1 && len(down) > 0 && isShortCut(up[len(up)-2], down[len(down)-1]) {
		up = up[:len(up)-1]
	}
	slices.Reverse(down)
	chain := append(up, down...)
	steps := make([]Step, len(chain)-1)
	for i := range steps {
		steps[i] = Step{From: chain[i], To: chain[i+1]}
	}
	return steps
}

// isShortCut reports whether two encodings next to the root convert to each other directly.
func isShortCut(a, b charset.Encoding) bool { return isJISPair(a, b) || isCarrierPair(a, b) }

func toRoot(e charset.Encoding) []charset.Encoding {
	chain := []charset.Encoding{e}
	for e != charset.UTF8 {
		var ok bool
		if e, ok = Neighbor(e); !ok {
			return nil
		}
		chain = append(chain, e)
	}
	return chain
}

func newStage(step Step) (stage, bool) {
	s := stage{Step: step, source: step.From}
	switch from, to := step.From, step.To; {
	case step.Decorator != 0:
		s.convert, s.finish = decorate, finishDecorating
	case from == charset.UTF16 || from == charset.UTF32:
		s.convert, s.source = fromByteOrderMarked, bigEndian(from)
	case to == charset.UTF16 || to == charset.UTF32:
		s.convert = toByteOrderMarked
	case from == charset.UTF8MAC:
		s.convert, s.finish = compose, finishComposing
	case to == charset.UTF8MAC:
		s.convert = decompose
	case from == charset.IBM037 || to == charset.IBM037:
		s.convert = convertEBCDIC
	case from.Dummy():
		s.convert = fromISO2022
	case to.Dummy():
		s.convert, s.finish = toISO2022, finishISO2022
	case !from.Unicode() && !to.Unicode():
		s.convert = convertJIS
	default:
		if m, ok := mappingFor(from, to); ok {
			s.convert = m.convert
			break
		}
		decoder, encoder := codecFor(from), codecFor(to)
		if decoder == nil || encoder == nil {
			return s, false
		}
		s.convert = func(s *stage, dst, src []byte) ([]byte, int, Result) {
			return s.recode(decoder, encoder, dst, src)
		}
	}
	return s, true
}

// next returns the length of the first character of src, or a failure.
func (s *stage) next(src []byte) (int, Result) {
	switch n := charLen(s.source, src); {
	case n > 0:
		return n, Finished
	case n < 0, len(src) < s.source.MinLen():
		return 0, Incomplete
	}
	return 0, InvalidBytes
}

// recode converts one character by way of Unicode.
func (s *stage) recode(decoder, encoder codec, dst, src []byte) ([]byte, int, Result) {
	n, result := s.next(src)
	if result.Failed() {
		return dst, n, result
	}
	r, ok := decoder.decode(src[:n])
	if ok {
		dst, ok = encoder.encode(dst, r)
	}
	if !ok {
		return dst, n, Undefined
	}
	return dst, n, Finished
}

// invalidSpan returns the length of the invalid sequence that src begins with,
// and how many bytes it takes to see that it is invalid.
func (s *stage) invalidSpan(src []byte) (bad, read int) {
	unit := s.source.MinLen()
	for read = 1; read < len(src); read++ {
		if s.From.Dummy() && unit == 1 {
			probe := *s
			if _, _, r := s.convert(&probe, nil, src[:read]); r != Incomplete {
				break
			}
		} else if charLen(s.source, src[:read]) >= 0 {
			break
		}
	}
	if read <= unit {
		return unit, unit
	}
	return (read - 1) / unit * unit, read
}

func bigEndian(e charset.Encoding) charset.Encoding {
	if e == charset.UTF16 {
		return charset.UTF16BE
	}
	return charset.UTF32BE
}

const byteOrderMark = 0xfeff

// fromByteOrderMarked reads UTF-16 or UTF-32, whose first character gives the
// order of the bytes.
func fromByteOrderMarked(s *stage, dst, src []byte) ([]byte, int, Result) {
	if s.state != 0 {
		return s.recode(unicodeCodec(s.source), unicodeCodec(charset.UTF8), dst, src)
	}
	if len(src) < s.source.MinLen() {
		return dst, 0, Incomplete
	}
	for _, order := range [...]charset.Encoding{s.source, s.source + 1} {
		if c, n := order.Decode(src); c == byteOrderMark {
			s.source, s.state = order, byteOrderMark
			return dst, n, Finished
		}
	}
	return dst, 0, InvalidBytes
}

func toByteOrderMarked(s *stage, dst, src []byte) ([]byte, int, Result) {
	if s.state == 0 && charset.UTF8.PreciseLen(src) > 0 {
		s.state = byteOrderMark
		dst, _ = bigEndian(s.To).Append(dst, byteOrderMark)
	}
	return s.recode(unicodeCodec(charset.UTF8), unicodeCodec(bigEndian(s.To)), dst, src)
}

// compose reads UTF8-MAC. It keeps the last character in s.state, since the
// next may combine with it.
func compose(s *stage, dst, src []byte) ([]byte, int, Result) {
	n, result := s.next(src)
	if result.Failed() {
		return dst, n, result
	}
	r, _ := utf8.DecodeRune(src)
	if s.state != 0 {
		if both := []rune(norm.NFC.String(string([]rune{s.state, r}))); len(both) == 1 && endsWith(both[0], r) {
			s.state = both[0]
			return dst, n, Finished
		}
	}
	if dst = finishComposing(s, dst); r == 0 {
		dst = append(dst, 0)
	}
	s.state = r
	return dst, n, Finished
}

// endsWith reports whether mark comes last when r is decomposed. UTF8-MAC neither reorders marks nor replaces them.
func endsWith(r, mark rune) bool {
	return decomposes(r) && strings.HasSuffix(norm.NFD.String(string(r)), string(mark))
}

func finishComposing(s *stage, dst []byte) []byte {
	if s.state != 0 {
		dst, s.state = utf8.AppendRune(dst, s.state), 0
	}
	return dst
}

// decomposes reports whether macOS file names hold r in decomposed form.
func decomposes(r rune) bool {
	const whole = "\u0390\u03b0\u1f71\u1f73\u1f75\u1f77\u1f79\u1f7b\u1f7d\u1fbb\u1fc9\u1fcb\u1fdb\u1feb\u1fee\u1ff9\u1ffb"
	if 0x1b00 <= r && r < 0x1b80 || strings.ContainsRune(whole, r) { // Balinese is later than Apple's table
		return false
	}
	return r < 0x2000 || 0x3000 <= r && r < 0xd800 || 0xfb00 <= r && r <= 0xffff
}

func decompose(s *stage, dst, src []byte) ([]byte, int, Result) {
	n, result := s.next(src)
	if r, _ := utf8.DecodeRune(src); n > 1 && decomposes(r) {
		return append(dst, norm.NFD.Bytes(src[:n])...), n, result
	}
	return append(dst, src[:n]...), n, result
}
