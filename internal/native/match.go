package native

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/native/intrinsic"
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// The tests of a value's class, and the instructions of case.

// classOf returns the class of variable i, or nil if that is not known.
func (c *translator) classOf(i int) *object.Class {
	switch v := &c.vars[i]; {
	case v.form == formInt:
		return c.t.Classes.Integer
	case v.form == formFloat:
		return c.t.Classes.Float
	case v.form == formConstant && (v.value.IsImmediate() && !v.value.Is(object.KindBignum) || object.ExistingSingletonClass(*v.value) != nil):
		return c.t.ClassOf(*v.value) // any other object may yet get a singleton class
	default:
		return v.class
	}
}

// checkClass jumps to fail, or with no label misses, unless variable i is an instance of just class.
func (c *translator) checkClass(i int, class *object.Class, fail ir.Label) {
	if c.classOf(i) == class {
		return
	}
	pointer, classes := c.pointerOf(i), &c.t.Classes
	fail = c.orMiss(fail)
	for _, v := range [...]Value{object.Nil, object.False, object.True, object.Int(0), object.Float(0)} {
		if c.t.ClassOf(v) == class {
			c.branch(pointer, ir.NotEqual, addressOf(v.Header()), fail)
			if !v.Truthy() {
				c.move(ir.In(ir.Temp), c.bitsOf(i))
				c.branch(ir.In(ir.Temp), ir.NotEqual, ir.Imm(v.Int64()), fail)
			}
			return
		}
	}
	if !pointer.IsReg() {
		c.move(ir.In(ir.Temp), pointer)
		pointer = ir.In(ir.Temp)
	}
	if truthy, known := c.vars[i].truth(); !known || !truthy {
		c.branch(pointer, ir.Equal, ir.Imm(0), fail)
	}
	for kind := object.KindSymbol; kind != 0 && class != classes.BasicObject; kind++ {
		if c.t.KindClass(kind) == class {
			c.branch(ir.At(pointer.Reg, object.HeaderKind).Narrow(1), ir.NotEqual, ir.Imm(int64(kind)), fail)
			c.branch(ir.At(pointer.Reg, object.HeaderClass), ir.NotEqual, ir.Imm(0), fail)
			return
		}
	}
	c.branch(ir.At(pointer.Reg, object.HeaderClass), ir.NotEqual, keep(c, class), fail)
}

func (c *translator) assumeClass(i int, class *object.Class) {
	switch classes := &c.t.Classes; class {
	case classes.Integer:
		c.assume(i, formInt)
	case classes.Float:
		c.assume(i, formFloat)
	case classes.NilClass, classes.FalseClass:
	default:
		c.assume(i, formObject)
		c.learnOfObject(i, func(v *variable) { v.class = class })
	}
}

func (c *translator) testClass(i int, class *object.Class, fail ir.Label) {
	c.checkClass(i, class, fail)
	c.assumeClass(i, class)
}

// decideKind answers whether variable i is represented by kind.
func (c *translator) decideKind(i int, kinds ...object.Kind) {
	header := c.loadPointer(i)
	c.alternative(func(holds ir.Label) {
		falsy := c.newLabel()
		c.branch(ir.In(header), ir.Equal, ir.Imm(0), falsy)
		for _, kind := range kinds {
			c.branch(ir.At(header, object.HeaderKind).Narrow(1), ir.Equal, ir.Imm(int64(kind)), holds)
		}
		c.mark(falsy)
		c.answer(false)
	})
	c.answer(true)
}

// verdicts remembers which classes descend from one class, and which do not. That
// never changes. The key is what a header records: a class, or else a kind.
type verdicts struct {
	yes, no [1 << classHashBits]uintptr
	keep    [2 << classHashBits]*object.Class
}

func (v *verdicts) record(h *object.Header, descends bool) {
	key := uintptr(unsafe.Pointer(h.OwnClass()))
	if key == 0 {
		key = uintptr(h.Kind())
	}
	if at := hashOfClass(key); descends {
		v.yes[at], v.keep[2*at] = key, h.OwnClass()
	} else {
		v.no[at], v.keep[2*at+1] = key, h.OwnClass()
	}
}

