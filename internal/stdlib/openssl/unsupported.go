//go:build !unix

package openssl

import "github.com/garv-vm/garv/vm"

// Install fails, so that the playground links no cryptography.
func Install(t *vm.Thread) error { return t.NotImplementedError("this platform has no OpenSSL") }
