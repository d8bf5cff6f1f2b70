package pack

import (
	"bytes"
	"math"
	"math/big"
	"slices"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func definePack(c *vm.Methods) {
	c.Define("pack", vm.WithKeywords(1, 1, arrayPack).Reporting(-2))
}

var idBuffer = object.Intern("buffer")

type packer struct {
	items    *object.Array
	taken    int
	out      []byte
	pointees []Value
}

func arrayPack(t *vm.Thread, items *object.Array, args []Value, keywords *object.Hash) (Value, error) {
	if err := t.CheckKeywords(keywords, idBuffer); err != nil {
		return object.Nil, err
	}
	text, err := t.ToStr(args[0])
	if err != nil {
		return object.Nil, err
	}
	result := object.NewStringBuffer(8*min(items.Len(), 6), charset.Binary)
	p := packer{items: items, out: result.Mutable()}
	if keywords != nil && keywords.Len() > 0 && !keywords.Keyword(idBuffer).IsNil() {
		buffer, ok := keywords.Keyword(idBuffer), false
		if result, ok = buffer.AsString(); !ok {
			return object.Nil, t.TypeError("buffer must be String, not %s", t.ClassName(buffer))
		}
		if err := t.CheckFrozen(buffer); err != nil {
			return object.Nil, err
		}
		p.out = result.Mutable()
	}
	// The result is text as long as every directive writes text.
	enc := charset.USASCII
	for tp := (template{text: text.View(), method: "pack"}); ; {
		d, err := tp.next(t)
		if err == nil && d.letter == 0 {
			break
		}
		if err == nil {
			err = p.pack(t, &d)
		}
		if err != nil {
			return object.Nil, err
		}
		switch {
		case d.letter == 'U' && enc != charset.Binary:
			enc = charset.UTF8
		case d.letter != 'm' && d.letter != 'M' && d.letter != 'u':
			enc = charset.Binary
		}
	}
	if result.SetBytes(p.out); enc != charset.Binary {
		result.SetEncoding(enc)
	}
	if p.pointees != nil {
		t.SetIvar(&result.Header, idPointees, object.WrapArray(p.pointees).Value())
	}
	return result.Value(), nil
}

func (p *packer) take(t *vm.Thread) (Value, error) {
	if p.taken >= p.items.Len() {
		return object.Nil, t.ArgumentError("too few arguments")
	}
	item := p.items.At(p.taken)
	p.taken++
	if s, ok := item.AsString(); ok { // the same one may come many times
		return item, t.ReserveMore(p.out, s.Len())
	}
	return item, nil
}

func (p *packer) fill(t *vm.Thread, c byte, count int) error {
	if count <= 0 {
		return nil
	}
	if err := t.ReserveMore(p.out, count); err != nil {
		return err
	}
	p.out = slices.Grow(p.out, count)
	for range count {
		p.out = append(p.out, c)
	}
	return nil
}

func (p *packer) pack(t *vm.Thread, d *directive) error {
	switch d.letter {
	case 'x', 'X', '@':
		return p.move(t, d)
	case 'a', 'A', 'Z', 'b', 'B', 'h', 'H', 'm', 'M', 'u', 'P':
		v, err := p.take(t)
		if err != nil {
			return err
		}
		return p.text(t, d, v)
	}
	if d.star {
		d.count = p.items.Len() - p.taken
	}
	for range d.count {
		v, err := p.take(t)
		if err == nil {
			err = p.item(t, d, v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *packer) move(t *vm.Thread, d *directive) error {
	distance := d.count
	if d.star {
		distance = 0
	}
	switch d.letter {
	case 'X':
		distance = -distance
	case '@':
		distance -= len(p.out)
	}
	if -distance > len(p.out) {
		return t.ArgumentError("X outside of string")
	}
	p.out = p.out[:len(p.out)+min(distance, 0)]
	return p.fill(t, 0, distance)
}

func (p *packer) fixed(bits uint64, size int, bigEndian bool) {
	for i := range size {
		if bigEndian {
			i = size - 1 - i
		}
		p.out = append(p.out, byte(bits>>(8*i)))
	}
}

func (p *packer) item(t *vm.Thread, d *directive, v Value) (err error) {
	if d.letter == 'p' {
		return p.pointer(t, v, -1)
	}
	if d.float {
		f, err := numeric.NumericToFloat(t, v)
		bits := math.Float64bits(f)
		if d.size == 4 {
			if math.Abs(f) > math.MaxFloat32 {
				f = math.Inf(1) * f
			}
			if bits = uint64(math.Float32bits(float32(f))); math.IsNaN(f) {
				bits = quietNaN32
			}
		}
		p.fixed(bits, d.size, d.bigEndian)
		return err
	}
	if !v.IsInt() {
		if v, err = t.ToInteger(v); err != nil {
			return err
		}
	}
	switch {
	case d.letter == 'U':
		return p.utf8(t, v)
	case d.letter == 'w':
		return p.compressed(t, v.Big())
	case v.IsInt():
		p.fixed(uint64(v.Int64()), d.size, d.bigEndian)
	default:
		p.fixed(new(big.Int).And(v.Big(), new(big.Int).SetUint64(math.MaxUint64)).Uint64(), d.size, d.bigEndian)
	}
	return nil
}

const quietNaN32 = 0x7fc00000

// utf8 writes the original form of UTF-8, which allows surrogates and up to six bytes.
func (p *packer) utf8(t *vm.Thread, v Value) error {
	c, err := t.ToInt(v)
	switch {
	case err != nil:
		return err
	case c < 0 || c > math.MaxInt32:
		return t.RangeError("pack(U): value out of range")
	case c < 0x80:
		p.out = append(p.out, byte(c))
		return nil
	}
	trailing := 1
	for c>>(5*trailing+6) != 0 {
		trailing++
	}
	p.out = append(p.out, byte(0xff<<(7-trailing))|byte(c>>(6*trailing)))
	for trailing--; trailing >= 0; trailing-- {
		p.out = append(p.out, 0x80|byte(c>>(6*trailing))&0x3f)
	}
	return nil
}

// compressed writes base 128, with the top bit set on each digit but the last.
func (p *packer) compressed(t *vm.Thread, n *big.Int) error {
	if n.Sign() < 0 {
		return t.ArgumentError("can't compress negative numbers")
	}
	for i := max(n.BitLen()-1, 0) / 7; i >= 0; i-- {
		digit := uint(min(i, 1))
		for bit := 6; bit >= 0; bit-- {
			digit = digit<<1 | n.Bit(7*i+bit)
		}
		p.out = append(p.out, byte(digit))
	}
	return nil
}

// pointer writes the identity of a String, which only unpack can follow. It
// must hold so many bytes, or if that is negative, no NUL.
func (p *packer) pointer(t *vm.Thread, v Value, least int) error {
	if !v.IsNil() {
		s, err := t.ToStr(v)
		switch {
		case err != nil:
			return err
		case s.Len() < least:
			return t.ArgumentError("too short buffer for P(%d for %d)", s.Len(), least)
		case least < 0 && bytes.IndexByte(s.Bytes(), 0) >= 0:
			return t.ArgumentError("string contains null byte")
		}
		v = s.Value()
		p.pointees = append(p.pointees, v)
	}
	p.fixed(uint64(v.Address()), pointerSize, nativeBigEndian())
	return nil
}

func (p *packer) text(t *vm.Thread, d *directive, v Value) (err error) {
	var s *object.String
	switch {
	case d.letter == 'P':
		return p.pointer(t, v, d.count)
	case d.letter == 'M':
		s, err = t.ToS(v)
	case v.IsNil() && d.letter != 'm' && d.letter != 'u':
		s = object.NewString(nil, charset.Binary)
	default:
		s, err = t.ToStr(v)
	}
	if err != nil {
		return err
	}
	b, count := s.Bytes(), d.count
	switch d.letter {
	case 'M':
		p.out = appendQuotedPrintable(p.out, b, count)
		return nil
	case 'm', 'u':
		p.out = appendLines(p.out, b, count, d.letter == 'u')
		return nil
	}
	if d.star {
		if count = len(b); d.letter == 'Z' {
			count++
		}
	}
	b = b[:min(count, len(b))]
	switch missing := count - len(b); d.letter {
	case 'A':
		p.out = append(p.out, b...)
		return p.fill(t, ' ', missing)
	case 'a', 'Z':
		p.out = append(p.out, b...)
		return p.fill(t, 0, missing)
	case 'b', 'B':
		p.digits(d, b)
		return p.fill(t, 0, missing-missing/2)
	}
	p.digits(d, b)
	return p.fill(t, 0, count-count/2-(len(b)+1)/2)
}

func (p *packer) digits(d *directive, digits []byte) {
	bits, highFirst := d.digitLayout()
	for i, c := range digits {
		if i*bits%8 == 0 {
			p.out = append(p.out, 0)
		}
		if bits == 4 && (c|0x20)-'a' < 26 {
			c += 9
		}
		p.out[len(p.out)-1] |= c & (1<<bits - 1) << digitShift(i, bits, highFirst)
	}
}
