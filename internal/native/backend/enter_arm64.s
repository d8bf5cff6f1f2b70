//go:build linux || darwin

#include "textflag.h"

// func Enter(address uintptr, context unsafe.Pointer) bool
TEXT ·Enter(SB), 0, $16-17
	MOVWU runtime·writeBarrier(SB), R0
	CBNZ  R0, marking
	MOVD  address+0(FP), R0
	MOVD  context+8(FP), R25
	CALL  (R0)
	MOVD  $1, R0
	MOVB  R0, ret+16(FP)
	RET

marking:
	MOVB ZR, ret+16(FP)
	RET

// func run(address uintptr, context unsafe.Pointer)
TEXT ·run(SB), NOSPLIT, $16-16
	MOVD address+0(FP), R0
	MOVD context+8(FP), R25
	CALL (R0)
	RET

// func Marking() bool
TEXT ·Marking(SB), NOSPLIT, $0-1
	MOVBU runtime·writeBarrier(SB), R0
	MOVB  R0, ret+0(FP)
	RET
