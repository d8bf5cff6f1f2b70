package vm

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/heap"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
)

// The questions that built-ins ask of any object, each with a short cut for
// core classes whose method has not been redefined.

// Equal reports whether a is b, or a == b.
func (t *Thread) Equal(a, b Value) (bool, error) {
	if a == b {
		return true, nil
	}
	return t.equalOperator(a, b)
}

// equalOperator evaluates a == b.
func (t *Thread) equalOperator(a, b Value) (bool, error) {
	if equal, ok := t.quickEqual(a, b); ok {
		return equal, nil
	}
	method := t.FindMethod(t.ClassOf(a), idEqual)
	if method.Builtin && method.Owner == t.Classes.BasicObject {
		return a == b, nil
	}
	v, err := t.Call(a, idEqual, b)
	return v.Truthy(), err
}

// Eql reports whether a is b, or a.eql?(b).
func (t *Thread) Eql(a, b Value) (bool, error) {
	switch {
	case a == b:
		return true, nil
	case a.IsInt() || a.Is(object.KindSymbol):
		return false, nil
	}
	if x, ok := a.AsArray(); ok && t.FindMethod(t.ClassOf(a), idEql).Builtin {
		if y, ok := b.AsArray(); ok && slices.Equal(x.Elems(), y.Elems()) {
			return true, nil
		}
	}
	v, err := t.Call(a, idEql, b)
	return v.Truthy(), err
}

// HashOf returns the hash code of v as a key.
func (t *Thread) HashOf(v Value) (uint64, error) {
	if hash, ok := v.BuiltinHash(); ok {
		return hash, nil
	}
	method := t.FindMethod(t.ClassOf(v), idHash)
	if s, ok := v.AsString(); ok && method.Builtin {
		return s.Hash(), nil
	}
	if a, ok := v.AsArray(); ok && method.Builtin && method.Owner == t.Classes.Array {
		if hash, n := a.FlatHash(0); n == a.Len() {
			return hash, nil
		}
	}
	if method.Builtin && method.Owner == t.Classes.Kernel {
		return v.IdentityHash(), nil
	}
	result, err := t.Call(v, idHash)
	if err == nil {
		result, err = t.ToInteger(result)
	}
	return object.TableHash(result), err
}

// AddedDuringIteration implements [object.Keys].
func (t *Thread) AddedDuringIteration() error {
	return t.RuntimeError("can't add a new key into hash during iteration")
}

// CaseEqual evaluates pattern === v.
func (t *Thread) CaseEqual(pattern, v Value) (bool, error) {
	result, err := t.Call(pattern, idCaseEqual, v)
	return result.Truthy(), err
}

// QuickCompare evaluates a <=> b with no call, if both are of one core class.
func (t *Thread) QuickCompare(a, b Value) (order int, ok bool) {
	switch overridden := t.redefined[OperatorCompare]; {
	case a.IsInt() && b.IsInt() && overridden&coreInteger == 0:
		return cmp.Compare(a.Int(), b.Int()), true
	case a.IsFloat() && b.IsFloat() && overridden&coreFloat == 0 && (a.Float() < b.Float() || a.Float() >= b.Float()):
		return cmp.Compare(a.Float(), b.Float()), true
	case isPlain(a, object.KindString) && isString(b) && overridden&coreString == 0:
		x, _ := a.AsString()
		if y, _ := b.AsString(); x.Encoding() == y.Encoding() {
			return bytes.Compare(x.Bytes(), y.Bytes()), true
		}
	}
	return 0, false
}

// Compare returns the sign of a <=> b, and raises ArgumentError if that is nil.
func (t *Thread) Compare(a, b Value) (int, error) {
	if order, ok := t.QuickCompare(a, b); ok {
		return order, nil
	}
	order, err := t.Call(a, idCompare, b)
	if err != nil {
		return 0, err
	}
	return t.Sign(order, a, b)
}

// Sign returns the sign of order, the result of comparing a with b.
func (t *Thread) Sign(order, a, b Value) (int, error) {
	switch {
	case order.IsInt():
		return cmp.Compare(order.Int(), 0), nil
	case order.IsNil():
		return 0, t.ComparisonError(a, b)
	}
	if greater, err := t.Call(order, idGreater, object.Int(0)); err != nil || greater.Truthy() {
		return 1, err
	}
	if less, err := t.Call(order, idLess, object.Int(0)); err != nil || less.Truthy() {
		return -1, err
	}
	return 0, nil
}

