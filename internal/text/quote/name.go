package quote

import (
	"strings"
	"unicode"

	"github.com/garv-vm/garv/internal/text/charset"
)

// A NameKind says what a name could stand for in Ruby source.
type NameKind uint8

const (
	NotAName    NameKind = iota // needs quotes as a symbol
	Local                       // name
	Constant                    // Name
	InstanceVar                 // @name
	ClassVar                    // @@name
	Global                      // $name, $1, $~, $-w
	AttrSet                     // name= or Name=
	Predicate                   // name? or name!
	Operator                    // +, [], []=, -@ and so on
)

// Classify returns the kind of name.
func Classify(name string, enc charset.Encoding) NameKind {
	if name == "" || !enc.ASCIICompatible() {
		return NotAName
	}
	kind, body := Local, name
	switch {
	case isOperator(name):
		return Operator
	case strings.HasPrefix(name, "@@"):
		kind, body = ClassVar, name[2:]
	case name[0] == '@':
		kind, body = InstanceVar, name[1:]
	case name[0] == '$':
		if kind, body = Global, name[1:]; isSpecialGlobal(body, enc) {
			return Global
		}
	case startsConstant(name, enc):
		kind = Constant
	}
	n := wordLen(body, enc)
	if n == 0 || isDigit(body[0]) {
		return NotAName
	}
	switch suffix := body[n:]; {
	case suffix == "":
		return kind
	case kind != Local && kind != Constant:
	case suffix == "=":
		return AttrSet
	case suffix == "?" || suffix == "!":
		return Predicate
	}
	return NotAName
}

func isOperator(name string) bool {
	switch name {
	case "+", "-", "*", "/", "%", "**", "+@", "-@", "&", "|", "^", "~", "!", "`", "<<", ">>",
		"<", "<=", ">", ">=", "<=>", "==", "===", "!=", "=~", "!~", "[]", "[]=":
		return true
	}
	return false
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// firstChar decodes the first character of s without copying all of s.
func firstChar(s string, enc charset.Encoding) (c uint32, n int) {
	var buf [6]byte
	return enc.Decode(buf[:copy(buf[:], s)])
}

// wordLen returns the length of the identifier characters that s begins with.
// Every character outside ASCII is one.
func wordLen(s string, enc charset.Encoding) int {
	i := 0
	for i < len(s) {
		n := 1
		if c := s[i]; c >= 0x80 {
			_, n = firstChar(s[i:], enc)
		} else if c != '_' && !isDigit(c) && (c|0x20 < 'a' || c|0x20 > 'z') {
			break
		}
		if n <= 0 {
			break
		}
		i += n
	}
	return i
}

// isSpecialGlobal takes the name without its dollar sign.
func isSpecialGlobal(s string, enc charset.Encoding) bool {
	switch {
	case s == "":
		return false
	case len(s) == 1 && strings.Contains("~*$?!@/\\;,.=:<>\"&`'+0", s):
		return true
	case s[0] == '-':
		_, n := firstChar(s[1:], enc)
		return n == len(s)-1 && wordLen(s[1:], enc) == n
	}
	return s[0] != '0' && strings.Trim(s, "0123456789") == ""
}

func startsConstant(name string, enc charset.Encoding) bool {
	c, _ := firstChar(name, enc)
	if c >= 0x80 && !enc.Unicode() && enc != charset.ISO8859_1 {
		return false
	}
	r := rune(c)
	return unicode.IsUpper(r) || r >= 0x80 && unicode.In(r, unicode.Title, unicode.Other_Uppercase)
}

// printable reports whether inspect would leave every character of name alone.
func printable(name string, enc, out charset.Encoding) bool {
	for name != "" {
		c, n := firstChar(name, enc)
		if n <= 0 || !enc.IsPrint(c) || c >= 0x80 && enc != out {
			return false
		}
		name = name[n:]
	}
	return true
}

// BareSymbol reports whether Symbol#inspect writes name without quotes.
func BareSymbol(name string, enc, out charset.Encoding) bool {
	return Classify(name, enc) != NotAName && printable(name, enc, out)
}

// BareKey reports whether Hash#inspect writes the symbol as name: rather than
// as "name":.
func BareKey(name string, enc, out charset.Encoding) bool {
	kind := Classify(name, enc)
	return (kind == Local || kind == Constant || kind == Predicate) && printable(name, enc, out)
}

// AppendSymbol appends what Symbol#inspect gives.
func AppendSymbol(dst []byte, name string, enc, out charset.Encoding) []byte {
	dst = append(dst, ':')
	if BareSymbol(name, enc, out) {
		return append(dst, name...)
	}
	if enc.Scan([]byte(name)) == charset.SevenBit {
		enc = charset.USASCII // as interning makes it
	}
	return AppendInspect(dst, []byte(name), enc, out)
}

// Symbol returns what Symbol#inspect gives on a UTF-8 terminal.
func Symbol(name string, enc charset.Encoding) string {
	return string(AppendSymbol(nil, name, enc, charset.UTF8))
}
