package spec

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const module = "github.com/garv-vm/garv"

// layers lists the parts of the project from the bottom up. A package belongs
// to the longest entry that its path starts with, and imports nothing above that.
var layers = [][]string{
	{"/internal/text", "/internal/num", "/internal/heap", "/internal/native/ir", "/internal/native/backend"},
	{"/object"},
	{"/insns"},
	{"/iseq"},
	{"/compiler"},
	{"/disasm", "/asm"},
	{"/vm"},
	{"/internal/native"},
	{"/internal/host", "/internal/convert"},
	{"/internal/core"},
	{"/internal/stdlib"},
	{"", "/internal"}, // package garv, and the tools
	{"/ext"},
	{"/internal/cli", "/cmd", "/console", "/examples", "/spec"},
}

func layerOf(path string) (layer int) {
	longest := -1
	for i, prefixes := range layers {
		for _, prefix := range prefixes {
			if strings.HasPrefix(path+"/", module+prefix+"/") && len(prefix) > longest {
				layer, longest = i, len(prefix)
			}
		}
	}
	return layer
}

func TestPackagesImportOnlyLowerLayers(t *testing.T) {
	all, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports}, module+"/...")
	if err != nil || !slices.ContainsFunc(all, func(p *packages.Package) bool { return p.PkgPath == module+"/vm" }) {
		t.Fatalf("loading the packages: %v", err)
	}
	for _, p := range all {
		for imported := range p.Imports {
			if imported == "C" || layerOf(imported) > layerOf(p.PkgPath) {
				t.Errorf("%s imports %s", p.PkgPath, imported)
			}
		}
	}
}
