package succ_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/garv-vm/garv/internal/core/text/succ"
	"github.com/garv-vm/garv/internal/text/charset"
)

// The expected values were recorded from CRuby.

func TestNext(t *testing.T) {
	for _, c := range []struct {
		text string
		enc  charset.Encoding
		want string
	}{
		{"az", charset.UTF8, "ba"},
		{"zz", charset.UTF8, "aaa"},
		{"Zz", charset.UTF8, "AAa"},
		{"a9", charset.UTF8, "b0"},
		{"99", charset.UTF8, "100"},
		{"1.9.9", charset.UTF8, "2.0.0"},
		{"a.9", charset.UTF8, "a.10"},
		{"1.z", charset.UTF8, "1.aa"},
		{"-9", charset.UTF8, "-10"},
		{"<<koala>>", charset.UTF8, "<<koalb>>"},
		{"***", charset.UTF8, "**+"},
		{"/", charset.UTF8, "0"},
		{"я", charset.UTF8, "ѐ"},
		{"ん", charset.UTF8, "ゔ"},
		{"Az9", charset.UTF8, "Ba0"},
		{"a-z", charset.UTF8, "b-a"},
		{"\xff\xff", charset.Binary, "\x01\x00\x00"},
		{"\u007f", charset.UTF8, "\u0001\u0000"},
		{"z\x00", charset.UTF16LE, "a\x00a\x00"},
	} {
		if diff := cmp.Diff(c.want, string(succ.Next([]byte(c.text), c.enc))); diff != "" {
			t.Errorf("%q: %s", c.text, diff)
		}
	}
}
