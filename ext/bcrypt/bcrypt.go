// Package bcrypt is the extension of the bcrypt gem.
//
// It is built on Blowfish, since golang.org/x/crypto/bcrypt cannot be given a salt.
package bcrypt

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"

	//lint:ignore SA1019 It is what bcrypt is made of.
	"golang.org/x/crypto/blowfish"

	"github.com/garv-vm/garv/internal/stdlib"
	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

type value = object.Value

const (
	minCost, maxCost = 4, 31
	saltSize         = 16
	saltLetters      = 22
	roundsAtOnce     = 256 // between looks at interrupts: about 15 ms
)

func init() {
	stdlib.Register(stdlib.Extension{Gem: "bcrypt", Feature: "bcrypt_ext", Install: install})
}

func install(t *vm.Thread) error {
	t.DefineModule("BCrypt")
	t.Methods(t.DefineClass("BCrypt::Engine", t.Classes.Object), func(c *vm.Methods) {
		c.Singleton().Define("__bc_crypt", vm.Fixed2(crypt))
		c.Singleton().Define("__bc_salt", vm.Fixed3(makeSetting))
	})
	return nil
}

func letters() *base64.Encoding {
	return base64.NewEncoding("./ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789").WithPadding(base64.NoPadding)
}

// A setting is what precedes the hash: $2a$12$ and the salt.
type setting struct {
	version string
	cost    int
	salt    []byte
}

func (s setting) String() string {
	return fmt.Sprintf("$%s$%02d$%s", s.version, s.cost, letters().EncodeToString(s.salt))
}

func (s setting) valid() bool {
	return (s.version == "2a" || s.version == "2b" || s.version == "2y") && minCost <= s.cost && s.cost <= maxCost && len(s.salt) == saltSize
}

func parseSetting(text string) (s setting) {
	fields := strings.SplitN(text, "$", 4)
	if len(fields) == 4 && fields[0] == "" && len(fields[2]) == 2 && len(fields[3]) >= saltLetters {
		// A field that does not parse is left invalid.
		s.version = fields[1]
		s.cost, _ = strconv.Atoi(fields[2])
		s.salt, _ = letters().DecodeString(fields[3][:saltLetters])
	}
	return s
}

func binary(text string) value { return object.StringIn(text, charset.Binary).Value() }

// makeSetting returns nil for a wrong prefix or cost, or too few random bytes.
func makeSetting(t *vm.Thread, _, prefix, cost, random value) (value, error) {
	version, wrong := t.ToStr(prefix)
	rounds, unfit := t.ToInt(cost)
	salt, err := t.ToStr(random)
	if err = cmp.Or(wrong, unfit, err); err != nil {
		return object.Nil, err
	}
	s := setting{strings.Trim(version.View(), "$"), rounds, salt.Bytes()[:min(saltSize, salt.Len())]}
	if !s.valid() {
		return object.Nil, nil
	}
	return binary(s.String()), nil
}

// crypt returns nil for a wrong setting. Other threads run while it works.
func crypt(t *vm.Thread, _, secret, start value) (value, error) {
	if secret.IsNil() || start.IsNil() {
		return object.Nil, nil
	}
	password, wrong := t.ToStr(secret)
	text, err := t.ToStr(start)
	if err = cmp.Or(wrong, err); err != nil {
		return object.Nil, err
	}
	s := parseSetting(text.String())
	switch {
	case bytes.IndexByte(password.Bytes(), 0) >= 0:
		return object.Nil, t.ArgumentError("string contains null byte")
	case s.version == "2x":
		return object.Nil, t.NotImplementedError("garv does not reproduce the faulty hashes of version 2x")
	case !s.valid():
		return object.Nil, nil
	}
	key := append(bytes.Clone(password.Bytes()), 0)
	state, err := blowfish.NewSaltedCipher(key, s.salt)
	for left := int64(1) << s.cost; left > 0 && err == nil; left -= roundsAtOnce {
		err = t.Blocking(func() {
			for range min(left, roundsAtOnce) {
				blowfish.ExpandKey(key, state)
				blowfish.ExpandKey(s.salt, state)
			}
		}, nil)
	}
	if err != nil {
		return object.Nil, err
	}
	sum := []byte("OrpheanBeholderScryDoubt")
	for block := range slices.Chunk(sum, blowfish.BlockSize) {
		for range 64 {
			state.Encrypt(block, block)
		}
	}
	return binary(s.String() + letters().EncodeToString(sum[:len(sum)-1])), nil // the format drops the last byte
}
