package memory

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/internal/core/thread/blocking"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineContents(c *vm.Methods) {
	c.Define("&", vm.Fixed1(bufferMasked))
	c.Define("<=>", vm.Fixed1(bufferCompare))
	c.Define("^", vm.Fixed1(bufferMasked))
	c.Define("and!", vm.Fixed1(bufferMask))
	c.Define("clear", vm.Ranged(1, 3, bufferClear))
	c.Define("copy", vm.Ranged(1, 4, bufferCopy))
	c.Define("get_string", vm.Ranged(0, 3, bufferGetString))
	c.Define("hexdump", vm.Ranged(0, 3, bufferHexdump))
	c.Define("inspect", vm.Fixed0(bufferInspect))
	c.Define("not!", vm.Fixed0(bufferInvert))
	c.Define("or!", vm.Fixed1(bufferMask))
	c.Define("pread", vm.Ranged(2, 4, bufferPread))
	c.Define("pwrite", vm.Ranged(2, 4, bufferPwrite))
	c.Define("read", vm.Ranged(1, 3, bufferRead))
	c.Define("set_string", vm.Ranged(1, 4, bufferSetString))
	c.Define("to_s", vm.Fixed0(bufferToS))
	c.Define("write", vm.Ranged(1, 3, bufferWrite))
	c.Define("xor!", vm.Fixed1(bufferMask))
	c.Define("|", vm.Fixed1(bufferMasked))
	c.Define("~", vm.Fixed0(bufferInverted))
}

func bufferCompare(t *vm.Thread, b *buffer, v Value) (Value, error) {
	own, err := b.bytes(t, false)
	other, err2 := bytesOf(t, v)
	return object.Int(cmp.Or(cmp.Compare(len(own), len(other)), bytes.Compare(own, other))), cmp.Or(err, err2)
}

func bufferClear(t *vm.Thread, b *buffer, args []Value) (Value, error) {
	n, err := t.ToInt32(args[0])
	if err != nil {
		return object.Nil, err
	}
	data, err := b.part(t, true, vm.Arg(args, 1), vm.Arg(args, 2))
	for i := range data {
		data[i] = byte(n)
	}
	return b.Value(), err
}

func bufferGetString(t *vm.Thread, b *buffer, args []Value) (_ Value, err error) {
	enc := charset.Binary
	if !vm.Arg(args, 2).IsNil() {
		if enc, err = text.ToEncoding(t, args[2]); err != nil {
			return object.Nil, err
		}
	}
	data, err := b.part(t, false, vm.Arg(args, 0), vm.Arg(args, 1))
	return object.CopyString(data, enc).Value(), err
}

// copyFrom takes an offset, a length, and an offset in source.
func (b *buffer) copyFrom(t *vm.Thread, source []byte, args []Value) (Value, error) {
	if from := vm.Arg(args, 2); from.IsInt() && from.Int() > len(source) {
		return object.Nil, t.ArgumentError("The given source offset is bigger than the source itself!")
	}
	from, length, err := span(t, len(source), vm.Arg(args, 2), vm.Arg(args, 1))
	if err != nil {
		return object.Nil, err
	}
	data, err := b.part(t, true, vm.Arg(args, 0), object.Int(length))
	return object.Int(copy(data, source[from:])), err
}

func bufferCopy(t *vm.Thread, b *buffer, args []Value) (Value, error) {
	source, err := bytesOf(t, args[0])
	if err != nil {
		return object.Nil, err
	}
	return b.copyFrom(t, source, args[1:])
}

func bufferSetString(t *vm.Thread, b *buffer, args []Value) (Value, error) {
	s, err := t.ToStr(args[0])
	if err != nil {
		return object.Nil, err
	}
	return b.copyFrom(t, s.Bytes(), args[1:])
}

func (b *buffer) duplicate(t *vm.Thread) (*buffer, error) {
	twin := bufferType.New(t.Builtin("IO::Buffer"))
	_, err := bufferInitializeCopy(t, twin, b.Value())
	return twin, err
}

func bufferMasked(t *vm.Thread, b *buffer, mask Value) (Value, error) {
	twin, err := b.duplicate(t)
	if err != nil {
		return object.Nil, err
	}
	return bufferMask(t, twin, mask)
}

func address(data []byte) uintptr { return uintptr(unsafe.Pointer(unsafe.SliceData(data))) }

// bufferMask applies a mask, repeated as need be, by the operation that the running method is named for.
func bufferMask(t *vm.Thread, b *buffer, v Value) (Value, error) {
	mask, err := bytesOf(t, v)
	data, err2 := b.bytes(t, true)
	switch err = cmp.Or(err, err2); {
	case err != nil:
		return object.Nil, err
	case len(mask) == 0:
		return object.Nil, failure(t, "Mask", "Zero-length mask given!")
	case address(mask) < address(data)+uintptr(len(data)) && address(data) < address(mask)+uintptr(len(mask)):
		return object.Nil, failure(t, "Mask", "Mask overlaps source buffer!")
	}
	operation := t.Method().Def.OriginalName.Name()[0]
	for i := range data {
		switch bits := mask[i%len(mask)]; operation {
		case '&', 'a':
			data[i] &= bits
		case '|', 'o':
			data[i] |= bits
		default:
			data[i] ^= bits
		}
	}
	return b.Value(), nil
}

