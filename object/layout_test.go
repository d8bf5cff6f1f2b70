package object

import (
	"testing"
	"unsafe"

	"github.com/garv-vm/garv/internal/text/charset"
)

// peek reads an object as native code does.
func peek[T any, O any](object *O, offset uintptr) T {
	return *(*T)(unsafe.Add(unsafe.Pointer(object), offset))
}

func TestLayoutThatNativeCodeReliesOn(t *testing.T) {
	var space Space
	space.Init()
	_, root, _, _ := space.Roots()
	plain := NewObject(root).Header()
	space.SetIvar(plain, Intern("@a"), Int(7))

	array := NewArrayBuffer(6)
	array.Concat([]Value{Int(1), Int(2), Int(3)})
	array.Drop(1)

	ascii, accented := NewString(append(make([]byte, 0, 9), "abc"...), charset.UTF8), StringIn("é", charset.UTF8)
	ascii.CodeRange()
	accented.Value().Freeze()
	accented.CodeRange()
	span := NewRange(Int(1), Int(5), true)
	long := WrapArray(make([]Value, 100))

	for name, holds := range map[string]bool{
		"class":      peek[*Class](plain, HeaderClass) == root,
		"ivars":      *peek[*Value](plain, HeaderIvars) == Int(7),
		"shape":      ShapeID(peek[uint32](plain, HeaderShape)) == plain.Shape() && unsafe.Sizeof(plain.shape) == 4,
		"kind":       Kind(peek[uint8](array, HeaderKind)) == KindArray,
		"room":       plain.HasRoom(uintptr(peek[uint8](plain, HeaderRoom))-1) && !plain.HasRoom(uintptr(peek[uint8](plain, HeaderRoom))),
		"data":       *peek[*Value](array, ArrayData) == Int(2),
		"length":     peek[int64](array, ArrayLength) == 2,
		"capacity":   peek[uint32](array, ArrayCapacity) == 5 && peek[uint32](array, ArrayFront) == 1,
		"bytes":      *peek[*byte](ascii, StringBytes) == 'a',
		"slice":      peek[int64](ascii, StringBytes+SliceLen) == 3 && peek[int64](ascii, StringBytes+SliceCap) == 9,
		"encoding":   charset.Encoding(peek[uint8](ascii, StringEncoding)) == charset.UTF8,
		"range":      peek[Value](span, RangeEnd) == Int(5) && peek[int64](span, RangeBegin+8) == 1 && peek[uint8](span, RangeExclusive) == 1,
		"stale":      peek[uint8](&Callable{stale: true}, CallableStale) == 1,
		"flags":      int64(peek[uint8](accented, HeaderFlags)) == accented.FlagBits(),
		"frozen":     accented.FlagBits()&MaskFrozen != 0 && ascii.FlagBits()&MaskFrozen == 0,
		"unwritable": long.Dup().FlagBits()&MaskUnwritable != 0 && accented.FlagBits()&MaskUnwritable != 0 && ascii.FlagBits()&MaskUnwritable == 0,
		"code range": ascii.FlagBits()&MaskCodeRange == RangeSevenBit && accented.FlagBits()&MaskCodeRange == RangeValid,
	} {
		if !holds {
			t.Errorf("%s is not where the layout says", name)
		}
	}
}
