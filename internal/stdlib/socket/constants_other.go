//go:build unix && !linux && !darwin

package socket

func systemConstants() map[string]int { return nil }
