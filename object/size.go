package object

import "unsafe"

// Size estimates the bytes that v takes, if this package represents it. That leaves
// out its instance variables and the contents of a String or Array, which may be shared.
func (v Value) Size() int {
	switch v.Kind() {
	case KindSymbol:
		return symbolSize + len((*Symbol)(unsafe.Pointer(v.p)).name)
	case KindBignum:
		return int(unsafe.Sizeof(Bignum{})) + v.Big().BitLen()/8
	case KindObject:
		return int(unsafe.Sizeof(Header{}))
	case KindString:
		return int(unsafe.Sizeof(String{}))
	case KindArray:
		return int(unsafe.Sizeof(Array{}))
	case KindHash:
		h := (*Hash)(unsafe.Pointer(v.p))
		return int(unsafe.Sizeof(*h)) + cap(h.entries)*int(unsafe.Sizeof(hashEntry{})) + 4*len(h.index)
	}
	return 0
}
