//go:build unix

package process

import (
	"cmp"
	"slices"

	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineRunning(s *vm.Methods) {
	s.Define("exec", vm.Ranged(1, vm.Unlimited, processExec))
	s.Define("spawn", vm.Ranged(1, vm.Unlimited, processSpawn))
}

func processSpawn(t *vm.Thread, _ Value, args []Value) (Value, error) {
	c, err := parseCommand(t, args, true, nil)
	if err != nil {
		return object.Nil, err
	}
	pid, err := c.start(t)
	return object.Int(pid), err
}

// SpawnOnTerminal is spawn for a child that leads a new session. The terminal
// controls that, and is each standard stream that args do not redirect.
func SpawnOnTerminal(t *vm.Thread, terminal Value, args []Value) (Value, error) {
	c, err := parseCommand(t, args, true, nil)
	if err != nil {
		return object.Nil, err
	}
	source, err := toFD(t, terminal)
	if err != nil {
		return object.Nil, err
	}
	for fd := range 3 {
		if !slices.ContainsFunc(c.redirects, func(r redirect) bool { return r.fd == fd }) {
			c.redirects, c.terminal = append(c.redirects, redirect{fd: fd, source: source}), &fd
		}
	}
	pid, err := c.start(t)
	return object.Int(pid), err
}

func processExec(t *vm.Thread, _ Value, args []Value) (Value, error) {
	c, err := parseCommand(t, args, true, nil)
	if err = cmp.Or(err, host.Require(t, host.Exit)); err != nil {
		return object.Nil, err
	}
	return object.Nil, errno.Error(t, c.exec(t), c.name)
}

func kernelSystem(t *vm.Thread, _ Value, args []Value) (Value, error) {
	c, err := parseCommand(t, args, true, func(c *command, name string, v Value) (_ bool, err error) {
		if name == "exception" {
			c.raises, err = toFlag(t, name, v)
		}
		return name == "exception", err
	})
	if err != nil {
		return object.Nil, err
	}
	pid, err := c.start(t)
	if !c.raises && t.Rescue(err, t.Classes.SystemCallError) != nil {
		return object.Nil, nil
	} else if err != nil {
		return object.Nil, err
	}
	s, err := reap(t, pid)
	if s == nil { // something else has reaped it
		setLastStatus(t, newStatus(t, -1, 0))
		return object.True, err
	}
	if s.bits != 0 && c.raises {
		err = t.RuntimeError("Command failed with %s: %s", s.outcome(), c.name)
	}
	return object.Bool(s.bits == 0), err
}

func kernelBackquote(t *vm.Thread, _, v Value) (Value, error) {
	line, err := t.ToStr(v)
	if err != nil {
		return object.Nil, err
	}
	c, err := parseCommand(t, []Value{line.Value()}, true, nil)
	if err != nil {
		return object.Nil, err
	}
	options, err := stream.ParseOptions(t, object.Nil, object.Nil, nil)
	if err != nil {
		return object.Nil, err
	}
	f, err := c.open(t, t.Builtin("IO"), &options)
	if err != nil {
		return object.Nil, err
	}
	output, err := f.ReadAll(t)
	if err != nil {
		f.AfterClose = nil // an interrupt is not to wait for the child
		return object.Nil, cmp.Or(err, f.Close(t))
	}
	return output.Value(), f.Close(t)
}

// open starts the command with pipes to its input, its output or both, as the mode says.
func (c *command) open(t *vm.Thread, class *object.Class, options *stream.Options) (_ *stream.IO, err error) {
	var ends []*stream.IO
	for _, side := range [...]struct {
		mode    stream.Mode
		childFD int
	}{{stream.Readable, 1}, {stream.Writable, 0}} {
		if options.Mode&side.mode == 0 || err != nil {
			continue
		}
		var fds [2]int
		if fds, err = stream.Pipe(t); err == nil {
			defer posix.Close(fds[side.childFD])
			ends = append(ends, stream.New(class, fds[1-side.childFD], side.mode|stream.Sync|stream.Duplex))
			options.Apply(ends[len(ends)-1])
			err = c.redirect(t, redirect{fd: side.childFD, source: fds[side.childFD]})
		}
	}
	if err == nil && len(ends) == 0 {
		err = errno.Error(t, unix.EINVAL, c.name)
	}
	pid := 0
	if err == nil {
		pid, err = c.start(t)
	}
	if err != nil {
		for _, end := range ends {
			_ = end.Close(t)
		}
		return nil, err
	}
	f := ends[0]
	if len(ends) == 2 {
		f.Tie(ends[1])
	}
	f.Pid, f.AfterClose = pid, func(t *vm.Thread) error {
		_, err := reap(t, pid)
		return err
	}
	return f, nil
}

func ioPopen(t *vm.Thread, class *object.Class, args []Value) (_ Value, err error) {
	var env, options *object.Hash
	if len(args) > 1 {
		if options, err = checkHash(t, args[len(args)-1]); options != nil {
			args = args[:len(args)-1]
		}
	}
	if len(args) > 1 && err == nil {
		if env, err = checkHash(t, args[0]); env != nil {
			args = args[1:]
		}
	}
	var c *command
	if err = cmp.Or(err, t.CheckArity(len(args), 1, 2)); err == nil {
		c, err = popenCommand(t, args[0])
	}
	if err == nil { // what spawn does not know is for IO.new
		err = cmp.Or(c.addEnv(t, env), c.addOptions(t, options, func(*command, string, Value) (bool, error) { return true, nil }))
	}
	if err != nil {
		return object.Nil, err
	}
	mode, err := stream.ParseOptions(t, vm.Arg(args, 1), object.Nil, options)
	if err != nil {
		return object.Nil, err
	}
	f, err := c.open(t, class, &mode)
	if err != nil {
		return object.Nil, err
	}
	if !t.BlockGiven() {
		return f.Value(), nil
	}
	result, err := t.Yield(f.Value())
	return result, cmp.Or(f.Close(t), err)
}

func popenCommand(t *vm.Thread, v Value) (*command, error) {
	if list, err := t.CheckArray(v); err != nil {
		return nil, err
	} else if list != nil {
		return parseCommand(t, list.Dup().Elems(), false, nil)
	}
	line, err := t.ToStr(v)
	if err != nil {
		return nil, err
	}
	if line.View() == "-" {
		return nil, t.NotImplementedError("fork() function is unimplemented on this machine")
	}
	return parseCommand(t, []Value{line.Value()}, true, nil)
}
