package zlib

// A deflater writes RFC 1951. Go's compress/flate would do, but scripts compare
// sizes and checksums of compressed data, so this one makes zlib's choices.
type deflater struct {
	blockWriter
	level     int
	window    []byte // the input from position base on
	base, pos int
	start     int          // where the open block began
	head      [1 << 15]int // the latest position for each hash of three bytes; zero for none
	earlier   [1 << 15]int // the position before, by position
	hashed    int          // positions below this are in the chains or were passed over
	held      match        // a match at pos-1, held back in case a longer one follows
	holding   bool
}

type match struct{ length, distance int }

const (
	minMatch, maxMatch = 3, 258
	lookahead          = maxMatch + minMatch + 1
	maxDistance        = 1<<15 - lookahead
	maxTokens          = 1<<14 - 1
)

// efforts says by level which match is good, which too long to improve on, which ends the search, and how many to try.
var efforts = [10]struct{ good, lazy, nice, tries int }{
	{}, {4, 4, 8, 4}, {4, 5, 16, 8}, {4, 6, 32, 32}, {4, 4, 16, 16},
	{8, 16, 32, 32}, {8, 16, 128, 128}, {8, 32, 128, 256}, {32, 128, 258, 1024}, {32, 258, 258, 4096},
}

func (d *deflater) end() int { return d.base + len(d.window) }

func (d *deflater) hashThrough(pos int) {
	for ; d.hashed <= pos && d.hashed+minMatch <= d.end(); d.hashed++ {
		b := d.window[d.hashed-d.base:]
		h := (int(b[0])<<10 ^ int(b[1])<<5 ^ int(b[2])) & (1<<15 - 1)
		d.earlier[d.hashed&(1<<15-1)], d.head[h] = d.head[h], d.hashed
	}
}

// search returns the best match at pos that is longer than known.
func (d *deflater) search(known int) (best match) {
	effort, text := efforts[d.level], d.window[d.pos-d.base:min(d.pos-d.base+maxMatch, len(d.window))]
	if known >= effort.good {
		effort.tries /= 4
	}
	known = max(known, minMatch-1)
	for at := d.earlier[d.pos&(1<<15-1)]; known < len(text) && at > 0 && d.pos-at <= maxDistance && effort.tries > 0; at = d.earlier[at&(1<<15-1)] {
		effort.tries--
		candidate, n := d.window[at-d.base:], 0
		if candidate[known] != text[known] {
			continue
		}
		for n < len(text) && candidate[n] == text[n] {
			n++
		}
		if n > known {
			if known, best = n, (match{n, d.pos - at}); n >= effort.nice {
				break
			}
		}
	}
	return best
}

func (d *deflater) literal(pos int) {
	d.tokens = append(d.tokens, match{length: int(d.window[pos-d.base])})
}

func (d *deflater) greedyStep() {
	m := d.search(0)
	if m.length == 0 {
		d.literal(d.pos)
		d.pos++
		return
	}
	if d.tokens, d.pos = append(d.tokens, m), d.pos+m.length; m.length > efforts[d.level].lazy {
		d.hashed = d.pos
	}
}

func (d *deflater) lazyStep() {
	var m match
	if d.held.length < efforts[d.level].lazy {
		if m = d.search(d.held.length); m.length == minMatch && m.distance > 4096 {
			m = match{}
		}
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
	d.block(d.window[d.start-d.base:end-d.base], last, d.level == 0)
	d.start = end
}

// write compresses input. With flush, all of it comes out; with last, the stream ends too.
func (d *deflater) write(input []byte, flush, last bool) {
	d.window = append(d.window, input...)
	for d.level > 0 && (d.pos+lookahead <= d.end() || flush && d.pos < d.end()) {
		if d.hashThrough(d.pos); d.level < 4 {
			d.greedyStep()
		} else {
			d.lazyStep()
		}
		if len(d.tokens) == maxTokens {
			d.closeBlock(false)
		}
	}
	if flush {
		if d.holding {
			d.literal(d.pos - 1)
		}
		if d.pos, d.held, d.holding = d.end(), (match{}), false; last || d.pos > d.start {
			d.closeBlock(last)
		}
		if !last {
			d.stored(nil, false)
		}
		d.align()
	}
	if spent := min(d.start, d.hashed, d.pos-1<<15) - d.base; spent > 0 {
		d.window, d.base = d.window[spent:], d.base+spent
	}
}
