package jit

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/native"
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/internal/num/floatfmt"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func entryName(code *vm.Code, entry *vm.Op) string {
	s := code.ISeq
	name, line := s.Label, s.Range.StartLine
	if (*vm.EntryPoint)(entry.Data).Loop {
		name, line = "the loop in "+name, int(s.Insns[entry.At].Line)
	} else if given := slices.Index(code.Entries, entry); len(code.Entries) > 1 {
		name += fmt.Sprintf(", given %d of its optional arguments", given)
	}
	if code.Builtin {
		return name + " (built in)"
	}
	return fmt.Sprintf("%s (%s:%d)", name, path.Base(s.Path), line)
}

func here(t *vm.Thread) string {
	if at, ok := t.CallerLocation(); ok {
		return fmt.Sprintf(" at %s:%d", at.Path(), at.Line())
	}
	return ""
}

func methodName(t *vm.Thread, method *object.Callable) string {
	if attached, ok := method.Owner.Attached().AsClass(); ok {
		return t.ModuleName(attached) + "." + method.Name.Name()
	} else if method.Owner.IsHidden() {
		return "garv's own " + method.Name.Name()
	}
	return t.ModuleName(method.Owner) + "#" + method.Name.Name()
}

// assumption completes "it relies on".
func assumption(t *vm.Thread, assumed any) string {
	switch a := assumed.(type) {
	case *object.Callable:
		if !a.Defined() {
			return "a receiver having no method " + a.Name.Name()
		}
		return "the method " + methodName(t, a)
	case *object.ConstantGuard:
		return "the constant " + a.Name.Name()
	}
	return "the inlined code seldom making a Proc, a Binding or a match"
}

func shapeText(t *vm.Thread, shape object.ShapeID) string {
	var names []string
	for _, name := range t.ShapeNames(shape) {
		names = append(names, name.Name())
	}
	return "[" + strings.Join(names, ", ") + "]"
}

// operandClasses says what the op that f is at has been given, if that is what its guards test.
func operandClasses(t *vm.Thread, f *vm.Frame) string {
	switch o := f.PC(); {
	case o.Fast == vm.OpGetIvar || o.Fast == vm.OpSetIvar:
		if f.Self().Is(object.KindObject) {
			return "the shape " + shapeText(t, f.Self().Header().Shape())
		}
	case o.Fast >= vm.FirstOperator && o.Site().Argc > 0:
		return t.ClassName(f.At(o.A)) + " and " + t.ClassName(f.Right(o))
	case o.Site() != nil && o.Insn != insns.InvokeBlock, o.Insn == insns.OptCaseDispatch:
		if internal, _ := t.Internal(f.At(o.A)); internal == "" {
			return t.ModuleName(t.ClassOf(f.At(o.A)))
		}
	}
	return ""
}

func valueText(t *vm.Thread, v object.Value) string {
	if symbol, ok := v.AsSymbol(); ok {
		return ":" + symbol.Name()
	} else if class, ok := v.AsClass(); ok {
		return t.ModuleName(class)
	} else if internal, _ := t.Internal(v); internal != "" {
		return internal
	}
	switch {
	case v.IsNil():
		return "nil"
	case v == object.True || v == object.False:
		return strconv.FormatBool(v.Truthy())
	case v.IsInt():
		return strconv.FormatInt(v.Int64(), 10)
	case v.IsFloat():
		return string(floatfmt.Append(nil, v.Float()))
	}
	return "#<" + t.ClassName(v) + ">"
}

// slotName names what lies offset bytes after self in a frame of s.
func slotName(s *iseq.ISeq, offset int32) string {
	switch i := int(offset/vm.ValueSize) - 1; {
	case i < 0:
		return "self"
	case i >= len(s.Locals):
		return fmt.Sprintf("stack[%d]", i-len(s.Locals))
	case s.Locals[i] == iseq.Hidden:
		return fmt.Sprintf("local[%d]", i)
	default:
		return s.Locals[i]
	}
}

