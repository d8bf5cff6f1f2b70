// Package lineedit reads entries of one or more lines from a terminal, with Emacs keys, history and completion.
package lineedit

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"
)

// ErrInterrupt is Ctrl-C.
var ErrInterrupt = errors.New("interrupted")

// An Editor reads entries.
type Editor struct {
	// Unfinished, if set, reports whether Enter should start another line of text.
	Unfinished func(text string) bool
	// Complete, if set, returns the word that text ends in, and the words that start with it.
	Complete func(text string) (word string, candidates []string)
	// History holds the earlier entries, oldest first.
	History []string

	terminal *os.File
	in       *bufio.Reader
	out      io.Writer

	prompt, more string
	text, killed []rune
	cursor       int
	row          int      // of the cursor, from the entry's first
	entries      []string // History and the new entry, with the edits made while browsing
	entry        int
	pasting      bool
}

// New returns an Editor for a terminal.
func New(in *os.File, out io.Writer) *Editor {
	return &Editor{terminal: in, in: bufio.NewReader(in), out: out}
}

// Read returns an entry, with no last newline. Its first line follows prompt, and the others more.
// Ctrl-D on an empty entry gives io.EOF.
func (e *Editor) Read(prompt, more string) (text string, err error) {
	e.prompt, e.more = prompt, more
	fmt.Fprint(e.out, "\x1b[?2004h")
	defer fmt.Fprint(e.out, "\x1b[?2004l")
	err = e.Raw(e.edit)
	return string(e.text), err
}

func (e *Editor) edit() error {
	e.text, e.cursor, e.row = nil, 0, 0
	e.entries, e.entry = append(slices.Clone(e.History), ""), len(e.History)
	defer e.leave()
	for {
		if e.in.Buffered() == 0 && !e.pasting {
			e.render()
		}
		switch key, err := e.Key(); {
		case err != nil:
			return err
		case key == pasteStart || key == pasteEnd:
			e.pasting = key == pasteStart
		case e.pasting:
			e.insert(strings.ReplaceAll(key, "\r", "\n"))
		case key == "\x03":
			return ErrInterrupt
		case key == "\x04" && len(e.text) == 0:
			return io.EOF
		case key != "\r" && key != "\n":
			e.press(key)
		case e.Unfinished != nil && e.Unfinished(string(e.text)):
			e.insert("\n")
		default:
			if text := string(e.text); strings.TrimSpace(text) != "" && (len(e.History) == 0 || e.History[len(e.History)-1] != text) {
				e.History = append(e.History, text)
			}
			return nil
		}
	}
}

func (e *Editor) press(key string) {
	start, end := e.line(e.cursor)
	switch key {
	case Left, "\x02":
		e.cursor = max(e.cursor-1, 0)
	case Right, "\x06":
		e.cursor = min(e.cursor+1, len(e.text))
	case Home, "\x01":
		e.cursor = start
	case End, "\x05":
		e.cursor = end
	case "\x1bb", "\x1b[1;5D":
		e.cursor = e.word(-1)
	case "\x1bf", "\x1b[1;5C":
		e.cursor = e.word(1)
	case Up, "\x10":
		e.vertical(start-1, -1)
	case Down, "\x0e":
		e.vertical(end+1, 1)
	case "\x7f", "\b":
		e.cut(max(e.cursor-1, 0), e.cursor)
	case "\x1b[3~", "\x04":
		e.cut(e.cursor, min(e.cursor+1, len(e.text)))
	case "\x0b":
		e.killed = e.cut(e.cursor, end)
	case "\x15":
		e.killed = e.cut(start, e.cursor)
	case "\x17", "\x1b\x7f":
		e.killed = e.cut(e.word(-1), e.cursor)
	case "\x19":
		e.insert(string(e.killed))
	case "\x1b\r":
		e.insert("\n")
	case "\x0c":
		fmt.Fprint(e.out, "\x1b[H\x1b[2J")
	case "\t":
		if strings.TrimSpace(string(e.text[start:e.cursor])) == "" {
			e.insert("  ")
		} else if e.Complete != nil {
			e.complete()
		}
	default:
		if key[0] >= ' ' {
			e.insert(key)
		}
	}
}

func (e *Editor) insert(text string) {
	runes := []rune(text)
	e.text, e.cursor = slices.Insert(e.text, e.cursor, runes...), e.cursor+len(runes)
}

func (e *Editor) cut(from, to int) []rune {
	gone := slices.Clone(e.text[from:to])
	e.text, e.cursor = slices.Delete(e.text, from, to), from
	return gone
}

// line returns the bounds of the line that holds a position.
func (e *Editor) line(at int) (start, end int) {
	for start = at; start > 0 && e.text[start-1] != '\n'; start-- {
	}
	for end = at; end < len(e.text) && e.text[end] != '\n'; end++ {
	}
	return start, end
}

// word returns the far end of the next word in a direction.
func (e *Editor) word(direction int) int {
	at := e.cursor
	for inWord := false; at+direction >= 0 && at+direction <= len(e.text); at += direction {
		r := e.text[min(at, at+direction)]
		letter := unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_'
		if inWord && !letter {
			break
		}
		inWord = letter
	}
	return at
}

// vertical moves to the line that holds a position or, past the entry's ends, through the history.
func (e *Editor) vertical(at, direction int) {
	if at >= 0 && at <= len(e.text) {
		here, _ := e.line(e.cursor)
		start, end := e.line(at)
		e.cursor = min(start+e.cursor-here, end)
	} else if next := e.entry + direction; next >= 0 && next < len(e.entries) {
		e.entries[e.entry], e.entry, e.text = string(e.text), next, []rune(e.entries[next])
		e.cursor = len(e.text)
	}
}

// complete adds what all the candidates share, and lists them if that is nothing.
func (e *Editor) complete() {
	word, candidates := e.Complete(string(e.text[:e.cursor]))
	if len(candidates) == 0 {
		return
	}
	shared := []rune(candidates[0])
	for _, candidate := range candidates {
		for !strings.HasPrefix(candidate, string(shared)) && len(shared) > 0 {
			shared = shared[:len(shared)-1]
		}
	}
	if len(string(shared)) > len(word) {
		e.insert(string(shared)[len(word):])
	} else if len(candidates) > 1 {
		e.leave()
		fmt.Fprint(e.out, strings.Join(candidates, "  "), "\r\n")
	}
}
