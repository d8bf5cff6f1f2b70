package text

import (
	"github.com/clipperhouse/uax29/v2/graphemes"

	"github.com/garv-vm/garv/internal/core/twin"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineIterating(c *vm.Methods) {
	c.Define("bytes", vm.Fixed0(stringBytes).Leaf())
	c.Define("chars", vm.Fixed0(stringChars).Leaf())
	c.Define("codepoints", vm.Fixed0(stringCodepoints).Leaf())
	c.Define("each_byte", vm.Fixed0(stringEachByte).Twin(twin.WhenHot))
	c.Define("each_char", vm.Fixed0(stringEachChar))
	c.Define("each_codepoint", vm.Fixed0(stringEachCodepoint))
	c.Define("each_grapheme_cluster", vm.Fixed0(stringEachGraphemeCluster))
	c.Define("grapheme_clusters", vm.Fixed0(stringGraphemeClusters))
}

// A collector serves the methods that yield their items if they have a block,
// and otherwise return them in an Array.
type collector struct {
	block *vm.Block
	items *object.Array
}

func newCollector(t *vm.Thread) collector { return newCollectorFor(t, 4) }

func newCollectorFor(t *vm.Thread, count int) collector {
	if block := t.Block(); block != nil {
		return collector{block: block}
	}
	return collector{items: object.NewArrayBuffer(count)}
}

func (c *collector) add(t *vm.Thread, item Value) (err error) {
	if c.block == nil {
		c.items.Push(item)
	} else {
		_, err = t.CallBlock(c.block, item)
	}
	return err
}

func (c *collector) result(receiver *String) Value {
	if c.block != nil {
		return receiver.Value()
	}
	return c.items.Value()
}

func byteCount(t *vm.Thread, recv Value, _ []Value) (Value, error) {
	s, _ := recv.AsString()
	return stringBytesize(t, s)
}

func charCount(t *vm.Thread, recv Value, _ []Value) (Value, error) {
	s, _ := recv.AsString()
	return stringLength(t, s)
}

func graphemeCount(_ *vm.Thread, recv Value, _ []Value) (Value, error) {
	s, _ := recv.AsString()
	return object.Int(len(graphemeEnds(s))), nil
}

func stringEachByte(t *vm.Thread, s *String) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(byteCount)
	}
	return stringBytes(t, s)
}

func stringEachChar(t *vm.Thread, s *String) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(charCount)
	}
	return stringChars(t, s)
}

func stringEachCodepoint(t *vm.Thread, s *String) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(charCount)
	}
	return stringCodepoints(t, s)
}

func stringEachGraphemeCluster(t *vm.Thread, s *String) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(graphemeCount)
	}
	return stringGraphemeClusters(t, s)
}

func stringBytes(t *vm.Thread, s *String) (Value, error) {
	out := newCollectorFor(t, s.Len())
	for i := 0; i < s.Len(); i++ {
		if err := out.add(t, object.Int(int(s.Bytes()[i]))); err != nil {
			return object.Nil, err
		}
	}
	return out.result(s), nil
}

func stringChars(t *vm.Thread, s *String) (Value, error) {
	out := newCollectorFor(t, Length(s))
	b, enc := s.Bytes(), s.Encoding()
	if out.block != nil {
		b = snapshot(s).Bytes()
	}
	for ascii := enc.ASCIICompatible(); len(b) > 0; {
		var char *String
		if b[0] < 0x80 && ascii {
			char = asciiChar(t, b[0], enc)
		} else {
			char = object.CopyString(b[:enc.CharLen(b)], enc)
		}
		b = b[char.Len():]
		if err := out.add(t, char.Value()); err != nil {
			return object.Nil, err
		}
	}
	return out.result(s), nil
}

func stringCodepoints(t *vm.Thread, s *String) (Value, error) {
	if bytewise(s) {
		return stringBytes(t, s)
	}
	out, enc := newCollectorFor(t, Length(s)), s.Encoding()
	for b := snapshot(s).Bytes(); len(b) > 0; {
		c, size := enc.Decode(b)
		if size <= 0 {
			return object.Nil, invalidBytes(t, enc)
		}
		if err := out.add(t, object.Int(int(c))); err != nil {
			return object.Nil, err
		}
		b = b[size:]
	}
	return out.result(s), nil
}

func stringGraphemeClusters(t *vm.Thread, s *String) (Value, error) {
	text, start := snapshot(s), 0
	ends := graphemeEnds(text)
	out := newCollectorFor(t, len(ends))
	for _, end := range ends {
		if err := out.add(t, text.Slice(start, end).Value()); err != nil {
			return object.Nil, err
		}
		start = end
	}
	return out.result(s), nil
}

// graphemeEnds returns the offset at which each grapheme cluster ends. An
// invalid character, or any in an encoding outside Unicode, is one by itself.
// As in CRuby, a character that the end of the string cuts short is left out.
func graphemeEnds(s *String) []int {
	b, enc := s.Bytes(), s.Encoding()
	var ends []int
	var run []byte // valid characters, in UTF-8
	for at := 0; at < len(b); {
		run = run[:0]
		for i := at; enc.Unicode(); {
			c, size := enc.Decode(b[i:])
			if size <= 0 {
				break
			}
			run, _ = charset.UTF8.Append(run, c)
			i += size
		}
		if len(run) == 0 {
			if enc.Unicode() && enc.PreciseLen(b[at:]) < 0 {
				break
			}
			at += enc.CharLen(b[at:])
			ends = append(ends, at)
		}
		for clusters := graphemes.FromBytes(run); clusters.Next(); {
			size, _ := enc.Skip(b[at:], charset.UTF8.CharCount(clusters.Value(), charset.Valid), charset.Unknown)
			at += size
			ends = append(ends, at)
		}
	}
	return ends
}
