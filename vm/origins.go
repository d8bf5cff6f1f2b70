package vm

import (
	"fmt"
	"unsafe"

	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// origins say where String literals stand, for --debug-frozen-string-literal.
// Each literal then has bytes of its own, which its copies share until they are
// changed. So the address of those names it, and making a copy costs no more than ever.
type origins map[*byte]string

// TrackLiterals has errors and warnings name the place of a literal that is decoded from now on.
func (m *VM) TrackLiterals() { m.origins = origins{} }

func (o origins) of(s *object.String) string { return o[unsafe.SliceData(s.Bytes())] }

// stringLiteral returns a new String for the literal of in.
func (d *decoder) stringLiteral(in *iseq.Insn, literal iseq.String) *object.String {
	text := literal.Bytes
	if d.t.origins != nil {
		text = string(append([]byte(text), 0, 0))[:len(text)] // Go would not allocate for less than two bytes
		d.t.origins[unsafe.StringData(text)] = fmt.Sprintf("%s:%d", d.code.ISeq.Path, in.Line)
	}
	return object.StringIn(text, encodingNamed(literal.Encoding))
}

// constantOf returns what a putobject pushes.
func (d *decoder) constantOf(in *iseq.Insn) Value {
	if literal, ok := in.Literal().(iseq.String); ok && d.t.origins != nil {
		return d.stringLiteral(in, literal).Value().Freeze()
	}
	return d.literal(in.Literal())
}
