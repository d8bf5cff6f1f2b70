package asm

import (
	"strings"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/iseq"
)

// A Program is the code of a main file, with what follows its __END__.
type Program struct {
	ISeq *iseq.ISeq
	// Data is the text that DATA reads, or nil if there is no DATA.
	Data *string
	// Source is what the lines and spans of the instructions refer to, if that is
	// at hand. For assembly with no .file, it is the assembly itself, in UTF-8.
	Source []byte
}

// Load reads a program in any of its forms: the binary format, assembly if options.Path says so, or else Ruby.
func Load(text []byte, options compiler.Options) (*Program, error) {
	if iseq.IsEncoded(text) {
		return Decode(text)
	} else if IsAssembly(options.Path) {
		return Assemble(text, options.Path)
	}
	result, err := compiler.Compile(text, options)
	if err != nil {
		return nil, err
	}
	program := &Program{ISeq: result.ISeq, Source: text}
	if result.DataOffset >= 0 {
		program.Data = new(string(text[result.DataOffset:]))
	}
	return program, nil
}

// dataMark begins the extra data of the binary format, if the program has DATA.
const dataMark = "__END__\n"

// Encode returns the program in the binary format.
func (p *Program) Encode() ([]byte, error) {
	if p.Data == nil {
		return iseq.Encode(p.ISeq, "")
	}
	return iseq.Encode(p.ISeq, dataMark+*p.Data)
}

// Decode reads and verifies what [Program.Encode] wrote.
func Decode(data []byte) (*Program, error) {
	code, extra, err := iseq.Decode(data)
	if err != nil {
		return nil, err
	}
	program := &Program{ISeq: code}
	if text, ok := strings.CutPrefix(extra, dataMark); ok {
		program.Data = &text
	}
	return program, nil
}
