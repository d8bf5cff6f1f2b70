package json

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/internal/num/floatfmt"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A generator writes JSON. Its settings are also the instance variables of a
// JSON::State, which is made only if some to_json written in Ruby needs one.
type generator struct {
	t     *vm.Thread
	out   []byte
	count int

	options, state Value

	indent, space, spaceBefore, objectNL, arrayNL string
	allowNaN, asciiOnly, scriptSafe, strict       bool
	maxNesting, depth                             int
	asJSON                                        Value
	duplicates                                    duplicates
}

var (
	idToJSON = object.Intern("to_json")
	idToS    = object.Intern("to_s")
	idDepth  = object.Intern("@depth")
)

func (g *generator) configure(name string, v Value) (err error) {
	var layout *string
	switch name {
	case "indent":
		layout = &g.indent
	case "space":
		layout = &g.space
	case "space_before":
		layout = &g.spaceBefore
	case "object_nl":
		layout = &g.objectNL
	case "array_nl":
		layout = &g.arrayNL
	case "allow_nan":
		g.allowNaN = v.Truthy()
	case "ascii_only":
		g.asciiOnly = v.Truthy()
	case "script_safe", "escape_slash":
		g.scriptSafe = v.Truthy()
	case "strict":
		g.strict = v.Truthy()
	case "allow_duplicate_key":
		g.duplicates = duplicatesOption(v)
	case "as_json":
		g.asJSON = v
		if v.Is(object.KindSymbol) {
			g.asJSON, err = g.t.Call(v, object.Intern("to_proc"))
		}
	case "max_nesting":
		g.maxNesting, err = nestingLimit(g.t, v)
	case "depth":
		g.depth, err = nestingLimit(g.t, v)
	}
	if layout != nil && v.Truthy() {
		s, ok := v.AsString()
		if !ok {
			return g.t.TypeError("wrong argument type %s (expected String)", g.t.TypeName(v))
		}
		*layout = s.String()
	}
	return err
}

// run writes v under settings, which are a State, a Hash or nil.
func run(t *vm.Thread, v, settings Value, write func(*generator, Value) error) (_ Value, err error) {
	g := &generator{t: t, out: make([]byte, 0, 64), maxNesting: defaultMaxNesting}
	switch {
	case settings.Is(object.KindHash):
		g.options = settings
		err = eachOption(t, settings, g.configure)
	case settings.Truthy() && t.IsA(settings, t.Builtin("JSON::Ext::Generator::State")):
		g.state = settings
		for name, setting := range t.Ivars(settings) {
			if err := g.configure(name.Name()[1:], setting); err != nil {
				return object.Nil, err
			}
		}
		if settings.Frozen() { // it may be shared, and the depth in it must change
			g.state, err = t.Call(settings, object.Intern("dup"))
		} else {
			defer t.SetIvar(settings.Header(), idDepth, object.Int(g.depth))
		}
	}
	if err == nil {
		err = write(g, v)
	}
	return object.NewString(g.out, charset.UTF8).Value(), err
}

func generate(t *vm.Thread, _ Value, v, settings Value) (Value, error) {
	return run(t, v, settings, (*generator).value)
}

func stateGenerate(t *vm.Thread, state, v Value) (Value, error) { return generate(t, state, v, state) }

func toJSON(t *vm.Thread, self Value, args []Value) (Value, error) {
	return run(t, self, vm.Arg(args, 0), (*generator).builtin)
}

func (g *generator) refuse(v Value, format string, args ...any) *vm.Exception {
	e := g.t.NewError(g.t.Builtin("JSON::GeneratorError"), format, args...)
	g.t.SetIvar(&e.Header, object.Intern("@invalid_object"), v)
	return e
}

func (g *generator) isNative(v Value) bool {
	switch kind := v.Kind(); kind {
	case object.KindNil, object.KindTrue, object.KindFalse, object.KindInteger, object.KindBignum, object.KindFloat:
		return true
	case object.KindString, object.KindArray, object.KindHash:
		return v.Header().IsPlain(kind)
	}
	return false
}

// converts reports whether as_json is to be asked about whatever JSON cannot hold.
func (g *generator) converts() bool { return g.strict && g.asJSON.Truthy() }

func isText(v Value) bool { return v.Is(object.KindString) || v.Is(object.KindSymbol) }

// isBroken reports whether v is a Float or a String that has no form in JSON.
func isBroken(v Value) bool {
	if s, ok := v.AsString(); ok {
		return !s.IsASCII() && (s.Encoding() != charset.UTF8 || s.CodeRange() == charset.Broken)
	}
	return v.IsFloat() && (math.IsNaN(v.Float()) || math.IsInf(v.Float(), 0))
}

