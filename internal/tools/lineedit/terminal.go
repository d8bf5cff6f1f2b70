package lineedit

import (
	"fmt"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
	"golang.org/x/text/width"

	"github.com/garv-vm/garv/internal/tools/recording"
)

// The keys that are not characters, as Key returns them.
const (
	Up, Down, Right, Left = "\x1b[A", "\x1b[B", "\x1b[C", "\x1b[D"
	Home, End             = "\x1b[H", "\x1b[F"

	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
)

// IsTerminal reports whether f is a terminal that can move its cursor.
func IsTerminal(f *os.File) bool { return term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" }

// Raw runs body while the terminal passes on each key, and echoes none.
func (e *Editor) Raw(body func() error) error {
	state, err := term.MakeRaw(int(e.terminal.Fd()))
	if err != nil {
		return err
	}
	defer term.Restore(int(e.terminal.Fd()), state)
	return body()
}

// Key reads a character or an escape sequence.
func (e *Editor) Key() (string, error) {
	r, _, err := e.in.ReadRune()
	if err != nil || r != '\x1b' {
		return string(r), err
	}
	if r, _, err = e.in.ReadRune(); r != '[' && r != 'O' {
		return "\x1b" + string(r), err
	}
	key := "\x1b["
	for r = 0; err == nil && r < '@'; key += string(r) {
		r, _, err = e.in.ReadRune()
	}
	switch key {
	case "\x1b[1~", "\x1b[7~":
		return Home, err
	case "\x1b[4~", "\x1b[8~":
		return End, err
	}
	return key, err
}

// Width returns how many columns a character takes.
func Width(r rune) int {
	if unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// render draws the entry over its last picture. It breaks long lines itself, so that it knows where the cursor is.
func (e *Editor) render() {
	columns, height, err := term.GetSize(int(e.terminal.Fd()))
	if err != nil || columns < 2 {
		columns, height = 80, 24
	}
	rows, column, cursorRow, cursorColumn := [][]rune{nil}, 0, 0, 0
	put := func(text string) {
		for _, r := range text {
			if column+Width(r) >= columns {
				rows, column = append(rows, nil), 0
			}
			rows[len(rows)-1], column = append(rows[len(rows)-1], r), column+Width(r)
		}
	}
	put(e.prompt)
	for i := 0; i <= len(e.text); i++ {
		if i == e.cursor {
			cursorRow, cursorColumn = len(rows)-1, column
		}
		switch {
		case i == len(e.text):
		case e.text[i] == '\n':
			rows, column = append(rows, nil), 0
			put(e.more)
		case e.text[i] == '\t':
			put("  ")
		default:
			put(recording.Printable(string(e.text[i])))
		}
	}
	first := max(cursorRow-height+1, 0) // an entry may be taller than the screen
	rows, cursorRow = rows[first:min(len(rows), first+max(height, 1))], cursorRow-first
	var lines []string
	for _, row := range rows {
		lines = append(lines, string(row))
	}
	fmt.Fprint(e.out, "\r", shift(e.row, 'A'), "\x1b[J", strings.Join(lines, "\r\n"), "\r", shift(len(rows)-1-cursorRow, 'A'), shift(cursorColumn, 'C'))
	e.row = cursorRow
}

func shift(n int, direction byte) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf("\x1b[%d%c", n, direction)
}

// leave puts the cursor on a new line under the entry.
func (e *Editor) leave() {
	cursor := e.cursor
	e.cursor = len(e.text)
	e.render()
	fmt.Fprint(e.out, "\r\n")
	e.cursor, e.row = cursor, 0
}
