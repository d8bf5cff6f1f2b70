package main

import (
	_ "embed" // for the harness
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

//go:embed harness.rb
var harness []byte

// warm compares the time of one turn of each program, which is written for ruby-bench's harness.
func warm(programs []string) {
	library, err := os.MkdirTemp("", "harness")
	if err == nil {
		defer os.RemoveAll(library)
		err = os.WriteFile(filepath.Join(library, "harness.rb"), harness, 0o600)
	}
	if err != nil {
		log.Fatal(err)
	}
	var all ratios
	for _, program := range filesIn(programs, ".rb") {
		turn := func(command string) result {
			r := run(filepath.Dir(program), words(command, "-I", library, "-rharness", program))
			_, seconds, _ := strings.Cut(r.output, "\nturn: ")
			if _, err := fmt.Sscan(seconds, &r.cpu); err != nil || !r.ok {
				log.Fatalf("%s fails under %s", program, command)
			}
			return r
		}
		var ours, theirs []result
		for range *rounds {
			ours, theirs = append(ours, turn(*garvCommand)), append(theirs, turn(*rubyCommand))
		}
		all.add(filepath.Base(strings.TrimSuffix(program, "/benchmark.rb")), ours, theirs)
	}
	all.print()
}
