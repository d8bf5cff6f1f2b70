package recording

import (
	"strconv"
	"strings"
	"unicode"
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

// Line returns a line of the file by its number, with no line end.
func (f *File) Line(number int) string {
	at := f.FirstLine
	for line := range strings.Lines(strings.TrimPrefix(f.Source, "\ufeff")) {
		if at++; at > number {
			return strings.TrimRight(line, "\r\n")
		}
	}
	return ""
}
