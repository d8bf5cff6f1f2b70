package heap

import (
	"context"
	"runtime"
	"runtime/pprof"
	"sync"
	"unsafe"
	"weak"
)

// An Account hears of the memory that some goroutines take.
//
// An Array does not know its VM, and neither do the functions that grow one. So
// the account belongs to the goroutine, by the one thing that Go keeps for each:
// its profiler labels. A new goroutine inherits them, as a thread or fiber should.
type Account struct {
	// Took and Wants answer [Count] and [Ask]. They may panic with a [Refusal].
	Took  func(p unsafe.Pointer, size int)
	Wants func(size int)
	// Held answers [Hold].
	Held func(change int)

	labels  Labels
	cleanup runtime.Cleanup
}

// Labels are a goroutine's profiler labels.
type Labels struct{ p unsafe.Pointer }

// Go has undertaken to keep these two: go.dev/issue/67401.

//go:linkname getLabels runtime/pprof.runtime_getProfLabel
func getLabels() unsafe.Pointer

//go:linkname setLabels runtime/pprof.runtime_setProfLabel
func setLabels(unsafe.Pointer)

// accounts maps the address of some Labels to a weak pointer, so that it keeps alive neither
// them nor a VM that is never closed.
var accounts sync.Map

// Open readies the account for [Use].
func (a *Account) Open() {
	defer Labels{getLabels()}.Restore()
	a.labels = a.label(context.Background())
	listeners.Add(1)
	a.cleanup = runtime.AddCleanup(a, forget, a.labels)
}

// label gives the calling goroutine the labels of ctx and one more, and files the account under them.
func (a *Account) label(ctx context.Context) Labels {
	pprof.SetGoroutineLabels(pprof.WithLabels(ctx, pprof.Labels("garv", "metered")))
	labels := getLabels()
	accounts.Store(uintptr(labels), weak.Make(a))
	return Labels{labels}
}

// Close ends what Open began. The account may be nil.
func (a *Account) Close() {
	if a != nil {
		a.cleanup.Stop()
		forget(a.labels)
	}
}

func forget(labels Labels) {
	if _, open := accounts.LoadAndDelete(uintptr(labels.p)); open {
		listeners.Add(-1)
	}
}

func current() *Account {
	if labels := getLabels(); labels != nil {
		if found, ok := accounts.Load(uintptr(labels)); ok {
			return found.(weak.Pointer[Account]).Value()
		}
	}
	return nil
}

// Use charges the calling goroutine to an account, or to none if that is nil. If its labels
// have to change for that, it keeps those of ctx. Use returns what to restore afterwards.
func Use(ctx context.Context, a *Account) Labels {
	before := Labels{getLabels()}
	switch {
	case a != nil && hasLabels(ctx):
		// Unlike a cleanup, a finaliser runs before the address can be used again.
		runtime.SetFinalizer((*byte)(a.label(ctx).p), func(p *byte) { accounts.Delete(uintptr(unsafe.Pointer(p))) })
	case a != nil:
		setLabels(a.labels.p)
	case before.p != nil && current() != nil:
		pprof.SetGoroutineLabels(ctx)
	}
	return before
}

func hasLabels(ctx context.Context) (found bool) {
	pprof.ForLabels(ctx, func(string, string) bool {
		found = true
		return false
	})
	return found
}

// Restore gives the calling goroutine these labels again.
func (l Labels) Restore() {
	if getLabels() != l.p {
		setLabels(l.p)
	}
}

// Hold(1) and Hold(-1) go round work that a Refusal must not cut short.
func Hold(change int) {
	if listeners.Load() != 0 {
		hold(change)
	}
}

func hold(change int) {
	if account := current(); account != nil {
		account.Held(change)
	}
}
