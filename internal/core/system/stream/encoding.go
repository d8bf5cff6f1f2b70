package stream

import (
	"bytes"
	"strings"

	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/transcode"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineEncodings(c *vm.Methods) {
	c.Define("binmode", vm.Fixed0(ioBinmode))
	c.Define("binmode?", vm.Fixed0(ioIsBinmode))
	c.Define("external_encoding", vm.Fixed0(ioExternalEncoding))
	c.Define("internal_encoding", vm.Fixed0(ioInternalEncoding))
	c.Define("set_encoding", vm.WithKeywords(1, 2, ioSetEncoding))
	c.Define("set_encoding_by_bom", vm.Fixed0(ioSetEncodingByBOM))
}

type maybeEncoding struct {
	charset.Encoding
	set bool
}

func some(enc charset.Encoding) maybeEncoding { return maybeEncoding{enc, true} }

// encodings says what the bytes of a stream are, and what is done to them.
type encodings struct {
	result      maybeEncoding // of the Strings read; unset to follow default_external
	source      maybeEncoding // of the file, if that differs: then there is transcoding
	conversion  transcode.Flags
	replacement *object.String
	fallback    Value // as in CRuby, only for writing
}

// choose settles the encodings. Each unset one takes its default, unless asIs rules out an internal one.
func (e *encodings) choose(m *vm.VM, external, internal maybeEncoding, asIs bool, mode Mode) {
	defaulted := !external.set
	if defaulted {
		external = some(m.DefaultExternal)
	}
	if external.Encoding == charset.Binary || asIs {
		internal = maybeEncoding{}
	} else if !internal.set && m.HasDefaultInternal {
		internal = some(m.DefaultInternal)
	}
	switch {
	case internal.set && (internal != external || mode&detectsBOM != 0):
		e.result, e.source = internal, external
	case defaulted && internal != external:
		e.result, e.source = maybeEncoding{}, maybeEncoding{}
	default:
		e.result, e.source = external, maybeEncoding{}
	}
}

// findOrWarn looks up the name of an encoding; a stream ignores one that is unknown.
func findOrWarn(t *vm.Thread, name string) (maybeEncoding, error) {
	if enc, ok := text.FindEncoding(t.VM, name); ok {
		return some(enc), nil
	}
	return maybeEncoding{}, t.Warn("Unsupported encoding %s ignored", name)
}

// chooseByNames reads "external", "external:internal" or "bom|external".
func (e *encodings) chooseByNames(t *vm.Thread, names string, mode *Mode) (err error) {
	first, second := names, ""
	if i := strings.LastIndexByte(names, ':'); i >= 0 {
		first, second = names[:i], names[i+1:]
	}
	if len(first) > 4 && strings.EqualFold(first[:4], "bom|") {
		if first = first[4:]; strings.HasPrefix(strings.ToLower(first), "utf") {
			*mode |= detectsBOM
		} else if err := t.Warn("BOM with non-UTF encoding %s is nonsense", first); err != nil {
			return err
		}
	}
	var external, internal maybeEncoding
	if external, err = findOrWarn(t, first); err == nil && second != "" && second != "-" {
		internal, err = findOrWarn(t, second)
	}
	e.choose(t.VM, external, internal, second == "-" || internal.set && internal == external && *mode&detectsBOM == 0, *mode)
	return err
}

// toInternal converts an internal encoding, which nil or "-" rules out.
func toInternal(t *vm.Thread, v Value) (maybeEncoding, error) {
	s, err := t.CheckString(v)
	if s != nil {
		v = s.Value()
	}
	if err != nil || v.IsNil() || s != nil && s.View() == "-" {
		return maybeEncoding{}, err
	}
	enc, err := text.ToEncoding(t, v)
	return some(enc), err
}

// chooseByValue takes an Encoding, or a String for chooseByNames.
func (e *encodings) chooseByValue(t *vm.Thread, v Value, mode *Mode) error {
	if s, err := t.CheckString(v); err != nil {
		return err
	} else if s != nil && s.Encoding().ASCIICompatible() {
		return e.chooseByNames(t, s.String(), mode)
	}
	enc, err := text.ToEncoding(t, v)
	e.choose(t.VM, some(enc), maybeEncoding{}, false, 0)
	return err
}

// chooseByKeywords reports whether keywords name any encoding.
func (e *encodings) chooseByKeywords(t *vm.Thread, keywords *object.Hash, mode *Mode) (found bool, err error) {
	both, outer := option(keywords, "encoding"), option(keywords, "external_encoding")
	inner := keywords.Keyword(object.Intern("internal_encoding"))
	if outer.IsNil() && inner.IsUndef() {
		if both.IsNil() {
			return false, nil
		}
		return true, e.chooseByValue(t, both, mode)
	}
	if !both.IsNil() {
		used := "external"
		if outer.IsNil() {
			used = "internal"
		}
		var name *object.String
		if name, err = t.ToS(both); err == nil {
			err = t.Warn("Ignoring encoding parameter '%s': %s_encoding is used", name, used)
		}
	}
	var external, internal maybeEncoding
	if err == nil && !outer.IsNil() {
		external.set = true
		external.Encoding, err = text.ToEncoding(t, outer)
	}
	if err == nil && !inner.IsUndef() {
		internal, err = toInternal(t, inner)
	}
	e.choose(t.VM, external, internal, !inner.IsUndef() && (!internal.set || internal == external), *mode)
	return true, err
}

