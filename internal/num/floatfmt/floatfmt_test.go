package floatfmt

import (
	"math"
	"testing"
)

func TestString(t *testing.T) {
	for want, f := range map[string]float64{
		"0.0": 0, "-0.0": math.Copysign(0, -1), "1.0": 1, "-2.5": -2.5, "0.1": 0.1, "0.0001": 1e-4, "1.0e-05": 1e-5,
		"100000000000000.0": 1e14, "1.0e+15": 1e15, "1234567890123456.5": 1234567890123456.5,
		"1.234567890123456e+15": 1234567890123456, "1.0e+100": 1e100, "5.0e-324": 5e-324,
		"Infinity": math.Inf(1), "-Infinity": math.Inf(-1), "NaN": math.NaN(),
	} {
		if got := String(f); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
