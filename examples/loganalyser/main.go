// Loganalyser reads an access log in the Common Log Format. Go does the
// parsing; Ruby plugins, which are read on each run, say what to count.
//
//	loganalyser plugins access.log
package main

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/garv-vm/garv"
)

// Request is one line of the log. Plugins get it by reference.
type Request struct {
	Client, Verb, Path string
	Status, Bytes      int
}

// Failed is failed? in Ruby.
func (r *Request) Failed() bool { return r.Status >= 500 }

var logLine = regexp.MustCompile(`^(\S+) \S+ \S+ \[[^]]*\] "(\S+) (\S+)[^"]*" (\d+) (\d+|-)`)

// A counter is what one "count" in a plugin declares.
type counter struct {
	title  string
	top    int
	keyOf  func(context.Context, *Request) (any, error)
	counts map[string]int
}

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: loganalyser PLUGIN_DIRECTORY LOG")
		os.Exit(2)
	}
	log, err := os.Open(os.Args[2])
	if err == nil {
		err = analyse(os.Stdout, os.Args[1], log)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "loganalyser:", err)
		os.Exit(1)
	}
}

func analyse(out io.Writer, plugins string, log io.Reader) error {
	vm, err := garv.New()
	if err != nil {
		return err
	}
	defer vm.Close()
	counters, err := loadPlugins(vm, plugins)
	if err != nil {
		return err
	}
	lines := bufio.NewScanner(log)
	for lines.Scan() {
		match := logLine.FindStringSubmatch(lines.Text())
		if match == nil {
			continue
		}
		request := &Request{Client: match[1], Verb: match[2], Path: match[3]}
		request.Status, _ = strconv.Atoi(match[4])
		request.Bytes, _ = strconv.Atoi(match[5]) // "-" is none
		for _, c := range counters {
			if key, err := c.keyOf(context.Background(), request); err != nil {
				return err
			} else if key != nil {
				c.counts[fmt.Sprint(key)]++
			}
		}
	}
	for _, c := range counters {
		c.print(out)
	}
	return lines.Err()
}

func loadPlugins(vm *garv.VM, directory string) (counters []*counter, err error) {
	err = vm.Func("count", func(title string, options struct{ Top int }, keyOf func(context.Context, *Request) (any, error)) error {
		if keyOf == nil {
			return &garv.Error{Class: "ArgumentError", Message: "count needs a block"}
		}
		counters = append(counters, &counter{title, cmp.Or(options.Top, 10), keyOf, map[string]int{}})
		return nil
	})
	paths, _ := filepath.Glob(filepath.Join(directory, "*.rb"))
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	for i := 0; i < len(paths) && err == nil; i++ {
		_, err = vm.Load(ctx, paths[i])
	}
	return counters, err
}

func (c *counter) print(out io.Writer) {
	fmt.Fprintln(out, c.title)
	keys := slices.SortedFunc(maps.Keys(c.counts), func(a, b string) int { return cmp.Or(c.counts[b]-c.counts[a], cmp.Compare(a, b)) })
	for _, key := range keys[:min(len(keys), c.top)] {
		fmt.Fprintf(out, "%8d  %s\n", c.counts[key], key)
	}
}
