// Package parse reads XML and HTML4, and recovers from faults as libxml2 2.13 does, with its messages.
//
// A Parser is fed bytes, and takes one step for each tag or run of text that has arrived whole. So one parser serves
// whole documents, SAX and readers. It reads nothing but what it is fed: an external entity or DTD is never fetched.
//
// encoding/xml does not serve here. It stops at the first fault where nokogiri recovers, reads no DTD, and gives
// a name's namespace or its prefix but not both.
package parse

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/vocabulary"
)

// Options has the bits of Nokogiri::XML::ParseOptions.
type Options int

// The options that change a parse.
const (
	Recover           Options = 1 << 0
	ReplaceEntities   Options = 1 << 1
	LoadDTD           Options = 1 << 2 // in XML
	DefaultAttributes Options = 1 << 3
	Validate          Options = 1 << 4
	NoBlanks          Options = 1 << 8
	CleanNamespaces   Options = 1 << 13 // in XML
	NoImpliedElements Options = 1 << 13 // in HTML
	NoDefaultDoctype  Options = 1 << 2  // in HTML
	NoCDATA           Options = 1 << 14
	Huge              Options = 1 << 19
	BigLines          Options = 1 << 22
)

const (
	maxErrors    = 100
	maxDepth     = 256
	maxHugeDepth = 2048

	// Each tag searches these lists.
	maxNamespaces         = 1000 // in force at once
	maxDeclaredAttributes = 1000 // for one element
)

// An Event tells a listener what the parser has found.
type Event uint8

// The events. Leaf is for any node but an element.
const (
	Declaration Event = iota
	StartDocument
	Open
	Leaf
	Close
	EndDocument
)

type phase uint8

const (
	atStart phase = iota
	inProlog
	inContent
	inEpilog
	finished
)

// A Parser reads one document. Set its fields before the first step.
type Parser struct {
	Doc     *dom.Document
	Options Options
	Aliases Aliases
	Errors  []*dom.Error
	Broken  bool // there has been a fatal error

	Listen  func(Event, *dom.Node)
	OnError func(*dom.Error)
	Discard bool // nodes go to Listen, and not into the tree

	input
	html       bool
	phase      phase
	current    *dom.Node
	fragment   *dom.Node // holds what is parsed in a context
	depth      int
	floor      int // the depth at which the current entity began
	namespaces int // declared by the open elements
	muted      bool

	text      []byte // read, but not yet a node
	firstText string // the same, while it is a single piece
	textLine  int32

	entities entityState
	implied  impliedState
}

// New makes a parser for an empty XML or HTML document. The encoding overrides the document's own, unless it is "".
func New(doc *dom.Document, encoding string, options Options) *Parser {
	p := &Parser{Doc: doc, Options: options, html: doc.Type == dom.HTMLDocument, current: &doc.Node}
	p.line, p.encoding = 1, encoding
	return p
}

// InContext makes a parser for UTF-8 that is to be content of the node context. TakeContent has its result.
func InContext(context *dom.Node, options Options) *Parser {
	for context.Parent != nil && context.Type != dom.Element {
		context = context.Parent
	}
	p := New(context.Doc, "", options)
	if p.html {
		p.Options |= NoImpliedElements | NoDefaultDoctype
	}
	p.fragment = context.Doc.New(dom.Fragment, "", "")
	p.fragment.Parent = context // for its namespaces
	p.current, p.phase, p.sniffed = p.fragment, inContent, true
	return p
}

// TakeContent returns the unlinked nodes that a parser from InContext has made.
func (p *Parser) TakeContent() []*dom.Node {
	nodes := slices.Collect(p.fragment.First.Onward())
	p.fragment.Clear()
	return nodes
}

// Forget frees a node that is complete. The first and the latest child stay, since ignorable looks at them.
func (p *Parser) Forget(n *dom.Node) {
	if n.Prev != nil && n.Prev.Prev != nil && n.Prev.Type != dom.DTD {
		n.Prev.Unlink()
	}
	n.Clear()
}

// Step reads one construct. It reports false at the end, or if it needs more input.
func (p *Parser) Step() bool {
	if p.phase == finished || !p.last && !p.arrived() {
		return false
	}
	if p.html {
		p.htmlStep()
	} else {
		p.xmlStep()
	}
	return true
}

// Finished reports whether the parser has reached the end, or has been stopped.
func (p *Parser) Finished() bool { return p.phase == finished }

// Stop ends the parse, with no more events or errors.
func (p *Parser) Stop() { p.phase, p.pos = finished, len(p.src) }

func (p *Parser) has(option Options) bool { return p.Options&option != 0 }

func (p *Parser) emit(event Event, n *dom.Node) {
	if p.Listen != nil && !p.muted && p.phase != finished && (!p.Broken || p.has(Recover)) {
		p.Listen(event, n)
	}
}

func (p *Parser) finish() {
	p.flushText()
	if p.undecodable {
		p.fatal(81, "Invalid bytes in character encoding")
	}
	if p.Listen != nil && p.phase != finished {
		p.Listen(EndDocument, &p.Doc.Node)
	}
	p.phase = finished
}

