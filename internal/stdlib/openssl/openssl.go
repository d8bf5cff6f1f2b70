//go:build unix

// Package openssl is the cryptography under lib/openssl.rb, as the private module OpenSSL::Primitives.
//
// Whatever computes with secrets is here, on Go's own implementations. Formats (ASN.1, PEM, X.509), the
// checking of certificate chains and all waiting are in Ruby. Keys cross over as DER.
package openssl

import (
	"bytes"
	"crypto/subtle"
	"math/big"
	"os"

	"github.com/garv-vm/garv/internal/host"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

// Value is any Ruby value.
type Value = object.Value

// Install defines OpenSSL::Primitives. Digest must be loaded.
func Install(t *vm.Thread) error {
	t.DefineModule("OpenSSL")
	module := t.DefineModule("OpenSSL::Primitives")
	t.DefineClass("OpenSSL::Primitives::Failure", t.Classes.StandardError)
	t.Methods(module, func(c *vm.Methods) {
		c.ModuleFunction("crypt", primitive(6, crypt))
		c.ModuleFunction("decrypt", primitive(5, decrypt))
		c.ModuleFunction("derive", primitive(2, derive))
		c.ModuleFunction("hasher", primitive(1, hasher))
		c.ModuleFunction("inverse", primitive(2, inverse))
		c.ModuleFunction("mac", primitive(2, mac))
		c.ModuleFunction("pbkdf2", primitive(5, pbkdf2))
		c.ModuleFunction("prime?", primitive(1, isPrime))
		c.ModuleFunction("public_key", primitive(1, publicKey))
		c.ModuleFunction("same?", primitive(2, same))
		c.ModuleFunction("scrypt", primitive(6, scryptKey))
		c.ModuleFunction("sign", primitive(4, sign))
		c.ModuleFunction("square_root", primitive(2, squareRoot))
		c.ModuleFunction("system_roots", primitive(0, systemRoots))
		c.ModuleFunction("verify", primitive(3, verify))
		c.ModuleFunction("xor", primitive(2, xor))
	})
	defineEngine(t)
	return nil
}

// arguments converts a primitive's arguments, and keeps the first error. Check that before using any.
type arguments struct {
	t      *vm.Thread
	values []Value
	err    error
}

func primitive(count int, body func(*vm.Thread, *arguments) (Value, error)) vm.CFunc {
	return vm.Ranged(count, count, func(t *vm.Thread, _ Value, values []Value) (Value, error) {
		return body(t, &arguments{t: t, values: values})
	})
}

func (a *arguments) at(i int) Value { return vm.Arg(a.values, i) }

// bytes returns a copy, which no other thread can change.
func (a *arguments) bytes(i int) []byte {
	if a.err != nil {
		return nil
	}
	s, err := a.t.ToStr(a.at(i))
	if err != nil {
		a.err = err
		return nil
	}
	return bytes.Clone(s.Bytes())
}

func (a *arguments) text(i int) string { return string(a.bytes(i)) }

func (a *arguments) int(i int) (n int) {
	if a.err == nil {
		n, a.err = a.t.ToInt32(a.at(i))
	}
	return n
}

func (a *arguments) big(i int) *big.Int {
	var n Value
	if a.err == nil {
		n, a.err = a.t.ToInteger(a.at(i))
	}
	if a.err != nil {
		return nil
	}
	return n.Big()
}

// each calls visit for every element of an Array.
func (a *arguments) each(i int, visit func(list *arguments, i int)) {
	if a.err != nil {
		return
	}
	array, err := a.t.ToArray(a.at(i))
	if err != nil {
		a.err = err
		return
	}
	list := &arguments{t: a.t, values: array.Elems()}
	for j := range list.values {
		visit(list, j)
	}
	a.err = list.err
}

func binary(data []byte) Value { return object.NewString(data, charset.Binary).Value() }

// result is data, or else a Failure, which the Ruby side raises again as the error of the class at hand.
func result(t *vm.Thread, data []byte, err error) (Value, error) {
	if err != nil {
		return object.Nil, t.NewError(t.Builtin("OpenSSL::Primitives::Failure"), "%s", err)
	}
	return binary(data), nil
}

func same(_ *vm.Thread, a *arguments) (Value, error) {
	equal := subtle.ConstantTimeCompare(a.bytes(0), a.bytes(1)) == 1
	return object.Bool(equal), a.err
}

func xor(_ *vm.Thread, a *arguments) (Value, error) {
	x, y := a.bytes(0), a.bytes(1)
	return binary(x[:subtle.XORBytes(x, x, y)]), a.err
}

func isPrime(_ *vm.Thread, a *arguments) (Value, error) {
	n := a.big(0)
	return object.Bool(a.err == nil && n.ProbablyPrime(8)), a.err
}

// inverse takes a number and a modulus. It returns nil if there is none.
func inverse(_ *vm.Thread, a *arguments) (Value, error) {
	n, modulus := a.big(0), a.big(1)
	if a.err != nil || modulus.Sign() == 0 {
		return object.Nil, a.err
	}
	return optional(new(big.Int).ModInverse(n, modulus)), nil
}

// squareRoot takes a number and an odd prime. It returns nil if there is none.
func squareRoot(_ *vm.Thread, a *arguments) (Value, error) {
	n, modulus := a.big(0), a.big(1)
	if a.err != nil || modulus.Bit(0) == 0 || !modulus.ProbablyPrime(0) {
		return object.Nil, a.err
	}
	return optional(new(big.Int).ModSqrt(n, modulus)), nil
}

func optional(n *big.Int) Value {
	if n == nil {
		return object.Nil
	}
	return object.BigInt(n)
}

// systemRoots returns the path and text of the system's bundle of certificates, or nil.
// It is part of using the network, and so needs no right to files.
func systemRoots(t *vm.Thread, _ *arguments) (Value, error) {
	if granted := host.Of(t.VM); !granted.Has(host.Network) && !granted.Has(host.Files) {
		return object.Nil, nil
	}
	for _, path := range []string{
		"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem",
	} {
		if text, err := os.ReadFile(path); err == nil {
			return object.NewArray(object.Str(path), binary(text)).Value(), nil
		}
	}
	return object.Nil, nil
}
