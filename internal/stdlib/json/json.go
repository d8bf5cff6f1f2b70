// Package json is the parser and generator of the json library. lib/json.rb has the rest.
package json

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

const defaultMaxNesting = 100

// Install defines JSON, its errors, and to_json for the core classes.
func Install(t *vm.Thread) error {
	module := t.DefineModule("JSON")
	base := t.DefineClass("JSON::JSONError", t.Classes.StandardError)
	t.DefineClass("JSON::NestingError", t.DefineClass("JSON::ParserError", base))
	t.DefineClass("JSON::GeneratorError", base)
	t.DefineModule("JSON::Ext")
	t.DefineModule("JSON::Ext::Generator")
	t.DefineModule("JSON::Ext::Generator::GeneratorMethods")
	t.Methods(module, func(c *vm.Methods) {
		c.Singleton().Private("parse_text", vm.Fixed2(parse))
		c.Singleton().Private("generate_text", vm.Fixed2(generate))
	})
	t.Methods(t.DefineClass("JSON::Ext::Generator::State", t.Classes.Object), func(c *vm.Methods) {
		c.Private("generate_text", vm.Fixed1(stateGenerate))
	})
	k := &t.Classes
	for _, class := range []*object.Class{k.Object, k.Hash, k.Array, k.Integer, k.Float, k.String, k.TrueClass, k.FalseClass, k.NilClass} {
		methods := t.DefineModule("JSON::Ext::Generator::GeneratorMethods::" + class.Name().String())
		t.Methods(methods, func(c *vm.Methods) { c.Define("to_json", vm.Ranged(0, 1, toJSON)) })
		if err := t.Mix(class, methods, false); err != nil {
			return err
		}
	}
	return nil
}

func nestingLimit(t *vm.Thread, v Value) (int, error) {
	if !v.Truthy() {
		return 0, nil
	}
	if !v.IsInt() {
		return 0, t.TypeError("wrong argument type %s (expected Integer)", t.TypeName(v))
	}
	return v.Int(), nil
}

// A duplicates setting says what comes of a key that an object has twice.
type duplicates uint8

const (
	duplicatesDeprecated duplicates = iota
	duplicatesAllowed
	duplicatesRefused
)

func duplicatesOption(allow Value) duplicates {
	switch {
	case allow.IsNil():
		return duplicatesDeprecated
	case allow.Truthy():
		return duplicatesAllowed
	}
	return duplicatesRefused
}

// noticed reports whether there is any need to look for duplicates.
func (d duplicates) noticed(t *vm.Thread) bool {
	return d == duplicatesRefused || d == duplicatesDeprecated && t.Warnings&vm.WarnDeprecated != 0
}

// eachOption visits the entries of a Hash of options, which may be nil, whose keys are Symbols.
func eachOption(t *vm.Thread, options Value, visit func(name string, v Value) error) error {
	if options.IsNil() {
		return nil
	}
	table, err := t.ToHash(options)
	if err != nil {
		return err
	}
	for key, v := range table.All() {
		if name, ok := key.AsSymbol(); ok {
			if err := visit(name.Name(), v); err != nil {
				return err
			}
		}
	}
	return nil
}
