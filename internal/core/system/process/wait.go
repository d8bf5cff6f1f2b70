//go:build unix

package process

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/core/thread/blocking"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineWaiting(c *vm.Methods) {
	c.ModuleFunction("detach", vm.Fixed1(processDetach))
	c.ModuleFunction("wait", vm.Ranged(0, 2, processWait), "waitpid")
	c.ModuleFunction("wait2", vm.Ranged(0, 2, processWait2), "waitpid2")
	c.ModuleFunction("waitall", vm.Fixed0(processWaitall))
	c.Singleton().Define("last_status", vm.Fixed0(processLastStatus))
}

func lastStatus(t *vm.Thread) (Value, error)                 { return states.Of(t.VM).lastStatus[t], nil }
func processLastStatus(t *vm.Thread, _ Value) (Value, error) { return lastStatus(t) }

func setLastStatus(t *vm.Thread, v Value) {
	s := states.Of(t.VM)
	if _, known := s.lastStatus[t]; !known { // a good time to forget the threads that have ended
		living := map[*vm.Thread]Value{}
		for _, thread := range t.Threads() {
			if status, ok := s.lastStatus[thread]; ok {
				living[thread] = status
			}
		}
		s.lastStatus = living
	}
	s.lastStatus[t] = v
}

// waitFor is waitpid(2). It returns nil if flags say not to wait. Sleeping until
// SIGCHLD, and not in the system call, is what lets an interrupt end the wait.
func waitFor(t *vm.Thread, pid, flags int) (Value, error) {
	if err := host.Require(t, host.Processes); err != nil {
		return object.Nil, err
	}
	if flags&unix.WNOHANG == 0 {
		if v, err := blocking.AskScheduler(t, idProcessWait, object.Int(pid), object.Int(flags)); err != nil || !v.IsUndef() {
			return outcomeOf(v, err)
		}
	}
	s, changed := states.Of(t.VM), make(chan os.Signal, 1)
	if !s.discardsChildren() {
		signal.Notify(changed, unix.SIGCHLD)
		defer signal.Stop(changed)
	}
	for {
		child, bits, err := s.collect(pid, flags|unix.WNOHANG)
		switch {
		case err != nil:
			return object.Nil, err
		case child != 0:
			return newStatus(t, child, bits), nil
		case flags&unix.WNOHANG != 0:
			return object.Nil, nil
		case s.discardsChildren(): // no signal will come
			_, err = t.Park(5*time.Millisecond, false)
		default:
			err = stream.Await(t, changed)
		}
		if err != nil {
			return object.Nil, err
		}
	}
}

var idProcessWait = object.Intern("process_wait")

// outcomeOf reads a scheduler's answer, which is that of Process::Status.wait.
func outcomeOf(v Value, err error) (Value, error) {
	if s, ok := statusType.Of(v); ok && s.pid < 0 {
		return object.Nil, unix.ECHILD
	}
	return v, err
}

// collect is one waitpid(2). A VM that is a guest sees only the children that it started.
func (s *state) collect(pid, flags int) (child int, bits unix.WaitStatus, err error) {
	if s.ownsProcess {
		child, err = unix.Wait4(pid, &bits, flags, nil)
		return child, bits, err
	}
	outcome := error(unix.ECHILD)
	for _, own := range slices.Clone(s.children) {
		if !selects(pid, own) {
			continue
		}
		child, err = unix.Wait4(own, &bits, flags, nil)
		if err == unix.ECHILD || child > 0 && (bits.Exited() || bits.Signaled()) {
			s.children = slices.DeleteFunc(s.children, func(other int) bool { return other == own })
		}
		if child > 0 {
			return child, bits, nil
		}
		if err != unix.ECHILD {
			outcome = err
		}
	}
	return 0, 0, outcome
}

// selects reports whether the pid given to waitpid(2) stands for child.
func selects(pid, child int) bool {
	if pid > 0 || pid == -1 {
		return pid == child || pid == -1
	}
	group, _ := unix.Getpgid(child)
	return group == cmp.Or(-pid, unix.Getpgrp())
}

