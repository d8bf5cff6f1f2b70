// Calc evaluates each argument as Ruby. What one defines is there for the next.
//
//	calc 'def sq(n) = n * n' 'sq(12)'
package main

import (
	"context"
	"fmt"
	"io"
	"os"

	"github.com/garv-vm/garv"
)

func main() {
	if err := calc(os.Stdout, os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "calc:", err)
		os.Exit(1)
	}
}

func calc(out io.Writer, sources []string) error {
	vm, err := garv.New(garv.Stdout(out))
	if err != nil {
		return err
	}
	defer vm.Close()
	for _, source := range sources {
		v, err := vm.Eval(context.Background(), source)
		if err != nil {
			return err
		}
		fmt.Fprintln(out, source, "=>", v)
	}
	return nil
}
