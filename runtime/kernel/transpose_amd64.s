#include "go_asm.h"
#include "textflag.h"

// SIDE reads the side at AX. It sets start to the address of row first, and line to
// the bytes between the vectors of a square: rows or slots, whichever are not adjacent.
#define SIDE(start, line) \
	MOVQ  side_row(AX), line   \
	MOVQ  first+16(FP), start  \
	IMULQ line, start          \
	SHLQ  $3, start            \
	ADDQ  side_values(AX), start \
	IMULQ side_slot(AX), line  \
	SHLQ  $3, line

// func transpose(to, from *side, first, tiles, width int)
TEXT ·transpose(SB), NOSPLIT, $16-40
	MOVQ to+0(FP), AX
	SIDE(DI, R8)
	MOVQ side_slot(AX), R9
	SHLQ $5, R9
	MOVQ from+8(FP), AX
	SIDE(SI, R10)
	MOVQ side_slot(AX), R11
	SHLQ $5, R11
	LEAQ (R8)(R8*2), R12
	LEAQ (R10)(R10*2), R13
	MOVQ tiles+24(FP), BX

tile:
	MOVQ DI, 0(SP)
	MOVQ SI, 8(SP)
	MOVQ width+32(FP), CX
	JMP  anySquare

square:
	VMOVUPD     (SI), X0
	VMOVUPD     (SI)(R10*1), X1
	VMOVUPD     16(SI), X2
	VMOVUPD     16(SI)(R10*1), X3
	VINSERTF128 $1, (SI)(R10*2), Y0, Y0
	VINSERTF128 $1, (SI)(R13*1), Y1, Y1
	VINSERTF128 $1, 16(SI)(R10*2), Y2, Y2
	VINSERTF128 $1, 16(SI)(R13*1), Y3, Y3
	VUNPCKLPD   Y1, Y0, Y4
	VUNPCKHPD   Y1, Y0, Y5
	VUNPCKLPD   Y3, Y2, Y6
	VUNPCKHPD   Y3, Y2, Y7
	VMOVUPD     Y4, (DI)
	VMOVUPD     Y5, (DI)(R8*1)
	VMOVUPD     Y6, (DI)(R8*2)
	VMOVUPD     Y7, (DI)(R12*1)
	ADDQ        R9, DI
	ADDQ        R11, SI

anySquare:
	SUBQ $4, CX
	JGE  square
	ADDQ $4, CX
	JZ   nextTile
	CMPQ R11, $32
	JNE  scatter

	// The last slots go one at a time, to a vector or from one.
gather:
	VMOVSD  (SI), X0
	VMOVSD  (SI)(R10*2), X1
	VMOVHPD (SI)(R10*1), X0, X0
	VMOVHPD (SI)(R13*1), X1, X1
	VINSERTF128 $1, X1, Y0, Y0
	VMOVUPD Y0, (DI)
	ADDQ    R8, DI
	ADDQ    $8, SI
	DECQ    CX
	JNZ     gather
	JMP     nextTile

scatter:
	MOVQ (SI), AX
	MOVQ 8(SI), DX
	MOVQ AX, (DI)
	MOVQ DX, (DI)(R8*1)
	MOVQ 16(SI), AX
	MOVQ 24(SI), DX
	MOVQ AX, (DI)(R8*2)
	MOVQ DX, (DI)(R12*1)
	ADDQ $8, DI
	ADDQ R10, SI
	DECQ CX
	JNZ  scatter

nextTile:
	MOVQ to+0(FP), AX
	MOVQ side_tile(AX), AX
	MOVQ 0(SP), DI
	LEAQ (DI)(AX*8), DI
	MOVQ from+8(FP), AX
	MOVQ side_tile(AX), AX
	MOVQ 8(SP), SI
	LEAQ (SI)(AX*8), SI
	DECQ BX
	JNZ  tile
	VZEROUPPER
	RET

// func prefetch(from, to uintptr)
TEXT ·prefetch(SB), NOSPLIT, $0-16
	MOVQ from+0(FP), AX
	MOVQ to+8(FP), BX

line:
	PREFETCHT1 (AX)
	ADDQ       $64, AX
	CMPQ       AX, BX
	JB         line
	RET
