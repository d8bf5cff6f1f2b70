package iseq

import "sync"

// A Deferred stands in a definemethod for a method that is not compiled yet. Most
// methods of a large program are never called, and their source is far smaller than their code.
// [Insn.Child] compiles it, so only what would rather wait needs to know.
type Deferred struct {
	// Compile returns the method, which has no Parent: that would keep the class body's code alive.
	// All the methods of one text share it.
	Compile func(start int32, line int) *ISeq
	Start   int32 // of its text
	Line    int32
	// MayUseBlock is false only if the method has no UseBlock.
	MayUseBlock bool

	once sync.Once
	code *ISeq
}

// ISeq compiles the method, once.
func (d *Deferred) ISeq() *ISeq {
	d.once.Do(func() { d.code, d.Compile = d.Compile(d.Start, int(d.Line)), nil })
	return d.code
}

// Deferred returns the Child operand if that is deferred, or nil.
func (in *Insn) Deferred() *Deferred { method, _ := in.Ref2.(*Deferred); return method }
