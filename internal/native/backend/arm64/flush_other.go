//go:build !arm64

package arm64

// flush has nothing to do on another processor, where the code can only be read.
func flush([]byte) {}
