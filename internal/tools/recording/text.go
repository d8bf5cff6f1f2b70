package recording

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/garv-vm/garv/internal/tools/sourcetext"
)

// Printable escapes the characters of a program's own text that a terminal would obey.
func Printable(text string) string {
	var b strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Line returns a line of the file by its number, in UTF-8 and with no line end.
func (f *File) Line(number int) string {
	at := f.FirstLine
	for line := range strings.Lines(strings.TrimPrefix(f.Source, "\ufeff")) {
		if at++; at > number {
			return sourcetext.Decode(strings.TrimRight(line, "\r\n"), f.Encoding)
		}
	}
	return ""
}
