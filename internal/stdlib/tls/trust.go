//go:build unix

package tls

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// configure reads the settings that SSLContext lists:
//
//	[server?, verify?, needs a certificate?, system's roots?, name to send, name to check, roots, certificate, key, versions from, to]
//
// The roots, certificate and key are PEM.
func configure(t *vm.Thread, settings Value) (config *tls.Config, server bool, err error) {
	list, err := t.ToArray(settings)
	if err = cmp.Or(err, host.Require(t, host.Network)); err != nil {
		return nil, false, err
	}
	at := func(i int) Value { return vm.Arg(list.Elems(), i) }
	text := func(i int) string {
		if s, ok := at(i).AsString(); ok {
			return strings.Clone(s.View())
		}
		return ""
	}
	// Go's own check cannot leave out the host's name, so verify does the checking.
	server, config = at(0).Truthy(), &tls.Config{ServerName: text(4), InsecureSkipVerify: true}
	if at(9).IsInt() {
		config.MinVersion = uint16(at(9).Int())
	}
	if at(10).IsInt() {
		config.MaxVersion = uint16(at(10).Int())
	}
	if text(7) != "" {
		pair, err := tls.X509KeyPair([]byte(text(7)), []byte(text(8)))
		if err != nil {
			return nil, false, failure(t, err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	if !at(1).Truthy() {
		return config, server, nil
	}
	options := x509.VerifyOptions{DNSName: text(5), Roots: x509.NewCertPool()}
	if at(3).Truthy() {
		if options.Roots, err = x509.SystemCertPool(); err != nil {
			return nil, false, failure(t, err)
		}
	}
	options.Roots.AppendCertsFromPEM([]byte(text(6)))
	if server {
		options.KeyUsages, config.ClientAuth = []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}, tls.RequestClientCert
	}
	optional := server && !at(2).Truthy()
	config.VerifyConnection = func(s tls.ConnectionState) error { return verify(s.PeerCertificates, options, optional) }
	return config, server, nil
}

func verify(chain []*x509.Certificate, options x509.VerifyOptions, optional bool) error {
	if len(chain) == 0 && optional {
		return nil
	} else if len(chain) == 0 {
		return errors.New("peer did not return a certificate")
	}
	options.Intermediates = x509.NewCertPool()
	for _, certificate := range chain[1:] {
		options.Intermediates.AddCert(certificate)
	}
	if _, err := chain[0].Verify(options); err != nil {
		return fmt.Errorf("certificate verify failed (%w)", err)
	}
	return nil
}

// describe takes [DER, host], and returns the subject, the issuer, the two ends of
// the certificate's life in seconds, and whether it is for the host. It is nil for no certificate.
func describe(t *vm.Thread, _, v Value) (Value, error) {
	pair, err := t.ToArray(v)
	if err != nil {
		return object.Nil, err
	}
	der, isText := vm.Arg(pair.Elems(), 0).AsString()
	if !isText {
		return object.Nil, nil
	}
	c, err := x509.ParseCertificate(slices.Clone(der.Bytes()))
	if err != nil {
		return object.Nil, nil
	}
	name, named := vm.Arg(pair.Elems(), 1).AsString()
	return object.NewArray(object.Str(c.Subject.String()), object.Str(c.Issuer.String()), object.Int(int(c.NotBefore.Unix())),
		object.Int(int(c.NotAfter.Unix())), object.Bool(named && c.VerifyHostname(name.View()) == nil)).Value(), nil
}
