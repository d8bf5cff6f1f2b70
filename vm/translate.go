package vm

import (
	"math"
	"unsafe"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// translate adds the ops for one instruction; often there are none.
func (d *decoder) translate(in *iseq.Insn) {
	top := len(d.stack) - 1
	switch in.Op {
	case insns.Nop:
	case insns.PutSelf:
		d.stack = append(d.stack, operand{})
	case insns.PutNil:
		d.pushConstant(object.Nil)
	case insns.PutObjectInt2Fix0:
		d.pushConstant(object.Int(0))
	case insns.PutObjectInt2Fix1:
		d.pushConstant(object.Int(1))
	case insns.PutObject:
		d.pushConstant(d.constantOf(in))
	case insns.GetLocal, insns.GetLocalWC0, insns.GetLocalWC1:
		if in.Level() == 0 {
			d.stack = append(d.stack, operand{slot: LocalOffset(int(in.A))})
		} else {
			d.produce(Op{Fast: OpGetOuter, A: LocalOffset(int(in.A)), B: int32(in.Level())})
		}
	case insns.SetLocal, insns.SetLocalWC0, insns.SetLocalWC1:
		if in.Level() == 0 {
			d.assign(LocalOffset(int(in.A)))
		} else {
			d.emit(Op{Fast: OpSetOuter, C: d.pop(), A: LocalOffset(int(in.A)), B: int32(in.Level())})
		}
	case insns.GetInstanceVariable:
		d.produce(Op{Fast: OpGetIvar, Data: d.ivarCache(in)})
	case insns.SetInstanceVariable:
		d.emit(Op{Fast: OpSetIvar, A: d.pop(), Dst: d.spare(), Data: d.ivarCache(in)})

	case insns.Pop:
		d.stack = d.stack[:top]
	case insns.AdjustStack:
		d.stack = d.stack[:len(d.stack)-int(in.A)]
	case insns.Dup:
		d.stack = append(d.stack, d.stack[top])
	case insns.DupN:
		d.stack = append(d.stack, d.stack[len(d.stack)-int(in.A):]...)
	case insns.TopN:
		d.stack = append(d.stack, d.stack[top-int(in.A)])
	case insns.SetN:
		d.overwrite(top-int(in.A), top)
	case insns.Swap:
		d.swap(in, top)
	case insns.OptReverse:
		if in.A > 1 {
			d.general(in)
		}

	case insns.Jump:
		d.spillAll()
		d.emitJump(Op{Fast: OpJump}, in.A)
	case insns.BranchIf:
		d.branch(OpBranchIf, in.A)
	case insns.BranchUnless:
		d.branch(OpBranchUnless, in.A)
	case insns.BranchNil:
		d.branch(OpBranchNil, in.A)
	case insns.OptCaseDispatch:
		key := d.pop()
		d.spillAll()
		d.emitJump(Op{A: key, Data: unsafe.Pointer(d.caseTable(in))}, in.A)
	case insns.OptNew:
		d.spillAll()
		d.emitJump(Op{A: d.home(top - in.Call().Argc), Data: unsafe.Pointer(d.callSite(in))}, in.A)
	case insns.Leave:
		d.emit(Op{Fast: OpLeave, A: d.pop()})

	case insns.Send, insns.SendForward, insns.OptSendWithoutBlock, insns.OptRegexpMatch2, insns.OptSucc:
		d.call(in, OpSend)
	case insns.InvokeSuper, insns.InvokeSuperForward:
		d.call(in, OpSuper)
	case insns.InvokeBlock:
		d.call(in, OpYield)
	case insns.ObjToString:
		d.call(in, OpToString)
	case insns.AnyToString:
		d.produce(Op{Fast: OpAnyToString, B: d.pop(), A: d.pop()})
	case insns.OptGetConstantPath:
		d.spillVariables()
		d.produce(Op{Fast: OpGetConstant, Data: unsafe.Pointer(d.constantCache(in))})
	default:
		if fast := operatorOps[in.Op]; fast.general != OpGeneral {
			d.operator(in, fast)
		} else {
			d.general(in)
		}
	}
}

func (d *decoder) pushConstant(v Value) { d.stack = append(d.stack, operand{slot: -1, constant: &v}) }

// spare returns a slot for a result that nothing uses.
func (d *decoder) spare() int32 { return d.home(len(d.stack)) }

func (d *decoder) ivarCache(in *iseq.Insn) unsafe.Pointer {
	return unsafe.Pointer(new(newIvarCache(d.code.symbol(in.Name()))))
}

// assign pops into a variable, if it can by having the last op write there.
func (d *decoder) assign(variable int32) {
	top := len(d.stack) - 1
	for i := range top {
		if d.stack[i].slot == variable {
			d.spill(i)
		}
	}
	if o := d.justComputed(top); o != nil {
		o.Dst, d.producer = variable, -1
	} else {
		d.emit(copyOf(d.stack[top], variable))
	}
	d.stack = d.stack[:top]
}

// overwrite copies position from of the stack over the lower position to.
func (d *decoder) overwrite(to, from int) {
	for i := to + 1; i < len(d.stack); i++ {
		if d.stack[i].slot == d.home(to) {
			d.spill(i)
		}
	}
	if d.stack[from].slot < d.home(to) {
		d.stack[to] = d.stack[from]
		return
	}
	d.emit(copyOf(d.stack[from], d.home(to)))
	d.stack[to] = operand{slot: d.home(to)}
}

// swap needs no op for the "putnil; swap" that each opt_new begins with.
func (d *decoder) swap(in *iseq.Insn, top int) {
	if d.stack[top].constant == nil {
		d.general(in)
	} else if o := d.justComputed(top - 1); o != nil {
		o.Dst = d.home(top)
		d.stack[top-1], d.stack[top] = d.stack[top], operand{slot: o.Dst}
	} else if d.stack[top-1].slot < d.home(top-1) {
		d.stack[top-1], d.stack[top] = d.stack[top], d.stack[top-1]
	} else {
		d.general(in)
	}
}

func (d *decoder) branch(fast Opcode, target int32) {
	condition := d.pop()
	d.spillAll()
	d.emitJump(Op{Fast: fast, A: condition}, target)
}

// popCall moves the receiver and arguments of a call from the stack into o.
func (d *decoder) popCall(o *Op, in *iseq.Insn) {
	switch argc := in.Call().StackArgs(); {
	case o.Form&FormImmediate != 0 || argc == 0:
	case argc == 1:
		o.B = d.pop()
	case argc == 2:
		o.C = d.pop()
		o.B = d.pop()
	default:
		o.B = d.popRow(argc)
	}
	if in.Op != insns.InvokeBlock {
		o.A = d.pop()
	}
	o.Data = unsafe.Pointer(d.callSite(in))
	d.spillVariables()
}

func (d *decoder) call(in *iseq.Insn, fast Opcode) {
	o := Op{Fast: fast}
	if in.Call().Has(IrregularArguments) {
		o.Fast = OpGeneral
		if d.code.Shared { // to_proc or to_hash could assign a variable before it is passed
			d.spillAll()
		}
	}
	d.popCall(&o, in)
	if in.Child() != nil {
		d.spillAll() // a break lands on a label
	}
	d.produce(o)
}

// operatorOp names the fast paths of an operator, for any right operand and for a small Integer.
type operatorOp struct {
	general, immediate Opcode
	tests              bool // it gives true or false
}

var operatorOps = [insns.NumOpcodes]operatorOp{
	insns.OptPlus:   {OpPlus, OpPlusInt, false},
	insns.OptMinus:  {OpMinus, OpPlusInt, false},
	insns.OptMult:   {OpMult, OpMult, false},
	insns.OptDiv:    {OpDiv, OpDiv, false},
	insns.OptMod:    {OpMod, OpMod, false},
	insns.OptAnd:    {OpAnd, OpAnd, false},
	insns.OptOr:     {OpOr, OpOr, false},
	insns.OptLtLt:   {OpShift, OpShift, false},
	insns.OptAref:   {OpAref, OpAref, false},
	insns.OptAset:   {general: OpAset},
	insns.OptLength: {general: OpLength},
	insns.OptSize:   {general: OpLength},
	insns.OptEq:     {OpEq, OpEqInt, true},
	insns.OptNeq:    {OpNeq, OpNeq, true},
	insns.OptLt:     {OpLt, OpLtInt, true},
	insns.OptLe:     {OpLe, OpLeInt, true},
	insns.OptGt:     {OpGt, OpGtInt, true},
	insns.OptGe:     {OpGe, OpGeInt, true},
	insns.OptNot:    {general: OpNot, tests: true},
	insns.OptNilP:   {general: OpNilP, tests: true},
	insns.OptEmptyP: {general: OpEmptyP, tests: true},
}

func (d *decoder) operator(in *iseq.Insn, fast operatorOp) {
	o, top := Op{Fast: fast.general}, len(d.stack)-1
	if k := d.stack[top].constant; fast.immediate != OpGeneral && k != nil && k.IsInt() && -math.MaxInt32 <= k.Int64() && k.Int64() <= math.MaxInt32 {
		o.Fast, o.Form, o.B, o.C = fast.immediate, FormImmediate, int32(k.Int()), int32(k.Int())
		d.stack = d.stack[:top]
		if in.Op == insns.OptMinus {
			o.C = -o.C // what opPlusInt adds
		}
	}
	d.popCall(&o, in)
	if next := d.insns[d.at+1].Op; fast.tests && !d.labels[d.at+1] && !d.t.recording {
		switch next {
		case insns.BranchIf:
			o.Form |= FormBranchIf
			d.spillAll()
		case insns.BranchUnless:
			o.Form |= FormBranchUnless
			d.spillAll()
		}
	}
	d.produce(o)
}

// general adds an op that step runs, with its operands in a row.
func (d *decoder) general(in *iseq.Insn) {
	pops, pushes := in.Effect()
	o := Op{B: int32(pops), Data: d.dataOf(in)}
	if pops == 1 {
		o.A = d.pop()
	} else {
		o.A = d.popRow(pops)
	}
	d.spillVariables()
	if pushes == 1 {
		d.produce(o)
		return
	}
	o.Dst = d.spare()
	d.emit(o)
	for range pushes {
		d.stack = append(d.stack, operand{slot: d.spare()})
	}
}

// dataOf prepares the operands of an instruction that step runs.
func (d *decoder) dataOf(in *iseq.Insn) unsafe.Pointer {
	switch in.Op {
	case insns.PutString, insns.PutChilledString:
		text, _ := in.Literal().(iseq.String)
		template := d.stringLiteral(in, text)
		template.CodeRange() // scanned once, for all copies
		return unsafe.Pointer(template)
	case insns.DupArray, insns.DupHash, insns.OptDupArraySend, insns.OptAryFreeze, insns.OptHashFreeze, insns.OptStrFreeze, insns.OptStrUMinus:
		return unsafe.Pointer(new(d.literal(in.Literal())))
	case insns.GetGlobal, insns.SetGlobal:
		return unsafe.Pointer(d.t.globalNamed(d.code.symbol(in.Name())))
	case insns.GetClassVariable, insns.SetClassVariable:
		return unsafe.Pointer(&CvarCache{Name: d.code.symbol(in.Name())})
	case insns.GetConstant, insns.SetConstant:
		return unsafe.Pointer(d.code.symbol(in.Name()))
	case insns.DefinedIvar:
		return unsafe.Pointer(&Question{Name: d.code.symbol(in.Name()).Value(), Answer: d.literal(in.Ref2)})
	case insns.Defined:
		return unsafe.Pointer(&Question{Name: d.literal(in.Ref), Answer: d.literal(in.Ref2)})
	case insns.DefineMethod, insns.DefineSMethod, insns.DefineClass:
		return unsafe.Pointer(d.definition(in))
	case insns.Once:
		return unsafe.Pointer(&onceCache{body: d.child(in.Child()), value: object.Undef})
	}
	return nil
}
