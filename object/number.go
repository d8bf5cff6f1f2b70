package object

import (
	"math/big"
	"sync"
	"unsafe"

	"github.com/garv-vm/garv/internal/heap"
)

// Bignum is an Integer that does not fit in 64 bits.
type Bignum struct {
	Header
	n big.Int
}

// BigInt returns the Integer n, in 64 bits if it fits. The caller must not change n afterwards.
func BigInt(n *big.Int) Value {
	if n.IsInt64() {
		return Int64(n.Int64())
	}
	return (&Bignum{n: *n}).finish()
}

func (b *Bignum) finish() Value {
	heap.Count(b, int(unsafe.Sizeof(*b))+b.n.BitLen()/8)
	b.Header = Header{kind: KindBignum, flags: frozen}
	return b.Value()
}

// Uint64 returns an Integer.
func Uint64(n uint64) Value {
	if int64(n) >= 0 {
		return Int64(int64(n))
	}
	return BigInt(new(big.Int).SetUint64(n))
}

// Big returns the number in v, for which IsInteger must hold. The caller must not change it.
func (v Value) Big() *big.Int {
	if b, ok := as[Bignum](v, KindBignum); ok {
		return &b.n
	}
	return big.NewInt(v.Int64())
}

// BigResult returns the Integer that operation, such as (*big.Int).Add, makes
// of a and b. A result of a few words, as in a hash function, takes one allocation.
func BigResult(operation func(z, x, y *big.Int) *big.Int, a, b Value) Value {
	all := new(struct {
		Bignum
		words [4]big.Word
	})
	// The operation would make an operand on the stack escape, so a small one is borrowed.
	small := smallOperands.Get().(*[2]big.Int)
	operation(all.n.SetBits(all.words[:0]), a.bigIn(&small[0]), b.bigIn(&small[1]))
	smallOperands.Put(small)
	if all.n.IsInt64() {
		return Int64(all.n.Int64())
	}
	return all.finish()
}

var smallOperands = sync.Pool{New: func() any { return new([2]big.Int) }}

func (v Value) bigIn(space *big.Int) *big.Int {
	if v.IsInt() {
		return space.SetInt64(v.Int64())
	}
	return v.Big()
}