func (c *translator) canDecideInstance(class *object.Class) bool {
	return !class.IsModule() && !class.IsSingleton() && class != c.t.Classes.FalseClass
}

// decideInstance answers whether variable i is an instance of class or a subclass.
func (c *translator) decideInstance(i int, class *object.Class) {
	classes, m := &c.t.Classes, c.t.VM
	if known := c.classOf(i); known != nil {
		c.answer(known.HasAncestor(class))
		return
	}
	switch class {
	case classes.NilClass:
		c.decideIdentity(i, object.Nil, ir.Equal)
		return
	case classes.Integer:
		c.decideKind(i, object.KindInteger, object.KindBignum)
		return
	}
	for _, kind := range [...]object.Kind{object.KindFloat, object.KindSymbol, object.KindString, object.KindArray, object.KindHash} {
		if m.KindClass(kind) == class {
			c.decideKind(i, kind)
			return
		}
	}
	table, read := c.tier.verdicts[class], c.reader(i)
	if table == nil {
		table = new(verdicts)
		c.tier.verdicts[class] = table
	}
	header, key := c.loadPointer(i), ir.In(c.allocate(false))
	c.alternative(func(yes ir.Label) {
		no, keyed := c.newLabel(), c.newLabel()
		if classes.NilClass.HasAncestor(class) {
			c.branch(ir.In(header), ir.Equal, ir.Imm(0), yes)
		} else {
			c.branch(ir.In(header), ir.Equal, ir.Imm(0), no)
		}
		unknown := c.retryAfter(func(_ *vm.Thread, root *vm.Frame) {
			table.record(read(root).Header(), m.ClassOf(read(root)).HasAncestor(class))
		})
		c.move(ir.In(ir.Temp), c.pointerOf(i))
		c.move(key, ir.At(ir.Temp, object.HeaderClass))
		c.branch(key, ir.NotEqual, ir.Imm(0), keyed)
		c.move(key, ir.At(ir.Temp, object.HeaderKind).Narrow(1))
		c.mark(keyed)
		c.classRow(ir.In(ir.Temp), keep(c, table), key, 3)
		c.branch(key, ir.Equal, ir.At(ir.Temp, unsafe.Offsetof(table.yes)), yes)
		c.branch(key, ir.NotEqual, ir.At(ir.Temp, unsafe.Offsetof(table.no)), unknown)
		c.mark(no)
		c.answer(false)
	})
	c.answer(true)
}

// checkMatch translates a pattern that is a class or a simple literal, and reports whether it could.
func (c *translator) checkMatch(target, pattern int) bool {
	if c.vars[pattern].form != formConstant {
		return false
	}
	v := *c.vars[pattern].value
	switch class, isClass := v.AsClass(); {
	case isClass && c.classOf(pattern) != nil && c.canDecideInstance(class) && c.declares(c.classOf(pattern), idCaseEqual, intrinsic.ModuleCaseEqual):
		c.decideInstance(target, class)
	case c.t.Redefined(insns.OptCaseDispatch) || c.t.Redefined(insns.OptEq):
		return false
	case v.Is(object.KindSymbol) || !v.Truthy() || v == object.True:
		c.decideSame(target, pattern, ir.Equal)
	case v.IsInt():
		c.testSort(target, sortInt, 0)
		c.decide(c.loadBits(target), ir.Equal, c.loadBits(pattern))
	default:
		return false
	}
	return true
}

type clause struct {
	key    int64
	target *vm.Op
}

