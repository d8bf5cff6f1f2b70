package native

import (
	"math/bits"
	"slices"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Gems pass their arguments on with *args, **options, &block and "...". Such a
// call is first made a plain one, by guards on what it has met:
//
//	f(x, *rest, **options, &block)    if rest has 2 elements, and options only the key :k:
//	                                  f(x, rest[0], rest[1], k: options[:k]), with the method's own block
//
// All else in the translator then sees only the plain call. The op's operands stay
// as they are, so the interpreter can still make the call as it was written.

// A plainCall is the present call, as the callee is to get it.
type plainCall struct {
	site  *vm.CallSite // the op's own, or one that has only KwArg of the irregular flags
	args  []int        // variables; nil for the op's own operands
	block passedBlock
}

// A passedBlock is the block of a call. The zero one is none.
type passedBlock struct {
	// from passes literal; or with no literal it is the root, which passes the block that it was given.
	from    *scope
	literal *vm.Code
	// address, if not 0, is a variable that has the address of a Block, or 0, as a number.
	address int
}

const (
	longestSpread = 6 // more elements than this count as unusualSpread
	unusualSpread = 1 << 7
	mostSpreads   = 3 // the numbers of elements that one call is translated for
	mostKeyLists  = 3 // and the lists of keys
)

// addKeyList notes the keys that **v passes, and reports whether the call can be made plain for them.
func (n *note) addKeyList(v Value) bool {
	keywords, isHash := v.AsHash()
	if !isHash && !v.IsNil() || keywords.Len() > object.SmallHash {
		return false
	}
	var names []*object.Symbol
	if isHash {
		for key := range keywords.All() {
			name, ok := key.AsSymbol()
			if !ok {
				return false
			}
			names = append(names, name)
		}
	}
	lists := &n.room().keyLists
	known := slices.ContainsFunc(*lists, func(list []*object.Symbol) bool { return slices.Equal(list, names) })
	if known || len(*lists) == mostKeyLists {
		return known
	}
	*lists = append(*lists, names)
	return true
}

// spreadOf returns the bit for spreads that stands for the operands of the call o.
func (n *note) spreadOf(f *vm.Frame, o *vm.Op, site *vm.CallSite) uint8 {
	last, length := site.Argc-1, 0
	if site.Flags&iseq.ArgsBlockArg != 0 {
		last--
	}
	if site.Flags&iseq.KwSplat != 0 {
		if !n.addKeyList(f.Argument(o, last)) {
			return unusualSpread
		}
		last--
	}
	if site.Flags&iseq.Forwarding != 0 {
		length = vm.CountForwarded(f.Argument(o, last))
	} else if site.Flags&iseq.ArgsSplat != 0 {
		length = -1
		if array, ok := f.Argument(o, last-int32(len(site.Keywords))).AsArray(); ok {
			length = array.Len()
		}
	}
	if length < 0 || length > longestSpread {
		return unusualSpread
	}
	return 1 << length
}

// operandsOfCall returns the variables of the present call's arguments.
func (c *translator) operandsOfCall() []int {
	args := make([]int, c.site.Argc)
	for i := range args {
		args[i] = c.argument(int32(i))
	}
	return args
}

// restate makes the present call one of name with args. The last are the values of its keywords.
func (c *translator) restate(name *object.Symbol, flags iseq.CallFlags, args []int) {
	c.site = &vm.CallSite{Name: name, Argc: int32(len(args)), Flags: flags, Keywords: c.site.Keywords, Block: c.block.literal}
	c.args = args
}

// plainly translates the present call by way of call, once for each plain form that it has had.
func (c *translator) plainly(call func()) {
	flags, args := c.site.Flags, c.operandsOfCall()
	pop := func() (last int) {
		last, args = args[len(args)-1], args[:len(args)-1]
		return last
	}
	lengths := c.note.spreads &^ unusualSpread
	if flags&spreads != 0 && (lengths == 0 || flags&iseq.Forwarding != 0 && flags&(iseq.ArgsSplat|iseq.KwSplat|iseq.KwArg) != 0) ||
		flags&iseq.ArgsBlockArg != 0 && c.note.oddBlock {
		c.callGo()
		return
	}
	switch {
	case flags&iseq.ArgsBlockArg != 0:
		c.block = c.blockArgument(pop())
	case flags&(iseq.Forwarding|iseq.Super) != 0 && c.site.Block == nil:
		c.block = c.ownBlock()
	}
	// Where some calls have had no plain form, Go makes those. Elsewhere they are news to the profile.
	other := c.miss
	if c.note.spreads&unusualSpread != 0 || bits.OnesCount8(lengths) > mostSpreads {
		other = c.detour
	}
	if flags&iseq.KwSplat == 0 {
		c.spreadList(args, other, call)
		return
	}
	options := pop()
	for _, names := range c.note.met().keyLists {
		c.pinned = 0
		c.loadPointer(options)
		c.alternative(func(otherwise ir.Label) {
			c.checkKeys(options, names, otherwise)
			site := *c.site
			site.Keywords = names
			if names != nil {
				site.Flags |= iseq.KwArg
			}
			c.site = &site
			c.spreadList(slices.Concat(args, c.valuesOf(options, len(names))), other, call)
		})
	}
	c.jump(other())
	c.endPath()
}

// spreadList is the rest of plainly, for a call whose keywords are settled. It leaves for other with any list that it has not met.
func (c *translator) spreadList(args []int, other func() ir.Label, call func()) {
	flags, lengths := c.site.Flags, c.note.spreads&^unusualSpread
	plain := flags &^ (vm.IrregularArguments &^ iseq.KwArg)
	if flags&(iseq.ArgsSplat|iseq.Forwarding) == 0 {
		c.restate(c.site.Name, plain, args)
		call()
		return
	}
	at := len(args) - 1 - len(c.site.Keywords)
	list := c.checkList(args[at], other)
	for i := 1; lengths != 0; i++ {
		n := bits.TrailingZeros8(lengths)
		lengths &= lengths - 1
		spread := func(otherwise ir.Label) {
			c.branch(ir.At(c.loadPointer(args[at]), list+object.SliceLen), ir.NotEqual, ir.Imm(int64(n)), otherwise)
			elements := c.spread(args[at], list, n)
			if n > 0 && flags&(iseq.KwSplat|iseq.KwArg|iseq.Forwarding) == 0 {
				c.checkUnflagged(elements[n-1], other)
			}
			c.restate(c.site.Name, plain, slices.Concat(args[:at], elements, args[at+1:]))
			call()
		}
		if lengths == 0 || i == mostSpreads {
			c.loadPointer(args[at]) // no register may change hands once the label is made
			spread(other())
			return
		}
		c.loadPointer(args[at])
		c.alternative(spread)
	}
}

// spreads are the flags of a call that has a number of arguments which varies.
const spreads = iseq.ArgsSplat | iseq.KwSplat | iseq.Forwarding

// checkKeys jumps to fail unless **i passes just those names, in that order.
func (c *translator) checkKeys(i int, names []*object.Symbol, fail ir.Label) {
	header, given, done := c.loadPointer(i), c.newLabel(), c.newLabel()
	if names == nil {
		c.branch(ir.In(header), ir.NotEqual, ir.Imm(0), given)
		c.branch(c.bitsOf(i), ir.Equal, ir.Imm(0), done)
	}
	c.branch(ir.In(header), ir.Equal, ir.Imm(0), fail)
	c.mark(given)
	c.branch(ir.At(header, object.HeaderKind).Narrow(1), ir.NotEqual, ir.Imm(int64(object.KindHash)), fail)
	c.branch(ir.At(header, object.HashLive).Narrow(4), ir.NotEqual, ir.Imm(int64(len(names))), fail)
	if names != nil {
		c.branch(ir.At(header, object.HashByIdentity).Narrow(1), ir.NotEqual, ir.Imm(0), fail)
		c.move(ir.In(ir.Temp), ir.At(header, object.HashEntries))
	}
	for at, name := range names {
		c.branch(ir.At(ir.Temp, object.EntryKey).Plus(int64(at)*object.EntrySize), ir.NotEqual, keep(c, name), fail)
	}
	c.mark(done)
}

// valuesOf returns new variables for the first n values of the Hash in variable i.
func (c *translator) valuesOf(i, n int) []int {
	return c.takeApart(i, object.HashEntries, n, func(at int64) int64 { return at*object.EntrySize + int64(object.EntryValue) })
}

// checkList leaves for other unless variable i is an Array, or a "..." with no keywords.
// It returns the offset of the address of its elements, which their number follows.
func (c *translator) checkList(i int, other func() ir.Label) uintptr {
	header := c.hold(i)
	if c.site.Flags&iseq.Forwarding == 0 {
		if c.classOf(i) != c.t.Classes.Array {
			c.testSort(i, sortArray, other())
		}
		return object.ArrayData
	}
	fail := other()
	c.branch(ir.At(header, vm.ForwardedKeywords), ir.NotEqual, ir.Imm(0), fail)
	c.branch(ir.At(header, vm.ForwardedKwSplat).Narrow(1), ir.NotEqual, ir.Imm(0), fail)
	return vm.ForwardedArgs
}

// spread returns new variables for the first n elements of such a list.
func (c *translator) spread(i int, list uintptr, n int) []int {
	return c.takeApart(i, list, n, func(at int64) int64 { return at * int64(vm.ValueSize) })
}

func (c *translator) takeApart(i int, list uintptr, n int, offset func(at int64) int64) (elements []int) {
	for at := range int64(n) {
		c.pinned = 0
		c.move(ir.In(ir.Temp), ir.At(c.loadPointer(i), list))
		elements = append(elements, c.temporary(c.loaded(ir.At(ir.Temp, 0).Plus(offset(at)))))
	}
	c.pinned = 0
	return elements
}

// checkUnflagged leaves for other if variable i is a Hash that ruby2_keywords has collected.
func (c *translator) checkUnflagged(i int, other func() ir.Label) {
	header, falsy := c.loadPointer(i), c.newLabel()
	fail := other()
	c.branch(ir.In(header), ir.Equal, ir.Imm(0), falsy)
	c.branch(ir.At(header, object.HeaderFlags).Narrow(1), ir.AnyBits, ir.Imm(object.MaskKeywords), fail)
	c.mark(falsy)
}

// ownBlock returns the block of the method that the present scope is part of.
func (c *translator) ownBlock() passedBlock {
	switch owner := c.scope.methodScope(); {
	case owner.caller != nil:
		return owner.block
	case owner.code.ISeq.Type == iseq.Method:
		return passedBlock{from: owner}
	}
	env := c.fresh(ir.In(ir.Frame), false)
	c.toOutermost(env.Reg)
	c.move(env, ir.At(env.Reg, vm.EnvBlock))
	return passedBlock{address: c.temporary(number(env))}
}

// blockArgument returns the block that &i passes. It misses unless that is nil, a Proc, or the method's own block.
func (c *translator) blockArgument(i int) passedBlock {
	if v := &c.vars[i]; v.form == formConstant && v.value.IsNil() {
		return passedBlock{}
	} else if v.form == formConstant && *v.value == c.t.BlockProxy() {
		return c.ownBlock()
	}
	header := c.loadPointer(i)
	block := c.fresh(ir.In(header), false)
	fail, given, done := c.miss(), c.newLabel(), c.newLabel()
	c.branch(block, ir.NotEqual, ir.Imm(0), given)
	c.branch(c.bitsOf(i), ir.NotEqual, ir.Imm(0), fail)
	c.jump(done)
	c.mark(given)
	if c.scope.methodScope().caller == nil {
		proc := c.newLabel()
		c.branch(block, ir.NotEqual, keep(c, c.t.BlockProxy().Header()), proc)
		c.move(block, ir.In(ir.Frame))
		c.toOutermost(block.Reg)
		c.move(block, ir.At(block.Reg, vm.EnvBlock))
		c.jump(done)
		c.mark(proc)
	}
	c.branch(ir.At(header, object.HeaderKind).Narrow(1), ir.NotEqual, ir.Imm(int64(vm.ProcKind())), fail)
	c.emit(ir.Add, block, ir.Imm(int64(vm.ProcBlock)))
	c.mark(done)
	c.pinned = 0
	return passedBlock{address: c.temporary(number(block))}
}

// blockParameter translates getblockparam and getblockparamproxy. Only making a Proc is left to Go.
func (c *translator) blockParameter(in *iseq.Insn) {
	s, level, code := c.scope, in.B, c.scope.code.ISeq
	for ; level > 0 && s.outer != nil; level-- {
		s = s.outer
	}
	variable, proxy := vm.LocalOffset(int(in.A)), in.Op == insns.GetBlockParamProxy
	// What is only passed on need not be looked at: the proxy stands for any block, or none.
	next := code.Insns[c.op.At+1].Call()
	passedOn := proxy && next != nil && next.Has(iseq.ArgsBlockArg)
	switch {
	case code.Up(int(in.B)).Type != iseq.Method: // a block's is an ordinary variable
		c.outerVariable(&vm.Op{Fast: vm.OpGetOuter, A: variable, B: in.B})
	case s.caller != nil && s.block.from == nil:
		c.define(c.constant(object.Nil))
	case s.caller != nil && (passedOn || proxy && s.block.literal != nil):
		c.define(c.constant(c.t.BlockProxy()))
	case s.caller != nil && s.block.literal != nil:
		c.callGo()
	case s.caller != nil:
		c.blockValue(c.fresh(ir.At(ir.Frame, vm.EnvBlock), false), proxy)
	default:
		env, live := c.fresh(ir.In(ir.Frame), false), c.newLabel()
		for range level {
			c.move(env, ir.At(env.Reg, vm.EnvParent))
		}
		c.branch(ir.At(env.Reg, vm.EnvMoved), ir.Equal, ir.Imm(0), live)
		c.move(env, ir.At(env.Reg, vm.EnvMoved))
		c.mark(live)
		flags, set := ir.At(env.Reg, vm.EnvFlags).Narrow(4), ir.Imm(int64(vm.FlagBlockSet))
		if passedOn && !c.note.unpredictable {
			c.guard(flags, ir.NoBits, set)
			c.define(c.constant(c.t.BlockProxy()))
			return
		}
		c.alternative(func(unset ir.Label) {
			c.branch(flags, ir.NoBits, set, unset)
			c.outerVariable(&vm.Op{Fast: vm.OpGetOuter, A: variable, B: in.B})
		})
		c.move(env, ir.At(env.Reg, vm.EnvBlock))
		c.blockValue(env, proxy)
	}
}

// blockValue gives the op nil, or the Proc that a block is part of. For any other block, it gives the proxy if it may.
func (c *translator) blockValue(block ir.Operand, proxy bool) {
	c.alternative(func(given ir.Label) {
		c.branch(block, ir.NotEqual, ir.Imm(0), given)
		c.define(c.constant(object.Nil))
	})
	c.move(block, ir.At(block.Reg, vm.BlockProc))
	c.alternative(func(literal ir.Label) {
		c.branch(block, ir.Equal, ir.Imm(0), literal)
		c.define(newObject(block.Reg, nil))
	})
	if proxy {
		c.define(c.constant(c.t.BlockProxy()))
	} else {
		c.callGo()
	}
}
