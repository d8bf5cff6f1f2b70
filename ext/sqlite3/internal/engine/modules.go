//go:build linux || darwin

package engine

import (
	wasm "github.com/ncruces/go-sqlite3-wasm/v6"
	"github.com/ncruces/go-sqlite3-wasm/v6/fts5"
	"github.com/ncruces/go-sqlite3-wasm/v6/rtree"
)

// FTS5 and R*Tree are shared libraries in WebAssembly's sense. Each is given a
// place for its data in SQLite's memory, and for its functions in SQLite's table.
type sharedLibrary interface {
	X__wasm_apply_data_relocs()
	Xsqlite3_extension_init(db, _, _ Pointer) Code
}

// linkage is what a shared library imports.
type linkage struct {
	*wasm.Module
	textHooks
	memory                *memory
	memoryBase, tableBase int32
}

// textHooks, always nil, would serve tokenizers and ranking functions written in Go.
type textHooks interface {
	Xgo_destroy(int32)
	Xgo_fts5_create(_, _, _, _ int32) int32
	Xgo_fts5_function(_, _, _, _, _ int32)
	Xgo_fts5_token(_, _, _, _, _, _ int32) int32
	Xgo_fts5_tokenize(_, _, _, _, _, _, _, _ int32) int32
}

func (l *linkage) Xmemory() wasm.Memory   { return l.memory }
func (l *linkage) X__memory_base() *int32 { return &l.memoryBase }
func (l *linkage) X__table_base() *int32  { return &l.tableBase }

func (c *Conn) linkModules() Code {
	if code := c.link(fts5.DylinkInfo, func(l *linkage) sharedLibrary { return fts5.New(l) }); code != OK {
		return code
	}
	return c.link(rtree.DylinkInfo, func(l *linkage) sharedLibrary { return rtree.New(l) })
}

func (c *Conn) link(needs func() (size, alignment, functions, _ int64), load func(*linkage) sharedLibrary) Code {
	size, alignment, functions, _ := needs()
	table := c.X__indirect_function_table()
	l := &linkage{Module: c.Module, memory: c.memory, tableBase: int32(len(*table))}
	l.memoryBase = c.Xmemalign(int32(alignment), int32(size))
	if l.memoryBase == 0 {
		return NoMemory
	}
	clear(c.Bytes(l.memoryBase, int32(size)))
	*table = append(*table, make([]any, functions)...)
	library := load(l)
	library.X__wasm_apply_data_relocs()
	return library.Xsqlite3_extension_init(c.DB, 0, 0)
}
