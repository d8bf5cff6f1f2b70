package marshal

import (
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// appendLong writes n in one byte if it is small, and otherwise as a signed
// count of bytes, followed by those in little-endian order.
func appendLong(out []byte, n int) []byte {
	switch {
	case n == 0:
		return append(out, 0)
	case 0 < n && n < 123:
		return append(out, byte(n+5))
	case -124 < n && n < 0:
		return append(out, byte(n-5))
	}
	at, step := len(out), byte(1)
	if out = append(out, 0); n < 0 {
		step = 0xff
	}
	for ; n != 0 && n != -1; n >>= 8 {
		out[at] += step
		out = append(out, byte(n))
	}
	return out
}

// appendBignum writes a sign, a count of 16-bit words, and the magnitude in little-endian order.
func appendBignum(out []byte, n *big.Int) []byte {
	sign, words := byte('+'), (n.BitLen()+15)/16
	if n.Sign() < 0 {
		sign = '-'
	}
	digits := n.FillBytes(make([]byte, 2*words))
	slices.Reverse(digits)
	return append(appendLong(append(out, sign), words), digits...)
}

// formatFloat gives the shortest digits that read back as f, with no padding zeros on the right.
func formatFloat(f float64) string {
	switch {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 1):
		return "inf"
	case math.IsInf(f, -1):
		return "-inf"
	}
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, 64), "e")
	_, fraction, _ := strings.Cut(mantissa, ".")
	exponent, _ := strconv.Atoi(power)
	if exponent < -4 || exponent > len(fraction) {
		return mantissa + "e" + strconv.Itoa(exponent)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

func parseFloat(text string) float64 {
	text, _, _ = strings.Cut(text, "\x00") // Ruby 1.8 repeats the last bits after that
	f, _ := strconv.ParseFloat(text, 64)   // as in CRuby, what is no number reads as 0
	return f
}
