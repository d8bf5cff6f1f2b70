//go:build unix

package process

import "golang.org/x/sys/unix"

// Outcome and SetOutcome give package marshal the two numbers that it stores.

func (s *status) Outcome() (bits, pid int) { return int(s.bits), s.pid }
func (s *status) SetOutcome(bits, pid int) { s.bits, s.pid = unix.WaitStatus(bits), pid }
