package cli

import (
	"io"
	"os"

	"github.com/garv-vm/garv/internal/tools/lineedit"
	"github.com/garv-vm/garv/internal/tools/stepper"
)

func stepCommand(args []string) int {
	c := newTool("step", 100_000)
	if status, ok := c.parse(args); !ok {
		return status
	}
	// The run is recorded first. One that reaches the limit may be endless, so it ends with the stepper.
	c.recorder.AtLimit = func() { os.Exit(c.step()) }
	c.keepsInput = !lineedit.IsTerminal(os.Stdin)
	if status := c.run(io.Discard); len(c.recorder.Steps) == 0 {
		return status
	}
	return c.step()
}

func (c *tool) step() (status int) {
	s := stepper.New(&c.recorder.Recording)
	var err error
	if lineedit.IsTerminal(os.Stdin) && lineedit.IsTerminal(os.Stdout) {
		err = s.Screen(os.Stdin, os.Stdout)
	} else {
		err = s.Script(os.Stdin, os.Stdout)
	}
	if err != nil {
		complain("%s", err)
		return 1
	}
	return 0
}
