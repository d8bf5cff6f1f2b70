package main

import (
	_ "embed" // for the Ruby halves
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var (
	//go:embed names.rb
	namesProgram string
	//go:embed suite.rb
	suiteProgram string
)

// builtIn are the libraries that garv has its own version of.
var builtIn = strings.Fields(`English base64 benchmark bigdecimal bigdecimal/math bigdecimal/util cgi/escape coverage csv date delegate
	digest erb etc fcntl fileutils find forwardable io/console io/nonblock ipaddr json logger monitor net/http net/protocol objspace observer
	open-uri open3 openssl optparse ostruct pathname pp prettyprint pstore pty resolv ripper securerandom shellwords singleton socket
	stringio strscan tempfile time timeout tmpdir tsort uri weakref yaml yaml/store zlib`)

// names compares, by reflection, the public names that each library adds in CRuby with those that garv then has.
func names(libraries []string) {
	if len(libraries) == 0 {
		libraries = builtIn
	}
	present, total := 0, 0
	for i, lists := range each(libraries, func(library string) [2][]string {
		wanted := strings.Fields(run("", words(*rubyCommand, "-e", namesProgram, library, "added")).output)
		ours := strings.Fields(run("", words(*garvCommand, "-e", namesProgram, library)).output)
		slices.Sort(ours)
		return [2][]string{wanted, slices.DeleteFunc(slices.Clone(wanted), func(name string) bool {
			_, found := slices.BinarySearch(ours, name)
			return found
		})}
	}) {
		wanted, absent := lists[0], lists[1]
		fmt.Printf("%-16s %5d of %5d  %s\n", libraries[i], len(wanted)-len(absent), len(wanted), strings.Join(absent, " "))
		present, total = present+len(wanted)-len(absent), total+len(wanted)
	}
	fmt.Printf("%d of %d names present (%.1f%%)\n", present, total, 100*float64(present)/float64(total))
}

// suites runs the tests in checkouts of libraries, on the built-in library of each Ruby.
func suites(checkouts []string) {
	support := run("", words(*rubyCommand, "-e", `print Gem::Specification.find_by_name("test-unit").full_require_paths.join(":")`)).output
	passes := func(command, checkout string) []string {
		checkout, _ = filepath.Abs(checkout)
		path := []string{support, filepath.Join(checkout, "test"), filepath.Join(checkout, "test", "lib"), os.Getenv("RUBYLIB")}
		output := run(checkout, words(command, "-e", suiteProgram), "RUBYLIB="+strings.Join(path, ":")).output
		return slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool { return !strings.HasPrefix(line, "passed\t") })
	}
	passed, total := 0, 0
	for i, counts := range each(checkouts, func(checkout string) [2]int {
		wanted, ours := passes(*rubyCommand, checkout), passes(*garvCommand, checkout)
		return [2]int{len(slices.DeleteFunc(ours, func(test string) bool { return !slices.Contains(wanted, test) })), len(wanted)}
	}) {
		fmt.Printf("%-16s %5d of %5d\n", filepath.Base(checkouts[i]), counts[0], counts[1])
		passed, total = passed+counts[0], total+counts[1]
	}
	fmt.Printf("%d of %d tests pass (%.1f%%)\n", passed, total, 100*float64(passed)/float64(total))
}
