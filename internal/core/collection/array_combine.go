package collection

import (
	"math/big"
	"slices"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Combinations and permutations. Each kind is a first list of indexes and a
// rule that advances the list to the next in lexical order.

type selection struct {
	repeats bool
	advance func(indexes []int, n, k int) bool
	count   func(n, k int64) *big.Int
}

func arrayCombination(t *vm.Thread, self *object.Array, size Value) (Value, error) {
	return selection{false, nextCombination, countCombinations}.each(t, self, size)
}

func arrayRepeatedCombination(t *vm.Thread, self *object.Array, size Value) (Value, error) {
	return selection{true, nextMultiset, countMultisets}.each(t, self, size)
}

func arrayPermutation(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	return selection{false, nextPermutation, countPermutations}.each(t, self, args...)
}

func arrayRepeatedPermutation(t *vm.Thread, self *object.Array, size Value) (Value, error) {
	return selection{true, nextTuple, countTuples}.each(t, self, size)
}

func selectionSize(t *vm.Thread, a *object.Array, args []Value) (int, error) {
	if len(args) == 0 || args[0].IsNil() && t.Method().Def.OriginalName.Name() == "permutation" {
		return a.Len(), nil
	}
	return t.ToInt(args[0])
}

func (s selection) possible(n, k int) bool { return k >= 0 && (k <= n || s.repeats && n > 0) }

func (s selection) each(t *vm.Thread, a *object.Array, args ...Value) (Value, error) {
	k, err := selectionSize(t, a, args)
	if err != nil {
		return object.Nil, err
	}
	if !t.BlockGiven() {
		whole := vm.Arg(args, 0).IsNil()
		return t.Enumerator(func(t *vm.Thread, _ Value, _ []Value) (Value, error) {
			if whole {
				k = a.Len()
			}
			switch {
			case !s.possible(a.Len(), k):
				return object.Int(0), nil
			case k > object.MaxArrayLen:
				return object.Nil, t.ArgumentError("argument too big")
			}
			return object.BigInt(s.count(int64(a.Len()), int64(k))), nil
		}, args...)
	}
	pool := a.Dup().Elems()
	if !s.possible(len(pool), k) {
		return a.Value(), nil
	}
	if err := reserve(t, k); err != nil {
		return object.Nil, err
	}
	indexes := make([]int, max(k, len(pool)))
	for i := range indexes {
		if !s.repeats {
			indexes[i] = i
		}
	}
	for more := true; more; more = s.advance(indexes, len(pool), k) {
		picked := object.NewArrayBuffer(k)
		for _, i := range indexes[:k] {
			picked.Push(pool[i])
		}
		if _, err := t.Yield(picked.Value()); err != nil {
			return object.Nil, err
		}
	}
	return a.Value(), nil
}

func nextCombination(indexes []int, n, k int) bool {
	for i := k - 1; i >= 0; i-- {
		if indexes[i] < n-k+i {
			indexes[i]++
			for j := i + 1; j < k; j++ {
				indexes[j] = indexes[j-1] + 1
			}
			return true
		}
	}
	return false
}

func nextMultiset(indexes []int, n, k int) bool {
	for i := k - 1; i >= 0; i-- {
		if indexes[i] < n-1 {
			indexes[i]++
			for j := i + 1; j < k; j++ {
				indexes[j] = indexes[i]
			}
			return true
		}
	}
	return false
}

func nextTuple(indexes []int, n, k int) bool {
	for i := k - 1; i >= 0; i-- {
		if indexes[i]++; indexes[i] < n {
			return true
		}
		indexes[i] = 0
	}
	return false
}

// nextPermutation keeps the unused indexes, in rising order, after the k in use.
func nextPermutation(indexes []int, n, k int) bool {
	for i := k - 1; i >= 0; i-- {
		current, rest := indexes[i], indexes[i+1:n]
		if at, _ := slices.BinarySearch(rest, current); at < len(rest) {
			indexes[i], rest[at] = rest[at], current
			return true
		}
		copy(indexes[i:], rest)
		indexes[n-1] = current
	}
	return false
}

func countCombinations(n, k int64) *big.Int { return new(big.Int).Binomial(n, k) }
func countPermutations(n, k int64) *big.Int { return new(big.Int).MulRange(n-k+1, n) }
func countMultisets(n, k int64) *big.Int    { return new(big.Int).Binomial(max(n+k-1, 0), k) }
func countTuples(n, k int64) *big.Int       { return new(big.Int).Exp(big.NewInt(n), big.NewInt(k), nil) }

func arrayProduct(t *vm.Thread, self *object.Array, args []Value) (Value, error) {
	others, err := toArrays(t, args)
	if err != nil {
		return object.Nil, err
	}
	factors := append([]*object.Array{self}, others...)
	total := big.NewInt(1)
	for i, factor := range factors {
		factors[i] = factor.Dup()
		total.Mul(total, big.NewInt(int64(factor.Len())))
	}
	result := self
	if !t.BlockGiven() {
		if !total.IsInt64() {
			return object.Nil, t.RangeError("too big to product")
		}
		if err := t.Reserve(int(total.Int64()), (4+len(factors))*valueSize); err != nil {
			return object.Nil, err
		}
		result = object.NewArrayBuffer(int(total.Int64()))
	}
	indexes := make([]int, len(factors))
	for more := total.Sign() > 0; more; {
		row := object.NewArrayBuffer(len(factors))
		for i, factor := range factors {
			row.Push(factor.At(indexes[i]))
		}
		if !t.BlockGiven() {
			result.Push(row.Value())
		} else if _, err := t.Yield(row.Value()); err != nil {
			return object.Nil, err
		}
		more = false
		for i := len(factors) - 1; i >= 0 && !more; i-- {
			more = nextTuple(indexes[i:], factors[i].Len(), 1)
		}
	}
	return result.Value(), nil
}
