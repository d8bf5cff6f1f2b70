package zlib

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"sync"
)

// A deflater finds repeats in its input, and has a blockWriter spell them.
type deflater struct {
	blockWriter
	method
	windowBits, memory int

	chains    *chains // nil until needed, and after the end
	window    []byte  // the input from position base on
	base, pos int
	start     int   // where the open block began
	floor     int   // no match starts at or below this
	hashed    int   // positions below this are in the chains or were passed over
	held      match // a match at pos-1, held back in case a longer one follows
	holding   bool
}

type method struct{ level, strategy int }

// The strategies.
const (
	filtered = 1 + iota
	huffmanOnly
	runsOnly
	fixedCodes
)

// The ways to flush.
const (
	noFlush = iota
	partialFlush
	syncFlush
	fullFlush
	finish
	blockFlush
)

// chains lead from three bytes to the positions where they were seen. Clearing
// them would cost more than a short text does. So they are passed on as they
// are, and each stream numbers its positions from where the last one stopped.
type chains struct {
	head    [1 << 16]int // the latest position for each hash
	earlier [1 << 15]int // the position before, by position
	used    int
}

var spareChains = sync.Pool{New: func() any { return new(chains) }}

type match struct{ length, distance int }

const (
	minMatch, maxMatch = 3, 258
	lookahead          = maxMatch + minMatch + 1
	maxStored          = 0xffff
)

// efforts says by level which match is good, which too long to improve on, which ends the search, and how many to try.
var efforts = [10]struct{ good, lazy, nice, tries int }{
	{}, {4, 4, 8, 4}, {4, 5, 16, 8}, {4, 6, 32, 32}, {4, 4, 16, 16},
	{8, 16, 32, 32}, {8, 16, 128, 128}, {8, 32, 128, 256}, {32, 128, 258, 1024}, {32, 258, 258, 4096},
}

func newDeflater(m method, windowBits, memory int) deflater {
	return deflater{blockWriter: blockWriter{dataType: unknownData}, method: m, windowBits: windowBits, memory: memory}
}

func (d *deflater) takeChains() {
	if d.chains == nil {
		d.chains = spareChains.Get().(*chains)
		at := d.chains.used
		d.base, d.pos, d.start, d.floor, d.hashed = at, at, at, at, at
	}
}

func (d *deflater) giveUpChains() {
	d.chains.used = d.end()
	spareChains.Put(d.chains)
	d.chains, d.window, d.tokens = nil, nil, nil
}

func (d *deflater) clone() deflater {
	twin := *d
	twin.window, twin.tokens, twin.out = slices.Clone(d.window), slices.Clone(d.tokens), slices.Clone(d.out)
	if d.chains != nil {
		twin.chains = new(*d.chains)
	}
	return twin
}

func (d *deflater) end() int { return d.base + len(d.window) }

func (d *deflater) hashThrough(pos int) {
	hashBits := d.memory + 7
	shift, mask, ring := uint(hashBits+2)/3&7, 1<<hashBits-1, 1<<d.windowBits-1
	for last := min(pos, d.end()-minMatch); d.hashed <= last; d.hashed++ {
		b := d.window[d.hashed-d.base:]
		head := &d.chains.head[((int(b[0])<<shift^int(b[1]))<<shift^int(b[2]))&mask]
		d.chains.earlier[d.hashed&ring], *head = *head, d.hashed
	}
}

// ahead is the text that a match at pos may cover.
func (d *deflater) ahead() []byte {
	return d.window[d.pos-d.base : min(d.pos-d.base+maxMatch, len(d.window))]
}

// search returns the best match at pos that is longer than known.
func (d *deflater) search(known int) (best match) {
	effort, text, ring := efforts[d.level], d.ahead(), 1<<d.windowBits-1
	if known >= effort.good {
		effort.tries /= 4
	}
	known = max(known, minMatch-1)
	farthest := d.pos - (ring + 1 - lookahead)
	at, floor := d.chains.earlier[d.pos&ring], max(d.floor, farthest)
	if at == farthest { // zlib allows that only of the first candidate
		floor = max(d.floor, farthest-1)
	}
	for ; known < len(text) && at > floor && effort.tries > 0; at = d.chains.earlier[at&ring] {
		effort.tries--
		candidate := d.window[at-d.base:]
		if candidate[known] != text[known] {
			continue
		}
		if n := commonPrefix(text, candidate); n > known {
			known, best = n, match{n, d.pos - at}
			if n >= effort.nice {
				break
			}
		}
	}
	return best
}

