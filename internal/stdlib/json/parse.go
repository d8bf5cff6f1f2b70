package json

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/garv-vm/garv/internal/core/numparse"
	"github.com/garv-vm/garv/internal/core/text"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

type parser struct {
	t     *vm.Thread
	src   string
	at    int
	depth int
	count int
	// stack holds the members of the open arrays and objects, so that each is made once, at its final size.
	stack []Value
	// names remembers recent keys, since the objects of a document mostly repeat them.
	names [64]struct {
		text string
		key  Value
	}

	maxNesting                        int
	allowNaN, trailingComma, controls bool
	symbolize, freeze                 bool
	duplicates                        duplicates
	onLoad, decimal                   Value // Procs, or nil
}

var idCall = object.Intern("call")

func (p *parser) configure(name string, v Value) (err error) {
	switch name {
	case "max_nesting":
		p.maxNesting, err = nestingLimit(p.t, v)
	case "allow_nan":
		p.allowNaN = v.Truthy()
	case "allow_trailing_comma":
		p.trailingComma = v.Truthy()
	case "allow_control_characters":
		p.controls = v.Truthy()
	case "allow_duplicate_key":
		p.duplicates = duplicatesOption(v)
	case "symbolize_names":
		p.symbolize = v.Truthy()
	case "freeze":
		p.freeze = v.Truthy()
	case "on_load":
		p.onLoad = v
	case "on_decimal":
		p.decimal = v
	}
	return err
}

func parse(t *vm.Thread, _ Value, source, options Value) (Value, error) {
	s, err := t.ToStr(source)
	if err == nil && s.Encoding() != charset.UTF8 && s.Encoding() != charset.Binary && !s.IsASCII() {
		s, err = text.Transcode(t, s, s.Encoding(), charset.UTF8, text.ConvertOptions{})
	}
	if err != nil {
		return object.Nil, err
	}
	p := parser{t: t, src: s.Dup().View(), maxNesting: defaultMaxNesting, stack: make([]Value, 0, 16)}
	if err := eachOption(t, options, p.configure); err != nil {
		return object.Nil, err
	}
	v, err := p.value()
	if err != nil {
		return object.Nil, err
	}
	if _, err = p.next(); err == nil && p.at < len(p.src) {
		err = p.fail("unexpected token at end of stream %s")
	}
	return v, err
}

// fail returns a ParserError for the present position. A %s in message stands for the text there.
func (p *parser) fail(message string) error {
	shown := "EOF"
	if rest := p.src[p.at:]; rest != "" {
		if shown = rest; !strings.ContainsRune("\x00\n \t\r", rune(rest[0])) {
			shown = rest[:min(len(rest), 32)]
			if end := strings.IndexAny(shown, "\x00\n \t\r"); end >= 0 {
				shown = shown[:end]
			}
			if last, size := utf8.DecodeLastRuneInString(shown); last >= utf8.RuneSelf {
				shown = strings.ToValidUTF8(shown[:len(shown)-size], "")
			}
			shown = "'" + shown + "'"
		}
	}
	return p.errorAt(p.at, strings.Replace(message, "%s", shown, 1))
}

// position counts from 1. As in CRuby, the line break just before the offset is not counted.
func (p *parser) position(at int) (line, column int) {
	before := p.src[:min(at+1, len(p.src))]
	return max(strings.Count(before, "\n"), 1), at - strings.LastIndexByte(before, '\n')
}

func (p *parser) errorAt(at int, message string) error {
	line, column := p.position(at)
	e := p.t.NewError(p.t.Builtin("JSON::ParserError"), "%s at line %d column %d", message, line, column)
	p.t.SetIvar(&e.Header, object.Intern("@line"), object.Int(line))
	p.t.SetIvar(&e.Header, object.Intern("@column"), object.Int(column))
	return e
}

func (p *parser) failAt(at int, message string) error {
	p.at = at
	return p.fail(message)
}

