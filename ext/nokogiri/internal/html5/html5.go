// Package html5 parses HTML as browsers do, by section 13.2 of the WHATWG standard, whose terms it keeps.
//
// golang.org/x/net/html (v0.65) does not serve here. It sorts the attributes of <a>, <b> and other formatting elements,
// so a page would not be written back as it was read. Its nodes have no lines, and it reports no parse errors.
// It also builds 127 KB of tables (0.3 ms) whenever the program starts.
package html5

import (
	"strings"
	"unicode/utf8"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/vocabulary"
)

// Options has the limits of a parse. A negative one is no limit.
type Options struct {
	MaxAttributes, MaxErrors, MaxDepth int
	Scripting                          bool         // <noscript> holds text
	Poll                               func() error // called for each token, and stops the parse with an error
}

// A Result is what a parse finds besides the tree.
type Result struct {
	Quirks Quirks
	Errors []*dom.Error
}

// A Limit is the error of a document that passes one of its Options.
type Limit string

func (l Limit) Error() string { return string(l) }

const (
	errTooManyAttributes Limit = "Attributes per element limit exceeded"
	errTooDeep           Limit = "Document tree depth limit exceeded"
)

// A mode is an insertion mode. It handles the current token, or reports false to have the new mode try it.
type mode uint8

const (
	initial mode = iota
	beforeHTML
	beforeHead
	inHead
	inHeadNoscript
	afterHead
	inBody
	inText
	inTable
	inCaption
	inColumnGroup
	inTableBody
	inRow
	inCell
	inSelect
	inSelectInTable
	inTemplate
	afterBody
	inFrameset
	afterFrameset
	afterAfterBody
	afterAfterFrameset
)

type parser struct {
	tokenizer
	doc                *dom.Document
	mode, originalMode mode
	templateModes      []mode
	open               []element   // the stack of open elements
	formatting         []*dom.Node // the list of active formatting elements, with nil for a marker
	head, form         *dom.Node
	context            element // of a fragment
	quirks             Quirks
	scripting          bool
	framesetOK         bool
	fostering          bool // what a table cannot hold goes before it
	skipNewline        bool
	acknowledged       bool // the current tag may close itself
	namespaces         map[string]*dom.Node
	growing            map[*dom.Node]*strings.Builder // text nodes that have been added to
	line, counted      int
}

func newParser(doc *dom.Document, src string, options Options) *parser {
	if strings.Contains(src, "\r") {
		src = strings.ReplaceAll(strings.ReplaceAll(src, "\r\n", "\n"), "\r", "\n")
	}
	if !utf8.ValidString(src) {
		src = string([]rune(src))
	}
	p := &parser{doc: doc, scripting: options.Scripting, framesetOK: true, line: 1}
	p.src, p.maxAttributes, p.maxErrors = strings.TrimPrefix(src, "\uFEFF"), options.MaxAttributes, options.MaxErrors
	return p
}

// Parse fills an empty document.
func Parse(doc *dom.Document, src string, options Options) (Result, error) {
	p := newParser(doc, src, options)
	if err := p.run(options); err != nil {
		return Result{}, err
	}
	p.declareNamespaces(&doc.Node)
	return Result{p.quirks, p.errors()}, nil
}

// ParseFragment adds to fragment what src would make inside the element context.
func ParseFragment(fragment, context *dom.Node, quirks Quirks, src string, options Options) (Result, error) {
	p := newParser(fragment.Doc, src, options)
	root := p.doc.New(dom.Element, "html", "")
	p.quirks, p.context, p.open = quirks, describe(context), []element{describe(root)}
	if p.context.is(inHTML) {
		p.content = p.contentOf(context.Name)
	}
	if p.context.named("template") {
		p.templateModes = []mode{inTemplate}
	}
	p.resetMode()
	for n := context; n != nil && p.form == nil; n = n.Parent {
		if n.Type == dom.Element && describe(n).named("form") {
			p.form = n
		}
	}
	if options.MaxDepth >= 0 {
		options.MaxDepth++ // for root
	}
	if err := p.run(options); err != nil {
		return Result{}, err
	}
	p.declareNamespaces(root)
	for child := range root.First.Onward() {
		child.Unlink()
		fragment.Append(child)
	}
	return Result{p.quirks, p.errors()}, nil
}

