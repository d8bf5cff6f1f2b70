package stream

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"syscall"

	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/internal/core/thread/blocking"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineWriting(c *vm.Methods) {
	DefinePrinting(c)
	c.Define("flush", vm.Fixed0(ioFlush))
	c.Define("write", vm.Ranged(0, vm.Unlimited, ioWrite))
}

// DefinePrinting defines the methods that need nothing of self but write.
func DefinePrinting(c *vm.Methods) {
	c.Define("<<", vm.Fixed1(ioAppend))
	c.Define("print", vm.Ranged(0, vm.Unlimited, Print))
	c.Define("printf", vm.Ranged(0, vm.Unlimited, Printf))
	c.Define("putc", vm.Fixed1(Putc))
	c.Define("puts", vm.Ranged(0, vm.Unlimited, Puts))
}

var (
	idPuts  = object.Intern("puts")
	idWrite = object.Intern("write")
)

// CheckWritable raises IOError unless f is open for writing.
func (f *IO) CheckWritable(t *vm.Thread) error {
	if err := f.checkOpen(t); err != nil {
		return err
	}
	if f.mode&Writable == 0 {
		return ioError(t, "not opened for writing")
	}
	f.unread()
	return nil
}

// unread gives back what was read ahead, if the file can seek.
func (f *IO) unread() {
	if f.in.len() > 0 && f.mode&Duplex == 0 {
		if _, err := posix.Seek(f.d.fd, -int64(f.in.len()), io.SeekCurrent); err == nil {
			f.in.clear()
		} else if err == syscall.ESPIPE {
			f.mode |= Duplex
		}
	}
}

// writeLock keeps one fiber's write in one piece while it waits for the reader.
type writeLock struct {
	holder  *vm.Fiber
	waiters blocking.List
}

func (f *IO) whileWriting(t *vm.Thread, write func() error) error {
	l := &f.writing
	for l.holder != nil && l.holder.Thread() != nil {
		// A signal handler or a blocking fiber would wait for ever on its own thread.
		if l.holder == t.Fiber() || l.holder.Thread() == t && blocking.Scheduler(t).IsNil() {
			return write()
		}
		if err := l.waiters.Wait(t, f.Value(), vm.Forever); err != nil {
			return err
		}
	}
	l.holder = t.Fiber()
	err := write()
	l.holder = nil
	return cmp.Or(err, l.waiters.WakeAll(t))
}

// drain writes what f has buffered and then p, which must not change meanwhile.
func (f *IO) drain(t *vm.Thread, p []byte) error {
	err := f.whileWriting(t, func() (err error) {
		var n int
		for err == nil && f.unwritten() > 0 { // other threads may add to it while this one waits
			out := f.d.out
			n, err = f.persist(t, posix.Writable, func() (int, error) { return f.send(t, out.data) })
			out.sent(n)
		}
		for err == nil && len(p) > 0 {
			n, err = f.persist(t, posix.Writable, func() (int, error) { return f.send(t, p) })
			p = p[n:]
		}
		return err
	})
	if err != syscall.EPIPE {
		return f.Fail(t, err, "io_write")
	}
	if states.Of(t.VM).onBrokenPipe != nil {
		states.Of(t.VM).onBrokenPipe()
	}
	e, _ := f.Fail(t, err, "io_write").(*vm.Exception)
	if f.mode&standard != 0 { // unrescued, it ends the program quietly, as the signal would have
		const sigpipe = 13 // on every Unix; package syscall lacks it in a browser
		e.With("signo", object.Int(sigpipe))
	}
	return e
}

func (f *IO) flushOut(t *vm.Thread) error {
	if f.unwritten() == 0 {
		return nil
	}
	return f.drain(t, nil)
}

// Flush writes what is buffered, and gives back what was read ahead.
func (f *IO) Flush(t *vm.Thread) error {
	f = f.Writer()
	if err := f.checkOpen(t); err != nil {
		return err
	}
	f.unread()
	return f.flushOut(t)
}

// Tap has fn called with each text that Ruby code gives to f, before any buffer holds it back.
func (f *IO) Tap(fn func(text []byte)) { f.tap = fn }

func (f *IO) tell(text []byte) {
	if f.tap != nil {
		f.tap(text)
	}
}

// put writes pieces, size bytes in all. They go into the buffer together or out
// in one system call, so that the lines of processes which share a log stay whole.
func (f *IO) put(t *vm.Thread, pieces [][]byte, size int) error {
	if f.unwritten()+size > bufferSize {
		text := pieces[0]
		if len(pieces) > 1 || f.d.examine() != instant || f.delegates(t, idIOWrite) { // a String may change during a wait
			text = slices.Concat(pieces...)
		}
		f.tell(text)
		return f.drain(t, text)
	}
	out := f.d.out
	for _, piece := range pieces {
		f.tell(piece)
		out.data = append(out.data, piece...)
	}
	if f.mode&(Sync|terminal) == 0 {
		f.list(t)
		return nil
	}
	err := f.flushOut(t)
	if err != nil {
		out.data = nil
	}
	return err
}