// next skips white space and comments, and returns the byte after them, or 0 at the end.
func (p *parser) next() (byte, error) {
	for p.at < len(p.src) {
		switch c := p.src[p.at]; c {
		case ' ', '\n', '\t', '\r':
			p.at++
		case '/':
			if err := p.comment(); err != nil {
				return 0, err
			}
		default:
			return c, nil
		}
	}
	return 0, nil
}

func (p *parser) comment() error {
	var after string
	var closed bool
	if body, ok := strings.CutPrefix(p.src[p.at:], "//"); ok {
		_, after, _ = strings.Cut(body, "\n")
	} else if body, ok = strings.CutPrefix(body, "/*"); !ok {
		return p.fail("unexpected token %s")
	} else if _, after, closed = strings.Cut(body, "*/"); !closed {
		return p.fail("unterminated comment, expected closing '*/'")
	}
	p.at = len(p.src) - len(after)
	return nil
}

func (p *parser) value() (v Value, err error) {
	c, err := p.next()
	if err != nil {
		return v, err
	}
	switch c {
	case '"':
		v, err = p.string()
	case '[', '{':
		v, err = p.container(c)
	case '-', '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		v, err = p.number()
	case 'n':
		err = p.word("null", true)
	case 't':
		v, err = object.True, p.word("true", true)
	case 'f':
		v, err = object.False, p.word("false", true)
	case 'N':
		v, err = object.Float(math.NaN()), p.word("NaN", p.allowNaN)
	case 'I':
		v, err = object.Float(math.Inf(1)), p.word("Infinity", p.allowNaN)
	default:
		if p.at == len(p.src) {
			return v, p.fail("unexpected end of input")
		}
		return v, p.fail("unexpected character: %s")
	}
	if err == nil && p.onLoad.Truthy() {
		v, err = p.t.Call(p.onLoad, idCall, v)
	}
	if p.freeze && !v.IsImmediate() {
		if s, ok := v.AsString(); ok && !p.onLoad.Truthy() {
			v = p.t.Deduplicate(s).Value()
		}
		v.Freeze()
	}
	return v, err
}

func (p *parser) word(word string, allowed bool) error {
	if !allowed || !strings.HasPrefix(p.src[p.at:], word) {
		return p.fail("unexpected token %s")
	}
	p.at += len(word)
	return nil
}

func (p *parser) container(opening byte) (v Value, err error) {
	if p.depth++; p.maxNesting != 0 && p.depth > p.maxNesting {
		return v, p.t.NewError(p.t.Builtin("JSON::NestingError"), "nesting of %d is too deep", p.depth)
	}
	if p.count++; p.count%4096 == 0 {
		if err := p.t.Poll(); err != nil {
			return v, err
		}
	}
	if err := p.t.Descend(); err != nil {
		return v, err
	}
	base, start := len(p.stack), p.at
	p.at++
	if opening == '[' {
		if err = p.elements(); err == nil {
			v = object.NewArray(p.stack[base:]...).Value()
		}
	} else if err = p.members(); err == nil {
		v, err = p.hash(p.stack[base:], start)
	}
	p.t.Ascend()
	p.stack = p.stack[:base]
	p.depth--
	return v, err
}

func (p *parser) elements() error {
	for first := true; ; first = false {
		c, err := p.next()
		if err != nil || c == ']' && (first || p.trailingComma) {
			p.at++
			return err
		}
		v, err := p.value()
		if err != nil {
			return err
		}
		p.stack = append(p.stack, v)
		if c, err = p.next(); err == nil && c != ',' && c != ']' {
			return p.fail("expected ',' or ']' after array value")
		}
		if p.at++; err != nil || c == ']' {
			return err
		}
	}
}

