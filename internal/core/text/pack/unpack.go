package pack

import (
	"bytes"
	"math"
	"math/big"
	"math/bits"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineUnpack(c *vm.Methods) {
	c.Define("unpack", vm.WithKeywords(1, 1, stringUnpack).Reporting(-2).Leaf())
	c.Define("unpack1", vm.WithKeywords(1, 1, stringUnpack1).Reporting(-2).Leaf())
}

var idOffset = object.Intern("offset")

// An unpacker adds values to items, or else yields them to block, or else stops at the first.
type unpacker struct {
	source *object.String
	data   []byte
	at     int

	items *object.Array
	block *vm.Block
	first Value
	done  bool
}

func stringUnpack(t *vm.Thread, s *object.String, args []Value, keywords *object.Hash) (Value, error) {
	u := unpacker{source: s, block: t.Block()}
	if u.block != nil {
		return object.Nil, u.run(t, args[0], keywords)
	}
	u.items = object.NewArrayBuffer(4)
	return u.items.Value(), u.run(t, args[0], keywords)
}

func stringUnpack1(t *vm.Thread, s *object.String, args []Value, keywords *object.Hash) (Value, error) {
	u := unpacker{source: s}
	err := u.run(t, args[0], keywords)
	return u.first, err
}

func (u *unpacker) run(t *vm.Thread, format Value, keywords *object.Hash) error {
	err := t.CheckKeywords(keywords, idOffset)
	if err == nil && keywords != nil && keywords.Len() > 0 {
		u.at, err = t.ToInt(keywords.Keyword(idOffset))
	}
	if err != nil {
		return err
	}
	text, err := t.ToStr(format)
	switch {
	case err != nil:
		return err
	case u.at < 0:
		return t.ArgumentError("offset can't be negative")
	case u.at > u.source.Len():
		return t.ArgumentError("offset outside of string")
	}
	u.data = u.source.Bytes()
	for tp := (template{text: text.View(), method: "unpack"}); !u.done; {
		d, err := tp.next(t)
		if err != nil || d.letter == 0 {
			return err
		}
		if err := u.unpack(t, &d); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) add(t *vm.Thread, v Value) (err error) {
	switch {
	case u.items != nil:
		u.items.Push(v)
	case u.block != nil:
		_, err = t.CallBlock(u.block, v)
	default:
		u.first, u.done = v, true
	}
	return err
}

func (u *unpacker) rest() []byte { return u.data[u.at:] }

func (u *unpacker) unpack(t *vm.Thread, d *directive) error {
	if d.star {
		if d.count = len(u.rest()); d.size > 0 && u.items != nil {
			u.items.Grow(d.count / d.size)
		}
	}
	switch d.letter {
	case 'x', 'X', '@':
		return u.move(t, d)
	case 'a', 'A', 'Z':
		return u.add(t, object.CopyString(u.padded(d), charset.Binary).Value())
	case 'b', 'B', 'h', 'H':
		return u.add(t, u.digits(d))
	case 'm', 'M', 'u':
		return u.armored(t, d)
	case 'P':
		return u.pointer(t, d.count)
	}
	for ; d.count > 0 && len(u.rest()) >= max(d.size, 1) && !u.done; d.count-- {
		var err error
		switch d.letter {
		case 'U':
			err = u.utf8(t)
		case 'w':
			err = u.compressed(t)
		case 'p':
			err = u.pointer(t, -1)
		default:
			err = u.add(t, u.fixed(d))
		}
		if err != nil {
			return err
		}
	}
	if d.size > 0 && !d.star && u.items != nil && d.count > 0 { // nil stands for each number that is missing
		if err := t.Reserve(d.count, 16); err != nil {
			return err
		}
		u.items.Resize(u.items.Len() + d.count)
	}
	return nil
}

func (u *unpacker) move(t *vm.Thread, d *directive) error {
	distance := d.count
	switch {
	case d.letter == 'X':
		distance = -distance
	case d.letter == '@' && (d.counted || d.star):
		distance -= u.at
	case d.letter == '@':
		distance = -u.at
	}
	if distance < -u.at || distance > len(u.rest()) {
		return t.ArgumentError("%c outside of string", d.letter)
	}
	u.at += distance
	return nil
}

func (u *unpacker) fixed(d *directive) Value {
	var n uint64
	for i, c := range u.rest()[:d.size] {
		if d.bigEndian {
			i = d.size - 1 - i
		}
		n |= uint64(c) << (8 * i)
	}
	u.at += d.size
	switch unused := 64 - 8*d.size; {
	case d.float && d.size == 4:
		return object.Float(float64(math.Float32frombits(uint32(n))))
	case d.float:
		return object.Float(math.Float64frombits(n))
	case d.signed:
		return object.Int64(int64(n) << unused >> unused)
	}
	return object.Uint64(n)
}

func (u *unpacker) padded(d *directive) []byte {
	field := u.rest()[:min(d.count, len(u.rest()))]
	size := len(field)
	if d.letter == 'A' {
		field = bytes.TrimRight(field, " \x00")
	} else if i := bytes.IndexByte(field, 0); d.letter == 'Z' && i >= 0 {
		if field = field[:i]; d.star {
			size = i + 1
		}
	}
	u.at += size
	return field
}

func (u *unpacker) digits(d *directive) Value {
	width, highFirst := d.digitLayout()
	b := u.rest()
	count := len(b) * 8 / width
	if !d.star {
		count = min(count, d.count)
	}
	out := make([]byte, count)
	for i := range out {
		out[i] = "0123456789abcdef"[b[i*width/8]>>digitShift(i, width, highFirst)&(1<<width-1)]
	}
	u.at += (count*width + 7) / 8
	return object.NewString(out, charset.USASCII).Value()
}

func (u *unpacker) armored(t *vm.Thread, d *directive) error {
	var out, rest []byte
	switch {
	case d.letter == 'u':
		out, rest = uudecode(u.rest())
	case d.letter == 'M':
		out, rest = decodeQuotedPrintable(u.rest())
	case d.count > 0:
		out, rest = decodeBase64(u.rest())
	default:
		var ok bool
		if out, ok = decodeStrictBase64(u.rest()); !ok {
			return t.ArgumentError("invalid base64")
		}
	}
	u.at = len(u.data) - len(rest)
	return u.add(t, object.NewString(out, charset.Binary).Value())
}

func (u *unpacker) utf8(t *vm.Thread) error {
	b := u.rest()
	size := bits.LeadingZeros8(^b[0])
	switch {
	case size == 0:
		u.at++
		return u.add(t, object.Int(int(b[0])))
	case size == 1 || size > 6:
		return t.ArgumentError("malformed UTF-8 character")
	case size > len(b):
		return t.ArgumentError("malformed UTF-8 character (expected %d bytes, given %d bytes)", size, len(b))
	}
	c := int(b[0] & (0x7f >> size))
	for _, next := range b[1:size] {
		if next&0xc0 != 0x80 {
			return t.ArgumentError("malformed UTF-8 character")
		}
		c = c<<6 | int(next&0x3f)
	}
	if c < max(0x80, 1<<(5*size-4)) {
		return t.ArgumentError("redundant UTF-8 sequence")
	}
	u.at += size
	return u.add(t, object.Int(c))
}

func (u *unpacker) compressed(t *vm.Thread) error {
	b, size := u.rest(), 1
	for size <= len(b) && b[size-1] >= 0x80 {
		size++
	}
	if size > len(b) {
		u.at = len(u.data)
		return nil
	}
	u.at += size
	n := new(big.Int)
	for i, digit := range b[:size] {
		for bit := range 7 {
			if digit>>bit&1 != 0 {
				n.SetBit(n, 7*(size-1-i)+bit, 1)
			}
		}
	}
	return u.add(t, object.BigInt(n))
}

// pointer follows what pack wrote, and reads size bytes there, or up to a NUL if size is negative.
func (u *unpacker) pointer(t *vm.Thread, size int) error {
	if len(u.rest()) < pointerSize {
		return nil
	}
	address := u.fixed(&directive{size: pointerSize, bigEndian: nativeBigEndian()})
	if address == object.Int(0) {
		return u.add(t, object.Nil)
	}
	kept, _ := t.Ivar(u.source.Value(), idPointees)
	pointees, ok := kept.AsArray()
	if !ok {
		return t.ArgumentError("no associated pointer")
	}
	for _, v := range pointees.Elems() {
		if s, _ := v.AsString(); address == object.Uint64(uint64(v.Address())) {
			b := s.Bytes()
			if size < 0 {
				b, _, _ = bytes.Cut(b, []byte{0})
			} else {
				b = b[:min(size, len(b))]
			}
			return u.add(t, object.CopyString(b, charset.Binary).Value())
		}
	}
	return t.ArgumentError("non associated pointer")
}
