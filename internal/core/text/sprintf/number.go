package sprintf

import (
	"bytes"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/garv-vm/garv/internal/core/numeric"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

func (d *directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has(plus):
		return "+"
	case d.has(space):
		return " "
	}
	return ""
}

// emit writes a number: its head (a sign and a prefix), count fillers, and its
// digits. With toWidth, fillers make up the width instead of spaces.
func (f *formatter) emit(d *directive, sign, prefix string, filler byte, count int, digits []byte, toWidth bool) {
	count = max(count, 0)
	padding := max(d.width-len(sign)-len(prefix)-count-len(digits), 0)
	switch {
	case d.has(minus):
	case toWidth:
		count, padding = count+padding, 0
	default:
		f.fill(' ', padding)
		padding = 0
	}
	f.out = append(append(f.out, sign...), prefix...)
	f.fill(filler, count)
	f.out = append(f.out, digits...)
	f.fill(' ', padding)
}

func toUpper(b []byte) {
	for i, c := range b {
		if 'a' <= c && c <= 'z' {
			b[i] = c - 'a' + 'A'
		}
	}
}

func (f *formatter) integer(t *vm.Thread, d *directive, verb byte) (err error) {
	v := d.value
	if !v.IsInteger() {
		if v, err = numeric.ConvertToInteger(t, v, 0); err != nil {
			return err
		}
	}
	base, prefix := 10, ""
	switch verb {
	case 'o':
		base, prefix = 8, "0"
	case 'x':
		base, prefix = 16, "0x"
	case 'X':
		base, prefix = 16, "0X"
	case 'b':
		base, prefix = 2, "0b"
	case 'B':
		base, prefix = 2, "0B"
	}
	var room [72]byte
	var digits []byte
	if v.IsInt() {
		digits = strconv.AppendInt(room[:0], v.Int64(), base)
	} else {
		digits = v.Big().Append(nil, base)
	}
	negative, isZero := digits[0] == '-', digits[0] == '0'
	if !d.has(sharp) || isZero {
		prefix = ""
	}
	sign, filler, precision := d.sign(negative), byte('0'), d.precision
	switch {
	case negative && base != 10 && !d.has(plus|space):
		digits = twosComplement(v.Big(), base)
		if base == 8 {
			prefix = ""
		}
		sign, prefix, precision = "", prefix+"..", precision-2
	case negative:
		digits = digits[1:]
	case isZero && precision == 0 && (base != 8 || !d.has(sharp)):
		digits = nil
	}
	if verb == 'X' {
		toUpper(digits)
	}
	if negative && sign == "" {
		filler = digits[0]
	}
	if prefix == "0" && precision > len(digits) {
		prefix = ""
	}
	f.emit(d, sign, prefix, filler, precision-len(digits), digits, d.has(zero) && !d.has(hasPrecision))
	return nil
}

// twosComplement writes a negative n with one digit for the endless ones at its top.
func twosComplement(n *big.Int, base int) []byte {
	const alphabet = "0123456789abcdef"
	digits := []byte{alphabet[base-1]}
	if inverse := new(big.Int).Not(n); inverse.Sign() != 0 {
		for _, c := range inverse.Append(nil, base) {
			digits = append(digits, alphabet[base-1-bytes.IndexByte([]byte(alphabet), c)])
		}
	}
	return digits
}