// commonPrefix counts the bytes that text shares with other, which is at least as long.
func commonPrefix(text, other []byte) (n int) {
	for ; n+8 <= len(text); n += 8 {
		if differs := binary.LittleEndian.Uint64(text[n:]) ^ binary.LittleEndian.Uint64(other[n:]); differs != 0 {
			return n + bits.TrailingZeros64(differs)/8
		}
	}
	for n < len(text) && text[n] == other[n] {
		n++
	}
	return n
}

func (d *deflater) literal(pos int) {
	d.tokens = append(d.tokens, match{length: int(d.window[pos-d.base])})
}

// take goes past m, or past one literal if m is too short.
func (d *deflater) take(m match) {
	if m.length < minMatch {
		d.literal(d.pos)
		d.pos++
		return
	}
	d.tokens, d.pos = append(d.tokens, m), d.pos+m.length
}

// plainStep serves the strategies that look back one byte at most.
func (d *deflater) plainStep() {
	var m match
	if d.strategy == runsOnly && d.pos > d.floor {
		m = match{commonPrefix(d.ahead(), d.window[d.pos-1-d.base:]), 1}
	}
	d.take(m)
	d.hashed = d.pos
}

func (d *deflater) greedyStep() {
	d.hashThrough(d.pos)
	m := d.search(0)
	d.take(m)
	if m.length > efforts[d.level].lazy || m.length > 0 && d.end()-d.pos < minMatch {
		d.hashed = d.pos
	}
}

func (d *deflater) lazyStep() {
	d.hashThrough(d.pos)
	var m match
	if d.held.length < efforts[d.level].lazy {
		m = d.search(d.held.length)
	}
	if m.length == minMatch && m.distance > 4096 || m.length <= 5 && d.strategy == filtered {
		m = match{}
	}
	if d.held.length > 0 && m.length == 0 {
		d.tokens, d.pos = append(d.tokens, d.held), d.pos-1+d.held.length
		d.held, d.holding = match{}, false
		return
	}
	if d.holding {
		d.literal(d.pos - 1)
	}
	d.held, d.holding, d.pos = m, true, d.pos+1
}

func (d *deflater) closeBlock(last bool) {
	end := d.pos
	if d.holding {
		end--
	}
	text := d.window[d.start-d.base : end-d.base]
	if d.level == 0 {
		d.stored(text, last)
	} else {
		d.block(text, last, d.strategy == fixedCodes)
	}
	d.start = end
}

// advance turns the input into tokens and blocks: all of it, or as far as no later input could change the choice.
func (d *deflater) advance(all bool) {
	if d.level == 0 {
		for d.end()-d.start > maxStored {
			d.pos = d.start + maxStored
			d.closeBlock(false)
		}
		d.pos, d.hashed = d.end(), d.end()
		return
	}
	for d.pos+lookahead <= d.end() || all && d.pos < d.end() {
		switch {
		case d.strategy == huffmanOnly || d.strategy == runsOnly:
			d.plainStep()
		case d.level < 4:
			d.greedyStep()
		default:
			d.lazyStep()
		}
		if len(d.tokens) == 1<<(d.memory+6)-1 {
			d.closeBlock(false)
		}
	}
}

func (d *deflater) write(input []byte, flush int) {
	d.takeChains()
	d.window = append(d.window, input...)
	d.advance(flush != noFlush)
	if flush != noFlush {
		d.flush(flush)
	}
	if flush == finish {
		d.giveUpChains()
	} else if spent := min(d.start, d.hashed, d.pos-1<<d.windowBits) - d.base; spent > 0 {
		d.window, d.base = d.window[spent:], d.base+spent
	}
}

func (d *deflater) flush(mode int) {
	if d.holding {
		d.literal(d.pos - 1)
	}
	d.held, d.holding = match{}, false
	d.hashed = min(d.hashed, max(d.pos-(minMatch-1), d.floor)) // the last two bytes are hashed when more come
	if mode == finish || d.pos > d.start {
		d.closeBlock(mode == finish)
	}
	switch mode {
	case finish:
		d.align()
	case partialFlush: // an empty block with the fixed codes
		d.header(1, false)
		d.put(0, 7)
	case syncFlush:
		d.stored(nil, false)
	case fullFlush:
		d.stored(nil, false)
		d.floor, d.hashed = d.pos, d.pos
	}
}

// prime has text precede the input, for matches to refer to.
func (d *deflater) prime(text []byte) {
	d.takeChains()
	d.window = append(d.window, text[max(0, len(text)-1<<d.windowBits):]...)
	d.pos, d.start = d.end(), d.end()
}

// tune changes the method. If that changes the kind of search, what has come so far ends a block.
func (d *deflater) tune(m method) {
	sameSearch := m.strategy == d.strategy && (m.level == 0) == (d.level == 0) && (m.level < 4) == (d.level < 4)
	if !sameSearch && d.chains != nil {
		d.write(nil, blockFlush)
	}
	d.method = m
}
