package heap

// A browser names no limit, and ends a tab that takes too much with no word. A phone's allows about a gigabyte.
const browserRoom = 512 << 20

type limits struct{ size int }

func readLimits() limits { return limits{browserRoom} }

// holdMappings is true because WebAssembly's memory never shrinks.
func (limits) holdMappings() bool { return true }

func (l limits) room(_, _ int) int { return l.size }

// canMap allows for idle pages, in pieces too small to use, of half the room again.
func canMap(size int) bool { return readUsage().total+size <= browserRoom*3/2 }