func (p *parser) run(options Options) error {
	for {
		if err := options.Poll(); err != nil {
			return err
		}
		p.inForeign = len(p.open) > 0 && !p.adjustedCurrent().is(inHTML)
		p.next()
		if p.skipNewline && p.token.kind == characters {
			p.token.data = strings.TrimPrefix(p.token.data, "\n")
		}
		p.skipNewline, p.acknowledged = false, false
		for done := p.token.kind == characters && p.token.data == ""; !done; {
			if p.foreignRulesApply() {
				done = p.inForeignContent()
			} else {
				done = p.process(p.mode)
			}
		}
		if p.token.selfClosing && !p.acknowledged {
			p.fault(p.token.start, "non-void-html-element-start-tag-with-trailing-solidus")
		}
		if options.MaxDepth >= 0 && len(p.open) > options.MaxDepth {
			return errTooDeep
		}
		if p.token.kind == endOfFile {
			return p.failure
		}
	}
}

func (p *parser) process(m mode) (done bool) {
	switch m {
	case initial:
		return p.initial()
	case beforeHTML, beforeHead:
		return p.beforeHead()
	case inHead:
		return p.inHead()
	case inHeadNoscript:
		return p.inHeadNoscript()
	case afterHead:
		return p.afterHead()
	case inBody:
		return p.inBody()
	case inText:
		return p.inText()
	case inTable:
		return p.inTable()
	case inCaption:
		return p.inCaption()
	case inColumnGroup:
		return p.inColumnGroup()
	case inTableBody:
		return p.inTableBody()
	case inRow:
		return p.inRow()
	case inCell:
		return p.inCell()
	case inSelect:
		return p.inSelect()
	case inSelectInTable:
		return p.inSelectInTable()
	case inTemplate:
		return p.inTemplate()
	case afterBody, afterAfterBody:
		return p.afterBody()
	}
	return p.inFrameset()
}

// Quirks is how far a document's doctype asks for the ways of old browsers.
type Quirks int

// The modes have nokogiri's numbers.
const (
	NoQuirks Quirks = iota
	FullQuirks
	LimitedQuirks
)

// QuirksOf returns the mode that a DTD, or nil, selects.
func QuirksOf(dtd *dom.Node) Quirks {
	if dtd == nil || dtd.Name != "html" {
		return FullQuirks
	}
	var public, system string
	if dtd.Decl.PublicID != nil {
		public = vocabulary.Lower(*dtd.Decl.PublicID)
	}
	if dtd.Decl.SystemID != nil {
		system = vocabulary.Lower(*dtd.Decl.SystemID)
	}
	startsWithAny := func(prefixes string) bool {
		for prefix := range strings.SplitSeq(prefixes, "\n") {
			if strings.HasPrefix(public, prefix) {
				return true
			}
		}
		return false
	}
	loose401 := startsWithAny("-//w3c//dtd html 4.01 frameset//\n-//w3c//dtd html 4.01 transitional//")
	switch {
	case public == "html", public == "-//w3o//dtd w3 html strict 3.0//en//", public == "-/w3c/dtd html 4.0 transitional/en",
		system == "http://www.ibm.com/data/dtd/v11/ibmxhtml1-transitional.dtd",
		public != "" && startsWithAny(quirkyPublicIDs), loose401 && dtd.Decl.SystemID == nil:
		return FullQuirks
	case loose401, startsWithAny("-//w3c//dtd xhtml 1.0 frameset//\n-//w3c//dtd xhtml 1.0 transitional//"):
		return LimitedQuirks
	}
	return NoQuirks
}
