package collection

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Set keeps its elements as the keys of a table.
type Set struct {
	object.Header
	table object.Hash
}

var setType = object.NewType[Set]()

// AsSet returns the Set that v is, if it is one.
func AsSet(v Value) (*Set, bool) { return setType.Of(v) }

// Table returns the Hash whose keys are the elements. Ruby code must not see it.
func (s *Set) Table() *object.Hash { return &s.table }

func installSet(m *vm.VM) {
	class := m.DefineClass("Set", m.Classes.Object)
	class.Include(m.Classes.Enumerable)
	vm.Represent(m, setType, class)
	m.Methods(class, defineSet)
	classState.Of(m).set = class
	class.DeferConstants(func() { defineSetConstants(m, class) })
}

func defineSet(c *vm.Methods) {
	const many = vm.Unlimited
	c.Singleton().Define("[]", vm.Ranged(0, many, setLiteral))
	c.Singleton().Private("inherited", vm.Fixed1(setInherited))
	c.Private("initialize", vm.Ranged(0, 1, setInitialize))
	c.Private("initialize_copy", vm.Fixed1(setInitializeCopy))

	c.Define("&", vm.Fixed1(setIntersection), "intersection")
	c.Define("-", vm.Fixed1(setDifference), "difference")
	c.Define("<=>", vm.Fixed1(setCompare))
	c.Define("==", vm.Fixed1(setEqual), "eql?")
	c.Define("^", vm.Fixed1(setXor))
	c.Define("add", vm.Fixed1(setAdd).Leaf(), "<<")
	c.Define("add?", vm.Fixed1(setAddNew).Leaf())
	c.Define("classify", vm.Fixed0(setClassify))
	c.Define("clear", vm.Fixed0(setClear))
	c.Define("collect!", vm.Fixed0(setMapBang), "map!")
	c.Define("compare_by_identity", vm.Fixed0(setCompareByIdentity))
	c.Define("compare_by_identity?", vm.Fixed0(setIsByIdentity))
	c.Define("delete", vm.Fixed1(setDelete).Leaf())
	c.Define("delete?", vm.Fixed1(setDeletePresent))
	c.Define("delete_if", vm.Fixed0(setDeleteIf))
	c.Define("disjoint?", vm.Fixed1(setDisjoint))
	c.Define("divide", vm.Fixed0(setDivide))
	c.Define("each", vm.Fixed0(setEach))
	c.Define("empty?", vm.Fixed0(setEmpty).Leaf())
	c.Define("flatten", vm.Fixed0(setFlatten))
	c.Define("flatten!", vm.Fixed0(setFlattenBang))
	c.Define("hash", vm.Fixed0(setHash))
	c.Define("include?", vm.Fixed1(setInclude).Leaf(), "member?", "===")
	c.Define("inspect", vm.Fixed0(setInspect), "to_s")
	c.Define("intersect?", vm.Fixed1(setIntersects))
	c.Define("join", vm.Ranged(0, 1, setJoin))
	c.Define("keep_if", vm.Fixed0(setKeepIf))
	c.Define("merge", vm.WithKeywords(0, many, setMerge))
	c.Define("proper_subset?", vm.Fixed1(setProperSubset), "<")
	c.Define("proper_superset?", vm.Fixed1(setProperSuperset), ">")
	c.Define("reject!", vm.Fixed0(setRejectBang))
	c.Define("replace", vm.Fixed1(setReplace))
	c.Define("reset", vm.Fixed0(setReset))
	c.Define("select!", vm.Fixed0(setSelectBang), "filter!")
	c.Define("size", vm.Fixed0(setLength).Leaf(), "length")
	c.Define("subset?", vm.Fixed1(setSubset), "<=")
	c.Define("subtract", vm.Fixed1(setSubtract))
	c.Define("superset?", vm.Fixed1(setSuperset), ">=")
	c.Define("to_a", vm.Fixed0(setToA).Leaf())
	c.Define("to_set", vm.Ranged(0, many, setToSet))
	c.Define("|", vm.Fixed1(setUnion), "+", "union")
}

// sibling returns an empty Set of the class of s.
func (s *Set) sibling(t *vm.Thread) *Set { return setType.New(t.RealClassOf(s.Value())) }

var idDup = object.Intern("dup")

func (s *Set) dup(t *vm.Thread) (*Set, error) {
	if s.OwnClass() == nil && s.Shape() == 0 {
		dup := setType.New(nil)
		dup.table.Replace(&s.table)
		return dup, nil
	}
	v, err := t.Call(s.Value(), idDup)
	if err != nil {
		return nil, err
	}
	return expectSet(t, v)
}

func expectSet(t *vm.Thread, v Value) (*Set, error) {
	if s, ok := AsSet(v); ok {
		return s, nil
	}
	return nil, t.ArgumentError("value must be a set")
}

