package vm

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/garv-vm/garv/object"
)

// Thread is a Ruby thread: a goroutine that runs Ruby code only while it holds
// the VM's lock. Built-in methods reach the machine through it.
type Thread struct {
	cf         *frame        // the current control frame
	interrupts atomic.Uint32 // polled at backward jumps and returns
	*VM

	// Object is the library's Thread object for this thread.
	Object Value
	// Filter, if set, says whether an interrupt may be delivered now; blocking
	// tells whether the thread is at a blocking operation.
	Filter func(interrupt Interrupt, blocking bool) bool

	fiber, rootFiber *Fiber
	missing          missingReason // why the last call failed
	privateIn        *object.Class // where the last constant lookup met a private one
	uncacheable      bool          // the last constant lookup must be made again each time
	pending          []Interrupt
	wake             chan struct{}
	parked           bool // in Park
	stuck            bool // in Park with no timeout, so only another thread can help
	blocking         bool // outside the lock

	cancelMutex sync.Mutex
	cancel      func() // ends the present blocking operation early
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
)

const timeslice = 50 * time.Millisecond

// Forever is the timeout of a wait that has none.
const Forever time.Duration = -1

type scheduler struct {
	lock    chan struct{} // full while some thread runs; a channel, because it serves in order
	running atomic.Pointer[Thread]
	waiting atomic.Int32
	timer   atomic.Bool // a timer is set to end the running thread's timeslice
	main    *Thread
	threads []*Thread
	stuck   int

	postMutex sync.Mutex
	posted    []func(*Thread) error
	abandoned []*Fiber
	inPosted  bool
}

func (m *VM) newThread() *Thread {
	t := &Thread{VM: m, wake: make(chan struct{}, 1)}
	t.rootFiber = t.NewFiber(nil, nil)
	t.fiber, t.cf = t.rootFiber, t.rootFiber.cf
	m.threads = append(m.threads, t)
	return t
}

func (m *VM) startMainThread() *Thread {
	m.lock = make(chan struct{}, 1)
	m.main = m.newThread()
	m.main.acquire()
	return m.main
}

// MainThread returns the thread that New returned.
func (m *VM) MainThread() *Thread { return m.main }

// Threads returns the threads that have not ended.
func (m *VM) Threads() []*Thread { return slices.Clone(m.threads) }

// Spawn starts a thread that runs body once it gets the lock. origin is the
// Proc that body will call, if any: the thread gets its own $~ and $_ there.
func (m *VM) Spawn(origin *Proc, body func(t *Thread)) *Thread {
	t := m.newThread()
	t.rootFiber.setOrigin(origin)
	go func() {
		t.acquire()
		body(t)
		m.threads = slices.DeleteFunc(m.threads, func(other *Thread) bool { return other == t })
		t.checkDeadlock()
		t.release()
	}()
	return t
}

func (t *Thread) acquire() {
	select {
	case t.lock <- struct{}{}:
	default:
		t.waiting.Add(1)
		t.armTimeslice()
		t.lock <- struct{}{}
		t.waiting.Add(-1)
	}
	t.running.Store(t)
}

func (t *Thread) release() { <-t.lock }

// armTimeslice has the running thread give way from time to time, for as long as others wait.
func (m *VM) armTimeslice() {
	if m.timer.Swap(true) {
		return
	}
	time.AfterFunc(timeslice, func() {
		m.timer.Store(false)
		if m.waiting.Load() > 0 {
			m.running.Load().interrupts.Or(interruptTimeslice)
			m.armTimeslice()
		}
	})
}

// Pass lets other threads run.
func (t *Thread) Pass() error {
	t.giveWay()
	return t.Poll()
}

func (t *Thread) giveWay() {
	if len(t.threads) > 1 {
		t.release()
		if t.waiting.Load() == 0 { // the others may not have reached the lock yet
			runtime.Gosched()
		}
		t.acquire()
	}
}

