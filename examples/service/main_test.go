package main

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/garv-vm/garv/internal/tools/attach"
)

func TestLiveConsole(t *testing.T) {
	socket := filepath.Join(t.TempDir(), "s")
	handler, stop, err := start(socket)
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	if info, err := os.Stat(socket); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the socket is %v, %v", info, err)
	}
	expectPrice := func(want string) {
		t.Helper()
		response := httptest.NewRecorder()
		if handler.ServeHTTP(response, httptest.NewRequest("GET", "/price/tea", nil)); response.Body.String() != want+"\n" {
			t.Errorf("the price is %q, want %s", response.Body, want)
		}
	}
	dial := func() *attach.Client {
		client, err := attach.Dial(socket)
		if err != nil {
			t.Fatal(err)
		}
		return client
	}
	expectPrice("3")

	client := dial()
	defer client.Close()
	var out strings.Builder
	for _, c := range []struct {
		source string
		want   attach.Reply
	}{
		{"old = $shop.price('tea'); $shop.set_price('tea', 8); puts old", attach.Reply{Result: "nil"}},
		{"[old,", attach.Reply{Incomplete: true}},
		{"Object.define_method(:offer) { it / 2 }", attach.Reply{Result: ":offer"}},
		{"[_, old]", attach.Reply{Result: "[:offer, 3]"}},
	} {
		c.want.Done = true
		if got, err := client.Evaluate(c.source, &out); got != c.want || err != nil {
			t.Errorf("%s gives %+v, %v", c.source, got, err)
		}
	}
	if out.String() != "3\n" {
		t.Errorf("the client was sent %q", out.String())
	}
	expectPrice("4")

	looping := dial()
	if err := looping.Send(attach.Request{Source: "$turns = 0; loop { $turns += 1 }"}); err != nil {
		t.Fatal(err)
	}
	if got, _ := client.Evaluate("sleep 0.01 until $turns", &out); got.Error != "" {
		t.Error(got.Error)
	}
	expectPrice("4")
	looping.Close()
	if got, _ := client.Evaluate("begin; seen = $turns; sleep 0.01; end until seen == $turns", &out); got.Error != "" {
		t.Error(got.Error)
	}
}
