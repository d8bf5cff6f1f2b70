package bigmath

import (
	"errors"
	"math/big"
	"math/bits"
	"math/rand"
	"testing"
)

var c Calculator

// samples returns a random number of the given length, and the one with all bits set, negated.
func samples(words int) []*big.Int {
	limit := new(big.Int).Lsh(big.NewInt(1), uint(words*bits.UintSize))
	return []*big.Int{new(big.Int).Rand(rand.New(rand.NewSource(int64(words))), limit), new(big.Int).Sub(big.NewInt(1), limit)}
}

func TestMulAgreesWithPackageBig(t *testing.T) {
	for _, size := range [][2]int{{3, 5000}, {1900, 20000}, {2000, 2000}, {2047, 2048}, {2048, 2048}, {2500, 14000}} {
		for _, x := range samples(size[0]) {
			for _, y := range append(samples(size[1]), x) {
				if c.Mul(new(big.Int), x, y).Cmp(new(big.Int).Mul(x, y)) != 0 {
					t.Errorf("wrong product of %d by %d words", len(x.Bits()), len(y.Bits()))
				}
			}
		}
	}
}

func TestConversionsAgreeWithPackageBig(t *testing.T) {
	round := new(big.Int).Exp(big.NewInt(10), big.NewInt(210_000), nil)
	for _, x := range append(append(samples(150), samples(22_000)[1]), round) {
		for _, base := range []int{10, 16} {
			if string(c.Append(nil, x, base)) != x.Text(base) {
				t.Errorf("wrong digits for %d words in base %d", len(x.Bits()), base)
			}
			if c.Parse(new(big.Int).Abs(x).Text(base), base).CmpAbs(x) != 0 {
				t.Errorf("wrong value for %d words in base %d", len(x.Bits()), base)
			}
		}
	}
}

func TestDivisionsAgreeWithPackageBig(t *testing.T) {
	for _, size := range [][2]int{{3, 9000}, {9000, 3}, {9000, 4500}, {30000, 1000}, {20000, 19000}, {20000, 7000}} {
		for _, x := range samples(size[0]) {
			for _, y := range samples(size[1]) {
				q, r := c.QuoRem(x, y)
				if wantQ, wantR := new(big.Int).QuoRem(x, y, new(big.Int)); q.Cmp(wantQ) != 0 || r.Cmp(wantR) != 0 {
					t.Errorf("wrong division of %d by %d words", size[0], size[1])
				}
			}
		}
	}
}

func TestRootsPowersAndDivisors(t *testing.T) {
	one, x := big.NewInt(1), samples(2100)[0]
	square := new(big.Int).Mul(x, x)
	if c.Sqrt(square).Cmp(x) != 0 || c.Sqrt(square.Sub(square, one)).Cmp(new(big.Int).Sub(x, one)) != 0 {
		t.Error("wrong root beside a square")
	}
	base, exponent, m := samples(99)[0], samples(50)[0], samples(100)[0]
	if c.PowMod(base, exponent, m).Cmp(new(big.Int).Exp(base, exponent, m)) != 0 {
		t.Error("wrong power")
	}
	for _, y := range append(append(samples(2101), samples(40)...), x, new(big.Int)) {
		a, b := new(big.Int).Mul(x, m), new(big.Int).Mul(y, m)
		if c.GCD(a, b).Cmp(new(big.Int).GCD(nil, nil, a, b)) != 0 {
			t.Errorf("wrong divisor with %d words", len(y.Bits()))
		}
	}
}

func TestEachOperationStops(t *testing.T) {
	x, y, stop := samples(20000)[0], samples(9000)[0], errors.New("stop")
	for name, operation := range map[string]func(Calculator){
		"Mul":    func(c Calculator) { c.Mul(new(big.Int), x, y) },
		"QuoRem": func(c Calculator) { c.QuoRem(x, y) },
		"Sqrt":   func(c Calculator) { c.Sqrt(x) },
		"PowMod": func(c Calculator) { c.PowMod(y, x, x) },
		"GCD":    func(c Calculator) { c.GCD(x, y) },
		"Append": func(c Calculator) { c.Append(nil, x, 10) },
	} {
		if err := Run(func() error { return stop }, operation); err != stop {
			t.Errorf("%s gives %v", name, err)
		}
	}
}
