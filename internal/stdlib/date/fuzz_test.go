package date_test

import (
	"testing"

	"github.com/garv-vm/garv/internal/core"
	"github.com/garv-vm/garv/internal/stdlib/date"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Each parser answers any text with fields, nil or an ArgumentError.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"2024-03-05T10:20:30.5+09:00", "Mar 5th '24 3pm", "H31.04.30", "20240305102030.25[+9:JST]", "1 Jan 44 BC", "\xff/"} {
		f.Add(seed, "%F %I%p %z %")
	}
	th := vm.New(core.Install)
	if err := date.Install(th); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, text, format string) {
		for _, name := range []string{"_parse", "_iso8601", "_rfc3339", "_xmlschema", "_rfc2822", "_httpdate", "_jisx0301", "read_format"} {
			args := []object.Value{object.Str(text)}
			if name == "read_format" {
				args = append(args, object.Str(format))
			}
			v, err := th.Call(th.Builtin("Date").Value(), object.Intern(name), args...)
			if err != nil && th.Rescue(err, th.Classes.ArgumentError) == nil || !v.IsNil() && !v.Is(object.KindHash) {
				t.Fatalf("%s(%q) = %s, %v", name, text, th.Describe(v), err)
			}
		}
	})
}
