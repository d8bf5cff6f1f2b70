package vm

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// How a Go program that embeds the VM comes in and goes out. The main thread
// belongs to whichever caller has it at the time; others get threads of their own.

// Leave gives up the lock, until Enter.
func (t *Thread) Leave() {
	t.EndJob()
	t.release()
}

// EndJob has t work for no job, so that it can tidy up after one that was stopped.
func (t *Thread) EndJob() {
	if job := t.job; job != nil {
		t.job = nil
		job.Leave()
	}
}

// Enter takes the lock for a thread that has left, to work for job, which may
// be nil. It reports whether the lock came from a thread that is lending it.
func (t *Thread) Enter(job *Job) (borrowed bool) {
	t.mutex.Lock()
	if r := t.running; r == nil || r.lending.Swap(false) {
		t.running, borrowed = t, r != nil
		t.mutex.Unlock()
	} else {
		t.joinLine()
		t.mutex.Unlock()
		<-t.turn
	}
	t.join(job)
	return borrowed
}

// Visit returns a new thread, which holds the lock, for the calling goroutine. [Thread.End] ends it.
func (m *VM) Visit(job *Job) *Thread {
	t := m.blankThread()
	t.Enter(job)
	m.threads = append(m.threads, t)
	return t
}

// End removes t from the VM, and gives up the lock.
func (t *Thread) End() {
	t.dissolveFibers()
	t.ForgetDeadFrames() // what lingers in spare frames must not live as long as the Thread object
	// The gap closes from the nearer end, so that ending thousands in order is quick.
	if i := slices.Index(t.threads, t); i > len(t.threads)/2 {
		t.threads = slices.Delete(t.threads, i, i+1)
	} else if i >= 0 {
		copy(t.threads[1:], t.threads[:i])
		t.threads[0], t.threads = nil, t.threads[1:]
	}
	t.checkDeadlock()
	t.Leave()
}

// Lend comes before a host's own code, which may call into the VM again from any
// goroutine. Such a caller may take the lock; other Ruby threads may not.
func (t *Thread) Lend() { t.lending.Store(true) }

// Running returns the thread that holds the lock, to a goroutine that runs on its behalf.
func (m *VM) Running() *Thread { return m.running }

// Reclaim ends what Lend began.
func (t *Thread) Reclaim() {
	if !t.lending.Swap(false) {
		t.acquire()
	}
}

// A Halt ends a thread at once: no rescue or ensure clause runs.
type Halt struct{ Cause error }

func (h *Halt) Error() string { return h.Cause.Error() }

// Unwrap returns the cause.
func (h *Halt) Unwrap() error { return h.Cause }

// A Job is one call from the host, with all the threads that it starts.
type Job struct {
	// Done is called when the host and the last thread have left.
	Done func() bool

	halt    atomic.Pointer[Halt]
	mutex   sync.Mutex
	threads []*Thread // some may have left
	working int       // its threads, less one once the host has left
	sweepAt int
}

// Stop halts the threads of j. Any goroutine may call it.
func (j *Job) Stop(cause error) {
	j.halt.CompareAndSwap(nil, &Halt{cause})
	j.mutex.Lock()
	defer j.mutex.Unlock()
	for _, t := range j.threads {
		t.signal(interruptHalt)
	}
}

// Leave is what the host calls when it no longer waits for j.
func (j *Job) Leave() {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.working--
	if j.working < 0 {
		j.Done()
	}
}

func (t *Thread) join(job *Job) {
	t.job = job
	if job != nil {
		job.mutex.Lock()
		if len(job.threads) > job.sweepAt {
			job.threads = slices.DeleteFunc(job.threads, func(other *Thread) bool { return other.job != job })
			job.sweepAt = 2*len(job.threads) + 8
		}
		job.threads, job.working = append(job.threads, t), job.working+1
		job.mutex.Unlock()
	}
	if t.halted() != nil {
		t.interrupts.Or(interruptHalt)
	}
}

func (t *Thread) halted() *Halt {
	if halt := t.closing.Load(); halt != nil || t.job == nil {
		return halt
	}
	return t.job.halt.Load()
}

// Close halts every thread, waits for them, and frees the goroutines of all
// fibers. last runs when it is the only thread, and is halted once patience
// runs out. The caller is none of the threads, and the main one has left.
func (m *VM) Close(cause error, patience time.Duration, last func(t *Thread)) {
	m.closing.Store(&Halt{cause})
	for waiting := true; waiting; {
		t := m.Visit(nil)
		waiting = len(m.threads) > 2
		if waiting {
			for _, other := range m.threads {
				other.unstick()
				other.signal(interruptHalt)
			}
		} else {
			m.closing.Store(nil) // so that it can write
			giveUp := time.AfterFunc(patience, func() {
				m.closing.Store(&Halt{cause})
				t.signal(interruptHalt)
			})
			last(t)
			giveUp.Stop()
			m.closing.Store(&Halt{cause})
			m.main.dissolveFibers()
			m.discardNative()
		}
		t.End()
		runtime.Gosched()
	}
	m.goroutines.Wait()
	m.meter.account.Close()
}

// HaltMain is the first step of closing: it ends any call that the main thread is in.
func (m *VM) HaltMain(cause error) {
	m.closing.Store(&Halt{cause})
	m.main.signal(interruptHalt)
}
