package vm

import (
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/garv-vm/garv/object"
)

// The scheduler is the VM's lock. Threads get it in the order that they became
// ready, each handing it straight to the next:
//
//	          Spawn, Unpark, a timeout, the end of Blocking
//	waiting  ----------------------------------------------->  ready
//	   ^                                                       |  ^
//	   +------------- Park, Blocking ------------  running  <--+  | Pass, the end
//	                                                  +-----------+ of a timeslice
type scheduler struct {
	// IgnoreDeadlock is Thread.ignore_deadlock.
	IgnoreDeadlock bool
	// OnOverlap, if set, is called before a thread goes on outside the lock while there are others.
	OnOverlap func()

	main     *Thread
	threads  []*Thread
	stuck    int // the number of threads that only another can wake
	inPosted bool

	goroutines sync.WaitGroup // of the threads that Spawn has started
	abandoned  *abandonedFibers
	closing    atomic.Pointer[Halt]

	mutex   sync.Mutex // guards the next five
	running *Thread
	ready   []*Thread
	turns   int       // counts the times that the lock has been handed on
	ticking bool      // a timer is set to end the running thread's timeslice
	since   time.Time // when the lock was last taken; zero until RunTime is first asked for

	busyTime time.Duration // the sum of every thread's runTime, guarded as that is

	postMutex sync.Mutex // guards the rest
	posted    []func(*Thread) error
}

// A timeslice is one tick at the lowest priority, -3, and doubles with each level.
const tick = 6250 * time.Microsecond

// Forever is the timeout of a wait that has none.
const Forever time.Duration = -1

// joinLine has t.turn receive the lock in due course. The caller holds the mutex.
func (t *Thread) joinLine() {
	if t.running == nil {
		t.endTurn()
		t.running = t
		t.turn <- struct{}{}
		return
	}
	t.ready = append(t.ready, t)
	if !t.ticking {
		t.watchTimeslice(0)
	}
}

// handOn gives the lock to the first thread in line. The caller holds the mutex.
func (s *scheduler) handOn() {
	s.endTurn()
	s.running = nil
	if len(s.ready) > 0 {
		s.running, s.ready[0] = s.ready[0], nil
		s.ready = s.ready[1:]
		s.turns++
		s.running.turn <- struct{}{}
	}
}

func (s *scheduler) endTurn() {
	if s.since.IsZero() {
		return
	}
	now := time.Now()
	if s.running != nil {
		s.running.runTime += now.Sub(s.since)
		s.busyTime += now.Sub(s.since)
	}
	s.since = now
}

// RunTime returns how long t has held the lock, counted from the VM's first such call.
func (t *Thread) RunTime() time.Duration {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.since.IsZero() {
		t.since = time.Now()
	}
	t.endTurn()
	return t.runTime
}

// watchTimeslice has a thread give way once it has kept others waiting for a whole timeslice.
func (s *scheduler) watchTimeslice(ticks int) {
	s.ticking = true
	turns := s.turns
	time.AfterFunc(tick, func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		switch {
		case len(s.ready) == 0:
			s.ticking = false
		case s.turns != turns:
			s.watchTimeslice(1)
		default:
			if ticks+1 >= 1<<(s.running.priority+3) {
				s.running.interrupts.Or(interruptTimeslice)
			}
			s.watchTimeslice(ticks + 1)
		}
	})
}

// SetPriority sets the length of t's timeslice, by a level from -3 to 3.
func (t *Thread) SetPriority(level int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.priority = level
}

func (t *Thread) acquire() {
	t.mutex.Lock()
	t.cancel = nil
	t.joinLine()
	t.mutex.Unlock()
	<-t.turn
}

func (t *Thread) release() {
	t.mutex.Lock()
	t.handOn()
	t.mutex.Unlock()
}

// Pass lets other threads run.
func (t *Thread) Pass() error {
	if !t.giveWay() {
		runtime.Gosched() // a thread that is outside the lock may need the processor
	}
	return t.Poll()
}

func (t *Thread) giveWay() (others bool) {
	t.mutex.Lock()
	others = len(t.ready) > 0
	t.handOn()
	t.joinLine()
	t.mutex.Unlock()
	<-t.turn
	return others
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
	if t.OnOverlap != nil && len(t.threads) > 1 {
		t.OnOverlap()
	}
	t.mutex.Lock()
	t.cancel = cancel
	if cancel != nil && t.interrupts.Load() != 0 {
		cancel()
		t.cancel = nil
	}
	t.handOn()
	t.mutex.Unlock()
	wait()
	t.acquire()
	return nil
}

// Park sleeps until Unpark, an interrupt or the timeout, and so may return
// early: call it in a loop. With no timeout and needsOthers, it counts towards
// a deadlock. It reports whether Unpark ended it.
func (t *Thread) Park(timeout time.Duration, needsOthers bool) (unparked bool, err error) {
	t.interrupts.And(^uint32(interruptTimeslice)) // it is about to give way in any case
	// An interrupt may run Ruby code, which may be what the caller is waiting for.
	if t.interrupts.Load() != 0 {
		return false, t.PollBlocking()
	}
	if err := t.PollBlocking(); err != nil {
		return false, err
	}
	t.parked, t.timed = true, timeout >= 0
	t.stuck = !t.timed && needsOthers && !t.IgnoreDeadlock
	if t.stuck {
		t.scheduler.stuck++
		t.checkDeadlock()
	}
	t.mutex.Lock() // first, so that even the shortest timer finds t asleep
	if t.timed {
		defer time.AfterFunc(timeout, t.wake).Stop()
	} else if !t.stuck { // with no timer at all, Go would see a deadlock of its own
		defer time.AfterFunc(math.MaxInt64, t.wake).Stop()
	}
	t.handOn()
	t.asleep = t.interrupts.Load() == 0
	if !t.asleep {
		t.joinLine()
	}
	t.mutex.Unlock()
	<-t.turn
	unparked = !t.parked
	t.parked = false
	t.unstick()
	return unparked, t.PollBlocking()
}

// Unpark ends a Park of t, if it is in one. The caller holds the lock.
func (t *Thread) Unpark() {
	if t.parked {
		t.parked = false
		t.unstick()
		t.wake()
	}
}

func (t *Thread) unstick() {
	if t.stuck {
		t.stuck = false
		t.scheduler.stuck--
	}
}

// wake puts a parked thread in line. Any goroutine may call it.
func (t *Thread) wake() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.asleep {
		t.asleep = false
		t.joinLine()
	}
}

// Sleeping reports whether t is parked, or in a blocking operation that may be long.
func (t *Thread) Sleeping() bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.asleep || t.cancel != nil
}

// SleepingForever reports whether t is parked with no timeout.
func (t *Thread) SleepingForever() bool { return t.parked && !t.timed }

func (t *Thread) checkDeadlock() {
	if t.scheduler.stuck == len(t.threads) {
		t.main.Interrupt(Interrupt{Subject: object.Undef, Run: func(t *Thread) error {
			return t.NewError(t.Classes.Fatal, "No live threads left. Deadlock?")
		}})
	}
}
