package stream

import (
	"cmp"
	"math"
	"slices"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// defineWholeFiles defines the class methods that open a file, use it and close it.
func defineWholeFiles(s *vm.Methods) {
	s.Define("binread", vm.Ranged(1, 3, fileBinread))
	s.Define("binwrite", vm.WithKeywords(2, 3, fileBinwrite))
	s.Define("copy_stream", vm.Ranged(2, 4, copyStream))
	s.Define("foreach", vm.Ranged(0, vm.Unlimited, fileForeach))
	s.Define("read", vm.WithKeywords(1, 3, fileRead))
	s.Define("readlines", vm.WithKeywords(1, 3, fileReadlines))
	s.Define("write", vm.WithKeywords(2, 3, fileWrite))
}

// withFile opens path for use. The mode applies unless keywords have their own.
func withFile(t *vm.Thread, path, mode Value, keywords *object.Hash, use func(f *IO) (Value, error)) (Value, error) {
	perm := object.Nil
	if given := option(keywords, "open_args"); !given.IsNil() {
		list, err := t.ToArray(given)
		if err != nil {
			return object.Nil, err
		}
		args := list.Elems()
		if keywords, _ = list.At(-1).AsHash(); keywords != nil {
			args = args[:len(args)-1]
		}
		if err := t.CheckArity(len(args), 0, 2); err != nil {
			return object.Nil, err
		}
		mode, perm = vm.Arg(args, 0), vm.Arg(args, 1)
	} else if !option(keywords, "mode").IsNil() {
		mode = object.Nil
	}
	f, err := OpenFile(t, path, mode, perm, keywords)
	if err != nil {
		return object.Nil, cmp.Or(err, f.Close(t))
	}
	result, err := use(f)
	return result, cmp.Or(f.Close(t), err)
}

func (f *IO) seekTo(t *vm.Thread, offset Value) (err error) {
	if !offset.IsNil() {
		_, err = ioSeek(t, f, []Value{offset})
	}
	return err
}

func fileRead(t *vm.Thread, _ Value, args []Value, keywords *object.Hash) (Value, error) {
	length, offset := vm.Arg(args, 1), vm.Arg(args, 2)
	if !offset.IsNil() {
		n, err := t.ToInt(offset)
		if n < 0 {
			err = t.ArgumentError("negative offset %d given", n)
		}
		if offset = object.Int(n); err != nil {
			return object.Nil, err
		}
	}
	return withFile(t, args[0], object.Nil, keywords, func(f *IO) (Value, error) { return f.readAt(t, length, offset) })
}

func (f *IO) readAt(t *vm.Thread, length, offset Value) (Value, error) {
	if err := f.seekTo(t, offset); err != nil {
		return object.Nil, err
	}
	return ioRead(t, f, []Value{length})
}

func fileBinread(t *vm.Thread, _ Value, args []Value) (Value, error) {
	return withFile(t, args[0], object.Str("rb"), nil, func(f *IO) (Value, error) {
		return f.readAt(t, vm.Arg(args, 1), vm.Arg(args, 2))
	})
}

func fileWrite(t *vm.Thread, _ Value, args []Value, keywords *object.Hash) (Value, error) {
	return writeFile(t, args, keywords, false)
}

func fileBinwrite(t *vm.Thread, _ Value, args []Value, keywords *object.Hash) (Value, error) {
	return writeFile(t, args, keywords, true)
}

func writeFile(t *vm.Thread, args []Value, keywords *object.Hash, binary bool) (Value, error) {
	flags, offset := posix.WriteOnly|posix.Create, vm.Arg(args, 2)
	if offset.IsNil() {
		flags |= posix.Truncate
	}
	return withFile(t, args[0], object.Int(flags), keywords, func(f *IO) (Value, error) {
		if binary {
			f.setBinary()
		}
		if err := f.seekTo(t, offset); err != nil {
			return object.Nil, err
		}
		return ioWrite(t, f, args[1:2])
	})
}

func fileReadlines(t *vm.Thread, _ Value, args []Value, keywords *object.Hash) (Value, error) {
	format, err := parseEveryLine(t, args[1:], keywords, "readlines")
	if err != nil {
		return object.Nil, err
	}
	return withFile(t, args[0], object.Nil, keywords, func(f *IO) (Value, error) { return f.lines(t, &format) })
}

func fileForeach(t *vm.Thread, _ Value, all []Value) (Value, error) {
	args, keywords := t.SplitKeywords(all)
	if err := t.CheckArity(len(args), 1, 3); err != nil {
		return object.Nil, err
	}
	if !t.BlockGiven() {
		return t.Enumerator(nil, all...)
	}
	format, err := parseEveryLine(t, args[1:], keywords, "foreach")
	if err != nil {
		return object.Nil, err
	}
	return withFile(t, args[0], object.Nil, keywords, func(f *IO) (Value, error) {
		err := f.eachLine(t, &format, func(line Value) error {
			t.SetLastLine(line)
			_, err := t.Yield(line)
			return err
		})
		if err == nil {
			t.SetLastLine(object.Nil)
		}
		return object.Nil, err
	})
}

var (
	idRead        = object.Intern("read")
	idReadpartial = object.Intern("readpartial")
	idToPath      = object.Intern("to_path")
)

// withEnd gives use one end of copy_stream: an IO, which it opens if v is a
// path, or nil for any other object. A wrapper such as a GzipWriter has to_io,
// but its data must go through its own methods. Only to_path marks a real file.
func withEnd(t *vm.Thread, v Value, mode string, use func(f *IO, opened bool) (Value, error)) (Value, error) {
	named, err := t.RespondTo(v, idToPath, false)
	if err != nil {
		return object.Nil, err
	}
	if !named && !isIO(v) && !v.Is(object.KindString) {
		return use(nil, false)
	}
	f, err := CheckIO(t, v)
	if err != nil {
		return object.Nil, err
	}
	if f != nil {
		return use(f, false)
	}
	return withFile(t, v, object.Str(mode), nil, func(f *IO) (Value, error) { return use(f, true) })
}

func copyStream(t *vm.Thread, _ Value, args []Value) (_ Value, err error) {
	c := copier{source: args[0], destination: args[1], left: math.MaxInt, offset: -1}
	if length := vm.Arg(args, 2); !length.IsNil() {
		if c.left, err = t.ToInt(length); c.left < 0 {
			c.left = math.MaxInt
		}
	}
	if offset := vm.Arg(args, 3); !offset.IsNil() && err == nil {
		c.offset, err = t.ToInt(offset)
	}
	if err != nil {
		return object.Nil, err
	}
	return withEnd(t, c.source, "rb", func(from *IO, _ bool) (Value, error) {
		if c.from = from; from != nil {
			if err := from.checkByteReadable(t); err != nil {
				return object.Nil, err
			}
		} else if c.offset >= 0 {
			return object.Nil, t.ArgumentError("cannot specify src_offset for non-IO")
		}
		return withEnd(t, c.destination, "wb", func(to *IO, opened bool) (Value, error) {
			c.opened = opened
			return c.run(t, to)
		})
	})
}

// copier is the state of IO.copy_stream.
type copier struct {
	source, destination Value
	from                *IO  // nil if the source is only like an IO
	opened              bool // the destination is a path
	left                int
	offset              int // negative to read from the present position
}

func (c *copier) run(t *vm.Thread, to *IO) (Value, error) {
	if to != nil {
		if to = to.Writer(); to.CheckWritable(t) != nil {
			return object.Nil, to.CheckWritable(t)
		}
		to.setBinary()
		if err := to.flushOut(t); err != nil {
			return object.Nil, err
		}
	}
	total := 0
	for c.left > 0 {
		chunk, err := c.read(t, min(c.left, chunkSize))
		if err != nil || len(chunk) == 0 {
			return object.Int(total), err
		}
		total, c.left = total+len(chunk), c.left-len(chunk)
		if to != nil && (c.from != nil || c.opened) { // otherwise CRuby too calls write, which may be overridden
			to.tell(chunk)
			err = to.drain(t, chunk)
		} else {
			err = Write(t, c.destination, deliver(chunk, nil))
		}
		if err = cmp.Or(err, t.Poll()); err != nil {
			return object.Nil, err
		}
	}
	return object.Int(total), nil
}

func (c *copier) read(t *vm.Thread, n int) ([]byte, error) {
	switch {
	case c.from == nil:
		method := idRead
		if partial, _ := t.RespondTo(c.source, idReadpartial, false); partial {
			method = idReadpartial
		}
		chunk := object.NewString(nil, charset.Binary)
		result, err := t.Call(c.source, method, object.Int(min(n, 16<<10)), chunk.Value())
		if t.Rescue(err, t.Classes.EOFError) != nil || err == nil && result.IsNil() && method == idRead {
			return nil, nil
		}
		return slices.Clone(chunk.Bytes()), err
	case c.offset < 0:
		return c.from.readSome(t, n, "read")
	}
	fd, err := c.from.FD(t)
	if err != nil {
		return nil, err
	}
	chunk := make([]byte, n)
	if n, err = posix.Pread(fd, chunk, int64(c.offset)); err != nil {
		return nil, errno.Error(t, err, "pread")
	}
	c.offset += n
	return chunk[:n], nil
}
