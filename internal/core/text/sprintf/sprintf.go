// Package sprintf implements Kernel#format.
//
//	%[flags][width][.precision]type
//
// A directive takes its value from the next argument, from the one that 1$
// numbers, or from the Hash entry that <name> or {name} names. One template
// must keep to one of the three.
package sprintf

import (
	"cmp"
	"math"
	"strings"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

type flags uint8

const (
	space flags = 1 << iota
	sharp
	plus
	minus
	zero
	hasWidth
	hasPrecision
	afterDot // a precision was written, though a negative one counts as none
)

// A directive is one conversion, as far as it has been read.
type directive struct {
	flags            flags
	width, precision int
	value            object.Value // Undef until an argument is chosen
	name             string
}

func (d *directive) has(f flags) bool { return d.flags&f != 0 }

// Values of formatter.used, apart from the count of unnumbered arguments.
const (
	numbered = -1
	named    = -2
)

type formatter struct {
	template string
	source   charset.Encoding // of the template
	at       int
	args     []object.Value
	used     int
	hash     *object.Hash

	out []byte
	enc charset.Encoding
}

// Format fills in a template, whose encoding is ASCII-compatible.
func Format(t *vm.Thread, template *object.String, args []object.Value) (*object.String, error) {
	result := object.NewStringBuffer(max(48, template.Len()), template.Encoding())
	f := formatter{template: template.View(), source: template.Encoding(), args: args, out: result.Mutable(), enc: template.Encoding()}
	for f.at < len(f.template) {
		rest := f.template[f.at:]
		size := strings.IndexByte(rest, '%')
		if size < 0 {
			size = len(rest)
		}
		if f.enc == f.source {
			f.out = append(f.out, rest[:size]...)
		} else if err := f.appendString(t, object.Scratch(rest[:size], f.source), size); err != nil {
			return nil, err
		}
		if f.at += size + 1; size < len(rest) {
			if err := f.directive(t); err != nil {
				return nil, err
			}
		}
	}
	result.SetBytes(f.out)
	result.SetEncoding(f.enc)
	if f.used >= 0 && f.used < len(args) && (len(args) > 1 || !args[0].Is(object.KindHash)) {
		const problem = "too many arguments for format string"
		if t.Global("$DEBUG").Value.Truthy() {
			return nil, t.ArgumentError(problem)
		}
		return result, t.WarnVerbose(problem)
	}
	return result, nil
}

func (f *formatter) directive(t *vm.Thread) error {
	d := directive{precision: -1, value: object.Undef}
	if f.at == len(f.template) {
		return t.ArgumentError("incomplete format specifier; use %%%% (double %%) instead")
	}
	for {
		if f.at == len(f.template) {
			return t.ArgumentError("malformed format string")
		}
		c := f.template[f.at]
		f.at++
		var err error
		switch c {
		case ' ', '#', '+', '-', '0':
			if d.has(afterDot) {
				return t.ArgumentError("flag after precision")
			}
			if d.has(hasWidth) {
				return t.ArgumentError("flag after width")
			}
			d.flags |= 1 << strings.IndexByte(" #+-0", c)
		case '1', '2', '3', '4', '5', '6', '7', '8', '9', '*':
			f.at--
			err = f.widthOrPosition(t, &d)
		case '.':
			err = f.precision(t, &d)
		case '<':
			err = f.namedValue(t, &d, '>')
		case '{':
			if err = f.namedValue(t, &d, '}'); err == nil {
				return f.text(t, &d, 's')
			}
		case '%':
			if d.flags != 0 {
				return t.ArgumentError("invalid format character - %%")
			}
			f.out = append(f.out, '%')
			return nil
		case 'c', 's', 'p':
			if err = f.choose(t, &d); err == nil {
				return f.text(t, &d, c)
			}
		case 'd', 'i', 'u', 'o', 'x', 'X', 'b', 'B':
			if err = cmp.Or(f.choose(t, &d), t.ReserveMore(f.out, max(d.precision, 0))); err == nil {
				return f.integer(t, &d, c)
			}
		case 'f', 'e', 'E', 'g', 'G', 'a', 'A':
			if err = cmp.Or(f.choose(t, &d), t.ReserveMore(f.out, max(d.precision, 0))); err == nil {
				return f.float(t, &d, c)
			}
		default:
			if ' ' < c && c <= '~' {
				return t.ArgumentError("malformed format string - %%%c", c)
			}
			return t.ArgumentError("malformed format string")
		}
		if err != nil {
			return err
		}
	}
}

func (f *formatter) skip(c byte) bool {
	found := f.at < len(f.template) && f.template[f.at] == c
	if found {
		f.at++
	}
	return found
}

func (f *formatter) number(t *vm.Thread, what string) (n int, err error) {
	for ; f.at < len(f.template); f.at++ {
		digit := f.template[f.at] - '0'
		if digit > 9 {
			return n, nil
		}
		if n = n*10 + int(digit); n > math.MaxInt32 {
			return 0, t.ArgumentError("%s too big", what)
		}
	}
	return 0, t.ArgumentError("malformed format string - %%*[0-9]")
}

// starred reads the argument that * or *1$ stands for.
func (f *formatter) starred(t *vm.Thread) (int, error) {
	start := f.at
	n, err := f.number(t, "val")
	if err != nil {
		return 0, err
	}
	var v object.Value
	if f.skip('$') {
		v, err = f.numberedArgument(t, n)
	} else {
		f.at = start
		v, err = f.nextArgument(t)
	}
	if err != nil {
		return 0, err
	}
	return t.ToInt32(v)
}

func (f *formatter) widthOrPosition(t *vm.Thread, d *directive) (err error) {
	star, n := f.skip('*'), 0
	if !star {
		if n, err = f.number(t, "width"); err != nil {
			return err
		}
		if f.skip('$') {
			if !d.value.IsUndef() {
				return t.ArgumentError("value given twice - %d$", n)
			}
			d.value, err = f.numberedArgument(t, n)
			return err
		}
	}
	switch {
	case d.has(hasWidth):
		return t.ArgumentError("width given twice")
	case d.has(afterDot):
		return t.ArgumentError("width after precision")
	case star:
		if n, err = f.starred(t); n == math.MinInt32 {
			return t.ArgumentError("width too big")
		}
	}
	if n < 0 {
		d.flags, n = d.flags|minus, -n
	}
	d.flags, d.width = d.flags|hasWidth, n
	return cmp.Or(err, t.ReserveMore(f.out, n))
}

func (f *formatter) precision(t *vm.Thread, d *directive) (err error) {
	if d.has(afterDot) {
		return t.ArgumentError("precision given twice")
	}
	if f.skip('*') {
		d.precision, err = f.starred(t)
	} else {
		d.precision, err = f.number(t, "precision")
	}
	if d.flags |= afterDot; d.precision >= 0 {
		d.flags |= hasPrecision
	}
	return err
}

func (f *formatter) choose(t *vm.Thread, d *directive) (err error) {
	if d.value.IsUndef() {
		d.value, err = f.nextArgument(t)
	}
	return err
}

func (f *formatter) argument(t *vm.Thread, n int) (object.Value, error) {
	if n > len(f.args) {
		return object.Nil, t.ArgumentError("too few arguments")
	}
	return f.args[n-1], nil
}

func (f *formatter) nextArgument(t *vm.Thread) (object.Value, error) {
	switch f.used {
	case numbered:
		return object.Nil, t.ArgumentError("unnumbered(1) mixed with numbered")
	case named:
		return object.Nil, t.ArgumentError("unnumbered(1) mixed with named")
	}
	f.used++
	return f.argument(t, f.used)
}

func (f *formatter) numberedArgument(t *vm.Thread, n int) (object.Value, error) {
	switch {
	case f.used > 0:
		return object.Nil, t.ArgumentError("numbered(%d) after unnumbered(%d)", n, f.used)
	case f.used == named:
		return object.Nil, t.ArgumentError("numbered(%d) after named", n)
	case n < 1:
		return object.Nil, t.ArgumentError("invalid index - %d$", n)
	}
	f.used = numbered
	return f.argument(t, n)
}

func (f *formatter) namedValue(t *vm.Thread, d *directive, closing byte) (err error) {
	size := strings.IndexByte(f.template[f.at:], closing)
	if size < 0 {
		return t.ArgumentError("malformed name - unmatched parenthesis")
	}
	name, written := f.template[f.at:f.at+size], f.template[f.at-1:f.at+size+1]
	f.at += size + 1
	switch {
	case d.name != "":
		return t.ArgumentError("named%s after named <%s>", written, d.name)
	case f.used > 0:
		return t.ArgumentError("named%s after unnumbered(%d)", written, f.used)
	case f.used == numbered:
		return t.ArgumentError("named%s after numbered", written)
	case f.hash == nil && len(f.args) == 1:
		if f.hash, err = t.CheckHash(f.args[0]); err != nil {
			return err
		}
	}
	if f.hash == nil {
		return t.ArgumentError("one hash required")
	}
	f.used, d.name = named, name
	key, found := object.Scratch(name, f.source).Intern().Value(), false
	if d.value, found, err = f.hash.Get(t, key); found || err != nil {
		return err
	}
	if d.value, err = t.Call(f.hash.Value(), object.Intern("default"), key); err == nil && d.value.IsNil() {
		missing := t.NewError(t.Classes.KeyError, "").With("key", key).With("receiver", f.hash.Value())
		missing.Message = object.StringIn("key"+written+" not found", f.source).Value()
		return missing
	}
	return err
}

func (f *formatter) fill(c byte, count int) {
	for range count {
		f.out = append(f.out, c)
	}
}

// appendString appends the first size bytes of s, whose encoding the result may have to take.
func (f *formatter) appendString(t *vm.Thread, s *object.String, size int) error {
	if s.Encoding() != f.enc && (!s.IsASCII() || !f.enc.ASCIICompatible()) {
		enc, ok := object.NewString(f.out, f.enc).CompatibleEncoding(s)
		if !ok {
			return t.IncompatibleEncodings(f.enc, s.Encoding())
		}
		f.enc = enc
	}
	if err := t.ReserveMore(f.out, size); err != nil {
		return err
	}
	f.out = append(f.out, s.Bytes()[:size]...)
	return nil
}

// text writes %s, %p and %c, whose width and precision count characters.
func (f *formatter) text(t *vm.Thread, d *directive, verb byte) (err error) {
	var s *object.String
	switch verb {
	case 's':
		s, err = t.ToS(d.value)
	case 'p':
		s, err = t.Inspect(d.value)
	default:
		s, err = f.character(t, d.value)
		d.flags, d.precision = d.flags|hasPrecision, 1
	}
	if err != nil {
		return err
	}
	size, padding := s.Len(), 0
	if d.has(hasPrecision) {
		size, _ = s.Encoding().Skip(s.Bytes(), d.precision, s.CodeRange())
	}
	if d.has(hasWidth) {
		padding = d.width - s.Encoding().CharCount(s.Bytes()[:size], s.CodeRange())
	}
	if !d.has(minus) {
		f.fill(' ', padding)
		padding = 0
	}
	err = f.appendString(t, s, size)
	f.fill(' ', padding)
	return err
}

func (f *formatter) character(t *vm.Thread, v object.Value) (*object.String, error) {
	if s, err := t.CheckString(v); s != nil || err != nil {
		return s, err
	}
	code, err := t.ToInt32(v)
	if err != nil {
		return nil, err
	}
	if code < 0 {
		return nil, t.ArgumentError("invalid character")
	}
	enc := f.enc
	if enc == charset.USASCII && code >= 0x80 {
		enc = charset.Binary
	}
	char, ok := enc.Append(nil, uint32(code))
	switch {
	case ok:
		return object.NewString(char, enc), nil
	case enc.SingleByte():
		return nil, t.RangeError("%d out of char range", code)
	}
	return nil, t.ArgumentError("invalid character")
}
