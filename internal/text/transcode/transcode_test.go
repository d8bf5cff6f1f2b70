package transcode_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/transcode"
)

// The expected values were recorded from CRuby.

func TestConvertAByteAtATime(t *testing.T) {
	for _, c := range []struct {
		text string
		from charset.Encoding
		to   charset.Encoding
		want string // the output or the error
	}{
		{"aж日本z", charset.UTF8, charset.ShiftJIS, "a\x84w\x93\xfa\x96{z"},
		{"aж日本z", charset.UTF8, charset.EUCJP, "a\xa7\xd8\xc6\xfc\xcb\xdcz"},
		{"aж日本z", charset.UTF8, charset.ISO2022JP, "a\x1b$B'XF|K\x5c\x1b(Bz"},
		{"aж日本z", charset.UTF8, charset.UTF16, "\xfe\xff\x00a\x046e\xe5g,\x00z"},
		{"aж日本z", charset.UTF8, charset.UTF32LE, "a\x00\x00\x006\x04\x00\x00\xe5e\x00\x00,g\x00\x00z\x00\x00\x00"},
		{"aж日本z", charset.UTF8, charset.GBK, "a\xa7\xd8\xc8\xd5\xb1\xbez"},
		{"aж日本z", charset.UTF8, charset.KOI8R, "U+65E5 from UTF-8 to KOI8-R"},
		{"aж日本z", charset.UTF8, charset.Windows1252, "U+0436 to WINDOWS-1252 in conversion from UTF-8 to WINDOWS-1252"},
		{"aж日本z", charset.UTF8, charset.ISO8859_1, "U+0436 from UTF-8 to ISO-8859-1"},
		{"～ⅰ", charset.UTF8, charset.Windows31J, "\x81`\xfa@\xf0A"},
		{"é", charset.UTF8, charset.UTF8MAC, "e\xcc\x81"},
		{"a\x1b$B$\x22\x1b(Bb", charset.ISO2022JP, charset.ShiftJIS, "a\x82\xa0b"},
		{"\xfe\xff\x00a\xd8=\xde\x00", charset.UTF16, charset.UTF8, "a\xf0\x9f\x98\x80"},
		{"a\xf1b", charset.UTF8, charset.UTF16LE, "\x22\x5cxF1\x22 followed by \x22b\x22 on UTF-8"},
		{"\xa4", charset.EUCJP, charset.UTF8, "incomplete \x22\x5cxA4\x22 on EUC-JP"},
		{"\xe9", charset.Binary, charset.UTF16BE, "\x22\x5cxE9\x22 to UTF-8 in conversion from ASCII-8BIT to UTF-8 to UTF-16BE"},
		{"\xe9", charset.ISO8859_1, charset.Big5, "U+00E9 to Big5 in conversion from ISO-8859-1 to UTF-8 to Big5"},
	} {
		converter, _ := transcode.New(c.from, c.to, 0)
		var out []byte
		for i := 0; i < len(c.text) && converter.LastError() == nil; i++ {
			out, _, _ = converter.Convert(out, []byte{c.text[i]}, transcode.NoLimit, i < len(c.text)-1)
		}
		if err := converter.LastError(); err != nil {
			out = []byte(err.Error())
		}
		if diff := cmp.Diff(c.want, string(out)); diff != "" {
			t.Errorf("%q: %s", c.text, diff)
		}

	}
}
