package vm

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/vm/internal/jit"
)

// NativeReport records what the native tier does.
type NativeReport struct {
	// Dump names the method or block whose code is to be listed, as its label does.
	Dump string
	// Listing gives the instruction at index i of code, and Machine the one that
	// bytes begin with, with its length. Both are needed only for Dump.
	Listing func(code *iseq.ISeq, i int) string
	Machine func(bytes []byte, address uint64) (string, int)

	units   []*unit
	refused int
	bytes   int
	listing strings.Builder
}

// Report has the native tier record into r from now on.
func (m *VM) Report(r *NativeReport) { m.native.report = r }

var opcodeNames = [...]string{opGeneral: "general", opEntry: "entry", opMove: "move", opConstant: "constant", opGetOuter: "getOuter",
	opSetOuter: "setOuter", opGetIvar: "getIvar", opSetIvar: "setIvar", opGetConstant: "getConstant", opJump: "jump",
	opBranchIf: "branchIf", opBranchUnless: "branchUnless", opBranchNil: "branchNil", opSend: "send", opSuper: "super",
	opYield: "yield", opLeave: "leave", opToString: "toString", opAnyToString: "anyToString", opPlus: "plus", opPlusInt: "plusInt",
	opMinus: "minus", opMult: "mult", opDiv: "div", opMod: "mod", opAnd: "and", opOr: "or", opShift: "shift", opEq: "eq",
	opEqInt: "eqInt", opNeq: "neq", opLt: "lt", opLe: "le", opGt: "gt", opGe: "ge", opLtInt: "ltInt", opGtInt: "gtInt",
	opLeInt: "leInt", opGeInt: "geInt", opNot: "not", opNilP: "nilP", opAref: "aref", opAset: "aset", opLength: "length", opEmptyP: "emptyP"}

func (p place) location() Location {
	return Location{iseq: p.scope.code.iseq, at: int32(p.op.at)}
}

func (r *NativeReport) add(c *translator, program []jit.Instr, code jit.Code, base uintptr) {
	r.units, r.bytes = append(r.units, c.unit), r.bytes+len(code.Bytes)
	if !slices.ContainsFunc(c.origins, func(p place) bool { return p.scope.code.iseq.Label == r.Dump }) {
		return
	}
	w := &r.listing
	fmt.Fprintf(w, "== native: %s (%d bytes)\n", c.origins[0].location(), len(code.Bytes))
	origin, start := int32(-1), int32(0)
	for i, in := range program {
		if in.Origin != origin && in.Op != jit.Mark {
			origin = in.Origin
			r.listOp(c.origins[origin])
		}
		text := in.String()
		if in.Op == jit.Exit {
			text += "  ; " + reasonAt(c.unit, program[i-1].B)
		}
		for first := true; first || start < code.Ends[i]; first, text = false, "" {
			machine, size := "", 0
			if start < code.Ends[i] {
				machine, size = r.Machine(code.Bytes[start:], uint64(base)+uint64(start))
			}
			fmt.Fprintln(w, strings.TrimRight(fmt.Sprintf("        %-52s %s", text, machine), " "))
			start += int32(size)
		}
	}
}

func (r *NativeReport) listOp(p place) {
	code, indent := p.scope.code, strings.Repeat("> ", p.scope.depth)
	for at, end := code.covered(p.op); at < end; at++ {
		fmt.Fprintf(&r.listing, "%s%s\n", indent, r.Listing(code.iseq, int(at)))
	}
	fmt.Fprintf(&r.listing, "    %sop %s in %s\n", indent, opcodeNames[p.op.fast], code.iseq.Label)
}

func reasonAt(u *unit, address jit.Operand) string {
	return u.exits[slices.IndexFunc(u.exits, func(e *exit) bool { return addressOf(e) == address })].reason()
}

func (e *exit) reason() string {
	what := e.op.insn.String()
	if site := e.op.site(); site != nil && site.name.Name() != "" {
		what += " :" + site.name.Name()
	}
	switch {
	case e.kind == exitCall:
		return "Go runs " + what
	case e.kind == exitLeaf:
		return "Go runs " + what + " with no frames"
	case e.kind == exitRefill:
		return "Go refills a pool or a cache"
	case e.kind == exitGuard && e.known == 0:
		return "this had never run"
	case e.kind == exitGuard:
		return "a guard of " + what + " has failed"
	case e.op.fast == opEntry:
		return "time for interrupts and Go's scheduler"
	}
	return "the interpreter ends the frame"
}

// WriteDump writes the listing that Dump has asked for.
func (r *NativeReport) WriteDump(w io.Writer) { fmt.Fprint(w, r.listing.String()) }

func (r *NativeReport) refuse() {
	if r != nil {
		r.refused++
	}
}

// WriteStats writes how much was compiled, where guards failed most, and what Go was called for most.
func (r *NativeReport) WriteStats(w io.Writer) {
	type count struct {
		*exit
		n int
	}
	var failed, calls []count
	discarded := 0
	for _, u := range r.units {
		if u.invalid {
			discarded++
		}
		for _, e := range u.exits {
			switch {
			case e.kind == exitCall:
				calls = append(calls, count{e, e.taken + e.spared})
			case e.kind == exitLeaf:
				calls, failed = append(calls, count{e, e.spared}), append(failed, count{e, e.taken})
			case e.kind == exitGuard:
				failed = append(failed, count{e, e.taken})
			}
		}
	}
	fmt.Fprintf(w, "units compiled:  %d\nunits discarded: %d\nunits refused:   %d\ncode bytes:      %d\n", len(r.units), discarded, r.refused, r.bytes)
	list := func(title string, counts []count) {
		total := 0
		for _, c := range counts {
			total += c.n
		}
		fmt.Fprintf(w, "%-16s %d\n", title, total)
		counts = slices.DeleteFunc(counts, func(c count) bool { return c.n == 0 })
		slices.SortStableFunc(counts, func(a, b count) int { return b.n - a.n })
		for _, c := range counts[:min(len(counts), 10)] {
			fmt.Fprintf(w, "%9d  %s: %s\n", c.n, place{c.scope, c.op}.location(), c.reason())
		}
	}
	list("failed guards:", failed)
	list("calls of Go:", calls)
}
