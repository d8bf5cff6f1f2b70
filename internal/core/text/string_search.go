package text

import (
	"bytes"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineSearching(c *vm.Methods) {
	c.Define("=~", vm.Fixed1(stringMatchOperator))
	c.Define("byteindex", vm.Ranged(1, 2, stringByteindex).Leaf())
	c.Define("byterindex", vm.Ranged(1, 2, stringByterindex))
	c.Define("end_with?", anyNumber(stringEndWith).Leaf())
	c.Define("include?", vm.Fixed1(stringInclude).Leaf())
	c.Define("index", vm.Ranged(1, 2, stringIndex).Leaf())
	c.Define("match", vm.Ranged(1, 2, stringMatch))
	c.Define("match?", vm.Ranged(1, 2, stringMatches).LeafWithRegexp())
	c.Define("partition", vm.Fixed1(stringPartition).Leaf())
	c.Define("rindex", vm.Ranged(1, 2, stringRindex).Leaf())
	c.Define("rpartition", vm.Fixed1(stringRpartition).Leaf())
	c.Define("start_with?", anyNumber(stringStartWith).Leaf())
}

var (
	idMatch         = object.Intern("match")
	idMatchOperator = object.Intern("=~")
)

func stringMatchOperator(t *vm.Thread, s *String, v Value) (Value, error) {
	if re, ok := regexpType.Of(v); ok {
		return regexpMatchOperator(t, re, s.Value())
	}
	if v.Is(object.KindString) {
		return object.Nil, t.TypeError("type mismatch: String given")
	}
	return t.Call(v, idMatchOperator, s.Value())
}

// toRegexp converts a pattern argument, reading a String as a regexp's source.
func toRegexp(t *vm.Thread, v Value) (*Regexp, error) {
	p, err := toPattern(t, v)
	if p.text != nil {
		return NewRegexp(t, p.text, 0)
	}
	return p.regexp, err
}

func stringMatch(t *vm.Thread, s *String, args []Value) (Value, error) {
	re, err := toRegexp(t, args[0])
	if err != nil {
		return object.Nil, err
	}
	match, err := t.Call(re.Value(), idMatch, append([]Value{s.Value()}, args[1:]...)...)
	if err == nil && !match.IsNil() && t.BlockGiven() {
		return t.Yield(match)
	}
	return match, err
}

func stringMatches(t *vm.Thread, s *String, args []Value) (Value, error) {
	re, err := toRegexp(t, args[0])
	if err != nil {
		return object.Nil, err
	}
	return re.matches(t, s.Value(), args[1:])
}

func stringInclude(t *vm.Thread, s *String, v Value) (Value, error) {
	sub, err := operand(t, s, v)
	return object.Bool(err == nil && find(s, sub, 0) >= 0), err
}

// A direction is the way that a search moves from its starting point.
type direction bool

const (
	forward  direction = false
	backward direction = true
)

// seek returns the bytes at which a String or Regexp is found, starting at
// from. With no place to start (-1), nothing is found.
func seek(t *vm.Thread, s *String, v Value, from int, way direction) (start, end int, err error) {
	if re, ok := regexpType.Of(v); ok {
		var groups []int
		if from >= 0 && way == forward {
			groups, err = re.Search(t, s, from)
		} else if from >= 0 {
			groups, err = re.searchBackward(t, s, from)
		}
		if record(t, re, s, groups) == nil {
			return -1, -1, err
		}
		return groups[0], groups[1], nil
	}
	if from < 0 {
		return -1, -1, nil
	}
	sub, err := operand(t, s, v)
	if err != nil {
		return -1, -1, err
	}
	if way == forward {
		start = find(s, sub, from)
	} else {
		start = findLast(s, sub, from)
	}
	return start, start + sub.Len(), nil
}

// index implements index and rindex, and with inBytes their byte forms.
func (way direction) index(t *vm.Thread, s *String, args []Value, inBytes bool) (Value, error) {
	from := 0
	if way == backward {
		from = s.Len()
	}
	if len(args) > 1 {
		given, err := t.ToInt(args[1])
		if err != nil {
			return object.Nil, err
		}
		if !inBytes {
			from = byteOffset(s, given)
		} else if from = fromEnd(given, s.Len()); from < 0 || from > s.Len() {
			from = -1
		} else if err := checkBoundary(t, s, from); err != nil {
			return object.Nil, err
		}
		if from < 0 && given > 0 && way == backward {
			from = s.Len()
		}
	}
	start, _, err := seek(t, s, args[0], from, way)
	if start > 0 && !inBytes {
		start = CharIndex(s, start)
	}
	return offsetOrNil(start, err)
}

func stringIndex(t *vm.Thread, s *String, args []Value) (Value, error) {
	return forward.index(t, s, args, false)
}

func stringRindex(t *vm.Thread, s *String, args []Value) (Value, error) {
	return backward.index(t, s, args, false)
}

func stringByteindex(t *vm.Thread, s *String, args []Value) (Value, error) {
	return forward.index(t, s, args, true)
}

func stringByterindex(t *vm.Thread, s *String, args []Value) (Value, error) {
	return backward.index(t, s, args, true)
}

func stringPartition(t *vm.Thread, s *String, v Value) (Value, error) {
	return forward.partition(t, s, v)
}

func stringRpartition(t *vm.Thread, s *String, v Value) (Value, error) {
	return backward.partition(t, s, v)
}

func (way direction) partition(t *vm.Thread, s *String, v Value) (Value, error) {
	p, err := toPattern(t, v)
	if err != nil {
		return object.Nil, err
	}
	separator := p.text
	if separator != nil {
		v = separator.Value()
	}
	from := 0
	if way == backward {
		from = s.Len()
	}
	start, end, err := seek(t, s, v, from, way)
	if err != nil {
		return object.Nil, err
	}
	if start < 0 {
		start, end, separator = s.Len()-from, s.Len()-from, nil
	}
	if separator == nil {
		separator = s.Slice(start, end)
	} else if separator.OwnClass() != nil || way == forward {
		separator = separator.Dup()
	}
	return object.NewArray(s.Slice(0, start).Value(), separator.Value(), s.Slice(end, s.Len()).Value()).Value(), nil
}

func hasPrefix(s, prefix *String) bool {
	return bytes.HasPrefix(s.Bytes(), prefix.Bytes()) && atBoundary(s, prefix.Len())
}

func hasSuffix(s, suffix *String) bool {
	return bytes.HasSuffix(s.Bytes(), suffix.Bytes()) && atBoundary(s, s.Len()-suffix.Len())
}

func stringStartWith(t *vm.Thread, s *String, args []Value) (Value, error) {
	for _, v := range args {
		if re, ok := regexpType.Of(v); ok {
			groups, err := re.MatchAt(t, s, 0, 0)
			if record(t, re, s, groups) != nil || err != nil {
				return object.True, err
			}
		} else if prefix, err := operand(t, s, v); err != nil || hasPrefix(s, prefix) {
			return object.True, err
		}
	}
	return object.False, nil
}

func stringEndWith(t *vm.Thread, s *String, args []Value) (Value, error) {
	for _, v := range args {
		if suffix, err := operand(t, s, v); err != nil || hasSuffix(s, suffix) {
			return object.True, err
		}
	}
	return object.False, nil
}
