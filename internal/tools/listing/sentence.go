package listing

import (
	"fmt"
	"strings"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// sentence says what one instruction does, with its operands in words.
// Where they add nothing, it is the start of the instruction's own summary.
func sentence(s *iseq.ISeq, in *iseq.Insn) string {
	if text := Particular(s, in); text != "" {
		return text + "."
	}
	text, _, _ := strings.Cut(strings.TrimPrefix(in.Op.Summary(), in.Op.String()+" "), ". ")
	return strings.ToUpper(text[:1]) + strings.TrimSuffix(text[1:], ".") + "."
}

var specialObjects = map[int32]string{
	iseq.SpecialVMCore:    "the VM's helper object",
	iseq.SpecialCBase:     "the class that def and alias work on",
	iseq.SpecialConstBase: "the class that constants are defined in",
}

var exits = map[int32]string{
	iseq.ThrowReturn: "return", iseq.ThrowBreak: "break", iseq.ThrowNext: "next", iseq.ThrowRetry: "retry", iseq.ThrowRedo: "redo",
}

var jumpConditions = map[insns.Opcode]string{
	insns.BranchIf: " unless the value is nil or false", insns.BranchUnless: " if the value is nil or false", insns.BranchNil: " if the value is nil",
}

// Particular says what one instruction does with its operands. It is empty where they add nothing to the summary.
func Particular(s *iseq.ISeq, in *iseq.Insn) string {
	switch in.Op {
	case insns.GetLocal, insns.GetLocalWC0, insns.GetLocalWC1:
		return "Pushes " + variableOf(s, in)
	case insns.SetLocal, insns.SetLocalWC0, insns.SetLocalWC1:
		return "Stores the value in " + variableOf(s, in)
	case insns.GetInstanceVariable, insns.GetClassVariable, insns.GetGlobal:
		return "Pushes " + in.Name()
	case insns.SetInstanceVariable, insns.SetClassVariable, insns.SetGlobal:
		return "Stores the value in " + in.Name()
	case insns.OptGetConstantPath:
		return "Pushes the constant " + strings.Join(in.Path(), "::") + ", from a cache after the first time"
	case insns.SetConstant:
		return "Defines the constant " + in.Name() + " in scope"
	case insns.PutObject:
		return "Pushes " + excerpt(inspect(in.Literal()))
	case insns.PutObjectInt2Fix0:
		return "Pushes 0"
	case insns.PutObjectInt2Fix1:
		return "Pushes 1"
	case insns.PutSelf:
		return "Pushes self"
	case insns.PutString, insns.PutChilledString, insns.DupArray, insns.DupHash:
		return "Pushes a new copy of " + excerpt(inspect(in.Literal()))
	case insns.PutSpecialObject:
		return "Pushes " + specialObjects[in.A]
	case insns.NewArray:
		return "Makes an Array of " + count(int(in.A), "value")
	case insns.NewHash:
		return "Makes a Hash of " + count(int(in.A)/2, "pair")
	case insns.ConcatStrings:
		return "Joins " + count(int(in.A), "string")
	case insns.Jump, insns.BranchIf, insns.BranchUnless, insns.BranchNil:
		return fmt.Sprintf("Jumps to %04d%s", s.PC(int(in.A)), jumpConditions[in.Op])
	case insns.OptNew:
		return fmt.Sprintf("Allocates the object for initialize, or jumps to %04d if new is not Class#new", s.PC(int(in.A)))
	case insns.DefineMethod:
		return "Defines the method " + in.Name() + " in the current class"
	case insns.DefineSMethod:
		return "Defines the singleton method " + in.Name() + " of obj"
	case insns.DefineClass:
		return "Opens the class or module, making it if need be, and runs " + in.Child().Label
	case insns.Send, insns.SendForward, insns.OptSendWithoutBlock:
		if in.Call().Has(iseq.FCall) {
			return "Calls " + in.Call().Name + " on self" + arguments(in)
		}
		return "Calls " + in.Call().Name + " on recv" + arguments(in)
	case insns.InvokeSuper, insns.InvokeSuperForward:
		return "Calls the next method of this name among the ancestors" + arguments(in)
	case insns.InvokeBlock:
		return "Yields to the method's block" + arguments(in)
	case insns.Throw:
		if exit, ok := exits[in.A&^iseq.ThrowNoEscape]; ok {
			return "Starts a " + exit + ", which unwinds through the catch tables"
		}
		return "Goes on with the exit that this clause interrupted"
	}
	return ""
}

func variableOf(s *iseq.ISeq, in *iseq.Insn) string {
	owner := s.Up(in.Level())
	if in.Level() == 0 {
		return localName(owner, int(in.A))
	}
	return fmt.Sprintf("%s, which lives %s out, in %s", localName(owner, int(in.A)), count(in.Level(), "scope"), owner.Label)
}

func arguments(in *iseq.Insn) string {
	var parts []string
	call := in.Call()
	if n := call.Argc - len(call.Keywords); n > 0 {
		parts = append(parts, count(n, "argument"))
	}
	if call.Has(iseq.KwArg) {
		parts = append(parts, strings.Join(call.Keywords, ":, ")+":")
	}
	switch {
	case call.Has(iseq.Forwarding):
		parts = append(parts, "all that this method was given")
	case call.Has(iseq.ArgsBlockArg):
		parts = append(parts, "the top value as its block")
	case in.Child() != nil:
		parts = append(parts, "the "+in.Child().Label)
	}
	if parts == nil {
		return ""
	}
	return ", with " + strings.Join(parts, " and ")
}