// opText writes an op with the names of its slots, as in: i = plusInt i, 1
func opText(t *vm.Thread, code *vm.Code, o *vm.Op) string {
	in := &code.ISeq.Insns[o.At]
	slot := func(offset int32) string { return slotName(code.ISeq, offset) }
	row := func(first, n int32) (names []string) {
		for i := range n {
			names = append(names, slot(first+i*vm.ValueSize))
		}
		return names
	}
	target := func() string { return fmt.Sprintf("%04d", code.ISeq.PC(int(in.A))) }
	name, results := o.Fast.String(), 0
	if _, pushes := in.Effect(); pushes == 1 {
		results = 1
	}
	if o.Fast == vm.OpGeneral {
		name = o.Insn.String()
	}
	var operands []string
	switch site := o.Site(); {
	case o.Fast == vm.OpEntry:
		results = 0
	case o.Fast == vm.OpMove:
		operands, results = row(o.A, 1), 1
	case o.Fast == vm.OpConstant:
		operands, results = []string{valueText(t, *(*object.Value)(o.Data))}, 1
	case o.Fast == vm.OpGetOuter:
		operands = []string{slotName(code.ISeq.Up(int(o.B)), o.A)}
	case o.Fast == vm.OpSetOuter:
		operands = []string{slotName(code.ISeq.Up(int(o.B)), o.A), slot(o.C)}
	case o.Fast == vm.OpGetIvar:
		operands = []string{in.Name()}
	case o.Fast == vm.OpSetIvar:
		operands = []string{in.Name(), slot(o.A)}
	case o.Fast == vm.OpGetConstant:
		operands = []string{strings.Join(in.Path(), "::")}
	case o.Fast == vm.OpJump && in.Op != insns.Jump: // it leads from an entry point to its code
		results = 0
	case o.Fast == vm.OpJump:
		operands = []string{target()}
	case o.Fast >= vm.OpBranchIf && o.Fast <= vm.OpBranchNil, o.Insn == insns.OptNew, o.Insn == insns.OptCaseDispatch:
		operands = []string{slot(o.A), target()}
	case o.Fast == vm.OpLeave:
		operands = row(o.A, 1)
	case o.Fast == vm.OpAnyToString:
		operands = []string{slot(o.A), slot(o.B)}
	case site != nil:
		if o.Insn != insns.InvokeBlock {
			operands = row(o.A, 1)
		}
		switch {
		case o.Form&vm.FormImmediate != 0:
			operands = append(operands, strconv.Itoa(int(o.C)))
		case site.Argc == 2:
			operands = append(operands, slot(o.B), slot(o.C))
		default:
			operands = append(operands, row(o.B, site.Argc)...)
		}
		if o.Fast < vm.FirstOperator && site.Name.Name() != "" {
			name += " :" + site.Name.Name() + ","
		}
	case in.Call() == nil:
		operands = row(o.A, o.B)
	}
	text := strings.TrimSpace(name + " " + strings.Join(operands, ", "))
	if results == 1 {
		return slot(o.Dst) + " = " + text
	}
	return text
}

// A vocabulary gives names to the numbers in the IR of one unit.
type vocabulary struct {
	t         *vm.Thread
	addresses map[int64]string
	classes   map[int64]bool
	fields    map[ir.Reg]map[uintptr]string
	step      native.Step
	moved     map[ir.Reg]bool // the base registers that this step has pointed elsewhere
}

func addressOf[T any](p *T) int64 { return int64(uintptr(unsafe.Pointer(p))) }

func newVocabulary(t *vm.Thread, listing *native.Listing) *vocabulary {
	v := &vocabulary{t: t, classes: map[int64]bool{}, addresses: map[int64]string{
		addressOf(object.Int(0).Header()): "Integer", addressOf(object.Float(0).Header()): "Float", addressOf(object.True.Header()): "true",
	}}
	for _, number := range []object.Value{object.Int(0), object.Float(0)} {
		v.classes[addressOf(number.Header())] = true
	}
	v.fields = map[ir.Reg]map[uintptr]string{ir.Context: native.ContextFields(), ir.Frame: {
		vm.EnvSlots: "the frame's slots", vm.EnvParent: "the EP of the scope around", vm.EnvBlock: "the frame's block", vm.EnvFlags: "the frame's flags",
		vm.FramePC: "the frame's pc", vm.FrameResume: "where native code goes on", vm.FrameCaller: "the calling frame", vm.FrameCallee: "the next frame",
		vm.FrameScratch: "the slots of what is inlined", vm.FrameScratch + object.SliceLen: "room for what is inlined",
	}}
	for _, step := range listing.Steps {
		if step.Op.Fast == vm.OpConstant {
			v.learn(*(*object.Value)(step.Op.Data))
		} else if step.Op.Fast == vm.OpGetConstant {
			v.learn((*vm.ConstantCache)(step.Op.Data).Value)
		} else if site := step.Op.Site(); site != nil {
			for cache := &site.Cache; cache != nil && cache.Class != nil; cache = cache.Next {
				v.learn(cache.Class.Value())
			}
		}
	}
	return v
}

