//go:build js && wasm

// Command wasm runs one program under a recorder, in the playground's Worker.
// It finds its job in the global garvJob; see web/worker.js.
package main

import (
	"strings"
	"syscall/js"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/internal/core"
	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/stdlib"
	"github.com/garv-vm/garv/internal/tools/explorer"
	"github.com/garv-vm/garv/internal/tools/recorder"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

const (
	path       = "main.rb"
	mostOutput = 64 << 10
)

// A console passes output to the page, though not so much that
// an endless loop would keep the page from its stop button.
type console struct {
	job             js.Value
	written, writes int
}

func (c *console) Write(output []byte) (int, error) {
	const mostWrites = 5000
	full := func() bool { return c.written >= mostOutput || c.writes >= mostWrites }
	if !full() {
		text := string(output[:min(len(output), mostOutput-c.written)])
		if c.written, c.writes = c.written+len(text), c.writes+1; full() {
			text += "\n… (further output is dropped)\n"
		}
		c.job.Call("write", text)
	}
	return len(output), nil
}

func main() {
	job := js.Global().Get("garvJob")
	r := &recorder.Recorder{Limit: job.Get("limit").Int(), Skip: func(path string) bool { return strings.HasPrefix(path, kernel.EmbeddedRoot) }}
	send := func() {
		packed, _ := explorer.Pack(&r.Recording) // it writes to memory
		array := js.Global().Get("Uint8Array").New(len(packed))
		js.CopyBytesToJS(array, packed)
		job.Call("show", array)
	}
	out := &console{job: job}
	t := vm.New(func(m *vm.VM) { *host.Of(m) = host.Host{Stdout: out, Stderr: out} }, core.Install, stdlib.Install)
	t.Global("$0").Value = object.Str(path)
	stdout := stream.Standard(t.VM, 1)
	stdout.Tap(r.Output)
	_, _ = t.Call(stdout.Value(), object.Intern("sync="), object.True) // so that Stop loses nothing
	r.AtLimit = send
	r.Start(t.VM)

	program, err := t.Compile([]byte(job.Get("source").String()), compiler.Options{Path: path})
	if err == nil {
		_, err = t.Run(program.ISeq, nil)
	}
	if r.End(t, err); !r.Stopped {
		send()
	}
	err, _ = kernel.RunExitHandlers(t, err)
	if e, raised := err.(*vm.Exception); raised && !t.IsA(e.Value(), t.Classes.SystemExit) {
		kernel.Report(t, e)
	}
}
