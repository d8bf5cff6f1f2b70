//go:build !wasm

package vm

import "sync/atomic"

// Go preempts a busy goroutine by itself, and has one stack. See yield_wasm.go for where neither holds.

type interruptFlags = atomic.Uint32

func (t *Thread) goDeeper() {}