// dispatchCase goes straight to the clause for an Integer, a Symbol or a String. For any
// other subject, Go finds the position of the clause's first op.
func (c *translator) dispatchCase(o *vm.Op, subject int) {
	table, code := (*vm.CaseTable)(o.Data), c.scope.code
	var clauses []clause
	var key ir.Operand
	switch integer := c.note.pairs == pairOf(sortInt, sortObject); {
	case !c.note.unpredictable && (integer || c.note.pairs == pairOf(sortSymbol, sortObject)):
		for literal, i := range table.Clauses.All() {
			if integer && literal.IsInt() {
				clauses = append(clauses, clause{literal.Int64(), table.Targets[i.Int()]})
			} else if !integer && literal.Is(object.KindSymbol) {
				clauses = append(clauses, clause{int64(literal.Address()), table.Targets[i.Int()]})
			}
		}
		if integer {
			c.testSort(subject, sortInt, 0)
			key = c.loadBits(subject)
		} else {
			c.testSort(subject, sortSymbol, 0)
			key = ir.In(c.loadPointer(subject))
		}
	case !c.note.unpredictable && c.note.pairs == pairOf(sortString, sortObject):
		for _, i := range table.Clauses.All() {
			clauses = append(clauses, clause{i.Int64(), table.Targets[i.Int()]})
		}
		c.testSort(subject, sortString, 0)
		key = ir.In(c.allocate(false))
		absent := c.newLabel()
		c.lookForText(key, keep(c, table.Clauses), c.pointerOf(subject))
		c.guard(key, ir.NotEqual, ir.Imm(textUnsure))
		c.move(ir.In(ir.Temp), key)
		c.move(key, ir.Imm(-1))
		c.branch(ir.In(ir.Temp), ir.Equal, ir.Imm(textAbsent), absent)
		c.move(key, ir.At(ir.Temp, object.EntryValue+8))
		c.mark(absent)
	default:
		key = ir.In(c.use(c.performLeaf().bits))
		for _, target := range append(slices.Clip(table.Targets), o.Next()) {
			clauses = append(clauses, clause{int64(code.IndexOf(target)), target})
		}
	}
	slices.SortFunc(clauses, func(a, b clause) int { return cmp.Compare(a.key, b.key) })
	clauses = slices.Compact(clauses)

	targets, labels := []*vm.Op{o.Jump(o.C)}, map[*vm.Op]ir.Label{o.Jump(o.C): c.newLabel()}
	for _, clause := range clauses {
		if labels[clause.target] == 0 {
			targets, labels[clause.target] = append(targets, clause.target), c.newLabel()
		}
	}
	c.search(key, clauses, labels, labels[targets[0]])
	vars := c.vars
	for _, target := range targets {
		c.mark(labels[target])
		c.vars = slices.Clone(vars)
		c.goTo(c.scope, target)
	}
}

// search jumps to the label of the clause for key: through a table where the keys are dense, and otherwise by halving.
func (c *translator) search(key ir.Operand, clauses []clause, labels map[*vm.Op]ir.Label, none ir.Label) {
	switch n := len(clauses); {
	case n >= 8 && uint64(clauses[n-1].key-clauses[0].key) < uint64(8*n):
		first, span := clauses[0].key, clauses[n-1].key-clauses[0].key+1
		c.move(ir.In(ir.Temp), key)
		c.emit(ir.Sub, ir.In(ir.Temp), ir.Imm(first))
		c.branch(ir.In(ir.Temp), ir.NotBelow, ir.Imm(span), none)
		c.emit(ir.Switch, ir.In(ir.Temp), ir.Operand{})
		for i := range span {
			if clauses[0].key == first+i {
				c.jump(labels[clauses[0].target])
				clauses = clauses[1:]
			} else {
				c.jump(none)
			}
		}
	case n > 5:
		upper := c.newLabel()
		c.branch(key, ir.GreaterOrEqual, ir.Imm(clauses[n/2].key), upper)
		c.search(key, clauses[:n/2], labels, none)
		c.mark(upper)
		c.search(key, clauses[n/2:], labels, none)
	default:
		for _, clause := range clauses {
			c.branch(key, ir.Equal, ir.Imm(clause.key), labels[clause.target])
		}
		c.jump(none)
	}
}
