package vm

import (
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// svar holds the variables that look global but belong to one method
// activation and its blocks.
type svar struct {
	lastLine  Value // $_
	backref   Value // $~
	flipFlops map[int]Value
}

// svarOf returns the special variables for code running in e, or nil if there
// are none and create is false.
func (t *Thread) svarOf(e *Env, create bool) *svar {
	e = e.Outermost()
	if e == t.fiber.rootEnv { // a thread's block must not share them with the code that started it
		return &t.fiber.rootSvar
	}
	if e.svar == nil && create {
		e.svar = new(svar)
		e.outgrow()
	}
	return e.svar
}

func (t *Thread) callerSvar(create bool) *svar {
	if f := t.RubyFrame(); f != nil {
		return t.svarOf(&f.Env, create)
	}
	return &t.fiber.rootSvar
}

// Backref returns $~ of the nearest Ruby code.
func (t *Thread) Backref() Value {
	if s := t.callerSvar(false); s != nil {
		return s.backref
	}
	return object.Nil
}

// SetBackref sets $~ of the nearest Ruby code.
func (t *Thread) SetBackref(match Value) {
	if s := t.callerSvar(match.Truthy()); s != nil {
		s.backref = match
	}
}

// LastLine returns $_ of the nearest Ruby code.
func (t *Thread) LastLine() Value {
	if s := t.callerSvar(false); s != nil {
		return s.lastLine
	}
	return object.Nil
}

// SetLastLine sets $_ of the nearest Ruby code.
func (t *Thread) SetLastLine(line Value) { t.callerSvar(true).lastLine = line }

// getSpecial implements the instruction.
func (t *Thread) getSpecial(e *Env, key, kind int) Value {
	s := t.svarOf(e, false)
	switch {
	case s == nil:
		return object.Nil
	case kind&1 != 0 && s.backref.Truthy():
		return t.Library.MatchPart(t, s.backref, 0, byte(kind>>1))
	case kind != 0 && s.backref.Truthy():
		return t.Library.MatchPart(t, s.backref, kind>>1, 0)
	case key == iseq.SpecialLastLine && kind == 0:
		return s.lastLine
	case key >= iseq.SpecialFlipFlops:
		return s.flipFlops[key]
	}
	return s.backref
}

func (s *svar) set(key int, v Value) {
	switch {
	case key == iseq.SpecialLastLine:
		s.lastLine = v
	case key == iseq.SpecialBackref:
		s.backref = v
	case s.flipFlops == nil:
		s.flipFlops = map[int]Value{key: v}
	default:
		s.flipFlops[key] = v
	}
}
