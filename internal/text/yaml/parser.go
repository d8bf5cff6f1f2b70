package yaml

import (
	"io"
	"slices"
	"strings"
)

// A Parser reads one stream. Like its lexer it keeps the first error, which
// may be the handler's, and then sees only the end of the text: every loop
// stops there, so the methods need not pass errors up.
type Parser struct {
	lexer
	ahead   []token // ahead[first] is the token being looked at
	first   int
	settled bool // that token is known to be an implicit key, or not
	tags    []TagDirective
	depth   int
	event   Event
	handle  func(*Event) error
}

// NewParser returns a parser of UTF-8 text.
func NewParser(reader io.Reader) *Parser {
	return &Parser{lexer: lexer{input: input{reader: reader}, mayBeKey: true}}
}

// NewTextParser is like NewParser, for a text that is all at hand and that nothing will change.
func NewTextParser(text []byte) *Parser {
	return &Parser{lexer: lexer{input: input{buffer: text, ended: true}, mayBeKey: true}}
}

// Mark tells how far the text has been read.
func (p *Parser) Mark() Mark { return p.mark() }

// Parse tells handle each event, which is valid only during that call. It
// returns a *SyntaxError, or the first error of the handler or the reader.
func (p *Parser) Parse(handle func(*Event) error) error {
	p.handle = handle
	p.emit(Event{Kind: StreamStart})
	for first := true; p.err == nil; first = false {
		for !first && p.peek().kind == documentEnd {
			p.take()
		}
		if t := p.peek(); t.kind == endOfText {
			p.emit(Event{Kind: StreamEnd, Start: t.start, End: t.end})
			break
		}
		p.document(first)
	}
	return p.err
}

func (p *Parser) emit(e Event) {
	if p.err == nil {
		p.event = e
		p.err = p.handle(&p.event)
	}
}

// look returns the token that is n after the current one. The pointer lasts until more is read.
func (p *Parser) look(n int) *token {
	if p.first+n == len(p.ahead) {
		if p.first >= n {
			p.ahead, p.first = slices.Delete(p.ahead, 0, p.first), 0
		}
		p.ahead = append(p.ahead, token{})
		p.next(&p.ahead[len(p.ahead)-1])
	}
	return &p.ahead[p.first+n]
}

func (p *Parser) peek() *token {
	if !p.settled {
		p.settled = true
		p.settle()
	}
	if p.err != nil {
		return &token{kind: endOfText}
	}
	return &p.ahead[p.first]
}

// take steps over the token that peek gave, and returns where it ended.
func (p *Parser) take() Mark {
	if p.err != nil {
		return Mark{}
	}
	p.first++
	p.settled = false
	return p.ahead[p.first-1].end
}

// settle decides whether the current token starts an implicit key, as "a" and
// "[" do in "a: 1" and "[b]: 2". A mapping is announced before its first key,
// so this takes a look along the line for a colon.
func (p *Parser) settle() {
	t := p.look(0)
	switch t.kind {
	case ':':
		if !t.isKey && !t.mayBeKey && t.flowDepth == 0 {
			p.fail("mapping values are not allowed in this context", "", t.start)
		}
	case scalarToken, '&', '*', '!', '[', '{':
		if !t.mayBeKey {
			return
		}
		found := p.findColon(t.start, t.flowDepth)
		t = p.look(0)
		t.isKey = found
		if !found && t.mustBeKey {
			p.fail("could not find expected ':'", "while scanning a simple key", t.start)
		}
	}
}

func (p *Parser) findColon(start Mark, flowDepth int) bool {
	for n := 1; ; n++ {
		if p.first+n == len(p.ahead) && p.here.Line != start.Line {
			return false
		}
		t := p.look(n)
		if t.kind == endOfText || t.start.Line != start.Line || t.start.Index > start.Index+longestKey {
			return false
		}
		if t.flowDepth > flowDepth {
			continue
		}
		if t.kind == ':' {
			t.isKey = true
			if flowDepth == 0 {
				p.mayBeKey = false // "a: b: c" is not two mappings
			}
			return true
		}
		if strings.IndexByte(",]}-?", t.kind) >= 0 || t.style >= Literal {
			return false
		}
	}
}

func (t *token) endsDocument() bool {
	return t.kind == endOfText || t.kind == documentStart || t.kind == documentEnd || t.kind == versionLine || t.kind == tagLine
}

// document = [directives] ["---"] node ["..."]. Only the first may lack its "---".
func (p *Parser) document(first bool) {
	start := p.peek().start
	directives := p.directives()
	if t := p.peek(); t.kind == documentStart {
		p.emit(Event{Kind: DocumentStart, Start: start, End: p.take(), Directives: directives})
		if t := p.peek(); t.endsDocument() {
			p.empty(t.start)
		} else {
			p.node(place{indent: -1})
		}
	} else if first && directives == nil {
		p.emit(Event{Kind: DocumentStart, Start: start, End: start, Implicit: true})
		p.node(place{indent: -1})
	} else {
		p.fail("did not find expected <document start>", "", t.start)
	}
	t := p.peek()
	end := Event{Kind: DocumentEnd, Start: t.start, End: t.start, Implicit: t.kind != documentEnd}
	if !end.Implicit {
		end.End = p.take()
	}
	p.emit(end)
}

func (p *Parser) directives() *Directives {
	var found Directives
	for t := p.peek(); t.kind == versionLine || t.kind == tagLine; t = p.peek() {
		switch {
		case t.kind == tagLine && slices.ContainsFunc(found.Tags, func(d TagDirective) bool { return d.Handle == t.handle }):
			p.fail("found duplicate %TAG directive", "", t.start)
		case t.kind == tagLine:
			found.Tags = append(found.Tags, TagDirective{t.handle, t.text})
		case found.Version != nil:
			p.fail("found duplicate %YAML directive", "", t.start)
		case t.text == "1.1" || t.text == "1.2":
			found.Version = []int{1, int(t.text[2] - '0')}
		default:
			p.fail("found incompatible YAML document", "", t.start)
		}
		p.take()
	}
	p.tags = slices.Concat(found.Tags, standardTags)
	if found.Version == nil && found.Tags == nil {
		return nil
	}
	return &found
}

func (p *Parser) resolveTag(t *token, node Mark) string {
	if t.handle == "" {
		return t.text
	}
	for _, d := range p.tags {
		if d.Handle == t.handle {
			return d.Prefix + t.text
		}
	}
	p.fail("found undefined tag handle", "while parsing a node", node)
	return ""
}

func (p *Parser) empty(at Mark) {
	p.emit(Event{Kind: Scalar, Style: Plain, Implicit: true, Start: at, End: at})
}
