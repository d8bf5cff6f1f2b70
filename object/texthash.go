package object

import (
	"encoding/binary"
	"hash/maphash"
	"math/rand/v2"
)

// ShortText is the length of the longest String whose hash native code can compute too.
const ShortText = 64

// The seeds are secret, so that nobody can choose keys that collide.
var (
	longSeed = maphash.MakeSeed()
	// TextSeeds are those of short Strings. They never change.
	TextSeeds = [2]uint64{rand.Uint64() | 1, rand.Uint64()}
)

// Hash hashes the string's contents. A short one is read as pairs of words, of which the last may overlap.
func (s *String) Hash() uint64 {
	b, n := s.b, len(s.b)
	hash, word := TextSeeds[1]+uint64(n)*TextSeeds[0], binary.LittleEndian
	var x, y uint64
	switch {
	case n > ShortText:
		return maphash.Bytes(longSeed, b)
	case n >= 8:
		for at := 0; at+16 < n; at += 16 {
			hash = MixHash(word.Uint64(b[at:])^TextSeeds[0], word.Uint64(b[at+8:])^hash)
		}
		x, y = word.Uint64(b[max(n-16, 0):]), word.Uint64(b[n-8:])
	case n >= 4:
		x, y = uint64(word.Uint32(b)), uint64(word.Uint32(b[n-4:]))
	case n > 0:
		x, y = uint64(b[0])<<8|uint64(b[n/2]), uint64(b[n-1])
	}
	return MixHash(x^TextSeeds[0], y^hash)
}
