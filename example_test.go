package garv_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"strings"
	"time"

	"github.com/garv-vm/garv"
)

func Example() {
	vm, err := garv.New(garv.Stdout(os.Stdout))
	if err != nil {
		log.Fatal(err)
	}
	defer vm.Close()
	ctx := context.Background()

	v, _ := vm.Eval(ctx, "def greet(name, times: 1) = puts(['Hello', name] * ' ' * times); (1..10).sum")
	fmt.Println(v)
	vm.Call(ctx, nil, "greet", "Go", garv.Keywords{"times": 1})
	// Output:
	// 55
	// Hello Go
}

func ExampleModule_Func() {
	vm, _ := garv.New()
	defer vm.Close()
	text, _ := vm.Module("Text")
	functions, _ := text.Singleton()
	functions.Func("words", func(s string, options struct{ Least int }, keep func(string) bool) (words []string) {
		for _, word := range strings.Fields(s) {
			if len(word) >= options.Least && (keep == nil || keep(word)) {
				words = append(words, word)
			}
		}
		return words
	})
	fmt.Println(vm.Eval(context.Background(), `Text.words("a stack of frames", least: 2) { !it.end_with?("s") }`))
	// Output: ["stack", "of"] <nil>
}

func ExampleModule_Bind() {
	type Account struct{ Balance int }
	vm, _ := garv.New()
	defer vm.Close()
	class, _ := vm.Class("Account", nil)
	class.Bind((*Account)(nil))
	vm.Eval(context.Background(), "class Account; def deposit(n) = self.balance += n; end")

	account := &Account{Balance: 10}
	vm.Call(context.Background(), account, "deposit", 5)
	fmt.Println(account.Balance)
	// Output: 15
}

func ExampleValue_As() {
	vm, _ := garv.New()
	defer vm.Close()
	v, _ := vm.Eval(context.Background(), `{ host_name: "localhost", ports: [80, 443] }`)
	var config struct {
		HostName string
		Ports    []uint16
	}
	fmt.Println(v.As(&config), config)
	// Output: <nil> {localhost [80 443]}
}

func Example_timeout() {
	vm, _ := garv.New()
	defer vm.Close()
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
	defer cancel()
	_, err := vm.Eval(ctx, "begin; loop {}; rescue Exception; retry; ensure; loop {}; end")
	fmt.Println(errors.Is(err, context.DeadlineExceeded))
	// Output: true
}
