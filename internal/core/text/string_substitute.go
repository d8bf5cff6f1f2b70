package text

import (
	"bytes"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineSubstituting(c *vm.Methods) {
	c.Define("gsub", vm.Ranged(1, 2, stringGsub))
	c.Define("gsub!", vm.Ranged(1, 2, stringGsubBang))
	c.Define("scan", vm.Fixed1(stringScan))
	c.Define("sub", anyNumber(edit(sub).copy))
	c.Define("sub!", anyNumber(edit(sub).inPlace))
}

func stringScan(t *vm.Thread, s *String, v Value) (Value, error) {
	p, err := toScannedPattern(t, v)
	if err == nil && broken(s) {
		err = invalidBytes(t, s.Encoding())
	}
	if err != nil {
		return object.Nil, err
	}
	sc := scanner{pattern: p, subject: snapshot(s)}
	out := newCollector(t)
	for {
		if found, err := sc.next(t); !found {
			sc.publish(t)
			return out.result(s), err
		}
		var item Value
		if count := sc.size / 2; count == 1 {
			item = sc.group(0)
		} else {
			captures := object.NewArrayBuffer(count - 1)
			for i := 1; i < count; i++ {
				captures.Push(sc.group(i))
			}
			item = captures.Value()
		}
		if out.block != nil {
			sc.publish(t)
		}
		if err = out.add(t, item); err == nil {
			err = checkUnchanged(t, s, sc.subject)
		}
		if err != nil {
			return object.Nil, err
		}
	}
}

func stringGsub(t *vm.Thread, s *String, args []Value) (Value, error) {
	if len(args) == 1 && !t.BlockGiven() {
		return t.Enumerator(nil, args...)
	}
	return edit(gsub).copy(t, s, args)
}

func stringGsubBang(t *vm.Thread, s *String, args []Value) (Value, error) {
	if len(args) == 1 && !t.BlockGiven() && !s.Frozen() {
		return t.Enumerator(nil, args...)
	}
	return edit(gsub).inPlace(t, s, args)
}

func gsub(t *vm.Thread, s *String, args []Value) (*String, error) {
	return substitute(t, s, args, true)
}

func sub(t *vm.Thread, s *String, args []Value) (*String, error) {
	if len(args) != 2 && (len(args) != 1 || !t.BlockGiven()) {
		least := 2
		if t.BlockGiven() {
			least = 1
		}
		return nil, t.CheckArity(len(args), least, 2)
	}
	return substitute(t, s, args, false)
}

// A replacement is a template or a Hash; with neither, it is the block.
type replacement struct {
	template *String
	escapes  bool // the template may refer to groups
	table    *object.Hash
}

func toReplacement(t *vm.Thread, v Value) (r replacement, err error) {
	if !v.Is(object.KindString) {
		if r.table, err = t.CheckHash(v); r.table != nil || err != nil {
			return r, err
		}
	}
	if r.template, err = t.ToStr(v); err == nil {
		r.escapes = bytes.IndexByte(r.template.Bytes(), '\\') >= 0
	}
	return r, err
}

func substitute(t *vm.Thread, s *String, args []Value, all bool) (*String, error) {
	var with replacement
	var err error
	if len(args) > 1 {
		if with, err = toReplacement(t, args[1]); err != nil {
			return nil, err
		}
	}
	p, err := toScannedPattern(t, args[0])
	if err != nil {
		return nil, err
	}
	sc := scanner{pattern: p, subject: s}
	found, err := sc.next(t)
	if !found {
		t.SetBackref(object.Nil)
		return nil, err
	}
	if with.template == nil {
		sc.subject = snapshot(s)
	}
	out, copied := object.NewStringBuffer(s.Len()+min(s.Len()/8, 1024), s.Encoding()), 0
	for found {
		groups := sc.groups()
		if err := appendPart(t, out, sc.subject, copied, groups[0]); err != nil {
			return nil, err
		}
		copied = groups[1]
		if err = with.appendTo(t, out, &sc); err == nil {
			err = checkUnchanged(t, s, sc.subject)
		}
		if found = false; all && err == nil {
			found, err = sc.next(t)
		}
		if err != nil {
			return nil, err
		}
	}
	if all || len(args) > 1 {
		sc.publish(t)
	}
	return out, appendPart(t, out, sc.subject, copied, sc.subject.Len())
}

// appendPart appends the bytes of s from start to end, if that is any.
func appendPart(t *vm.Thread, out, s *String, start, end int) error {
	switch {
	case start < 0 || start >= end:
	case out.Encoding() != s.Encoding():
		return t.AppendString(out, s.Slice(start, end))
	case s.KnownCodeRange() == charset.SevenBit:
		out.Append(s.Bytes()[start:end], charset.SevenBit)
	default:
		out.Append(s.Bytes()[start:end], charset.Unknown)
	}
	return nil
}

var idDefault = object.Intern("default")

func (r *replacement) appendTo(t *vm.Thread, out *String, sc *scanner) error {
	var v Value
	var err error
	switch {
	case r.escapes:
		return expand(t, out, r.template, sc)
	case r.template != nil:
		return t.AppendString(out, r.template)
	case r.table == nil:
		sc.publish(t)
		v, err = t.Yield(sc.group(0))
	default:
		key, found := sc.group(0), false
		if v, found, err = r.table.Get(t, key); !found && err == nil {
			sc.publish(t)
			v, err = t.Call(r.table.Value(), idDefault, key)
		}
	}
	if err != nil {
		return err
	}
	text, err := t.ToS(v)
	if err != nil {
		return err
	}
	return t.AppendString(out, text)
}

// expand appends a template, with the text of the match in place of \1, \k<name>, \& and the like.
func expand(t *vm.Thread, out, template *String, sc *scanner) error {
	b, enc, groups := template.Bytes(), template.Encoding(), sc.groups()
	i, copied := 0, 0
	read := func() int {
		c, size := int(b[i]), 1
		if c >= 0x80 || !enc.ASCIICompatible() {
			c, size = asciiAt(enc, b[i:])
		}
		i += size
		return c
	}
	for i < len(b) {
		at := i
		if read() != '\\' || i == len(b) {
			continue
		}
		start, end, group := -1, -1, -1
		switch c := read(); {
		case c == '0' || c == '&':
			group = 0
		case '1' <= c && c <= '9':
			if sc.regexp != nil && len(sc.regexp.Names()) == 0 {
				group = c - '0'
			}
		case c == '+':
			group = lastGroup(groups)
		case c == '`':
			start, end = 0, groups[0]
		case c == '\'':
			start, end = groups[1], sc.subject.Len()
		case c == '\\':
			at += enc.MinLen()
		case c == 'k':
			if i == len(b) || read() != '<' {
				i = at + 2*enc.MinLen()
				continue
			}
			name, closed := i, false
			for i < len(b) && !closed {
				closed = read() == '>'
			}
			if !closed {
				return t.RuntimeError("invalid group name reference format")
			}
			var err error
			if group, err = namedGroup(t, sc.regexp, groups, string(b[name:i-enc.MinLen()])); err != nil {
				return err
			}
		default:
			continue
		}
		if group >= 0 && 2*group < len(groups) {
			start, end = groups[2*group], groups[2*group+1]
		}
		if err := appendPart(t, out, template, copied, at); err != nil {
			return err
		}
		if err := appendPart(t, out, sc.subject, start, end); err != nil {
			return err
		}
		copied = i
	}
	return appendPart(t, out, template, copied, len(b))
}
