package vm

func (t *Thread) exec() (Value, error) { return Value{}, t.NotImplementedError("exec") }
func (t *Thread) decode(*code) error   { return t.NotImplementedError("decode") }
func (o *op) passesBlock(*code) bool   { return false }
