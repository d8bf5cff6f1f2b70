package main

import (
	_ "embed" // for the Ruby half
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

//go:embed suite.rb
var suiteProgram string

type suite struct{ framework, files string }

// unusualSuites are those, by the name of their folder, that use minitest or have tests that need a network or a server.
var unusualSuites = map[string]suite{
	"erb":                  {"test-unit", "test/erb/test_erb.rb"},
	"openssl":              {"test-unit", "test/openssl/test_{bn,cipher,digest,hmac,kdf,pkey_ec,pkey_rsa,x509cert,x509name,x509store}.rb"},
	"sqlite3-ruby":         {"minitest", "test/test_*.rb"},
	"nokogiri":             {"minitest", "test/{css/test_*,html5/test_{api,serialize},html4/test_{document*,node},xml/test_{builder,document,document_fragment,node,node_set,xpath}}.rb"},
	"loofah":               {"minitest", "test/**/test_*.rb"},
	"rails-html-sanitizer": {"minitest", "test/*_test.rb"},
	"activemodel":          {"minitest", "test/cases/**/*_test.rb"},
	"activerecord":         {"minitest", "test/cases/{.,arel/**,associations,encryption,migration,relation,adapters/sqlite3}/*_test.rb"},
	"actionview":           {"minitest", "test/template/**/*_test.rb"},
	"actionpack":           {"minitest", "test/{controller/**,journey/**,dispatch,dispatch/request,dispatch/routing}/*_test.rb"},
}

// passedIn returns the tests of a checkout that command passes. testUnit is the load path of that gem.
func passedIn(checkout, command, testUnit string) []string {
	checkout, _ = filepath.Abs(checkout)
	s, unusual := unusualSuites[filepath.Base(checkout)]
	if !unusual {
		s = suite{"test-unit", "test/**/{test_*,*_test}.rb"}
	}
	path := []string{testUnit, filepath.Join(checkout, "test"), filepath.Join(checkout, "test", "lib"), os.Getenv("RUBYLIB")}
	output := runFor(30*time.Minute, checkout, words(command, "-e", suiteProgram, s.framework, s.files), "RUBYLIB="+strings.Join(path, ":"),
		"SEED=1", "MT_CPU=1", "MT_NO_PLUGINS=1", "PARALLEL_WORKERS=1", "ARCONN=sqlite3_mem").output
	passed := slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool { return !strings.HasPrefix(line, "passed\t") })
	slices.Sort(passed)
	return slices.Compact(passed)
}

// suites runs the tests in checkouts of libraries under both Rubies.
func suites(checkouts []string) {
	testUnit := run("", words(*rubyCommand, "-e", `print Gem::Specification.find_by_name("test-unit").full_require_paths.join(":")`)).output
	passed, total := 0, 0
	for i, counts := range each(checkouts, func(checkout string) [2]int {
		wanted, ours := passedIn(checkout, *rubyCommand, testUnit), passedIn(checkout, *garvCommand, testUnit)
		return [2]int{len(slices.DeleteFunc(ours, func(test string) bool {
			_, found := slices.BinarySearch(wanted, test)
			return !found
		})), len(wanted)}
	}) {
		fmt.Printf("%-20s %5d of %5d\n", filepath.Base(checkouts[i]), counts[0], counts[1])
		passed, total = passed+counts[0], total+counts[1]
	}
	fmt.Printf("%d of %d tests pass (%.1f%%)\n", passed, total, 100*float64(passed)/float64(total))
}
