package charset_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/garv-vm/garv/internal/text/charset"
)

// The expected values were recorded from CRuby.

func TestCharacters(t *testing.T) {
	for _, c := range []struct {
		text    string
		enc     charset.Encoding
		valid   bool
		lengths []int
	}{
		{"plain", charset.UTF8, true, []int{1, 1, 1, 1, 1}},
		{"héllo 日本語 😀 again", charset.UTF8, true, []int{1, 2, 1, 1, 1, 1, 3, 3, 3, 1, 4, 1, 1, 1, 1, 1, 1}},
		{"a\xe3\x81b\xf0\x9f", charset.UTF8, false, []int{1, 1, 1, 1, 1, 1}},
		{"\xed\xa0\x80", charset.UTF8, false, []int{1, 1, 1}},
		{"a\x95\x5c\xb1\x5c", charset.ShiftJIS, true, []int{1, 2, 1, 1}},
		{"\x95", charset.ShiftJIS, false, []int{1}},
		{"a\xa4\xa2\x8e\xb1\x8f\xb0\xa1", charset.EUCJP, true, []int{1, 2, 2, 3}},
		{"a\x00=\xd8\x00\xde\xe9\x00", charset.UTF16LE, true, []int{2, 4, 2}},
		{"\xd8=\x00a", charset.UTF16BE, false, []int{2, 2}},
		{"\x00\x00\x00a\x00\x01\xf6\x00", charset.UTF32BE, true, []int{4, 4}},
		{"a\x949\xfc6\xd6\xd0", charset.GB18030, true, []int{1, 4, 2}},
		{"\xa4\xa4a\xa4\xe5", charset.Big5, true, []int{2, 1, 2}},
		{"a\xed\xa0\xbd\xed\xb8\x80", charset.CESU8, true, []int{1, 6}},
		{"\xff\x00", charset.Binary, true, []int{1, 1}},
	} {
		b := []byte(c.text)
		cr := c.enc.Scan(b)
		var lengths []int
		for at := 0; at < len(b); {
			n := c.enc.CharLen(b[at:])
			if skipped, _ := c.enc.Skip(b, len(lengths), cr); skipped != at {
				t.Errorf("%q: Skip gives %d, want %d", b, skipped, at)
			}
			if code, size := c.enc.Decode(b[at:]); size > 0 {
				again, _ := c.enc.Append(nil, code)
				if string(again) != c.text[at:at+n] || c.enc.PrevChar(b, at+n) != at {
					t.Errorf("%q: the character at %d does not round-trip", b, at)
				}
			}
			lengths, at = append(lengths, n), at+n
		}
		if diff := cmp.Diff([]any{c.valid, c.lengths, len(c.lengths)}, []any{cr != charset.Broken, lengths, c.enc.CharCount(b, cr)}); diff != "" {
			t.Errorf("%q: %s", c.text, diff)
		}

	}
}

func TestCharactersOfUnicode17ArePrintable(t *testing.T) {
	for c, want := range map[uint32]bool{0x896: false, 0x897: true, 0x1fae9: true, 0x1faea: true, 0x33479: true, 0x3347a: false} {
		if charset.UTF8.IsPrint(c) != want {
			t.Errorf("U+%04X: printable is not %t", c, want)
		}
	}
}
