package zlib

import (
	"bytes"
	"compress/flate"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomText(r *rand.Rand) (text []byte) {
	for size := r.IntN(1 << r.IntN(18)); len(text) < size; {
		if len(text) > 0 && r.IntN(3) == 0 {
			from := r.IntN(len(text))
			text = append(text, text[from:min(len(text), from+r.IntN(400))]...)
		}
		text = append(text, byte(r.IntN(1<<r.IntN(9))))
	}
	return text
}

// inflateInPieces feeds packed at a random pace.
func inflateInPieces(r *rand.Rand, packed []byte) ([]byte, error) {
	var f inflater
	for {
		ended, err := f.inflate(len(f.out) + 1 + r.IntN(5000))
		switch {
		case err == errStarved && len(f.in) < len(packed):
			f.in = packed[:min(len(packed), len(f.in)+1+r.IntN(1<<r.IntN(12)))]
		case ended || err != nil:
			return f.out, err
		}
	}
}

// Go's own inflater is the judge, of sound streams and of damaged ones.
func TestAgreesWithFlate(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for round := range 200 {
		text := randomText(r)
		d := newDeflater(method{r.IntN(10), r.IntN(5)}, 9+r.IntN(7), 1+r.IntN(9))
		for piece := range slices.Chunk(text, 1+r.IntN(len(text)+1)) {
			d.write(piece, []int{noFlush, noFlush, partialFlush, syncFlush, fullFlush, blockFlush}[r.IntN(6)])
			if r.IntN(3) == 0 {
				d.tune(method{r.IntN(10), r.IntN(5)})
			}
		}
		d.write(nil, finish)
		for damage := range 4 {
			want, refused := io.ReadAll(flate.NewReader(bytes.NewReader(d.out)))
			got, err := inflateInPieces(r, d.out)
			if damage == 0 && !bytes.Equal(want, text) || (err == nil) != (refused == nil) || err == nil && !bytes.Equal(got, want) {
				t.Fatalf("round %d, damage %d: %d bytes (%v), and flate has %d (%v) of %d", round, damage, len(got), err, len(want), refused, len(text))
			}
			d.out[r.IntN(len(d.out))] ^= 1 << r.IntN(8)
		}
	}
}
