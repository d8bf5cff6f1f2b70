package json_test

import (
	"strings"
	"testing"

	"github.com/garv-vm/garv/internal/core"
	"github.com/garv-vm/garv/internal/stdlib/json"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func BenchmarkParse(b *testing.B) {
	t := vm.New(core.Install)
	if err := json.Install(t); err != nil {
		b.Fatal(err)
	}
	text := object.Str("[" + strings.Repeat(`{"id":1234,"name":"user number 12","score":15.25,"tags":["a","b","c"],"ok":true},`, 2000) + "0]")
	for b.Loop() {
		if _, err := t.Call(t.Builtin("JSON").Value(), object.Intern("parse_text"), text, object.Nil); err != nil {
			b.Fatal(err)
		}
	}
}
