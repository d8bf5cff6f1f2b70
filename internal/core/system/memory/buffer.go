// Package memory is IO::Buffer.
package memory

import (
	"cmp"
	"os"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/core/system/stream"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// buffer is a run of bytes: its own, a mapped file's, a String's, or a part of another buffer's.
type buffer struct {
	object.Header
	storage
	epoch int // changes when the storage goes, which ends the slices of it
}

type storage struct {
	flags        int
	offset, size int

	data        []byte
	mapping     *mapping // set if data is a file's
	text        *object.String
	parent      *buffer
	parentEpoch int
}

// mapping unmaps a file when the collector finds it unused.
type mapping struct{ cleanup runtime.Cleanup }

const (
	external = 1 << iota
	internal
	mapped
	shared
	fromFile
	locked
	private
	readonly
)

var flagNames = [...]struct {
	flag int
	name string
}{
	{external, "EXTERNAL"}, {internal, "INTERNAL"}, {mapped, "MAPPED"}, {fromFile, "FILE"},
	{shared, "SHARED"}, {locked, "LOCKED"}, {readonly, "READONLY"}, {private, "PRIVATE"},
}

const defaultSize = 64 << 10

var (
	bufferType = object.NewType[buffer]()
	warned     = vm.NewState[bool]()
)

// Install has IO::Buffer defined when a constant of IO is first needed.
func Install(m *vm.VM) {
	m.Builtin("IO").DeferConstants(func() { define(m) })
	stream.SetBufferMaker(m, wrap)
}

// wrap returns the buffer through which a fiber scheduler reads or writes data.
func wrap(t *vm.Thread, data []byte, fixed bool) Value {
	b := bufferType.New(t.Builtin("IO::Buffer"))
	b.storage = storage{flags: locked, size: len(data), data: data}
	if fixed {
		b.flags |= readonly
	}
	return b.Value()
}

func define(m *vm.VM) {
	class := m.DefineClass("IO::Buffer", m.Classes.Object)
	class.Include(m.Classes.Comparable)
	vm.Represent(m, bufferType, class)
	for _, name := range []string{"Locked", "Allocation", "Access", "Invalidated"} {
		m.DefineClass("IO::Buffer::"+name+"Error", m.Classes.RuntimeError)
	}
	m.DefineClass("IO::Buffer::MaskError", m.Classes.ArgumentError)
	for _, constant := range []struct {
		name string
		n    int
	}{
		{"PAGE_SIZE", os.Getpagesize()}, {"DEFAULT_SIZE", defaultSize},
		{"LITTLE_ENDIAN", 4}, {"BIG_ENDIAN", 8}, {"HOST_ENDIAN", 4}, {"NETWORK_ENDIAN", 8},
	} {
		m.DefineConstant(class, constant.name, object.Int(constant.n))
	}
	m.Methods(class, func(c *vm.Methods) {
		defineContents(c)
		defineValues(c)
		c.Singleton().Define("for", vm.Fixed1(bufferFor))
		c.Singleton().Define("map", vm.Ranged(1, 4, bufferMap))
		c.Singleton().Define("string", vm.Fixed1(bufferString))
		c.Private("initialize", vm.Ranged(0, 2, bufferInitialize))
		c.Private("initialize_copy", vm.Fixed1(bufferInitializeCopy))
		c.Define("empty?", vm.Fixed0(bufferIsEmpty))
		c.Define("free", vm.Fixed0(bufferFree))
		c.Define("locked", vm.Fixed0(bufferLocked))
		c.Define("null?", vm.Fixed0(bufferIsNull))
		c.Define("resize", vm.Fixed1(bufferResize))
		c.Define("size", vm.Fixed0(bufferSize))
		c.Define("slice", vm.Ranged(0, 2, bufferSlice))
		c.Define("transfer", vm.Fixed0(bufferTransfer))
		c.Define("valid?", vm.Fixed0(bufferIsValid))
		for _, f := range flagNames {
			if f.flag != fromFile {
				c.Define(strings.ToLower(f.name)+"?", hasFlag(f.flag))
			}
		}
	})
	for _, f := range flagNames {
		if f.flag != fromFile {
			m.DefineConstant(class, f.name, object.Int(f.flag))
		}
	}
}

func hasFlag(flag int) vm.CFunc {
	return vm.Fixed0(func(_ *vm.Thread, b *buffer) (Value, error) { return object.Bool(b.flags&flag != 0), nil })
}

func failure(t *vm.Thread, kind, message string) error {
	return t.NewError(t.Builtin("IO::Buffer::"+kind+"Error"), "%s", message)
}

func warnOnce(t *vm.Thread) error {
	if *warned.Of(t.VM) {
		return nil
	}
	*warned.Of(t.VM) = true
	return t.WarnIn(vm.WarnExperimental, "IO::Buffer is experimental and both the Ruby and C interface may change in the future!")
}

// contents returns the bytes, which are good until Ruby code next runs, or false if they have gone.
func (b *buffer) contents(writing bool) ([]byte, bool) {
	data := b.data
	switch {
	case b.text != nil && writing:
		data = b.text.Mutable()
	case b.text != nil:
		data = b.text.Bytes()
	case b.parent != nil && b.parent.epoch == b.parentEpoch:
		data = b.parent.data
	case b.parent != nil:
		return nil, false
	}
	if b.offset+b.size > len(data) {
		return nil, false
	}
	return data[b.offset:][:b.size], true
}

func (b *buffer) bytes(t *vm.Thread, writing bool) ([]byte, error) {
	if writing && (b.flags&readonly != 0 || b.Frozen() || b.text != nil && b.text.Frozen()) {
		return nil, failure(t, "Access", "Buffer is not writable!")
	}
	data, ok := b.contents(writing)
	if !ok {
		return nil, failure(t, "Invalidated", "Buffer has been invalidated!")
	}
	return data, nil
}

func (b *buffer) null() bool { return b.data == nil && b.text == nil && b.parent == nil }

// toCount converts an offset, a length or a size.
func toCount(t *vm.Thread, v Value, name string) (int, error) {
	if !v.IsInteger() {
		return 0, t.TypeError("not an Integer")
	}
	n, err := t.ToInt(v)
	if n < 0 {
		err = t.ArgumentError("%s can't be negative!", name)
	}
	return n, err
}

func (b *buffer) allocate(t *vm.Thread, size, flags int) error {
	if err := cmp.Or(warnOnce(t), t.Reserve(size, 1)); err != nil {
		return err
	}
	if size > 0 && flags&(internal|mapped) == 0 {
		return failure(t, "Allocation", "Could not allocate buffer!")
	}
	if b.release(); size > 0 {
		b.storage = storage{flags: flags, size: size, data: make([]byte, size)}
	}
	return nil
}

func (b *buffer) release() {
	if b.mapping != nil {
		b.mapping.cleanup.Stop()
		_ = posix.Unmap(b.data)
	}
	b.storage = storage{}
	b.epoch++
}

func flagsFor(size int) int {
	if size >= os.Getpagesize() {
		return mapped
	}
	return internal
}

func bufferInitialize(t *vm.Thread, b *buffer, args []Value) (_ Value, err error) {
	size := defaultSize
	if len(args) > 0 {
		size, err = toCount(t, args[0], "Size")
	}
	flags := flagsFor(size)
	if len(args) > 1 && err == nil {
		flags, err = toCount(t, args[1], "Flags")
	}
	if err != nil {
		return object.Nil, err
	}
	return b.Value(), b.allocate(t, size, flags)
}

func toBuffer(t *vm.Thread, v Value) (*buffer, error) {
	if b, ok := bufferType.Of(v); ok {
		return b, nil
	}
	return nil, t.TypeError("wrong argument type %s (expected IO::Buffer)", t.TypeName(v))
}

// bytesOf returns the contents of an argument.
func bytesOf(t *vm.Thread, v Value) ([]byte, error) {
	b, err := toBuffer(t, v)
	if err != nil {
		return nil, err
	}
	return b.bytes(t, false)
}

func bufferInitializeCopy(t *vm.Thread, b *buffer, v Value) (Value, error) {
	data, err := bytesOf(t, v)
	data = slices.Clone(data)
	if err == nil {
		err = b.allocate(t, len(data), flagsFor(len(data)))
	}
	copy(b.data, data)
	return b.Value(), err
}

// lend yields a buffer over s, and then frees it.
func lend(t *vm.Thread, class *object.Class, s *object.String, flags int) (Value, error) {
	b := bufferType.New(class)
	b.storage = storage{flags: flags, size: s.Len(), text: s}
	if err := warnOnce(t); err != nil || !t.BlockGiven() {
		return b.Value(), err
	}
	defer b.release()
	return t.Yield(b.Value())
}

func bufferFor(t *vm.Thread, class *object.Class, v Value) (Value, error) {
	s, err := t.ToStr(v)
	switch {
	case err != nil:
		return object.Nil, err
	case s.Frozen() || !t.BlockGiven():
		return lend(t, class, s.Dup(), external|readonly)
	}
	return lend(t, class, s, external)
}

func bufferString(t *vm.Thread, class *object.Class, v Value) (Value, error) {
	size, err := t.ToInt(v)
	if size < 0 {
		err = t.ArgumentError("negative string size (or size too big)")
	} else if err == nil && !t.BlockGiven() {
		err = t.NewError(t.Classes.LocalJumpError, "no block given")
	}
	if err = cmp.Or(err, t.Reserve(max(size, 0), 1)); err != nil {
		return object.Nil, err
	}
	s := object.NewString(make([]byte, size), charset.Binary)
	_, err = lend(t, class, s, external)
	return s.Value(), err
}

func bufferMap(t *vm.Thread, class *object.Class, args []Value) (_ Value, err error) {
	size, offset, flags := -1, 0, 0
	if !vm.Arg(args, 1).IsNil() {
		if size, err = toCount(t, args[1], "Size"); err == nil && size == 0 {
			err = t.ArgumentError("Size can't be zero!")
		}
	}
	if len(args) > 2 && err == nil {
		if offset, err = t.ToInt(args[2]); offset < 0 {
			err = t.ArgumentError("Offset can't be negative!")
		}
	}
	if len(args) > 3 && err == nil {
		flags, err = t.ToInt32(args[3])
	}
	if err = cmp.Or(err, host.Require(t, host.Files), warnOnce(t)); err != nil {
		return object.Nil, err
	}
	f, err := stream.ToIO(t, args[0])
	if err == nil {
		err = f.Flush(t)
	}
	if err != nil {
		return object.Nil, err
	}
	fd, _ := f.FD(t)
	switch stat, _ := posix.Fstat(fd); {
	case stat.Size <= 0:
		return object.Nil, t.ArgumentError("Invalid negative or zero file size!")
	case size > int(stat.Size):
		return object.Nil, t.ArgumentError("Size can't be larger than file size!")
	case offset > int(stat.Size)-max(size, 0):
		return object.Nil, t.ArgumentError("Offset too large!")
	case size < 0:
		size = int(stat.Size) - offset
	}
	data, err := posix.Map(fd, int64(offset), size, flags&readonly == 0, flags&private != 0)
	if err != nil {
		return object.Nil, errno.Error(t, err, "io_buffer_map_file:mmap")
	}
	if flags &= readonly | private; flags&private == 0 {
		flags |= external | shared
	}
	b := bufferType.New(class)
	b.storage = storage{flags: flags | mapped | fromFile, size: size, data: data, mapping: new(mapping)}
	b.mapping.cleanup = runtime.AddCleanup(b.mapping, func(data []byte) { _ = posix.Unmap(data) }, data)
	return b.Value(), nil
}

func bufferSize(_ *vm.Thread, b *buffer) (Value, error)    { return object.Int(b.size), nil }
func bufferIsEmpty(_ *vm.Thread, b *buffer) (Value, error) { return object.Bool(b.size == 0), nil }
func bufferIsNull(_ *vm.Thread, b *buffer) (Value, error)  { return object.Bool(b.null()), nil }

func bufferIsValid(_ *vm.Thread, b *buffer) (Value, error) {
	_, ok := b.contents(false)
	return object.Bool(ok), nil
}

func bufferFree(t *vm.Thread, b *buffer) (Value, error) {
	if b.flags&locked != 0 {
		return object.Nil, failure(t, "Locked", "Buffer is locked!")
	}
	b.release()
	return b.Value(), nil
}

func bufferLocked(t *vm.Thread, b *buffer) (Value, error) {
	if b.flags&locked != 0 {
		return object.Nil, failure(t, "Locked", "Buffer already locked!")
	}
	b.flags |= locked
	defer func() { b.flags &^= locked }()
	return t.Yield(b.Value())
}

func bufferTransfer(t *vm.Thread, b *buffer) (Value, error) {
	if b.flags&locked != 0 {
		return object.Nil, failure(t, "Locked", "Cannot transfer ownership of locked buffer!")
	}
	heir := bufferType.New(t.RealClassOf(b.Value()))
	heir.storage, b.storage = b.storage, storage{}
	b.epoch++
	return heir.Value(), nil
}

func bufferResize(t *vm.Thread, b *buffer, v Value) (Value, error) {
	size, err := toCount(t, v, "Size")
	switch err = cmp.Or(err, t.Reserve(size, 1)); {
	case err != nil:
		return object.Nil, err
	case b.flags&locked != 0:
		return object.Nil, failure(t, "Locked", "Cannot resize locked buffer!")
	case b.flags&external != 0:
		return object.Nil, failure(t, "Access", "Cannot resize external buffer!")
	case size == 0 && b.flags&mapped != 0 && runtime.GOOS == "linux":
		return object.Nil, errno.Error(t, syscall.EINVAL, "rb_io_buffer_resize:mremap")
	}
	old, _ := b.contents(false)
	data, flags, epoch := make([]byte, size), b.flags, b.epoch
	if copy(data, old); flags&(internal|mapped) == 0 {
		flags = flagsFor(size)
	}
	if b.release(); size > 0 {
		b.storage, b.epoch = storage{flags: flags, size: size, data: data}, epoch
	}
	return b.Value(), nil
}

// span converts an offset and a length, of which either may be left out, within size bytes.
func span(t *vm.Thread, size int, offsetValue, lengthValue Value) (offset, length int, err error) {
	if !offsetValue.IsNil() {
		offset, err = toCount(t, offsetValue, "Offset")
	}
	if length = size - offset; err == nil && !lengthValue.IsNil() {
		length, err = toCount(t, lengthValue, "Length")
	}
	switch {
	case err != nil:
	case length < 0:
		err = t.ArgumentError("The given offset is bigger than the buffer size!")
	case length > size-offset:
		err = t.ArgumentError("Specified offset+length is bigger than the buffer size!")
	}
	return offset, length, err
}

// part is bytes for what span says.
func (b *buffer) part(t *vm.Thread, writing bool, offsetValue, lengthValue Value) ([]byte, error) {
	data, err := b.bytes(t, writing)
	if err != nil {
		return nil, err
	}
	offset, length, err := span(t, len(data), offsetValue, lengthValue)
	if err != nil {
		return nil, err
	}
	return data[offset:][:length], nil
}

func bufferSlice(t *vm.Thread, b *buffer, args []Value) (Value, error) {
	offset, length, err := span(t, b.size, vm.Arg(args, 0), vm.Arg(args, 1))
	slice := bufferType.New(t.RealClassOf(b.Value()))
	slice.storage = storage{flags: b.flags & readonly, offset: b.offset + offset, size: length, text: b.text, parent: b.parent, parentEpoch: b.parentEpoch}
	if b.data != nil {
		slice.parent, slice.parentEpoch = b, b.epoch
	}
	return slice.Value(), err
}
