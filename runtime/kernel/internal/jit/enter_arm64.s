#include "textflag.h"

// func enter(code *byte, tiles *[MaxTiles]*float64, scratch *float64, constants *uint64) int
TEXT ·enter(SB), 0, $16-40
	MOVD code+0(FP), R5
	MOVD tiles+8(FP), R0
	MOVD scratch+16(FP), R3
	MOVD constants+24(FP), R4
	LDP  (R0), (R1, R2)
	CALL (R5)
	MOVD R0, ret+32(FP)
	RET
