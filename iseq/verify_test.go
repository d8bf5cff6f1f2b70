package iseq_test

import (
	"strings"
	"testing"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
	"github.com/google/go-cmp/cmp"
)

func find(s *iseq.ISeq, op insns.Opcode) *iseq.Insn {
	for i := range s.Insns {
		if s.Insns[i].Op == op {
			return &s.Insns[i]
		}
	}
	return nil
}

func TestVerifyRefuses(t *testing.T) {
	tests := []struct {
		name, want string
		damage     func(*iseq.ISeq)
	}{
		{"jump past the end", "branchunless: there is no instruction at the target", func(s *iseq.ISeq) { find(s, insns.BranchUnless).A = 99 }},
		{"jump to another depth", "on the stack, and another with", func(s *iseq.ISeq) { find(s, insns.BranchUnless).A-- }},
		{"unknown local", "setlocal_WC_0: there is no such local", func(s *iseq.ISeq) { find(s, insns.SetLocalWC0).A = 1 }},
		{"no enclosing scope", "no scope that far out", func(s *iseq.ISeq) { find(s, insns.SetLocalWC0).Op = insns.SetLocalWC1 }},
		{"wrong literal", "putchilledstring: it needs a string", func(s *iseq.ISeq) { find(s, insns.PutChilledString).Ref = int64(1) }},
		{"underflow", "newarray needs 9 values", func(s *iseq.ISeq) { find(s, insns.NewArray).A = 9 }},
		{"overflow", "outgrows", func(s *iseq.ISeq) { s.StackMax = 1 }},
		{"no leave", "past the last instruction", func(s *iseq.ISeq) { find(s, insns.Leave).Op = insns.Nop }},
		{"rescue with no clause", "catch entry 1: a rescue entry needs a rescue clause", func(s *iseq.ISeq) { s.Catch[0].ISeq = nil }},
		{"parameter with no slot", "parameters", func(s *iseq.ISeq) { s.Params.Lead, s.Params.Size = 2, 2 }},
		{"fault in a child", "in rescue in <main>", func(s *iseq.ISeq) { s.Catch[0].ISeq.Insns[0].A = 5 }},
	}
	for _, test := range tests {
		s := compile(t, `x = (a rescue 1); p(a) if x; ["s", x]`)
		if err := s.Verify(); err != nil {
			t.Fatal(err)
		}
		test.damage(s)
		if err := s.Verify(); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want an error with %q", test.name, err, test.want)
		}
	}
}

func TestDepths(t *testing.T) {
	tests := map[string][]int{
		// putself, putobject, putself, send, nop, send, leave
		"p 2, (a rescue 3)": {0, 1, 2, 3, 3, 3, 1},
		// jump, putnil, pop, putself, send, branchif, putnil, leave: nothing throws, so the pop is dead
		"while a do end": {0, -1, -1, 0, 1, 1, 0, 1},
	}
	for source, want := range tests {
		got, err := compile(t, source).Depths()
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", source, err, diff)
		}
	}
}
