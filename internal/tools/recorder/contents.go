package recorder

import (
	"github.com/garv-vm/garv/internal/core/collection"
	"github.com/garv-vm/garv/internal/core/thread"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
)

// contents is the first of what an object holds.
type contents struct {
	items    []item
	written  int // how many of the items are part of the object's text; see recording.Object
	size     int // how many of those it has in all
	hasIvars bool
}

type item struct {
	key   Value // a Hash's key, a name as a Symbol, or Undef
	value Value
}

// gather fills c with the contents of v.
func (r *Recorder) gather(c *contents, v Value) {
	*c = contents{items: c.items[:0]}
	array, _ := v.AsArray()
	if queued := thread.QueueItems(v); queued != nil {
		array = queued
	}
	hash, isHash := v.AsHash()
	if set, ok := collection.AsSet(v); ok {
		hash = set.Table()
	}
	switch record, isRecord := collection.AsRecord(v); {
	case array != nil:
		c.size = array.Len()
		for _, element := range array.Elems()[:min(c.size, mostSlots)] {
			c.items = append(c.items, item{key: object.Undef, value: element})
		}
	case hash != nil:
		c.size = hash.Len()
		for key, value := range hash.All() {
			if !isHash {
				key, value = object.Undef, key
			}
			c.items = append(c.items, item{key: key, value: value})
			if len(c.items) == mostSlots {
				break
			}
		}
	case isRecord:
		c.size = len(record.Members())
		for i, name := range record.Members()[:min(c.size, mostSlots)] {
			c.items = append(c.items, item{key: name.Value(), value: record.Values()[i]})
		}
	}
	c.written = len(c.items)
	ivars := 0
	for name, value := range r.vm.Ivars(v) {
		if ivars < mostSlots {
			c.items = append(c.items, item{key: name.Value(), value: value})
		}
		ivars++
	}
	c.hasIvars = ivars > 0
	if v.Is(object.KindObject) && v != r.vm.Main {
		c.written, c.size = len(c.items), ivars
	}
}

// key writes what comes before an item of v.
func (r *Recorder) key(v Value, held item, written bool) string {
	name, isName := held.key.AsSymbol()
	switch {
	case held.key.IsUndef():
		return ""
	case !written || !v.Is(object.KindHash):
		return nameOf(name) + "="
	case isName && len(name.Name()) <= shownBytes && quote.BareKey(name.Name(), name.Encoding(), charset.UTF8):
		return nameOf(name) + ": "
	}
	return r.brief(held.key) + " => "
}
