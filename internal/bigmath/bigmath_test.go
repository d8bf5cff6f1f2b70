package bigmath

import (
	"math/big"
	"math/bits"
	"math/rand"
	"testing"
)

// samples returns a random number of the given length, and the one with all bits set, negated.
func samples(words int) []*big.Int {
	limit := new(big.Int).Lsh(big.NewInt(1), uint(words*bits.UintSize))
	return []*big.Int{new(big.Int).Rand(rand.New(rand.NewSource(int64(words))), limit), new(big.Int).Sub(big.NewInt(1), limit)}
}

func TestMulAgreesWithPackageBig(t *testing.T) {
	for _, size := range [][2]int{{3, 5000}, {2000, 2000}, {2047, 2048}, {2048, 2048}, {2500, 14000}} {
		for _, x := range samples(size[0]) {
			for _, y := range append(samples(size[1]), x) {
				if Mul(new(big.Int), x, y).Cmp(new(big.Int).Mul(x, y)) != 0 {
					t.Errorf("wrong product of %d by %d words", len(x.Bits()), len(y.Bits()))
				}
			}
		}
	}
}

func TestConversionsAgreeWithPackageBig(t *testing.T) {
	round := new(big.Int).Exp(big.NewInt(10), big.NewInt(810_000), nil)
	for _, x := range append(append(samples(150), samples(42_000)[1]), round) {
		for _, base := range []int{10, 16} {
			if string(Append(nil, x, base)) != x.Text(base) {
				t.Errorf("wrong digits for %d words in base %d", len(x.Bits()), base)
			}
			if Parse(new(big.Int).Abs(x).Text(base), base).CmpAbs(x) != 0 {
				t.Errorf("wrong value for %d words in base %d", len(x.Bits()), base)
			}
		}
	}
}
