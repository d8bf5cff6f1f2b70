package text

import (
	"cmp"
	"os"
	"strings"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// encoding is an instance of Encoding. A VM makes each when it is first needed.
type encoding struct {
	object.Header
	enc  charset.Encoding
	name Value
}

var encodingType = object.NewType[encoding]()

func installEncoding(m *vm.VM) {
	class := m.Classes.Encoding
	m.SetKindClass(encodingType.Kind(), class)
	m.Methods(class, defineEncoding)
	class.DeferConstants(func() { defineEncodingConstants(m) })
	m.Library.Encoding = EncodingValue
	states.Of(m).locale = cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG"))
}

func defineEncoding(c *vm.Methods) {
	c.Define("_dump", vm.Ranged(0, 1, encodingDump))
	c.Define("ascii_compatible?", vm.Fixed0(encodingASCIICompatible).Leaf())
	c.Define("dummy?", vm.Fixed0(encodingDummy).Leaf())
	c.Define("inspect", vm.Fixed0(encodingInspect))
	c.Define("names", vm.Fixed0(encodingNames))
	c.Define("to_s", vm.Fixed0(encodingName).Leaf(), "name")
	c.Undef("clone")

	c = c.Singleton()
	c.Undef("new")
	c.Define("_load", vm.Fixed1(encodingLoad))
	c.Define("aliases", vm.Fixed0(encodingAliases))
	c.Define("compatible?", vm.Fixed2(encodingCompatible))
	c.Define("default_external", vm.Fixed0(encodingDefaultExternal).Leaf())
	c.Define("default_external=", vm.Fixed1(encodingSetDefaultExternal))
	c.Define("default_internal", vm.Fixed0(encodingDefaultInternal).Leaf())
	c.Define("default_internal=", vm.Fixed1(encodingSetDefaultInternal))
	c.Define("find", vm.Fixed1(encodingFind))
	c.Define("list", vm.Fixed0(encodingList))
	c.Define("locale_charmap", vm.Fixed0(encodingLocaleCharmap))
	c.Define("name_list", vm.Fixed0(encodingNameList))
}

func defineEncodingConstants(m *vm.VM) {
	class := m.Classes.Encoding
	for enc := range charset.Encoding(charset.Count) {
		for _, name := range enc.Names() {
			if name[0] <= '9' {
				continue
			}
			name = strings.ToUpper(name[:1]) + strings.Map(underscorePunctuation, name[1:])
			m.DefineConstant(class, name, encodingOf(m, enc).Value())
			if upper := strings.ToUpper(name); upper != name {
				m.DefineConstant(class, upper, encodingOf(m, enc).Value())
			}
		}
	}
	m.DefineConstant(class, "UNICODE_VERSION", frozenName("17.0.0"))
	defineConversionErrors(m)
	installConverter(m)
}

func underscorePunctuation(c rune) rune {
	if c == '-' || c == '.' || c == ':' {
		return '_'
	}
	return c
}

func frozenName(name string) Value { return object.ASCIIStr(name).Freeze() }

func encodingOf(m *vm.VM, enc charset.Encoding) *encoding {
	known := &states.Of(m).encodings[enc]
	if *known == nil {
		e := encodingType.New(nil)
		e.enc, e.name = enc, frozenName(enc.Name())
		e.Freeze()
		*known = e
	}
	return *known
}

// EncodingValue returns the Encoding object for enc.
func EncodingValue(t *vm.Thread, enc charset.Encoding) Value { return encodingOf(t.VM, enc).Value() }

// AsEncoding returns the encoding that v is, if it is an Encoding.
func AsEncoding(v Value) (charset.Encoding, bool) {
	if e, ok := encodingType.Of(v); ok {
		return e.enc, true
	}
	return charset.Binary, false
}

// settingNames are the names of encodings that depend on the VM.
var settingNames = [...]string{"locale", "external", "filesystem", "internal"}

// FindEncoding looks up a name or an alias, including those such as "external".
func FindEncoding(m *vm.VM, name string) (charset.Encoding, bool) {
	if enc, ok := charset.Find(name); ok {
		return enc, true
	}
	switch strings.ToLower(name) {
	case "locale":
		return localeEncoding(m), true
	case "external", "filesystem":
		return m.DefaultExternal, true
	case "internal":
		return m.DefaultInternal, m.HasDefaultInternal
	}
	return charset.Binary, false
}

// lookUpEncoding reads an Encoding or a name, and returns the name if it is unknown.
func lookUpEncoding(t *vm.Thread, v Value) (enc charset.Encoding, unknown *String, err error) {
	if enc, ok := AsEncoding(v); ok {
		return enc, nil, nil
	}
	name, err := t.ToStr(v)
	switch {
	case err != nil:
		return enc, nil, err
	case !name.Encoding().ASCIICompatible():
		return enc, nil, t.ArgumentError("invalid encoding name (non ASCII)")
	case strings.Contains(name.View(), "\x00"):
		return enc, nil, t.ArgumentError("invalid encoding name (NUL byte)")
	}
	if enc, ok := FindEncoding(t.VM, name.View()); ok {
		return enc, nil, nil
	}
	return charset.Binary, name, nil
}

// ToEncoding converts an Encoding or the name of one. "internal" with none set is binary.
func ToEncoding(t *vm.Thread, v Value) (charset.Encoding, error) {
	enc, unknown, err := lookUpEncoding(t, v)
	if unknown != nil && !strings.EqualFold(unknown.View(), "internal") {
		err = t.ArgumentError("unknown encoding name - %s", unknown)
	}
	return enc, err
}

func localeEncoding(m *vm.VM) charset.Encoding {
	locale, _, _ := strings.Cut(states.Of(m).locale, "@")
	_, codeset, _ := strings.Cut(locale, ".")
	if strings.EqualFold(codeset, "utf8") {
		return charset.UTF8
	}
	if enc, ok := charset.Find(codeset); ok {
		return enc
	}
	return charset.USASCII
}

func encodingLocaleCharmap(t *vm.Thread, _ Value) (Value, error) {
	if enc := localeEncoding(t.VM); enc != charset.USASCII {
		return object.ASCIIStr(enc.Name()), nil
	}
	return object.ASCIIStr("ANSI_X3.4-1968"), nil
}

func encodingName(_ *vm.Thread, e *encoding) (Value, error)            { return e.name, nil }
func encodingDump(_ *vm.Thread, e *encoding, _ []Value) (Value, error) { return e.name, nil }
func encodingLoad(_ *vm.Thread, _, name Value) (Value, error)          { return name, nil }
func encodingDummy(_ *vm.Thread, e *encoding) (Value, error)           { return object.Bool(e.enc.Dummy()), nil }

func encodingASCIICompatible(_ *vm.Thread, e *encoding) (Value, error) {
	return object.Bool(e.enc.ASCIICompatible()), nil
}

func encodingInspect(_ *vm.Thread, e *encoding) (Value, error) {
	name := e.enc.InspectName()
	if e.enc.Dummy() {
		name += " (dummy)"
	}
	return object.ASCIIStr("#<Encoding:" + name + ">"), nil
}

func namesOf(m *vm.VM, enc charset.Encoding) []string {
	names := enc.Names()
	for _, name := range settingNames {
		if found, ok := FindEncoding(m, name); ok && found == enc {
			names = append(names, name)
		}
	}
	return names
}

func frozenNames(names []string) Value {
	list := object.NewArrayBuffer(len(names))
	for _, name := range names {
		list.Push(frozenName(name))
	}
	return list.Value()
}

func encodingNames(t *vm.Thread, e *encoding) (Value, error) {
	return frozenNames(namesOf(t.VM, e.enc)), nil
}

func encodingNameList(*vm.Thread, Value) (Value, error) {
	var names []string
	for enc := range charset.Encoding(charset.Count) {
		names = append(names, enc.Names()...)
	}
	return frozenNames(append(names, settingNames[:]...)), nil
}

func encodingAliases(t *vm.Thread, _ Value) (Value, error) {
	aliases := object.NewHash(0)
	for enc := range charset.Encoding(charset.Count) {
		for _, alias := range namesOf(t.VM, enc)[1:] {
			if err := aliases.Set(t, frozenName(alias), frozenName(enc.Name())); err != nil {
				return object.Nil, err
			}
		}
	}
	return aliases.Value(), nil
}

func encodingList(t *vm.Thread, _ Value) (Value, error) {
	list := object.NewArrayBuffer(charset.Count)
	for enc := range charset.Encoding(charset.Count) {
		list.Push(EncodingValue(t, enc))
	}
	return list.Value(), nil
}

func encodingFind(t *vm.Thread, _, v Value) (Value, error) {
	enc, unknown, err := lookUpEncoding(t, v)
	if unknown != nil {
		_, err = ToEncoding(t, unknown.Value())
		return object.Nil, err
	}
	return EncodingValue(t, enc), err
}

func encodingDefaultExternal(t *vm.Thread, _ Value) (Value, error) {
	return EncodingValue(t, t.DefaultExternal), nil
}

func encodingDefaultInternal(t *vm.Thread, _ Value) (Value, error) {
	if !t.HasDefaultInternal {
		return object.Nil, nil
	}
	return EncodingValue(t, t.DefaultInternal), nil
}

func encodingSetDefaultExternal(t *vm.Thread, _, v Value) (Value, error) {
	if err := t.WarnVerbose("setting Encoding.default_external"); err != nil {
		return object.Nil, err
	}
	if v.IsNil() {
		return object.Nil, t.ArgumentError("default external can not be nil")
	}
	enc, err := ToEncoding(t, v)
	if err == nil {
		t.DefaultExternal = enc
	}
	return v, err
}

func encodingSetDefaultInternal(t *vm.Thread, _, v Value) (Value, error) {
	err := t.WarnVerbose("setting Encoding.default_internal")
	enc := charset.Binary
	if err == nil && !v.IsNil() {
		enc, err = ToEncoding(t, v)
	}
	if err == nil {
		t.DefaultInternal, t.HasDefaultInternal = enc, !v.IsNil()
	}
	return v, err
}

// encodingCarriedBy returns the encoding of an object that has one.
func encodingCarriedBy(v Value) (charset.Encoding, bool) {
	if s, ok := v.AsString(); ok {
		return s.Encoding(), true
	}
	if sym, ok := v.AsSymbol(); ok {
		return sym.Encoding(), true
	}
	if re, ok := regexpType.Of(v); ok && re.Regexp != nil {
		return re.Encoding(), true
	}
	return AsEncoding(v)
}

func encodingCompatible(t *vm.Thread, _, a, b Value) (Value, error) {
	first, ok := encodingCarriedBy(a)
	second, alsoOK := encodingCarriedBy(b)
	if !ok || !alsoOK {
		return object.Nil, nil
	}
	x, _ := a.AsString()
	y, _ := b.AsString()
	enc := first
	switch {
	case x != nil && y != nil:
		enc, ok = x.CompatibleEncoding(y)
	case first == second || y != nil && y.Len() == 0:
	case !first.ASCIICompatible() || !second.ASCIICompatible():
		ok = false
	case y == nil && second == charset.USASCII:
	case x == nil && first == charset.USASCII, x != nil && x.IsASCII(), y != nil && y.IsASCII():
		enc = second
	default:
		ok = false
	}
	if !ok {
		return object.Nil, nil
	}
	return EncodingValue(t, enc), nil
}
