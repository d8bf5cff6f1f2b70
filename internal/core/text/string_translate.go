package text

import (
	"bytes"

	"github.com/garv-vm/garv/internal/core/text/charspec"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineTranslating(c *vm.Methods) {
	c.Define("count", vm.Ranged(1, vm.Unlimited, stringCount).Leaf())
	c.Define("delete", vm.Ranged(1, vm.Unlimited, edit(deleteChars).copy).Leaf())
	c.Define("delete!", vm.Ranged(1, vm.Unlimited, edit(deleteChars).inPlace).Leaf())
	c.Define("squeeze", anyNumber(edit(squeeze).copy).Leaf())
	c.Define("squeeze!", anyNumber(edit(squeeze).inPlace))
	c.Define("tr", exactly(2, edit(tr).copy).Leaf())
	c.Define("tr!", exactly(2, edit(tr).inPlace).Leaf())
	c.Define("tr_s", exactly(2, edit(trSqueezing).copy))
	c.Define("tr_s!", exactly(2, edit(trSqueezing).inPlace))
}

// codePointAt decodes the character at offset. The size is not positive if it
// is invalid, which in a single-byte encoding none is.
func codePointAt(s *String, offset int) (c uint32, size int) {
	b, enc := s.Bytes()[offset:], s.Encoding()
	if b[0] < 0x80 && enc.ASCIICompatible() || enc.SingleByte() {
		return uint32(b[0]), 1
	}
	return enc.Decode(b)
}

func readCharList(t *vm.Thread, spec *String, negatable bool) (charspec.List, error) {
	list, err := charspec.Parse(spec.Bytes(), spec.Encoding(), negatable)
	if err != nil {
		err = t.ArgumentError("%s", err)
	}
	return list, err
}

// readCharSet narrows set to the characters that all of args list.
func readCharSet(t *vm.Thread, s *String, args []Value, set *charspec.Set) error {
	for _, v := range args {
		spec, err := operand(t, s, v)
		if err != nil {
			return err
		}
		list, err := readCharList(t, spec, true)
		if err != nil {
			return err
		}
		set.Intersect(list)
	}
	return nil
}

func stringCount(t *vm.Thread, s *String, args []Value) (Value, error) {
	if spec, ok := args[0].AsString(); ok && len(args) == 1 && spec.Len() == 1 && spec.IsASCII() && selfSynchronizing(s) && !broken(s) && s.Encoding().ASCIICompatible() {
		return object.Int(bytes.Count(s.Bytes(), spec.Bytes())), nil
	}
	var set charspec.Set
	if err := readCharSet(t, s, args, &set); err != nil {
		return object.Nil, err
	}
	count := 0
	if bytewise(s) {
		for _, c := range s.Bytes() {
			if set.HasByte(c) {
				count++
			}
		}
		return object.Int(count), nil
	}
	for i := 0; i < s.Len(); {
		c, size := codePointAt(s, i)
		if size <= 0 {
			return object.Nil, invalidBytes(t, s.Encoding())
		}
		if i += size; set.Has(c) {
			count++
		}
	}
	return object.Int(count), nil
}

func deleteChars(t *vm.Thread, s *String, args []Value) (*String, error) {
	return removeChars(t, s, args, false)
}

func squeeze(t *vm.Thread, s *String, args []Value) (*String, error) {
	return removeChars(t, s, args, true)
}

// removeChars leaves out the characters that args list, or with onlyRepeats
// those of them that follow their like.
func removeChars(t *vm.Thread, s *String, args []Value, onlyRepeats bool) (*String, error) {
	if s.Len() == 0 && !onlyRepeats {
		return nil, nil
	}
	var set charspec.Set
	if err := readCharSet(t, s, args, &set); err != nil {
		return nil, err
	}
	result := object.NewStringBuffer(s.Len(), s.Encoding())
	b, out, last := s.Bytes(), result.Mutable(), -1
	if bytewise(s) {
		for _, c := range b {
			if onlyRepeats && int(c) != last || !set.HasByte(c) {
				out = append(out, c)
			}
			last = int(c)
		}
	} else {
		for i := 0; i < len(b); {
			c, size := codePointAt(s, i)
			if size <= 0 {
				return nil, invalidBytes(t, s.Encoding())
			}
			if onlyRepeats && int(c) != last || !set.Has(c) {
				out = append(out, b[i:i+size]...)
			}
			i, last = i+size, int(c)
		}
	}
	if len(out) == len(b) {
		return nil, nil
	}
	result.SetBytes(out)
	return result, nil
}

func tr(t *vm.Thread, s *String, args []Value) (*String, error) {
	return translate(t, s, args, false)
}

func trSqueezing(t *vm.Thread, s *String, args []Value) (*String, error) {
	return translate(t, s, args, true)
}

func translate(t *vm.Thread, s *String, args []Value, squeezing bool) (*String, error) {
	from, err := t.ToStr(args[0])
	if err != nil {
		return nil, err
	}
	to, err := t.ToStr(args[1])
	if err != nil || s.Len() == 0 {
		return nil, err
	}
	if to.Len() == 0 {
		return deleteChars(t, s, []Value{from.Value()})
	}
	table := &states.Of(t.VM).translation
	enc, err := table.prepare(t, s, from, to)
	if err != nil {
		return nil, err
	}
	result := object.NewStringBuffer(s.Len(), enc)
	b, out := s.Bytes(), result.Mutable()
	simple, ascii, changed, last := bytewise(s), enc.ASCIICompatible(), false, -1
	if simple && to.IsASCII() && ascii && !squeezing {
		if result.SetBytes(append(out, b...)); !table.MapBytes(result.Bytes()) {
			return nil, nil
		}
		return result, nil
	}
	for i, size := 0, 1; i < len(b); i += size {
		c := uint32(b[i])
		if !simple {
			if c, size = codePointAt(s, i); size <= 0 {
				return nil, invalidBytes(t, s.Encoding())
			}
		}
		mapped, ok := table.Map(c)
		switch {
		case !ok && size == 1:
			out = append(out, b[i])
		case !ok:
			out = append(out, b[i:i+size]...)
		case squeezing && int(mapped) == last:
		case mapped < 0x80 && ascii:
			out = append(out, byte(mapped))
		default:
			out, _ = enc.Append(out, mapped)
		}
		if last = -1; ok {
			changed, last = true, int(mapped)
		}
	}
	if !changed {
		return nil, nil
	}
	result.SetBytes(out)
	return result, nil
}

// A translation is the table of the latest tr, which a loop will want again.
type translation struct {
	charspec.Translation
	from, to *String
}

// prepare fills in the table, and returns the encoding of its results.
func (table *translation) prepare(t *vm.Thread, s, from, to *String) (charset.Encoding, error) {
	enc, err := commonEncoding(t, s, from)
	if err != nil {
		return enc, err
	}
	other, err := commonEncoding(t, s, to)
	if err == nil && other != enc {
		enc, err = commonEncoding(t, from, to)
	}
	if err != nil || table.from != nil && table.from.Equal(from) && table.to.Equal(to) {
		return enc, err
	}
	sources, err := readCharList(t, from, true)
	if err != nil {
		return enc, err
	}
	targets, err := readCharList(t, to, false)
	if err == nil {
		*table = translation{from: from.Dup(), to: to.Dup()}
		table.Init(sources, targets)
	}
	return enc, err
}
