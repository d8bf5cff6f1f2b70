package stream

import (
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineARGFReading(c *vm.Methods) {
	c.Define("each_byte", vm.Fixed0(argfEachByte))
	c.Define("each_char", vm.Fixed0(argfEachChar))
	c.Define("each_codepoint", vm.Fixed0(argfEachCodepoint))
	c.Define("each_line", vm.Ranged(0, vm.Unlimited, argfEachLine), "each")
	c.Define("getbyte", vm.Fixed0(argfGetbyte))
	c.Define("getc", vm.Fixed0(argfGetc))
	c.Define("gets", vm.Ranged(0, vm.Unlimited, argfGets))
	c.Define("read", vm.Ranged(0, 2, argfRead))
	c.Define("read_nonblock", vm.WithKeywords(1, 2, argfReadNonblock))
	c.Define("readbyte", vm.Fixed0(argfReadbyte))
	c.Define("readchar", vm.Fixed0(argfReadchar))
	c.Define("readline", vm.Ranged(0, vm.Unlimited, argfReadline))
	c.Define("readlines", vm.Ranged(0, vm.Unlimited, argfReadlines), "to_a")
	c.Define("readpartial", vm.Ranged(1, 2, argfReadpartial))
}

// next returns the first result of read that is not nil, going through the files as each ends.
func (a *argf) next(t *vm.Thread, read func() (Value, error)) (Value, error) {
	for {
		if err := t.Poll(); err != nil {
			return object.Nil, err
		}
		if more, err := a.advance(t); !more || err != nil {
			return object.Nil, err
		}
		v, err := read()
		if err != nil || !v.IsNil() || a.phase == onStdin {
			return v, err
		}
		if err := a.finishFile(t); err != nil {
			return object.Nil, err
		}
	}
}

func (a *argf) nextBy(t *vm.Thread, method string) (Value, error) {
	return a.next(t, func() (Value, error) { return t.Call(a.current, object.Intern(method)) })
}

func (a *argf) nextLine(t *vm.Thread, args []Value) (Value, error) {
	before := a.lineno
	line, err := a.next(t, func() (Value, error) {
		f, ok := Of(a.current)
		if !ok {
			return t.CallWith(a.current, object.Intern("gets"), withoutBlock(t, args))
		}
		args, keywords := t.SplitKeywords(args)
		format, err := parseLineFormat(t, args, keywords)
		if err != nil {
			return object.Nil, err
		}
		return f.getline(t, &format)
	})
	if !line.IsNil() {
		a.lineno = before + 1
		states.Of(t.VM).lastLineno = a.lineno
	}
	return line, err
}

func argfGetbyte(t *vm.Thread, a *argf) (Value, error) { return a.nextBy(t, "getbyte") }
func argfGetc(t *vm.Thread, a *argf) (Value, error)    { return a.nextBy(t, "getc") }

func argfReadbyte(t *vm.Thread, a *argf) (Value, error) {
	v, err := argfGetbyte(t, a)
	return orEOF(t, v, err)
}

func argfReadchar(t *vm.Thread, a *argf) (Value, error) {
	v, err := argfGetc(t, a)
	return orEOF(t, v, err)
}

func argfGets(t *vm.Thread, a *argf, args []Value) (Value, error) {
	line, err := a.nextLine(t, args)
	if err == nil {
		t.SetLastLine(line)
	}
	return line, err
}

func argfReadline(t *vm.Thread, a *argf, args []Value) (Value, error) {
	line, err := argfGets(t, a, args)
	return orEOF(t, line, err)
}

// checkLimit refuses a limit of zero, with which the lines would never end.
func checkLimit(t *vm.Thread, args []Value, method string) error {
	if args, _ = t.SplitKeywords(args); len(args) == 0 {
		return nil
	}
	_, err := parseEveryLine(t, args, nil, method)
	return err
}

func argfReadlines(t *vm.Thread, a *argf, args []Value) (Value, error) {
	if err := checkLimit(t, args, "readlines"); err != nil {
		return object.Nil, err
	}
	a.readingAll = true
	defer func() { a.readingAll = false }()
	for lines := object.NewArray(); ; {
		line, err := a.nextLine(t, args)
		if err != nil || line.IsNil() {
			return lines.Value(), err
		}
		lines.Push(line)
	}
}

func (a *argf) each(t *vm.Thread, args []Value, next func() (Value, error)) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil, args...)
	}
	for err := checkLimit(t, args, "each_line"); ; {
		var v Value
		if err == nil {
			v, err = next()
		}
		if err != nil || v.IsNil() {
			return a.Value(), err
		}
		_, err = t.Yield(v)
	}
}

