//go:build unix

package openssl

import (
	"crypto"
	"crypto/hmac"
	_ "crypto/sha3" // registers its functions with package crypto
	"crypto/subtle"
	byteorder "encoding/binary"
	"errors"
	"hash"
	"math"

	"golang.org/x/crypto/blake2b"
	"golang.org/x/crypto/blake2s"

	//lint:ignore SA1019 NTLM needs it.
	"golang.org/x/crypto/md4"
	//lint:ignore SA1019 Cipher#update needs the MAC apart from its cipher.
	"golang.org/x/crypto/poly1305"
	"golang.org/x/crypto/scrypt"

	"github.com/garv-vm/garv/internal/stdlib/digest"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

const negativeSize = "negative string size (or size too big)"

var errNoHash = errors.New("unsupported digest algorithm")

// standardHash finds a function that signatures can name, or returns zero.
func standardHash(name string) crypto.Hash {
	return map[string]crypto.Hash{
		"MD5": crypto.MD5, "SHA1": crypto.SHA1, "SHA224": crypto.SHA224, "SHA256": crypto.SHA256, "SHA384": crypto.SHA384,
		"SHA512": crypto.SHA512, "SHA512-224": crypto.SHA512_224, "SHA512-256": crypto.SHA512_256,
		"SHA3-224": crypto.SHA3_224, "SHA3-256": crypto.SHA3_256, "SHA3-384": crypto.SHA3_384, "SHA3-512": crypto.SHA3_512,
	}[name]
}

func hashFunction(name string) func() hash.Hash {
	unkeyed := func(h hash.Hash, _ error) hash.Hash { return digest.Flat{Hash: h} } // only a key can be wrong
	switch name {
	case "MD4":
		return func() hash.Hash { return digest.Flat{Hash: md4.New()} }
	case "SHA3-224", "SHA3-256", "SHA3-384", "SHA3-512": // under HMAC, these could not otherwise be cloned
		return func() hash.Hash { return digest.Flat{Hash: standardHash(name).New()} }
	case "RIPEMD160":
		return digest.RIPEMD160
	case "BLAKE2b512":
		return func() hash.Hash { return unkeyed(blake2b.New512(nil)) }
	case "BLAKE2s256":
		return func() hash.Hash { return unkeyed(blake2s.New256(nil)) }
	}
	if function := standardHash(name); function != 0 {
		return function.New
	}
	return nil
}

// hasher returns a Digest::Base for the function of a name.
func hasher(t *vm.Thread, a *arguments) (Value, error) {
	start := hashFunction(a.text(0))
	if a.err != nil {
		return object.Nil, a.err
	} else if start == nil {
		return result(t, nil, errNoHash)
	}
	return digest.New(stateClass(t), start()), nil
}

// stateClass is any class under Digest::Base that can be allocated, as dup must. A copy takes over the original's function.
func stateClass(t *vm.Thread) *object.Class { return t.Builtin("Digest::SHA256") }

// mac takes "ghash", "poly1305" or the name of a hash for HMAC, and a key. It returns a Digest::Base.
func mac(t *vm.Thread, a *arguments) (Value, error) {
	name, key := a.text(0), a.bytes(1)
	var state hash.Hash
	switch start := hashFunction(name); {
	case a.err != nil:
		return object.Nil, a.err
	case name == "ghash" && len(key) == 16:
		state = digest.Flat{Hash: &ghash{key: loadElement(key)}}
	case name == "poly1305" && len(key) == 32:
		state = digest.Flat{Hash: &oneTimeMAC{*poly1305.New((*[32]byte)(key))}}
	case start != nil:
		state = hmac.New(start, key)
	default:
		return result(t, nil, errNoHash)
	}
	return digest.New(stateClass(t), state), nil
}

// oneTimeMAC is Poly1305 as a hash.Hash. Its key may not be used again, so Reset leaves it as it is.
type oneTimeMAC struct{ poly1305.MAC }

func (m *oneTimeMAC) Reset()         {}
func (m *oneTimeMAC) BlockSize() int { return 16 }

// Sum works on a copy, since a MAC that has been summed panics at the next write.
func (m *oneTimeMAC) Sum(b []byte) []byte {
	clone := m.MAC
	return clone.Sum(b)
}

// ghash is GCM's hash (NIST SP 800-38D, 6.4). Go's GCM takes only whole messages, but Cipher#update streams.
type ghash struct {
	key, sum element
	block    [16]byte
	filled   int
}

// An element of GF(2^128), with the coefficient of x^0 in the top bit of high.
type element struct{ high, low uint64 }

func loadElement(b []byte) element {
	return element{byteorder.BigEndian.Uint64(b), byteorder.BigEndian.Uint64(b[8:])}
}

// times multiplies with masks in place of branches, so that its time tells nothing of the key.
func (x element) times(y element) (product element) {
	for _, word := range [2]uint64{x.high, x.low} {
		for range 64 {
			take, carry := -(word >> 63), -(y.low & 1)
			product = element{product.high ^ y.high&take, product.low ^ y.low&take}
			y = element{y.high>>1 ^ 0xe1<<56&carry, y.low>>1 | y.high<<63}
			word <<= 1
		}
	}
	return product
}

func (g *ghash) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		n := copy(g.block[g.filled:], rest)
		rest, g.filled = rest[n:], (g.filled+n)%len(g.block)
		if g.filled == 0 {
			next := loadElement(g.block[:])
			g.sum = element{g.sum.high ^ next.high, g.sum.low ^ next.low}.times(g.key)
		}
	}
	return len(data), nil
}

