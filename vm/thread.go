package vm

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/garv-vm/garv/internal/heap"
	"github.com/garv-vm/garv/object"
)

// Thread is a Ruby thread: a goroutine that runs Ruby code only while it holds
// the VM's lock. Built-in methods reach the machine through it.
type Thread struct {
	cf         *Frame         // the current control frame
	interrupts interruptFlags // polled at backward jumps and returns
	*VM
	Mailbox Mailbox
	sealed  Frame // see leaf.go

	// Context is that of the host's call that the thread works for, or nil.
	Context context.Context

	// Object is the library's Thread object for this thread.
	Object Value
	// Filter, if set, says whether an interrupt may be delivered now; blocking
	// tells whether the thread is at a blocking operation.
	Filter func(interrupt Interrupt, blocking bool) bool

	fiber, rootFiber *Fiber
	suspended        map[*Fiber]int // those of its fibers that have a goroutine, numbered
	missing          MissingReason  // why the last call failed
	missingImplicit  bool           // that call had no receiver
	privateIn        *object.Class  // where the last constant lookup met a private one
	uncacheable      bool           // the last constant lookup must be made again each time
	deep             bool           // there may be many spare frames
	pending          []Interrupt
	parked           bool // in Park, and not yet unparked
	timed            bool // that Park has a timeout
	stuck            bool // only another thread can end that Park

	job     *Job         // the host's call that the thread works for, if that can be stopped
	samples atomic.Int32 // those requested and not yet taken
	lending atomic.Bool  // see Lend

	turn chan struct{} // receives the lock
	// These are guarded by scheduler.mutex.
	runTime  time.Duration
	priority int
	asleep   bool   // in Park, and not in line for the lock
	cancel   func() // ends the present blocking operation early
}

// Interrupt is something that another thread wants this one to do, such as raise.
type Interrupt struct {
	Subject Value // for Filter and the library to look at
	Run     func(t *Thread) error
}

const (
	interruptTimeslice = 1 << iota // another thread has waited long enough for the lock
	interruptPending               // Thread.pending is not empty
	interruptPosted                // scheduler.posted is not empty
	interruptCollected             // Go has collected since the stack was last deep
	interruptHalt                  // the job may have been stopped, or the VM closed
	interruptMemory                // the process is short of memory
	interruptSample                // a profiler wants the backtrace
)

func (m *VM) blankThread() *Thread {
	t := heap.Counted(&Thread{VM: m, turn: make(chan struct{}, 1)})
	t.sealed.flags, t.sealed.slots = FrameCFunc, &t.Mailbox.Args[0]
	t.rootFiber = t.NewFiber(nil, nil)
	t.fiber, t.cf = t.rootFiber, t.rootFiber.cf
	return t
}

func (m *VM) newThread() *Thread {
	t := m.blankThread()
	m.threads = append(m.threads, t)
	return t
}

func (m *VM) startMainThread() *Thread {
	m.main = m.newThread()
	m.main.acquire()
	return m.main
}

// MainThread returns the thread that New returned.
func (m *VM) MainThread() *Thread { return m.main }

// Threads returns the threads that have not ended.
func (m *VM) Threads() []*Thread { return slices.Clone(m.threads) }

// maxThreads stands for the limit that an operating system has, and goroutines lack.
const maxThreads = 50_000

// CanSpawn reports whether there is room for another thread.
func (m *VM) CanSpawn() bool { return len(m.threads) < maxThreads }

// Spawn starts a thread that runs body once it gets the lock. origin is the
// Proc that body will call, if any: the thread gets its own $~ and $_ there.
func (m *VM) Spawn(origin *Proc, body func(t *Thread)) *Thread {
	t := m.newThread()
	t.rootFiber.setOrigin(origin)
	m.mutex.Lock()
	job := m.running.job
	t.Context = m.running.Context
	t.joinLine()
	m.mutex.Unlock()
	t.join(job)
	m.goroutines.Go(func() {
		<-t.turn
		defer t.End()
		defer t.reportFault()
		body(t)
	})
	return t
}

