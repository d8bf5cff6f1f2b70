package csv

import (
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A quoter is a CSV::Quoter, which gives fields the form that they have in a line.
type quoter struct {
	object.Header
	mark       *object.String // nil if nothing is ever quoted
	marks      *finder
	special    *finder // what makes a field need quotes
	quoteEmpty bool
}

var quoterType = object.NewType[quoter]()

func quoterInitialize(_ *vm.Thread, q *quoter, mark, special, quoteEmpty Value) (Value, error) {
	q.mark, _ = mark.AsString()
	q.marks, q.special, q.quoteEmpty = newFinder(bytesOf(mark)), newFinder(bytesOfEach(special)...), quoteEmpty.Truthy()
	return object.Nil, nil
}

// quoterQuote returns a String for each field. forced is true, or an Array that is true at the index of each that must be quoted.
func quoterQuote(t *vm.Thread, q *quoter, fields, forced Value) (Value, error) {
	row, err := t.ToArray(fields)
	if err != nil {
		return object.Nil, err
	}
	columns, _ := forced.AsArray()
	out := object.NewArrayBuffer(row.Len())
	for i := 0; i < row.Len(); i++ {
		field := row.At(i)
		s, err := t.ToS(field)
		if err != nil {
			return object.Nil, err
		}
		force := forced == object.True || columns != nil && columns.At(i).Truthy()
		if q.mark != nil && (force || !field.IsNil() && q.needsQuotes(s)) {
			if s, err = q.enclose(t, s); err != nil {
				return object.Nil, err
			}
		}
		out.Push(s.Value())
	}
	return out.Value(), nil
}

func (q *quoter) needsQuotes(s *object.String) bool {
	if s.Len() == 0 {
		return q.quoteEmpty
	}
	return q.special.index(s.Bytes(), s.Encoding()) < s.Len()
}

func (q *quoter) enclose(t *vm.Thread, s *object.String) (*object.String, error) {
	enc, ok := s.CompatibleEncoding(q.mark)
	if !ok {
		return nil, t.IncompatibleEncodings(q.mark.Encoding(), s.Encoding())
	}
	if enc == charset.USASCII {
		enc = q.mark.Encoding()
	}
	mark, rest := q.mark.Bytes(), s.Bytes()
	out := append(make([]byte, 0, len(rest)+4*len(mark)), mark...)
	for {
		at := q.marks.index(rest, enc)
		out = append(append(out, rest[:at]...), mark...)
		if at == len(rest) {
			return object.NewString(out, enc), nil
		}
		out, rest = append(out, mark...), rest[at+len(mark):]
	}
}
