package zlib

import (
	"math/bits"
	"slices"
	"sync"
)

// A blockWriter writes tokens as whichever of a stored, a fixed and a dynamic block is shortest.
type blockWriter struct {
	tokens  []match // with no distance, the length is a literal byte
	out     []byte
	pending uint64
	count   int // of pending bits

	dataType int // as the first block suggests
}

// The types of data.
const (
	binaryData = iota
	textData
	unknownData
)

// guessType takes data for text if it has a printable byte, and no control that text never has.
func guessType(counts []int) int {
	guess := binaryData
	for c, n := range counts[:256] {
		switch {
		case n == 0:
		case c >= 32 || c == '\t' || c == '\n' || c == '\r':
			guess = textData
		case c < 7 || c > 13 && c != 26 && c != 27:
			return binaryData
		}
	}
	return guess
}

func (w *blockWriter) put(value, size int) {
	w.pending |= uint64(value&(1<<size-1)) << w.count
	for w.count += size; w.count >= 8; w.count -= 8 {
		w.out, w.pending = append(w.out, byte(w.pending)), w.pending>>8
	}
}

func (w *blockWriter) align() { w.put(0, -w.count&7) }

func (w *blockWriter) header(kind int, last bool) {
	kind <<= 1
	if last {
		kind++
	}
	w.put(kind, 3)
}

func (w *blockWriter) stored(text []byte, last bool) {
	for first := true; first || len(text) > 0; first = false {
		n := min(len(text), maxStored)
		w.header(0, last && n == len(text))
		w.align()
		w.put(n|^n<<16, 32)
		w.out, text = append(w.out, text[:n]...), text[n:]
	}
}

// A symbol is a letter of one of the alphabets, with the bits that follow its code.
type symbol struct{ letter, extra, size int }

// bucket finds the letter for n, where each 1<<group letters cover twice the range of those before.
func bucket(n, group int) symbol {
	size := max(bits.Len(uint(n))-group-1, 0)
	return symbol{size<<group + n>>size, n, size}
}

func (m match) symbols() (length, distance symbol) {
	length = bucket(m.length-minMatch, 2)
	if m.length == maxMatch {
		length = symbol{letter: 28}
	}
	length.letter += 257
	return length, bucket(m.distance-1, 1)
}

// A code is the length of each letter's bits.
type code []int

func (c code) cost(counts []int) (total int) {
	for letter, size := range c[:min(len(c), len(counts))] {
		total += size * counts[letter]
	}
	return total
}

// words returns each letter's bits, in the order that they are written.
func (c code) words() []uint16 {
	var next [17]int
	for _, size := range c {
		next[size+1]++
	}
	next[1] = 0
	for size := 2; size < 16; size++ {
		next[size] = (next[size-1] + next[size]) << 1
	}
	words := make([]uint16, len(c))
	for letter, size := range c {
		if size > 0 {
			words[letter] = bits.Reverse16(uint16(next[size])) >> (16 - size)
			next[size]++
		}
	}
	return words
}

func (c code) writer(w *blockWriter) func(symbol) {
	words := c.words()
	return func(s symbol) { w.put(int(words[s.letter])|s.extra<<c[s.letter], c[s.letter]+s.size) }
}

// fixedCode returns the codes of letters and distances that a block may use without spelling them.
var fixedCode = sync.OnceValues(func() (code, code) {
	letters := slices.Concat(slices.Repeat(code{8}, 144), slices.Repeat(code{9}, 112), slices.Repeat(code{7}, 24), slices.Repeat(code{8}, 8))
	return letters, slices.Repeat(code{5}, 32)
})

// lengthOrder is the order in which a block gives the code of code lengths.
var lengthOrder = [...]int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}

// runs spells the code in the alphabet of code lengths.
func (c code) runs() (all []symbol) {
	for i, previous := 0, -1; i < len(c); {
		size, n := c[i], 1
		for i+n < len(c) && c[i+n] == size && n < 138 {
			n++
		}
		switch {
		case size == 0 && n > 10:
			all = append(all, symbol{18, n - 11, 7})
		case size == 0 && n > 2:
			all = append(all, symbol{17, n - 3, 3})
		case size == previous && n > 2:
			n = min(n, 6)
			all = append(all, symbol{16, n - 3, 2})
		default:
			all, n = append(all, symbol{letter: size}), 1
		}
		i, previous = i+n, size
	}
	return all
}

