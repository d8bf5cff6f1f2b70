package compiler

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/disasm"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
	"github.com/google/go-cmp/cmp"
)

// compile compiles and verifies source.
func compile(t *testing.T, source string, opts Options) *iseq.ISeq {
	t.Helper()
	result, err := Compile([]byte(source), opts)
	if err == nil {
		err = result.ISeq.Verify()
	}
	if err != nil {
		t.Fatal(err)
	}
	return result.ISeq
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Each NAME.rb has its listing in NAME.txt, and some have one with every pass
// off in NAME.plain.txt. They were recorded from CRuby, in testdata:
//
//	puts RubyVM::InstructionSequence.compile_file("NAME.rb").disasm
//	puts RubyVM::InstructionSequence.compile_file("NAME.rb", false).disasm
func TestListings(t *testing.T) {
	listings, _ := filepath.Glob("testdata/*.txt")
	if len(listings) == 0 {
		t.Fatal("no listings in testdata")
	}
	for _, listing := range listings {
		t.Run(filepath.Base(listing), func(t *testing.T) {
			name, plain := strings.CutSuffix(strings.TrimSuffix(listing, ".txt"), ".plain")
			opts := Options{Path: filepath.Base(name) + ".rb"}
			if plain {
				opts.Disable = AllPasses
			}
			source := read(t, name+".rb")
			if diff := cmp.Diff(read(t, listing), disasm.Text(compile(t, source, opts))); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			for opts.Disable = range AllPasses + 1 { // any choice of passes must verify
				compile(t, source, opts)
			}
		})
	}
}

func uses(s *iseq.ISeq, op insns.Opcode) bool {
	return slices.ContainsFunc(s.Insns, func(in iseq.Insn) bool { return in.Op == op }) ||
		slices.ContainsFunc(slices.Collect(s.Children()), func(child *iseq.ISeq) bool { return uses(child, op) })
}

func TestEachSampleEmitsItsInstruction(t *testing.T) {
	for op := range insns.NumOpcodes {
		if slices.Contains(op.Operands(), insns.Builtin) {
			continue
		}
		if !uses(compile(t, op.Sample(), Options{}), op) {
			t.Errorf("%q does not compile to %s", op.Sample(), op)
		}
	}
}

func TestEachPassTurnsOff(t *testing.T) {
	made := map[Passes]insns.Opcode{
		InlineConstCache: insns.OptGetConstantPath, Peephole: insns.Swap,
		SpecializedInstructions: insns.OptPlus, OperandUnification: insns.PutObjectInt2Fix1,
	}
	for off := range made {
		code := compile(t, "a, b = A, b + 1; nil", Options{Disable: off})
		for pass, op := range made {
			if uses(code, op) != (pass != off) {
				t.Errorf("with pass %d off, it is wrong that %s is used: %t", off, op, pass == off)
			}
		}
	}
}

func firstChild(s *iseq.ISeq) *iseq.ISeq { return slices.Collect(s.Children())[0] }

func TestEvalSeesEnclosingScopes(t *testing.T) {
	block := firstChild(firstChild(compile(t, "top = 1; def m(a, *, &b) = tap { |c| }", Options{})))
	added := &iseq.ISeq{Type: iseq.Eval, Label: block.Label, Parent: block, Locals: []string{"d"}}
	code := compile(t, "e = a, c, d, top; n(*, &b); yield; super; tap { }", Options{Kind: Eval, Parent: added, LineOffset: 6})
	listing := strings.Join(strings.Fields(disasm.Text(code)), " ")
	for _, want := range []string{
		"getlocal a@0, 3", "getlocal c@0, 2", "getlocal_WC_1 d@0", "mid:top, argc:0, FCALL|VCALL", "setlocal_WC_0 e@0",
		`getlocal "*"@1, 3`, "getblockparamproxy b@2, 3", "invokeblock", "ZSUPER", "block (2 levels) in m", "( 7)",
	} {
		if !strings.Contains(listing, want) {
			t.Errorf("no %q in %s", want, listing)
		}
	}
}

func TestErrors(t *testing.T) {
	block := firstChild(compile(t, "tap { }", Options{}))
	for source, want := range map[string]string{
		"yield": "Invalid yield", "break": "Invalid break", "next": "Invalid next", "redo": "Invalid redo",
		"retry": "Invalid retry", "/(/": "end pattern with unmatched parenthesis",
		"a" + strings.Repeat(".b", 2*maxNesting): "too deep",
	} {
		_, err := Compile([]byte("\n"+source), Options{Kind: Eval, Parent: block})
		if failure, ok := errors.AsType[*syntax.Error](err); !ok || failure.Line != 2 || !strings.Contains(failure.Message, want) {
			t.Errorf("%.20s: got %.200v, want %q on line 2", source, err, want)
		}
	}
}

// CRuby gets these wrong; docs/compiler.md lists them.
func TestDeparturesFromCRuby(t *testing.T) {
	loop := firstChild(compile(t, "for a.x, y in b do end", Options{}))
	if i := slices.IndexFunc(loop.Insns, func(in iseq.Insn) bool { return in.Op == insns.TopN }); loop.Insns[i].A != 2 {
		t.Errorf("the receiver lies under 2 values, not %d", loop.Insns[i].A)
	}
	method := firstChild(compile(t, "def m(...) = super { break }", Options{}))
	if len(method.Catch) != 1 || method.Catch[0].Type != iseq.CatchBreak {
		t.Errorf("the break is not caught: %v", method.Catch)
	}
	method = firstChild(compile(t, "def m = [a, begin; return b if true; rescue; ensure; c; end]", Options{}))
	if sp := method.Catch[0].SP; sp != 1 {
		t.Errorf("the rescue keeps %d values, not 1", sp)
	}
}

func TestLargeLiteralsKeepTheStackSmall(t *testing.T) {
	var pairs strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&pairs, "%d => a, ", i)
	}
	for _, source := range []string{"[" + strings.Repeat("a, ", 3000) + "]", "{" + pairs.String() + "}"} {
		if size := compile(t, source, Options{}).StackMax; size > batchSize+2 {
			t.Errorf("%.20s needs %d stack slots", source, size)
		}
	}
}

// BenchmarkCompile parses and compiles every Ruby file under $RUBY_SOURCES, or else under testdata.
func BenchmarkCompile(b *testing.B) {
	root := os.Getenv("RUBY_SOURCES")
	if root == "" {
		root = "testdata"
	}
	var sources [][]byte
	size := 0
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && filepath.Ext(path) == ".rb" {
			sources = append(sources, []byte(read(b, path)))
			size += len(sources[len(sources)-1])
		}
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for _, source := range sources {
			if _, err := Compile(source, Options{Kind: Top}); err != nil {
				b.Fatal(err)
			}
		}
	}
}

// CRuby miscompiles these, so there is no listing to compare with.
func TestDoubleSplatInJump(t *testing.T) {
	for _, source := range []string{"def a(h) = (return **h)", "a { break 1 => 2, **h }", "a { next **h, **g }"} {
		compile(t, source, Options{})
	}
}
