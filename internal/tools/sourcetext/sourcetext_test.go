package sourcetext

import (
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/garv-vm/garv/iseq"
)

// marked writes each coloured stretch as its letter, with the text in brackets.
func marked(c *Coloured) string {
	var out strings.Builder
	units := utf16.Encode([]rune(c.Source))
	ends := append(c.Starts[1:], int32(len(units)))
	for i, start := range c.Starts {
		stretch := string(utf16.Decode(units[start:ends[i]]))
		if c.Colours[i] != plain {
			stretch = c.Colours[i:i+1] + "‹" + stretch + "›"
		}
		out.WriteString(stretch)
	}
	return out.String()
}

func TestColour(t *testing.T) {
	for _, c := range []struct {
		source string
		enc    iseq.Encoding
		want   string
	}{
		{"def self.a(b) = @c.d(:if, e: 1) # f", iseq.UTF8, "k‹def› k‹self›.m‹a›(b) = v‹@c›.d(y‹:if›, y‹e:› n‹1›) c‹# f›"},
		{"def a = yield", iseq.UTF8, "k‹def› m‹a› = k‹yield›"},
		{"a = 4; a /2 + p(/2/)", iseq.UTF8, "a = n‹4›; a /n‹2› + p(s‹/2/›)"},
		{"p <<A, B\n😀#{1}\nA\nnil", iseq.UTF8, "p s‹<<A›, C‹B›\ns‹😀›k‹#{›n‹1›k‹}›s‹\nA\n›k‹nil›"},
		{"\ufeff1\r\n2", iseq.UTF8, "\ufeffn‹1›\r\nn‹2›"},
		{"a + ) if 1", iseq.UTF8, "a + ) k‹if› n‹1›"},
		{"caf\xe9 = '\xe9'", "ISO-8859-1", "café = s‹'é'›"},
		{"p '\x95\x5c', 1", "Shift_JIS", "p s‹'表'›, n‹1›"},
		{"1 # \xff", iseq.UTF8, "n‹1› c‹# \ufffd›"},
		{"", iseq.UTF8, ""},
	} {
		if got := marked(Colour(c.source, c.enc)); got != c.want {
			t.Errorf("%q is coloured as %q, not %q", c.source, got, c.want)
		}
	}
}
