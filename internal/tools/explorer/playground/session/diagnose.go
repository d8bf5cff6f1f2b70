package session

import (
	"errors"
	"unicode/utf16"

	"github.com/garv-vm/garv/asm"
	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/compiler/syntax"
)

// A Diagnostic is an error or a warning for the editor to mark.
type Diagnostic struct {
	Severity string `json:"severity"` // "error" or "warning"
	Message  string `json:"message"`
	Line     int    `json:"line"`
	// Span is in UTF-16 units, as a JavaScript string is. Without it, the whole line is meant.
	Span *[2]int `json:"span,omitempty"`
}

// Diagnose compiles the program, and runs none of it.
func (p Program) Diagnose() []Diagnostic {
	if asm.IsAssembly(p.Path) {
		_, err := asm.Assemble([]byte(p.Source), p.Path)
		if e, ok := errors.AsType[*asm.Error](err); ok {
			return []Diagnostic{{"error", e.Message, e.Line, nil}}
		}
		return []Diagnostic{}
	}
	result, err := compiler.Compile([]byte(p.Source), compiler.Options{Path: p.Path})
	if e, ok := errors.AsType[*syntax.Error](err); ok {
		return []Diagnostic{{"error", e.Message, e.Line, &[2]int{p.units(e.Span.Start), p.units(e.Span.End)}}}
	}
	all := []Diagnostic{}
	for _, warning := range result.Warnings {
		if !warning.Verbose {
			all = append(all, Diagnostic{"warning", warning.Message, warning.Line, nil})
		}
	}
	return all
}

func (p Program) units(offset int32) int {
	return len(utf16.Encode([]rune(p.Source[:min(int(offset), len(p.Source))])))
}
