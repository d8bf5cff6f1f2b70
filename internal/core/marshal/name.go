package marshal

import (
	"strings"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// symbol reads a Symbol where nothing else may stand.
func (l *loader) symbol() (*object.Symbol, error) {
	kind, err := l.byte()
	encoded := kind == typeIvar
	if encoded {
		kind, err = l.byte()
	}
	if err != nil {
		return nil, err
	}
	return l.symbolAfter(kind, encoded)
}

func (l *loader) symbolAfter(kind byte, encoded bool) (name *object.Symbol, err error) {
	switch {
	case kind == typeSymbol:
		index := len(l.symbols)
		l.symbols = append(l.symbols, nil) // it is numbered before the names of its variables
		name, err = l.name(encoded)
		l.symbols[index] = name
		return name, err
	case kind != typeSymlink:
		return nil, l.t.ArgumentError("dump format error for symbol(0x%x)", kind)
	case encoded:
		return nil, l.formatError("symlink with encoding")
	}
	index, err := l.long()
	if err != nil {
		return nil, err
	}
	if index < 0 || index >= len(l.symbols) || l.symbols[index] == nil {
		return nil, l.t.ArgumentError("bad symbol")
	}
	return l.symbols[index], nil
}

// name reads the text of a Symbol, and then any encoding.
func (l *loader) name(encoded bool) (*object.Symbol, error) {
	b, err := l.bytes()
	if err != nil {
		return nil, err
	}
	s := object.CopyString(b, charset.Binary)
	if encoded {
		if err = l.t.Descend(); err == nil {
			err = l.ivars(s.Value())
			l.t.Ascend()
		}
	}
	if err != nil {
		return nil, err
	}
	return l.t.Intern(s)
}

func (l *loader) encoding(f field) (charset.Encoding, error) {
	switch {
	case f.name == idShortEncoding && f.value.Truthy():
		return charset.UTF8, nil
	case f.name == idShortEncoding:
		return charset.USASCII, nil
	}
	name, err := l.t.ToStr(f.value)
	if err != nil {
		return charset.Binary, err
	}
	return l.encodingNamed(name)
}

func (l *loader) encodingNamed(name *object.String) (charset.Encoding, error) {
	if enc, ok := charset.Find(name.View()); ok {
		return enc, nil
	}
	return charset.Binary, l.t.ArgumentError("encoding %q is not registered", name.View())
}

// module reads the name of a class or module as a Symbol.
func (l *loader) module(kind byte) (*object.Class, error) {
	path, err := l.symbol()
	if err != nil {
		return nil, err
	}
	return l.resolve(path, kind)
}

// moduleValue reads a class or module that is itself the value.
func (l *loader) moduleValue(h *header) (Value, error) {
	l.reserve(h)
	b, err := l.bytes()
	if err != nil {
		return object.Nil, err
	}
	name, err := l.payload(h, b)
	if err != nil {
		return object.Nil, err
	}
	if name.Encoding() == charset.Binary { // before Ruby 4.0, no encoding was stored
		name.SetEncoding(charset.UTF8)
	}
	path := name.Intern()
	module, err := l.resolve(path, h.kind)
	if err != nil {
		return object.Nil, err
	}
	for variable := range l.t.Ivars(name.Value()) {
		return object.Nil, l.setIvar(module.Value(), field{name: variable})
	}
	return l.enter(h, module.Value())
}

// resolve returns the module at path, if it is of the given kind.
func (l *loader) resolve(path *object.Symbol, kind byte) (module *object.Class, err error) {
	if module = l.classes[path]; module == nil {
		if module, err = findModule(l.t, path); err != nil {
			return nil, err
		}
		if l.classes == nil {
			l.classes = map[*object.Symbol]*object.Class{}
		}
		l.classes[path] = module
	}
	switch {
	case kind == typeClass && module.IsModule():
		return nil, l.t.ArgumentError("%s does not refer to class", path)
	case kind == typeModule && !module.IsModule():
		return nil, l.t.ArgumentError("%s does not refer to module", path)
	}
	return module, nil
}

// findModule follows a path such as "A::B" from Object, with no const_missing.
func findModule(t *vm.Thread, path *object.Symbol) (*object.Class, error) {
	if path.Name() == "" || path.Name()[0] == '#' {
		return nil, t.ArgumentError("can't retrieve anonymous class %s", path)
	}
	module, end := t.Classes.Object, 0
	for part := range strings.SplitSeq(path.Name(), "::") {
		end = min(end+len(part)+len("::"), len(path.Name()))
		v, err := t.FindConstant(module, object.Scratch(part, path.Encoding()).Intern(), 0)
		if err != nil {
			return nil, err
		}
		if v.IsUndef() {
			return nil, t.ArgumentError("undefined class/module %s", path.Name()[:end])
		}
		var ok bool
		if module, ok = v.AsClass(); !ok {
			return nil, t.TypeError("%s does not refer to class/module", path)
		}
	}
	return module, nil
}
