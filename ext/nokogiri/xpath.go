package nokogiri

import (
	"errors"
	"slices"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/xpath"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// An xpathContext is a Nokogiri::XML::XPathContext.
type xpathContext struct {
	object.Header
	origin                value
	namespaces, variables map[string]string
}

var xpathContextType = object.NewType[xpathContext]()

func defineXPathContext(m *vm.Methods) {
	m.Private("initialize", method(1, 1, setOrigin))
	m.Define("node=", method(1, 1, setOrigin))
	m.Define("evaluate", method(1, 2, evaluate))
	m.Define("register_ns", registering(func(x *xpathContext) *map[string]string { return &x.namespaces }))
	m.Define("register_variable", registering(func(x *xpathContext) *map[string]string { return &x.variables }))
}

func setOrigin(c *call, x *xpathContext, args []value) value {
	if c.toNode(args[0]) != nil {
		x.origin = args[0]
	}
	return args[0]
}

// registering declares a method that gives a name a value, or with nil forgets it.
func registering(table func(*xpathContext) *map[string]string) vm.CFunc {
	return method(2, 2, func(c *call, x *xpathContext, args []value) value {
		name, text, names := c.toText(args[0]), c.toOptional(args[1]), table(x)
		switch {
		case c.failed():
		case text == nil:
			delete(*names, name)
		case *names == nil:
			*names = map[string]string{name: *text}
		default:
			(*names)[name] = *text
		}
		return x.Value()
	})
}

func evaluate(c *call, x *xpathContext, args []value) value {
	source, origin := c.toText(args[0]), c.toNode(x.origin)
	if c.failed() {
		return object.Nil
	}
	document := c.documentOf(origin)
	context := xpath.Context{Namespaces: x.namespaces, Variables: x.variables, Poll: c.t.Poll}
	if handler := vm.Arg(args, 1); !handler.IsNil() {
		context.Call = func(prefix, name string, args []xpath.Value) (xpath.Value, error) {
			result := c.callHandler(document, handler, prefix, name, args)
			return result, c.err
		}
	}
	var result xpath.Value
	expression, err := xpath.Compile(source)
	if err == nil {
		result, err = expression.Evaluate(&context, origin)
	}
	if fault, ours := errors.AsType[*dom.Error](err); ours {
		fault.Subjects = []string{source}
		return c.raise(c.syntaxError(fault, object.Nil))
	}
	if err != nil {
		return c.fail(err)
	}
	return c.fromXPath(document, result)
}

// callHandler returns nil if the handler has no such function.
func (c *call) callHandler(document, handler value, prefix, name string, args []xpath.Value) xpath.Value {
	if !c.respondsTo(handler, name) {
		return nil
	}
	if prefix == "" {
		c.deprecated("A custom XPath or CSS handler function named '%s' is being invoked without a namespace. "+
			"Please update your query to reference this function as 'nokogiri:%[1]s'. "+
			"Invoking custom handler functions without a namespace is deprecated.", name)
	}
	values := make([]value, len(args))
	for i, arg := range args {
		values[i] = c.fromXPath(document, arg)
	}
	return c.toXPath(document, c.send(handler, name, values...))
}

func (c *call) fromXPath(document value, v xpath.Value) value {
	switch v := v.(type) {
	case bool:
		return object.Bool(v)
	case float64:
		return object.Float(v)
	case string:
		return c.text(v)
	}
	return c.newNodeSet(document, v.(xpath.Nodes))
}

func (c *call) toXPath(document, v value) xpath.Value {
	if v.Is(object.KindArray) {
		v = c.send(c.classes["XML::NodeSet"].Value(), "new", document, v)
	}
	set, isSet := nodeSetType.Of(v)
	switch {
	case isSet:
		return xpath.Nodes(dom.Sort(slices.Clone(set.nodes)))
	case v.Is(object.KindString):
		return c.toText(v)
	case v.IsFloat() || v.IsInteger():
		number, err := c.t.ToFloat(v)
		c.fail(err)
		return number
	case v.Truthy() && v != object.True:
		c.fail(c.t.RuntimeError("Invalid return type"))
	}
	return v.Truthy()
}