func (s *Set) has(t *vm.Thread, v Value) (bool, error) {
	_, found, err := s.table.Get(t, v)
	return found, err
}

func (s *Set) add(t *vm.Thread, v Value) (added bool, err error) {
	if err := t.CheckFrozen(s.Value()); err != nil {
		return false, err
	}
	if !s.table.Iterating() {
		_, added, err = s.table.Insert(t, v)
		return added, err
	}
	if found, err := s.has(t, v); found || err != nil {
		return false, err
	}
	return false, t.RuntimeError("can't add a new item into set during iteration")
}

func (s *Set) remove(t *vm.Thread, v Value) (removed bool, err error) {
	if err = t.CheckFrozen(s.Value()); err == nil {
		_, removed, err = s.table.Delete(t, v)
	}
	return removed, err
}

// eachElement visits the elements of a Set, an Array or anything enumerable.
func eachElement(t *vm.Thread, from Value, visit func(Value) error) (err error) {
	if s, ok := AsSet(from); ok {
		return s.walk(t, visit)
	}
	if a, ok := from.AsArray(); ok {
		for i := 0; i < a.Len() && err == nil; i++ {
			err = visit(a.At(i))
		}
		return err
	}
	method, err := entryMethod(t, from)
	if err == nil {
		_, err = t.Iterate(from, method, func(_ *vm.Thread, args []Value) (Value, error) { return object.Nil, visit(vm.Arg(args, 0)) })
	}
	return err
}

func entryMethod(t *vm.Thread, from Value) (*object.Symbol, error) {
	for _, name := range [...]*object.Symbol{idEachEntry, idEach} {
		if ok, err := t.RespondTo(from, name, false); ok || err != nil {
			return name, err
		}
	}
	return nil, t.ArgumentError("value must be enumerable")
}

func (s *Set) merge(t *vm.Thread, from Value) error {
	return eachElement(t, from, func(v Value) error { return s.put(t, v) })
}

func setLiteral(t *vm.Thread, class *object.Class, args []Value) (Value, error) {
	s := setType.New(class)
	for _, v := range args {
		if _, err := s.add(t, v); err != nil {
			return object.Nil, err
		}
	}
	return s.Value(), nil
}

func setInitialize(t *vm.Thread, self *Set, args []Value) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil || vm.Arg(args, 0).IsNil() {
		return self.Value(), err
	}
	if a, ok := args[0].AsArray(); ok {
		self.table.Grow(min(a.Len(), 1024))
	}
	return self.Value(), eachElement(t, args[0], func(v Value) error {
		v, err := yieldIfBlock(t, v)
		if err != nil {
			return err
		}
		return self.put(t, v)
	})
}

func setInitializeCopy(t *vm.Thread, self *Set, original Value) (Value, error) {
	other, err := expectSet(t, original)
	if err == nil && other != self {
		if err = self.checkReplaceable(t); err == nil {
			self.table.Replace(&other.table)
		}
	}
	return self.Value(), err
}

func (s *Set) checkReplaceable(t *vm.Thread) error {
	if s.table.Iterating() && !s.Frozen() {
		return t.RuntimeError("cannot replace set during iteration")
	}
	return t.CheckFrozen(s.Value())
}

func setReplace(t *vm.Thread, self *Set, from Value) (Value, error) {
	if _, ok := AsSet(from); ok {
		return setInitializeCopy(t, self, from)
	}
	err := self.checkReplaceable(t)
	if err == nil {
		_, err = entryMethod(t, from)
	}
	if err != nil {
		return object.Nil, err
	}
	self.table.Clear()
	return self.Value(), self.merge(t, from)
}

func enumToSet(t *vm.Thread, self Value, args []Value) (Value, error) {
	class := classState.Of(t.VM).set.Value()
	if len(args) > 0 {
		if err := t.Warn("passing arguments to Enumerable#to_set is deprecated"); err != nil {
			return object.Nil, err
		}
		class, args = args[0], args[1:]
	}
	return t.CallWith(class, idNew, vm.Args{Values: append([]Value{self}, args...), Block: t.Block()})
}

func setToSet(t *vm.Thread, self *Set, args []Value) (Value, error) {
	if len(args) == 0 && !t.BlockGiven() && t.RealClassOf(self.Value()) == classState.Of(t.VM).set {
		return self.Value(), nil
	}
	return enumToSet(t, self.Value(), args)
}

func setToA(_ *vm.Thread, self *Set) (Value, error)          { return keyList(&self.table).Value(), nil }
func setLength(t *vm.Thread, self *Set) (Value, error)       { return hashLength(t, &self.table) }
func setEmpty(t *vm.Thread, self *Set) (Value, error)        { return hashEmpty(t, &self.table) }
func setIsByIdentity(t *vm.Thread, self *Set) (Value, error) { return hashIsByIdentity(t, &self.table) }

