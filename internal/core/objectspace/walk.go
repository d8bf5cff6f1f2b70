package objectspace

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Go's heap cannot be listed, so a walk finds the objects that the VM leads to,
// as a collector's marking would. It follows the VM's own structures by
// reflection, and so misses only what a Go closure or goroutine alone refers to.
type walk struct {
	space   *object.Space
	found   []Value
	listed  map[*object.Header]bool
	seen    map[place]bool
	pending []reflect.Value // each is addressable
}

// A place is memory of one type. A struct and its first field share an address.
type place struct {
	address unsafe.Pointer
	kind    reflect.Type
}

// reachable returns the objects that Ruby code could still get at.
func reachable(t *vm.Thread) []Value {
	t.ForgetDeadFrames()
	w := walk{space: &t.Space, listed: map[*object.Header]bool{}, seen: map[place]bool{}}
	for w.pointer(reflect.ValueOf(t)); len(w.pending) > 0; {
		next := w.pending[len(w.pending)-1]
		w.pending = w.pending[:len(w.pending)-1]
		w.visit(next)
	}
	return slices.DeleteFunc(w.found, func(v Value) bool { // the VM's own records
		class := t.ClassOf(v)
		return class == nil || class.IsHidden() || class == t.Classes.BasicObject && !v.Is(object.KindObject)
	})
}

func (w *walk) value(v Value) {
	if h := v.Header(); !v.IsImmediate() && !w.listed[h] {
		w.listed[h], w.found = true, append(w.found, h.Value())
		w.pointer(reflect.ValueOf(h.Representation()))
	}
}

func (w *walk) pointer(p reflect.Value) {
	if key := (place{p.UnsafePointer(), p.Type()}); !p.IsNil() && !w.seen[key] {
		w.seen[key], w.pending = true, append(w.pending, p.Elem())
	}
}

// later visits a copy of v, which is not addressable.
func (w *walk) later(v reflect.Value) {
	dup := reflect.New(v.Type()).Elem()
	dup.Set(v)
	w.pending = append(w.pending, dup)
}

func (w *walk) visit(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		w.pointer(v)
	case reflect.Interface:
		if !v.IsNil() {
			w.later(v.Elem())
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len() && v.Type().Elem().Kind() > reflect.Complex128; i++ {
			w.visit(v.Index(i))
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			w.later(key)
			w.later(value)
		}
	case reflect.Struct:
		w.record(v)
	}
}

func (w *walk) record(v reflect.Value) {
	var values []Value
	switch p := v.Addr().Interface().(type) {
	case *Value:
		w.value(*p)
		return
	case *object.Header:
		w.pointer(reflect.ValueOf(p.OwnClass()))
		values = w.space.IvarSlots(p)
	case *object.Array:
		values = p.Elems()
	case *object.Hash:
		for key, value := range p.All() {
			values = append(values, key, value)
		}
	case interface{ HeapVariables() []Value }:
		values = p.HeapVariables()
	}
	for _, value := range values {
		w.value(value)
	}
	if v.Type() == reflect.TypeFor[object.Header]() || !holdsObjects(v.Type().PkgPath()) {
		return
	}
	for i := range v.NumField() {
		field := v.Field(i)
		if field.Type() == reflect.TypeFor[sync.Mutex]() {
			break // it guards the fields after it, which other goroutines may be writing
		}
		if name := v.Type().Field(i).Name; name != "callee" && field.Type() != valuePointer || name == "item" {
			w.visit(reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem())
		}
	}
}

// A *Value is the start of several, or else lies in a table as its item. A callee is a frame that has ended.
var valuePointer = reflect.TypeFor[*Value]()

// holdsObjects reports whether the types of a package are both of interest and guarded by the VM's lock.
func holdsObjects(pkg string) bool {
	return pkg == "" || strings.HasSuffix(pkg, "garv/vm") || strings.HasSuffix(pkg, "garv/object") ||
		strings.Contains(pkg, "garv/internal/core/") || strings.Contains(pkg, "garv/internal/stdlib")
}
