package recorder

import (
	"fmt"
	"strings"

	"github.com/garv-vm/garv/internal/num/floatfmt"
	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A recording shows values as inspect would, roughly: it must run no Ruby code,
// and take little time and room however large a value is.

const shownItems, shownBytes = 6, 40

func (r *Recorder) show(v Value) string { return r.showNested(v, 2) }

func (r *Recorder) showBriefly(v Value) string { return r.showNested(v, 0) }

func (r *Recorder) showAll(values []Value) (shown []string) {
	for _, v := range values {
		shown = append(shown, r.show(v))
	}
	return shown
}

func (r *Recorder) showModule(class *object.Class) string {
	switch {
	case class.IsSingleton():
		return "#<Class:" + r.showBriefly(class.Attached()) + ">"
	case class.IsHidden():
		return "VMCore"
	case class.Name() == nil && class.Refinement == nil:
		return "#<" + r.showModule(r.vm.RealClassOf(class.Value())) + ">"
	}
	return strings.ToValidUTF8(r.vm.MainThread().ModuleName(class), "?")
}

func (r *Recorder) showBlock(b *vm.Block) string {
	switch {
	case b == nil:
		return ""
	case b.Symbol() != nil:
		return "&" + r.show(b.Symbol().Value())
	case b.Code() == nil:
		return "a Go function"
	}
	return fmt.Sprintf("%s:%d", b.Code().ISeq.Label, b.Code().ISeq.FirstLine)
}

func (r *Recorder) showNested(v Value, depth int) string {
	switch v.Kind() {
	case object.KindNil, object.KindTrue, object.KindFalse:
		return r.vm.MainThread().TypeName(v)
	case object.KindUndef:
		return "undef"
	case object.KindInteger, object.KindBignum:
		if bits := v.Big().BitLen(); bits > 128 {
			return fmt.Sprintf("#<Integer of %d bits>", bits)
		}
		return v.Big().String()
	case object.KindFloat:
		return string(floatfmt.Append(nil, v.Float()))
	case object.KindSymbol:
		name, _ := v.AsSymbol()
		return quote.Symbol(name.Name()[:min(len(name.Name()), shownBytes)], name.Encoding())
	case object.KindString:
		s, _ := v.AsString()
		if s.Len() > shownBytes {
			return quote.String(strings.ToValidUTF8(s.View()[:shownBytes], ""), s.Encoding()) + "…"
		}
		return quote.String(s.View(), s.Encoding())
	case object.KindRange:
		if span, _ := v.AsRange(); depth > 0 {
			return r.showNested(span.Begin, depth-1) + map[bool]string{false: "..", true: "..."}[span.ExcludeEnd] + r.showNested(span.End, depth-1)
		}
	case object.KindClass:
		class, _ := v.AsClass()
		return r.showModule(class)
	case object.KindArray, object.KindHash:
		return r.showCollection(v, depth)
	}
	return r.showObject(v, depth)
}

func (r *Recorder) showCollection(v Value, depth int) string {
	var items []string
	room := func() bool {
		if len(items) == shownItems || depth == 0 {
			items = append(items, "…")
			return false
		}
		return true
	}
	if array, ok := v.AsArray(); ok {
		for i := 0; i < array.Len() && room(); i++ {
			items = append(items, r.showNested(array.At(i), depth-1))
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	hash, _ := v.AsHash()
	for key, value := range hash.All() {
		if !room() {
			break
		}
		text := r.showBriefly(key) + " => "
		if key.Is(object.KindSymbol) {
			text = r.showBriefly(key)[1:] + ": "
		}
		items = append(items, text+r.showNested(value, depth-1))
	}
	return "{" + strings.Join(items, ", ") + "}"
}

func (r *Recorder) showObject(v Value, depth int) string {
	text := "#<" + r.showModule(r.vm.RealClassOf(v))
	if p, ok := vm.AsProc(v); ok {
		return text + " " + r.showBlock(p.Block()) + ">"
	}
	if e, ok := vm.AsException(v); ok && e.Message.Is(object.KindString) {
		return text + ": " + r.showBriefly(e.Message) + ">"
	}
	if name, content := r.vm.Internal(v); !content.IsUndef() {
		return "#<" + name + " " + r.showBriefly(content) + ">"
	} else if name != "" {
		return name
	}
	if v == r.vm.Main {
		return "main"
	}
	shown := 0
	for name, value := range r.vm.Ivars(v) {
		shown++
		if depth < 2 || shown > shownItems {
			break
		}
		text += " " + strings.ToValidUTF8(name.Name(), "?") + "=" + r.showBriefly(value)
	}
	return text + ">"
}
