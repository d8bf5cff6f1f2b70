//go:build linux || darwin

package engine

import (
	"crypto/rand"
	"time"

	wasm "github.com/ncruces/go-sqlite3-wasm/v6"
)

// A Handle is the client's name for a function, a collation or an aggregate's state. It is never zero.
type Handle = int32

// Client is whoever is inside a connection, and gets its callbacks.
type Client interface {
	// Afford reports whether the connection may take size more bytes.
	Afford(size int) bool
	// Refused says that a file was needed, by a connection that has no file system.
	Refused()
	// WithRoom calls open, and again if it can free a descriptor that open lacked.
	WithRoom(open func() (int, error)) (int, error)
	// Sleep reports whether it went undisturbed.
	Sleep(d time.Duration) bool

	// These report whether SQLite is to go on.
	Progress() bool
	MayCommit() bool
	Retry(count int) bool
	RetryWithin(timeout time.Duration, count int) bool

	Trace(statement, text Pointer)
	Authorize(action int32, details [4]Pointer) int32
	Compare(collation Handle, a, b []byte) int32
	Call(context Pointer, function Handle, argc int32, argv Pointer)
	// Begin returns the state for one group of an aggregate, or zero if it has failed.
	Begin(context Pointer, aggregate Handle) Handle
	Accumulate(context Pointer, state Handle, argc int32, argv Pointer)
	End(context Pointer, state Handle)
	Forget(Handle)
}

// nobody is the client while a connection cleans up after itself.
type nobody struct{}

func (nobody) Afford(int) bool                                { return true }
func (nobody) Refused()                                       {}
func (nobody) WithRoom(open func() (int, error)) (int, error) { return open() }
func (nobody) Sleep(d time.Duration) bool                     { time.Sleep(d); return true }
func (nobody) Progress() bool                                 { return true }
func (nobody) MayCommit() bool                                { return true }
func (nobody) Retry(int) bool                                 { return false }
func (nobody) RetryWithin(time.Duration, int) bool            { return false }
func (nobody) Trace(_, _ Pointer)                             {}
func (nobody) Authorize(int32, [4]Pointer) int32              { return OK }
func (nobody) Compare(Handle, []byte, []byte) int32           { return 0 }
func (nobody) Call(Pointer, Handle, int32, Pointer)           {}
func (nobody) Begin(Pointer, Handle) Handle                   { return 0 }
func (nobody) Accumulate(Pointer, Handle, int32, Pointer)     {}
func (nobody) End(Pointer, Handle)                            {}
func (nobody) Forget(Handle)                                  {}

// imports are the functions that the module calls.
type imports struct {
	wasm.Xenv // nil: the rest serve hooks and virtual tables that are never registered
	c         *Conn
}

func (i imports) Xmemory() wasm.Memory { return i.c.memory }

func (i imports) Xgo_progress_handler(Pointer) int32 { return flag(!i.c.client.Progress()) }
func (i imports) Xgo_commit_hook(Pointer) int32      { return flag(!i.c.client.MayCommit()) }
func (i imports) Xgo_destroy(handle Handle)          { i.c.client.Forget(handle) }

func (i imports) Xgo_busy_handler(_ Pointer, count int32) int32 {
	return flag(i.c.client.Retry(int(count)))
}

func (i imports) Xgo_busy_timeout(count, milliseconds int32) int32 {
	return flag(i.c.client.RetryWithin(time.Duration(milliseconds)*time.Millisecond, int(count)))
}

func (i imports) Xgo_trace(_ int32, _, statement, text Pointer) Code {
	i.c.client.Trace(statement, text)
	return OK
}

func (i imports) Xgo_authorizer(_ Pointer, action int32, first, second, schema, trigger Pointer) int32 {
	return i.c.client.Authorize(action, [4]Pointer{first, second, schema, trigger})
}

func (i imports) Xgo_compare(collation Handle, aSize int32, a Pointer, bSize int32, b Pointer) int32 {
	return i.c.client.Compare(collation, i.c.Bytes(a, aSize), i.c.Bytes(b, bSize))
}

func (i imports) Xgo_func(context Pointer, function Handle, argc int32, argv Pointer) {
	i.c.client.Call(context, function, argc, argv)
}

// Xgo_step gets in slot the place of the group's state, which starts as zero.
func (i imports) Xgo_step(context, slot Pointer, aggregate Handle, argc int32, argv Pointer) {
	if slot == 0 {
		return // SQLite has run out of memory, and knows it
	}
	if i.c.Load(slot) == 0 {
		i.c.store(slot, i.c.client.Begin(context, aggregate))
	}
	if state := i.c.Load(slot); state != 0 {
		i.c.client.Accumulate(context, state, argc, argv)
	}
}

// Xgo_value gets no slot for a group with no rows.
func (i imports) Xgo_value(context, slot Pointer, aggregate Handle, _ int32) {
	var state Handle
	if slot == 0 {
		state = i.c.client.Begin(context, aggregate)
	} else {
		state = i.c.Load(slot)
	}
	if state != 0 {
		i.c.client.End(context, state)
	}
}

func (i imports) Xgo_randomness(_ Pointer, size int32, out Pointer) int32 {
	_, _ = rand.Read(i.c.Bytes(out, size)) // it never fails
	return size
}

func (i imports) Xgo_sleep(_ Pointer, microseconds int32) int32 {
	i.c.client.Sleep(time.Duration(microseconds) * time.Microsecond)
	return microseconds
}

func (i imports) Xgo_current_time_64(_, out Pointer) Code {
	const unixEpoch = 210_866_760_000_000 // in milliseconds from the start of Julian days
	i.c.store64(out, unixEpoch+time.Now().UnixMilli())
	return OK
}
