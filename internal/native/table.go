package native

import (
	"math"
	"unsafe"

	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// An op that has met too many classes or shapes to test for each finds what to do
// in a table, by a hash. Ops that ask the same thing share one. When the row is
// for another key, Go runs the op, and first fills the row in.

const (
	classHashBits, classScatter = 6, 0x61c8864680b583eb
	shapeRows                   = 64
	// mostTabled is how many methods the tables may rely on before they start afresh.
	mostTabled = 4096
)

// tables are those of one VM.
type tables struct {
	methods map[question]*methodTable
	ivars   map[ivarQuestion]*shapeTable
	// When any of tabled goes stale, all that are filled are emptied.
	filled map[*methodTable]bool
	tabled map[*object.Callable]bool
}

// A question is a call, less its receiver.
type question struct {
	name     *object.Symbol
	argc     int32
	flags    iseq.CallFlags
	constant [2]Value // the first arguments if they are known, or else Undef
}

type methodTable [1 << classHashBits]methodRow

type methodRow struct {
	class  *object.Class
	answer Value // the result, if the class alone settles it, as for is_a?(String); or else Undef
	size   int   // of the frame; too large for any if the interpreter must make the call
	method *object.Callable
	code   *vm.Code
	entry  *vm.Op
	gate   *uintptr
}

func hashOfClass(key uintptr) uint64 { return uint64(key) * classScatter >> (64 - classHashBits) }

// classRow sets a register to the address of the row for a class, in a table whose rows have 1<<shift bytes.
func (c *translator) classRow(row, table, key ir.Operand, shift int64) {
	c.move(row, key)
	c.emit(ir.Mul, row, ir.Imm(classScatter))
	c.emit(ir.ShiftRight, row, ir.Imm(64-classHashBits-shift))
	c.emit(ir.And, row, ir.Imm((1<<classHashBits-1)<<shift))
	c.emit(ir.Add, row, table)
}

// loadClass is Space.ClassOf. It leaves the class of variable i in the register Temp.
func (c *translator) loadClass(i int) {
	temp, header := ir.In(ir.Temp), c.loadPointer(i)
	falsy, byKind, done := c.newLabel(), c.newLabel(), c.newLabel()
	c.branch(ir.In(header), ir.Equal, ir.Imm(0), falsy)
	c.move(temp, ir.At(header, object.HeaderClass))
	c.branch(temp, ir.Equal, ir.Imm(0), byKind)
	c.mark(done)
	c.outOfLine(falsy, func() {
		known := c.newLabel()
		c.move(temp, c.bitsOf(i))
		c.jump(known)
		c.mark(byKind)
		c.move(temp, ir.At(header, object.HeaderKind).Narrow(1))
		c.mark(known)
		c.emit(ir.ShiftLeft, temp, ir.Imm(3))
		c.emit(ir.Add, temp, keep(c, c.t.KindClasses()))
		c.move(temp, ir.At(ir.Temp, 0))
		c.jump(done)
	})
}

// learn fills in the row for class.
func (n *tier) learn(t *vm.Thread, table *methodTable, q question, site *vm.CallSite, class *object.Class) {
	row := &table[hashOfClass(uintptr(unsafe.Pointer(class)))]
	if row.class == class && (row.size != math.MaxInt || row.code == nil) {
		return
	}
	if len(n.tabled) > mostTabled {
		n.emptyTables()
	}
	find := func(class *object.Class, name *object.Symbol) *object.Callable {
		method := t.FindMethod(class, name)
		n.tabled[method] = true
		return method
	}
	var cache vm.CallCache
	cache.Fill(t, site, class, find(class, site.Name))
	n.filled[table] = true
	*row = methodRow{class: class, answer: object.Undef, size: 1 + int(site.Argc), method: cache.Method, gate: &n.stubs.staged}
	switch {
	case !callable(site, cache.Found):
		row.size = math.MaxInt
	case cache.Code != nil && cache.Code.Start == nil: // ask again once it has run
		row.size, row.code = math.MaxInt, cache.Code
	case cache.Target == vm.TargetISeq && site.Keywords == nil:
		row.size, row.code, row.entry, row.gate = cache.Code.FrameSize, cache.Code, cache.Entry, n.gateOf(cache.Code, cache.Entry)
	case cache.Target == vm.TargetCFunc:
		row.answer = settled(t, cache.CFunc.DeclaredIntrinsic(), class, q, find)
	}
}

func (n *tier) emptyTables() {
	for table := range n.filled {
		clear(table[:])
	}
	clear(n.filled)
	clear(n.tabled)
}

// question returns what the present call asks.
func (c *translator) question() question {
	q := question{c.site.Name, c.site.Argc, c.site.Flags, [2]Value{object.Undef, object.Undef}}
	for i := range min(c.site.Argc, 2) {
		if v := &c.vars[c.argument(i)]; v.form == formConstant {
			q.constant[i] = *v.value
		}
	}
	return q
}

// settled returns the result of an intrinsic, if the receiver's class and the constants of q are enough for that.
func settled(t *vm.Thread, id vm.Intrinsic, class *object.Class, q question, find func(*object.Class, *object.Symbol) *object.Callable) Value {
	asked, isClass := q.constant[0].AsClass()
	switch classes := &t.Classes; {
	case id == intrinsic.Not:
		return object.Bool(class == classes.NilClass || class == classes.FalseClass)
	case id == intrinsic.IsNil:
		return object.Bool(class == classes.NilClass)
	case id == intrinsic.ClassOf:
		return class.Real().Value()
	case id == intrinsic.InstanceOf && isClass:
		return object.Bool(class.Real() == asked)
	case id == intrinsic.KindOf && isClass && (!asked.IsModule() || class.HasAncestor(asked)):
		return object.Bool(class.HasAncestor(asked)) // a class's superclasses never change, and nor does it lose a module
	case id == intrinsic.RespondTo && q.constant[0].Is(object.KindSymbol) && (q.argc == 1 || !q.constant[1].IsUndef()):
		name, _ := q.constant[0].AsSymbol()
		switch method := find(class, name); {
		case method.Def == nil:
			if missing := find(class, idRespondToMissing); missing.Builtin && missing.Owner == classes.Kernel {
				return object.False
			}
		case method.Visibility != object.Public && !q.constant[1].Truthy():
		case method.Def.Type == object.MethodISeq, method.Def.Type == object.MethodCFunc, method.Def.Type == object.MethodIvar, method.Def.Type == object.MethodBMethod:
			return object.True
		}
	}
	return object.Undef
}

// callByTable calls a method that is not known until the code runs.
func (c *translator) callByTable(recv int) {
	n, q, read := c.tier, c.question(), c.reader(recv)
	site := &vm.CallSite{Name: q.name, Argc: q.argc, Flags: q.flags, Keywords: c.site.Keywords}
	sample := c.t.FindMethod(c.t.Classes.Object, q.name)
	fn, _ := bodyOf(sample).(*vm.CFunc)
	mayBeSettled := fn != nil && fn.Takes(int(q.argc)) && !settled(c.t, fn.DeclaredIntrinsic(), c.t.Classes.Object, q, c.t.FindMethod).IsUndef() ||
		fn != nil && fn.DeclaredIntrinsic() == intrinsic.KindOf && q.constant[0].Is(object.KindClass)
	if !mayBeSettled {
		q.constant = [2]Value{object.Undef, object.Undef}
	}
	table := n.methods[q]
	if table == nil {
		table = new(methodTable)
		n.methods[q] = table
	}
	refill := func(t *vm.Thread, root *vm.Frame) { n.learn(t, table, q, site, t.ClassOf(read(root))) }

	c.pinned = 0
	c.loadClass(recv)
	row := ir.In(c.allocate(false))
	field := func(offset uintptr) ir.Operand { return ir.At(row.Reg, offset) }
	c.classRow(row, keep(c, table), ir.In(ir.Temp), 6)
	c.branch(ir.In(ir.Temp), ir.NotEqual, field(unsafe.Offsetof(methodRow{}.class)), c.detourAfter(refill))
	if answer := field(unsafe.Offsetof(methodRow{}.answer)); mayBeSettled {
		c.alternative(func(unsettled ir.Label) {
			c.branch(answer.Plus(8), ir.Equal, ir.Imm(object.Undef.Int64()), unsettled)
			c.define(c.loaded(answer))
		})
	}
	c.pinned = 1 << row.Reg
	parameters, call := c.arguments(), c.beginCall()
	call.exit.refill = refill
	c.branch(field(unsafe.Offsetof(methodRow{}.size)), ir.Greater, call.field(vm.FrameWindow+object.SliceLen), call.slow)
	c.move(call.field(vm.EnvCode), field(unsafe.Offsetof(methodRow{}.code)))
	c.move(call.field(vm.EnvMethod), field(unsafe.Offsetof(methodRow{}.method)))
	c.move(call.field(vm.FramePC), field(unsafe.Offsetof(methodRow{}.entry)))
	c.describeCall(&scope{depth: c.scope.depth + 1, block: c.block}, call)
	c.postArguments()
	c.move(row, field(unsafe.Offsetof(methodRow{}.gate)))
	c.endCall(call, recv, parameters, ir.At(row.Reg, 0))
}

func bodyOf(method *object.Callable) any {
	if !method.Defined() {
		return nil
	}
	return method.Def.Body
}

type ivarQuestion struct {
	name    *object.Symbol
	assigns bool
}

// A shapeTable says where objects keep one variable. What it knows of a shape holds for good.
type shapeTable [shapeRows]shapeRow

type shapeRow struct {
	shape, next object.ShapeID // before and after an assignment
	index       int            // of the slot, or -1
}

func (table *shapeTable) learn(t *vm.Thread, q ivarQuestion, obj Value) {
	h := obj.Header()
	if h == nil || !h.HasShape(h.Shape()) {
		return
	}
	row := shapeRow{h.Shape(), h.Shape(), t.IvarIndex(h.Shape(), q.name)}
	if row.index < 0 && q.assigns {
		next, known := t.KnownShape(row.shape, q.name)
		if !known {
			return
		}
		row.next, row.index = next, t.IvarIndex(next, q.name)
	}
	table[row.shape%shapeRows] = row
}

// findByShape returns a register with the index of a variable of obj, and leaves its row's address in Temp.
func (c *translator) findByShape(obj int, q ivarQuestion) (header ir.Reg, index ir.Operand, other ir.Label) {
	table, read, temp := c.tier.ivars[q], c.reader(obj), ir.In(ir.Temp)
	if table == nil {
		table = &shapeTable{0: {shape: 1}} // a row is unused while it has a shape that belongs in another
		c.tier.ivars[q] = table
	}
	header = c.loadPointer(obj)
	index = ir.In(c.allocate(false))
	other = c.detourAfter(func(t *vm.Thread, root *vm.Frame) { table.learn(t, q, read(root)) })
	c.branch(ir.In(header), ir.Equal, ir.Imm(0), other)
	c.move(index, ir.At(header, object.HeaderShape).Narrow(4))
	c.move(temp, index)
	c.emit(ir.And, temp, ir.Imm(shapeRows-1))
	c.emit(ir.ShiftLeft, temp, ir.Imm(4))
	c.emit(ir.Add, temp, keep(c, table))
	c.branch(index, ir.NotEqual, ir.At(ir.Temp, unsafe.Offsetof(shapeRow{}.shape)).Narrow(4), other)
	c.move(index, ir.At(ir.Temp, unsafe.Offsetof(shapeRow{}.index)))
	return header, index, other
}

func (c *translator) slotAt(header ir.Reg, index ir.Operand) ir.Operand {
	c.emit(ir.ShiftLeft, index, ir.Imm(4))
	c.emit(ir.Add, index, ir.At(header, object.HeaderIvars))
	return ir.At(index.Reg, 0)
}

func (c *translator) getIvarByTable(obj int, name *object.Symbol) {
	header, index, _ := c.findByShape(obj, ivarQuestion{name, false})
	c.alternative(func(unset ir.Label) {
		c.branch(index, ir.Less, ir.Imm(0), unset)
		c.define(c.loaded(c.slotAt(header, index)))
	})
	c.define(c.constant(object.Nil))
}

func (c *translator) setIvarByTable(obj int, name *object.Symbol, value int) {
	header, index, other := c.findByShape(obj, ivarQuestion{name, true})
	c.branch(ir.At(header, object.HeaderFlags).Narrow(1), ir.AnyBits, ir.Imm(object.MaskUnwritable), other)
	c.branch(index, ir.NotBelow, ir.At(header, object.HeaderRoom).Narrow(1), other)
	c.move(ir.At(header, object.HeaderShape).Narrow(4), ir.At(ir.Temp, unsafe.Offsetof(shapeRow{}.next)).Narrow(4))
	for i := range c.vars { // any of them may be this object
		c.vars[i].shaped = false
	}
	c.overwrite(c.slotAt(header, index), value)
}
