// Package console lets the owner of a running program evaluate Ruby in its VM,
// with "garv attach SOCKET".
//
// Whoever can open the socket can do all that the VM can, so only the user that
// the program runs as may. Each session is a Ruby thread with its own local
// variables. When a client goes away, whatever it has left running is stopped.
package console

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/garv-vm/garv"
	"github.com/garv-vm/garv/compiler/syntax"
	"github.com/garv-vm/garv/internal/tools/attach"
)

// A Server accepts sessions until it is closed.
type Server struct {
	path     string
	listener net.Listener
	stop     context.CancelFunc
	running  sync.WaitGroup
}

// Listen starts a console for vm on a Unix socket at path. A socket that is
// there already is replaced if nothing listens on it.
func Listen(vm *garv.VM, path string) (*Server, error) {
	if info, err := os.Lstat(path); err == nil {
		if conn, err := net.Dial("unix", path); err == nil {
			return nil, errors.Join(conn.Close(), &fs.PathError{Op: "listen", Path: path, Err: fs.ErrExist})
		} else if info.Mode().Type() != fs.ModeSocket {
			return nil, &fs.PathError{Op: "listen", Path: path, Err: fs.ErrExist}
		}
	}
	// The socket starts in a private directory, so that it is never open to others.
	private, err := os.MkdirTemp(filepath.Dir(path), "")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(private)
	hidden := filepath.Join(private, "s")
	listener, err := net.Listen("unix", hidden)
	if err != nil {
		return nil, err
	}
	if err = os.Chmod(hidden, 0o600); err == nil {
		err = os.Rename(hidden, path)
	}
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	ctx, stop := context.WithCancel(context.Background())
	s := &Server{path: path, listener: listener, stop: stop}
	s.running.Go(func() { s.accept(ctx, vm) })
	return s, nil
}

// accept starts sessions until the server is closed. A failure passes, as when the process is out of descriptors.
func (s *Server) accept(ctx context.Context, vm *garv.VM) {
	const pause = 50 * time.Millisecond
	for ctx.Err() == nil {
		conn, err := s.listener.Accept()
		if err == nil {
			s.running.Go(func() { serve(ctx, vm, conn) })
			continue
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}

// Close ends every session, and removes the socket.
func (s *Server) Close() error {
	s.stop()
	err := errors.Join(s.listener.Close(), os.Remove(s.path))
	s.running.Wait()
	return err
}

// opening makes the scope of a session, in which puts and its kin write to the client.
const opening = `
  require "stringio"
  ->(send) do
    session = Object.new
    session.define_singleton_method(:inspect) { "console" }
    %i[puts print printf].each do |name|
      session.define_singleton_method(name) { |*items| send.(StringIO.new.tap { it.public_send(name, *items) }.string) }
    end
    session.define_singleton_method(:p) { |*items| items.each { puts it.inspect }.then { it.size > 1 ? it : it.first } }
    session.instance_eval("_ = nil; binding")
  end`

type session struct {
	vm      *garv.VM
	binding garv.Value
	line    int

	conn      net.Conn
	mutex     sync.Mutex // guards writing, and interrupt
	interrupt context.CancelFunc
}

func serve(ctx context.Context, vm *garv.VM, conn net.Conn) {
	ctx, end := context.WithCancel(ctx)
	defer end()
	context.AfterFunc(ctx, func() { _ = conn.Close() }) // there is nobody to tell of a failure
	s := &session{vm: vm, line: 1, conn: conn, interrupt: func() {}}
	sources := make(chan string)
	go func() {
		defer end()
		for requests := json.NewDecoder(conn); ; {
			var request attach.Request
			if requests.Decode(&request) != nil {
				return
			}
			if request.Interrupt {
				s.mutex.Lock()
				s.interrupt()
				s.mutex.Unlock()
				continue
			}
			select {
			case sources <- request.Source:
			case <-ctx.Done():
			}
		}
	}()
	if err := s.open(ctx); err != nil {
		s.reply(attach.Reply{Done: true, Error: err.Error()})
		return
	}
	for {
		select {
		case source := <-sources:
			s.reply(s.evaluate(ctx, source))
		case <-ctx.Done():
			return
		}
	}
}

func (s *session) open(ctx context.Context) error {
	program, err := garv.Compile("(console)", opening)
	if err != nil {
		return err
	}
	open, err := s.vm.Run(ctx, program)
	if err == nil {
		s.binding, err = s.vm.Call(ctx, open, "call", func(text string) { s.reply(attach.Reply{Output: text}) })
	}
	return err
}

func (s *session) reply(reply attach.Reply) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	// A client that has stopped reading must not hold up the VM's other threads.
	if s.conn.SetWriteDeadline(time.Now().Add(time.Second)) != nil || json.NewEncoder(s.conn).Encode(reply) != nil {
		_ = s.conn.Close() // the reader then ends the session
	}
}

func (s *session) evaluate(ctx context.Context, source string) attach.Reply {
	s.mutex.Lock()
	ctx, s.interrupt = context.WithCancel(ctx)
	s.mutex.Unlock()
	v, err := s.vm.Call(ctx, s.binding, "eval", source, "(console)", s.line)
	if err == nil {
		_, err = s.vm.Call(ctx, s.binding, "local_variable_set", garv.Symbol("_"), v)
	}
	reply := attach.Reply{Done: true}
	if err == nil {
		if v, err = s.vm.Call(ctx, v, "inspect"); err == nil {
			err = v.As(&reply.Result)
		}
	}
	switch failure, ok := errors.AsType[*syntax.Error](err); {
	case ok && failure.Incomplete && failure.File == "(console)":
		reply.Incomplete = true
		return reply
	case err != nil:
		reply.Error = err.Error()
	}
	s.line++
	return reply
}