// Poll delivers interrupts, and counts a step of the budget. Call it now and then
// in a long loop that runs no Ruby code.
func (t *Thread) Poll() error {
	if t.interrupts.Load() == 0 && !t.meter.on {
		return nil
	}
	return t.pollMetered()
}

// checkInterrupts is Poll for Ruby code, whose steps are counted by ops.
func (t *Thread) checkInterrupts() error {
	if t.interrupts.Load() == 0 {
		return nil
	}
	return t.deliver(false)
}

// PollBlocking is Poll at an operation that may block.
func (t *Thread) PollBlocking() error {
	if t.interrupts.Load() == 0 && t.pending == nil {
		return nil
	}
	return t.deliver(true)
}

// RecheckSoon has interrupts that Filter put off considered again, at the next poll.
func (t *Thread) RecheckSoon() { t.interrupts.Or(interruptPending) }

// Recheck is RecheckSoon with that poll.
func (t *Thread) Recheck() error {
	t.RecheckSoon()
	return t.Poll()
}

func (t *Thread) deliver(blocking bool) error {
	if t.inLeaf() {
		return errNeedsFrames
	}
	flags := t.interrupts.Swap(0)
	if halt := t.halted(); halt != nil {
		t.interrupts.Or(flags | interruptHalt) // in case a built-in drops the error
		return halt
	}
	if flags&interruptSample != 0 {
		t.OnSample(t, int(t.samples.Swap(0)))
	}
	if flags&interruptTimeslice != 0 {
		t.giveWay()
	}
	if flags&interruptCollected != 0 {
		t.dropSpareFrames()
	}
	if flags&interruptMemory != 0 {
		if err := t.relieveShortage(); err != nil {
			t.interrupts.Or(flags & (interruptPending | interruptPosted))
			return err
		}
	}
	if t == t.main && !t.inPosted {
		if err := t.runPosted(); err != nil {
			t.interrupts.Or(interruptPosted) // more may be waiting
			return err
		}
	}
	for i, interrupt := range t.pending {
		if t.Filter == nil || t.Filter(interrupt, blocking) {
			t.pending = slices.Delete(t.pending, i, i+1)
			if len(t.pending) == 0 {
				t.pending = nil
			} else {
				t.interrupts.Or(interruptPending)
			}
			return interrupt.Run(t)
		}
	}
	return nil
}

// Interrupt queues work for t, and ends any wait that it is in. The caller holds the lock.
func (t *Thread) Interrupt(interrupt Interrupt) {
	t.pending = append(t.pending, interrupt)
	t.unstick()
	t.signal(interruptPending)
}

// Pending returns the interrupts that have not been delivered.
func (t *Thread) Pending() []Interrupt { return t.pending }

// DropPending forgets the interrupts that have not been delivered.
func (t *Thread) DropPending() { t.pending = nil }

// Post has the main thread run fn soon, as for a signal. Any goroutine may call it.
func (m *VM) Post(fn func(t *Thread) error) {
	m.postMutex.Lock()
	m.posted = append(m.posted, fn)
	m.postMutex.Unlock()
	m.main.signal(interruptPosted)
}

// RequestSample has the running thread, if there is one, call OnSample soon. Any goroutine may call it.
func (m *VM) RequestSample() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if t := m.running; t != nil {
		t.samples.Add(1)
		t.interrupts.Or(interruptSample)
	}
}

// InPosted reports whether t is running a function given to Post: CRuby's trap context.
func (t *Thread) InPosted() bool { return t == t.main && t.inPosted }

func (t *Thread) runPosted() (err error) {
	t.inPosted = true
	for err == nil {
		t.postMutex.Lock()
		if len(t.posted) == 0 {
			t.postMutex.Unlock()
			break
		}
		fn := t.posted[0]
		t.posted = t.posted[1:]
		t.postMutex.Unlock()
		err = fn(t)
	}
	t.inPosted = false
	return err
}

// signal has t look at its interrupts soon, whatever it is waiting for.
func (t *Thread) signal(flag uint32) {
	t.interrupts.Or(flag)
	t.wake()
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.cancel != nil {
		t.cancel()
		t.cancel = nil
	}
}
