package listing

import (
	"github.com/garv-vm/garv/insns"
)

// The words of --explain and --insn, for the explorer to show too.

// Operands says what each operand of op is.
func Operands(op insns.Opcode) []string {
	names := []string{}
	for _, kind := range op.Operands() {
		names = append(names, operandNames[kind])
	}
	return names
}

// A Term is a word of a listing, and what it means.
type Term struct {
	Word    string `json:"word"`
	Meaning string `json:"meaning"`
}

var callParts = [...]Term{
	{"calldata", "how one call is written; its inline cache is kept beside this"},
	{"mid", "the method's name (its ID)"},
	{"argc", "how many arguments are on the stack, not counting the receiver or a &block"},
	{"kw", "the names of the keyword arguments, whose values come last"},
}

// CallTerms explains the parts of a calldata, and then each flag.
func CallTerms() []Term {
	terms := callParts[:len(callParts):len(callParts)]
	for _, f := range callFlags {
		terms = append(terms, Term{f.name, f.meaning})
	}
	return terms
}
