// Package profile samples a running VM's Ruby backtraces, and writes them in the format of pprof.
package profile

import (
	"cmp"
	"compress/gzip"
	"encoding/binary"
	"io"
	"strings"
	"time"

	"github.com/garv-vm/garv/vm"
)

const (
	period   = 2 * time.Millisecond
	maxDepth = 256
)

// A Profile is the samples so far. Only the thread that holds the VM's lock touches it.
type Profile struct {
	ticker  *time.Ticker
	done    chan struct{}
	places  map[place]uint64  // numbered from 1
	samples map[string]uint64 // the count for each packed list of places
}

type place struct {
	label, path string
	line        int
}

// Start samples whichever thread of m is running, until Finish. A thread is
// sampled at its next jump or return, and one that is waiting is not sampled.
func Start(m *vm.VM) *Profile {
	p := &Profile{time.NewTicker(period), make(chan struct{}), map[place]uint64{}, map[string]uint64{}}
	m.OnSample = p.sample
	go func() {
		for {
			select {
			case <-p.ticker.C:
				m.RequestSample()
			case <-p.done:
				return
			}
		}
	}()
	return p
}

func (p *Profile) sample(t *vm.Thread, count int) {
	var stack []byte
	for _, l := range t.Backtrace(0, maxDepth) {
		// pprof would drop the name between angle brackets, as it does for a C++ template.
		at := place{strings.NewReplacer("<", "[", ">", "]").Replace(l.Label()), l.Path(), l.Line()}
		p.places[at] = cmp.Or(p.places[at], uint64(len(p.places)+1))
		stack = binary.AppendUvarint(stack, p.places[at])
	}
	p.samples[string(stack)] += uint64(count)
}

// A message is a protocol buffer. The numbers of the fields are those of pprof's profile.proto.
type message []byte

func (m message) number(field int, n uint64) message {
	return binary.AppendUvarint(append(m, byte(field<<3)), n)
}

func (m message) bytes(field int, b []byte) message {
	return append(binary.AppendUvarint(append(m, byte(field<<3|2)), uint64(len(b))), b...)
}

// Finish stops sampling, and writes the profile.
func (p *Profile) Finish(w io.Writer) error {
	const sampleType, sample, location, function, stringTable = 1, 2, 4, 5, 6
	p.ticker.Stop()
	close(p.done)
	var table, out message
	count := uint64(0)
	text := func(s string) uint64 {
		table, count = table.bytes(stringTable, []byte(s)), count+1
		return count - 1
	}
	text("")
	out = out.bytes(sampleType, message{}.number(1, text("cpu")).number(2, text("nanoseconds")))
	for stack, n := range p.samples {
		out = out.bytes(sample, message{}.bytes(1, []byte(stack)).number(2, n*uint64(period)))
	}
	for at, id := range p.places {
		out = out.bytes(function, message{}.number(1, id).number(2, text(at.label)).number(4, text(at.path)))
		out = out.bytes(location, message{}.number(1, id).bytes(4, message{}.number(1, id).number(2, uint64(max(at.line, 0)))))
	}
	zipped := gzip.NewWriter(w)
	_, err := zipped.Write(append(out, table...))
	return cmp.Or(err, zipped.Close())
}
