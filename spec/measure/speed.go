package main

import (
	"cmp"
	"fmt"
	"log"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
)

// areWeFastYet gives the size at which each program of that suite is run.
var areWeFastYet = map[string]int{"Bounce": 1000, "CD": 100, "DeltaBlue": 12000, "Havlak": 15, "Json": 50, "List": 1500, "Mandelbrot": 500,
	"NBody": 250000, "Permute": 600, "Queens": 800, "Richards": 20, "Sieve": 1500, "Storage": 400, "Towers": 500}

type job struct {
	name, directory string
	args            []string
	verifiesItself  bool // its output has timings, but it fails if its result is wrong
}

func jobsIn(path string) (jobs []job) {
	suite := filepath.Join(path, "benchmarks", "Ruby")
	if _, err := os.Stat(suite); err != nil {
		for _, file := range filesIn([]string{path}, ".rb") {
			jobs = append(jobs, job{name: filepath.Base(file), directory: filepath.Dir(file), args: []string{filepath.Base(file)}})
		}
		return jobs
	}
	const start = `Object.send(:remove_const, :Set); load "./harness.rb"` // the suite has a Set of its own
	for _, name := range slices.Sorted(maps.Keys(areWeFastYet)) {
		jobs = append(jobs, job{name, suite, []string{"-e", start, name, "1", fmt.Sprint(areWeFastYet[name])}, true})
	}
	return jobs
}

func byCPU(a, b result) int { return cmp.Compare(a.cpu, b.cpu) }

// ratios gathers garv's time and memory over CRuby's.
type ratios struct{ count, logTime, logMemory, worst float64 }

// add takes the quickest of each side's runs.
func (r *ratios) add(name string, ours, theirs []result) {
	got, want := slices.MinFunc(ours, byCPU), slices.MinFunc(theirs, byCPU)
	fmt.Printf("%-28s %6.3f s / %6.3f s = %5.2f   memory %5.2f\n", name, got.cpu, want.cpu, got.cpu/want.cpu, got.peak/want.peak)
	r.count, r.worst = r.count+1, max(r.worst, got.cpu/want.cpu)
	r.logTime, r.logMemory = r.logTime+math.Log(got.cpu/want.cpu), r.logMemory+math.Log(got.peak/want.peak)
}

func (r *ratios) print() {
	fmt.Printf("time %.2fx (geometric mean; worst %.2fx), memory %.2fx\n", math.Exp(r.logTime/r.count), r.worst, math.Exp(r.logMemory/r.count))
}

func bench(paths []string) {
	var all ratios
	for _, path := range paths {
		for _, j := range jobsIn(path) {
			var ours, theirs []result
			for range *rounds {
				got, want := run(j.directory, words(*garvCommand, j.args...)), run(j.directory, words(*rubyCommand, j.args...))
				if !got.ok || !want.ok || !j.verifiesItself && got.output != want.output {
					log.Fatalf("%s: it fails, or the results differ", j.name)
				}
				ours, theirs = append(ours, got), append(theirs, want)
			}
			all.add(j.name, ours, theirs)
		}
	}
	all.print()
}

// compareMedians prints the CPU time of two commands, run by turns.
func compareMedians(runs int, garv, ruby []string) {
	var ours, theirs []result
	for range runs {
		ours, theirs = append(ours, run("", garv)), append(theirs, run("", ruby))
	}
	slices.SortFunc(ours, byCPU)
	slices.SortFunc(theirs, byCPU)
	got, want := ours[runs/2], theirs[runs/2]
	if !got.ok || !want.ok {
		log.Fatal("a command has failed")
	}
	fmt.Printf("%.1f ms / %.1f ms = %.2fx\n", got.cpu*1000, want.cpu*1000, got.cpu/want.cpu)
}

func startup([]string) {
	compareMedians(41, words(*garvCommand, "-e", "1"), words(*rubyCommand, "--disable-gems", "-e", "1"))
}

func compile(paths []string) {
	args := append([]string{"--disable-gems", "-e", "$VERBOSE = nil; ARGV.each { RubyVM::InstructionSequence.compile_file(it) }"}, corpus(paths)...)
	compareMedians(5, words(*garvCommand, args...), words(*rubyCommand, args...))
}
