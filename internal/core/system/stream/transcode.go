package stream

import (
	"bytes"
	"cmp"

	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/transcode"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// extent is how much a reader wants decoded. Decoding no further keeps pos and getbyte right.
type extent uint8

const (
	oneChar extent = iota
	oneLine
	everything
)

const writeDecorators = transcode.DecoratorMask &^ transcode.UniversalNewline

func (f *IO) decodes() bool {
	return f.source.set || f.conversion&transcode.UniversalNewline != 0
}

func (f *IO) newConverter(t *vm.Thread, from, to charset.Encoding, flags transcode.Flags) (*transcode.Converter, error) {
	return text.NewConverter(t, from, to, text.ConvertOptions{Flags: flags, Replacement: f.replacement})
}

// decode moves some of f.in through the decoder to f.text, and reports false at the end of the file.
func (f *IO) decode(t *vm.Thread, want extent) (more bool, err error) {
	to := f.readEncoding(t.VM)
	from := cmp.Or(f.source, some(to)).Encoding
	for before := f.text.len(); f.text.len() <= before; {
		if more = true; f.in.len() == 0 {
			if more, err = f.fill(t); err != nil {
				return false, err
			}
		}
		if f.decoder == nil {
			if f.decoder, err = f.newConverter(t, from, to, f.conversion&^writeDecorators); err != nil {
				return false, err
			}
		}
		input := f.in.bytes()
		if want == oneChar {
			input = input[:min(1, len(input))]
		} else if i := bytes.IndexByte(input, '\n'); want == oneLine && i >= 0 {
			input = input[:min(len(input), (i/from.MinLen()+1)*from.MinLen())]
		}
		f.text.spare(len(input))
		out, n, result := f.decoder.Convert(f.text.data, input, transcode.NoLimit, more)
		f.text.data = out
		if f.in.take(n); result.Failed() {
			return false, text.ConversionError(t, f.decoder.LastError())
		}
		if !more {
			f.decoder = nil // the file may yet grow
			return f.text.len() > before, nil
		}
	}
	return true, t.Poll()
}

// target returns the encoding that written text is converted to, if any.
func (f *IO) target() maybeEncoding {
	if f.source.set || f.result.Encoding == charset.Binary {
		return f.source
	}
	return f.result
}

func (f *IO) encodes() bool { return f.target().set || f.conversion&writeDecorators != 0 }

// encode returns what to write for s.
func (f *IO) encode(t *vm.Thread, s *object.String) (_ *object.String, err error) {
	flags, from, to := f.conversion&^transcode.UniversalNewline, s.Encoding(), cmp.Or(f.target(), some(s.Encoding())).Encoding
	if !f.target().set && !from.ASCIICompatible() {
		return nil, t.ArgumentError("ASCII incompatible string written for text mode IO without encoding conversion: %s", from.Name())
	}
	// An encoding with a state, such as a byte order mark that is still to come, keeps its converter.
	via := to
	if neighbor, ok := transcode.Neighbor(to); ok && to.Dummy() && from != to {
		via = neighbor
	}
	if s.IsASCII() && via.ASCIICompatible() {
		from = via
	}
	lasting := flags &^ writeDecorators
	if flags&transcode.XMLAttrQuote != 0 { // the quotes go round all that is written
		lasting, flags = flags, lasting
	}
	if from != via || flags&writeDecorators != 0 {
		s, err = text.Transcode(t, s, from, via, text.ConvertOptions{Flags: flags, Replacement: f.replacement, Fallback: f.fallback})
	}
	if err != nil || via == to && lasting&writeDecorators == 0 {
		return s, err
	}
	if f.encoder == nil {
		if f.encoder, err = f.newConverter(t, via, to, lasting); err != nil {
			return nil, err
		}
	}
	p, err := convert(t, f.encoder, s.Bytes(), true)
	return object.NewString(p, to), err
}

func convert(t *vm.Thread, c *transcode.Converter, input []byte, partial bool) ([]byte, error) {
	out, _, result := c.Convert(nil, input, transcode.NoLimit, partial)
	if result.Failed() {
		return nil, text.ConversionError(t, c.LastError())
	}
	return out, nil
}

// finishEncoder adds to the output what returns the encoder to its first state.
func (f *IO) finishEncoder(t *vm.Thread) error {
	if f.encoder == nil {
		return nil
	}
	p, err := convert(t, f.encoder, nil, false)
	f.d.out.data, f.encoder = append(f.d.out.data, p...), nil
	return err
}
