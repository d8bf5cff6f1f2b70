//go:build !linux && !darwin

package console

import "syscall"

// Here nothing is a terminal, so there are never settings to change.
type settings struct{}

func (*settings) read(int) error             { return syscall.ENOTTY }
func (*settings) apply(int) error            { return syscall.ENOTTY }
func (*settings) makeRaw(_, _ uint8, _ bool) {}
func (*settings) makeCooked()                {}
func (*settings) echoes() bool               { return false }
func (*settings) setEcho(bool)               {}
func discardInput(int) error                 { return nil }
func windowSize(int) (_, _ int, _ error)     { return 0, 0, syscall.ENOTTY }
func resizeWindow(_, _, _ int) error         { return syscall.ENOTTY }
