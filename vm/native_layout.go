package vm

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/garv-vm/garv/internal/text/charset"
	"github.com/garv-vm/garv/object"
	"github.com/garv-vm/garv/vm/internal/jit"
)

// The fields of vm's own types that native code reads and writes.
const (
	threadFrame  = unsafe.Offsetof(Thread{}.cf)
	threadTarget = unsafe.Offsetof(Thread{}.context) + unsafe.Offsetof(nativeContext{}.target)
	threadExit   = unsafe.Offsetof(Thread{}.context) + unsafe.Offsetof(nativeContext{}.exit)
	threadValue  = unsafe.Offsetof(Thread{}.context) + unsafe.Offsetof(nativeContext{}.value)
	threadFuel   = unsafe.Offsetof(Thread{}.context) + unsafe.Offsetof(nativeContext{}.fuel)

	envSlots           = unsafe.Offsetof(env{}.slots) // an env is the start of its frame
	envCode            = unsafe.Offsetof(env{}.code)
	envParent          = unsafe.Offsetof(env{}.parent)
	envMethod          = unsafe.Offsetof(env{}.method)
	envBlock           = unsafe.Offsetof(env{}.block)
	envFlags           = unsafe.Offsetof(env{}.flags)
	framePC            = unsafe.Offsetof(frame{}.pc)
	frameResume        = unsafe.Offsetof(frame{}.resume)
	frameCaller        = unsafe.Offsetof(frame{}.caller)
	frameCallee        = unsafe.Offsetof(frame{}.callee)
	frameWindow        = unsafe.Offsetof(frame{}.window)
	frameScratch       = unsafe.Offsetof(frame{}.scratch)
	frameCaptured      = unsafe.Offsetof(frame{}.captured)
	sliceLen, sliceCap = 8, 16

	blockCode      = unsafe.Offsetof(Block{}.code)
	blockEnv       = unsafe.Offsetof(Block{}.env)
	blockLambda    = unsafe.Offsetof(Block{}.lambda)
	blockProc      = unsafe.Offsetof(Block{}.proc)
	procBlock      = unsafe.Offsetof(Proc{}.block)
	codeStart      = unsafe.Offsetof(code{}.start)
	codeFrameSize  = unsafe.Offsetof(code{}.frameSize)
	codeLead       = unsafe.Offsetof(code{}.lead)
	codeSimple     = unsafe.Offsetof(code{}.simple)
	codeYields     = unsafe.Offsetof(code{}.directYields)
	codeAddress    = unsafe.Offsetof(code{}.entry) + unsafe.Offsetof(entryPoint{}.address)
	rangeBegin     = unsafe.Offsetof(object.Range{}.Begin)
	rangeEnd       = unsafe.Offsetof(object.Range{}.End)
	rangeExclusive = unsafe.Offsetof(object.Range{}.ExcludeEnd)
	poolLeft       = unsafe.Offsetof(pool{}.left)
	poolObjects    = unsafe.Offsetof(pool{}.objects)
)

// objectLayout is where package object keeps the fields that it does not export.
type objectLayout struct {
	class, ivars, shape, kind, flags, room         uintptr
	data, length, capacity, front                  uintptr // of an Array
	stale                                          uintptr // of a Callable
	bytes, encoding                                uintptr // of a String
	frozen, unwritable, codeRange, sevenBit, valid int64   // masks for flags
}

