package strscan

import (
	"slices"

	"github.com/garv-vm/garv/internal/core/numparse"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineMatch(c *vm.Methods) {
	c.Define("matched?", vm.Fixed0(isMatched).Leaf())
	c.Define("matched", vm.Fixed0(matched).Leaf())
	c.Define("matched_size", vm.Fixed0(matchedSize).Leaf())
	c.Define("pre_match", vm.Fixed0(preMatch).Leaf())
	c.Define("post_match", vm.Fixed0(postMatch).Leaf())
	c.Define("size", vm.Fixed0(groupCount))
	c.Define("[]", vm.Fixed1(groupAt).Leaf())
	c.Define("named_captures", vm.Fixed0(namedCaptures))
	c.Define("scan_integer", vm.WithKeywords(0, 0, scanInteger))
}

func (s *scanner) group(i int) Value {
	if i < 0 || i >= len(s.groups)/2 {
		return object.Nil
	}
	return s.slice(s.groups[2*i], s.groups[2*i+1])
}

// lastOf returns the last of the groups with one name that took part in the match.
func (s *scanner) lastOf(numbers []int) Value {
	for _, i := range slices.Backward(numbers) {
		if v := s.group(i); !v.IsNil() {
			return v
		}
	}
	return object.Nil
}

func isMatched(_ *vm.Thread, s *scanner) (Value, error) { return object.Bool(len(s.groups) > 0), nil }
func matched(_ *vm.Thread, s *scanner) (Value, error)   { return s.group(0), nil }

func matchedSize(_ *vm.Thread, s *scanner) (Value, error) {
	if len(s.groups) == 0 {
		return object.Nil, nil
	}
	return object.Int(s.groups[1] - s.groups[0]), nil
}

func preMatch(_ *vm.Thread, s *scanner) (Value, error) {
	if len(s.groups) == 0 {
		return object.Nil, nil
	}
	return s.slice(0, s.groups[0]), nil
}

func postMatch(_ *vm.Thread, s *scanner) (Value, error) {
	if len(s.groups) == 0 {
		return object.Nil, nil
	}
	return s.slice(s.groups[1], s.str.Len()), nil
}

func groupCount(_ *vm.Thread, s *scanner) (Value, error) {
	if len(s.groups) == 0 {
		return object.Nil, nil
	}
	return object.Int(len(s.groups) / 2), nil
}

func groupAt(t *vm.Thread, s *scanner, key Value) (Value, error) {
	if len(s.groups) == 0 {
		return object.Nil, nil
	}
	var name string
	if sym, ok := key.AsSymbol(); ok {
		name = sym.Name()
	} else if str, ok := key.AsString(); ok {
		name = str.View()
	} else {
		i, err := t.ToInt(key)
		if i < 0 {
			i += len(s.groups) / 2
		}
		return s.group(i), err
	}
	if s.regexp == nil || len(s.regexp.GroupsNamed(name)) == 0 {
		return object.Nil, t.IndexError("undefined group name reference: %s", name)
	}
	return s.lastOf(s.regexp.GroupsNamed(name)), nil
}

func namedCaptures(t *vm.Thread, s *scanner) (Value, error) {
	captures := object.NewHash(0)
	if s.regexp != nil && s.regexp.Regexp != nil {
		for _, name := range s.regexp.Names() {
			if err := captures.Set(t, object.Str(name.Name), s.lastOf(name.Groups)); err != nil {
				return object.Nil, err
			}
		}
	}
	return captures.Value(), nil
}

func scanInteger(t *vm.Thread, s *scanner, _ []Value, keywords *object.Hash) (Value, error) {
	base := keywords.Keyword(object.Intern("base"))
	hex := base == object.Int(16)
	if !hex && !base.IsUndef() && base != object.Int(10) {
		return object.Nil, t.ArgumentError("Unsupported integer base: %s, expected 10 or 16", t.Describe(base))
	}
	if !s.str.Encoding().ASCIICompatible() {
		return object.Nil, t.NewError(t.Classes.CompatibilityError, "ASCII incompatible encoding: %s", s.str.Encoding())
	}
	s.regexp = nil
	b, n, radix := s.rest(), 0, 10
	digitAt := func(i int) bool {
		return i < len(b) && ('0' <= b[i] && b[i] <= '9' || hex && 'a' <= b[i]|0x20 && b[i]|0x20 <= 'f')
	}
	if len(b) > 0 && (b[0] == '+' || b[0] == '-') {
		n++
	}
	if hex {
		if radix = 16; digitAt(n+2) && string(b[n:n+2]) == "0x" {
			n += 2
		}
	}
	if s.groups = s.groups[:0]; !digitAt(n) {
		return object.Nil, nil
	}
	for digitAt(n) {
		n++
	}
	s.step(n)
	number, _ := numparse.Integer(string(b[:n]), radix, false)
	return number, nil
}