// huffman returns a code of at least two letters, none longer than limit. Of equal weights, the shallower tree goes first.
func huffman(counts []int, limit int) code {
	type node struct{ weight, depth, parent, size int }
	var room [2 * 286]node
	nodes, heap, last := room[:len(counts)], make([]int, 1, 287), -1
	for letter, n := range counts {
		nodes[letter].weight = n
		if n > 0 {
			heap, last = append(heap, letter), letter
		}
	}
	for len(heap) < 3 {
		filler := 0
		if last < 2 {
			last++
			filler = last
		}
		nodes[filler].weight, heap = 1, append(heap, filler)
	}
	before := func(i, j int) bool {
		a, b := &nodes[heap[i]], &nodes[heap[j]]
		return a.weight < b.weight || a.weight == b.weight && a.depth <= b.depth
	}
	sink := func(i int) {
		for child := 2 * i; child < len(heap); i, child = child, 2*child {
			if child+1 < len(heap) && before(child+1, child) {
				child++
			}
			if before(i, child) {
				return
			}
			heap[i], heap[child] = heap[child], heap[i]
		}
	}
	for i := len(heap) / 2; i > 0; i-- {
		sink(i)
	}
	merged := make([]int, 0, 2*286) // rarest first
	for len(heap) > 2 {
		a := heap[1]
		heap[1], heap = heap[len(heap)-1], heap[:len(heap)-1]
		sink(1)
		b := heap[1]
		merged, nodes[a].parent, nodes[b].parent, heap[1] = append(merged, a, b), len(nodes), len(nodes), len(nodes)
		nodes = append(nodes, node{weight: nodes[a].weight + nodes[b].weight, depth: max(nodes[a].depth, nodes[b].depth) + 1})
		sink(1)
	}
	lengths, perSize, excess := make(code, last+1), [16]int{}, -1<<limit
	for _, i := range slices.Backward(merged) {
		nodes[i].size = min(nodes[nodes[i].parent].size+1, limit)
		if i <= last {
			lengths[i] = nodes[i].size
			perSize[lengths[i]]++
			excess += 1 << (limit - lengths[i])
		}
	}
	if excess == 0 {
		return lengths
	}
	// Cutting to the limit has overfilled the code. Push leaves down until it fits, and deal the lengths again.
	for ; excess > 0; excess-- {
		size := limit - 1
		for perSize[size] == 0 {
			size--
		}
		perSize[size]--
		perSize[size+1] += 2
		perSize[limit]--
	}
	for _, i := range merged {
		if i <= last {
			for perSize[limit] == 0 {
				limit--
			}
			lengths[i] = limit
			perSize[limit]--
		}
	}
	return lengths
}

func (w *blockWriter) block(text []byte, last, fixedOnly bool) {
	letters, distances, runCounts, extra := make([]int, 286), make([]int, 30), make([]int, 19), 0
	letters[256] = 1
	for _, token := range w.tokens {
		if token.distance == 0 {
			letters[token.length]++
			continue
		}
		length, distance := token.symbols()
		letters[length.letter]++
		distances[distance.letter]++
		extra += length.size + distance.size
	}
	if w.dataType == unknownData {
		w.dataType = guessType(letters)
	}
	letterCode, distanceCode := huffman(letters, 15), huffman(distances, 15)
	runs, dynamic := append(letterCode.runs(), distanceCode.runs()...), 14
	for _, run := range runs {
		runCounts[run.letter]++
		dynamic += run.size
	}
	runCode, order := append(huffman(runCounts, 7), make(code, 19)...), lengthOrder[:]
	for len(order) > 4 && runCode[order[len(order)-1]] == 0 {
		order = order[:len(order)-1]
	}
	fixedLetters, fixedDistances := fixedCode()
	dynamic = (dynamic + 3*len(order) + runCode.cost(runCounts) + letterCode.cost(letters) + distanceCode.cost(distances) + extra + 10) / 8
	fixed := (fixedLetters.cost(letters) + fixedDistances.cost(distances) + extra + 10) / 8
	if fixedOnly {
		dynamic = fixed
	}
	tokens := w.tokens
	w.tokens = w.tokens[:0]
	switch {
	case len(text)+4 <= min(fixed, dynamic):
		w.stored(text, last)
		return
	case fixed <= dynamic:
		w.header(1, last)
		letterCode, distanceCode = fixedLetters, fixedDistances
	default:
		w.header(2, last)
		w.put((len(letterCode)-257)|(len(distanceCode)-1)<<5|(len(order)-4)<<10, 14)
		for _, letter := range order {
			w.put(runCode[letter], 3)
		}
		putRun := runCode.writer(w)
		for _, run := range runs {
			putRun(run)
		}
	}
	putLetter, putDistance := letterCode.writer(w), distanceCode.writer(w)
	for _, token := range tokens {
		if token.distance == 0 {
			putLetter(symbol{letter: token.length})
			continue
		}
		length, distance := token.symbols()
		putLetter(length)
		putDistance(distance)
	}
	putLetter(symbol{letter: 256})
}
