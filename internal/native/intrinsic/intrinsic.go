// Package intrinsic names the built-in methods that native code carries out itself.
//
// A method's row declares which one it is:
//
//	c.Define("first", vm.Ranged(0, 1, arrayFirst).Intrinsic(intrinsic.ArrayFirst))
//
// The translator then knows it by that alone, under any name or alias. Each
// covers only the commonest arguments, and leaves the rest to the Go function.
package intrinsic

import "github.com/garv-vm/garv/vm"

// The intrinsics, in runs: one for each kind of receiver.
const (
	_ vm.Intrinsic = iota

	// For any object.
	Itself    // returns the receiver
	PlainSelf // does so unless that is of a subclass
	DoNothing // returns nil
	Identical
	NotEqual // the opposite of ==
	Not
	IsNil
	IsFrozen
	ClassOf
	InstanceOf
	KindOf
	RespondTo
	BlockGiven
	ModuleCaseEqual
	RangeCover
	MathSqrt
	ArrayNew
	StructNew // for a class without keyword_init
	DataNew

	// For an Integer or a Float.
	NumberPositive
	NumberNegative
	NumberZero
	NumberNegate
	NumberAbs
	NumberToF
	NumberTruncate
	NumberFloor
	NumberCeil
	NumberRound
	NumberPower
	NumberEqual
	NumberCompare
	NumberBetween
	NumberClamp
	IntegerChr
	IntegerDivmod
	IntegerEven
	IntegerOdd
	IntegerSucc
	IntegerPred
	IntegerComplement
	IntegerXor
	IntegerShiftRight
	IntegerBit
	FloatNaN
	FloatFinite

	// For an Array of no subclass.
	ArrayFirst
	ArrayLast
	ArrayAt
	ArrayCount
	ArrayEqual
	ArrayPush
	ArrayPop
	ArrayShift

	// For a Hash of no subclass.
	HashHasKey
	HashFetch

	// For a String of no subclass.
	StringBytesize
	StringOrd
	StringGetbyte
	StringSetbyte
	StringChar // the [] of one Integer

	// The primitives of package twin.
	IsInteger
	AssumeInteger
	IsFloat
	LostInSum
	ArrayBuffer
	ArraySized
	ArrayBlank
	RangeFirst
	RangeLast
)
