package iseq

// SharesLocals reports whether code that s calls could assign the variables of s.
func (s *ISeq) SharesLocals() bool {
	if s.Type == Main || s.Type == Eval {
		return true
	}
	for i := range s.Insns {
		in := &s.Insns[i]
		if in.Deferred() != nil {
			continue
		}
		if child := in.Child(); child != nil && child.Type.SeesParent() {
			return true
		}
		if call := in.Call(); call != nil && reachesCaller(call.Name) {
			return true
		}
	}
	return false
}

// reachesCaller reports whether a method of that name may get at its caller's variables with no block.
func reachesCaller(name string) bool {
	switch name {
	case "binding", "eval", "instance_eval", "class_eval", "module_eval", "send", "__send__":
		return true
	}
	return false
}
