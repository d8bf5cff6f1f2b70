package vm

import (
	"fmt"

	"github.com/garv-vm/garv/object"
)

// WarningCategory is a set of the categories that Warning[] switches.
type WarningCategory uint8

// The categories.
const (
	WarnDeprecated WarningCategory = 1 << iota
	WarnExperimental
	WarnPerformance
	WarnStrictUnusedBlock
)

// String returns the Ruby name of a single category.
func (c WarningCategory) String() string {
	switch c {
	case WarnDeprecated:
		return "deprecated"
	case WarnExperimental:
		return "experimental"
	case WarnPerformance:
		return "performance"
	}
	return "strict_unused_block"
}

// Warn gives a warning about the nearest Ruby code, unless $VERBOSE is nil.
func (t *Thread) Warn(format string, args ...any) error { return t.WarnIn(0, format, args...) }

// WarnVerbose is Warn for when $VERBOSE is true.
func (t *Thread) WarnVerbose(format string, args ...any) error {
	if !t.Verbose.Truthy() {
		return nil
	}
	return t.Warn(format, args...)
}

// WarnIn is Warn for when a category is on.
func (t *Thread) WarnIn(category WarningCategory, format string, args ...any) error {
	if t.Verbose.IsNil() || t.Warnings&category != category {
		return nil
	}
	if t.inLeaf() {
		return errNeedsFrames
	}
	place := ""
	if here, ok := t.CallerLocation(); ok {
		place = fmt.Sprintf("%s:%d: ", here.Path(), here.Line())
	}
	return t.EmitWarning(object.Str(place+"warning: "+fmt.Sprintf(format, args...)+"\n"), category)
}

func (t *Thread) warnAt(path string, line int, format string, args ...any) error {
	if t.Verbose.IsNil() {
		return nil
	}
	return t.EmitWarning(object.Str(fmt.Sprintf("%s:%d: warning: %s\n", path, line, fmt.Sprintf(format, args...))), 0)
}

// EmitWarning hands a finished message to Warning.warn. The category may be zero.
func (t *Thread) EmitWarning(message Value, category WarningCategory) error {
	module, name := t.Classes.Warning.Value(), object.Intern("warn")
	keywords := object.NewHash(1)
	if code := t.MethodISeq(t.FindMethod(t.ClassOf(module), name), t.ClassOf(module)); code == nil || code.Params.Size != 1 || code.Params.Lead != 1 {
		value := object.Nil
		if category != 0 {
			value = object.Intern(category.String()).Value()
		}
		keywords.SetKeyword(object.Intern("category"), value)
	}
	_, err := t.CallWith(module, name, Args{Values: []Value{message, keywords.Value()}, Keywords: true})
	return err
}
