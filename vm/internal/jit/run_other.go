//go:build !linux || !amd64 || go1.27

package jit

import (
	"errors"
	"unsafe"
)

// Supported reports whether this build can run native code.
const Supported = false

// Enter runs nothing here.
func Enter(uintptr, unsafe.Pointer) bool { return false }

func reserve(int) ([]byte, error) { return nil, errors.ErrUnsupported }
func protect([]byte, bool) error  { return errors.ErrUnsupported }
func release([]byte)              {}
