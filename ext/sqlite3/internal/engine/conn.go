//go:build linux || darwin

package engine

import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	wasm "github.com/ncruces/go-sqlite3-wasm/v6"

	"github.com/garv-vm/garv/internal/core/system/disk"
)

// A Group is the connections of one VM.
type Group struct {
	mutex  sync.Mutex
	conns  map[*Conn]bool
	stores map[string]*store // the databases in memory that have a name
	size   atomic.Int64
}

// Size returns the bytes of memory that all the connections have.
func (g *Group) Size() int { return int(g.size.Load()) }

// Close closes each connection that is not in the middle of a call, along with its statements.
func (g *Group) Close() {
	g.mutex.Lock()
	conns := slices.Collect(maps.Keys(g.conns))
	g.mutex.Unlock()
	for _, c := range conns {
		c.mutex.Lock()
		if c.depth == 0 {
			c.closing, c.dropped = true, slices.Collect(maps.Keys(c.children))
			c.settle()
		}
		c.mutex.Unlock()
	}
}

// Conn is one connection. SQLite's functions are its methods, under their names in C with an X in front.
//
// They may be called only between Enter and Leave, by one goroutine at a time. While
// nobody is inside, the collector's goroutine may come to finalise what Ruby has dropped.
type Conn struct {
	mutex    sync.Mutex // guards the next three, and everything while depth is zero
	depth    int        // calls of Enter that have not left
	dropped  []Pointer  // children to finish once depth is zero
	closing  bool
	children map[Pointer]func() // statements, with no function, and backups

	*wasm.Module
	DB Pointer // the sqlite3*
	// Broken says that a panic has unwound SQLite's frames, so that none of its code may run again.
	Broken bool

	client Client
	group  *Group
	memory *memory
	stack  *Pointer
	size   atomic.Int64
	fs     disk.FS // nil if the VM has no files
	files  map[Pointer]file
	lent   file // what the VFS named lentVFS opens
}

// New starts an instance of SQLite with no database open, or returns nil if there is no memory for one.
func (g *Group) New(fs disk.FS, client Client) *Conn {
	c := &Conn{group: g, fs: fs, client: client, files: map[Pointer]file{}, children: map[Pointer]func(){}}
	c.memory = reserveMemory(c)
	if c.memory == nil {
		return nil
	}
	if c.memory.Grow(initialPages, 0) < 0 {
		c.memory.release()
		return nil
	}
	c.Module = wasm.New(imports{c: c})
	c.stack, c.client = c.X__stack_pointer(), nobody{}
	c.X_initialize()
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.conns == nil {
		g.conns, g.stores = map[*Conn]bool{}, map[string]*store{}
	}
	g.conns[c] = true
	return c
}

// Enter begins a series of calls, whose callbacks go to client. It fails if the
// connection is gone. The client is known only until Leave, so that it can be collected.
func (c *Conn) Enter(client Client) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.Module == nil || c.Broken {
		return false
	}
	c.depth++
	c.client = client
	return true
}

// Leave ends what Enter began.
func (c *Conn) Leave() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.depth--
	c.settle()
}

// Close has the connection close once it has no children and nobody is inside,
// as sqlite3_close_v2 does. Any goroutine may call it.
func (c *Conn) Close() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.closing = true
	c.settle()
}

// Drop has a statement or backup finished once nobody is inside. Any goroutine may call it.
func (c *Conn) Drop(child Pointer) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.dropped = append(c.dropped, child)
	c.settle()
}

// Interrupt is sqlite3_interrupt, for a thread that need not be the one inside.
func (c *Conn) Interrupt() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.Module != nil {
		c.Xsqlite3_interrupt(c.DB)
	}
}

// settle does what has waited for depth to be zero.
func (c *Conn) settle() {
	if c.depth > 0 || c.Module == nil {
		return
	}
	c.client = nobody{}
	if c.Broken {
		c.release()
		return
	}
	for _, child := range c.dropped {
		c.Finish(child)
	}
	c.dropped = nil
	if c.closing && len(c.children) == 0 {
		c.Xsqlite3_close_v2(c.DB)
		c.release()
	}
}

// release gives back the files and the memory. To a database that was still open, this is a crash, which it survives.
func (c *Conn) release() {
	for _, f := range c.files {
		f.close()
	}
	c.memory.release()
	c.Module, c.memory, c.files, c.children = nil, nil, nil, nil
	c.group.mutex.Lock()
	defer c.group.mutex.Unlock()
	delete(c.group.conns, c)
}

// Open opens the database, with the defaults of an ordinary build of SQLite. An empty vfs is the usual one.
func (c *Conn) Open(name string, flags int32, vfs string) Code {
	const foreignKeys, trustedSchema = 1002, 1017
	var code Code
	c.DB, code = c.open(name, flags, vfs)
	if code != OK {
		return code
	}
	c.configure(foreignKeys, false)
	c.configure(trustedSchema, true)
	c.AllowDoubleQuotedStrings(true)
	c.Xsqlite3_progress_handler_go(c.DB, 1000)
	c.Xsqlite3_commit_hook_go(c.DB, 1)
	return c.linkModules()
}

func (c *Conn) open(name string, flags int32, vfs string) (Pointer, Code) {
	if vfs == "" {
		vfs = defaultVFS
	}
	result := c.push(16)
	c.store(result, 0)
	code := c.WithString(name, func(name Pointer) Code {
		return c.WithString(vfs, func(vfs Pointer) Code { return c.Xsqlite3_open_v2(name, result, flags, vfs) })
	})
	c.pop(16)
	return c.Load(result), code
}

// AllowDoubleQuotedStrings says whether "text" is a string where it names no column.
func (c *Conn) AllowDoubleQuotedStrings(allow bool) {
	const inQueries, inSchemas = 1013, 1014
	c.configure(inQueries, allow)
	c.configure(inSchemas, allow)
}

func (c *Conn) configure(option int32, on bool) {
	arguments := c.push(16) // C's variable arguments: the setting, and where to report it
	c.store(arguments, flag(on))
	c.store(arguments+4, 0)
	c.Xsqlite3_db_config(c.DB, option, arguments)
	c.pop(16)
}

// Prepare compiles the first statement of sql, and returns where the rest begins.
// The statement is NULL if there is only space or a comment.
func (c *Conn) Prepare(sql Pointer) (statement, rest Pointer, code Code) {
	results := c.push(16)
	code = c.Xsqlite3_prepare_v2(c.DB, sql, -1, results, results+4)
	c.pop(16)
	if code != OK {
		return 0, sql, code
	}
	statement = c.Load(results)
	if statement != 0 {
		c.children[statement] = nil
	}
	return statement, c.Load(results + 4), OK
}

// Finish finalises a statement or ends a backup.
func (c *Conn) Finish(child Pointer) {
	finish := c.children[child]
	delete(c.children, child)
	if finish != nil {
		finish()
	} else {
		c.Xsqlite3_finalize(child)
	}
}

// Exec runs statements that return no rows.
func (c *Conn) Exec(sql string) Code { return c.exec(c.DB, sql) }

func (c *Conn) exec(db Pointer, sql string) Code {
	return c.WithString(sql, func(sql Pointer) Code { return c.Xsqlite3_exec(db, sql, 0, 0, 0) })
}
