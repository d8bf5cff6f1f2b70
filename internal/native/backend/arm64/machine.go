// Package arm64 is the back end for AArch64.
//
// Unlike the IR, this processor computes only in registers, and has no room in an
// instruction for a large number. So assembler.go first brings each operand into a
// register of its own, and encode.go knows which numbers and offsets need not go that way.
package arm64

import "golang.org/x/arch/arm64/arm64asm"

// Machine implements backend.Machine.
type Machine struct{}

// Registers returns what is left beside the IR's fixed registers, the assembler's own, and those of Go and Apple.
func (Machine) Registers() (general, float int) { return 18, 24 }

// FlushCache writes code out of the data cache, and drops what any core's instruction cache has for its addresses.
func (Machine) FlushCache(code []byte) { flush(code) }

// Disassemble lists one instruction, in the syntax of the GNU tools.
func (Machine) Disassemble(code []byte, _ uint64) (string, int) {
	instruction, err := arm64asm.Decode(code)
	if err != nil {
		return "?", instructionSize
	}
	return arm64asm.GNUSyntax(instruction), instructionSize
}
