package core

import (
	"testing"

	"github.com/garv-vm/garv/vm"
)

func BenchmarkBoot(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		vm.New(Install)
	}
}