func (g *ghash) Sum(b []byte) []byte {
	return byteorder.BigEndian.AppendUint64(byteorder.BigEndian.AppendUint64(b, g.sum.high), g.sum.low)
}

func (g *ghash) Reset()         { *g = ghash{key: g.key} }
func (g *ghash) Size() int      { return 16 }
func (g *ghash) BlockSize() int { return 16 }

// pbkdf2 takes a hash's name, a password, a salt, a number of rounds and a length (RFC 8018, 5.2).
// It is not Go's, which could be neither interrupted nor made to let other threads run.
func pbkdf2(t *vm.Thread, a *arguments) (Value, error) {
	start, password, salt, rounds, length := hashFunction(a.text(0)), a.bytes(1), a.bytes(2), a.int(3), a.int(4)
	if a.err != nil {
		return object.Nil, a.err
	} else if length < 0 {
		return object.Nil, t.ArgumentError(negativeSize)
	} else if start == nil {
		return result(t, nil, errNoHash)
	} else if rounds < 1 {
		return result(t, nil, errors.New("PKCS5_PBKDF2_HMAC: invalid iteration count"))
	}
	if err := t.Reserve(length, 1); err != nil {
		return object.Nil, err
	}
	var key []byte
	for prf, index := hmac.New(start, password), uint32(1); len(key) < length; index++ {
		link, block := byteorder.BigEndian.AppendUint32(salt[:len(salt):len(salt)], index), make([]byte, prf.Size())
		for range rounds {
			prf.Reset()
			prf.Write(link)
			link = prf.Sum(link[:0])
			subtle.XORBytes(block, block, link)
			if err := t.Poll(); err != nil {
				return object.Nil, err
			}
		}
		key = append(key, block...)
	}
	return binary(key[:length]), nil
}

// scryptKey takes a password, a salt, N, r, p and a length.
func scryptKey(t *vm.Thread, a *arguments) (Value, error) {
	password, salt, n, r, p, length := a.bytes(0), a.bytes(1), a.int(2), a.int(3), a.int(4), a.int(5)
	if a.err != nil {
		return object.Nil, a.err
	} else if length < 0 {
		return object.Nil, t.ArgumentError(negativeSize)
	} else if length == 0 {
		return binary(nil), nil
	} else if n < 2 || n&(n-1) != 0 || min(r, p) < 1 || r > math.MaxInt32/128 {
		return result(t, nil, errors.New("EVP_PBE_scrypt: N must be a power of 2, and r and p must be positive"))
	}
	if err := t.Reserve(n+p+length/128, 128*r); err != nil {
		return object.Nil, err
	}
	var key []byte
	var failure error
	if err := t.Blocking(func() { key, failure = scrypt.Key(password, salt, n, r, p, length) }, func() {}); err != nil {
		return object.Nil, err
	}
	return result(t, key, failure)
}
