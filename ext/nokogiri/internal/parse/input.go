package parse

import (
	"bytes"
	"cmp"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/vocabulary"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/transcode"
)

// A cursor is a place in text: the document's, or that of an entity.
type cursor struct {
	src  string
	pos  int
	last bool // no more will come
}

// input turns bytes into UTF-8, and keeps the part that is still to be read.
type input struct {
	cursor
	outer    *cursor // the document's, while an entity is being read
	buffer   *strings.Builder
	consumed int // bytes dropped from the start of src

	searched int  // how far arrived has looked beyond pos
	quote    byte // the quote that it was inside there

	line, column, counted int // the lines and characters before the offset counted

	encoding    string
	sniffed     bool
	head        []byte // held until it shows the encoding
	converter   *transcode.Converter
	undecodable bool
	afterCR     bool
}

// Feed gives the parser the next bytes of its document.
func (p *Parser) Feed(data []byte, last bool) {
	if !p.sniffed {
		if len(p.head) > 0 {
			data = append(p.head, data...)
		}
		if !last && len(data) < 256 && !bytes.Contains(data, []byte(">")) {
			p.head = bytes.Clone(data)
			return
		}
		data, p.head, p.sniffed = p.chooseEncoding(data), nil, true
	}
	if p.undecodable {
		return
	}
	if p.converter != nil {
		data, _, _ = p.converter.Convert(nil, data, transcode.NoLimit, !last)
		p.undecodable = p.converter.LastError() != nil
	}
	if !p.html {
		data = p.normalizeNewlines(data)
	}
	if p.pos > 0 || p.buffer == nil {
		p.Position()
		p.buffer = new(strings.Builder)
		p.buffer.WriteString(p.rest())
		p.consumed, p.pos, p.counted = p.consumed+p.pos, 0, 0
	}
	p.buffer.Write(data)
	p.src, p.last = p.buffer.String(), last || p.undecodable
}

