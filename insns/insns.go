// Package insns describes YARV's instruction set, as CRuby 4.0 has it.
//
// YARV is a stack machine. An instruction has an opcode and operands, which
// are fixed when it is compiled; it pops values from the stack and pushes
// others. For a + 1:
//
//	getlocal_WC_0 a         ( -- a)
//	putobject_INT2FIX_1_    (a -- a 1)
//	opt_plus                (a 1 -- sum)
//
// Each instruction is declared once, in declarations.go. The opcodes, the
// table behind [Opcode]'s methods and docs/instructions.md are generated from
// that file.
package insns

//go:generate go run ./internal/gen

// An Opcode identifies an instruction. Its value is CRuby's.
type Opcode uint8

// An Operand is the kind of one operand of an instruction.
type Operand uint8

// The operands up to Cache are small integers; the rest refer to data.
const (
	Local   Operand = iota // a position in a local table
	Level                  // how many scopes out that table is
	Count                  // a number of stack values
	Number                 // flags or an enumeration
	Target                 // the instruction to jump to
	Cache                  // the number of an inline cache
	Name                   // the name of a variable, constant or method
	Literal                // an object known at compile time
	Call                   // a call site: method name, argument count and flags
	Child                  // another instruction sequence, or none
	Cases                  // a table from literals to jump targets
	Path                   // a constant path such as A::B, with its cache
	Builtin                // a function of CRuby's own; Ruby source cannot name one
)

// IsInteger reports whether the operand is a small integer.
func (o Operand) IsInteger() bool { return o <= Cache }

// A Size is a number of stack values, which may depend on the operands.
type Size struct {
	Fixed  uint8 // this many,
	Counts uint8 // plus this many times the Count operand,
	Args   bool  // plus the arguments of the Call operand,
	Rest   bool  // plus one if bit 0 of the Number operand is set
}

type description struct {
	name, summary, picture, sample string
	operands                       []Operand
	pops, pushes                   Size
}

// String returns the instruction's name in YARV, such as "opt_plus".
func (op Opcode) String() string {
	if op >= NumOpcodes {
		return "unknown"
	}
	return descriptions[op].name
}

// Operands lists the instruction's operands. The caller must not change the list.
func (op Opcode) Operands() []Operand { return descriptions[op].operands }

// Len returns the instruction's length in YARV words: the opcode and one for each operand.
func (op Opcode) Len() int { return 1 + len(descriptions[op].operands) }

// Effect returns how many values the instruction pops, and how many it then pushes.
func (op Opcode) Effect() (pops, pushes Size) { return descriptions[op].pops, descriptions[op].pushes }

// Summary says in a sentence or two what the instruction does.
func (op Opcode) Summary() string { return descriptions[op].summary }

// Picture shows the top of the stack before and after, as in "top -- kept copied".
func (op Opcode) Picture() string { return descriptions[op].picture }

// Sample returns Ruby code that compiles to the instruction, or "" if there is none.
func (op Opcode) Sample() string { return descriptions[op].sample }
