//go:build unix

package openssl

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"time"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// The places in the list that SSLContext#settings makes.
const (
	settingName = iota // of the server, for SNI
	settingMinVersion
	settingMaxVersion
	settingSuites
	settingGroups
	settingProtocols
	settingIdentities // each is [key, certificate, ...], in DER
	settingClientAuth
	settingClientCAs
	settingKeyLog
	settingTickets // whether a client takes any
	settingTicket  // the one that it offers, or ""
	settingTicketState
	settingTicketKey  // with which a server seals its own, or nil
	settingTicketLife // in seconds
)

func (s *session) configure(t *vm.Thread, settings Value) (*tls.Config, error) {
	list, err := t.ToArray(settings)
	if err != nil {
		return nil, err
	}
	a := &arguments{t: t, values: list.Elems()}
	config := &tls.Config{
		ServerName: a.text(settingName), MinVersion: uint16(a.int(settingMinVersion)), MaxVersion: uint16(a.int(settingMaxVersion)),
		CipherSuites: []uint16{}, ClientAuth: tls.ClientAuthType(a.int(settingClientAuth)), SessionTicketsDisabled: true,
		// Go checks that the peer holds its certificate's key. Whether to trust the certificate is asked of Ruby.
		InsecureSkipVerify: true, VerifyConnection: s.verify, GetClientCertificate: s.identify,
	}
	if a.at(settingKeyLog).Truthy() {
		config.KeyLogWriter = &s.keyLog
	}
	a.each(settingSuites, func(l *arguments, i int) { config.CipherSuites = append(config.CipherSuites, uint16(l.int(i))) })
	a.each(settingGroups, func(l *arguments, i int) {
		config.CurvePreferences = append(config.CurvePreferences, tls.CurveID(l.int(i)))
	})
	a.each(settingProtocols, func(l *arguments, i int) { config.NextProtos = append(config.NextProtos, l.text(i)) })
	if a.at(settingTickets).Truthy() {
		s.offerTicket(config, a.bytes(settingTicket), a.bytes(settingTicketState))
	}
	if a.at(settingTicketKey).Truthy() {
		issueTickets(config, a.bytes(settingTicketKey), time.Duration(a.int(settingTicketLife))*time.Second)
	}
	var identities [][][]byte
	a.each(settingIdentities, func(l *arguments, i int) {
		var parts [][]byte
		l.each(i, func(l *arguments, j int) { parts = append(parts, l.bytes(j)) })
		identities = append(identities, parts)
	})
	a.each(settingClientCAs, func(l *arguments, i int) {
		if config.ClientCAs == nil {
			config.ClientCAs = x509.NewCertPool()
		}
		der := l.bytes(i) // only the subject is used, as a hint for the client
		config.ClientCAs.AddCert(&x509.Certificate{Raw: der, RawSubject: der})
	})
	if a.err != nil {
		return nil, a.err
	}
	for _, parts := range identities {
		if len(parts) < 2 {
			return nil, t.ArgumentError("a key needs a certificate")
		}
		key, err := x509.ParsePKCS8PrivateKey(parts[0])
		if err != nil {
			_, err = result(t, nil, err)
			return nil, err
		}
		config.Certificates = append(config.Certificates, tls.Certificate{PrivateKey: key, Certificate: parts[1:]})
	}
	return config, nil
}

func (s *session) greet(hello *tls.ClientHelloInfo) (*tls.Config, error) {
	config := s.ask("hello", func() []Value {
		protocols := object.NewArray()
		for _, protocol := range hello.SupportedProtos {
			protocols.Push(object.Str(protocol))
		}
		return []Value{object.Str(hello.ServerName), protocols.Value()}
	})
	if config == nil {
		return nil, errRefused
	}
	return config, nil
}

func (s *session) identify(request *tls.CertificateRequestInfo) (*tls.Certificate, error) {
	config := s.ask("identity", func() []Value { return []Value{binaries(request.AcceptableCAs)} })
	if config == nil {
		return nil, errRefused
	} else if len(config.Certificates) == 0 {
		return new(tls.Certificate), nil
	}
	return &config.Certificates[0], nil
}

func (s *session) verify(state tls.ConnectionState) error {
	var chain [][]byte
	for _, certificate := range state.PeerCertificates {
		chain = append(chain, certificate.Raw)
	}
	if s.ask("verify", func() []Value { return []Value{binaries(chain)} }) == nil {
		return errRefused
	}
	return nil
}

func binaries(list [][]byte) Value {
	array := object.NewArray()
	for _, data := range list {
		array.Push(binary(bytes.Clone(data)))
	}
	return array.Value()
}
