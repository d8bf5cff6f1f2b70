package thread

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/internal/core/thread/blocking"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// thread is an instance of Thread.
type thread struct {
	object.Header
	runner *vm.Thread // nil before initialize
	body   *vm.Proc
	id     int
	name   Value
	group  *group

	dying, dead bool
	result      Value
	failure     *vm.Exception
	joiners     blocking.List

	abortOnException, reportOnException bool
	priority                            int
	masks                               []*object.Hash // from handle_interrupt, the innermost last
	held                                []*mutex
	variables                           *object.Hash
	earlyLocals                         *object.Hash // what a subclass stores before it calls initialize
	scheduler                           Value
}

var threadType = object.NewType[thread]()

func defineThread(c *vm.Methods) {
	s := c.Singleton()
	s.Define("abort_on_exception", vm.Fixed0(defaultAbort))
	s.Define("abort_on_exception=", vm.Fixed1(setDefaultAbort))
	s.Define("current", vm.Fixed0(threadCurrent).Leaf())
	s.Define("ignore_deadlock", vm.Fixed0(ignoreDeadlock))
	s.Define("ignore_deadlock=", vm.Fixed1(setIgnoreDeadlock))
	s.Define("list", vm.Fixed0(threadList))
	s.Define("main", vm.Fixed0(threadMain))
	s.Define("new", vm.Ranged(0, vm.Unlimited, threadNew))
	s.Define("pass", vm.Fixed0(threadPass))
	s.Define("report_on_exception", vm.Fixed0(defaultReport))
	s.Define("report_on_exception=", vm.Fixed1(setDefaultReport))
	s.Define("start", vm.Ranged(0, vm.Unlimited, threadStart), "fork")
	s.Define("stop", vm.Fixed0(threadStop))

	c.Private("initialize", vm.Ranged(0, vm.Unlimited, threadInitialize))
	c.Define("abort_on_exception", vm.Fixed0(threadAbort))
	c.Define("abort_on_exception=", vm.Fixed1(threadSetAbort))
	c.Define("alive?", vm.Fixed0(threadAlive))
	c.Define("backtrace", vm.Ranged(0, 2, threadBacktrace))
	c.Define("backtrace_locations", vm.Ranged(0, 2, threadBacktraceLocations))
	c.Define("group", vm.Fixed0(threadGroup))
	c.Define("join", vm.Ranged(0, 1, threadJoin))
	c.Define("name", vm.Fixed0(threadName))
	c.Define("name=", vm.Fixed1(threadSetName))
	c.Define("native_thread_id", vm.Fixed0(threadNativeID))
	c.Define("priority", vm.Fixed0(threadPriority))
	c.Define("priority=", vm.Fixed1(threadSetPriority))
	c.Define("report_on_exception", vm.Fixed0(threadReport))
	c.Define("report_on_exception=", vm.Fixed1(threadSetReport))
	c.Define("run", vm.Fixed0(threadRun))
	c.Define("status", vm.Fixed0(threadStatus))
	c.Define("stop?", vm.Fixed0(threadStopped))
	c.Define("to_s", vm.Fixed0(threadToS), "inspect")
	c.Define("value", vm.Fixed0(threadValue))
	c.Define("wakeup", vm.Fixed0(threadWakeup))
	c.NotImplemented("add_trace_func", object.Public)
	c.NotImplemented("set_trace_func", object.Public)
}

// of returns the Thread object of t. One that Go code started gets it on first use.
func of(t *vm.Thread) *thread {
	th, ok := threadType.Of(t.Object)
	if !ok {
		th = threadType.New(nil)
		th.attach(t, worlds.Of(t.VM).defaultGroup)
	}
	return th
}

func (th *thread) attach(runner *vm.Thread, g *group) {
	w := worlds.Of(runner.VM)
	th.runner, th.group, th.reportOnException, th.id = runner, g, w.reportOnException, w.lastID
	w.lastID++
	runner.Object, runner.Filter = th.Value(), th.admits
}

func threadNew(t *vm.Thread, class *object.Class, args []Value) (Value, error) {
	th := threadType.New(class)
	if _, err := t.CallWith(th.Value(), object.Intern("initialize"), t.Forward(args)); err != nil {
		return object.Nil, err
	}
	if th.runner == nil {
		return object.Nil, threadError(t, "uninitialized thread - check '%s#initialize'", t.ModuleName(class))
	}
	return th.Value(), nil
}

func threadStart(t *vm.Thread, class *object.Class, args []Value) (Value, error) {
	if !t.BlockGiven() {
		return object.Nil, t.ArgumentError("tried to create Proc object without a block")
	}
	return threadInitialize(t, threadType.New(class), args)
}

