// Package console is the part of io/console and pty that speaks to the terminal driver.
package console

import (
	"cmp"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/host"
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
		c.Define("iflush", discards(true, false))
		c.Define("ioflush", discards(true, true))
		c.Define("oflush", discards(false, true))
		c.Define("ttyname", vm.Fixed0(ioTTYName))
		c.NotImplemented("check_winsize_changed", object.Public)
		c.NotImplemented("pressed?", object.Public)
		c.Define("winsize", vm.Fixed0(ioWinsize))
		c.Private("resize_window", vm.Ranged(4, 4, ioResizeWindow))
	})
	return nil
}

// control runs a system call on the descriptor of f.
func control(t *vm.Thread, f *stream.IO, call func(fd int) error) error {
	fd, err := f.FD(t)
	if err != nil {
		return err
	}
	return f.Fail(t, call(fd), "")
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

// discards declares a method that drops what a terminal has received and not yet passed on.
func discards(input, output bool) vm.CFunc {
	return vm.Fixed0(func(t *vm.Thread, self *stream.IO) (vm.Value, error) {
		return self.Value(), control(t, self, func(fd int) error {
			if !output && !posix.IsTerminal(fd) {
				return nil
			}
			return discard(fd, input, output)
		})
	})
}

func ioTTYName(t *vm.Thread, self *stream.IO) (vm.Value, error) {
	fd, err := self.FD(t)
	if err != nil || !posix.IsTerminal(fd) {
		return object.Nil, err
	}
	if err := host.Require(t, host.Files); err != nil {
		return object.Nil, err
	}
	name, err := terminalName(fd)
	return object.Str(name), errno.Error(t, err, "ttyname")
}

func ioWinsize(t *vm.Thread, self *stream.IO) (vm.Value, error) {
	var rows, columns int
	err := control(t, self, func(fd int) (err error) {
		rows, columns, err = windowSize(fd)
		return err
	})
	return object.NewArray(object.Int(rows), object.Int(columns)).Value(), err
}

// ioResizeWindow takes rows and columns, and then the width and the height in pixels.
func ioResizeWindow(t *vm.Thread, self *stream.IO, args []vm.Value) (vm.Value, error) {
	var size [4]uint16
	for i, arg := range args {
		n, err := t.ToInt32(cmp.Or(arg, object.Int(0)))
		if err != nil {
			return object.Nil, err
		}
		size[i] = uint16(n)
	}
	return self.Value(), control(t, self, func(fd int) error { return resizeWindow(fd, size) })
}
