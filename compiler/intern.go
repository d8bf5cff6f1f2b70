package compiler

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/quote"
)

// CRuby numbers each name when it first interns it, and ruby --dump=insns shows
// the numbers of keywords. This file works out that order, if ListInterned asks.
// First come the names that the parser noted: those of variables, constants and
// methods. Then, as code is generated, come symbols, the methods that the
// compiler calls by itself, and the label of each scope that takes or uses a block.

func (u *unit) intern(name string) {
	if u.opts.ListInterned {
		u.interned = append(u.interned, name)
	}
}

func (u *unit) internParsed() {
	u.internNames(u.parsed.Program)
	if !u.opts.Inline && u.opts.Path != "-" {
		u.intern("SCRIPT_LINES__") // a constant that CRuby looks for when it has read a file
	}
}

// internNames interns the names in a tree as Prism meets them. It notes a plain
// identifier as soon as it reads the token, and any other name when it builds
// the node, for which it may need the node's other parts first:
//
//	a.b(c) { d }      a c d b
//	a(b.c = d)        a b c d c=
//	def a(b) = @c     b @c a
func (u *unit) internNames(node syntax.Node) {
	parts, names := childrenOf(node), u.namesOf(node)
	if names.receiver != nil {
		u.internNames(names.receiver)
		parts = slices.DeleteFunc(parts, func(part syntax.Node) bool { return part == names.receiver })
	}
	u.intern(names.early)
	if names.peeked != "" && len(parts) > 0 {
		u.intern(u.leadingIdentifier(parts[0]))
	}
	u.intern(names.peeked)
	for _, part := range parts {
		u.internNames(part)
	}
	u.intern(names.late)
}

// nodeNames says when the names of one node are interned. The empty name has a
// fixed number, so it can stand for none.
type nodeNames struct {
	receiver syntax.Node // comes first
	early    string      // before the other parts
	peeked   string      // once the first token of the next part has been read
	late     string      // after all the parts
}

func (u *unit) namesOf(node syntax.Node) nodeNames {
	switch n := node.(type) {
	case *syntax.CallNode:
		return u.namesOfCall(n)
	case *syntax.CallTargetNode:
		return writerNames(n.Receiver, n.Name)
	case *syntax.CallAndWriteNode:
		return nodeNames{receiver: n.Receiver, early: n.ReadName, peeked: n.WriteName}
	case *syntax.CallOrWriteNode:
		return nodeNames{receiver: n.Receiver, early: n.ReadName, peeked: n.WriteName}
	case *syntax.CallOperatorWriteNode:
		return nodeNames{receiver: n.Receiver, early: n.ReadName, peeked: n.WriteName}
	case *syntax.MatchWriteNode:
		return nodeNames{receiver: n.Call}
	case *syntax.OptionalKeywordParameterNode:
		return nodeNames{peeked: n.Name}
	case *syntax.ClassNode, *syntax.ModuleNode: // the name is in the path
		return nodeNames{}
	case *syntax.DefNode, *syntax.ConstantPathNode, *syntax.ConstantPathTargetNode:
		return nodeNames{late: nameOf(n)}
	}
	return nodeNames{early: nameOf(node)}
}

func writerNames(receiver syntax.Node, writer string) nodeNames {
	return nodeNames{receiver: receiver, early: strings.TrimSuffix(writer, "="), late: writer}
}

func (u *unit) namesOfCall(n *syntax.CallNode) nodeNames {
	switch kind := u.classify(n.Name); {
	case n.Has(syntax.AttributeWrite):
		return writerNames(n.Receiver, n.Name)
	case n.Receiver != nil || kind == quote.Constant:
		return nodeNames{late: n.Name}
	case kind == quote.Predicate && !n.OpeningLoc.Present():
		return nodeNames{peeked: n.Name}
	}
	return nodeNames{early: n.Name}
}

// leadingIdentifier returns the first token of n if that is a plain identifier.
func (u *unit) leadingIdentifier(n syntax.Node) string {
	if parts := childrenOf(n); len(parts) > 0 && parts[0].Span().Start == n.Span().Start {
		return u.leadingIdentifier(parts[0])
	}
	if name := nameOf(n); u.classify(name) == quote.Local && !is[*syntax.DefNode](n) {
		return name
	}
	return ""
}

// childrenOf returns the children of n in the order in which they are written.
func childrenOf(n syntax.Node) (parts []syntax.Node) {
	syntax.EachChild(n, func(part syntax.Node) { parts = append(parts, part) })
	slices.SortStableFunc(parts, func(a, b syntax.Node) int { return cmp.Compare(placeOf(a), placeOf(b)) })
	return parts
}

func placeOf(n syntax.Node) int32 {
	if begin, ok := n.(*syntax.BeginNode); ok && !begin.BeginKeywordLoc.Present() {
		return begin.Loc.End // a body with a rescue spans its whole def, class or block
	}
	return n.Span().Start
}

// nameOf returns the Name field, which some fifty kinds of node have.
func nameOf(n syntax.Node) string {
	if name := reflect.ValueOf(n).Elem().FieldByName("Name"); name.IsValid() {
		return name.String()
	}
	return ""
}

func (u *unit) classify(name string) quote.NameKind {
	encoding, _ := charset.Find(string(u.encoding))
	return quote.Classify(name, encoding)
}
