package text

import (
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/transcode"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineEncodingChanges(c *vm.Methods) {
	c.Define("encode", vm.WithKeywords(0, 2, stringEncode))
	c.Define("encode!", vm.WithKeywords(0, 2, stringEncodeBang))
	c.Define("scrub", vm.Ranged(0, 1, edit(scrub).copy))
	c.Define("scrub!", vm.Ranged(0, 1, stringScrubBang))
}

func stringEncode(t *vm.Thread, s *String, args []Value, keywords *object.Hash) (Value, error) {
	result, err := encode(t, s, args, keywords)
	if err != nil {
		return object.Nil, err
	}
	result.SetClass(t.RealClassOf(s.Value()))
	return result.Value(), nil
}

func stringEncodeBang(t *vm.Thread, s *String, args []Value, keywords *object.Hash) (Value, error) {
	if err := t.CheckFrozen(s.Value()); err != nil {
		return object.Nil, err
	}
	result, err := encode(t, s, args, keywords)
	if err != nil {
		return object.Nil, err
	}
	return stringReplace(t, s, result.Value())
}

// An endpoint is one side of a conversion, which may be named wrongly.
type endpoint struct {
	enc     charset.Encoding
	unknown *String
}

func toEndpoint(t *vm.Thread, v Value) (e endpoint, err error) {
	e.enc, e.unknown, err = lookUpEncoding(t, v)
	return e, err
}

func (e endpoint) name() string {
	if e.unknown != nil {
		return e.unknown.String()
	}
	return e.enc.Name()
}

func converterNotFound(t *vm.Thread, from, to endpoint, flags transcode.Flags) error {
	return ConversionError(t, &transcode.NotFoundError{From: from.name(), To: to.name(), Flags: flags})
}

func encode(t *vm.Thread, s *String, args []Value, keywords *object.Hash) (*String, error) {
	o, err := ReadConvertOptions(t, keywords)
	from, to := endpoint{enc: s.Encoding()}, endpoint{enc: s.Encoding()}
	if err == nil && len(args) > 0 {
		to, err = toEndpoint(t, args[0])
	}
	if err == nil && len(args) > 1 {
		from, err = toEndpoint(t, args[1])
	}
	switch {
	case err != nil:
		return nil, err
	case from.unknown != nil || to.unknown != nil:
		if from.name() == to.name() {
			return s.Dup(), nil
		}
		return nil, converterNotFound(t, from, to, o.Flags)
	case len(args) == 0 && t.HasDefaultInternal:
		if to.enc = t.DefaultInternal; to.enc != from.enc {
			o.Flags |= transcode.ReplaceInvalid | transcode.ReplaceUndefined
		}
	}
	return Transcode(t, s, from.enc, to.enc, o)
}

// NewConverter returns a converter that follows o, apart from its fallback. If
// from and to are the same, it only decorates.
func NewConverter(t *vm.Thread, from, to charset.Encoding, o ConvertOptions) (*transcode.Converter, error) {
	steps := transcode.Steps(from, to)
	if from == to && !from.ASCIICompatible() { // decorators work on ASCII
		steps = append(transcode.Steps(from, charset.UTF8), transcode.Steps(charset.UTF8, to)...)
	}
	c, ok := transcode.NewPath(steps, o.Flags)
	if ok && o.Replacement != nil {
		ok = c.SetReplacement(o.Replacement.Bytes(), o.Replacement.Encoding())
	}
	if !ok || steps == nil && from != to {
		return nil, converterNotFound(t, endpoint{enc: from}, endpoint{enc: to}, o.Flags)
	}
	return c, nil
}

// Transcode implements String#encode: it reads the bytes of s as from, and returns a new String in to.
func Transcode(t *vm.Thread, s *String, from, to charset.Encoding, o ConvertOptions) (*String, error) {
	source := s.Dup()
	source.SetEncoding(from)
	if o.Flags&transcode.DecoratorMask == 0 {
		if from == to && o.Flags&transcode.InvalidMask != 0 {
			if scrubbed, err := scrubWith(t, source, o.Replacement, nil); scrubbed != nil || err != nil {
				return scrubbed, err
			}
		}
		if from == to || source.IsASCII() && to.ASCIICompatible() {
			source.SetEncoding(to)
			return source, nil
		}
		if isUTF(from) && isUTF(to) && !broken(source) {
			return recodeUnicode(source, to), nil
		}
	}
	c, err := NewConverter(t, from, to, o)
	if err != nil {
		return nil, err
	}
	out, rest := make([]byte, 0, source.Len()*to.MinLen()), source.Bytes()
	for {
		var used int
		var result transcode.Result
		if out, used, result = c.Convert(out, rest, transcode.NoLimit, false); !result.Failed() {
			return object.NewString(out, to), nil
		}
		if err := fallBack(t, c, o.Fallback); err != nil {
			return nil, err
		}
		rest = rest[used:]
	}
}

