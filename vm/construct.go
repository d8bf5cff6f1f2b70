package vm

import (
	"slices"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// The instructions that build strings, arrays and hashes, and take arrays apart.

var (
	idFreeze  = object.Intern("freeze")
	idUMinus  = object.Intern("-@")
	idInclude = object.Intern("include?")
	idMax     = object.Intern("max")
	idMin     = object.Intern("min")
	idPack    = object.Intern("pack")
	idBuffer  = object.Intern("buffer")
)

func (t *Thread) concatStrings(parts []Value) (Value, error) {
	first, _ := parts[0].AsString()
	size, ascii := 0, true
	for _, part := range parts {
		s, ok := part.AsString()
		if !ok {
			return object.Nil, t.TypeError("wrong argument type %s (expected String)", t.ClassName(part))
		}
		size, ascii = size+s.Len(), ascii && s.IsASCII()
	}
	if err := t.Reserve(size, 1); err != nil {
		return object.Nil, err
	}
	joined := object.NewStringBuffer(size, first.Encoding())
	if ascii && first.Encoding() == charset.UTF8 { // there are no encodings to reconcile
		text := joined.Bytes()
		for _, part := range parts {
			s, _ := part.AsString()
			text = append(text, s.Bytes()...)
		}
		joined.SetBytes(text)
		joined.SetCodeRange(charset.SevenBit)
		return joined.Value(), nil
	}
	for _, part := range parts {
		s, _ := part.AsString()
		if err := t.AppendString(joined, s); err != nil {
			return object.Nil, err
		}
		if joined.Encoding() == charset.USASCII && s.Encoding().ASCIICompatible() {
			joined.SetEncoding(s.Encoding())
		}
	}
	return joined.Value(), nil
}

func (t *Thread) toRegexp(values []Value, options int) (_ Value, err error) {
	parts := make([]*object.String, len(values))
	for i, v := range values {
		parts[i], err = t.ToStr(v)
		if err != nil {
			return object.Nil, err
		}
	}
	regexp, err := t.Library.NewRegexp(t, parts, options)
	return regexp.Freeze(), err
}

func (t *Thread) internString(v Value) (Value, error) {
	name, err := t.ToSymbol(v)
	if err != nil {
		return object.Nil, err
	}
	return name.Value(), nil
}

func (t *Thread) newHash(pairs []Value) (Value, error) {
	hash := object.NewHash(len(pairs) / 2)
	for i := 0; i+1 < len(pairs); i += 2 {
		if err := hash.Set(t, pairs[i], pairs[i+1]); err != nil {
			return object.Nil, err
		}
	}
	return hash.Value(), nil
}

// NewLiteral runs putstring, putchilledstring, duparray or duphash.
func (o *Op) NewLiteral() Value {
	if o.Insn == insns.DupArray || o.Insn == insns.DupHash {
		return dupLiteral(*(*Value)(o.Data))
	}
	s := (*object.String)(o.Data).Dup()
	if o.Insn == insns.PutChilledString {
		s.Chill(false)
	}
	return s.Value()
}

func dupLiteral(literal Value) Value {
	if array, ok := literal.AsArray(); ok {
		return array.Dup().Value()
	}
	if hash, ok := literal.AsHash(); ok {
		return hash.Dup().Value()
	}
	if s, ok := literal.AsString(); ok {
		return s.Dup().Value()
	}
	return literal
}

func (t *Thread) HasBuiltin(class *object.Class, name *object.Symbol) bool {
	return t.FindMethod(class, name).Builtin
}

// frozenLiteral evaluates "text".freeze and the like, with no copy unless the method is redefined.
func (t *Thread) frozenLiteral(f *Frame, literal Value, name *object.Symbol) (Value, error) {
	if t.HasBuiltin(t.ClassOf(literal), name) {
		return literal, nil
	}
	return t.callFrom(f, dupLiteral(literal), name, Args{})
}

func (t *Thread) sendToLiteral(f *Frame, literal Value, name *object.Symbol, arg Value) (Value, error) {
	if !t.HasBuiltin(t.ClassOf(literal), name) {
		literal = dupLiteral(literal)
	}
	return t.callFrom(f, literal, name, Args{Values: []Value{arg}})
}

// newArraySend evaluates [a, b].max and its kin.
func (t *Thread) newArraySend(f *Frame, values []Value, method int32) (Value, error) {
	name, last := idHash, len(values)-1
	var args Args
	switch method {
	case iseq.NewArrayMax, iseq.NewArrayMin:
		sign := 1
		name = idMax
		if method == iseq.NewArrayMin {
			name, sign = idMin, -1
		}
		if len(values) > 0 && !slices.ContainsFunc(values, Value.IsFloat) && t.HasBuiltin(t.Classes.Array, name) { // Array has the rules for NaN
			return t.extreme(values, sign)
		}
	case iseq.NewArrayInclude:
		name, values, args.Values = idInclude, values[:last], values[last:]
	case iseq.NewArrayPack:
		name, values, args.Values = idPack, values[:last], values[last:]
	case iseq.NewArrayPackBuffer:
		keywords := object.NewHash(1)
		keywords.SetKeyword(idBuffer, values[last])
		name, values, args = idPack, values[:last-1], Args{Values: []Value{values[last-1], keywords.Value()}, Keywords: true}
	}
	return t.callFrom(f, object.NewArray(values...).Value(), name, args)
}

// extreme is the max (sign 1) or min (sign -1) of an array literal. Unlike Array's, it asks each later value to compare itself.
func (t *Thread) extreme(values []Value, sign int) (Value, error) {
	best := values[0]
	for _, v := range values[1:] {
		if order, err := t.Compare(v, best); err != nil {
			return object.Nil, err
		} else if order == sign {
			best = v
		}
	}
	return best, nil
}

func (t *Thread) expandArray(f *Frame, o *Op, v Value, n int, flags int32) (Value, error) {
	array, err := t.CheckArray(v)
	if err != nil {
		return object.Nil, err
	}
	elems := []Value{v}
	if array != nil {
		elems = array.Elems()
	}
	hasRest := flags & iseq.ExpandRest
	out, taken := f.values(o.Dst, int32(n)+hasRest), min(n, len(elems))
	rest, restAt := elems[taken:], 0
	if flags&iseq.ExpandPost != 0 {
		rest, restAt, elems = elems[:len(elems)-taken], n, elems[len(elems)-taken:]
	}
	if hasRest != 0 {
		out[restAt] = object.NewArray(rest...).Value()
		if flags&iseq.ExpandPost == 0 {
			out = out[1:]
		}
	}
	for i := range n { // the first element goes on top
		out[n-1-i] = Arg(elems, i)
	}
	return f.goTo(o.Next())
}

func (t *Thread) splatArray(v Value, fresh bool) (Value, error) {
	array, err := t.splatOf(v)
	switch {
	case err != nil:
		return object.Nil, err
	case fresh:
		array = array.Dup()
	}
	return array.Value(), nil
}

func (t *Thread) concatArrays(left, right Value, fresh bool) (Value, error) {
	left, err := t.splatArray(left, fresh)
	if err != nil {
		return object.Nil, err
	}
	more, err := t.splatOf(right)
	if err != nil {
		return object.Nil, err
	}
	return t.pushToArray(left, more.Elems())
}

func (t *Thread) pushToArray(v Value, more []Value) (Value, error) {
	array, err := t.ToArray(v)
	if err == nil {
		err = t.Reserve(array.Len()+len(more), int(ValueSize))
	}
	if err == nil {
		array.Concat(more)
	}
	return v, err
}

// pushKeywords appends the Hash of [*a, **h], unless it is empty.
func (t *Thread) pushKeywords(array, keywords Value) (Value, error) {
	if hash, ok := keywords.AsHash(); ok && hash.Len() == 0 {
		return array, nil
	}
	return t.pushToArray(array, []Value{keywords})
}
