//go:build !unix

package vm

// canMap has no way to ask here.
func canMap(int) bool { return true }