func isUTF(enc charset.Encoding) bool {
	return enc == charset.UTF8 || charset.UTF16BE <= enc && enc <= charset.UTF32LE
}

// recodeUnicode converts valid text that cannot fail, and so needs no converter.
func recodeUnicode(s *String, to charset.Encoding) *String {
	out := make([]byte, 0, s.Len()*to.MinLen())
	for b, from := s.Bytes(), s.Encoding(); len(b) > 0; {
		c, size := from.Decode(b)
		out, _ = to.Append(out, c)
		b = b[size:]
	}
	return object.NewString(out, to)
}

// fallBack inserts what fallback gives for the character that c has just
// rejected, or else returns the error.
func fallBack(t *vm.Thread, c *transcode.Converter, fallback Value) (err error) {
	failure, v := c.LastError(), object.Nil
	if failure.Result == transcode.Undefined && !fallback.IsNil() {
		if v, err = t.Call(fallback, idAref, object.CopyString(failure.Bytes, failure.From).Value()); err != nil {
			return err
		}
	}
	if v.IsNil() {
		return ConversionError(t, failure)
	}
	text, err := t.ToStr(v)
	if err == nil && !c.Insert(text.Bytes(), text.Encoding()) {
		err = t.ArgumentError("too big fallback string")
	}
	return err
}

func stringScrubBang(t *vm.Thread, s *String, args []Value) (Value, error) {
	scrubbed, err := scrub(t, s, args)
	if scrubbed == nil || err != nil {
		return s.Value(), err
	}
	return stringReplace(t, s, scrubbed.Value())
}

func scrub(t *vm.Thread, s *String, args []Value) (_ *String, err error) {
	var replacement *String
	if v := vm.Arg(args, 0); !v.IsNil() {
		if t.BlockGiven() {
			return nil, t.ArgumentError("both of block and replacement given")
		}
		if !broken(s) {
			return nil, nil
		}
		if replacement, err = t.ToStr(v); err != nil {
			return nil, err
		}
	}
	return scrubWith(t, s, replacement, t.Block())
}

// scrubWith replaces the invalid bytes of s, and returns nil if there are none.
func scrubWith(t *vm.Thread, s, replacement *String, block *vm.Block) (*String, error) {
	enc := s.Encoding()
	if !broken(s) {
		return nil, nil
	}
	if replacement == nil {
		mark := "?"
		if enc == charset.UTF8 || !enc.ASCIICompatible() {
			mark = "\uFFFD"
		}
		replacement = object.NewString(inEncoding(mark, enc), enc)
	}
	out := make([]byte, 0, s.Len())
	for b := snapshot(s).Bytes(); len(b) > 0; {
		size := 0
		if enc.ASCIICompatible() {
			size = charset.ASCIIPrefix(b)
		}
		if size == 0 {
			size = enc.PreciseLen(b)
		}
		if size > 0 {
			out, b = append(out, b[:size]...), b[size:]
			continue
		}
		size = invalidPrefix(b, enc)
		if block != nil {
			v, err := t.CallBlock(block, object.CopyString(b[:size], enc).Value())
			if err == nil {
				replacement, err = t.ToStr(v)
			}
			if err != nil {
				return nil, err
			}
		}
		switch {
		case broken(replacement):
			return nil, t.ArgumentError("replacement must be valid byte sequence '%s'", t.Describe(replacement.Value()))
		case replacement.Encoding() != enc && (!replacement.IsASCII() || enc.MinLen() > 1):
			return nil, t.IncompatibleEncodings(enc, replacement.Encoding())
		}
		out, b = append(out, replacement.Bytes()...), b[size:]
	}
	return object.NewString(out, enc), nil
}

// invalidPrefix returns how many bytes at the start of b one replacement
// stands for: the most that could have begun a character.
func invalidPrefix(b []byte, enc charset.Encoding) int {
	if enc.PreciseLen(b) < 0 {
		return len(b)
	}
	unit := enc.MinLen()
	size := unit
	for size+unit < len(b) && enc.PreciseLen(b[:size+unit]) < 0 {
		size += unit
	}
	return min(size, len(b))
}
