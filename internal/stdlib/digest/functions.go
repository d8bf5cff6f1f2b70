package digest

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"hash"
	"reflect"

	//lint:ignore SA1019 Ruby has this function, weak or not.
	"golang.org/x/crypto/ripemd160"
)

func functions() map[string]func() hash.Hash {
	return map[string]func() hash.Hash{
		"MD5": md5.New, "SHA1": sha1.New, "SHA256": sha256.New, "SHA384": sha512.New384, "SHA512": sha512.New, "RMD160": RIPEMD160,
	}
}

// RIPEMD160 starts that hash function.
func RIPEMD160() hash.Hash { return Flat{ripemd160.New()} }

// Flat makes a hash.Cloner of a hash that points to a struct with no pointers in it.
type Flat struct{ hash.Hash }

// Clone copies the struct.
func (f Flat) Clone() (hash.Cloner, error) {
	state := reflect.ValueOf(f.Hash).Elem()
	clone := reflect.New(state.Type())
	clone.Elem().Set(state)
	return Flat{clone.Interface().(hash.Hash)}, nil
}
