// Package pack implements Array#pack and String#unpack, which convert between
// values and bytes as a template of directives says.
//
//	letter [_ !] [< >] [count *]
package pack

import (
	"encoding/binary"
	"math"
	"runtime"
	"strconv"
	"strings"

	"github.com/garv-vm/garv/internal/text/quote"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// Install adds the methods to a VM that is starting.
func Install(m *vm.VM) {
	m.Methods(m.Classes.Array, definePack)
	m.Methods(m.Classes.String, defineUnpack)
}

type directive struct {
	letter  byte
	count   int // 1 if none is written
	counted bool
	star    bool

	// For integers and floats of a fixed size:
	size      int
	bigEndian bool
	signed    bool
	float     bool
}

const pointerSize = strconv.IntSize / 8

// idPointees is the hidden variable of a packed String that keeps what its p and P point to.
var idPointees = object.Intern("pointees")

// SharePointees lets the copy of a packed String follow the pointers of its original.
func SharePointees(t *vm.Thread, dup *object.String, original Value) {
	if pointees, ok := t.Ivar(original, idPointees); ok {
		t.SetIvar(&dup.Header, idPointees, pointees)
	}
}

func nativeBigEndian() bool { return binary.NativeEndian.Uint16([]byte{0, 1}) == 1 }

// A template hands out directives.
type template struct {
	text   string
	at     int
	method string // for messages
}

// next reads a directive. Its letter is zero at the end.
func (tp *template) next(t *vm.Thread) (d directive, err error) {
	text := tp.text
	for comment := false; tp.at < len(text); tp.at++ {
		c := text[tp.at]
		if comment = c == '#' || comment && c != '\n'; !comment && c != ' ' && (c < '\t' || c > '\r') {
			break
		}
	}
	if tp.at == len(text) {
		return d, nil
	}
	d.letter, d.count = text[tp.at], 1
	native, order := false, byte(0)
	for tp.at++; tp.at < len(text); tp.at++ {
		const sized = "sSiIlLqQjJ"
		c := text[tp.at]
		if c != '_' && c != '!' && c != '<' && c != '>' {
			break
		}
		switch {
		case strings.IndexByte(sized, d.letter) < 0:
			return d, t.ArgumentError("'%c' allowed only after types %s", c, sized)
		case c == '_' || c == '!':
			native = true
		case order != 0:
			return d, t.RangeError("Can't use both '<' and '>'")
		default:
			order = c
		}
	}
	if d.star = tp.at < len(text) && text[tp.at] == '*'; d.star {
		tp.at++
	}
	for ; !d.star && tp.at < len(text) && text[tp.at]-'0' <= 9; tp.at++ {
		if !d.counted {
			d.count, d.counted = 0, true
		}
		digit := int(text[tp.at] - '0')
		if d.count > (math.MaxInt-digit)/10 {
			return d, t.RangeError("pack length too big")
		}
		d.count = d.count*10 + digit
	}
	d.setLayout(native, order)
	switch {
	case d.letter == '%':
		return d, t.ArgumentError("%% is not supported")
	case d.size == 0 && strings.IndexByte("aAZbBhHUwmMuxX@pP", d.letter) < 0:
		return d, t.ArgumentError("unknown %s directive '%s' in '%s'", tp.method, printable(string([]byte{d.letter})), printable(text))
	}
	return d, nil
}

func printable(text string) []byte {
	var b []byte
	for _, c := range []byte(text) {
		if ' ' <= c && c <= '~' {
			b = append(b, c)
		} else {
			b = quote.AppendCodePoint(b, uint32(c), false)
		}
	}
	return b
}

func (d *directive) setLayout(native bool, order byte) {
	d.bigEndian, d.signed = order == '>' || order == 0 && nativeBigEndian(), d.letter >= 'a'
	switch d.letter {
	case 'c', 'C':
		d.size = 1
	case 's', 'S':
		d.size = 2
	case 'i', 'I':
		d.size = 4
	case 'l', 'L':
		if d.size = 4; native && runtime.GOOS != "windows" {
			d.size = pointerSize
		}
	case 'q', 'Q':
		d.size = 8
	case 'j', 'J':
		d.size = pointerSize
	case 'n', 'v':
		d.size, d.bigEndian, d.signed = 2, d.letter == 'n', false
	case 'N', 'V':
		d.size, d.bigEndian = 4, d.letter == 'N'
	case 'f', 'F':
		d.size, d.float = 4, true
	case 'd', 'D':
		d.size, d.float = 8, true
	case 'e', 'g':
		d.size, d.float, d.bigEndian = 4, true, d.letter == 'g'
	case 'E', 'G':
		d.size, d.float, d.bigEndian = 8, true, d.letter == 'G'
	}
}

// digitLayout tells how b, B, h and H lay digits in a byte: the bits in each,
// and whether the first is the highest.
func (d *directive) digitLayout() (bits int, highFirst bool) {
	if bits = 1; d.letter|0x20 == 'h' {
		bits = 4
	}
	return bits, d.letter < 'a'
}

// digitShift returns where in its byte the ith digit lies.
func digitShift(i, bits int, highFirst bool) int {
	shift := i * bits % 8
	if highFirst {
		return 8 - bits - shift
	}
	return shift
}
