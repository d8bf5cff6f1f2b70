package text

import (
	"bytes"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineSplitting(c *vm.Methods) {
	c.Define("each_line", vm.WithKeywords(0, 1, stringEachLine))
	c.Define("lines", vm.WithKeywords(0, 1, stringLines))
	c.Define("split", vm.Ranged(0, 2, stringSplit).Leaf())
}

func getFieldSeparator(t *vm.Thread) (Value, error) { return states.Of(t.VM).fieldSeparator, nil }

func setFieldSeparator(t *vm.Thread, name *object.Symbol, v Value) error {
	if !v.IsNil() && !v.Is(regexpType.Kind()) {
		s, err := t.CheckString(v)
		if err != nil {
			return err
		}
		if s == nil {
			return t.TypeError("value of %s must be String or Regexp", name)
		}
		v = s.Value()
	}
	states.Of(t.VM).fieldSeparator = v
	if v.IsNil() {
		return nil
	}
	return t.WarnIn(vm.WarnDeprecated, "non-nil '$;' is deprecated")
}

// lineSeparator returns $/.
func lineSeparator(t *vm.Thread) (Value, error) {
	st := states.Of(t.VM)
	if st.lineSeparator == nil {
		st.lineSeparator = t.Global("$/")
	}
	if g := st.lineSeparator; g.Get != nil {
		return g.Get(t)
	}
	return st.lineSeparator.Value, nil
}

// A splitter hands out the fields of a String.
type splitter struct {
	collector
	s       *String
	start   int  // of the field that has not been handed out yet
	left    int  // how many more cuts the limit allows, or negative for any number
	trim    bool // drop the empty fields at the end
	empties int  // empty fields held back in case they are the last
}

func (sp *splitter) field(t *vm.Thread, start, end int) error {
	if start == end && sp.trim {
		sp.empties++
		return nil
	}
	for ; sp.empties > 0; sp.empties-- {
		if err := sp.add(t, emptyLike(sp.s).Value()); err != nil {
			return err
		}
	}
	return sp.add(t, sp.s.Slice(start, end).Value())
}

// cut ends the current field at end, and starts the next at next.
func (sp *splitter) cut(t *vm.Thread, end, next int) error {
	start := sp.start
	sp.start = next
	sp.left--
	return sp.field(t, start, end)
}

func stringSplit(t *vm.Thread, s *String, args []Value) (Value, error) {
	limit := 0
	var err error
	if len(args) > 1 {
		if limit, err = t.ToInt32(args[1]); err != nil {
			return object.Nil, err
		}
	}
	sp := splitter{collector: newCollector(t), s: s, left: limit - 1, trim: limit == 0}
	if limit != 1 {
		err = sp.split(t, vm.Arg(args, 0))
	}
	if err == nil && sp.s.Len() > 0 {
		err = sp.field(t, sp.start, sp.s.Len())
	}
	return sp.result(s), err
}

func (sp *splitter) split(t *vm.Thread, separator Value) error {
	if separator.IsNil() {
		if separator = states.Of(t.VM).fieldSeparator; !separator.IsNil() {
			if err := t.WarnIn(vm.WarnDeprecated, "$; is set to non-nil value"); err != nil {
				return err
			}
		}
	}
	var p pattern
	var err error
	if !separator.IsNil() {
		if p, err = toPattern(t, separator); err != nil {
			return err
		}
	}
	if sp.block != nil {
		sp.s = snapshot(sp.s)
	}
	switch {
	case p.regexp != nil:
		return sp.atRegexp(t, p.regexp)
	case p.text != nil && broken(p.text):
		return invalidBytes(t, p.text.Encoding())
	case broken(sp.s):
		return invalidBytes(t, sp.s.Encoding())
	case p.text == nil:
		return sp.atSpaces(t)
	}
	if c, size := asciiAt(p.text.Encoding(), p.text.Bytes()); c == ' ' && size == p.text.Len() {
		return sp.atSpaces(t)
	}
	if _, err := commonEncoding(t, sp.s, p.text); err != nil {
		return err
	}
	return sp.atText(t, p.text.Bytes())
}

func (sp *splitter) atSpaces(t *vm.Thread) error {
	b, enc := sp.s.Bytes(), sp.s.Encoding()
	simple, inField := selfSynchronizing(sp.s), false
	for i, size := 0, 1; i < len(b); i += size {
		c := uint32(b[i])
		if !simple {
			c, size = enc.Decode(b[i:])
		}
		switch {
		case !isSpace(c):
			if inField = true; sp.left == 0 {
				return nil
			}
		case inField:
			inField = false
			if err := sp.cut(t, i, i+size); err != nil {
				return err
			}
		default:
			sp.start = i + size
		}
	}
	return nil
}

func (sp *splitter) atText(t *vm.Thread, separator []byte) error {
	for sp.left != 0 && sp.start < sp.s.Len() {
		var end int
		if len(separator) == 0 {
			end = advance(sp.s, sp.start, 1)
		} else if end = findBytes(sp.s, separator, sp.start); end < 0 {
			break
		}
		if err := sp.cut(t, end, end+len(separator)); err != nil {
			return err
		}
	}
	return nil
}

func (sp *splitter) atRegexp(t *vm.Thread, re *Regexp) error {
	sc := scanner{pattern: pattern{regexp: re}, subject: sp.s}
	for sp.left != 0 {
		if found, err := sc.next(t); !found {
			return err
		}
		groups := sc.groups()
		if groups[0] == groups[1] {
			if groups[0] == sp.start { // an empty separator never makes an empty field
				continue
			}
			sc.from = groups[1]
		}
		if err := sp.cut(t, max(groups[0], sp.start), groups[1]); err != nil {
			return err
		}
		for i := 2; i < len(groups); i += 2 {
			if groups[i] >= 0 {
				if err := sp.field(t, groups[i], groups[i+1]); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

var idChomp = object.Intern("chomp")

func stringEachLine(t *vm.Thread, s *String, args []Value, keywords *object.Hash) (Value, error) {
	if !t.BlockGiven() {
		if keywords != nil {
			args = append(args[:len(args):len(args)], keywords.Value())
		}
		return t.Enumerator(nil, args...)
	}
	return stringLines(t, s, args, keywords)
}

func stringLines(t *vm.Thread, s *String, args []Value, keywords *object.Hash) (Value, error) {
	given := vm.Arg(args, 0)
	err := t.CheckKeywords(keywords, idChomp)
	if err != nil {
		return object.Nil, err
	}
	if len(args) == 0 {
		if given, err = lineSeparator(t); err != nil {
			return object.Nil, err
		}
	}
	out := newCollector(t)
	if given.IsNil() {
		return out.result(s), out.add(t, s.Value())
	}
	separator, err := t.ToStr(given)
	if err != nil {
		return object.Nil, err
	}
	text, chomp := snapshot(s), option(keywords, idChomp).Truthy()
	enc, mark := text.Encoding(), separator.Bytes()
	paragraphs := len(mark) == 0
	if paragraphs || len(args) == 0 && separator.View() == "\n" {
		if !enc.ASCIICompatible() || paragraphs {
			if separator, err = Transcode(t, object.StringIn("\n", charset.USASCII), charset.Binary, enc, ConvertOptions{}); err != nil {
				return object.Nil, err
			}
			mark = separator.Bytes()
		}
	} else if _, err := commonEncoding(t, text, separator); err != nil {
		return object.Nil, err
	}
	c, size := asciiAt(enc, mark)
	newline := c == '\n' && size == len(mark)
	for start := 0; start < text.Len(); {
		content, end, next := text.Len(), text.Len(), text.Len()
		if paragraphs {
			content, end, next = nextParagraph(text, mark, start)
		} else if i := findBytes(text, mark, start); i >= 0 {
			content, end, next = i, i+len(mark), i+len(mark)
			if newline && chomp {
				content = max(start, withoutLast(text, i, '\r'))
			}
		}
		if chomp {
			end = content
		}
		if err := out.add(t, text.Slice(start, end).Value()); err != nil {
			return object.Nil, err
		}
		start = next
	}
	return out.result(s), nil
}

// nextParagraph finds where the paragraph at start ends, without and with its
// two line ends, and where the next one starts.
func nextParagraph(s *String, newline []byte, start int) (content, end, next int) {
	b, crlf := s.Bytes(), inEncoding("\r\n", s.Encoding())
	lineEnd := func(at int) int {
		if bytes.HasPrefix(b[at:], crlf) {
			return len(crlf)
		}
		if bytes.HasPrefix(b[at:], newline) {
			return len(newline)
		}
		return 0
	}
	for from := start; ; {
		i := findBytes(s, newline, from)
		if i < 0 {
			return len(b), len(b), len(b)
		}
		from = i + len(newline)
		if size := lineEnd(from); size > 0 {
			for next = from + size; lineEnd(next) > 0; {
				next += lineEnd(next)
			}
			return max(start, withoutLast(s, i, '\r')), from + size, next
		}
	}
}
