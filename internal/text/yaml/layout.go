package yaml

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A layout writes one document, whose events the Emitter has checked.
type layout struct {
	*Emitter
	rest   []Event
	tags   []TagDirective
	out    []byte
	step   int // of indentation
	width  int
	column int
	spaced bool // the next token needs no space before it
	fresh  bool // the line has only indentation and entry markers so far
}

// A slot is where a node is written.
type slot struct {
	indent    int // of the collection around it, or -1
	inFlow    bool
	inMapping bool
	isKey     bool // with no "?" before it
}

func (w *layout) put(text string) {
	w.out = append(w.out, text...)
	w.column += utf8.RuneCountInString(text)
	w.spaced, w.fresh = false, false
}

func (w *layout) token(text string) {
	if !w.spaced {
		w.put(" ")
	}
	w.put(text)
}

func (w *layout) lineBreak(text string) {
	w.out = append(w.out, text...)
	w.column, w.spaced, w.fresh = 0, true, true
}

// moveTo goes to a column: on this line if that is still fresh, or else on the next.
func (w *layout) moveTo(indent int) {
	indent = max(indent, 0)
	if !w.fresh || w.column > indent || w.column == indent && !w.spaced {
		w.lineBreak("\n")
	}
	for ; w.column < indent; w.column++ {
		w.out = append(w.out, ' ')
	}
	w.spaced, w.fresh = true, true
}

// marker writes a "-", "?" or ":", after which a nested collection may start on the same line.
func (w *layout) marker(text string, indent int) {
	w.moveTo(indent)
	w.put(text)
	w.fresh = true
}

func (w *layout) take() *Event {
	e := &w.rest[0]
	w.rest = w.rest[1:]
	return e
}

func (w *layout) document() {
	start := w.take()
	w.tags = standardTags
	if d := start.Directives; d != nil {
		if w.openEnded == noMarker {
			w.out = append(w.out, "...\n"...)
		}
		if len(d.Version) > 0 {
			w.out = fmt.Appendf(w.out, "%%YAML %d.%d\n", d.Version[0], d.Version[1])
		}
		for _, tag := range d.Tags {
			w.out = fmt.Appendf(w.out, "%%TAG %s %s\n", tag.Handle, escapeURI(tag.Prefix))
		}
		w.tags = slices.Concat(d.Tags, standardTags)
	}
	w.openEnded = closed
	if !start.Implicit || w.documents > 0 || w.Canonical || start.Directives != nil {
		w.put("---")
		if w.Canonical {
			w.moveTo(0)
		}
	}
	w.node(slot{indent: -1})
	w.moveTo(0)
	if !w.take().Implicit {
		w.out = append(w.out, "...\n"...)
		w.openEnded = closed
	} else if w.openEnded == closed {
		w.openEnded = noMarker
	}
}

func escapeURI(uri string) string {
	var b strings.Builder
	for _, c := range []byte(uri) {
		if isWordByte(c) || strings.IndexByte(";/?:@&=+$,.~*'()[]", c) >= 0 {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	return b.String()
}

// shownTag splits the tag of e as it is to be written. Both parts are empty if it can be left out.
func (w *layout) shownTag(e *Event) (handle, suffix string) {
	if e.Tag == "" || !w.Canonical && (e.Implicit || e.Quoted) {
		return "", ""
	}
	for _, d := range w.tags {
		if rest, ok := strings.CutPrefix(e.Tag, d.Prefix); ok && rest != "" {
			return d.Handle, rest
		}
	}
	return "", e.Tag
}

func (w *layout) properties(anchor, handle, suffix string) {
	if anchor != "" {
		w.token("&" + anchor)
	}
	if handle != "" {
		w.token(handle + escapeURI(suffix))
	} else if suffix != "" {
		w.token("!<" + escapeURI(suffix) + ">")
	}
}

func (w *layout) nextIsEmpty() bool {
	kind := w.rest[0].Kind
	return (kind == SequenceStart || kind == MappingStart) && w.rest[1].Kind == kind+1
}

// nextFitsAsKey reports whether the next node is short enough to be a key with no "?".
func (w *layout) nextFitsAsKey() bool {
	e := &w.rest[0]
	if w.Canonical || e.Kind != Scalar && e.Kind != Alias && !w.nextIsEmpty() || strings.ContainsFunc(e.Value, isBreak) {
		return false
	}
	handle, suffix := w.shownTag(e)
	return len(e.Anchor)+len(handle)+len(suffix)+len(e.Value) <= 128
}

// deeper returns the indentation for the later lines of a scalar or a flow collection.
func (w *layout) deeper(at slot) int { return max(at.indent, 0) + w.step }

func (w *layout) node(at slot) {
	flow := at.inFlow || w.Canonical || w.rest[0].Style == Flow || w.nextIsEmpty()
	e := w.take()
	switch e.Kind {
	case Alias:
		w.token("*" + e.Anchor)
		if at.isKey {
			w.put(" ")
		}
		return
	case Scalar:
		w.scalar(e, at)
		return
	}
	handle, suffix := w.shownTag(e)
	w.properties(e.Anchor, handle, suffix)
	indent := w.deeper(at)
	switch {
	case flow:
		w.flowCollection(e.Kind, at)
	case at.indent < 0:
		w.blockCollection(e.Kind, 0)
	case e.Kind == SequenceStart && at.inMapping && !w.fresh:
		w.blockCollection(e.Kind, at.indent)
	default:
		w.blockCollection(e.Kind, indent)
	}
	w.take()
}

func (w *layout) blockCollection(kind Kind, indent int) {
	for w.rest[0].Kind != kind+1 {
		switch {
		case kind == SequenceStart:
			w.marker("-", indent)
		case w.nextFitsAsKey():
			w.moveTo(indent)
			w.node(slot{indent: indent, inMapping: true, isKey: true})
			w.put(":")
		default:
			w.marker("?", indent)
			w.node(slot{indent: indent, inMapping: true})
			w.marker(":", indent)
		}
		w.node(slot{indent: indent, inMapping: kind == MappingStart})
	}
}

func (w *layout) flowCollection(kind Kind, at slot) {
	brackets := "[]"
	if kind == MappingStart {
		brackets = "{}"
	}
	inside := slot{indent: w.deeper(at), inFlow: true}
	wrap := func() {
		if w.Canonical || w.column > w.width {
			w.moveTo(inside.indent)
		}
	}
	w.token(brackets[:1])
	w.spaced = true
	count := 0
	for ; w.rest[0].Kind != kind+1; count++ {
		if count > 0 {
			w.put(",")
		}
		wrap()
		if kind == MappingStart && w.nextFitsAsKey() {
			w.node(slot{indent: inside.indent, inFlow: true, isKey: true})
			w.put(":")
		} else if kind == MappingStart {
			w.token("?")
			w.node(inside)
			wrap()
			w.token(":")
		}
		w.node(inside)
	}
	if w.Canonical && count > 0 {
		w.put(",")
		w.moveTo(at.indent)
	}
	w.put(brackets[1:])
}
