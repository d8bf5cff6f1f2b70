package vm

import (
	"errors"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/object"
)

// Most calls of Go need no frames: they run no Ruby code, and do not fail. Native
// code makes such a leaf call without giving its inlined scopes real frames, and
// keeps what it knows of its variables. The function runs on a sealed frame, on
// which calling a method, warning and taking an interrupt all fail. After any
// failure the op is run again in the usual way, so a leaf must change nothing
// until it is sure to succeed.

var errNeedsFrames = errors.New("a leaf call cannot do this")

func (t *Thread) inLeaf() bool { return t.cf == &t.sealed }

// NeedFrames is for a leaf that is about to look at its caller after all. If it fails, the call is made again.
func (t *Thread) NeedFrames() error {
	if t.inLeaf() {
		return errNeedsFrames
	}
	return nil
}

// MaxLeafArguments is how many fit in the mailbox, whose Args are the sealed frame's slots.
const MaxLeafArguments = 8

// IsLeaf reports whether the call in cache is worth trying with no frames.
func (site *CallSite) IsLeaf(cache *CallCache) bool {
	return cache.Target == TargetCFunc && cache.CFunc.leaf && site.Block == nil && site.Argc <= MaxLeafArguments
}

// A Leaf is a call for which native code has looked the method up, and counted the arguments.
type Leaf struct {
	Method *object.Callable // nil for an instruction
	CFunc  *CFunc
	Argc   int32
}

// Instructions that take their operands as the arguments of a leaf call.
var (
	LeafConcatStrings = Ranged(1, Unlimited, func(t *Thread, _ Value, parts []Value) (Value, error) { return t.concatStrings(parts) })
	LeafNewHash       = Ranged(0, Unlimited, func(t *Thread, _ Value, pairs []Value) (Value, error) { return t.newHash(pairs) })
	LeafDup           = Fixed1(func(_ *Thread, _, literal Value) (Value, error) { return dupLiteral(literal), nil })
)

// CallLeaf makes a call whose receiver and arguments are in the mailbox. It returns Undef if that needs frames.
func (t *Thread) CallLeaf(leaf *Leaf) Value {
	root, fn, recv, args := t.cf, leaf.CFunc, t.Mailbox.Args[0], t.Mailbox.Args[1:1+leaf.Argc:1+leaf.Argc]
	kind := recv.Kind()
	if fn.receiver != 0 && kind != fn.receiver {
		return object.Undef
	}
	if kind == object.KindString || kind == object.KindSymbol {
		if kind == object.KindString && t.Warnings&WarnDeprecated != 0 && asString(recv).Chilled() { // it would lose its mark before it warns
			return object.Undef
		}
		for _, arg := range args {
			if arg.Kind() > object.KindClass && !fn.anyArgument { // a Regexp, perhaps
				return object.Undef
			}
		}
	}
	t.cf, t.sealed.method = &t.sealed, leaf.Method
	v, err := fn.invoke(t, recv, args)
	t.cf = root
	if err != nil {
		return object.Undef
	}
	return v
}

// PerformLeaf runs the op o with no frames: in the current frame, or in a scope
// that is inlined there. It returns Undef if that will not do. The result of an
// opt_case_dispatch is the index of the op to go on at.
func (t *Thread) PerformLeaf(in *Inlined, o *Op) Value {
	root := t.cf
	code, slots := root.code, root.slots
	if in != nil {
		code, slots = in.Code, &root.scratch[in.Offset]
	}
	quick := o.Code >= FirstOperator
	if quick {
		if v := t.pureOperator(slots, o); !v.IsUndef() {
			return v
		}
	}
	t.cf = &t.sealed
	var v Value
	var err error
	switch recv := *slot(slots, o.A); {
	case o.Fast == OpGeneral:
		v, err = t.leafInstruction(code, o, slots)
	case o.Fast == OpGetIvar:
		v = t.getIvar(*slots, (*IvarCache)(o.Data))
	case o.Fast == OpSetIvar:
		err = t.setIvar(*slots, (*IvarCache)(o.Data), recv)
	case o.Fast == OpToString && isString(recv):
		v = recv
	case quick && isPlain(recv, object.KindHash) && (o.Insn == insns.OptAref || o.Insn == insns.OptAset):
		v, err = t.quickOperator(slots, o)
	default:
		v = t.leafMethod(o, slots, recv)
	}
	t.cf = root
	if err != nil {
		return object.Undef
	}
	return v
}

func (t *Thread) leafMethod(o *Op, slots *Value, recv Value) Value {
	site := (*CallSite)(o.Data)
	cache := site.Find(t.ClassOf(recv))
	if cache == nil || !site.IsLeaf(cache) {
		return object.Undef
	}
	t.Mailbox.Args[0] = recv
	for i := range site.Argc {
		t.Mailbox.Args[1+i] = o.argument(slots, i, site.Argc)
	}
	return t.CallLeaf(&Leaf{cache.Method, cache.CFunc, site.Argc})
}

func (t *Thread) leafInstruction(code *Code, o *Op, slots *Value) (Value, error) {
	first := *slot(slots, o.A)
	operands := (&Env{slots: slots}).values(o.A, o.B)
	switch o.Insn {
	case insns.OptCaseDispatch:
		return object.Int(code.IndexOf(t.dispatchCase(o, first))), nil
	case insns.NewArray:
		return object.NewArray(operands...).Value(), nil
	case insns.NewHash:
		return t.newHash(operands)
	case insns.NewRange:
		return t.newRange(first, operands[1], code.ISeq.Insns[o.At].A != 0)
	case insns.ConcatStrings:
		return t.concatStrings(operands)
	case insns.Intern:
		return t.internString(first)
	case insns.SplatArray:
		return t.splatArray(first, code.ISeq.Insns[o.At].Literal() == true)
	case insns.PushToArray:
		return t.pushToArray(first, operands[1:])
	case insns.OptDupArraySend:
		method := t.FindMethod(t.Classes.Array, idInclude)
		if !method.Builtin || method.Owner != t.Classes.Array {
			return object.Undef, nil
		}
		return method.Def.Body.(*CFunc).invoke(t, *(*Value)(o.Data), operands)
	}
	return o.NewLiteral(), nil
}