func (f *formatter) float(t *vm.Thread, d *directive, verb byte) (err error) {
	v, precision := d.value, d.precision
	if !d.has(hasPrecision) {
		if precision = 6; verb|0x20 == 'a' {
			precision = -1
		}
	}
	if !v.IsFloat() {
		if num, den, ok := numeric.Fraction(v); ok && verb == 'f' {
			return f.exact(t, d, num, den, precision)
		}
		if v, err = numeric.ConvertToFloat(t, v); err != nil {
			return err
		}
	}
	x := math.Abs(v.Float())
	sign := d.sign(math.Signbit(v.Float()) && !math.IsNaN(x))
	x = settleTie(x, verb|0x20, precision)
	var room [64]byte
	digits, prefix := room[:0], ""
	switch {
	case math.IsNaN(x):
		f.emit(d, sign, "", ' ', 0, []byte("NaN"), false)
		return nil
	case math.IsInf(x, 1):
		f.emit(d, sign, "", ' ', 0, []byte("Inf"), false)
		return nil
	case verb|0x20 == 'g':
		digits = appendGeneral(digits, x, max(precision, 1), d.has(sharp))
	case verb|0x20 == 'a':
		if prefix = "0x"; verb == 'A' {
			prefix = "0X"
		}
		digits = strconv.AppendFloat(digits, x, 'x', precision, 64)[2:]
		if n := len(digits); digits[n-2] == '0' && digits[n-4] == 'p' { // Go's exponent has two digits at least
			digits = append(digits[:n-2], digits[n-1])
		}
	default:
		digits = strconv.AppendFloat(digits, x, verb|0x20, precision, 64)
	}
	if d.has(sharp) && !slices.Contains(digits, '.') {
		digits = slices.Insert(digits, len(digits)-len(bytes.TrimLeft(digits, "0123456789")), '.')
	}
	if verb < 'a' {
		toUpper(digits)
	}
	f.emit(d, sign, prefix, '0', 0, digits, d.has(zero))
	return nil
}

// settleTie rounds x if it lies within a few units in the last place of half
// way between two results. CRuby takes that for a tie and picks the even digit,
// so 2.675 shows as 2.68, although the Float is a little less.
func settleTie(x float64, verb byte, precision int) float64 {
	const mostDigits = 14 // beyond which CRuby is exact
	if verb == 'a' || !(1e-15 < x && x < 1e15) {
		return x
	}
	exponent := int(math.Floor(math.Log10(x)))
	count := precision + 1
	if verb == 'f' {
		count += exponent
	} else if verb == 'g' {
		count = max(precision, 1)
	}
	if count < 1 || count > mostDigits {
		return x
	}
	rest := scale(x, -exponent)
	tolerance := float64(2*rest+7) * 0x1p-52 * math.Pow10(count-1)
	kept := 0
	for i := range count {
		if i > 0 {
			rest = float64(rest * 10) // the conversion forbids a fused multiply-add
		}
		kept, rest = kept*10+int(rest), rest-float64(int(rest))
	}
	if math.Abs(rest-0.5) > tolerance {
		return x
	}
	return scale(float64(kept+kept%2), exponent+1-count)
}

func scale(x float64, exponent int) float64 {
	if exponent < 0 {
		return x / math.Pow10(-exponent)
	}
	return x * math.Pow10(exponent)
}

// appendGeneral writes %g: the shorter of the two notations, to so many significant digits.
func appendGeneral(dst []byte, x float64, significant int, keepZeros bool) []byte {
	dst = strconv.AppendFloat(dst, x, 'e', significant-1, 64)
	end := bytes.IndexByte(dst, 'e')
	if exponent, _ := strconv.Atoi(string(dst[end+1:])); -4 <= exponent && exponent < significant {
		dst = strconv.AppendFloat(dst[:0], x, 'f', significant-1-exponent, 64)
		end = len(dst)
	}
	if keepZeros || !slices.Contains(dst, '.') {
		return dst
	}
	return append(bytes.TrimSuffix(bytes.TrimRight(dst[:end], "0"), []byte(".")), dst[end:]...)
}

// exact writes %f of an Integer or Rational, which loses no digits by way of a Float.
func (f *formatter) exact(t *vm.Thread, d *directive, num, den object.Value, precision int) error {
	scaled := new(big.Int).Abs(num.Big())
	var digits []byte
	if den == object.Int(1) {
		digits = append(scaled.Append(nil, 10), bytes.Repeat([]byte("0"), precision)...)
	} else {
		scale, err := numeric.PowerOfTen(t, precision)
		if err != nil {
			return err
		}
		scaled.Mul(scaled, scale.Big())
		digits = scaled.Quo(scaled.Add(scaled, new(big.Int).Rsh(den.Big(), 1)), den.Big()).Append(nil, 10)
	}
	if missing := precision + 1 - len(digits); missing > 0 {
		digits = append(bytes.Repeat([]byte("0"), missing), digits...)
	}
	if precision > 0 {
		digits = slices.Insert(digits, len(digits)-precision, '.')
	}
	f.emit(d, d.sign(num.Big().Sign() < 0), "", '0', 0, digits, d.has(zero))
	return nil
}