func (p *Parser) normalizeNewlines(data []byte) []byte {
	if len(data) == 0 {
		return data
	}
	splitPair := p.afterCR && data[0] == '\n'
	p.afterCR = data[len(data)-1] == '\r'
	if splitPair {
		data = data[1:]
	}
	if bytes.IndexByte(data, '\r') < 0 {
		return data
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
}

// chooseEncoding goes by the caller, a byte order mark, then the document's own word. It returns data without the mark.
func (p *Parser) chooseEncoding(data []byte) []byte {
	marked, markLength := byteOrder(data)
	name := p.encoding
	switch {
	case marked != "" && (name == "" || strings.HasPrefix(marked, strings.ToUpper(name))):
		data, name = data[markLength:], marked
	case name != "":
	case p.html:
		name = declaredEncoding(data, "<meta", "charset")
		if _, known := p.Aliases.Find(name); !known && charset.ASCIIPrefix(data) < len(data) {
			name = "ISO-8859-1"
		}
	case bytes.HasPrefix(data, []byte("<?xml")):
		declaration, _, _ := bytes.Cut(data, []byte(">"))
		name = declaredEncoding(declaration, "<?xml", "encoding")
	}
	if name == "" {
		return data
	}
	from, known := p.Aliases.Find(name)
	if !known {
		if p.encoding != "" {
			p.warn(32, "Unsupported encoding: %s", name)
		}
		return data
	}
	if p.encoding == "" && marked == "" && strings.HasPrefix(strings.ToUpper(name), "UTF-") {
		from = charset.UTF8 // it says UTF-16, but could be read as ASCII
	}
	if from != charset.UTF8 {
		p.converter, _ = transcode.New(from, charset.UTF8, 0)
	}
	if p.encoding != "" {
		name = p.encoding
	}
	p.Doc.Encoding = name
	return data
}

func byteOrder(data []byte) (encoding string, markLength int) {
	for _, sign := range [...]struct {
		start, encoding string
		length          int
	}{
		{"\xEF\xBB\xBF", "UTF-8", 3}, {"\xFF\xFE\x00\x00", "UTF-32LE", 4}, {"\x00\x00\xFE\xFF", "UTF-32BE", 4},
		{"\xFF\xFE", "UTF-16LE", 2}, {"\xFE\xFF", "UTF-16BE", 2},
		{"<\x00\x00\x00", "UTF-32LE", 0}, {"\x00\x00\x00<", "UTF-32BE", 0}, {"<\x00?\x00", "UTF-16LE", 0}, {"\x00<\x00?", "UTF-16BE", 0},
	} {
		if bytes.HasPrefix(data, []byte(sign.start)) {
			return sign.encoding, sign.length
		}
	}
	return "", 0
}

// declaredEncoding finds key=NAME in the first such tag that has it.
func declaredEncoding(data []byte, tag, key string) string {
	for piece := range bytes.SplitSeq(data, []byte(">")) {
		start := bytes.LastIndexByte(piece, '<')
		if start < 0 || len(piece)-start < len(tag) || !bytes.EqualFold(piece[start:start+len(tag)], []byte(tag)) {
			continue
		}
		text := string(piece[start:])
		if at := strings.Index(vocabulary.Lower(text), key); at >= 0 {
			value := strings.TrimLeft(text[at+len(key):], " \t\r\n=\"'")
			return value[:strings.IndexAny(value+" ", " \t\r\n\"';/?")]
		}
	}
	return ""
}

// Aliases has a program's own names for encodings, in upper case.
type Aliases map[string]string

// Find knows Ruby's names too, and the other spellings that documents use.
func (a Aliases) Find(name string) (charset.Encoding, bool) {
	name = cmp.Or(a[strings.ToUpper(name)], name)
	switch strings.ToUpper(name) {
	case "UTF8":
		name = "UTF-8"
	case "UTF-16", "UTF16", "UCS-2":
		name = "UTF-16LE"
	case "UTF-32", "UCS-4":
		name = "UTF-32LE"
	case "LATIN1", "LATIN-1", "L1", "ISO-LATIN-1", "ISO_8859-1":
		name = "ISO-8859-1"
	case "SHIFT-JIS":
		name = "Shift_JIS"
	}
	encoding, found := charset.Find(name)
	if found && encoding != charset.UTF8 {
		found = encoding != charset.Binary && transcode.Steps(encoding, charset.UTF8) != nil
	}
	return encoding, found
}

func (p *Parser) currentLine() int {
	line, _ := p.Position()
	return line
}

func (p *Parser) nodeLine() int32 {
	if p.has(BigLines) {
		return int32(p.currentLine())
	}
	return int32(min(p.currentLine(), math.MaxUint16))
}

// Position returns the line and column that the parser has reached in the document.
func (p *Parser) Position() (line, column int) {
	at := &p.cursor
	if p.outer != nil {
		at = p.outer
	}
	if at.pos > p.counted {
		passed := at.src[p.counted:at.pos]
		if newline := strings.LastIndexByte(passed, '\n'); newline >= 0 {
			p.line += strings.Count(passed, "\n")
			p.column, passed = 0, passed[newline+1:]
		}
		p.column += utf8.RuneCountInString(passed)
		p.counted = at.pos
	}
	return p.line, p.column + 1
}

// arrived reports whether the next construct is all there. It goes on from where it last gave up.
func (p *Parser) arrived() (whole bool) {
	rest := p.rest()
	switch {
	case rest == "":
	case p.html && p.inRawText() && !p.seesFold("</"+p.current.Name):
		whole = p.endTagArrived(rest, "</"+p.current.Name)
	case rest[0] != '<':
		whole = p.finds(rest[p.searched:], "<")
	case len(rest) < len("<![CDATA[") && !strings.Contains(rest, ">"):
	case p.sees("<!--"):
		whole = p.finds(rest[p.searched:], "-->")
	case p.sees("<![CDATA["):
		whole = p.finds(rest[p.searched:], "]]>")
	case p.sees("<?") && !p.html:
		whole = p.finds(rest[p.searched:], "?>")
	case p.sees("<!DOCTYPE") && !p.html:
		if len(rest) < 1<<16 || len(rest) > 2*p.searched { // it starts over each time, so a long one waits to double
			whole, p.searched = doctypeArrived(rest), len(rest)
		}
	default:
		whole = p.tagArrived(rest)
	}
	if whole {
		p.searched, p.quote = 0, 0
	}
	return whole
}

func (p *Parser) finds(unsearched, end string) bool {
	p.searched += max(len(unsearched)-len(end), 0)
	return strings.Contains(unsearched, end)
}

func (p *Parser) endTagArrived(text, end string) bool {
	for ; p.searched+len(end) <= len(text); p.searched++ {
		if text[p.searched] == '<' && vocabulary.HasPrefixFold(text[p.searched:], end) {
			return true
		}
	}
	return false
}

func (p *Parser) tagArrived(tag string) bool {
	for ; p.searched < len(tag); p.searched++ {
		switch c := tag[p.searched]; {
		case p.quote != 0:
			if c == p.quote {
				p.quote = 0
			}
		case c == '>':
			return true
		case c == '"' || c == '\'':
			if before := tag[p.searched-1]; before == '=' || dom.IsSpace(before) {
				p.quote = c
			}
		}
	}
	return false
}

func doctypeArrived(text string) bool {
	scan := Parser{input: input{cursor: cursor{src: text}}}
	inSubset := false
	for !scan.atEnd() {
		switch c := scan.peek(0); {
		case c == '"' || c == '\'':
			scan.quoted()
		case scan.take("<!--"):
			scan.until("-->")
		case c == '>' && !inSubset:
			return true
		default:
			inSubset = c == '[' || inSubset && c != ']'
			scan.pos++
		}
	}
	return false
}
