package stream

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/garv-vm/garv/internal/core/system/errno"
	"github.com/garv-vm/garv/internal/core/system/posix"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// An outbox is what has been written to a descriptor, and is still buffered.
// It does not lead to its IO. So a File that the program drops can be
// collected, and its outbox is then written before its descriptor is closed.
type outbox struct {
	data []byte
	fd   int
	list *outboxes // if it is in one
}

// outboxes are those of a VM's files on a disk, which can be written at any time without waiting.
type outboxes struct {
	mutex sync.Mutex // the collector's goroutine comes here too
	set   waiting[*outbox]
}

// waiting is a set that remembers who came first, since several may be writing to one file.
type waiting[T comparable] struct {
	turns map[T]int
	last  int
}

func (w *waiting[T]) add(member T) {
	if w.turns == nil {
		w.turns = map[T]int{}
	}
	w.last++
	w.turns[member] = w.last
}

func (w *waiting[T]) remove(member T) { delete(w.turns, member) }

func (w *waiting[T]) inOrder() []T {
	if len(w.turns) == 0 { // each call from a host comes here, and must not allocate
		return nil
	}
	return slices.SortedFunc(maps.Keys(w.turns), func(a, b T) int { return cmp.Compare(w.turns[a], w.turns[b]) })
}

func (l *outboxes) add(o *outbox) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	o.list = l
	l.set.add(o)
}

func (l *outboxes) flush() (err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for _, o := range l.set.inOrder() {
		err = cmp.Or(err, o.flush())
	}
	return err
}

func (o *outbox) unlist() {
	if l := o.list; l != nil {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		l.set.remove(o)
		o.list = nil
	}
}

// sent drops the first n bytes.
func (o *outbox) sent(n int) { o.data = append(o.data[:0], o.data[min(n, len(o.data)):]...) }

func (o *outbox) flush() error {
	for len(o.data) > 0 {
		n, err := posix.Write(o.fd, o.data)
		if err != nil {
			return err
		}
		o.sent(n)
	}
	return nil
}

// abandon runs when the descriptor has been collected, so nobody is left to hear of a failure.
func (o *outbox) abandon() {
	if l := o.list; l != nil {
		l.mutex.Lock() // held throughout, so that the program cannot end half way
		defer l.mutex.Unlock()
		l.set.remove(o)
		_ = o.flush()
	}
	_ = posix.Close(o.fd)
}

// unwritten is how many bytes f has buffered.
func (f *IO) unwritten() int {
	if f.d == nil {
		return 0
	}
	return len(f.d.out.data)
}

// list sees to it that what f has buffered is written when the program ends.
func (f *IO) list(t *vm.Thread) {
	if f.unwritten() == 0 || f.listed || f.d.out.list != nil {
		return
	}
	s := states.Of(t.VM)
	if f.d.examine() == instant {
		f.d.out.fd = f.d.fd
		s.outboxes.add(f.d.out)
		return
	}
	f.listed = true
	s.unflushed.add(f)
}

func (f *IO) unlist(t *vm.Thread) {
	if f.listed {
		f.listed = false
		states.Of(t.VM).unflushed.remove(f)
	}
}

// FlushAll writes what every IO of the VM has buffered, and returns the first error.
func FlushAll(t *vm.Thread) error {
	s := states.Of(t.VM)
	err := errno.Error(t, s.outboxes.flush(), "")
	for _, f := range s.unflushed.inOrder() {
		f.unlist(t)
		if f.Frozen() { // freezing an IO must not lose its output
			thawed := *f
			thawed.Header = object.Header{}
			f = &thawed
		}
		err = cmp.Or(err, f.flushOut(t))
	}
	return err
}

// FlushStandardOutput writes what STDOUT has buffered. A failure is left for the program's own next write to meet.
func FlushStandardOutput(t *vm.Thread) { _ = Standard(t.VM, 1).flushOut(t) }

// FlushStandard writes what $stdout and $stderr have buffered, before another process writes there too.
func FlushStandard(t *vm.Thread) {
	s := states.Of(t.VM)
	for _, v := range [...]Value{s.stdout.Value, s.stderr.Value, s.standard[1].Value()} {
		if f, ok := Of(v); ok {
			_ = f.flushOut(t) // the next write reports it
		}
	}
}
