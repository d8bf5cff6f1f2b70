package asm

import (
	"strconv"
	"strings"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// A vocabulary names the values of a number. They are joined with |, as in BREAK|NO_ESCAPE.
type vocabulary []word

// A word stands for value in the bits of mask. A flag needs no mask.
type word struct {
	name        string
	value, mask int
}

const whole = -1

var operandWords = map[insns.Opcode]vocabulary{
	insns.PutSpecialObject: {{"VMCORE", iseq.SpecialVMCore, whole}, {"CBASE", iseq.SpecialCBase, whole}, {"CONST_BASE", iseq.SpecialConstBase, whole}},
	insns.Throw: {
		{"RESUME", iseq.ThrowResume, 7}, {"RETURN", iseq.ThrowReturn, 7}, {"BREAK", iseq.ThrowBreak, 7}, {"NEXT", iseq.ThrowNext, 7},
		{"RETRY", iseq.ThrowRetry, 7}, {"REDO", iseq.ThrowRedo, 7}, {"NO_ESCAPE", iseq.ThrowNoEscape, 0},
	},
	insns.CheckMatch: {{"WHEN", iseq.MatchWhen, 3}, {"CASE", iseq.MatchCase, 3}, {"RESCUE", iseq.MatchRescue, 3}, {"ARRAY", iseq.MatchArray, 0}},
	insns.CheckType:  {{"T_STRING", iseq.TypeString, whole}, {"T_ARRAY", iseq.TypeArray, whole}, {"T_HASH", iseq.TypeHash, whole}},
	insns.DefineClass: {
		{"CLASS", iseq.DefineClass, iseq.DefineTypeMask}, {"SINGLETON_CLASS", iseq.DefineSingletonClass, iseq.DefineTypeMask},
		{"MODULE", iseq.DefineModule, iseq.DefineTypeMask}, {"SCOPED", iseq.DefineScoped, 0}, {"HAS_SUPERCLASS", iseq.DefineHasSuperclass, 0},
	},
	insns.ExpandArray: {{"REST", iseq.ExpandRest, 0}, {"POST", iseq.ExpandPost, 0}},
	insns.NewRange:    {{"INCLUSIVE", 0, whole}, {"EXCLUSIVE", 1, whole}},
	insns.Defined: {
		{"IVAR", iseq.DefinedIvar, whole}, {"GVAR", iseq.DefinedGvar, whole}, {"CVAR", iseq.DefinedCvar, whole},
		{"CONST", iseq.DefinedConst, whole}, {"METHOD", iseq.DefinedMethod, whole}, {"YIELD", iseq.DefinedYield, whole},
		{"ZSUPER", iseq.DefinedZSuper, whole}, {"REF", iseq.DefinedRef, whole}, {"FUNC", iseq.DefinedFunc, whole},
		{"CONST_FROM", iseq.DefinedConstFrom, whole},
	},
	insns.OptNewArraySend: {
		{"MAX", iseq.NewArrayMax, whole}, {"MIN", iseq.NewArrayMin, whole}, {"HASH", iseq.NewArrayHash, whole},
		{"PACK", iseq.NewArrayPack, whole}, {"PACK_BUFFER", iseq.NewArrayPackBuffer, whole}, {"INCLUDE_P", iseq.NewArrayInclude, whole},
	},
	insns.ToRegexp: {
		{"IGNORECASE", iseq.RegexpIgnoreCase, 0}, {"EXTENDED", iseq.RegexpExtended, 0}, {"MULTILINE", iseq.RegexpMultiline, 0},
		{"FIXEDENCODING", iseq.RegexpFixedEncoding, 0}, {"NOENCODING", iseq.RegexpNoEncoding, 0},
	},
}

// flags makes a vocabulary of the names of successive bits. A "-" is a bit with no name.
func flags(names string) (v vocabulary) {
	for bit, name := range strings.Fields(names) {
		if name != "-" {
			v = append(v, word{name: name, value: 1 << bit})
		}
	}
	return v
}

var (
	callFlags     = flags("ARGS_SPLAT ARGS_BLOCKARG FCALL VCALL ARGS_SIMPLE KWARG KW_SPLAT TAILCALL SUPER ZSUPER OPT_SEND KW_SPLAT_MUT ARGS_SPLAT_MUT FORWARDING")
	paramFlags    = flags("LEAD OPT REST POST KW KWREST BLOCK AMBIGUOUS_PARAM0 ACCEPTS_NO_KWARG ANON_REST ANON_KWREST USE_BLOCK FORWARDABLE")
	eventNames    = flags("Li Cl En Ca Re Cc Cr - Bc Br - - - - Rs")
	regexpOptions = flags("i x m - f n")
)

// split returns the names for n, and the bits that have none.
func (v vocabulary) split(n int) (names []string, rest int) {
	rest = n
	for _, w := range v {
		if mask := w.mask | w.value; n&mask == w.value {
			names, rest = append(names, w.name), rest&^mask
		}
	}
	return names, rest
}

func (v vocabulary) format(n int) string {
	names, rest := v.split(n)
	if rest != 0 || names == nil {
		names = append(names, strconv.Itoa(rest))
	}
	return strings.Join(names, "|")
}

// letters writes flags with nothing between them, as in LiCa.
func (v vocabulary) letters(n int) string {
	names, _ := v.split(n)
	return strings.Join(names, "")
}

func (v vocabulary) String() string {
	names := make([]string, len(v))
	for i, w := range v {
		names[i] = w.name
	}
	return strings.Join(names, ", ")
}

func opcodesByName() map[string]insns.Opcode {
	byName := make(map[string]insns.Opcode, insns.NumOpcodes)
	for op := range insns.Opcode(insns.NumOpcodes) {
		byName[op.String()] = op
	}
	return byName
}
