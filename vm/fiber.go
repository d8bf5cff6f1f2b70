package vm

import (
	"iter"
	"maps"
	"runtime"
	"runtime/metrics"
	"slices"
	"sync"

	"github.com/garv-vm/garv/internal/heap"
	"github.com/garv-vm/garv/object"
)

// Fiber is a stack of control frames that a thread can switch to. Because Go
// functions may be in the middle of it, each has a Go coroutine too.
//
// Switching is symmetric; resume, yield and transfer are the library's rules
// on top. Coroutines only nest, so the thread's root fiber passes control from
// one to the next.
type Fiber struct {
	// Data is the library's own. It must not lead to a handle whose collection is to call Abandon.
	Data any

	abandoned *abandonedFibers
	thread    *Thread
	cf        *Frame // while suspended
	seen      Epochs // likewise
	body      FiberBody
	resume    func() (struct{}, bool)
	stop      func()
	yield     func(struct{}) bool
	stowed    bool // see Stowage
	nesting   int  // how many fibers were waiting for it when it was last resumed

	// What Switch is bringing.
	value Value
	err   error

	rootEnv     *Env
	rootSvar    svar
	errInfo     Value
	unannounced *Exception // raised, and not yet shown to hooks
	descent     int
	evals       int // how many are running
	visits      visits
	catchTags   []Value
	inHook      bool
	guard       guard
}

// FiberBody is what a fiber runs. It gets what the first Switch brought, and
// returns the fiber to go on with and what to bring that.
type FiberBody func(t *Thread, v Value, err error) (*Fiber, Value, error)

// goroutineSize is about the bytes that a fiber takes once it has run, with Go's stack for it.
const goroutineSize = 8 << 10

// Unseen returns the bytes that f keeps where no walk over objects can look.
func (f *Fiber) Unseen() int {
	if f.Ended() {
		return 0
	}
	return goroutineSize
}

// NewFiber returns a fiber of t that has not started. origin is as for [VM.Spawn].
func (t *Thread) NewFiber(origin *Proc, body FiberBody) *Fiber {
	f := &Fiber{abandoned: t.abandoned, thread: t, body: body, cf: newFrame(nil)}
	heap.Count(f, goroutineSize)
	f.cf.flags = FrameIFunc
	f.setOrigin(origin)
	return f
}

func (f *Fiber) setOrigin(origin *Proc) {
	if origin != nil && origin.block.code != nil {
		f.rootEnv = origin.block.env.Outermost()
	}
}

// Fiber returns the fiber that t is running.
func (t *Thread) Fiber() *Fiber { return t.fiber }

// RootFiber returns the fiber that t began in.
func (t *Thread) RootFiber() *Fiber { return t.rootFiber }

// Thread returns the thread that the fiber belongs to. It may be nil once that has ended.
func (f *Fiber) Thread() *Thread { return f.thread }

// Backtrace is [Thread.Backtrace] for any fiber.
func (f *Fiber) Backtrace(skip, limit int) []Location {
	if f.thread == nil {
		return []Location{}
	}
	if f == f.thread.fiber {
		return f.thread.Backtrace(skip, limit)
	}
	return backtraceFrom(f.cf, skip, limit)
}

// Nest is the check before t resumes f. It ends a recursion that makes a fiber at each level.
func (t *Thread) Nest(f *Fiber) error {
	f.nesting = t.fiber.nesting + 1
	if f.nesting > MaxFrames {
		return t.NewError(t.Classes.FiberError, "fibers are nested too deep")
	}
	return nil
}

// Switch suspends the running fiber and goes on with to, a living fiber of t,
// where its own Switch returns v and err.
func (t *Thread) Switch(to *Fiber, v Value, err error) (Value, error) {
	if to.stowed {
		return object.Nil, t.NewError(t.Classes.FiberError, "attempt to transfer to a yielding fiber")
	}
	from := t.fiber
	t.handOver(to, v, err)
	switch {
	case from == t.rootFiber:
		for t.fiber != from {
			if t.fiber.resume == nil {
				t.ReapFibers()
				t.fiber.resume, t.fiber.stop = iter.Pull(t.fiber.run)
			}
			t.fiber.resume()
		}
	case from != to && !from.yield(struct{}{}):
		panic(fiberAbandoned{})
	}
	return t.arrive(from)
}

