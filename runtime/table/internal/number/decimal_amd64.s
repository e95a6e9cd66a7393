#include "textflag.h"

#define LANES(name, v) \
	DATA name<>+0(SB)/8, v; DATA name<>+8(SB)/8, v; DATA name<>+16(SB)/8, v; DATA name<>+24(SB)/8, v; \
	GLOBL name<>(SB), RODATA|NOPTR, $32

LANES(magnitude, $0x7fffffffffffffff)
LANES(fraction, $0x000fffffffffffff)
LANES(two52, $0x4330000000000000)
LANES(two52bias, $0x4330000000000433)
LANES(rounder, $0x4338000000000000)
LANES(margin, $0x3d20000000000000)
LANES(exactUpTo, $50.0)
LANES(log2, $0.30102999566398120)
LANES(half, $0.5)
LANES(one, $1.0)
LANES(ten, $10.0)
LANES(fifteen, $15.0)
LANES(sixteen, $16.0)
LANES(e7, $1e7)
LANES(e8, $1e8)
LANES(e15, $1e15)
LANES(by10000, $109951163)
LANES(times10000, $10000)
LANES(by100, $0x147b147b147b147b)
LANES(times100, $0x0064006400640064)
LANES(by10, $0x199a199a199a199a)
LANES(times10, $0x000a000a000a000a)

#define FLOOR $9
#define NEAREST $8
#define LESS $0x11
#define GREATER $0x1e
#define EQUAL $0

// SCALE sets r to the offset in scales of the value at offset(SI).
#define SCALE(offset, r) MOVWLZX (offset+6)(SI), r; ANDL $0x7ff0, r

// SPREAD is spread, of the low half of each lane.
#define SPREAD(x, t, u) \
	VPMULUDQ by10000<>(SB), x, t; VPSRLQ $40, t, t; VPMULUDQ times10000<>(SB), t, u; \
	VPSUBD u, x, x; VPSLLQ $32, x, x; VPOR t, x, x; \
	VPMULHUW by100<>(SB), x, t; VPSRLW $3, t, t; VPMULLW times100<>(SB), t, u; \
	VPSUBW u, x, x; VPSLLD $16, x, x; VPOR t, x, x; \
	VPMULHUW by10<>(SB), x, t; VPMULLW times10<>(SB), t, u; \
	VPSUBW u, x, x; VPSLLW $8, x, x; VPOR t, x, x

// This is Decimal.set, four values at a time.
TEXT ·decimalsAVX2(SB), NOSPLIT, $0-24
	MOVQ    decimals+0(FP), DI
	MOVQ    values+8(FP), SI
	MOVQ    n+16(FP), CX
	LEAQ    ·scales(SB), R8
	VMOVUPD magnitude<>(SB), Y14
	VMOVUPD one<>(SB), Y13
	VMOVUPD half<>(SB), Y12
	VMOVUPD two52<>(SB), Y11

