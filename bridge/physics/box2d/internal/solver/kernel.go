package solver

import b2 "github.com/ByteArena/box2d"

//go:generate go run ./gen

const lanes = 4

type vector [lanes]float64

// block is four contacts that share no slot, field by field. Rows 1 and 2 are the points,
// along the normal from A to B, and row T is friction. One point is given twice.
type block struct {
	slotA, slotB [lanes]uint32
	island       [lanes]int32
	used         int64 // the other lanes are zero, but for their slots
	_            int64

	massA, inertiaA, massB, inertiaB vector // all inverse
	normalX, normalY                 vector
	// An arm is the lever about a body's centre with which a row acts.
	armA1, armB1, armA2, armB2, armAT, armBT vector
	impulse1, impulse2, impulseT             vector
	friction, surfaceSpeed                   vector
	bounce1, bounce2                         vector // the least parting speed

	k11, k12, k22          vector // the speed that each point's impulse gives each point
	mass1, mass2, massT    vector // of each row alone
	mass11, mass12, mass22 vector // the inverse of k, with mass12 negated; zero if it has none

	gap1, gap2 vector
	rate       vector // the share of an overlap that one pass removes
	leastGap   vector // as the last pass found it
}

// kernels are the loops over blocks, whose mathematics is in gen/kernels.go.
type kernels struct {
	prepare, solvePositions    func([]block, []b2.B2Position)
	warmStart, solveVelocities func([]block, []b2.B2Velocity)
}

var (
	plain = kernels{preparePlain, solvePositionsPlain, warmStartPlain, solveVelocitiesPlain}
	// best is set once, at start-up.
	best = plain
)
