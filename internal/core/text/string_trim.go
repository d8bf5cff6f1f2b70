package text

import (
	"github.com/garv-vm/garv/internal/core/text/charspec"
	"github.com/garv-vm/garv/vm"
)

func defineTrimming(c *vm.Methods) {
	c.Define("chomp", vm.Ranged(0, 1, trim(chomp).copy).Leaf())
	c.Define("chomp!", vm.Ranged(0, 1, trim(chomp).inPlace).Leaf())
	c.Define("chop", exactly(0, trim(chop).copy).Leaf())
	c.Define("chop!", exactly(0, trim(chop).inPlace).Leaf())
	c.Define("delete_prefix", exactly(1, trim(deletePrefix).copy).Leaf())
	c.Define("delete_prefix!", exactly(1, trim(deletePrefix).inPlace).Leaf())
	c.Define("delete_suffix", exactly(1, trim(deleteSuffix).copy).Leaf())
	c.Define("delete_suffix!", exactly(1, trim(deleteSuffix).inPlace).Leaf())
	c.Define("lstrip", anyNumber(trim(leftSide.strip).copy).Leaf())
	c.Define("lstrip!", anyNumber(trim(leftSide.strip).inPlace).Leaf())
	c.Define("rstrip", anyNumber(trim(rightSide.strip).copy).Leaf())
	c.Define("rstrip!", anyNumber(trim(rightSide.strip).inPlace).Leaf())
	c.Define("strip", anyNumber(trim(bothSides.strip).copy).Leaf())
	c.Define("strip!", anyNumber(trim(bothSides.strip).inPlace).Leaf())
}

// withoutLast steps back from end over the ASCII control character c, if it is there.
func withoutLast(s *String, end int, c byte) int {
	b, enc := s.Bytes(), s.Encoding()
	if enc.MinLen() == 1 {
		if end > 0 && b[end-1] == c {
			end--
		}
	} else if at := end - enc.MinLen(); at >= 0 && atBoundary(s, at) {
		if found, _ := asciiAt(enc, b[at:end]); found == int(c) {
			return at
		}
	}
	return end
}

func chomp(t *vm.Thread, s *String, args []Value) (_, end int, err error) {
	given := vm.Arg(args, 0)
	if len(args) == 0 {
		given, err = lineSeparator(t)
	}
	if given.IsNil() || err != nil {
		return 0, s.Len(), err
	}
	separator, err := t.ToStr(given)
	if err != nil {
		return 0, 0, err
	}
	end = s.Len()
	c, size := asciiAt(separator.Encoding(), separator.Bytes())
	switch {
	case separator.Len() == 0:
		for at := withoutLast(s, end, '\n'); at < end; at = withoutLast(s, end, '\n') {
			end = withoutLast(s, at, '\r')
		}
	case c == '\n' && size == separator.Len():
		end = withoutLast(s, withoutLast(s, end, '\n'), '\r')
	case separator.Len() <= end:
		return deleteSuffix(t, s, []Value{separator.Value()})
	}
	return 0, end, nil
}

func chop(_ *vm.Thread, s *String, _ []Value) (_, end int, _ error) {
	if end = withoutLast(s, s.Len(), '\n'); end < s.Len() {
		return 0, withoutLast(s, end, '\r'), nil
	}
	if end > 0 {
		end = leadByte(s, end-1)
	}
	return 0, end, nil
}

func deletePrefix(t *vm.Thread, s *String, args []Value) (start, end int, err error) {
	prefix, err := operand(t, s, args[0])
	if err == nil && hasPrefix(s, prefix) {
		start = prefix.Len()
	}
	return start, s.Len(), err
}

func deleteSuffix(t *vm.Thread, s *String, args []Value) (_, end int, err error) {
	suffix, err := t.ToStr(args[0])
	if err != nil || broken(suffix) {
		return 0, s.Len(), err
	}
	if _, err = commonEncoding(t, s, suffix); hasSuffix(s, suffix) {
		return 0, s.Len() - suffix.Len(), err
	}
	return 0, s.Len(), err
}

type sides uint8

const (
	leftSide sides = 1 << iota
	rightSide
	bothSides = leftSide | rightSide
)

func isBlank(c uint32) bool { return c == 0 || isSpace(c) }

func (which sides) strip(t *vm.Thread, s *String, args []Value) (start, end int, err error) {
	if len(args) == 0 && s.IsASCII() {
		b := s.Bytes()
		for which&leftSide != 0 && start < len(b) && isBlank(uint32(b[start])) {
			start++
		}
		for end = len(b); which&rightSide != 0 && end > start && isBlank(uint32(b[end-1])); {
			end--
		}
		return start, end, nil
	}
	unwanted := isBlank
	if len(args) > 0 {
		var set charspec.Set
		if err := readCharSet(t, s, args, &set); err != nil {
			return 0, 0, err
		}
		unwanted = set.Has
	}
	b, enc := s.Bytes(), s.Encoding()
	for which&leftSide != 0 && start < len(b) {
		c, size := codePointAt(s, start)
		if size <= 0 {
			return 0, 0, invalidBytes(t, enc)
		}
		if !unwanted(c) {
			break
		}
		start += size
	}
	if end = len(b); which&rightSide == 0 {
		return start, end, nil
	}
	if broken(s) {
		return 0, 0, t.NewError(t.Classes.CompatibilityError, "invalid byte sequence in %s", enc)
	}
	for end > start {
		at := previousChar(s, end)
		if c, _ := codePointAt(s, at); !unwanted(c) {
			break
		}
		end = at
	}
	return start, end, checkNotDummy(t, enc)
}
