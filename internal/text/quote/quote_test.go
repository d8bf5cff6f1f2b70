package quote_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/quote"
)

// The expected values were recorded from CRuby.

func TestQuoting(t *testing.T) {
	for _, c := range []struct {
		text                  string
		enc                   charset.Encoding
		inspect, dump, symbol string
		bareKey               bool
	}{
		{"a\"#{#$x#\u001b\u0000\u007f", charset.UTF8, "\"a\\\"\\#{\\#$x#\\e\\u0000\\u007F\"", "\x22a\x5c\x22\x5c#{\x5c#$x#\x5ce\x5cx00\x5cx7F\x22", ":\"a\\\"\\#{\\#$x#\\e\\x00\\x7F\"", false},
		{"é\u0085\U0010ffff", charset.UTF8, "\"é\\u0085\\u{10FFFF}\"", "\x22\x5cu00E9\x5cu0085\x5cu{10FFFF}\x22", ":\"é\\u0085\\u{10FFFF}\"", false},
		{"\xffa", charset.UTF8, "\"\\xFFa\"", "\x22\x5cxFFa\x22", ":\"\\xFFa\"", false},
		{"\xa4\xa2", charset.EUCJP, "\"\\x{A4A2}\"", "\x22\x5cxA4\x5cxA2\x22", ":\"\\x{A4A2}\"", false},
		{"a\x00", charset.UTF16LE, "\"a\"", "\x22a\x5cx00\x22.dup.force_encoding(\x22UTF-16LE\x22)", ":\"a\"", false},
		{"name", charset.UTF8, "\"name\"", "\x22name\x22", ":name", true},
		{"Name?", charset.UTF8, "\"Name?\"", "\x22Name?\x22", ":Name?", true},
		{"a=", charset.UTF8, "\"a=\"", "\x22a=\x22", ":a=", false},
		{"a?=", charset.UTF8, "\"a?=\"", "\x22a?=\x22", ":\"a?=\"", false},
		{"@a", charset.UTF8, "\"@a\"", "\x22@a\x22", ":@a", false},
		{"@@a", charset.UTF8, "\"@@a\"", "\x22@@a\x22", ":@@a", false},
		{"@1", charset.UTF8, "\"@1\"", "\x22@1\x22", ":\"@1\"", false},
		{"$-w", charset.UTF8, "\"$-w\"", "\x22$-w\x22", ":$-w", false},
		{"$01", charset.UTF8, "\"$01\"", "\x22$01\x22", ":\"$01\"", false},
		{"$~", charset.UTF8, "\"$~\"", "\x22$~\x22", ":$~", false},
		{"[]=", charset.UTF8, "\"[]=\"", "\x22[]=\x22", ":[]=", false},
		{"!", charset.UTF8, "\"!\"", "\x22!\x22", ":!", false},
		{"&&", charset.UTF8, "\"&&\"", "\x22&&\x22", ":\"&&\"", false},
		{"9a", charset.UTF8, "\"9a\"", "\x229a\x22", ":\"9a\"", false},
		{"", charset.UTF8, "\"\"", "\x22\x22", ":\"\"", false},
	} {
		got := []any{quote.String(c.text, c.enc), string(quote.AppendDump(nil, []byte(c.text), c.enc)),
			quote.Symbol(c.text, c.enc), quote.BareKey(c.text, c.enc, charset.UTF8)}
		if diff := cmp.Diff([]any{c.inspect, c.dump, c.symbol, c.bareKey}, got); diff != "" {
			t.Errorf("%q: %s", c.text, diff)
		}
	}
}
