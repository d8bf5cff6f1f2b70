package iseq_test

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/garv-vm/garv/compiler"
	"github.com/garv-vm/garv/disasm"
	"github.com/garv-vm/garv/iseq"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func compile(t testing.TB, source string) *iseq.ISeq {
	t.Helper()
	result, err := compiler.Compile([]byte(source), compiler.Options{Path: "sample.rb"})
	if err != nil {
		t.Fatal(err)
	}
	return result.ISeq
}

func encode(t testing.TB, s *iseq.ISeq) []byte {
	t.Helper()
	data, err := iseq.Encode(s, "extra")
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func read(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// samples compiles the compiler's test programs, which cover the whole language.
func samples(t testing.TB) (all []*iseq.ISeq) {
	paths, _ := filepath.Glob("../compiler/testdata/*.rb")
	if len(paths) == 0 {
		t.Fatal("no samples")
	}
	for _, path := range paths {
		all = append(all, compile(t, read(t, path)))
	}
	return all
}

func seal(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clone(body), crc32.ChecksumIEEE(body))
}

func TestRoundTrip(t *testing.T) {
	for _, want := range samples(t) {
		got, extra, err := iseq.Decode(encode(t, want))
		if err != nil || extra != "extra" {
			t.Fatalf("Decode gave %q, %v", extra, err)
		}
		sameInt := cmp.Comparer(func(a, b *big.Int) bool { return a.Cmp(b) == 0 })
		if diff := cmp.Diff(want, got, sameInt, cmpopts.EquateEmpty(), cmpopts.IgnoreFields(iseq.ISeq{}, "Parent")); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

// A file that an earlier release stored must still open. Never regenerate this one.
func TestStoredVersion1(t *testing.T) {
	s, _, err := iseq.Decode([]byte(read(t, "testdata/version1.bin")))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(read(t, "testdata/version1.txt"), disasm.Text(s)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestDamageIsRefused(t *testing.T) {
	data := encode(t, compile(t, "def m(a, k: 1) = [a, k].each { break 2.5 }"))
	for i := range data {
		altered := slices.Clone(data)
		altered[i] ^= 4
		damaged := map[string][]byte{"altered": altered, "truncated": data[:i]}
		if i < len(data)-4 {
			damaged["truncated and resealed"] = seal(data[:i])
		}
		for how, bad := range damaged {
			if _, _, err := iseq.Decode(bad); err == nil {
				t.Errorf("%s at byte %d, it still loads", how, i)
			}
		}
	}
}

func TestLaterVersionIsRefused(t *testing.T) {
	if _, _, err := iseq.Decode(seal([]byte("garvISeq\x02"))); err == nil || !strings.Contains(err.Error(), "version 2") {
		t.Errorf("got %v", err)
	}
}

func TestBlockNeedsItsVariables(t *testing.T) {
	blocks := slices.Collect(compile(t, "x = 1; a { 2 }; b { x }").Children())
	encode(t, blocks[0])
	if _, err := iseq.Encode(blocks[1], ""); err == nil {
		t.Error("a block that uses x was stored without it")
	}
}

// FuzzDecode mends the checksum, so that changes reach the decoder and the verifier.
func FuzzDecode(f *testing.F) {
	for _, s := range samples(f) {
		data := encode(f, s)
		f.Add(data[:len(data)-4])
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		s, _, err := iseq.Decode(seal(body))
		if err != nil {
			return
		}
		data := encode(t, s)
		again, _, err := iseq.Decode(data)
		if err != nil || !bytes.Equal(data, encode(t, again)) || disasm.Text(again) != disasm.Text(s) {
			t.Errorf("what loaded does not survive being stored again: %v", err)
		}
	})
}
