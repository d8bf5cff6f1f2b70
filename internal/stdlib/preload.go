package stdlib

import (
	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// CRuby loads RubyGems and a few libraries before every program. Here they
// only seem to be there: each is loaded when a program first touches it.

// preloaded pairs each such constant with the library that defines it.
var preloaded = [...][2]string{
	{"Gem", "rubygems"}, {"DidYouMean", "did_you_mean"}, {"RbConfig", "rbconfig"}, {"CROSS_COMPILING", "rbconfig"},
	{"ErrorHighlight", "error_highlight"}, {"Monitor", "monitor"}, {"MonitorMixin", "monitor"},
}

// features records what --disable has turned off.
type features struct{ noGems, noSuggestions, noMarks bool }

var states = vm.NewState[features]()

func preload(m *vm.VM) {
	for _, row := range preloaded {
		m.DeclareAutoload(m.Classes.Object, row[0], embeddedPath(row[1]))
	}
	m.Methods(m.Classes.Kernel, func(c *vm.Methods) {
		c.ModuleFunction("pp", vm.Ranged(0, vm.Unlimited, kernelPP))
		c.Private("gem", vm.Ranged(1, vm.Unlimited, kernelGem))
	})
	m.Classes.RubyVM.DeferConstants(func() { m.DeclareAutoload(m.Classes.RubyVM, "AbstractSyntaxTree", embeddedPath("garv/syntax_tree")) })
	kernel.LoaderOf(m).Gems = gemStates.Of(m)
	installAdvice(m)
}

// Disable turns off a feature that --disable names: "gems", "did_you_mean" or "error_highlight".
func Disable(m *vm.VM, feature string) {
	switch off := states.Of(m); feature {
	case "gems": // in CRuby, it is RubyGems that loads the other two
		off.noGems = true
		m.Classes.Object.SetOwnConstant(object.Intern("Gem"), nil)
		Disable(m, "did_you_mean")
		Disable(m, "error_highlight")
	case "did_you_mean":
		off.noSuggestions = true
		m.Classes.Object.SetOwnConstant(object.Intern("DidYouMean"), nil)
	case "error_highlight":
		off.noMarks = true
		m.Classes.Object.SetOwnConstant(object.Intern("ErrorHighlight"), nil)
	}
}

func embeddedPath(library string) string { return kernel.EmbeddedRoot + "/" + library + ".rb" }

// callLibrary loads a library, and calls a method of the module that it defines.
func callLibrary(t *vm.Thread, library, module, method string, args ...vm.Value) (vm.Value, error) {
	if _, err := kernel.Require(t, library); err != nil {
		return object.Nil, err
	}
	receiver, err := t.GetConstant(t.Classes.Object, object.Intern(module), vm.SearchObject)
	if err != nil {
		return object.Nil, err
	}
	return t.Call(receiver, object.Intern(method), args...)
}

func kernelPP(t *vm.Thread, _ vm.Value, args []vm.Value) (vm.Value, error) {
	for _, v := range args {
		if _, err := callLibrary(t, "pp", "PP", "pp", v); err != nil {
			return object.Nil, err
		}
	}
	if len(args) > 1 {
		return object.NewArray(args...).Value(), nil
	}
	return vm.Arg(args, 0), nil
}

func kernelGem(t *vm.Thread, _ vm.Value, args []vm.Value) (vm.Value, error) {
	return callLibrary(t, embeddedPath("rubygems"), "Gem", "activate", args...)
}
