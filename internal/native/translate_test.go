package native

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/internal/core"
	"github.com/garv-vm/garv/internal/native/backend"
	"github.com/garv-vm/garv/vm"
)

var update = flag.Bool("update", false, "rewrite testdata/*.ir; read the difference before you commit it")

// Each NAME.rb makes a method called subject hot, and its first line says what the
// code for that should be like. NAME.ir is the main path of that code, and the
// reasons for its exits. So an optimisation that is lost shows as a difference.
func TestPrintedIR(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the listings use the registers of amd64")
	}
	if !backend.Works() {
		t.Fatal("the native tier is off")
	}
	programs, _ := filepath.Glob("testdata/*.rb")
	if len(programs) == 0 {
		t.Fatal("no programs")
	}
	for _, path := range programs {
		t.Run(filepath.Base(path), func(t *testing.T) {
			got, golden := mainPath(dumpOf(t, path)), strings.TrimSuffix(path, "rb")+"ir"
			if *update {
				if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(golden)
			if diff := cmp.Diff(string(want), got); diff != "" || err != nil {
				t.Errorf("%v (-want +got):\n%s", err, diff)
			}
		})
	}
}

// dumpOf returns the last unit that starts in subject.
func dumpOf(t *testing.T, path string) string {
	source, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	thread, report := vm.New(core.Install), &Report{Dump: "subject"}
	Install(thread.VM, Options{Threshold: 50, Report: report})
	program, err := thread.Compile(source, compiler.Options{Path: path})
	if err == nil {
		_, err = thread.Run(program.ISeq, nil)
	}
	if err != nil {
		t.Fatal(err)
	}
	var last string
	for unit := range strings.SplitSeq(report.listing.String(), "== native: ") {
		if title, _, _ := strings.Cut(unit, "\n"); strings.Contains(title, "in 'subject'") {
			last = unit
		}
	}
	if last == "" {
		t.Fatal("subject has not been compiled")
	}
	return last
}

var (
	anAddress   = regexp.MustCompile(`0x[0-9a-f]{6,12}\b`)
	machineCode = regexp.MustCompile(`(?m) +\| .*$`)
	aField      = regexp.MustCompile(`\[(frame|context)\+\d+\]`)
	aLabel      = regexp.MustCompile(`L\d+`)
)

// mainPath keeps the IR of a dump, less what differs between runs or with an unrelated change.
func mainPath(dump string) string {
	dump = strings.NewReplacer(intTag.String(), "Integer", floatTag.String(), "Float").Replace(machineCode.ReplaceAllString(dump, ""))
	hot, cold, _ := strings.Cut(dump, outOfLine)
	var kept strings.Builder
	for line := range strings.Lines(hot) {
		if text, isIR := strings.CutPrefix(line, "        "); isIR && strings.TrimSpace(text) != "" {
			kept.WriteString(text)
		}
	}
	for line := range strings.Lines(cold) {
		if _, reason, isExit := strings.Cut(line, "  ; "); isExit {
			kept.WriteString("; " + reason)
		}
	}
	labels := map[string]string{}
	text := aLabel.ReplaceAllStringFunc(kept.String(), func(label string) string {
		if labels[label] == "" {
			labels[label] = fmt.Sprint("L", len(labels)+1)
		}
		return labels[label]
	})
	return aField.ReplaceAllString(anAddress.ReplaceAllString(text, "address"), "[$1+_]")
}
