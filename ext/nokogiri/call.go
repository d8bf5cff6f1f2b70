package nokogiri

import (
	"github.com/garv-vm/garv/ext/nokogiri/internal/dom"
	"github.com/garv-vm/garv/internal/core/system/disk"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A call is one run of a method. Nearly every step here may raise, since even a new node is shown to Ruby's decorators.
// So the call keeps its first error, and its helpers then run no more Ruby and return zero values.
// A method need only ask whether it has failed before it changes something.
type call struct {
	t *vm.Thread
	*library
	err error
}

// method declares a function that takes from min to max arguments.
func method[S any](min, max int, fn func(c *call, self S, args []value) value) vm.CFunc {
	f := vm.Ranged(min, max, func(t *vm.Thread, self S, args []value) (value, error) {
		c := &call{t: t, library: libraries.Of(t.VM)}
		result := fn(c, self, args)
		return result, c.err
	})
	if min == max {
		return f.Reporting(min)
	}
	return f
}

func (c *call) failed() bool { return c.err != nil }

// fail notes err, which may be nil, and returns nil as the method's result.
func (c *call) fail(err error) value {
	if c.err == nil {
		c.err = err
	}
	return object.Nil
}

func (c *call) send(receiver value, name string, args ...value) value {
	return c.sendSymbol(receiver, object.Intern(name), args...)
}

func (c *call) sendSymbol(receiver value, name *object.Symbol, args ...value) (result value) {
	if !c.failed() {
		result, c.err = c.t.Call(receiver, name, args...)
	}
	return result
}

func (c *call) respondsTo(v value, name string) (responds bool) {
	if !c.failed() {
		responds, c.err = c.t.RespondTo(v, object.Intern(name), false)
	}
	return responds
}

func (c *call) constant(owner, name string) (v value) {
	if !c.failed() {
		v, c.err = c.t.GetConstant(c.classes[owner], object.Intern(name), 0)
	}
	return v
}

func (c *call) ivar(owner value, name string) value {
	v, _ := c.t.Ivar(owner, object.Intern(name))
	return v
}

func (c *call) setIvar(owner value, name string, v value) {
	if !c.failed() {
		c.err = c.t.SetInstanceVariable(owner, object.Intern(name), v)
	}
}

// poll lets other threads and interrupts in, and reports whether the call may go on.
func (c *call) poll() bool {
	if !c.failed() {
		c.err = c.t.Poll()
	}
	return !c.failed()
}

func (c *call) deprecated(format string, args ...any) {
	if !c.failed() {
		c.err = c.t.WarnIn(vm.WarnDeprecated, format+" This will become an error in Nokogiri v1.17.0.", args...)
	}
}

func (c *call) toInt(v value) (n int) {
	if !c.failed() {
		n, c.err = c.t.ToInt32(v)
	}
	return n
}

// toText refuses a String that has a null byte.
func (c *call) toText(v value) (text string) {
	if !c.failed() {
		text, c.err = disk.CString(c.t, v)
	}
	return text
}

func (c *call) toTextOrEmpty(v value) string {
	if v.IsNil() {
		return ""
	}
	return c.toText(v)
}

func (c *call) toOptional(v value) *string {
	if v.IsNil() {
		return nil
	}
	return new(c.toText(v))
}

// toBytes returns a view that holds until Ruby code next runs.
func (c *call) toBytes(v value) []byte {
	if c.failed() {
		return nil
	}
	s, err := c.t.ToStr(v)
	if err != nil {
		c.fail(err)
		return nil
	}
	return s.Bytes()
}

// requireString is for the arguments that take no to_str.
func (c *call) requireString(v value) {
	if !v.Is(object.KindString) {
		c.fail(c.t.TypeError("wrong argument type %s (expected String)", c.t.TypeName(v)))
	}
}

// text makes a String in the default internal encoding, or UTF-8.
func (c *call) text(s string) value { return disk.External(c.t.VM, s, charset.UTF8).Value() }

func (c *call) textOrNil(s string) value {
	if s == "" {
		return object.Nil
	}
	return c.text(s)
}

func (c *call) optional(s *string) value {
	if s == nil {
		return object.Nil
	}
	return c.text(*s)
}

func (c *call) store(h *object.Hash, key string, v value) {
	if !c.failed() {
		c.err = h.Set(c.t, c.text(key).Freeze(), v)
	}
}

func (c *call) syntaxError(e *dom.Error, file value) value {
	class := "XML::SyntaxError"
	if e.Domain == dom.XPathDomain {
		class = "XML::XPath::SyntaxError"
	}
	made := c.send(c.classes[class].Value(), "new", c.text(e.Message))
	numbers := [...]int{e.Domain, e.Code, e.Level, e.Line, e.Column, 0}
	for i, name := range [...]string{"@domain", "@code", "@level", "@line", "@column", "@int1"} {
		c.setIvar(made, name, object.Int(numbers[i]))
	}
	c.setIvar(made, "@file", file)
	for i, name := range []string{"@str1", "@str2", "@str3"}[:min(len(e.Subjects), 3)] {
		c.setIvar(made, name, c.text(e.Subjects[i]))
	}
	return made
}

func (c *call) syntaxErrors(errors []*dom.Error, file value) value {
	list := object.NewArrayBuffer(len(errors))
	for _, e := range errors {
		list.Push(c.syntaxError(e, file))
	}
	return list.Value()
}

func (c *call) raise(exception value) value {
	if c.failed() {
		return object.Nil
	}
	if e, ok := vm.AsException(exception); ok {
		return c.fail(c.t.Raise(e))
	}
	return c.fail(c.t.TypeError("exception object expected"))
}

// raiseAll raises one exception that names all of errors.
func (c *call) raiseAll(errors value) value {
	return c.raise(c.send(c.classes["XML::SyntaxError"].Value(), "aggregate", errors))
}
