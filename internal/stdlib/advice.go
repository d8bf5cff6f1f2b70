package stdlib

import (
	"io/fs"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// What detailed_message adds to an error: a mark under the failing expression, and "Did you mean?".

func correctableClasses(m *vm.VM) []*object.Class {
	return []*object.Class{m.Classes.NameError, m.Classes.KeyError, m.Classes.LoadError, m.Builtin("NoMatchingPatternKeyError")}
}

func installAdvice(m *vm.VM) {
	*kernel.Advisers.Of(m) = states.Of(m)
	for _, class := range correctableClasses(m) {
		m.Methods(class, func(c *vm.Methods) {
			c.Define("corrections", vm.Fixed0(errorCorrections))
			c.Define("original_message", vm.Fixed0(errorOriginalMessage))
		})
	}
	m.Methods(m.Classes.NameError, func(c *vm.Methods) { c.Define("local_variables", vm.Fixed0(nameErrorLocalVariables)) })
}

// Advice implements kernel.Adviser.
func (off *features) Advice(t *vm.Thread, e *vm.Exception, message string, keywords *object.Hash) (advice string) {
	wanted := func(name string) bool {
		option := keywords.Keyword(object.Intern(name))
		return option.IsUndef() || option.Truthy()
	}
	ask := func(library, module string) {
		// A failure here must not hide the error that is being shown.
		v, _ := callLibrary(t, embeddedPath(library), module, "advice_for", e.Value())
		if text, ok := v.AsString(); ok && !strings.Contains(message, text.View()) {
			advice += text.String()
		}
	}
	if off.marks(t, e) && wanted("error_highlight") {
		ask("error_highlight", "ErrorHighlight")
	}
	if off.corrects(t, e) && wanted("did_you_mean") {
		ask("did_you_mean", "DidYouMean")
	}
	return advice
}

func (off *features) marks(t *vm.Thread, e *vm.Exception) bool {
	return !off.noMarks && len(e.Locations) > 0 && host.Of(t.VM).Has(host.Files) &&
		(t.IsA(e.Value(), t.Classes.NameError) || t.IsA(e.Value(), t.Classes.TypeError) || t.IsA(e.Value(), t.Classes.ArgumentError))
}

// Highlights implements kernel.Adviser. CRuby's did_you_mean turns the default round for the errors that it corrects.
func (off *features) Highlights(t *vm.Thread, e *vm.Exception) bool { return off.corrects(t, e) }

func (off *features) corrects(t *vm.Thread, e *vm.Exception) bool {
	return !off.noSuggestions && slices.ContainsFunc(correctableClasses(t.VM), func(class *object.Class) bool { return t.IsA(e.Value(), class) })
}

func errorCorrections(t *vm.Thread, self vm.Value) (vm.Value, error) {
	return callLibrary(t, embeddedPath("did_you_mean"), "DidYouMean", "corrections_for", self)
}

func errorOriginalMessage(t *vm.Thread, self vm.Value) (vm.Value, error) {
	return t.Call(self, object.Intern("to_s"))
}

// nameErrorLocalVariables lists the variables that were in scope where the error was raised.
func nameErrorLocalVariables(_ *vm.Thread, self *vm.Exception) (vm.Value, error) {
	names := object.NewArray()
	if len(self.Locations) == 0 {
		return names.Value(), nil
	}
	for scope := self.Locations[0].ISeq(); scope != nil; scope = scope.Parent {
		for _, name := range scope.Locals {
			if name != "" && (name[0] == '_' || name[0] >= 'a') {
				names.Push(object.Intern(name).Value())
			}
		}
		if !scope.Type.SeesParent() {
			break
		}
	}
	return names.Value(), nil
}

// installDidYouMean tells lib/did_you_mean.rb which libraries there are to suggest.
func installDidYouMean(t *vm.Thread) error {
	names := object.NewArray()
	err := fs.WalkDir(sources, "lib", func(path string, _ fs.DirEntry, err error) error {
		if name, ok := strings.CutSuffix(strings.TrimPrefix(path, "lib/"), ".rb"); ok && !isPartOf(name, "garv") && !isPartOf(name, "adapters") {
			names.Push(object.Str(name))
		}
		return err
	})
	t.DefineConstant(t.DefineModule("DidYouMean"), "LIBRARIES", names.Value().Freeze()).Private = true
	return err
}
