package vm

import (
	"testing"
	"unsafe"
)

func TestLayoutThatNativeCodeReliesOn(t *testing.T) {
	const word = unsafe.Sizeof(uintptr(0))
	var f Frame
	for name, holds := range map[string]bool{
		"an Env starts its Frame":      unsafe.Offsetof(f.Env) == 0,
		"a Value is two words":         uintptr(ValueSize) == 2*word,
		"flags take four bytes":        unsafe.Sizeof(f.flags) == 4,
		"leave tests one byte of them": FlagFinish|FlagDirty < 1<<8,
		"lambda takes one byte":        unsafe.Sizeof(f.captured.lambda) == 1,
		"a new frame passes a block":   newFrame(nil).captured.env != nil,
		"and has room for a yield":     len(newFrame(nil).window) > MaxDirectYield,
	} {
		if !holds {
			t.Errorf("no longer true: %s", name)
		}
	}
}
