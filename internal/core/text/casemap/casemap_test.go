package casemap_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/garv-vm/garv/internal/core/text/casemap"
	"github.com/garv-vm/garv/internal/text/charset"
)

// The expected values were recorded from CRuby.

func TestAppend(t *testing.T) {
	for _, c := range []struct {
		text string
		enc  charset.Encoding
		want [5]string // by Mode
	}{
		{"hello_World", charset.UTF8, [5]string{"HELLO_WORLD", "hello_world", "Hello_world", "HELLO_wORLD", "hello_world"}},
		{"ßß", charset.UTF8, [5]string{"SSSS", "ßß", "Ssß", "SSSS", "ssss"}},
		{"ǅé", charset.UTF8, [5]string{"ǄÉ", "ǆé", "ǅé", "dŽÉ", "ǆé"}},
		{"İı", charset.UTF8, [5]string{"İI", "i\u0307ı", "İı", "i\u0307I", "i\u0307ı"}},
		{"ᾈΣ", charset.UTF8, [5]string{"ἈΙΣ", "ᾀσ", "ᾈσ", "ἀΙσ", "ἀισ"}},
		{"ﬃx", charset.UTF8, [5]string{"FFIX", "ﬃx", "Ffix", "FFIX", "ffix"}},
		{"Აა", charset.UTF8, [5]string{"ᲐᲐ", "აა", "აა", "აᲐ", "აა"}},
		{"\xe9\xc9\xdf", charset.ISO8859_1, [5]string{"\xc9\xc9SS", "\xe9\xe9\xdf", "\xc9\xe9\xdf", "\xc9\xe9SS", "\xe9\xe9ss"}},
		{"\x00\xe9\x00A", charset.UTF16BE, [5]string{"\x00\xc9\x00A", "\x00\xe9\x00a", "\x00\xc9\x00a", "\x00\xc9\x00a", "\x00\xe9\x00a"}},
	} {
		for mode, want := range c.want {
			got, _ := casemap.Append(nil, []byte(c.text), c.enc, casemap.Mode(mode), casemap.Options{})
			if diff := cmp.Diff(want, string(got)); diff != "" {
				t.Errorf("%q: %s", c.text, diff)
			}
		}
	}
}
