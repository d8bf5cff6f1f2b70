package stream

import (
	"cmp"

	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// argf reads the files named in argv one after another, or else $stdin.
type argf struct {
	object.Header
	argv       *object.Array
	current    Value // what is being read: an IO, or whatever $stdin holds
	filename   Value
	phase      argfPhase
	lineno     int
	binary     bool
	inplace    Value // the suffix of backups while editing in place, or nil
	edit       *edit // of current
	readingAll bool  // one call is reading to the end, so its output is yet to come
	encodings
}

type argfPhase uint8

const (
	notStarted argfPhase = iota
	reading
	betweenFiles
	onStdin // because argv was empty
)

var argfType = object.NewType[argf]()

// Argv returns ARGV.
func Argv(m *vm.VM) *object.Array { return states.Of(m).argf.argv }

func defineARGF(m *vm.VM) {
	class := m.NewClass(m.Classes.Object)
	class.SetName(object.StringIn("ARGF.class", charset.USASCII), true)
	class.Include(m.Classes.Enumerable)
	vm.Represent(m, argfType, class)
	a := argfType.New(class)
	a.argv = object.NewArray()
	states.Of(m).argf = a
	m.DefineConstant(m.Classes.Object, "ARGF", a.Value())
	m.DefineConstant(m.Classes.Object, "ARGV", a.argv.Value())
	m.DefineGlobal(&vm.Global{Value: a.Value(), Set: vm.ReadOnly}, "$<")
	m.DefineGlobal(&vm.Global{Value: a.argv.Value(), Set: vm.ReadOnly}, "$*")
	m.DefineGlobal(&vm.Global{Get: a.getFilename, Set: vm.ReadOnly}, "$FILENAME")
	m.DefineGlobal(&vm.Global{Get: a.getInplace, Set: a.setInplace}, "$-i")
	m.Methods(class, func(c *vm.Methods) {
		DefinePrinting(c)
		defineARGFReading(c)
		c.Private("initialize", vm.Ranged(0, vm.Unlimited, argfInitialize))
		c.Private("initialize_copy", vm.Fixed1(argfInitializeCopy))
		c.Define("argv", vm.Fixed0(argfArgv))
		c.Define("binmode", vm.Fixed0(argfBinmode))
		c.Define("binmode?", vm.Fixed0(argfIsBinmode))
		c.Define("close", vm.Fixed0(argfClose))
		c.Define("closed?", vm.Fixed0(argfIsClosed))
		c.Define("eof?", vm.Fixed0(argfIsEOF), "eof")
		c.Define("external_encoding", vm.Fixed0(argfExternalEncoding))
		c.Define("file", vm.Fixed0(argfFile))
		c.Define("filename", vm.Fixed0(argfFilename), "path")
		c.Define("fileno", vm.Fixed0(argfFileno), "to_i")
		c.Define("inplace_mode", vm.Fixed0(argfInplaceMode))
		c.Define("inplace_mode=", vm.Fixed1(argfSetInplaceMode))
		c.Define("internal_encoding", vm.Fixed0(argfInternalEncoding))
		c.Define("lineno", vm.Fixed0(argfLineno))
		c.Define("lineno=", vm.Fixed1(argfSetLineno))
		c.Define("pos", vm.Fixed0(argfPos), "tell")
		c.Define("pos=", vm.Fixed1(argfSetPos))
		c.Define("rewind", vm.Fixed0(argfRewind))
		c.Define("seek", vm.Ranged(0, vm.Unlimited, argfSeek))
		c.Define("set_encoding", vm.Ranged(0, vm.Unlimited, argfSetEncoding))
		c.Define("skip", vm.Fixed0(argfSkip))
		c.Define("to_io", vm.Fixed0(argfToIO))
		c.Define("to_s", vm.Fixed0(argfToS), "inspect")
		c.Define("to_write_io", vm.Fixed0(argfToWriteIO))
		c.Define("write", vm.Ranged(0, vm.Unlimited, argfWrite))
	})
}

func argfInitialize(_ *vm.Thread, a *argf, args []Value) (Value, error) {
	*a = argf{Header: a.Header, argv: object.NewArray(args...)}
	return a.Value(), nil
}

func argfInitializeCopy(t *vm.Thread, a *argf, source Value) (Value, error) {
	original, ok := argfType.Of(source)
	if !ok {
		return object.Nil, t.TypeError("initialize_copy should take same class object")
	}
	header := a.Header
	*a = *original
	a.Header, a.argv = header, original.arguments().Dup()
	return a.Value(), nil
}

func (a *argf) arguments() *object.Array {
	if a.argv == nil {
		a.argv = object.NewArray()
	}
	return a.argv
}

// advance opens the next file if the last one has ended, and reports whether there is one to read.
func (a *argf) advance(t *vm.Thread) (bool, error) {
	switch more := a.arguments().Len() > 0; {
	case more && (a.phase == notStarted || a.phase == onStdin):
		a.phase = betweenFiles
	case a.phase == notStarted:
		a.phase = onStdin
	}
	s := states.Of(t.VM)
	if a.phase == onStdin {
		a.current, a.filename = s.stdin.Value, object.Str("-")
		if !a.inplace.IsNil() {
			return true, t.Warn("Can't do inplace edit for stdio")
		}
	}
	if a.phase != betweenFiles {
		return true, nil
	}
	if err := a.closeCurrent(t); err != nil || a.argv.Len() == 0 {
		return false, err
	}
	name := a.argv.At(0)
	a.argv.Drop(1)
	path, err := disk.Path(t, name)
	if err != nil {
		return false, err
	}
	if err := a.restoreOutput(t); err != nil {
		return false, err
	}
	if a.filename = path.Value(); path.View() == "-" {
		a.current = s.stdin.Value
	} else if err := a.open(t, path); err != nil {
		return false, err
	}
	a.phase = reading
	return true, nil
}

func (a *argf) open(t *vm.Thread, path *object.String) error {
	f, err := OpenFile(t, path.Value(), object.Nil, object.Nil, nil)
	if err != nil {
		return err
	}
	if a.current = f.Value(); a.result.set {
		f.encodings = a.encodings
	} else if a.binary {
		f.setBinary()
	}
	if suffix, ok := a.inplace.AsString(); ok {
		return a.redirectOutput(t, f, path.String(), suffix.String())
	}
	return nil
}

// closeCurrent closes the file being read.
func (a *argf) closeCurrent(t *vm.Thread) error {
	if a.current.IsNil() || a.current == states.Of(t.VM).stdin.Value {
		return nil
	}
	return closeIfOpen(t, a.current)
}

// finishFile has the next read go on to the next file.
func (a *argf) finishFile(t *vm.Thread) error {
	if a.phase != reading {
		return nil
	}
	a.phase = betweenFiles
	return cmp.Or(a.inputEnded(t), a.closeCurrent(t))
}

// forward calls a method of the current file. If there is none, the error tells the purpose.
func (a *argf) forward(t *vm.Thread, purpose, method string, args ...Value) (Value, error) {
	if more, err := a.advance(t); err != nil {
		return object.Nil, err
	} else if !more && purpose != "" {
		return object.Nil, t.ArgumentError("%s", purpose)
	}
	return t.CallWith(a.current, object.Intern(method), t.Forward(args))
}

func argfArgv(_ *vm.Thread, a *argf) (Value, error)      { return a.arguments().Value(), nil }
func argfToS(*vm.Thread, *argf) (Value, error)           { return object.Str("ARGF"), nil }
func argfIsBinmode(_ *vm.Thread, a *argf) (Value, error) { return object.Bool(a.binary), nil }
func argfLineno(_ *vm.Thread, a *argf) (Value, error)    { return object.Int(a.lineno), nil }
func argfSkip(t *vm.Thread, a *argf) (Value, error)      { return a.Value(), a.finishFile(t) }
func argfIsClosed(t *vm.Thread, a *argf) (Value, error)  { return a.forward(t, "", "closed?") }
func argfToIO(t *vm.Thread, a *argf) (Value, error)      { return a.forward(t, "", "to_io") }
func argfFileno(t *vm.Thread, a *argf) (Value, error)    { return a.forward(t, "no stream", "fileno") }
func argfPos(t *vm.Thread, a *argf) (Value, error)       { return a.forward(t, "no stream to tell", "tell") }
func argfFilename(t *vm.Thread, a *argf) (Value, error)  { return a.getFilename(t) }

func argfSetPos(t *vm.Thread, a *argf, v Value) (Value, error) {
	return a.forward(t, "no stream to set position", "pos=", v)
}

func argfSeek(t *vm.Thread, a *argf, args []Value) (Value, error) {
	return a.forward(t, "no stream to seek", "seek", args...)
}

func argfRewind(t *vm.Thread, a *argf) (Value, error) {
	if f, ok := Of(a.current); ok && a.phase == reading && a != states.Of(t.VM).argf {
		a.lineno -= f.lineno
	}
	return a.forward(t, "no stream to rewind", "rewind")
}

func argfSetEncoding(t *vm.Thread, a *argf, args []Value) (Value, error) {
	_, err := a.forward(t, "no stream to set encoding", "set_encoding", args...)
	if f, ok := Of(a.current); ok {
		a.encodings = f.encodings
	}
	return a.Value(), err
}

func argfExternalEncoding(t *vm.Thread, a *argf) (Value, error) {
	if f, ok := Of(a.current); ok {
		return ioExternalEncoding(t, f)
	}
	return t.Library.Encoding(t, t.DefaultExternal), nil
}

func argfInternalEncoding(t *vm.Thread, a *argf) (Value, error) {
	if f, ok := Of(a.current); ok {
		return ioInternalEncoding(t, f)
	}
	return t.Library.Encoding(t, t.DefaultExternal), nil
}

func argfBinmode(_ *vm.Thread, a *argf) (Value, error) {
	a.binary = true
	if f, ok := Of(a.current); ok {
		f.setBinary()
	}
	return a.Value(), nil
}

func argfFile(t *vm.Thread, a *argf) (Value, error) {
	_, err := a.advance(t)
	return a.current, err
}

func (a *argf) getFilename(t *vm.Thread) (Value, error) {
	_, err := a.advance(t)
	return a.filename, err
}

func argfClose(t *vm.Thread, a *argf) (Value, error) {
	_, err := a.advance(t)
	a.lineno = 0
	return a.Value(), cmp.Or(err, a.finishFile(t))
}

func argfIsEOF(t *vm.Thread, a *argf) (Value, error) { return a.forward(t, "", "eof?") }

func argfSetLineno(t *vm.Thread, a *argf, v Value) (Value, error) {
	n, err := t.ToInt32(v)
	if err == nil {
		a.lineno, states.Of(t.VM).lastLineno = n, n
	}
	return v, err
}

func (a *argf) getInplace(*vm.Thread) (Value, error)       { return a.inplace, nil }
func argfInplaceMode(t *vm.Thread, a *argf) (Value, error) { return a.getInplace(t) }

func (a *argf) setInplace(t *vm.Thread, _ *object.Symbol, v Value) error {
	if !v.Truthy() {
		a.inplace = object.Nil
		return nil
	}
	suffix, err := disk.CString(t, v)
	if err == nil {
		a.inplace = object.Str(suffix).Freeze()
	}
	return err
}

func argfSetInplaceMode(t *vm.Thread, a *argf, v Value) (Value, error) {
	return a.Value(), a.setInplace(t, nil, v)
}

func argfToWriteIO(t *vm.Thread, a *argf) (Value, error) {
	if a.edit == nil {
		return object.Nil, ioError(t, "not opened for writing")
	}
	return a.edit.output.Value(), nil
}

func argfWrite(t *vm.Thread, a *argf, args []Value) (Value, error) {
	output, err := argfToWriteIO(t, a)
	if err != nil {
		return object.Nil, err
	}
	return t.Call(output, idWrite, args...)
}
