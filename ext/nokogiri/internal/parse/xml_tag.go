package parse

import (
	"strings"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
)

func (p *Parser) namespaceError(code int, format string, args ...any) {
	p.report(3, dom.Recoverable, code, format, args)
}

// A tag is an element whose start is being read.
type tag struct {
	*dom.Node
	attributes, definitions dom.List
	seen                    dom.NameSet
	repeated                []string
}

func (p *Parser) startTag() {
	line := p.currentLine()
	p.take("<")
	name := p.qualifiedName()
	if name == "" {
		p.fatal(68, "StartTag: invalid element name")
		return
	}
	n := p.Doc.New(dom.Element, name, "")
	n.Parent = p.current // for the namespaces in scope
	t := tag{Node: n, attributes: n.Attributes(), definitions: n.Definitions()}
	p.attributes(&t)
	p.addDefaults(&t)
	for attr := range n.Attr.Onward() {
		p.resolve(attr)
	}
	for _, repeated := range t.repeated {
		p.fatal(42, "Attribute %s redefined", repeated)
	}
	p.resolve(n)
	n.Line = p.nodeLine()
	n.Bare = p.take("/>")
	closed := n.Bare || p.take(">")
	p.open(n)
	if !closed {
		p.fatal(73, "Couldn't find end of Start Tag %s line %d", n.Name, line)
	}
	if n.Bare || !closed {
		p.close()
	}
}

func (p *Parser) qualifiedName() string {
	name := p.name()
	if strings.Contains(name, ":") {
		if _, local := dom.SplitName(name); strings.Contains(local, ":") {
			p.namespaceError(202, "Failed to parse QName '%s'", name)
		}
	}
	return name
}

func (p *Parser) attributes(t *tag) {
	p.skipSpace()
	for !p.atEnd() && p.peek(0) != '>' && !p.sees("/>") {
		name := p.qualifiedName()
		if name == "" {
			p.fatal(68, "error parsing attribute name")
			return
		}
		p.skipSpace()
		if !p.take("=") {
			p.fatal(41, "Specification mandates value for attribute %s", name)
		} else if value, raw, ok := p.attributeValue(); ok {
			p.addAttribute(t, name, value, raw)
		}
		if !p.skipSpace() && p.peek(0) != '>' && !p.sees("/>") {
			p.fatal(65, "attributes construct error")
			return
		}
	}
}

// attributeValue also returns the value as written, if that refers to a declared entity.
func (p *Parser) attributeValue() (value, raw string, ok bool) {
	p.skipSpace()
	quote := p.peek(0)
	if quote != '"' && quote != '\'' {
		p.fatal(39, "AttValue: \" or ' expected")
		return "", "", false
	}
	p.pos++
	start, expansions := p.pos, p.entities.expansions
	value = spacesOnly(p.plainText(quote))
	if p.peek(0) != quote {
		value = string(p.attributeText([]byte(value), quote))
	}
	if p.atEnd() {
		p.fatal(40, "AttValue: ' expected")
		return "", "", false
	}
	if p.entities.expansions != expansions {
		raw = spacesOnly(p.src[start:p.pos])
	}
	p.pos++
	return value, raw, true
}

func spacesOnly(s string) string {
	return strings.ReplaceAll(strings.ReplaceAll(s, "\n", " "), "\t", " ")
}

func (p *Parser) attributeText(text []byte, quote byte) []byte {
	for {
		text = append(text, spacesOnly(p.plainText(quote))...)
		switch c := p.peek(0); {
		case p.atEnd(), c == quote && c != 0:
			return text
		case c == '<':
			p.fatal(38, "Unescaped '<' not allowed in attributes values")
			text = append(text, c)
			p.pos++
		case c != '&':
			text = append(text, p.badCharacter("invalid character %d in attribute value")...)
		default:
			characters, name := p.referenceName()
			text = append(text, characters...)
			entity := p.findEntity(name)
			if entity != nil && entity.Decl.Kind != dom.InternalEntity {
				p.fatal(29, "Attribute references external entity '%s'", name)
			} else if entity != nil {
				p.expand(entity, func() { text = p.attributeText(text, 0) })
			}
		}
	}
}