func (p *Parser) report(domain, level, code int, format string, args []any) {
	first := level == dom.Fatal && !p.Broken
	if p.phase == finished || len(p.Errors) >= maxErrors && !first {
		return
	}
	e := &dom.Error{Domain: domain, Code: code, Level: level, Message: fmt.Sprintf(format, args...) + "\n"}
	e.Line, e.Column = p.Position()
	for _, arg := range args {
		if name, ok := arg.(string); ok {
			e.Subjects = append(e.Subjects, name)
		}
	}
	p.Errors, p.Broken = append(p.Errors, e), p.Broken || first
	if p.OnError != nil {
		p.OnError(e)
	}
}

func (p *Parser) fatal(code int, format string, args ...any) {
	p.report(1, dom.Fatal, code, format, args)
}

func (p *Parser) warn(code int, format string, args ...any) {
	p.report(1, dom.Warning, code, format, args)
}

// halt reports a limit that was passed, from which there is no recovery.
func (p *Parser) halt(code int, format string, args ...any) {
	p.fatal(code, format, args...)
	p.flushText()
	p.Stop()
}

func (p *Parser) newNode(kind dom.Type, name, content string) *dom.Node {
	n := p.Doc.New(kind, name, content)
	n.Line = p.nodeLine()
	return n
}

func (p *Parser) attach(n *dom.Node) {
	p.flushText()
	if p.Discard {
		n.Parent = p.current
	} else {
		p.current.Append(n)
	}
}

func (p *Parser) addLeaf(kind dom.Type, name, content string) {
	n := p.newNode(kind, name, content)
	p.attach(n)
	p.emit(Leaf, n)
}

func (p *Parser) open(n *dom.Node) {
	limit := maxDepth
	if p.has(Huge) {
		limit = maxHugeDepth
	}
	if p.depth > limit {
		p.halt(114, "Excessive depth in document: %d use XML_PARSE_HUGE option", p.depth)
		return
	}
	n.Parent = nil
	p.attach(n)
	p.current = n
	p.depth++
	p.emit(Open, n)
}

func (p *Parser) close() {
	if p.phase == finished {
		return
	}
	p.flushText()
	n := p.current
	p.current = n.Parent
	p.depth--
	for range n.NSDef.Onward() {
		p.namespaces--
	}
	p.emit(Close, n)
}

func (p *Parser) addText(text string) {
	switch {
	case text == "":
	case p.Discard:
		p.addLeaf(dom.Text, "", text)
	case p.firstText == "":
		p.firstText, p.textLine = text, p.nodeLine()
	case len(p.text) == 0:
		p.text = append(append(p.text, p.firstText...), text...)
	default:
		p.text = append(p.text, text...)
	}
}

func (p *Parser) flushText() {
	if p.firstText == "" {
		return
	}
	n := p.Doc.New(dom.Text, "", p.firstText)
	if len(p.text) > 0 {
		n.Content = string(p.text)
	}
	n.Line, p.firstText, p.text = p.textLine, "", p.text[:0]
	p.current.Append(n)
	p.emit(Leaf, n)
}

func (p *Parser) rest() string { return p.src[p.pos:] }

func (p *Parser) atEnd() bool { return p.pos == len(p.src) }

// peek returns 0 past the end.
func (p *Parser) peek(offset int) byte {
	if p.pos+offset >= len(p.src) {
		return 0
	}
	return p.src[p.pos+offset]
}

func (p *Parser) sees(prefix string) bool { return strings.HasPrefix(p.rest(), prefix) }

func (p *Parser) seesFold(prefix string) bool { return vocabulary.HasPrefixFold(p.rest(), prefix) }

func (p *Parser) take(prefix string) bool {
	found := p.sees(prefix)
	if found {
		p.pos += len(prefix)
	}
	return found
}

func (p *Parser) takeWhile(accept func(byte) bool) string {
	start := p.pos
	for p.pos < len(p.src) && accept(p.src[p.pos]) {
		p.pos++
	}
	return p.src[start:p.pos]
}

func (p *Parser) skipSpace() bool { return p.takeWhile(dom.IsSpace) != "" }

// until takes the text before the next end, and that too if there is one.
func (p *Parser) until(end string) (text string, found bool) {
	text, rest, found := strings.Cut(p.rest(), end)
	p.pos = len(p.src) - len(rest)
	return text, found
}

// quoted takes a literal in either kind of quotes, and returns nil if there is none.
func (p *Parser) quoted() *string {
	if !p.take(`"`) && !p.take("'") {
		return nil
	}
	text, closed := p.until(p.src[p.pos-1 : p.pos])
	if !closed {
		return nil
	}
	return &text
}

func isChar(r rune) bool {
	return r == '\t' || r == '\n' || r == '\r' || 0x20 <= r && r < 0xD800 || 0xE000 <= r && r <= 0xFFFD ||
		0x10000 <= r && r <= utf8.MaxRune
}

// plainText takes the characters that need no thought. It stops at markup, at stop and at what XML does not allow.
func (p *Parser) plainText(stop byte) string {
	start := p.pos
	for p.pos < len(p.src) {
		c, size := p.src[p.pos], 1
		if c >= utf8.RuneSelf {
			var r rune
			r, size = utf8.DecodeRuneInString(p.rest())
			if size == 1 || !isChar(r) {
				break
			}
		} else if c == '<' || c == '&' || c == stop || c < ' ' && !dom.IsSpace(c) {
			break
		}
		p.pos += size
	}
	return p.src[start:p.pos]
}
