package transcode

import "github.com/garv-vm/garv/internal/text/charset"

// EUC-JP, Shift_JIS and ISO-2022-JP arrange the same grid of 94 rows and 94
// cells, JIS X 0208, so they convert to each other by arithmetic. EUC-JP is the
// common form here: its two bytes are 0xA0 plus the row and the cell.

const (
	kanaPrefix     = 0x8e // of half-width katakana in EUC-JP
	kanjiPrefix    = 0x92 // of JIS X 0208-1983 in stateless-ISO-2022-JP
	oldKanjiPrefix = 0x90 // of JIS X 0208-1978
	escape         = 0x1b
	shiftOut       = 0x0e
	shiftIn        = 0x0f
	modeASCII      = 0
	modeKana       = 'I'
	modeOldKanji   = '@'
	modeKanji      = 'B'
)

func isJISPair(a, b charset.Encoding) bool {
	return a == charset.EUCJP && b == charset.ShiftJIS || a == charset.ShiftJIS && b == charset.EUCJP
}

// isCarrierPair reports whether both are the UTF-8 of a mobile carrier. Their emoji map to each other directly.
func isCarrierPair(a, b charset.Encoding) bool { return isCarrier(a) && isCarrier(b) }

func isCarrier(e charset.Encoding) bool {
	return e == charset.UTF8DoCoMo || e == charset.UTF8KDDI || e == charset.UTF8SoftBank
}

// shiftsMode reports whether ISO-2022-JP keeps a byte for itself.
func shiftsMode(c byte) bool { return c == escape || c == shiftIn || c == shiftOut }

// appendEUC appends a Shift_JIS character as EUC-JP.
func appendEUC(dst, char []byte) ([]byte, bool) {
	switch c := char[0]; {
	case c < 0x80:
		return append(dst, c), true
	case len(char) == 1:
		return append(dst, kanaPrefix, c), true
	case c >= 0xf0:
		return dst, false
	}
	row, cell := (char[0]&0x3f)*2-1, char[1]-0x3f
	if char[1] > 0x7f {
		cell--
	}
	if cell > 94 {
		row, cell = row+1, cell-94
	}
	return append(dst, 0xa0+row, 0xa0+cell), true
}

// appendShiftJIS appends an EUC-JP character as Shift_JIS.
func appendShiftJIS(dst, char []byte) ([]byte, bool) {
	switch {
	case len(char) == 1, char[0] == kanaPrefix && char[1] <= 0xdf:
		return append(dst, char[len(char)-1]), true
	case char[0] < 0xa1:
		return dst, false
	}
	row, cell := char[0]-0xa0, char[1]-0xa0
	lead := 0x80 + (row+1)/2
	if lead >= 0xa0 {
		lead += 0x40
	}
	if row%2 == 0 {
		cell += 94
	}
	if cell += 0x3f; cell >= 0x7f {
		cell++
	}
	return append(dst, lead, cell), true
}

// convertJIS converts between EUC-JP and Shift_JIS or stateless-ISO-2022-JP.
func convertJIS(s *stage, dst, src []byte) ([]byte, int, Result) {
	n, result := s.next(src)
	if result.Failed() {
		return dst, n, result
	}
	char, ok := src[:n], true
	switch {
	case s.From == charset.ShiftJIS:
		dst, ok = appendEUC(dst, char)
	case s.To == charset.ShiftJIS:
		dst, ok = appendShiftJIS(dst, char)
	case shiftsMode(char[0]):
		ok = false
	case n == 1:
		dst = append(dst, char...)
	case s.From == charset.EUCJP && char[0] > 0xa0:
		dst = append(append(dst, kanjiPrefix), char...)
	case char[0] == kanjiPrefix || char[0] == oldKanjiPrefix:
		dst = append(dst, char[1:]...)
	default:
		ok = false
	}
	if !ok {
		return dst, n, Undefined
	}
	return dst, n, Finished
}

