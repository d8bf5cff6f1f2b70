// Package digest is Digest::Base and the hash functions under it. lib/digest.rb has the rest.
package digest

import (
	"hash"
	"maps"
	"slices"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

type digest struct {
	object.Header
	hash.Hash
}

var digestType = object.NewType[digest]()

// Install defines Digest and a class for each function.
func Install(t *vm.Thread) error {
	t.DefineModule("Digest")
	class := t.DefineClass("Digest::Class", t.Classes.Object)
	class.Include(t.DefineModule("Digest::Instance"))
	base := t.DefineClass("Digest::Base", class)
	t.SetKindClass(digestType.Kind(), base)
	base.Allocator = nil
	t.Methods(base, func(c *vm.Methods) {
		c.Define("update", vm.Fixed1(update), "<<")
		c.Define("reset", vm.Fixed0(reset))
		c.Define("digest_length", vm.Fixed0(digestLength))
		c.Define("block_length", vm.Fixed0(blockLength))
		c.Private("finish", vm.Fixed0(finish))
		c.Private("initialize_copy", vm.Fixed1(initializeCopy))
	})
	starts := functions()
	for _, name := range slices.Sorted(maps.Keys(starts)) {
		t.DefineClass("Digest::"+name, base).Allocator = func(class *object.Class) Value { return New(class, starts[name]()) }
	}
	return nil
}

// New returns an instance of class, a kind of Digest::Base, that computes h. That must be a hash.Cloner.
func New(class *object.Class, h hash.Hash) Value {
	d := digestType.New(class)
	d.Hash = h
	return d.Value()
}

func update(t *vm.Thread, d *digest, v Value) (Value, error) {
	s, err := t.ToStr(v)
	if err == nil {
		_, err = d.Write(s.Bytes())
	}
	return d.Value(), err
}

func reset(_ *vm.Thread, d *digest) (Value, error) {
	d.Reset()
	return d.Value(), nil
}

func digestLength(_ *vm.Thread, d *digest) (Value, error) { return object.Int(d.Size()), nil }
func blockLength(_ *vm.Thread, d *digest) (Value, error)  { return object.Int(d.BlockSize()), nil }

func finish(_ *vm.Thread, d *digest) (Value, error) {
	return object.NewString(d.Sum(nil), charset.Binary).Value(), nil
}

func initializeCopy(t *vm.Thread, d *digest, v Value) (_ Value, err error) {
	other, ok := digestType.Of(v)
	if !ok {
		return object.Nil, t.TypeError("wrong argument type %s (expected digest)", t.TypeName(v))
	}
	clone, err := other.Hash.(hash.Cloner).Clone()
	if err != nil {
		return object.Nil, t.RuntimeError("%s", err)
	}
	d.Hash = clone
	return d.Value(), nil
}