func (g *generator) isFragment(v Value) bool {
	row := g.t.Builtin("JSON").OwnConstant(object.Intern("Fragment"))
	if row == nil {
		return false
	}
	class, ok := row.Value.AsClass()
	return ok && g.t.IsA(v, class)
}

// strictValue writes only the core classes, Symbols and fragments. It asks as_json once about anything else.
func (g *generator) strictValue(v Value) (err error) {
	plain := func(v Value) bool { return g.isNative(v) || v.Is(object.KindSymbol) }
	if g.converts() && (!plain(v) && !g.isFragment(v) || isBroken(v) && !(v.IsFloat() && g.allowNaN)) {
		if v, err = g.t.Call(g.asJSON, idCall, v, object.False); err != nil {
			return err
		}
	}
	switch {
	case plain(v):
		return g.builtin(v)
	case g.isFragment(v):
		return g.custom(v)
	}
	return g.refuse(v, "%s not allowed in JSON", g.t.ClassName(v))
}

// value writes the core classes itself, and asks anything else for its to_json.
func (g *generator) value(v Value) error {
	switch {
	case g.strict:
		return g.strictValue(v)
	case g.isNative(v):
		return g.builtin(v)
	}
	return g.custom(v)
}

func (g *generator) custom(v Value) (err error) {
	t := g.t
	if method := t.FindMethod(t.ClassOf(v), idToJSON); !method.Defined() || method.Builtin {
		return g.builtin(v)
	}
	if g.state.IsNil() {
		if g.state, err = t.New(t.Builtin("JSON::Ext::Generator::State"), vm.Args{Values: []Value{g.options}}); err != nil {
			return err
		}
	}
	t.SetIvar(g.state.Header(), idDepth, object.Int(g.depth))
	result, err := t.Call(v, idToJSON, g.state)
	if err != nil {
		return err
	}
	s, ok := result.AsString()
	if !ok {
		return t.TypeError("wrong argument type %s (expected String)", t.TypeName(result))
	}
	g.out = append(g.out, s.Bytes()...)
	return nil
}

func (g *generator) builtin(v Value) error {
	size := 64 // enough for a number
	if s, ok := v.AsString(); ok {
		size += s.Len()
	}
	if err := g.t.ReserveMore(g.out, size); err != nil {
		return err
	}
	switch v.Kind() {
	case object.KindNil:
		g.out = append(g.out, "null"...)
	case object.KindTrue, object.KindFalse:
		g.out = strconv.AppendBool(g.out, v.Truthy())
	case object.KindInteger, object.KindBignum:
		g.out = numeric.AppendInteger(g.out, v, 10)
	case object.KindFloat:
		return g.float(v)
	case object.KindArray, object.KindHash:
		return g.container(v)
	default:
		return g.quote(v)
	}
	return nil
}

func (g *generator) float(v Value) error {
	f := v.Float()
	size := math.Abs(f)
	switch start := len(g.out); {
	case math.IsNaN(f) || math.IsInf(f, 0):
		if !g.allowNaN {
			return g.refuse(v, "%s not allowed in JSON", floatfmt.String(f))
		}
		g.out = floatfmt.Append(g.out, f)
	case f == 0 || 1e-9 <= size && size < 1e15 || size >= 1e15 && f != math.Trunc(f):
		if g.out = strconv.AppendFloat(g.out, f, 'f', -1, 64); bytes.IndexByte(g.out[start:], '.') < 0 {
			g.out = append(g.out, ".0"...)
		}
	default:
		g.out = strconv.AppendFloat(g.out, f, 'e', -1, 64)
	}
	return nil
}

func (g *generator) container(v Value) (err error) {
	if g.maxNesting != 0 && g.depth >= g.maxNesting {
		return g.t.NewError(g.t.Builtin("JSON::NestingError"),
			"nesting of %d is too deep. Did you try to serialize objects with circular references?", g.depth)
	}
	if g.count++; g.count%1024 == 0 {
		err = g.t.Poll()
	}
	if err == nil {
		err = g.t.Descend()
	}
	if err != nil {
		return err
	}
	if a, ok := v.AsArray(); ok {
		err = g.array(a)
	} else {
		h, _ := v.AsHash()
		err = g.hash(h)
	}
	g.t.Ascend()
	return err
}

func (g *generator) breakLine(newline string) {
	if newline != "" {
		g.out = append(g.out, newline...)
	}
	if g.indent != "" {
		for range g.depth {
			g.out = append(g.out, g.indent...)
		}
	}
}

func (g *generator) close(newline string, size int, bracket byte) {
	if g.depth--; size > 0 && newline != "" {
		g.breakLine(newline)
	}
	g.out = append(g.out, bracket)
}

