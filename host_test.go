package garv_test

import (
	"context"
	"errors"
	"io/fs"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
	"strings"
	"testing"
	"time"

	"github.com/garv-vm/garv"
)

// What the host's own code may do to a VM, and what a script may not do to its host.

func TestAGoIteratorMayBeLeftSuspended(t *testing.T) {
	for _, source := range []string{
		"to_enum(:rows).next",
		"Thread.new { to_enum(:rows).next }.value",
		"Fiber.new { rows { Fiber.yield it } }.resume",
		"e = to_enum(:rows); e.next; e.rewind; loop.next; 0",
		"Enumerator.new { |y| rows { rows { |n| y << n } } }.next",
	} {
		vm := must(garv.New())
		open := 0
		vm.Func("rows", func(yield func(int) error) error {
			open++
			defer func() { open-- }()
			defer func() { _ = vm.Main().String() }() // tidying up may use the VM
			for i := 0; ; i++ {
				if err := yield(i); err != nil {
					return errors.Join(err, yield(-1))
				}
			}
		})
		expect(t, vm, source, "0", "1 + 1", "2")
		if err := vm.Close(); err != nil || open != 0 {
			t.Errorf("%s: Close gives %v, and leaves %d iterators open", source, err, open)
		}
	}
}

func TestSuspendedIteratorsEndNewestFirst(t *testing.T) {
	vm, ended := must(garv.New()), ""
	vm.Func("rows", func(name string, yield func() error) error {
		defer func() { ended += name }()
		return yield()
	})
	expect(t, vm, "$kept = ('a'..'j').map { to_enum(:rows, it).tap(&:next) }; $kept.size", "10")
	if err := vm.Close(); err != nil || ended != "jihgfedcba" {
		t.Errorf("Close gives %v, and ends them as %s", err, ended)
	}
}

func TestAHostFunctionSeesTheContextOfItsCall(t *testing.T) {
	vm := newVM(t)
	vm.Func("twice", func(yield func()) {
		yield()
		yield()
	})
	vm.Func("state", func(ctx context.Context) []bool { return []bool{ctx.Done() != nil, ctx.Err() == nil} })
	first, cancel := context.WithCancel(t.Context())
	must(vm.Eval(first, "e = to_enum(:twice); e.next"))
	cancel()
	expect(t, vm, "e.next; state", "[true, true]", "twice { break state }", "[true, true]")
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }
func (f writerFunc) Read(p []byte) (int, error)  { return f(p) }

func TestCloseDoesNotWaitForABlockedWriter(t *testing.T) {
	entered, release := make(chan struct{}, 1), make(chan struct{})
	defer close(release)
	vm := must(garv.New(garv.Stdout(writerFunc(func(p []byte) (int, error) {
		entered <- struct{}{}
		<-release
		return len(p), nil
	}))))
	result := make(chan error)
	go func() {
		_, err := vm.Eval(context.Background(), "puts 1; $stdout.flush")
		result <- err
	}()
	<-entered
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
	defer cancel()
	if _, err := vm.Eval(ctx, "puts 2"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	vm.Close()
	if err := <-result; !errors.Is(err, garv.ErrClosed) {
		t.Errorf("got %v", err)
	}
}

func TestAPanicInAStreamIsAnIOError(t *testing.T) {
	var out strings.Builder
	stream := writerFunc(func(p []byte) (int, error) {
		if string(p) != "fine" {
			panic("boom")
		}
		return out.Write(p)
	})
	vm := newVM(t, garv.Stdout(stream), garv.Stderr(stream), garv.Stdin(stream))
	expect(t, vm, "print 1; $stdout.flush", "IOError", "$stderr.print 1", "IOError", "$stdin.gets rescue 0", "0", "print 'fine'", "nil")
	_, err := vm.Eval(t.Context(), "print 1")
	if p, ok := errors.AsType[*garv.Panic](err); !ok || p.Reason != "boom" || out.String() != "fine" {
		t.Errorf("got %v, and the output %q", err, out.String())
	}
}

func TestANilPointerAsAnErrorIsRaised(t *testing.T) {
	vm := newVM(t)
	vm.Func("ours", func() error { return (*garv.Error)(nil) })
	vm.Func("wrapped", func() error { return errors.Join(errors.ErrUnsupported, (*fs.PathError)(nil)) })
	vm.Func("plain", func() *garv.Error { return nil })
	expect(t, vm, "ours", "GoError", "wrapped", "GoError", "plain", "nil")
}

func TestOnlyAGrantLetsAScriptCollect(t *testing.T) {
	forced := func(vm *garv.VM) uint32 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		expect(t, vm, "GC.start; ObjectSpace.garbage_collect; Process.warmup; GC.disable; GC.stress = true", "true")
		runtime.ReadMemStats(&after)
		return after.NumForcedGC - before.NumForcedGC
	}
	defer debug.SetGCPercent(debug.SetGCPercent(150))
	if without, with := forced(newVM(t)), forced(newVM(t, garv.Allow(garv.Processes))); without != 0 || with != 3 {
		t.Errorf("%d collections without the grant, and %d with it", without, with)
	}
	if percent := debug.SetGCPercent(150); percent != 150 {
		t.Errorf("the collector's pace has become %d", percent)
	}
}

// ownLabels returns the profiler labels of the goroutine that takes the profile.
func ownLabels() string {
	var profile strings.Builder
	_ = pprof.Lookup("goroutine").WriteTo(&profile, 1) // a Builder never fails
	for record := range strings.SplitSeq(profile.String(), "\n\n") {
		if _, labels, found := strings.Cut(record, "# labels: "); found && strings.Contains(record, "pprof.writeGoroutine") {
			return strings.Split(labels, "\n")[0]
		}
	}
	return ""
}

func TestAHostKeepsItsProfilerLabels(t *testing.T) {
	const want = `{"tenant":"a"}`
	vm := newVM(t, garv.MaxBytes(4<<20))
	vm.Func("labels", ownLabels)
	vm.Func("relabel", func(ctx context.Context, yield func(context.Context) error) (err error) {
		pprof.Do(ctx, pprof.Labels("step", "b"), func(ctx context.Context) { err = yield(ctx) })
		return err
	})
	pprof.Do(context.Background(), pprof.Labels("tenant", "a"), func(ctx context.Context) {
		var within string
		if err := must(vm.Eval(ctx, "relabel {}; labels")).As(&within); err != nil || within != want {
			t.Errorf("a host function has the labels %s (%v)", within, err)
		}
		for _, source := range []string{"(1..).tally", "relabel { (1..).tally }", "Thread.new { (1..).tally }.join"} {
			if _, err := vm.Eval(ctx, source); !errors.Is(err, garv.ErrBytes) {
				t.Errorf("%s gives %v", source, err)
			}
			runtime.GC()
		}
		if after := ownLabels(); after != want {
			t.Errorf("the host is left with the labels %s", after)
		}
	})
}

func TestAGoMapCrossesInOneOrder(t *testing.T) {
	vm := newVM(t)
	for range 20 {
		if got := must(vm.ValueOf(map[any]int{"1": 2, 1: 1, "b": 3})).String(); got != `{1 => 1, "1" => 2, "b" => 3}` {
			t.Fatalf("got %s", got)
		}
	}
}
