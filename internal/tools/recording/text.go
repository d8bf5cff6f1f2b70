package recording

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/garv-vm/garv/disasm"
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

// The names in an ISeq have the encoding of its source. These return them in UTF-8.

// Label returns the label of the code.
func (c *Code) Label() string { return sourcetext.Decode(c.ISeq.Label, c.ISeq.Encoding) }

// Local returns the name of a variable.
func (c *Code) Local(slot int) string { return sourcetext.Decode(c.ISeq.Locals[slot], c.ISeq.Encoding) }

// Instruction returns an instruction as a listing has it.
func (c *Code) Instruction(index int) string {
	return sourcetext.Repair(disasm.Instruction(c.ISeq, index), c.ISeq.Encoding)
}