func threadInitialize(t *vm.Thread, self *thread, args []Value) (Value, error) {
	parent := of(t)
	switch {
	case !t.BlockGiven():
		return object.Nil, threadError(t, "must be called with a block")
	case self.body != nil:
		return object.Nil, threadError(t, "already initialized thread -%s", origin(self.body.Block().ISeq()))
	case self.runner != nil:
		return object.Nil, threadError(t, "already initialized thread")
	case parent.group.Frozen():
		return object.Nil, threadError(t, "can't start a new thread (frozen thread group)")
	case !t.CanSpawn():
		return object.Nil, threadError(t, "can't create Thread: Resource temporarily unavailable")
	}
	self.body, self.masks = t.BlockProc(), slices.Clone(parent.masks)
	call := vm.Args{Values: slices.Clone(args), Keywords: t.KeywordsGiven()}
	self.attach(t.Spawn(self.body, func(t *vm.Thread) { self.run(t, call) }), parent.group)
	self.setPriority(parent.priority)
	root := stateOf(self.runner.RootFiber())
	root.locals, root.storage = self.earlyLocals, current(t).copyStorage()
	return self.Value(), nil
}

// run is the life of a thread.
func (th *thread) run(t *vm.Thread, args vm.Args) {
	err := t.Poll() // it may have been killed already
	if err == nil {
		err = t.Announce(vm.Event{Kind: vm.EventThreadBegin})
	}
	if err == nil {
		th.result, err = t.CallBlockWith(th.body.Block(), args)
	}
	err = cmp.Or(err, th.closeScheduler(t), t.Announce(vm.Event{Kind: vm.EventThreadEnd}))
	if err != nil {
		th.result = object.Nil
	}
	if e, ok := err.(*vm.Exception); ok {
		th.fail(t, e)
	}
	th.dead = true
	// Only a fiber scheduler can fail to wake a waiter, and no code is left to hear of it.
	for len(th.held) > 0 {
		_ = th.held[len(th.held)-1].release(t)
	}
	_ = th.joiners.WakeAll(t)
}

// fail deals with the exception that ends th.
func (th *thread) fail(t *vm.Thread, e *vm.Exception) {
	th.failure = e
	exits := t.IsA(e.Value(), t.Classes.SystemExit)
	if th.reportOnException && !exits {
		t.DropPending()
		if stderr, err := t.GetGlobal("$stderr"); err == nil {
			heading := th.describe(t) + " terminated with exception (report_on_exception is true):\n"
			_, _ = t.Call(stderr, object.Intern("write"), object.Str(heading)) // there is nowhere else to say it
		}
		kernel.Report(t, e)
	}
	debug, _ := t.GetGlobal("$DEBUG")
	if exits || th.abortOnException || worlds.Of(t.VM).abortOnException || debug.Truthy() {
		of(t.MainThread()).raise(e)
	}
}

// Shutdown runs the fiber scheduler of the main thread to its end, kills the
// other threads, and waits for their ensure clauses.
func Shutdown(t *vm.Thread) error {
	failure := of(t).closeScheduler(t)
	for len(t.Threads()) > 1 {
		others := slices.DeleteFunc(t.Threads(), func(other *vm.Thread) bool { return other == t })
		for _, other := range others {
			of(other).dying = false
			of(other).kill()
		}
		// An ensure clause may sleep, or start a thread; the next round sees to both.
		for _, other := range others {
			if _, err := of(other).await(t, deadlineIn(time.Second)); err != nil {
				return failure
			}
		}
	}
	return failure
}

func (th *thread) await(t *vm.Thread, limit deadline) (ended bool, err error) {
	for !th.dead && !limit.passed() && err == nil {
		err = th.joiners.Wait(t, th.Value(), limit.remaining())
	}
	return th.dead, err
}

func threadJoin(t *vm.Thread, self *thread, args []Value) (Value, error) {
	timeout := vm.Arg(args, 0)
	switch {
	case !timeout.IsNil() && !numeric.IsNumeric(t, timeout):
		return object.Nil, t.TypeError("can't convert %s into Float", t.TypeName(timeout))
	case self.runner == t:
		return object.Nil, threadError(t, "Target thread must not be current thread")
	case self.runner == t.MainThread():
		return object.Nil, threadError(t, "Target thread must not be main thread")
	}
	limit, err := toDeadline(t, timeout)
	if err == nil && !self.dead && limit.passed() {
		err = t.Pass() // so that a loop around join(0) lets the thread end
	}
	if err != nil {
		return object.Nil, err
	}
	if ended, err := self.await(t, limit); err != nil || !ended {
		return object.Nil, err
	}
	if self.failure != nil {
		return object.Nil, t.Raise(self.failure)
	}
	return self.Value(), nil
}

func threadValue(t *vm.Thread, self *thread) (Value, error) {
	_, err := threadJoin(t, self, nil)
	return self.result, err
}

func threadPass(t *vm.Thread, _ Value) (Value, error) { return object.Nil, t.Pass() }

func threadStop(t *vm.Thread, _ Value) (Value, error) {
	if len(t.Threads()) == 1 {
		return object.Nil, threadError(t, "stopping only thread\n\tnote: use sleep to stop forever")
	}
	_, err := sleep(t, deadline{}, true)
	return object.Nil, err
}

