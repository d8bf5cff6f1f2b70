package stream

import (
	"strings"

	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/transcode"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Mode says how an IO was opened and how it behaves.
type Mode uint16

// The parts of a mode.
const (
	Readable Mode = 1 << iota
	Writable
	Sync
	binary
	textual
	appending
	creating
	exclusive
	truncating
	detectsBOM
	terminal
	Duplex   // reading and writing do not share a position
	borrowed // close leaves the descriptor open
	standard // STDIN, STDOUT or STDERR

	readWrite = Readable | Writable
)

var modeFlags = [...]struct {
	mode Mode
	flag int
}{{appending, posix.Append}, {creating, posix.Create}, {exclusive, posix.Exclusive}, {truncating, posix.Truncate}}

func modeOfFlags(flags int) Mode {
	var mode Mode
	switch flags & posix.AccessMode {
	case posix.ReadOnly:
		mode = Readable
	case posix.WriteOnly:
		mode = Writable
	case posix.ReadWrite:
		mode = readWrite
	}
	for _, pair := range modeFlags {
		if flags&pair.flag != 0 {
			mode |= pair.mode
		}
	}
	return mode
}

func (m Mode) flags() int {
	flags := [...]int{Readable: posix.ReadOnly, Writable: posix.WriteOnly, readWrite: posix.ReadWrite}[m&readWrite]
	for _, pair := range modeFlags {
		if m&pair.mode != 0 {
			flags |= pair.flag
		}
	}
	return flags
}

// String returns the access mode as fopen(3) writes it.
func (m Mode) String() string {
	access := [...]string{Readable: "r", Writable: "w", readWrite: "r+"}[m&readWrite]
	if m&appending != 0 {
		return "a" + access[1:]
	}
	return access
}

func parseMode(letters string) (mode Mode, ok bool) {
	for i, letter := range []byte(letters) {
		switch {
		case i == 0 && letter == 'r':
			mode = Readable
		case i == 0 && letter == 'w':
			mode = Writable | truncating | creating
		case i == 0 && letter == 'a':
			mode = Writable | appending | creating
		case i > 0 && letter == '+':
			mode |= readWrite
		case i > 0 && letter == 'b' && mode&textual == 0:
			mode |= binary
		case i > 0 && letter == 't' && mode&binary == 0:
			mode |= textual
		case letter == 'x' && letters[0] == 'w':
			mode |= exclusive
		default:
			return 0, false
		}
	}
	return mode, letters != ""
}

// Options is all that the mode argument and keywords of File.open say.
type Options struct {
	Mode  Mode
	flags int
	perm  Value
	given bool // there was a mode, so it is not just the default
	encodings
}

// option returns the value of a keyword, or nil.
func option(keywords *object.Hash, name string) Value {
	if keywords != nil {
		if v := keywords.Keyword(object.Intern(name)); !v.IsUndef() {
			return v
		}
	}
	return object.Nil
}

// ParseOptions reads a mode and permissions, which may be nil, and the keywords that IO.new takes.
func ParseOptions(t *vm.Thread, mode, perm Value, keywords *object.Hash) (Options, error) {
	o := Options{Mode: Readable, perm: perm}
	if v := option(keywords, "mode"); !v.IsNil() {
		if !mode.IsNil() {
			return o, t.ArgumentError("mode specified twice")
		}
		mode = v
	}
	hasEncoding, err := o.setMode(t, mode)
	if err == nil && keywords != nil {
		err = o.setKeywords(t, keywords)
	}
	if err != nil {
		return o, err
	}
	if !hasEncoding {
		var external maybeEncoding
		if o.Mode&binary != 0 {
			external = some(charset.Binary)
		}
		o.choose(t.VM, external, maybeEncoding{}, false, 0)
	}
	if o.Mode&textual != 0 && o.Mode&Readable != 0 {
		o.conversion = transcode.UniversalNewline
	}
	if keywords != nil {
		if found, err := o.chooseByKeywords(t, keywords, &o.Mode); err != nil {
			return o, err
		} else if found && hasEncoding {
			return o, t.ArgumentError("encoding specified twice")
		}
		if err := o.setConversion(t, keywords); err != nil {
			return o, err
		}
	}
	return o, o.validate(t, &o.Mode)
}

func (o *Options) setMode(t *vm.Thread, mode Value) (hasEncoding bool, err error) {
	if o.given = !mode.IsNil(); !o.given {
		return false, nil
	}
	if !mode.Is(object.KindString) {
		number, err := t.CheckCall(mode, object.Intern("to_int"))
		if err == nil && number.IsInteger() {
			o.flags, err = t.ToInt32(number)
			o.Mode = modeOfFlags(o.flags)
		}
		if err != nil || number.IsInteger() {
			return false, err
		}
	}
	text, err := disk.CString(t, mode)
	if err != nil {
		return false, err
	}
	letters, names, hasEncoding := strings.Cut(text, ":")
	var ok bool
	if o.Mode, ok = parseMode(letters); !ok {
		return false, t.ArgumentError("invalid access mode %s", text)
	}
	if o.flags = o.Mode.flags(); hasEncoding {
		err = o.chooseByNames(t, names, &o.Mode)
	}
	return hasEncoding, err
}

func (o *Options) setKeywords(t *vm.Thread, keywords *object.Hash) error {
	for _, kind := range [...]struct {
		name string
		mode Mode
	}{{"textmode", textual}, {"binmode", binary}} {
		switch v := option(keywords, kind.name); {
		case v.IsNil():
		case o.Mode&kind.mode != 0:
			return t.ArgumentError("%s specified twice", kind.name)
		case o.Mode&(textual|binary) != 0:
			return t.ArgumentError("both textmode and binmode specified")
		case v.Truthy():
			o.Mode |= kind.mode
		}
	}
	if v := option(keywords, "flags"); !v.IsNil() {
		flags, err := t.ToInt32(v)
		if err != nil {
			return err
		}
		o.flags |= flags
		o.Mode = o.Mode&(textual|binary|detectsBOM) | modeOfFlags(o.flags)
	}
	if v := option(keywords, "perm"); !v.IsNil() {
		if !o.perm.IsNil() {
			return t.ArgumentError("perm specified twice")
		}
		o.perm = v
	}
	return nil
}

// OpenFlags returns the flags of open(2) for a mode given as letters or a number.
func OpenFlags(t *vm.Thread, mode Value) (int, error) {
	var o Options
	_, err := o.setMode(t, mode)
	return o.flags, err
}

// ToPermissions converts the permission bits of a file; nil stands for otherwise.
func ToPermissions(t *vm.Thread, v Value, otherwise uint32) (uint32, error) {
	if v.IsNil() {
		return otherwise, nil
	}
	return ToUint32(t, v)
}

// ToUint32 converts v like CRuby's NUM2UINT, under which negative numbers wrap around.
func ToUint32(t *vm.Thread, v Value) (uint32, error) {
	if v.IsNil() {
		return 0, t.TypeError("no implicit conversion of nil into Integer")
	}
	n, err := t.ToInt(v)
	if n >= 1<<32 {
		err = t.RangeError("integer %d too big to convert to 'unsigned int'", n)
	} else if n < -1<<31 {
		err = t.RangeError("integer %d too small to convert to 'unsigned int'", n)
	}
	return uint32(n), err
}

// Apply gives f the encodings of o, and its binary or text mode.
func (o *Options) Apply(f *IO) {
	f.mode |= o.Mode & (binary | textual)
	f.encodings = o.encodings
}
