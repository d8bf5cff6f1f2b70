package vm

import (
	"github.com/garv-vm/garv/iseq"
	"github.com/garv-vm/garv/object"
)

// An iterator in Go calls its block by entering exec afresh, and no compiler can
// see through it. So a Go method may have a twin in Ruby. Twins are in no method
// table: a call cache puts one in the place of the Go method, whose entry its
// frame keeps. So reflection, redefinition and backtraces see only the original.
//
// In a twin, a call of a name that starts with __ goes to a primitive: a method
// of [VM.Primitives], which no program can redefine.

// A Twin returns the Ruby form of a Go method for one call, or nil if it has none that serves.
type Twin func(t *Thread, call TwinCall) *iseq.ISeq

// A TwinCall is a call that a twin could make.
type TwinCall struct {
	Method *object.Callable
	Class  *object.Class // of the receiver
	Site   *CallSite
	Hot    bool // the caller is about to be compiled
}

// Primitives returns the class whose methods twins can call.
func (m *VM) Primitives() *object.Class { return m.primitives }

func (t *Thread) twinOf(fn *CFunc, call TwinCall) *Code {
	if fn.twin == nil || !call.Method.Builtin {
		return nil
	}
	source := fn.twin(t, call)
	if source != nil && t.twins[source] == nil {
		if t.twins == nil {
			t.twins = map[*iseq.ISeq]*Code{}
		}
		t.twins[source] = newCode(source)
		t.twins[source].Builtin = true
	}
	return t.twins[source]
}

// Hasten gives cache a twin that is worth having only in compiled code, and reports whether there is one.
func (t *Thread) Hasten(site *CallSite, cache *CallCache) bool {
	if cache.Target != TargetCFunc {
		return false
	}
	twin := t.twinOf(cache.CFunc, TwinCall{Method: cache.Method, Class: cache.Class, Site: site, Hot: true})
	if twin == nil || t.prepare(twin) != nil {
		return false
	}
	cache.Code = twin
	cache.Aim(int(site.Argc))
	return true
}

// callOriginal is the primitive that leaves a case which the twin does not cover
// to its Go method. That must find its own entry and block where it always does,
// so this frame becomes a part of the twin's, as that of a block would be.
func callOriginal(t *Thread, self Value, args []Value) (Value, error) {
	f, twin := t.cf, t.cf.caller
	f.flags, f.parent, f.method, f.block = FrameIFunc, &twin.Env, nil, twin.block
	return twin.method.Def.Body.(*CFunc).invoke(t, self, args)
}
