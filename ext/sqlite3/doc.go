// Package sqlite3 is the Go half of the sqlite3 gem, on real SQLite. A host imports it for its effect alone:
//
//	import _ "github.com/garv-vm/garv/ext/sqlite3"
//
// Databases on disk are those that the VM's grants allow. The package is empty for js/wasm.
package sqlite3
