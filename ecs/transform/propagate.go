package transform

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/workers"
)

// Propagator keeps every [World] in step with the Transforms at and above it,
// inactive entities included. A frame runs it several times.
type Propagator struct {
	world       *ecs.World
	placed      *ecs.Query // entities with a Transform
	locals      ecs.Reader[Transform]
	worlds      ecs.Writer[World]
	motions     ecs.Reader[Motion]
	hasParent   ecs.Reader[ecs.HasParent]
	hasChildren ecs.Reader[ecs.HasChildren]
	groups      *ecs.Query // entities without one that have a parent and children

	moved, reparented *ecs.Changes // nil in full mode
	dirty             dirtySet
	path              []ancestor
	visited           int

	pool       *workers.Pool
	long       longRuns
	scattered  []ecs.Batch // of childless roots, waiting to be placed
	prefetched float64     // keeps the compiler from dropping reads made to warm the cache
}

type ancestor struct {
	entity ecs.Entity
	placed World
}

// PropagatorOf returns the world's one Propagator.
func PropagatorOf(w *ecs.World) *Propagator {
	p := ecs.WriteResource[Propagator](w)
	if p.world != nil {
		return p
	}
	p.world, p.placed, p.groups = w, ecs.NewQuery(w), ecs.NewQuery(w)
	ecs.Internals(plumbing.Key{}, w).OnTrim(p.dirty.trim)
	p.pool, p.long.Propagator = ecs.WriteResource[workers.Pool](w), p
	p.placed.IncludeInactive()
	p.locals, p.worlds = ecs.Read[Transform](p.placed), ecs.Write[World](p.placed)
	p.motions, p.hasParent, p.hasChildren = ecs.Read[Motion](w), ecs.Read[ecs.HasParent](w), ecs.Read[ecs.HasChildren](w)
	p.groups.IncludeInactive()
	ecs.With[ecs.HasParent](p.groups)
	ecs.With[ecs.HasChildren](p.groups)
	ecs.Without[Transform](p.groups)
	p.SetFull(false)
	return p
}

// SetFull chooses between following changes, which is the default, and
// recomputing everything on every run. The results are the same to the bit.
func (p *Propagator) SetFull(full bool) {
	switch {
	case full && p.moved != nil:
		p.moved.Close()
		p.reparented.Close()
		p.moved, p.reparented = nil, nil
	case !full && p.moved == nil:
		p.moved, p.reparented = p.placed.Changes(p.locals, p.motions, p.hasParent), p.groups.Changes(p.hasParent)
		internals := ecs.Internals(plumbing.Key{}, p.world)
		internals.Rewinds(p.moved)
		internals.Rewinds(p.reparented)
	}
}

// Run brings every World up to date, and returns how many entities it visited.
func (p *Propagator) Run() (visited int) {
	p.visited = 0
	p.world.Defer(p.visitMoved) // so that the waiting batches outlast the loops that yield them
	for root := range p.dirty.drain(p.world) {
		p.placeTree(root)
	}
	return p.visited
}

func (p *Propagator) visitMoved() {
	if p.moved == nil {
		for batch := range p.placed.Batches() {
			p.visit(batch)
		}
	} else {
		for change, batch := range p.moved.Drain() {
			if change == ecs.Removed {
				p.markSubtreesDirty(batch)
			} else {
				p.visit(batch)
			}
		}
		for _, batch := range p.reparented.Drain() {
			p.markSubtreesDirty(batch)
		}
	}
	p.placeScattered()
	p.placeLongRuns()
}

// markSubtreesDirty is for entities without a Transform, whose descendants may still have moved.
func (p *Propagator) markSubtreesDirty(batch ecs.Batch) {
	for _, e := range batch.Entities() {
		if p.hasChildren.Has(e) {
			p.dirty.add(e)
		}
	}
}

func (p *Propagator) visit(batch ecs.Batch) {
	if p.hasParent.Of(batch) != nil || p.hasChildren.Of(batch) != nil {
		for _, e := range batch.Entities() {
			p.dirty.add(e)
		}
		return
	}
	p.visitChildlessRoots(batch)
}

func (p *Propagator) placeTree(root ecs.Entity) {
	above := p.dirty.spaceOf(p.world, p.worlds.Reader, p.world.Parent(root))
	p.path = append(p.path[:0], ancestor{root, p.place(root, above)})
	for e := range p.world.Descendants(root) {
		for parent := p.world.Parent(e); p.path[len(p.path)-1].entity != parent; {
			p.path = p.path[:len(p.path)-1]
		}
		p.path = append(p.path, ancestor{e, p.place(e, &p.path[len(p.path)-1].placed)})
	}
}

// place writes e's World, if it has one, and returns the space of its children.
func (p *Propagator) place(e ecs.Entity, above *World) World {
	p.visited++
	local := p.locals.Peek(e)
	var placed World
	switch {
	case local == nil && above == nil:
		return Identity()
	case local == nil:
		return *above
	case above == nil || *above == Identity():
		placed = rootAt(local)
	default:
		placed = above.Child(*local)
	}
	if motion := p.motions.Peek(e); motion != nil {
		placed.anchor = motion.anchorOf(e, &placed)
	}
	if p.moved != nil || placed.Interpolated() || !p.worlds.Peek(e).sameBits(&placed) {
		*p.worlds.Edit(e) = placed
	}
	return placed
}