// fromISO2022 reads one escape sequence, which sets the mode, or one character.
func fromISO2022(s *stage, dst, src []byte) ([]byte, int, Result) {
	microsoft := s.To == charset.CP51932
	switch c := src[0]; {
	case c == escape:
		switch sequence := string(src[1:min(len(src), 3)]); {
		case sequence == "(B" || sequence == "(J":
			s.state = modeASCII
		case sequence == "$B" || sequence == "$@" || sequence == "(I" && microsoft:
			s.state = rune(src[2])
		case sequence == "" || sequence == "(" || sequence == "$":
			return dst, 0, Incomplete
		default:
			return dst, 0, InvalidBytes
		}
		return dst, 3, Finished
	case microsoft && c == shiftOut:
		s.state = modeKana
		return dst, 1, Finished
	case microsoft && c == shiftIn:
		s.state = modeASCII
		return dst, 1, Finished
	case microsoft && (s.state == modeKana && 0x21 <= c && c <= 0x5f || 0xa1 <= c && c <= 0xdf):
		return append(dst, kanaPrefix, c|0x80), 1, Finished
	case c >= 0x80 || c == shiftIn || c == shiftOut:
		return dst, 0, InvalidBytes
	case s.state == modeASCII:
		return append(dst, c), 1, Finished
	case c <= ' ' || c > '~' || microsoft && !inMicrosoftRows(c):
		return dst, 0, InvalidBytes
	case len(src) < 2:
		return dst, 0, Incomplete
	case src[1] <= ' ' || src[1] > '~':
		return dst, 0, InvalidBytes
	case microsoft:
	case s.state == modeOldKanji:
		dst = append(dst, oldKanjiPrefix)
	default:
		dst = append(dst, kanjiPrefix)
	}
	return append(dst, src[0]|0x80, src[1]|0x80), 2, Finished
}

func inMicrosoftRows(c byte) bool {
	return c <= 0x28 || c == 0x2d || 0x30 <= c && c <= 0x74 || 0x79 <= c && c <= 0x7c
}

func toISO2022(s *stage, dst, src []byte) ([]byte, int, Result) {
	n, result := s.next(src)
	if result.Failed() {
		return dst, n, result
	}
	char, mode := src[:n], rune(modeKanji)
	if s.To == charset.CP50220 {
		var isKana bool
		if dst, isKana = s.widenKana(dst, char); isKana {
			return dst, n, Finished
		}
	}
	switch c := char[0]; {
	case shiftsMode(c):
		return dst, n, Undefined
	case c < 0x80:
		mode = modeASCII
	case c == kanjiPrefix:
		char = char[1:]
	case c == oldKanjiPrefix:
		char, mode = char[1:], modeOldKanji
	case c == kanaPrefix && s.From == charset.CP51932:
		char, mode = char[1:], modeKana
	case c < 0xa1:
		return dst, n, Undefined
	}
	dst = s.enterMode(dst, mode)
	for _, c := range char {
		dst = append(dst, c&0x7f)
	}
	return dst, n, Finished
}

func finishISO2022(s *stage, dst []byte) []byte { return s.enterMode(s.writeKana(dst, 0), modeASCII) }

// wideKana holds the two bytes of JIS X 0208 for each half-width katakana, from 0xA1 on.
const wideKana = "!#!V!W!\"!&%r%!%#%%%'%)%c%e%g%C!<%\"%$%&%(%*%+%-%/%1%3%5%7%9%;%=%?%A%D%F%H%J%K%L%M%N%O%R%U%X%[%^%_%`%a%b%d%f%h%i%j%k%l%m%o%s!+!,"

// widenKana handles char if it is a half-width katakana, which CP50220 lacks.
// Each waits in s.kana, since a sound mark after it makes one character with it.
func (s *stage) widenKana(dst, char []byte) (_ []byte, isKana bool) {
	const voiced, semiVoiced = 0xde, 0xdf
	if char[0] != kanaPrefix || char[1] > semiVoiced {
		return s.writeKana(dst, 0), false
	}
	kaToTo, haToHo := 0xb6 <= s.kana && s.kana <= 0xc4, 0xca <= s.kana && s.kana <= 0xce
	switch {
	case char[1] == voiced && (kaToTo || haToHo):
		return s.writeKana(dst, 1), true
	case char[1] == semiVoiced && haToHo:
		return s.writeKana(dst, 2), true
	}
	dst = s.writeKana(dst, 0)
	s.kana = char[1]
	return dst, true
}

// writeKana writes the katakana that is waiting, if any, or the form that lies some cells after it.
func (s *stage) writeKana(dst []byte, cells byte) []byte {
	if s.kana == 0 {
		return dst
	}
	wide := wideKana[2*(s.kana-0xa1):]
	s.kana = 0
	return append(s.enterMode(dst, modeKanji), wide[0], wide[1]+cells)
}

func (s *stage) enterMode(dst []byte, mode rune) []byte {
	if s.state == mode {
		return dst
	}
	switch s.state = mode; mode {
	case modeASCII:
		return append(dst, escape, '(', 'B')
	case modeKana:
		return append(dst, escape, '(', modeKana)
	}
	return append(dst, escape, '$', byte(mode))
}
