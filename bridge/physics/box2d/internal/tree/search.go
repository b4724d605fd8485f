package tree

import (
	"math"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Tags sum up the shapes under a node, in the way that [driver.Probe.Wants] describes.
type Tags struct {
	driver.Filter
	Kinds Kinds
}

// Kinds is a set of kinds of shape.
type Kinds uint32

// The kinds.
const (
	Dynamic Kinds = 1 << iota // solid, on a dynamic body
	Fixed                     // solid, on any other
	Sensor
	Hidden // in the place of Fixed, if probes leave it out
)

// mixed reports whether the set has hidden shapes and others.
func (k Kinds) mixed() bool { return k&Hidden != 0 && k != Hidden }

func (a Tags) union(b Tags) Tags {
	if a.Group != b.Group {
		a.Group = max(a.Group, b.Group, 0)
	}
	return Tags{driver.Filter{Layers: a.Layers | b.Layers, Mask: a.Mask | b.Mask, Group: a.Group}, a.Kinds | b.Kinds}
}

func (a *Tags) mayHold(kinds Kinds, f driver.Filter) bool {
	return a.Kinds&kinds != 0 && (f.Collides(a.Filter) || f.Group > 0 && a.Group > 0)
}

// Searcher is the memory of searches. Several may work on one tree while it stays as it is.
type Searcher struct {
	// Visited counts the nodes that it has looked at.
	Visited int
	stack   []int
}

// Search yields the leaves of some kinds that overlap box, and that the filter may collide with.
func (s *Searcher) Search(t *Tree, box *Box, kinds Kinds, filter driver.Filter, yield func(*b2.B2FixtureProxy)) {
	if t.M_root == none {
		return
	}
	nodes, stack, visited := t.M_nodes, s.stack, 0
	stack = append(stack, t.M_root)
	for len(stack) > 0 {
		index := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for visited++; Overlap(&nodes[index].Aabb, box) && t.tags[index].mayHold(kinds, filter); visited++ {
			node := &nodes[index]
			if node.Child1 == none {
				yield(node.UserData.(*b2.B2FixtureProxy))
				break
			}
			stack, index = append(stack, node.Child2), node.Child1
		}
	}
	s.stack, s.Visited = stack, s.Visited+visited
}

// Probe adds a probe's candidates to out, the nearest first. The port's own queries
// allocate for every node, cannot sweep a box, and panic on a ray of no length.
func (t *Tree) Probe(probe *driver.Probe, out *driver.Candidates, shapeOf func(*b2.B2FixtureProxy) driver.ShapeID) {
	if t.M_root != none {
		p := prober{t, probe, probe.Scan(), out, shapeOf}
		p.search(t.M_root)
	}
}

type prober struct {
	*Tree
	probe   *driver.Probe
	scan    driver.Scan
	out     *driver.Candidates
	shapeOf func(*b2.B2FixtureProxy) driver.ShapeID
}

// enter returns +Inf for a node that the probe has no use for.
func (p *prober) enter(index int) float64 {
	if tags := &p.tags[index]; !p.probe.Wants(tags.Filter, tags.Kinds&(Dynamic|Fixed) != 0, tags.Kinds&Sensor != 0) {
		return math.Inf(1)
	}
	box := &p.M_nodes[index].Aabb
	return p.scan.Enter(geom.Rect{Min: geom.Vec2(box.LowerBound), Max: geom.Vec2(box.UpperBound)})
}

func (p *prober) search(root int) {
	var frontier collide.Frontier[int]
	for index, ok := root, p.enter(root) <= p.out.Reach(); ok; index, ok = frontier.Pop(p.out.Reach()) {
		node := &p.M_nodes[index]
		if node.Child1 == none {
			p.out.Add(p.shapeOf(node.UserData.(*b2.B2FixtureProxy)))
			continue
		}
		for _, child := range [...]int{node.Child2, node.Child1} {
			if !frontier.Push(child, p.enter(child), p.out.Reach()) {
				p.search(child)
			}
		}
	}
}
