// Package rubyvm lets Ruby code look at the machine that runs it:
// RubyVM::InstructionSequence, and TracePoint.
package rubyvm

import (
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// Install adds the family to a VM that is starting.
func Install(m *vm.VM) {
	m.Methods(m.Classes.RubyVM, func(c *vm.Methods) {
		c.Singleton().Undef("new")
		c.Singleton().Define("keep_script_lines", vm.Fixed0(keepScriptLines))
		c.Singleton().Define("keep_script_lines=", vm.Fixed1(setKeepScriptLines))
	})
	m.Classes.RubyVM.DeferConstants(func() {
		names := object.NewArray()
		for op := range insns.NumOpcodes {
			names.Push(object.ASCIIStr(op.String()).Freeze())
		}
		m.DefineConstant(m.Classes.RubyVM, "INSTRUCTION_NAMES", names.Value().Freeze())
		class := m.DefineClass("RubyVM::InstructionSequence", m.Classes.Object)
		m.SetKindClass(sequenceType.Kind(), class)
		class.Allocator = nil
		m.Methods(class, defineSequence)
	})
	installTracePoint(m)
}

func keepScriptLines(t *vm.Thread, _ Value) (Value, error) { return object.Bool(t.KeepsSource), nil }

func setKeepScriptLines(t *vm.Thread, _, on Value) (Value, error) {
	t.KeepsSource = on.Truthy()
	return on, nil
}

func symbol(name string) Value { return object.Intern(name).Value() }

func list(items ...Value) Value { return object.NewArray(items...).Value() }

// table returns a Hash from alternating names and values.
func table(rows ...any) *object.Hash {
	hash := object.NewHash(len(rows) / 2)
	for i := 0; i < len(rows); i += 2 {
		hash.SetKeyword(object.Intern(rows[i].(string)), rows[i+1].(Value))
	}
	return hash
}
