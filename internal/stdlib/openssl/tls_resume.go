//go:build unix

package openssl

import (
	"crypto/sha256"
	"crypto/tls"
	"net"
	"time"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Go resumes a session only by ticket: the server seals the session's state, and the client keeps that.

// tickets is the tls.ClientSessionCache of one connection. The real cache is the Ruby program's.
type tickets struct{ offered, received *tls.ClientSessionState }

func (c *tickets) Get(string) (*tls.ClientSessionState, bool)   { return c.offered, c.offered != nil }
func (c *tickets) Put(_ string, ticket *tls.ClientSessionState) { c.received = ticket }

// RemoteAddr is the key for Get and Put when the server has no name.
func (s *session) RemoteAddr() net.Addr { return &net.UnixAddr{Name: "peer"} }

// offerTicket has a client take tickets, and offer this one unless it is empty.
func (s *session) offerTicket(config *tls.Config, ticket, saved []byte) {
	config.SessionTicketsDisabled, config.ClientSessionCache = false, &s.tickets
	if state, err := tls.ParseSessionState(saved); err == nil {
		s.tickets.offered, _ = tls.NewResumptionState(ticket, state) // with none, the handshake is a full one
	}
}

// issueTickets has a server seal tickets, and accept them for as long as they live.
func issueTickets(config *tls.Config, key []byte, life time.Duration) {
	config.SessionTicketsDisabled = false
	config.SetSessionTicketKeys([][32]byte{sha256.Sum256(key)})
	config.WrapSession = func(connection tls.ConnectionState, state *tls.SessionState) ([]byte, error) {
		end, err := time.Now().Add(life).MarshalBinary()
		if err != nil {
			return nil, err
		}
		state.Extra = [][]byte{end}
		return config.EncryptTicket(connection, state)
	}
	config.UnwrapSession = func(ticket []byte, connection tls.ConnectionState) (*tls.SessionState, error) {
		state, err := config.DecryptTicket(ticket, connection)
		var end time.Time
		if state == nil || len(state.Extra) != 1 || end.UnmarshalBinary(state.Extra[0]) != nil || time.Now().After(end) {
			return nil, err
		}
		return state, nil
	}
}

// takeTicket returns the [ticket, state] that has come since the last call, or nil.
func takeTicket(t *vm.Thread, e *engine) (Value, error) {
	ticket, state, _ := e.tickets.received.ResumptionState() // it never fails
	e.tickets.received = nil
	if state == nil {
		return object.Nil, nil
	}
	saved, err := state.Bytes()
	if err != nil {
		return result(t, nil, err)
	}
	return binaries([][]byte{ticket, saved}), nil
}