func (v *vocabulary) learn(value object.Value) {
	if address := addressOf(value.Header()); address != 0 && v.addresses[address] == "" {
		v.addresses[address], v.classes[address] = valueText(v.t, value), value.Is(object.KindClass)
	}
}

// enter begins the instructions of a step.
func (v *vocabulary) enter(step native.Step) { v.step, v.moved = step, map[ir.Reg]bool{} }

// text writes in with a name for each address that has one.
func (v *vocabulary) text(in ir.Instr) string {
	text := in.String()
	for _, operand := range [...]ir.Operand{in.A, in.B} {
		if name := v.addresses[operand.N]; operand.IsImm() && name != "" {
			text = strings.Replace(text, operand.String(), name, 1)
		}
	}
	return text
}

// note names the memory that in uses.
func (v *vocabulary) note(in ir.Instr) string {
	var names []string
	for _, operand := range [...]ir.Operand{in.A, in.B} {
		if name := v.memory(operand); name != "" {
			names = append(names, name)
		}
	}
	if in.Op != ir.Branch && in.A.IsReg() {
		v.moved[in.A.Reg] = true
	}
	return strings.Join(names, "; ")
}

func (v *vocabulary) memory(operand ir.Operand) string {
	if operand.Size == 0 {
		return ""
	}
	for s := v.step.Scope; s != nil && !v.moved[operand.Reg]; s = s.Caller {
		offset := operand.N - s.Slots.N
		if operand.Reg == s.Slots.Reg && offset >= 0 && offset < int64(s.Code.FrameSize)*int64(vm.ValueSize) {
			word := "pointer of "
			if offset%int64(vm.ValueSize) != 0 {
				word = "bits of "
			}
			if s != v.step.Scope {
				return word + slotName(s.Code.ISeq, int32(offset)) + " in " + s.Code.ISeq.Label
			}
			return word + slotName(s.Code.ISeq, int32(offset))
		}
	}
	return v.fields[operand.Reg][uintptr(operand.N)]
}

// check says what must hold for in not to take its exit, or nothing if that cannot be told from in alone.
func (v *vocabulary) check(in ir.Instr) string {
	field := func(offset uintptr, size uint8) bool {
		return in.A.Size == size && in.A.N == int64(offset) && in.B.IsImm() && in.A.Reg <= ir.Temp
	}
	switch {
	case in.Op == ir.Add, in.Op == ir.Sub, in.Op == ir.Mul:
		return "it does not overflow"
	case in.Op != ir.Branch:
	case in.Cond == ir.AnyBits && field(object.HeaderFlags, 1):
		return "it may be changed"
	case in.Cond == ir.NotBelow && in.B.Size == 8 && in.B.N == int64(object.ArrayLength) && (v.step.Op.Fast == vm.OpAref || v.step.Op.Fast == vm.OpAset):
		return "the index is in range"
	case in.Cond != ir.NotEqual:
	case in.B.IsImm() && v.classes[in.B.N] && (field(object.HeaderClass, 8) || in.B.N == addressOf(object.Int(0).Header()) || in.B.N == addressOf(object.Float(0).Header())):
		return "its class is " + v.addresses[in.B.N]
	case field(object.HeaderShape, 4):
		return "its shape is " + shapeText(v.t, object.ShapeID(in.B.N))
	case field(object.HeaderKind, 1) && v.t.KindClass(object.Kind(in.B.N)) != nil:
		return "its kind is " + v.t.ModuleName(v.t.KindClass(object.Kind(in.B.N)))
	}
	return ""
}
