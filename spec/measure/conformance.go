package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func corpus(paths []string) []string {
	if len(paths) == 0 {
		paths = []string{run("", words(*rubyCommand, "-e", `print RbConfig::CONFIG["rubylibdir"]`)).output}
	}
	return filesIn(paths, ".rb")
}

func listings(paths []string) {
	disasm := filepath.Join(filepath.Dir(words(*garvCommand)[0]), "disasm")
	same, total := 0, 0
	for _, outcome := range each(corpus(paths), func(file string) [2]int {
		want := run("", words(*rubyCommand, "--disable-gems", "--dump=insns", file))
		switch {
		case !want.ok:
			return [2]int{}
		case run("", []string{disasm, file}).output == want.output:
			return [2]int{1, 1}
		}
		fmt.Println(file)
		return [2]int{0, 1}
	}) {
		same, total = same+outcome[0], total+outcome[1]
	}
	fmt.Printf("%d of %d listings identical (%.1f%%)\n", same, total, 100*float64(same)/float64(total))
}

var (
	summary = regexp.MustCompile(`(\d+) examples?, \d+ expectations?, (\d+) failures?, (\d+) errors?`)
	network = regexp.MustCompile(`/library/(socket|net-|resolv|open-uri)`)
)

func examplesPassed(command, file string) int {
	scratch, err := os.MkdirTemp("", "rubyspec")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(scratch)
	ruby := words(command)
	runner, _ := filepath.Abs(filepath.Join(*mspec, "bin", "mspec-run"))
	got := run(scratch, slices.Concat(ruby, []string{runner, file}),
		"RUBY_EXE="+ruby[0], "RUBY_FLAGS="+strings.Join(ruby[1:], " "), "MSPEC_RUNNER=1", "SPEC_TEMP_DIR="+filepath.Join(scratch, "temp"))
	passed := 0
	for i, count := range summary.FindStringSubmatch(got.output) {
		if n, _ := strconv.Atoi(count); i == 1 {
			passed = n
		} else {
			passed -= n
		}
	}
	return max(passed, 0)
}

func rubyspec(paths []string) {
	files := slices.DeleteFunc(filesIn(paths, "_spec.rb"), network.MatchString)
	groups := map[string][2]int{}
	for i, counts := range each(files, func(file string) [2]int {
		want := examplesPassed(*rubyCommand, file)
		return [2]int{min(examplesPassed(*garvCommand, file), want), want}
	}) {
		for _, group := range []string{groupOf(files[i]), "total"} {
			groups[group] = [2]int{groups[group][0] + counts[0], groups[group][1] + counts[1]}
		}
	}
	for _, group := range slices.Sorted(maps.Keys(groups)) {
		if counts := groups[group]; counts[1] > 0 {
			fmt.Printf("%-28s %5d of %5d  %5.1f%%\n", group, counts[0], counts[1], 100*float64(counts[0])/float64(counts[1]))
		}
	}
}

var specGroup = regexp.MustCompile(`^.*/(language|command_line|(?:core|library)/[^/]+)/`)

func groupOf(file string) string {
	if match := specGroup.FindStringSubmatch(file); match != nil {
		return match[1]
	}
	return "other"
}
