package vm

import (
	"slices"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm/internal/jit"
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
	capacity int           // for newarray
}

// pooledLength is the length of the longest Array that has a pool.
const pooledLength = 16

func (p *pool) refill() {
	for ; p.left < len(p.objects); p.left++ {
		switch p.insn {
		case insns.NewArray:
			p.objects[p.left] = &object.NewArrayBuffer(p.capacity).Header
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
	p := c.t.native.pools[key]
	if p == nil {
		p = &pool{poolKey: key}
		c.t.native.pools[key] = p
	}
	return p
}

// take returns a blank object from a pool. If that is empty, Go refills it first.
func (c *translator) take(key poolKey) jit.Reg {
	p := c.pool(key)
	return c.takeFrom(func(to jit.Operand) { c.move(to, keep(c, p)) }, func(*frame) { p.refill() })
}

// takeArray returns an empty Array with room for as many elements as variable length says.
func (c *translator) takeArray(length int) jit.Reg {
	pools := new([pooledLength + 1]*pool)
	for i := range pools {
		pools[i] = c.pool(poolKey{insn: insns.NewArray, capacity: max(i, 2)})
	}
	n, read := c.loadBits(length), c.reader(length)
	if n.IsImm() && uint64(n.N) <= pooledLength {
		return c.take(pools[n.N].poolKey)
	}
	c.branch(n, jit.NotBelow, jit.Imm(pooledLength+1), c.detour())
	return c.takeFrom(func(to jit.Operand) {
		c.move(to, n)
		c.emit(jit.ShiftLeft, to, jit.Imm(3))
		c.emit(jit.Add, to, keep(c, pools))
		c.move(to, jit.At(to.Reg, 0))
	}, func(root *frame) { pools[read(root).Int()].refill() })
}

// reader returns what gets variable i at an exit.
func (c *translator) reader(i int) func(root *frame) Value {
	if own := c.unit.scope.code.frameSize; i >= own {
		return func(root *frame) Value { return root.scratch[i-own] }
	}
	return func(root *frame) Value { return *slot(root.slots, int32(i)*valueSize) }
}

func (c *translator) takeFrom(locate func(to jit.Operand), refill func(*frame)) jit.Reg {
	obj, top := c.allocate(false), jit.In(jit.Temp)
	empty := c.retryAfter(refill)
	locate(jit.In(obj))
	c.move(top, jit.At(obj, poolLeft))
	c.add(jit.Instr{Op: jit.CountDown, A: top, Label: empty})
	c.move(jit.At(obj, poolLeft), top)
	c.emit(jit.ShiftLeft, top, jit.Imm(3))
	c.emit(jit.Add, top, jit.In(obj))
	c.move(jit.In(obj), jit.At(jit.Temp, poolObjects))
	c.move(jit.At(jit.Temp, poolObjects), jit.Imm(0))
	return obj
}

// retryAfter returns the label of code that has Go run refill, and comes back to
// the present point. Only the registers that variables hold survive that.
func (c *translator) retryAfter(refill func(root *frame)) jit.Label {
	label, again := c.newLabel(), c.newLabel()
	pinned, hot, vars := c.pinned, c.out, slices.Clone(c.vars)
	c.out = c.cold
	c.mark(label)
	c.storeDirty()
	e := c.newExit(exitRefill)
	e.refill = refill
	c.exitWith(e)
	c.publish(&e.shortCut)
	c.move(jit.In(jit.Scratch), jit.At(jit.Frame, frameScratch))
	for i, v := range vars {
		if v.pointer != jit.NoReg {
			c.move(jit.In(v.pointer), c.home(i))
		}
		if v.bits != jit.NoReg {
			c.move(jit.In(v.bits), c.home(i).Plus(8))
		}
	}
	c.jump(again)
	c.cold, c.out, c.pinned = c.out, hot, pinned
	c.mark(again)
	return label
}

func newObject(header jit.Reg, class *object.Class) variable {
	return variable{form: formObject, dirty: true, pointer: header, class: class}
}

func (c *translator) optNew(o *op, recv int) {
	caches := c.cachesFor(c.site, recv)
	if len(caches) != 1 {
		c.callGo()
		return
	}
	found := caches[0].found
	c.testClass(recv, caches[0].class, 0)
	c.relies = append(c.relies, found)
	class, ok := caches[0].class.Attached().AsClass()
	if !ok || !found.Builtin || found.Owner != c.t.Classes.Class || class.Allocator == nil {
		c.goTo(c.scope, o.jump(o.c))
	} else if sample := class.Allocator(class); !sample.Is(object.KindClass) && !sample.Frozen() {
		obj := newObject(c.take(poolKey{insn: o.insn, class: class}), class)
		obj.shaped, obj.shape, obj.writable = true, sample.Header().Shape(), sample.Header().Writable()
		c.vars[recv-1], c.vars[recv] = obj, obj
	} else {
		c.callGo()
	}
}

func (c *translator) newArray(first, n int) variable {
	elements := make([]int, n)
	for i := range elements {
		elements[i] = first + i
	}
	return c.arrayOf(elements)
}

func (c *translator) arrayOf(elements []int) variable {
	capacity := len(elements)
	if capacity == 0 { // it will be pushed to
		capacity = 4
	}
	array := c.take(poolKey{insn: insns.NewArray, capacity: max(capacity, 2)})
	c.move(jit.At(array, layout().length), jit.Imm(int64(len(elements))))
	c.move(jit.In(jit.Temp), jit.At(array, layout().data))
	for i, element := range elements {
		c.store(jit.At(jit.Temp, uintptr(i)*uintptr(valueSize)), element)
	}
	return newObject(array, c.t.Classes.Array)
}

func (c *translator) newRange(first int, exclusive bool) {
	c.testSort(first, sortInt, 0)
	c.testSort(first+1, sortInt, 0)
	r := c.take(poolKey{insn: insns.NewRange})
	c.store(jit.At(r, rangeBegin), first)
	c.store(jit.At(r, rangeEnd), first+1)
	if exclusive {
		c.move(jit.At(r, rangeExclusive).Narrow(1), jit.Imm(1))
	}
	c.define(newObject(r, c.t.Classes.Range))
}

var idKeywordInit = object.Intern("keyword_init?")

// constructor translates the new of Array, and of a Struct or Data class that is given plain arguments.
func (c *translator) constructor(cache *callCache) intrinsic {
	class, _ := cache.class.Attached().AsClass()
	argc := int(c.site.argc)
	switch {
	case class == nil || class.Allocator == nil || !c.builtin(class, idInitialize):
	case class == c.t.Classes.Array && (argc == 1 || argc == 2) && c.argumentIs(sortInt):
		return (*translator).filledArray
	case c.t.isRecordClass(class):
		sample, frozen := class.Allocator(class).Header(), true
		members := len(c.t.IvarSlots(sample))
		if question := cache.method.Owner.OwnMethod(idKeywordInit); class.HasAncestor(c.t.builtins["Struct"]) {
			if question == nil || !question.Builtin {
				return nil
			} else if byKeywords, _ := question.Def.Body.(*CFunc).invoke(c.t, class.Value(), nil); byKeywords.Truthy() {
				return nil
			}
			frozen = false
		}
		if argc == members || argc < members && !frozen {
			return func(c *translator, _ int) { c.newRecord(class, sample.Shape(), frozen) }
		}
	}
	return nil
}

// isRecordClass reports whether Struct.new or Data.define has made class or a superclass.
func (m *VM) isRecordClass(class *object.Class) bool {
	for super := class.Superclass(); super != nil; super = super.Superclass() {
		if super == m.builtins["Struct"] || super == m.builtins["Data"] {
			return true
		}
	}
	return false
}

func (c *translator) newRecord(class *object.Class, shape object.ShapeID, frozen bool) {
	l, obj := layout(), newObject(c.take(poolKey{insn: insns.OptNew, class: class}), class)
	c.move(jit.In(jit.Temp), jit.At(obj.pointer, l.ivars))
	for i := range c.site.argc {
		c.store(jit.At(jit.Temp, uintptr(i*valueSize)), c.argument(i))
	}
	if frozen {
		c.emit(jit.Or, jit.At(obj.pointer, l.flags).Narrow(1), jit.Imm(l.frozen))
	}
	obj.shaped, obj.shape = true, shape
	c.define(obj)
}

func (c *translator) filledArray(int) {
	length := c.integerArgument(0)
	array := c.takeArray(length)
	c.move(jit.At(array, layout().length), c.bitsOf(length))
	if c.site.argc == 2 {
		left, again, done := c.fresh(c.bitsOf(length), false), c.newLabel(), c.newLabel()
		c.mark(again)
		c.add(jit.Instr{Op: jit.CountDown, A: left, Label: done})
		c.store(c.element(array, left), c.argument(1))
		c.jump(again)
		c.mark(done)
	}
	c.define(newObject(array, c.t.Classes.Array))
}
