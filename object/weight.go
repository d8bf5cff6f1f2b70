package object

import "unsafe"

// Weight estimates the bytes that v takes, without the objects that it refers to.
func (v Value) Weight() int {
	const header, word = int(unsafe.Sizeof(Header{})), int(unsafe.Sizeof(Value{}))
	switch v.Kind() {
	case KindNil, KindFalse, KindUndef, KindTrue, KindInteger, KindFloat:
		return 0
	case KindBignum:
		return 2*header + v.Big().BitLen()/8
	case KindSymbol:
		return 2*header + len((*Symbol)(unsafe.Pointer(v.p)).name)
	case KindString:
		return 2*header + (*String)(unsafe.Pointer(v.p)).Len()
	case KindArray:
		return 2*header + word*(*Array)(unsafe.Pointer(v.p)).Len()
	case KindHash:
		return 4*header + 3*word*(*Hash)(unsafe.Pointer(v.p)).Len()
	case KindClass:
		return 2 * int(unsafe.Sizeof(Class{}))
	}
	return 2*header + word*v.p.ivarCapacity()
}

// WeighNew returns the Weight of v and of what it holds, leaving out all that it has weighed before.
func WeighNew(v Value) (total int) {
	for pending := append(make([]Value, 0, 8), v); len(pending) > 0; {
		v, pending = pending[len(pending)-1], pending[:len(pending)-1]
		if v.p == nil || v.p.kind < KindBignum || v.p.flags&weighed != 0 { // all VMs share a Symbol, so it is never marked
			continue
		}
		v.p.flags |= weighed
		total += v.Weight()
		if array, ok := v.AsArray(); ok {
			for _, element := range array.Elems() {
				if element.p != nil && element.p.kind >= KindBignum {
					pending = append(pending, element)
				}
			}
		} else if hash, ok := v.AsHash(); ok {
			for key, value := range hash.All() {
				pending = append(pending, key, value)
			}
		}
	}
	return total
}
