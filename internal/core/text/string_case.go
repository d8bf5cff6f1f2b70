package text

import (
	"bytes"

	"github.com/garv-vm/garv/internal/core/text/casemap"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A caseMode is one of the methods that change case.
type caseMode casemap.Mode

const (
	capitalize = caseMode(casemap.Title)
	downcase   = caseMode(casemap.Lower)
	swapcase   = caseMode(casemap.Swap)
	upcase     = caseMode(casemap.Upper)
)

func defineCaseMapping(c *vm.Methods) {
	c.Define("capitalize", anyNumber(capitalize.copy).Leaf())
	c.Define("capitalize!", anyNumber(edit(capitalize.changed).inPlace))
	c.Define("downcase", anyNumber(downcase.copy).Leaf())
	c.Define("downcase!", anyNumber(edit(downcase.changed).inPlace).Leaf())
	c.Define("swapcase", anyNumber(swapcase.copy))
	c.Define("swapcase!", anyNumber(edit(swapcase.changed).inPlace))
	c.Define("upcase", anyNumber(upcase.copy).Leaf())
	c.Define("upcase!", anyNumber(edit(upcase.changed).inPlace).Leaf())
}

func (m caseMode) copy(t *vm.Thread, s *String, args []Value) (Value, error) {
	return stringOrNil(m.apply(t, s, args))
}

func (m caseMode) changed(t *vm.Thread, s *String, args []Value) (*String, error) {
	mapped, err := m.apply(t, s, args)
	if err != nil || bytes.Equal(mapped.Bytes(), s.Bytes()) {
		return nil, err
	}
	return mapped, nil
}

func (m caseMode) apply(t *vm.Thread, s *String, args []Value) (*String, error) {
	mode, options := casemap.Mode(m), casemap.Options{}
	if len(args) == 0 {
		return mapCase(t, s, mode, options)
	}
	if len(args) > 2 {
		return nil, t.ArgumentError("too many options")
	}
	name := ""
	if first, ok := args[0].AsSymbol(); ok {
		name = first.Name()
	}
	switch {
	case name == "turkic" || name == "lithuanian":
		partner := "turkic"
		if name == partner {
			partner = "lithuanian"
		}
		if len(args) > 1 && args[1] != symbol(partner) {
			return nil, t.ArgumentError("invalid second option")
		}
		options.Turkic = name == "turkic" || len(args) > 1
	case len(args) > 1:
		return nil, t.ArgumentError("too many options")
	case name == "ascii":
		options.ASCIIOnly = true
	case name != "fold":
		return nil, t.ArgumentError("invalid option")
	case m != downcase:
		return nil, t.ArgumentError("option :fold only allowed for downcasing")
	default:
		mode = casemap.Fold
	}
	return mapCase(t, s, mode, options)
}

func mapCase(t *vm.Thread, s *String, mode casemap.Mode, options casemap.Options) (*String, error) {
	enc := s.Encoding()
	mapped := object.NewStringBuffer(s.Len(), enc)
	if s.IsASCII() && !options.Turkic {
		mapped.Append(s.Bytes(), charset.SevenBit)
		casemap.ASCII(mapped.Bytes(), mode)
		return mapped, nil
	}
	if err := checkNotDummy(t, enc); err != nil {
		return nil, err
	}
	b, ok := casemap.Append(mapped.Mutable(), s.Bytes(), enc, mode, options)
	if !ok {
		return nil, t.ArgumentError("input string invalid")
	}
	mapped.SetBytes(b)
	return mapped, nil
}
