package text

import (
	"github.com/garv-vm/garv/internal/text/transcode"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// ConvertOptions are the options that String#encode, Encoding::Converter and IO share.
type ConvertOptions struct {
	Flags       transcode.Flags
	Replacement *String // or nil
	Fallback    Value   // what answers [] for an undefined character, or nil
}

// ReadConvertOptions reads keywords, which may be nil, and ignores keys that are not about conversion.
func ReadConvertOptions(t *vm.Thread, keywords *object.Hash) (o ConvertOptions, err error) {
	if keywords == nil {
		return o, nil
	}
	get := func(name string) Value { return option(keywords, object.Intern(name)) }
	switch get("invalid") {
	case object.Nil:
	case symbol("replace"):
		o.Flags |= transcode.ReplaceInvalid
	default:
		return o, t.ArgumentError("unknown value for invalid byte sequence")
	}
	switch get("undef") {
	case object.Nil:
	case symbol("replace"):
		o.Flags |= transcode.ReplaceUndefined
	default:
		return o, t.ArgumentError("unknown value for undefined character")
	}
	switch v := get("xml"); v {
	case object.Nil:
	case symbol("text"):
		o.Flags |= transcode.XMLText | transcode.HexUndefined
	case symbol("attr"):
		o.Flags |= transcode.XMLAttrContent | transcode.XMLAttrQuote | transcode.HexUndefined
	default:
		return o, unexpectedValue(t, "xml", v)
	}
	newline, known := get("newline"), false
	for _, style := range [...]struct {
		name string
		flag transcode.Flags
	}{{"universal", transcode.UniversalNewline}, {"crlf", transcode.CRLFNewline}, {"cr", transcode.CRNewline}, {"lf", transcode.LFNewline}} {
		if newline == symbol(style.name) || newline.IsNil() && get(style.name+"_newline").Truthy() {
			o.Flags, known = o.Flags|style.flag, true
		}
	}
	if !known && !newline.IsNil() {
		return o, unexpectedValue(t, "newline", newline)
	}
	if v := get("replace"); !v.IsNil() {
		if o.Flags&transcode.InvalidMask == 0 {
			o.Flags |= transcode.ReplaceUndefined
		}
		if o.Replacement, err = toReplacementText(t, v); err != nil {
			return o, err
		}
	}
	if v := get("fallback"); !v.IsNil() {
		table, err := t.CheckHash(v)
		if table != nil {
			v = table.Value()
		}
		usable := false
		if err == nil {
			usable, err = t.RespondTo(v, idAref, false)
		}
		if usable {
			o.Fallback = v
		}
		return o, err
	}
	return o, nil
}

var idAref = object.Intern("[]")

func unexpectedValue(t *vm.Thread, option string, v Value) error {
	if name, ok := v.AsSymbol(); ok {
		return t.ArgumentError("unexpected value for %s option: %s", option, name)
	}
	return t.ArgumentError("unexpected value for %s option", option)
}

func toReplacementText(t *vm.Thread, v Value) (*String, error) {
	s, err := t.ToStr(v)
	if err != nil {
		return nil, err
	}
	if broken(s) {
		dumped, _ := stringDump(t, s)
		shown, _ := dumped.AsString()
		return nil, t.ArgumentError("replacement string is broken: %s as %s", shown, s.Encoding())
	}
	return s.Dup(), nil
}
