// Package csv splits text into fields, and quotes fields. lib/csv.rb has the rest.
//
// It works on bytes in any encoding: the separators come already encoded as
// the text is, and are looked for only where a character starts.
package csv

import (
	"bytes"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// Install defines CSV::Splitter and CSV::Quoter.
func Install(t *vm.Thread) error {
	t.DefineClass("CSV", t.Classes.Object)
	class := t.DefineClass("CSV::Splitter", t.Classes.Object)
	vm.Represent(t.VM, splitterType, class)
	t.Methods(class, func(c *vm.Methods) {
		c.Private("initialize", vm.Fixed3(splitterInitialize))
		c.Define("shift", vm.Fixed0(splitterShift))
		c.Define("line", vm.Fixed0(splitterLine))
		c.Define("lineno", vm.Fixed0(splitterLineno))
		c.Define("quoted?", vm.Fixed1(splitterQuoted))
		c.Define("drained?", vm.Fixed0(splitterDrained))
	})
	class = t.DefineClass("CSV::Quoter", t.Classes.Object)
	vm.Represent(t.VM, quoterType, class)
	t.Methods(class, func(c *vm.Methods) {
		c.Private("initialize", vm.Fixed3(quoterInitialize))
		c.Define("quote", vm.Fixed2(quoterQuote))
	})
	return nil
}

// A finder looks for the first of a few short strings.
type finder struct {
	targets [][]byte
	first   [256]bool
}

func newFinder(targets ...[]byte) *finder {
	f := new(finder)
	for _, target := range targets {
		if len(target) > 0 {
			f.targets = append(f.targets, target)
			f.first[target[0]] = true
		}
	}
	return f
}

// selfSynchronizing reports whether no character of enc can be found inside another.
func selfSynchronizing(enc charset.Encoding) bool { return enc.LikeUTF8() || enc.SingleByte() }

// index returns the offset of the first target in text, or the length of text.
func (f *finder) index(text []byte, enc charset.Encoding) int {
	if selfSynchronizing(enc) {
		for i, c := range text {
			if f.first[c] && f.length(text[i:]) > 0 {
				return i
			}
		}
		return len(text)
	}
	for i := 0; i < len(text); i += enc.CharLen(text[i:]) {
		if f.first[text[i]] && f.length(text[i:]) > 0 {
			return i
		}
	}
	return len(text)
}

// length measures the target that text starts with, if any.
func (f *finder) length(text []byte) int {
	for _, target := range f.targets {
		if startsWith(text, target) {
			return len(target)
		}
	}
	return 0
}

// startsWith is false for an empty prefix, which stands for a separator that is not in use.
func startsWith(text, prefix []byte) bool {
	return len(prefix) > 0 && len(text) >= len(prefix) && text[0] == prefix[0] && (len(prefix) == 1 || bytes.HasPrefix(text, prefix))
}

// bytesOf copies the contents of a String. Anything else is empty.
func bytesOf(v Value) []byte {
	if s, ok := v.AsString(); ok {
		return bytes.Clone(s.Bytes())
	}
	return nil
}

func bytesOfEach(v Value) (all [][]byte) {
	if list, ok := v.AsArray(); ok {
		for _, item := range list.Elems() {
			all = append(all, bytesOf(item))
		}
	}
	return all
}
