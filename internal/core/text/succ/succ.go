// Package succ computes String#succ. A string counts like an odometer whose
// wheels are its letters and digits, or all its characters if it has neither.
package succ

import (
	"bytes"
	"slices"
	"unicode"

	"github.com/garv-vm/garv/internal/text/charset"
)

// An outcome is what turning one wheel did.
type outcome uint8

const (
	skipped outcome = iota // not a wheel
	turned
	wrapped // back at its first value: carry
)

type class uint8

const (
	other class = iota
	digit
	letter
)

// Next returns the successor of s. It may reuse and overwrite s.
func Next(s []byte, enc charset.Encoding) []byte {
	if len(s) == 0 {
		return s
	}
	var carry []byte
	carryAt, gap := -1, false
	for i := enc.PrevChar(s, len(s)); i >= 0; i = enc.PrevChar(s, i) {
		// "1.9" carries into the 1, but "a.9" does not carry into the a.
		if gap && carryAt >= 0 {
			if here, last := classify(s[i:i+1], charset.USASCII), classify(s[carryAt:carryAt+1], charset.USASCII); here+last == digit+letter {
				break
			}
		}
		n := enc.PreciseLen(s[i:])
		if n <= 0 {
			continue
		}
		result, first := turnAlnum(s[i:i+n], enc)
		if result == turned {
			return s
		}
		if gap = result == skipped; !gap {
			carry, carryAt = first, i
		}
	}
	if carryAt >= 0 {
		return slices.Insert(s, carryAt, carry...)
	}
	carry, _ = enc.Append(nil, 1)
	carryAt = 0
	for i := enc.PrevChar(s, len(s)); i >= 0; i = enc.PrevChar(s, i) {
		n := enc.PreciseLen(s[i:])
		if n <= 0 {
			continue
		}
		if turn(s[i:i+n], enc, 1) == turned {
			return s
		}
		if enc.PreciseLen(s[i:i+n]) != n {
			turn(s[i:i+n], enc, 1)
		}
		carryAt = i
	}
	return slices.Insert(s, carryAt, carry...)
}

func classify(char []byte, enc charset.Encoding) class {
	c, n := enc.Decode(char)
	switch r := rune(c); {
	case n <= 0:
	case c >= 0x80 && !enc.Unicode() && enc != charset.ISO8859_1:
		if n > 1 {
			return letter
		}
	case unicode.IsDigit(r):
		return digit
	case unicode.IsLetter(r) || c >= 0x80 && unicode.In(r, unicode.Nl, unicode.Other_Alphabetic):
		return letter
	}
	return other
}

// turnAlnum advances a letter or digit within its run of such characters. When
// it wraps, it also returns what a new wheel to its left would show.
func turnAlnum(char []byte, enc charset.Encoding) (outcome, []byte) {
	kind := classify(char, enc)
	if kind == other {
		return skipped, nil
	}
	var buffer [6]byte
	probe := append(buffer[:0], char...)
	for range 2 { // a run may have holes of one character
		if turn(probe, enc, 1) == turned && classify(probe, enc) == kind {
			copy(char, probe)
			return turned, nil
		}
	}
	copy(probe, char)
	run := 1
	for ; turn(probe, enc, -1) == turned && classify(probe, enc) == kind; run++ {
		copy(char, probe)
	}
	if run == 1 {
		return skipped, nil
	}
	carry := bytes.Clone(char)
	if kind == digit {
		turn(carry, enc, 1)
	}
	return wrapped, carry
}

// turn moves to the neighbouring valid character of the same length.
func turn(char []byte, enc charset.Encoding, direction int) outcome {
	if enc.MinLen() > 1 {
		c, _ := enc.Decode(char)
		next, ok := enc.Append(nil, c+uint32(direction))
		if !ok || len(next) != len(char) {
			return wrapped
		}
		copy(char, next)
		return turned
	}
	end := byte(0xff)
	if direction < 0 {
		end = 0
	}
	for {
		i := len(char) - 1
		for ; i >= 0 && char[i] == end; i-- {
			char[i] = ^end
		}
		if i < 0 {
			return wrapped
		}
		char[i] += byte(direction)
		if enc.PreciseLen(char) == len(char) {
			return turned
		}
		// Pass over all that begin with the same unusable bytes.
		good := 1
		for good < len(char) && enc.PreciseLen(char[:good]) < 0 {
			good++
		}
		for i := good; i < len(char); i++ {
			char[i] = end
		}
	}
}
