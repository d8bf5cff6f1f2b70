package kernel

import (
	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func installBooleans(m *vm.VM) {
	for _, class := range []*object.Class{m.Classes.NilClass, m.Classes.TrueClass, m.Classes.FalseClass} {
		m.Methods(class, defineLogic)
	}
	m.Methods(m.Classes.NilClass, defineNil)
	m.Methods(m.Classes.FalseClass, func(c *vm.Methods) { c.Define("|", vm.Fixed1(logicalXor).Leaf(), "^") })
}

func defineLogic(c *vm.Methods) {
	c.Singleton().Undef("new")
	c.Define("&", vm.Fixed1(logicalAnd).Leaf())
	c.Define("|", vm.Fixed1(logicalOr).Leaf())
	c.Define("^", vm.Fixed1(logicalXor).Leaf())
	c.Define("===", vm.Fixed1(objectCaseEqual).Leaf())
	c.Define("to_s", vm.Fixed0(logicalToS).Leaf(), "inspect")
}

func defineNil(c *vm.Methods) {
	c.Define("nil?", vm.Fixed0(objectIsNil).Leaf().Intrinsic(intrinsic.IsNil))
	c.Define("=~", vm.Fixed1(ignore).Leaf())
	c.Define("|", vm.Fixed1(logicalXor).Leaf(), "^")
	c.Define("inspect", vm.Fixed0(nilInspect).Leaf())
	c.Define("to_a", vm.Fixed0(nilToA).Leaf())
	c.Define("to_h", vm.Fixed0(nilToH).Leaf())
	c.Define("to_i", vm.Fixed0(nilToI).Leaf())
	c.Define("to_f", vm.Fixed0(nilToF).Leaf())
}

func logicalAnd(_ *vm.Thread, a, b Value) (Value, error) {
	return object.Bool(a.Truthy() && b.Truthy()), nil
}

func logicalOr(_ *vm.Thread, a, b Value) (Value, error) {
	return object.Bool(a.Truthy() || b.Truthy()), nil
}

func logicalXor(_ *vm.Thread, a, b Value) (Value, error) {
	return object.Bool(a.Truthy() != b.Truthy()), nil
}

// logicalTexts holds the frozen results of nil.to_s, false.to_s and true.to_s.
var logicalTexts = vm.NewState[[object.KindTrue + 1]Value]()

func logicalToS(t *vm.Thread, self Value) (Value, error) {
	text := &logicalTexts.Of(t.VM)[self.Kind()]
	if text.IsNil() {
		name := ""
		if !self.IsNil() {
			name = t.TypeName(self)
		}
		*text = t.FrozenString(name, charset.USASCII).Value()
	}
	return *text, nil
}

func nilInspect(*vm.Thread, Value) (Value, error) { return object.ASCIIStr("nil"), nil }
func nilToA(*vm.Thread, Value) (Value, error)     { return object.NewArray().Value(), nil }
func nilToH(*vm.Thread, Value) (Value, error)     { return object.NewHash(0).Value(), nil }
func nilToI(*vm.Thread, Value) (Value, error)     { return object.Int(0), nil }
func nilToF(*vm.Thread, Value) (Value, error)     { return object.Float(0), nil }
