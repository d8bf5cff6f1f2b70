package iseq

import (
	"errors"
	"fmt"
	"slices"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/text/quote"
)

func (s *ISeq) verifyInsn(i int) error {
	in := &s.Insns[i]
	if in.Op >= insns.NumOpcodes || i == 0 && in.PC != 0 || i > 0 && int(in.PC-s.Insns[i-1].PC) != s.Insns[i-1].Op.Len() {
		return errors.New("bad opcode or address")
	}
	for position, operand := range in.Operands() {
		if err := s.verifyOperand(i, position, operand); err != nil {
			return fmt.Errorf("%s: %w", in.Op, err)
		}
	}
	if in.Span.Start < 0 || in.Span.End < in.Span.Start {
		return errors.New("the span of source ends before it starts")
	}
	return s.verifyEvents(in)
}

// verifyEvents keeps an event to where a hook can find its value.
func (s *ISeq) verifyEvents(in *Insn) error {
	switch has := func(events Events) bool { return in.Events&events != 0 }; {
	case has(EventReturn|EventBReturn) && in.Op != insns.Leave:
		return errors.New("only leave has the events Re and Br")
	case has(EventCall) && s.Type != Method:
		return errors.New("only a method has the event Ca")
	case has(EventBCall) && s.Type != Block:
		return errors.New("only a block has the event Bc")
	case has(EventRescue) && s.Type != Rescue:
		return errors.New("only a rescue clause has the event Rs")
	}
	return nil
}

// unless returns an error if ok is false.
func unless(ok bool, message string) error {
	if ok {
		return nil
	}
	return errors.New(message)
}

func (s *ISeq) verifyOperand(i, position int, operand Operand) error {
	in, caches := &s.Insns[i], s.Caches.Ivars+s.Caches.Cvars+s.Caches.Onces+s.Caches.Constants
	switch n := operand.Int; operand.Kind {
	case insns.Local:
		return s.verifyLocal(i)
	case insns.Level:
		return unless(within(n, maxOperand), "the level is out of range")
	case insns.Count:
		return verifyCount(in, n)
	case insns.Number:
		if !validNumber(in.Op, n) {
			return fmt.Errorf("%d means nothing here", n)
		}
		return nil
	case insns.Target:
		return s.verifyTarget(i, n)
	case insns.Cache:
		return unless(within(n, caches), "there is no cache of that number")
	case insns.Name:
		name, _ := operand.Ref.(string)
		return s.verifyName(in, name)
	case insns.Literal:
		return verifyLiteral(in, position, operand.Ref)
	case insns.Call:
		call, _ := operand.Ref.(*CallInfo)
		return verifyCall(in, position, call)
	case insns.Child:
		return verifyChild(in, operand.Ref)
	case insns.Cases:
		return s.verifyCases(i)
	case insns.Path:
		path := in.Path()
		if len(path) > 1 && path[0] == "" {
			path = path[1:]
		}
		isOther := func(name string) bool { return quote.Classify(name, s.charset()) != quote.Constant }
		if len(path) == 0 || slices.ContainsFunc(path, isOther) {
			return errors.New("each part of the path must be the name of a constant")
		}
		return unless(within(int(in.A), caches), "there is no cache of that number")
	}
	return errors.New("it calls into CRuby's own code")
}

