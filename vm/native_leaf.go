package vm

import (
	"errors"
	"slices"
	"strings"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm/internal/jit"
)

// Most calls of Go need no frames: they run no Ruby code, and do not fail. Native
// code makes such a leaf call without giving its inlined scopes real frames, and
// keeps what it knows of its variables. The function runs on a sealed frame, on
// which calling a method, warning and taking an interrupt all fail. After any
// failure the op is run again in the usual way, so a leaf must change nothing
// until it is sure to succeed.

var errNeedsFrames = errors.New("a leaf call cannot do this")

func (t *Thread) inLeaf() bool { return t.cf == t.context.sealed }

// leaves lists the methods that are leaves when given no block, by their owner.
// They touch $~ only if a String or Symbol is given a Regexp.
var leaves = map[string]string{
	"Integer": everyMethod, "Float": everyMethod, "Comparable": everyMethod, "Math": everyMethod, "NilClass": everyMethod,
	"TrueClass": everyMethod, "FalseClass": everyMethod, "Range": everyMethod, "Rational": everyMethod, "Complex": everyMethod,
	"Numeric": "abs zero? positive? negative? integer? nonzero? finite? infinite? real? +@",
	"Kernel":  "=== class eql? frozen? instance_of? is_a? kind_of? nil? instance_variable_get instance_variable_defined?",
	"Module":  "=== == < <= > >= name",
	"Symbol":  "<=> == [] empty? end_with? length name size start_with? to_s to_sym id2name",
	"String": "* + +@ <=> == === [] []= << ascii_only? b bytes bytesize byteslice capitalize center chars chomp chop chr codepoints " +
		"count delete_prefix delete_suffix downcase dup empty? encoding end_with? eql? freeze getbyte hash hex include? index inspect intern " +
		"length ljust lstrip ord reverse rindex rjust rstrip setbyte size slice split start_with? strip to_f to_i to_s to_str to_sym tr " +
		"unpack unpack1 upcase valid_encoding?",
	"Array": "& * + - <=> == [] []= << append at clear compact concat count delete_at dig drop empty? fetch first flatten freeze hash include? index " +
		"find_index insert join last length max min minmax pop prepend push reverse reverse! rotate rotate! shift size slice slice! " +
		"sort sum take transpose uniq unshift values_at zip |",
	"Hash":          "[] []= delete dig empty? fetch has_key? include? key? keys length member? size store to_a values",
	"Set":           "<< === add add? delete empty? include? length member? size",
	"Struct":        "== [] []= deconstruct to_a",
	"Regexp":        "match?",
	"MatchData":     "[] begin captures end post_match pre_match to_s",
	"Random":        "rand",
	"StringScanner": "[] check eos? getch get_byte match? matched peek pos pos= rest scan scan_until skip skip_until",
}

const everyMethod = "all"

// isLeaf reports whether the call in cache is worth trying with no frames.
func (t *Thread) isLeaf(site *callSite, cache *callCache) bool {
	if cache.target != targetCFunc || site.block != nil || site.argc > maxLeafArguments || !cache.method.Builtin {
		return false
	}
	if !cache.cfunc.leaf {
		owner, name := cache.method.Owner, cache.method.Def.OriginalName.Name()
		attached, _ := owner.Attached().AsClass()
		switch {
		case owner.IsHidden():
			cache.cfunc.leaf = site.primitive && name != "__original"
		case attached != nil:
			cache.cfunc.leaf = attached == t.builtins["Math"] || attached == t.Classes.Array && name == "new"
		case owner.HasPermanentName() && !strings.HasPrefix(name, "initialize"):
			names := leaves[owner.Name().View()]
			cache.cfunc.leaf = names == everyMethod || slices.Contains(strings.Fields(names), name)
		}
	}
	return cache.cfunc.leaf
}

const maxLeafArguments = 4

// mayBeLeaf reports whether performLeaf can be expected to do the present op.
func (c *translator) mayBeLeaf() bool {
	switch o := c.op; o.insn {
	case insns.PutString, insns.PutChilledString, insns.DupArray, insns.DupHash, insns.NewArray, insns.NewHash, insns.NewRange,
		insns.ConcatStrings, insns.Intern, insns.SplatArray, insns.PushToArray, insns.OptDupArraySend,
		insns.GetInstanceVariable, insns.SetInstanceVariable:
		return true
	}
	if fast := c.op.fast; fast != opSend && fast != opToString && fast < firstOperator {
		return false
	}
	if c.op.fast >= firstOperator && c.note.pairs&^(7*pairOf(sortObject, 0)) != 0 {
		return true
	}
	site := c.op.site()
	return slices.ContainsFunc(c.cachesFor(site, c.operand(c.op.a)), func(cache *callCache) bool { return c.t.isLeaf(site, cache) })
}

