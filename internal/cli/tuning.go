package cli

import (
	"cmp"
	"fmt"
	"os"
	"runtime/pprof"
	"strconv"
	"strings"
	"time"

	"github.com/garv-vm/garv/internal/native"
	"github.com/garv-vm/garv/internal/tools/profile"
	"github.com/garv-vm/garv/vm"
)

const tuningUsage = `
Speed:
  --jit               compile hot code to machine code (the default on Linux)
  --no-jit            only interpret
  --jit-threshold=N   compile code once it has run N times (default 2000, and 100 after a second)
  --jit-stats         say at the end what was compiled, and where guards failed
  --jit-dump=LABEL    list the method or block LABEL as YARV, ops, IR and machine code
  --profile[=FILE]    write a profile of Ruby methods and lines, for go tool pprof (default garv.pprof)
  --cpu-profile=FILE  write a profile of garv itself, for go tool pprof
`

// markingPatience is about what one processor takes to mark 100 MB, and what a full collection takes CRuby.
const markingPatience = 120 * time.Millisecond

// tuning is the options that change or measure how fast a program runs.
type tuning struct {
	jit        *native.Options
	stats      bool
	dump       string
	cpuProfile string
	profile    string
}

// read reports whether arg is one of these options.
func (o *tuning) read(arg string) (known bool, err error) {
	switch name, value, _ := strings.Cut(arg, "="); name {
	case "--jit", "--enable-jit":
		o.jit = &native.Options{Matures: true}
	case "--no-jit", "--disable-jit":
		o.jit = &native.Options{}
	case "--jit-threshold":
		n, err := strconv.Atoi(value)
		o.jit = &native.Options{Threshold: n}
		if err != nil || n < 1 {
			return true, fmt.Errorf("%s needs a number from 1 up", name)
		}
	case "--jit-stats":
		o.stats = true
	case "--jit-dump":
		o.dump = value
	case "--profile":
		o.profile = cmp.Or(value, "garv.pprof")
	case "--cpu-profile":
		o.cpuProfile = value
	default:
		return false, nil
	}
	return true, nil
}

// start applies the options to a VM that has run nothing yet. stop writes the reports.
func (o *tuning) start(t *vm.Thread) (stop func(), err error) {
	report, options := &native.Report{Dump: o.dump}, native.Options{Matures: native.Trusted}
	if o.jit != nil {
		options = *o.jit
	}
	options.Patience = markingPatience
	if o.stats || o.dump != "" {
		options.Report = report
	}
	native.Install(t.VM, options)
	if o.cpuProfile != "" {
		var file *os.File
		if file, err = os.Create(o.cpuProfile); err == nil {
			err = pprof.StartCPUProfile(file)
		}
	}
	endProfile := func() {}
	if o.profile != "" && err == nil {
		endProfile, err = startProfile(t, o.profile)
	}
	return func() {
		endProfile()
		pprof.StopCPUProfile()
		if o.dump != "" {
			report.WriteDump(os.Stderr)
		}
		if o.stats {
			report.WriteStats(os.Stderr)
		}
	}, err
}

func startProfile(t *vm.Thread, path string) (end func(), err error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	samples := profile.Start(t.VM)
	return func() {
		if err := cmp.Or(samples.Finish(file), file.Close()); err != nil {
			complain("%s", err)
		}
	}, nil
}
