package vm

import "github.com/garv-vm/garv/object"

// StandIn runs body in place of a call of method on recv, which is a built-in
// whose work body does more directly. Backtraces and hooks see that call, and
// [Thread.Yield] still reaches the block of the running Go method.
func (t *Thread) StandIn(recv Value, method *object.Callable, body func(t *Thread, self Value, args []Value) (Value, error)) (Value, error) {
	var c calling
	if err := t.stage(&c, recv, nil); err != nil {
		return object.Nil, err
	}
	return t.invokeCFunc(c.frame, 0, 0, method, &CFunc{invoke: body}, t.Block())
}

// ShareBackref gives b the $~ of the nearest Ruby code, for a block that is to
// see a match made on its behalf long after the call that passed it.
func (t *Thread) ShareBackref(b *Block) {
	if b.code != nil {
		// Only a match that has been read as $~ is safe from reuse by the next.
		t.svarOf(b.env, true).backref, _ = t.GetGlobal("$~")
	}
}
