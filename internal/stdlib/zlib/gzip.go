package zlib

import (
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// defineGzip defines those methods of gzip files that must see their caller's $_, or that IO has already.
func defineGzip(t *vm.Thread) {
	file := t.DefineClass("Zlib::GzipFile", t.Classes.Object)
	t.Methods(t.DefineClass("Zlib::GzipWriter", file), stream.DefinePrinting)
	t.Methods(t.DefineClass("Zlib::GzipReader", file), func(c *vm.Methods) {
		c.Define("gets", vm.Ranged(0, vm.Unlimited, readerGets))
	})
}

var idNextLine = object.Intern("next_line")

func readerGets(t *vm.Thread, self Value, args []Value) (Value, error) {
	line, err := t.CallWith(self, idNextLine, t.Forward(args))
	if !line.IsNil() {
		t.SetLastLine(line)
	}
	return line, err
}
