package disasm

import (
	"strings"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

func (p *printer) operands(s *iseq.ISeq, in *iseq.Insn) {
	for i, operand := range in.Operands() {
		if i > 0 {
			p.print(", ")
		}
		switch n := operand.Int; operand.Kind {
		case insns.Local:
			if in.Op == insns.CheckKeyword {
				p.printf("%d", s.EPOffset(n))
			} else {
				p.local(s.Up(in.Level()), n)
			}
		case insns.Target:
			p.printf("%d", s.PC(n))
		case insns.Cache:
			p.printf("<is:%d>", n)
		case insns.Name:
			p.literal(iseq.Symbol{Name: operand.Ref.(string), Encoding: s.Encoding})
		case insns.Literal:
			p.literalOperand(in, operand.Ref)
		case insns.Call:
			p.callInfo(operand.Ref.(*iseq.CallInfo))
		case insns.Child:
			if child := in.Child(); child != nil {
				p.print(child.Label)
			} else {
				p.print("nil")
			}
		case insns.Cases:
			p.print("<cdhash>")
		case insns.Path:
			p.printf("<ic:%d %s>", in.A, strings.Join(in.Path(), "::"))
		default:
			p.number(in.Op, n)
		}
	}
}

// local prints a variable's name and position.
func (p *printer) local(owner *iseq.ISeq, slot int) {
	switch name := owner.Locals[slot]; {
	case name == iseq.Hidden:
		p.print("?")
	case iseq.IsVariable(name):
		p.print(name)
	default:
		p.printf("%q", name)
	}
	p.printf("@%d", slot)
}

var definedNames = [...]string{
	iseq.DefinedIvar: "instance-variable", iseq.DefinedGvar: "global-variable", iseq.DefinedCvar: "class variable",
	iseq.DefinedConst: "constant", iseq.DefinedMethod: "method", iseq.DefinedYield: "yield", iseq.DefinedZSuper: "super",
	iseq.DefinedRef: "ref", iseq.DefinedFunc: "func", iseq.DefinedConstFrom: "constant-from",
}

var typeNames = [...]string{iseq.TypeString: "T_STRING", iseq.TypeArray: "T_ARRAY", iseq.TypeHash: "T_HASH"}

func (p *printer) number(op insns.Opcode, n int) {
	switch op {
	case insns.Defined:
		p.print(definedNames[n])
	case insns.CheckType:
		p.print(typeNames[n])
	default:
		p.printf("%d", n)
	}
}

func (p *printer) literalOperand(in *iseq.Insn, literal iseq.Literal) {
	switch group, _ := literal.(int64); {
	case in.Op != insns.Defined || group == 0:
		p.literal(literal)
	case group&1 != 0:
		p.printf(":$%c", rune(group>>1))
	default:
		p.printf(":$%d", group>>1)
	}
}

var flagNames = [...]struct {
	flag iseq.CallFlags
	name string
}{
	{iseq.ArgsSplat, "ARGS_SPLAT"}, {iseq.ArgsSplatMut, "ARGS_SPLAT_MUT"}, {iseq.ArgsBlockArg, "ARGS_BLOCKARG"},
	{iseq.FCall, "FCALL"}, {iseq.VCall, "VCALL"}, {iseq.ArgsSimple, "ARGS_SIMPLE"}, {iseq.TailCall, "TAILCALL"},
	{iseq.Super, "SUPER"}, {iseq.ZSuper, "ZSUPER"}, {iseq.KwArg, "KWARG"}, {iseq.KwSplat, "KW_SPLAT"},
	{iseq.KwSplatMut, "KW_SPLAT_MUT"}, {iseq.Forwarding, "FORWARDING"}, {iseq.OptSend, "OPT_SEND"},
}

func (p *printer) callInfo(call *iseq.CallInfo) {
	p.print("<calldata!")
	if call.Name != "" {
		p.printf("mid:%s, ", call.Name)
	}
	p.printf("argc:%d", call.Argc)
	if call.Has(iseq.KwArg) {
		keywords := make([]string, len(call.Keywords))
		for i, name := range call.Keywords {
			keywords[i] = p.symbols.keyword(name)
		}
		p.printf(", kw:[%s]", strings.Join(keywords, ","))
	}
	separator := ", "
	for _, f := range flagNames {
		if call.Has(f.flag) {
			p.print(separator)
			p.print(f.name)
			separator = "|"
		}
	}
	p.print(">")
}
