// Service is an HTTP service with a live console. While it runs:
//
//	garv attach service.sock
//	>> $shop.set_price("tea", 4)
//	>> Object.define_method(:offer) { |price| price / 2 }
package main

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"sync"
	"time"

	"github.com/garv-vm/garv"
	"github.com/garv-vm/garv/console"
)

// Shop is the service's own state, which the console shares.
type Shop struct {
	mutex  sync.Mutex
	prices map[string]int
}

// Price returns the price of an item, or 0.
func (s *Shop) Price(item string) int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.prices[item]
}

// SetPrice changes the price of an item.
func (s *Shop) SetPrice(item string, price int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.prices[item] = price
}

func main() {
	handler, _, err := start("service.sock")
	if err == nil {
		err = http.ListenAndServe("localhost:8080", handler)
	}
	log.Fatal(err)
}

func start(socket string) (handler http.Handler, stop func(), err error) {
	shop := &Shop{prices: map[string]int{"tea": 3}}
	vm, err := garv.New()
	if err == nil {
		err = vm.SetGlobal("$shop", shop)
	}
	if err == nil {
		_, err = vm.Eval(context.Background(), "def offer(price) = price")
	}
	if err != nil {
		return nil, nil, err
	}
	server, err := console.Listen(vm, socket)
	if err != nil {
		return nil, nil, err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /price/{item}", func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), 10*time.Second)
		defer cancel()
		price, err := vm.Call(ctx, nil, "offer", shop.Price(r.PathValue("item")))
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		fmt.Fprintln(w, price)
	})
	return mux, func() {
		server.Close()
		vm.Close()
	}, nil
}