// setConversion reads the keywords that String#encode also takes.
func (e *encodings) setConversion(t *vm.Thread, keywords *object.Hash) error {
	o, err := text.ReadConvertOptions(t, keywords)
	if o.Flags&transcode.NewlineMask != 0 {
		e.conversion = 0
	}
	e.conversion, e.replacement, e.fallback = e.conversion|o.Flags, o.Replacement, o.Fallback
	return err
}

func (e *encodings) validate(t *vm.Thread, mode *Mode) error {
	newlines := e.conversion&transcode.NewlineMask != 0
	switch {
	case *mode&(Readable|binary) == Readable && !e.source.set && !e.readEncoding(t.VM).ASCIICompatible():
		return t.ArgumentError("ASCII incompatible encoding needs binmode")
	case *mode&binary != 0 && newlines:
		return t.ArgumentError("newline decorator with binary mode")
	}
	mode.Set(textual, newlines)
	return nil
}

func (e *encodings) readEncoding(m *vm.VM) charset.Encoding {
	if e.result.set {
		return e.result.Encoding
	}
	return m.DefaultExternal
}

func (f *IO) setEncoding(t *vm.Thread, first, second Value, keywords *object.Hash) (err error) {
	e := encodings{conversion: f.conversion & transcode.NewlineMask}
	switch {
	case !second.IsNil():
		var external charset.Encoding
		var internal maybeEncoding
		if external, err = text.ToEncoding(t, first); err == nil {
			internal, err = toInternal(t, second)
		}
		e.choose(t.VM, some(external), internal, !internal.set, 0)
	case first.IsNil():
		e.choose(t.VM, maybeEncoding{}, maybeEncoding{}, false, 0)
	default:
		err = e.chooseByValue(t, first, new(Mode))
	}
	if err == nil && keywords != nil {
		err = e.setConversion(t, keywords)
	}
	if err == nil {
		err = e.validate(t, &f.mode)
	}
	if err == nil {
		f.in.unget(f.text.take(f.text.len()))
		f.encodings, f.decoder, f.encoder = e, nil, nil
	}
	return err
}

func ioSetEncoding(t *vm.Thread, f *IO, args []Value, keywords *object.Hash) (Value, error) {
	if err := f.checkOpen(t); err != nil {
		return object.Nil, err
	}
	return f.Value(), f.setEncoding(t, args[0], vm.Arg(args, 1), keywords)
}

func ioExternalEncoding(t *vm.Thread, f *IO) (Value, error) {
	switch {
	case !f.opened:
		return object.Nil, f.checkInitialized(t)
	case f.source.set:
		return t.Library.Encoding(t, f.source.Encoding), nil
	case f.mode&Writable != 0 && !f.result.set:
		return object.Nil, nil
	}
	return t.Library.Encoding(t, f.readEncoding(t.VM)), nil
}

func ioInternalEncoding(t *vm.Thread, f *IO) (Value, error) {
	if !f.source.set {
		return object.Nil, f.checkInitialized(t)
	}
	return t.Library.Encoding(t, f.readEncoding(t.VM)), nil
}

func ioBinmode(t *vm.Thread, f *IO) (Value, error) {
	err := f.checkOpen(t)
	if err == nil {
		f.in.unget(f.text.take(f.text.len()))
		f.setBinary()
		f.Writer().setBinary()
	}
	return f.Value(), err
}

func ioIsBinmode(t *vm.Thread, f *IO) (Value, error) {
	return object.Bool(f.mode&binary != 0), f.checkOpen(t)
}

// byteOrderMarks has the longer mark first, where one begins another.
var byteOrderMarks = [...]struct {
	mark string
	enc  charset.Encoding
}{
	{"\xef\xbb\xbf", charset.UTF8}, {"\xff\xfe\x00\x00", charset.UTF32LE}, {"\xff\xfe", charset.UTF16LE},
	{"\xfe\xff", charset.UTF16BE}, {"\x00\x00\xfe\xff", charset.UTF32BE},
}

// chooseByBOM consumes a byte order mark, if there is one, and makes its encoding the external one.
func (f *IO) chooseByBOM(t *vm.Thread) (found bool, err error) {
	for _, bom := range byteOrderMarks {
		for more := f.mode&Readable != 0; more && f.in.len() < len(bom.mark) && strings.HasPrefix(bom.mark, string(f.in.bytes())); {
			if more, err = f.fill(t); err != nil {
				return false, err
			}
		}
		if bytes.HasPrefix(f.in.bytes(), []byte(bom.mark)) {
			f.in.take(len(bom.mark))
			var internal maybeEncoding
			if f.source.set {
				internal = f.result
			}
			f.choose(t.VM, some(bom.enc), internal, false, 0)
			return true, f.validate(t, &f.mode)
		}
	}
	if f.source == f.result {
		f.source = maybeEncoding{}
	}
	return false, nil
}

func ioSetEncodingByBOM(t *vm.Thread, f *IO) (Value, error) {
	switch err := f.checkOpen(t); {
	case err != nil:
		return object.Nil, err
	case f.mode&binary == 0:
		return object.Nil, t.ArgumentError("ASCII incompatible encoding needs binmode")
	case f.source.set:
		return object.Nil, t.ArgumentError("encoding conversion is set")
	case f.result.set && f.result.Encoding != charset.Binary:
		return object.Nil, t.ArgumentError("encoding is set to %s already", f.result.InspectName())
	}
	if found, err := f.chooseByBOM(t); !found || err != nil {
		return object.Nil, err
	}
	return ioExternalEncoding(t, f)
}
