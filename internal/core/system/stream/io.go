// Package stream is IO and ARGF, and the Kernel functions that read and write.
//
// An IO keeps up to three buffers in front of its descriptor:
//
//	read(2)  --> in --> decoder --> text --> gets, getc, read
//	              \--> getbyte, read(n), and all reads if there is no decoder
//	write(2) <-- out <-- encoder <-- write
//
// Reads and writes are made under the VM's lock, and only when they will not
// block. Waiting happens apart from them, outside the lock or in a fiber scheduler.
// So no buffer is ever touched by two threads at once, and any wait can be cut short.
package stream

import (
	"os"
	"strconv"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/transcode"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// IO is a Ruby IO, or File.
type IO struct {
	object.Header
	// Path is the String that it was opened by, or nil.
	Path Value
	// Pid is the process at the other end, or zero.
	Pid int
	// AfterClose, if set, runs once the descriptor is closed.
	AfterClose func(t *vm.Thread) error

	d       *descriptor // nil before initialize and after close
	opened  bool
	mode    Mode
	lineno  int
	timeout Value
	writer  *IO // where writes go, if a duplex stream has a second descriptor
	encodings

	in, text         buffer
	decoder, encoder *transcode.Converter
	guessed          bool // in was filled only to make short reads faster
	listed           bool // in state.unflushed
	writing          writeLock
	tap              func([]byte)
}

var ioType = object.NewType[IO]()

// Of returns the IO that v is, if it is one.
func Of(v Value) (*IO, bool) { return ioType.Of(v) }

type state struct {
	stdin, stdout, stderr *vm.Global
	standard              [3]*IO
	recordSeparator       *vm.Global // $/
	outputSeparator       *vm.Global // $\
	fieldSeparator        *vm.Global // $,
	newline               Value      // what $/ is at first
	lastLineno            int        // $.
	argf                  *argf
	outboxes              outboxes
	unflushed             waiting[*IO] // the pipes, sockets and the like that have output buffered
	edits                 []*edit      // those not yet in place, the oldest first
	onBrokenPipe          func()
	makeBuffer            BufferMaker
}

var states = vm.NewState[state]()

// Install defines IO, the class File with no methods of its own, and ARGF.
func Install(m *vm.VM) {
	class := m.DefineClass("IO", m.Classes.Object)
	vm.Represent(m, ioType, class)
	class.Include(m.Classes.Enumerable)
	m.DefineClass("File", class)
	constants := m.DefineModule("File::Constants")
	class.Include(constants)
	constants.DeferConstants(func() { defineFileConstants(m, constants) })
	class.DeferConstants(func() { defineConstants(m, class) })
	m.Methods(class, func(c *vm.Methods) {
		defineOpening(c)
		defineReading(c)
		defineLines(c)
		defineWriting(c)
		defineUnbuffered(c)
		defineControl(c)
		defineEncodings(c)
		defineWaiting(c)
		defineWholeFiles(c.Singleton())
	})
	m.Methods(m.Classes.Kernel, defineKernel)
	defineGlobals(m)
	defineARGF(m)
}

// DefineNumbers defines a constant in class for each of numbers.
func DefineNumbers(m *vm.VM, class *object.Class, numbers []posix.Constant) {
	for _, c := range numbers {
		m.DefineConstant(class, c.Name, object.Int(c.Value))
	}
}

func defineFileConstants(m *vm.VM, module *object.Class) {
	DefineNumbers(m, module, posix.FileConstants())
	for _, name := range []string{"BINARY", "SHARE_DELETE", "FNM_SYSCASE", "FNM_SHORTNAME"} {
		m.DefineConstant(module, name, object.Int(0))
	}
	for bit, name := range []string{"FNM_NOESCAPE", "FNM_PATHNAME", "FNM_DOTMATCH", "FNM_CASEFOLD", "FNM_EXTGLOB"} {
		m.DefineConstant(module, name, object.Int(1<<bit))
	}
	m.DefineConstant(module, "NULL", object.ASCIIStr(os.DevNull).Freeze())
}

func defineConstants(m *vm.VM, class *object.Class) {
	for whence, name := range []string{"SEEK_SET", "SEEK_CUR", "SEEK_END"} {
		m.DefineConstant(class, name, object.Int(whence))
	}
	m.DefineConstant(class, "SEEK_DATA", object.Int(posix.SeekData))
	m.DefineConstant(class, "SEEK_HOLE", object.Int(posix.SeekHole))
	for bit, name := range []string{"READABLE", "PRIORITY", "WRITABLE"} {
		m.DefineConstant(class, name, object.Int(1<<bit))
	}
	m.DefineClass("IO::TimeoutError", m.Classes.IOError)
	for _, kind := range []string{"WaitReadable", "WaitWritable"} {
		module := m.DefineModule("IO::" + kind)
		again := m.DefineClass("IO::EAGAIN"+kind, m.Builtin("Errno::EAGAIN"))
		again.Include(module)
		m.DefineConstant(class, "EWOULDBLOCK"+kind, again.Value())
		m.DefineClass("IO::EINPROGRESS"+kind, m.Builtin("Errno::EINPROGRESS")).Include(module)
	}
}

// Standard returns STDIN, STDOUT or STDERR, by its descriptor's number.
func Standard(m *vm.VM, fd int) *IO { return states.Of(m).standard[fd] }

func newStandard(m *vm.VM, fd int, name string, mode Mode) *IO {
	f := ioType.New(m.Builtin("IO"))
	f.d = newDescriptor(fd, unboundStandard)
	f.opened, f.mode, f.Path = true, mode|borrowed|standard, object.Str("<"+name+">").Freeze()
	m.DefineConstant(m.Classes.Object, name, f.Value())
	states.Of(m).standard[fd] = f
	return f
}

// bindStandard looks at what the host gave for a standard stream, when that is first used.
func (f *IO) bindStandard(m *vm.VM) {
	h := host.Of(m)
	given := [...]any{h.Stdin, h.Stdout, h.Stderr}[f.d.fd]
	if file, ok := given.(*os.File); ok {
		if raw, err := file.SyscallConn(); err == nil && raw.Control(func(fd uintptr) { f.d.fd = int(fd) }) == nil {
			f.d.kind = unexamined
			f.noteTerminal()
			return
		}
	}
	f.d.kind, f.d.foreign = hosted, newForeign(given, f.d.fd)
	f.d.fd = -1
}

func (f *IO) noteTerminal() {
	if f.d.examine() == slow && posix.IsTerminal(f.d.fd) {
		f.mode |= terminal | Duplex
	}
}

// New returns an IO of class that owns the descriptor fd.
func New(class *object.Class, fd int, mode Mode) *IO {
	f := ioType.New(class)
	f.attach(fd, mode)
	return f
}

func ioError(t *vm.Thread, message string) error {
	return t.NewError(t.Classes.IOError, "%s", message)
}

func eofError(t *vm.Thread) error { return t.NewError(t.Classes.EOFError, "end of file reached") }

// Fail turns the error of a system call on f into an exception that names CRuby's function and the path.
func (f *IO) Fail(t *vm.Thread, err error, function string) error {
	if path, ok := f.Path.AsString(); ok {
		return errno.At(t, err, function, path.View())
	}
	return errno.Error(t, err, "")
}

func (f *IO) checkInitialized(t *vm.Thread) error {
	if f.Frozen() {
		return t.FrozenError(f.Value())
	}
	if !f.opened {
		return ioError(t, "uninitialized stream")
	}
	return nil
}

func (f *IO) checkOpen(t *vm.Thread) error {
	if err := f.checkInitialized(t); err != nil {
		return err
	}
	if f.d == nil {
		return ioError(t, "closed stream")
	}
	if f.d.kind == unboundStandard {
		f.bindStandard(t.VM)
	}
	return nil
}

// FD returns the descriptor of f, which must be open. It is -1 for a stream
// that the host gave as a Go reader or writer.
func (f *IO) FD(t *vm.Thread) (int, error) {
	if err := f.checkOpen(t); err != nil {
		return -1, err
	}
	return f.d.fd, nil
}

// OpenedByPath reports whether f is open on a file that its VM found by a path, and was not lent.
func (f *IO) OpenedByPath() bool { return f.d != nil && f.d.byPath }

// Writer returns the IO that writes to f go to: f itself, unless it has two descriptors.
func (f *IO) Writer() *IO {
	if f.writer != nil {
		return f.writer
	}
	return f
}

// Tie makes f a duplex stream whose writes go to writer.
func (f *IO) Tie(writer *IO) {
	f.writer = writer
	f.mode = f.mode&^Writable | Duplex
	writer.mode |= Duplex
	writer.encodings = f.encodings
}

var idToIO = object.Intern("to_io")

func isIO(v Value) bool { return v.Is(ioType.Kind()) }

// ToIO converts v with to_io.
func ToIO(t *vm.Thread, v Value) (*IO, error) {
	v, err := t.Convert(v, "IO", idToIO, isIO)
	f, _ := Of(v)
	return f, err
}

// CheckIO converts v with to_io, or returns nil if it has none.
func CheckIO(t *vm.Thread, v Value) (*IO, error) {
	v, err := t.CheckConvert(v, "IO", idToIO, isIO)
	f, _ := Of(v)
	return f, err
}

func ioInspect(t *vm.Thread, f *IO) (Value, error) {
	if !f.opened {
		return t.AnyToS(f.Value()).Value(), nil
	}
	shown, enc := "(closed)", charset.UTF8
	if path, ok := f.Path.AsString(); ok {
		if shown, enc = path.View(), path.Encoding(); f.d == nil {
			shown += " (closed)"
		}
	} else if f.d != nil {
		shown = "fd " + strconv.Itoa(f.d.number())
	}
	return object.StringIn("#<"+t.ClassName(f.Value())+":"+shown+">", enc).Value(), nil
}

// buffer is bytes that are consumed from the front.
type buffer struct {
	data  []byte
	start int
}

func (b *buffer) len() int      { return len(b.data) - b.start }
func (b *buffer) bytes() []byte { return b.data[b.start:] }
func (b *buffer) clear()        { b.data, b.start = b.data[:0], 0 }

// take consumes up to n bytes, which are good until the buffer next changes.
func (b *buffer) take(n int) []byte {
	taken := b.bytes()[:min(n, b.len())]
	b.start += len(taken)
	return taken
}

// spare returns room for n more bytes, to be claimed with extend.
func (b *buffer) spare(n int) []byte {
	if size := b.len(); cap(b.data)-len(b.data) < n || size == 0 {
		rest := b.bytes()
		if cap(b.data) < size+n {
			b.data = make([]byte, 0, 2*size+n)
		}
		b.data, b.start = append(b.data[:0], rest...), 0
	}
	return b.data[len(b.data):][:n]
}

func (b *buffer) extend(n int) { b.data = b.data[:len(b.data)+n] }

// unget puts p back in front.
func (b *buffer) unget(p []byte) {
	if len(p) > b.start {
		room := len(p) + b.len()
		b.data, b.start = append(make([]byte, room, room+b.len()), b.bytes()...), room
	}
	b.start -= len(p)
	copy(b.data[b.start:], p)
}
