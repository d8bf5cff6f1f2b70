package vm

import (
	"math"
	"math/bits"
	"unsafe"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/heap"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
)

// fitsHalf reports whether n fits in 32 bits, so that no product of two such overflows.
func fitsHalf(n int64) bool { return int64(int32(n)) == n }

// equalByIdentity reports whether a == b holds exactly when they are the same value.
func equalByIdentity(a, b Value) bool {
	return a.IsInt() && b.IsInt() || !a.Truthy() || a.Is(object.KindSymbol)
}

// asArray and asString are for a value whose kind has been checked.
func asArray(v Value) *object.Array   { return (*object.Array)(unsafe.Pointer(v.Header())) }
func asString(v Value) *object.String { return (*object.String)(unsafe.Pointer(v.Header())) }

// quickOperator carries out the opt_ instructions for the core classes;
// exec repeats the commonest cases. It returns Undef if the method must be called after all.
func (t *Thread) quickOperator(slots *Value, o *Op) (Value, error) {
	v := t.pureOperator(slots, o)
	if recv := *slot(slots, o.A); v.IsUndef() && isPlain(recv, object.KindHash) {
		hash, _ := recv.AsHash()
		return t.hashOperator(o, slots, hash, o.right(slots))
	}
	return v, nil
}

// pureOperator is the part of quickOperator that neither raises nor runs Ruby code.
func (t *Thread) pureOperator(slots *Value, o *Op) Value {
	a, b := *slot(slots, o.A), o.right(slots) // with no argument, b is self and goes unused
	switch {
	case o.Insn == insns.OptNot:
		return object.Bool(!a.Truthy())
	case o.Insn == insns.OptNilP:
		return object.Bool(a.IsNil())
	case a.IsInt() && b.IsInt():
		return integerOperator(o.Insn, a.Int64(), b.Int64())
	case a.IsFloat() && b.IsFloat():
		return floatOperator(o.Insn, a.Float(), b.Float())
	case a.IsFloat() && b.IsInt() && fitsFloat(b.Int64()):
		return floatOperator(o.Insn, a.Float(), float64(b.Int64()))
	case a.IsInt() && b.IsFloat() && fitsFloat(a.Int64()):
		return floatOperator(o.Insn, float64(a.Int64()), b.Float())
	case a.Truthy() && a.Header().OwnClass() != nil:
	case o.Insn == insns.OptEq || o.Insn == insns.OptNeq:
		if equal, ok := t.quickEqual(a, b); ok {
			return object.Bool(equal == (o.Insn == insns.OptEq))
		}
	case a.Is(object.KindArray):
		return arrayOperator(o, slots, asArray(a), b)
	case a.Is(object.KindString):
		s, _ := a.AsString()
		return stringOperator(o.Insn, s, b)
	case a.Is(object.KindHash):
		hash, _ := a.AsHash()
		return t.pureHashOperator(o, slots, hash, b)
	}
	return object.Undef
}

func fitsFloat(n int64) bool { return -1<<53 <= n && n <= 1<<53 }

func integerOperator(insn insns.Opcode, a, b int64) Value {
	switch insn {
	case insns.OptPlus:
		if sum := a + b; (sum^a)&(sum^b) >= 0 {
			return object.Int64(sum)
		}
	case insns.OptMinus:
		if rest := a - b; (a^b)&(rest^a) >= 0 {
			return object.Int64(rest)
		}
	case insns.OptAnd:
		return object.Int64(a & b)
	case insns.OptOr:
		return object.Int64(a | b)
	case insns.OptMult:
		high, low := bits.Mul64(uint64(a), uint64(b))
		if int64(high)-a>>63&b-b>>63&a == int64(low)>>63 {
			return object.Int64(int64(low))
		}
	case insns.OptDiv, insns.OptMod:
		if b == 0 || a == math.MinInt64 {
			break
		}
		quotient, remainder := a/b, a%b
		if remainder != 0 && remainder^b < 0 { // Ruby rounds towards minus infinity
			quotient, remainder = quotient-1, remainder+b
		}
		if insn == insns.OptDiv {
			return object.Int64(quotient)
		}
		return object.Int64(remainder)
	case insns.OptLtLt:
		if 0 <= b && b < 63 && a<<b>>b == a {
			return object.Int64(a << b)
		}
	}
	return comparison(insn, a, b)
}

