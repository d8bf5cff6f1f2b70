// Measure compares bin/garv and bin/disasm with an installed CRuby. The
// Makefile's targets bench and conformance run it.
package main

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"
)

const usage = `Usage: measure [flags] COMMAND [PATH...]

  bench DIR...      CPU time and memory on each program, or on a checkout of are-we-fast-yet
  warm FILE...      the same for one turn of a program of ruby-bench, once it is warm; RUBYLIB must have its gems
  startup           CPU time of -e 1
  listings DIR...   files whose listing is CRuby's (by default, those of CRuby's library)
  compile DIR...    CPU time to compile those files
  rubyspec PATH...  examples passed, of those that CRuby passes, in a checkout of ruby/spec
  names LIBRARY...  public constants and methods that CRuby has and garv lacks (by default, of every built-in library)
  suites DIR...     tests passed, of those that CRuby passes, in checkouts of libraries and gems; RUBYLIB has what they require

`

var (
	rubyCommand = flag.String("ruby", "ruby", "the CRuby to compare with, and its options")
	garvCommand = flag.String("garv", "bin/garv", "garv, and its options")
	mspec       = flag.String("mspec", "", "a checkout of ruby/mspec")
	rounds      = flag.Int("rounds", 3, "bench and warm keep the best of this many runs")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	command := map[string]func([]string){"bench": bench, "warm": warm, "startup": startup, "listings": listings, "compile": compile, "rubyspec": rubyspec,
		"names": names, "suites": suites}[flag.Arg(0)]
	if command == nil {
		fmt.Fprint(os.Stderr, usage)
		flag.PrintDefaults()
		os.Exit(2)
	}
	command(flag.Args()[1:])
}

// words splits a command, and makes it independent of the working directory.
func words(command string, args ...string) []string {
	all := strings.Fields(command)
	path, err := exec.LookPath(all[0])
	if err == nil {
		all[0], err = filepath.Abs(path)
	}
	if err != nil {
		log.Fatal(err)
	}
	return append(all, args...)
}

type result struct {
	output string
	ok     bool
	cpu    float64 // seconds
	peak   float64 // resident memory, in the system's unit
}

func run(directory string, argv []string, environment ...string) result {
	return runFor(2*time.Minute, directory, argv, environment...)
}

func runFor(limit time.Duration, directory string, argv []string, environment ...string) result {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	command := exec.CommandContext(ctx, argv[0], argv[1:]...)
	command.Dir, command.WaitDelay = directory, time.Second
	command.Env = append(append(os.Environ(), "LANG=C.UTF-8", "TZ=UTC"), environment...)
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // some specs signal their process group
	output, err := command.Output()
	state := command.ProcessState
	if state == nil {
		log.Fatal(err)
	}
	return result{string(output), err == nil, (state.UserTime() + state.SystemTime()).Seconds(), float64(state.SysUsage().(*syscall.Rusage).Maxrss)}
}

// filesIn lists the files under paths whose names end in suffix.
func filesIn(paths []string, suffix string) (files []string) {
	for _, root := range paths {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && strings.HasSuffix(path, suffix) {
				path, err = filepath.Abs(path)
				files = append(files, path)
			}
			return err
		})
		if err != nil {
			log.Fatal(err)
		}
	}
	return files
}

// each applies fn to the files, on all processors.
func each[T any](files []string, fn func(string) T) []T {
	results, turns := make([]T, len(files)), make(chan struct{}, runtime.NumCPU())
	var group sync.WaitGroup
	for i, file := range files {
		turns <- struct{}{}
		group.Go(func() {
			results[i] = fn(file)
			<-turns
		})
	}
	group.Wait()
	return results
}
