package compiler

import (
	"bytes"
	"flag"
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/garv-vm/garv/iseq"
)

var corpus = flag.String("corpus", "..", "a folder of Ruby files for TestDeferredMethodsAreTheSame")

func TestDeferredMethodsAreTheSame(t *testing.T) {
	deferred := 0
	check := func(path, source string) {
		eager, err := Compile([]byte(source), Options{Path: path})
		lazy, lazyErr := Compile([]byte(source), Options{Path: path, DeferMethods: true})
		if err != nil || lazyErr != nil {
			if err == nil || lazyErr == nil {
				t.Errorf("%s: %v, but deferred: %v", path, err, lazyErr)
			}
			return
		}
		for i := range lazy.ISeq.Insns {
			if method := lazy.ISeq.Insns[i].Deferred(); method != nil {
				deferred++
				if method.ISeq().Params.Has(iseq.UseBlock|iseq.HasBlock) && !method.MayUseBlock && method.ISeq().Label != "initialize" {
					t.Errorf("%s: %s uses its block", path, method.ISeq().Label)
				}
			}
		}
		want, _ := iseq.Encode(eager.ISeq, "")
		if got, _ := iseq.Encode(lazy.ISeq, ""); !bytes.Equal(got, want) {
			t.Errorf("%s: the code differs", path)
		}
	}
	for _, source := range []string{
		"def f\n  # frozen_string_literal: true\n  'a'\nend",
		"p(<<A, def f\n  text\nA\n  <<B\n  more\nB\nend)",
		"def f; <<A; end\n  text\nA\n",
		"a = 1\ndef (a /2).f; __FILE__; end\ndef a.g; a /2 #/\nend",
		"def f\nrescue\n  g { retry }\nend",
		"def f\n  class << self\n    break\n  end\nend",
		"\xef\xbb\xbfdef f\r\n  \"é\"\r\nend\r\n__END__\r\n",
		"# coding: euc-jp\ndef f\n  \"\xa4\xa2\"\nend",
	} {
		check(source, source)
	}
	err := filepath.WalkDir(*corpus, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && filepath.Ext(path) == ".rb" {
			check(path, read(t, path))
		}
		return err
	})
	if err != nil || deferred == 0 {
		t.Fatalf("%d methods were deferred: %v", deferred, err)
	}
}
