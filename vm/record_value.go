package vm

import (
	"fmt"
	"strings"

	"github.com/garv-vm/garv/internal/num/floatfmt"
	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
)

// A recording shows values as inspect would, roughly: it must run no Ruby code,
// and take little time and room however large a value is.

const shownItems, shownBytes = 6, 40

func (t *Thread) show(v Value) string { return t.showNested(v, 2) }

func (t *Thread) showBriefly(v Value) string { return t.showNested(v, 0) }

func (t *Thread) showAll(values []Value) (shown []string) {
	for _, v := range values {
		shown = append(shown, t.show(v))
	}
	return shown
}

func (t *Thread) showModule(class *object.Class) string {
	switch {
	case class.IsSingleton():
		return "#<Class:" + t.showBriefly(class.Attached()) + ">"
	case class.IsHidden():
		return "VMCore"
	case class.Name() == nil && class.Refinement == nil:
		return "#<" + t.showModule(t.RealClassOf(class.Value())) + ">"
	}
	return strings.ToValidUTF8(t.ModuleName(class), "?")
}

func (t *Thread) showBlock(b *Block) string {
	switch {
	case b == nil:
		return ""
	case b.symbol != nil:
		return "&" + t.show(b.symbol.Value())
	case b.code == nil:
		return "a Go function"
	}
	return fmt.Sprintf("%s:%d", b.code.iseq.Label, b.code.iseq.FirstLine)
}

func (t *Thread) showNested(v Value, depth int) string {
	switch v.Kind() {
	case object.KindNil, object.KindTrue, object.KindFalse:
		return t.TypeName(v)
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
		if r, _ := v.AsRange(); depth > 0 {
			return t.showNested(r.Begin, depth-1) + map[bool]string{false: "..", true: "..."}[r.ExcludeEnd] + t.showNested(r.End, depth-1)
		}
	case object.KindClass:
		class, _ := v.AsClass()
		return t.showModule(class)
	case object.KindArray, object.KindHash:
		return t.showCollection(v, depth)
	}
	return t.showObject(v, depth)
}

func (t *Thread) showCollection(v Value, depth int) string {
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
			items = append(items, t.showNested(array.At(i), depth-1))
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	hash, _ := v.AsHash()
	for key, value := range hash.All() {
		if !room() {
			break
		}
		text := t.showBriefly(key) + " => "
		if key.Is(object.KindSymbol) {
			text = t.showBriefly(key)[1:] + ": "
		}
		items = append(items, text+t.showNested(value, depth-1))
	}
	return "{" + strings.Join(items, ", ") + "}"
}

func (t *Thread) showObject(v Value, depth int) string {
	text := "#<" + t.showModule(t.RealClassOf(v))
	if p, ok := AsProc(v); ok {
		return text + " " + t.showBlock(&p.block) + ">"
	}
	if e, ok := AsException(v); ok && isString(e.Message) {
		return text + ": " + t.showBriefly(e.Message) + ">"
	}
	if j, ok := jumpType.Of(v); ok {
		return "#<" + jumpNames[j.kind] + " " + t.showBriefly(j.value) + ">"
	}
	switch {
	case v == t.Main:
		return "main"
	case v == t.frozenCore:
		return "VMCore"
	case v == t.blockProxy:
		return "#<block>"
	case v.Is(forwardedType.Kind()):
		return "..."
	}
	shown := 0
	for name, value := range t.Ivars(v) {
		if shown++; depth < 2 || shown > shownItems {
			break
		}
		text += " " + strings.ToValidUTF8(name.Name(), "?") + "=" + t.showBriefly(value)
	}
	return text + ">"
}
