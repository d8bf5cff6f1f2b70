package stepper

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/garv-vm/garv/internal/tools/lineedit"
	"github.com/garv-vm/garv/internal/tools/recording"
)

const hint = "s step  l line  o over  n next  u out  c continue  Shift: back  ? help  q quit"

var keyCommands = map[string]string{
	lineedit.Right: "s", lineedit.Left: "S", lineedit.Down: "n", lineedit.Up: "N", lineedit.Home: "g", lineedit.End: "G",
	" ": "s", "\r": "s", "\x03": "q", "\x04": "q",
}

// Screen fills a terminal with the panes, and takes a command from each key.
func (s *Stepper) Screen(in, out *os.File) error {
	fmt.Fprint(out, "\x1b[?1049h")
	defer fmt.Fprint(out, "\x1b[?1049l")
	editor := lineedit.New(in, out)
	return editor.Raw(func() error {
		for {
			width, height, err := term.GetSize(int(out.Fd()))
			if err != nil || width == 0 {
				width, height = 80, 24
			}
			fmt.Fprint(out, "\x1b[H", strings.Join(s.draw(width, height), "\x1b[K\r\n"), "\x1b[J")
			command, err := editor.Key()
			if err != nil {
				return err
			}
			if named, ok := keyCommands[command]; ok {
				command = named
			} else if command == ":" {
				if command, err = editor.Read(":", ":"); err == lineedit.ErrInterrupt || err == io.EOF {
					continue
				}
			}
			if !s.obey(command) {
				return nil
			}
		}
	})
}

// draw lays the panes out in three bands, between the status and the hint.
func (s *Stepper) draw(width, height int) []string {
	footer := []string{hint}
	if s.message != "" {
		footer = strings.Split(s.message, "\n")
	}
	room := max(height-len(footer)-shortPane-4, 2)
	upper := (room + 1) / 2
	panes := s.panes(upper)
	rows := []string{"\x1b[7m" + fit(s.status(), width-1) + "\x1b[0m"}
	rows = append(rows, band(panes[:2], width-1, upper)...)
	rows = append(rows, band(panes[2:5], width-1, room-upper)...)
	rows = append(rows, band(panes[5:], width-1, shortPane)...)
	for _, line := range footer {
		rows = append(rows, fit(line, width-1))
	}
	return rows[max(len(rows)-height, 0):]
}

func band(panes []pane, width, height int) []string {
	rows, column := make([]string, height+1), max(width/len(panes)-1, 0)
	for _, p := range panes {
		rows[0] += "\x1b[1m" + fit("── "+p.title+" "+strings.Repeat("─", column), column) + "\x1b[0m "
		for i := range height {
			line := ""
			if i == height-1 && len(p.lines) > height {
				line = fmt.Sprintf("... and %d more", len(p.lines)-i)
			} else if i < len(p.lines) {
				line = p.lines[i]
			}
			if line = fit(line, column); strings.HasPrefix(line, "=>") {
				line = "\x1b[7m" + line + "\x1b[0m"
			}
			rows[i+1] += line + " "
		}
	}
	return rows
}

// fit cuts or pads text to a number of columns, with nothing in it that a terminal would obey.
func fit(text string, columns int) string {
	var b strings.Builder
	for _, r := range recording.Printable(text) {
		if lineedit.Width(r) > columns {
			break
		}
		columns -= lineedit.Width(r)
		b.WriteRune(r)
	}
	return b.String() + strings.Repeat(" ", max(columns, 0))
}
