package objectspace

import (
	"fmt"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A profile totals the collections made while GC::Profiler is on. Go keeps no record of single ones.
type profile struct {
	enabled       bool
	total, latest work // latest is Go's own total when that was last brought up to date
}

type work struct{ cycles, nanoseconds int }

var profiles = vm.NewState[profile]()

func defineProfiler(c *vm.Methods) {
	c = c.Singleton()
	c.Define("enable", vm.Fixed0(profilerEnable))
	c.Define("disable", vm.Fixed0(profilerDisable))
	c.Define("enabled?", vm.Fixed0(profilerEnabled))
	c.Define("clear", vm.Fixed0(profilerClear))
	c.Define("total_time", vm.Fixed0(profilerTotalTime))
	c.Define("result", vm.Fixed0(profilerResult))
	c.Define("report", vm.Ranged(0, 1, profilerReport))
	c.NotImplemented("raw_data", object.Public)
}

func currentProfile(t *vm.Thread) *profile {
	p, now := profiles.Of(t.VM), work{metric(cycles), metric(cpuTime)}
	if p.enabled {
		p.total.cycles += now.cycles - p.latest.cycles
		p.total.nanoseconds += now.nanoseconds - p.latest.nanoseconds
	}
	p.latest = now
	return p
}

func profilerEnable(t *vm.Thread, _ Value) (Value, error) {
	currentProfile(t).enabled = true
	return object.Nil, nil
}

func profilerDisable(t *vm.Thread, _ Value) (Value, error) {
	currentProfile(t).enabled = false
	return object.Nil, nil
}

func profilerEnabled(t *vm.Thread, _ Value) (Value, error) {
	return object.Bool(profiles.Of(t.VM).enabled), nil
}

func profilerClear(t *vm.Thread, _ Value) (Value, error) {
	currentProfile(t).total = work{}
	return object.Nil, nil
}

func profilerTotalTime(t *vm.Thread, _ Value) (Value, error) {
	return object.Float(float64(currentProfile(t).total.nanoseconds) / 1e9), nil
}

func profilerResult(t *vm.Thread, _ Value) (Value, error) {
	total := currentProfile(t).total
	if total.cycles == 0 {
		return object.Str(""), nil
	}
	return object.Str(fmt.Sprintf("GC %d invokes, %.3f ms of CPU time.\n", total.cycles, float64(total.nanoseconds)/1e6)), nil
}

func profilerReport(t *vm.Thread, self Value, args []Value) (Value, error) {
	out, err := t.GetGlobal("$stdout")
	if len(args) > 0 {
		out = args[0]
	}
	if err == nil {
		text, _ := profilerResult(t, self)
		_, err = t.Call(out, object.Intern("write"), text)
	}
	return object.Nil, err
}
