package vm

import (
	"slices"

	"github.com/garv-vm/garv/object"
)

// Global is a global variable. A built-in one may compute or check its value.
type Global struct {
	Value Value
	// Get, if set, replaces reading Value.
	Get func(t *Thread) (Value, error)
	// Set, if set, replaces writing Value. name is the alias that was assigned to.
	Set func(t *Thread, name *object.Symbol, v Value) error
	// Traces are the commands that trace_var has added.
	Traces []Value

	Defined, tracing bool
}

// GlobalName lets alias point a name at another variable, even in code that has run.
type GlobalName struct {
	*Global
	name *object.Symbol
}

func (m *VM) globalNamed(name *object.Symbol) *GlobalName {
	if m.globals[name] == nil {
		m.globals[name] = &GlobalName{new(Global), name}
	}
	return m.globals[name]
}

// Global returns the variable with a name such as "$stdout".
func (m *VM) Global(name string) *Global { return m.globalNamed(object.Intern(name)).Global }

// DefineGlobal makes g the variable behind each of names, and returns it.
func (m *VM) DefineGlobal(g *Global, names ...string) *Global {
	g.Defined = true
	for _, name := range names {
		id := object.Intern(name)
		m.globals[id] = &GlobalName{g, id}
	}
	return g
}

// ReadOnly is the Set of a variable that cannot be assigned.
func ReadOnly(t *Thread, name *object.Symbol, _ Value) error {
	return t.NameError(object.Nil, name.Value(), "%s is a read-only variable", name)
}

// GlobalNames lists the global variables that any code has mentioned.
func (m *VM) GlobalNames() []*object.Symbol {
	names := make([]*object.Symbol, 0, len(m.globals))
	for name := range m.globals {
		names = append(names, name)
	}
	slices.SortFunc(names, func(a, b *object.Symbol) int { return slices.Compare([]byte(a.Name()), []byte(b.Name())) })
	return names
}

// GetGlobal reads a global variable as Ruby code would.
func (t *Thread) GetGlobal(name string) (Value, error) {
	return t.getGlobal(t.globalNamed(object.Intern(name)))
}

// SetGlobal assigns a global variable as Ruby code would.
func (t *Thread) SetGlobal(name string, v Value) error {
	return t.setGlobal(t.globalNamed(object.Intern(name)), v)
}

func (t *Thread) getGlobal(g *GlobalName) (Value, error) {
	switch {
	case g.Get != nil:
		return g.Get(t)
	case !g.Defined:
		return object.Nil, t.WarnVerbose("global variable '%s' not initialized", g.name)
	}
	return g.Value, nil
}

func (t *Thread) setGlobal(g *GlobalName, v Value) (err error) {
	if g.Set != nil {
		err = g.Set(t, g.name, v)
	} else {
		g.Value, g.Defined = v, true
	}
	if err != nil || g.Traces == nil || g.tracing {
		return err
	}
	g.tracing = true
	defer func() { g.tracing = false }()
	for _, command := range slices.Backward(slices.Clone(g.Traces)) {
		if source, ok := command.AsString(); ok {
			_, err = t.Eval(source, EvalOptions{Binding: t.TopBinding()})
		} else {
			_, err = t.Call(command, idCall, v)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