func (s *ISeq) verifyLocal(i int) error {
	in, owner := &s.Insns[i], s
	for level := in.Level(); level > 0; level-- {
		if !owner.Type.SeesParent() || owner.Parent == nil {
			return errors.New("there is no scope that far out")
		}
		owner = owner.Parent
	}
	slot, params := int(in.A), &owner.Params
	if !within(slot, len(owner.Locals)) {
		return errors.New("there is no such local")
	}
	switch in.Op {
	case insns.GetBlockParam, insns.SetBlockParam, insns.GetBlockParamProxy:
		return unless(params.Has(HasBlock) && slot == params.BlockIndex, "the local is no &block parameter")
	case insns.CheckKeyword:
		if !params.Has(HasKw) || slot != params.Keywords.BitsIndex {
			return errors.New("the local must be the hidden one that follows the keyword parameters")
		}
		return unless(int(in.B) < len(params.Keywords.Defaults), "there is no optional keyword of that number; they count from 0")
	case insns.SetLocal, insns.SetLocalWC0, insns.SetLocalWC1:
		return unless(!owner.isClause(), "$! cannot be assigned")
	}
	// These two hold no Ruby object, so they must go straight to the instruction that knows them.
	switch next := s.insnAt(i + 1); {
	case owner.Type == Ensure:
		return unless(owner == s && next.Op == insns.Throw && next.A == ThrowResume, "in an ensure clause, $! can only be read for a throw 0 that follows at once")
	case params.Has(Forwardable) && slot == 0:
		return unless(s.forwards(i+1), "... can only be read for a call with FORWARDING that follows at once")
	}
	return nil
}

// insnAt returns instruction i, or a nop if there is none.
func (s *ISeq) insnAt(i int) *Insn {
	if within(i, len(s.Insns)) {
		return &s.Insns[i]
	}
	return new(Insn)
}

// forwards reports whether the code at i takes the value of "..." off the stack.
func (s *ISeq) forwards(i int) bool {
	sends := func(i int) bool { return s.insnAt(i).Op == insns.SendForward }
	in := s.insnAt(i)
	return sends(i) || in.Op == insns.InvokeSuperForward || in.Op == insns.OptNew && in.Call() != nil && in.Call().Argc > 0 && sends(i+1) && sends(int(in.A))
}

func verifyCount(in *Insn, n int) error {
	least := 0
	switch in.Op {
	case insns.ConcatStrings, insns.ToRegexp:
		least = 1
	case insns.OptNewArraySend:
		if in.B == NewArrayPackBuffer {
			least = 2
		} else if in.B == NewArrayPack || in.B == NewArrayInclude {
			least = 1
		}
	}
	switch {
	case n < least || n >= maxOperand:
		return fmt.Errorf("the count must be from %d to %d", least, maxOperand-1)
	case in.Op == insns.NewHash:
		return unless(n%2 == 0, "the count must be even: it takes keys and values in turn")
	case in.Op == insns.OptDupArraySend:
		return unless(n == 1, "the count must be 1")
	}
	return nil
}

func validNumber(op insns.Opcode, n int) bool {
	switch op {
	case insns.PutSpecialObject:
		return SpecialVMCore <= n && n <= SpecialConstBase
	case insns.Throw:
		return within(n, ThrowRedo+1) || ThrowNoEscape+ThrowBreak <= n && n <= ThrowNoEscape+ThrowRedo
	case insns.CheckMatch:
		return within(n, 2*MatchArray) && n&^MatchArray != 0
	case insns.CheckType:
		return n == TypeString || n == TypeArray || n == TypeHash
	case insns.Defined:
		return n == DefinedIvar || DefinedGvar <= n && n <= DefinedZSuper || DefinedRef <= n && n <= DefinedConstFrom
	case insns.DefineClass:
		return n >= 0 && n&^(DefineScoped|DefineHasSuperclass) <= DefineModule
	case insns.ExpandArray:
		return within(n, (ExpandRest|ExpandPost)+1)
	case insns.OptNewArraySend:
		return NewArrayMax <= n && n <= NewArrayInclude
	case insns.NewRange:
		return within(n, 2)
	case insns.ToRegexp:
		return n&^regexpOptions == 0
	case insns.SetSpecial: // $~ must be a MatchData
		return n >= 0 && n != SpecialBackref
	}
	return n >= 0
}

// verifyTarget lets only jumps and branches go back, since only they look for interrupts.
func (s *ISeq) verifyTarget(i, target int) error {
	if !within(target, len(s.Insns)) {
		return errors.New("there is no instruction at the target")
	}
	op := s.Insns[i].Op
	return unless(target > i || op != insns.OptNew && op != insns.OptCaseDispatch, "it can only jump forward")
}