var layout = sync.OnceValue(func() *objectLayout {
	offset := func(of any, name string) uintptr {
		field, ok := reflect.TypeOf(of).Elem().FieldByName(name)
		if !ok {
			panic("vm: package object has no field " + name)
		}
		return field.Offset
	}
	h, a := new(object.Header), new(object.Array)
	l := &objectLayout{
		class: offset(h, "class"), ivars: offset(h, "ivars"), shape: offset(h, "shape"), kind: offset(h, "kind"),
		flags: offset(h, "flags"), room: offset(h, "room"), bytes: offset(new(object.String), "b"), encoding: offset(h, "extra"),
		data: offset(a, "data"), length: offset(a, "len"), capacity: offset(a, "capacity"), front: offset(a, "front"),
		stale: offset(new(object.Callable), "stale"),
	}
	for bit := range 8 { // ask the header itself what each flag means
		*(*uint8)(unsafe.Add(unsafe.Pointer(h), l.flags)) = 1 << bit
		if h.Frozen() {
			l.frozen |= 1 << bit
		}
		if !h.Writable() {
			l.unwritable |= 1 << bit
		}
	}
	flagsFor := func(cr charset.CodeRange) int64 {
		s := new(object.String)
		s.SetCodeRange(cr)
		return int64(l.flagsOf(&s.Header))
	}
	l.codeRange, l.sevenBit, l.valid = flagsFor(charset.Broken), flagsFor(charset.SevenBit), flagsFor(charset.Valid)
	return l
})

func (l *objectLayout) flagsOf(h *object.Header) uint8 {
	return *(*uint8)(unsafe.Add(unsafe.Pointer(h), l.flags))
}

func addressOf[T any](p *T) jit.Operand { return jit.Imm(int64(address(p))) }

// The pointers that mark a Value as a number.
var intTag, floatTag = addressOf(object.Int(0).Header()), addressOf(object.Float(0).Header())

// assembleStubs makes the code that leads into native code, and out of it where there is none.
func assembleStubs(m *VM) stubs {
	var b builder
	called, returned, value := b.newLabel(), b.newLabel(), jit.At(jit.Context, threadValue)
	b.move(jit.In(jit.Frame), jit.At(jit.Context, threadFrame))
	b.move(jit.In(jit.Slots), jit.At(jit.Frame, envSlots))
	b.move(jit.In(resultPointer), value)
	b.move(jit.In(resultBits), value.Plus(8))
	b.emit(jit.JumpTo, jit.At(jit.Context, threadTarget), jit.Operand{})
	b.mark(called)
	b.exitWith(calledExit)
	b.mark(returned)
	b.move(value, jit.In(resultPointer))
	b.move(value.Plus(8), jit.In(resultBits))
	b.exitWith(returnedExit)

	code := jit.Assemble(b.out, b.labels+1)
	base := m.install(code)
	return stubs{base, base + uintptr(code.Labels[called]), base + uintptr(code.Labels[returned]), m.native.memory.Used()}
}

// The registers that bring a result to an exit's address.
const resultPointer, resultBits = jit.R0, jit.R1

// A builder appends instructions of the IR to a list.
type builder struct {
	out    []jit.Instr
	labels jit.Label
	origin int32
}

func (b *builder) newLabel() jit.Label {
	b.labels++
	return b.labels
}

func (b *builder) add(in jit.Instr) {
	in.Origin = b.origin
	b.out = append(b.out, in)
}

func (b *builder) emit(op jit.Op, to, from jit.Operand) { b.add(jit.Instr{Op: op, A: to, B: from}) }
func (b *builder) move(to, from jit.Operand)            { b.emit(jit.Move, to, from) }
func (b *builder) mark(label jit.Label)                 { b.add(jit.Instr{Op: jit.Mark, Label: label}) }
func (b *builder) jump(label jit.Label)                 { b.add(jit.Instr{Op: jit.Jump, Label: label}) }

func (b *builder) branch(left jit.Operand, cond jit.Cond, right jit.Operand, label jit.Label) {
	b.add(jit.Instr{Op: jit.Branch, Cond: cond, A: left, B: right, Label: label})
}

func (b *builder) exitWith(e *exit) {
	b.move(jit.At(jit.Context, threadFrame), jit.In(jit.Frame))
	b.move(jit.At(jit.Context, threadExit), addressOf(e))
	b.emit(jit.Exit, jit.Operand{}, jit.Operand{})
}
