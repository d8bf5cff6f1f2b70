// Package sweep calls every built-in method with awkward receivers and
// arguments, in a VM that has no access to the system. A call may raise, or be
// stopped by its deadline or budget. It may not fault, or run on once stopped.
package sweep

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"testing"
	"time"

	"github.com/garv-vm/garv"
)

var (
	seed   = flag.Uint64("seed", 1, "the seed of the arguments")
	rounds = flag.Int("rounds", 1, "how often to call each method of each receiver")
	only   = flag.String("only", "", "make only the calls that match this regular expression")
)

//go:embed sweep.rb
var library string

const (
	deadline   = 20 * time.Millisecond
	patience   = 10 * time.Second // how long a call may outlast its deadline
	maxBytes   = 16 << 20
	callsPerVM = 2000 // calls leave definitions and threads behind
)

var errHang = errors.New("still running long after its deadline")

func newVM(t *testing.T, options ...garv.Option) *garv.VM {
	vm, err := garv.New(options...)
	if err == nil {
		_, err = vm.Eval(t.Context(), library)
	}
	if err != nil {
		t.Fatal(err)
	}
	return vm
}

func listCalls(t *testing.T) (calls []string) {
	vm := newVM(t)
	defer vm.Close()
	list, err := vm.Eval(t.Context(), fmt.Sprintf("Sweep.calls(%d, %d)", *seed, *rounds))
	if err == nil {
		err = list.As(&calls)
	}
	if err != nil {
		t.Fatal(err)
	}
	rand.New(rand.NewPCG(*seed, 0)).Shuffle(len(calls), func(i, j int) { calls[i], calls[j] = calls[j], calls[i] })
	return calls
}

func try(vm *garv.VM, call string) error {
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	done := make(chan error, 1)
	go func() {
		_, err := vm.Eval(ctx, call)
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-time.After(patience):
		return errHang
	}
}

func TestNoBuiltInFaultsOrHangs(t *testing.T) {
	wanted := regexp.MustCompile(*only)
	vm := newVM(t, garv.MaxBytes(maxBytes))
	made, returned := 0, 0
	for _, call := range listCalls(t) {
		if !wanted.MatchString(call) {
			continue
		}
		made++
		err := try(vm, call)
		fault, faulted := errors.AsType[*garv.Fault](err)
		switch {
		case err == nil:
			returned++
		case err == errHang:
			t.Fatalf("%s\n%v", call, err) // nothing can stop it, and it may be taking memory
		case faulted:
			t.Errorf("%s\n%s", call, fault.Report)
		}
		if faulted || made%callsPerVM == 0 {
			vm.Close()
			vm = newVM(t, garv.MaxBytes(maxBytes))
		}
	}
	vm.Close()
	t.Logf("%d calls, of which %d returned", made, returned)
	if *only == "" && returned < made/4 {
		t.Error("too few calls got past their argument checks")
	}
}