// arrive returns what f, which has just become the running fiber, was switched to with.
func (t *Thread) arrive(f *Fiber) (Value, error) {
	v, err := f.take()
	if err == nil && t.events != 0 {
		err = t.Announce(Event{Kind: EventFiberSwitch})
	}
	return v, err
}

func (t *Thread) handOver(to *Fiber, v Value, err error) {
	t.fiber.cf, t.fiber.seen = t.cf, t.Mailbox.Seen
	to.value, to.err = v, err
	t.fiber, t.cf, t.Mailbox.Seen = to, to.cf, to.seen
}

func (f *Fiber) take() (Value, error) {
	v, err := f.value, f.err
	f.value, f.err = object.Nil, nil
	return v, err
}

// fiberAbandoned unwinds the coroutine of a fiber that nothing can resume. It
// is a panic and no error, so that no ensure clause runs and no frame is touched.
type fiberAbandoned struct{}

// Abandoning reports whether a panic is the end of a fiber that nothing can
// resume. Whoever recovers one must raise it again, and run no Ruby code in between.
func Abandoning(reason any) bool { return reason == fiberAbandoned{} }

func (f *Fiber) run(yield func(struct{}) bool) {
	if f.thread.suspended == nil {
		f.thread.suspended = map[*Fiber]int{}
	}
	f.thread.coroutines.started++
	f.thread.suspended[f] = f.thread.coroutines.started
	f.thread.coroutines.count++
	defer func() {
		delete(f.thread.suspended, f)
		f.thread.coroutines.count--
		switch reason := recover(); reason.(type) {
		case nil, fiberAbandoned:
		case heap.Refusal:
			panic(reason)
		default:
			panic(fiberFault(f.thread.DescribeFault(reason)))
		}
	}()
	f.yield = yield
	v, err := f.thread.arrive(f)
	f.thread.handOver(f.body(f.thread, v, err))
	f.body, f.cf.callee = nil, nil
}

// Abandon frees a suspended fiber that nothing can resume any more. Any goroutine may call it.
func (f *Fiber) Abandon() {
	f.abandoned.mutex.Lock()
	defer f.abandoned.mutex.Unlock()
	f.abandoned.fibers = append(f.abandoned.fibers, f)
}

// abandonedFibers is apart from its VM, so that a pending Abandon does not keep a closed one alive.
type abandonedFibers struct {
	mutex  sync.Mutex
	fibers []*Fiber
}

// dissolveFibers frees the fibers of a thread that has ended, which no other may resume.
// The newest goes first, since a host function that one has suspended may see it go.
func (t *Thread) dissolveFibers() {
	if len(t.suspended) == 0 {
		return
	}
	newest := func(a, b *Fiber) int { return t.suspended[b] - t.suspended[a] }
	for _, f := range slices.SortedFunc(maps.Keys(t.suspended), newest) {
		f.dissolve()
	}
}

// dissolve ends the coroutine of f, and lets go of its VM.
func (f *Fiber) dissolve() {
	f.stop()
	f.thread, f.cf, f.body, f.Data, f.resume, f.stop, f.yield = nil, nil, nil, nil, nil, nil, nil
	f.rootEnv, f.rootSvar, f.errInfo, f.catchTags, f.visits = nil, svar{}, object.Nil, nil, visits{}
}

// ReapFibers frees the fibers that were abandoned, and lets the collector find more.
func (t *Thread) ReapFibers() {
	t.stowFibers()
	t.abandoned.mutex.Lock()
	dead := t.abandoned.fibers
	t.abandoned.fibers = nil
	t.abandoned.mutex.Unlock()
	for _, f := range dead {
		if f.stop != nil && f != f.thread.fiber {
			f.stop()
		}
	}
	t.paceFibers()
}

// coroutines is what paceFibers remembers.
type coroutines struct {
	count  int
	lowest int // since the last collection that paceFibers asked for
	slack  int

	started int // ever, which numbers them
}

// paceFibers collects when the number of coroutines has doubled. Go's own pace
// will not do: it takes an abandoned fiber for live memory, and so lets ever
// more of them pile up. A large heap is dear to collect, and allows more.
func (m *VM) paceFibers() {
	c := &m.coroutines
	c.lowest = min(c.lowest, c.count)
	if c.count < 2*c.lowest+max(c.slack, 1024) {
		return
	}
	runtime.GC()
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	c.lowest, c.slack = c.count, int(live[0].Value.Uint64()>>14)
}
