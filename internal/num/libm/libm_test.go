package libm

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
)

func unary(f func(float64) float64) func(x, _ float64) float64 {
	return func(x, _ float64) float64 { return f(x) }
}

var functions = []struct {
	name string
	f    func(x, y float64) float64
}{
	{"exp", unary(Exp)}, {"log", unary(Log)}, {"log2", unary(Log2)}, {"log10", unary(Log10)},
	{"sin", unary(Sin)}, {"cos", unary(Cos)}, {"tan", unary(Tan)},
	{"asin", unary(Asin)}, {"acos", unary(Acos)}, {"atan", unary(Atan)},
	{"sinh", unary(Sinh)}, {"cosh", unary(Cosh)}, {"tanh", unary(Tanh)},
	{"cbrt", unary(Cbrt)}, {"pow", Pow}, {"atan2", Atan2}, {"hypot", Hypot},
}

func TestRecordedResults(t *testing.T) {
	data, err := os.ReadFile("testdata/results.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, fn := range functions {
		cases := 0
		for line := range strings.Lines(string(data)) {
			var x, y, want float64
			if _, err := fmt.Sscanf(line, fn.name+" %g %g %g", &x, &y, &want); err != nil {
				continue
			}
			cases++
			if got := fn.f(x, y); math.Float64bits(got) != math.Float64bits(want) && !(got != got && want != want) {
				t.Errorf("%s(%v, %v) = %v, want %v", fn.name, x, y, got, want)
			}
		}
		if cases == 0 {
			t.Errorf("no cases for %s", fn.name)
		}
	}
}

func BenchmarkFunctions(b *testing.B) {
	for _, fn := range functions {
		b.Run(fn.name, func(b *testing.B) {
			for b.Loop() {
				fn.f(0.87, 1.3)
			}
		})
	}
}
