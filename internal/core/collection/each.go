package collection

import (
	"errors"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// item is what one turn of an each yields: nearly always one value, but perhaps
// none or several.
type item struct {
	one  Value   // Undef until many has been packed
	many []Value // nil for exactly one value; good only during that turn
}

func itemOf(args []Value) item {
	switch len(args) {
	case 0:
		return item{many: []Value{}}
	case 1:
		return item{one: args[0]}
	}
	return item{object.Undef, args}
}

// value returns the item as one object: several values make an Array, and none make nil.
func (it *item) value() Value {
	if it.one.IsUndef() {
		it.one = object.NewArray(it.many...).Value()
	}
	return it.one
}

// spread passes the item to a block as it came, so |x| takes the first of several values.
func (it *item) spread(t *vm.Thread, b *vm.Block) (Value, error) {
	if it.many != nil {
		return t.CallBlock(b, it.many...)
	}
	return t.CallBlock(b, it.one)
}

// whole passes the item to a block so that |x| takes all of several values.
func (it *item) whole(t *vm.Thread, b *vm.Block) (Value, error) {
	if it.many != nil {
		if least, _ := b.Range(); least > 1 || len(it.many) == 0 {
			return t.CallBlock(b, it.many...)
		}
	}
	return t.CallBlock(b, it.value())
}

// takesPair reports whether yielding two values to b does what yielding an Array of them would.
func takesPair(b *vm.Block) bool {
	if b == nil || b.IsLambda() {
		return false
	}
	least, most := b.Range()
	return least > 1 && least == most
}

// anyArity is the arity of a block that takes any number of values.
const anyArity = -1

// pairArity returns the arity for a walk whose items go to b.
func pairArity(b *vm.Block) int {
	if takesPair(b) {
		return 2
	}
	return anyArity
}

// yieldSpreading yields v, and lets even a lambda take an Array apart.
func yieldSpreading(t *vm.Thread, v Value) (Value, error) {
	if a, ok := v.AsArray(); ok && t.Block().IsLambda() && t.Block().Arity() > 1 {
		return t.Yield(a.Elems()...)
	}
	return t.Yield(v)
}

// yieldIfBlock returns what the block makes of v, or v if there is no block.
func yieldIfBlock(t *vm.Thread, v Value) (Value, error) {
	if b := t.Block(); b != nil {
		return t.CallBlock(b, v)
	}
	return v, nil
}

// visitor takes the items of a walk. It returns errEnough to end that early.
type visitor func(t *vm.Thread, it item) error

// errEnough never leaves this package: each walk turns it into a break.
var errEnough = errors.New("enough items")

// enoughIf ends a walk if done, or passes err on.
func enoughIf(done bool, err error) error {
	if done && err == nil {
		return errEnough
	}
	return err
}

// each gives visit what source.each(*args) yields.
func each(t *vm.Thread, source Value, visit visitor, args ...Value) error {
	if _, err := walk(t, source, pairArity(t.Block()), visit, args...); err != errEnough {
		return err
	}
	return nil
}

// walk is each that returns the method's result, or errEnough if visit did.
// arity is what the block that it passes reports. If that is over 1, a Hash
// gives its key and value as two values and not as an Array.
func walk(t *vm.Thread, source Value, arity int, visit visitor, args ...Value) (Value, error) {
	method := t.FindMethod(t.ClassOf(source), idEach)
	if len(args) == 0 && method.Builtin && canWalkDirectly(t, source, method.Owner) {
		return t.StandIn(source, method, func(t *vm.Thread, source Value, _ []Value) (Value, error) {
			return source, walkDirectly(t, source, arity > 1, visit)
		})
	}
	least, most := arity, arity
	if arity < 0 {
		least, most = -arity-1, vm.Unlimited
	}
	stopped := false
	v, err := t.WithBlock(least, most, func(t *vm.Thread, args []Value) (Value, error) {
		err := visit(t, itemOf(args))
		if err == errEnough {
			stopped = true
			return t.Break(object.Nil)
		}
		return object.Nil, err
	}, func(b *vm.Block) (Value, error) {
		return t.CallMethod(source, method, vm.Args{Values: args, Keywords: len(args) > 0 && t.KeywordsGiven(), Block: b})
	})
	return v, enoughIf(stopped, err)
}

func canWalkDirectly(t *vm.Thread, source Value, owner *object.Class) bool {
	if r, ok := source.AsRange(); ok {
		return owner == t.Classes.Range && r.Begin.IsInt() && r.End.IsInt()
	}
	return owner == t.Classes.Array && source.Is(object.KindArray) || owner == t.Classes.Hash && source.Is(object.KindHash)
}

// walkDirectly does what the built-in each would, with no block to call for each item.
func walkDirectly(t *vm.Thread, source Value, pairs bool, visit visitor) (err error) {
	if a, ok := source.AsArray(); ok {
		for i := 0; i < a.Len() && err == nil; i++ {
			if err = visit(t, item{one: *a.Slot(i)}); err == nil && i%pollEvery == pollEvery-1 {
				err = t.Poll()
			}
		}
		return err
	}
	if r, ok := source.AsRange(); ok {
		first, last, more := intBounds(r)
		for i := first; more && err == nil; i++ {
			if err = visit(t, item{one: object.Int(i)}); err == nil {
				err = t.Poll()
			}
			more = i < last
		}
		return err
	}
	h, _ := source.AsHash()
	var entry []Value
	if pairs {
		entry = make([]Value, 2)
	}
	for key, value := range h.All() {
		if entry != nil {
			entry[0], entry[1] = key, value
			err = visit(t, item{object.Undef, entry})
		} else {
			err = visit(t, item{one: pair(key, value)})
		}
		if err != nil {
			break
		}
	}
	return err
}

// likelySize guesses how many items source has.
func likelySize(source Value) (size int) {
	if a, ok := source.AsArray(); ok {
		size = a.Len()
	} else if h, ok := source.AsHash(); ok {
		size = h.Len()
	} else if r, ok := source.AsRange(); ok && r.Begin.IsInt() && r.End.IsInt() {
		size = min(max(r.End.Int()-r.Begin.Int()+1, 0), 1<<20)
	}
	return size
}

func bufferFor(source Value) *object.Array { return object.NewArrayBuffer(likelySize(source)) }

// collect returns all the items of source.
func collect(t *vm.Thread, source Value, args ...Value) (*object.Array, error) {
	all := bufferFor(source)
	return all, each(t, source, func(t *vm.Thread, it item) error { return t.Append(all, it.value()) }, args...)
}

// take returns the first n items of source.
func take(t *vm.Thread, source Value, n int) (*object.Array, error) {
	taken := object.NewArrayBuffer(min(n, 8))
	if n == 0 {
		return taken, nil
	}
	return taken, each(t, source, func(t *vm.Thread, it item) error {
		err := t.Append(taken, it.value())
		return enoughIf(taken.Len() == n, err)
	})
}

// ownSize is the size of an Enumerator that has an item for each of its receiver's.
func ownSize(t *vm.Thread, recv Value, _ []Value) (Value, error) {
	size, err := t.CheckCall(recv, idSize)
	return orNil(size), err
}
