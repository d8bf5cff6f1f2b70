package iseq

import (
	"encoding/binary"
	"errors"
	"math"
	"math/big"
)

// A codec reads or writes the binary format. Each of its methods transfers a
// value in either direction through a pointer, so the layout is stated once.
// When it writes, it changes nothing that it is given.
type codec struct {
	reading bool
	data    []byte // what is left to read, or what has been written
	err     error
	depth   int

	// A string is spelled out where it first occurs, and numbered from 1 for later.
	strings []string
	numbers map[string]int
}

// maxDepth bounds the nesting of sequences and of literals.
const maxDepth = 50_000

// fail records the first error. Reading then finds no more data, and so ends quickly.
func (c *codec) fail(message string) {
	if c.err == nil {
		c.err = errors.New(message)
	}
	c.data = nil
}

func (c *codec) nested() (done func()) {
	if c.depth++; c.depth > maxDepth {
		c.fail("nesting too deep")
	}
	return func() { c.depth-- }
}

func number[T ~uint8 | ~uint16 | ~int | ~int32 | ~int64](c *codec, v *T) {
	if !c.reading {
		c.data = binary.AppendVarint(c.data, int64(*v))
		return
	}
	n, size := binary.Varint(c.data)
	if size <= 0 || int64(T(n)) != n {
		c.fail("bad number")
		return
	}
	*v, c.data = T(n), c.data[size:]
}

func (c *codec) ints(fields ...*int) {
	for _, field := range fields {
		number(c, field)
	}
}

// length transfers a count of things that each take at least a byte.
func (c *codec) length(n int) int {
	if number(c, &n); c.reading && !within(n, len(c.data)+1) {
		c.fail("bad length")
		return 0
	}
	return n
}

// list transfers a slice. It grows as it is read, so a false length costs no memory.
func list[S ~[]T, T any](c *codec, items *S, each func(*T)) {
	for i := range c.length(len(*items)) {
		if c.err != nil {
			return
		}
		if c.reading {
			*items = append(*items, *new(T))
		}
		each(&(*items)[i])
	}
}

// boxed transfers a T that is held in an interface.
func boxed[T any](c *codec, box *any, transfer func(*T)) {
	v, _ := (*box).(T)
	if transfer(&v); c.reading {
		*box = v
	}
}

func (c *codec) text(s *string) {
	n := c.numbers[*s]
	number(c, &n)
	switch {
	case !c.reading && n == 0:
		c.numbers[*s] = len(c.numbers) + 1
		c.length(len(*s))
		c.data = append(c.data, *s...)
	case !c.reading:
	case n == 0:
		size := c.length(0)
		*s, c.data = string(c.data[:size]), c.data[size:]
		c.strings = append(c.strings, *s)
	case within(n-1, len(c.strings)):
		*s = c.strings[n-1]
	default:
		c.fail("no such string")
	}
}

func (c *codec) texts(fields ...*string) {
	for _, field := range fields {
		c.text(field)
	}
}

func (c *codec) flag(b *bool) {
	n := 0
	if *b {
		n = 1
	}
	if number(c, &n); c.reading {
		*b = n != 0
	}
}

func (c *codec) bigInt(n **big.Int) {
	if !c.reading {
		sign, magnitude := (*n).Sign(), (*n).Bytes()
		number(c, &sign)
		c.length(len(magnitude))
		c.data = append(c.data, magnitude...)
		return
	}
	var sign int
	number(c, &sign)
	size := c.length(0)
	if *n, c.data = new(big.Int).SetBytes(c.data[:size]), c.data[size:]; sign < 0 {
		(*n).Neg(*n)
	}
}

// The tags that say what kind of literal follows.
const (
	tagNil = iota
	tagBool
	tagInt
	tagBigInt
	tagFloat
	tagRational
	tagComplex
	tagSymbol
	tagString
	tagRegexp
	tagRange
	tagArray
	tagHash
	tagEncoding
	tagBuiltin
	tagComputed
)

func tagOf(literal Literal) int {
	switch literal.(type) {
	case bool:
		return tagBool
	case int64:
		return tagInt
	case *big.Int:
		return tagBigInt
	case float64:
		return tagFloat
	case Rational:
		return tagRational
	case Complex:
		return tagComplex
	case Symbol:
		return tagSymbol
	case String:
		return tagString
	case Regexp:
		return tagRegexp
	case Range:
		return tagRange
	case Array:
		return tagArray
	case Hash:
		return tagHash
	case Encoding:
		return tagEncoding
	case Builtin:
		return tagBuiltin
	case Computed:
		return tagComputed
	}
	return tagNil
}

func (c *codec) literal(box *Literal) {
	defer c.nested()()
	tag := tagOf(*box)
	switch number(c, &tag); tag {
	case tagNil:
	case tagBool:
		boxed(c, box, c.flag)
	case tagInt:
		boxed(c, box, func(n *int64) { number(c, n) })
	case tagBigInt:
		boxed(c, box, c.bigInt)
	case tagFloat:
		boxed(c, box, func(f *float64) {
			bits := int64(math.Float64bits(*f))
			number(c, &bits)
			*f = math.Float64frombits(uint64(bits))
		})
	case tagRational:
		boxed(c, box, func(r *Rational) {
			c.bigInt(&r.Num)
			c.bigInt(&r.Den)
		})
	case tagComplex:
		boxed(c, box, func(v *Complex) { c.literal(&v.Imag) })
	case tagSymbol:
		boxed(c, box, func(v *Symbol) { c.texts(&v.Name, (*string)(&v.Encoding)) })
	case tagString:
		boxed(c, box, func(v *String) { c.texts(&v.Bytes, (*string)(&v.Encoding)) })
	case tagRegexp:
		boxed(c, box, func(v *Regexp) {
			c.texts(&v.Source, (*string)(&v.Encoding))
			number(c, &v.Options)
		})
	case tagRange:
		boxed(c, box, func(v *Range) {
			c.literal(&v.Begin)
			c.literal(&v.End)
			c.flag(&v.Exclusive)
		})
	case tagArray:
		boxed(c, box, func(v *Array) { list(c, v, c.literal) })
	case tagHash:
		boxed(c, box, func(v *Hash) {
			list(c, v, func(pair *Pair) {
				c.literal(&pair.Key)
				c.literal(&pair.Value)
			})
		})
	case tagEncoding:
		boxed(c, box, func(v *Encoding) { c.text((*string)(v)) })
	case tagBuiltin:
		boxed(c, box, func(v *Builtin) { c.text((*string)(v)) })
	case tagComputed:
		boxed(c, box, func(*Computed) {})
	default:
		c.fail("unknown kind of literal")
	}
}
