package rubyvm

import (
	"fmt"
	"strings"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A describer builds InstructionSequence#to_a, CRuby's "SimpleDataFormat", for one sequence.
type describer struct {
	t      *vm.Thread
	code   *iseq.ISeq
	labels map[int]bool
	err    *error
}

func sequenceToA(t *vm.Thread, self *sequence) (v Value, err error) {
	v = describer{t: t, err: &err}.child(self.ISeq)
	return v, err
}

func (d describer) child(code *iseq.ISeq) Value {
	if code == nil {
		return object.Nil
	}
	d.code, d.labels = code, map[int]bool{}
	place, number := code.Range, object.Int
	misc := table("arg_size", number(code.Params.Size), "local_size", number(len(code.Locals)), "stack_max", number(code.StackMax),
		"code_location", list(number(place.StartLine), number(place.StartColumn), number(place.EndLine), number(place.EndColumn)))
	realPath, _ := sequenceAbsolutePath(d.t, &sequence{ISeq: code})
	return list(object.Str("YARVInstructionSequence/SimpleDataFormat"), number(4), number(0), number(1), misc.Value(),
		object.Str(code.Label), object.Str(code.Path), realPath, number(code.FirstLine), symbol(code.Type.String()),
		d.locals(), d.params(), d.catchTable(), d.body())
}

func (d describer) label(index int) Value {
	d.labels[index] = true
	return symbol(fmt.Sprint("label_", d.code.PC(index)))
}

func (d describer) literal(literal iseq.Literal) Value {
	v, err := d.t.Literal(literal)
	if err != nil {
		*d.err = err
	}
	return v
}

func (d describer) locals() Value {
	locals := object.NewArray()
	for i, name := range d.code.Locals {
		if name == iseq.Hidden {
			locals.Push(object.Int(len(d.code.Locals) - i + 1))
		} else {
			locals.Push(symbol(name))
		}
	}
	return locals.Value()
}

func (d describer) params() Value {
	params, hash := &d.code.Params, table()
	set := func(flag iseq.ParamFlags, name string, v Value) {
		if params.Has(flag) {
			hash.SetKeyword(object.Intern(name), v)
		}
	}
	entries := object.NewArray()
	for _, entry := range params.OptEntries {
		entries.Push(d.label(entry))
	}
	set(iseq.HasOpt, "opt", entries.Value())
	set(iseq.HasLead, "lead_num", object.Int(params.Lead))
	set(iseq.HasPost, "post_num", object.Int(params.Post))
	set(iseq.HasPost, "post_start", object.Int(params.PostStart))
	set(iseq.HasRest, "rest_start", object.Int(params.RestIndex))
	set(iseq.HasBlock, "block_start", object.Int(params.BlockIndex))
	if keywords := params.Keywords; keywords != nil {
		rows := object.NewArray()
		for i, name := range keywords.Names {
			if i < keywords.Required {
				rows.Push(symbol(name))
			} else if v := d.literal(keywords.Defaults[i-keywords.Required]); v.IsUndef() {
				rows.Push(list(symbol(name)))
			} else {
				rows.Push(list(symbol(name), v))
			}
		}
		set(iseq.HasKw, "kwbits", object.Int(keywords.BitsIndex))
		set(iseq.HasKw, "keyword", rows.Value())
		set(iseq.HasKwRest, "kwrest", object.Int(keywords.RestIndex))
	}
	set(iseq.AmbiguousParam0, "ambiguous_param0", object.True)
	set(iseq.UseBlock, "use_block", object.True)
	return hash.Value()
}

func (d describer) catchTable() Value {
	entries := object.NewArray()
	for _, e := range d.code.Catch {
		entries.Push(list(symbol(e.Type.String()), d.child(e.ISeq), d.label(e.Start), d.label(e.End), d.label(e.Cont), object.Int(e.SP)))
	}
	return entries.Value()
}

func (d describer) body() Value {
	rows := make([]Value, len(d.code.Insns))
	for i := range rows { // first, since that finds the labels
		rows[i] = d.instruction(&d.code.Insns[i])
	}
	body, line := object.NewArray(), int32(0)
	for i, in := range d.code.Insns {
		if d.labels[i] {
			body.Push(d.label(i))
		}
		if in.Line != line {
			line = in.Line
			body.Push(object.Int(int(line)))
		}
		for _, event := range insnEvents {
			if vm.Events(in.Events)&event != 0 {
				body.Push(symbol("RUBY_EVENT_" + strings.ToUpper(eventNames[event])))
			}
		}
		body.Push(rows[i])
	}
	return body.Value()
}

func (d describer) instruction(in *iseq.Insn) Value {
	row := object.NewArray(symbol(in.Op.String()))
	for _, operand := range in.Operands() {
		row.Push(d.operand(in, operand))
	}
	return row.Value()
}

func (d describer) operand(in *iseq.Insn, operand iseq.Operand) Value {
	items := object.NewArray()
	switch operand.Kind {
	case insns.Local:
		return object.Int(d.code.Up(in.Level()).EPOffset(operand.Int))
	case insns.Target:
		return d.label(operand.Int)
	case insns.Name:
		return symbol(in.Name())
	case insns.Literal:
		return d.literal(operand.Ref)
	case insns.Child:
		return d.child(in.Child())
	case insns.Call:
		call, _ := operand.Ref.(*iseq.CallInfo)
		return describeCall(call)
	case insns.Cases:
		for _, c := range in.Cases() {
			items.Concat([]Value{d.literal(c.Key), d.label(c.Target)})
		}
	case insns.Path:
		for _, name := range in.Path() {
			items.Push(symbol(name))
		}
	default:
		return object.Int(operand.Int)
	}
	return items.Value()
}

func describeCall(call *iseq.CallInfo) Value {
	name := object.Nil
	if call.Name != "" {
		name = symbol(call.Name)
	}
	hash := table("mid", name, "flag", object.Int(int(call.Flags)))
	if call.Has(iseq.KwArg) {
		names := object.NewArray()
		for _, keyword := range call.Keywords {
			names.Push(symbol(keyword))
		}
		hash.SetKeyword(object.Intern("kw_arg"), names.Value())
	}
	hash.SetKeyword(object.Intern("orig_argc"), object.Int(call.Argc-len(call.Keywords)))
	return hash.Value()
}
