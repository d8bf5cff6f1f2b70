package asm_test

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/garv-vm/garv/asm"
	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/iseq"
)

var corpus = flag.String("corpus", "..", "the folder whose Ruby files make the round trip")

// roundTrip compares by the binary format, which holds every field.
func roundTrip(t *testing.T, want *iseq.ISeq) {
	t.Helper()
	text, err := asm.Format(&asm.Program{ISeq: want})
	if err != nil {
		t.Fatal(err)
	}
	program, err := asm.Assemble([]byte(text), "trip.yarv")
	if err != nil {
		t.Errorf("%s: %v", want.Path, err)
		return
	}
	before, _ := iseq.Encode(want, "")
	after, _ := iseq.Encode(program.ISeq, "")
	if !bytes.Equal(before, after) {
		again, _ := asm.Format(program)
		t.Errorf("%s has changed (-before +after):\n%s", want.Path, cmp.Diff(text, again))
	}
}

func TestEveryProgramMakesTheRoundTrip(t *testing.T) {
	count := 0
	err := filepath.WalkDir(*corpus, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || !strings.HasSuffix(path, ".rb") {
			return err
		}
		source, err := os.ReadFile(path)
		for _, options := range []compiler.Options{{Path: path}, {Kind: compiler.Top, Path: path, RealPath: "/" + path, Disable: compiler.AllPasses}} {
			if result, err := compiler.Compile(source, options); err == nil { // some are tests of syntax errors
				roundTrip(t, result.ISeq)
				count++
			}
		}
		return err
	})
	if err != nil || count == 0 {
		t.Fatalf("%d programs: %v", count, err)
	}
	t.Logf("%d round trips", count)
}
