// Package marshal reads and writes version 4.8 of Ruby's Marshal format.
//
// A value is one byte that gives its type, and then its contents. Up to three
// kinds of prefix say what else there is to know:
//
//	I  e :Mod  C :Sub  [ 2 elem elem  1 :@name value
//	|  |       |       the Array      |
//	|  |       its class              the instance variables that I announced
//	|  a module that extends it
//	instance variables follow
//
// Objects and Symbols are numbered as they first appear, and later appearances
// are links to that number. So sharing and cycles survive.
package marshal

import (
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

const majorVersion, minorVersion = 4, 8

// The bytes that start a value.
const (
	typeNil         = '0'
	typeTrue        = 'T'
	typeFalse       = 'F'
	typeFixnum      = 'i'
	typeBignum      = 'l'
	typeFloat       = 'f'
	typeString      = '"'
	typeRegexp      = '/'
	typeSymbol      = ':'
	typeSymlink     = ';'
	typeLink        = '@'
	typeArray       = '['
	typeHash        = '{'
	typeHashDefault = '}'
	typeStruct      = 'S'
	typeObject      = 'o'
	typeData        = 'd' // _dump_data and _load_data
	typeUserDefined = 'u' // _dump and _load
	typeUserMarshal = 'U' // marshal_dump and marshal_load
	typeClass       = 'c'
	typeModule      = 'm'
	typeOldModule   = 'M' // either of those two
	typeIvar        = 'I'
	typeExtended    = 'e'
	typeUserClass   = 'C'
)

var (
	idBinmode       = object.Intern("binmode")
	idCall          = object.Intern("call")
	idDump          = object.Intern("_dump")
	idDumpData      = object.Intern("_dump_data")
	idEncoding      = object.Intern("encoding")
	idFreeze        = object.Intern("freeze")
	idGetbyte       = object.Intern("getbyte")
	idLoad          = object.Intern("_load")
	idLoadData      = object.Intern("_load_data")
	idMarshalDump   = object.Intern("marshal_dump")
	idMarshalLoad   = object.Intern("marshal_load")
	idRead          = object.Intern("read")
	idRuby2Keywords = object.Intern("K")
	idShortEncoding = object.Intern("E") // true for UTF-8, false for US-ASCII
	idWrite         = object.Intern("write")
)

// Install adds Marshal to a VM that is starting.
func Install(m *vm.VM) {
	module := m.DefineModule("Marshal")
	m.DefineConstant(module, "MAJOR_VERSION", object.Int(majorVersion))
	m.DefineConstant(module, "MINOR_VERSION", object.Int(minorVersion))
	m.Methods(module, func(c *vm.Methods) {
		c.ModuleFunction("dump", vm.Ranged(1, 3, marshalDump))
		c.Singleton().Define("load", vm.WithKeywords(1, 2, marshalLoad).Reporting(-2), "restore")
	})
}

func marshalDump(t *vm.Thread, _ Value, args []Value) (_ Value, err error) {
	port, limit := object.Undef, vm.Arg(args, 2)
	if len(args) == 2 && args[1].IsInt() {
		limit = args[1]
	} else if len(args) > 1 {
		port = args[1]
	}
	d := dumper{t: t, limit: -1, symbols: map[*object.Symbol]int{}, objects: map[Value]int{}, paths: map[*object.Class]*object.Symbol{}}
	if !limit.IsNil() {
		d.limit, err = t.ToInt32(limit)
	}
	if err == nil && !port.IsUndef() {
		err = openPort(t, port, idWrite)
	}
	if err != nil {
		return object.Nil, err
	}
	d.out = append(make([]byte, 0, 64), majorVersion, minorVersion)
	if err := d.value(args[0]); err != nil {
		return object.Nil, err
	}
	data := object.NewString(d.out, charset.Binary).Value()
	if port.IsUndef() {
		return data, nil
	}
	_, err = t.Call(port, idWrite, data)
	return port, err
}

func marshalLoad(t *vm.Thread, _ Value, args []Value, keywords *object.Hash) (Value, error) {
	if err := t.CheckKeywords(keywords, idFreeze); err != nil {
		return object.Nil, err
	}
	l := loader{reader: reader{t: t}, proc: vm.Arg(args, 1), freeze: keywords.Keyword(idFreeze).Truthy()}
	data, err := t.CheckString(args[0])
	if data != nil {
		l.rest = data.Dup().Bytes() // a hook may change the original
	} else if err == nil {
		l.port, err = args[0], openPort(t, args[0], idGetbyte, idRead)
	}
	if err == nil {
		err = l.version()
	}
	if err != nil {
		return object.Nil, err
	}
	return l.value()
}

// openPort checks that an IO, or what acts as one, has the given methods, and makes it binary.
func openPort(t *vm.Thread, port Value, methods ...*object.Symbol) error {
	for _, name := range methods {
		if responds, err := t.RespondTo(port, name, false); err != nil {
			return err
		} else if !responds {
			return t.TypeError("instance of IO needed")
		}
	}
	_, err := t.CheckCall(port, idBinmode)
	return err
}

// A field is an instance variable as it is stored. Names with no @ hold what
// Ruby code cannot see, such as the message of an exception.
type field struct {
	name  *object.Symbol
	value Value
}

// timeFields are the hidden variables that the String from Time#_dump carries.
var timeFields = [...]string{"nano_num", "nano_den", "submicro", "offset", "year", "zone"}
