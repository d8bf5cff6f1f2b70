package session

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/go/packages"
)

func TestEndings(t *testing.T) {
	for _, c := range []struct {
		program Program
		output  string
		ending  Ending
	}{
		{Program{"a.rb", "p DATA.read, DATA.tap(&:rewind).read(1)\n__END__\nx"}, "\"x\"\n\"p\"\n", Ending{"Finished.", false}},
		{Program{"a.rb", "Thread.new { begin; sleep; ensure; p 1; end }; sleep 0.01; exit"}, "1\n", Ending{"Finished.", false}},
		{Program{"a.rb", "exit 3"}, "", Ending{"Exited with status 3.", true}},
		{Program{"a.rb", "raise IOError"}, "a.rb:1:in '<main>': IOError (IOError)\n", Ending{"Ended with IOError.", true}},
		{Program{"a.rb", "at_exit { raise 'x' }"}, "a.rb:1:in 'block in <main>': x (RuntimeError)\n", Ending{"Ended with an error in at_exit.", true}},
		{Program{"a.yarv", "putself\nputobject 1\nsend <mid:p, argc:1, FCALL>\nleave"}, "1\n", Ending{"Finished.", false}},
	} {
		var output strings.Builder
		s, announced := New(c.program, 3, &output, &output), 0
		s.Recorded = func() { announced++ }
		if ending := s.Run(); ending != c.ending || output.String() != c.output || announced != 1 {
			t.Errorf("%s: %v after %q, with %d recordings", c.program.Source, ending, &output, announced)
		}
	}
}

func TestDiagnose(t *testing.T) {
	for program, want := range map[Program][]Diagnostic{
		{"a.rb", "p 1"}:             {},
		{"a.rb", "'😀'\n[1)"}:        {{Severity: "error", Line: 2, Span: &[2]int{7, 8}}},
		{"a.rb", "\np if x = 1"}:    {{Severity: "warning", Line: 2}},
		{"a.yarv", "putnil\nfetch"}: {{Severity: "error", Line: 2}},
	} {
		got := program.Diagnose()
		for i := range got {
			got[i].Message = ""
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q: %s", program.Source, diff)
		}
	}
}

func TestTheBrowserLinksNoExtension(t *testing.T) {
	config := &packages.Config{Mode: packages.NeedName | packages.NeedImports | packages.NeedDeps, Env: append(os.Environ(), "GOOS=js", "GOARCH=wasm")}
	roots, err := packages.Load(config, "../wasm")
	if err != nil || len(roots) != 1 || len(roots[0].Imports) == 0 {
		t.Fatalf("loading the command: %v", err)
	}
	for p := range packages.Postorder(roots) {
		if strings.Contains(p.PkgPath, "garv/ext/") || p.PkgPath == "crypto/tls" || strings.Contains(p.PkgPath, "goldmark") {
			t.Errorf("it links %s", p.PkgPath)
		}
	}
}
