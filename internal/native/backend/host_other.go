//go:build !(linux || darwin) || !(amd64 || arm64)

package backend

import "unsafe"

// Host returns nil: this platform has no back end.
func Host() Machine { return nil }

// Enter runs nothing here.
func Enter(uintptr, unsafe.Pointer) bool { return false }

func run(uintptr, unsafe.Pointer) {}

// Marking is of no concern here.
func Marking() bool { return false }
