package iseq

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/internal/text/charset"
)

// maxOperand bounds counts, so that arithmetic on them cannot overflow.
const maxOperand = 1 << 24

// Verify checks that s and the sequences inside it are well formed: operands
// have the right types and ranges, jumps stay within the code, and the stack
// has one depth at each instruction, between zero and StackMax.
//
// It does not follow the types of values on the stack.
func (s *ISeq) Verify() error {
	for _, check := range []func() error{s.verifyParams, s.verifyCode, s.verifyCatchTable, s.verifyStack} {
		if err := check(); err != nil {
			return fmt.Errorf("%s:%d: in %s: %w", s.Path, s.Range.StartLine, s.Label, err)
		}
	}
	for child := range s.Children() {
		if child.Parent != s && (child.Parent != nil || child.Type != Method) {
			return fmt.Errorf("%s: %s is not the parent of %s", s.Path, s.Label, child.Label)
		}
		if err := child.Verify(); err != nil {
			return err
		}
	}
	return nil
}

func within(n, limit int) bool { return 0 <= n && n < limit }

// verifyParams checks that the parameters fill the start of the local table, in order.
func (s *ISeq) verifyParams() error {
	p := &s.Params
	next, ok := p.Lead+p.Opt(), within(p.Lead, maxOperand) && within(p.Post, maxOperand)
	expect := func(flag ParamFlags, index, count int) {
		if p.Has(flag) {
			ok, next = ok && index == next, next+count
		}
	}
	ok = ok && p.Has(HasOpt) == (p.OptEntries != nil) && p.Has(HasPost) == (p.Post > 0) && p.Has(HasKw|HasKwRest) == (p.Keywords != nil)
	expect(HasRest, p.RestIndex, 1)
	expect(HasPost, p.PostStart, p.Post)
	if k := p.Keywords; k != nil {
		expect(HasKw, k.BitsIndex-len(k.Names), len(k.Names)+1)
		expect(HasKwRest, k.RestIndex, 1)
		ok = ok && k.Required >= 0 && k.Required+len(k.Defaults) == len(k.Names) && p.Has(HasKw) == (len(k.Names) > 0)
		ok = ok && !slices.ContainsFunc(k.Defaults, func(v Literal) bool { return tagOf(v) != tagComputed && !isLiteral(v) })
	}
	expect(HasBlock, p.BlockIndex, 1)
	expect(Forwardable, 0, 1)
	switch {
	case s.Type > Plain || !s.Encoding.known():
		return errors.New("unknown type or encoding")
	case !ok || next != p.Size || p.Size > len(s.Locals):
		return errors.New("the parameters do not match the local table")
	case (s.Type == Rescue || s.Type == Ensure) && len(s.Locals) != 1:
		return errors.New("a clause must have $! as its only local")
	}
	return nil
}

func (s *ISeq) verifyCode() error {
	pc := 0
	for i := range s.Insns {
		in := &s.Insns[i]
		if in.Op >= insns.NumOpcodes || int(in.PC) != pc {
			return fmt.Errorf("bad opcode or address at %04d", pc)
		}
		for position, operand := range in.Operands() {
			if !s.validOperand(in, operand) {
				return fmt.Errorf("bad operand %d of %s at %04d", position+1, in.Op, pc)
			}
		}
		pc += in.Op.Len()
	}
	return nil
}

func (s *ISeq) validOperand(in *Insn, operand Operand) bool {
	caches := s.Caches.Ivars + s.Caches.Cvars + s.Caches.Onces + s.Caches.Constants
	switch n := operand.Int; operand.Kind {
	case insns.Local:
		owner := s
		for level := in.Level(); level > 0; level-- {
			if !owner.Type.SeesParent() || owner.Parent == nil {
				return false
			}
			owner = owner.Parent
		}
		return within(n, len(owner.Locals))
	case insns.Level, insns.Count:
		return within(n, maxOperand)
	case insns.Number:
		return validNumber(in.Op, n)
	case insns.Target:
		return within(n, len(s.Insns))
	case insns.Cache:
		return within(n, caches)
	case insns.Name:
		name, _ := operand.Ref.(string)
		return name != ""
	case insns.Literal:
		return isLiteral(operand.Ref) && suitsOpcode(in.Op, operand.Ref)
	case insns.Call:
		call, _ := operand.Ref.(*CallInfo)
		return call != nil && within(call.Argc, maxOperand) && len(call.Keywords) <= call.Argc &&
			call.Has(KwArg) == (len(call.Keywords) > 0) && (call.Argc > 0 || !call.Has(ArgsSplat|KwSplat))
	case insns.Child:
		return validChild(in, operand.Ref)
	case insns.Cases:
		cases, ok := operand.Ref.(Cases)
		return ok && !slices.ContainsFunc(cases, func(c Case) bool { return !isLiteral(c.Key) || !within(c.Target, len(s.Insns)) })
	case insns.Path:
		path := in.Path()
		return len(path) > 0 && path[len(path)-1] != "" && within(int(in.A), caches)
	}
	return false
}

