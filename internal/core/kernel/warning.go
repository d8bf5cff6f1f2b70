package kernel

import (
	"fmt"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func installWarning(m *vm.VM) {
	m.SingletonClass(m.Classes.Warning.Value()).Include(m.Classes.Warning)
	m.Methods(m.Classes.Warning, defineWarning)
	m.Methods(m.Classes.Kernel, func(c *vm.Methods) { c.ModuleFunction("warn", vm.WithKeywords(0, vm.Unlimited, kernelWarn)) })
}

func defineWarning(c *vm.Methods) {
	c.Define("warn", vm.WithKeywords(1, 1, warningWarn))
	c.Singleton().Define("[]", vm.Fixed1(warningIsOn))
	c.Singleton().Define("[]=", vm.Fixed2(warningSwitch))
	c.Singleton().Define("categories", vm.Fixed0(warningCategories))
}

var (
	idCategory = object.Intern("category")
	idUplevel  = object.Intern("uplevel")
)

// Categories are the kinds of warning that can be switched.
var Categories = [...]vm.WarningCategory{vm.WarnDeprecated, vm.WarnExperimental, vm.WarnPerformance, vm.WarnStrictUnusedBlock}

func toCategory(t *vm.Thread, v Value) (vm.WarningCategory, error) {
	name, ok := v.AsSymbol()
	if !ok {
		return 0, t.TypeError("wrong argument type %s (expected Symbol)", t.TypeName(v))
	}
	for _, category := range Categories {
		if category.String() == name.Name() {
			return category, nil
		}
	}
	return 0, t.ArgumentError("unknown category: %s", name)
}

func warningIsOn(t *vm.Thread, _, v Value) (Value, error) {
	category, err := toCategory(t, v)
	return object.Bool(t.Warnings&category != 0), err
}

func warningSwitch(t *vm.Thread, _, v, on Value) (Value, error) {
	category, err := toCategory(t, v)
	if t.Warnings &^= category; on.Truthy() {
		t.Warnings |= category
	}
	return on, err
}

func warningCategories(*vm.Thread, Value) (Value, error) {
	names := object.NewArray()
	for _, category := range Categories {
		names.Push(symbol(category.String()))
	}
	return names.Value(), nil
}

func warningWarn(t *vm.Thread, _ Value, args []Value, keywords *object.Hash) (Value, error) {
	if err := t.CheckKeywords(keywords, idCategory); err != nil {
		return object.Nil, err
	}
	switch message, ok := args[0].AsString(); {
	case !ok:
		return object.Nil, t.TypeError("wrong argument type %s (expected String)", t.TypeName(args[0]))
	case !message.Encoding().ASCIICompatible():
		return object.Nil, t.NewError(t.Classes.CompatibilityError, "ASCII incompatible encoding: %s", message.Encoding().Name())
	}
	if v := orNil(keywords.Keyword(idCategory)); !v.IsNil() {
		if category, err := toCategory(t, v); t.Warnings&category == 0 {
			return object.Nil, err
		}
	}
	err := callStderr(t, "write", args[0])
	if t.Rescue(err, t.Classes.SystemCallError) != nil && stderrIsOriginal(t) {
		return object.Nil, nil // a warning that finds the disk full, or nobody reading, must not end the program
	}
	return object.Nil, err
}

func stderrIsOriginal(t *vm.Thread) bool {
	stderr, err := t.GetGlobal("$stderr")
	return err == nil && stderr == stream.Standard(t.VM, 2).Value()
}

func kernelWarn(t *vm.Thread, self Value, args []Value, keywords *object.Hash) (Value, error) {
	if err := t.CheckKeywords(keywords, idUplevel, idCategory); err != nil || t.Verbose.IsNil() || len(args) == 0 {
		return object.Nil, err
	}
	text := object.NewString(nil, charset.UTF8)
	if v := orNil(keywords.Keyword(idUplevel)); !v.IsNil() {
		place, err := warningPlace(t, v)
		if err != nil {
			return object.Nil, err
		}
		text.AppendText(place + "warning: ")
	}
	prefix := text.Len()
	if err := appendLines(t, text, args); err != nil || text.Len() == prefix {
		return object.Nil, err
	}
	var category vm.WarningCategory
	if v := orNil(keywords.Keyword(idCategory)); !v.IsNil() {
		v, err := t.Convert(v, "Symbol", object.Intern("to_sym"), func(v Value) bool { return v.Is(object.KindSymbol) })
		if err == nil {
			category, err = toCategory(t, v)
		}
		if err != nil || t.Warnings&category == 0 {
			return object.Nil, err
		}
	}
	if self == t.Classes.Warning.Value() { // an override of Warning.warn has called super
		return object.Nil, callStderr(t, "write", text.Value())
	}
	return object.Nil, t.EmitWarning(text.Value(), category)
}

func warningPlace(t *vm.Thread, uplevel Value) (string, error) {
	level, err := t.ToInt(uplevel)
	if err == nil && level < 0 {
		err = t.ArgumentError("negative level for uplevel option")
	}
	locations := slices.DeleteFunc(t.Backtrace(1, vm.Unlimited), func(l vm.Location) bool { return strings.HasPrefix(l.Path(), "<internal:") })
	if err != nil || level >= len(locations) {
		return "", err
	}
	return fmt.Sprintf("%s:%d: ", locations[level].Path(), locations[level].Line()), nil
}

// appendLines adds each message as puts would write it.
func appendLines(t *vm.Thread, text *object.String, messages []Value) error {
	for _, message := range messages {
		list, err := t.CheckArray(message)
		if list != nil {
			_, err = t.Recursive(idUplevel, message, object.Nil, func(recursive bool) (Value, error) {
				if recursive {
					return object.Nil, appendLines(t, text, []Value{object.Str("[...]")})
				}
				return object.Nil, appendLines(t, text, list.Dup().Elems())
			})
		} else if err == nil {
			var line *object.String
			if line, err = t.ToS(message); err == nil {
				if err = t.AppendString(text, line); !strings.HasSuffix(line.View(), "\n") {
					text.AppendText("\n")
				}
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
