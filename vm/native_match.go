package vm

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm/internal/jit"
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
func (c *translator) checkClass(i int, class *object.Class, fail jit.Label) {
	if c.classOf(i) == class {
		return
	}
	l, pointer, classes := layout(), c.pointerOf(i), &c.t.Classes
	fail = c.orMiss(fail)
	for _, v := range [...]Value{object.Nil, object.False, object.True, object.Int(0), object.Float(0)} {
		if c.t.ClassOf(v) == class {
			if c.branch(pointer, jit.NotEqual, addressOf(v.Header()), fail); !v.Truthy() {
				c.move(jit.In(jit.Temp), c.bitsOf(i))
				c.branch(jit.In(jit.Temp), jit.NotEqual, jit.Imm(v.Int64()), fail)
			}
			return
		}
	}
	if !pointer.IsReg() {
		c.move(jit.In(jit.Temp), pointer)
		pointer = jit.In(jit.Temp)
	}
	if truthy, known := c.vars[i].truth(); !known || !truthy {
		c.branch(pointer, jit.Equal, jit.Imm(0), fail)
	}
	for kind := object.KindSymbol; kind != 0 && class != classes.BasicObject; kind++ {
		if c.t.KindClass(kind) == class {
			c.branch(jit.At(pointer.Reg, l.kind).Narrow(1), jit.NotEqual, jit.Imm(int64(kind)), fail)
			c.branch(jit.At(pointer.Reg, l.class), jit.NotEqual, jit.Imm(0), fail)
			return
		}
	}
	c.branch(jit.At(pointer.Reg, l.class), jit.NotEqual, keep(c, class), fail)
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

func (c *translator) testClass(i int, class *object.Class, fail jit.Label) {
	c.checkClass(i, class, fail)
	c.assumeClass(i, class)
}

// decideKind answers whether variable i is represented by kind.
func (c *translator) decideKind(i int, kinds ...object.Kind) {
	header := c.loadPointer(i)
	c.alternative(func(holds jit.Label) {
		falsy := c.newLabel()
		c.branch(jit.In(header), jit.Equal, jit.Imm(0), falsy)
		for _, kind := range kinds {
			c.branch(jit.At(header, layout().kind).Narrow(1), jit.Equal, jit.Imm(int64(kind)), holds)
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
		c.decideIdentity(i, object.Nil, jit.Equal)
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
	table, read := m.native.verdicts[class], c.reader(i)
	if table == nil {
		table = new(verdicts)
		m.native.verdicts[class] = table
	}
	header, key := c.loadPointer(i), jit.In(c.allocate(false))
	c.alternative(func(yes jit.Label) {
		no, keyed := c.newLabel(), c.newLabel()
		if classes.NilClass.HasAncestor(class) {
			c.branch(jit.In(header), jit.Equal, jit.Imm(0), yes)
		} else {
			c.branch(jit.In(header), jit.Equal, jit.Imm(0), no)
		}
		unknown := c.retryAfter(func(root *frame) { table.record(read(root).Header(), m.ClassOf(read(root)).HasAncestor(class)) })
		c.move(jit.In(jit.Temp), c.pointerOf(i))
		c.move(key, jit.At(jit.Temp, layout().class))
		c.branch(key, jit.NotEqual, jit.Imm(0), keyed)
		c.move(key, jit.At(jit.Temp, layout().kind).Narrow(1))
		c.mark(keyed)
		c.classRow(keep(c, table), key)
		c.branch(key, jit.Equal, jit.At(jit.Temp, unsafe.Offsetof(table.yes)), yes)
		c.branch(key, jit.NotEqual, jit.At(jit.Temp, unsafe.Offsetof(table.no)), unknown)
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
	case isClass && c.classOf(pattern) != nil && c.canDecideInstance(class) && c.builtin(c.classOf(pattern), idCaseEqual) && c.method(c.classOf(pattern), idCaseEqual).Owner == c.t.Classes.Module:
		c.decideInstance(target, class)
	case c.t.redefined[insns.OptCaseDispatch]|c.t.redefined[insns.OptEq] != 0:
		return false
	case v.Is(object.KindSymbol) || !v.Truthy() || v == object.True:
		c.decideSame(target, pattern, jit.Equal)
	case v.IsInt():
		c.testSort(target, sortInt, 0)
		c.decide(c.loadBits(target), jit.Equal, c.loadBits(pattern))
	default:
		return false
	}
	return true
}

type clause struct {
	key    int64
	target *op
}

// dispatchCase goes straight to the clause for an Integer or a Symbol. For any
// other subject, Go finds the position of the clause's first op.
func (c *translator) dispatchCase(o *op, subject int) {
	table, code := (*caseTable)(o.data), c.scope.code
	var clauses []clause
	var key jit.Operand
	switch integer := c.note.pairs == pairOf(sortInt, sortObject); {
	case !c.note.unpredictable && (integer || c.note.pairs == pairOf(sortSymbol, sortObject)):
		for literal, i := range table.clauses.All() {
			if integer && literal.IsInt() {
				clauses = append(clauses, clause{literal.Int64(), table.targets[i.Int()]})
			} else if !integer && literal.Is(object.KindSymbol) {
				clauses = append(clauses, clause{int64(literal.Address()), table.targets[i.Int()]})
			}
		}
		if integer {
			c.testSort(subject, sortInt, 0)
			key = c.loadBits(subject)
		} else {
			c.testSort(subject, sortSymbol, 0)
			key = jit.In(c.loadPointer(subject))
		}
	default:
		key = jit.In(c.use(c.callLeaf().bits))
		for _, target := range append(slices.Clip(table.targets), o.next()) {
			clauses = append(clauses, clause{int64(code.indexOf(target)), target})
		}
	}
	slices.SortFunc(clauses, func(a, b clause) int { return cmp.Compare(a.key, b.key) })
	clauses = slices.Compact(clauses)

	targets, labels := []*op{o.jump(o.c)}, map[*op]jit.Label{o.jump(o.c): c.newLabel()}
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
func (c *translator) search(key jit.Operand, clauses []clause, labels map[*op]jit.Label, none jit.Label) {
	switch n := len(clauses); {
	case n >= 8 && uint64(clauses[n-1].key-clauses[0].key) < uint64(8*n):
		first, span := clauses[0].key, clauses[n-1].key-clauses[0].key+1
		c.move(jit.In(jit.Temp), key)
		c.emit(jit.Sub, jit.In(jit.Temp), jit.Imm(first))
		c.branch(jit.In(jit.Temp), jit.NotBelow, jit.Imm(span), none)
		c.emit(jit.Switch, jit.In(jit.Temp), jit.Operand{})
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
		c.branch(key, jit.GreaterOrEqual, jit.Imm(clauses[n/2].key), upper)
		c.search(key, clauses[:n/2], labels, none)
		c.mark(upper)
		c.search(key, clauses[n/2:], labels, none)
	default:
		for _, clause := range clauses {
			c.branch(key, jit.Equal, jit.Imm(clause.key), labels[clause.target])
		}
		c.jump(none)
	}
}