func threadWakeup(t *vm.Thread, self *thread) (Value, error) {
	if self.dead {
		return object.Nil, threadError(t, "killed thread")
	}
	if self.runner != nil {
		self.runner.Unpark()
	}
	return self.Value(), nil
}

func threadRun(t *vm.Thread, self *thread) (Value, error) {
	if _, err := threadWakeup(t, self); err != nil {
		return object.Nil, err
	}
	return self.Value(), t.Pass()
}

func (th *thread) status() string {
	switch {
	case th.dead:
		return "dead"
	case th.runner != nil && th.runner.Sleeping():
		return "sleep"
	case th.dying:
		return "aborting"
	}
	return "run"
}

func threadStatus(_ *vm.Thread, self *thread) (Value, error) {
	switch {
	case !self.dead:
		return object.ASCIIStr(self.status()), nil
	case self.failure != nil:
		return object.Nil, nil
	}
	return object.False, nil
}

func threadStopped(_ *vm.Thread, self *thread) (Value, error) {
	return object.Bool(self.dead || self.status() == "sleep"), nil
}

func (th *thread) describe(t *vm.Thread) string {
	text, status := strings.TrimSuffix(t.AnyToS(th.Value()).View(), ">"), th.status()
	if name, ok := th.name.AsString(); ok {
		text += "@" + name.View()
	}
	if status == "sleep" && th.runner.SleepingForever() {
		status = "sleep_forever"
	}
	if th.body != nil {
		text += origin(th.body.Block().ISeq())
	}
	return text + " " + status + ">"
}

func threadToS(t *vm.Thread, self *thread) (Value, error) {
	text := object.StringIn(self.describe(t), charset.UTF8)
	if text.IsASCII() {
		text.SetEncoding(charset.Binary)
	}
	return text.Value(), nil
}

func threadSetName(t *vm.Thread, self *thread, v Value) (Value, error) {
	if v.IsNil() {
		self.name = v
		return v, nil
	}
	name, err := t.ToStr(v)
	switch {
	case err != nil:
		return object.Nil, err
	case !name.Encoding().ASCIICompatible():
		return object.Nil, t.ArgumentError("ASCII incompatible encoding (%s)", name.Encoding().Name())
	case strings.Contains(name.View(), "\x00"):
		return object.Nil, t.ArgumentError("string contains null byte")
	}
	self.name = name.Dup().Value().Freeze()
	return self.name, nil
}

// threadNativeID gives a number that only tells threads apart, since a
// goroutine moves between those of the system.
func threadNativeID(_ *vm.Thread, self *thread) (Value, error) {
	if self.dead {
		return object.Nil, nil
	}
	return object.Int(os.Getpid() + self.id), nil
}

func threadSetPriority(t *vm.Thread, self *thread, v Value) (Value, error) {
	priority, err := t.ToInt32(v)
	if err == nil {
		self.setPriority(min(max(priority, -3), 3))
	}
	return object.Int(self.priority), err
}

func (th *thread) setPriority(priority int) {
	th.priority = priority
	if th.runner != nil {
		th.runner.SetPriority(priority)
	}
}

func (th *thread) backtrace(t *vm.Thread, args []Value) ([]vm.Location, error) {
	if th.dead || th.runner == nil {
		return nil, nil
	}
	return kernel.SelectBacktrace(t, args, 0, th.runner.Backtrace)
}

func threadBacktrace(t *vm.Thread, self *thread, args []Value) (Value, error) {
	locations, err := self.backtrace(t, args)
	return kernel.BacktraceLines(locations), err
}

func threadBacktraceLocations(t *vm.Thread, self *thread, args []Value) (Value, error) {
	locations, err := self.backtrace(t, args)
	return kernel.BacktraceLocations(t, locations), err
}

// living lists the threads in g, or in any group if g is nil.
func living(t *vm.Thread, g *group) Value {
	list := object.NewArray()
	for _, runner := range t.Threads() {
		if th := of(runner); !th.dead && (g == nil || th.group == g) {
			list.Push(th.Value())
		}
	}
	return list.Value()
}

func threadList(t *vm.Thread, _ Value) (Value, error)    { return living(t, nil), nil }
func threadCurrent(t *vm.Thread, _ Value) (Value, error) { return of(t).Value(), nil }
func threadMain(t *vm.Thread, _ Value) (Value, error)    { return t.MainThread().Object, nil }

func threadAlive(_ *vm.Thread, self *thread) (Value, error)    { return object.Bool(!self.dead), nil }
func threadName(_ *vm.Thread, self *thread) (Value, error)     { return self.name, nil }
func threadPriority(_ *vm.Thread, self *thread) (Value, error) { return object.Int(self.priority), nil }

func threadGroup(_ *vm.Thread, self *thread) (Value, error) {
	if self.group == nil {
		return object.Nil, nil
	}
	return self.group.Value(), nil
}
