package xpath

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
)

// A Value is a bool, a float64, a string or Nodes.
type Value = any

// Nodes is a set of nodes in document order.
type Nodes []*dom.Node

// A Context has the names that an expression may use.
type Context struct {
	Namespaces, Variables map[string]string
	// Call, which may be nil, runs a function that is not built in. It returns nil if there is no such function.
	Call func(prefix, name string, args []Value) (Value, error)
	// Poll, which may be nil, is called now and then, and stops the evaluation with an error.
	Poll func() error
}

// A focus is the node that an expression is about, and its place among its fellows.
type focus struct {
	node           *dom.Node
	position, size int
}

// An evaluator keeps the first error. From then on every path finds nothing, so it soon ends.
type evaluator struct {
	*Context
	err   error
	paths int
}

// Evaluate returns the value of e at node. An error is a *dom.Error, or one from the Context.
func (e *Expression) Evaluate(context *Context, node *dom.Node) (Value, error) {
	ev := evaluator{Context: context}
	v := ev.eval(e.root, focus{node, 1, 1})
	return v, ev.err
}

func (ev *evaluator) fail(code int, message string) Value {
	if ev.err == nil {
		ev.err = failure(code, message)
	}
	return Nodes(nil)
}

func (ev *evaluator) nodes(v Value) Nodes {
	nodes, ok := v.(Nodes)
	if !ok {
		ev.fail(11, "Invalid type")
	}
	return nodes
}

func (ev *evaluator) namespace(prefix string) string {
	uri, found := ev.Namespaces[prefix]
	if prefix == "xml" {
		return dom.XMLURI
	}
	if !found {
		ev.fail(19, "Undefined namespace prefix")
	}
	return uri
}

func (ev *evaluator) eval(e expr, f focus) Value {
	switch e := e.(type) {
	case *path:
		return ev.path(e, f)
	case *call:
		return ev.call(e, f)
	case *operation:
		v := ev.eval(e.first, f)
		for _, next := range e.operands {
			v = ev.apply(v, next, f)
		}
		return v
	case variable:
		if text, found := ev.Variables[string(e)]; found {
			return text
		}
		return ev.fail(5, "Undefined variable")
	}
	return e
}

func (ev *evaluator) apply(left Value, next operand, f focus) Value {
	switch next.operator {
	case "or":
		return toBool(left) || toBool(ev.eval(next.expr, f))
	case "and":
		return toBool(left) && toBool(ev.eval(next.expr, f))
	}
	right := ev.eval(next.expr, f)
	switch next.operator {
	case "|":
		return Nodes(dom.Sort(slices.Concat(ev.nodes(left), ev.nodes(right))))
	case "+":
		return toNumber(left) + toNumber(right)
	case "-":
		return toNumber(left) - toNumber(right)
	case "*":
		return toNumber(left) * toNumber(right)
	case "div":
		return toNumber(left) / toNumber(right)
	case "mod":
		return math.Mod(toNumber(left), toNumber(right))
	}
	return compare(next.operator, left, right)
}

// compare holds for a set if it holds for the text of any node in it.
func compare(operator string, a, b Value) bool {
	_, aIsBool := a.(bool)
	_, bIsBool := b.(bool)
	if set, ok := a.(Nodes); ok {
		if bIsBool {
			return compare(operator, len(set) > 0, b)
		}
		return slices.ContainsFunc(set, func(n *dom.Node) bool { return compare(operator, n.Text(), b) })
	}
	if set, ok := b.(Nodes); ok {
		if aIsBool {
			return compare(operator, a, len(set) > 0)
		}
		return slices.ContainsFunc(set, func(n *dom.Node) bool { return compare(operator, a, n.Text()) })
	}
	switch operator {
	case "<":
		return toNumber(a) < toNumber(b)
	case "<=":
		return toNumber(a) <= toNumber(b)
	case ">":
		return toNumber(a) > toNumber(b)
	case ">=":
		return toNumber(a) >= toNumber(b)
	}
	aText, aIsText := a.(string)
	bText, bIsText := b.(string)
	equal := aText == bText
	if aIsBool || bIsBool {
		equal = toBool(a) == toBool(b)
	} else if !aIsText || !bIsText {
		equal = toNumber(a) == toNumber(b)
	}
	return equal == (operator == "=")
}

func (ev *evaluator) call(c *call, f focus) Value {
	args := make([]Value, len(c.args))
	for i, arg := range c.args {
		args[i] = ev.eval(arg, f)
	}
	if b := c.builtin; b != nil {
		if len(args) < b.min || len(args) > b.max {
			return ev.fail(12, "Invalid number of arguments")
		}
		if len(args) == 0 && b.max == 1 {
			args = []Value{Nodes{f.node}}
		}
		return b.run(ev, f, args)
	}
	if c.prefix != "" && c.prefix != "nokogiri" {
		ev.namespace(c.prefix)
	}
	var result Value
	if ev.Call != nil && ev.err == nil {
		result, ev.err = ev.Call(c.prefix, c.name, args)
	}
	if result == nil {
		return ev.fail(9, "Unregistered function")
	}
	return result
}

func toBool(v Value) bool {
	switch v := v.(type) {
	case bool:
		return v
	case float64:
		return v != 0 && !math.IsNaN(v)
	case string:
		return v != ""
	}
	return len(v.(Nodes)) > 0
}

func toNumber(v Value) float64 {
	switch v := v.(type) {
	case float64:
		return v
	case bool:
		if v {
			return 1
		}
		return 0
	}
	return parseNumber(toString(v))
}

func parseNumber(s string) float64 {
	s = strings.Trim(s, " \t\r\n")
	if digits := strings.TrimPrefix(s, "-"); digits == "" || numberLength(digits) < len(digits) {
		return math.NaN()
	}
	number, _ := strconv.ParseFloat(strings.TrimRight(s, "eE+-"), 64) // one out of range is infinite
	return number
}

func toString(v Value) string {
	switch v := v.(type) {
	case string:
		return v
	case bool:
		return strconv.FormatBool(v)
	case float64:
		return formatNumber(v)
	}
	if nodes := v.(Nodes); len(nodes) > 0 {
		return nodes[0].Text()
	}
	return ""
}

// formatNumber keeps 15 digits, and uses an exponent for the very large and small, as libxml2 does.
func formatNumber(n float64) string {
	size := math.Abs(n)
	switch {
	case math.IsNaN(n):
		return "NaN"
	case math.IsInf(n, 1):
		return "Infinity"
	case math.IsInf(n, -1):
		return "-Infinity"
	case size < math.MaxInt32 && n == math.Trunc(n):
		return strconv.Itoa(int(n))
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'e', 14, 64), 64)
	if size > 1e9 || size < 1e-5 {
		return strconv.FormatFloat(rounded, 'e', -1, 64)
	}
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}