func argfEachLine(t *vm.Thread, a *argf, args []Value) (Value, error) {
	return a.each(t, args, func() (Value, error) { return a.nextLine(t, args) })
}

func argfEachByte(t *vm.Thread, a *argf) (Value, error) {
	return a.each(t, nil, func() (Value, error) { return argfGetbyte(t, a) })
}

func argfEachChar(t *vm.Thread, a *argf) (Value, error) {
	return a.each(t, nil, func() (Value, error) { return argfGetc(t, a) })
}

func argfEachCodepoint(t *vm.Thread, a *argf) (Value, error) {
	return a.each(t, nil, func() (Value, error) {
		char, err := argfGetc(t, a)
		if err != nil || char.IsNil() {
			return object.Nil, err
		}
		return t.Call(char, object.Intern("ord"))
	})
}

func argfRead(t *vm.Thread, a *argf, args []Value) (Value, error) {
	length := vm.Arg(args, 0)
	result, err := toOutbuf(t, vm.Arg(args, 1))
	if err == nil && !length.IsNil() {
		var n int
		n, err = t.ToInt(length)
		length = object.Int(n)
	}
	if err != nil {
		return object.Nil, err
	}
	if result != nil {
		result.SetBytes(nil)
	}
	a.readingAll = true
	defer func() { a.readingAll = false }()
	_, err = a.next(t, func() (Value, error) {
		for {
			part, err := t.Call(a.current, idRead, length)
			s, ok := part.AsString()
			if !ok {
				return object.Nil, err
			}
			if result == nil {
				result = s
			} else if err := t.AppendString(result, s); err != nil {
				return object.Nil, err
			}
			if length.IsNil() {
				return object.Nil, nil
			}
			if length = object.Int(length.Int() - s.Len()); length.Int() <= 0 || s.Len() == 0 {
				return object.True, nil
			}
		}
	})
	if result == nil {
		return object.Nil, err
	}
	return result.Value(), err
}

func argfReadpartial(t *vm.Thread, a *argf, args []Value) (Value, error) {
	v, err := a.readPart(t, args, func(f *IO) (Value, error) { return f.readPartial(t, args) })
	return orEOF(t, v, err)
}

func argfReadNonblock(t *vm.Thread, a *argf, args []Value, keywords *object.Hash) (Value, error) {
	raise, err := raises(t, keywords)
	if err != nil {
		return object.Nil, err
	}
	v, err := a.readPart(t, args, func(f *IO) (Value, error) { return f.readNonblock(t, args, raise) })
	if raise {
		return orEOF(t, v, err)
	}
	return v, err
}

// readPart reads from one file only. It gives an empty String between two files, and nil after the last.
func (a *argf) readPart(t *vm.Thread, args []Value, read func(f *IO) (Value, error)) (v Value, err error) {
	outbuf, err := toOutbuf(t, vm.Arg(args, 1))
	if err != nil {
		return object.Nil, err
	}
	empty := deliver(nil, outbuf)
	if more, err := a.advance(t); !more || err != nil {
		return object.Nil, err
	}
	if f, ok := Of(a.current); ok {
		v, err = read(f)
	} else if v, err = t.Call(a.current, t.Method().Name, args...); t.Rescue(err, t.Classes.EOFError) != nil {
		v, err = object.Nil, nil
	}
	if err != nil || !v.IsNil() {
		return v, err
	}
	if err := a.finishFile(t); err != nil || a.argv.Len() == 0 {
		return object.Nil, err
	}
	return empty, nil
}