// callOut has Go run the present op, as a leaf if it can.
func (c *translator) callOut() {
	leaf := c.mayBeLeaf() && !c.note.needsFrames
	if site := c.op.site(); leaf && site != nil {
		leaf = !slices.ContainsFunc(c.cachesFor(site, c.operand(c.op.a)), func(cache *callCache) bool { return !c.t.isLeaf(site, cache) })
	}
	if leaf {
		c.define(c.callLeaf())
	} else {
		c.callGo()
	}
}

// callLeaf has performLeaf run the present op, and returns its result.
func (c *translator) callLeaf() variable {
	c.leafCalls++
	for i := range c.vars {
		c.flush(i)
		v := &c.vars[i]
		v.pointer, v.bits, v.writable = jit.NoReg, jit.NoReg, false
		v.shaped = v.shaped && c.op.fast != opSetIvar
	}
	e := c.newExit(exitLeaf)
	c.exitWith(e)
	c.publish(&e.shortCut)
	c.move(jit.In(jit.Scratch), jit.At(jit.Frame, frameScratch))
	c.pinned, c.missLabel = 0, 0
	return variable{dirty: true, pointer: resultPointer, bits: resultBits}
}

// performLeaf runs the op of e with no frames. It returns Undef if that will not do.
func (t *Thread) performLeaf(e *exit) Value {
	o, root := e.op, t.cf
	slots := root.slots
	if e.scope.caller != nil {
		slots = &root.scratch[e.scope.offset]
	}
	quick := o.code >= firstOperator
	if quick {
		if v := t.pureOperator(slots, o); !v.IsUndef() {
			return v
		}
	}
	if t.context.sealed == nil {
		t.context.sealed = newFrame(nil)
		t.context.sealed.flags = frameCFunc
	}
	t.cf = t.context.sealed
	var v Value
	var err error
	switch recv := *slot(slots, o.a); {
	case o.fast == opGeneral:
		v, err = t.leafInstruction(e.scope.code, o, slots)
	case o.fast == opGetIvar:
		v = t.getIvar(*slots, (*ivarCache)(o.data))
	case o.fast == opSetIvar:
		err = t.setIvar(*slots, (*ivarCache)(o.data), recv)
	case o.fast == opToString && isString(recv):
		v = recv
	case quick && isPlain(recv, object.KindHash) && (o.insn == insns.OptAref || o.insn == insns.OptAset):
		v, err = t.quickOperator(slots, o)
	default:
		v, err = t.leafMethod(o, slots, recv)
	}
	if t.cf = root; err != nil {
		return object.Undef
	}
	return v
}

func (t *Thread) leafMethod(o *op, slots *Value, recv Value) (Value, error) {
	site, f := (*callSite)(o.data), t.cf
	cache := site.find(t.ClassOf(recv))
	if cache == nil || cache.target != targetCFunc || !cache.cfunc.leaf || cache.cfunc.receiver != 0 && !recv.Is(cache.cfunc.receiver) {
		return object.Undef, nil
	}
	text := recv.Is(object.KindString) || recv.Is(object.KindSymbol)
	if s, ok := recv.AsString(); ok && t.Warnings&WarnDeprecated != 0 && s.Chilled() { // it would lose its mark before it warns
		return object.Undef, nil
	}
	args := f.window[1 : 1+site.argc : 1+site.argc]
	for i := range site.argc {
		if args[i] = o.argument(slots, i, site.argc); text && args[i].Kind() > object.KindClass {
			return object.Undef, nil
		}
	}
	f.window[0], f.method = recv, cache.method
	return cache.cfunc.invoke(t, recv, args)
}

func (t *Thread) leafInstruction(code *code, o *op, slots *Value) (Value, error) {
	first := *slot(slots, o.a)
	operands := (&env{slots: slots}).values(o.a, o.b)
	switch o.insn {
	case insns.OptCaseDispatch:
		return object.Int(code.indexOf(t.dispatchCase(o, first))), nil
	case insns.NewArray:
		return object.NewArray(operands...).Value(), nil
	case insns.NewHash:
		return t.newHash(operands)
	case insns.NewRange:
		return t.newRange(first, operands[1], code.iseq.Insns[o.at].A != 0)
	case insns.ConcatStrings:
		return t.concatStrings(operands)
	case insns.Intern:
		return t.internString(first)
	case insns.SplatArray:
		return t.splatArray(first, code.iseq.Insns[o.at].Literal() == true)
	case insns.PushToArray:
		return t.pushToArray(first, operands[1:])
	case insns.OptDupArraySend:
		method := t.FindMethod(t.Classes.Array, idInclude)
		if !method.Builtin || method.Owner != t.Classes.Array {
			return object.Undef, nil
		}
		return method.Def.Body.(*CFunc).invoke(t, *(*Value)(o.data), operands)
	}
	return o.newLiteral(), nil
}
