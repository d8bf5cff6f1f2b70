package vm

import (
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/object"
)

// An opt_ instruction skips the call for some core classes, which is right only
// while their method is the built-in one. Redefinitions are rare, so the check
// is made when methods change, and the loop in exec never makes it: operations
// whose fast path has been lost are rewritten.

// coreClass is a set of the classes that have fast paths.
type coreClass uint16

const (
	coreInteger coreClass = 1 << iota
	coreFloat
	coreString
	coreArray
	coreHash
	coreSymbol
	coreNil
	coreBoolean
	coreAny // the fast path serves all objects, so a definition anywhere ends it

	coreNumber = coreInteger | coreFloat
)

var operators = [...]struct {
	name    string
	insn    insns.Opcode // where a redefinition is noted
	classes coreClass
}{
	{"+", insns.OptPlus, coreNumber | coreString | coreArray},
	{"-", insns.OptMinus, coreNumber},
	{"*", insns.OptMult, coreNumber},
	{"/", insns.OptDiv, coreNumber},
	{"%", insns.OptMod, coreNumber},
	{"==", insns.OptEq, coreNumber | coreString | coreSymbol | coreNil | coreBoolean},
	{"==", insns.OptNeq, coreNumber | coreString | coreSymbol | coreNil | coreBoolean},
	{"!=", insns.OptNeq, coreNumber | coreString | coreSymbol | coreNil | coreBoolean},
	{"<", insns.OptLt, coreNumber},
	{"<=", insns.OptLe, coreNumber},
	{">", insns.OptGt, coreNumber},
	{">=", insns.OptGe, coreNumber},
	{"<<", insns.OptLtLt, coreInteger | coreString | coreArray},
	{"&", insns.OptAnd, coreInteger},
	{"|", insns.OptOr, coreInteger},
	{"[]", insns.OptAref, coreArray | coreHash},
	{"[]=", insns.OptAset, coreArray | coreHash},
	{"length", insns.OptLength, coreString | coreArray | coreHash},
	{"size", insns.OptSize, coreString | coreArray | coreHash},
	{"empty?", insns.OptEmptyP, coreString | coreArray | coreHash},
	{"!", insns.OptNot, coreAny},
	{"nil?", insns.OptNilP, coreAny},
	{"===", insns.OptCaseDispatch, coreNumber | coreString | coreSymbol | coreNil | coreBoolean},
	{"<=>", OperatorCompare, coreNumber | coreString},
}

// coreClasses lists the classes with fast paths, in the order of their bits.
func (m *VM) coreClasses() [9]*object.Class {
	c := &m.Classes
	return [...]*object.Class{c.Integer, c.Float, c.String, c.Array, c.Hash, c.Symbol, c.NilClass, c.TrueClass, c.FalseClass}
}

// hasFastPath reports whether an instruction stands in for the own method name of class.
func (m *VM) hasFastPath(class *object.Class, name *object.Symbol) bool {
	own := class.OwnMethod(name)
	for i, core := range m.coreClasses() {
		for _, operator := range operators {
			if core == class && operator.name == name.Name() && operator.classes&min(coreClass(1)<<i, coreBoolean) != 0 {
				return own != nil && own.Builtin
			}
		}
	}
	return false
}

// checkOperators notes which fast paths a change to the methods called name
// has ended. A nil name stands for a change of ancestors.
func (m *VM) checkOperators(name *object.Symbol) {
	changed := false
	for i := range operators {
		operator := &operators[i]
		if name != nil && name.Name() != operator.name {
			continue
		}
		lost := coreClass(0)
		if name != nil {
			lost = operator.classes & coreAny
		}
		id := object.Intern(operator.name)
		for i, class := range m.coreClasses() {
			if bit := min(coreClass(1)<<i, coreBoolean); operator.classes&bit != 0 {
				if method := m.FindMethod(class, id); !method.Builtin || method.Visibility != object.Public {
					lost |= bit
				}
			}
		}
		changed = changed || lost&^m.redefined[operator.insn] != 0
		m.redefined[operator.insn] |= lost
	}
	if changed {
		m.repatch()
	}
}

// repatch chooses each operation's fast path afresh, in all decoded code.
func (m *VM) repatch() {
	m.discardNative()
	for _, code := range m.codes.Living() {
		m.patch(code)
	}
}

func (m *VM) patch(code *Code) {
	for i := range code.Ops {
		switch o := &code.Ops[i]; {
		case m.traces(code, o):
			o.Code = OpTraced
		case m.meter.account != nil && (o.Fast == OpGeneral || o.Fast == OpSetIvar || o.Fast == OpSend || o.Fast == OpSuper || o.Fast == OpYield || o.Fast >= OpToString):
			o.Code = OpMetered
		case code.flow != nil && !code.flow[i].Ran:
			o.Code = OpFresh
		default:
			o.Code = m.OpcodeFor(code, o)
		}
	}
}

// Redefined reports whether some core class has lost the fast path of an opt_ instruction.
func (m *VM) Redefined(insn insns.Opcode) bool { return m.redefined[insn] != 0 }

// OpcodeFor returns the fast path of o, or a plain call if its operator has been redefined.
func (m *VM) OpcodeFor(code *Code, o *Op) Opcode {
	if m.redefined[o.Insn] != 0 && o.Fast >= FirstOperator && !code.Builtin {
		return OpSend
	}
	return o.Fast
}
