//go:build unix

// Package tls is the protocol under OpenSSL::SSL::SSLSocket. It only turns bytes
// into bytes: lib/openssl/ssl.rb moves them, and so does all the waiting.
package tls

import (
	"bytes"
	"crypto/tls"
	"io"
	"net"
	"os"
	"time"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

type engine struct {
	object.Header
	conn  *tls.Conn
	wire  wire
	ended bool // the peer has said that it will send no more
}

var engineType = object.NewType[engine]()

// wire is the two buffers that crypto/tls takes for a connection.
type wire struct {
	net.Conn // nil: only the methods below are used
	in, out  bytes.Buffer
	refill   func() error // set during the handshake, which cannot be paused
}

func (w *wire) Read(p []byte) (int, error) {
	for w.in.Len() == 0 {
		if w.refill == nil {
			return 0, os.ErrDeadlineExceeded // crypto/tls can go on after a temporary error
		}
		if err := w.refill(); err != nil {
			return 0, err
		}
	}
	return w.in.Read(p)
}

func (w *wire) Write(p []byte) (int, error)      { return w.out.Write(p) }
func (w *wire) SetWriteDeadline(time.Time) error { return nil }

func (w *wire) take() Value {
	return object.CopyString(w.out.Next(w.out.Len()), charset.Binary).Value()
}

// Install defines OpenSSL::SSL::Engine.
func Install(t *vm.Thread) error {
	t.DefineModule("OpenSSL")
	t.DefineModule("OpenSSL::SSL")
	t.DefineClass("OpenSSL::SSL::SSLError", t.DefineClass("OpenSSL::OpenSSLError", t.Classes.StandardError))
	class := t.DefineClass("OpenSSL::SSL::Engine", t.Classes.Object)
	t.SetKindClass(engineType.Kind(), class)
	class.Allocator = nil
	t.Methods(class, func(c *vm.Methods) {
		c.Singleton().Define("handshake", vm.Fixed1(handshake))
		c.Singleton().Define("describe", vm.Fixed1(describe))
		c.Define("decrypt", vm.Fixed1(decrypt))
		c.Define("encrypt", vm.Fixed1(encrypt))
		c.Define("ended?", vm.Fixed0(hasEnded))
		c.Define("farewell", vm.Fixed0(farewell))
		c.Define("state", vm.Fixed0(state))
	})
	return nil
}

// failure is raised as an OpenSSL::SSL::SSLError.
func failure(t *vm.Thread, err error) error {
	return t.NewError(t.Builtin("OpenSSL::SSL::SSLError"), "%s", err)
}

// handshake yields what is to be sent and whether an answer is needed, which the block then returns.
func handshake(t *vm.Thread, class *object.Class, settings Value) (Value, error) {
	config, server, err := configure(t, settings)
	if err != nil {
		return object.Nil, err
	}
	e := engineType.New(class)
	if e.conn = tls.Client(&e.wire, config); server {
		e.conn = tls.Server(&e.wire, config)
	}
	var raised error
	e.wire.refill = func() error {
		var answer Value
		if answer, raised = t.Yield(e.wire.take(), object.True); raised == nil {
			if data, ok := answer.AsString(); ok {
				e.wire.in.Write(data.Bytes())
				return nil
			}
		}
		return io.EOF
	}
	err = e.conn.Handshake()
	if e.wire.refill = nil; raised == nil {
		_, raised = t.Yield(e.wire.take(), object.False) // the last message, or an alert
	}
	if err != nil && (raised == nil || err != io.EOF) {
		return object.Nil, failure(t, err)
	}
	return e.Value(), raised
}

// decrypt takes bytes from the peer, and returns all the text that is now complete.
func decrypt(t *vm.Thread, e *engine, v Value) (Value, error) {
	data, err := t.ToStr(v)
	if err != nil {
		return object.Nil, err
	}
	e.wire.in.Write(data.Bytes())
	text, err := io.ReadAll(e.conn)
	if e.ended = err == nil; err != nil && err != os.ErrDeadlineExceeded {
		return object.Nil, failure(t, err)
	}
	return object.NewString(text, charset.Binary).Value(), nil
}

func encrypt(t *vm.Thread, e *engine, v Value) (Value, error) {
	text, err := t.ToStr(v)
	if err != nil {
		return object.Nil, err
	}
	if _, err := e.conn.Write(text.Bytes()); err != nil {
		return object.Nil, failure(t, err)
	}
	return e.wire.take(), nil
}

func hasEnded(_ *vm.Thread, e *engine) (Value, error) { return object.Bool(e.ended), nil }

func farewell(_ *vm.Thread, e *engine) (Value, error) {
	_ = e.conn.CloseWrite() // it writes to memory
	return e.wire.take(), nil
}

// state returns the version, the cipher's name, and then the peer's certificates in DER.
func state(_ *vm.Thread, e *engine) (Value, error) {
	s := e.conn.ConnectionState()
	list := object.NewArray(object.Int(int(s.Version)), object.Str(tls.CipherSuiteName(s.CipherSuite)))
	for _, certificate := range s.PeerCertificates {
		list.Push(object.CopyString(certificate.Raw, charset.Binary).Value())
	}
	return list.Value(), nil
}