func validNumber(op insns.Opcode, n int) bool {
	switch op {
	case insns.PutSpecialObject:
		return SpecialVMCore <= n && n <= SpecialConstBase
	case insns.Throw:
		return within(n&^ThrowNoEscape, ThrowRedo+1)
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
	}
	return n >= 0
}

func validChild(in *Insn, ref any) bool {
	child, _ := ref.(*ISeq)
	switch in.Op {
	case insns.DefineClass:
		return child != nil && child.Type == Class
	case insns.DefineMethod, insns.DefineSMethod:
		return child != nil && child.Type == Method
	case insns.Once:
		return child != nil && (child.Type == Plain || child.Type == Block)
	}
	return ref == nil || child != nil && child.Type == Block
}

func suitsOpcode(op insns.Opcode, literal Literal) (ok bool) {
	switch op {
	case insns.PutString, insns.PutChilledString, insns.OptStrFreeze, insns.OptStrUMinus:
		_, ok = literal.(String)
	case insns.DupArray, insns.OptAryFreeze, insns.OptDupArraySend:
		_, ok = literal.(Array)
	case insns.DupHash, insns.OptHashFreeze:
		_, ok = literal.(Hash)
	case insns.SplatArray:
		_, ok = literal.(bool)
	default:
		ok = true
	}
	return ok
}

func (e Encoding) known() bool {
	_, ok := charset.Find(string(e))
	return ok
}

func isLiteral(literal Literal) bool {
	switch v := literal.(type) {
	case nil, bool, int64, float64:
		return true
	case Symbol:
		return v.Encoding.known()
	case String:
		return v.Encoding.known()
	case Regexp:
		return v.Encoding.known()
	case Encoding:
		return v.known()
	case *big.Int:
		return v != nil && !v.IsInt64()
	case Rational:
		return v.Num != nil && v.Den != nil && v.Den.Sign() > 0
	case Complex:
		switch v.Imag.(type) {
		case int64, *big.Int, float64, Rational:
			return isLiteral(v.Imag)
		}
	case Range:
		return isLiteral(v.Begin) && isLiteral(v.End)
	case Array:
		return !slices.ContainsFunc(v, func(item Literal) bool { return !isLiteral(item) })
	case Hash:
		return !slices.ContainsFunc(v, func(p Pair) bool { return !isLiteral(p.Key) || !isLiteral(p.Value) })
	case Builtin:
		return slices.Contains([]Builtin{
			Object, ArrayClass, StandardError, TypeError, NoMatchingPatternError, NoMatchingPatternKeyError, FrozenCore,
		}, v)
	}
	return false
}

func (s *ISeq) verifyCatchTable() error {
	for i, entry := range s.Catch {
		body, limit := entry.ISeq, len(s.Insns)+1
		ok := within(entry.Start, limit) && within(entry.End, limit) && within(entry.Cont, limit) && -1 <= entry.SP && entry.SP <= s.StackMax
		switch entry.Type {
		case CatchRescue:
			ok = ok && body != nil && body.Type == Rescue
		case CatchEnsure:
			ok = ok && body != nil && body.Type == Ensure
		case CatchBreak:
			ok = ok && (body == nil || body.Type == Block)
		default:
			ok = ok && body == nil && entry.Type <= CatchNext
		}
		if !ok {
			return fmt.Errorf("bad catch entry %d", i+1)
		}
	}
	return nil
}

func (s *ISeq) verifyStack() error {
	if !within(s.StackMax, maxOperand) {
		return errors.New("bad stack size")
	}
	depths, err := s.Depths()
	for i, depth := range depths {
		in := &s.Insns[i]
		if pops, pushes := in.Effect(); depth >= 0 && max(depth, depth-pops+pushes) > s.StackMax {
			return fmt.Errorf("the stack outgrows its size of %d at %04d", s.StackMax, in.PC)
		}
		if in.Op == insns.Leave && depth > 1 {
			return fmt.Errorf("leave at %04d has %d values", in.PC, depth)
		}
	}
	return err
}
