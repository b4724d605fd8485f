//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// func detectAVX2() bool
TEXT ·detectAVX2(SB), NOSPLIT, $0-1
	MOVB $0, ret+0(FP)
	XORL AX, AX
	CPUID
	CMPL AX, $7
	JB   done

	MOVL $1, AX
	CPUID
	NOTL  CX
	TESTL $(1<<27 | 1<<28), CX // OSXSAVE and AVX
	JNZ   done

	XORL CX, CX
	XGETBV
	NOTL  AX
	TESTL $6, AX // the XMM and YMM states
	JNZ   done

	MOVL $7, AX
	XORL CX, CX
	CPUID
	BTL   $5, BX
	SETCS ret+0(FP)

done:
	RET

// AHEAD is how far streams are prefetched; the hardware alone stops at each page.
#define AHEAD 2048

#define ENTRY(i) ((i)*entry__size)

// LANE is the offset from which a load puts the layers of entry first+i in lane i.
#define LANE(first, i) (ENTRY(first+i)+extent_layers-4*i)

// COLUMNS transposes eight entries of the block at SI into a register per field.
#define COLUMNS(first, minX, minY, maxX, maxY, layers) \
	VMOVUPS     ENTRY(first+0)(SI), X10             \
	VMOVUPS     ENTRY(first+1)(SI), X11             \
	VMOVUPS     ENTRY(first+2)(SI), X12             \
	VMOVUPS     ENTRY(first+3)(SI), X13             \
	VINSERTF128 $1, ENTRY(first+4)(SI), Y10, Y10    \
	VINSERTF128 $1, ENTRY(first+5)(SI), Y11, Y11    \
	VINSERTF128 $1, ENTRY(first+6)(SI), Y12, Y12    \
	VINSERTF128 $1, ENTRY(first+7)(SI), Y13, Y13    \
	VUNPCKLPS   Y11, Y10, Y14                       \
	VUNPCKHPS   Y11, Y10, Y10                       \
	VUNPCKLPS   Y13, Y12, Y11                       \
	VUNPCKHPS   Y13, Y12, Y12                       \
	VUNPCKLPD   Y11, Y14, minX                      \
	VUNPCKHPD   Y11, Y14, minY                      \
	VUNPCKLPD   Y12, Y10, maxX                      \
	VUNPCKHPD   Y12, Y10, maxY                      \
	VMOVDQU     LANE(first, 0)(SI), layers          \
	VPBLENDD    $2, LANE(first, 1)(SI), layers, layers  \
	VPBLENDD    $4, LANE(first, 2)(SI), layers, layers  \
	VPBLENDD    $8, LANE(first, 3)(SI), layers, layers  \
	VPBLENDD    $16, LANE(first, 4)(SI), layers, layers \
	VPBLENDD    $32, LANE(first, 5)(SI), layers, layers \
	VPBLENDD    $64, LANE(first, 6)(SI), layers, layers \
	VPBLENDD    $128, LANE(first, 7)(SI), layers, layers

#define AT_MOST $0x12
#define AT_LEAST $0x1d

// KEEP clears the lanes of Y10 and Y11 in which low and high fail to compare
// with a field of the probe at DI.
#define KEEP(low, high, predicate, field) \
	VBROADCASTSS field(DI), Y12           \
	VCMPPS       predicate, Y12, low, Y13 \
	VCMPPS       predicate, Y12, high, Y14 \
	VANDPS       Y13, Y10, Y10            \
	VANDPS       Y14, Y11, Y11

// func firstHitAVX2(blocks []block, probes []probe) int
TEXT ·firstHitAVX2(SB), NOSPLIT, $0-56
	MOVQ   blocks_base+0(FP), SI
	MOVQ   blocks_len+8(FP), R8
	MOVQ   probes_base+24(FP), R9
	MOVQ   probes_len+32(FP), R10
	IMULQ  $probe__size, R10
	ADDQ   R9, R10 // the end of the probes
	XORL   AX, AX  // the block's index
	VPXOR  Y15, Y15, Y15
	JMP    nextBlock

block:
	COLUMNS(0, Y0, Y1, Y2, Y3, Y4)
	COLUMNS(8, Y5, Y6, Y7, Y8, Y9)
	XORL DX, DX // the hits of all probes
	MOVQ R9, DI
	JMP  nextProbe

