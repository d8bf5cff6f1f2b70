package stream

import (
	"bytes"
	"cmp"
	"math"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func defineLines(c *vm.Methods) {
	c.Define("each_line", vm.Ranged(0, vm.Unlimited, ioEachLine), "each")
	c.Define("gets", vm.WithKeywords(0, 2, ioGets))
	c.Define("lineno", vm.Fixed0(ioLineno))
	c.Define("lineno=", vm.Fixed1(ioSetLineno))
	c.Define("readline", vm.WithKeywords(0, 2, ioReadline))
	c.Define("readlines", vm.WithKeywords(0, 2, ioReadlines))
}

// lineFormat is what the arguments of gets say.
type lineFormat struct {
	separator *object.String // nil to read everything, empty for paragraphs
	limit     int
	chomp     bool
}

const noLimit = math.MaxInt

var idChomp = object.Intern("chomp")

func parseLineFormat(t *vm.Thread, args []Value, keywords *object.Hash) (lineFormat, error) {
	format := lineFormat{limit: noLimit, chomp: keywords.Keyword(idChomp).Truthy()}
	format.separator, _ = states.Of(t.VM).recordSeparator.Value.AsString()
	limit, err := vm.Arg(args, 1), t.CheckArity(len(args), 0, 2)
	switch {
	case len(args) == 0 || err != nil:
	case args[0].IsNil():
		format.separator = nil
	case len(args) == 2:
		format.separator, err = t.ToStr(args[0])
	default:
		var s *object.String
		if s, err = t.CheckString(args[0]); s != nil {
			format.separator = s
		} else {
			limit = args[0]
		}
	}
	if err == nil && !limit.IsNil() {
		if format.limit, err = t.ToInt(limit); format.limit < 0 {
			format.limit = noLimit
		}
	}
	return format, err
}

// parseEveryLine is parseLineFormat for a method that would never end with a limit of zero.
func parseEveryLine(t *vm.Thread, args []Value, keywords *object.Hash, method string) (lineFormat, error) {
	format, err := parseLineFormat(t, args, keywords)
	if err == nil && format.limit == 0 {
		err = t.ArgumentError("invalid limit: 0 for %s", method)
	}
	return format, err
}

// separatorIn returns the bytes that end a line of text in enc.
func (format *lineFormat) separatorIn(t *vm.Thread, enc charset.Encoding) ([]byte, error) {
	s := format.separator
	switch {
	case s == nil:
		return nil, nil
	case s.Len() == 0:
		return bytes.Repeat(asciiIn(enc, '\n'), 2), nil
	case s.Encoding() == enc || s.IsASCII() && enc.ASCIICompatible():
		return s.Bytes(), nil
	case s.Value() == states.Of(t.VM).newline:
		return asciiIn(enc, '\n'), nil
	}
	return nil, t.ArgumentError("encoding mismatch: %s IO with %s RS", enc.InspectName(), s.Encoding().InspectName())
}

func asciiIn(enc charset.Encoding, c byte) []byte {
	if enc.MinLen() == 1 {
		return []byte{c}
	}
	char, _ := enc.Append(nil, uint32(c))
	return char
}

// getline returns the next line, or nil at the end of the file.
func (f *IO) getline(t *vm.Thread, format *lineFormat) (Value, error) {
	if err := f.checkReadable(t); err != nil {
		return object.Nil, err
	}
	enc := f.readEncoding(t.VM)
	separator, err := format.separatorIn(t, enc)
	if err != nil || format.limit == 0 {
		return object.NewString(nil, enc).Value(), err
	}
	paragraph := separator != nil && format.separator.Len() == 0
	if paragraph {
		if err := f.skipNewlines(t, enc); err != nil {
			return object.Nil, err
		}
	}
	size, ending, err := f.findLine(t, separator, format.limit, enc)
	if err != nil || size == 0 {
		return object.Nil, err
	}
	text := f.chars().take(size)
	if format.chomp && ending == atSeparator {
		if text = text[:size-len(separator)]; string(separator) == "\n" {
			text = bytes.TrimSuffix(text, []byte{'\r'})
		}
	}
	line := object.CopyString(text, enc)
	if paragraph && ending != atEOF {
		err = f.skipNewlines(t, enc)
	}
	if ending != atLimit {
		f.countLine(t)
	}
	return line.Value(), err
}

type lineEnding uint8

const (
	atSeparator lineEnding = iota
	atLimit
	atEOF
)

// findLine reads until f.chars holds a whole line, and returns its size.
func (f *IO) findLine(t *vm.Thread, separator []byte, limit int, enc charset.Encoding) (int, lineEnding, error) {
	const slack = 16 // how far the limit gives way, so as not to split a character
	chars, searched, relaxed := f.chars(), 0, 0
	for {
		text := chars.bytes()[:min(chars.len(), limit)]
		for searched = min(searched, len(text)); separator != nil; searched++ {
			i := bytes.Index(text[searched:], separator)
			if i < 0 {
				searched = max(searched, len(text)-len(separator)+1)
				break
			}
			if searched += i; enc == charset.UTF8 && separator[0] < 0x80 || enc.CharStart(text, searched) == searched {
				return searched + len(separator), atSeparator, nil
			}
		}
		if len(text) == limit {
			if relaxed == slack || !endsInsideChar(text, enc) {
				return limit, atLimit, nil
			}
			limit, relaxed = limit+1, relaxed+1
			continue
		}
		if err := cmp.Or(t.Reserve(len(text), 2), t.Poll()); err != nil {
			return 0, 0, err
		}
		if more, err := f.fillChars(t, oneLine); !more {
			return min(chars.len(), limit), atEOF, err
		}
	}
}

func endsInsideChar(text []byte, enc charset.Encoding) bool {
	start := 0
	if enc.LikeUTF8() {
		for start = len(text) - 1; start > 0 && text[start]&0xc0 == 0x80; {
			start--
		}
		return enc.PreciseLen(text[start:]) < 0
	}
	for start < len(text) {
		size := enc.PreciseLen(text[start:])
		if size < 0 {
			return true
		}
		start += max(size, enc.MinLen())
	}
	return false
}

func (f *IO) skipNewlines(t *vm.Thread, enc charset.Encoding) error {
	for chars, newline := f.chars(), asciiIn(enc, '\n'); ; {
		if chars.len() < len(newline) {
			if more, err := f.fillChars(t, oneChar); !more {
				return err
			}
		} else if bytes.HasPrefix(chars.bytes(), newline) {
			chars.take(len(newline))
		} else {
			return nil
		}
	}
}

func (f *IO) countLine(t *vm.Thread) {
	f.lineno++
	s := states.Of(t.VM)
	if s.lastLineno = f.lineno; s.argf.current == f.Value() {
		s.argf.lineno++
		s.lastLineno = s.argf.lineno
	}
}

// eachLine gives each of the remaining lines to use.
func (f *IO) eachLine(t *vm.Thread, format *lineFormat, use func(line Value) error) error {
	for {
		line, err := f.getline(t, format)
		if err != nil || line.IsNil() {
			return err
		}
		if err := use(line); err != nil {
			return err
		}
	}
}

func (f *IO) lines(t *vm.Thread, format *lineFormat) (Value, error) {
	lines := object.NewArray()
	return lines.Value(), f.eachLine(t, format, func(line Value) error {
		lines.Push(line)
		return t.Poll()
	})
}

func ioGets(t *vm.Thread, f *IO, args []Value, keywords *object.Hash) (Value, error) {
	format, err := parseLineFormat(t, args, keywords)
	if err != nil {
		return object.Nil, err
	}
	line, err := f.getline(t, &format)
	if err == nil {
		t.SetLastLine(line)
	}
	return line, err
}

func ioReadline(t *vm.Thread, f *IO, args []Value, keywords *object.Hash) (Value, error) {
	if err := t.CheckKeywords(keywords, idChomp); err != nil {
		return object.Nil, err
	}
	line, err := ioGets(t, f, args, keywords)
	return orEOF(t, line, err)
}

func ioReadlines(t *vm.Thread, f *IO, args []Value, keywords *object.Hash) (Value, error) {
	format, err := parseEveryLine(t, args, keywords, "readlines")
	if err != nil {
		return object.Nil, err
	}
	return f.lines(t, &format)
}

func ioEachLine(t *vm.Thread, f *IO, args []Value) (Value, error) {
	if !t.BlockGiven() {
		return t.Enumerator(nil, args...)
	}
	args, keywords := t.SplitKeywords(args)
	format, err := parseEveryLine(t, args, keywords, "each_line")
	if err != nil {
		return object.Nil, err
	}
	return f.Value(), f.eachLine(t, &format, func(line Value) error {
		_, err := t.Yield(line)
		return err
	})
}

func ioLineno(t *vm.Thread, f *IO) (Value, error) { return object.Int(f.lineno), f.checkReadable(t) }

func ioSetLineno(t *vm.Thread, f *IO, v Value) (Value, error) {
	if err := f.checkReadable(t); err != nil {
		return object.Nil, err
	}
	n, err := t.ToInt32(v)
	if err == nil {
		f.lineno = n
	}
	return v, err
}
