package console

import (
	"context"
	"encoding/json"
	"net"
	"syscall"
	"testing"

	"github.com/garv-vm/garv"
	"github.com/garv-vm/garv/internal/tools/attach"
)

// flakyListener fails, except for its third Accept.
type flakyListener struct {
	net.Listener
	calls int
	conn  net.Conn
}

func (l *flakyListener) Accept() (net.Conn, error) {
	l.calls++
	if l.calls == 3 {
		return l.conn, nil
	}
	return nil, syscall.EMFILE
}

func TestAFailedAcceptPasses(t *testing.T) {
	vm, err := garv.New()
	if err != nil {
		t.Fatal(err)
	}
	defer vm.Close()
	client, conn := net.Pipe()
	ctx, stop := context.WithCancel(t.Context())
	s := &Server{listener: &flakyListener{conn: conn}}
	s.running.Go(func() { s.accept(ctx, vm) })
	defer s.running.Wait()
	defer stop()
	if err := json.NewEncoder(client).Encode(attach.Request{Source: "6 * 7"}); err != nil {
		t.Fatal(err)
	}
	var reply attach.Reply
	if err := json.NewDecoder(client).Decode(&reply); err != nil || reply.Result != "42" {
		t.Errorf("got %+v, %v", reply, err)
	}
}