func (p *parser) members() error {
	for first := true; ; first = false {
		c, err := p.next()
		switch {
		case err != nil || c == '}' && (first || p.trailingComma):
			p.at++
			return err
		case c != '"' && first:
			return p.fail("expected object key, got %s")
		case c != '"':
			return p.fail("expected object key, got: %s")
		}
		key, err := p.key()
		if err == nil && p.onLoad.Truthy() {
			key, err = p.t.Call(p.onLoad, idCall, key)
		}
		if err == nil {
			c, err = p.next()
		}
		switch {
		case err != nil:
			return err
		case c != ':' && first:
			return p.fail("expected ':' after object key")
		case c != ':':
			return p.fail("expected ':' after object key, got: %s")
		}
		p.at++
		v, err := p.value()
		if err != nil {
			return err
		}
		p.stack = append(p.stack, key, v)
		if c, err = p.next(); err == nil && c != ',' && c != '}' {
			return p.fail("expected ',' or '}' after object value, got: %s")
		}
		if p.at++; err != nil || c == '}' {
			return err
		}
	}
}

func (p *parser) hash(pairs []Value, start int) (Value, error) {
	h := object.NewHash(len(pairs) / 2)
	for i := 0; i < len(pairs); i += 2 {
		at, added, err := h.Place(p.t, pairs[i])
		if err != nil {
			return object.Nil, err
		}
		if !added && p.duplicates.noticed(p.t) {
			if err := p.duplicate(pairs[i], start); err != nil {
				return object.Nil, err
			}
		}
		h.SetAt(at, pairs[i+1])
	}
	return h.Value(), nil
}

// duplicate refuses, or warns of, a key that the object at start has twice.
func (p *parser) duplicate(key Value, start int) error {
	if symbol, ok := key.AsSymbol(); ok {
		key = symbol.ToString().Value()
	}
	shown, err := p.t.Inspect(key)
	if err != nil {
		return err
	}
	if p.duplicates == duplicatesRefused {
		return p.errorAt(start, "duplicate key "+shown.String())
	}
	line, column := p.position(start)
	_, err = p.t.Call(p.t.Builtin("JSON").Value(), object.Intern("deprecation_warning"), object.Str(fmt.Sprintf(
		"detected duplicate key %s in JSON object. This will raise an error in json 3.0 unless enabled via `allow_duplicate_key: true` at line %d column %d",
		shown.String(), line, column)))
	return err
}

func (p *parser) digits() bool {
	start := p.at
	for p.at < len(p.src) && p.src[p.at]-'0' <= 9 {
		p.at++
	}
	return p.at > start
}

func (p *parser) accept(a, b byte) bool {
	found := p.at < len(p.src) && (p.src[p.at] == a || p.src[p.at] == b)
	if found {
		p.at++
	}
	return found
}

func (p *parser) number() (Value, error) {
	start := p.at
	if p.accept('-', '-') && strings.HasPrefix(p.src[p.at:], "Infinity") {
		p.at = start
		return object.Float(math.Inf(-1)), p.word("-Infinity", p.allowNaN)
	}
	first := p.at
	valid := p.digits() && (p.src[first] != '0' || p.at == first+1)
	whole := p.at
	if p.accept('.', '.') {
		valid = p.digits() && valid
	}
	if p.accept('e', 'E') {
		p.accept('+', '-')
		valid = p.digits() && valid
	}
	literal := p.src[start:p.at]
	switch {
	case !valid:
		return object.Nil, p.failAt(start, "invalid number: %s")
	case p.at == whole && len(literal) < 19:
		n, _ := strconv.Atoi(literal)
		return object.Int(n), nil
	case p.at == whole:
		n, _ := numparse.Integer(literal, 10, false)
		return n, nil
	case p.decimal.Truthy():
		return p.t.Call(p.decimal, idCall, object.Str(strings.Clone(literal)))
	}
	f, _ := strconv.ParseFloat(literal, 64) // out of range is infinity, as in CRuby
	return object.Float(f), nil
}

