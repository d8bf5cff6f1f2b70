package text

import (
	"golang.org/x/text/unicode/norm"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/normalize"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineNormalizing(c *vm.Methods) {
	c.Define("unicode_normalize", vm.Ranged(0, 1, edit(normalized).copy))
	c.Define("unicode_normalize!", vm.Ranged(0, 1, edit(normalized).inPlace))
	c.Define("unicode_normalized?", vm.Ranged(0, 1, stringNormalized))
}

func normalized(t *vm.Thread, s *String, args []Value) (*String, error) {
	enc := s.Encoding()
	switch enc {
	case charset.USASCII:
		return s.Dup(), nil
	case charset.UTF8, charset.UTF16BE, charset.UTF16LE, charset.UTF32BE, charset.UTF32LE, charset.GB18030:
	default:
		return nil, t.NewError(t.Classes.CompatibilityError, "Unicode Normalization not appropriate for %s", enc)
	}
	form := norm.NFC
	if len(args) > 0 {
		switch args[0] {
		case symbol("nfc"):
		case symbol("nfd"):
			form = norm.NFD
		case symbol("nfkc"):
			form = norm.NFKC
		case symbol("nfkd"):
			form = norm.NFKD
		default:
			name, err := t.ToS(args[0])
			if err != nil {
				return nil, err
			}
			return nil, t.ArgumentError("Invalid normalization form %s.", name)
		}
	}
	text, err := Transcode(t, s, enc, charset.UTF8, ConvertOptions{})
	if err != nil {
		return nil, err
	}
	if broken(text) {
		return nil, invalidBytes(t, enc)
	}
	return Transcode(t, object.NewString(normalize.Bytes(form, text.Bytes()), charset.UTF8), charset.UTF8, enc, ConvertOptions{})
}

func stringNormalized(t *vm.Thread, s *String, args []Value) (Value, error) {
	normal, err := normalized(t, s, args)
	return object.Bool(err == nil && normal.Equal(s)), err
}
