package vm

import (
	"slices"

	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// Binding is a captured environment.
type Binding struct {
	object.Header
	env  *Env
	Path string
	Line int
}

var bindingType = object.NewType[Binding]()

// AsBinding returns the Binding that v is, if it is one.
func AsBinding(v Value) (*Binding, bool) { return bindingType.Of(v) }

func newBinding(e *Env, line int) *Binding {
	b := bindingType.New(nil)
	b.env, b.Path, b.Line = e.capture(), e.code.ISeq.Path, line
	return b
}

// TopBinding returns TOPLEVEL_BINDING. Once the main program starts, it has that program's variables.
func (m *VM) TopBinding() *Binding {
	if m.topBinding == nil {
		e := emptyEnv(&iseq.ISeq{Type: iseq.Main, Label: "<main>", BaseLabel: "<main>", Path: "main", Encoding: iseq.UTF8}, m.Main, nil)
		e.cref = m.topCREF()
		m.topBinding = newBinding(e, 0)
	}
	return m.topBinding
}

// emptyEnv returns an env on the heap that no frame has run in.
func emptyEnv(scope *iseq.ISeq, self Value, parent *Env) *Env {
	e, slots := newHeapEnv(1 + len(scope.Locals))
	slots[0] = self
	*e = Env{slots: &slots[0], code: newCode(scope), parent: parent, flags: FrameEval | flagHeap}
	return e
}

// CallerBinding implements Kernel#binding.
func (t *Thread) CallerBinding() *Binding {
	f := t.RubyFrame()
	if f == nil {
		return t.TopBinding().Copy()
	}
	return newBinding(&f.Env, f.line())
}

// Binding returns the scope that a block written in Ruby was made in, or nil.
func (p *Proc) Binding() *Binding {
	if p.block.code == nil {
		return nil
	}
	return newBinding(p.block.env, p.block.code.ISeq.FirstLine)
}

// MethodBinding returns a Binding with no variables, whose self is recv.
func (m *VM) MethodBinding(recv Value, scope *iseq.ISeq) *Binding {
	e := emptyEnv(&iseq.ISeq{Type: iseq.Top, Label: scope.Label, BaseLabel: scope.BaseLabel, Path: scope.Path, Encoding: scope.Encoding}, recv, nil)
	e.cref = m.topCREF()
	return newBinding(e, scope.FirstLine)
}

// Copy returns a Binding that shares the variables that exist so far.
func (b *Binding) Copy() *Binding {
	dup := bindingType.New(nil)
	dup.env, dup.Path, dup.Line = b.env, b.Path, b.Line
	return dup
}

// Receiver returns self.
func (b *Binding) Receiver() Value { return b.env.Self() }

// Scope returns the innermost scope.
func (b *Binding) Scope() *iseq.ISeq { return b.env.code.ISeq }

// Names lists the variables, innermost scope first.
func (b *Binding) Names() []*object.Symbol { return variableNames(b.env) }

// CallerVariables implements Kernel#local_variables.
func (t *Thread) CallerVariables() []*object.Symbol { return variableNames(t.evalEnv(nil)) }

func variableNames(e *Env) []*object.Symbol {
	var names []*object.Symbol
	seen := map[string]bool{}
	for ; e != nil; e = e.parent {
		for _, name := range e.code.ISeq.Locals {
			numbered := len(name) == 2 && name[0] == '_' && '1' <= name[1] && name[1] <= '9'
			if iseq.IsVariable(name) && !numbered && !seen[name] {
				seen[name] = true
				names = append(names, e.code.symbol(name))
			}
		}
	}
	return names
}

// Variable returns the address of a variable, or nil.
func (b *Binding) Variable(name string) *Value {
	for e := b.env; e != nil; e = e.parent {
		if i := slices.Index(e.code.ISeq.Locals, name); i >= 0 {
			if params := &e.code.ISeq.Params; params.Has(iseq.HasBlock) && params.BlockIndex == i {
				return e.blockParameter(LocalOffset(i))
			}
			return e.local(i)
		}
	}
	return nil
}

// AddVariable gives the Binding a further scope with one new variable, and returns its address.
func (b *Binding) AddVariable(name string) *Value {
	outer := b.env.code.ISeq
	b.env = emptyEnv(&iseq.ISeq{
		Type: iseq.Eval, Label: outer.Label, BaseLabel: outer.BaseLabel, Path: outer.Path,
		Encoding: outer.Encoding, Parent: outer, Locals: []string{name},
	}, b.env.Self(), b.env)
	return b.env.local(0)
}

// moveTo makes e the scope of the Binding, which keeps the variables that e lacks.
func (b *Binding) moveTo(e *Env) {
	old := b.Copy()
	b.env = e
	for _, name := range old.Names() {
		if b.Variable(name.Name()) == nil {
			*b.AddVariable(name.Name()) = *old.Variable(name.Name())
		}
	}
}

// useBlockVariable has the variable of &block count from now on, and not the block itself.
func (e *Env) useBlockVariable() {
	e.flags |= FlagBlockSet
	if e.flags&FlagInlined != 0 {
		e.escape()
	}
}

// blockParameter returns the address of the variable of &block, first making
// the block a Proc if that has been put off.
func (e *Env) blockParameter(offset int32) *Value {
	e = e.live()
	variable := slot(e.slots, offset)
	if e.Kind() == FrameMethod && e.flags&FlagBlockSet == 0 {
		e.useBlockVariable()
		if p := e.blockProc(); p != nil {
			*variable = p.Value()
		}
	}
	return variable
}
