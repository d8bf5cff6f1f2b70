package spec

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

type files map[string]string

func (f files) writeTo(t *testing.T, directory string) string {
	t.Helper()
	tree := fstest.MapFS{}
	for name, text := range f {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(directory, tree); err != nil {
		t.Fatal(err)
	}
	return directory
}

func (f files) tar() string {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for name, text := range f {
		writer.WriteHeader(&tar.Header{Name: name, Size: int64(len(text)), Mode: 0o644})
		writer.Write([]byte(text))
	}
	writer.Close()
	return archive.String()
}

func (f files) gem() string {
	var data bytes.Buffer
	writer := gzip.NewWriter(&data)
	writer.Write([]byte(f.tar()))
	writer.Close()
	return files{"data.tar.gz": data.String()}.tar()
}

// standInRubyGems has the files that garv knows the real one by, and says what it is asked.
var standInRubyGems = files{
	"lib/rubygems.rb":            "module Gem; VERSION = 'real'; def self.loaded_specs = {}; def self.extra = :extra; end",
	"lib/rubygems/gem_runner.rb": "class Gem::GemRunner; def run(arguments) = p(arguments); end",
}

// newUser gives the commands of this test an empty home, and returns its folder of gems.
func newUser(t *testing.T) string {
	home := t.TempDir()
	for name, value := range map[string]string{"HOME": home, "XDG_DATA_HOME": "", "XDG_CONFIG_HOME": home, "GEM_HOME": "", "GEM_PATH": "",
		"GEMRC": "", "GARV_RUBYGEMS": "", "BUNDLE_GEMFILE": "", "http_proxy": "", "HTTP_PROXY": ""} {
		t.Setenv(name, value)
	}
	return filepath.Join(home, ".local/share/gem/garv/4.0.0")
}

func sourceWith(t *testing.T, gem, indexedAs string) string {
	server := httptest.NewServer(http.FileServerFS(fstest.MapFS{
		"info/rubygems-update":           {Data: fmt.Appendf(nil, "---\n1.0.0 |checksum:0\n2.1.0 a:>= 0|checksum:%x,ruby:>= 3.2\n9.0.0 |checksum:0,ruby:>= 9\n", sha256.Sum256([]byte(indexedAs)))},
		"gems/rubygems-update-2.1.0.gem": {Data: []byte(gem)},
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestRubyGemsIsInstalledOnFirstUse(t *testing.T) {
	shelf := files{".unpacking/lib/half": "left by an install that was killed"}.writeTo(t, filepath.Join(newUser(t), "rubygems"))
	gem := standInRubyGems.gem()
	source := sourceWith(t, gem, gem)
	files{".gemrc": ":sources:\n- " + source}.writeTo(t, os.Getenv("HOME"))
	if got := garv(t, ".", "", "gem", "list", "-a"); got.Stdout != "[\"list\", \"-a\"]\n" || !strings.Contains(got.Stderr, "installed rubygems-update-2.1.0") {
		t.Fatalf("%+v", got)
	}
	if found, _ := filepath.Glob(filepath.Join(shelf, "*/lib/half")); found != nil {
		t.Errorf("%v is left", found)
	}
	if got := garv(t, ".", "", "gem", "-v"); got != (outcome{Stdout: "[\"-v\"]\n"}) {
		t.Errorf("the second time: %+v", got)
	}
	if got := garv(t, ".", "", "-we", "p Gem::Version.new('1.2') < '1.10', Gem.extra, Gem::VERSION"); got != (outcome{Stdout: "true\n:extra\n\"real\"\n"}) {
		t.Errorf("the small Gem has not stepped aside: %+v", got)
	}
}

func TestAFailedInstallOfRubyGemsLeavesNothing(t *testing.T) {
	gems := newUser(t)
	closed := httptest.NewServer(nil)
	closed.Close()
	good, escaping := standInRubyGems.gem(), files{"../../outside.rb": "", "lib/rubygems/gem_runner.rb": ""}.gem()
	for reason, source := range map[string]string{
		"does not match the index's checksum": sourceWith(t, good, "another gem"),
		"unexpected EOF":                      sourceWith(t, good[:600], good[:600]),
		"path escapes":                        sourceWith(t, escaping, escaping),
		"Connection refused":                  closed.URL,
		"answers 404":                         sourceWith(t, good, good) + "/elsewhere",
	} {
		got := garv(t, ".", "", "gem", "install", "x", "--source", source)
		if got.Status != 1 || !strings.Contains(got.Stderr, reason) || !strings.Contains(got.Stderr, "garv gem install --local rubygems-update-") {
			t.Errorf("want %q and advice, got %+v", reason, got)
		}
		if left, _ := os.ReadDir(filepath.Join(gems, "rubygems")); len(left) > 0 {
			t.Errorf("%s: %v is left", reason, left)
		}
	}
	if got := garv(t, ".", "", "-e", `require "bundler/setup"`); !strings.Contains(got.Stderr, "RubyGems is not installed yet") {
		t.Errorf("%+v", got)
	}
	here := files{"rubygems-update-2.1.0.gem": good}.writeTo(t, t.TempDir())
	if got := garv(t, here, "", "gem", "install", "--local", "rubygems-update-2.1.0.gem"); got.Status != 0 || !strings.Contains(got.Stdout, "--local") {
		t.Errorf("from a file: %+v", got)
	}
}

func TestWhichLibraryIsLoaded(t *testing.T) {
	files{
		"gems/logger-99.0/lib/logger.rb":                            "print :newer",
		"gems/shellwords-0.0.1/lib/shellwords.rb":                   "print :older",
		"gems/json-99.0/lib/json.rb":                                "require 'json/ext/never'",
		"gems/quick-1.0/lib/quick.rb":                               "require 'quick/quick_ext'",
		"extensions/x/y/quick-1.0/quick/quick_ext.so":               "",
		"gems/concurrent-ruby-1.0/lib/concurrent/utility/engine.rb": "module Concurrent; def self.on_cruby? = false; end",
		"bin/tool": "print :tool",
	}.writeTo(t, newUser(t))
	here := files{
		"cruby/bundled_gems.rb": "", "cruby/net/protocol.rb": "print :theirs", "cruby/date.rb": "require 'date_core'",
		"own/date.rb": "print :own",
	}.writeTo(t, t.TempDir())
	for arguments, want := range map[string]string{
		"-rlogger -e1":                            "newer",
		"-rshellwords -eprint(Shellwords)":        "Shellwords",
		"-egem('json');require'json';print(JSON)": "JSON",
		"-Icruby -rnet/protocol -e1":              "theirs",
		"-Icruby -rdate -eprint(Date)":            "Date",
		"-Iown -rdate -e1":                        "own",
		"-S tool":                                 "tool",
		"-rconcurrent/utility/engine -eprint(Concurrent.on_cruby?)": "true",
	} {
		if got := garv(t, here, "", strings.Fields(arguments)...); got != (outcome{Stdout: want}) {
			t.Errorf("%s: got %+v, want %s", arguments, got, want)
		}
	}
	if got := garv(t, here, "", "-rquick", "-e1"); !strings.Contains(got.Stderr, "quick/quick_ext (it is the C extension of quick-1.0") {
		t.Errorf("%+v", got)
	}
}

func TestPrismFailsBeforeItDefinesAnything(t *testing.T) {
	files{"gems/prism-1.0/lib/prism.rb": "module Prism; end; require 'prism/ffi'", "gems/prism-1.0/lib/prism/ffi.rb": "require 'ffi'"}.writeTo(t, newUser(t))
	got := garv(t, ".", "", "-we", `begin; require "prism"; rescue LoadError => e; p e.path, defined?(Prism), e.message[/C extension/]; end`)
	if got != (outcome{Stdout: "\"prism\"\nnil\n\"C extension\"\n"}) {
		t.Errorf("%+v", got)
	}
}

func TestAnotherRubyLendsOnlyItsRubyGems(t *testing.T) {
	newUser(t)
	library := files{"lib/fileutils.rb": "print :theirs", "lib/rubygems/defaults/operating_system.rb": ""}
	maps.Copy(library, standInRubyGems)
	t.Setenv("GARV_RUBYGEMS", filepath.Join(library.writeTo(t, t.TempDir()), "lib"))
	got := garv(t, ".", "", "-we", `p Gem.extra; require "fileutils"; p $:.resolve_feature_path("rubygems/defaults/operating_system")`)
	if got != (outcome{Stdout: ":extra\nnil\n"}) {
		t.Errorf("%+v", got)
	}
}

func TestTheRubyHalvesOfYAMLAndCGILoadQuietly(t *testing.T) {
	newUser(t)
	here := files{
		"cruby/bundled_gems.rb": "", "cruby/cgi/html.rb": "print :html",
		"cruby/yaml.rb":       "require 'psych'; YAML = Psych; YAML::LOADER_VERSION = '9'",
		"cruby/cgi/escape.rb": "class CGI; module Escape; TABLE_FOR_ESCAPE_HTML__ = {}; end; end; require 'cgi/escape.so'",
	}.writeTo(t, t.TempDir())
	if got := garv(t, here, "", "-wIcruby", "-ryaml", "-rcgi/escape", "-eprint CGI.escapeHTML('<')"); got != (outcome{Stdout: "&lt;"}) {
		t.Errorf("%+v", got)
	}
}

// Each row has a file of a gem, cut down to the method that the adapter changes.
func TestAdapters(t *testing.T) {
	newUser(t)
	const releases = `Release = Struct.new(:name, :version, :locked_version)
		def irb(*versions) = versions.map { Release.new("irb", Gem::Version.new(it)) }
		def show(releases) = print(releases.map(&:version).join(" "), ";")
		`
	for _, c := range []struct{ file, source, use, want string }{
		{"bundler/gem_version_promoter", "module Bundler; class GemVersionPromoter; def sort_versions(_, all) = all; end; end",
			`[nil, Gem::Version.new("1.18")].each { show Bundler::GemVersionPromoter.new.sort_versions(Release.new("irb", nil, it), irb("1.18", "1.17", "1.16")) }`,
			"1.16 1.18 1.17;1.18 1.16 1.17;"},
		{"rubygems/resolver", "module Gem; class Resolver; def search_for(all) = all; class InstallerSet; def metadata_satisfied?(_) = true; end; end; end",
			`show Gem::Resolver.new.search_for(irb("1.15", "1.16", "1.18"))
			show irb("1.16", "1.18").select { Gem::Resolver::InstallerSet.new.send(:metadata_satisfied?, it) }`, "1.18 1.15 1.16;1.16;"},
		{"rubygems/commands/update_command", "module Gem; module Commands; class UpdateCommand; def fetch_remote_gems(all) = all.zip; end; end; end",
			`show Gem::Commands::UpdateCommand.new.fetch_remote_gems(irb("1.16", "1.17")).flatten`, "1.16;"},
		{"rubygems/installer", `module Gem; class Installer < Struct.new(:spec); def bin_dir = "."; def formatted_program_filename(name) = name
			def check_executable_overwrite(_) = print(spec.name); end; end`,
			`%w[own other].each { Gem::Installer.new(Release.new(it)).check_executable_overwrite("tool") }`, "other"},
		{"bundler/cli/exec", "module Bundler; module CLI; class Exec; def ruby_shebang?(_) = false; end; end; end",
			`File.write("ours", "#!/usr/bin/env #{File.basename(RbConfig.ruby)}\n"); print %w[ours tool].map { Bundler::CLI::Exec.new.send(:ruby_shebang?, it) }`,
			"[true, false]"},
		{"active_support/testing/parallelize_executor", "module ActiveSupport; module Testing; class ParallelizeExecutor; def initialize(size:, **) = print(size); end; end; end",
			`%i[processes threads].each { ActiveSupport::Testing::ParallelizeExecutor.new(size: 4, with: it, threshold: 9) }`, "14"},
		{"puma/launcher", "module Puma; class Launcher; def unsupported(why) = print(why[/fork|other/]); end; end",
			`["worker mode not supported", "other"].each { Puma::Launcher.new.send(:unsupported, it) }`, "forkother"},
		{"skiptrace", "", `def fails(word) = raise(word)
			begin; fails("local"); rescue => e; print e.bindings.first.eval("word"), Marshal.load(Marshal.dump(e)).bindings; end`, "local[]"},
	} {
		here := files{"lib/" + c.file + ".rb": c.source, "tool": "#!/bin/sh\n# The application 'own' is installed as part of a gem"}.writeTo(t, t.TempDir())
		if got := garv(t, here, "", "-Ilib", "-rrubygems", "-r"+c.file, "-e", releases+c.use); got != (outcome{Stdout: c.want}) {
			t.Errorf("%s: got %+v, want %s", c.file, got, c.want)
		}
	}
}
