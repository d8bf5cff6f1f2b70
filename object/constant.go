package object

// Constant is a row of a constant table.
type Constant struct {
	Value      Value // Undef while it awaits an autoload
	Private    bool
	Deprecated bool
	File       string // where it was set; empty for a built-in
	Line       int
	// Autoload is the VM's record of the file that is to define it.
	Autoload any
}

func (c *Class) constantTable() *table[Constant] {
	if c.pendingConstants != nil {
		runPending(&c.pendingConstants)
	}
	return &c.constants
}

// OwnConstant returns the row for name in the table of c itself, or nil. After
// changing it, call [Space.InvalidateConstant].
func (c *Class) OwnConstant(name *Symbol) *Constant { return c.constantTable().get(name) }

// OwnConstantNames lists the table of c in order of definition.
func (c *Class) OwnConstantNames() []*Symbol { return c.constantTable().names() }

// SetOwnConstant stores constant under name, or removes the name if it is nil.
func (c *Class) SetOwnConstant(name *Symbol, constant *Constant) {
	c.constantTable().set(name, constant)
	c.space.InvalidateConstant(name)
}

// ConstantGuard holds for as long as no constant of one name changes, anywhere.
type ConstantGuard struct {
	broken bool
	Name   *Symbol
}

// Broken reports whether a constant of the guarded name has changed.
func (g *ConstantGuard) Broken() bool { return g.broken }

// GuardConstant returns the guard for name.
func (s *Space) GuardConstant(name *Symbol) *ConstantGuard {
	if s.constantGuards[name] == nil {
		s.constantGuards[name] = &ConstantGuard{Name: name}
	}
	return s.constantGuards[name]
}

// InvalidateConstant breaks the guard for name.
func (s *Space) InvalidateConstant(name *Symbol) {
	if guard := s.constantGuards[name]; guard != nil {
		guard.broken = true
		s.announce(guard)
		delete(s.constantGuards, name)
		s.constantEpoch++
	}
}

// ConstantEpoch changes whenever a guard breaks. A cache that has seen the
// present epoch need not look at its guards.
func (s *Space) ConstantEpoch() uint64 { return s.constantEpoch }

// OwnClassVariable returns the cell of a class variable of c itself, or nil.
func (c *Class) OwnClassVariable(name *Symbol) *Value { return c.cvars.get(name) }

// OwnClassVariableNames lists the class variables of c in order of definition.
func (c *Class) OwnClassVariableNames() []*Symbol { return c.cvars.names() }

// SetOwnClassVariable gives c a new cell for name, or removes it if cell is nil.
func (c *Class) SetOwnClassVariable(name *Symbol, cell *Value) {
	c.cvars.set(name, cell)
	c.space.changeClassVariables()
}

func (s *Space) changeClassVariables() {
	s.cvarEpoch++
}

// ClassVariableEpoch changes whenever a class variable could have come to
// resolve to another cell.
func (s *Space) ClassVariableEpoch() uint64 { return s.cvarEpoch }
