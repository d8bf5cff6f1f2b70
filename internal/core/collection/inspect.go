package collection

import (
	"strconv"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Collections as text.

// description builds the result of an inspect. After an error it does nothing more.
type description struct {
	t       *vm.Thread
	text    *object.String
	started bool // some element has been shown, and has given the text its encoding
	err     error
}

// describe returns what write makes of obj, which is told if obj is already being described.
func describe(t *vm.Thread, obj Value, write func(d *description, recursive bool)) (Value, error) {
	return t.Recursive(idInspect, obj, object.Nil, func(recursive bool) (Value, error) {
		d := &description{t: t, text: object.NewStringBuffer(48, charset.USASCII)}
		write(d, recursive)
		return objectOr(d.text, d.err)
	})
}

// literal adds punctuation or a name.
func (d *description) literal(text string) {
	if s := object.Scratch(text, charset.UTF8); s.IsASCII() {
		d.text.AppendText(text)
	} else {
		d.add(s)
	}
}

func (d *description) add(s *object.String) {
	if !d.started && d.text.IsASCII() && s.Encoding().ASCIICompatible() {
		d.text.SetEncoding(s.Encoding())
	}
	if d.started = true; d.err == nil {
		d.err = d.t.AppendString(d.text, s)
	}
}

func (d *description) inspect(v Value) {
	if d.err != nil {
		return
	}
	var s *object.String
	if s, d.err = d.t.Inspect(v); d.err == nil {
		d.add(s)
	}
}

// list adds the elements with commas between them.
func (d *description) list(a *object.Array) {
	for i := 0; i < a.Len() && d.err == nil; i++ {
		if i > 0 {
			d.literal(", ")
		}
		d.inspect(a.At(i))
	}
}

// entries adds those of a Hash, as a literal would have them.
func (d *description) entries(h *object.Hash) {
	separator := ""
	for key, value := range h.All() {
		d.literal(separator)
		separator = ", "
		switch name, ok := key.AsSymbol(); {
		case !ok:
			d.inspect(key)
			d.literal(" => ")
		case quote.BareKey(name.Name(), name.Encoding(), d.t.ResultEncoding()):
			d.add(name.Scratch())
			d.literal(": ")
		default:
			out := d.t.ResultEncoding()
			d.add(object.NewString(quote.AppendInspect(nil, []byte(name.Name()), name.Encoding(), out), out))
			d.literal(": ")
		}
		if d.inspect(value); d.err != nil {
			return
		}
	}
}

func arrayInspect(t *vm.Thread, self *object.Array) (Value, error) {
	return describe(t, self.Value(), func(d *description, recursive bool) {
		if d.literal("["); recursive {
			d.literal("...")
		} else {
			d.list(self)
		}
		d.literal("]")
	})
}

func hashInspect(t *vm.Thread, self *object.Hash) (Value, error) {
	return describe(t, self.Value(), func(d *description, recursive bool) {
		if d.literal("{"); recursive {
			d.literal("...")
		} else {
			d.entries(self)
		}
		d.literal("}")
	})
}

func arrayJoin(t *vm.Thread, self *object.Array, args []Value) (_ Value, err error) {
	given := vm.Arg(args, 0)
	if given.IsNil() {
		if given = fieldSeparator(t); !given.IsNil() {
			err = t.WarnIn(vm.WarnDeprecated, "$, is set to non-nil value")
		}
	}
	var separator *object.String
	if err == nil && !given.IsNil() && self.Len() > 0 {
		separator, err = t.ToStr(given)
	}
	if err != nil {
		return object.Nil, err
	}
	return objectOr(join(t, self, separator))
}

var fieldSeparatorState = vm.NewState[*vm.Global]()

// fieldSeparator returns $,.
func fieldSeparator(t *vm.Thread) Value {
	variable := fieldSeparatorState.Of(t.VM)
	if *variable == nil {
		*variable = t.Global("$,")
	}
	return (*variable).Value
}

// joiner builds the result of Array#join.
type joiner struct {
	text, separator *object.String
	started         bool // the first piece has given the text its encoding
	plainIntegers   bool // Integers convert in the built-in way
}

var idToS = object.Intern("to_s")

// join implements Array#join; separator may be nil.
func join(t *vm.Thread, a *object.Array, separator *object.String) (*object.String, error) {
	size := 0
	for _, v := range a.Elems() {
		if s, ok := v.AsString(); ok {
			size += s.Len()
		} else {
			size += 4
		}
	}
	if separator != nil {
		size += separator.Len() * max(a.Len()-1, 0)
	}
	if err := t.Reserve(size, 1); err != nil {
		return nil, err
	}
	j := joiner{text: object.NewStringBuffer(size, charset.USASCII), separator: separator}
	return j.text, j.elements(t, a)
}

func (j *joiner) elements(t *vm.Thread, a *object.Array) (err error) {
	for i := 0; i < a.Len() && err == nil; i++ {
		if i > 0 && j.separator != nil {
			if err := t.AppendString(j.text, j.separator); err != nil {
				return err
			}
		}
		err = j.element(t, a.At(i))
	}
	return err
}

func (j *joiner) element(t *vm.Thread, v Value) (err error) {
	if v.IsInt() && j.started && j.text.Encoding().ASCIICompatible() {
		if j.plainIntegers = j.plainIntegers || lacks(t, v, idToStr) && lacks(t, v, idToAry) && isBuiltin(t, v, idToS); j.plainIntegers {
			var room [20]byte
			j.text.Append(strconv.AppendInt(room[:0], v.Int64(), 10), charset.SevenBit)
			return nil
		}
	}
	piece, _ := v.AsString()
	inner, _ := v.AsArray()
	if piece == nil && inner == nil {
		piece, err = t.CheckString(v)
	}
	if piece == nil && inner == nil && err == nil {
		inner, err = t.CheckArray(v)
	}
	if piece == nil && inner == nil && err == nil {
		piece, err = t.ToS(v)
	}
	switch {
	case err != nil:
		return err
	case inner != nil:
		_, err = t.Recursive(idJoin, v, object.Nil, func(recursive bool) (Value, error) {
			if recursive {
				return object.Nil, t.ArgumentError("recursive array join")
			}
			return object.Nil, j.elements(t, inner)
		})
		return err
	case !j.started:
		if j.started = true; j.text.Len() == 0 {
			j.text.SetEncoding(piece.Encoding())
		}
	}
	return t.AppendString(j.text, piece)
}
