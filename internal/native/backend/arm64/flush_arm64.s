#include "textflag.h"

// The true size of a cache line is in CTR_EL0, which macOS does not let a program
// read, and which may differ between cores. None has lines shorter than this.
#define LINE 16

// func flush(code []byte)
TEXT ·flush(SB), NOSPLIT, $0-24
	MOVD code_base+0(FP), R1
	MOVD code_len+8(FP), R2
	ADD  R1, R2
	AND  $-LINE, R1
	MOVD R1, R0

data:
	DC   CVAU, R0
	ADD  $LINE, R0
	CMP  R2, R0
	BLO  data
	DSB  $11 // ISH: wait for all cores
	MOVD R1, R0

instructions:
	WORD $0xd50b7520 // IC IVAU, R0, for which Go has no name
	ADD  $LINE, R0
	CMP  R2, R0
	BLO  instructions
	DSB  $11
	ISB  $15
	RET
