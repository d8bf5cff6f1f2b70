package nokogiri

import (
	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/save"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineWriting(m *vm.Methods) {
	m.Private("html_standard_serialize", onNode(1, 1, serializeHTML5))
	m.Private("native_write_to", onNode(4, 4, writeTo))
	m.Private("prepend_newline?", property(func(_ *call, n *dom.Node) value { return object.Bool(save.LosesNewline(n)) }))
}

// maxWrittenDepth bounds the recursion of package save. A parser makes no such tree unless its own limit is lifted.
const maxWrittenDepth = 50_000

func (c *call) mayWrite(n *dom.Node) bool {
	if n.Height() > maxWrittenDepth {
		c.fail(c.t.RuntimeError("cannot write a tree that is more than %d levels deep", maxWrittenDepth))
	}
	return !c.failed()
}

func serializeHTML5(c *call, n *dom.Node, args []value) value {
	if !c.mayWrite(n) {
		return object.Nil
	}
	return object.NewString(save.HTML5(n, args[0].Truthy()), charset.UTF8).Value()
}

func writeTo(c *call, n *dom.Node, args []value) value {
	io := args[0]
	style := save.Style{Encoding: c.toTextOrEmpty(args[1]), Indent: c.toText(args[2]), Options: save.Options(c.toInt(args[3]))}
	style.Aliases = c.aliases
	if !c.mayWrite(n) {
		return object.Nil
	}
	out, err := save.Markup(n, style)
	if err != nil {
		return c.fail(c.t.ArgumentError("%s", err))
	}
	// The bytes are labelled as the IO wants them, so that it converts nothing.
	written := object.NewString(out, charset.Binary).Value()
	if c.respondsTo(io, "external_encoding") {
		if encoding := c.send(io, "external_encoding"); !encoding.IsNil() {
			c.send(written, "force_encoding", encoding)
		}
	}
	c.send(io, "write", written)
	return io
}

func canonicalize(c *call, n *dom.Node, args []value) value {
	form := save.Canonical{Comments: vm.Arg(args, 2).Truthy()}
	if mode := vm.Arg(args, 0); !mode.IsNil() {
		form.Mode = c.toInt(mode)
	}
	if prefixes := vm.Arg(args, 1); !prefixes.IsNil() {
		list, ok := prefixes.AsArray()
		if !ok {
			return c.fail(c.t.TypeError("wrong argument type %s (expected Array)", c.t.TypeName(prefixes)))
		}
		if form.Mode != save.Exclusive10 {
			return c.fail(c.t.RuntimeError("This canonicalizer does not support this operation"))
		}
		for i := 0; i < list.Len(); i++ {
			form.Inclusive = append(form.Inclusive, c.toText(list.At(i)))
		}
	}
	form.Visible = func(n, parent *dom.Node) bool {
		if !c.t.BlockGiven() {
			return true
		}
		var answer value
		subject, holder := c.wrap(n), c.wrap(parent)
		if !c.failed() {
			answer, c.err = c.t.Yield(subject, holder)
		}
		return answer.Truthy()
	}
	if !c.mayWrite(n) {
		return object.Nil
	}
	out, err := form.Write(n.Doc)
	if err != nil {
		return c.fail(c.t.RuntimeError("%s", err))
	}
	return object.NewString(out, charset.UTF8).Value()
}
