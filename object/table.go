package object

import (
	"iter"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/garv-vm/garv/internal/heap"
)

// table maps names to things, in the order of first insertion. Most tables are
// small and most lookups in them fail, so a filter answers first, and only a
// long table has an index.
type table[T any] struct {
	filter  uint64 // one bit for each name, by its hash
	rows    []row[T]
	index   []uint32 // open-addressed: a position in rows plus one, or 0
	removed int      // rows that have lost their name
}

type row[T any] struct {
	name *Symbol
	item *T
}

const shortTable = 8

func (s *Symbol) scattered() uint64 { return uint64(uintptr(unsafe.Pointer(s))) * scatter }

func (t *table[T]) find(name *Symbol) *row[T] {
	hash := name.scattered()
	if t.filter>>(hash>>58)&1 == 0 {
		return nil
	}
	if t.index == nil {
		for i := range t.rows {
			if t.rows[i].name == name {
				return &t.rows[i]
			}
		}
		return nil
	}
	for probe := uint32(hash >> 32); ; probe++ {
		at := t.index[probe&uint32(len(t.index)-1)]
		if at == 0 {
			return nil
		}
		if r := &t.rows[at-1]; r.name == name {
			return r
		}
	}
}

func (t *table[T]) get(name *Symbol) *T {
	if r := t.find(name); r != nil {
		return r.item
	}
	return nil
}

// set stores item under name; nil removes the name.
func (t *table[T]) set(name *Symbol, item *T) {
	switch r := t.find(name); {
	case r != nil && item != nil:
		r.item = item
	case r != nil:
		*r = row[T]{}
		if t.removed++; t.removed > len(t.rows)/2 {
			t.rebuild()
		}
	case item != nil:
		heap.Count(item, int(unsafe.Sizeof(row[T]{})+unsafe.Sizeof(*item)))
		if t.rows = append(t.rows, row[T]{name, item}); len(t.rows) > max(shortTable, len(t.index)/2) {
			t.rebuild()
		} else {
			t.link(len(t.rows) - 1)
		}
	}
}

func (t *table[T]) link(at int) {
	hash := t.rows[at].name.scattered()
	if t.filter |= 1 << (hash >> 58); t.index == nil {
		return
	}
	probe, mask := uint32(hash>>32), uint32(len(t.index)-1)
	for t.index[probe&mask] != 0 {
		probe++
	}
	t.index[probe&mask] = uint32(at + 1)
}

func (t *table[T]) rebuild() {
	*t = table[T]{rows: slices.DeleteFunc(t.rows, func(r row[T]) bool { return r.name == nil })}
	if n := len(t.rows); n > shortTable {
		t.index = make([]uint32, 2<<bits.Len(uint(n+n/2)))
	}
	for at := range t.rows {
		t.link(at)
	}
}

// all yields the rows in order. The table must not change meanwhile.
func (t *table[T]) all() iter.Seq2[*Symbol, *T] {
	return func(yield func(*Symbol, *T) bool) {
		for _, r := range t.rows {
			if r.name != nil && !yield(r.name, r.item) {
				return
			}
		}
	}
}

func (t *table[T]) names() []*Symbol {
	names := make([]*Symbol, 0, len(t.rows))
	for name := range t.all() {
		names = append(names, name)
	}
	return names
}
