#include "textflag.h"

// ROWS points R0 to R3 at the rows of c, and R4 to R7 at those of a.
#define ROWS \
	MOVD c+0(FP), R0      \
	MOVD a+8(FP), R4      \
	MOVD b+16(FP), R8     \
	MOVD cRow+24(FP), R9  \
	MOVD aRow+32(FP), R10 \
	MOVD aCol+40(FP), R11 \
	MOVD bRow+48(FP), R12 \
	MOVD k+56(FP), R13    \
	ADD  R9, R0, R1       \
	ADD  R9, R1, R2       \
	ADD  R9, R2, R3       \
	ADD  R10, R4, R5      \
	ADD  R10, R5, R6      \
	ADD  R10, R6, R7

// TERM32 and TERM64 add to a row's sums the product of its next element of a and the row of b in V16 on.
#define TERM32(a, s0, s1) \
	VLD1R.P (a)(R11), [V20.S4]    \
	VFMLA   V16.S4, V20.S4, s0.S4 \
	VFMLA   V17.S4, V20.S4, s1.S4

#define TERM64(a, s0, s1, s2, s3) \
	VLD1R.P (a)(R11), [V20.D2]    \
	VFMLA   V16.D2, V20.D2, s0.D2 \
	VFMLA   V17.D2, V20.D2, s1.D2 \
	VFMLA   V18.D2, V20.D2, s2.D2 \
	VFMLA   V19.D2, V20.D2, s3.D2

// func strip32(c, a, b unsafe.Pointer, cRow, aRow, aCol, bRow, k int)
TEXT ·strip32(SB), NOSPLIT, $0-64
	ROWS
	VLD1 (R0), [V0.S4, V1.S4]
	VLD1 (R1), [V2.S4, V3.S4]
	VLD1 (R2), [V4.S4, V5.S4]
	VLD1 (R3), [V6.S4, V7.S4]

term:
	VLD1.P (R8)(R12), [V16.S4, V17.S4]
	TERM32(R4, V0, V1)
	TERM32(R5, V2, V3)
	TERM32(R6, V4, V5)
	TERM32(R7, V6, V7)
	SUB    $1, R13
	CBNZ   R13, term

	VST1 [V0.S4, V1.S4], (R0)
	VST1 [V2.S4, V3.S4], (R1)
	VST1 [V4.S4, V5.S4], (R2)
	VST1 [V6.S4, V7.S4], (R3)
	RET

// func strip64(c, a, b unsafe.Pointer, cRow, aRow, aCol, bRow, k int)
TEXT ·strip64(SB), NOSPLIT, $0-64
	ROWS
	VLD1 (R0), [V0.D2, V1.D2, V2.D2, V3.D2]
	VLD1 (R1), [V4.D2, V5.D2, V6.D2, V7.D2]
	VLD1 (R2), [V8.D2, V9.D2, V10.D2, V11.D2]
	VLD1 (R3), [V12.D2, V13.D2, V14.D2, V15.D2]

term:
	VLD1.P (R8)(R12), [V16.D2, V17.D2, V18.D2, V19.D2]
	TERM64(R4, V0, V1, V2, V3)
	TERM64(R5, V4, V5, V6, V7)
	TERM64(R6, V8, V9, V10, V11)
	TERM64(R7, V12, V13, V14, V15)
	SUB    $1, R13
	CBNZ   R13, term

	VST1 [V0.D2, V1.D2, V2.D2, V3.D2], (R0)
	VST1 [V4.D2, V5.D2, V6.D2, V7.D2], (R1)
	VST1 [V8.D2, V9.D2, V10.D2, V11.D2], (R2)
	VST1 [V12.D2, V13.D2, V14.D2, V15.D2], (R3)
	RET
