package native

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/garv-vm/garv/disasm"
	"github.com/garv-vm/garv/internal/native/ir"
	"github.com/garv-vm/garv/vm"
)

// Report records what the native tier does.
type Report struct {
	// Dump names the method or block whose code is to be listed, as its label does.
	Dump string

	units   []*unit
	refused int
	bytes   int
	listing strings.Builder
}

func (p place) location() string {
	code := p.scope.code.ISeq
	return fmt.Sprintf("%s:%d:in '%s'", code.Path, code.Insns[p.op.At].Line, code.Label)
}

// outOfLine heads the code that is run only to leave.
const outOfLine = "-- out of line\n"

func (r *Report) add(c *translator, program []ir.Instr, code ir.Code, base uintptr) {
	r.units, r.bytes = append(r.units, c.unit), r.bytes+len(code.Bytes)
	if !slices.ContainsFunc(c.origins, func(p place) bool { return p.scope.code.ISeq.Label == r.Dump }) {
		return
	}
	w := &r.listing
	fmt.Fprintf(w, "== native: %s (%d bytes)\n", c.origins[0].location(), len(code.Bytes))
	origin, start := int32(-1), int32(0)
	for i, in := range program {
		if in.Op == ir.Mark && in.Label == c.cold[0].Label {
			w.WriteString(outOfLine)
		}
		if in.Origin != origin && in.Op != ir.Mark {
			origin = in.Origin
			r.listOp(c.origins[origin])
		}
		text := in.String()
		if in.Op == ir.Move && in.A == ir.At(ir.Context, threadExit) {
			text += "  ; " + reasonAt(c.unit, in.B)
		}
		for first := true; first || start < code.Ends[i]; first, text = false, "" {
			machine, size := "", 0
			if start < code.Ends[i] {
				machine, size = c.tier.machine.Disassemble(code.Bytes[start:], uint64(base)+uint64(start))
			}
			fmt.Fprintln(w, strings.TrimRight(fmt.Sprintf("        %-52s | %s", text, machine), " |"))
			start += int32(size)
		}
	}
}

func (r *Report) listOp(p place) {
	code, indent := p.scope.code, strings.Repeat("> ", p.scope.depth)
	for at, end := code.Covered(p.op); at < end; at++ {
		fmt.Fprintf(&r.listing, "%s%s\n", indent, disasm.Line(code.ISeq, int(at)))
	}
	fmt.Fprintf(&r.listing, "    %sop %s in %s\n", indent, p.op.Fast, code.ISeq.Label)
}

func reasonAt(u *unit, address ir.Operand) string {
	return u.exits[slices.IndexFunc(u.exits, func(e *exit) bool { return addressOf(e) == address })].reason()
}

func (e *exit) reason() string {
	what := e.op.Insn.String()
	if site := e.op.Site(); site != nil && site.Name.Name() != "" {
		what += " :" + site.Name.Name()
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
	case e.op.Fast == vm.OpEntry:
		return "time for interrupts and Go's scheduler"
	}
	return "the interpreter ends the frame"
}

// WriteDump writes the listing that Dump has asked for.
func (r *Report) WriteDump(w io.Writer) { fmt.Fprint(w, r.listing.String()) }

func (r *Report) refuse() {
	if r != nil {
		r.refused++
	}
}

const topReasons = 20

// WriteStats writes how much was compiled, where guards failed most, and what Go was called for most.
func (r *Report) WriteStats(w io.Writer) {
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
				calls = append(calls, count{e, int(e.taken) + int(e.spared)})
			case e.kind == exitLeaf:
				calls, failed = append(calls, count{e, int(e.spared)}), append(failed, count{e, int(e.taken)})
			case e.kind == exitGuard:
				failed = append(failed, count{e, int(e.taken)})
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
		counts = slices.DeleteFunc(slices.Clone(counts), func(c count) bool { return c.n == 0 })
		slices.SortStableFunc(counts, func(a, b count) int { return b.n - a.n })
		for _, c := range counts[:min(len(counts), 10)] {
			fmt.Fprintf(w, "%9d  %s: %s\n", c.n, place{c.scope, c.op}.location(), c.reason())
		}
	}
	list("failed guards:", failed)
	list("calls of Go:", calls)
	byReason := map[string]int{}
	for _, c := range calls {
		if c.n > 0 {
			byReason[c.reason()] += c.n
		}
	}
	reasons := slices.SortedFunc(maps.Keys(byReason), func(a, b string) int { return cmp.Or(byReason[b]-byReason[a], strings.Compare(a, b)) })
	fmt.Fprintln(w, "in all places:")
	for _, reason := range reasons[:min(len(reasons), topReasons)] {
		fmt.Fprintf(w, "%9d  %s\n", byReason[reason], reason)
	}
}
