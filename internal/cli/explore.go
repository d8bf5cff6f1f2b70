package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/garv-vm/garv/internal/tools/explorer"
)

func exploreCommand(args []string) int {
	c := newTool("explore", 100_000)
	output := c.String("o", "page.html", "write the page to `FILE`")
	view := newJITView(c.FlagSet)
	if status, ok := c.parse(args); !ok {
		return status
	}
	if err := view.check(c.FlagSet); err != nil {
		complain("%s", err)
		return 2
	}
	path, err := filepath.Abs(*output) // the program may change directory
	if err == nil {
		err = checkPagePath(path, c.file)
	}
	if err != nil {
		complain("%s", err)
		return 1
	}
	if view.on {
		return view.run(c, path)
	}
	r := &c.recorder.Recording
	write := func() {
		var page bytes.Buffer
		if err = explorer.Write(&page, r, cmp.Or(c.file, "-e")); err == nil {
			err = os.WriteFile(path, page.Bytes(), 0o666)
		}
	}
	c.recorder.AtLimit = func() { // now, since the program may never end
		if write(); err == nil {
			complain("%s holds the first %d steps, and the program runs on; --max-steps sets the limit", *output, len(r.Steps))
		}
	}
	c.finished = func() {
		if !r.Stopped || r.Error != "" {
			write()
		}
	}
	status := c.run(os.Stdout)
	if err != nil {
		complain("%s", err)
		return cmp.Or(status, 1)
	}
	return status
}

// checkPagePath refuses, before anything runs, what would lose the page or the program.
func checkPagePath(path, program string) error {
	if _, err := os.Stat(filepath.Dir(path)); err != nil || program == "" || program == "-" {
		return err
	}
	source, err := os.Stat(program)
	if page, _ := os.Stat(path); err == nil && os.SameFile(source, page) {
		return fmt.Errorf("the page would replace %s; name another file with -o", program)
	}
	return err
}
