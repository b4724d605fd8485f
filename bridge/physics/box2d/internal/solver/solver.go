// Package solver solves contacts by sequential impulses, on flat arrays, four at a time.
//
// Contacts go in batches, in each of which no two share a dynamic body. So neither the
// order within a batch, nor how it is cut into vectors or shared among workers, changes
// a bit. A contact's batch is its graph colour. Those without one are solved after the
// colours, in the order in which they were added.
//
// A use goes: Reset, Add each contact, Arrange, Set each, WarmStart, SolveVelocities,
// Store each, Integrate and SolvePositions.
package solver

import (
	"slices"
	"sync/atomic"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/pool"
)

const (
	// Colors is how many graph colours there are.
	Colors = 16
	// NoColor is that of a contact that has none.
	NoColor = -1

	leastSharedBlocks = 64
	inCache           = 16 // blocks that the first-level cache holds from one loop to the next
)

// Solver holds nothing from one use to the next but memory.
type Solver struct {
	// Positions and Velocities have a slot for each body, and are also what the port's joints work on.
	Positions  []b2.B2Position
	Velocities []b2.B2Velocity
	// Pool runs the long loops.
	Pool *pool.Pool

	places    []place
	batches   []batch
	nextBatch []int32 // by slot: the first in which the body has no uncoloured contact
	blocks    []block
	pass      pass
	pushing   struct {
		tolerance      float64
		only, unsolved Islands
	}
}

// place is where a contact goes: the index'th of its batch.
type place struct {
	slotA, slotB uint32
	batch, index int32
}

type batch struct{ contacts, firstBlock int32 }

// Resized returns a list of that length, with any content.
func Resized[T any](list []T, length int) []T { return slices.Grow(list[:0], length)[:length] }

// Reset makes room for so many bodies, whose slots the caller fills before WarmStart.
func (s *Solver) Reset(bodies int) {
	s.Positions, s.Velocities = Resized(s.Positions, bodies), Resized(s.Velocities, bodies)
	s.places, s.batches, s.nextBatch = s.places[:0], Resized(s.batches, Colors), Resized(s.nextBatch, bodies)
	clear(s.batches)
	clear(s.nextBatch)
}

// Copy returns a new slot that holds a body which impulses do not move. With one for each
// of its contacts, the ground needs no colours, and passes no NaN from one body to another.
func (s *Solver) Copy(body *b2.B2Body) int {
	s.Positions = append(s.Positions, b2.B2Position{C: body.M_sweep.C, A: body.M_sweep.A})
	s.Velocities = append(s.Velocities, b2.B2Velocity{V: body.M_linearVelocity, W: body.M_angularVelocity})
	s.nextBatch = append(s.nextBatch, 0)
	return len(s.Positions) - 1
}

// Add makes a place for the next contact. They are numbered from 0.
func (s *Solver) Add(slotA, slotB, color int) {
	in := int32(color)
	if color == NoColor {
		in = max(s.nextBatch[slotA], s.nextBatch[slotB], Colors)
		s.nextBatch[slotA], s.nextBatch[slotB] = in+1, in+1
		if int(in) == len(s.batches) {
			s.batches = append(s.batches, batch{})
		}
	}
	s.places = append(s.places, place{uint32(slotA), uint32(slotB), in, s.batches[in].contacts})
	s.batches[in].contacts++
}

var nobody b2.B2Body

// Arrange lays the batches out in blocks.
func (s *Solver) Arrange() {
	var count int32
	for i := range s.batches {
		s.batches[i].firstBlock = count
		count += (s.batches[i].contacts + lanes - 1) / lanes
	}
	s.blocks = Resized(s.blocks, int(count))
	for _, b := range s.batches {
		if used := b.contacts % lanes; used != 0 {
			spare := uint32(s.Copy(&nobody))
			slots := [lanes]uint32{spare, spare, spare, spare}
			s.blocks[b.firstBlock+b.contacts/lanes] = block{slotA: slots, slotB: slots}
		}
	}
}

func (s *Solver) laneOf(contact int) (*block, int) {
	p := &s.places[contact]
	return &s.blocks[s.batches[p.batch].firstBlock+p.index/lanes], int(p.index & (lanes - 1))
}

// WarmStart prepares the contacts, and applies the impulses that they start from.
func (s *Solver) WarmStart() { s.sweep((*Solver).warmStart) }

// SolveVelocities makes one pass.
func (s *Solver) SolveVelocities() {
	s.sweep(func(s *Solver, blocks []block) { best.solveVelocities(blocks, s.Velocities) })
}

// Islands has a flag for each, which workers may set side by side.
type Islands []atomic.Bool

// Mark sets one.
func (flags Islands) Mark(island int32) {
	if !flags[island].Load() {
		flags[island].Store(true)
	}
}

// Any reports whether one is set.
func (flags Islands) Any() bool {
	for i := range flags {
		if flags[i].Load() {
			return true
		}
	}
	return false
}

// SolvePositions makes one pass, and marks the islands in which it met an overlap deeper than
// tolerance. Unless only is nil it leaves the islands alone that are not in it, now and later.
func (s *Solver) SolvePositions(tolerance float64, only, unsolved Islands) {
	s.pushing.tolerance, s.pushing.only, s.pushing.unsolved = tolerance, only, unsolved
	s.sweep((*Solver).solvePositions)
}

func (s *Solver) solvePositions(blocks []block) {
	p := &s.pushing
	for part := range slices.Chunk(blocks, inCache) {
		if p.only != nil && !keepOnly(part, p.only) {
			continue
		}
		best.solvePositions(part, s.Positions)
		for k := range part {
			c := &part[k]
			for i := range lanes {
				if c.leastGap[i] < -p.tolerance && c.rate[i] != 0 {
					p.unsolved.Mark(c.island[i])
				}
			}
		}
	}
}

func keepOnly(blocks []block, islands Islands) (someLeft bool) {
	for k := range blocks {
		c := &blocks[k]
		for i := range lanes {
			if islands[c.island[i]].Load() {
				someLeft = true
			} else {
				c.rate[i] = 0
			}
		}
	}
	return someLeft
}

func (s *Solver) warmStart(blocks []block) {
	for part := range slices.Chunk(blocks, inCache) {
		best.prepare(part, s.Positions)
		best.warmStart(part, s.Velocities)
	}
}

// pass is a kernel at work on one batch.
type pass struct {
	solver *Solver
	blocks []block
	kernel func(*Solver, []block)
}

func (p *pass) Run(from, to int) { p.kernel(p.solver, p.blocks[from:to]) }

// sweep runs a kernel over all blocks. Only large batches are shared, and the small ones between them go in one call.
func (s *Solver) sweep(kernel func(*Solver, []block)) {
	var done int32
	for _, b := range s.batches {
		if b.contacts < leastSharedBlocks*lanes {
			continue
		}
		kernel(s, s.blocks[done:b.firstBlock])
		done = b.firstBlock + (b.contacts+lanes-1)/lanes
		s.pass = pass{s, s.blocks[b.firstBlock:done], kernel}
		s.Pool.Run(&s.pass, len(s.pass.blocks), 0)
	}
	kernel(s, s.blocks[done:])
}
