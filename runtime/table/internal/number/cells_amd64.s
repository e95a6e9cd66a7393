#include "go_asm.h"
#include "textflag.h"

// The 32 bytes at window+n keep the last n of a vector. Those before them are zero.
DATA window<>+32(SB)/8, $-1
DATA window<>+40(SB)/8, $-1
DATA window<>+48(SB)/8, $-1
DATA window<>+56(SB)/8, $-1
GLOBL window<>(SB), RODATA|NOPTR, $64

#define BROADCAST(v, x, y) MOVL v, AX; VMOVD AX, x; VPBROADCASTD x, y

// One load gives the places of a cell's sign, point, exponent and end. Its
// digits are then loaded so that they end with the vector, and are summed in
// pairs. The conversion to binary is Scan's.
//
// SI is the start of the cell, DI its number, and R15 the cursor.
TEXT ·cellsAVX2(SB), NOSPLIT, $8-72
	MOVQ         c+0(FP), R15
	MOVQ         Cursor_Text(R15), SI
	ADDQ         Cursor_At(R15), SI
	MOVQ         slots_len+16(FP), AX
	MOVQ         AX, limit-8(SP)
	XORL         DI, DI
	VPBROADCASTB Cursor_Delimiter(R15), Y7
	BROADCAST($0x0e0e0e0e, X8, Y8)   // the ends of lines are below this
	BROADCAST($0x50505050, X9, Y9)   // takes '0' to the least signed byte
	BROADCAST($0x89898989, X10, Y10) // and '9' to this
	BROADCAST($0x0f0f0f0f, X11, Y11)
	BROADCAST($0x010a010a, X12, Y12)
	BROADCAST($0x00010064, X13, Y13)
	BROADCAST($0x00012710, X14, Y14)

cell:
	MOVBLZX (SI), AX
	CMPB    AL, $' '
	JEQ     space
	XORL    R8, R8
	CMPB    AL, $'-'
	SETEQ   R8       // negative

	VMOVDQU   (SI), Y0
	VPCMPEQB  Y7, Y0, Y1
	VPCMPGTB  Y0, Y8, Y2
	VPOR      Y1, Y2, Y1
	VPMOVMSKB Y1, R9
	TZCNTL    R9, R9      // the end of the cell
	JCS       done
	VPADDB    Y9, Y0, Y0
	VPCMPGTB  Y10, Y0, Y0
	VPMOVMSKB Y0, R10
	XORL      R8, R10     // what is neither a digit nor the sign

	TZCNTL  R10, R11
	BLSRL   R10, BX
	MOVBLZX (SI)(R11*1), AX
	XORL    CX, CX
	CMPB    AL, Cursor_Point(R15)
	SETEQ   CX                    // there is a point
	CMOVLEQ BX, R10
	TZCNTL  R10, R12              // the end of the digits
	MOVQ    R12, BX
	SUBQ    CX, BX
	MOVQ    BX, R13
	SUBQ    R11, R13              // the digits after the point

	LEAQ      window<>(SB), DX
	VMOVDQU   -32(SI)(BX*1), Y0
	VMOVDQU   (DX)(R13*1), Y1
	VPBLENDVB Y1, -32(SI)(R12*1), Y0, Y0
	SUBQ      R8, BX
	JLE       done
	VPAND     (DX)(BX*1), Y11, Y1
	VPAND     Y1, Y0, Y0
	VPMADDUBSW Y12, Y0, Y0
	VPMADDWD  Y13, Y0, Y0
	VPACKUSDW Y0, Y0, Y0
	VPMADDWD  Y14, Y0, Y0         // four sums of eight digits

	NEGQ R13        // the decimal exponent
	CMPQ R12, R9
	JEQ  significand

	MOVBLZX (SI)(R12*1), AX
	ORL     $0x20, AX
	CMPB    AL, $'e'
	JNE     done
	MOVBLZX 1(SI)(R12*1), R11
	SUBL    $'+', R11         // 0 for a plus, 2 for a minus
	XORL    AX, AX
	TESTL   $~2, R11
	SETEQ   AX
	LEAQ    1(R12)(AX*1), R12 // the exponent's first digit
	SHRXQ   R12, R10, R10
	TZCNTL  R10, CX
	ADDQ    CX, R12
	CMPQ    R12, R9
	JNE     done
	DECL    CX
	CMPL    CX, $2
	JHI     done
	MOVL    -4(SI)(R9*1), AX
	ANDL    29(DX)(CX*1), AX
	ANDL    $0x0f0f0f0f, AX
	IMUL3L  $2561, AX, AX
	SHRL    $8, AX
	ANDL    $0x00ff00ff, AX
	IMUL3L  $6553601, AX, AX
	SHRL    $16, AX
	MOVQ    AX, BX
	NEGQ    BX
	CMPL    R11, $2
	CMOVQEQ BX, AX
	ADDQ    AX, R13

