package spec

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/garv-vm/garv/asm"
	"github.com/garv-vm/garv/compiler"
)

func TestAssembly(t *testing.T) {
	const source = "def half(n) = n / 2\nputs half(8), DATA.read, __FILE__ == $0\nhalf(nil)\n__END__\ndata\n"
	program, err := asm.Load([]byte(source), compiler.Options{Path: "half.rb"})
	if err != nil {
		t.Fatal(err)
	}
	listed, err := asm.Format(program)
	if err != nil {
		t.Fatal(err)
	}
	directory := t.TempDir()
	for name, text := range map[string]string{
		"listed.yarv":  listed,
		"written.yarv": "# by hand\r\nputobject 1\r\nputobject 0\r\nopt_div\r\nleave",
		"wrong.yarv":   "putself\nputobject 1\nsend <mid:p, argc:1, FCALL>\npop\nleave\n",
	} {
		if err := os.WriteFile(filepath.Join(directory, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, test := range []struct {
		command        string
		stdout, stderr string // each is a part, or all if it is empty
		status         int
	}{
		{"listed.yarv", "4\ndata\ntrue\n", "half.rb:1:in 'Object#half': undefined method '/' for nil", 1},
		{"written.yarv", "", "written.yarv:4:in 'Integer#/': divided by 0", 1},
		{"wrong.yarv", "", "wrong.yarv:5: leave needs 1 value, but the stack has 0", 1},
		{"-c written.yarv", "Syntax OK\n", "", 0},
		{"trace written.yarv", "# written.yarv:4 in <main>: opt_div", "divided by 0", 1},
		{"compile listed.yarv", "", "", 0},
		{"listed.iseq", "4\ndata\ntrue\n", "half.rb:1:", 1},
	} {
		got := garv(t, directory, "", strings.Fields(test.command)...)
		has := func(text, part string) bool { return strings.Contains(text, part) && (part != "" || text == "") }
		if !has(got.Stdout, test.stdout) || !has(got.Stderr, test.stderr) || got.Status != test.status {
			t.Errorf("garv %s: %+v", test.command, got)
		}
	}
}
