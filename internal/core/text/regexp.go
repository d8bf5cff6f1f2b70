package text

import (
	"math"
	"strings"
	"time"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/internal/text/regex"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Regexp is a Ruby Regexp. Until it is initialised, its regex.Regexp is nil.
type Regexp struct {
	object.Header
	*regex.Regexp
	timeout time.Duration
}

var regexpType = object.NewType[Regexp]()

// AsRegexp returns the Regexp that v is, if it is one.
func AsRegexp(v Value) (*Regexp, bool) { return regexpType.Of(v) }

func installRegexp(m *vm.VM) {
	class := m.DefineClass("Regexp", m.Classes.Object)
	vm.Represent(m, regexpType, class)
	m.Methods(class, defineRegexp)
	m.Methods(class, defineRegexpMatching)
	m.Methods(class, defineRegexpSource)
	class.DeferConstants(func() {
		m.DefineConstant(class, "IGNORECASE", object.Int(int(regex.IgnoreCase)))
		m.DefineConstant(class, "EXTENDED", object.Int(int(regex.Extended)))
		m.DefineConstant(class, "MULTILINE", object.Int(int(regex.Multiline)))
		m.DefineConstant(class, "FIXEDENCODING", object.Int(int(regex.FixedEncoding)))
		m.DefineConstant(class, "NOENCODING", object.Int(int(regex.NoEncoding)))
		m.DefineClass("Regexp::TimeoutError", m.Classes.RegexpError)
	})
	m.Library.NewRegexp = regexpLiteral
	installMatchData(m)
}

func defineRegexp(c *vm.Methods) {
	c.Private("initialize", vm.WithKeywords(1, 2, regexpInitialize))
	c.Private("initialize_copy", vm.Fixed1(regexpInitializeCopy))
	c.Define("==", vm.Fixed1(regexpEqual), "eql?")
	c.Define("casefold?", vm.Fixed0(regexpCasefold))
	c.Define("encoding", vm.Fixed0(regexpEncoding))
	c.Define("fixed_encoding?", vm.Fixed0(regexpFixedEncoding))
	c.Define("hash", vm.Fixed0(regexpHash))
	c.Define("named_captures", vm.Fixed0(regexpNamedCaptures))
	c.Define("names", vm.Fixed0(regexpNames))
	c.Define("options", vm.Fixed0(regexpOptions))
	c.Define("timeout", vm.Fixed0(regexpTimeout))

	c = c.Singleton()
	c.Define("compile", vm.Ranged(0, vm.Unlimited, regexpCompile))
	c.Define("linear_time?", vm.WithKeywords(1, 2, regexpLinearTime))
	c.Define("timeout", vm.Fixed0(regexpDefaultTimeout))
	c.Define("timeout=", vm.Fixed1(regexpSetDefaultTimeout))
	c.Define("try_convert", vm.Fixed1(regexpTryConvert))
}

const (
	syntaxOptions = regex.IgnoreCase | regex.Extended | regex.Multiline
	allOptions    = syntaxOptions | regex.FixedEncoding | regex.NoEncoding
)

// patternKey finds a pattern that was compiled before, as an interpolated
// literal in a loop usually was.
type patternKey struct {
	source  string
	enc     charset.Encoding
	options regex.Options
}

const maxCompiledPatterns = 256

// NewRegexp implements Regexp.new(source, options).
func NewRegexp(t *vm.Thread, source *String, options regex.Options) (*Regexp, error) {
	re := regexpType.New(nil)
	if err := re.Compile(t, source, options); err != nil {
		return nil, err
	}
	return re, nil
}

// Compile initialises re.
func (re *Regexp) Compile(t *vm.Thread, source *String, options regex.Options) error {
	if err := t.CheckFrozen(re.Value()); err != nil {
		return err
	}
	if re.Regexp != nil {
		return t.TypeError("already initialized regexp")
	}
	st := states.Of(t.VM)
	key := patternKey{source.View(), source.Encoding(), options & allOptions}
	compiled := st.compiled[key]
	if compiled == nil {
		key.source = source.String()
		var err error
		if compiled, err = regex.Compile(key.source, key.enc, key.options); err != nil {
			return patternError(t, err, key)
		}
		if st.compiled == nil || len(st.compiled) == maxCompiledPatterns {
			st.compiled = map[patternKey]*regex.Regexp{}
		}
		st.compiled[key] = compiled
	}
	re.Regexp = compiled
	for _, warning := range compiled.Warnings() {
		if !warning.Verbose || t.Verbose.Truthy() {
			if err := t.Warn("%s", warning.Message); err != nil {
				return err
			}
		}
	}
	return nil
}

func patternError(t *vm.Thread, err error, p patternKey) error {
	return t.NewError(t.Classes.RegexpError, "%s: %s", err, appendLiteral(nil, p.source, p.enc, t.ResultEncoding(), p.options&syntaxOptions))
}

// regexpLiteral makes the frozen Regexp of a literal. Parts that are not ASCII must agree on an encoding.
func regexpLiteral(t *vm.Thread, parts []*String, bits int) (Value, error) {
	source, options := parts[0], regex.Options(bits)
	if len(parts) > 1 {
		enc, fixed := source.Encoding(), false
		for _, part := range parts {
			if part.IsASCII() && !strings.Contains(part.View(), `\`) {
				continue
			}
			own := part.Encoding()
			if options&regex.NoEncoding != 0 && own != charset.Binary {
				if own = charset.Binary; !part.IsASCII() {
					return object.Nil, t.NewError(t.Classes.RegexpError, "/.../n has a non escaped non ASCII character in non ASCII-8BIT script")
				}
			}
			wanted, fixes, err := regex.FixedTo(part.View(), own, options)
			switch {
			case err != nil:
				return object.Nil, t.NewError(t.Classes.RegexpError, "%s", err)
			case fixes && fixed && wanted != enc:
				return object.Nil, t.NewError(t.Classes.RegexpError, "encoding mismatch in dynamic regexp: %s and %s", enc.InspectName(), wanted.InspectName())
			case fixes:
				enc, fixed = wanted, true
			}
		}
		source = concatenate(enc, parts...)
	}
	re, err := NewRegexp(t, source, options)
	if err != nil {
		return object.Nil, err
	}
	return re.Value().Freeze(), nil
}

// Check raises TypeError if re was allocated but never initialised.
func (re *Regexp) Check(t *vm.Thread) error {
	if re.Regexp == nil {
		return t.TypeError("uninitialized Regexp")
	}
	return nil
}

func regexpCompile(t *vm.Thread, class *object.Class, args []Value) (Value, error) {
	return t.New(class, t.Forward(args))
}

var idTimeout = object.Intern("timeout")

func regexpInitialize(t *vm.Thread, re *Regexp, args []Value, keywords *object.Hash) (Value, error) {
	err := t.CheckKeywords(keywords, idTimeout)
	if err != nil {
		return object.Nil, err
	}
	var source *String
	var options regex.Options
	if other, ok := regexpType.Of(args[0]); ok {
		if err = other.Check(t); err != nil {
			return object.Nil, err
		}
		source, options = other.sourceString(), other.Options()
		if len(args) > 1 && !args[1].IsNil() {
			err = t.Warn("flags ignored")
		}
	} else if options, err = toOptions(t, vm.Arg(args, 1)); err == nil {
		source, err = t.ToStr(args[0])
	}
	if err == nil {
		err = re.Compile(t, source, options)
	}
	if err == nil {
		re.timeout, err = toTimeout(t, option(keywords, idTimeout))
	}
	return re.Value(), err
}

func toOptions(t *vm.Thread, v Value) (options regex.Options, err error) {
	if v.IsInt() {
		return regex.Options(v.Int()), nil
	}
	letters, err := t.CheckString(v)
	if letters == nil {
		if err == nil && v.Truthy() {
			if options = regex.IgnoreCase; v != object.True {
				err = t.WarnVerbose("expected true or false as ignorecase: %s", t.Describe(v))
			}
		}
		return options, err
	}
	for _, c := range letters.Bytes() {
		i := strings.IndexByte("ixm", c)
		if i < 0 {
			return 0, t.ArgumentError("unknown regexp option: %s", letters)
		}
		options |= 1 << i
	}
	return options, nil
}

func regexpInitializeCopy(t *vm.Thread, re *Regexp, v Value) (Value, error) {
	if re.Value() == v {
		return v, nil
	}
	other, ok := regexpType.Of(v)
	if !ok || t.RealClassOf(v) != t.RealClassOf(re.Value()) {
		return object.Nil, t.TypeError("initialize_copy should take same class object")
	}
	if err := other.Check(t); err != nil {
		return object.Nil, err
	}
	re.timeout = other.timeout
	return re.Value(), re.Compile(t, other.sourceString(), other.Options())
}

func (re *Regexp) equal(other *Regexp) bool {
	const compared = syntaxOptions | regex.FixedEncoding
	return re.Source() == other.Source() && re.Encoding() == other.Encoding() && (re.Options()^other.Options())&compared == 0
}

func regexpEqual(t *vm.Thread, re *Regexp, v Value) (Value, error) {
	other, ok := regexpType.Of(v)
	if !ok || re == other {
		return object.Bool(ok), nil
	}
	if re.Regexp == nil || other.Regexp == nil {
		return object.Nil, t.TypeError("uninitialized Regexp")
	}
	return object.Bool(re.equal(other)), nil
}

func (re *Regexp) hash() uint64 {
	return object.MixHash(re.sourceString().Hash(), uint64(re.Options()&syntaxOptions))
}

func regexpHash(t *vm.Thread, re *Regexp) (Value, error) {
	if err := re.Check(t); err != nil {
		return object.Nil, err
	}
	return object.Int64(int64(re.hash()) >> 2), nil
}

func regexpOptions(t *vm.Thread, re *Regexp) (Value, error) {
	if err := re.Check(t); err != nil {
		return object.Nil, err
	}
	return object.Int(int(re.Options())), nil
}

func regexpCasefold(t *vm.Thread, re *Regexp) (Value, error) {
	err := re.Check(t)
	return object.Bool(err == nil && re.Options()&regex.IgnoreCase != 0), err
}

func regexpFixedEncoding(_ *vm.Thread, re *Regexp) (Value, error) {
	return object.Bool(re.Regexp != nil && re.Options()&regex.FixedEncoding != 0), nil
}

func regexpEncoding(t *vm.Thread, re *Regexp) (Value, error) {
	enc, _ := encodingCarriedBy(re.Value())
	return EncodingValue(t, enc), nil
}

// groupName returns the name of a group as a String.
func (re *Regexp) groupName(name regex.Name) *String {
	return object.StringIn(name.Name, re.Encoding())
}

func regexpNames(t *vm.Thread, re *Regexp) (Value, error) {
	if err := re.Check(t); err != nil {
		return object.Nil, err
	}
	names := object.NewArray()
	for _, name := range re.Names() {
		names.Push(re.groupName(name).Value())
	}
	return names.Value(), nil
}

func regexpNamedCaptures(t *vm.Thread, re *Regexp) (Value, error) {
	if err := re.Check(t); err != nil {
		return object.Nil, err
	}
	captures := object.NewHash(len(re.Names()))
	for _, name := range re.Names() {
		numbers := object.NewArray()
		for _, group := range name.Groups {
			numbers.Push(object.Int(group))
		}
		if err := captures.Set(t, re.groupName(name).Value().Freeze(), numbers.Value()); err != nil {
			return object.Nil, err
		}
	}
	return captures.Value(), nil
}

func regexpLinearTime(t *vm.Thread, _ Value, args []Value, keywords *object.Hash) (Value, error) {
	re := regexpType.New(nil)
	_, err := regexpInitialize(t, re, args, keywords)
	return object.Bool(err == nil && re.LinearTime()), err
}

func regexpTryConvert(t *vm.Thread, _, v Value) (Value, error) {
	return t.CheckConvert(v, "Regexp", object.Intern("to_regexp"), func(v Value) bool { return v.Is(regexpType.Kind()) })
}

func toTimeout(t *vm.Thread, v Value) (time.Duration, error) {
	if v.IsNil() {
		return 0, nil
	}
	seconds, err := t.ToFloat(v)
	switch {
	case err != nil:
		return 0, err
	case seconds <= 0:
		return 0, t.ArgumentError("invalid timeout: %s", t.Describe(v))
	case seconds*1e9 >= math.MaxInt64:
		return math.MaxInt64, nil
	}
	return time.Duration(seconds * 1e9), nil
}

func timeoutValue(d time.Duration) Value {
	switch d {
	case 0:
		return object.Nil
	case math.MaxInt64: // Ruby's longest timeout is that of an unsigned count
		return object.Float(math.MaxUint64 / 1e9)
	}
	return object.Float(float64(d) / 1e9)
}

func regexpTimeout(t *vm.Thread, re *Regexp) (Value, error) {
	return timeoutValue(re.timeout), re.Check(t)
}

func regexpDefaultTimeout(t *vm.Thread, _ Value) (Value, error) {
	return timeoutValue(states.Of(t.VM).timeout), nil
}

func regexpSetDefaultTimeout(t *vm.Thread, _, v Value) (Value, error) {
	timeout, err := toTimeout(t, v)
	if err == nil {
		states.Of(t.VM).timeout = timeout
	}
	return v, err
}
