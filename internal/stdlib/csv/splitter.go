package csv

import (
	"bytes"
	"slices"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A splitter is a CSV::Splitter, which cuts input into rows of raw fields.
//
//	buffer:  ...rows done | row so far | rest of its line | read ahead
//	                      start        pos                end
//
// It takes in a line at a time, so it never waits on a pipe for more than a row needs.
type splitter struct {
	object.Header
	parser Value // has read_more, skip? and refuse
	enc    charset.Encoding

	colSep, rowSep, quote, backslash       []byte
	rowEnd, newline, stops, quotes, spaces *finder
	limit                                  int // on the characters of a field, or -1
	skipBlanks, skipLines                  bool
	liberal, backslashQuote, outsideQuote  bool

	buffer          []byte
	start, pos, end int
	lineno          int
	quoted          []bool
	fields          []Value
	scratch         []byte
}

var splitterType = object.NewType[splitter]()

var idReadMore = object.Intern("read_more")

// splitterInitialize takes what has been read already, whose encoding is that of all the input.
func splitterInitialize(t *vm.Thread, s *splitter, parser, head, dialect Value) (Value, error) {
	text, err := t.ToStr(head)
	if err != nil {
		return object.Nil, err
	}
	table, err := t.ToHash(dialect)
	if err != nil {
		return object.Nil, err
	}
	option := func(name string) Value { return table.Keyword(object.Intern(name)) }
	flag := func(name string) bool { return option(name) == object.True }
	s.parser, s.enc, s.buffer = parser, text.Encoding(), bytes.Clone(text.Bytes())
	s.colSep, s.rowSep, s.quote, s.backslash = bytesOf(option("col_sep")), bytesOf(option("row_sep")), bytesOf(option("quote")), bytesOf(option("backslash"))
	s.skipBlanks, s.skipLines = flag("skip_blanks"), flag("skip_lines")
	s.liberal, s.backslashQuote, s.outsideQuote = flag("liberal"), flag("backslash_quote"), flag("double_quote_outside_quote")
	s.rowEnd, s.newline, s.spaces = newFinder(s.rowSep), newFinder(bytesOfEach(option("newlines"))...), newFinder(bytesOfEach(option("strip"))...)
	s.quotes = newFinder(s.quote)
	if s.backslashQuote {
		s.quotes = newFinder(s.quote, slices.Concat(s.backslash, s.quote))
	}
	stops := [][]byte{s.colSep, s.rowSep}
	if len(s.quote) > 0 {
		stops = append(stops, s.newline.targets...)
	}
	if !s.liberal {
		stops = append(stops, s.quote)
	}
	s.stops, s.limit = newFinder(stops...), -1
	if option("limit").IsInt() {
		s.limit = option("limit").Int()
	}
	return object.Nil, nil
}

func splitterLineno(_ *vm.Thread, s *splitter) (Value, error) { return object.Int(s.lineno), nil }

func splitterDrained(_ *vm.Thread, s *splitter) (Value, error) {
	return object.Bool(s.pos == len(s.buffer)), nil
}

func splitterLine(_ *vm.Thread, s *splitter) (Value, error) {
	if s.start == s.pos {
		return object.Nil, nil
	}
	return object.CopyString(s.buffer[s.start:s.pos], s.enc).Value(), nil
}

func splitterQuoted(t *vm.Thread, s *splitter, index Value) (Value, error) {
	i, err := t.ToInt(index)
	return object.Bool(i >= 0 && i < len(s.quoted) && s.quoted[i]), err
}

// refuse gives up on the row, and has the parser raise. The next row starts after the next line break.
func (s *splitter) refuse(t *vm.Thread, fault string, detail Value) error {
	s.lineno++
	s.pos += s.newline.index(s.rest(), s.enc)
	s.pos += s.newline.length(s.rest())
	_, err := t.Call(s.parser, object.Intern("refuse"), object.Intern(fault).Value(), detail)
	return err
}

func (s *splitter) rest() []byte { return s.buffer[s.pos:s.end] }

func (s *splitter) skip(prefix []byte) bool {
	found := startsWith(s.rest(), prefix)
	if found {
		s.pos += len(prefix)
	}
	return found
}

// addLine moves end past one more line, and reports whether there was any.
func (s *splitter) addLine(t *vm.Thread) (bool, error) {
	from := s.end
	for searched := from; ; {
		if at := searched + s.rowEnd.index(s.buffer[searched:], s.enc); at < len(s.buffer) {
			s.end = at + len(s.rowSep)
			break
		}
		// A chunk may end in the middle of a separator or a character.
		if back := len(s.buffer) - len(s.rowSep) - s.enc.MaxLen(); back > searched {
			searched += s.enc.CharStart(s.buffer[searched:], back-searched)
		}
		more, err := t.Call(s.parser, idReadMore)
		if err != nil {
			return false, err
		}
		chunk, ok := more.AsString()
		if !ok {
			s.end = len(s.buffer)
			break
		}
		if err := t.Reserve(len(s.buffer)+chunk.Len(), 1); err != nil {
			return false, err
		}
		s.buffer = append(s.buffer, chunk.Bytes()...)
	}
	if s.enc.Scan(s.buffer[from:s.end]) == charset.Broken {
		s.pos = s.end
		return false, s.refuse(t, "encoding", object.Nil)
	}
	return s.end > from, nil
}

// startRow drops what has been read, and makes the first line of a row current.
func (s *splitter) startRow(t *vm.Thread) (bool, error) {
	s.start = s.pos
	if s.pos < s.end {
		return true, nil // after a fault
	}
	if s.pos >= len(s.buffer)/2 {
		s.buffer = s.buffer[:copy(s.buffer, s.buffer[s.pos:])]
		s.start, s.pos, s.end = 0, 0, 0
	}
	return s.addLine(t)
}

func (s *splitter) skipped(t *vm.Thread) (bool, error) {
	if !s.skipLines {
		return false, nil
	}
	line := bytes.TrimSuffix(s.rest(), s.rowSep)
	skip, err := t.Call(s.parser, object.Intern("skip?"), object.CopyString(line, s.enc).Value())
	return skip.Truthy(), err
}

// splitterShift returns the fields of the next row, or nil at the end.
func splitterShift(t *vm.Thread, s *splitter) (Value, error) {
	for s.stops != nil {
		if more, err := s.startRow(t); !more {
			return object.Nil, err
		}
		skip, err := s.skipped(t)
		if skip {
			s.pos = s.end
			continue
		}
		if err == nil {
			err = s.row(t)
		}
		if err != nil {
			return object.Nil, err
		}
		// Stripped spaces after the last line break are no row.
		if len(s.fields) > 0 || !s.skipBlanks && bytes.HasSuffix(s.buffer[s.start:s.pos], s.rowSep) {
			s.lineno++
			return object.NewArray(s.fields...).Value(), nil
		}
	}
	return object.Nil, nil
}
