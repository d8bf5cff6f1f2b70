package kernel

import (
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineConstants(c *vm.Methods) {
	c.Singleton().Define("constants", vm.Ranged(0, 1, constantsInScope))
	c.Define("constants", vm.Ranged(0, 1, moduleConstants))
	c.Define("const_get", vm.Ranged(1, 2, moduleConstGet))
	c.Define("const_defined?", vm.Ranged(1, 2, moduleConstDefined))
	c.Define("const_source_location", vm.Ranged(1, 2, moduleConstSourceLocation))
	c.Define("const_set", vm.Fixed2(moduleConstSet))
	c.Define("const_missing", vm.Fixed1(moduleConstMissing))
	c.Private("remove_const", vm.Fixed1(moduleRemoveConst))
	c.Define("private_constant", vm.Ranged(0, vm.Unlimited, constantChange(makePrivate).apply))
	c.Define("public_constant", vm.Ranged(0, vm.Unlimited, constantChange(makePublic).apply))
	c.Define("deprecate_constant", vm.Ranged(0, vm.Unlimited, constantChange(deprecate).apply))
}

const wrongConstantName = "wrong constant name %s"

func listConstants(scopes []*object.Class) Value {
	names, seen := object.NewArray(), map[*object.Symbol]bool{}
	for _, scope := range scopes {
		for _, name := range scope.OwnConstantNames() {
			if !seen[name] && !scope.OwnConstant(name).Private {
				names.Push(name.Value())
			}
			seen[name] = true
		}
	}
	return names.Value()
}

func moduleConstants(t *vm.Thread, self *object.Class, args []Value) (Value, error) {
	scopes := []*object.Class{self}
	for ancestor := range self.Ancestors() {
		if !flagAt(args, 0) || ancestor == t.Classes.Object && self != ancestor {
			break
		}
		scopes = append(scopes, ancestor)
	}
	return listConstants(scopes), nil
}

func constantsInScope(t *vm.Thread, self *object.Class, args []Value) (Value, error) {
	if len(args) > 0 || self != t.Classes.Module {
		return moduleConstants(t, self, args)
	}
	scopes := append(t.Nesting(t.CallerCREF()), t.Classes.Object)
	return listConstants(slices.AppendSeq(scopes, scopes[0].Ancestors())), nil
}

// A constantStep is one name of a path such as "A::B", and how to look it up.
type constantStep struct {
	name   *object.Symbol
	search vm.ConstantSearch
}

// parsePath reads the arguments of const_get and its kin.
func parsePath(t *vm.Thread, self *object.Class, args []Value, steps []constantStep) (*object.Class, []constantStep, error) {
	var search vm.ConstantSearch
	if flagAt(args, 1) {
		search = vm.SearchAncestors | vm.SearchObject
	}
	if args[0].Is(object.KindSymbol) {
		name, err := toName(t, self.Value(), args[0], quote.Constant, wrongConstantName)
		return self, append(steps, constantStep{name, search}), err
	}
	text, err := t.ToStr(args[0])
	if err != nil {
		return nil, nil, err
	}
	if !text.Encoding().ASCIICompatible() {
		return nil, nil, t.ArgumentError("invalid class path encoding (non ASCII)")
	}
	path, absolute := strings.CutPrefix(text.View(), "::")
	for part := range strings.SplitSeq(path, "::") {
		if quote.Classify(part, text.Encoding()) != quote.Constant {
			if part == "" || strings.Contains(part, ":") {
				part = text.View()
			}
			return nil, nil, t.NameError(self.Value(), object.Str(part), wrongConstantName, part)
		}
		steps, search = append(steps, constantStep{object.Scratch(part, text.Encoding()).Intern(), search}), search&^vm.SearchObject
	}
	if absolute {
		self = t.Classes.Object
	}
	return self, steps, nil
}

// followPath returns the module that holds the last name of a path, and that step.
// Unless the constants on the way are required, a missing one gives a nil module.
func followPath(t *vm.Thread, self *object.Class, args []Value, required bool) (*object.Class, constantStep, error) {
	scope, steps, err := parsePath(t, self, args, make([]constantStep, 0, 4))
	if err != nil {
		return nil, constantStep{}, err
	}
	last := steps[len(steps)-1]
	for _, step := range steps[:len(steps)-1] {
		if !required && t.ConstantRow(scope, step.name, step.search) == nil {
			return nil, last, nil
		}
		v, err := t.GetConstant(scope, step.name, step.search)
		if err != nil {
			return nil, last, err
		}
		var ok bool
		if scope, ok = v.AsClass(); !ok {
			return nil, last, t.TypeError("%s does not refer to class/module", strings.Trim(t.Describe(args[0]), `"`))
		}
	}
	return scope, last, nil
}

func moduleConstGet(t *vm.Thread, self *object.Class, args []Value) (Value, error) {
	scope, last, err := followPath(t, self, args, true)
	if err != nil {
		return object.Nil, err
	}
	return t.GetConstant(scope, last.name, last.search)
}

func findRow(t *vm.Thread, self *object.Class, args []Value, search vm.ConstantSearch) (*object.Constant, error) {
	scope, last, err := followPath(t, self, args, false)
	if scope == nil {
		return nil, err
	}
	return t.ConstantRow(scope, last.name, last.search|search), nil
}

func moduleConstDefined(t *vm.Thread, self *object.Class, args []Value) (Value, error) {
	row, err := findRow(t, self, args, 0)
	return object.Bool(row != nil), err
}

func moduleConstSourceLocation(t *vm.Thread, self *object.Class, args []Value) (Value, error) {
	switch row, err := findRow(t, self, args, vm.SearchLoading); {
	case row == nil:
		return object.Nil, err
	case row.File == "":
		return object.NewArray().Value(), nil
	default:
		row = t.LoadedSoFar(row)
		return pair(object.Str(row.File), object.Int(row.Line)), nil
	}
}

func moduleConstSet(t *vm.Thread, self *object.Class, key, v Value) (Value, error) {
	name, err := toName(t, self.Value(), key, quote.Constant, wrongConstantName)
	if err != nil {
		return object.Nil, err
	}
	return v, t.SetConstant(self, name, v)
}

func moduleConstMissing(t *vm.Thread, self *object.Class, key Value) (Value, error) {
	return object.Nil, eachName(t, []Value{key}, func(name *object.Symbol) error { return t.MissingConstantError(self, name) })
}

func moduleRemoveConst(t *vm.Thread, self *object.Class, key Value) (Value, error) {
	name, err := toName(t, self.Value(), key, quote.Constant, "'%s' is not allowed as a constant name")
	if err == nil {
		err = t.CheckFrozen(self.Value())
	}
	if err != nil {
		return object.Nil, err
	}
	row := self.OwnConstant(name)
	if row == nil {
		return object.Nil, notOwnConstant(t, self, name)
	}
	if self.SetOwnConstant(name, nil); row.Deprecated {
		err = t.WarnIn(vm.WarnDeprecated, "constant %s::%s is deprecated", t.ModuleName(self), name)
	}
	return orNil(row.Value), err
}

func notOwnConstant(t *vm.Thread, class *object.Class, name *object.Symbol) error {
	return t.NameError(class.Value(), name.Value(), "constant %s::%s not defined", t.ModuleName(class), name)
}

type constantChange func(*object.Constant)

func makePrivate(row *object.Constant) { row.Private = true }
func makePublic(row *object.Constant)  { row.Private = false }
func deprecate(row *object.Constant)   { row.Deprecated = true }

func (change constantChange) apply(t *vm.Thread, self *object.Class, names []Value) (Value, error) {
	if err := t.CheckModifiable(self); err != nil {
		return object.Nil, err
	}
	return self.Value(), eachName(t, names, func(name *object.Symbol) error {
		row := self.OwnConstant(name)
		if row == nil {
			return notOwnConstant(t, self, name)
		}
		change(row)
		t.InvalidateConstant(name)
		return nil
	})
}
