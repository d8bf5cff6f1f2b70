package listing

import (
	"strings"

	"github.com/garv-vm/garv/internal/tools/recording"
)

const (
	bold, faint      = "\x1b[1m", "\x1b[2m"
	red, green, cyan = "\x1b[31m", "\x1b[32m", "\x1b[36m"
	yellow, reset    = "\x1b[33m", "\x1b[0m"
)

// ForTerminal escapes what a terminal would obey in a listing, and colours it if asked.
func ForTerminal(listing string, colour bool) string {
	var out strings.Builder
	for line := range strings.Lines(listing) {
		if line = recording.Printable(strings.TrimSuffix(line, "\n")); colour {
			line = paint(line)
		}
		out.WriteString(line + "\n")
	}
	return out.String()
}

func paint(line string) string {
	body := strings.TrimLeft(line, "| ")
	margin := line[:len(line)-len(body)]
	address, text, _ := strings.Cut(body, " ")
	switch {
	case address == "==":
		return margin + bold + body + reset
	case address == "#":
		return margin + yellow + body + reset
	case address == "-":
		return red + line + reset
	case address == "+":
		return green + line + reset
	case len(address) >= 4 && strings.Trim(address, "0123456789") == "":
		name, _, _ := strings.Cut(text, " ")
		return margin + faint + address + reset + " " + cyan + name + reset + text[len(name):]
	}
	return line
}
