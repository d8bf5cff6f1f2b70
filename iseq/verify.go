package iseq

import (
	"errors"
	"fmt"
	"slices"

	"github.com/garv-vm/garv/internal/text/charset"
)

// maxOperand bounds counts, so that arithmetic on them cannot overflow.
const maxOperand = 1 << 24

// Verify checks all that the VM takes on trust, in s and the sequences inside
// it, so that code which passes can raise but cannot fault. Its error is a *[Flaw].
//
//	verify.go         the scope: its parameters, locals and place among the others
//	verify_insn.go    each instruction by itself: operands and events
//	verify_flow.go    the paths: one depth at each instruction, and catch entries
//
// It does not follow the types of values on the stack. Instructions check those as they run.
func (s *ISeq) Verify() error {
	if err := s.verifyScope(); err != nil {
		return s.flaw(place{}, "%s", err)
	}
	for i := range s.Insns {
		if err := s.verifyInsn(i); err != nil {
			return s.flaw(atInsn(i), "%s", err)
		}
	}
	for i := range s.Catch {
		if err := s.verifyCatchEntry(&s.Catch[i]); err != nil {
			return s.flaw(inCatch(i), "%s", err)
		}
	}
	if flaw := s.verifyFlow(); flaw != nil {
		return flaw
	}
	for child := range s.Children() {
		if child.Parent != s && (child.Parent != nil || child.Type != Method) { // a deferred method has none
			return s.flaw(place{}, "it is not the parent of %s", child.Label)
		}
		if err := child.Verify(); err != nil {
			return err
		}
	}
	return nil
}

// A Flaw is a reason why a sequence must not run.
type Flaw struct {
	ISeq *ISeq
	// Insn and Catch are the index of the instruction or the catch entry at
	// fault, or -1. With neither, it is the sequence as a whole.
	Insn, Catch int
	Message     string
}

func (f *Flaw) Error() string {
	where := f.ISeq.Label
	if f.Insn >= 0 {
		where += fmt.Sprintf(" at %04d", f.ISeq.PC(f.Insn))
	} else if f.Catch >= 0 {
		where += fmt.Sprintf(", catch entry %d", f.Catch+1)
	}
	return fmt.Sprintf("%s:%d: in %s: %s", f.ISeq.Path, f.ISeq.Range.StartLine, where, f.Message)
}

// A place is an instruction or a catch entry, counted from 1. The zero value is the whole sequence.
type place struct{ insn, catch int }

func atInsn(i int) place  { return place{insn: i + 1} }
func inCatch(i int) place { return place{catch: i + 1} }

func (s *ISeq) flaw(at place, format string, args ...any) *Flaw {
	return &Flaw{s, at.insn - 1, at.catch - 1, fmt.Sprintf(format, args...)}
}

func within(n, limit int) bool { return 0 <= n && n < limit }

func values(n int) string {
	if n == 1 {
		return "1 value"
	}
	return fmt.Sprint(n, " values")
}

func (s *ISeq) isClause() bool { return s.Type == Rescue || s.Type == Ensure }

func (s *ISeq) charset() charset.Encoding {
	encoding, _ := charset.Find(string(s.Encoding))
	return encoding
}

func (s *ISeq) verifyScope() error {
	p := &s.Params
	switch {
	case s.Type > Plain || !s.Encoding.known():
		return errors.New("unknown type or encoding")
	case !s.charset().ASCIICompatible():
		return fmt.Errorf("code cannot be in %s, which is not compatible with ASCII", s.Encoding)
	case len(s.Insns) == 0:
		return errors.New("there are no instructions; the least is putnil and leave")
	case !s.paramsFillTable():
		return errors.New("the parameters do not match their flags or the local table")
	case s.Type != Method && s.Type != Block && (p.Size > 0 || p.Flags&^UseBlock != 0):
		return errors.New("only a method or a block has parameters")
	case s.isClause() && !slices.Equal(s.Locals, []string{"$!"}):
		return errors.New("a clause has $! as its only local")
	case p.Has(Forwardable) && (s.Type != Method || p.Flags&^UseBlock != Forwardable || s.Locals[0] != "..."):
		return errors.New("... must be the only parameter of a method")
	case !p.Has(Forwardable) && slices.Contains(s.Locals, "...") && !s.spellsOutForwarding():
		return errors.New("a local called ... needs the parameters *, ** and &")
	case p.Has(AcceptsNoKwarg) && p.Keywords != nil:
		return errors.New("**nil does not go with keyword parameters")
	}
	return nil
}

// spellsOutForwarding reports whether s has the parameters that ... stands for after others.
func (s *ISeq) spellsOutForwarding() bool {
	return slices.Contains(s.Locals, "*") && slices.Contains(s.Locals, "**") && slices.Contains(s.Locals, "&")
}

// paramsFillTable reports whether the parameters fill the start of the local table, in order.
func (s *ISeq) paramsFillTable() bool {
	p := &s.Params
	next, ok := p.Lead+p.Opt(), within(p.Lead, maxOperand) && within(p.Post, maxOperand)
	expect := func(flag ParamFlags, index, count int) {
		if p.Has(flag) {
			ok, next = ok && index == next, next+count
		}
	}
	ok = ok && p.Has(HasOpt) == (p.Opt() > 0) && len(p.OptEntries) != 1
	ok = ok && p.Has(HasPost) == (p.Post > 0) && p.Has(HasKw|HasKwRest) == (p.Keywords != nil)
	ok = ok && (p.Has(HasRest) || !p.Has(AnonRest)) && (p.Has(HasKwRest) || !p.Has(AnonKwRest))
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
	return ok && next == p.Size && p.Size <= len(s.Locals)
}
