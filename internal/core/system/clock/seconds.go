package clock

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// seconds is an exact amount of time. Ruby allows any rational number, but
// nearly all fit the first two fields, and then nothing is allocated.
type seconds struct {
	whole int64
	nano  int64    // 0 to 999,999,999
	fine  *big.Rat // a further fraction of a nanosecond, or nil
	// eras counts further spans of 400 years, after which the calendar repeats.
	// It is nil unless whole would pass maxWhole.
	eras *big.Int
}

const (
	billion  = 1_000_000_000
	day      = 24 * 60 * 60
	era      = 146097 * day
	maxWhole = 1 << 55
)

func wholeSeconds(n int64) seconds {
	if -maxWhole < n && n < maxWhole {
		return seconds{whole: n}
	}
	return exactSeconds(new(big.Rat).SetInt64(n))
}

func exactSeconds(r *big.Rat) (s seconds) {
	whole, rest := new(big.Int).DivMod(r.Num(), r.Denom(), new(big.Int))
	nano, rest := new(big.Int).DivMod(rest.Mul(rest, big.NewInt(billion)), r.Denom(), new(big.Int))
	if rest.Sign() != 0 {
		s.fine = new(big.Rat).SetFrac(rest, r.Denom())
	}
	if whole.CmpAbs(big.NewInt(maxWhole)) >= 0 {
		s.eras, whole = new(big.Int).DivMod(whole, big.NewInt(era), new(big.Int))
	}
	s.whole, s.nano = whole.Int64(), nano.Int64()
	return s
}

func (s seconds) plain() bool { return s.fine == nil && s.eras == nil }

// floor drops the fraction of a second.
func (s seconds) floor() seconds { return seconds{whole: s.whole, eras: s.eras} }

// fraction drops the whole seconds.
func (s seconds) fraction() seconds { return seconds{nano: s.nano, fine: s.fine} }

func (s seconds) integer() Value {
	if s.eras == nil {
		return object.Int64(s.whole)
	}
	n := new(big.Int).Mul(s.eras, big.NewInt(era))
	return object.BigInt(n.Add(n, big.NewInt(s.whole)))
}

func (s seconds) rat() *big.Rat {
	r := big.NewRat(s.nano, billion)
	if s.fine != nil {
		r.Add(r, new(big.Rat).Mul(s.fine, big.NewRat(1, billion)))
	}
	return r.Add(r, new(big.Rat).SetInt(s.integer().Big()))
}

func rational(r *big.Rat) Value {
	return numeric.NewRational(object.BigInt(r.Num()), object.BigInt(r.Denom()))
}

// rational returns s as a Rational, even if it is whole.
func (s seconds) rational() Value {
	if !s.plain() {
		return rational(s.rat())
	}
	return numeric.NewRational(numeric.IntAdd(numeric.IntMul(s.integer(), object.Int(billion)), object.Int64(s.nano)), object.Int(billion))
}

// number returns an Integer if s is whole, and otherwise a Rational.
func (s seconds) number() Value {
	if s.nano == 0 && s.fine == nil {
		return s.integer()
	}
	return s.rational()
}

func (s seconds) float() float64 {
	const exactly = 1 << 53 / billion
	if s.plain() && -exactly < s.whole && s.whole < exactly-1 {
		return float64(s.whole*billion+s.nano) / billion
	}
	if s.eras == nil && s.whole >= exactly && s.whole < 1<<53 {
		nano := float64(s.nano)
		if s.fine != nil {
			fine, _ := s.fine.Float64()
			nano += fine
		}
		// The sum is rounded to so few bits of fraction that the quotient's own error cannot matter.
		return float64(s.whole) + nano/billion
	}
	f, _ := s.rat().Float64()
	return f
}

func (s seconds) add(other seconds) seconds {
	if s.eras == nil && other.eras == nil && (s.fine == nil || other.fine == nil) {
		nano := s.nano + other.nano
		if whole := s.whole + other.whole + nano/billion; -maxWhole < whole && whole < maxWhole {
			return seconds{whole: whole, nano: nano % billion, fine: cmp.Or(s.fine, other.fine)}
		}
	}
	r := s.rat()
	return exactSeconds(r.Add(r, other.rat()))
}

func (s seconds) negate() seconds {
	switch {
	case !s.plain():
		r := s.rat()
		return exactSeconds(r.Neg(r))
	case s.nano == 0:
		return seconds{whole: -s.whole}
	}
	return seconds{whole: -s.whole - 1, nano: billion - s.nano}
}

func (s seconds) sub(other seconds) seconds { return s.add(other.negate()) }

func (s seconds) compare(other seconds) int {
	if s.plain() && other.plain() {
		return cmp.Or(cmp.Compare(s.whole, other.whole), cmp.Compare(s.nano, other.nano))
	}
	return s.rat().Cmp(other.rat())
}

// toSeconds converts a number of units, of which there are perSecond, like CRuby's num_exact.
func toSeconds(t *vm.Thread, v Value, perSecond int64) (seconds, error) {
	if v.IsInt() {
		return countedSeconds(v.Int64(), perSecond), nil
	}
	if v.IsFloat() && perSecond == 1 {
		if s, ok := floatSeconds(v.Float()); ok {
			return s, nil
		}
	}
	exact, err := toExact(t, v)
	if err != nil {
		return seconds{}, err
	}
	num, den, _ := numeric.Fraction(exact)
	if num.IsInt() && den.IsInt() && billion/perSecond%den.Int64() == 0 {
		return countedSeconds(num.Int64(), den.Int64()*perSecond), nil
	}
	return exactSeconds(new(big.Rat).SetFrac(num.Big(), new(big.Int).Mul(den.Big(), big.NewInt(perSecond)))), nil
}

// countedSeconds converts n units, each of which is a whole number of nanoseconds.
func countedSeconds(n, perSecond int64) seconds {
	whole, rest := n/perSecond, n%perSecond
	if rest < 0 {
		whole, rest = whole-1, rest+perSecond
	}
	return wholeSeconds(whole).add(seconds{nano: rest * (billion / perSecond)})
}

// floatSeconds converts a Float whose fraction fits 62 bits, as all but tiny ones do.
func floatSeconds(f float64) (s seconds, ok bool) {
	const places = 62
	whole, fraction := math.Modf(math.Abs(f))
	scaled := math.Ldexp(fraction, places)
	if !(whole < maxWhole) || scaled != math.Trunc(scaled) {
		return s, false
	}
	high, low := bits.Mul64(uint64(scaled), billion)
	s.whole, s.nano = int64(whole), int64(high<<(64-places)|low>>places)
	if rest := low & (1<<places - 1); rest != 0 {
		s.fine = big.NewRat(int64(rest), 1<<places)
	}
	if f < 0 {
		s = s.negate()
	}
	return s, true
}

var (
	idToInt = object.Intern("to_int")
	idToR   = object.Intern("to_r")
)

func toExact(t *vm.Thread, v Value) (Value, error) {
	if _, _, ok := numeric.Fraction(v); ok {
		return v, nil
	}
	// Strings, nil and Times have to_r too. What marks a number is to_int.
	isNumber, err := t.RespondTo(v, idToInt, false)
	exact := object.Undef
	if isNumber {
		if exact, err = t.CheckCall(v, idToR); err == nil && exact.IsUndef() {
			exact, err = t.Call(v, idToInt)
		}
	}
	if _, _, ok := numeric.Fraction(exact); ok || err != nil {
		return exact, err
	}
	return object.Nil, t.TypeError("can't convert %s into an exact number", t.ClassName(v))
}
