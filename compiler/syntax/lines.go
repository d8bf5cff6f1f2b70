package syntax

import (
	"slices"
	"strings"
)

// Lines maps byte offsets in a source text to lines and columns.
type Lines struct {
	src    string
	first  int
	starts []int32
}

func newLines(src string, first int) *Lines {
	starts := make([]int32, 1, strings.Count(src, "\n")+1)
	for at := 0; ; {
		i := strings.IndexByte(src[at:], '\n')
		if i < 0 {
			return &Lines{src, first, starts}
		}
		at += i + 1
		starts = append(starts, int32(at))
	}
}

// index returns the line that holds offset, counted from zero.
func (l *Lines) index(offset int32) int {
	i, found := slices.BinarySearch(l.starts, offset)
	if found || i == 0 {
		return i
	}
	return i - 1
}

// Line returns the number of the line that holds offset.
func (l *Lines) Line(offset int32) int { return l.first + l.index(offset) }

// Position returns the line of offset, and its column in bytes from zero.
func (l *Lines) Position(offset int32) (line, column int) {
	i := l.index(offset)
	return l.first + i, int(offset - l.starts[i])
}

// last returns the number of the last line of the text.
func (l *Lines) last() int { return l.Line(int32(len(l.src) - 1)) }

// Source returns the whole text.
func (l *Lines) Source() string { return l.src }

// Text returns a line without its line ending, or "" if there is no such line.
func (l *Lines) Text(line int) string {
	i := line - l.first
	if i < 0 || i >= len(l.starts) {
		return ""
	}
	text, _, _ := strings.Cut(l.src[l.starts[i]:], "\n")
	return strings.TrimSuffix(text, "\r")
}
