#include "textflag.h"

// Two vectors go through each step together, to hide its latency.

// REDUCE loads squares, and leaves their root in s, its remainder in r, and the power of two in k.
// The order of the operands of VMAXPD and VMINPD keeps a NaN.
#define REDUCE(at, s, k, r, e) \
	VMAXPD       at(SI), Y15, s; \
	VSQRTPD      s, s;           \
	VMINPD       s, Y14, s;      \
	VMOVUPD      64(BX), k;      \
	VFMADD231PD  32(BX), s, k;   \
	VSUBPD       64(BX), k, e;   \
	VMOVUPD      s, r;           \
	VFMADD231PD  96(BX), e, r;   \
	VFMADD231PD  128(BX), e, r;  \
	VPSLLQ       $52, k, k;      \
	VMOVUPD      160(BX), e

#define SERIES(at) \
	VMOVUPD     at(BX), Y10; \
	VFMADD213PD Y10, Y2, Y3; \
	VFMADD213PD Y10, Y7, Y8

#define HORNER(at) \
	VBROADCASTSD at(DX), Y10; \
	VFMADD213PD  Y10, Y0, Y4; \
	VFMADD213PD  Y10, Y5, Y9

// func matern(dst, src *float64, n int, p *Polynomial, constants *[19][4]float64)
TEXT ·matern(SB), NOSPLIT, $0-40
	MOVQ    dst+0(FP), DI
	MOVQ    src+8(FP), SI
	MOVQ    n+16(FP), CX
	MOVQ    p+24(FP), DX
	MOVQ    constants+32(FP), BX
	VXORPD  Y15, Y15, Y15
	VMOVUPD (BX), Y14

loop:
	REDUCE(0, Y0, Y1, Y2, Y3)
	REDUCE(32, Y5, Y6, Y7, Y8)
	VBROADCASTSD 40(DX), Y4
	VMOVUPD      Y4, Y9
	HORNER(32)
	HORNER(24)
	HORNER(16)
	HORNER(8)
	HORNER(0)
	SERIES(192)
	SERIES(224)
	SERIES(256)
	SERIES(288)
	SERIES(320)
	SERIES(352)
	SERIES(384)
	SERIES(416)
	SERIES(448)
	SERIES(480)
	SERIES(512)
	SERIES(544)
	SERIES(576)
	VPADDQ  Y1, Y3, Y3
	VPADDQ  Y6, Y8, Y8
	VMULPD  Y3, Y4, Y4
	VMULPD  Y8, Y9, Y9
	VMOVUPD Y4, (DI)
	VMOVUPD Y9, 32(DI)
	ADDQ    $64, SI
	ADDQ    $64, DI
	SUBQ    $8, CX
	JGT     loop
	VZEROUPPER
	RET