// reap waits for a child and sets $?. That something else has reaped it is no error.
func reap(t *vm.Thread, pid int) (*status, error) {
	v, err := waitFor(t, pid, 0)
	if err == unix.ECHILD {
		err = nil
	}
	setLastStatus(t, v)
	s, _ := statusType.Of(v)
	return s, errno.Error(t, err, "")
}

func waitWith(t *vm.Thread, args []Value) (_ Value, err error) {
	pid, flags := -1, 0
	if len(args) > 0 {
		pid, err = t.ToInt32(args[0])
	}
	if err == nil && !vm.Arg(args, 1).IsNil() {
		flags, err = t.ToInt32(args[1])
	}
	if err != nil {
		return object.Nil, err
	}
	return waitFor(t, pid, flags)
}

func processWait(t *vm.Thread, _ Value, args []Value) (Value, error) {
	v, err := waitWith(t, args)
	if err != nil {
		return object.Nil, errno.Error(t, err, "")
	}
	setLastStatus(t, v)
	if s, ok := statusType.Of(v); ok {
		return object.Int(s.pid), nil
	}
	return object.Nil, nil
}

func processWait2(t *vm.Thread, self Value, args []Value) (Value, error) {
	pid, err := processWait(t, self, args)
	if pid.IsNil() {
		return object.Nil, err
	}
	return object.NewArray(pid, states.Of(t.VM).lastStatus[t]).Value(), nil
}

func processWaitall(t *vm.Thread, self Value) (Value, error) {
	setLastStatus(t, object.Nil)
	for all := object.NewArray(); ; {
		pair, err := processWait2(t, self, nil)
		if errors.Is(err, unix.ECHILD) {
			return all.Value(), nil
		} else if err != nil {
			return object.Nil, err
		}
		all.Push(pair)
	}
}

var idPid = object.Intern("pid")

func defineWaiter(m *vm.VM) {
	m.Methods(m.DefineClass("Process::Waiter", m.Builtin("Thread")), func(c *vm.Methods) {
		c.Singleton().Undef("new")
		c.Define("pid", vm.Fixed0(waiterPid))
	})
}

func waiterPid(t *vm.Thread, waiter Value) (Value, error) {
	return t.Call(waiter, object.Intern("[]"), idPid.Value())
}

func processDetach(t *vm.Thread, _, v Value) (Value, error) {
	pid, err := t.ToInt32(v)
	if err = cmp.Or(err, host.Require(t, host.Processes)); err != nil {
		return object.Nil, err
	}
	body := vm.NewProc(false, 0, 0, func(t *vm.Thread, _ []Value) (Value, error) {
		s, err := reap(t, pid)
		if s == nil {
			return newStatus(t, pid, 0), err
		}
		return s.Value(), err
	})
	waiter, err := t.CallWith(t.Builtin("Process::Waiter").Value(), object.Intern("start"), vm.Args{Block: body.Block()})
	if err == nil {
		_, err = t.Call(waiter, object.Intern("[]="), idPid.Value(), object.Int(pid))
	}
	return waiter, err
}

// status is a Process::Status.
type status struct {
	object.Header
	pid  int
	bits unix.WaitStatus
}

var statusType = object.NewType[status]()

func defineStatus(m *vm.VM) {
	class := m.DefineClass("Process::Status", m.Classes.Object)
	vm.Represent(m, statusType, class)
	m.Methods(class, func(c *vm.Methods) {
		c.Singleton().Undef("new")
		c.Singleton().Define("wait", vm.Ranged(0, 2, statusWait))
		c.Define("==", vm.Fixed1(statusEqual))
		c.Define("coredump?", vm.Fixed0(statusIsCoredump))
		c.Define("exited?", vm.Fixed0(statusIsExited))
		c.Define("exitstatus", vm.Fixed0(statusExitstatus))
		c.Define("inspect", vm.Fixed0(statusInspect))
		c.Define("pid", vm.Fixed0(statusPid))
		c.Define("signaled?", vm.Fixed0(statusIsSignaled))
		c.Define("stopped?", vm.Fixed0(statusIsStopped))
		c.Define("stopsig", vm.Fixed0(statusStopsig))
		c.Define("success?", vm.Fixed0(statusIsSuccess))
		c.Define("termsig", vm.Fixed0(statusTermsig))
		c.Define("to_i", vm.Fixed0(statusToI))
		c.Define("to_s", vm.Fixed0(statusToS))
	})
}

