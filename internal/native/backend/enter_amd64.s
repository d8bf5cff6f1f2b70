//go:build linux || darwin

#include "textflag.h"

// func Enter(address uintptr, context unsafe.Pointer) bool
TEXT ·Enter(SB), 0, $16-17
	CMPL runtime·writeBarrier(SB), $0
	JNE  marking
	MOVQ address+0(FP), AX
	MOVQ BP, 0(SP)
	MOVQ context+8(FP), BP
	CALL AX
	MOVQ 0(SP), BP
	MOVB $1, ret+16(FP)
	RET

marking:
	MOVB $0, ret+16(FP)
	RET

// func run(address uintptr, context unsafe.Pointer)
TEXT ·run(SB), NOSPLIT, $16-16
	MOVQ address+0(FP), AX
	MOVQ BP, 0(SP)
	MOVQ context+8(FP), BP
	CALL AX
	MOVQ 0(SP), BP
	RET

// func Marking() bool
TEXT ·Marking(SB), NOSPLIT, $0-1
	CMPL  runtime·writeBarrier(SB), $0
	SETNE ret+0(FP)
	RET
