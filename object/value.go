// Package object is Ruby's data: values, classes and their ancestor chains,
// shapes, method entries, and the contents of strings, arrays and hashes.
// Nothing here runs Ruby code; package vm does that.
//
// A [Value] is two words, a pointer and 64 bits:
//
//	value            pointer             bits
//	nil, false       nil                 0, 1
//	true             shared header       0
//	Integer, Float   shared header       the number
//	anything else    the object's header 0
//
// So numbers never allocate, a value is truthy exactly when its pointer is
// set, zeroed memory is full of nils, and Go's collector owns every object.
package object

import (
	"math"
	"unsafe"
)

// Value is any Ruby value. Go's == on two of them is Ruby's equal?.
type Value struct {
	p *Header
	n uint64
}

const valueSize = int(unsafe.Sizeof(Value{}))

// The headers that immediate values share. They are never written.
var (
	trueHeader  = Header{kind: KindTrue, flags: frozen}
	intHeader   = Header{kind: KindInteger, flags: frozen}
	floatHeader = Header{kind: KindFloat, flags: frozen}
)

// The special constants. Undef marks the absence of a value, such as an
// omitted argument, and must never reach Ruby code.
var (
	Nil   = Value{}
	False = Value{n: uint64(KindFalse)}
	Undef = Value{n: uint64(KindUndef)}
	True  = Value{p: &trueHeader}
)

// Bool returns true or false.
func Bool(b bool) Value {
	if b {
		return Value{p: &trueHeader}
	}
	return Value{n: uint64(KindFalse)}
}

// Int returns an Integer.
func Int(i int) Value { return Value{&intHeader, uint64(i)} }

// Int64 returns an Integer.
func Int64(i int64) Value { return Value{&intHeader, uint64(i)} }

// Float returns a Float.
func Float(f float64) Value { return Value{&floatHeader, math.Float64bits(f)} }

// Truthy reports whether v is neither nil nor false.
func (v Value) Truthy() bool { return v.p != nil }

// IsNil reports whether v is nil.
func (v Value) IsNil() bool { return v.p == nil && v.n == 0 }

// IsUndef reports whether v is [Undef].
func (v Value) IsUndef() bool { return v.p == nil && v.n == uint64(KindUndef) }

// IsInt reports whether v is an Integer that fits in 64 bits.
func (v Value) IsInt() bool { return v.p == &intHeader }

// IsInteger reports whether v is an Integer of any size.
func (v Value) IsInteger() bool { return v.IsInt() || v.Is(KindBignum) }

// IsFloat reports whether v is a Float.
func (v Value) IsFloat() bool { return v.p == &floatHeader }

// Int returns the number in v, for which IsInt must hold.
func (v Value) Int() int { return int(v.n) }

// Int64 returns the number in v, for which IsInt must hold.
func (v Value) Int64() int64 { return int64(v.n) }

// Float returns the number in v, for which IsFloat must hold.
func (v Value) Float() float64 { return math.Float64frombits(v.n) }

// Kind tells how v is represented.
func (v Value) Kind() Kind {
	if v.p == nil {
		return Kind(v.n)
	}
	return v.p.kind
}

// Is reports whether v has kind k, which must not be that of nil or false.
func (v Value) Is(k Kind) bool { return v.p != nil && v.p.kind == k }

// IsImmediate reports whether v has no identity apart from its value, and so
// can have neither instance variables nor a singleton class of its own.
func (v Value) IsImmediate() bool { return v.p == nil || v.p.kind <= KindBignum }

// Header returns the header of v, or nil for nil and false.
func (v Value) Header() *Header { return v.p }

// Frozen reports whether v refuses modification.
func (v Value) Frozen() bool { return v.p == nil || v.p.Frozen() }

// Freeze freezes v and its singleton class, and returns v.
func (v Value) Freeze() Value {
	if !v.Frozen() {
		v.p.Freeze()
	}
	return v
}

// Address identifies v for as long as it lives; Go's collector does not move objects.
func (v Value) Address() uintptr { return uintptr(unsafe.Pointer(v.p)) + uintptr(v.n) }

// AsString returns the String that v is, if it is one.
func (v Value) AsString() (*String, bool) { return as[String](v, KindString) }

// AsSymbol returns the Symbol that v is, if it is one.
func (v Value) AsSymbol() (*Symbol, bool) { return as[Symbol](v, KindSymbol) }

// AsArray returns the Array that v is, if it is one.
func (v Value) AsArray() (*Array, bool) { return as[Array](v, KindArray) }

// AsHash returns the Hash that v is, if it is one.
func (v Value) AsHash() (*Hash, bool) { return as[Hash](v, KindHash) }

// AsRange returns the Range that v is, if it is one.
func (v Value) AsRange() (*Range, bool) { return as[Range](v, KindRange) }

// AsClass returns the class or module that v is, if it is one.
func (v Value) AsClass() (*Class, bool) { return as[Class](v, KindClass) }

func as[T any](v Value, k Kind) (*T, bool) {
	if v.p != nil && v.p.kind == k {
		return (*T)(unsafe.Pointer(v.p)), true
	}
	return nil, false
}
