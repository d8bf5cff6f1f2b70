package stream

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"slices"
	"syscall"

	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineWriting(c *vm.Methods) {
	definePrinting(c)
	c.Define("flush", vm.Fixed0(ioFlush))
	c.Define("write", vm.Ranged(0, vm.Unlimited, ioWrite))
}

// definePrinting defines the methods that need nothing of self but write.
func definePrinting(c *vm.Methods) {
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

// writeLock keeps one thread's write in one piece while it waits for the reader.
type writeLock struct {
	holder  *vm.Thread
	waiters []*vm.Thread
}

func (l *writeLock) with(t *vm.Thread, write func() error) error {
	if l.holder == t { // a signal handler
		return write()
	}
	for l.holder != nil {
		l.waiters = append(l.waiters, t)
		if _, err := t.Park(vm.Forever, false); err != nil {
			return err
		}
	}
	l.holder = t
	err := write()
	for _, waiter := range l.waiters {
		waiter.Unpark()
	}
	*l = writeLock{}
	return err
}

// drain writes *p, which other threads may add to while this one waits.
func (f *IO) drain(t *vm.Thread, p *[]byte) error {
	err := f.writing.with(t, func() error {
		for len(*p) > 0 {
			n, err := f.persist(t, posix.Writable, func() (int, error) { return f.d.write(t, *p) })
			if p == &f.out {
				f.out = append(f.out[:0], f.out[min(n, len(f.out)):]...)
			} else {
				*p = (*p)[n:]
			}
			if err != nil {
				return err
			}
		}
		return nil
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
	if len(f.out) == 0 {
		return nil
	}
	return f.drain(t, &f.out)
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

// FlushStandardOutput writes what STDOUT has buffered. A failure is left for the program's own next write to meet.
func FlushStandardOutput(t *vm.Thread) {
	if f := Standard(t.VM, 1); f.d != nil {
		_ = f.flushOut(t)
	}
}

// FlushAll writes what every IO of the VM has buffered, and returns the first error.
func FlushAll(t *vm.Thread) (err error) {
	if len(states.Of(t.VM).unflushed) == 0 {
		return nil
	}
	for _, f := range slices.Collect(maps.Keys(states.Of(t.VM).unflushed)) {
		f.unlist(t)
		if f.d != nil && len(f.out) > 0 {
			frozen := *f // freezing an IO must not lose its output
			if f.Frozen() {
				frozen.Header, f.out, f = object.Header{}, nil, &frozen
			}
			err = cmp.Or(err, f.flushOut(t))
		}
	}
	return err
}

func (f *IO) unlist(t *vm.Thread) {
	if f.listed {
		f.listed = false
		delete(states.Of(t.VM).unflushed, f)
	}
}

// Tap has fn called with each text that Ruby code gives to f, before any buffer holds it back.
func (f *IO) Tap(fn func(text []byte)) { f.tap = fn }

func (f *IO) tell(text []byte) {
	if f.tap != nil {
		f.tap(text)
	}
}

// put adds p to the output. It writes only if the buffer is full.
func (f *IO) put(t *vm.Thread, p []byte) error {
	f.tell(p)
	if len(f.out)+len(p) > bufferSize {
		if f.d.examine() != instant { // p may change while this thread waits
			p = bytes.Clone(p)
		}
		if err := f.flushOut(t); err != nil {
			return err
		}
		if len(p) > bufferSize {
			return f.drain(t, &p)
		}
	}
	f.out = append(f.out, p...)
	if !f.listed {
		f.listed = true
		states.Of(t.VM).unflushed[f] = struct{}{}
	}
	return nil
}

// settle ends a write: a stream that is not to be buffered is flushed.
func (f *IO) settle(t *vm.Thread) error {
	if f.mode&(Sync|terminal) == 0 {
		return nil
	}
	err := f.flushOut(t)
	if err != nil {
		f.out = nil
	}
	f.unlist(t)
	return err
}

func ioWrite(t *vm.Thread, f *IO, args []Value) (Value, error) {
	f = f.Writer()
	total := 0
	for _, arg := range args {
		s, err := t.ToS(arg)
		if err != nil {
			return object.Nil, err
		}
		if len(args) == 1 && s.Len() == 0 {
			return object.Int(0), nil
		}
		if err := f.CheckWritable(t); err != nil {
			return object.Nil, err
		}
		p := s.Bytes()
		if f.encodes() {
			p, err = f.encode(t, s)
		}
		if err == nil {
			err = f.put(t, p)
		}
		if err != nil {
			return object.Nil, err
		}
		total += len(p)
	}
	if len(args) == 0 {
		return object.Int(0), f.CheckWritable(t)
	}
	return object.Int(total), f.settle(t)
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

// FlushStandard writes what $stdout and $stderr have buffered, before another process writes there too.
func FlushStandard(t *vm.Thread) {
	s := states.Of(t.VM)
	for _, v := range [...]Value{s.stdout.Value, s.stderr.Value, s.standard[1].Value()} {
		if f, ok := Of(v); ok {
			_ = f.flushOut(t) // the next write reports it
		}
	}
}