// Poll delivers interrupts. Call it now and then in a long loop that runs no Ruby code.
func (t *Thread) Poll() error {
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

// Recheck has interrupts that Filter put off considered again.
func (t *Thread) Recheck() error {
	t.interrupts.Or(interruptPending)
	return t.Poll()
}

func (t *Thread) deliver(blocking bool) error {
	flags := t.interrupts.Swap(0)
	if flags&interruptTimeslice != 0 {
		t.giveWay()
	}
	if t == t.main && !t.inPosted {
		if err := t.runPosted(); err != nil {
			t.interrupts.Or(interruptPosted) // more may be waiting
			return err
		}
	}
	for i, interrupt := range t.pending {
		if t.Filter == nil || t.Filter(interrupt, blocking) {
			if t.pending = slices.Delete(t.pending, i, i+1); len(t.pending) == 0 {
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
	t.Unpark()
	t.signal(interruptPending)
}

// Pending returns the interrupts that have not been delivered.
func (t *Thread) Pending() []Interrupt { return t.pending }

// Post has the main thread run fn soon, as for a signal. Any goroutine may call it.
func (m *VM) Post(fn func(t *Thread) error) {
	m.postMutex.Lock()
	m.posted = append(m.posted, fn)
	m.postMutex.Unlock()
	m.main.signal(interruptPosted)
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

func (t *Thread) signal(flag uint32) {
	t.interrupts.Or(flag)
	t.cancelMutex.Lock()
	defer t.cancelMutex.Unlock()
	if t.cancel != nil {
		t.cancel()
		t.cancel = nil
	}
}

// Blocking runs wait outside the lock, so that other threads go on; wait must
// touch no Ruby object. If an interrupt comes, cancel is called, at most once
// and from any goroutine, to make wait return early; it may be nil for a wait
// that is always short. Interrupts are delivered before, but not after: having
// kept its result, or before trying again, the caller calls PollBlocking.
func (t *Thread) Blocking(wait, cancel func()) error {
	if err := t.PollBlocking(); err != nil {
		return err
	}
	t.setCancel(cancel)
	if t.interrupts.Load() != 0 {
		t.signal(0)
	}
	t.blocking = true
	t.release()
	wait()
	t.setCancel(nil)
	t.acquire()
	t.blocking = false
	return nil
}

func (t *Thread) setCancel(cancel func()) {
	t.cancelMutex.Lock()
	t.cancel = cancel
	t.cancelMutex.Unlock()
}

// Park sleeps until Unpark, an interrupt or the timeout, and so may return
// early: call it in a loop. With no timeout and needsOthers, it counts towards
// a deadlock. It reports whether Unpark or Interrupt ended it.
func (t *Thread) Park(timeout time.Duration, needsOthers bool) (unparked bool, err error) {
	t.parked = true
	if err := t.PollBlocking(); err != nil || !t.parked {
		t.parked = false
		return true, err
	}
	if t.stuck = timeout < 0 && needsOthers; t.stuck {
		t.scheduler.stuck++
		t.checkDeadlock()
	}
	var expired <-chan time.Time
	if timeout >= 0 {
		timer := time.NewTimer(timeout)
		defer timer.Stop()
		expired = timer.C
	}
	err = t.Blocking(func() {
		select {
		case <-t.wake:
		case <-expired:
		}
	}, t.nudge)
	unparked = !t.parked
	t.leavePark()
	select {
	case <-t.wake:
	default:
	}
	if err == nil {
		err = t.PollBlocking()
	}
	return unparked, err
}

// Unpark ends a Park of t, if it is in one. The caller holds the lock.
func (t *Thread) Unpark() {
	if t.parked {
		t.leavePark()
		t.nudge()
	}
}

func (t *Thread) leavePark() {
	if t.stuck {
		t.scheduler.stuck--
	}
	t.parked, t.stuck = false, false
}

func (t *Thread) nudge() {
	select {
	case t.wake <- struct{}{}:
	default:
	}
}

// Sleeping reports whether t is parked, or in a blocking operation.
func (t *Thread) Sleeping() bool { return t.parked || t.blocking && len(t.wake) == 0 && t.hasCancel() }

func (t *Thread) hasCancel() bool {
	t.cancelMutex.Lock()
	defer t.cancelMutex.Unlock()
	return t.cancel != nil
}

func (t *Thread) checkDeadlock() {
	if t.scheduler.stuck == len(t.threads) {
		t.main.Interrupt(Interrupt{Subject: object.Undef, Run: func(t *Thread) error {
			return t.NewError(t.Classes.Fatal, "No live threads left. Deadlock?")
		}})
	}
}