// quoted passes a string literal and returns the text between its quotes, with all its bytes or-ed together.
func (p *parser) quoted() (raw string, escaped bool, bits byte, err error) {
	src, start := p.src, p.at+1
	for i := start; i < len(src); i++ {
		c := src[i]
		if bits |= c; c > '\\' || c > '"' && c != '\\' {
			continue
		}
		switch {
		case c == '"':
			p.at = i + 1
			return src[start:i], escaped, bits, nil
		case c == '\\':
			escaped = true
			i++
		case c < ' ' && !p.controls:
			return "", false, 0, p.failAt(i, "invalid ASCII control character in string: %s")
		}
	}
	return "", false, 0, p.failAt(len(src), `unexpected end of input, expected closing "`)
}

func (p *parser) string() (Value, error) {
	raw, escaped, bits, err := p.quoted()
	if err != nil {
		return object.Nil, err
	}
	s, err := p.decode(raw, escaped, bits)
	if err != nil {
		return object.Nil, err
	}
	return s.Value(), nil
}

func (p *parser) key() (Value, error) {
	raw, escaped, bits, err := p.quoted()
	if err != nil {
		return object.Nil, err
	}
	slot := len(raw)
	if slot > 0 {
		slot += int(raw[0])*31 + int(raw[slot/2])*5 + int(raw[slot-1])*11
	}
	name := &p.names[slot%len(p.names)]
	if name.text == raw && !name.key.IsNil() {
		return name.key, nil
	}
	s, err := p.decode(raw, escaped, bits)
	if err != nil {
		return object.Nil, err
	}
	if p.freeze {
		s = p.t.Deduplicate(s)
	}
	name.text, name.key = raw, s.Value().Freeze()
	if p.symbolize {
		symbol, err := p.t.Intern(s)
		if err != nil {
			return object.Nil, err
		}
		name.key = symbol.Value()
	}
	return name.key, nil
}

// decode makes a String of the literal that quoted has just passed.
func (p *parser) decode(raw string, escaped bool, bits byte) (*object.String, error) {
	s := object.NewStringBuffer(len(raw), charset.UTF8)
	b := s.Bytes()
	for escaped {
		plain, rest, found := strings.Cut(raw, `\`)
		if !found {
			break
		}
		b, bits = append(b, plain...), utf8.RuneSelf
		at := p.at - 2 - len(rest)
		if i := strings.IndexByte(`"\/bfnrt`, rest[0]); i >= 0 {
			b, raw = append(b, "\"\\/\b\f\n\r\t"[i]), rest[1:]
			continue
		}
		if rest[0] != 'u' {
			return nil, p.failAt(at, "invalid escape character in string: %s")
		}
		c, ok := hex4(rest[1:])
		if !ok {
			return nil, p.failAt(at, "incomplete unicode character escape sequence at %s")
		}
		if raw = rest[5:]; c&0xfc00 == 0xd800 {
			tail, paired := strings.CutPrefix(raw, `\u`)
			low, ok := hex4(tail)
			if !paired || !ok {
				return nil, p.failAt(at, "incomplete surrogate pair at %s")
			}
			if low&0xfc00 != 0xdc00 {
				return nil, p.failAt(at, "invalid surrogate pair at %s")
			}
			c, raw = 0x10000+(c&0x3ff)<<10+low&0x3ff, tail[4:]
		}
		if utf8.ValidRune(c) {
			b = utf8.AppendRune(b, c)
		} else {
			b = append(b, 0xed, 0x80|byte(c>>6)&0x3f, 0x80|byte(c)&0x3f)
		}
	}
	if s.SetBytes(append(b, raw...)); bits < utf8.RuneSelf {
		s.SetCodeRange(charset.SevenBit)
	}
	return s, nil
}

func hex4(s string) (rune, bool) {
	n, err := strconv.ParseUint(s[:min(4, len(s))], 16, 16)
	return rune(n), err == nil && len(s) >= 4
}
