package cli

import (
	"bytes"
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os"

	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/native"
	"github.com/garv-vm/garv/internal/native/backend"
	"github.com/garv-vm/garv/internal/tools/explorer/jit"
	"github.com/garv-vm/garv/vm"
)

// A jitView is the part of garv explore that --jit chooses.
type jitView struct {
	on      bool
	history jit.History
}

func newJITView(flags *flag.FlagSet) *jitView {
	v := new(jitView)
	flags.BoolVar(&v.on, "jit", false, "show what the native tier does, instead of each step")
	flags.IntVar(&v.history.Threshold, "jit-threshold", native.DefaultThreshold, "with --jit, compile code once it has run `N` times")
	flags.IntVar(&v.history.MaxUnits, "max-units", 300, "with --jit, keep only the first `N` units; the program runs on")
	flags.StringVar(&v.history.Method, "method", "", "with --jit, keep only the units that hold the method `NAME` or its blocks")
	return v
}

func (v *jitView) check(flags *flag.FlagSet) (err error) {
	flags.Visit(func(f *flag.Flag) {
		if v.on && f.Name == "max-steps" {
			err = errors.New("--max-steps does not go with --jit, whose limit is --max-units")
		} else if !v.on && (f.Name == "jit-threshold" || f.Name == "max-units" || f.Name == "method") {
			err = fmt.Errorf("--%s needs --jit", f.Name)
		}
	})
	switch {
	case err != nil || !v.on:
		return err
	case v.history.Threshold < 1 || v.history.MaxUnits < 1:
		return errors.New("--jit-threshold and --max-units need a number from 1 up")
	case backend.Host() == nil || !backend.Works():
		return errors.New("there is no native tier on this machine")
	}
	return nil
}

// run runs the program of c, and writes its page to path.
func (v *jitView) run(c *tool, path string) int {
	var err error
	h := &v.history
	write := func() {
		var page bytes.Buffer
		if err = h.Write(&page, cmp.Or(c.file, "-e")); err == nil {
			err = os.WriteFile(path, page.Bytes(), 0o666)
		}
	}
	h.AtLimit = func() { // now, since the program may never end
		if write(); err == nil {
			complain("the page holds the first %d units, and the program runs on; see --max-units and --method", len(h.Units))
		}
	}
	status := withVM(c.program, func(t *vm.Thread, o *options) error {
		h.Start(t.VM)
		host.AtClose(t.VM, write) // after the at_exit blocks, and before a signal can end the process
		ending := runScript(t, o)
		if e := t.Rescue(ending, t.Classes.Exception); e != nil && !t.IsA(e.Value(), t.Classes.SystemExit) {
			h.Error = e.Error()
		}
		return ending
	})
	if err != nil {
		complain("%s", err)
		return cmp.Or(status, 1)
	}
	return status
}
