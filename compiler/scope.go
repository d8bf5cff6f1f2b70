package compiler

import (
	"slices"
	"strconv"

	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/insns"
	"github.com/garv-vm/garv/iseq"
)

// A scope is an instruction sequence that is being compiled.
type scope struct {
	*unit
	code   *iseq.ISeq
	parent *scope
	span   syntax.Span

	// running is set for the scopes around an eval, which are already compiled and must not change.
	running bool

	body     list
	out      *list // where instructions go
	prologue *list // where BEGIN blocks go
	arenaTop uint  // how much of the arena belongs to outer scopes

	slots     map[string]int // an index of a large local table
	lastLine  int            // of the last line event
	flipFlops int
	cvars     map[string]int // all uses of one class variable share a cache

	optEntries []*label
	catches    []catchEntry
	mayCatch   bool // something here or further in throws, so the catch table is needed

	// horizon remembers how far anchoredAhead has looked, until the optimizer gets there.
	horizon *element

	loop      *exits // of the innermost while loop
	block     *exits // of the block that this scope is
	ensures   *ensureFrame
	inRescued bool // between begin and rescue
}

// open starts a scope inside parent, which may be nil.
func (u *unit) open(parent *scope, kind iseq.Type, label string, span syntax.Span, firstLine int) *scope {
	code := &iseq.ISeq{
		Type: kind, Label: label, BaseLabel: label, Path: u.opts.Path, RealPath: u.opts.RealPath,
		FirstLine: firstLine, Encoding: u.encoding,
	}
	code.Range.StartLine, code.Range.StartColumn = u.parsed.Lines.Position(span.Start)
	code.Range.EndLine, code.Range.EndColumn = u.parsed.Lines.Position(span.End)
	if parent != nil {
		if code.Parent = parent.code; kind.SeesParent() {
			code.BaseLabel = parent.code.BaseLabel
		}
	}
	s := &scope{unit: u, code: code, parent: parent, span: span, arenaTop: u.elements.used}
	s.body = s.newList()
	s.out = &s.body
	return s
}

// child starts a scope inside s.
func (s *scope) child(kind iseq.Type, label string, span syntax.Span, firstLine int) *scope {
	return s.open(s, kind, label, span, firstLine)
}

// enclosing wraps the compiled scopes that an eval runs in.
func (u *unit) enclosing(code *iseq.ISeq) *scope {
	if code == nil {
		return nil
	}
	s := &scope{unit: u, code: code, running: true}
	if code.Type.SeesParent() {
		s.parent = u.enclosing(code.Parent)
	}
	return s
}

// start returns an emitter for the scope's first line.
func (s *scope) start() emitter { return emitter{s, int32(s.code.Range.StartLine), s.span} }

// latest returns an emitter for code that has no source of its own, such as the nil of an empty else.
func (s *scope) latest() emitter {
	if s.lastLine == 0 {
		return s.start().onLine(s.code.FirstLine)
	}
	return s.start().onLine(s.lastLine)
}

// leave ends the scope's code.
func (s *scope) leave() { s.start().onLine(s.lastLine).op(insns.Leave) }

// leaveAtEnd ends the scope's code on its last line, after an event.
func (s *scope) leaveAtEnd(event iseq.Events) {
	s.event(event)
	s.lastLine = s.code.Range.EndLine
	s.leave()
}

// finish optimizes and assembles the scope.
func (s *scope) finish() *iseq.ISeq {
	s.optimize()
	s.assemble()
	s.elements.used = s.arenaTop
	return s.code
}

// home returns the method, class body or file that s is part of.
func (s *scope) home() (home *scope, level int) {
	for s.code.Type.SeesParent() && s.parent != nil {
		s, level = s.parent, level+1
	}
	return s, level
}

// usesBlock notes that the enclosing method needs its block.
func (s *scope) usesBlock() {
	if home, _ := s.home(); !home.running {
		home.code.Params.Flags |= iseq.UseBlock
		s.intern(home.code.Label)
	}
}

// blockLabel names a block inside s: "block in m" or "block (2 levels) in m".
func (s *scope) blockLabel() string {
	home, _ := s.home()
	levels := 1
	for ; s != home; s = s.parent {
		if s.code.Type == iseq.Block {
			levels++
		}
	}
	if levels == 1 {
		return "block in " + home.code.Label
	}
	return "block (" + strconv.Itoa(levels) + " levels) in " + home.code.Label
}

// smallTable is the size up to which searching a local table beats indexing it.
const smallTable = 16

// slotOf returns the first position of name in the local table, or -1.
func (s *scope) slotOf(name string) int {
	if s.slots == nil && len(s.code.Locals) <= smallTable {
		return slices.Index(s.code.Locals, name)
	}
	if slot, ok := s.index()[name]; ok {
		return slot
	}
	return -1
}

func (s *scope) index() map[string]int {
	if s.slots == nil {
		s.slots = make(map[string]int)
		for slot, name := range slices.Backward(s.code.Locals) {
			s.slots[name] = slot
		}
	}
	return s.slots
}

// addSlot extends the local table, even if the name is already in it, as in |_, _|.
func (s *scope) addSlot(name string) int {
	slot := len(s.code.Locals)
	if _, known := s.slots[name]; s.slots != nil && !known {
		s.slots[name] = slot
	}
	s.code.Locals = append(s.code.Locals, name)
	return slot
}

// declare adds a variable unless it is there already.
func (s *scope) declare(name string) {
	if s.slotOf(name) < 0 {
		s.addSlot(name)
	}
}

func (s *scope) declareAll(names []string) {
	s.code.Locals = slices.Grow(s.code.Locals, max(len(names)-len(s.code.Locals), 0))
	for _, name := range names {
		s.declare(name)
	}
}

// A local is where a variable lives.
type local struct {
	slot, level int
	blockParam  bool // it is a method's &block, which is made into a Proc only on demand
}

// localAt describes a slot of owner, which is level scopes out.
func localAt(owner *scope, slot, level int) local {
	params := &owner.code.Params
	return local{slot, level, owner.code.Type == iseq.Method && params.Has(iseq.HasBlock) && params.BlockIndex == slot}
}

// lookup finds a variable that the parser placed depth blocks out. Rescue
// clauses and for loops are scopes only here, so it may lie further out still.
func (s *scope) lookup(name string, depth int) local {
	for owner, level := s, 0; owner != nil; owner, level = owner.parent, level+1 {
		if level < depth {
			continue
		}
		if slot := owner.slotOf(name); slot >= 0 {
			return localAt(owner, slot, level)
		}
		if !owner.code.Type.SeesParent() {
			break
		}
	}
	s.fail(s.span, "no variable "+name+" is visible here")
	return local{}
}

func (at emitter) getLocal(v local) emitter {
	if v.blockParam {
		return at.nums(insns.GetBlockParam, v.slot, v.level)
	}
	return at.nums(insns.GetLocal, v.slot, v.level)
}

func (at emitter) setLocal(v local) emitter {
	if v.blockParam {
		return at.nums(insns.SetBlockParam, v.slot, v.level)
	}
	return at.nums(insns.SetLocal, v.slot, v.level)
}

// getProxy reads a block parameter without making a Proc of it.
func (at emitter) getProxy(v local) emitter {
	return at.nums(insns.GetBlockParamProxy, v.slot, v.level)
}

// getNamed reads the nearest local of that name.
func (at emitter) getNamed(name string) emitter { return at.getLocal(at.s.lookup(name, 0)) }
