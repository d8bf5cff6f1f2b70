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
func discard(int, bool, bool) error          { return syscall.ENOTTY }
func terminalName(int) (string, error)       { return "", syscall.ENOTTY }
func openPair() (terminalPair, error)        { return terminalPair{}, syscall.ENOSYS }
func windowSize(int) (_, _ int, _ error)     { return 0, 0, syscall.ENOTTY }
func resizeWindow(int, [4]uint16) error      { return syscall.ENOTTY }
