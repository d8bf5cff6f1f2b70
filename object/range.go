package object

import "github.com/garv-vm/garv/internal/heap"

// Range is a pair of bounds; nil is an open one.
type Range struct {
	Header
	Begin, End  Value
	ExcludeEnd  bool
	Initialized bool
}

// NewRange returns a frozen Range. It does not check that the bounds compare.
func NewRange(begin, end Value, excludeEnd bool) *Range {
	return heap.Counted(&Range{Header{kind: KindRange, flags: frozen}, begin, end, excludeEnd, true})
}

// AllocateRange returns a Range of class that awaits initialize.
func AllocateRange(class *Class) *Range { return Type[Range]{KindRange}.New(class) }
