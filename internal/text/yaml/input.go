package yaml

import (
	"io"
	"strings"
	"unicode/utf8"
)

// An input hands UTF-8 text to the lexer in pieces. A piece ends just after a
// "---" or "..." that starts a line. No token can span such a marker, so the
// lexer never waits in the middle of one, and whatever follows a document is
// not looked at until the next is wanted.
type input struct {
	reader io.Reader
	buffer []byte // read, but not yet handed on
	offset int    // of the buffer in the whole text
	ended  bool
}

const readSize = 16 << 10

// need reads until the buffer has n bytes or the text ends.
func (in *input) need(n int) error {
	for len(in.buffer) < n && !in.ended {
		if cap(in.buffer)-len(in.buffer) < 512 {
			in.buffer = append(make([]byte, 0, 2*len(in.buffer)+readSize), in.buffer...)
		}
		count, err := in.reader.Read(in.buffer[len(in.buffer):cap(in.buffer)])
		in.buffer = in.buffer[:len(in.buffer)+count]
		if err == io.EOF {
			in.ended = true
		} else if err != nil {
			return err
		}
	}
	return nil
}

// piece returns the next piece, which is empty at the end of the text.
func (in *input) piece() (text string, ascii bool, err error) {
	const longestLook = len("\n---\r\n")
	ascii = true
	end := 0
	for {
		if end+longestLook > len(in.buffer) {
			if err := in.need(end + longestLook); err != nil {
				return "", false, err
			}
			if end == len(in.buffer) {
				break
			}
		}
		c := in.buffer[end]
		if c >= ' ' && c <= '~' || c == '\t' || c == '\r' {
			end++
			continue
		}
		if c == '\n' {
			end++
			if length := markerLength(in.buffer[end:]); length > 0 {
				end += length
				break
			}
			continue
		}
		r, size := utf8.DecodeRune(in.buffer[end:])
		if r == utf8.RuneError && size == 1 {
			problem, at := encodingProblem(in.buffer[end:])
			return "", false, &SyntaxError{Problem: problem, Offset: in.offset + end + at}
		}
		if !allowed(r) {
			return "", false, &SyntaxError{Problem: "control characters are not allowed", Offset: in.offset + end}
		}
		ascii = false
		end += size
	}
	text = string(in.buffer[:end])
	in.buffer, in.offset = in.buffer[end:], in.offset+end
	return text, ascii, nil
}

// markerLength measures a document marker at the start of b, with the blank that ends it.
func markerLength(b []byte) int {
	if len(b) < 4 || string(b[:3]) != "---" && string(b[:3]) != "..." || !strings.ContainsRune(" \t\r\n", rune(b[3])) {
		return 0
	}
	return 4
}

func allowed(r rune) bool {
	return r == 0x85 || r >= 0xA0 && r != 0xFFFE && r != 0xFFFF
}

// encodingProblem says what is wrong with the broken character that b starts with, and at which byte.
func encodingProblem(b []byte) (problem string, at int) {
	width := 2
	switch {
	case b[0] < 0xC0 || b[0] >= 0xF8:
		return "invalid leading UTF-8 octet", 0
	case b[0] >= 0xF0:
		width = 4
	case b[0] >= 0xE0:
		width = 3
	}
	if len(b) < width {
		return "incomplete UTF-8 octet sequence", 0
	}
	for i := 1; i < width; i++ {
		if utf8.RuneStart(b[i]) {
			return "invalid trailing UTF-8 octet", i
		}
	}
	if b[0] == 0xED || b[0] >= 0xF4 {
		return "invalid Unicode character", 0
	}
	return "invalid length of a UTF-8 sequence", 0
}