func bufferInvert(t *vm.Thread, b *buffer) (Value, error) {
	data, err := b.bytes(t, true)
	for i := range data {
		data[i] = ^data[i]
	}
	return b.Value(), err
}

func bufferInverted(t *vm.Thread, b *buffer) (Value, error) {
	twin, err := b.duplicate(t)
	if err != nil {
		return object.Nil, err
	}
	return bufferInvert(t, twin)
}

func (b *buffer) describe(t *vm.Thread) string {
	data, valid := b.contents(false)
	words := []string{fmt.Sprintf("#<%s 0x%016x+%d", t.ClassName(b.Value()), address(data), b.size)}
	if b.null() {
		words = append(words, "NULL")
	}
	for _, f := range flagNames {
		if b.flags&f.flag != 0 {
			words = append(words, f.name)
		}
	}
	if b.text != nil || b.parent != nil {
		words = append(words, "SLICE")
	}
	if !valid {
		words = append(words, "INVALID")
	}
	return strings.Join(words, " ") + ">"
}

func bufferToS(t *vm.Thread, b *buffer) (Value, error) { return object.Str(b.describe(t)), nil }

func hexdump(data []byte, offset, width int) (lines []string) {
	for row := range slices.Chunk(data, width) {
		shown := slices.Clone(row)
		for i, c := range row {
			if c < ' ' || c > '~' {
				shown[i] = '.'
			}
		}
		lines = append(lines, fmt.Sprintf("0x%08x  %-*s%s", offset, 3*width, fmt.Sprintf("% x", row), shown))
		offset += width
	}
	return lines
}

func bufferInspect(t *vm.Thread, b *buffer) (Value, error) {
	const most = 256
	data, _ := b.contents(false)
	lines := append([]string{b.describe(t)}, hexdump(data[:min(len(data), most)], 0, 16)...)
	if len(data) > most {
		lines = append(lines, fmt.Sprintf("(and %d more bytes not printed)", len(data)-most))
	}
	return object.Str(strings.Join(lines, "\n")), nil
}

func bufferHexdump(t *vm.Thread, b *buffer, args []Value) (Value, error) {
	width, err := toCount(t, cmp.Or(vm.Arg(args, 2), object.Int(16)), "Width")
	if err == nil && (width < 1 || width > 1024) {
		err = t.ArgumentError("Width must be from 1 to 1024!")
	}
	if err != nil || b.null() {
		return object.Nil, err
	}
	data, err := b.part(t, false, vm.Arg(args, 0), vm.Arg(args, 1))
	return object.Str(strings.Join(hexdump(data, cmp.Or(vm.Arg(args, 0), object.Int(0)).Int(), width), "\n")), err
}

// exchange reads or writes until at least the length in args has moved, each time
// offering all the room after the offset. Like a system call, it returns a negated
// error number. A position of nil stands for the IO's own.
func (b *buffer) exchange(t *vm.Thread, io, position Value, args []Value, reading bool) (Value, error) {
	f, err := stream.ToIO(t, io)
	if err != nil {
		return object.Nil, err
	}
	if !reading {
		f = f.Writer()
	}
	offset, least, err := span(t, b.size, vm.Arg(args, 1), vm.Arg(args, 0))
	hookArgs, at := []Value{f.Value(), b.Value(), object.Int(least), object.Int(offset)}, -1
	if err == nil && !position.IsNil() {
		hookArgs = slices.Insert(hookArgs, 2, position)
		at, err = toCount(t, position, "Offset")
	}
	if err != nil {
		return object.Nil, err
	}
	hook := object.Intern("io_" + t.Method().Def.OriginalName.Name())
	if result, err := blocking.AskScheduler(t, hook, hookArgs...); err != nil || !result.IsUndef() {
		return result, err
	}
	for total := 0; ; {
		n, err := b.move(t, f, offset+total, at, reading)
		if number, failed := errno.Of(err); failed {
			return object.Int(-int(number)), nil
		}
		total += n
		if err != nil || total >= least || n == 0 {
			return object.Int(total), err
		}
		if at >= 0 {
			at += n
		}
	}
}

// move is one system call on the bytes from offset on, at a position in the file unless that is negative.
func (b *buffer) move(t *vm.Thread, f *stream.IO, offset, at int, reading bool) (int, error) {
	data := func() ([]byte, error) { return b.part(t, reading, object.Int(offset), object.Nil) }
	events, call := posix.Writable, posix.Pwrite
	if reading {
		events, call = posix.Readable, posix.Pread
	}
	if at < 0 {
		return f.Transfer(t, events, data)
	}
	fd, closed := f.FD(t)
	p, err := data()
	if err = cmp.Or(closed, err); err != nil {
		return 0, err
	}
	return call(fd, p, int64(at))
}

func bufferRead(t *vm.Thread, b *buffer, args []Value) (Value, error) {
	return b.exchange(t, args[0], object.Nil, args[1:], true)
}

func bufferPread(t *vm.Thread, b *buffer, args []Value) (Value, error) {
	return b.exchange(t, args[0], args[1], args[2:], true)
}

func bufferWrite(t *vm.Thread, b *buffer, args []Value) (Value, error) {
	return b.exchange(t, args[0], object.Nil, args[1:], false)
}

func bufferPwrite(t *vm.Thread, b *buffer, args []Value) (Value, error) {
	return b.exchange(t, args[0], args[1], args[2:], false)
}
