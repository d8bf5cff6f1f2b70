// Package listing shows compiled code in the ways that disasm offers beyond
// CRuby's own: explained, pass by pass, as a tree, as JSON, as a flow graph,
// and in the notation of Ruby 2.1.
package listing

import (
	"fmt"
	"slices"
	"strings"

	"github.com/garv-vm/garv/disasm"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/tools/recording"
	"github.com/garv-vm/garv/internal/tools/sourcetext"
	"github.com/garv-vm/garv/iseq"
)

// All returns s and every sequence inside it, parents first.
func All(s *iseq.ISeq) []*iseq.ISeq {
	all, seen := []*iseq.ISeq{}, map[*iseq.ISeq]bool{}
	var visit func(*iseq.ISeq)
	visit = func(s *iseq.ISeq) {
		if seen[s] { // a block in an ensure clause is reached from each copy of the clause
			return
		}
		all, seen[s] = append(all, s), true
		for child := range s.Children() {
			visit(child)
		}
	}
	visit(s)
	return all
}

// Only returns the sequences under root that have the label, with their blocks and clauses.
// An empty label selects them all.
func Only(root *iseq.ISeq, label string) []*iseq.ISeq {
	return slices.DeleteFunc(All(root), func(s *iseq.ISeq) bool {
		for s.Label != label && s.Type.SeesParent() && s.Parent != nil {
			s = s.Parent
		}
		return label != "" && s.Label != label
	})
}

// Plain lists the sequences as CRuby does, one after another.
func Plain(sequences []*iseq.ISeq) string {
	var texts []string
	for _, s := range sequences {
		texts = append(texts, disasm.Sequence(s))
	}
	return strings.Join(texts, "\n")
}

// A page collects lines, in which a program's text can be no terminal code.
type page struct {
	strings.Builder
	encoding iseq.Encoding // of the names that are being written
}

func (p *page) line(format string, args ...any) {
	p.WriteString(strings.TrimRight(recording.Printable(sourcetext.Repair(fmt.Sprintf(format, args...), p.encoding)), " "))
	p.WriteByte('\n')
}

// paragraph parts what follows from what is there already.
func (p *page) paragraph() {
	if p.Len() > 0 {
		p.WriteByte('\n')
	}
}

// operands returns the operands of instruction i of s, as CRuby lists them.
func operands(s *iseq.ISeq, i int) string {
	_, text, _ := strings.Cut(disasm.Instruction(s, i), " ")
	return text
}

// inspect returns a literal as a listing shows it.
func inspect(literal iseq.Literal) string {
	return operands(&iseq.ISeq{Insns: []iseq.Insn{{Op: insns.PutObject, Ref: literal}}}, 0)
}

// localName returns the name of a slot of s, or "?" for one that the compiler made.
func localName(s *iseq.ISeq, slot int) string {
	if s.Locals[slot] == iseq.Hidden {
		return "?"
	}
	return s.Locals[slot]
}

// A role is the kind of parameter that a local is.
type role string

const (
	variable    role = "variable"
	required    role = "required"
	optional    role = "optional"
	rest        role = "rest"
	post        role = "post"
	keyword     role = "keyword"
	keywordBits role = "keyword_bits"
	keywordRest role = "keyword_rest"
	block       role = "block"
)

func roleOf(s *iseq.ISeq, slot int) role {
	switch p := &s.Params; {
	case slot < p.Lead:
		return required
	case slot < p.Lead+p.Opt():
		return optional
	case p.Has(iseq.HasRest) && slot == p.RestIndex:
		return rest
	case p.PostStart <= slot && slot < p.PostStart+p.Post:
		return post
	case p.Has(iseq.HasKwRest) && slot == p.Keywords.RestIndex:
		return keywordRest
	case p.Has(iseq.HasKw) && slot == p.Keywords.BitsIndex:
		return keywordBits
	case p.Has(iseq.HasKw) && slot < p.Keywords.BitsIndex && slot >= p.Keywords.BitsIndex-len(p.Keywords.Names):
		return keyword
	case p.Has(iseq.HasBlock) && slot == p.BlockIndex:
		return block
	}
	return variable
}

var eventNames = [...]struct {
	event iseq.Events
	name  string
}{
	{iseq.EventCall, "call"}, {iseq.EventClass, "class"}, {iseq.EventBCall, "b_call"}, {iseq.EventRescue, "rescue"},
	{iseq.EventLine, "line"}, {iseq.EventCCall, "c_call"}, {iseq.EventCReturn, "c_return"},
	{iseq.EventEnd, "end"}, {iseq.EventReturn, "return"}, {iseq.EventBReturn, "b_return"},
}

// events names an instruction's events as TracePoint does, in the order in which they happen.
func events(in *iseq.Insn) (names []string) {
	for _, e := range eventNames {
		if in.Events&e.event != 0 {
			names = append(names, e.name)
		}
	}
	return names
}

var callFlags = [...]struct {
	flag          iseq.CallFlags
	name, meaning string
}{
	{iseq.ArgsSplat, "ARGS_SPLAT", "the last positional argument is an array to spread"},
	{iseq.ArgsSplatMut, "ARGS_SPLAT_MUT", "that array is a fresh one, which the callee may keep"},
	{iseq.ArgsBlockArg, "ARGS_BLOCKARG", "a &block argument lies on top of the stack"},
	{iseq.FCall, "FCALL", "the receiver is self, so the method may be private"},
	{iseq.VCall, "VCALL", "a bare name, which might have been a variable"},
	{iseq.ArgsSimple, "ARGS_SIMPLE", "no splat, keywords or block"},
	{iseq.Super, "SUPER", "a call of super"},
	{iseq.ZSuper, "ZSUPER", "super with no list, which passes on the method's own arguments"},
	{iseq.KwArg, "KWARG", "the last arguments are keywords, whose names the call site holds"},
	{iseq.KwSplat, "KW_SPLAT", "the last argument is a hash of keywords"},
	{iseq.KwSplatMut, "KW_SPLAT_MUT", "that hash is a fresh one, which the callee may keep"},
	{iseq.Forwarding, "FORWARDING", "the arguments are those that this method got as ..."},
	{iseq.TailCall, "TAILCALL", "the call is the last thing that its frame does, and may reuse that; garv never compiles it"},
	{iseq.OptSend, "OPT_SEND", "the method was reached through send; only the VM sets it"},
}
