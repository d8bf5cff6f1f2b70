package spec

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

var extendAPI = flag.Bool("extend-api", false, "add the new exported names to api.txt")

// isPromised reports whether the user docs show a name: all of packages garv and console do.
func isPromised(pkg, name string) bool {
	return pkg == module || pkg == module+"/console" || pkg == module+"/iseq" && name == "Encode"
}

// Programs rely on the promised names, so api.txt only ever grows.
func TestExportedNamesLast(t *testing.T) {
	text, err := os.ReadFile("api.txt")
	if err != nil {
		t.Fatal(err)
	}
	promised, present := slices.Collect(strings.Lines(string(text))), exportedNames(t)
	for _, line := range promised {
		if _, found := slices.BinarySearch(present, line); !found {
			t.Errorf("gone or changed: %s", line)
		}
	}
	if *extendAPI && !t.Failed() {
		if err := os.WriteFile("api.txt", []byte(strings.Join(present, "")), 0o644); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, line := range present {
		if _, found := slices.BinarySearch(promised, line); !found {
			t.Errorf("unexport this, or promise it with -extend-api: %s", line)
		}
	}
}

// exportedNames returns a sorted line for each promised name, method and field.
func exportedNames(t *testing.T) (lines []string) {
	all, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, module, module+"/console", module+"/iseq")
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range all {
		for _, name := range p.Types.Scope().Names() {
			o := p.Types.Scope().Lookup(name)
			if !o.Exported() || !isPromised(p.PkgPath, name) {
				continue
			}
			lines = append(lines, describe(p.Name, o))
			for _, member := range membersOf(o) {
				if member.Exported() {
					lines = append(lines, describe(p.Name+"."+name, member))
				}
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func membersOf(o types.Object) (members []types.Object) {
	named, ok := o.Type().(*types.Named)
	if _, isType := o.(*types.TypeName); !ok || !isType {
		return nil
	}
	for method := range named.Methods() {
		members = append(members, method)
	}
	switch body := named.Underlying().(type) {
	case *types.Struct:
		for field := range body.Fields() {
			members = append(members, field)
		}
	case *types.Interface:
		for method := range body.Methods() {
			members = append(members, method)
		}
	}
	return members
}

func describe(owner string, o types.Object) string {
	if _, isType := o.(*types.TypeName); isType {
		return fmt.Sprintf("%s.%s\n", owner, o.Name())
	}
	return fmt.Sprintf("%s.%s %s\n", owner, o.Name(), parameterName.ReplaceAllString(types.TypeString(o.Type(), (*types.Package).Name), "$1"))
}

var parameterName = regexp.MustCompile(`(\(|, )\w+ `)
