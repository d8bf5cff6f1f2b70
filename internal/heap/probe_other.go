//go:build !unix && !js

package heap

// canMap has no way to ask here.
func canMap(int) bool { return true }
