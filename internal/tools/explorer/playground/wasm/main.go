//go:build js && wasm

// Command wasm is garv as the site's Workers use it. It gives its functions to
// the global garvHost, and answers through that: see web/worker.js.
package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"runtime/debug"
	"syscall/js"
	"time"
	_ "time/tzdata" // a browser tells only the name of its zone

	"github.com/garv-vm/garv/internal/heap"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/tools/explorer"
	"github.com/garv-vm/garv/internal/tools/explorer/playground/course"
	"github.com/garv-vm/garv/internal/tools/explorer/playground/session"
	"github.com/garv-vm/garv/vm"
)

var worker = js.Global().Get("garvHost")

// A job and its result are the types of the same names in web/vm.js.
type job struct {
	Program  session.Program
	Limit    int
	Zone     string
	Figures  []string
	Exercise *course.Exercise
	Answer   string
}

type result struct {
	session.Ending
	Figures  [][]course.Line  `json:"figures,omitempty"`
	Findings []course.Finding `json:"findings,omitempty"`
}

func main() {
	worker.Set("diagnose", js.FuncOf(func(_ js.Value, args []js.Value) any {
		return encode(decode[session.Program](args[0]).Diagnose())
	}))
	worker.Set("run", js.FuncOf(func(_ js.Value, args []js.Value) any {
		go run(decode[job](args[0]))
		return nil
	}))
	select {}
}

// Both sides of this JSON are ours, so neither direction can fail.
func decode[T any](text js.Value) (v T) {
	_ = json.Unmarshal([]byte(text.String()), &v)
	return v
}

func encode(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

func toArray(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

// A stream is standard output or standard error, by its number.
type stream int

func (s stream) Write(data []byte) (int, error) {
	worker.Call("write", int(s), toArray(data))
	return len(data), nil
}

func run(j job) {
	setZone(j.Zone)
	if j.Exercise != nil {
		j.Program = j.Exercise.Attempt(j.Answer)
	}
	s := session.New(j.Program, j.Limit, stream(1), stream(2))
	t := s.Main
	s.Recorded = func() {
		packed, _ := explorer.Pack(&s.Recorder.Recording) // it writes to memory
		worker.Call("show", toArray(packed), s.Recorder.Stopped)
	}
	end := func(ending session.Ending, checked bool) {
		r, outcome := course.Run{Session: s, Output: worker.Call("output").String()}, result{Ending: ending}
		for _, command := range j.Figures {
			lines, _ := r.Draw(command) // the builder has tried it
			outcome.Figures = append(outcome.Figures, lines)
		}
		if j.Exercise != nil && checked {
			outcome.Findings = j.Exercise.Check(j.Answer, r)
		}
		worker.Call("end", encode(outcome))
	}
	t.OnFault = func(reason any, report string) {
		ending := session.Ending{Text: "The VM has failed.", Failed: true}
		if _, refused := reason.(heap.Refusal); refused {
			ending.Text, report = "Ended with NoMemoryError.", fmt.Sprintf("garv: %s (NoMemoryError)\n", reason)
		}
		fmt.Fprint(stream(2), report)
		worker.Call("end", encode(result{Ending: ending}))
		select {}
	}
	defer func() {
		if reason := recover(); reason != nil {
			t.OnFault(reason, t.DescribeFault(reason))
		}
	}()
	limitMemory(t.VM)
	listen(t.VM, func() {
		s.EndRecording(nil)
		end(session.Ending{Text: "Stopped."}, false)
		select {} // with the VM's lock, until the page ends this Worker
	})
	ending := s.Run()
	end(ending, !ending.Failed && !s.Recorder.Stopped)
}

// setZone makes the browser's zone the local one. Of one that is too new to be known, Go has at least today's offset.
func setZone(name string) {
	if _, err := time.LoadLocation(name); err != nil || name == "" {
		now := time.Now()
		_, offset := now.Zone()
		name = now.Format("<-0700>") + now.In(time.FixedZone("", -offset)).Format("-07:00") // TZ counts westward
	}
	os.Setenv("TZ", name)
}

func limitMemory(m *vm.VM) {
	host.Of(m).Grants |= host.Processes // for GC.start: a browser has no others
	m.LimitToProcess()
	heap.Approach(math.MaxInt) // from the start: the collector gets its turns as objects are counted
	debug.SetGCPercent(200)
	debug.SetMemoryLimit(int64(heap.Room()))
}

// listen has the main thread call stop when the page asks for that. A Worker
// hears a message only while every goroutine waits, so a busy program takes short rests.
func listen(m *vm.VM, stop func()) {
	worker.Set("stop", js.FuncOf(func(js.Value, []js.Value) any {
		m.Post(func(*vm.Thread) error {
			stop()
			return nil
		})
		return nil
	}))
	m.OnSample = func(*vm.Thread, int) {
		rested := make(chan struct{})
		wake := js.FuncOf(func(js.Value, []js.Value) any {
			close(rested)
			return nil
		})
		defer wake.Release()
		js.Global().Call("setTimeout", wake)
		<-rested
	}
	go func() {
		for range time.Tick(100 * time.Millisecond) {
			m.RequestSample()
		}
	}()
}
