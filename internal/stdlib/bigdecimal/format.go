package bigdecimal

import (
	"strconv"
	"strings"

	"github.com/garv-vm/garv/internal/num/bigmath"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A style is the argument of to_s, such as "+3F".
type style struct {
	plus  string // what stands before a positive number
	group int    // digits between spaces, or 0
	plain bool   // no exponent
}

func readStyle(t *vm.Thread, v Value) (s style, err error) {
	if v.IsNil() {
		return s, nil
	}
	text, ok := v.AsString()
	if !ok {
		s.group, err = t.ToInt(v)
		if err == nil && s.group <= 0 {
			err = t.ArgumentError("argument must be positive")
		}
		return s, err
	}
	rest := text.View()
	if rest != "" && (rest[0] == '+' || rest[0] == ' ') {
		s.plus, rest = rest[:1], rest[1:]
	}
	rest = strings.TrimLeft(rest, " ")
	letters := strings.TrimLeft(rest, "0123456789")
	if digits := rest[:len(rest)-len(letters)]; digits != "" {
		s.group, _ = strconv.Atoi(digits)
	}
	s.plain = strings.ContainsAny(letters, "fF")
	return s, nil
}

// appendGroups appends digits with a space after the first few, and then after each group.
func (s style) appendGroups(out []byte, digits string, first int) []byte {
	for size := first; s.group > 0 && size < len(digits); size = s.group {
		out = append(append(out, digits[:size]...), ' ')
		digits = digits[size:]
	}
	return append(out, digits...)
}

func (d decimal) figures() string { return string(bigmath.Calculator{}.Append(nil, d.digits, 10)) }

func toString(t *vm.Thread, n *number, args []Value) (Value, error) {
	s, err := readStyle(t, vm.Arg(args, 0))
	if err != nil {
		return object.Nil, err
	}
	if n.isNaN() {
		return object.ASCIIStr("NaN"), nil
	}
	out := append(make([]byte, 0, 48), s.plus...)
	if n.sign < 0 {
		out = append(out[:0], '-')
	}
	switch {
	case n.isZero():
		out = append(out, "0.0"...)
	case n.isInfinite():
		out = append(out, "Infinity"...)
	case s.plain:
		if err := checkSize(t, n.scale); err != nil {
			return object.Nil, err
		}
		out = s.appendPlain(out, n.decimal)
	default:
		digits := n.figures()
		out = s.appendGroups(append(out, "0."...), digits, s.group)
		out = strconv.AppendInt(append(out, 'e'), int64(len(digits)+n.scale), 10)
	}
	return object.ASCIIStr(string(out)), nil
}

// appendPlain groups the digits outward from the point.
func (s style) appendPlain(out []byte, d decimal) []byte {
	digits := d.figures()
	var whole, fraction string
	switch point := len(digits) + d.scale; {
	case point <= 0:
		whole, fraction = "0", strings.Repeat("0", -point)+digits
	case d.scale >= 0:
		whole, fraction = digits+strings.Repeat("0", d.scale), "0"
	default:
		whole, fraction = digits[:point], digits[point:]
	}
	out = s.appendGroups(out, whole, (len(whole)-1)%max(s.group, 1)+1)
	return s.appendGroups(append(out, '.'), fraction, s.group)
}
