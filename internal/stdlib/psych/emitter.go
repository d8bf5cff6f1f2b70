package psych

import (
	"golang.org/x/text/encoding/unicode"

	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/yaml"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// The encodings of a stream, as Psych numbers them.
const (
	utf8Stream = iota + 1
	utf16LEStream
	utf16BEStream
)

type emitter struct {
	object.Header
	yaml.Emitter
	io       Value
	encoding int
	written  bool
}

var emitterType = object.NewType[emitter]()

func defineEmitter(t *vm.Thread, class *object.Class) {
	vm.Represent(t.VM, emitterType, class)
	t.Methods(class, func(c *vm.Methods) {
		c.Private("output=", vm.Fixed1(emitterSetOutput))
		c.Define("canonical", vm.Fixed0(func(_ *vm.Thread, e *emitter) (Value, error) { return object.Bool(e.Canonical), nil }))
		c.Define("indentation", vm.Fixed0(func(_ *vm.Thread, e *emitter) (Value, error) { return object.Int(e.Indentation), nil }))
		c.Define("line_width", vm.Fixed0(func(_ *vm.Thread, e *emitter) (Value, error) { return object.Int(e.Width), nil }))
		c.Define("canonical=", vm.Fixed1(emitterSetCanonical))
		c.Define("indentation=", vm.Fixed1(emitterSetIndentation))
		c.Define("line_width=", vm.Fixed1(emitterSetLineWidth))
		c.Define("start_stream", vm.Fixed1(emitterStartStream))
		c.Define("start_document", vm.Fixed3(emitterStartDocument))
		c.Define("end_document", vm.Fixed1(emitterEndDocument))
		c.Define("start_sequence", vm.Ranged(4, 4, starter(yaml.SequenceStart)).Reporting(4))
		c.Define("start_mapping", vm.Ranged(4, 4, starter(yaml.MappingStart)).Reporting(4))
		c.Define("scalar", vm.Ranged(6, 6, emitterScalar).Reporting(6))
		c.Define("alias", vm.Fixed1(emitterAlias))
		for _, kind := range [...]yaml.Kind{yaml.StreamEnd, yaml.SequenceEnd, yaml.MappingEnd} {
			c.Define(eventNames[kind], vm.Fixed0(func(t *vm.Thread, e *emitter) (Value, error) { return e.emit(t, yaml.Event{Kind: kind}, nil) }))
		}
	})
}

func emitterSetOutput(_ *vm.Thread, e *emitter, io Value) (Value, error) {
	e.io = io
	return io, nil
}

func emitterSetCanonical(_ *vm.Thread, e *emitter, v Value) (Value, error) {
	e.Canonical = v == object.True
	return v, nil
}

func emitterSetIndentation(t *vm.Thread, e *emitter, v Value) (Value, error) {
	n, err := t.ToInt32(v)
	if n < 2 || n > 9 {
		n = 2
	}
	e.Indentation = n
	return v, err
}

func emitterSetLineWidth(t *vm.Thread, e *emitter, v Value) (Value, error) {
	n, err := t.ToInt32(v)
	e.Width = max(n, -1)
	return v, err
}

// emit passes an event on, unless reading its arguments failed, and writes any text that comes of it.
func (e *emitter) emit(t *vm.Thread, event yaml.Event, err error) (Value, error) {
	if err != nil {
		return object.Nil, err
	}
	out, err := e.Emit(event)
	if err != nil {
		return object.Nil, t.RuntimeError("%s", err)
	}
	if len(out) == 0 {
		return e.Value(), nil
	}
	if e.encoding == utf16LEStream || e.encoding == utf16BEStream {
		mark := unicode.UseBOM
		if e.written {
			mark = unicode.IgnoreBOM
		}
		if out, err = unicode.UTF16(e.encoding == utf16LEStream, mark).NewEncoder().Bytes(out); err != nil {
			return object.Nil, t.RuntimeError("%s", err)
		}
	}
	e.written = true
	_, err = t.Call(e.io, object.Intern("write"), object.NewString(out, charset.UTF8).Value())
	return e.Value(), err
}

// arguments converts those of one event, and keeps the first error.
type arguments struct {
	t   *vm.Thread
	err error
}

func (a *arguments) keep(err error) {
	if a.err == nil {
		a.err = err
	}
}

func (a *arguments) wrongType(v Value, expected string) {
	a.keep(a.t.TypeError("wrong argument type %s (expected %s)", a.t.TypeName(v), expected))
}

func (a *arguments) text(v Value) string {
	s, ok := v.AsString()
	if !ok {
		a.wrongType(v, "String")
		return ""
	}
	if enc := s.Encoding(); enc != charset.UTF8 && enc != charset.Binary && !s.IsASCII() {
		converted, err := text.Transcode(a.t, s, enc, charset.UTF8, text.ConvertOptions{})
		if err == nil {
			s = converted
		}
	}
	return s.String()
}

// textLike is text for whatever has to_str.
func (a *arguments) textLike(v Value) string {
	s, err := a.t.ToStr(v)
	if err != nil {
		a.keep(err)
		return ""
	}
	return a.text(s.Value())
}

func (a *arguments) optionalText(v Value) string {
	if v.IsNil() {
		return ""
	}
	return a.text(v)
}

func (a *arguments) number(v Value) int {
	n, err := a.t.ToInt32(v)
	a.keep(err)
	return n
}

func (a *arguments) style(v Value) yaml.Style {
	n := a.number(v)
	if n < 0 || n > int(yaml.Folded) {
		a.keep(a.t.ArgumentError("invalid style %d", n))
	}
	return yaml.Style(n)
}

func (a *arguments) list(v Value) []Value {
	list, ok := v.AsArray()
	if !ok {
		a.wrongType(v, "Array")
		return nil
	}
	return list.Dup().Elems() // to_str may change the original
}

func emitterStartStream(t *vm.Thread, e *emitter, encoding Value) (Value, error) {
	a := arguments{t: t}
	if !encoding.IsInt() {
		a.wrongType(encoding, "Integer")
	}
	e.encoding = a.number(encoding)
	return e.emit(t, yaml.Event{Kind: yaml.StreamStart}, a.err)
}

func emitterStartDocument(t *vm.Thread, e *emitter, version, tags, implicit Value) (Value, error) {
	a := arguments{t: t}
	var d yaml.Directives
	if numbers := a.list(version); len(numbers) > 0 {
		d.Version = []int{a.number(numbers[0]), a.number(vm.Arg(numbers, 1))}
	}
	if tags.Truthy() {
		for _, tag := range a.list(tags) {
			pair := a.list(tag)
			if len(pair) < 2 {
				a.keep(t.RuntimeError("tag tuple must be of length 2"))
				break
			}
			d.Tags = append(d.Tags, yaml.TagDirective{Handle: a.textLike(pair[0]), Prefix: a.textLike(pair[1])})
		}
	}
	event := yaml.Event{Kind: yaml.DocumentStart, Implicit: implicit.Truthy()}
	if d.Version != nil || d.Tags != nil {
		event.Directives = &d
	}
	return e.emit(t, event, a.err)
}

func emitterEndDocument(t *vm.Thread, e *emitter, implicit Value) (Value, error) {
	return e.emit(t, yaml.Event{Kind: yaml.DocumentEnd, Implicit: implicit.Truthy()}, nil)
}

// starter returns start_sequence or start_mapping, which take (anchor, tag, implicit, style).
func starter(kind yaml.Kind) func(*vm.Thread, *emitter, []Value) (Value, error) {
	return func(t *vm.Thread, e *emitter, args []Value) (Value, error) {
		a := arguments{t: t}
		event := yaml.Event{Kind: kind, Anchor: a.optionalText(args[0]), Tag: a.optionalText(args[1]), Implicit: args[2].Truthy(), Style: a.style(args[3])}
		return e.emit(t, event, a.err)
	}
}

// emitterScalar implements scalar(value, anchor, tag, plain, quoted, style).
func emitterScalar(t *vm.Thread, e *emitter, args []Value) (Value, error) {
	a := arguments{t: t}
	event := yaml.Event{Kind: yaml.Scalar, Value: a.text(args[0]), Anchor: a.optionalText(args[1]), Tag: a.optionalText(args[2]),
		Implicit: args[3].Truthy(), Quoted: args[4].Truthy(), Style: a.style(args[5])}
	return e.emit(t, event, a.err)
}

func emitterAlias(t *vm.Thread, e *emitter, anchor Value) (Value, error) {
	a := arguments{t: t}
	event := yaml.Event{Kind: yaml.Alias, Anchor: a.optionalText(anchor)}
	return e.emit(t, event, a.err)
}
