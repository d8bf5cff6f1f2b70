//go:build unix

package process

import (
	"cmp"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/process/inherited"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// traps is how a VM answers signals.
type traps struct {
	commands  map[syscall.Signal]Value // what trap was given; a Symbol stands for a special command
	listeners map[syscall.Signal]*listener
	trapsExit bool

	// ownsProcess is false for an embedded VM. That only listens, beside its host:
	// it never changes what a signal does to the process, or reaps another's child.
	ownsProcess bool
}

// The special commands. Ignoring can also be asked for with nil.
var (
	rubyDefault   = object.Intern("DEFAULT").Value()
	systemDefault = object.Intern("SYSTEM_DEFAULT").Value()
	ignore        = object.Intern("IGNORE").Value()
	exit          = object.Intern("EXIT").Value()
)

// raising are the signals that Ruby turns into exceptions, unless they are trapped.
var raising = [...]syscall.Signal{unix.SIGINT, unix.SIGHUP, unix.SIGTERM, unix.SIGALRM, unix.SIGUSR1, unix.SIGUSR2, unix.SIGQUIT}

// CatchSignals has the signals that would end the process raise in the main thread instead.
func CatchSignals(m *vm.VM) {
	s := states.Of(m)
	s.settle()
	s.ownsProcess = true
	var caught []syscall.Signal
	for _, sig := range slices.Concat(raising[:], fatalSignals) {
		switch {
		case inherited.Ignored(sig): // as under nohup
			signal.Ignore(sig)
			s.commands[sig] = ignore
		case slices.Contains(raising[:], sig):
			caught = append(caught, sig)
		default:
			s.leaveToSystem(sig)
		}
	}
	s.startListener(func(sig syscall.Signal) { post(m, sig) }, caught...)
}

// leaveToSystem gives sig the effect that it has on a program with no handlers.
func (s *traps) leaveToSystem(sig syscall.Signal) {
	switch {
	case s.listeners[sig] == nil && slices.Contains(fatalSignals, sig) && useSystemAction(sig):
	case sig == unix.SIGTSTP || sig == unix.SIGTTIN || sig == unix.SIGTTOU:
		s.listen(sig, func(syscall.Signal) { _ = unix.Kill(unix.Getpid(), unix.SIGSTOP) })
	default:
		s.listen(sig, Die)
	}
}

// discardsChildren reports whether SIGCHLD is ignored, so that the system reaps each child itself.
func (s *traps) discardsChildren() bool { return s.ownsProcess && s.commands[unix.SIGCHLD] == ignore }

// StopSignals ends all that CatchSignals and trap began.
func StopSignals(m *vm.VM) {
	s := states.Of(m)
	s.settle()
	for sig := range s.listeners {
		s.listen(sig, nil)
	}
}

// settle comes before any use of the traps.
func (s *traps) settle() {
	if s.commands == nil {
		s.commands, s.listeners = map[syscall.Signal]Value{}, map[syscall.Signal]*listener{}
	}
}

// A listener runs react on a goroutine of its own whenever one of its signals comes.
type listener struct {
	channel chan os.Signal
	react   func(syscall.Signal)
}

func (s *traps) startListener(react func(syscall.Signal), signals ...syscall.Signal) {
	l := &listener{make(chan os.Signal, 64), react}
	for _, sig := range signals {
		s.listeners[sig] = l
		signal.Notify(l.channel, sig)
	}
	go func() {
		for sig := range l.channel {
			react(sig.(syscall.Signal))
		}
	}()
}

// listen replaces the reaction to sig; with nil there is none.
func (s *traps) listen(sig syscall.Signal, react func(syscall.Signal)) {
	old := s.listeners[sig]
	if delete(s.listeners, sig); react != nil {
		s.startListener(react, sig)
	}
	if old == nil {
		return
	}
	for other, l := range s.listeners { // Go can only end all that one channel listens to
		if l == old {
			s.startListener(old.react, other)
		}
	}
	signal.Stop(old.channel)
	close(old.channel)
}

func (s *traps) command(sig syscall.Signal) Value {
	if command, ok := s.commands[sig]; ok {
		return command
	}
	if sig == unix.SIGPIPE {
		return object.Nil
	}
	if sig == signalExit || sig == unix.SIGCHLD || slices.Contains(raising[:], sig) {
		return rubyDefault
	}
	return systemDefault
}

func (s *traps) catches(sig syscall.Signal) bool {
	return s.listeners[sig] != nil && s.command(sig) != systemDefault
}

func post(m *vm.VM, sig syscall.Signal) {
	m.Post(func(t *vm.Thread) error { return handle(t, sig) })
}

func handle(t *vm.Thread, sig syscall.Signal) (err error) {
	s := states.Of(t.VM)
	s.settle()
	command := s.command(sig)
	switch source, isSource := command.AsString(); {
	case command == rubyDefault && slices.Contains(raising[:], sig):
		class, message := t.Classes.SignalException, unix.SignalName(sig)
		if sig == unix.SIGINT {
			class, message = t.Classes.Interrupt, ""
		}
		// As an interrupt, so that Thread.handle_interrupt can put it off.
		e := t.NewError(class, "%s", message).With("signo", object.Int(int(sig)))
		t.Interrupt(vm.Interrupt{Subject: e.Value(), Run: func(*vm.Thread) error { return e }})
	case command == exit:
		_, err = t.Call(t.Classes.Kernel.Value(), object.Intern("exit"))
	case command.IsNil() || command.Is(object.KindSymbol):
	case isSource:
		_, err = t.Eval(source, vm.EvalOptions{Binding: t.TopBinding()})
	default:
		_, err = t.Call(command, object.Intern("call"), object.Int(int(sig)))
	}
	return err
}

// RunExitTrap runs what was trapped for EXIT, at most once.
func RunExitTrap(t *vm.Thread) error {
	s := states.Of(t.VM)
	if !s.trapsExit {
		return nil
	}
	s.trapsExit = false
	return handle(t, signalExit)
}

// toCommand converts the second argument of trap.
func toCommand(v Value) Value {
	name := ""
	if s, ok := v.AsString(); ok {
		name = s.View()
	} else if symbol, ok := v.AsSymbol(); ok {
		name, v = symbol.Name(), symbol.ToString().Value()
	} else {
		return v
	}
	switch name {
	case "", "SIG_IGN", "IGNORE":
		return ignore
	case "SIG_DFL", "DEFAULT":
		return rubyDefault
	case "SYSTEM_DEFAULT":
		return systemDefault
	case "EXIT":
		return exit
	}
	return v
}

func signalTrap(t *vm.Thread, _ Value, args []Value) (Value, error) {
	sig, err := toOneSignal(t, args[0])
	if err = cmp.Or(err, host.Require(t, host.Signals)); err != nil {
		return object.Nil, err
	}
	switch sig {
	case unix.SIGSEGV, unix.SIGBUS, unix.SIGILL, unix.SIGFPE, unix.SIGVTALRM:
		return object.Nil, t.ArgumentError("can't trap reserved signal: SIG%s", signalName(sig))
	case unix.SIGKILL, unix.SIGSTOP:
		return object.Nil, errno.Error(t, unix.EINVAL, unix.SignalName(sig))
	}
	command := toCommand(vm.Arg(args, 1))
	if len(args) == 1 {
		if !t.BlockGiven() {
			return object.Nil, t.ArgumentError("tried to create Proc object without a block")
		}
		command = t.BlockProc().Value()
	}
	s := states.Of(t.VM)
	s.settle()
	previous := s.command(sig)
	s.commands[sig] = command
	s.subscribe(t.VM, sig, command)
	if name, ok := previous.AsSymbol(); ok {
		return object.Str(name.Name()), nil
	}
	return previous, nil
}

func (s *traps) subscribe(m *vm.VM, sig syscall.Signal, command Value) {
	ignored := command == ignore || command.IsNil()
	isDefault := command == systemDefault || command == rubyDefault && !slices.Contains(raising[:], sig)
	if s.ownsProcess && slices.Contains(fatalSignals, sig) {
		signal.Ignore(sig) // Go then knows that its handler is off, and puts it back for a listener
	}
	if s.ownsProcess && sig == unix.SIGPIPE { // the signal itself could lose the race with the exception
		stream.OnBrokenPipe(m, nil)
		if command == systemDefault {
			stream.OnBrokenPipe(m, func() { Die(sig) })
		}
	}
	switch {
	case sig == signalExit:
		s.trapsExit = true
	case !s.ownsProcess && (command == rubyDefault || command == systemDefault):
		s.listen(sig, nil)
	case !s.ownsProcess || !ignored && !isDefault:
		s.listen(sig, func(syscall.Signal) { post(m, sig) })
	case sig == unix.SIGCHLD && command != ignore, slices.Contains(harmlessSignals, sig):
		s.listen(sig, func(syscall.Signal) {}) // wait needs SIGCHLD, and Go SIGURG
	case ignored:
		s.listen(sig, nil)
		signal.Ignore(sig)
	case sig == unix.SIGPIPE && command == rubyDefault:
		s.listen(sig, func(syscall.Signal) {})
	default:
		s.leaveToSystem(sig)
	}
}

// Die ends the process by a signal, so that its parent can tell. It returns if the signal does not kill.
func Die(sig syscall.Signal) {
	switch {
	case useSystemAction(sig):
	case sig == unix.SIGINT || sig == unix.SIGTERM || sig == unix.SIGHUP || sig == unix.SIGKILL:
		signal.Reset(sig)
	default: // Go keeps its own handlers for the rest, and only exec takes them away
		_ = unix.Exec(shell, []string{"sh", "-c", fmt.Sprintf("kill -%d $$; exit 1", sig)}, nil)
	}
	_ = unix.Kill(unix.Getpid(), sig)
	time.Sleep(time.Second) // it may land on another thread
}
