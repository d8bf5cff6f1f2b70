package spec

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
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

func runBuilt(t *testing.T, app string) string {
	command := exec.Command(app)
	command.Env = []string{asGarv + "=1"}
	got, err := command.CombinedOutput()
	if err != nil {
		t.Errorf("%v: %s", err, got)
	}
	return string(got)
}

func TestBuildTakesInGemsButNothingHidden(t *testing.T) {
	gems := files{
		"gems/top-1.0/lib/top.rb": `require "low"; print File.read(File.join(__dir__, "../data/word"))`, "gems/top-1.0/data/word": "top ",
		"specifications/top-1.0.gemspec": `Gem::Specification.new("top", "1.0") { it.add_dependency("low", "< 3") }`,
		"gems/low-1.0/lib/low.rb":        "print 'low 1 '", "gems/low-2.0/lib/low.rb": "print 'low 2 '", "gems/low-3.0/lib/low.rb": "print 'low 3 '",
	}.writeTo(t, newUser(t))
	directory := files{
		"app.rb": `require "top"; Dir.chdir("/") { print Dir.glob("**/*", File::FNM_DOTMATCH, base: __dir__).grep_v(/<gems>|\A\.\z/).join(" ") }`,
		".env":   "secret", ".git/config": "secret", "conf/.key": "secret", "conf/.named": "", "conf/plain": "",
	}.writeTo(t, t.TempDir())
	for _, output := range []string{"earlier", "app"} {
		if got := garv(t, directory, "", "build", "app.rb", "-o", output, "--include", ".", "--include", "conf/.named"); got != (outcome{}) {
			t.Fatalf("%+v", got)
		}
	}
	if err := os.RemoveAll(gems); err != nil {
		t.Fatal(err)
	}
	if got, want := runBuilt(t, filepath.Join(directory, "app")), "low 2 top app.rb conf conf/.named conf/plain"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBuildSaysWhatItCannotFind(t *testing.T) {
	newUser(t)
	for source, want := range map[string]outcome{
		`require_relative "gone"`:                        {Status: 1, Stderr: `app.rb:1: cannot find the file for require_relative "gone"`},
		`def late = require_relative("gone")`:            {Status: 1, Stderr: `require_relative "gone"`},
		`require "json"; require "gone"`:                 {Status: 1, Stderr: `require "gone"`},
		`begin; require "gone"; rescue LoadError; end`:   {Stderr: `warning`},
		`require_relative "gone" if File.exist?("gone")`: {Stderr: `warning`},
	} {
		got := garv(t, files{"app.rb": source}.writeTo(t, t.TempDir()), "", "build", "app.rb")
		if got.Status != want.Status || !strings.Contains(got.Stderr, want.Stderr) {
			t.Errorf("%s: got %+v, want %+v", source, got, want)
		}
	}
}

func TestABuiltExecutableEntersItsFoldersAndWritesOutside(t *testing.T) {
	newUser(t)
	directory := files{
		"app.rb": `Dir.chdir(File.join(__dir__, "data")) do
  print File.basename(Dir.pwd), Dir["*"], File.read("motto"), Dir.children("../var/out")
  File.write("../var/out/new", "kept")
  [-> { File.write("x", "") }, -> { Dir.mkdir("x") }, -> { File.delete("motto") }, -> { Dir.chdir("motto") {} }].each do
    it.call
  rescue SystemCallError => e
    print " ", e.class
  end
end
print " ", File.read("var/out/new")`,
		"data/motto": "fresh", "var/out/old": "left behind",
	}.writeTo(t, t.TempDir())
	if got := garv(t, directory, "", "build", "app.rb", "--include", ".", "--writable", "var/out"); got != (outcome{}) {
		t.Fatalf("%+v", got)
	}
	if got := garv(t, directory, "", "build", "app.rb", "-o", "other", "--writable", "."); got.Status != 1 {
		t.Errorf("the program's own folder is writable: %+v", got)
	}
	t.Chdir(t.TempDir())
	want := `data["motto"]fresh[] Errno::EROFS Errno::EROFS Errno::EROFS Errno::ENOTDIR kept`
	if got := runBuilt(t, filepath.Join(directory, "app")); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
