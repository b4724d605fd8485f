package transform

import (
	"math"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/workers"
)

const (
	// shortRun is the length below which a run of rows is too short for the processor to read ahead.
	shortRun        = 8
	scatteredAtOnce = 64
)

// longRuns is the task of placing long batches of childless roots, a piece each.
type longRuns struct {
	*Propagator
	pieces []ecs.Batch
	rows   int
}

func (r *longRuns) Work(piece int) { r.placeChildlessRoots(r.pieces[piece]) }

// visitChildlessRoots places entities that have neither a parent nor children.
func (p *Propagator) visitChildlessRoots(batch ecs.Batch) {
	p.visited += batch.Len()
	if batch.Len() < shortRun {
		if p.scattered = append(p.scattered, batch); len(p.scattered) == scatteredAtOnce {
			p.placeScattered()
		}
		return
	}
	if batch.Len() < workers.LongRun {
		p.placeChildlessRoots(batch)
		return
	}
	p.long.pieces, p.long.rows = workers.Cut(p.long.pieces, batch), p.long.rows+batch.Len()
}

func (p *Propagator) placeLongRuns() {
	if p.pool.Pays(p.long.rows) {
		p.pool.Run(&p.long, len(p.long.pieces))
	} else {
		for _, piece := range p.long.pieces {
			p.placeChildlessRoots(piece)
		}
	}
	p.long.pieces, p.long.rows = p.long.pieces[:0], 0
}

// placeScattered places short runs that lie far apart. It first reads a little of each,
// since in a loop that short the processor waits for many cache misses together.
func (p *Propagator) placeScattered() {
	sum := 0.0
	for _, batch := range p.scattered {
		local, placed := &p.locals.Of(batch)[0], &p.worlds.Reader.Of(batch)[0]
		sum += local.Position.X + local.Scale.Y + placed.X.X + placed.Rotation
	}
	p.prefetched = sum
	for _, batch := range p.scattered {
		p.placeChildlessRoots(batch)
	}
	p.scattered = p.scattered[:0]
}

// placeChildlessRoots writes field by field: a whole World would pass through the stack, at twice the cost.
func (p *Propagator) placeChildlessRoots(batch ecs.Batch) {
	locals, motions := p.locals.Of(batch), p.motions.Of(batch)
	if p.moved == nil {
		p.compareChildlessRoots(batch, locals, motions)
		return
	}
	worlds := p.worlds.Of(batch)[:len(locals)]
	for i := range locals {
		local, placed := &locals[i], &worlds[i]
		placed.X, placed.Y = axes(local.Rotation, local.Scale)
		placed.Origin, placed.Rotation, placed.anchor = local.Position, local.Rotation, ecs.Entity{}
	}
	for i := range motions {
		worlds[i].anchor = motions[i].anchorOf(batch.Entities()[i], &worlds[i])
	}
}

// compareChildlessRoots marks only what differs, so that other readers do not see full mode.
func (p *Propagator) compareChildlessRoots(batch ecs.Batch, locals []Transform, motions []Motion) {
	worlds, entities := p.worlds.Reader.Of(batch)[:len(locals)], batch.Entities()
	for i := range locals {
		local, placed := &locals[i], &worlds[i]
		x, y := axes(local.Rotation, local.Scale)
		unequal := unequalBits(x, placed.X) | unequalBits(y, placed.Y) | unequalBits(local.Position, placed.Origin) |
			(math.Float64bits(local.Rotation) ^ math.Float64bits(placed.Rotation))
		if unequal == 0 && placed.anchor.IsZero() && (motions == nil || motions[i].anchorOf(entities[i], placed).IsZero()) {
			continue
		}
		p.worlds.At(batch, i)
		placed.X, placed.Y, placed.Origin, placed.Rotation, placed.anchor = x, y, local.Position, local.Rotation, ecs.Entity{}
		if motions != nil {
			placed.anchor = motions[i].anchorOf(entities[i], placed)
		}
	}
}

// sameBits tells 0 from -0, as == does not.
func (w *World) sameBits(other *World) bool {
	unequal := unequalBits(w.X, other.X) | unequalBits(w.Y, other.Y) | unequalBits(w.Origin, other.Origin)
	return unequal == 0 && math.Float64bits(w.Rotation) == math.Float64bits(other.Rotation) && w.anchor == other.anchor
}

func unequalBits(a, b geom.Vec2) uint64 {
	return (math.Float64bits(a.X) ^ math.Float64bits(b.X)) | (math.Float64bits(a.Y) ^ math.Float64bits(b.Y))
}
