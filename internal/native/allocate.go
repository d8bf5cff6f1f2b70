package native

import (
	"cmp"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A pool holds blank objects that Go has allocated, for native code to take.
type pool struct {
	left    int
	objects [32]*object.Header
	poolKey
	chars object.CharBatch
}

type poolKey struct {
	insn     insns.Opcode  // that uses it
	class    *object.Class // for opt_new
	capacity int           // for newarray and newhash
}

// pooledLength is the length of the longest Array that has a pool.
const pooledLength = 16

func (p *pool) refill() {
	for ; p.left < len(p.objects); p.left++ {
		switch p.insn {
		case insns.NewArray:
			p.objects[p.left] = &object.NewArrayBuffer(p.capacity).Header
		case insns.NewHash:
			p.objects[p.left] = &object.NewHash(p.capacity).Header
		case insns.SendForward:
			p.objects[p.left] = vm.NewForwarded()
		case insns.NewRange:
			p.objects[p.left] = &object.NewRange(object.Nil, object.Nil, false).Header
		case insns.PutString:
			p.objects[p.left] = &object.NewString(nil, charset.UTF8).Header
		case insns.OptAref:
			p.objects[p.left] = &p.chars.New(0, charset.USASCII).Header
		default:
			p.objects[p.left] = p.class.Allocator(p.class).Header()
		}
	}
}

func (c *translator) pool(key poolKey) *pool {
	p := c.tier.pools[key]
	if p == nil {
		p = &pool{poolKey: key}
		c.tier.pools[key] = p
	}
	return p
}

// take returns a blank object from a pool. If that is empty, Go refills it first.
func (c *translator) take(key poolKey) ir.Reg {
	p := c.pool(key)
	return c.takeFrom(func(to ir.Operand) { c.move(to, keep(c, p)) }, func(*vm.Thread, *vm.Frame) { p.refill() })
}

// takeArray returns an empty Array with room for as many elements as variable length says.
func (c *translator) takeArray(length int) ir.Reg {
	pools := new([pooledLength + 1]*pool)
	for i := range pools {
		pools[i] = c.pool(poolKey{insn: insns.NewArray, capacity: max(i, 2)})
	}
	n, read := c.loadBits(length), c.reader(length)
	if n.IsImm() && uint64(n.N) <= pooledLength {
		return c.take(pools[n.N].poolKey)
	}
	c.branch(n, ir.NotBelow, ir.Imm(pooledLength+1), c.detour())
	return c.takeFrom(func(to ir.Operand) {
		c.move(to, n)
		c.emit(ir.ShiftLeft, to, ir.Imm(3))
		c.emit(ir.Add, to, keep(c, pools))
		c.move(to, ir.At(to.Reg, 0))
	}, func(_ *vm.Thread, root *vm.Frame) { pools[read(root).Int()].refill() })
}

// reader returns what gets variable i at an exit.
func (c *translator) reader(i int) func(root *vm.Frame) Value {
	if own := c.unit.scope.code.FrameSize; i >= own {
		return func(root *vm.Frame) Value { return root.Scratch(i - own) }
	}
	return func(root *vm.Frame) Value { return root.At(int32(i) * vm.ValueSize) }
}

func (c *translator) takeFrom(locate func(to ir.Operand), refill func(*vm.Thread, *vm.Frame)) ir.Reg {
	obj, top := c.allocate(false), ir.In(ir.Temp)
	empty := c.retryAfter(refill)
	locate(ir.In(obj))
	c.move(top, ir.At(obj, poolLeft))
	c.add(ir.Instr{Op: ir.CountDown, A: top, Label: empty})
	c.move(ir.At(obj, poolLeft), top)
	c.emit(ir.ShiftLeft, top, ir.Imm(3))
	c.emit(ir.Add, top, ir.In(obj))
	c.move(ir.In(obj), ir.At(ir.Temp, poolObjects))
	c.barrier(ir.At(ir.Temp, poolObjects))
	c.move(ir.At(ir.Temp, poolObjects), ir.Imm(0))
	return obj
}

// retryAfter returns the label of code that has Go run refill, and comes back to
// the present point. Only the registers that variables hold survive that.
func (c *translator) retryAfter(refill func(*vm.Thread, *vm.Frame)) ir.Label {
	label, again := c.newLabel(), c.newLabel()
	c.outOfLine(label, func() {
		e := c.newExit(exitRefill)
		e.refill = refill
		c.takeExit(e)
		c.publish(&e.shortCut)
		var loaded uint64
		for i := range c.vars {
			for word, r := range [...]ir.Reg{c.vars[i].pointer, c.vars[i].bits} {
				if r != ir.NoReg && loaded>>r&1 == 0 {
					c.move(ir.In(r), c.home(i).Plus(int64(8*word)))
					loaded |= 1 << r
				}
			}
		}
		c.jump(again)
	})
	c.mark(again)
	return label
}

func newObject(header ir.Reg, class *object.Class) variable {
	return variable{form: formObject, dirty: true, pointer: header, class: class}
}

func (c *translator) optNew(o *vm.Op, recv int) {
	singletons := c.classesFor(recv)
	if len(singletons) == 0 || len(singletons) > 4 {
		c.callGo()
		return
	}
	try := func(singleton *object.Class, otherwise ir.Label) {
		c.testClass(recv, singleton, otherwise)
		found := c.method(singleton, c.site.Name)
		class, ok := singleton.Attached().AsClass()
		if !ok || !found.Builtin || found.Owner != c.t.Classes.Class || class.Allocator == nil {
			c.goTo(c.scope, o.Jump(o.C))
		} else if sample := class.Allocator(class); !sample.Is(object.KindClass) && !sample.Frozen() {
			obj := newObject(c.take(poolKey{insn: o.Insn, class: class}), class)
			obj.shaped, obj.shape, obj.writable = true, sample.Header().Shape(), sample.Header().Writable()
			c.vars[recv-1], c.vars[recv] = obj, obj
		} else {
			c.callGo()
		}
	}
	for _, singleton := range singletons[1:] {
		c.alternative(func(otherwise ir.Label) { try(singleton, otherwise) })
	}
	try(singletons[0], 0)
}

// storeAll stores variables in a row, in new memory whose address is in memory at data.
func (c *translator) storeAll(data ir.Operand, variables []int) {
	if len(variables) > 0 {
		c.move(ir.In(ir.Temp), data)
	}
	for at, i := range variables {
		c.store(ir.At(ir.Temp, uintptr(at)*uintptr(vm.ValueSize)), i)
	}
}

// arrayOf returns an Array of variables. If there are none, it has room for so many.
func (c *translator) arrayOf(elements []int, roomIfEmpty int) variable {
	array := c.take(poolKey{insn: insns.NewArray, capacity: cmp.Or(len(elements), roomIfEmpty)})
	c.move(ir.At(array, object.ArrayLength), ir.Imm(int64(len(elements))))
	c.storeAll(ir.At(array, object.ArrayData), elements)
	return newObject(array, c.t.Classes.Array)
}

func (c *translator) newRange(first int, exclusive bool) {
	c.testSort(first, sortInt, 0)
	c.testSort(first+1, sortInt, 0)
	r := c.take(poolKey{insn: insns.NewRange})
	c.store(ir.At(r, object.RangeBegin), first)
	c.store(ir.At(r, object.RangeEnd), first+1)
	if exclusive {
		c.move(ir.At(r, object.RangeExclusive).Narrow(1), ir.Imm(1))
	}
	c.define(newObject(r, c.t.Classes.Range))
}

// constructor translates the new of Array, and of a Struct or Data class that is given plain arguments.
func (c *translator) constructor(id vm.Intrinsic, singleton *object.Class) expansion {
	class, _ := singleton.Attached().AsClass()
	argc := int(c.site.Argc)
	switch {
	case class == nil || class.Allocator == nil || !c.builtin(class, idInitialize):
	case id != intrinsic.ArrayNew:
		sample, frozen := class.Allocator(class).Header(), id == intrinsic.DataNew
		if members := len(c.t.IvarSlots(sample)); argc == members || argc < members && !frozen {
			return func(c *translator, _ int) { c.newRecord(class, sample.Shape(), frozen) }
		}
	case class == c.t.Classes.Array && (argc == 1 || argc == 2) && c.argumentIs(sortInt):
		return (*translator).filledArray
	}
	return nil
}

func (c *translator) newRecord(class *object.Class, shape object.ShapeID, frozen bool) {
	obj := newObject(c.take(poolKey{insn: insns.OptNew, class: class}), class)
	c.storeAll(ir.At(obj.pointer, object.HeaderIvars), c.operandsOfCall())
	if frozen {
		c.emit(ir.Or, ir.At(obj.pointer, object.HeaderFlags).Narrow(1), ir.Imm(object.MaskFrozen))
	}
	obj.shaped, obj.shape = true, shape
	c.define(obj)
}

func (c *translator) filledArray(int) {
	length := c.integerArgument(0)
	array := c.takeArray(length)
	c.move(ir.At(array, object.ArrayLength), c.bitsOf(length))
	if c.site.Argc == 2 {
		left, again, done := c.fresh(c.bitsOf(length), false), c.newLabel(), c.newLabel()
		c.mark(again)
		c.add(ir.Instr{Op: ir.CountDown, A: left, Label: done})
		c.store(c.element(array, left), c.argument(1))
		c.jump(again)
		c.mark(done)
	}
	c.define(newObject(array, c.t.Classes.Array))
}