func (p *Parser) addAttribute(t *tag, name, value, raw string) {
	fresh := t.seen.Add(name)
	if !fresh {
		t.repeated = append(t.repeated, name)
	}
	if prefix, local := dom.SplitName(name); prefix == "xmlns" || name == "xmlns" {
		if prefix == "" {
			local = ""
		}
		if fresh {
			p.declareNamespace(t, local, value)
		}
		return
	}
	if decl := p.entities.dtd.AttributeDecl(t.Name, name); decl != nil && decl.Decl.Kind != dom.CDATAAttribute {
		value = strings.Join(strings.FieldsFunc(value, func(r rune) bool { return r == ' ' }), " ")
	}
	attr := t.attributes.Add(p.Doc.New(dom.Attribute, name, value))
	if raw != "" && !p.has(ReplaceEntities) {
		attr.Content = ""
		attr.AppendEscaped(raw)
	}
}

func (p *Parser) declareNamespace(t *tag, prefix, uri string) {
	switch {
	case prefix == "xml":
		if uri != dom.XMLURI {
			p.namespaceError(200, "xml namespace prefix mapped to wrong URI")
		}
		return
	case prefix == "xmlns":
		p.namespaceError(200, "redefinition of the xmlns prefix is forbidden")
		return
	case prefix != "" && uri == "":
		p.namespaceError(200, "xmlns:%s: Empty XML namespace is not allowed", prefix)
		return
	case strings.ContainsAny(uri, " <>\"{}|\\^`"):
		p.namespaceError(99, "%s: '%s' is not a valid URI", strings.TrimSuffix("xmlns:"+prefix, ":"), uri)
	case prefix == "" && uri != "" && !strings.Contains(uri, ":"):
		p.report(3, dom.Warning, 100, "xmlns: URI %s is not absolute", []any{uri})
	}
	if p.has(CleanNamespaces) {
		if outer := t.Parent.LookupPrefix(prefix); outer != nil && outer.Content == uri {
			return
		}
	}
	if p.namespaces == maxNamespaces {
		p.halt(114, "More than %d namespace declarations are in force", maxNamespaces)
		return
	}
	p.namespaces++
	t.definitions.Add(p.Doc.New(dom.Namespace, prefix, uri))
}

func (p *Parser) addDefaults(t *tag) {
	for _, decl := range p.entities.dtd.AttributeDecls(t.Name) {
		value := decl.Decl.Default
		wanted := p.has(DefaultAttributes) || p.Discard || strings.HasPrefix(decl.Name, "xmlns")
		if value == nil || !wanted || t.Attribute(decl.Name) != nil || !p.spend(len(decl.Name)+len(*value)) {
			continue
		}
		repeated := t.repeated // a namespace that the tag declares itself is no repeat
		p.addAttribute(t, decl.Name, *value, "")
		t.repeated = repeated
	}
}

// resolve parts the name of an element or attribute into its namespace and its local name.
func (p *Parser) resolve(n *dom.Node) {
	prefix, local := dom.SplitName(n.Name)
	if prefix == "" && n.Type == dom.Attribute || strings.Contains(local, ":") {
		return
	}
	ns := n.LookupPrefix(prefix)
	switch {
	case ns != nil && ns.Content != "":
		n.NS, n.Name = ns, local
	case prefix == "":
	case n.Type == dom.Attribute:
		_, owner := dom.SplitName(n.Parent.Name)
		p.namespaceError(201, "Namespace prefix %s for %s on %s is not defined", prefix, local, owner)
	default:
		p.namespaceError(201, "Namespace prefix %s on %s is not defined", prefix, local)
	}
}
