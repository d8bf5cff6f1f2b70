// Package numeric is Ruby's numbers: Integer, Float, Rational and Complex, with
// Numeric, Comparable, Math and Random.
//
// An operator knows the types below its own in that list. For any other operand
// it asks the operand to coerce both, and starts again; see coerce.go.
//
// Other families compute on Values through [Add] and its kin, which take any
// objects, and [IntAdd] and its kin, which take Integers and cannot fail.
package numeric

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// Install adds the numeric classes to a VM that is starting.
func Install(m *vm.VM) {
	c := &m.Classes
	m.Methods(c.Comparable, defineComparable)
	m.Methods(c.Numeric, defineNumeric)
	m.Methods(c.Integer, defineInteger)
	m.Methods(c.Integer, defineIntegerBits)
	m.Methods(c.Integer, defineIntegerDigits)
	m.Methods(c.Integer, defineIntegerLoops)
	m.Methods(c.Float, defineFloat)
	c.Float.DeferConstants(func() { defineFloatConstants(m) })
	m.Methods(c.Kernel, defineConversions)
	m.Methods(c.NilClass, defineNilConversions)
	m.Methods(c.String, defineStringConversions)
	installRational(m)
	installComplex(m)
	installMath(m)
	installRandom(m)
}

// The methods that numbers call on their operands.
var (
	idAbs       = object.Intern("abs")
	idAnd       = object.Intern("&")
	idCoerce    = object.Intern("coerce")
	idCompare   = object.Intern("<=>")
	idDiv       = object.Intern("div")
	idDivide    = object.Intern("/")
	idDivmod    = object.Intern("divmod")
	idEqual     = object.Intern("==")
	idFdiv      = object.Intern("fdiv")
	idFloor     = object.Intern("floor")
	idGreater   = object.Intern(">")
	idGreaterEq = object.Intern(">=")
	idInfinite  = object.Intern("infinite?")
	idLess      = object.Intern("<")
	idLessEq    = object.Intern("<=")
	idMinus     = object.Intern("-")
	idModulo    = object.Intern("%")
	idNegate    = object.Intern("-@")
	idOr        = object.Intern("|")
	idPlus      = object.Intern("+")
	idPower     = object.Intern("**")
	idQuo       = object.Intern("quo")
	idRemainder = object.Intern("remainder")
	idTimes     = object.Intern("*")
	idToF       = object.Intern("to_f")
	idToI       = object.Intern("to_i")
	idToInt     = object.Intern("to_int")
	idToR       = object.Intern("to_r")
	idXor       = object.Intern("^")
)

var zero, one = object.Int(0), object.Int(1)

func pair(a, b Value) Value { return object.NewArray(a, b).Value() }

// Methods that are the same for several classes.

func returnSelf(_ *vm.Thread, self Value) (Value, error) { return self, nil }
func returnTrue(*vm.Thread, Value) (Value, error)        { return object.True, nil }
func returnFalse(*vm.Thread, Value) (Value, error)       { return object.False, nil }
func returnNil(*vm.Thread, Value) (Value, error)         { return object.Nil, nil }
func returnZero(*vm.Thread, Value) (Value, error)        { return zero, nil }
func returnOne(*vm.Thread, Value) (Value, error)         { return one, nil }
