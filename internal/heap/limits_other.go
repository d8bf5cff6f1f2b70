//go:build !linux && !js

package heap

// limits is empty where the system has no cgroups, and does not hold mapped memory to the rlimits.
type limits struct{}

func readLimits() limits { return limits{} }

func (limits) holdMappings() bool { return false }

func (limits) room(before, _ int) int { return before }