probe:
	// Y10 and Y11 start as the shared layers, and keep them where the bounds meet.
	VPBROADCASTD extent_layers(DI), Y12
	VPAND        Y12, Y4, Y10
	VPAND        Y12, Y9, Y11
	KEEP(Y0, Y5, AT_MOST, extent_maxX)
	KEEP(Y1, Y6, AT_MOST, extent_maxY)
	KEEP(Y2, Y7, AT_LEAST, extent_minX)
	KEEP(Y3, Y8, AT_LEAST, extent_minY)
	VPCMPEQD     Y15, Y10, Y10
	VPCMPEQD     Y15, Y11, Y11
	VMOVMSKPS    Y10, BX
	VMOVMSKPS    Y11, CX
	SHLL         $8, CX
	ORL          CX, BX
	XORL         $0xffff, BX
	MOVL         BX, probe_hits(DI)
	ORL          BX, DX
	ADDQ         $probe__size, DI

nextProbe:
	CMPQ  DI, R10
	JB    probe
	TESTL DX, DX
	JNZ   done
	ADDQ  $ENTRY(const_blockLen), SI
	PREFETCHT0 (AHEAD+0)(SI)
	PREFETCHT0 (AHEAD+64)(SI)
	PREFETCHT0 (AHEAD+128)(SI)
	PREFETCHT0 (AHEAD+192)(SI)
	PREFETCHT0 (AHEAD+256)(SI)
	PREFETCHT0 (AHEAD+320)(SI)
	INCQ  AX

nextBlock:
	CMPQ AX, R8
	JB   block

done:
	VZEROUPPER
	MOVQ AX, ret+48(FP)
	RET

// Negating the upper corner before and after lets one rounding mode serve both corners.
DATA  negateMax64<>+16(SB)/8, $0x8000000000000000
DATA  negateMax64<>+24(SB)/8, $0x8000000000000000
GLOBL negateMax64<>(SB), RODATA|NOPTR, $32
DATA  negateMax32<>+8(SB)/8, $0x8000000080000000
GLOBL negateMax32<>(SB), RODATA|NOPTR, $16

#define ROUND_DOWN $(1<<13)
#define SLICE_LEN 8

// func storeAVX2(pages []*page, end int, written *idSet, objects []Object) int
TEXT ·storeAVX2(SB), NOSPLIT, $8-72
	// Assembly is never preempted, so no other code meets the changed rounding mode.
	VSTMXCSR saved-8(SP)
	MOVL     saved-8(SP), AX
	ORL      ROUND_DOWN, AX
	MOVL     AX, changed-4(SP)
	VLDMXCSR changed-4(SP)

	MOVQ    pages_base+0(FP), R14
	MOVQ    end+24(FP), R8
	MOVQ    written+32(FP), R9
	MOVQ    idSet_words(R9), R10
	MOVQ    objects_base+40(FP), SI
	MOVQ    objects_len+48(FP), R11
	VMOVUPD negateMax64<>(SB), Y2
	VMOVUPS negateMax32<>(SB), X3
	MOVL    $-1, R13 // AllLayers
	XORL    AX, AX   // the object's index
	JMP     next

object:
	PREFETCHT0 AHEAD(SI)
	MOVL Object_ID(SI), CX
	CMPQ CX, R8
	JAE  done

	MOVL  CX, DX
	SHRL  $const_pageShift, DX
	MOVQ  (R14)(DX*8), DI
	TESTQ DI, DI
	JZ    done

	MOVL  CX, DX
	SHRL  $6, DX
	MOVQ  (R10)(DX*8), BX
	TESTQ BX, BX
	JZ    listWord

listed:
	BTSQ CX, BX
	MOVQ BX, (R10)(DX*8)

	VMOVUPD   Object_Bounds(SI), Y0
	VCMPPD    AT_MOST, Object_Bounds+16(SI), X0, X1
	VMOVMSKPD X1, DX
	CMPL      DX, $3
	JNE       unordered

	VXORPD     Y2, Y0, Y0
	VCVTPD2PSY Y0, X0
	VXORPS     X3, X0, X0
	MOVL       Object_Layers(SI), BX
	TESTL      BX, BX
	CMOVLEQ    R13, BX

write:
	ANDL    $const_pageMask, CX
	IMULQ   $entry__size, CX
	PREFETCHT0 AHEAD(DI)(CX*1)
	VMOVUPS X0, extent_minX(DI)(CX*1)
	MOVL    BX, extent_layers(DI)(CX*1)
	ADDQ    $Object__size, SI
	INCQ    AX

next:
	CMPQ AX, R11
	JB   object

done:
	VLDMXCSR saved-8(SP)
	VZEROUPPER
	MOVQ     AX, ret+64(FP)
	RET

listWord:
	MOVQ idSet_used+SLICE_LEN(R9), R12
	SHLQ $2, R12
	ADDQ idSet_used(R9), R12
	MOVL DX, (R12)
	INCQ idSet_used+SLICE_LEN(R9)
	JMP  listed

unordered:
	VXORPS X0, X0, X0
	XORL   BX, BX
	JMP    write