func (s *ISeq) verifyCases(i int) error {
	cases, ok := s.Insns[i].Ref.(Cases)
	if !ok {
		return errors.New("it needs a table")
	}
	for _, c := range cases {
		switch c.Key.(type) {
		case Array, Hash, Range, Regexp, Encoding, Builtin:
			return errors.New("a key must be a number, a symbol, a string, nil, true or false")
		}
		if err := errors.Join(unless(isLiteral(c.Key), "bad key"), s.verifyTarget(i, c.Target)); err != nil {
			return err
		}
	}
	return nil
}

// verifyName keeps code from the variables that built-in classes hide under other names.
func (s *ISeq) verifyName(in *Insn, name string) error {
	kind := quote.Classify(name, s.charset())
	switch in.Op {
	case insns.GetInstanceVariable, insns.SetInstanceVariable, insns.DefinedIvar:
		return unless(kind == quote.InstanceVar, "it needs the name of an instance variable, such as :@size")
	case insns.GetClassVariable, insns.SetClassVariable:
		return unless(kind == quote.ClassVar, "it needs the name of a class variable, such as :@@count")
	case insns.GetGlobal, insns.SetGlobal:
		return unless(len(name) > 1 && name[0] == '$', "it needs the name of a global variable, such as :$stdout")
	case insns.GetConstant, insns.SetConstant, insns.DefineClass:
		singleton := in.Op == insns.DefineClass && in.A&DefineTypeMask == DefineSingletonClass
		return unless(kind == quote.Constant || singleton && name != "", "it needs the name of a constant, such as :Point")
	case insns.OptDupArraySend:
		return unless(name == "include?", "the method must be :include?")
	}
	return unless(name != "", "it needs a name")
}

func isA[T any](literal Literal) bool {
	_, ok := literal.(T)
	return ok
}

func verifyLiteral(in *Insn, position int, literal Literal) error {
	if !isLiteral(literal) {
		return errors.New("no such literal can be made")
	}
	switch in.Op {
	case insns.PutString, insns.PutChilledString, insns.OptStrFreeze, insns.OptStrUMinus:
		return unless(isA[String](literal), "it needs a string")
	case insns.DupArray, insns.OptAryFreeze, insns.OptDupArraySend:
		return unless(isA[Array](literal), "it needs an array")
	case insns.DupHash, insns.OptHashFreeze:
		return unless(isA[Hash](literal), "it needs a hash")
	case insns.SplatArray:
		return unless(isA[bool](literal), "it needs true or false")
	case insns.Defined:
		switch group, isNumber := literal.(int64); {
		case position != 1, in.A == DefinedYield, in.A == DefinedZSuper:
		case in.A == DefinedRef:
			return unless(isNumber && group >= 0, "it needs a number, as getspecial does")
		default:
			return unless(isA[Symbol](literal), "it needs a symbol")
		}
	}
	return nil
}

func verifyChild(in *Insn, ref any) error {
	child, _ := ref.(*ISeq)
	is := func(kind Type) bool { return child != nil && child.Type == kind }
	switch in.Op {
	case insns.DefineClass:
		return unless(is(Class), "the body must be a class")
	case insns.DefineMethod, insns.DefineSMethod:
		return unless(is(Method), "the body must be a method")
	case insns.Once:
		return unless(is(Plain) || is(Block), "the body must be plain, or a block")
	}
	return unless(ref == nil || is(Block), "it takes a block, or nil")
}

