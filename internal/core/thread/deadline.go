package thread

import (
	"time"

	"github.com/garv-vm/garv/vm"
)

// A deadline ends a wait. The zero one never passes.
type deadline struct{ at time.Time }

func deadlineIn(d time.Duration) deadline { return deadline{time.Now().Add(d)} }

func (d deadline) passed() bool { return d.remaining() == 0 }

func (d deadline) remaining() time.Duration {
	if d.at.IsZero() {
		return vm.Forever
	}
	return max(0, time.Until(d.at))
}

func deadlineInSeconds(seconds float64) deadline {
	const longest = 1 << 32 // over a century, and far from overflowing a Duration
	return deadlineIn(time.Duration(min(max(seconds, 0), longest) * float64(time.Second)))
}

// toDeadline reads a timeout in seconds, or nil for none.
func toDeadline(t *vm.Thread, timeout Value) (deadline, error) {
	if timeout.IsNil() {
		return deadline{}, nil
	}
	seconds, err := t.ToFloat(timeout)
	return deadlineInSeconds(seconds), err
}
