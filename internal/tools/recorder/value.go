package recorder

import (
	"fmt"
	"hash/maphash"
	"strconv"
	"strings"

	"github.com/garv-vm/garv/internal/core/collection"
	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/internal/core/system/clock"
	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/internal/core/thread"
	"github.com/garv-vm/garv/internal/num/floatfmt"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/internal/tools/sourcetext"
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A recording shows values as inspect would, roughly: it must run no Ruby code,
// and take little time and room however large a value is.

const mostSlots, shownBytes = 8, 40

func nameOf(name *object.Symbol) string { return decode(name.Name(), name.Encoding()) }

func decode(s string, enc charset.Encoding) string {
	return sourcetext.Decode(s, iseq.Encoding(enc.Name()))
}

// hasIdentity reports whether v is recorded as an object, and not just as its text.
func (r *Recorder) hasIdentity(v Value) bool {
	if v.IsImmediate() || v.Is(object.KindSymbol) || v.Is(object.KindBignum) {
		return false
	}
	name, _ := r.vm.Internal(v)
	return name == ""
}

// brief writes v without the objects that it holds.
func (r *Recorder) brief(v Value) string {
	switch v.Kind() {
	case object.KindNil, object.KindTrue, object.KindFalse:
		return r.vm.MainThread().TypeName(v)
	case object.KindUndef:
		return "undef"
	case object.KindInteger:
		return strconv.FormatInt(v.Int64(), 10)
	case object.KindBignum:
		if bits := v.Big().BitLen(); bits > 128 {
			return fmt.Sprintf("#<Integer of %d bits>", bits)
		}
		return v.Big().String()
	case object.KindFloat:
		return string(floatfmt.Append(nil, v.Float()))
	case object.KindSymbol:
		name, _ := v.AsSymbol()
		start, more := startOf(nameOf(name), charset.UTF8)
		return quote.Symbol(start, charset.UTF8) + more
	case object.KindString:
		s, _ := v.AsString()
		return showString(s)
	case object.KindRange:
		if span, _ := v.AsRange(); !span.Begin.Is(object.KindRange) && !span.End.Is(object.KindRange) {
			return r.brief(span.Begin) + map[bool]string{false: "..", true: "..."}[span.ExcludeEnd] + r.brief(span.End)
		}
	case object.KindClass:
		class, _ := v.AsClass()
		return r.showModule(class)
	}
	if own := r.ownText(v); own != "" {
		return own
	}
	open, end := r.brackets(v)
	if end == ">" {
		return strings.TrimSpace(open) + end
	}
	var c contents
	r.gather(&c, v)
	if c.size > 0 {
		open += "…"
	}
	return open + end
}

// startOf cuts s to about shownBytes, between characters.
func startOf(s string, enc charset.Encoding) (start, more string) {
	if len(s) <= shownBytes {
		return s, ""
	}
	bytes, end := []byte(s[:min(len(s), shownBytes+8)]), 0
	for end+enc.CharLen(bytes[end:]) <= shownBytes {
		end += enc.CharLen(bytes[end:])
	}
	return s[:end], "…"
}

func showString(s *object.String) string {
	start, more := startOf(s.View(), s.Encoding())
	return quote.String(start, s.Encoding()) + more
}

// ownText writes the objects that are not written as a list of what they hold. For any other, it is empty.
func (r *Recorder) ownText(v Value) string {
	if name, content := r.vm.Internal(v); !content.IsUndef() {
		return "#<" + name + " " + r.brief(content) + ">"
	} else if name != "" {
		return name
	}
	if p, ok := vm.AsProc(v); ok {
		return "#<" + r.className(v) + " " + r.showBlock(p.Block()) + ">"
	}
	if e, ok := vm.AsException(v); ok && e.Message.Is(object.KindString) {
		return "#<" + r.className(v) + ": " + r.brief(e.Message) + ">"
	}
	if q, ok := numeric.AsRational(v); ok {
		return "(" + r.brief(q.Num) + "/" + r.brief(q.Den) + ")"
	}
	if z, ok := numeric.AsComplex(v); ok {
		return "(" + r.brief(z.Re) + strings.Replace("+"+r.brief(z.Im), "+-", "-", 1) + "i)"
	}
	if re, ok := text.AsRegexp(v); ok {
		start, more := startOf(re.Literal(), charset.UTF8)
		return start + more
	}
	if match, ok := text.AsMatchData(v); ok {
		return showMatch(match)
	}
	if enc, ok := text.AsEncoding(v); ok {
		return "#<Encoding:" + enc.InspectName() + ">"
	}
	if moment, ok := clock.Inspect(r.vm.MainThread(), v); ok {
		return moment
	}
	if f := thread.CoroutineOf(v); f != nil {
		return "#<" + r.className(v) + ": " + r.fiberOf(f).name + ">"
	}
	if v == r.vm.Main {
		return "main"
	}
	return ""
}

func showMatch(match *text.MatchData) string {
	shown := "#<MatchData"
	names, groups := match.Groups(mostSlots)
	for i, group := range groups {
		shown += " "
		if names[i] != "" {
			shown += strings.ToValidUTF8(names[i], "?") + ":"
		} else if i > 0 {
			shown += strconv.Itoa(i) + ":"
		}
		if group == nil {
			shown += "nil"
		} else {
			shown += showString(group)
		}
	}
	if len(names) > len(groups) {
		shown += " …"
	}
	return shown + ">"
}

// brackets returns what is written around the contents of v.
func (r *Recorder) brackets(v Value) (open, end string) {
	if _, ok := collection.AsSet(v); ok {
		return r.className(v) + "[", "]"
	}
	if _, ok := collection.AsRecord(v); ok {
		root := r.vm.RealClassOf(v)
		for root.Superclass() != r.vm.Classes.Object {
			root = root.Superclass()
		}
		open = "#<" + strings.ToLower(r.showModule(root)) + " "
		if r.vm.RealClassOf(v).Name() != nil {
			open += r.className(v) + " "
		}
		return open, ">"
	}
	switch v.Kind() {
	case object.KindArray:
		return "[", "]"
	case object.KindHash:
		return "{", "}"
	}
	return "#<" + r.className(v) + " ", ">"
}

var stampSeed = maphash.MakeSeed()

// stampText returns a number that changes when the brief text of v does, and is quicker to make.
func (r *Recorder) stampText(v Value) uint64 {
	class, isClass := v.AsClass()
	switch s, isString := v.AsString(); {
	case isString:
		return object.MixHash(maphash.Bytes(stampSeed, s.Bytes()[:min(s.Len(), shownBytes+1)]), uint64(s.Encoding()))
	case isClass:
		if attached, ok := class.Attached().AsClass(); ok {
			class = attached
		}
	case v.Is(object.KindObject), v.Is(object.KindArray), v.Is(object.KindHash):
		class = r.vm.RealClassOf(v)
	default:
		return maphash.String(stampSeed, r.brief(v))
	}
	if class.Name() == nil {
		return 1
	}
	return class.Name().Value().IdentityHash()
}

func (r *Recorder) className(v Value) string { return r.showModule(r.vm.RealClassOf(v)) }

func (r *Recorder) showModule(class *object.Class) string {
	switch {
	case class.IsSingleton():
		return "#<Class:" + r.brief(class.Attached()) + ">"
	case class.IsHidden():
		return "VMCore"
	case class.Name() != nil:
		return decode(class.Name().View(), class.Name().Encoding())
	case class.Refinement == nil:
		return "#<" + r.className(class.Value()) + ">"
	}
	return sourcetext.Repair(r.vm.MainThread().ModuleName(class), r.encoding)
}

func (r *Recorder) showBlock(b *vm.Block) string {
	switch {
	case b == nil:
		return ""
	case b.Symbol() != nil:
		return "&" + r.brief(b.Symbol().Value())
	case b.Code() == nil:
		return "a Go function"
	}
	return labelOf(b.Code().ISeq) + ":" + strconv.Itoa(b.Code().ISeq.FirstLine)
}