func ioWrite(t *vm.Thread, f *IO, args []Value) (Value, error) {
	f = f.Writer()
	texts := make([]*object.String, 0, 4)
	for _, arg := range args {
		s, err := t.ToS(arg)
		if err != nil || len(args) == 1 && s.Len() == 0 {
			return object.Int(0), err
		}
		if f.encodes() {
			if s, err = f.encode(t, s); err != nil {
				return object.Nil, cmp.Or(f.CheckWritable(t), err)
			}
		}
		texts = append(texts, s)
	}
	if err := f.CheckWritable(t); err != nil || len(args) == 0 {
		return object.Int(0), err
	}
	pieces, size := make([][]byte, 0, 4), 0
	for _, s := range texts {
		pieces, size = append(pieces, s.Bytes()), size+s.Len()
	}
	return object.Int(size), f.put(t, pieces, size)
}

func ioFlush(t *vm.Thread, f *IO) (Value, error) { return f.Value(), f.Flush(t) }

// Write calls out.write with texts, in one call if it takes that many.
func Write(t *vm.Thread, out Value, texts ...Value) error {
	method := t.FindMethod(t.ClassOf(out), idWrite)
	if f, ok := Of(out); ok && method.Builtin && method.Def.OriginalName == idWrite {
		_, err := ioWrite(t, f, texts)
		return err
	}
	if code := t.MethodISeq(method, t.ClassOf(out)); len(texts) > 1 && code != nil {
		if least, most := vm.ParameterRange(&code.Params); least == 1 && most == 1 {
			if err := Write(t, out, texts[0]); err != nil {
				return err
			}
			return Write(t, out, texts[1:]...)
		}
	}
	_, err := t.Call(out, idWrite, slices.Clone(texts)...)
	return err
}

func ioAppend(t *vm.Thread, out, v Value) (Value, error) { return out, Write(t, out, v) }

// Puts implements puts for anything that has write.
func Puts(t *vm.Thread, out Value, args []Value) (Value, error) {
	if len(args) == 0 {
		return object.Nil, Write(t, out, states.Of(t.VM).newline)
	}
	for _, arg := range args {
		if err := putLines(t, out, arg); err != nil {
			return object.Nil, err
		}
	}
	return object.Nil, nil
}

func putLines(t *vm.Thread, out, v Value) error {
	if !v.Is(object.KindString) {
		if list, err := t.CheckArray(v); err != nil {
			return err
		} else if list != nil {
			return putArray(t, out, list)
		}
	}
	line, err := t.ToS(v)
	if err != nil {
		return err
	}
	switch newline := states.Of(t.VM).newline; {
	case line.Len() == 0:
		return Write(t, out, newline)
	case bytes.HasSuffix(line.Bytes(), asciiIn(line.Encoding(), '\n')):
		return Write(t, out, line.Value())
	default:
		return Write(t, out, line.Value(), newline)
	}
}

func putArray(t *vm.Thread, out Value, list *object.Array) error {
	_, err := t.Recursive(idPuts, list.Value(), object.Nil, func(recursive bool) (_ Value, err error) {
		if recursive {
			return object.Nil, putLines(t, out, object.Str("[...]"))
		}
		for i := 0; i < list.Len() && err == nil; i++ {
			err = putLines(t, out, list.At(i))
		}
		return object.Nil, err
	})
	return err
}

// Print implements print for anything that has write.
func Print(t *vm.Thread, out Value, args []Value) (_ Value, err error) {
	s := states.Of(t.VM)
	if len(args) == 0 {
		args = []Value{t.LastLine()}
	}
	between := s.fieldSeparator.Value
	if len(args) > 1 && !between.IsNil() {
		err = t.WarnIn(vm.WarnDeprecated, "$, is set to non-nil value")
	}
	for i, arg := range args {
		if err == nil && i > 0 && !between.IsNil() {
			err = Write(t, out, between)
		}
		if err == nil {
			err = Write(t, out, arg)
		}
	}
	if after := s.outputSeparator.Value; err == nil && !after.IsNil() {
		err = Write(t, out, after)
	}
	return object.Nil, err
}

// Printf implements printf for anything that has write.
func Printf(t *vm.Thread, out Value, args []Value) (Value, error) {
	if len(args) == 0 {
		return object.Nil, nil
	}
	formatted, err := text.Format(t, args[0], args[1:])
	if err != nil {
		return object.Nil, err
	}
	return object.Nil, Write(t, out, formatted.Value())
}

// Putc implements putc for anything that has write.
func Putc(t *vm.Thread, out, v Value) (Value, error) {
	if s, ok := v.AsString(); ok {
		return v, Write(t, out, s.Slice(0, s.Encoding().CharLen(s.Bytes())).Value())
	}
	n, err := t.ToInt32(v)
	if err != nil {
		return object.Nil, err
	}
	return v, Write(t, out, deliver([]byte{byte(n)}, nil))
}

// OnBrokenPipe has react, unless it is nil, run before a write fails with EPIPE.
func OnBrokenPipe(m *vm.VM, react func()) { states.Of(m).onBrokenPipe = react }
