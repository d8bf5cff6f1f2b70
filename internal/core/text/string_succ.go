package text

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/garv-vm/garv/internal/core/text/succ"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineCounting(c *vm.Methods) {
	c.Define("succ", vm.Fixed0(stringSucc).Leaf(), "next")
	c.Define("succ!", vm.Fixed0(stringSuccBang), "next!")
	c.Define("upto", vm.Ranged(1, 2, stringUpto))
}

// Succ implements String#succ.
func Succ(s *String) *String {
	next := object.CopyString(s.Bytes(), s.Encoding())
	next.SetBytes(succ.Next(next.Mutable(), s.Encoding()))
	return next
}

func stringSucc(_ *vm.Thread, s *String) (Value, error) { return Succ(s).Value(), nil }

func stringSuccBang(t *vm.Thread, s *String) (Value, error) {
	if err := t.CheckFrozen(s.Value()); err != nil {
		return object.Nil, err
	}
	s.SetBytes(succ.Next(s.Mutable(), s.Encoding()))
	return s.Value(), nil
}

func stringUpto(t *vm.Thread, s *String, args []Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil, args...)
	}
	last, err := t.ToStr(args[0])
	if err != nil {
		return object.Nil, err
	}
	return s.Value(), Upto(t, s, last, vm.Arg(args, 1).Truthy(), func(item *String) error {
		_, err := t.Yield(item.Value())
		return err
	})
}

// plainNumber reads s if it is only digits, with no leading zero.
func plainNumber(s *String) (int, bool) {
	text := s.View()
	if !s.IsASCII() || len(text) > 1 && text[0] == '0' || strings.Trim(text, "0123456789") != "" {
		return 0, false
	}
	n, err := strconv.Atoi(text)
	return n, err == nil
}

// Upto visits what String#upto yields, until visit returns an error.
func Upto(t *vm.Thread, first, last *String, exclusive bool, visit func(*String) error) error {
	enc, err := commonEncoding(t, first, last)
	if err != nil {
		return err
	}
	if first.Len() == 1 && last.Len() == 1 && first.IsASCII() && last.IsASCII() {
		for c, end := first.Bytes()[0], last.Bytes()[0]; err == nil && (c < end || c == end && !exclusive); c++ {
			err = visit(asciiChar(t, c, enc))
		}
		return err
	}
	if n, ok := plainNumber(first); ok {
		if end, ok := plainNumber(last); ok {
			for ; err == nil && n >= 0 && (n < end || n == end && !exclusive); n++ {
				err = visit(object.StringIn(strconv.Itoa(n), charset.USASCII))
			}
			return err
		}
	}
	if order := Compare(first, last); order > 0 || order == 0 && exclusive {
		return nil
	}
	last = last.Dup()
	beyond := Succ(last)
	for current := first.Dup(); !current.Equal(beyond); {
		var next *String
		if exclusive || !current.Equal(last) {
			next = Succ(current)
		}
		if err := visit(current); err != nil || next == nil {
			return err
		}
		if current = next; exclusive && bytes.Equal(next.Bytes(), last.Bytes()) || next.Len() > last.Len() || next.Len() == 0 {
			break
		}
	}
	return nil
}
