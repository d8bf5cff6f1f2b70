// Package backend turns the IR into machine code, and runs that. A processor is
// a [Machine], in a package below this one, and an [Enter] in assembly.
package backend

import "github.com/garv-vm/garv/internal/native/ir"

// A Machine is all that the native tier needs to know of a processor.
type Machine interface {
	// Registers returns how many of the IR's registers it has: general ones from
	// ir.R0, and float ones from ir.F0. There are at least eight of each.
	Registers() (general, float int)
	// Assemble returns the code for a program whose labels are below labels. It runs at any address.
	Assemble(program []ir.Instr, labels ir.Label) ir.Code
	// FlushCache makes code that has just been written safe to run, on every core.
	FlushCache(code []byte)
	// Disassemble returns the instruction that code, which lies at address, begins with, and its length.
	Disassemble(code []byte, address uint64) (text string, size int)
}
