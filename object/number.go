package object

import "math/big"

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
	return (&Bignum{Header{kind: KindBignum, flags: frozen}, *n}).Value()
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
