// Package errormark is the Go half of ErrorHighlight, which shows where on its line an error happened:
//
//	total = order.prise * count
//	             ^^^^^^
//
// A backtrace knows the instruction that failed, and that knows its span of
// source. Only when the error is shown is the file parsed again, to find which
// part of that expression to mark.
package errormark

import (
	"os"

	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Install defines what lib/error_highlight.rb rests on. Both methods return a place, or nil.
func Install(t *vm.Thread) error {
	t.Methods(t.DefineModule("ErrorHighlight"), func(c *vm.Methods) {
		c.Singleton().Private("place_in_file", vm.Fixed3(placeInFile))
		c.Singleton().Private("place_in_source", vm.Ranged(4, 4, placeInSource))
	})
	return nil
}

func newMarker(arguments, name vm.Value) marker {
	m := marker{arguments: arguments.Truthy()}
	if symbol, ok := name.AsSymbol(); ok {
		m.name = symbol.Name()
	}
	return m
}

// placeInFile finds what a line of a backtrace was running.
func placeInFile(t *vm.Thread, _, location, arguments, name vm.Value) (vm.Value, error) {
	at, ok := kernel.AsLocation(location)
	if !ok || at.ISeq() == nil || !host.Of(t.VM).Has(host.Files) {
		return object.Nil, nil
	}
	code, in, m := at.ISeq(), at.Instruction(), newMarker(arguments, name)
	if info, err := os.Stat(code.RealPath); err != nil || !info.Mode().IsRegular() {
		return object.Nil, nil
	}
	source, _ := os.ReadFile(code.RealPath) // an unreadable file has nothing to mark
	if in == nil {                          // the arguments did not fit, so the definition is marked
		return place(source, func(n syntax.Node, lines *syntax.Lines) syntax.Span {
			if line, column := lines.Position(n.Span().End); line != code.Range.EndLine || column != code.Range.EndColumn || m.arguments {
				return syntax.Span{}
			}
			return definitionPart(n)
		}), nil
	}
	if call, ok := in.Ref.(*iseq.CallInfo); ok {
		m.name = call.Name
	}
	return m.placeOf(source, syntax.Span(in.Span)), nil
}

// placeInSource takes a source, the id of one of its nodes, and the last two arguments of placeInFile.
func placeInSource(t *vm.Thread, _ vm.Value, args []vm.Value) (vm.Value, error) {
	source, err := t.ToStr(args[0])
	if err != nil {
		return object.Nil, err
	}
	id, err := t.ToInt(args[1])
	return newMarker(args[2], args[3]).placeOf(source.Bytes(), spanOfID(int64(id))), err
}

func (m marker) placeOf(source []byte, span syntax.Span) vm.Value {
	return place(source, func(n syntax.Node, lines *syntax.Lines) syntax.Span {
		if n.Span() != span {
			return syntax.Span{}
		}
		m.lines = lines
		return m.part(n)
	})
}

// place returns [first line, first column, last line, last column, source] for the innermost span that choose gives.
func place(source []byte, choose func(syntax.Node, *syntax.Lines) syntax.Span) vm.Value {
	parsed, err := syntax.Parse(source, syntax.Options{GrammarOnly: true})
	if err != nil {
		return object.Nil
	}
	var span syntax.Span
	for nodes := []syntax.Node{parsed.Program}; len(nodes) > 0; nodes = nodes[1:] {
		if chosen := choose(nodes[0], parsed.Lines); chosen.Present() {
			span = chosen
		}
		syntax.EachChild(nodes[0], func(child syntax.Node) { nodes = append(nodes, child) })
	}
	if span.End <= span.Start {
		return object.Nil
	}
	row := corners(parsed.Lines, span)
	row.Push(object.Str(parsed.Lines.Source()))
	return row.Value()
}

func corners(lines *syntax.Lines, span syntax.Span) *object.Array {
	firstLine, firstColumn := lines.Position(span.Start)
	lastLine, lastColumn := lines.Position(span.End)
	return object.NewArray(object.Int(firstLine), object.Int(firstColumn), object.Int(lastLine), object.Int(lastColumn))
}
