package numparse_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/garv-vm/garv/internal/core/numparse"
)

// The expected values were recorded from CRuby.

func TestInteger(t *testing.T) {
	for _, c := range []struct {
		text    string
		lenient string
		strict  bool
	}{
		{"0", "0", true},
		{"-12", "-12", true},
		{"0_8", "8", false},
		{"0_7", "7", true},
		{"0__7", "0", false},
		{"_1", "0", false},
		{"0x_1", "0", false},
		{"0b11", "0", true},
		{"1_000", "1000", true},
		{"1_", "1", false},
		{"9223372036854775807", "9223372036854775807", true},
		{"9223372036854775808", "9223372036854775808", true},
		{"-9223372036854775808", "-9223372036854775808", true},
		{"18446744073709551617", "18446744073709551617", true},
		{" 12 ", "12", true},
		{"+ 1", "0", false},
		{"", "0", false},
	} {
		n, _ := numparse.Integer(c.text, 10, false)
		_, ok := numparse.Integer(c.text, 0, true)
		if diff := cmp.Diff([]any{c.lenient, c.strict}, []any{n.Big().String(), ok}); diff != "" {
			t.Errorf("%q: %s", c.text, diff)
		}
	}
}

func TestFloat(t *testing.T) {
	for _, c := range []struct {
		text    string
		lenient float64
		strict  bool
	}{
		{"1.", 1.0, true},
		{"1.e2", 100.0, true},
		{".5", 0.5, true},
		{"1e", 1.0, false},
		{"1_0.2_5", 10.25, true},
		{"1__0", 1.0, false},
		{"1._5", 1.0, false},
		{"1e1_0", 10000000000.0, true},
		{"0x1p3", 0.0, true},
		{"-0x1a", -26.0, true},
		{"0x", 0.0, false},
		{".", 0.0, false},
		{"1.5e+", 1.5, false},
		{"Infinity", 0.0, false},
	} {
		f, _ := numparse.Float(c.text, false)
		_, ok := numparse.Float(c.text, true)
		if diff := cmp.Diff([]any{c.lenient, c.strict}, []any{f, ok}); diff != "" {
			t.Errorf("%q: %s", c.text, diff)
		}
	}
}
