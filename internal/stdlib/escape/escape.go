// Package escape is the escaping of HTML that ERB and CGI share, and CGI's of URLs.
package escape

import (
	"strings"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Install defines EscapeHTML, a private module.
func Install(t *vm.Thread) error {
	t.Methods(t.DefineModule("EscapeHTML"), func(c *vm.Methods) {
		c.Singleton().Define("call", vm.Fixed1(escapeHTML))
		c.Singleton().Define("percent_decode", vm.Fixed2(percentDecode))
		c.Singleton().Define("percent_encode", vm.Fixed2(percentEncode))
	})
	t.Classes.Object.OwnConstant(object.Intern("EscapeHTML")).Private = true
	return nil
}

func escapeHTML(t *vm.Thread, _ object.Value, v object.Value) (object.Value, error) {
	s, err := t.ToStr(v)
	if err != nil {
		return object.Nil, err
	}
	const special = `'&"<>`
	rest := s.View()
	at := strings.IndexAny(rest, special)
	if at < 0 {
		return s.Dup().Value(), nil
	}
	out := make([]byte, 0, len(rest)+len(rest)/4+8)
	for ; at >= 0; at = strings.IndexAny(rest, special) {
		entity := [...]string{"&#39;", "&amp;", "&quot;", "&lt;", "&gt;"}[strings.IndexByte(special, rest[at])]
		out, rest = append(append(out, rest[:at]...), entity...), rest[at+1:]
	}
	return object.NewString(append(out, rest...), s.Encoding()).Value(), nil
}
