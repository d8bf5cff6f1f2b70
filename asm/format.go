package asm

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// Format writes a program so that [Assemble] gives the same one back.
func Format(program *Program) (string, error) {
	root := program.ISeq
	if root.Type != iseq.Main && root.Type != iseq.Top {
		return "", fmt.Errorf("%s is only part of a program", root.Label)
	}
	f := newFormatter(new(strings.Builder), root, nil)
	f.printf(".file %s", strconv.Quote(root.Path))
	if root.RealPath != "" {
		f.printf(", %s", strconv.Quote(root.RealPath))
	}
	f.printf("\n")
	if root.Type == iseq.Top {
		f.line(".top")
	}
	if root.Encoding != iseq.UTF8 {
		f.line(".encoding %s", root.Encoding)
	}
	f.body("")
	if data := program.Data; data != nil {
		f.line("")
		if *data == "" {
			f.line(`.data ""`)
		}
		for line := range strings.Lines(*data) {
			f.line(".data %s", strconv.Quote(line))
		}
	}
	return f.out.String(), nil
}

// A formatter writes one sequence.
type formatter struct {
	*iseq.ISeq
	out    *strings.Builder
	parent *formatter
	indent string
	labels map[int]string
	names  map[*iseq.ISeq]string // of the children
	slots  map[string]int        // the first local of each name
	caches []int32               // the number that each instruction's cache would get
}

// The layout, in columns.
const (
	step         = "  "
	maxIndent    = 40
	originColumn = 72
)

func newFormatter(out *strings.Builder, s *iseq.ISeq, parent *formatter) *formatter {
	f := &formatter{ISeq: s, out: out, parent: parent, labels: labelsOf(s), names: childNames(s), slots: map[string]int{}}
	if parent != nil {
		f.indent = (parent.indent + step)[:min(len(parent.indent)+len(step), maxIndent)]
	}
	for slot, name := range slices.Backward(s.Locals) {
		f.slots[name] = slot
	}
	return f
}

// labelsOf names each instruction that something points at.
func labelsOf(s *iseq.ISeq) map[int]string {
	targets := slices.Clone(s.Params.OptEntries)
	for _, entry := range s.Catch {
		targets = append(targets, entry.Start, entry.End, entry.Cont)
	}
	for i := range s.Insns {
		if s.Insns[i].Jumps() {
			targets = append(targets, int(s.Insns[i].A))
		}
		for _, c := range s.Insns[i].Cases() {
			targets = append(targets, c.Target)
		}
	}
	slices.Sort(targets)
	labels := map[int]string{}
	for n, target := range slices.Compact(targets) {
		labels[target] = "L" + strconv.Itoa(n+1)
	}
	return labels
}

func childNames(s *iseq.ISeq) map[*iseq.ISeq]string {
	names, uses := map[*iseq.ISeq]string{}, map[string]int{"nil": 1}
	for child := range s.Children() {
		stem := child.Type.String()
		if child.Type == iseq.Method {
			stem = child.Label
		} else if _, name, named := strings.Cut(child.Label, ":"); named && child.Type == iseq.Class {
			stem = strings.TrimSuffix(name, ">")
		}
		name := stem
		for uses[name] > 0 {
			uses[stem]++
			name = stem + "_" + strconv.Itoa(uses[stem])
		}
		names[child], uses[name] = name, 1
	}
	return names
}

func (f *formatter) printf(format string, args ...any) { fmt.Fprintf(f.out, format, args...) }

func (f *formatter) line(format string, args ...any) {
	if format != "" {
		f.out.WriteString(f.indent)
	}
	f.printf(format+"\n", args...)
}

func (f *formatter) literal(literal iseq.Literal) string {
	var text strings.Builder
	formatLiteral(&text, literal, f.Encoding)
	return text.String()
}

// body writes all but the first and last lines of a scope that is called name.
func (f *formatter) body(name string) {
	f.settings(name)
	for _, entry := range f.Catch {
		text := fmt.Sprintf(".catch %s %s...%s, cont: %s", entry.Type, f.labels[entry.Start], f.labels[entry.End], f.labels[entry.Cont])
		if entry.ISeq != nil {
			text += ", iseq: " + formatMethodName(f.names[entry.ISeq])
		}
		if entry.SP != 0 {
			text += fmt.Sprint(", sp: ", entry.SP)
		}
		f.line("%s", text)
	}
	for i := 0; i <= len(f.Insns); i++ {
		if label := f.labels[i]; label != "" {
			f.line("%s:", label)
		}
		if i < len(f.Insns) {
			f.instruction(i)
		}
	}

	for child := range f.Children() {
		inner := newFormatter(f.out, child, f)
		f.printf("\n%s.%s %s", inner.indent, child.Type, formatMethodName(f.names[child]))
		inner.parameters()
		f.printf("\n")
		inner.body(f.names[child])
		inner.line(".end")
	}
}

