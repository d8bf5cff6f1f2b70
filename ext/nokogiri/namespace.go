package nokogiri

import (
	"slices"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineNamespace(m *vm.Methods) {
	m.Define("href", property(func(c *call, ns *dom.Node) value { return c.text(ns.Content) }))
	m.Define("prefix", property(func(c *call, ns *dom.Node) value { return c.textOrNil(ns.Name) }))
}

func defineNamespaceAccess(m *vm.Methods) {
	m.Define("add_namespace_definition", onNode(2, 2, addNamespaceDefinition))
	m.Define("namespace", relative(func(n *dom.Node) *dom.Node { return n.NS }))
	m.Define("namespace_definitions", property(namespaceDefinitions))
	m.Define("namespace_scopes", property(namespaceScopes))
	m.Private("set_namespace", onNode(1, 1, setNamespace))
}

func namespaceDefinitions(c *call, n *dom.Node) value { return c.wrapAll(n.NSDef.Onward()) }
func namespaceScopes(c *call, n *dom.Node) value      { return c.wrapAll(slices.Values(n.Scopes())) }

// addNamespaceDefinition leaves a prefix that is in scope as it is, whatever its URI.
func addNamespaceDefinition(c *call, n *dom.Node, args []value) value {
	prefix := c.toTextOrEmpty(args[0])
	ns, owner := n.LookupPrefix(prefix), n
	if ns == nil {
		if n.Type != dom.Element {
			owner = n.Parent
		}
		uri := c.toText(args[1])
		if c.failed() || owner == nil || owner.Type != dom.Element {
			return object.Nil
		}
		ns = owner.Define(prefix, uri)
	}
	if (args[0].IsNil() || owner != n) && n.HasNamespace() {
		n.NS = ns
	}
	return c.wrap(ns)
}

func setNamespace(c *call, n *dom.Node, args []value) value {
	ns := unwrap(args[0])
	if args[0].Truthy() && (ns == nil || ns.Type != dom.Namespace) {
		return c.fail(c.t.TypeError("%s can't be coerced into Nokogiri::XML::Namespace", c.t.ClassName(args[0])))
	}
	if n.HasNamespace() {
		n.NS = ns
	}
	return c.wrap(n)
}