func setHash(t *vm.Thread, self *Set) (Value, error) {
	return hashEntries(t, self.Value(), seedSet, &self.table)
}

func setInclude(t *vm.Thread, self *Set, v Value) (Value, error) { return boolOr(self.has(t, v)) }

func setAdd(t *vm.Thread, self *Set, v Value) (Value, error) {
	_, err := self.add(t, v)
	return self.Value(), err
}

func setDelete(t *vm.Thread, self *Set, v Value) (Value, error) {
	_, err := self.remove(t, v)
	return self.Value(), err
}

func setAddNew(t *vm.Thread, self *Set, v Value) (Value, error) {
	return self.ifChanged(t, v, false, self.put)
}

func setDeletePresent(t *vm.Thread, self *Set, v Value) (Value, error) {
	return self.ifChanged(t, v, true, self.drop)
}

// ifChanged returns s if change, which needs v to be present or not, has anything to do. Otherwise it returns nil.
func (s *Set) ifChanged(t *vm.Thread, v Value, present bool, change func(*vm.Thread, Value) error) (Value, error) {
	if s.overrides(t, idInclude) {
		if found, err := s.holds(t, v); found != present || err != nil {
			return object.Nil, err
		}
		return s.Value(), change(t, v)
	}
	before := s.table.Len()
	if err := change(t, v); err != nil || s.table.Len() == before {
		return object.Nil, err
	}
	return s.Value(), nil
}

func setClear(t *vm.Thread, self *Set) (Value, error) {
	err := t.CheckFrozen(self.Value())
	if err == nil {
		self.table.Clear()
	}
	return self.Value(), err
}

func setCompareByIdentity(t *vm.Thread, self *Set) (Value, error) {
	return self.Value(), compareByIdentity(t, self.Value(), &self.table)
}

func setReset(t *vm.Thread, self *Set) (Value, error) {
	if self.table.Iterating() {
		return object.Nil, t.RuntimeError("reset during iteration")
	}
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	return self.Value(), self.table.Rehash(t)
}

func setMerge(t *vm.Thread, self *Set, others []Value, keywords *object.Hash) (Value, error) {
	err := t.CheckFrozen(self.Value())
	if keywords != nil {
		err = t.ArgumentError("no keywords accepted")
	} else if self.table.Iterating() {
		err = t.RuntimeError("cannot add to set during iteration")
	}
	for i := 0; i < len(others) && err == nil; i++ {
		err = self.merge(t, others[i])
	}
	return self.Value(), err
}

func setSubtract(t *vm.Thread, self *Set, from Value) (Value, error) {
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	return self.Value(), eachElement(t, from, func(v Value) error { return self.drop(t, v) })
}

func setEach(t *vm.Thread, self *Set) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(ownSize)
	}
	return self.Value(), yieldKeys(t, &self.table)
}

func setMapBang(t *vm.Thread, self *Set) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(ownSize)
	}
	if err := t.CheckFrozen(self.Value()); err != nil {
		return object.Nil, err
	}
	mapped := self.sibling(t)
	if _, err := setInitialize(t, mapped, []Value{self.Value()}); err != nil {
		return object.Nil, err
	}
	return setInitializeCopy(t, self, mapped.Value())
}

func setSelectBang(t *vm.Thread, self *Set) (Value, error) { return self.filter(t, true, object.Nil) }
func setKeepIf(t *vm.Thread, self *Set) (Value, error)     { return self.filter(t, true, self.Value()) }
func setRejectBang(t *vm.Thread, self *Set) (Value, error) { return self.filter(t, false, object.Nil) }
func setDeleteIf(t *vm.Thread, self *Set) (Value, error)   { return self.filter(t, false, self.Value()) }

func (s *Set) filter(t *vm.Thread, keep bool, unchanged Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(ownSize)
	}
	if s.overrides(t, idEach) {
		return s.filterThroughEach(t, keep, unchanged)
	}
	return deleteEntries(t, s.Value(), &s.table, unchanged, func(v, _ Value) (bool, error) {
		verdict, err := t.Yield(v)
		return verdict.Truthy() != keep, err
	})
}

func setJoin(t *vm.Thread, self *Set, args []Value) (Value, error) {
	return arrayJoin(t, keyList(&self.table), args)
}

func setInspect(t *vm.Thread, self *Set) (Value, error) {
	return self.describe(t, t.ClassName(self.Value())+"[", "]")
}

func (s *Set) describe(t *vm.Thread, opening, closing string) (Value, error) {
	return describe(t, s.Value(), func(d *description, recursive bool) {
		if d.literal(opening); recursive {
			d.literal("...")
		} else {
			d.list(keyList(&s.table))
		}
		d.literal(closing)
	})
}
