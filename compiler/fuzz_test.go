package compiler_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/disasm"
)

// addSources seeds f with the parser's cases, and with each line of the compiler's.
func addSources(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*.rb")
	for _, path := range append(paths, "syntax/testdata/cases.jsonl") {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			c := struct{ Source string }{line}
			if filepath.Ext(path) == ".jsonl" {
				if err := json.Unmarshal([]byte(line), &c); err != nil {
					f.Fatal(err)
				}
			}
			f.Add([]byte(c.Source), uint8(0))
		}
	}
}

// FuzzCompile checks that any text gives an error that can be shown, or else a
// tree whose spans lie inside the text and an ISeq that verifies and can be listed.
func FuzzCompile(f *testing.F) {
	addSources(f)
	f.Fuzz(func(t *testing.T, source []byte, disabled uint8) {
		result, err := compiler.Compile(source, compiler.Options{Path: "a.rb", Disable: compiler.Passes(disabled) & compiler.AllPasses})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "a.rb:") {
				t.Errorf("the error has no place: %v", err)
			}
			return
		}
		if err := result.ISeq.Verify(); err != nil {
			t.Fatal(err)
		}
		disasm.Text(result.ISeq)
		parsed, err := syntax.Parse(source, syntax.Options{File: "a.rb"})
		if err != nil {
			t.Fatal(err)
		}
		checkSpans(t, parsed.Program, len(source))
	})
}

func checkSpans(t *testing.T, n syntax.Node, size int) {
	if span := n.Span(); span.Start < 0 || int(max(span.Start, span.End)) > size {
		t.Errorf("%T has the span %v in %d bytes", n, span, size)
	}
	syntax.EachChild(n, func(child syntax.Node) { checkSpans(t, child, size) })
}
