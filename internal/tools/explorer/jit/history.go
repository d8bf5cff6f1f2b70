package jit

import (
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/garv-vm/garv/internal/native"
	"github.com/garv-vm/garv/internal/tools/sourcetext"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/vm"
)

// A History is the native.Observer that collects a page.
type History struct {
	Threshold int
	// Method, if set, keeps only the units that hold that method or one of its blocks.
	Method string
	// MaxUnits is how many units to keep. At the next one, the history stops and calls AtLimit.
	MaxUnits int
	AtLimit  func()

	run
	vm    *vm.VM
	began time.Time
	lines int // of IR, in all the units
	files map[*iseq.ISeq]int
	codes map[*iseq.ISeq]int
	lanes map[*vm.Op]int
	units map[native.Unit]*unit
	exits map[native.Exit]*exit
}

// linesPerUnit stops a history of unusually large units sooner, so that its page still opens.
const linesPerUnit = 1000

// A run is what the page reads; web/run.js has the same types. Numbers that
// name other parts are positions in these lists, and -1 is none.
type run struct {
	Processor string            `json:"processor"`
	Hot       int               `json:"threshold"`
	Stopped   bool              `json:"stopped"`
	Error     string            `json:"error"` // what the program has ended with
	Files     []file            `json:"files,omitempty"`
	Codes     []code            `json:"codes,omitempty"`
	Summaries map[string]string `json:"summaries"`       // of each instruction that occurs
	Lanes     []string          `json:"lanes,omitempty"` // the entry points
	Units     []*unit           `json:"units,omitempty"`
	Events    []*event          `json:"events,omitempty"`
}

type file struct {
	Path      string `json:"path"`
	FirstLine int    `json:"first_line"`
	*sourcetext.Coloured
}

type event struct {
	Kind string  `json:"kind"` // compile, refuse, exit or discard
	Ms   float64 `json:"ms"`
	Lane int     `json:"lane"`
	Unit int     `json:"unit"`
	Exit int     `json:"exit"` // in the unit
	Text string  `json:"text"`
}

// Start gives m a native tier that h watches. Call it before any code runs.
func (h *History) Start(m *vm.VM) {
	h.vm, h.began = m, time.Now()
	h.run = run{Processor: runtime.GOARCH, Hot: h.Threshold, Summaries: map[string]string{}}
	h.files, h.codes, h.lanes = map[*iseq.ISeq]int{}, map[*iseq.ISeq]int{}, map[*vm.Op]int{}
	h.units, h.exits = map[native.Unit]*unit{}, map[native.Exit]*exit{}
	m.KeepsSource = true
	native.Install(m, native.Options{Threshold: h.Threshold, Observer: h})
}

func (h *History) add(e event) int {
	e.Ms = float64(time.Since(h.began).Microseconds()) / 1000
	h.Events = append(h.Events, &e)
	return len(h.Events) - 1
}

func (h *History) wants(code *vm.Code) bool {
	return !h.Stopped && (h.Method == "" || code.ISeq.BaseLabel == h.Method)
}

func (h *History) laneOf(code *vm.Code, entry *vm.Op) int {
	if _, known := h.lanes[entry]; !known {
		h.lanes[entry], h.Lanes = len(h.Lanes), append(h.Lanes, entryName(code, entry))
	}
	return h.lanes[entry]
}

// Compiled implements native.Observer.
func (h *History) Compiled(l *native.Listing) {
	if !slices.ContainsFunc(l.Steps, func(s native.Step) bool { return h.wants(s.Scope.Code) }) {
		return
	}
	if len(h.Units) == h.MaxUnits || h.lines/linesPerUnit >= max(h.MaxUnits, 100) {
		h.Stopped = true
		h.AtLimit()
		return
	}
	u, entry := h.describeUnit(l), l.Steps[0]
	u.number, u.Lane, u.Ended = len(h.Units), h.laneOf(entry.Scope.Code, entry.Op), -1
	text := "is hot, so it is compiled"
	if (*vm.EntryPoint)(entry.Op.Data).Compiles > 0 {
		text = "is hot again, and is compiled with what is known now"
	}
	u.Born = h.add(event{Kind: "compile", Lane: u.Lane, Unit: u.number, Exit: -1, Text: fmt.Sprintf("%s %s.", h.Lanes[u.Lane], text)})
	h.Units, h.units[l.Unit], h.lines = append(h.Units, u), u, h.lines+len(l.Program)
}

// Refused implements native.Observer.
func (h *History) Refused(code *vm.Code, entry *vm.Op) {
	if h.wants(code) {
		lane := h.laneOf(code, entry)
		h.add(event{Kind: "refuse", Lane: lane, Unit: -1, Exit: -1,
			Text: h.Lanes[lane] + " is hot, but its code would leave for Go too often to be worth having. It stays in the interpreter."})
	}
}

// GuardFailed implements native.Observer. Only the first failure of each guard is an event.
func (h *History) GuardFailed(which native.Exit, f *vm.Frame) {
	const kindsShown = 4
	e := h.exits[which]
	if e == nil || h.Stopped {
		return
	}
	if met := operandClasses(h.vm.Running(), f); met != "" && len(e.Met) < kindsShown && !slices.Contains(e.Met, met) {
		e.Met = append(e.Met, met)
	}
	e.Failures++
	if e.Failures > 1 {
		return
	}
	text := "A guard fails"
	if which.NeverRan() {
		text = "Native code reaches what had never run, and so was not compiled,"
	} else if !which.IsGuard() {
		text = "A call of Go needs frames after all,"
	}
	h.add(event{Kind: "exit", Lane: e.unit.Lane, Unit: e.unit.number, Exit: e.number,
		Text: fmt.Sprintf("%s at %s. The interpreter goes on from there.", text, location(f.Code(), f.PC()))})
}

// Discarded implements native.Observer.
func (h *History) Discarded(which native.Unit, why any) {
	u := h.units[which]
	if u == nil || h.Stopped {
		return
	}
	t, text := h.vm.Running(), ""
	switch why {
	case native.GuardsFail:
		failures := 0
		for _, e := range u.Exits {
			failures += e.Failures
		}
		text = fmt.Sprintf("its guards have failed %d times", failures)
	case native.OpsRewritten:
		text = "an operator is redefined, or a TracePoint starts or stops," + here(t)
	case native.Cold:
		text = "code memory is full, and it has not been entered lately"
	default:
		text = fmt.Sprintf("it relies on %s, which may no longer hold after a change%s", assumption(t, why), here(t))
	}
	u.Ended = h.add(event{Kind: "discard", Lane: u.Lane, Unit: u.number, Exit: -1, Text: fmt.Sprintf("Unit %d is discarded: %s.", u.number+1, text)})
}

// countCalls reads the counters that the tier keeps anyway.
func (h *History) countCalls() {
	for which, e := range h.exits {
		e.Calls = which.Calls()
	}
}
