// Package errormark shows where on its line an error happened:
//
//	total = order.prise * count
//	             ^^^^^^
//
// A backtrace knows the instruction that failed, and that knows its span of
// source. Only when the error is shown is the file parsed again, to find which
// part of that expression to mark.
package errormark

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/vm"
)

// Describe returns the lines to add to the message of e, or "" if it has no place to mark.
func Describe(t *vm.Thread, e *vm.Exception, message string) string {
	if len(e.Locations) == 0 || !host.Of(t.VM).Has(host.Files) {
		return ""
	}
	part := namePart
	switch {
	case t.IsA(e.Value(), t.Classes.ArgumentError) && isMismatch(message):
		return describeMismatch(e.Locations)
	case t.IsA(e.Value(), t.Classes.ArgumentError) || t.IsA(e.Value(), t.Classes.TypeError):
		part = argumentsPart
	case !t.IsA(e.Value(), t.Classes.NameError):
		return ""
	default:
		if name, ok := e.Field("name").AsSymbol(); ok {
			part = func(n syntax.Node, method string) syntax.Span { return namePart(constantNamed(n, name.Name()), method) }
		}
	}
	if line, marks := markInstruction(e.Locations[0], part); marks != "" {
		return "\n\n" + line + "\n" + marks
	}
	return ""
}

// isMismatch reports whether a message says that arguments do not fit the parameters.
func isMismatch(message string) bool {
	return slices.ContainsFunc([]string{"wrong number of arguments", "missing keyword", "unknown keyword", "no keywords accepted"},
		func(start string) bool { return strings.HasPrefix(message, start) })
}

// describeMismatch shows both the call and the definition.
func describeMismatch(locations []vm.Location) (text string) {
	add := func(role string, place vm.Location, line, marks string) {
		if marks != "" {
			text += fmt.Sprintf("\n    %s: %s:%d\n    | %s\n      %s", role, place.Path(), place.Line(), line, marks)
		}
	}
	callee, caller := locations[0], locations[0]
	if callee.Instruction() == nil && len(locations) > 1 {
		caller = locations[1]
	}
	line, marks := markInstruction(caller, namePart)
	if add("caller", caller, line, marks); callee.Instruction() == nil && callee.ISeq() != nil {
		line, marks = mark(callee.ISeq(), func(n syntax.Node, lines *syntax.Lines) syntax.Span {
			if line, column := lines.Position(n.Span().End); line != callee.ISeq().Range.EndLine || column != callee.ISeq().Range.EndColumn {
				return syntax.Span{}
			}
			return definitionPart(n)
		})
		add("callee", callee, line, marks)
	}
	if text == "" {
		return ""
	}
	return "\n" + text
}

func markInstruction(place vm.Location, part func(n syntax.Node, method string) syntax.Span) (line, marks string) {
	in := place.Instruction()
	if in == nil {
		return "", ""
	}
	method := ""
	if call, ok := in.Ref.(*iseq.CallInfo); ok {
		method = call.Name
	}
	return mark(place.ISeq(), func(n syntax.Node, _ *syntax.Lines) syntax.Span {
		if n.Span() != syntax.Span(in.Span) {
			return syntax.Span{}
		}
		return part(n, method)
	})
}

// mark returns the line of code's file that holds the innermost span that choose gives, and a row of marks under it.
func mark(code *iseq.ISeq, choose func(syntax.Node, *syntax.Lines) syntax.Span) (line, marks string) {
	if info, err := os.Stat(code.RealPath); err != nil || !info.Mode().IsRegular() {
		return "", ""
	}
	source, _ := os.ReadFile(code.RealPath) // an unreadable file has nothing to mark
	parsed, err := syntax.Parse(source, syntax.Options{File: code.Path})
	if err != nil {
		return "", ""
	}
	var span syntax.Span
	for nodes := []syntax.Node{parsed.Program}; len(nodes) > 0; nodes = nodes[1:] {
		if chosen := choose(nodes[0], parsed.Lines); chosen.Present() {
			span = chosen
		}
		syntax.EachChild(nodes[0], func(child syntax.Node) { nodes = append(nodes, child) })
	}
	if !span.Present() {
		return "", ""
	}
	number, column := parsed.Lines.Position(span.Start)
	line, width := strings.TrimRight(parsed.Lines.Text(number), "\r\n"), int(span.End-span.Start)
	if width <= 0 || column+width > len(line) || strings.ContainsFunc(line, func(r rune) bool { return r >= 0x80 }) {
		return "", "" // the span goes on to another line, or the width of the text is not known
	}
	blank := func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}
	return line, strings.Map(blank, line[:column]) + strings.Repeat("^", width)
}
