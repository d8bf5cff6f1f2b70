// Package numparse reads numbers from text as Ruby does. Each function has a
// strict form, for Kernel#Integer and Kernel#Float, and a lenient one, for
// String#to_i and String#to_f, which stops at the first byte it cannot use.
package numparse

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/garv-vm/garv/internal/num/bigmath"
	"github.com/garv-vm/garv/object"
)

func isSpace(c byte) bool { return c == ' ' || '\t' <= c && c <= '\r' }

func skipSpace(s string) string {
	for s != "" && isSpace(s[0]) {
		s = s[1:]
	}
	return s
}

func cutSign(s string) (rest string, negative bool) {
	if s != "" && (s[0] == '+' || s[0] == '-') {
		return s[1:], s[0] == '-'
	}
	return s, false
}

// digit returns the value of c, which is 36 or more if it is not a digit.
func digit(c byte) int {
	switch {
	case '0' <= c && c <= '9':
		return int(c - '0')
	case 'a' <= c|0x20 && c|0x20 <= 'z':
		return int(c|0x20-'a') + 10
	}
	return 36
}

// cutDigits splits s after its leading digits, which single underscores may separate.
func cutDigits(s string, base int) (digits, rest string) {
	i := 0
	for i < len(s) && digit(s[i]) < base {
		if i++; i+1 < len(s) && s[i] == '_' && digit(s[i+1]) < base {
			i++
		}
	}
	return s[:i], s[i:]
}

// prefixBase returns the base that s announces, as 0x does, or 0.
func prefixBase(s string) int {
	if len(s) < 2 || s[0] != '0' {
		return 0
	}
	switch s[1] | 0x20 {
	case 'b':
		return 2
	case 'o':
		return 8
	case 'd':
		return 10
	case 'x':
		return 16
	}
	return 0
}

// Integer parses s in base, which the caller has checked is at most 36. With a
// base of 0 or less a prefix decides, and -base or 10 is the default. The
// lenient form never fails.
func Integer(s string, base int, strict bool) (object.Value, bool) {
	s, negative := cutSign(skipSpace(s))
	announced := prefixBase(s)
	switch {
	case base > 0:
	case announced != 0:
		base = announced
	case len(s) > 1 && s[0] == '0':
		base = 8
	case base < -1:
		base = -base
	default:
		base = 10
	}
	if announced == base {
		s = s[2:]
	}
	digits, rest := cutDigits(s, base)
	if strict && (digits == "" || skipSpace(rest) != "") {
		return object.Nil, false
	}
	n := uint64(0)
	for i := range len(digits) {
		if digits[i] == '_' {
			continue
		}
		high, low := bits.Mul64(n, uint64(base))
		if n = low + uint64(digit(digits[i])); high != 0 || (n|low)>>63 != 0 {
			z := bigmath.Calculator{}.Parse(strings.ReplaceAll(digits, "_", ""), base)
			if negative {
				z.Neg(z)
			}
			return object.BigInt(z), true
		}
	}
	if negative {
		n = -n
	}
	return object.Int64(int64(n)), true
}

// Float parses s. A number too large to represent gives an infinity. The
// lenient form never fails.
func Float(s string, strict bool) (float64, bool) {
	s = skipSpace(s)
	rest, _ := cutSign(s)
	base, marker := 10, byte('e')
	// String#to_f takes hexadecimal only after a sign.
	if prefixBase(rest) == 16 && (strict || len(rest) < len(s)) {
		base, marker, rest = 16, 'p', rest[2:]
	}
	whole, rest := cutDigits(rest, base)
	fraction := ""
	if rest != "" && rest[0] == '.' {
		fraction, rest = cutDigits(rest[1:], base)
	}
	if whole == "" && fraction == "" {
		return 0, !strict
	}
	exponent := ""
	if rest != "" && rest[0]|0x20 == marker {
		after, _ := cutSign(rest[1:])
		if exponent, after = cutDigits(after, 10); exponent != "" {
			rest = after
		}
	}
	if strict && skipSpace(rest) != "" {
		return 0, false
	}
	number := strings.ReplaceAll(s[:len(s)-len(rest)], "_", "")
	if base == 16 && exponent == "" {
		number += "p0"
	}
	f, _ := strconv.ParseFloat(number, 64) // the only possible error is that of range
	return f, true
}
