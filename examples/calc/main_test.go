package main

import (
	"strings"
	"testing"
)

func TestCalc(t *testing.T) {
	var out strings.Builder
	err := calc(&out, []string{"def sq(n) = n * n", "x = sq(12)", "[x, x.to_s]", "1 / 0"})
	if want := "def sq(n) = n * n => :sq\nx = sq(12) => 144\n[x, x.to_s] => [144, \"144\"]\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
	if err == nil || !strings.Contains(err.Error(), "divided by 0 (ZeroDivisionError)") {
		t.Errorf("got the error %v", err)
	}
}
