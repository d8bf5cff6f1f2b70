// Package crypt is the traditional Unix password hash behind String#crypt: 25
// rounds of DES over a block of zeros, with the password as the key. The salt
// perturbs the cipher itself, so crypto/des cannot be used.
package crypt

import "strings"

const alphabet = "./0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

// The tables of FIPS 46-3. A permutation lists source bits, from 1 at the left.
var (
	keyChoice1 = [...]byte{
		57, 49, 41, 33, 25, 17, 9, 1, 58, 50, 42, 34, 26, 18, 10, 2, 59, 51, 43, 35, 27, 19, 11, 3, 60, 52, 44, 36,
		63, 55, 47, 39, 31, 23, 15, 7, 62, 54, 46, 38, 30, 22, 14, 6, 61, 53, 45, 37, 29, 21, 13, 5, 28, 20, 12, 4,
	}
	keyChoice2 = [...]byte{
		14, 17, 11, 24, 1, 5, 3, 28, 15, 6, 21, 10, 23, 19, 12, 4, 26, 8, 16, 7, 27, 20, 13, 2,
		41, 52, 31, 37, 47, 55, 30, 40, 51, 45, 33, 48, 44, 49, 39, 56, 34, 53, 46, 42, 50, 36, 29, 32,
	}
	keyShifts        = [...]byte{1, 1, 2, 2, 2, 2, 2, 2, 1, 2, 2, 2, 2, 2, 2, 1}
	roundPermutation = [...]byte{
		16, 7, 20, 21, 29, 12, 28, 17, 1, 15, 23, 26, 5, 18, 31, 10, 2, 8, 24, 14, 32, 27, 3, 9, 19, 13, 30, 6, 22, 11, 4, 25,
	}
	finalPermutation = [...]byte{
		40, 8, 48, 16, 56, 24, 64, 32, 39, 7, 47, 15, 55, 23, 63, 31, 38, 6, 46, 14, 54, 22, 62, 30, 37, 5, 45, 13, 53, 21, 61, 29,
		36, 4, 44, 12, 52, 20, 60, 28, 35, 3, 43, 11, 51, 19, 59, 27, 34, 2, 42, 10, 50, 18, 58, 26, 33, 1, 41, 9, 49, 17, 57, 25,
	}
	// Each number is a row of an S-box, one hexadecimal digit to a column.
	sBoxes = [8][4]uint64{
		{0xe4d12fb83a6c5907, 0x0f74e2d1a6cb9538, 0x41e8d62bfc973a50, 0xfc8249175b3ea06d},
		{0xf18e6b34972dc05a, 0x3d47f28ec01a69b5, 0x0e7ba4d158c6932f, 0xd8a13f42b67c05e9},
		{0xa09e63f51dc7b428, 0xd709346a285ecbf1, 0xd6498f30b12c5ae7, 0x1ad069874fe3b52c},
		{0x7de3069a1285bc4f, 0xd8b56f03472c1ae9, 0xa690cb7df13e5284, 0x3f06a1d8945bc72e},
		{0x2c417ab6853fd0e9, 0xeb2c47d150fa3986, 0x421bad78f9c5630e, 0xb8c71e2d6f09a453},
		{0xc1af92680d34e75b, 0xaf427c9561de0b38, 0x9ef528c3704a1db6, 0x432c95fabe17608d},
		{0x4b2ef08d3c975a61, 0xd0b7491ae35c2f86, 0x14bdc37eaf680592, 0x6bd814a7950fe23c},
		{0xd2846fb1a93e50c7, 0x1fd8a374c56b0e92, 0x7b419ce206adf358, 0x21e74a8dfc90356b},
	}
)

func permute(in uint64, width byte, table []byte) (out uint64) {
	for _, bit := range table {
		out = out<<1 | in>>(width-bit)&1
	}
	return out
}

func subkeys(password string) (keys [16]uint64) {
	var key uint64
	for i := range min(len(password), 8) {
		key |= uint64(password[i]<<1) << (56 - 8*i)
	}
	const mask = 1<<28 - 1
	key = permute(key, 64, keyChoice1[:])
	c, d := key>>28, key&mask
	for i, n := range keyShifts {
		c, d = (c<<n|c>>(28-n))&mask, (d<<n|d>>(28-n))&mask
		keys[i] = permute(c<<28|d, 56, keyChoice2[:])
	}
	return keys
}

// feistel is DES's round function. Each bit of swaps exchanges a bit of the
// expanded block with the one 24 places on.
func feistel(half, key, swaps uint64) uint64 {
	ring := half&1<<33 | half<<1 | half>>31
	var expanded, out uint64
	for i := range 8 {
		expanded = expanded<<6 | ring>>(28-4*i)&0x3f
	}
	differ := (expanded>>24 ^ expanded) & swaps
	expanded ^= differ<<24 ^ differ ^ key
	for i, box := range sBoxes {
		six := expanded >> (42 - 6*i) & 0x3f
		out = out<<4 | box[six>>4&2|six&1]>>(60-4*(six>>1&0xf))&0xf
	}
	return permute(out, 32, roundPermutation[:])
}

// DES hashes password with the first two bytes of salt. It reports false if
// they are not in the salt's alphabet.
func DES(password, salt string) (string, bool) {
	low, high := strings.IndexByte(alphabet, salt[0]), strings.IndexByte(alphabet, salt[1])
	if low < 0 || high < 0 {
		return "", false
	}
	var swaps, left, right uint64
	for i := range 12 {
		swaps |= uint64(high<<6|low) >> i & 1 << (23 - i)
	}
	keys := subkeys(password)
	for range 25 {
		for _, key := range keys {
			left, right = right, left^feistel(right, key, swaps)
		}
		left, right = right, left
	}
	block := permute(left<<32|right, 64, finalPermutation[:])
	hash := []byte(salt[:2])
	for range 11 {
		hash, block = append(hash, alphabet[block>>58]), block<<6
	}
	return string(hash), true
}
