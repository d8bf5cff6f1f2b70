package objectspace

import (
	"runtime"
	"runtime/metrics"

	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// The figures count Go's objects, of which Ruby's are a part.
type gcSettings struct {
	disabled, stress, unmeasured bool
	tune                         func(disabled, stress bool) // nil if the collector is a host's
	untimed                      int                         // nanoseconds that total_time leaves out, or its value while unmeasured
}

var settings = vm.NewState[gcSettings]()

// OwnCollector has tune carry out GC.disable and GC.stress=, for a VM that has the
// process to itself. In any other they are only remembered, since the collector serves the host too.
func OwnCollector(m *vm.VM, tune func(disabled, stress bool)) { settings.Of(m).tune = tune }

func installGC(m *vm.VM) {
	module := m.DefineModule("GC")
	m.Methods(module, defineGC)
	module.DeferConstants(func() {
		m.DefineConstant(module, "OPTS", object.NewArray().Value().Freeze())
		m.DefineConstant(module, "INTERNAL_CONSTANTS", object.NewHash(0).Value().Freeze())
		m.Methods(m.DefineModule("GC::Profiler"), defineProfiler)
	})
}

func defineGC(c *vm.Methods) {
	c.Define("garbage_collect", vm.WithKeywords(0, 0, gcStart))
	c = c.Singleton()
	c.Define("start", vm.WithKeywords(0, 0, gcStart))
	c.Define("enable", vm.Fixed0(gcEnable))
	c.Define("disable", vm.Fixed0(gcDisable))
	c.Define("stress", vm.Fixed0(gcStress))
	c.Define("stress=", vm.Fixed1(gcSetStress))
	c.Define("measure_total_time", vm.Fixed0(gcMeasures))
	c.Define("measure_total_time=", vm.Fixed1(gcSetMeasures))
	c.Define("count", vm.Fixed0(gcCount))
	c.Define("total_time", vm.Fixed0(gcTotalTime))
	c.Define("stat", vm.Ranged(0, 1, gcStat))
	c.Define("config", vm.WithKeywords(0, 1, gcConfig))
	for _, name := range []string{"compact", "auto_compact", "auto_compact=", "latest_compact_info", "verify_compaction_references", "latest_gc_info", "stat_heap"} {
		c.NotImplemented(name, object.Public)
	}
}

func gcStart(t *vm.Thread, _ Value, _ []Value, keywords *object.Hash) (Value, error) {
	err := t.CheckKeywords(keywords, object.Intern("full_mark"), object.Intern("immediate_mark"), object.Intern("immediate_sweep"))
	if err != nil {
		return object.Nil, err
	}
	if mayCollect(t.VM) {
		t.ForgetDeadFrames()
		runtime.GC()
	}
	sweepWeakMaps(t.VM)
	return object.Nil, finalizeCollected(t)
}

// mayCollect reports whether a script may force a collection, which holds up the host's goroutines too.
func mayCollect(m *vm.VM) bool { return host.Of(m).Has(host.Processes) }

// change sets one of the flags of s, and returns what it was.
func (s *gcSettings) change(flag *bool, on bool) Value {
	was := *flag
	*flag = on
	if s.tune != nil && on != was {
		s.tune(s.disabled, s.stress)
	}
	return object.Bool(was)
}

func gcEnable(t *vm.Thread, _ Value) (Value, error) {
	s := settings.Of(t.VM)
	return s.change(&s.disabled, false), nil
}

func gcDisable(t *vm.Thread, _ Value) (Value, error) {
	s := settings.Of(t.VM)
	return s.change(&s.disabled, true), nil
}

func gcStress(t *vm.Thread, _ Value) (Value, error) {
	return object.Bool(settings.Of(t.VM).stress), nil
}

func gcSetStress(t *vm.Thread, _, on Value) (Value, error) {
	s := settings.Of(t.VM)
	s.change(&s.stress, on.Truthy())
	return on, nil
}

func gcMeasures(t *vm.Thread, _ Value) (Value, error) {
	return object.Bool(!settings.Of(t.VM).unmeasured), nil
}

func gcSetMeasures(t *vm.Thread, _, on Value) (Value, error) {
	if s := settings.Of(t.VM); s.unmeasured == on.Truthy() {
		s.unmeasured, s.untimed = !s.unmeasured, metric(cpuTime)-s.untimed
	}
	return on, nil
}

// The names of Go's own figures. Reading them does not stop the world, as
// runtime.ReadMemStats would, so the counts lag by what each processor has cached.
const (
	cycles           = "/gc/cycles/total:gc-cycles"
	cpuTime          = "/cpu/classes/gc/total:cpu-seconds"
	liveObjects      = "/gc/heap/objects:objects"
	allocatedObjects = "/gc/heap/allocs:objects"
	freedObjects     = "/gc/heap/frees:objects"
	liveBytes        = "/gc/heap/live:bytes"
	objectBytes      = "/memory/classes/heap/objects:bytes"
	unusedBytes      = "/memory/classes/heap/unused:bytes"
)

// metric reads one of them. A time is given in nanoseconds.
func metric(name string) int {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	if sample[0].Value.Kind() == metrics.KindFloat64 {
		return int(sample[0].Value.Float64() * 1e9)
	}
	return int(sample[0].Value.Uint64())
}

func totalTime(m *vm.VM) int {
	s := settings.Of(m)
	if s.unmeasured {
		return s.untimed
	}
	return metric(cpuTime) - s.untimed
}

func gcCount(*vm.Thread, Value) (Value, error)         { return object.Int(metric(cycles)), nil }
func gcTotalTime(t *vm.Thread, _ Value) (Value, error) { return object.Int(totalTime(t.VM)), nil }

var statNames = []string{"count", "time", "heap_allocated_pages", "heap_available_slots", "heap_live_slots", "heap_free_slots",
	"total_allocated_objects", "total_freed_objects", "malloc_increase_bytes", "minor_gc_count", "major_gc_count", "compact_count"}

// stat returns one figure of GC.stat.
func stat(m *vm.VM, name string) (n int, known bool) {
	const pageSize = 8 << 10
	switch name {
	case "count", "major_gc_count":
		return metric(cycles), true
	case "time":
		return totalTime(m) / 1e6, true
	case "heap_allocated_pages":
		return (metric(objectBytes) + metric(unusedBytes)) / pageSize, true
	case "heap_live_slots":
		return metric(liveObjects), true
	case "heap_free_slots": // Go has many sizes of slot, so this takes the mean
		return metric(unusedBytes) / max(metric(objectBytes)/max(metric(liveObjects), 1), 1), true
	case "heap_available_slots":
		free, _ := stat(m, "heap_free_slots")
		return metric(liveObjects) + free, true
	case "malloc_increase_bytes":
		return max(metric(objectBytes)-metric(liveBytes), 0), true
	case "total_allocated_objects":
		return metric(allocatedObjects), true
	case "total_freed_objects":
		return metric(freedObjects), true
	case "minor_gc_count", "compact_count": // every collection is a full one, and nothing is moved
		return 0, true
	}
	return 0, false
}

type figure struct {
	name  string
	value int
}

func figures(m *vm.VM) []figure {
	all := make([]figure, len(statNames))
	for i, name := range statNames {
		all[i].name = name
		all[i].value, _ = stat(m, name)
	}
	return all
}

func fill(t *vm.Thread, hash *object.Hash, figures []figure) (Value, error) {
	err := t.CheckFrozen(hash.Value())
	for i := 0; i < len(figures) && err == nil; i++ {
		err = hash.Set(t, object.Intern(figures[i].name).Value(), object.Int(figures[i].value))
	}
	return hash.Value(), err
}

func gcStat(t *vm.Thread, _ Value, args []Value) (Value, error) {
	arg := vm.Arg(args, 0)
	if key, ok := arg.AsSymbol(); ok {
		if n, known := stat(t.VM, key.Name()); known {
			return object.Int(n), nil
		}
		return object.Nil, t.ArgumentError("unknown key: %s", key)
	}
	if hash, ok := arg.AsHash(); ok {
		return fill(t, hash, figures(t.VM))
	}
	if !arg.IsNil() {
		return object.Nil, t.TypeError("non-hash or symbol given")
	}
	return fill(t, object.NewHash(0), figures(t.VM))
}

func gcConfig(t *vm.Thread, _ Value, args []Value, keywords *object.Hash) (Value, error) {
	name := object.Intern("implementation")
	if hash, ok := vm.Arg(args, 0).AsHash(); ok {
		keywords = hash
	} else if !vm.Arg(args, 0).IsNil() {
		return object.Nil, t.ArgumentError("config must be a Hash")
	}
	if !keywords.Keyword(name).IsUndef() {
		return object.Nil, t.ArgumentError(`Attempting to set read-only key "Implementation"`)
	}
	config := object.NewHash(1)
	config.SetKeyword(name, object.Str("go"))
	return config.Value(), nil
}
