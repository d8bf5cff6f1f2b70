package listing

import (
	"fmt"
	"strings"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

var newArrayMethods = map[int32]string{iseq.NewArrayMax: "max", iseq.NewArrayMin: "min", iseq.NewArrayHash: "hash"}

// rewrite emits what Ruby 2.1 had for instruction i.
func (c *classic) rewrite(i int) {
	s, in := c.s, &c.s.Insns[i]
	switch name := in.Op.String(); in.Op {
	case insns.Nop:
		if in.Events == 0 { // otherwise it is there to carry them
			c.emit(name)
		}
	case insns.GetLocal, insns.SetLocal:
		c.emit(name, oldSlot(s.Up(in.Level()), int(in.A)), in.Level())
	case insns.GetLocalWC0, insns.GetLocalWC1, insns.GetBlockParam, insns.GetBlockParamProxy:
		c.local("getlocal", in)
	case insns.SetLocalWC0, insns.SetLocalWC1, insns.SetBlockParam:
		c.local("setlocal", in)
	case insns.GetInstanceVariable, insns.SetInstanceVariable:
		c.emit(name, c.symbol(in.Name()), c.newCache())
	case insns.GetClassVariable, insns.SetClassVariable, insns.GetConstant:
		c.emit(name, c.symbol(in.Name()))
	case insns.GetGlobal, insns.SetGlobal:
		c.emit(name, in.Name())
	case insns.OptGetConstantPath:
		c.constantPath(in.Path(), target(i+1))
	case insns.PutObject:
		if !c.follows(i, insns.GetConstant) { // the flag that getconstant now pops
			c.emit(name, inspect(in.Literal()))
		}
	case insns.PutObjectInt2Fix0:
		c.emit("putobject_OP_INT2FIX_O_0_C_")
	case insns.PutObjectInt2Fix1:
		c.emit("putobject_OP_INT2FIX_O_1_C_")
	case insns.PutChilledString:
		c.emit("putstring", inspect(in.Literal()))
	case insns.Dup:
		if c.follows(i, insns.ObjToString, insns.AnyToString) {
			c.emit("tostring")
			c.omitted[i+1], c.omitted[i+2] = true, true
		} else {
			c.emit(name)
		}
	case insns.Intern:
		c.send("intern", 0)
	case insns.ConcatToArray:
		c.emit("concatarray")
	case insns.PushToArray:
		c.emit("newarray", in.A)
		c.emit("concatarray")
	case insns.DupHash:
		c.hash(in.Literal())
	case insns.DefinedIvar:
		c.emit("putnil")
		c.emit("defined", "instance-variable", c.symbol(in.Name()), in.Ref2 != true)
	case insns.Defined:
		kind, others, _ := strings.Cut(operands(s, i), ", ")
		c.emit(name, kind, others[:strings.LastIndex(others, ", ")], in.Ref2 != true)
	case insns.DefineMethod:
		c.emit("putspecialobject", iseq.SpecialVMCore)
		c.emit("putspecialobject", iseq.SpecialCBase)
		c.define(i, "core#define_method")
	case insns.DefineSMethod:
		c.helperUnderTop(i)
		c.define(i, "core#define_singleton_method")
	case insns.Send, insns.InvokeSuper, insns.InvokeBlock:
		c.emit(name, c.callInfo(in.Call(), in.Child()))
	case insns.OptSendWithoutBlock, insns.OptAnd, insns.OptOr, insns.OptNilP:
		c.emit("opt_send_simple", c.callInfo(in.Call(), nil))
	case insns.OptRegexpMatch2:
		c.emit(name)
	case insns.OptStrFreeze:
		c.emit(name, inspect(in.Literal()))
	case insns.OptStrUMinus:
		c.emit("putstring", inspect(in.Literal()))
		c.send("-@", 0)
	case insns.OptAryFreeze:
		c.emit("duparray", inspect(in.Literal()))
		c.send("freeze", 0)
	case insns.OptHashFreeze:
		c.hash(in.Literal())
		c.send("freeze", 0)
	case insns.OptNewArraySend:
		if method, ok := newArrayMethods[in.B]; ok {
			c.emit("newarray", in.A)
			c.send(method, 0)
		} else {
			c.modern[name] = true
			c.keep(in)
		}
	case insns.BranchNil, insns.CheckKeyword, insns.CheckType, insns.SplatKw, insns.PushToArrayKwSplat, insns.OptReverse,
		insns.SendForward, insns.InvokeSuperForward, insns.OptNew, insns.OptDupArraySend, insns.ObjToString, insns.AnyToString:
		c.modern[name] = true
		c.keep(in)
	default:
		c.keep(in)
	}
}

// keep emits an instruction under its present name, with operands in the old style.
func (c *classic) keep(in *iseq.Insn) {
	var operands []any
	for _, operand := range in.Operands() {
		var old any = operand.Int
		switch operand.Kind {
		case insns.Local:
			old = oldSlot(c.s, operand.Int)
		case insns.Target:
			old = target(operand.Int)
		case insns.Cache:
			old = c.newCache()
		case insns.Name:
			old = c.symbol(in.Name())
		case insns.Literal:
			old = inspect(operand.Ref)
		case insns.Call:
			old = c.callInfo(operand.Ref.(*iseq.CallInfo), nil)
		case insns.Cases:
			old = "<cdhash>"
		case insns.Child:
			if old = "nil"; in.Child() != nil {
				old = oldLabel(in.Child())
			}
		}
		operands = append(operands, old)
	}
	c.emit(in.Op.String(), operands...)
}

// follows reports whether ops come right after instruction i.
func (c *classic) follows(i int, ops ...insns.Opcode) bool {
	for n, op := range ops {
		if i+1+n >= len(c.s.Insns) || c.s.Insns[i+1+n].Op != op {
			return false
		}
	}
	return true
}

func (c *classic) symbol(name string) string {
	return inspect(iseq.Symbol{Name: name, Encoding: c.s.Encoding})
}

func (c *classic) newCache() string {
	c.caches++
	return fmt.Sprintf("<is:%d>", c.caches-1)
}

func (c *classic) local(name string, in *iseq.Insn) {
	if slot := oldSlot(c.s.Up(in.Level()), int(in.A)); in.Level() < 2 {
		c.emit(fmt.Sprint(name, "_OP__WC__", in.Level()), slot)
	} else {
		c.emit(name, slot, in.Level())
	}
}

func (c *classic) constantPath(path iseq.ConstPath, end target) {
	cache := c.newCache()
	c.emit("getinlinecache", end, cache)
	for _, name := range path {
		if name == "" {
			c.emit("pop")
			c.emit("putobject", "Object")
		} else {
			c.emit("getconstant", c.symbol(name))
		}
	}
	c.emit("setinlinecache", cache)
}

func (c *classic) hash(literal iseq.Literal) {
	pairs, _ := literal.(iseq.Hash)
	if len(pairs) == 0 {
		c.emit("newhash", 0)
		return
	}
	var flat iseq.Array
	for _, pair := range pairs {
		flat = append(flat, pair.Key, pair.Value)
	}
	c.emit("putspecialobject", iseq.SpecialVMCore)
	c.emit("putobject", inspect(flat))
	c.send("core#hash_from_ary", 1)
}

// helperUnderTop puts the VM's helper object under the object that a singleton method is defined on.
func (c *classic) helperUnderTop(i int) {
	if i == 0 || c.s.Insns[i-1].Op != insns.PutSelf {
		c.emit("putspecialobject", iseq.SpecialVMCore)
		c.emit("swap")
		return
	}
	c.code, c.size = c.code[:len(c.code)-1], c.size-1
	c.emit("putspecialobject", iseq.SpecialVMCore)
	c.emit("putself")
}

// define ends a def. The call gives the method's name, which is now pushed apart, and only if it is wanted.
func (c *classic) define(i int, helper string) {
	in := &c.s.Insns[i]
	c.emit("putobject", c.symbol(in.Name()))
	c.emit("putiseq", oldLabel(in.Child()))
	c.send(helper, 3)
	if c.follows(i, insns.PutObject) && c.s.Insns[i+1].Span == in.Span {
		c.omitted[i+1] = true
	} else {
		c.emit("pop")
	}
}

func (c *classic) send(name string, argc int) {
	c.emit("opt_send_simple", c.callInfo(&iseq.CallInfo{Name: name, Argc: argc}, nil))
}

func (c *classic) callInfo(call *iseq.CallInfo, block *iseq.ISeq) string {
	var parts, flags []string
	if call.Name != "" {
		parts = append(parts, "mid:"+call.Name)
	}
	parts = append(parts, fmt.Sprint("argc:", call.Argc))
	if call.Has(iseq.KwArg) {
		parts = append(parts, "kw:["+strings.Join(call.Keywords, ",")+"]")
	}
	if block != nil {
		parts = append(parts, "block:"+oldLabel(block))
	}
	for _, f := range callFlags {
		if call.Has(f.flag &^ (iseq.ArgsSimple | iseq.ArgsSplatMut | iseq.KwSplatMut | iseq.ZSuper)) {
			flags = append(flags, f.name)
		}
		if call.Has(f.flag & (iseq.KwArg | iseq.KwSplat | iseq.Forwarding)) {
			c.modern[f.name] = true
		}
	}
	if block == nil && !call.Has(iseq.ArgsSplat|iseq.ArgsBlockArg) {
		flags = append(flags, "ARGS_SKIP")
	}
	if flags != nil {
		parts = append(parts, strings.Join(flags, "|"))
	}
	return "<callinfo!" + strings.Join(parts, ", ") + ">"
}

// omitNewFastPaths leaves only the plain call of each
//
//	putnil; swap; ARGUMENTS; opt_new; send initialize; jump; send new; swap; pop
func (c *classic) omitNewFastPaths() {
	var open []int // each putnil whose opt_new is still to come
	for i := range c.s.Insns {
		in := &c.s.Insns[i]
		if in.Op == insns.PutNil && c.follows(i, insns.Swap) {
			open = append(open, i)
		}
		for in.Op == insns.OptNew && len(open) > 0 {
			start, plain := open[len(open)-1], int(in.A)
			if open = open[:len(open)-1]; c.s.Insns[start].Span != in.Span {
				continue
			}
			if plain == i+3 && c.follows(plain, insns.Swap, insns.Pop) {
				for _, at := range []int{start, start + 1, i, i + 1, i + 2, plain + 1, plain + 2} {
					c.omitted[at] = true
				}
			}
			break
		}
	}
}
