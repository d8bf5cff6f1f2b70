package asm_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/garv-vm/garv/asm"
	"github.com/garv-vm/garv/disasm"
)

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func assemble(t *testing.T, text string) *asm.Program {
	t.Helper()
	program, err := asm.Assemble([]byte(text), "a.yarv")
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// Each example in the docs is followed by what it prints, or by its error.
func TestExamplesInTheDocs(t *testing.T) {
	examples := regexp.MustCompile("(?s)```yarv\n(.*?)```\n\n```text\n(.*?)```").FindAllStringSubmatch(read(t, "../docs/assembly.md"), -1)
	if len(examples) < 4 {
		t.Fatalf("only %d examples", len(examples))
	}
	for _, example := range examples {
		var got string
		if program, err := asm.Assemble([]byte(example[1]), "a.yarv"); err != nil {
			got = err.Error() + "\n"
		} else {
			got, _ = run(t, program, interpreted)
			roundTrip(t, program.ISeq)
		}
		if diff := cmp.Diff(example[2], got); diff != "" {
			t.Errorf("%s\n(-docs +garv):\n%s", example[1], diff)
		}
	}
}

// In mistakes.txt, programs stand between blank lines. A comment that starts with ! has the message for its line.
func TestMistakesNameTheirLine(t *testing.T) {
	for text := range strings.SplitSeq(read(t, filepath.Join("testdata", "mistakes.txt")), "\n\n") {
		before, after, _ := strings.Cut(text, "#! ")
		want, _, _ := strings.Cut(after, "\n")
		_, err := asm.Assemble([]byte(text), "a.yarv")
		got, _ := err.(*asm.Error)
		if want == "" || got == nil || got.Line != 1+strings.Count(before, "\n") || !strings.Contains(got.Message, want) {
			t.Errorf("%s\ngave: %v", text, err)
		}
	}
}

func TestLiterals(t *testing.T) {
	for text, want := range map[string]string{ // as CRuby's inspect gives them
		`1_000`: `1000`, `-9223372036854775809`: `-9223372036854775809`, `-0.0`: `-0.0`, `1e3`: `1000.0`, `-Infinity`: `-Infinity`, `NaN`: `NaN`,
		`6/4r`: `(3/2)`, `2r`: `(2/1)`, `3/1r`: `(3/1)`, `2.5i`: `(0+2.5i)`, `:[]=`: `:[]=`, `:"a b"`: `:"a b"`, `"é\t#x\""`: `"é\t#x\""`,
		`"\xff" in BINARY`: `"\xFF"`, `/a\/#b/mi`: `/a\/#b/mi`, `%r"a/b"`: `/a\/b/`, `1...nil`: `1...`, `"a".."c"`: `"a".."c"`,
		`[nil, [true], {:a=>1, b: 2, "c" => false}]`: `[nil, [true], {a: 1, b: 2, "c" => false}]`, `Encoding(utf-8)`: `#<Encoding:UTF-8>`, `StandardError`: `StandardError`,
	} {
		program := assemble(t, "putself\nputobject "+text+" # a comment\nsend <mid:p, argc:1, FCALL>\nleave")
		if got, _ := run(t, program, interpreted); got != want+"\n" {
			t.Errorf("%s gave %s", text, got)
		}
		roundTrip(t, program.ISeq)
	}
}

// The verifier leaves these to the VM.
func TestMisuseRaises(t *testing.T) {
	const call = "definemethod :m, m\nputself\nsend <mid:m, argc:0, FCALL>, b\n"
	const block = ".block b\nputnil\nleave\n.end\n"
	for text, want := range map[string]string{
		"putnil\nthrow NEXT|NO_ESCAPE": "LocalJumpError",
		"putobject 1\nsend <mid:times, argc:0>, b\nleave\n.block b\nputnil\nthrow BREAK\n.end":              "LocalJumpError",
		"putspecialobject VMCORE\nsend <mid:__original, argc:0>\nleave":                                     "NoMethodError",
		call + "send <mid:call, argc:0>\nleave\n.method m(&b)\ngetblockparamproxy b\nleave\n.end\n" + block: "LocalJumpError",
		call + "leave\n.method m\nputobject 1\ninvokesuper <argc:0, SUPER>\nleave\n.end\n" + block:          "TypeError",
		"putobject 1\nconcatstrings 1\nleave":                                                               "TypeError",
		"putobject 1\nthrow 0":                                                                              "TypeError",
	} {
		if got, _ := run(t, assemble(t, text), interpreted); got != want {
			t.Errorf("%s\ngave %s, want %s", text, got, want)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const clean = "# é\nputself\nputstring \"é\"\nsend <mid:p, argc:1, FCALL>\nleave\n"
	want := assemble(t, clean)
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	for _, text := range []string{crlf, strings.ReplaceAll(clean, "\n", "\r"), "\uFEFF" + crlf, little, big} {
		if got := assemble(t, text); string(got.Source) != clean || disasm.Text(got.ISeq) != disasm.Text(want.ISeq) {
			t.Errorf("%q gave:\n%s", text, disasm.Text(got.ISeq))
		}
	}
	if got, _ := run(t, assemble(t, strings.TrimSpace(clean)), interpreted); got != "\"é\"\n" {
		t.Errorf("with no last newline: %s", got)
	}
	for _, text := range []string{little[2:], strings.ReplaceAll(clean, "é", "\xe9"), "\uFEFF" + strings.ReplaceAll(clean, "é", "\xe9")} {
		if _, err := asm.Assemble([]byte(text), "a.yarv"); err == nil || !strings.Contains(err.Error(), "a.yarv:1: this is not text in UTF-8") {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestInstructionsPointAtTheirOwnText(t *testing.T) {
	program := assemble(t, "# é\nstart: putobject 42 # why\n  leave")
	for i, want := range []string{"putobject 42", "leave"} {
		in := program.ISeq.Insns[i]
		if got := string(program.Source[in.Span.Start:in.Span.End]); got != want || int(in.Line) != i+2 {
			t.Errorf("got %q on line %d, want %q", got, in.Line, want)
		}
	}
}

func FuzzAssemble(f *testing.F) {
	for text := range strings.SplitSeq(read(f, "testdata/mistakes.txt"), "\n\n") {
		f.Add(text)
	}
	for _, example := range regexp.MustCompile("(?s)```yarv\n(.*?)```").FindAllStringSubmatch(read(f, "../docs/assembly.md"), -1) {
		f.Add(example[1])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if program, err := asm.Assemble([]byte(text), "a.yarv"); err == nil {
			roundTrip(t, program.ISeq)
		}
	})
}