func (f *formatter) settings(name string) {
	if f.Label != defaultLabel(f.ISeq, name) {
		f.line(".label %s", strconv.Quote(f.Label))
	}
	if f.BaseLabel != defaultBaseLabel(f.ISeq) {
		f.line(".baselabel %s", strconv.Quote(f.BaseLabel))
	}
	f.line(".range %d, %d, %d, %d", f.Range.StartLine, f.Range.StartColumn, f.Range.EndLine, f.Range.EndColumn)
	if f.FirstLine != f.Range.StartLine {
		f.line(".firstline %d", f.FirstLine)
	}
	if f.Params.Flags != defaultFlags(f.ISeq, f.Params.Flags) {
		f.line(".flags %s", paramFlags.format(int(f.Params.Flags)))
	}
	if f.StackMax != defaultStack(f.ISeq) {
		f.line(".stack %d", f.StackMax)
	}
	numbers, caches := defaultCaches(f.ISeq)
	f.caches = numbers
	if c := f.Caches; c != caches {
		f.line(".caches %d, %d, %d, %d", c.Ivars, c.Cvars, c.Onces, c.Constants)
	}
	if locals := f.Locals[f.Params.Size:]; len(locals) > 0 && f.Type != iseq.Rescue && f.Type != iseq.Ensure {
		f.line(".locals %s", join(locals, ", ", formatLocalName))
	}
	if f.Params.Has(iseq.HasOpt) {
		f.line(".body %s", f.labels[f.Params.OptEntries[f.Params.Opt()]])
	}
}

func join[T any](items []T, separator string, format func(T) string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = format(item)
	}
	return strings.Join(texts, separator)
}

func (f *formatter) instruction(i int) {
	in := &f.Insns[i]
	var operands []string
	for _, operand := range in.Operands() {
		operands = append(operands, f.operand(i, operand)...)
	}
	text := strings.TrimSuffix(f.indent+step+in.Op.String()+" "+strings.Join(operands, ", "), " ")
	var origin []string
	if i == 0 || in.Line != f.Insns[i-1].Line || in.Span != f.Insns[i-1].Span {
		origin = append(origin, fmt.Sprintf("@%d %d...%d", in.Line, in.Span.Start, in.Span.End))
	}
	if events := eventNames.letters(int(in.Events)); events != "" {
		origin = append(origin, "["+events+"]")
	}
	if origin != nil {
		text += strings.Repeat(" ", max(originColumn-utf8.RuneCountInString(text), 1)) + strings.Join(origin, " ")
	}
	f.printf("%s\n", text)
}

// operand returns the text of an operand: none if it may be left out, and two for a path with its cache.
func (f *formatter) operand(i int, operand iseq.Operand) []string {
	in := &f.Insns[i]
	var text string
	switch n := operand.Int; operand.Kind {
	case insns.Local:
		text = f.local(n, in.Level())
	case insns.Target:
		text = f.labels[n]
	case insns.Cache:
		return f.cache(i, "is")
	case insns.Number:
		text = operandWords[in.Op].format(n)
	case insns.Name:
		text = ":" + formatMethodName(operand.Ref.(string))
	case insns.Literal:
		text = f.literal(operand.Ref)
	case insns.Call:
		if hasUsualCalls(in) {
			return nil
		}
		text = formatCall(operand.Ref.(*iseq.CallInfo))
	case insns.Child:
		if in.Child() == nil {
			return nil
		}
		text = formatMethodName(f.names[in.Child()])
	case insns.Cases:
		text = "{" + join(in.Cases(), ", ", func(c iseq.Case) string { return f.literal(c.Key) + " => " + f.labels[c.Target] }) + "}"
	case insns.Path:
		text = strings.TrimPrefix(join(in.Path(), "::", formatName), `""`)
		return append([]string{text}, f.cache(i, "ic")...)
	default:
		text = strconv.Itoa(n)
	}
	return []string{text}
}

func (f *formatter) local(slot, level int) string {
	owner := f
	for range level {
		owner = owner.parent
	}
	name := owner.Locals[slot]
	if owner.slots[name] == slot {
		return formatLocalName(name)
	}
	return formatLocalName(name) + "@" + strconv.Itoa(slot)
}

func (f *formatter) cache(i int, kind string) []string {
	if f.Insns[i].A == f.caches[i] {
		return nil
	}
	return []string{fmt.Sprintf("<%s:%d>", kind, f.Insns[i].A)}
}

// hasUsualCalls reports whether in is an instruction such as opt_plus, with the call data that goes without saying.
func hasUsualCalls(in *iseq.Insn) bool {
	for position, operand := range in.Operands() {
		if call, ok := operand.Ref.(*iseq.CallInfo); ok {
			if usual, fixed := iseq.FixedCall(in.Op, position); !fixed || call.Flags != usual.Flags {
				return false
			}
		}
	}
	return true
}

func formatCall(call *iseq.CallInfo) string {
	text := "<"
	if call.Name != "" {
		text += "mid:" + formatMethodName(call.Name) + ", "
	}
	text += "argc:" + strconv.Itoa(call.Argc)
	if len(call.Keywords) > 0 {
		text += ", kw:[" + join(call.Keywords, ",", formatName) + "]"
	}
	if call.Flags != 0 {
		text += ", " + callFlags.format(int(call.Flags))
	}
	return text + ">"
}