func newStatus(t *vm.Thread, pid int, bits unix.WaitStatus) Value {
	s := statusType.New(t.Builtin("Process::Status"))
	s.pid, s.bits = pid, bits
	return s.Value().Freeze()
}

func statusWait(t *vm.Thread, _ Value, args []Value) (Value, error) {
	v, err := waitWith(t, args)
	if _, failed := errno.Of(err); failed {
		return newStatus(t, -1, 0), nil
	}
	return v, err
}

func valueIf(condition bool, v Value) (Value, error) {
	if condition {
		return v, nil
	}
	return object.Nil, nil
}

func statusPid(_ *vm.Thread, s *status) (Value, error) { return object.Int(s.pid), nil }
func statusToI(_ *vm.Thread, s *status) (Value, error) { return object.Int(int(s.bits)), nil }
func statusIsCoredump(_ *vm.Thread, s *status) (Value, error) {
	return object.Bool(s.bits.CoreDump()), nil
}
func statusIsExited(_ *vm.Thread, s *status) (Value, error) { return object.Bool(s.bits.Exited()), nil }
func statusIsSignaled(_ *vm.Thread, s *status) (Value, error) {
	return object.Bool(s.bits.Signaled()), nil
}
func statusIsStopped(_ *vm.Thread, s *status) (Value, error) {
	_, stopped := stopSignal(s.bits)
	return object.Bool(stopped), nil
}

func statusExitstatus(_ *vm.Thread, s *status) (Value, error) {
	return valueIf(s.bits.Exited(), object.Int(s.bits.ExitStatus()))
}

func statusIsSuccess(_ *vm.Thread, s *status) (Value, error) {
	return valueIf(s.bits.Exited(), object.Bool(s.bits.ExitStatus() == 0))
}

func statusTermsig(_ *vm.Thread, s *status) (Value, error) {
	return valueIf(s.bits.Signaled(), object.Int(int(s.bits.Signal())))
}

func statusStopsig(_ *vm.Thread, s *status) (Value, error) {
	sig, stopped := stopSignal(s.bits)
	return valueIf(stopped, object.Int(int(sig)))
}

func statusEqual(t *vm.Thread, s *status, other Value) (Value, error) {
	if s.Value() == other {
		return object.True, nil
	}
	equal, err := t.Equal(object.Int(int(s.bits)), other)
	return object.Bool(equal), err
}

// outcome says how the process ended, as in "exit 1" or "SIGKILL (signal 9)".
func (s *status) outcome() string {
	prefix, sig, suffix := "", s.bits.Signal(), ""
	switch stop, stopped := stopSignal(s.bits); {
	case s.bits.Exited():
		return "exit " + strconv.Itoa(s.bits.ExitStatus())
	case stopped:
		prefix, sig = "stopped ", stop
	case s.bits.CoreDump():
		suffix = " (core dumped)"
	}
	if name := unix.SignalName(sig); name != "" {
		return fmt.Sprintf("%s%s (signal %d)%s", prefix, name, sig, suffix)
	}
	return fmt.Sprintf("%ssignal %d%s", prefix, sig, suffix)
}

func statusToS(_ *vm.Thread, s *status) (Value, error) {
	return object.ASCIIStr(fmt.Sprintf("pid %d %s", s.pid, s.outcome())), nil
}

func statusInspect(t *vm.Thread, s *status) (Value, error) {
	return object.Str(fmt.Sprintf("#<%s: pid %d %s>", t.ClassName(s.Value()), s.pid, s.outcome())), nil
}