func floatOperator(insn insns.Opcode, a, b float64) Value {
	switch insn {
	case insns.OptPlus:
		return object.Float(a + b)
	case insns.OptMinus:
		return object.Float(a - b)
	case insns.OptMult:
		return object.Float(a * b)
	case insns.OptDiv:
		return object.Float(a / b)
	}
	return comparison(insn, a, b)
}

func comparison[T int64 | float64](insn insns.Opcode, a, b T) Value {
	switch insn {
	case insns.OptEq:
		return object.Bool(a == b)
	case insns.OptNeq:
		return object.Bool(a != b)
	case insns.OptLt:
		return object.Bool(a < b)
	case insns.OptLe:
		return object.Bool(a <= b)
	case insns.OptGt:
		return object.Bool(a > b)
	case insns.OptGe:
		return object.Bool(a >= b)
	}
	return object.Undef
}

func arrayOperator(o *Op, slots *Value, array *object.Array, b Value) Value {
	switch {
	case o.Insn == insns.OptLtLt && !array.Frozen() && !needsLargeBlock(array):
		array.Push(b)
		return array.Value()
	case o.Insn == insns.OptAref && b.IsInt():
		return array.At(b.Int())
	case o.Insn == insns.OptAset && b.IsInt() && uint(b.Int()) <= uint(array.Len()) && !array.Frozen() && !needsLargeBlock(array):
		array.Store(b.Int(), *slot(slots, o.C))
		return *slot(slots, o.C)
	case o.Fast == OpLength:
		return object.Int(array.Len())
	case o.Fast == OpEmptyP:
		return object.Bool(array.Len() == 0)
	}
	return object.Undef
}

func (t *Thread) pureHashOperator(o *Op, slots *Value, hash *object.Hash, key Value) Value {
	switch simple := key.IsImmediate() || isPlain(key, object.KindString); {
	case o.Insn == insns.OptLength || o.Insn == insns.OptSize:
		return object.Int(hash.Len())
	case o.Insn == insns.OptEmptyP:
		return object.Bool(hash.Len() == 0)
	case o.Insn == insns.OptAref && simple:
		if v, found, _ := hash.Get(t, key); found {
			return v
		} else if !hash.HasDefaultProc && !t.redefinedDefault() {
			return hash.Default
		}
	case o.Insn == insns.OptAset && simple && !hash.Frozen() && !hash.Iterating():
		v := *slot(slots, o.C)
		if err := hash.Set(t, key, v); err == nil { // or there is no memory, which the call reports
			return v
		}
	}
	return object.Undef
}

func (t *Thread) hashOperator(o *Op, slots *Value, hash *object.Hash, key Value) (Value, error) {
	switch {
	case o.Insn == insns.OptAref:
		v, found, err := hash.Get(t, key)
		if !found && err == nil {
			return t.Call(hash.Value(), idDefault, key)
		}
		return v, err
	case o.Insn == insns.OptAset && !hash.Frozen():
		v := *slot(slots, o.C)
		return v, hash.Set(t, key, v)
	}
	return object.Undef, nil
}

var idDefault = object.Intern("default")

func (t *Thread) redefinedDefault() bool { return !t.FindMethod(t.Classes.Hash, idDefault).Builtin }

func stringOperator(insn insns.Opcode, s *object.String, b Value) Value {
	switch insn {
	case insns.OptEmptyP:
		return object.Bool(s.Len() == 0)
	case insns.OptLength, insns.OptSize:
		if s.KnownCodeRange() == charset.SevenBit || s.Encoding().SingleByte() || s.IsASCII() {
			return object.Int(s.Len())
		}
	case insns.OptLtLt:
		if other, ok := b.AsString(); ok && s.Writable() && other.Encoding() == s.Encoding() && s.Len()+other.Len() < heap.Large {
			s.Append(other.Bytes(), other.CodeRange())
			return s.Value()
		}
	}
	return object.Undef
}
