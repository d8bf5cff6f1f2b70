package marshal

import (
	"math/big"
	"slices"

	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
)

// A loader is one call of Marshal.load. It trusts nothing in the data: no
// length sizes an allocation, and each object is checked to be of the kind
// that its contents need.
type loader struct {
	reader
	proc    Value // called with each finished value
	freeze  bool
	symbols []*object.Symbol
	objects []entry
	classes map[*object.Symbol]*object.Class
}

// An entry is an object that a link may refer to. Its value is Undef until it exists.
type entry struct {
	value    Value
	finished bool // a link to it is passed to the proc, as in CRuby
}

// A header is what the prefixes of a value have said.
type header struct {
	kind       byte
	index      int  // in objects, or -1
	ivars      bool // they are still to be read
	byIdentity bool
	seal       bool // freeze it once it has its variables
	class      *object.Class
	modules    []*object.Class
}

// firstCapacity is the most room that a collection gets before its elements have been read.
const firstCapacity = 256

func (l *loader) formatError(part string) error {
	return l.t.ArgumentError("dump format error (%s)", part)
}

func (l *loader) value() (Value, error) {
	if err := l.t.Descend(); err != nil {
		return object.Nil, err
	}
	defer l.t.Ascend()
	h := header{index: -1}
	if err := l.header(&h); err != nil {
		return object.Nil, err
	}
	v, err := l.contents(&h)
	if err == nil && h.ivars {
		err = l.ivars(v)
	}
	if err != nil || h.kind == typeSymlink {
		return v, err
	}
	return l.finish(&h, v)
}

func (l *loader) header(h *header) (err error) {
	for {
		if h.kind, err = l.byte(); err != nil {
			return err
		}
		switch h.kind {
		case typeIvar:
			h.ivars = true
		case typeExtended:
			module, err := l.module(typeModule)
			if err != nil {
				return err
			}
			h.modules = append(h.modules, module)
		case typeUserClass:
			class, err := l.module(typeClass)
			if err != nil {
				return err
			}
			if h.byIdentity = class == l.t.Classes.Hash; h.class == nil {
				h.class = class
			}
		case typeString, typeRegexp, typeArray, typeHash, typeHashDefault:
			return nil
		default:
			if h.class != nil {
				return l.formatError("user class")
			}
			return nil
		}
	}
}

// reserve numbers the object that is being read.
func (l *loader) reserve(h *header) {
	h.index, l.objects = len(l.objects), append(l.objects, entry{value: object.Undef})
}

