package text

import (
	"strings"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/internal/text/regex"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineRegexpSource(c *vm.Methods) {
	c.Define("inspect", vm.Fixed0(regexpInspect))
	c.Define("source", vm.Fixed0(regexpSource).Leaf())
	c.Define("to_s", vm.Fixed0(regexpToS))
	c.Singleton().Define("escape", vm.Fixed1(regexpEscape).Leaf(), "quote")
	c.Singleton().Define("union", vm.Ranged(0, vm.Unlimited, regexpUnion))
}

func (re *Regexp) sourceString() *String {
	return object.StringIn(re.Source(), re.Encoding())
}

func regexpSource(t *vm.Thread, re *Regexp) (Value, error) {
	if err := re.Check(t); err != nil {
		return object.Nil, err
	}
	return re.sourceString().Value(), nil
}

func appendOptions(dst []byte, options regex.Options) []byte {
	for i, option := range [...]regex.Options{regex.Multiline, regex.IgnoreCase, regex.Extended, regex.NoEncoding} {
		if options&option != 0 {
			dst = append(dst, "mixn"[i])
		}
	}
	return dst
}

func appendLiteral(dst []byte, source string, enc, out charset.Encoding, options regex.Options) []byte {
	if strings.ContainsFunc(source, func(c rune) bool { return c == '/' || c < ' ' || c == 0x7f }) {
		out = charset.USASCII // once CRuby escapes anything, it escapes all that is not ASCII
	}
	dst = quote.AppendRegexpSource(append(dst, '/'), []byte(source), enc, out)
	return appendOptions(append(dst, '/'), options)
}

func regexpInspect(t *vm.Thread, re *Regexp) (Value, error) {
	if re.Regexp == nil {
		return t.AnyToS(re.Value()).Value(), nil
	}
	enc := re.Encoding()
	literal := appendLiteral(nil, re.Source(), enc, t.ResultEncoding(), re.Options())
	if !enc.ASCIICompatible() {
		enc = charset.USASCII
	}
	return object.NewString(literal, enc).Value(), nil
}

// unwrapped takes the options that the source opens with into those of the
// whole, so that to_s of a regexp made from to_s does not nest.
func (re *Regexp) unwrapped() (string, regex.Options) {
	source, options := re.Source(), re.Options()&syntaxOptions
	for len(source) >= 4 && strings.HasPrefix(source, "(?") {
		i, on := 2, true
		for ; i < len(source); i++ {
			if bit := strings.IndexByte("ixm", source[i]); bit >= 0 && on {
				options |= 1 << bit
			} else if bit >= 0 {
				options &^= 1 << bit
			} else if source[i] == '-' && on {
				on = false
			} else {
				break
			}
		}
		if rest, ok := strings.CutPrefix(source[i:], ")"); ok {
			source = rest
			continue
		}
		if strings.HasPrefix(source[i:], ":") && strings.HasSuffix(source, ")") {
			inner := source[i+1 : len(source)-1]
			if _, err := regex.Compile(inner, re.Encoding(), options); err == nil {
				return inner, options
			}
		}
		return re.Source(), re.Options() & syntaxOptions
	}
	return source, options
}

// embeddable implements Regexp#to_s.
func (re *Regexp) embeddable() *String {
	source, options := re.unwrapped()
	enc := re.Encoding()
	head := appendOptions([]byte("(?"), options)
	if options != syntaxOptions {
		head = appendOptions(append(head, '-'), syntaxOptions&^options)
	}
	b := append(head, ':')
	if !enc.ASCIICompatible() {
		b = append(inEncoding(string(b), enc), source...)
		return object.NewString(append(b, inEncoding(")", enc)...), enc)
	}
	b = quote.AppendRegexpSource(b, []byte(source), enc, enc)
	return object.NewString(append(b, ')'), enc)
}

func regexpToS(t *vm.Thread, re *Regexp) (Value, error) {
	if err := re.Check(t); err != nil {
		return object.Nil, err
	}
	return re.embeddable().Value(), nil
}

// Escape implements Regexp.escape.
func Escape(s *String) *String {
	enc := s.Encoding()
	if s.IsASCII() {
		enc = charset.USASCII
	}
	result := object.NewStringBuffer(s.Len()+s.Len()/4, enc)
	out := result.Mutable()
	for b := s.Bytes(); len(b) > 0; {
		c, size := asciiAt(enc, b)
		if i := strings.IndexByte("[]{}()|-*.\\?+^$# \t\n\r\f\v", byte(c)); i >= 0 {
			out, _ = enc.Append(out, '\\')
			out, _ = enc.Append(out, uint32(`[]{}()|-*.\?+^$# tnrfv`[i]))
		} else {
			out = append(out, b[:size]...)
		}
		b = b[size:]
	}
	result.SetBytes(out)
	return result
}

func regexpEscape(t *vm.Thread, _, v Value) (Value, error) {
	s, err := toSubject(t, v)
	if err != nil {
		return object.Nil, err
	}
	return Escape(s).Value(), nil
}

// A union gathers alternatives, and what they demand of the encoding.
type union struct {
	parts    []*String
	enc      charset.Encoding
	fixed    bool
	hasASCII bool
}

func (u *union) add(t *vm.Thread, v Value) error {
	converted, err := regexpTryConvert(t, object.Nil, v)
	if err != nil {
		return err
	}
	var part *String
	var fixed bool
	if re, ok := regexpType.Of(converted); ok {
		if err := re.Check(t); err != nil {
			return err
		}
		part, fixed = re.embeddable(), re.Options()&regex.FixedEncoding != 0
	} else {
		s, err := t.ToStr(v)
		if err != nil {
			return err
		}
		part, fixed = Escape(s), !s.IsASCII()
	}
	switch enc := part.Encoding(); {
	case !fixed:
		u.hasASCII = true
	case u.fixed && enc != u.enc:
		first, second := u.enc, enc
		if first.ASCIICompatible() && !second.ASCIICompatible() {
			first, second = second, first
		}
		return t.ArgumentError("incompatible encodings: %s and %s", first.InspectName(), second.InspectName())
	default:
		u.enc, u.fixed = enc, true
	}
	if u.hasASCII && !u.enc.ASCIICompatible() {
		return t.ArgumentError("ASCII incompatible encoding: %s", u.enc)
	}
	if u.parts != nil {
		u.parts = append(u.parts, object.NewString(inEncoding("|", u.enc), u.enc))
	}
	u.parts = append(u.parts, part)
	return nil
}

func regexpUnion(t *vm.Thread, _ Value, args []Value) (Value, error) {
	if len(args) == 1 {
		list, err := t.CheckArray(args[0])
		if err != nil {
			return object.Nil, err
		}
		if list != nil {
			args = list.Dup().Elems()
		}
	}
	if len(args) == 1 {
		if re, err := regexpTryConvert(t, object.Nil, args[0]); re.Truthy() || err != nil {
			return re, err
		}
		if name, ok := args[0].AsSymbol(); ok {
			args = []Value{name.ToString().Value()}
		}
	}
	var u union
	for _, v := range args {
		if err := u.add(t, v); err != nil {
			return object.Nil, err
		}
	}
	if len(args) == 0 {
		u.parts = []*String{object.StringIn("(?!)", charset.USASCII)}
	}
	re, err := NewRegexp(t, concatenate(u.enc, u.parts...), 0)
	if err != nil {
		return object.Nil, err
	}
	return re.Value(), nil
}
