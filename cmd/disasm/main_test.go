package main

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func listingOf(path string) string {
	return "== disasm: #<ISeq:<main>@" + path + `:1 (1,0)-(1,1)>
0000 putobject_INT2FIX_1_                                             (   1)[Li]
0001 leave
`
}

func TestListsEachKindOfInput(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("one.rb", []byte("1\r\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	for args, path := range map[string]string{"one.rb": "one.rb", "-e 1": "-e", "-": "-", "": "-"} {
		var out, errs strings.Builder
		status := run(strings.Fields(args), strings.NewReader("1"), &out, &errs)
		if diff := cmp.Diff(listingOf(path), out.String()); status != 0 || diff != "" {
			t.Errorf("disasm %s: status %d, %s(-want +got):\n%s", args, status, &errs, diff)
		}
	}
}

func TestMessages(t *testing.T) {
	for _, test := range []struct {
		args, want string
		status     int
	}{
		{"--help", "Usage: disasm", 0},
		{"--no-optimize -e 1", "putobject  ", 0},
		{"-e p(zork:1)", "kw:[#<Symbol:0x000000000085f10c>]", 0},
		{"-e p(zork:1) --explain", "kw:[zork]", 0},
		{"-e p(zork:1) --only <main>", "kw:[zork]", 0},
		{"-e 1 -e )", "-e:2: syntax error", 1},
		{"missing.rb", "missing.rb", 1},
		{"a.rb b.rb", "give one FILE", 2},
		{"-e 1 --no-opt --explain", "Pushes 1.", 0},
		{"-e tap{} --only nothing", "there are: <main>, block in <main>", 1},
		{"--insn opt_plus", "recv arg -- val", 0},
		{"--insn plus", "try opt_plus", 1},
		{"--json --cfg", "does not go with --json", 2},
		{"--notation=1.9", "2.1 and 4.0", 2},
		{"-e 1 --color=always", "\x1b[36mleave", 0},
		{"--bogus", "bogus", 2},
	} {
		var out strings.Builder
		if status := run(strings.Fields(test.args), nil, &out, &out); status != test.status || !strings.Contains(out.String(), test.want) {
			t.Errorf("disasm %s: status %d and %q, want %d and %q", test.args, status, &out, test.status, test.want)
		}
	}
}

// keywords.txt was recorded in testdata with ruby --disable-gems --dump=insns keywords.rb.
func TestKeywordsAreNumberedAsInCRuby(t *testing.T) {
	t.Chdir("testdata")
	want, err := os.ReadFile("keywords.txt")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	run([]string{"keywords.rb"}, nil, &out, &out)
	if diff := cmp.Diff(string(want), out.String()); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
