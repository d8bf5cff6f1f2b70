//go:build unix

package openssl

import (
	"bytes"
	"crypto/tls"
	"errors"
	"io"
	"net"
	"os"
	"runtime"
	"time"

	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// An engine is one TLS connection. It only turns bytes into bytes: lib/openssl/ssl/socket.rb moves them, and so
// does all the waiting.
//
// Go's handshake cannot be paused, so it runs in a goroutine that takes turns with the Ruby thread. Whenever it
// needs something, it hands over an event and waits for the answer:
//
//	[:read]                       more input has been fed
//	[:hello, name, protocols]     a server's settings
//	[:identity, authorities]      a client's settings, with the certificate that it has now chosen
//	[:verify, certificates]       whether to trust them
//	[:done] or [:failed, why]     no answer
type engine struct {
	object.Header
	*session
}

// A session is apart from its engine so that the goroutine does not keep that alive.
type session struct {
	net.Conn // nil: crypto/tls uses only the methods below
	conn     *tls.Conn
	in, out  bytes.Buffer
	keyLog   bytes.Buffer
	tickets  tickets
	events   chan func() []Value // each is run by the Ruby thread
	answers  chan *tls.Config    // nil refuses; closed when the engine has been dropped
	shaking  bool
	ended    bool // the peer has said that it will send no more
}

var engineType = object.NewType[engine]()

var errRefused = errors.New("refused by the program")

func defineEngine(t *vm.Thread) {
	class := t.DefineClass("OpenSSL::Primitives::Engine", t.Classes.Object)
	t.SetKindClass(engineType.Kind(), class)
	class.Allocator = nil
	t.Methods(class, func(c *vm.Methods) {
		c.Singleton().Define("start", vm.Fixed1(startEngine))
		c.Define("answer", vm.Fixed1(answer))
		c.Define("decrypt", vm.Fixed0(decryptRecords))
		c.Define("encrypt", vm.Fixed1(encryptRecords))
		c.Define("export", vm.Fixed3(exportKeys))
		c.Define("farewell", vm.Fixed0(farewell))
		c.Define("feed", vm.Fixed1(feed))
		c.Define("output", vm.Fixed0(output))
		c.Define("state", vm.Fixed0(state))
		c.Define("ticket", vm.Fixed0(takeTicket))
	})
}

func (s *session) Read(p []byte) (int, error) {
	for s.in.Len() == 0 {
		if !s.shaking {
			return 0, os.ErrDeadlineExceeded // crypto/tls can go on after a temporary error
		}
		if s.ask("read", nil) == nil {
			return 0, io.EOF
		}
	}
	return s.in.Read(p)
}

func (s *session) Write(p []byte) (int, error)      { return s.out.Write(p) }
func (s *session) SetWriteDeadline(time.Time) error { return nil }

func (s *session) tell(name string, details func() []Value) {
	event := func() []Value {
		values := []Value{object.Intern(name).Value()}
		if details != nil {
			values = append(values, details()...)
		}
		return values
	}
	select {
	case s.events <- event:
	case <-s.answers: // only closing can make this ready
	}
}

func (s *session) ask(name string, details func() []Value) *tls.Config {
	s.tell(name, details)
	return <-s.answers
}

func (s *session) handshake() {
	if _, wanted := <-s.answers; !wanted {
		return
	}
	err := s.conn.Handshake()
	s.shaking = false
	if err == nil {
		s.tell("done", nil)
		return
	}
	s.tell("failed", func() []Value { return []Value{object.Str(err.Error())} })
}

// startEngine takes a client's settings, or nil for a server. The handshake begins at the first answer.
func startEngine(t *vm.Thread, class *object.Class, settings Value) (Value, error) {
	if err := host.Require(t, host.Network); err != nil {
		return object.Nil, err
	}
	s := &session{events: make(chan func() []Value), answers: make(chan *tls.Config), shaking: true}
	if settings.IsNil() {
		s.conn = tls.Server(s, &tls.Config{GetConfigForClient: s.greet})
	} else {
		config, err := s.configure(t, settings)
		if err != nil {
			return object.Nil, err
		}
		s.conn = tls.Client(s, config)
	}
	e := engineType.New(class)
	e.session = s
	runtime.AddCleanup(e, func(answers chan *tls.Config) { close(answers) }, s.answers)
	go s.handshake()
	return e.Value(), nil
}

// answer takes settings, or else true or false, and returns the next event.
func answer(t *vm.Thread, e *engine, reply Value) (_ Value, err error) {
	var config *tls.Config
	if _, isList := reply.AsArray(); isList {
		config, err = e.configure(t, reply)
	} else if reply.Truthy() {
		config = new(tls.Config)
	}
	if err != nil {
		return object.Nil, err
	} else if !e.shaking {
		return result(t, nil, errors.New("the handshake is over"))
	}
	e.answers <- config
	event := <-e.events
	runtime.KeepAlive(e)
	return object.NewArray(event()...).Value(), nil
}

func feed(t *vm.Thread, e *engine, v Value) (Value, error) {
	data, err := t.ToStr(v)
	if err == nil {
		e.in.Write(data.Bytes())
	}
	return object.Nil, err
}

// output takes what is to be sent.
func output(_ *vm.Thread, e *engine) (Value, error) {
	return binary(bytes.Clone(e.out.Next(e.out.Len()))), nil
}

// ready guards each use of conn, which the handshake keeps locked.
func (e *engine) ready(t *vm.Thread) (err error) {
	if e.shaking {
		_, err = result(t, nil, errors.New("SSL session is not started yet"))
	}
	return err
}

// decryptRecords returns all the text that is now complete, or nil after the last.
func decryptRecords(t *vm.Thread, e *engine) (Value, error) {
	if err := e.ready(t); err != nil || e.ended {
		return object.Nil, err
	}
	text, err := io.ReadAll(e.conn)
	e.ended = err == nil
	if e.ended && len(text) == 0 {
		return object.Nil, nil
	} else if err == os.ErrDeadlineExceeded {
		err = nil
	}
	return result(t, text, err)
}

func encryptRecords(t *vm.Thread, e *engine, v Value) (Value, error) {
	text, err := t.ToStr(v)
	if err == nil {
		err = e.ready(t)
	}
	if err != nil {
		return object.Nil, err
	}
	_, err = e.conn.Write(text.Bytes())
	return result(t, nil, err)
}

func farewell(t *vm.Thread, e *engine) (Value, error) {
	if e.ready(t) == nil {
		_ = e.conn.CloseWrite() // it writes to memory, and fails only after a failed handshake
	}
	return object.Nil, nil
}

// state returns the version, the cipher suite's number, the protocol, the group's number, the key log, and whether it has resumed.
func state(t *vm.Thread, e *engine) (Value, error) {
	if err := e.ready(t); err != nil {
		return object.Nil, err
	}
	s := e.conn.ConnectionState()
	return object.NewArray(object.Int(int(s.Version)), object.Int(int(s.CipherSuite)), object.Str(s.NegotiatedProtocol),
		object.Int(int(s.CurveID)), object.Str(e.keyLog.String()), object.Bool(s.DidResume)).Value(), nil
}

func exportKeys(t *vm.Thread, e *engine, label, size, context Value) (Value, error) {
	a := &arguments{t: t, values: []Value{label, size, context}, err: e.ready(t)}
	name, length := a.text(0), a.int(1)
	var extra []byte
	if !context.IsNil() {
		extra = append([]byte{}, a.bytes(2)...)
	}
	if a.err != nil {
		return object.Nil, a.err
	}
	s := e.conn.ConnectionState()
	if !s.HandshakeComplete || length < 0 || length > maxExport || len(name) > maxLabel {
		return result(t, nil, errors.New("cannot export that keying material"))
	}
	material, err := s.ExportKeyingMaterial(name, extra, length)
	return result(t, material, err)
}

// The limits of HKDF-Expand-Label with SHA-256, past which crypto/tls panics.
const (
	maxExport = 255 * 32
	maxLabel  = 249
)
