//go:build !unix

package platform

import "runtime"

func uname() [5]string { return [5]string{0: runtime.GOOS, 4: runtime.GOARCH} }

func fcntlNumbers() map[string]int { return nil }
