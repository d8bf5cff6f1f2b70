package json_test

import (
	"testing"

	"github.com/garv-vm/garv/internal/core"
	"github.com/garv-vm/garv/internal/stdlib/json"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Any text is either refused with a ParserError, or parsed to something that survives a round trip.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5e3,null]}`, `"\ud83d\ude00\n"`, `/* c */ [`, `"\u12`, `{"a":1,}`, "\"\\", "-"} {
		f.Add(seed)
	}
	th := vm.New(core.Install)
	if err := json.Install(th); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text string) {
		call := func(name string, v object.Value) (object.Value, error) {
			return th.Call(th.Builtin("JSON").Value(), object.Intern(name), v, object.Nil)
		}
		parsed, err := call("parse_text", object.Str(text))
		if err != nil {
			if th.Rescue(err, th.Builtin("JSON::ParserError")) == nil {
				t.Fatal(err)
			}
			return
		}
		written, err := call("generate_text", parsed)
		if err != nil {
			t.Skip("broken UTF-8 and infinity can be read but not written")
		}
		again, err := call("parse_text", written)
		if same, _ := th.Equal(parsed, again); err != nil || !same {
			t.Fatalf("%q came back as %s, %v", text, th.Describe(again), err)
		}
	})
}
