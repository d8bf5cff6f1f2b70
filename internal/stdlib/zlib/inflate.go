package zlib

import (
	"encoding/binary"
	"sync"
)

// An inflater reads the blocks of RFC 1951 from input that comes in pieces.
// Each step is whole or not taken: one that runs out of input leaves the
// position where it was, and is tried again when more has come.
type inflater struct {
	in  []byte
	at  int    // the position in in, in bits
	out []byte // earlier output for matches to copy, and then the new

	inBlock, last      bool
	storedLeft         int // in a block with no codes
	letters, distances *table
}

// A fault is what is wrong with the input, in zlib's words.
type fault string

func (f fault) Error() string { return string(f) }

const errStarved = fault("more input is needed")

// peek returns the next 57 bits or more, with zeros after the end of the input.
func (f *inflater) peek(at int) uint64 {
	rest := f.in[min(at>>3, len(f.in)):]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	return binary.LittleEndian.Uint64(rest) >> (at & 7)
}

func (f *inflater) bits(n int) int {
	value := int(f.peek(f.at)) & (1<<n - 1)
	f.at += n
	return value
}

func (f *inflater) overrun() bool { return f.at > 8*len(f.in) }

func (f *inflater) align() { f.at = (f.at + 7) &^ 7 }

// A table finds the letter that some bits begin with.
type table struct {
	quick  [1 << quickBits]uint16 // letter<<4 | size, or zero for a longer code
	counts [16]int                // of the codes of each size
	sorted []uint16               // the letters in the order of their codes
}

const quickBits = 10

// newTable returns nil unless c uses up all bit patterns. Only a code of one bit or none may be sparse.
func newTable(c code, sparse bool) *table {
	t := &table{sorted: make([]uint16, len(c))}
	for _, size := range c {
		t.counts[size]++
	}
	var offsets [17]int
	free := 1
	for size := 1; size < 16; size++ {
		free = 2*free - t.counts[size]
		offsets[size+1] = offsets[size] + t.counts[size]
	}
	if free < 0 || free > 0 && (!sparse || offsets[16] != t.counts[1]) {
		return nil
	}
	for letter, word := range c.words() {
		size := c[letter]
		if size == 0 {
			continue
		}
		t.sorted[offsets[size]] = uint16(letter)
		offsets[size]++
		for i := int(word); size <= quickBits && i < len(t.quick); i += 1 << size {
			t.quick[i] = uint16(letter<<4 | size)
		}
	}
	return t
}

const noLetter = 1 << 10

func (t *table) find(input uint64) (letter, size int) {
	if entry := t.quick[input&(1<<quickBits-1)]; entry != 0 {
		return int(entry >> 4), int(entry & 15)
	}
	return t.findLong(input)
}

func (t *table) findLong(input uint64) (letter, size int) {
	rank, shorter := 0, 0 // rank counts from the first code of each size
	for size = 1; size < 16; size++ {
		rank, input = rank<<1|int(input&1), input>>1
		if rank < t.counts[size] {
			return int(t.sorted[shorter+rank]), size
		}
		rank, shorter = rank-t.counts[size], shorter+t.counts[size]
	}
	return noLetter, 1
}

var fixedTables = sync.OnceValues(func() (*table, *table) {
	letters, distances := fixedCode()
	return newTable(letters, false), newTable(distances, false)
})

// inflate goes on until out has reached size, and reports whether the last block ended first.
func (f *inflater) inflate(size int) (ended bool, err error) {
	for err == nil && (f.inBlock || !f.last) {
		switch {
		case !f.inBlock:
			err = f.openBlock()
		case len(f.out) >= size:
			return false, nil
		case f.letters == nil:
			err = f.copyStored(size)
		default:
			err = f.decode(size)
		}
	}
	return err == nil, err
}