// enter lets links refer to v, and extends it.
func (l *loader) enter(h *header, v Value) (Value, error) {
	if h.index < 0 {
		l.reserve(h)
	}
	l.objects[h.index].value = v
	for _, module := range slices.Backward(h.modules) {
		singleton, err := l.t.Singleton(v)
		if err == nil {
			err = l.t.Mix(singleton, module, false)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return v, nil
}

func (l *loader) finish(h *header, v Value) (Value, error) {
	switch s, isString := v.AsString(); {
	case h.kind == typeLink:
		if !l.objects[h.index].finished {
			return v, nil
		}
	case l.freeze && isString && s.IsPlain(object.KindString) && s.Shape() == 0:
		v = l.t.Deduplicate(s).Value()
	case h.seal || l.freeze && !v.Is(object.KindClass):
		v.Freeze()
	}
	if h.index >= 0 {
		l.objects[h.index] = entry{v, h.kind != typeUserDefined && h.kind != typeUserMarshal}
	}
	if l.proc.IsNil() {
		return v, l.t.Poll()
	}
	return l.t.Call(l.proc, idCall, v)
}

func (l *loader) contents(h *header) (Value, error) {
	switch h.kind {
	case typeNil:
		return object.Nil, nil
	case typeTrue, typeFalse:
		return object.Bool(h.kind == typeTrue), nil
	case typeFixnum:
		n, err := l.long()
		return object.Int(n), err
	case typeSymbol, typeSymlink:
		name, err := l.symbolAfter(h.kind, h.ivars)
		if h.ivars = false; err != nil {
			return object.Nil, err
		}
		return name.Value(), nil
	case typeLink:
		return l.link(h)
	case typeBignum:
		return l.bignum(h)
	case typeFloat:
		b, err := l.bytes()
		if err != nil {
			return object.Nil, err
		}
		return l.enter(h, object.Float(parseFloat(string(b))))
	case typeString:
		return l.string(h)
	case typeRegexp:
		return l.regexp(h)
	case typeArray:
		return l.array(h)
	case typeHash, typeHashDefault:
		return l.hash(h)
	case typeClass, typeModule, typeOldModule:
		return l.moduleValue(h)
	case typeObject, typeStruct, typeUserDefined, typeUserMarshal, typeData:
		return l.instance(h)
	}
	return object.Nil, l.t.ArgumentError("dump format error(0x%x)", h.kind)
}

func (l *loader) link(h *header) (_ Value, err error) {
	if h.index, err = l.long(); err != nil {
		return object.Nil, err
	}
	if h.index < 0 || h.index >= len(l.objects) || l.objects[h.index].value.IsUndef() {
		return object.Nil, l.formatError("unlinked")
	}
	return l.objects[h.index].value, nil
}

func (l *loader) bignum(h *header) (Value, error) {
	sign, err := l.byte()
	if err != nil {
		return object.Nil, err
	}
	words, err := l.count()
	if err != nil {
		return object.Nil, err
	}
	digits, err := l.take(2 * words)
	if err != nil {
		return object.Nil, err
	}
	digits = slices.Clone(digits)
	slices.Reverse(digits)
	n := new(big.Int).SetBytes(digits)
	if sign == '-' {
		n.Neg(n)
	}
	return l.enter(h, object.BigInt(n))
}

// adopt enters v, a new object of a built-in class, as an instance of any subclass that h names.
func (l *loader) adopt(h *header, v Value) (Value, error) {
	if h.class != nil {
		if !h.class.HasAncestor(l.t.ClassOf(v)) || h.class.IsSingleton() {
			return object.Nil, l.formatError("user class")
		}
		v.Header().SetClass(h.class)
	}
	return l.enter(h, v)
}

func (l *loader) string(h *header) (Value, error) {
	b, err := l.bytes()
	if err != nil {
		return object.Nil, err
	}
	return l.adopt(h, object.CopyString(b, charset.Binary).Value())
}

// payload reads the instance variables, if any, that belong to b and not to what is made from it.
func (l *loader) payload(h *header, b []byte) (s *object.String, err error) {
	if s = object.CopyString(b, charset.Binary); h.ivars {
		h.ivars, err = false, l.ivars(s.Value())
	}
	return s, err
}

func (l *loader) regexp(h *header) (Value, error) {
	b, err := l.bytes()
	if err != nil {
		return object.Nil, err
	}
	options, err := l.byte()
	if err != nil {
		return object.Nil, err
	}
	v, err := l.t.Allocate(l.t.Builtin("Regexp"))
	if err == nil {
		v, err = l.adopt(h, v)
	}
	if err != nil {
		return object.Nil, err
	}
	source, err := l.payload(h, b)
	if err != nil {
		return object.Nil, err
	}
	re, _ := text.AsRegexp(v)
	l.t.CopyIvars(&re.Header, source.Value())
	return v, re.Compile(l.t, source, regexpOptions(options))
}

func (l *loader) array(h *header) (Value, error) {
	n, err := l.count()
	array := object.NewArrayBuffer(min(n, firstCapacity))
	if err == nil {
		_, err = l.adopt(h, array.Value())
	}
	for ; n > 0 && err == nil; n-- {
		var v Value
		v, err = l.value()
		array.Push(v)
	}
	return array.Value(), err
}

func (l *loader) hash(h *header) (Value, error) {
	n, err := l.count()
	hash := object.NewHash(min(n, firstCapacity))
	if h.byIdentity {
		hash.CompareByIdentity()
	}
	if err == nil {
		_, err = l.adopt(h, hash.Value())
	}
	for ; n > 0 && err == nil; n-- {
		var key, value Value
		if key, err = l.value(); err == nil {
			value, err = l.value()
		}
		if err == nil {
			err = hash.Set(l.t, key, value)
		}
	}
	if err == nil && h.kind == typeHashDefault {
		var fallback Value
		fallback, err = l.value()
		hash.Default, hash.HasDefaultProc = fallback, false
	}
	return hash.Value(), err
}
