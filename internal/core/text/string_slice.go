package text

import (
	"slices"

	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineSlicing(c *vm.Methods) {
	c.Define("[]", vm.Ranged(1, 2, stringAref).Leaf().Intrinsic(intrinsic.StringChar), "slice")
	c.Define("[]=", vm.Ranged(2, 3, stringAset).Leaf())
	c.Define("chr", vm.Fixed0(stringChr).Leaf())
	c.Define("insert", vm.Fixed2(stringInsert).Leaf())
	c.Define("slice!", vm.Ranged(1, 2, stringSliceBang).Leaf())
}

func twoInts(t *vm.Thread, a, b Value) (first, second int, err error) {
	if first, err = t.ToInt(a); err == nil {
		second, err = t.ToInt(b)
	}
	return first, second, err
}

// charSpan returns the bytes of count characters from index on, with -1 for no such place.
func charSpan(s *String, index, count int) (start, end int) {
	if start = byteOffset(s, index); start < 0 || count < 0 {
		return -1, -1
	}
	return start, advance(s, start, count)
}

// locate returns the bytes of s that the arguments of [] select. The start is -1 for none.
func locate(t *vm.Thread, s *String, args []Value) (start, end int, err error) {
	v := args[0]
	if re, ok := regexpType.Of(v); ok {
		match, err := re.searchAndRecord(t, s, 0)
		group := 0
		if match != nil && len(args) > 1 {
			group, err = match.groupNumber(t, args[1])
		}
		if match == nil || err != nil {
			return -1, -1, err
		}
		start, end = match.span(match.fromEnd(group))
		if end > s.Len() { // a to_int has shortened it
			return -1, -1, nil
		}
		return start, end, nil
	}
	if len(args) > 1 {
		index, count, err := twoInts(t, v, args[1])
		start, end = charSpan(s, index, count)
		return start, end, err
	}
	if sub, ok := v.AsString(); ok {
		_, err := commonEncoding(t, s, sub)
		start = find(s, sub, 0)
		return start, start + sub.Len(), err
	}
	if r, ok := v.AsRange(); ok {
		index, count, ok, err := t.RangeSpan(r, Length(s), true)
		if !ok {
			return -1, -1, err
		}
		start, end = charSpan(s, index, count)
		return start, end, nil
	}
	index, err := t.ToInt(v)
	if start, end = charSpan(s, index, 1); start == end {
		start = -1
	}
	return start, end, err
}

// selected returns what locate found. A String that was looked for stands for
// itself, in its own encoding.
func selected(s *String, args []Value, start, end int) *String {
	if sub, ok := args[0].AsString(); ok {
		return sub.Dup()
	}
	return s.Slice(start, end)
}

func stringAref(t *vm.Thread, s *String, args []Value) (Value, error) {
	if args[0].IsInt() && len(args) == 1 && s.KnownCodeRange() == charset.SevenBit {
		if i := args[0].Int(); uint(i) < uint(s.Len()) {
			return asciiChar(t, s.Bytes()[i], s.Encoding()).Value(), nil
		}
	}
	start, end, err := locate(t, s, args)
	if start < 0 || err != nil {
		return object.Nil, err
	}
	return selected(s, args, start, end).Value(), nil
}

func asciiChar(t *vm.Thread, c byte, enc charset.Encoding) *String {
	return states.Of(t.VM).chars.New(c, enc)
}

func stringChr(_ *vm.Thread, s *String) (Value, error) {
	return s.Slice(0, s.Encoding().CharLen(s.Bytes())).Value(), nil
}

func stringSliceBang(t *vm.Thread, s *String, args []Value) (Value, error) {
	if err := t.CheckFrozen(s.Value()); err != nil {
		return object.Nil, err
	}
	start, end, err := locate(t, s, args)
	if start < 0 || err != nil {
		return object.Nil, err
	}
	removed := selected(s, args, start, end)
	splice(s, start, end, nil, charset.SevenBit)
	return removed.Value(), nil
}

// splice replaces the bytes from start to end, which are whole characters, with
// b, whose code range is cr.
func splice(s *String, start, end int, b []byte, cr charset.CodeRange) {
	switch own := s.KnownCodeRange(); {
	case end == s.Len() && start > 0 && len(b) == 0:
		s.Keep(0, start)
	case start == 0 && len(b) == 0:
		s.Keep(end, s.Len())
	default:
		s.SetBytes(slices.Replace(s.Mutable(), start, end, b...))
		if own == charset.SevenBit && cr == own || cr == charset.Valid && (own == cr || own == charset.SevenBit) {
			s.SetCodeRange(cr)
		}
	}
}

// spliceString is splice with the checks that Ruby makes.
func spliceString(t *vm.Thread, s *String, start, end int, with *String) error {
	enc, err := commonEncoding(t, s, with)
	if err == nil {
		err = t.CheckFrozen(s.Value())
	}
	if err == nil {
		err = t.ReserveMore(s.Bytes(), with.Len()-(end-start))
	}
	if err != nil {
		return err
	}
	if with == s {
		with = s.Dup()
	}
	cr := with.CodeRange()
	s.SetEncoding(enc)
	splice(s, min(start, s.Len()), min(end, s.Len()), with.Bytes(), cr)
	return nil
}

func replaceChars(t *vm.Thread, s *String, index, count int, v Value) error {
	if count < 0 {
		return t.IndexError("negative length %d", count)
	}
	with, err := operand(t, s, v)
	if err != nil {
		return err
	}
	start, end := charSpan(s, index, count)
	if start < 0 {
		return t.IndexError("index %d out of string", index)
	}
	return spliceString(t, s, start, end, with)
}

func stringAset(t *vm.Thread, s *String, args []Value) (Value, error) {
	where, v := args[0], args[len(args)-1]
	if re, ok := regexpType.Of(where); ok {
		group := object.Int(0)
		if len(args) > 2 {
			group = args[1]
		}
		return v, replaceGroup(t, s, re, group, v)
	}
	index, count := 0, 1
	var err error
	if len(args) > 2 {
		index, count, err = twoInts(t, where, args[1])
	} else if sub, ok := where.AsString(); ok {
		if _, err := commonEncoding(t, s, sub); err != nil {
			return object.Nil, err
		}
		if index = find(s, sub, 0); index < 0 {
			return object.Nil, t.IndexError("string not matched")
		}
		index, count = CharIndex(s, index), Length(sub)
	} else if r, ok := where.AsRange(); ok {
		index, count, err = requireSpan(t, r, Length(s))
	} else {
		index, err = t.ToInt(where)
	}
	if err != nil {
		return object.Nil, err
	}
	return v, replaceChars(t, s, index, count, v)
}

// requireSpan resolves r against size items, and raises if it starts outside them.
func requireSpan(t *vm.Thread, r *object.Range, size int) (start, length int, err error) {
	start, length, ok, err := t.RangeSpan(r, size, true)
	if !ok && err == nil {
		err = t.RangeError("%s out of range", t.Describe(r.Value()))
	}
	return start, length, err
}

func replaceGroup(t *vm.Thread, s *String, re *Regexp, which, v Value) error {
	match, err := re.searchAndRecord(t, s, 0)
	if err != nil {
		return err
	}
	if match == nil {
		return t.IndexError("regexp not matched")
	}
	group, err := match.groupNumber(t, which)
	if err != nil {
		return err
	}
	if group >= match.size() || -group >= match.size() {
		return t.IndexError("index %d out of regexp", group)
	}
	group = match.fromEnd(group)
	start, end := match.span(group)
	if start < 0 {
		return t.IndexError("regexp group %d not matched", group)
	}
	with, err := t.ToStr(v)
	if err != nil {
		return err
	}
	return spliceString(t, s, start, end, with)
}

func stringInsert(t *vm.Thread, s *String, where, v Value) (Value, error) {
	index, err := t.ToInt(where)
	switch {
	case err != nil:
		return object.Nil, err
	case index == -1:
		if v, err = stringOrNil(t.ToStr(v)); err != nil {
			return object.Nil, err
		}
		return stringAppend(t, s, v)
	case index < 0:
		index++
	}
	return s.Value(), replaceChars(t, s, index, 0, v)
}
