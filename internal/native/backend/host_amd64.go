//go:build linux || darwin

package backend

import "github.com/garv-vm/garv/internal/native/backend/amd64"

// Host returns the processor that this program runs on, or nil if it has no back end.
func Host() Machine { return amd64.Machine{} }