// ComparisonError returns the error for values that have no order.
func (t *Thread) ComparisonError(a, b Value) error {
	other := t.ClassName(b)
	if b.IsImmediate() && !b.Is(object.KindBignum) {
		other = t.Describe(b)
	}
	return t.ArgumentError("comparison of %s with %s failed", t.ClassName(a), other)
}

// ToS returns v as interpolation shows it.
func (t *Thread) ToS(v Value) (*object.String, error) {
	if s, ok := v.AsString(); ok {
		return s, nil
	}
	result, err := t.Call(v, idToS)
	if s, ok := result.AsString(); ok || err != nil {
		return s, err
	}
	return t.AnyToS(v), nil
}

// ResultEncoding returns the encoding that inspect writes in.
func (m *VM) ResultEncoding() charset.Encoding {
	enc := m.DefaultExternal
	if m.HasDefaultInternal {
		enc = m.DefaultInternal
	}
	if !enc.ASCIICompatible() {
		return charset.USASCII
	}
	return enc
}

// Inspect returns v.inspect, escaped if it could not be joined with other results.
func (t *Thread) Inspect(v Value) (*object.String, error) {
	result, err := t.Call(v, idInspect)
	if err != nil {
		return nil, err
	}
	s, err := t.ToS(result)
	if err != nil || s.IsASCII() || s.Encoding() == t.ResultEncoding() {
		return s, err
	}
	var escaped []byte
	for rest, enc := s.Bytes(), s.Encoding(); len(rest) > 0; {
		size := enc.CharLen(rest)
		if c, _ := enc.Decode(rest); enc.PreciseLen(rest) == size && ' ' <= c && c <= '~' {
			escaped = append(escaped, byte(c))
		} else {
			quoted := quote.AppendInspect(nil, rest[:size], enc, charset.USASCII)
			escaped = append(escaped, quoted[1:len(quoted)-1]...)
		}
		rest = rest[size:]
	}
	return object.NewString(escaped, charset.USASCII), nil
}

// Describe is Inspect for an error message: if inspect fails, it gives the class and address.
func (t *Thread) Describe(v Value) string {
	s, err := t.Inspect(v)
	if err != nil {
		s = t.AnyToS(v)
	}
	return s.String()
}

// AnyToS implements Kernel#to_s.
func (t *Thread) AnyToS(v Value) *object.String {
	return object.StringIn(fmt.Sprintf("#<%s:0x%016x>", t.ClassName(v), v.Address()), charset.UTF8)
}

// ClassName returns the name of the class of v.
func (t *Thread) ClassName(v Value) string { return t.ModuleName(t.RealClassOf(v)) }

// ModuleName returns what Module#to_s does by default.
func (t *Thread) ModuleName(class *object.Class) string {
	if attached, ok := class.Attached().AsClass(); ok {
		return "#<Class:" + t.ModuleName(attached) + ">"
	}
	switch {
	case class.IsSingleton():
		return "#<Class:" + t.AnyToS(class.Attached()).View() + ">"
	case class.Refinement != nil:
		return "#<refinement:" + t.ModuleName(class.Refinement.Target) + "@" + t.ModuleName(class.Refinement.DefinedIn) + ">"
	case class.Name() != nil:
		return class.Name().View()
	}
	return t.AnyToS(class.Value()).View()
}

// AppendString appends other to s, if their encodings allow it.
func (t *Thread) AppendString(s, other *object.String) error {
	if s.Encoding() != other.Encoding() {
		enc, ok := s.CompatibleEncoding(other)
		if !ok {
			return t.IncompatibleEncodings(s.Encoding(), other.Encoding())
		}
		if other.Len() > 0 {
			s.SetEncoding(enc)
		}
	}
	if size := s.Len() + other.Len(); size >= heap.Large {
		if err := t.ReserveIn(s, size); err != nil {
			return err
		}
	}
	s.Append(other.Bytes(), other.CodeRange())
	return nil
}

