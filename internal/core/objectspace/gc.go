package objectspace

import (
	"runtime"
	"runtime/metrics"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// The collector serves the whole process, so no one VM may stop or tune it.
// GC.disable and its kin are remembered and reported back, and the figures
// count Go's objects, of which Ruby's are a part.
type gcSettings struct{ disabled, stress, unmeasured bool }

var settings = vm.NewState[gcSettings]()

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
	t.ForgetDeadFrames()
	runtime.GC()
	return object.Nil, finalizeCollected(t)
}

// swap sets a flag and returns what it was.
func swap(flag *bool, on bool) (Value, error) {
	was := *flag
	*flag = on
	return object.Bool(was), nil
}

func gcEnable(t *vm.Thread, _ Value) (Value, error)  { return swap(&settings.Of(t.VM).disabled, false) }
func gcDisable(t *vm.Thread, _ Value) (Value, error) { return swap(&settings.Of(t.VM).disabled, true) }

func gcStress(t *vm.Thread, _ Value) (Value, error) {
	return object.Bool(settings.Of(t.VM).stress), nil
}

func gcSetStress(t *vm.Thread, _, on Value) (Value, error) {
	settings.Of(t.VM).stress = on.Truthy()
	return on, nil
}

func gcMeasures(t *vm.Thread, _ Value) (Value, error) {
	return object.Bool(!settings.Of(t.VM).unmeasured), nil
}

func gcSetMeasures(t *vm.Thread, _, on Value) (Value, error) {
	settings.Of(t.VM).unmeasured = !on.Truthy()
	return on, nil
}

// The names of Go's own figures.
const (
	cycles      = "/gc/cycles/total:gc-cycles"
	cpuTime     = "/cpu/classes/gc/total:cpu-seconds"
	liveObjects = "/gc/heap/objects:objects"
)

// metric reads one of them. A time is given in nanoseconds.
func metric(name string) int {
	sample := []metrics.Sample{{Name: name}}
	if metrics.Read(sample); sample[0].Value.Kind() == metrics.KindFloat64 {
		return int(sample[0].Value.Float64() * 1e9)
	}
	return int(sample[0].Value.Uint64())
}

func gcCount(*vm.Thread, Value) (Value, error)     { return object.Int(metric(cycles)), nil }
func gcTotalTime(*vm.Thread, Value) (Value, error) { return object.Int(metric(cpuTime)), nil }

type figure struct {
	name  string
	value int
}

func figures() []figure {
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats) // exact, where the metrics lag by what each processor has cached
	const pageSize = 8 << 10
	slot := max(stats.HeapAlloc/max(stats.HeapObjects, 1), 1) // Go has many sizes of slot; this is the mean
	return []figure{
		{"count", int(stats.NumGC)},
		{"time", metric(cpuTime) / 1e6},
		{"heap_allocated_pages", int(stats.HeapInuse / pageSize)},
		{"heap_live_slots", int(stats.HeapObjects)},
		{"heap_free_slots", int((stats.HeapInuse - stats.HeapAlloc) / slot)},
		{"total_allocated_objects", int(stats.Mallocs)},
		{"total_freed_objects", int(stats.Frees)},
		{"minor_gc_count", 0}, // every collection is a full one, and nothing is moved
		{"major_gc_count", int(stats.NumGC)},
		{"compact_count", 0},
	}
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
		for _, f := range figures() {
			if f.name == key.Name() {
				return object.Int(f.value), nil
			}
		}
		return object.Nil, t.ArgumentError("unknown key: %s", key)
	}
	if hash, ok := arg.AsHash(); ok {
		return fill(t, hash, figures())
	}
	if !arg.IsNil() {
		return object.Nil, t.TypeError("non-hash or symbol given")
	}
	return fill(t, object.NewHash(0), figures())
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