// fixedCalls has the method that each specialised instruction stands for.
var fixedCalls = [insns.NumOpcodes]struct {
	name string
	argc int
}{
	insns.OptPlus: {"+", 1}, insns.OptMinus: {"-", 1}, insns.OptMult: {"*", 1}, insns.OptDiv: {"/", 1}, insns.OptMod: {"%", 1},
	insns.OptEq: {"==", 1}, insns.OptNeq: {"!=", 1}, insns.OptLt: {"<", 1}, insns.OptLe: {"<=", 1}, insns.OptGt: {">", 1},
	insns.OptGe: {">=", 1}, insns.OptLtLt: {"<<", 1}, insns.OptAnd: {"&", 1}, insns.OptOr: {"|", 1}, insns.OptAref: {"[]", 1},
	insns.OptAset: {"[]=", 2}, insns.OptRegexpMatch2: {"=~", 1}, insns.OptLength: {"length", 0}, insns.OptSize: {"size", 0},
	insns.OptEmptyP: {"empty?", 0}, insns.OptSucc: {"succ", 0}, insns.OptNot: {"!", 0}, insns.OptNilP: {"nil?", 0},
	insns.ObjToString: {"to_s", 0}, insns.OptStrFreeze: {"freeze", 0}, insns.OptAryFreeze: {"freeze", 0},
	insns.OptHashFreeze: {"freeze", 0}, insns.OptStrUMinus: {"-@", 0},
}

// FixedCall returns the usual call data for the operand at position, if op can call only one method.
func FixedCall(op insns.Opcode, position int) (call CallInfo, ok bool) {
	if op == insns.OptNeq && position == 0 {
		op = insns.OptEq
	}
	call = CallInfo{Name: fixedCalls[op].name, Argc: fixedCalls[op].argc, Flags: ArgsSimple}
	if op == insns.ObjToString {
		call.Flags |= FCall
	}
	return call, call.Name != ""
}

func verifyCall(in *Insn, position int, call *CallInfo) error {
	if call == nil || !within(call.Argc, maxOperand) {
		return errors.New("argc is out of range")
	}
	if fixed, ok := FixedCall(in.Op, position); ok {
		if call.Name != fixed.Name || call.Argc != fixed.Argc || call.Flags&^(FCall|VCall|ArgsSimple) != 0 || len(call.Keywords) > 0 {
			return fmt.Errorf("its call must be a plain one of %s, with argc:%d", fixed.Name, fixed.Argc)
		}
		return nil
	}
	special := len(call.Keywords)
	for _, flag := range [...]CallFlags{ArgsSplat, KwSplat} {
		if call.Has(flag) {
			special++
		}
	}
	super := in.Op == insns.InvokeSuper || in.Op == insns.InvokeSuperForward
	forward := in.Op == insns.SendForward || in.Op == insns.InvokeSuperForward
	switch {
	case call.Has(KwArg) != (len(call.Keywords) > 0):
		return errors.New("KWARG and a list of keywords go together")
	case call.Argc < special:
		return fmt.Errorf("argc counts each keyword and splat, so it must be at least %d", special)
	case call.Has(KwArg) && call.Has(KwSplat|Forwarding), call.Has(Forwarding) && call.Has(KwSplat|ArgsBlockArg):
		return errors.New("only one of KWARG, KW_SPLAT and FORWARDING can pass keywords, and FORWARDING passes the block")
	case call.Has(Super) != super || call.Has(ZSuper) && !super:
		return errors.New("the flag SUPER belongs on invokesuper and invokesuperforward, and only there")
	case call.Has(Forwarding) != forward && in.Op != insns.OptNew:
		return errors.New("the flag FORWARDING belongs on sendforward and invokesuperforward, and only there")
	case call.Has(ArgsBlockArg) && (in.Child() != nil || in.Op != insns.Send && in.Op != insns.InvokeSuper):
		return errors.New("ARGS_BLOCKARG needs a send or invokesuper with no block of its own")
	case in.Op == insns.OptNew:
		return unless(call.Name == "new", "its call must be of new")
	case super || in.Op == insns.InvokeBlock:
		return unless(call.Name == "", "its call names no method")
	}
	return unless(call.Name != "", "its call needs the name of a method, as in mid:puts")
}
