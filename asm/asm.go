// Package asm is a text form of instruction sequences, which a person can write
// and which loses nothing. docs/assembly.md describes it.
//
//	        definemethod :double, double
//	        putself
//	        putobject 21
//	        opt_send_without_block <mid:double, argc:1, FCALL>
//	        leave
//
//	.method double(x)
//	        getlocal x
//	        dup
//	        opt_plus
//	        leave
//	.end
//
// [Assemble] reads it, and [Format] writes it. Whatever can be worked out, such
// as the size of the stack or the label of a block, may be left out. Both
// directions share those defaults (defaults.go), and Format writes only what differs.
package asm

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/garv-vm/garv/iseq"
)

// An Error is a mistake in assembly.
type Error struct {
	Path    string
	Line    int
	Message string
	Text    string // of that line
}

func (e *Error) Error() string {
	const shown = 120
	message := fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Message)
	if e.Text != "" {
		message += fmt.Sprintf("\n%5d | %.*s", e.Line, shown, e.Text)
	}
	return message
}

// IsAssembly reports whether a file's name says that it holds assembly.
func IsAssembly(path string) bool { return strings.EqualFold(filepath.Ext(path), ".yarv") }

// Assemble reads and verifies a program, which is to call itself path. The result
// is safe to give to vm.Thread.Run. Any error is an *[Error].
func Assemble(text []byte, path string) (*Program, error) {
	source, err := decode(text, path)
	if err != nil {
		return nil, err
	}
	p := &parser{path: path, lines: strings.Split(source, "\n"), scopes: map[*iseq.ISeq]*scope{}}
	program, err := p.parse()
	if err != nil {
		return nil, err
	}
	if flaw, ok := errors.AsType[*iseq.Flaw](program.ISeq.Verify()); ok {
		return nil, p.errorAt(p.scopes[flaw.ISeq].lineOf(flaw), flaw.Message)
	}
	if !p.foreign {
		program.Source = []byte(source)
	}
	return program, nil
}

// decode returns text as UTF-8 with plain newlines.
func decode(text []byte, path string) (string, error) {
	text, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), text)
	source := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))
	if bytes.IndexByte(text, 0) < 0 && utf8.Valid(text) {
		return source, nil
	}
	before := source[:strings.IndexFunc(source, func(c rune) bool { return c == 0 || c == utf8.RuneError })]
	return "", &Error{Path: path, Line: 1 + strings.Count(before, "\n"), Message: "this is not text in UTF-8; save the file as UTF-8, or as UTF-16 with a byte order mark"}
}
