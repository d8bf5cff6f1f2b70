// Package collection defines Array, Hash, Set, Range, Struct, Data, Enumerable
// and the enumerators.
//
// A block may change the collection that it is called from. So every loop that
// can run Ruby code reads the length again on each turn, and a method that
// writes after a yield checks again that its receiver is not frozen.
package collection

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// Install adds the family to a VM that is starting.
func Install(m *vm.VM) {
	m.Methods(m.Classes.Enumerable, defineEnumerable)
	m.Methods(m.Classes.Array, defineArray)
	m.Methods(m.Classes.Hash, defineHash)
	m.Methods(m.Classes.Range, defineRange)
	m.Methods(m.Classes.Kernel, defineKernel)
	m.Methods(m.Classes.Numeric, defineNumeric)
	installStruct(m)
	installEnumerator(m)
	installSet(m)
}

// The names that this family calls or looks for.
var (
	idAdd        = object.Intern("add")
	idCall       = object.Intern("call")
	idCompare    = object.Intern("<=>")
	idDefault    = object.Intern("default")
	idDig        = object.Intern("dig")
	idEach       = object.Intern("each")
	idEachEntry  = object.Intern("each_entry")
	idEql        = object.Intern("eql?")
	idEqual      = object.Intern("==")
	idGreater    = object.Intern(">")
	idHash       = object.Intern("hash")
	idInherited  = object.Intern("inherited")
	idInitialize = object.Intern("initialize")
	idInspect    = object.Intern("inspect")
	idJoin       = object.Intern("join")
	idNew        = object.Intern("new")
	idNext       = object.Intern("next")
	idPlus       = object.Intern("+")
	idRewind     = object.Intern("rewind")
	idSize       = object.Intern("size")
	idSucc       = object.Intern("succ")
	idToA        = object.Intern("to_a")
	idToEnum     = object.Intern("to_enum")
	idUpto       = object.Intern("upto")
	idCaseEqual  = object.Intern("===")
)

// valueOr returns v, unless err is set.
func valueOr(v Value, err error) (Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return v, nil
}

// objectOr returns obj as a value, unless err is set.
func objectOr[T interface{ Value() Value }](obj T, err error) (Value, error) {
	if err != nil {
		return object.Nil, err
	}
	return obj.Value(), nil
}

// boolOr returns b as a value, unless err is set.
func boolOr(b bool, err error) (Value, error) { return object.Bool(b), err }

// truth tells whether the result of a call is neither nil nor false.
func truth(v Value, err error) (bool, error) { return v.Truthy() && err == nil, err }

// orNil turns Undef into nil.
func orNil(v Value) Value {
	if v.IsUndef() {
		return object.Nil
	}
	return v
}

func pair(a, b Value) Value {
	both := object.NewArrayBuffer(2)
	both.Push(a)
	both.Push(b)
	return both.Value()
}

// isBuiltin reports whether v answers name with the method that the VM came with.
func isBuiltin(t *vm.Thread, v Value, name *object.Symbol) bool {
	method := t.FindMethod(t.ClassOf(v), name)
	return method.Builtin && method.Defined()
}

func isNumeric(t *vm.Thread, v Value) bool {
	return v.IsInt() || v.IsFloat() || t.IsA(v, t.Classes.Numeric)
}

// warnUnusedBlock is for a method whose argument takes the place of its block.
func warnUnusedBlock(t *vm.Thread) error {
	if t.BlockGiven() {
		return t.Warn("given block not used")
	}
	return nil
}

// toCount converts a number of elements. problem is the message for a negative one.
func toCount(t *vm.Thread, v Value, problem string) (int, error) {
	n, err := t.ToInt(v)
	if err == nil && n < 0 {
		err = t.ArgumentError("%s", problem)
	}
	return n, err
}

// returnSelf implements the methods that return their receiver.
func returnSelf(_ *vm.Thread, self Value) (Value, error) { return self, nil }

// checkCopy begins an initialize_copy, whose original must be of the same class.
func checkCopy(t *vm.Thread, self, original Value) error {
	if err := t.CheckFrozen(self); err != nil {
		return err
	}
	if t.RealClassOf(self) != t.RealClassOf(original) {
		return t.TypeError("initialize_copy should take same class object")
	}
	return nil
}

// dig goes on from v with the remaining keys of a call of dig.
func dig(t *vm.Thread, v Value, keys []Value) (Value, error) {
	for i, key := range keys {
		var err error
		if a, ok := v.AsArray(); ok && isBuiltin(t, v, idDig) {
			v, err = arrayAt(t, a, key)
		} else if h, ok := v.AsHash(); ok && isBuiltin(t, v, idDig) {
			v, err = hashAref(t, h, key)
		} else if r, ok := AsRecord(v); ok && isBuiltin(t, v, idDig) {
			v, err = structDig(t, r, keys[i:i+1])
		} else if !v.IsNil() {
			result, err := t.CheckCall(v, idDig, keys[i:]...)
			if err == nil && result.IsUndef() {
				err = t.TypeError("%s does not have #dig method", t.ClassName(v))
			}
			return valueOr(result, err)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return v, nil
}
