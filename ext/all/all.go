// Package all links every extension, as the garv command does.
//
// Each package beside this one is the Go half of a gem that has a C extension.
// A host imports those that its scripts need, for their effect alone:
//
//	import _ "github.com/garv-vm/garv/ext/sqlite3"
package all

import (
	_ "github.com/garv-vm/garv/ext/bcrypt"
	_ "github.com/garv-vm/garv/ext/nio4r"
	_ "github.com/garv-vm/garv/ext/nokogiri"
	_ "github.com/garv-vm/garv/ext/puma"
	_ "github.com/garv-vm/garv/ext/sqlite3"
)
