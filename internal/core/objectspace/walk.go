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
	found   []Value // each object is visited from here, in turn
	listed  map[*object.Header]bool
	seen    map[place]bool
	pending []reflect.Value // each is addressable
	fields  map[reflect.Type][]int
	bytes   int  // of all that has been visited
	exact   bool // leave out what lingers in the spare slots of frames
}

// A place is memory of one type. A struct and its first field share an address.
type place struct {
	address unsafe.Pointer
	kind    reflect.Type
}

// reachable returns the objects that Ruby code could still get at.
func reachable(t *vm.Thread) []Value {
	t.ForgetDeadFrames()
	return slices.DeleteFunc(walkFrom(t, false).found, func(v Value) bool { // the VM's own records
		class := t.ClassOf(v)
		return class == nil || class.IsHidden() || class == t.Classes.BasicObject && !v.Is(object.KindObject)
	})
}

// kept implements [vm.Library.Kept]. It changes nothing, since any allocation may lead here.
func kept(t *vm.Thread) int { return walkFrom(t, true).bytes }

func walkFrom(t *vm.Thread, exact bool) *walk {
	w := &walk{space: &t.Space, listed: map[*object.Header]bool{}, seen: map[place]bool{}, fields: map[reflect.Type][]int{}, exact: exact}
	w.pointer(reflect.ValueOf(t))
	for visited := 0; visited < len(w.found) || len(w.pending) > 0; {
		if last := len(w.pending) - 1; last >= 0 {
			next := w.pending[last]
			w.pending = w.pending[:last]
			w.visit(next)
		} else {
			w.object(w.found[visited])
			visited++
		}
	}
	return w
}

func (w *walk) values(values ...Value) {
	for _, v := range values {
		h := v.Header()
		switch {
		case v.Kind() <= object.KindFloat || w.listed[h]:
		case v.IsImmediate():
			w.listed[h] = true
			w.bytes += v.Size()
		default:
			w.listed[h], w.found = true, append(w.found, h.Value())
		}
	}
}

// object visits the commonest kinds directly, which is many times quicker than reflection.
func (w *walk) object(v Value) {
	switch v.Kind() {
	case object.KindObject:
	case object.KindString:
		s, _ := v.AsString()
		w.text(unsafe.Pointer(unsafe.SliceData(s.Bytes())), cap(s.Bytes()))
	case object.KindArray:
		a, _ := v.AsArray()
		if a.Len() <= short || w.first(unsafe.Pointer(a.Slot(a.Len()-1)), arrayType) {
			w.bytes += a.Cap() * int(valueType.Size())
		}
		w.values(a.Elems()...)
	case object.KindHash:
		h, _ := v.AsHash()
		w.values(h.Default)
		for key, value := range h.All() {
			w.values(key, value)
		}
	default:
		w.pointer(reflect.ValueOf(v.Header().Representation()))
		return
	}
	w.bytes += v.Size()
	w.header(v.Header())
}

func (w *walk) header(h *object.Header) {
	if class := h.OwnClass(); class != nil {
		w.values(class.Value())
	}
	slots := w.space.IvarSlots(h)
	w.bytes += len(slots) * int(valueType.Size())
	w.values(slots...)
}

// Contents of up to this length are counted each time that they are met, without asking whether they are shared.
const short = 32

func (w *walk) text(start unsafe.Pointer, size int) {
	if size <= 4*short || w.first(unsafe.Add(start, size-1), nil) { // a copy, or a tail, has the same end
		w.bytes += size
	}
}

// first reports whether a place has not been met before.
func (w *walk) first(address unsafe.Pointer, kind reflect.Type) bool {
	key := place{address, kind}
	if w.seen[key] {
		return false
	}
	w.seen[key] = true
	return true
}

func (w *walk) pointer(p reflect.Value) {
	if !p.IsNil() && w.first(p.UnsafePointer(), p.Type()) {
		w.bytes += int(p.Type().Elem().Size())
		w.pending = append(w.pending, p.Elem())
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
		switch p := v.Interface().(type) {
		case *object.String, *object.Array, *object.Hash, *object.Symbol:
			if !v.IsNil() {
				w.values(p.(interface{ Value() Value }).Value())
			}
		default:
			w.pointer(v)
		}
	case reflect.Interface:
		if !v.IsNil() {
			w.later(v.Elem())
		}
	case reflect.String:
		w.text(v.UnsafePointer(), v.Len())
	case reflect.Slice:
		w.text(v.UnsafePointer(), v.Cap()*int(v.Type().Elem().Size()))
		fallthrough
	case reflect.Array:
		for i := 0; i < v.Len() && v.Type().Elem().Kind() > reflect.Complex128; i++ {
			w.visit(v.Index(i))
		}
	case reflect.Map:
		if v.Len() == 0 || !w.first(v.UnsafePointer(), v.Type()) {
			return
		}
		w.bytes += 2 * v.Len() * int(v.Type().Key().Size()+v.Type().Elem().Size())
		for key, value := range v.Seq2() {
			w.later(key)
			w.later(value)
		}
	case reflect.Struct:
		w.record(v)
	}
}

func (w *walk) record(v reflect.Value) {
	switch p := v.Addr().Interface().(type) {
	case *Value:
		w.values(*p)
		return
	case *object.Header:
		w.header(p)
		return
	case *object.Array: // part of something else
		w.bytes += p.Cap() * int(valueType.Size())
		w.values(p.Elems()...)
	case interface{ Variables() []Value }:
		w.values(p.Variables()...)
	case interface{ HeapVariables() []Value }:
		w.bytes += len(p.HeapVariables()) * int(valueType.Size())
		w.values(p.HeapVariables()...)
	case interface{ Unseen() int }:
		w.bytes += p.Unseen()
	}
	for _, i := range w.fieldsOf(v.Type()) {
		field := v.Field(i)
		w.visit(reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem())
	}
}

// fieldsOf returns the fields of a struct that are worth a visit, and safe to read.
func (w *walk) fieldsOf(structure reflect.Type) []int {
	fields, known := w.fields[structure]
	if known {
		return fields
	}
	// Compiled code refers to no object, but it takes memory.
	if holdsObjects(structure.PkgPath()) || w.exact && strings.HasSuffix(structure.PkgPath(), "garv/iseq") {
		_, isFrame := structure.FieldByName("callee")
		for field := range structure.Fields() {
			if field.Type == reflect.TypeFor[sync.Mutex]() {
				break // it guards the fields after it, which other goroutines may be writing
			}
			switch {
			case field.Type.Kind() <= reflect.Complex128:
			case field.Name == "callee": // a frame that has ended
			case field.Type == reflect.PointerTo(valueType) && field.Name != "item": // the start of several, unless in a table
			case w.exact && isFrame && field.Type == reflect.SliceOf(valueType):
			default:
				fields = append(fields, field.Index[0])
			}
		}
	}
	w.fields[structure] = fields
	return fields
}

var valueType, arrayType = reflect.TypeFor[Value](), reflect.TypeFor[object.Array]()

// holdsObjects reports whether the types of a package are both of interest and guarded by the VM's lock.
func holdsObjects(pkg string) bool {
	return pkg == "" || strings.HasSuffix(pkg, "garv/vm") || strings.HasSuffix(pkg, "garv/object") ||
		strings.Contains(pkg, "garv/internal/core/") || strings.Contains(pkg, "garv/internal/stdlib") || strings.Contains(pkg, "garv/ext/")
}
