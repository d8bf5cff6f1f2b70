package listing

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

func compile(t *testing.T, source string, off compiler.Passes) []*iseq.ISeq {
	t.Helper()
	result, err := compiler.Compile([]byte(source), compiler.Options{Path: "a.rb", Disable: off})
	if err != nil {
		t.Fatal(err)
	}
	return All(result.ISeq)
}

func contains(t *testing.T, got string, wants ...string) {
	t.Helper()
	squeezed := strings.Join(strings.Fields(got), " ")
	for _, want := range wants {
		if !strings.Contains(squeezed, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

// The .2.1 files are published listings of Ruby 2.1.5, in which ... stands for any lines.
func TestClassicReproducesPublishedListings(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.rb")
	if len(paths) == 0 {
		t.Fatal("no listings")
	}
	for _, path := range paths {
		source, _ := os.ReadFile(path)
		want, _ := os.ReadFile(strings.TrimSuffix(path, "rb") + "2.1")
		pattern := strings.ReplaceAll(regexp.QuoteMeta(string(want)), `\.\.\.`+"\n", `(.*\n)*`)
		if got := Classic(compile(t, string(source), 0)); !regexp.MustCompile(`\A` + pattern + `\z`).MatchString(got) {
			t.Errorf("%s: got\n%s\nwant\n%s", path, got, want)
		}
	}
}

func TestClassicRules(t *testing.T) {
	for source, want := range map[string]string{
		"A::B":           "0002 getinlinecache 11, <is:0> 0005 getconstant :A 0007 getconstant :B 0009 setinlinecache <is:0> 0011 leave",
		"a.new(b.new)":   "VCALL|ARGS_SKIP> 0008 opt_send_simple <callinfo!mid:new, argc:0, ARGS_SKIP> 0010 opt_send_simple <callinfo!mid:new, argc:1, ARGS_SKIP> 0012 leave",
		"def self.a;end": "putspecialobject 1 0004 putself 0005 putobject :a 0007 putiseq a 0009 opt_send_simple <callinfo!mid:core#define_singleton_method, argc:3, ARGS_SKIP> 0011 leave",
		`"a#{@b}"`:       "0007 tostring 0008 concatstrings 2",
		"a&.b":           "keep their present names: branchnil",
	} {
		contains(t, Classic(compile(t, source, 0)), want)
	}
}

func TestEveryInstructionHasEveryView(t *testing.T) {
	for op := range insns.NumOpcodes {
		text, err := Instruction(op.String(), func(source []byte) (*iseq.ISeq, error) { return compile(t, string(source), 0)[0], nil })
		if err != nil || !strings.Contains(text, op.Summary()) {
			t.Errorf("%s: %v\n%s", op, err, text)
		}
		if op.Sample() == "" {
			continue
		}
		code := compile(t, op.Sample(), 0)
		document, err := JSON(code)
		if err != nil || !json.Valid([]byte(document)) {
			t.Errorf("%s: %v\n%s", op, err, document)
		}
		for _, view := range []string{Explain(code, op.Sample()), Graph(code), document} {
			contains(t, view, op.String())
		}
		contains(t, Classic(code), "leave")
	}
}

func TestExplain(t *testing.T) {
	const source = "\ufeffdef pad(a, b = 2)\r\n  tap { p a }\r\nend"
	contains(t, Explain(Only(compile(t, source, 0)[0], "pad"), source),
		"b@1 is an optional parameter", "with 1 optional argument, start at 0004: the body", "# 2: tap { p a } 00",
		"(-- val) Pushes a, which lives 1 scope out, in pad.", "(recv arg -- val) Calls p on self, with 1 argument.", "FCALL: the receiver is self")
}

func TestPasses(t *testing.T) {
	got, _ := Passes(func(off compiler.Passes) ([]*iseq.ISeq, error) { return compile(t, "x = 2; x + x", off), nil })
	contains(t, got, "== pass inline_const_cache no change", "- 0011 send <calldata!mid:+, argc:1, ARGS_SIMPLE>, nil + 0011 opt_plus", "+ 0002 setlocal_WC_0 x@0")
}

func TestTree(t *testing.T) {
	parsed, _ := syntax.Parse([]byte("p((1;2), 1...2)"), syntax.Options{})
	contains(t, Tree(parsed), `body[0]: CallNode (1,0)-(1,15) name="p" [newline ignore_visibility]`, "[multiple_statements]", "exclude_end]", "value=2")
}

func TestGraphHasExceptionEdges(t *testing.T) {
	contains(t, Graph(compile(t, "begin; a; rescue; b; end", 0)), `s0_0000 -> s1_0000 [label="rescue", style=dashed`, `-> s0_0004 [label="rescued"`)
}

func TestUsersTextStaysText(t *testing.T) {
	const source = "p '\"]; &lt; \\N' # \x1b[2J \u202e"
	code := compile(t, source, 0)
	contains(t, Graph(code), `\"\\\"]; &amp;lt; \\\\N\"\l`)
	contains(t, Explain(code, source), `# \x1b[2J \u202e`)
}

func TestExplainDecodesTheSource(t *testing.T) {
	const source = "# coding: iso-8859-1\ndef caf\xe9(\xe9) = \xe9 # \xe0\n"
	contains(t, Explain(compile(t, source, 0), source), "== café: a method", "# 2: def café(é) = é # à", "Pushes é.")
}

func TestEachSummaryStandsAlone(t *testing.T) {
	for op := range insns.NumOpcodes {
		for other := range insns.NumOpcodes {
			if strings.HasPrefix(op.Summary(), op.String()+" is "+other.String()) {
				t.Errorf("%q leans on another instruction", op.Summary())
			}
		}
	}
}

func TestEachCallFlagIsExplained(t *testing.T) {
	var explained iseq.CallFlags
	for _, f := range callFlags {
		explained |= f.flag
	}
	if all := iseq.Forwarding<<1 - 1; explained != all {
		t.Errorf("no words for the flags %b", all&^explained)
	}
}
