// Package heap stands between Ruby's objects and Go's allocator, which can neither
// say who has taken memory nor survive being refused it.
//
// Whatever makes or grows an object calls [Count], and first [Ask] if a script
// chooses the size. Two things listen, and while neither does, each call is one comparison:
//
//   - An [Account] is told what the goroutines of one VM take. See account.go.
//   - The ceiling keeps a command within what the system allows its process. See ceiling.go.
//
// Both would rather stop a script with an error, at its next check for
// interrupts. For a built-in that allocates on regardless, they panic with a [Refusal].
package heap

import (
	"sync/atomic"
	"unsafe"
)

// Large is the size from which a block is asked for beforehand.
const Large = 1 << 20

// A Refusal is what Ask and Count panic with. It is the one panic that is no bug.
type Refusal struct{}

func (Refusal) Error() string { return "failed to allocate memory" }

// listeners counts the open accounts, and the ceiling once that is near.
var listeners atomic.Int32

// Count notes that size bytes have been taken at p. Call it before the new
// memory becomes part of an object, so that a Refusal leaves that whole.
func Count[T any](p *T, size int) {
	if listeners.Load() != 0 {
		count(unsafe.Pointer(p), size)
	}
}

// Counted is Count for a value that has just been allocated, and returns it.
func Counted[T any](p *T) *T {
	if listeners.Load() != 0 {
		count(unsafe.Pointer(p), int(unsafe.Sizeof(*p)))
	}
	return p
}

func count(p unsafe.Pointer, size int) {
	if account := current(); account != nil && size > 0 {
		account.Took(p, size)
	}
	ceiling.took(size)
}

// Ask comes before the allocation of size bytes.
func Ask(size int) {
	if size >= Large {
		ask(size)
	}
}

func ask(size int) {
	if account := current(); account != nil {
		account.Wants(size)
	}
	if ceiling.limited && !Fits(size) {
		panic(Refusal{})
	}
}

// Make is make for a slice, with Ask and Count.
func Make[T any](length, capacity int) []T {
	var element T
	size := capacity * int(unsafe.Sizeof(element))
	Ask(size)
	made := make([]T, length, capacity)
	Count(unsafe.SliceData(made), size)
	return made
}

// Zeros is Make for a slice with no spare room.
func Zeros[T any](length int) []T { return Make[T](length, length) }

// Append is append, with Ask and Count, for a slice that a script can make as long as it likes.
func Append[T any](list []T, element T) []T {
	if len(list) == cap(list) {
		list = append(Make[T](0, max(4, 2*len(list))), list...)
	}
	return append(list, element)
}
