//go:build unix

package openssl

import (
	"crypto"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"errors"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

var errKeyType = errors.New("operation not supported for this keytype")

// withKey runs operation on the private key, in PKCS #8, that is the first argument.
func withKey(t *vm.Thread, a *arguments, operation func(key any) ([]byte, error)) (Value, error) {
	der := a.bytes(0)
	if a.err != nil {
		return object.Nil, a.err
	}
	key, err := x509.ParsePKCS8PrivateKey(der)
	if err != nil {
		return result(t, nil, err)
	}
	data, err := operation(key)
	return result(t, data, err)
}

// publicKey returns a private key's SubjectPublicKeyInfo.
func publicKey(t *vm.Thread, a *arguments) (Value, error) {
	return withKey(t, a, func(key any) ([]byte, error) {
		return x509.MarshalPKIXPublicKey(key.(interface{ Public() crypto.PublicKey }).Public())
	})
}

// sign takes a key and what its scheme signs: a message for Ed25519, a digest for ECDSA and PSS, a DigestInfo
// for PKCS #1. The last two arguments are nil, or for PSS a hash's name and the length of the salt.
func sign(t *vm.Thread, a *arguments) (Value, error) {
	data := a.bytes(1)
	var options crypto.SignerOpts = crypto.Hash(0)
	if !a.at(2).IsNil() {
		options = &rsa.PSSOptions{Hash: standardHash(a.text(2)), SaltLength: a.int(3)}
	}
	return withKey(t, a, func(key any) ([]byte, error) {
		if _, pss := options.(*rsa.PSSOptions); pss && options.HashFunc() == 0 {
			return nil, errNoHash
		}
		switch key := key.(type) {
		case *ecdsa.PrivateKey:
			return ecdsa.SignASN1(rand.Reader, key, data)
		case crypto.Signer:
			return key.Sign(rand.Reader, data, options)
		}
		return nil, errKeyType
	})
}

// verify takes an ECDSA or Ed25519 public key, what was signed, and the signature.
func verify(t *vm.Thread, a *arguments) (Value, error) {
	der, data, signature := a.bytes(0), a.bytes(1), a.bytes(2)
	if a.err != nil {
		return object.Nil, a.err
	}
	key, err := x509.ParsePKIXPublicKey(der)
	if err != nil {
		return result(t, nil, err)
	}
	switch key := key.(type) {
	case *ecdsa.PublicKey:
		return object.Bool(ecdsa.VerifyASN1(key, data, signature)), nil
	case ed25519.PublicKey:
		return object.Bool(ed25519.Verify(key, data, signature)), nil
	}
	return result(t, nil, errKeyType)
}

// decrypt takes an RSA key and a ciphertext. The rest are nil for PKCS #1, or for OAEP a hash, MGF1's hash and a label.
func decrypt(t *vm.Thread, a *arguments) (Value, error) {
	data := a.bytes(1)
	var options crypto.DecrypterOpts
	known := true
	if !a.at(2).IsNil() {
		oaep := &rsa.OAEPOptions{Hash: standardHash(a.text(2)), MGFHash: standardHash(a.text(3)), Label: a.bytes(4)}
		options, known = oaep, oaep.Hash != 0 && oaep.MGFHash != 0
	}
	return withKey(t, a, func(key any) ([]byte, error) {
		decrypter, ok := key.(crypto.Decrypter)
		if !ok {
			return nil, errKeyType
		} else if !known {
			return nil, errNoHash
		}
		return decrypter.Decrypt(rand.Reader, data, options)
	})
}

// derive takes a private key and the peer's public key, and returns their shared secret.
func derive(t *vm.Thread, a *arguments) (Value, error) {
	der := a.bytes(1)
	return withKey(t, a, func(key any) ([]byte, error) {
		peer, err := x509.ParsePKIXPublicKey(der)
		if signing, ok := key.(*ecdsa.PrivateKey); ok && err == nil {
			key, err = signing.ECDH()
		}
		if signing, ok := peer.(*ecdsa.PublicKey); ok && err == nil {
			peer, err = signing.ECDH()
		}
		if err != nil {
			return nil, err
		}
		own, isPrivate := key.(*ecdh.PrivateKey)
		other, isPublic := peer.(*ecdh.PublicKey)
		if !isPrivate || !isPublic {
			return nil, errKeyType
		}
		return own.ECDH(other)
	})
}
