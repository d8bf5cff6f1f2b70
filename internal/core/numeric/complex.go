package numeric

import (
	"math"

	"github.com/garv-vm/garv/internal/libm"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Complex is a pair of real numbers, of any classes.
type Complex struct {
	object.Header
	Re, Im Value
}

var complexType = object.NewType[Complex]()

// AsComplex returns the Complex that v is, if it is one.
func AsComplex(v Value) (*Complex, bool) { return complexType.Of(v) }

// NewComplex returns re + im*i, for real numbers re and im.
func NewComplex(re, im Value) Value { return newComplex(nil, re, im) }

func newComplex(class *object.Class, re, im Value) Value {
	z := complexType.New(class)
	z.Re, z.Im = re, im
	return z.Value().Freeze()
}

func installComplex(m *vm.VM) {
	class := m.DefineClass("Complex", m.Classes.Numeric)
	class.Allocator = nil
	m.SetKindClass(complexType.Kind(), class)
	m.DefineConstant(class, "I", NewComplex(zero, one))
	m.Library.NewComplex = func(_ *vm.Thread, re, im Value) Value { return NewComplex(re, im) }
}

// polarInHalfTurns returns the number with the given size and an angle of
// turns * π. It is exact on the axes.
func polarInHalfTurns(size, turns float64) Value {
	whole, fraction := math.Modf(turns)
	if math.Abs(fraction) == 0.5 {
		if (math.Mod(whole, 2) != 0) == (fraction > 0) {
			size = -size
		}
		return NewComplex(object.Float(0), object.Float(size))
	}
	return NewComplex(object.Float(size*libm.Cos(turns*math.Pi)), object.Float(size*libm.Sin(turns*math.Pi)))
}
