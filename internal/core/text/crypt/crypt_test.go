package crypt_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/garv-vm/garv/internal/core/text/crypt"
)

// The expected values were recorded from CRuby.

func TestDES(t *testing.T) {
	for _, c := range []struct {
		text, salt, want string
	}{
		{"", "aa", "aaQSqAReePlq6"},
		{"garv", "Mi", "Mi7XpBPn3ty0A"},
		{"a long password", "./", "./LJjfHRvPlvA"},
		{"é", "z9", "z9whfmLvL8DGg"},
	} {
		got, _ := crypt.DES(c.text, c.salt)
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%q: %s", c.text, diff)
		}
	}
}
