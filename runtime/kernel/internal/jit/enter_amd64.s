#include "textflag.h"

// func enter(code *byte, tiles *[MaxTiles]*float64, scratch *float64, constants *uint64) int
// The generated code pushes at most two return addresses, which the stack's guard area has room for.
TEXT ·enter(SB), 0, $16-40
	MOVQ code+0(FP), R8
	MOVQ tiles+8(FP), BX
	MOVQ scratch+16(FP), SI
	MOVQ constants+24(FP), DI
	MOVQ (BX), AX
	MOVQ 8(BX), CX
	CALL R8
	VZEROUPPER
	MOVQ R8, ret+32(FP)
	RET
