// Package save writes a dom tree as XML, XHTML, HTML4, HTML5 or canonical XML, byte for byte as nokogiri does.
package save

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/ext/nokogiri/internal/parse"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/transcode"
)

// Options has the bits of Nokogiri::XML::Node::SaveOptions.
type Options int

// The options.
const (
	Format Options = 1 << iota
	NoDeclaration
	NoEmptyTags
	NoXHTML
	AsXHTML
	AsXML
	AsHTML
)

// A Style says how to write. With no encoding, what is not ASCII becomes a reference.
type Style struct {
	Options          Options
	Encoding, Indent string
	Aliases          parse.Aliases
}

type writer struct {
	Style
	out   []byte
	xhtml bool
}

func (w *writer) has(option Options) bool { return w.Options&option != 0 }

func (w *writer) write(texts ...string) {
	for _, text := range texts {
		w.out = append(w.out, text...)
	}
}

// An escapes gives what stands for each byte, or "" for itself.
type escapes [utf8.RuneSelf]string

func (w *writer) escape(text string, table *escapes) {
	start := 0
	for i := range len(text) {
		if c := text[i]; c < utf8.RuneSelf && table[c] != "" {
			w.write(text[start:i], table[c])
			start = i + 1
		}
	}
	w.write(text[start:])
}

// replaceNonASCII rewrites what has been written since start, where reference gives something for a character.
func (w *writer) replaceNonASCII(start int, reference func(rune) string) {
	start += charset.ASCIIPrefix(w.out[start:])
	text := string(w.out[start:])
	w.out = w.out[:start]
	for _, r := range text {
		replacement := ""
		if r >= utf8.RuneSelf {
			replacement = reference(r)
		}
		if replacement == "" {
			w.out = utf8.AppendRune(w.out, r)
		}
		w.write(replacement)
	}
}

func (w *writer) name(n *dom.Node) {
	if n.Prefix() != "" {
		w.write(n.NS.Name, ":")
	}
	w.write(n.Name)
}

// quoted chooses the quotes that text lacks.
func (w *writer) quoted(text string) {
	if strings.Contains(text, `"`) && !strings.Contains(text, "'") {
		w.write("'", text, "'")
	} else {
		w.write(`"`, strings.ReplaceAll(text, `"`, "&quot;"), `"`)
	}
}

// Markup writes n as XML, XHTML or HTML4, as the options and its document say.
func Markup(n *dom.Node, style Style) ([]byte, error) {
	w := writer{Style: style, xhtml: style.Options&AsXHTML != 0}
	if n.IsDocument() && w.Encoding == "" {
		w.Encoding = n.Doc.Encoding
	}
	if !w.xhtml && (w.has(AsHTML) || n.Doc.Type == dom.HTMLDocument && !w.has(AsXML)) {
		w.html4Top(n)
	} else {
		w.xml(n, 0, w.has(Format))
	}
	return w.encoded()
}

func decimalReference(r rune) string { return fmt.Sprintf("&#%d;", r) }

// encoded converts the output. A character that the encoding lacks becomes a reference.
func (w *writer) encoded() ([]byte, error) {
	if w.Encoding == "" || w.Encoding == "UTF-8" {
		return w.out, nil
	}
	to, known := w.Aliases.Find(w.Encoding)
	if !known {
		return nil, fmt.Errorf("unknown encoding %s", w.Encoding)
	}
	if to == charset.UTF8 {
		return w.out, nil
	}
	references := map[rune]string{}
	w.replaceNonASCII(0, func(r rune) string {
		if _, tried := references[r]; !tried {
			references[r] = ""
			if _, err := transcode.Bytes(utf8.AppendRune(nil, r), charset.UTF8, to); err != nil {
				references[r] = decimalReference(r)
			}
		}
		return references[r]
	})
	if strings.EqualFold(w.Encoding, "UTF-16") || strings.EqualFold(w.Encoding, "UTF-32") {
		w.out = append([]byte("\uFEFF"), w.out...)
	}
	return transcode.Bytes(w.out, charset.UTF8, to)
}
