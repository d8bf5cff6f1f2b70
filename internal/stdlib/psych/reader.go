package psych

import (
	"errors"
	"io"

	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/yaml"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A reader is a Psych::Reader: one pass over one text.
type reader struct {
	object.Header
	parser *yaml.Parser
	path   Value
	t      *vm.Thread
	unread []byte
	io     Value // has the rest of the text, unless it is nil
}

var readerType = object.NewType[reader]()

func defineReader(t *vm.Thread, class *object.Class) {
	vm.Represent(t.VM, readerType, class)
	t.Methods(class, func(c *vm.Methods) {
		c.Private("start", vm.Fixed3(readerStart))
		c.Define("position", vm.Fixed0(readerPosition))
		c.Define("each_event", vm.Fixed1(readerEachEvent))
		c.Define("each_document", vm.Fixed0(readerEachDocument))
	})
}

// readerStart takes the first UTF-8 bytes of the text, and the IO that has the others.
func readerStart(t *vm.Thread, r *reader, head, rest, path Value) (Value, error) {
	s, err := t.ToStr(head)
	if err != nil {
		return object.Nil, err
	}
	r.unread, r.io, r.path = []byte(s.View()), rest, path
	if rest.IsNil() {
		r.parser = yaml.NewTextParser(r.unread)
	} else {
		r.parser = yaml.NewParser(r)
	}
	return object.Nil, nil
}

// Read implements io.Reader. It asks no more of the IO than read(size), which any wrapper has.
func (r *reader) Read(b []byte) (int, error) {
	if len(r.unread) == 0 {
		v, err := r.t.Call(r.io, object.Intern("read"), object.Int(len(b)))
		if err != nil {
			return 0, err
		}
		if v.IsNil() {
			return 0, io.EOF
		}
		s, err := r.t.ToStr(v)
		if err != nil {
			return 0, err
		}
		if s.Len() == 0 {
			return 0, io.EOF
		}
		r.unread = []byte(s.View())
	}
	n := copy(b, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

func readerPosition(_ *vm.Thread, r *reader) (Value, error) {
	var at yaml.Mark
	if r.parser != nil {
		at = r.parser.Mark()
	}
	return object.NewArray(object.Int(at.Index), object.Int(at.Line), object.Int(at.Column)).Value(), nil
}

// parse runs the parser, and turns a fault in the text into a Psych::SyntaxError.
func (r *reader) parse(t *vm.Thread, handle func(*yaml.Event) error) (Value, error) {
	if r.parser == nil || r.t != nil {
		return object.Nil, t.RuntimeError("nothing to read")
	}
	r.t = t
	err := r.parser.Parse(handle)
	fault, ok := errors.AsType[*yaml.SyntaxError](err)
	if !ok {
		return object.Nil, err
	}
	return t.Call(r.Value(), object.Intern("refuse"), r.path, object.Int(fault.At.Line+1), object.Int(fault.At.Column+1),
		object.Int(fault.Offset), object.Str(fault.Problem), r.optional(fault.Context))
}

// str makes a String in Encoding.default_internal, if that is set and can hold it.
func (r *reader) str(s string) Value {
	v := object.StringIn(s, charset.UTF8)
	if r.t.HasDefaultInternal && r.t.DefaultInternal != charset.UTF8 {
		if converted, err := text.Transcode(r.t, v, charset.UTF8, r.t.DefaultInternal, text.ConvertOptions{}); err == nil {
			v = converted
		}
	}
	return v.Value()
}

func (r *reader) optional(s string) Value {
	if s == "" {
		return object.Nil
	}
	return r.str(s)
}

// appendFields appends what a handler is told of e, which is also what the node of e holds.
func (r *reader) appendFields(fields []Value, e *yaml.Event) []Value {
	switch e.Kind {
	case yaml.StreamStart:
		return append(fields, object.Int(utf8Stream))
	case yaml.DocumentStart:
		version, tags := object.NewArray(), object.NewArray()
		if e.Directives != nil {
			for _, n := range e.Directives.Version {
				version.Push(object.Int(n))
			}
			for _, tag := range e.Directives.Tags {
				tags.Push(object.NewArray(r.str(tag.Handle), r.str(tag.Prefix)).Value())
			}
		}
		return append(fields, version.Value(), tags.Value(), object.Bool(e.Implicit))
	case yaml.DocumentEnd:
		return append(fields, object.Bool(e.Implicit))
	case yaml.SequenceStart, yaml.MappingStart:
		return append(fields, r.optional(e.Anchor), r.optional(e.Tag), object.Bool(e.Implicit), object.Int(int(e.Style)))
	case yaml.Scalar:
		return append(fields, r.str(e.Value), r.optional(e.Anchor), r.optional(e.Tag),
			object.Bool(e.Implicit), object.Bool(e.Quoted), object.Int(int(e.Style)))
	case yaml.Alias:
		return append(fields, r.str(e.Anchor))
	}
	return fields
}

func appendExtent(fields []Value, e *yaml.Event) []Value {
	return append(fields, object.Int(e.Start.Line), object.Int(e.Start.Column), object.Int(e.End.Line), object.Int(e.End.Column))
}

var eventNames = [...]string{
	yaml.StreamStart: "start_stream", yaml.StreamEnd: "end_stream", yaml.DocumentStart: "start_document", yaml.DocumentEnd: "end_document",
	yaml.SequenceStart: "start_sequence", yaml.SequenceEnd: "end_sequence", yaml.MappingStart: "start_mapping", yaml.MappingEnd: "end_mapping",
	yaml.Scalar: "scalar", yaml.Alias: "alias",
}

func readerEachEvent(t *vm.Thread, r *reader, handler Value) (Value, error) {
	location := object.Intern("event_location")
	var room [6]Value
	return r.parse(t, func(e *yaml.Event) error {
		if _, err := t.Call(handler, location, appendExtent(room[:0], e)...); err != nil {
			return err
		}
		_, err := t.Call(handler, object.Intern(eventNames[e.Kind]), r.appendFields(room[:0], e)...)
		return err
	})
}