loop:
	SCALE(0, AX)
	SCALE(8, BX)
	SCALE(16, DX)
	SCALE(24, R9)
	VMOVUPD     (R8)(AX*1), X0
	VMOVUPD     (R8)(BX*1), X1
	VINSERTF128 $1, (R8)(DX*1), Y0, Y0
	VINSERTF128 $1, (R8)(R9*1), Y1, Y1
	VUNPCKLPD   Y1, Y0, Y2              // scale[0]
	VUNPCKHPD   Y1, Y0, Y3              // scale[1]
	VMOVUPD     (SI), Y0                // raw
	VANDPD      fraction<>(SB), Y0, Y1
	VORPD       Y11, Y1, Y1             // c

	VMULPD      Y1, Y2, Y4         // product
	VROUNDPD    FLOOR, Y4, Y5      // m
	VSUBPD      Y5, Y4, Y6
	VFMSUB231PD Y1, Y2, Y4
	VFMADD231PD Y1, Y3, Y4
	VADDPD      Y4, Y6, Y6         // f
	VROUNDPD    FLOOR, Y6, Y4
	VADDPD      Y4, Y5, Y5
	VSUBPD      Y4, Y6, Y6

	VSUBPD       Y6, Y13, Y3
	VMINPD       Y6, Y3, Y3
	VFNMADD231PD Y12, Y2, Y3       // beyond
	VMULPD       ten<>(SB), Y6, Y2
	VROUNDPD     NEAREST, Y2, Y4   // last
	VSUBPD       Y4, Y2, Y2
	VANDPD       Y14, Y2, Y2
	VSUBPD       Y2, Y12, Y2
	VANDPD       Y14, Y3, Y7
	VMINPD       Y7, Y2, Y2
	VCMPPD       LESS, margin<>(SB), Y2, Y2 // tie

	VANDPD Y14, Y0, Y7
	VPSRLQ $52, Y7, Y7
	VORPD  Y11, Y7, Y7
	VSUBPD two52bias<>(SB), Y7, Y7 // q
	VANDPD Y14, Y7, Y8
	VCMPPD GREATER, exactUpTo<>(SB), Y8, Y8
	VANDPD Y8, Y2, Y2
	VCMPPD EQUAL, Y11, Y1, Y1
	VORPD  Y1, Y2, Y2              // unsettled

	VPSLLQ  $63, Y0, Y0
	VORPD   margin<>(SB), Y0, Y0
	VCMPPD  LESS, Y0, Y3, Y3       // shorter
	VANDNPD Y4, Y3, Y4             // digit
	VCMPPD  GREATER, Y12, Y6, Y6
	VANDPD  Y13, Y3, Y3
	VANDPD  Y6, Y3, Y3
	VADDPD  Y3, Y5, Y5             // whole

	// Ten times whole may be too large to be exact, so it is split first.
	VCMPPD       LESS, e15<>(SB), Y5, Y3
	VMOVUPD      e8<>(SB), Y0
	VBLENDVPD    Y3, e7<>(SB), Y0, Y0
	VDIVPD       Y0, Y5, Y1
	VROUNDPD     FLOOR, Y1, Y1     // the first eight digits
	VFNMADD231PD Y1, Y0, Y5
	VMOVAPD      Y4, Y0
	VFMADD231PD  ten<>(SB), Y5, Y0
	VBLENDVPD    Y3, Y0, Y5, Y5    // the next eight

	VANDNPD     Y4, Y3, Y4
	VBLENDVPD   Y2, fifteen<>(SB), Y4, Y4
	VMULPD      log2<>(SB), Y7, Y7
	VROUNDPD    FLOOR, Y7, Y7
	VADDPD      sixteen<>(SB), Y7, Y7
	VANDPD      Y13, Y3, Y3
	VSUBPD      Y3, Y7, Y7         // exponent
	VFMADD231PD sixteen<>(SB), Y7, Y4
	VADDPD      rounder<>(SB), Y4, Y4
	VPSUBQ      rounder<>(SB), Y4, Y4 // tail

	VADDPD    Y11, Y1, Y1
	VADDPD    Y11, Y5, Y5
	VUNPCKLPD Y5, Y1, Y0
	VUNPCKHPD Y5, Y1, Y1
	SPREAD(Y0, Y2, Y3)
	SPREAD(Y1, Y5, Y6)

	VMOVDQU      X0, (DI)
	VMOVDQU      X1, 24(DI)
	VEXTRACTI128 $1, Y0, 48(DI)
	VEXTRACTI128 $1, Y1, 72(DI)
	VEXTRACTI128 $1, Y4, X5
	VMOVQ        X4, 16(DI)
	VMOVHPD      X4, 40(DI)
	VMOVQ        X5, 64(DI)
	VMOVHPD      X5, 88(DI)

	ADDQ $32, SI
	ADDQ $96, DI
	SUBQ $4, CX
	JNZ  loop
	VZEROUPPER
	RET
