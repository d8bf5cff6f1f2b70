//go:build unix

package posix

import (
	"slices"
	"sync"
	"time"
)

// The notifier watches descriptors for every waiting goroutine of the process.
// A wait therefore costs no descriptor and no thread of the system.
var notifier struct {
	mutex       sync.Mutex
	subscribers map[int][]subscriber // by descriptor
	source      source
	running     bool
}

type subscriber struct {
	wanted Events
	wake   chan<- struct{}
}

// StartNotifier takes the descriptors that [Notify] needs, while there are some left.
func StartNotifier() error {
	notifier.mutex.Lock()
	defer notifier.mutex.Unlock()
	if notifier.subscribers != nil {
		return nil
	}
	// Go opens its own poller at the first timer, and ends the process if it cannot.
	time.AfterFunc(time.Hour, nil).Stop()
	if err := notifier.source.open(); err != nil {
		return err
	}
	notifier.subscribers = map[int][]subscriber{}
	return nil
}

// Notify sends to wake, which must have a buffer, when one of watches may have
// become ready. It may send early. Each call is paired with a [StopNotify].
func Notify(watches []Watch, wake chan<- struct{}) error {
	if err := StartNotifier(); err != nil {
		return err
	}
	notifier.mutex.Lock()
	defer notifier.mutex.Unlock()
	if !notifier.running {
		notifier.running = true
		go notifier.source.run()
	}
	for _, w := range watches {
		if w.FD < 0 {
			continue
		}
		notifier.subscribers[w.FD] = append(notifier.subscribers[w.FD], subscriber{w.Wanted, wake})
		if err := notifier.source.arm(w.FD, wantedOf(w.FD)); err != nil {
			return err
		}
	}
	return nil
}

// StopNotify undoes [Notify].
func StopNotify(watches []Watch, wake chan<- struct{}) {
	notifier.mutex.Lock()
	defer notifier.mutex.Unlock()
	for _, w := range watches {
		rest := slices.DeleteFunc(notifier.subscribers[w.FD], func(s subscriber) bool { return s.wake == wake })
		if len(rest) == 0 {
			delete(notifier.subscribers, w.FD)
		} else {
			notifier.subscribers[w.FD] = rest
		}
	}
}

func wantedOf(fd int) (events Events) {
	for _, s := range notifier.subscribers[fd] {
		events |= s.wanted
	}
	return events
}

// announce wakes all who wait on fd. Those who wanted something else subscribe again.
func announce(fd int) {
	notifier.mutex.Lock()
	defer notifier.mutex.Unlock()
	for _, s := range notifier.subscribers[fd] {
		Wake(s.wake)
	}
	delete(notifier.subscribers, fd)
}
