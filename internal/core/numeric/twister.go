package numeric

import (
	"encoding/binary"
	"math/big"
	"slices"

	"github.com/garv-vm/garv/object"
)

// twister is the Mersenne Twister MT19937 of Matsumoto and Nishimura.
type twister struct {
	state [twisterSize]uint32
	next  int // the index of the word to give next
}

const twisterSize = 624

func (g *twister) fill(seed uint32) {
	for i := range g.state {
		g.state[i] = seed
		seed = 1812433253*(seed^seed>>30) + uint32(i+1)
	}
	g.next = twisterSize
}

// seed starts the sequence for key, whose lowest word comes first.
func (g *twister) seed(key []uint32) {
	switch last := len(key) - 1; {
	case last == 0:
		g.fill(key[0])
		return
	case key[last] == 1: // CRuby puts this word before a generated key's leading zeros
		key = key[:last]
	}
	g.fill(19650218)
	i := 1
	stir := func(factor, addend uint32) {
		before := g.state[i-1]
		g.state[i] = (g.state[i] ^ (before^before>>30)*factor) + addend
		if i++; i == twisterSize {
			g.state[0], i = g.state[i-1], 1
		}
	}
	for k := range max(twisterSize, len(key)) {
		j := k % len(key)
		stir(1664525, key[j]+uint32(j))
	}
	for range twisterSize - 1 {
		stir(1566083941, -uint32(i))
	}
	g.state[0] = 1 << 31
}

func (g *twister) twist() {
	for i := range g.state {
		y := g.state[i]&(1<<31) | g.state[(i+1)%twisterSize]&(1<<31-1)
		g.state[i] = g.state[(i+397)%twisterSize] ^ y>>1 ^ y&1*0x9908b0df
	}
	g.next = 0
}

func (g *twister) word() uint32 {
	if g.next == twisterSize {
		g.twist()
	}
	y := g.state[g.next]
	g.next++
	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

// toWords returns the magnitude of n in at least one word, the lowest first.
func toWords(n Value) []uint32 {
	words := make([]uint32, max(1, (magnitudeBits(n)+31)/32))
	bytes := n.Big().FillBytes(make([]byte, 4*len(words)))
	for i := range words {
		words[i] = binary.BigEndian.Uint32(bytes[len(bytes)-4*(i+1):])
	}
	return words
}

func fromWords(words []uint32) Value {
	bytes := make([]byte, 0, 4*len(words))
	for _, word := range slices.Backward(words) {
		bytes = binary.BigEndian.AppendUint32(bytes, word)
	}
	return object.BigInt(new(big.Int).SetBytes(bytes))
}
