package strscan

import (
	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func definePosition(c *vm.Methods) {
	c.Private("ready?", vm.Fixed0(isReady))
	c.Define("string", vm.Fixed0(getString).Leaf())
	c.Define("string=", vm.Fixed1(setString))
	c.Define("fixed_anchor?", vm.Fixed0(hasFixedAnchor))
	c.Define("pos", vm.Fixed0(position).Leaf(), "pointer")
	c.Define("pos=", vm.Fixed1(setPosition).Leaf(), "pointer=")
	c.Define("charpos", vm.Fixed0(charPosition).Leaf())
	c.Define("reset", vm.Fixed0(reset).Leaf())
	c.Define("terminate", vm.Fixed0(terminate).Leaf())
	c.Define("unscan", vm.Fixed0(unscan))
	c.Define("eos?", vm.Fixed0(isAtEnd).Leaf())
	c.Define("rest?", vm.Fixed0(hasRest).Leaf())
	c.Define("rest", vm.Fixed0(rest).Leaf())
	c.Define("rest_size", vm.Fixed0(restSize).Leaf())
	c.Define("beginning_of_line?", vm.Fixed0(isAtLineStart).Leaf(), "bol?")
	c.Define("getch", vm.Fixed0(getChar).Leaf())
	c.Define("get_byte", vm.Fixed0(getByte).Leaf())
	c.Define("scan_byte", vm.Fixed0(scanByte).Leaf())
	c.Define("peek_byte", vm.Fixed0(peekByte).Leaf())
	c.Define("peek", vm.Fixed1(peek).Leaf())
}

func getString(_ *vm.Thread, s *scanner) (Value, error)      { return s.str.Value(), nil }
func hasFixedAnchor(_ *vm.Thread, s *scanner) (Value, error) { return object.Bool(s.fixedAnchor), nil }
func position(_ *vm.Thread, s *scanner) (Value, error)       { return object.Int(s.pos), nil }
func hasRest(_ *vm.Thread, s *scanner) (Value, error)        { return object.Bool(s.pos < s.str.Len()), nil }
func restSize(_ *vm.Thread, s *scanner) (Value, error)       { return object.Int(len(s.rest())), nil }
func reset(_ *vm.Thread, s *scanner) (Value, error)          { return s.jump(0), nil }
func terminate(_ *vm.Thread, s *scanner) (Value, error)      { return s.jump(s.str.Len()), nil }

func isReady(_ *vm.Thread, s *scanner) (Value, error) { return object.Bool(s.ready), nil }

func notReady(t *vm.Thread) error { return t.ArgumentError("uninitialized StringScanner object") }

func isAtEnd(t *vm.Thread, s *scanner) (Value, error) {
	if !s.ready {
		return object.Nil, notReady(t)
	}
	return object.Bool(s.pos >= s.str.Len()), nil
}

func (s *scanner) jump(to int) Value {
	s.pos, s.groups, s.regexp = to, s.groups[:0], nil
	return s.Value()
}

func setString(t *vm.Thread, s *scanner, v Value) (Value, error) {
	str, err := t.ToStr(v)
	if err != nil {
		return object.Nil, err
	}
	s.str, s.ready = str, true
	s.jump(0)
	return str.Value(), nil
}

func setPosition(t *vm.Thread, s *scanner, v Value) (Value, error) {
	n, err := t.ToInt(v)
	if err != nil {
		return object.Nil, err
	}
	if n < 0 {
		n += s.str.Len()
	}
	if n < 0 || n > s.str.Len() {
		return object.Nil, t.RangeError("index out of range")
	}
	s.pos = n
	return object.Int(n), nil
}

func charPosition(_ *vm.Thread, s *scanner) (Value, error) {
	return object.Int(text.CharIndex(s.str, min(s.pos, s.str.Len()))), nil
}

func unscan(t *vm.Thread, s *scanner) (Value, error) {
	if len(s.groups) == 0 {
		return object.Nil, t.NewError(t.Builtin("StringScanner::Error"), "unscan failed: previous match record not exist")
	}
	return s.jump(s.before), nil
}

func rest(_ *vm.Thread, s *scanner) (Value, error) {
	return s.slice(min(s.pos, s.str.Len()), s.str.Len()), nil
}

func isAtLineStart(_ *vm.Thread, s *scanner) (Value, error) {
	if s.pos > s.str.Len() {
		return object.Nil, nil
	}
	return object.Bool(s.pos == 0 || s.str.Bytes()[s.pos-1] == '\n'), nil
}

// step counts the next n bytes as a match, and reports false at the end.
func (s *scanner) step(n int) bool {
	if s.groups = s.groups[:0]; s.pos >= s.str.Len() {
		return false
	}
	s.groups, s.regexp = append(s.room[:0], s.pos, s.pos+n), nil
	s.before, s.pos = s.pos, s.pos+n
	return true
}

func getChar(t *vm.Thread, s *scanner) (Value, error) {
	s.step(s.str.Encoding().CharLen(s.rest()))
	return matched(t, s)
}

func getByte(t *vm.Thread, s *scanner) (Value, error) {
	s.step(1)
	return matched(t, s)
}

func scanByte(_ *vm.Thread, s *scanner) (Value, error) {
	if !s.step(1) {
		return object.Nil, nil
	}
	return object.Int(int(s.str.Bytes()[s.before])), nil
}

func peekByte(_ *vm.Thread, s *scanner) (Value, error) {
	if s.pos >= s.str.Len() {
		return object.Nil, nil
	}
	return object.Int(int(s.str.Bytes()[s.pos])), nil
}

func peek(t *vm.Thread, s *scanner, v Value) (Value, error) {
	n, err := t.ToInt(v)
	if err != nil {
		return object.Nil, err
	}
	if n < 0 {
		return object.Nil, t.ArgumentError("negative string size (or size too big)")
	}
	start := min(s.pos, s.str.Len())
	return s.slice(start, start+min(n, len(s.rest()))), nil
}
