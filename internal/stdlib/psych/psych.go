// Package psych reads YAML into Psych::Nodes. lib/psych.rb has the rest.
package psych

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// Install defines Psych and the classes of its nodes.
func Install(t *vm.Thread) error {
	t.Methods(t.DefineModule("Psych"), func(c *vm.Methods) { c.Singleton().Private("each_document", vm.Fixed2(eachDocument)) })
	t.DefineModule("Psych::Nodes")
	node := t.DefineClass("Psych::Nodes::Node", t.Classes.Object)
	for _, name := range [...]string{"Stream", "Document", "Sequence", "Mapping", "Scalar", "Alias"} {
		t.DefineClass("Psych::Nodes::"+name, node)
	}
	return nil
}

// eachDocument yields a node for each document. At a fault, it has Psych.refuse raise.
func eachDocument(t *vm.Thread, psych, source, file Value) (Value, error) {
	s, err := t.ToStr(source)
	if err != nil {
		return object.Nil, err
	}
	loader, err := yaml.NewLoader(strings.NewReader(s.String()))
	b := newBuilder(t)
	for err == nil {
		var tree yaml.Node
		if err = loader.Load(&tree); err != nil {
			break
		}
		document, err := b.node(&tree)
		if err == nil {
			_, err = t.Yield(document)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	if errors.Is(err, io.EOF) {
		return object.Nil, nil
	}
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		fault = &yaml.LoadError{Message: err.Error()}
	}
	at, context := fault.Mark, object.Nil
	if fault.ContextMsg != "" {
		at, context = fault.ContextMark, object.Str(fault.ContextMsg)
	}
	problem, _, _ := strings.Cut(fault.Message, " (value: ")
	return t.Call(psych, object.Intern("refuse"), file, object.Int(max(at.Line, 1)), object.Int(max(at.Column, 1)),
		object.Int(at.Index), object.Str(problem), context)
}

type builder struct {
	t     *vm.Thread
	kinds map[yaml.Kind]layout
}

// A layout is the class for a kind of node, and the instance variables that it has.
type layout struct {
	class *object.Class
	shape object.ShapeID
}

func newBuilder(t *vm.Thread) *builder {
	of := func(class, variables string) layout {
		var names []*object.Symbol
		for name := range strings.FieldsSeq("@start_line @start_column " + variables) {
			names = append(names, object.Intern(name))
		}
		return layout{t.Builtin("Psych::Nodes::" + class), t.ShapeOf(names)}
	}
	const collection = "@children @anchor @tag @implicit @style"
	return &builder{t, map[yaml.Kind]layout{
		yaml.DocumentNode: of("Document", "@children @version @tag_directives @implicit @implicit_end"),
		yaml.SequenceNode: of("Sequence", collection),
		yaml.MappingNode:  of("Mapping", collection),
		yaml.ScalarNode:   of("Scalar", "@value @anchor @tag @plain @quoted @style"),
		yaml.AliasNode:    of("Alias", "@anchor"),
	}}
}

func optional(text string) Value {
	if text == "" {
		return object.Nil
	}
	return object.Str(text)
}

// writtenTag returns the tag in the source, in full. The loader also fills in those that it infers.
func writtenTag(n *yaml.Node) Value {
	if n.Style&yaml.TaggedStyle == 0 && n.Tag != "!" {
		return object.Nil
	}
	if name, ok := strings.CutPrefix(n.Tag, "!!"); ok {
		return object.Str("tag:yaml.org,2002:" + name)
	}
	return object.Str(n.Tag)
}

// style returns Psych's number for the style of n.
func style(n *yaml.Node) int {
	switch n.Style &^ yaml.TaggedStyle {
	case yaml.SingleQuotedStyle, yaml.FlowStyle:
		return 2
	case yaml.DoubleQuotedStyle:
		return 3
	case yaml.LiteralStyle:
		return 4
	case yaml.FoldedStyle:
		return 5
	}
	return 1
}

func (b *builder) node(n *yaml.Node) (_ Value, err error) {
	if err := b.t.Descend(); err != nil {
		return object.Nil, err
	}
	defer b.t.Ascend()
	children := make([]Value, len(n.Content))
	for i, child := range n.Content {
		if children[i], err = b.node(child); err != nil {
			return object.Nil, err
		}
	}
	slots := append(make([]Value, 0, 8), object.Int(n.Line-1), object.Int(n.Column-1))
	switch tag := writtenTag(n); n.Kind {
	case yaml.AliasNode:
		slots = append(slots, object.Str(n.Value))
	case yaml.ScalarNode:
		plain := tag.IsNil() && style(n) == 1 || n.Tag == "!"
		slots = append(slots, object.Str(n.Value), optional(n.Anchor), tag, object.Bool(plain), object.Bool(tag.IsNil() && !plain), object.Int(style(n)))
	case yaml.DocumentNode:
		implicit := len(n.Content) > 0 && n.Content[0].Line == n.Line && n.Content[0].Column == n.Column
		slots = append(slots, object.WrapArray(children).Value(), object.NewArray().Value(), object.NewArray().Value(), object.Bool(implicit), object.True)
	default:
		slots = append(slots, object.WrapArray(children).Value(), optional(n.Anchor), tag, object.Bool(tag.IsNil()), object.Int(style(n)))
	}
	kind := b.kinds[n.Kind]
	node := object.NewObject(kind.class)
	node.Header().Furnish(kind.shape, slots)
	return node, nil
}
