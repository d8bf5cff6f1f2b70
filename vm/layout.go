package vm

import "unsafe"

// Native code pushes and pops the interpreter's own frames. These offsets, in
// bytes, name the private fields that it touches to do so; object/layout.go has
// those of objects. A field is a whole word unless its width is noted.
const (
	ThreadFrame    = unsafe.Offsetof(Thread{}.cf)
	ThreadMissing  = unsafe.Offsetof(Thread{}.missing)         // 1 byte, from MissingReasonOf
	ThreadImplicit = unsafe.Offsetof(Thread{}.missingImplicit) // 1 byte

	EnvSlots  = unsafe.Offsetof(Env{}.slots) // an Env is the start of its Frame
	EnvCode   = unsafe.Offsetof(Env{}.code)
	EnvParent = unsafe.Offsetof(Env{}.parent)
	EnvMethod = unsafe.Offsetof(Env{}.method)
	EnvBlock  = unsafe.Offsetof(Env{}.block)
	EnvMoved  = unsafe.Offsetof(Env{}.moved)
	EnvFlags  = unsafe.Offsetof(Env{}.flags) // 4 bytes

	FramePC       = unsafe.Offsetof(Frame{}.pc)
	FrameResume   = unsafe.Offsetof(Frame{}.resume)
	FrameCaller   = unsafe.Offsetof(Frame{}.caller)
	FrameCallee   = unsafe.Offsetof(Frame{}.callee)
	FrameWindow   = unsafe.Offsetof(Frame{}.window)   // a slice
	FrameScratch  = unsafe.Offsetof(Frame{}.scratch)  // a slice
	FrameCaptured = unsafe.Offsetof(Frame{}.captured) // a Block

	BlockCode   = unsafe.Offsetof(Block{}.code)
	BlockEnv    = unsafe.Offsetof(Block{}.env)
	BlockLambda = unsafe.Offsetof(Block{}.lambda) // 1 byte
	BlockProc   = unsafe.Offsetof(Block{}.proc)
	ProcBlock   = unsafe.Offsetof(Proc{}.block) // a Block

	ForwardedArgs     = unsafe.Offsetof(forwarded{}.args)     // a slice
	ForwardedKeywords = unsafe.Offsetof(forwarded{}.keywords) // a slice
	ForwardedKwSplat  = unsafe.Offsetof(forwarded{}.kwSplat)  // 1 byte
)
