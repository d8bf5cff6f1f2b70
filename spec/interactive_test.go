package spec

import (
	"strings"
	"testing"
)

func TestStepFromAPipe(t *testing.T) {
	const program = "def f(x)\n  [1].each { |y| puts x + y }\nend\nf 2\nputs :end"
	for commands, want := range map[string]string{
		"b f\nc":             "-e:2 in f: 0000 duparray",
		"b f\nc\nl\nshow":    "#2 level 1, stack, self main\n  x = 2\n",
		"b f\nc\nout":        "-e:4 in <main>: 0008 pop [[1]]",
		"next 2":             "-e:5 in <main>",
		"end\nback":          "step 17/18",
		"end\nb 4\nreverse":  "step 2/18",
		"end\nshow":          "-- output\n3\nend\n",
		"b 99":               "never reaches -e:99",
		"bogus":              "no command is called",
		"step 1000000000000": "the program ends here",
	} {
		if got := garv(t, ".", commands, "step", "-e", program); got.Status != 0 || !strings.Contains(got.Stdout, want) {
			t.Errorf("%q: no %q in %+v", commands, want, got)
		}
	}
	if got := garv(t, ".", "end", "step", "--max-steps=9", "-e", "loop { }"); !strings.Contains(got.Stdout, "stopped after 9 steps") {
		t.Errorf("an endless program gives %+v", got)
	}
}

func TestREPLFromAPipe(t *testing.T) {
	for input, want := range map[string]string{
		"def f(a)\n  a * 2\nend\nf 4\n_ + 1": "=> :f\n=> 8\n=> 9\n",
		"x = 1\r\n1 +\r\nx":                  "=> 2\n",
		"1 / 0\n2":                           "(ZeroDivisionError)",
		")\n2":                               "=> 2\n",
		"x = 1\ndisasm x + 1":                "getlocal_WC_0",
		"def f = 1\ndisasm Object#f":         "#<ISeq:f@(irb):1",
		"BasicObject.new":                    "=> #<BasicObject:",
	} {
		if got := garv(t, ".", input, "irb"); got.Status != 0 || !strings.Contains(got.Stdout, want) {
			t.Errorf("%q: no %q in %+v", input, want, got)
		}
	}
	if got := garv(t, ".", "x += 1\nexit\nx = 0", "-e", "x = 1; binding.irb; p x"); got.Stdout != "=> 2\n2\n" {
		t.Errorf("binding.irb gives %+v", got)
	}
}
