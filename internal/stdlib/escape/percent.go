package escape

import (
	"encoding/hex"
	"strings"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// percentEncode keeps only RFC 3986's unreserved characters. In a form, a space becomes "+".
func percentEncode(t *vm.Thread, _, v, form object.Value) (object.Value, error) {
	s, err := t.ToStr(v)
	if err == nil {
		err = t.Reserve(s.Len(), 3)
	}
	if err != nil {
		return object.Nil, err
	}
	const digits = "0123456789ABCDEF"
	out := make([]byte, 0, s.Len()+s.Len()/2)
	for _, c := range s.Bytes() {
		switch {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', '0' <= c && c <= '9', strings.IndexByte("-._~", c) >= 0:
			out = append(out, c)
		case c == ' ' && form.Truthy():
			out = append(out, '+')
		default:
			out = append(out, '%', digits[c>>4], digits[c&15])
		}
	}
	return object.NewString(out, s.Encoding()).Value(), nil
}

// percentDecode returns bytes. Unlike net/url, it lets a "%" that starts no escape stand.
func percentDecode(t *vm.Thread, _, v, form object.Value) (object.Value, error) {
	s, err := t.ToStr(v)
	if err != nil {
		return object.Nil, err
	}
	out := make([]byte, 0, s.Len())
	for rest := s.Bytes(); len(rest) > 0; rest = rest[1:] {
		c := rest[0]
		if c == '+' && form.Truthy() {
			c = ' '
		} else if c == '%' && len(rest) > 2 {
			if longer, err := hex.AppendDecode(out, rest[1:3]); err == nil {
				out, rest = longer, rest[2:]
				continue
			}
		}
		out = append(out, c)
	}
	return object.NewString(out, charset.Binary).Value(), nil
}
