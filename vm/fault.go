package vm

import (
	"fmt"
	"runtime"
	"strings"
)

// DescribeFault reports a Go panic that t has met, which is always a bug in
// garv. Call it from the deferred function that has recovered reason.
func (t *Thread) DescribeFault(reason any) string {
	const shown = 8
	if inFiber, ok := reason.(fiberFault); ok {
		return string(inFiber)
	}
	var b strings.Builder
	fmt.Fprintf(&b, "garv: internal fault: %v\nThis is a bug in garv, not in the Ruby program.\n\nRuby backtrace:\n", reason)
	for _, location := range t.Backtrace(0, shown) {
		fmt.Fprintf(&b, "\t%s\n", location)
	}
	b.WriteString("Go backtrace:\n")
	callers := make([]uintptr, 3*shown)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for n, more := 0, true; more && n < shown; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if !strings.HasPrefix(frame.Function, "runtime.") {
			fmt.Fprintf(&b, "\t%s:%d\n", frame.Function, frame.Line)
			n++
		}
	}
	return b.String()
}

// fiberFault carries a report out of the coroutine that it was made in.
type fiberFault string

// reportFault, deferred in a thread's goroutine, keeps a panic from ending the process unexplained.
func (t *Thread) reportFault() {
	if t.OnFault == nil {
		return
	}
	if reason := recover(); reason != nil {
		t.OnFault(reason, t.DescribeFault(reason))
	}
}