// IncompatibleEncodings returns the error for text that cannot be joined.
func (t *Thread) IncompatibleEncodings(a, b charset.Encoding) error {
	return t.NewError(t.Classes.CompatibilityError, "incompatible character encodings: %s and %s", a.InspectName(), b.InspectName())
}

// visit is an operation that is under way on an object, or on a pair of them.
type visit struct {
	operation  *object.Symbol
	obj, other Value
}

// visits is a set that is nearly always a short stack.
type visits struct {
	recent []visit
	deep   map[visit]bool
}

// Recursive runs fn, and tells it whether the same operation on the same pair
// is already under way, as when a structure contains itself.
func (t *Thread) Recursive(operation *object.Symbol, obj, other Value, fn func(recursive bool) (Value, error)) (Value, error) {
	const shallow = 16
	key, set := visit{operation, obj, other}, &t.fiber.visits
	if slices.Contains(set.recent, key) || len(set.deep) > 0 && set.deep[key] {
		return fn(true)
	}
	// A nest whose parts are shared takes a time that is exponential in its size.
	if err := t.Poll(); err != nil {
		return object.Nil, err
	}
	if err := t.Descend(); err != nil {
		return object.Nil, err
	}
	depth := len(set.recent)
	if depth < shallow {
		set.recent = append(set.recent, key)
	} else {
		if set.deep == nil {
			set.deep = map[visit]bool{}
		}
		set.deep[key] = true
	}
	v, err := fn(false)
	if depth < shallow {
		set.recent = slices.Delete(set.recent, depth, depth+1)
	} else {
		delete(set.deep, key)
	}
	t.Ascend()
	return v, err
}

// SizeFunc gives the size of an Enumerator over a method of recv, without iterating.
type SizeFunc func(t *Thread, recv Value, args []Value) (Value, error)

// Enumerator returns an Enumerator over the running Go method, for a call with no block.
func (t *Thread) Enumerator(size SizeFunc, args ...Value) (Value, error) {
	return t.Library.NewEnumerator(t, t.Self(), t.Method().Name, slices.Clone(args), t.KeywordsGiven(), size)
}

var idObjectID = object.Intern("object_id")

// ObjectID implements BasicObject#__id__.
func (m *VM) ObjectID(v Value) Value {
	switch v.Kind() {
	case object.KindNil:
		return object.Int(4)
	case object.KindFalse:
		return object.Int(0)
	case object.KindTrue:
		return object.Int(20)
	case object.KindInteger:
		n := v.Big()
		return object.BigInt(n.SetBit(n.Lsh(n, 1), 0, 1))
	case object.KindFloat:
		n := object.Int64(v.Int64()).Big()
		return object.BigInt(n.SetBit(n.Lsh(n, 2), 1, 1))
	case object.KindSymbol, object.KindBignum:
		return object.Int(int(v.Address())<<8 | 0xc)
	}
	id, ok := m.Ivar(v, idObjectID)
	if !ok {
		m.lastID += 8
		id = object.Int(8 + m.lastID)
		m.SetIvar(v.Header(), idObjectID, id)
	}
	return id
}

func isPlain(v Value, kind object.Kind) bool { return v.Truthy() && v.Header().IsPlain(kind) }

func address[T any](p *T) uint64 { return uint64(uintptr(unsafe.Pointer(p))) }

// OperatorCompare is where redefinitions of <=> are noted; it has no instruction of its own.
const OperatorCompare = insns.CheckMatch

// quickEqual evaluates a == b with no call, if both are of one core class.
func (t *Thread) quickEqual(a, b Value) (equal, ok bool) {
	lost := t.redefined[insns.OptEq]
	switch kind := a.Kind(); {
	case kind == object.KindSymbol:
		return a == b, lost&coreSymbol == 0
	case kind <= object.KindTrue:
		return a == b, lost&(coreNil|coreBoolean) == 0
	case kind != b.Kind():
	case kind == object.KindInteger:
		return a == b, lost&coreInteger == 0
	case kind == object.KindFloat:
		return a.Float() == b.Float(), lost&coreFloat == 0
	case isPlain(a, object.KindString):
		x, _ := a.AsString()
		y, _ := b.AsString()
		return x.Equal(y), lost&coreString == 0
	}
	return false, false
}