func (f *inflater) openBlock() (err error) {
	start := f.at
	last := f.bits(1) == 1
	switch f.bits(2) {
	case 0:
		f.align()
		f.letters, f.storedLeft = nil, f.bits(16)
		if f.bits(16) != f.storedLeft^0xffff {
			err = fault("invalid stored block lengths")
		}
	case 1:
		f.letters, f.distances = fixedTables()
	case 2:
		err = f.readTables()
	default:
		err = fault("invalid block type")
	}
	if f.overrun() { // any fault may be due to the padding
		f.at = start
		return errStarved
	}
	f.inBlock, f.last = true, last
	return err
}

func (f *inflater) readTables() error {
	letters, distances, given := f.bits(5)+257, f.bits(5)+1, f.bits(4)+4
	if letters > 286 || distances > 30 {
		return fault("too many length or distance symbols")
	}
	runCode := make(code, len(lengthOrder))
	for _, letter := range lengthOrder[:given] {
		runCode[letter] = f.bits(3)
	}
	runs := newTable(runCode, false)
	if runs == nil {
		return fault("invalid code lengths set")
	}
	sizes := make(code, 0, 512)
	for len(sizes) < letters+distances {
		letter, size := runs.find(f.peek(f.at))
		f.at += size
		value, count := letter, 1
		switch letter {
		case 16:
			count = 3 + f.bits(2)
			if len(sizes) == 0 {
				return fault("invalid bit length repeat")
			}
			value = sizes[len(sizes)-1]
		case 17:
			value, count = 0, 3+f.bits(3)
		case 18:
			value, count = 0, 11+f.bits(7)
		}
		for range count {
			sizes = append(sizes, value)
		}
	}
	f.letters, f.distances = newTable(sizes[:letters], true), newTable(sizes[letters:], true)
	switch {
	case len(sizes) > letters+distances:
		return fault("invalid bit length repeat")
	case sizes[endOfBlock] == 0:
		return fault("invalid code -- missing end-of-block")
	case f.letters == nil:
		return fault("invalid literal/lengths set")
	case f.distances == nil:
		return fault("invalid distances set")
	}
	return nil
}

const endOfBlock = 256

func (f *inflater) copyStored(size int) error {
	text := f.in[f.at/8:]
	text = text[:min(len(text), f.storedLeft, size-len(f.out))]
	f.out, f.at, f.storedLeft = append(f.out, text...), f.at+8*len(text), f.storedLeft-len(text)
	f.inBlock = f.storedLeft > 0
	if f.inBlock && len(text) == 0 {
		return errStarved
	}
	return nil
}

// unbucket is the inverse of bucket: the number that a letter and the bits after it stand for.
func unbucket(letter, group int, input uint64) (n, extra int) {
	extra = max(letter>>group-1, 0)
	return (letter-extra<<group)<<extra | int(input)&(1<<extra-1), extra
}

// decode reads literals and matches. One peek holds the 48 bits of the longest match.
func (f *inflater) decode(size int) error {
	for limit := 8 * len(f.in); len(f.out) < size; {
		input := f.peek(f.at)
		letter, used := f.letters.find(input)
		switch {
		case f.at+used > limit:
			return errStarved
		case letter < endOfBlock:
			f.out, f.at = append(f.out, byte(letter)), f.at+used
			continue
		case letter == endOfBlock:
			f.inBlock, f.at = false, f.at+used
			return nil
		case letter > 285:
			return fault("invalid literal/length code")
		}
		length, extra := maxMatch-minMatch, 0
		if letter < 285 {
			length, extra = unbucket(letter-257, 2, input>>used)
		}
		used += extra
		letter, extra = f.distances.find(input >> used)
		used += extra
		if letter > 29 && f.at+used <= limit {
			return fault("invalid distance code")
		}
		distance, extra := unbucket(min(letter, 29), 1, input>>used)
		from := len(f.out) - distance - 1
		switch {
		case f.at+used+extra > limit:
			return errStarved
		case from < 0:
			return fault("invalid distance too far back")
		}
		f.at += used + extra
		for length += minMatch; length > 0; { // a match may overlap its own output
			n := min(length, len(f.out)-from)
			f.out, length = append(f.out, f.out[from:from+n]...), length-n
		}
	}
	return nil
}
