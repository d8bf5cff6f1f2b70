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

// inJISX0208 rules out the rows that Microsoft added.
func inJISX0208(char []byte) bool { return char[0] != 0xad && char[0] < 0xf5 }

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

// jisSymbols are the cells where the JIS standard and Microsoft, whom x/text
// follows, chose different characters.
var jisSymbols = [...]struct {
	euc string
	r   rune
}{
	{"\xa1\xbd", '\u2014'}, {"\xa1\xc1", '\u301c'}, {"\xa1\xc2", '\u2016'}, {"\xa1\xdd", '\u2212'},
	{"\xa1\xf1", '\u00a2'}, {"\xa1\xf2", '\u00a3'}, {"\xa2\xcc", '\u00ac'}, {"\xa1\xbd", '\u2015'},
}

// jisCodec maps EUC-JP or Shift_JIS as the JIS standard does.
type jisCodec struct {
	euc   *multiByte
	shift bool
}

func (j jisCodec) decode(char []byte) (rune, bool) {
	if j.shift {
		var ok bool
		if char, ok = appendEUC(j.euc.in[:0], char); !ok {
			return 0, false
		}
	}
	for _, symbol := range jisSymbols {
		if symbol.euc == string(char) {
			return symbol.r, true
		}
	}
	return j.euc.decode(char)
}

func (j jisCodec) encode(dst []byte, r rune) ([]byte, bool) {
	var buffer [3]byte
	char, ok := j.euc.encode(buffer[:0], r)
	for _, symbol := range jisSymbols {
		if symbol.r == r {
			char, ok = append(buffer[:0], symbol.euc...), true
			break
		}
		ok = ok && symbol.euc != string(char)
	}
	switch {
	case !ok && !j.shift && (r == '№' || 0x4e00 <= r && r < 0xa000):
		return j.euc.search(dst, r, 0x8fa2a1, 0x8fedfe) // JIS X 0212
	case !ok:
		return dst, false
	case j.shift:
		return appendShiftJIS(dst, char)
	}
	return append(dst, char...), true
}

// windows31J adds the rows left to users, which map to the private use area.
type windows31J struct{ *multiByte }

const (
	userRows     = 0xf0
	privateUse   = 0xe000
	cellsPerLead = 188
)

func (w windows31J) decode(char []byte) (rune, bool) {
	if len(char) < 2 || char[0] < userRows || char[0] > userRows+9 {
		return w.multiByte.decode(char)
	}
	cell := rune(char[1]-0x40) - rune(char[1]>>7)
	return privateUse + rune(char[0]-userRows)*cellsPerLead + cell, true
}

func (w windows31J) encode(dst []byte, r rune) ([]byte, bool) {
	if i := r - privateUse; 0 <= i && i < 10*cellsPerLead {
		trail := 0x40 + byte(i%cellsPerLead)
		if trail >= 0x7f {
			trail++
		}
		return append(dst, userRows+byte(i/cellsPerLead), trail), true
	}
	out, ok := w.multiByte.encode(dst, r)
	if ok && (out[len(dst)] == 0xed || out[len(dst)] == 0xee) {
		return w.search(dst, r, 0xfa40, 0xfc4b) // Windows writes IBM's codes, not NEC's copies
	}
	return out, ok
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
	case microsoft && (s.state == modeKana && 0x21 <= c && c <= 0x5f || 0xa1 <= c && c <= 0xdf):
		return append(dst, kanaPrefix, c|0x80), 1, Finished
	case c >= 0x80 || c == shiftIn || c == shiftOut:
		return dst, 0, InvalidBytes
	case s.state == modeASCII:
		return append(dst, c), 1, Finished
	case c <= ' ' || c > '~':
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

func toISO2022(s *stage, dst, src []byte) ([]byte, int, Result) {
	n, result := s.next(src)
	if result.Failed() {
		return dst, n, result
	}
	char, mode := src[:n], rune(modeKanji)
	switch c := char[0]; {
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

func finishISO2022(s *stage, dst []byte) []byte { return s.enterMode(dst, modeASCII) }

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
