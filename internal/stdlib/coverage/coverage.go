// Package coverage is the library coverage: it counts the lines, branches and
// methods that run, in files loaded after Coverage.setup. lib/coverage.rb has its rules of use.
package coverage

import (
	"bytes"
	"slices"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// A file is the counters of one source text.
type file struct {
	path     string
	lines    []int // from line 1; noCode where no statement starts
	firstRun []int // the lines that have run, in the order that they first did
	taken    int   // how many of those have been reported and cleared
	choices  []*compiler.Choice
	branches map[int]int
	methods  []*method
}

const noCode = -1

type method struct {
	owner *object.Class
	name  *object.Symbol
	where iseq.CodeRange
	calls int
}

// A measurement lasts from Coverage.setup until its result is taken.
type measurement struct {
	branches, evals bool
	hook            vm.Hook
	files           []*file
	fileOf          map[*iseq.ISeq]*file
	methods         map[*object.Definition]*method
}

var current = vm.NewState[measurement]()

// Install defines the counters that lib/coverage.rb is written over.
func Install(t *vm.Thread) error {
	t.Methods(t.DefineModule("Coverage"), func(c *vm.Methods) {
		s := c.Singleton()
		s.Private("prepare", vm.Ranged(4, 4, coveragePrepare))
		s.Private("count", vm.Fixed1(coverageCount))
		s.Private("counters", vm.Fixed0(coverageCounters))
		s.Private("zero", vm.Fixed0(coverageZero))
		s.Private("discard", vm.Fixed0(coverageDiscard))
		s.Private("lines_with_code", vm.Fixed2(coverageLinesWithCode))
	})
	return nil
}

// coveragePrepare is told whether lines, branches, methods and evals are wanted.
func coveragePrepare(t *vm.Thread, _ Value, wanted []Value) (Value, error) {
	m := current.Of(t.VM)
	*m = measurement{branches: wanted[1].Truthy(), evals: wanted[3].Truthy(), fileOf: map[*iseq.ISeq]*file{}, methods: map[*object.Definition]*method{}}
	m.hook.Func = m.count
	for i, event := range [...]vm.Events{vm.EventLine, vm.EventBranch, vm.EventCall} {
		if wanted[i].Truthy() {
			m.hook.Events |= event
		}
	}
	t.Coverage = m
	return object.Nil, nil
}

func coverageCount(t *vm.Thread, _, on Value) (Value, error) {
	hook := &current.Of(t.VM).hook
	t.RemoveHook(hook)
	if on.Truthy() {
		t.AddHook(hook)
	}
	return object.Nil, nil
}

func coverageDiscard(t *vm.Thread, _ Value) (Value, error) {
	t.RemoveHook(&current.Of(t.VM).hook)
	t.Coverage, *current.Of(t.VM) = nil, measurement{}
	return object.Nil, nil
}

// CountsBranches implements vm.Coverage.
func (m *measurement) CountsBranches() bool { return m.branches }

// Compiled implements vm.Coverage.
func (m *measurement) Compiled(source []byte, options compiler.Options, result *compiler.Result) {
	at := slices.IndexFunc(m.files, func(f *file) bool { return f.path == options.Path })
	switch {
	case options.Kind == compiler.Eval && !m.evals:
		return
	case at < 0:
		at, m.files = len(m.files), append(m.files, &file{path: options.Path})
	case options.Kind != compiler.Eval: // loaded again; an eval adds to the file that it names
		m.files[at] = &file{path: options.Path}
	}
	f := m.files[at]
	f.addLines(result.ISeq, options.LineOffset+countLines(source))
	counters := f
	if f.choices != nil && result.Choices != nil { // the eval's own are numbered from 0 too
		counters = &file{lines: f.lines}
	}
	if counters.choices == nil {
		counters.choices, counters.branches = result.Choices, map[int]int{}
	}
	eachISeq(result.ISeq, func(code *iseq.ISeq) { m.fileOf[code] = counters })
}

func countLines(source []byte) int {
	lines := bytes.Count(source, []byte("\n"))
	if len(source) > 0 && source[len(source)-1] != '\n' {
		lines++
	}
	return lines
}

func eachISeq(code *iseq.ISeq, visit func(*iseq.ISeq)) {
	visit(code)
	for child := range code.Children() {
		eachISeq(child, visit)
	}
}

func (f *file) addLines(program *iseq.ISeq, count int) {
	for len(f.lines) < count {
		f.lines = append(f.lines, noCode)
	}
	eachISeq(program, func(code *iseq.ISeq) {
		for _, in := range code.Insns {
			if in.Events&iseq.EventLine != 0 && in.Line >= 1 && int(in.Line) <= len(f.lines) {
				f.lines[in.Line-1] = max(f.lines[in.Line-1], 0)
			}
		}
	})
}

// Defined implements vm.Coverage.
func (m *measurement) Defined(owner *object.Class, name *object.Symbol, def *object.Definition, code *iseq.ISeq) {
	if f := m.fileOf[code]; f != nil && m.methods[def] == nil {
		m.methods[def] = &method{owner: owner, name: name, where: code.Range}
		f.methods = append(f.methods, m.methods[def])
	}
}

func (m *measurement) count(_ *vm.Thread, event *vm.Event) error {
	f := m.fileOf[event.ISeq]
	switch {
	case f == nil:
	case event.Kind == vm.EventBranch:
		f.branches[int(event.ISeq.Insns[event.Index].A)]++
	case event.Kind == vm.EventCall:
		if called := m.methods[event.Method().Def]; called != nil {
			called.calls++
		}
	case event.Line >= 1 && event.Line <= len(f.lines):
		f.lines[event.Line-1]++
		if f.lines[event.Line-1] == 1 && !slices.Contains(f.firstRun[:f.taken], event.Line) {
			f.firstRun = append(f.firstRun, event.Line)
		}
	}
	return nil
}

func coverageZero(t *vm.Thread, _ Value) (Value, error) {
	for _, f := range current.Of(t.VM).files {
		for i := range f.lines {
			f.lines[i] = min(f.lines[i], 0)
		}
		f.taken = len(f.firstRun)
		clear(f.branches)
		for _, method := range f.methods {
			method.calls = 0
		}
	}
	return object.Nil, nil
}

func list[T any](items []T, convert func(T) Value) Value {
	values := make([]Value, len(items))
	for i, item := range items {
		values[i] = convert(item)
	}
	return object.WrapArray(values).Value()
}

func row(values ...Value) Value { return object.NewArray(values...).Value() }

func place(r iseq.CodeRange) Value {
	return list([]int{r.StartLine, r.StartColumn, r.EndLine, r.EndColumn}, object.Int)
}

func (f *file) lineCounts() Value {
	return list(f.lines, func(n int) Value {
		if n == noCode {
			return object.Nil
		}
		return object.Int(n)
	})
}

// coverageCounters returns a row for each file: its path, line counts, first runs, choices and methods.
func coverageCounters(t *vm.Thread, _ Value) (Value, error) {
	return list(current.Of(t.VM).files, func(f *file) Value {
		choices := list(f.choices, func(c *compiler.Choice) Value {
			return row(object.Intern(c.Kind).Value(), place(c.Range), list(c.Ways, func(w compiler.Way) Value {
				return row(object.Intern(w.Kind).Value(), place(w.Range), object.Int(f.branches[w.Counter]))
			}))
		})
		methods := list(f.methods, func(m *method) Value {
			return row(m.owner.Value(), m.name.Value(), place(m.where), object.Int(m.calls))
		})
		return row(object.Str(f.path), f.lineCounts(), list(f.firstRun[f.taken:], object.Int), choices, methods)
	}), nil
}

func coverageLinesWithCode(t *vm.Thread, _ Value, text, path Value) (Value, error) {
	source, err := t.ToStr(text)
	if err != nil {
		return object.Nil, err
	}
	measuring := t.Coverage
	t.Coverage = nil
	result, err := t.Compile(source.Bytes(), compiler.Options{Kind: compiler.Top, Path: t.Describe(path)})
	t.Coverage = measuring
	if err != nil {
		return object.Nil, err
	}
	var f file
	f.addLines(result.ISeq, countLines(source.Bytes()))
	return f.lineCounts(), nil
}
