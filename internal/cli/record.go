package cli

import (
	"bufio"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/tools/recorder"
	"github.com/garv-vm/garv/internal/tools/tracer"
	"github.com/garv-vm/garv/vm"
)

// A tool is the command line of a subcommand that runs a program under a recorder.
type tool struct {
	*flag.FlagSet
	recorder recorder.Recorder
	program  []string // as garv itself would take it
	file     string   // empty with -e
	// keepsInput is set if standard input is the tool's own, so that the program gets none.
	keepsInput bool
	finished   func() // if set, is called when the main file has ended, before a signal can end the process
}

func newTool(name string, limit int) *tool {
	c := &tool{FlagSet: flag.NewFlagSet("garv "+name, flag.ContinueOnError)}
	c.IntVar(&c.recorder.Limit, "max-steps", limit, "stop recording after `N` instructions; the program runs on")
	for name, help := range map[string]string{"e": "run `CODE` instead of a file", "I": "add `DIR` to $LOAD_PATH", "r": "require `LIBRARY` first"} {
		c.Func(name, help, func(value string) error {
			c.program = append(c.program, "-"+name, value)
			return nil
		})
	}
	c.Usage = func() {
		fmt.Fprintf(c.Output(), "Usage: garv %s [options] FILE [options] [--] [arguments]\n\n", name)
		c.PrintDefaults()
	}
	c.recorder.Skip = func(path string) bool { return strings.HasPrefix(path, kernel.EmbeddedRoot) }
	return c
}

// parse reads options before and after the file. If it is not ok, the command ends with status.
func (c *tool) parse(args []string) (status int, ok bool) {
	if slices.Contains(args[:min(len(args), 1)], "--help") {
		c.SetOutput(os.Stdout)
	}
	err := c.Parse(args)
	rest := c.Args()
	if err == nil && !slices.Contains(c.program, "-e") {
		if len(rest) == 0 {
			err = errors.New("no program")
			c.Usage()
		} else {
			c.file, err = rest[0], c.Parse(rest[1:])
			rest = append(rest[:1:1], c.Args()...)
		}
	}
	if err == nil && c.recorder.Limit < 1 {
		err = errors.New("--max-steps needs a number from 1 up")
		complain("%s", err)
	}
	if c.program = slices.Concat(c.program, []string{"--"}, rest); errors.Is(err, flag.ErrHelp) {
		return 0, false
	}
	return 2, err == nil
}

// run runs the program under the recorder, and returns its exit status. If
// echo is not nil, what the program writes is recorded too, and then goes there.
func (c *tool) run(echo io.Writer) (status int) {
	return withVM(c.program, func(t *vm.Thread, o *options) error {
		r := &c.recorder
		if c.keepsInput {
			host.Of(t.VM).Stdin = nil
		}
		if echo != nil {
			host.Of(t.VM).Stdout = echo
		}
		r.Start(t.VM)
		err := runScript(t, o)
		r.End(t, err)
		if c.finished != nil {
			c.finished()
		}
		return err
	})
}

func traceCommand(args []string) int {
	c := newTool("trace", 1_000_000)
	trace := tracer.Tracer{Recording: &c.recorder.Recording, Out: os.Stdout}
	trace.DefineFlags(c.FlagSet)
	path := c.String("o", "", "write the trace to `FILE` instead of standard output")
	if status, ok := c.parse(args); !ok {
		return status
	}
	finish := func() error { return nil }
	if *path != "" {
		file, err := os.Create(*path)
		if err != nil {
			complain("%s", err)
			return 1
		}
		buffered := bufio.NewWriter(file)
		trace.Out, finish = buffered, func() error { return errors.Join(buffered.Flush(), file.Close()) }
	} else { // the program's output takes its place among the steps
		c.recorder.Settle = stream.FlushStandardOutput
	}
	c.recorder.Emit = trace.Step
	status := c.run(nil)
	trace.End()
	if err := errors.Join(trace.Err, finish()); err != nil {
		complain("%s", err)
		return 1
	}
	return status
}
