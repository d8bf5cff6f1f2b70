//go:build unix && linkname

package inherited

import _ "unsafe" // for go:linkname

// Go does not promise this name, and its linker allows the reference only under
// -checklinkname=0. The Makefile passes that, with this file's build tag.
//
//go:linkname handlers runtime.fwdSig
var handlers [32]uintptr
