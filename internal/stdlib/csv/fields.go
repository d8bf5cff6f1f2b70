package csv

import (
	"bytes"
	"slices"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// row reads fields up to the end of a row. An empty line has none.
func (s *splitter) row(t *vm.Thread) error {
	s.fields, s.quoted = s.fields[:0], s.quoted[:0]
	for {
		text, quoted, err := s.field(t)
		if err != nil {
			return err
		}
		if err := s.checkSize(t, text); err != nil {
			return err
		}
		field := object.Nil
		if quoted || len(text) > 0 {
			field = object.CopyString(text, s.enc).Value()
		}
		more := s.skip(s.colSep)
		if more || !field.IsNil() || len(s.fields) > 0 {
			s.fields, s.quoted = append(s.fields, field), append(s.quoted, quoted)
		}
		if more {
			continue
		}
		if s.skip(s.rowSep) || s.pos == s.end {
			return nil
		}
		return s.refuseRest(t, field, quoted)
	}
}

func (s *splitter) checkSize(t *vm.Thread, text []byte) error {
	if s.limit < 0 || len(text) <= s.limit {
		return nil
	}
	if size := s.enc.CharCount(text, s.enc.Scan(text)); size > s.limit {
		return s.refuse(t, "size", object.Int(size))
	}
	return nil
}

// refuseRest says what is wrong with whatever follows a field in place of a separator.
func (s *splitter) refuseRest(t *vm.Thread, field Value, quoted bool) error {
	newline := object.CopyString(s.rest()[:s.newline.length(s.rest())], s.enc)
	switch {
	case quoted && s.liberal && newline.Len() > 0:
		return s.refuse(t, "newline_after_quote", newline.Value())
	case quoted:
		return s.refuse(t, "after_quote", object.Nil)
	case newline.Len() == 0:
		return s.refuse(t, "quote", object.Nil)
	case field.IsNil():
		return s.refuse(t, "other_newline", newline.Value())
	}
	return s.refuse(t, "newline_in_field", newline.Value())
}

func (s *splitter) skipSpaces() {
	for n := s.spaces.length(s.rest()); n > 0; n = s.spaces.length(s.rest()) {
		s.pos += n
	}
}

// field reads one field. The text lasts until the next.
func (s *splitter) field(t *vm.Thread) (text []byte, quoted bool, err error) {
	s.skipSpaces()
	if !s.skip(s.quote) {
		return s.plainField(), false, nil
	}
	if text, err = s.quotedField(t); err != nil {
		return nil, true, err
	}
	s.skipSpaces()
	if !s.liberal {
		return text, true, nil
	}
	// Text after the closing quote shows that the quotes were part of the field.
	tail := s.plainField()
	if len(tail) == 0 {
		return text, true, nil
	}
	if s.outsideQuote {
		tail = bytes.ReplaceAll(tail, slices.Concat(s.quote, s.quote), s.quote)
		if len(text) == 0 {
			return slices.Concat(s.quote, tail), true, nil
		}
	}
	return slices.Concat(s.quote, text, s.quote, tail), true, nil
}

func (s *splitter) plainField() []byte {
	text := s.rest()
	text = text[:s.stops.index(text, s.enc)]
	s.pos += len(text)
	for len(s.spaces.targets) > 0 && len(text) > 0 {
		last := s.enc.PrevChar(text, len(text))
		if s.spaces.length(text[last:]) == 0 {
			break
		}
		text = text[:last]
	}
	if s.backslashQuote && len(s.quote) > 0 {
		text = bytes.ReplaceAll(text, slices.Concat(s.backslash, s.quote), s.quote)
	}
	return text
}

// quotedField reads from after an opening quote to after the closing one, over as many lines as that takes.
func (s *splitter) quotedField(t *vm.Thread) ([]byte, error) {
	text := s.scratch[:0]
	for {
		run := s.quotes.index(s.rest(), s.enc)
		text = append(text, s.rest()[:run]...)
		s.pos += run
		if s.pos == s.end {
			if err := s.continueField(t, text); err != nil {
				return nil, err
			}
			continue
		}
		// A quote is part of the text after another, or after a backslash.
		length := s.quotes.length(s.rest())
		s.pos += length
		if length == len(s.quote) && !s.skip(s.quote) {
			s.scratch = text
			return text, nil
		}
		text = append(text, s.quote...)
	}
}

func (s *splitter) continueField(t *vm.Thread, text []byte) error {
	more, err := s.addLine(t)
	if err != nil {
		return err
	}
	if !more {
		return s.refuse(t, "unclosed", object.Nil)
	}
	if s.limit >= 0 && len(text) > runaway+s.limit*s.enc.MaxLen() {
		return s.checkSize(t, text)
	}
	return nil
}

// runaway is how far past the limit an open quote is followed, so that the error can tell the true size of most fields.
const runaway = 64 << 10
