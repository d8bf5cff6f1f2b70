// Package amd64 is the back end for x86-64.
package amd64

import "golang.org/x/arch/x86/x86asm"

// Machine implements backend.Machine.
type Machine struct{}

// Registers returns what is left beside the IR's fixed registers and the assembler's own.
func (Machine) Registers() (general, float int) { return 8, 12 }

// FlushCache has nothing to do: this processor keeps its instruction cache in step with memory.
func (Machine) FlushCache([]byte) {}

// Disassemble lists one instruction, in Intel's syntax.
func (Machine) Disassemble(code []byte, address uint64) (string, int) {
	instruction, err := x86asm.Decode(code, 64)
	if err != nil {
		return "?", 1
	}
	return x86asm.IntelSyntax(instruction, address, nil), instruction.Len
}
