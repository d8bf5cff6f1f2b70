package spec

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

func project(t *testing.T) string {
	directory := t.TempDir()
	err := os.CopyFS(directory, fstest.MapFS{
		"bin/app.rb": {Data: []byte(`require_relative "../lib/shop"
require "vendored"
Dir[File.join(__dir__, "../plugins/*.rb")].each { load it }
p ARGV, eval("Shop.tea"), Plugin, VENDORED, File.read("data/motto.txt"), DATA.read if $0 == __FILE__
__END__
rest`)},
		"lib/shop.rb":        {Data: []byte("module Shop; def self.method_missing(name) = name; end")},
		"vendor/vendored.rb": {Data: []byte("VENDORED = 1")},
		"plugins/one.rb":     {Data: []byte("Plugin = :one")},
		"data/motto.txt":     {Data: []byte("fresh")},
	})
	if err != nil {
		t.Fatal(err)
	}
	return directory
}

const projectOutput = "[\"-e\", \"trace\"]\n:tea\n:one\n1\n\"fresh\"\n\"rest\"\n"

func TestABuiltExecutableRunsWithoutItsSources(t *testing.T) {
	directory, app := project(t), filepath.Join(t.TempDir(), "app")
	if got := garv(t, directory, "", "build", "bin/app.rb", "-o", app, "-I", "vendor", "--include", "plugins", "--include", "data"); got != (outcome{}) {
		t.Fatalf("%+v", got)
	}
	if err := os.RemoveAll(directory); err != nil {
		t.Fatal(err)
	}
	command := exec.Command(app, "-e", "trace")
	command.Env = []string{asGarv + "=1"}
	if got, err := command.CombinedOutput(); string(got) != projectOutput {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestACompiledProgramRuns(t *testing.T) {
	directory := project(t)
	garv(t, directory, "", "compile", "bin/app.rb")
	if err := os.Remove(filepath.Join(directory, "bin/app.rb")); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(outcome{Stdout: projectOutput}, garv(t, directory, "", "-Ivendor", "bin/app.iseq", "-e", "trace")); diff != "" {
		t.Error(diff)
	}
	if got := garv(t, directory, "", "compile", "lib/shop.rb", "-o", "lib/shop.rb"); got.Status != 1 {
		t.Errorf("compiling over the source gives %+v", got)
	}
}
