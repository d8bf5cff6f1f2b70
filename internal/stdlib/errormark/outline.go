package errormark

import (
	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// InstallOutline defines the part of RubyVM::AbstractSyntaxTree that leads from a backtrace to a node.
// Rails needs it for templates, whose Ruby is in no file.
func InstallOutline(t *vm.Thread) error {
	t.Methods(t.DefineModule("RubyVM::AbstractSyntaxTree"), func(c *vm.Methods) {
		c.Singleton().Define("node_id_for_backtrace_location", vm.Fixed1(nodeIDForLocation))
		c.Singleton().Private("outline", vm.Fixed1(outline))
	})
	return nil
}

// The id of a node is its span, which is all that an instruction knows of it.
func idOfSpan(s syntax.Span) vm.Value { return object.Int(int(int64(s.Start)<<31 | int64(s.End))) }
func spanOfID(id int64) syntax.Span {
	return syntax.Span{Start: int32(id >> 31), End: int32(id & (1<<31 - 1))}
}

func nodeIDForLocation(t *vm.Thread, _, location vm.Value) (vm.Value, error) {
	at, ok := kernel.AsLocation(location)
	if !ok {
		return object.Nil, t.TypeError("Thread::Backtrace::Location object expected")
	}
	if in := at.Instruction(); in != nil {
		return idOfSpan(syntax.Span(in.Span)), nil
	}
	return object.Nil, nil
}

// outline returns the root of a source. A node is [first line, first column, last line, last column, id, children].
func outline(t *vm.Thread, _, source vm.Value) (vm.Value, error) {
	text, err := t.ToStr(source)
	if err != nil {
		return object.Nil, err
	}
	parsed, err := syntax.Parse(text.Bytes(), syntax.Options{Encoding: text.Encoding().Name(), GrammarOnly: true})
	if err != nil {
		return object.Nil, t.NewError(t.Classes.SyntaxError, "%s", err)
	}
	type entry struct {
		node     syntax.Node
		siblings *object.Array
	}
	root := object.NewArray()
	for queue := []entry{{parsed.Program, root}}; len(queue) > 0; queue = queue[1:] {
		span, children := queue[0].node.Span(), object.NewArray()
		row := corners(parsed.Lines, span)
		row.Push(idOfSpan(span))
		row.Push(children.Value())
		queue[0].siblings.Push(row.Value())
		syntax.EachChild(queue[0].node, func(child syntax.Node) { queue = append(queue, entry{child, children}) })
	}
	return root.At(0), nil
}
