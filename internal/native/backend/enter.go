//go:build (linux || darwin) && (amd64 || arm64)

package backend

import "unsafe"

// Enter runs the code at address until it exits. While Go's collector is marking,
// it runs nothing and returns false: see [Barrier]. The collector can start only
// when every goroutine has stopped, and this one cannot stop between that check and the exit.
func Enter(address uintptr, context unsafe.Pointer) bool

// Marking reports whether Go's collector is.
func Marking() bool

// run is Enter with no check, and with no point at which the goroutine could stop.
func run(address uintptr, context unsafe.Pointer)
