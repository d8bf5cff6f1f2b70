package spec

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func writeTree(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func TestSwitches(t *testing.T) {
	directory := writeTree(t, map[string]string{
		"data.rb":               "print DATA.read\r\n__END__\r\nrest\r\n",
		"shebang.rb":            "#!/usr/bin/ruby -l -s\nprint $name, ARGV",
		"mail.txt":              "Dear all,\n#!ruby\np __LINE__\n__END__\nBye\n",
		"help":                  "p :script",
		"lib/tsort.rb":          "puts 'mine'",
		"cruby/bundled_gems.rb": "",
		"cruby/date.rb":         "require 'date_core.so'",
		"cruby/un.rb":           "puts 'borrowed'",
		"lib/greet.rb":          "puts 'loaded'",
	})
	for _, c := range []struct {
		args        []string
		stdin, want string
	}{
		{[]string{"-ne", "print if /b/"}, "a\nb\n", "b\n"},
		{[]string{"-pe", `gsub(/a/, "o")`}, "banana\n", "bonono\n"},
		{[]string{"-F:", "-lane", "print $F[1]"}, "a:b\nc:d", "b\nd\n"},
		{[]string{"-00", "-ne", "p $_"}, "a\nb\n\n\nc\n", "\"a\\nb\\n\\n\"\n\"c\\n\"\n"},
		{[]string{"-0777", "-ne", "p $_"}, "a\nb\n", "\"a\\nb\\n\"\n"},
		{[]string{"data.rb"}, "", "rest\r\n"},
		{[]string{"--debug-frozen-string-literal", "--enable=frozen-string-literal", "-e", "a = 'a'", "-e", "'a' << a rescue print $!"}, "", `can't modify frozen String: "a", created at -e:2`},
		{[]string{"--debug-frozen-string-literal", "-we", "$stderr = $stdout; a = ''", "-e", "a << '' << 'b'"}, "",
			"-e:2: warning: literal string will be frozen in the future\n-e:1: info: the string was created here\n"},
		{nil, "print DATA.read\n__END__\npiped\n", "piped\n"},
		{[]string{"shebang.rb", "-name=x", "y"}, "", "x[\"y\"]\n"},
		{[]string{"-x", "mail.txt"}, "", "3\n"},
		{[]string{"help"}, "", ":script\n"},
		{[]string{"-C", "lib", "-I.", "-rgreet", "-e", ""}, "", "loaded\n"},
		{[]string{"-Ilib", "-rtsort", "-e", ""}, "", "mine\n"},
		{[]string{"-Icruby", "-rdate", "-run", "-e", "p $\".grep(/cruby.date/)"}, "", "borrowed\n[]\n"}, // garv's own rule
		{[]string{"-W0", "-Ebinary:utf-8", "-e", "p $VERBOSE, Encoding.default_internal"}, "", "nil\n#<Encoding:UTF-8>\n"},
		{[]string{"--enable=frozen-string-literal", "--disable-gems", "-e", "p ''.frozen?, defined?(Gem)"}, "", "true\nnil\n"},
		{[]string{"-e", "p ARGV", "--", "-n"}, "", "[\"-n\"]\n"},
	} {
		if diff := cmp.Diff(outcome{Stdout: c.want}, garv(t, directory, c.stdin, c.args...)); diff != "" {
			t.Errorf("garv %q (-CRuby +garv):\n%s", c.args, diff)
		}
	}
}

func TestEditingInPlace(t *testing.T) {
	for code, want := range map[string]map[string]string{
		"$_.upcase!":       {"list": "A\nB\n", "list.bak": "a\nb\n"},
		"exit if $. == 2":  {"list": "a\n", "list.bak": "a\nb\n"},
		"ARGF.read; raise": {"list": "a\nb\n"},
		"raise if $. == 2": {"list": "a\nb\n"}, // CRuby would leave half of it
	} {
		directory := writeTree(t, map[string]string{"list": "a\nb\n"})
		garv(t, directory, "", "-i.bak", "-pe", code, "list")
		got := map[string]string{}
		entries, _ := os.ReadDir(directory)
		for _, entry := range entries {
			text, _ := os.ReadFile(filepath.Join(directory, entry.Name()))
			got[entry.Name()] = string(text)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("after %q (-want +got):\n%s", code, diff)
		}
	}
}

func TestInstalledGems(t *testing.T) {
	files := map[string]string{"gems/fast-1.0/lib/fast.so": "\x7fELF"}
	for name, extra := range map[string]string{"paint-1.2": "", "paint-1.10": "", "fence-2.0": `s.add_dependency "paint", "< 1.5"; s.add_dependency "net-protocol"`} {
		gem, version, _ := strings.Cut(name, "-")
		files["gems/"+name+"/lib/"+gem+".rb"] = "puts '" + name + "'"
		files["specifications/"+name+".gemspec"] = "Gem::Specification.new('" + gem + "', '" + version + "') { |s| " + extra + " }"
	}
	home := writeTree(t, files)
	t.Setenv("GEM_HOME", home)
	for code, want := range map[string]string{
		`require "paint"`:                                                "paint-1.10\n",
		`gem "paint", "~> 1.2.0"; require "paint"`:                       "paint-1.2\n",
		`require "fence"; require "paint"`:                               "fence-2.0\npaint-1.2\n",
		`require "json"; p $".grep(/rubygems/)`:                          "[]\n",
		`require "paint"; require "fence"`:                               "paint-1.10 conflicts with paint (< 1.5)",
		`gem "paint", "> 3"`:                                             "did find: [paint-1.10,paint-1.2]",
		`require "rubygems/requirement"; puts Gem::Requirement.new("1")`: "= 1\n",
		`require "fast"`:                                                 "it is the C extension of fast-1.0",
		`gem "logger"; require "logger"; puts Logger::ERROR`:             "3\n",
	} {
		got := garv(t, home, "", "-e", code)
		if got.Status == 0 && got.Stdout != want || got.Status != 0 && !strings.Contains(got.Stderr, want) {
			t.Errorf("%s gives %+v, want %q", code, got, want)
		}
	}
}