func (g *generator) array(a *object.Array) error {
	g.out = append(g.out, '[')
	g.depth++
	for i := 0; i < a.Len(); i++ {
		if i > 0 {
			g.out = append(g.out, ',')
		}
		g.breakLine(g.arrayNL)
		if err := g.value(a.At(i)); err != nil {
			return err
		}
	}
	g.close(g.arrayNL, a.Len(), ']')
	return nil
}

// checkKeys looks for two keys with one text, which only keys of different kinds are likely to have.
func (g *generator) checkKeys(h *object.Hash) error {
	first := object.Undef
	for key := range h.All() {
		if first.IsUndef() {
			first = key
		} else if key.Kind() != first.Kind() {
			_, err := g.t.Call(g.t.Builtin("JSON").Value(), object.Intern("check_keys"), h.Value(), object.Bool(g.duplicates == duplicatesRefused))
			return err
		}
	}
	return nil
}

func (g *generator) key(key Value) (err error) {
	if g.converts() && (!isText(key) || isBroken(key)) {
		if key, err = g.t.Call(g.asJSON, idCall, key, object.True); err != nil {
			return err
		}
	}
	switch {
	case key.Is(object.KindSymbol) || key.Is(object.KindString) && g.isNative(key):
		return g.quote(key)
	case g.strict && !isText(key):
		return g.refuse(key, "%s not allowed as object key in JSON", g.t.ModuleName(g.t.ClassOf(key)))
	}
	text, err := g.t.Call(key, idToS)
	if err != nil {
		return err
	}
	if !text.Is(object.KindString) {
		name := g.t.ClassName(key)
		return g.t.TypeError("can't convert %s to String (%s#to_s gives %s)", name, name, g.t.ClassName(text))
	}
	return g.value(text)
}

func (g *generator) hash(h *object.Hash) error {
	if g.duplicates.noticed(g.t) {
		if err := g.checkKeys(h); err != nil {
			return err
		}
	}
	g.out = append(g.out, '{')
	g.depth++
	start := len(g.out)
	for key, v := range h.All() {
		if len(g.out) > start {
			g.out = append(g.out, ',')
		}
		g.breakLine(g.objectNL)
		if err := g.key(key); err != nil {
			return err
		}
		if g.spaceBefore != "" {
			g.out = append(g.out, g.spaceBefore...)
		}
		if g.out = append(g.out, ':'); g.space != "" {
			g.out = append(g.out, g.space...)
		}
		if err := g.value(v); err != nil {
			return err
		}
	}
	g.close(g.objectNL, h.Len(), '}')
	return nil
}

// quote writes the text of v as a JSON string.
func (g *generator) quote(v Value) (err error) {
	if symbol, ok := v.AsSymbol(); ok && symbol.Encoding() == charset.USASCII {
		g.escape(symbol.Name())
		return nil
	}
	s, ok := v.AsString()
	if !ok {
		if s, err = g.t.ToS(v); err != nil {
			return err
		}
	}
	switch enc := s.Encoding(); {
	case s.IsASCII():
	case enc == charset.UTF8 || enc == charset.USASCII:
		if s.CodeRange() == charset.Broken {
			return g.refuse(v, "source sequence is illegal/malformed utf-8")
		}
	case enc == charset.Binary && utf8.Valid(s.Bytes()):
		err = g.t.Warn("JSON.generate: UTF-8 string passed as BINARY, this will raise an encoding error in json 3.0")
	default:
		s, err = text.Transcode(g.t, s, enc, charset.UTF8, text.ConvertOptions{})
		if e := g.t.Rescue(err, g.t.Classes.EncodingError); e != nil {
			if message, ok := e.Message.AsString(); ok {
				refusal := g.refuse(v, "%s", message.String())
				refusal.Cause, refusal.HasCause = e.Value(), true
				return refusal
			}
		}
	}
	if err == nil {
		g.escape(s.View())
	}
	return err
}

func (g *generator) escape(s string) {
	out, start, wary := append(g.out, '"'), 0, g.asciiOnly || g.scriptSafe
	for i := 0; i < len(s); i++ {
		c := rune(s[i])
		if c >= ' ' && c != '"' && c != '\\' {
			if !wary {
				continue
			}
			c, _ = utf8.DecodeRuneInString(s[i:])
			if !(g.asciiOnly && c >= utf8.RuneSelf || g.scriptSafe && (c == '/' || c == '\u2028' || c == '\u2029')) {
				i += utf8.RuneLen(c) - 1
				continue
			}
		}
		out = append(out, s[start:i]...)
		start = i + utf8.RuneLen(c)
		i = start - 1
		switch c {
		case '"', '\\', '/':
			out = append(out, '\\', byte(c))
		case '\b', '\t', '\n', '\f', '\r':
			out = append(out, '\\', "btn fr"[c-'\b'])
		default:
			for _, unit := range utf16.AppendRune(nil, c) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		}
	}
	g.out = append(append(out, s[start:]...), '"')
}