significand:
	VMOVQ        X0, AX
	VEXTRACTI128 $1, Y0, X0
	VMOVQ        X0, BX
	RORQ         $32, AX
	CMPQ         AX, $1000
	JCC          done                  // more than 19 digits
	IMUL3Q       $100000000, AX, AX
	MOVL         BX, DX
	ADDQ         DX, AX
	IMUL3Q       $100000000, AX, AX
	SHRQ         $32, BX
	ADDQ         BX, AX
	JEQ          store

	LEAQ   -const_leastPower(R13), BX
	CMPQ   BX, $(const_greatestPower-const_leastPower)
	JHI    done
	SHLQ   $4, BX
	LEAQ   ·powers(SB), R10
	LZCNTQ AX, CX
	SHLXQ  CX, AX, DX
	MULXQ  power_high(R10)(BX*1), BX, AX
	IMUL3Q $1741647, R13, R13
	SARQ   $19, R13
	SUBQ   CX, R13
	MOVQ   AX, CX
	SHRQ   $63, CX
	LEAQ   (63+1023-1)(R13)(CX*1), R13 // the biased exponent, less one
	CMPQ   R13, $2045
	JCC    done
	SHRXQ  CX, AX, AX
	LEAL   -511(AX), BX
	TESTL  $1022, BX
	JEQ    done                        // next to a tie
	ADDQ   $512, AX
	SHRQ   $10, AX
	SHLQ   $52, R13
	ADDQ   R13, AX

store:
	SHLQ    $63, R8
	ORQ     R8, AX
	MOVQ    slots_base+8(FP), BX
	MOVQ    (BX)(DI*8), BX
	CMPQ    BX, values_len+40(FP)
	JCC     done
	MOVQ    SI, CX
	SUBQ    Cursor_Text(R15), CX
	LEAQ    (CX)(R9*1), R10
	MOVBLZX (SI)(R9*1), DX
	CMPB    DL, Cursor_Delimiter(R15)
	JNE     endOfLine

next:
	MOVQ values_base+32(FP), DX
	MOVQ AX, (DX)(BX*8)
	MOVQ spans+56(FP), DX
	MOVL CX, Span_Start(DX)(DI*8)
	MOVL R10, Span_End(DX)(DI*8)
	LEAQ 1(SI)(R9*1), SI
	LEAQ 1(CX)(R9*1), CX
	MOVQ CX, Cursor_At(R15)
	INCQ DI
	CMPQ DI, limit-8(SP)
	JLT  cell

done:
	MOVQ DI, ret+64(FP)
	VZEROUPPER
	RET

space:
	INCQ SI
	JMP  cell

endOfLine:
	MOVQ $0, limit-8(SP)
	CMPB DL, $'\n'
	JEQ  next
	INCQ R9
	CMPW -1(SI)(R9*1), $0x0a0d
	JEQ  next
	JMP  done
