// Package engine runs SQLite, which go-sqlite3 has compiled to WebAssembly and
// from there to Go, and is the operating system that it sees.
//
// Each connection is a whole instance of SQLite, with a linear memory of its own:
//
//	0           512 KB                              Size()            4 GB
//	| C's stack | data | heap ... [ -shm file ] ... | reserved addresses |
//
// So one connection can wait inside a callback while another runs, and closing
// one gives all of its memory back. A C pointer is an offset into that memory.
//
// go-sqlite3's own driver is not used, because its files are the real disk's,
// where any ATTACH can ask for them. Here every path goes through a [disk.FS].
package engine
