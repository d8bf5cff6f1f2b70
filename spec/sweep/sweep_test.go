// Package sweep calls every built-in method with awkward receivers and
// arguments, in a VM that has no access to the system. A call may raise, or be
// stopped by its deadline or budget. It may not fault, or run on once stopped.
//
// For a long run: go test ./spec/sweep -v -seed 2 -rounds 30
package sweep

import (
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/garv-vm/garv"
)

var (
	seed   = flag.Uint64("seed", 1, "the seed of the arguments")
	rounds = flag.Int("rounds", 2, "how often to call each method of each receiver")
	only   = flag.String("only", "", "make only the calls that match this regular expression")
)

//go:embed sweep.rb
var library string

const (
	deadline   = 20 * time.Millisecond
	patience   = 10 * time.Second // how long a call may outlast its deadline
	maxBytes   = 16 << 20
	progress   = 20000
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

// A call is Ruby source, in parts.
type call struct {
	Receiver, Name string
	Arity          int
	arguments      []string
	block          string
}

func (c call) String() string {
	return fmt.Sprintf("r = nil; r = (%s); r.__send__(%s)%s", c.Receiver, strings.Join(append([]string{c.Name}, c.arguments...), ", "), c.block)
}

type choices struct {
	Values           [][]string
	Blocks, Keywords []string
	random           *rand.Rand
}

func pick[T any](random *rand.Rand, list []T) T { return list[random.IntN(len(list))] }

func (from choices) value() string {
	return "(" + pick(from.random, pick(from.random, from.Values)) + ")"
}

// fill gives c new arguments.
func (from choices) fill(c call) call {
	count := c.Arity
	if count < 0 {
		count = pick(from.random, []int{0, 1, 1, 1, 2, 2, 3})
	}
	c.arguments, c.block = nil, pick(from.random, from.Blocks)
	for range count {
		c.arguments = append(c.arguments, from.value())
	}
	return c
}

// vary changes or adds one argument. From a call that has returned, that gets past more checks than fill does.
func (from choices) vary(c call) call {
	c.arguments, c.block = slices.Clone(c.arguments), pick(from.random, from.Blocks)
	switch count, roll := len(c.arguments), from.random.IntN(8); {
	case c.Arity < 0 && roll == 0:
		c.arguments = append(c.arguments, pick(from.random, from.Keywords)+": "+from.value())
	case c.Arity < 0 && (count == 0 || roll < 3):
		c.arguments = slices.Insert(c.arguments, from.random.IntN(count+1), from.value())
	case count > 0:
		c.arguments[from.random.IntN(count)] = from.value()
	}
	return c
}

func ask[T any](t *testing.T, vm *garv.VM, source string) (answer T) {
	v, err := vm.Eval(t.Context(), source)
	if err == nil {
		err = v.As(&answer)
	}
	if err != nil {
		t.Fatal(err)
	}
	return answer
}

func try(vm *garv.VM, call string) error {
	ctx, cancel := context.WithTimeout(context.Background(), deadline)
	defer cancel()
	return await(func() error {
		_, err := vm.Eval(ctx, call)
		return err
	})
}

func await(job func() error) error {
	done := make(chan error, 1)
	go func() { done <- job() }()
	select {
	case err := <-done:
		return err
	case <-time.After(patience):
		return errHang
	}
}

func TestNoBuiltInFaultsOrHangs(t *testing.T) {
	vm := newVM(t)
	calls, from := ask[[]call](t, vm, "Sweep.calls"), ask[choices](t, vm, "Sweep.choices")
	from.random = rand.New(rand.NewPCG(*seed, 0))
	from.random.Shuffle(len(calls), func(i, j int) { calls[i], calls[j] = calls[j], calls[i] })
	wanted, made, returned := regexp.MustCompile(*only), 0, 0
	for _, method := range calls {
		if !wanted.MatchString(method.String()) {
			continue
		}
		var good *call
		for round := range *rounds {
			c := from.fill(method)
			if good != nil {
				c = from.vary(*good)
			}
			if method.Arity == 0 && round > 2 {
				break
			}
			if made%callsPerVM == 0 {
				vm = renew(t, vm)
			}
			if made++; made%progress == 0 {
				t.Logf("%d calls so far", made)
			}
			err := try(vm, c.String())
			switch fault, faulted := errors.AsType[*garv.Fault](err); {
			case err == nil:
				returned++
				good = &c
			case err == errHang:
				t.Fatalf("%s\n%v", c, err) // nothing can stop it, and it may be taking memory
			case faulted:
				t.Errorf("%s\n%s", c, fault.Report)
				vm = renew(t, vm)
			}
		}
	}
	renew(t, vm).Close()
	t.Logf("%d calls, of which %d returned", made, returned)
	if *only == "" && returned < made/5 {
		t.Error("too few calls got past their argument checks")
	}
}

func renew(t *testing.T, old *garv.VM) *garv.VM {
	if await(old.Close) == errHang {
		t.Fatal("a thread that some call has started cannot be stopped")
	}
	return newVM(t, garv.MaxBytes(maxBytes))
}
