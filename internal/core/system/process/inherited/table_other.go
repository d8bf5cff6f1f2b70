//go:build !unix || !linkname

package inherited

// A plain go build cannot see the runtime's table, and so knows only what os/signal does.
var handlers [32]uintptr
