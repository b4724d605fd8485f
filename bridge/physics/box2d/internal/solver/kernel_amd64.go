//go:build !purego

package solver

import (
	b2 "github.com/ByteArena/box2d"
	"golang.org/x/sys/cpu"
)

func init() {
	if cpu.X86.HasAVX2 {
		best = kernels{prepareAVX2, solvePositionsAVX2, warmStartAVX2, solveVelocitiesAVX2}
	}
}

//go:noescape
func prepareAVX2(blocks []block, bodies []b2.B2Position)

//go:noescape
func solvePositionsAVX2(blocks []block, bodies []b2.B2Position)

//go:noescape
func warmStartAVX2(blocks []block, bodies []b2.B2Velocity)

//go:noescape
func solveVelocitiesAVX2(blocks []block, bodies []b2.B2Velocity)
