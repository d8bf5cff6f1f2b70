package numeric

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// A source makes numbers from random words. It uses the words exactly as CRuby
// does, so that a seed gives the same sequence.
type source struct {
	calculation
	twister *twister
	// Without a twister, the words come from the bytes method of this object.
	// After that fails they are all zero, which ends every draw.
	object Value
}

// sourceOf takes a Random, the class Random for the default generator, or any object with bytes.
func sourceOf(t *vm.Thread, generator Value) source {
	s := source{calculation: calculation{t: t}, object: generator}
	if r, ok := randomType.Of(generator); ok {
		s.twister = r.started()
	} else if generator == generators.Of(t.VM).class.Value() {
		s.twister = defaultRandom(t).started()
	}
	return s
}

// DefaultGenerator returns the class Random, the default for a random: keyword.
func DefaultGenerator(t *vm.Thread) Value { return generators.Of(t.VM).class.Value() }

// RandomIndex draws a number from 0 to size-1, for shuffle and sample. The
// generator may be any object with a rand method.
func RandomIndex(t *vm.Thread, generator Value, size int) (int, error) {
	if size <= 1 {
		return 0, nil
	}
	if s := sourceOf(t, generator); s.twister != nil {
		return int(s.upTo(uint64(size - 1))), nil
	}
	drawn, err := t.CallPublic(generator, object.Intern("rand"), vm.Args{Values: []Value{object.Int(size)}}, nil)
	if err == nil {
		drawn, err = t.ToInteger(drawn)
	}
	if err != nil {
		return 0, err
	}
	index, err := t.ToInt(drawn)
	switch {
	case err != nil:
		return 0, err
	case index < 0:
		return 0, t.RangeError("random number too small %d", index)
	case index >= size:
		return 0, t.RangeError("random number too big %d", index)
	}
	return index, nil
}

func (s *source) word() uint32 {
	if s.twister != nil {
		return s.twister.word()
	}
	result := s.call(s.object, object.Intern("bytes"), object.Int(4))
	switch bytes, ok := result.AsString(); {
	case s.err != nil:
	case !ok:
		s.err = s.t.TypeError("wrong argument type %s (expected String)", s.t.TypeName(result))
	case bytes.Len() < 4:
		s.err = s.t.RangeError("random data too short")
	case bytes.Len() > 4:
		s.err = s.t.RangeError("random data too long")
	default:
		return binary.LittleEndian.Uint32(bytes.Bytes())
	}
	return 0
}

// upTo draws from 0 to limit. It starts again as soon as the number is too large.
func (s *source) upTo(limit uint64) uint64 {
	mask := uint64(1)<<bits.Len64(limit) - 1
	for limit != 0 {
		n := uint64(0)
		if mask>>32 != 0 {
			if n = uint64(s.word()) << 32 & mask; n > limit {
				continue
			}
		}
		if n |= uint64(s.word()) & mask; n <= limit {
			return n
		}
	}
	return 0
}

// integerUpTo is upTo for any Integer. A negative limit gives nil.
func (s *source) integerUpTo(limit Value) Value {
	switch {
	case IntSign(limit) < 0:
		return object.Nil
	case limit.IsInt():
		return object.Uint64(s.upTo(magnitude(limit)))
	}
	bound := toWords(limit)
	words, top := make([]uint32, len(bound)), len(bound)-1
	for i, below := top, false; i >= 0; i-- {
		if words[i] = s.word(); i == top {
			words[i] &= 1<<bits.Len32(bound[top]) - 1
		}
		if below = below || words[i] < bound[i]; !below && words[i] > bound[i] {
			i = top + 1
		}
	}
	return fromWords(words)
}

// fraction draws a Float from 0 up to 1.
func (s *source) fraction(excludeOne bool) float64 {
	a, b := uint64(s.word()), uint64(s.word())
	if excludeOne {
		return float64(a>>5<<26|b>>6) / (1 << 53)
	}
	scaled, _ := bits.Mul64(a<<32|b, 1<<53+1)
	return float64(scaled) / (1 << 53)
}

func (s *source) requireFinite(f float64) float64 {
	if !isFinite(f) {
		s.outOfDomain()
	}
	return f
}

func (s *source) outOfDomain() {
	if s.err == nil {
		s.err = errno(s.t, "EDOM")
	}
}

// errno goes through Ruby because Errno belongs to a later family.
func errno(t *vm.Thread, name string) error {
	v, err := t.New(t.Builtin("Errno::"+name), vm.Args{})
	if e, ok := vm.AsException(v); ok && err == nil {
		return t.Raise(e)
	}
	return err
}

// within draws a member of r, or gives nil if r is empty. If the bounds cannot
// be subtracted it gives false.
func (s *source) within(r *object.Range) Value {
	if r.Begin.IsNil() || r.End.IsNil() {
		s.outOfDomain()
		return object.Nil
	}
	var span Value
	if r.End.IsInteger() {
		span = s.sub(r.End, r.Begin)
	} else {
		span, s.err = s.t.CheckCall(r.End, idMinus, r.Begin)
	}
	if s.err != nil || span.IsUndef() {
		return object.False
	}
	if !span.IsFloat() {
		if limit := s.unary(checkToInt, span); !limit.IsNil() {
			if r.ExcludeEnd {
				limit = IntSub(limit, one)
			}
			if offset := s.integerUpTo(limit); !offset.IsNil() {
				return s.add(r.Begin, offset)
			}
			return object.Nil
		}
	}
	if !IsNumeric(s.t, span) {
		return object.Nil
	}
	switch width := s.float(span); {
	case math.IsInf(width, 0): // halve the bounds, whose difference may then fit
		low, high := s.requireFinite(s.float(r.Begin))/2, s.requireFinite(s.float(r.End))/2
		if high > low {
			return object.Float(float64((s.fraction(r.ExcludeEnd)-0.5)*(high-low))*2 + (high + low))
		}
	case s.requireFinite(width) > 0:
		return s.add(r.Begin, object.Float(s.fraction(r.ExcludeEnd)*width))
	case width == 0 && !r.ExcludeEnd:
		return s.add(r.Begin, object.Float(0))
	}
	return object.Nil
}

// below draws a number less than limit, or within it if it is a Range. It gives
// nil if there is none, and false if limit makes no sense.
func (s *source) below(limit Value) Value {
	if r, ok := limit.AsRange(); ok {
		return s.within(r)
	}
	if limit.IsFloat() {
		if s.requireFinite(limit.Float()) >= 0 {
			return object.Float(s.fraction(true) * cmp.Or(limit.Float(), 1))
		}
		return object.Nil
	}
	if n := s.unary(checkToInt, limit); !n.IsNil() {
		return s.integerUpTo(IntSub(n, one))
	}
	return object.False
}
