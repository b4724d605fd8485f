package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// SI is the block, R12 counts the blocks left, and DI is the array of bodies.
var slotRegisters = map[string][4]string{"slotA": {"AX", "BX", "CX", "DX"}, "slotB": {"R8", "R9", "R10", "R11"}}

var mnemonics = [...]string{
	add: "VADDPD", sub: "VSUBPD", mul: "VMULPD", div: "VDIVPD", greatest: "VMAXPD", least: "VMINPD", greater: "VCMPPD $0x1e,",
}

// assembler gives each local a vector register until its last use. No kernel needs more than there are.
type assembler struct {
	strings.Builder
	constants []float64
	holds     [16]int // a local, a temporary, or 0 if free
}

const temporary = -1

func assemblyFile(all []*program) string {
	var a assembler
	a.WriteString(header + "//go:build !purego\n\n#include \"go_asm.h\"\n#include \"textflag.h\"\n")
	for _, p := range all {
		a.function(p)
	}
	a.WriteString("\n")
	for i := range 4 * len(a.constants) {
		fmt.Fprintf(&a, "DATA constants<>+%d(SB)/8, $%#x\n", 8*i, math.Float64bits(a.constants[i/4]))
	}
	fmt.Fprintf(&a, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", 32*len(a.constants))
	return a.String()
}

func (a *assembler) line(format string, args ...any) { fmt.Fprintf(a, "\t"+format+"\n", args...) }

func (a *assembler) function(p *program) {
	fmt.Fprintf(a, "\nTEXT ·%sAVX2(SB), NOSPLIT, $0-48\n", p.name)
	a.line("MOVQ blocks_base+0(FP), SI\n\tMOVQ blocks_len+8(FP), R12\n\tMOVQ bodies_base+24(FP), DI\n\tJMP next\n\nblock:")
	for i, s := range p.steps {
		a.step(s)
		for r, local := range a.holds {
			uses := func(v value) bool { return v.local == local }
			if !slices.ContainsFunc(p.steps[i+1:], func(later step) bool { return slices.ContainsFunc(later.in, uses) }) {
				a.holds[r] = 0
			}
		}
	}
	a.line("ADDQ $block__size, SI\n\nnext:\n\tDECQ R12\n\tJGE block\n\tVZEROUPPER\n\tRET")
}

func (a *assembler) step(s step) {
	switch s.operation {
	case store:
		a.line("VMOVUPD Y%d, block_%s(SI)", a.register(s.in[0]), s.field)
	case gather:
		a.gather(s)
	case scatter:
		a.scatter(s)
	case choose:
		a.line("VBLENDVPD Y%d, %s, Y%d, Y%d", a.register(s.in[0]), a.operand(s.in[1]), a.register(s.in[2]), a.take(s.out[0].local))
	default:
		x, y := s.in[0], s.in[1]
		if x.local == 0 && (s.operation == add || s.operation == mul) { // only the second may be in memory
			x, y = y, x
		}
		a.line("%s %s, Y%d, Y%d", mnemonics[s.operation], a.operand(y), a.register(x), a.take(s.out[0].local))
	}
}

// gather transposes four bodies of three numbers into three vectors.
func (a *assembler) gather(s step) {
	at, even, odd := slotRegisters[s.field], a.take(temporary), a.take(temporary)
	for lane, r := range at {
		a.line("MOVL block_%s+%d(SI), %s\n\tLEAQ (%[3]s)(%[3]s*2), %[3]s", s.field, 4*lane, r)
	}
	for i, r := range []int{even, odd} {
		a.line("VMOVUPD (DI)(%s*8), X%d\n\tVINSERTF128 $1, (DI)(%s*8), Y%[2]d, Y%[2]d", at[i], r, at[i+2])
	}
	a.line("VUNPCKLPD Y%d, Y%d, Y%d", odd, even, a.take(s.out[0].local))
	a.line("VUNPCKHPD Y%d, Y%d, Y%d", odd, even, a.take(s.out[1].local))
	for i, r := range []int{even, odd} {
		a.line("VMOVSD 16(DI)(%s*8), X%d\n\tVMOVHPD 16(DI)(%s*8), X%[2]d, X%[2]d", at[2*i], r, at[2*i+1])
	}
	a.line("VINSERTF128 $1, X%d, Y%d, Y%d", odd, even, a.take(s.out[2].local))
}

func (a *assembler) scatter(s step) {
	at, spare := slotRegisters[s.field], a.take(temporary)
	x, y, angle := a.register(s.in[0]), a.register(s.in[1]), a.register(s.in[2])
	for i, unpack := range []string{"VUNPCKLPD", "VUNPCKHPD"} {
		a.line("%s Y%d, Y%d, Y%d", unpack, y, x, spare)
		a.line("VMOVUPD X%d, (DI)(%s*8)\n\tVEXTRACTF128 $1, Y%[1]d, (DI)(%[3]s*8)", spare, at[i], at[i+2])
	}
	a.line("VEXTRACTF128 $1, Y%d, X%d", angle, spare)
	for i, r := range []int{angle, spare} {
		a.line("VMOVSD X%d, 16(DI)(%s*8)\n\tVMOVHPD X%[1]d, 16(DI)(%[3]s*8)", r, at[2*i], at[2*i+1])
	}
}

func (a *assembler) take(local int) int {
	r := slices.Index(a.holds[:], 0)
	if r < 0 {
		panic("a kernel needs more than 16 registers")
	}
	a.holds[r] = local
	return r
}

// register returns where v is, after loading it if need be.
func (a *assembler) register(v value) int {
	if v.local != 0 {
		return slices.Index(a.holds[:], v.local)
	}
	r := a.take(temporary)
	a.line("VMOVUPD %s, Y%d", a.operand(v), r)
	return r
}

func (a *assembler) operand(v value) string {
	switch {
	case v.local != 0:
		return fmt.Sprint("Y", a.register(v))
	case v.field != "":
		return "block_" + v.field + "(SI)"
	case !slices.Contains(a.constants, v.constant):
		a.constants = append(a.constants, v.constant)
	}
	return fmt.Sprintf("constants<>+%d(SB)", 32*slices.Index(a.constants, v.constant))
}
