// Package console is the part of io/console that speaks to the terminal driver.
package console

import (
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// mode is an instance of IO::ConsoleMode: the settings of a terminal at one moment.
type mode struct {
	object.Header
	settings
}

var modeType = object.NewType[mode]()

// Install defines the methods that lib/io/console.rb builds on.
func Install(t *vm.Thread) error {
	class := t.DefineClass("IO::ConsoleMode", t.Classes.Object)
	vm.Represent(t.VM, modeType, class)
	t.Methods(class, func(c *vm.Methods) {
		c.Singleton().Undef("new")
		c.Private("initialize_copy", vm.Fixed1(modeInitializeCopy))
		c.Private("make_raw", vm.Fixed3(modeMakeRaw))
		c.Define("cooked!", vm.Fixed0(modeMakeCooked))
		c.Define("echo=", vm.Fixed1(modeSetEcho))
		c.Define("echo?", vm.Fixed0(modeEchoes))
	})
	t.Methods(t.Builtin("IO"), func(c *vm.Methods) {
		c.Define("console_mode", vm.Fixed0(ioConsoleMode))
		c.Define("console_mode=", vm.Fixed1(ioSetConsoleMode))
		c.Define("iflush", vm.Fixed0(ioDiscardInput))
		c.Define("winsize", vm.Fixed0(ioWinsize))
		c.Private("resize_window", vm.Fixed2(ioResizeWindow))
	})
	return nil
}

// control runs a system call on the descriptor of f.
func control(t *vm.Thread, f *stream.IO, call func(fd int) error) error {
	fd, err := f.FD(t)
	if err != nil {
		return err
	}
	if err := call(fd); err != nil {
		return f.Fail(t, err, "")
	}
	return nil
}

func toMode(t *vm.Thread, v vm.Value) (*mode, error) {
	if m, ok := modeType.Of(v); ok {
		return m, nil
	}
	return nil, t.TypeError("wrong argument type %s (expected console-mode)", t.TypeName(v))
}

func modeInitializeCopy(t *vm.Thread, self *mode, v vm.Value) (vm.Value, error) {
	original, err := toMode(t, v)
	if err == nil {
		self.settings = original.settings
	}
	return self.Value(), err
}

func twoInts(t *vm.Thread, a, b vm.Value) (first, second int, err error) {
	if first, err = t.ToInt32(a); err == nil {
		second, err = t.ToInt32(b)
	}
	return first, second, err
}

func modeMakeRaw(t *vm.Thread, self *mode, least, tenths, signals vm.Value) (vm.Value, error) {
	count, wait, err := twoInts(t, least, tenths)
	if err == nil {
		self.makeRaw(uint8(count), uint8(wait), signals.Truthy())
	}
	return self.Value(), err
}

func modeMakeCooked(_ *vm.Thread, self *mode) (vm.Value, error) {
	self.makeCooked()
	return self.Value(), nil
}

func modeSetEcho(_ *vm.Thread, self *mode, on vm.Value) (vm.Value, error) {
	self.setEcho(on.Truthy())
	return on, nil
}

func modeEchoes(_ *vm.Thread, self *mode) (vm.Value, error) { return object.Bool(self.echoes()), nil }

func ioConsoleMode(t *vm.Thread, self *stream.IO) (vm.Value, error) {
	m := modeType.New(nil)
	return m.Value(), control(t, self, m.read)
}

func ioSetConsoleMode(t *vm.Thread, self *stream.IO, v vm.Value) (vm.Value, error) {
	m, err := toMode(t, v)
	if err != nil {
		return object.Nil, err
	}
	return v, control(t, self, m.apply)
}

func ioDiscardInput(t *vm.Thread, self *stream.IO) (vm.Value, error) {
	return self.Value(), control(t, self, discardInput)
}

func ioWinsize(t *vm.Thread, self *stream.IO) (vm.Value, error) {
	var rows, columns int
	err := control(t, self, func(fd int) (err error) {
		rows, columns, err = windowSize(fd)
		return err
	})
	return object.NewArray(object.Int(rows), object.Int(columns)).Value(), err
}

func ioResizeWindow(t *vm.Thread, self *stream.IO, height, width vm.Value) (vm.Value, error) {
	rows, columns, err := twoInts(t, height, width)
	if err != nil {
		return object.Nil, err
	}
	return self.Value(), control(t, self, func(fd int) error { return resizeWindow(fd, rows, columns) })
}
