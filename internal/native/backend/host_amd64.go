//go:build linux

package backend

import (
	"unsafe"

	"github.com/garv-vm/garv/internal/native/backend/amd64"
)

// Host returns the processor that this program runs on, or nil if it has no back end.
func Host() Machine { return amd64.Machine{} }

// Enter runs the code at address until it exits. While Go's collector is marking,
// it runs nothing and returns false: see [Barrier]. The collector can start only
// when every goroutine has stopped, and this one cannot stop between that check and the exit.
func Enter(address uintptr, context unsafe.Pointer) bool

// run is Enter with no check, and with no point at which the goroutine could stop.
func run(address uintptr, context unsafe.Pointer)
