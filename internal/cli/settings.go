package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/internal/core/kernel"
	"github.com/garv-vm/garv/internal/core/system"
	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/internal/stdlib"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// apply readies a new VM to run the program called name, as the switches ask.
func (o *options) apply(t *vm.Thread, name string) error {
	if err := cmp.Or(o.applyEncodings(t), o.applyFilter(t), o.applyScriptSwitches(t)); err != nil {
		return err
	}
	t.Global("$0").Value = object.Str(name)
	system.Start(t.VM, name)
	for _, operand := range o.operands {
		system.Argv(t.VM).Push(object.StringIn(operand, t.DefaultExternal).Value())
	}
	if o.verbose != nil {
		t.Verbose = *o.verbose
	}
	t.Warnings = t.Warnings&^o.warningsOf | o.warningsOn
	t.Global("$DEBUG").Value = object.Bool(o.debug)
	if o.debug || o.debugLiterals {
		t.TrackLiterals()
	}
	if o.backtraceLimit != nil && *o.backtraceLimit >= 0 {
		*kernel.BacktraceLimit.Of(t.VM) = o.backtraceLimit
	}
	for feature, on := range o.features {
		switch {
		case feature == "frozen_string_literal" && on:
			t.FrozenStrings = compiler.StringsFrozen
		case feature == "frozen_string_literal":
			t.FrozenStrings = compiler.StringsMutable
		case !on:
			stdlib.Disable(t.VM, feature)
		}
	}
	return o.applyLibraries(t)
}

func (o *options) applyEncodings(t *vm.Thread) error {
	find := func(name string, setting *charset.Encoding) error {
		enc, ok := text.FindEncoding(t.VM, name)
		if !ok {
			return t.RuntimeError("unknown encoding name - %s", name)
		}
		*setting = enc
		return nil
	}
	if err := find(cmp.Or(o.external, "locale"), &t.DefaultExternal); err != nil || o.internal == "" {
		return err
	}
	t.HasDefaultInternal = true
	return find(o.internal, &t.DefaultInternal)
}

func (o *options) applyLibraries(t *vm.Thread) error {
	loadPath := kernel.LoaderOf(t.VM).Path
	for _, directory := range o.loadPath {
		if absolute, err := filepath.Abs(directory); err == nil {
			loadPath.Push(object.Str(absolute))
		}
	}
	for _, directory := range filepath.SplitList(os.Getenv("RUBYLIB")) {
		if directory != "" {
			loadPath.Push(object.Str(directory))
		}
	}
	if o.check || o.dump {
		return nil
	}
	for _, library := range o.requires {
		if _, err := t.Call(t.Main, object.Intern("require"), object.Str(library)); err != nil {
			return err
		}
	}
	return nil
}

// applyScriptSwitches implements -s: leading arguments such as -name=value become global variables.
func (o *options) applyScriptSwitches(t *vm.Thread) error {
	for o.scriptSwitches && len(o.operands) > 0 && len(o.operands[0]) > 1 && o.operands[0][0] == '-' {
		arg := o.operands[0]
		if o.operands = o.operands[1:]; arg == "--" {
			break
		}
		name, given, hasValue := strings.Cut(arg[1:], "=")
		name = strings.ReplaceAll(name, "-", "_")
		if strings.ContainsFunc(strings.ToLower(name), func(r rune) bool { return r != '_' && (r < 'a' || r > 'z') && (r < '0' || r > '9') }) {
			return t.NewError(t.Classes.NameError, "invalid name for global variable - -%s", name)
		}
		value := object.True
		if hasValue {
			value = object.Str(given)
		}
		if err := t.SetGlobal("$"+name, value); err != nil {
			return err
		}
	}
	return nil
}

// applyFilter sets up the switches that make a program a filter of lines.
func (o *options) applyFilter(t *vm.Thread) error {
	t.Global("$-a").Value, t.Global("$-l").Value, t.Global("$-p").Value = object.Bool(o.split), object.Bool(o.chomp), object.Bool(o.print)
	if o.chomp {
		t.Global(`$\`).Value = *cmp.Or(o.lineEnd, &t.Global("$/").Value)
	}
	if o.recordSeparator != nil {
		t.Global("$/").Value = *o.recordSeparator
	}
	if o.loop {
		t.Methods(t.Classes.Kernel, func(c *vm.Methods) {
			c.ModuleFunction("chop", vm.Fixed0(func(t *vm.Thread, self vm.Value) (vm.Value, error) { return editLastLine(t, self, nil) }))
			for _, name := range []string{"chomp", "sub", "gsub"} {
				c.ModuleFunction(name, vm.Ranged(0, vm.Unlimited, editLastLine))
			}
		})
	}
	if o.inPlace != nil {
		if err := t.SetGlobal("$-i", object.Str(*o.inPlace)); err != nil {
			return err
		}
	}
	if o.fieldSeparator == nil {
		return nil
	}
	pattern, err := text.NewRegexp(t, object.StringIn(*o.fieldSeparator, t.DefaultExternal), 0)
	if err != nil {
		return err
	}
	return t.SetGlobal("$;", pattern.Value())
}

// editLastLine implements Kernel#sub and its kin, which apply the String method of their name to $_.
func editLastLine(t *vm.Thread, _ vm.Value, args []vm.Value) (vm.Value, error) {
	line := t.LastLine()
	if !line.Is(object.KindString) {
		return object.Nil, t.TypeError("$_ value need to be String (%s given)", t.TypeName(line))
	}
	line, err := t.CallWith(line, t.Method().Def.OriginalName, t.Forward(args))
	if err == nil {
		t.SetLastLine(line)
	}
	return line, err
}
