package memory

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineValues(c *vm.Methods) {
	c.Singleton().Define("size_of", vm.Fixed1(bufferSizeOf))
	c.Define("each", vm.Ranged(1, 3, bufferEach))
	c.Define("each_byte", vm.Ranged(0, 2, bufferEachByte))
	c.Define("get_value", vm.Fixed2(bufferGetValue))
	c.Define("get_values", vm.Fixed2(bufferGetValues))
	c.Define("set_value", vm.Fixed3(bufferSetValue))
	c.Define("set_values", vm.Fixed3(bufferSetValues))
	c.Define("values", vm.Ranged(1, 3, bufferValues))
}

// numberType is a name such as :u16: unsigned, signed or float, and bits. A capital letter means big-endian.
type numberType struct {
	kind      byte
	size      int
	bigEndian bool
}

const typeNames = " U8 S8 u16 U16 s16 S16 u32 U32 s32 S32 u64 U64 s64 S64 u128 U128 s128 S128 f32 F32 f64 F64 "

func toType(t *vm.Thread, v Value) (numberType, error) {
	symbol, ok := v.AsSymbol()
	if !ok || strings.Contains(symbol.Name(), " ") || !strings.Contains(typeNames, " "+symbol.Name()+" ") {
		return numberType{}, t.ArgumentError("Invalid type name!")
	}
	name := symbol.Name()
	width, _ := strconv.Atoi(name[1:])
	return numberType{name[0] | 0x20, width / 8, name[0] < 'a'}, nil
}

// reorder turns big-endian bytes into those of n, or back.
func (n numberType) reorder(b []byte) []byte {
	if !n.bigEndian {
		slices.Reverse(b)
	}
	return b
}

func (n numberType) modulus() *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(8*n.size)) }

func (n numberType) decode(data []byte) Value {
	var room [16]byte
	b := n.reorder(append(room[:0], data...))
	if n.size > 8 {
		wide := new(big.Int).SetBytes(b)
		if n.kind == 's' && b[0] >= 0x80 {
			wide.Sub(wide, n.modulus())
		}
		return object.BigInt(wide)
	}
	high, unused := binary.BigEndian.Uint64(room[:]), 64-8*n.size
	switch {
	case n.kind == 'u':
		return object.Uint64(high >> unused)
	case n.kind == 's':
		return object.Int64(int64(high) >> unused)
	case n.size == 4:
		return object.Float(float64(math.Float32frombits(uint32(high >> 32))))
	}
	return object.Float(math.Float64frombits(high))
}

func (n numberType) encode(t *vm.Thread, v Value) ([]byte, error) {
	if n.kind == 'f' {
		f, err := t.ToFloat(v)
		if n.size == 4 {
			return n.reorder(binary.BigEndian.AppendUint32(nil, math.Float32bits(float32(f)))), err
		}
		return n.reorder(binary.BigEndian.AppendUint64(nil, math.Float64bits(f))), err
	}
	v, err := t.ToInteger(v)
	if err != nil {
		return nil, err
	}
	return n.reorder(new(big.Int).Mod(v.Big(), n.modulus()).FillBytes(make([]byte, n.size))), nil
}

func (b *buffer) field(t *vm.Thread, writing bool, n numberType, offset int) ([]byte, error) {
	data, err := b.bytes(t, writing)
	if err != nil {
		return nil, err
	}
	if offset > len(data)-n.size {
		return nil, t.ArgumentError("Type extends beyond end of buffer! (offset=%d > size=%d)", offset, len(data))
	}
	return data[offset:][:n.size], nil
}

// walk gives visit each of the types in a list with its offset, and returns the offset after them.
func walk(t *vm.Thread, types, start Value, visit func(i int, n numberType, offset int) error) (Value, error) {
	list, ok := types.AsArray()
	if !ok {
		return object.Nil, t.ArgumentError("Argument buffer_types should be an array!")
	}
	offset, err := toCount(t, start, "Offset")
	for i := 0; i < list.Len() && err == nil; i++ {
		var n numberType
		if n, err = toType(t, list.At(i)); err == nil {
			err = visit(i, n, offset)
		}
		offset += n.size
	}
	return object.Int(offset), err
}

func bufferSizeOf(t *vm.Thread, _, types Value) (Value, error) {
	if !types.Is(object.KindArray) {
		types = object.NewArray(types).Value()
	}
	return walk(t, types, object.Int(0), func(int, numberType, int) error { return nil })
}

func bufferGetValues(t *vm.Thread, b *buffer, types, start Value) (Value, error) {
	values := object.NewArray()
	_, err := walk(t, types, start, func(_ int, n numberType, offset int) error {
		data, err := b.field(t, false, n, offset)
		if err == nil {
			values.Push(n.decode(data))
		}
		return err
	})
	return values.Value(), err
}

func bufferGetValue(t *vm.Thread, b *buffer, name, start Value) (Value, error) {
	v, err := bufferGetValues(t, b, object.NewArray(name).Value(), start)
	values, _ := v.AsArray()
	return values.At(0), err
}

func bufferSetValues(t *vm.Thread, b *buffer, types, start, v Value) (Value, error) {
	values, ok := v.AsArray()
	if !ok {
		return object.Nil, t.ArgumentError("Argument values should be an array!")
	}
	if list, ok := types.AsArray(); ok && list.Len() != values.Len() {
		return object.Nil, t.ArgumentError("Argument buffer_types and values should have the same length!")
	}
	return walk(t, types, start, func(i int, n numberType, offset int) error {
		encoded, err := n.encode(t, values.At(i))
		if err != nil {
			return err
		}
		data, err := b.field(t, true, n, offset)
		copy(data, encoded)
		return err
	})
}

func bufferSetValue(t *vm.Thread, b *buffer, name, start, v Value) (Value, error) {
	return bufferSetValues(t, b, object.NewArray(name).Value(), start, object.NewArray(v).Value())
}

// each visits values of one type. The args are an offset and a count.
func (b *buffer) each(t *vm.Thread, name Value, args []Value, visit func(offset, v Value) (Value, error)) error {
	n, err := toType(t, name)
	if err != nil {
		return err
	}
	offset, err := toCount(t, cmp.Or(vm.Arg(args, 0), object.Int(0)), "Offset")
	count := (b.size - offset) / n.size
	if err == nil && len(args) > 1 {
		count, err = toCount(t, args[1], "Count")
	}
	for ; count > 0 && err == nil; count, offset = count-1, offset+n.size {
		var data []byte
		if data, err = b.field(t, false, n, offset); err == nil {
			_, err = visit(object.Int(offset), n.decode(data))
		}
	}
	return err
}

func bufferEach(t *vm.Thread, b *buffer, args []Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil, args...)
	}
	return b.Value(), b.each(t, args[0], args[1:], func(offset, v Value) (Value, error) { return t.Yield(offset, v) })
}

func bufferEachByte(t *vm.Thread, b *buffer, args []Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil, args...)
	}
	return b.Value(), b.each(t, object.Intern("U8").Value(), args, func(_, v Value) (Value, error) { return t.Yield(v) })
}

func bufferValues(t *vm.Thread, b *buffer, args []Value) (Value, error) {
	values := object.NewArray()
	return values.Value(), b.each(t, args[0], args[1:], func(_, v Value) (Value, error) {
		values.Push(v)
		return v, nil
	})
}
