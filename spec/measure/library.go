package main

import (
	_ "embed" // for the Ruby half
	"fmt"
	"slices"
	"strings"
)

//go:embed names.rb
var namesProgram string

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
