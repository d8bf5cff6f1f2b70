package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// garv build finds the files of a program by reading its instructions for calls
// of require and its kin with a literal name.

// A need is such a call, whose file is none of the program's own.
type need struct {
	name, method string
	file         string
	line         int
	// certain is set if the program cannot do without the file: nothing rescues or skips the call.
	certain bool
}

func (n need) String() string {
	return fmt.Sprintf("%s:%d: cannot find the file for %s %q", n.file, n.line, n.method, n.name)
}

// addRuby adds a file, and those that it asks for. sure says whether the program is sure to run it.
func (b *bundle) addRuby(file string, sure bool) error {
	if was, known := b.read[file]; known && (was || !sure) {
		return nil
	}
	source, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	b.files[file], b.read[file] = source, sure
	program, err := compiler.Compile(source, compiler.Options{Kind: compiler.Top, Path: file})
	if err != nil {
		return err
	}
	return b.followAll(file, program.ISeq, sure)
}

func (b *bundle) followAll(file string, code *iseq.ISeq, sure bool) error {
	for i := 1; i < len(code.Insns); i++ {
		call := &code.Insns[i]
		if name, isLiteral := code.Insns[i-1].Ref.(iseq.String); isLiteral && call.Op == insns.OptSendWithoutBlock {
			n := need{name: name.Bytes, method: call.Call().Name, file: file, line: int(call.Line), certain: sure && !isOptional(code, i)}
			if n.method != "require_relative" && code.Type != iseq.Top && code.Type != iseq.Class || n.method == "autoload" { // perhaps nothing will need it
				n.certain = false
			}
			if err := b.follow(n); err != nil {
				return err
			}
		}
	}
	for child := range code.Children() {
		if err := b.followAll(file, child, sure && child.Type != iseq.Rescue); err != nil {
			return err
		}
	}
	return nil
}

// isOptional reports whether instruction i is under a rescue, or may be jumped over.
func isOptional(code *iseq.ISeq, i int) bool {
	return slices.ContainsFunc(code.Catch, func(e iseq.CatchEntry) bool { return e.Type == iseq.CatchRescue && e.Start <= i && i < e.End }) ||
		slices.ContainsFunc(code.Insns[:i], func(in iseq.Insn) bool { return in.Jumps() && int(in.A) > i })
}

func (b *bundle) follow(n need) error {
	// A program often puts its own folder, or lib beside it, on the load path as it runs.
	here := filepath.Dir(n.file)
	directories := slices.Concat(b.loadPath, []string{here, filepath.Join(here, "lib"), filepath.Join(here, "..", "lib"), filepath.Join(here, "..")})
	switch n.method {
	case "require_relative":
		directories = []string{here}
	case "require", "load", "autoload":
	default:
		return nil
	}
	for _, directory := range directories {
		found := filepath.Join(directory, strings.TrimSuffix(n.name, ".rb")+".rb")
		if info, err := os.Stat(found); err == nil && info.Mode().IsRegular() {
			return b.addRuby(found, n.certain)
		}
	}
	if n.method != "load" { // other objects have a load too
		b.needs = append(b.needs, n)
	}
	return nil
}

// checkNeeds fails for a file that the program needs and nothing has, and warns of one that it may need.
func (b *bundle) checkNeeds(missing []string) error {
	warned := map[need]bool{}
	for _, n := range b.needs {
		switch {
		case n.method != "require_relative" && (!slices.Contains(missing, n.name) || b.hasFileLike(n.name)):
		case n.certain:
			return fmt.Errorf("%s; install its gem, or name its folder with -I", n)
		case !warned[n]:
			warned[n] = true
			complain("warning: %s", n)
		}
	}
	return nil
}

// hasFileLike reports whether the program could reach some included file as name, by changing its load path.
func (b *bundle) hasFileLike(name string) bool {
	for file := range b.files {
		if strings.HasSuffix(file, "/"+strings.TrimSuffix(name, ".rb")+".rb") {
			return true
		}
	}
	return false
}
