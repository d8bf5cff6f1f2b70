//go:build unix

package openssl

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/des"
	"crypto/subtle"
	byteorder "encoding/binary"
	"errors"
	"math"

	"golang.org/x/crypto/chacha20"

	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm"
)

var errCipherUse = errors.New("invalid cipher parameters")

// crypt takes an algorithm, a mode, whether to encrypt, a key, an IV and data. It keeps no state:
// it returns the output, and the IV with which to go on after the last whole block.
func crypt(t *vm.Thread, a *arguments) (Value, error) {
	algorithm, mode, encrypt, key, iv, data := a.text(0), a.text(1), a.at(2).Truthy(), a.bytes(3), a.bytes(4), a.bytes(5)
	if a.err != nil {
		return object.Nil, a.err
	}
	var block cipher.Block
	var err error
	switch algorithm {
	case "chacha20":
		err = cryptChaCha(key, iv, data)
	case "aes":
		block, err = aes.NewCipher(key)
	default:
		block, err = des.NewTripleDESCipher(key)
	}
	if err == nil && block != nil {
		err = cryptBlocks(block, mode, encrypt, iv, data)
	}
	if err != nil {
		return result(t, nil, err)
	}
	return object.NewArray(binary(data), binary(iv)).Value(), nil
}

// cryptChaCha takes OpenSSL's IV: a little-endian block counter, and then the nonce.
func cryptChaCha(key, iv, data []byte) error {
	if len(iv) != 4+chacha20.NonceSize {
		return errCipherUse
	}
	stream, err := chacha20.NewUnauthenticatedCipher(key, iv[4:])
	counter, blocks := byteorder.LittleEndian.Uint32(iv), uint64(len(data)/64)
	if err != nil || uint64(counter)+blocks >= math.MaxUint32 {
		return errCipherUse
	}
	stream.SetCounter(counter)
	stream.XORKeyStream(data, data)
	byteorder.LittleEndian.PutUint32(iv, counter+uint32(blocks))
	return nil
}

// cryptBlocks changes data and iv in place. The modes are those of NIST SP 800-38A; "gcm" counts in 32 bits only.
func cryptBlocks(block cipher.Block, mode string, encrypt bool, iv, data []byte) error {
	size := block.BlockSize()
	if mode != "ecb" && len(iv) != size || (mode == "ecb" || mode == "cbc") && len(data)%size != 0 {
		return errCipherUse
	}
	if mode == "cbc" {
		cryptChain(block, encrypt, iv, data)
		return nil
	}
	pad := make([]byte, size)
	for ; len(data) > 0; data = data[min(size, len(data)):] {
		piece := data[:min(size, len(data))]
		switch {
		case mode == "ecb" && encrypt:
			block.Encrypt(piece, piece)
			continue
		case mode == "ecb":
			block.Decrypt(piece, piece)
			continue
		}
		block.Encrypt(pad, iv)
		subtle.XORBytes(piece, piece, pad)
		switch {
		case len(piece) < size:
		case mode == "ofb":
			copy(iv, pad)
		case mode == "cfb" && encrypt:
			copy(iv, piece)
		case mode == "cfb":
			subtle.XORBytes(iv, piece, pad)
		case mode == "gcm":
			increment(iv[size-4:])
		default:
			increment(iv)
		}
	}
	return nil
}

func cryptChain(block cipher.Block, encrypt bool, iv, data []byte) {
	if len(data) == 0 {
		return
	}
	last := data[len(data)-len(iv):]
	if encrypt {
		cipher.NewCBCEncrypter(block, iv).CryptBlocks(data, data)
	} else {
		last = bytes.Clone(last)
		cipher.NewCBCDecrypter(block, iv).CryptBlocks(data, data)
	}
	copy(iv, last)
}

func increment(counter []byte) {
	for i := len(counter) - 1; i >= 0; i-- {
		counter[i]++
		if counter[i] != 0 {
			return
		}
	}
}
