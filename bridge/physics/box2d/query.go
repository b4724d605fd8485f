package box2d

import (
	"math"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/sim"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// probeMargin keeps rounding from hiding a shape that a probe only touches.
const probeMargin = 1e-6

// Query implements [driver.Backend]. It walks the port's tree itself: the port's
// queries allocate for every node, cannot sweep a box, and panic on a ray of no
// length.
func (b *Backend) Query(probes []driver.Probe, out *driver.Candidates) (err error) {
	out.Reset()
	if b.unusable != nil {
		return b.unusable
	}
	defer func() {
		// Unlike contain, this writes nothing that another query reads.
		if cause := recover(); cause != nil {
			err = panicError("Query", cause)
		}
	}()
	tree := &b.world.Native.M_contactManager.M_broadPhase.M_tree
	for _, probe := range probes {
		if tree.M_root != b2.B2_nullNode {
			region := regionOf(probe)
			region.gather(tree.M_nodes, tree.M_root, out)
		}
		out.EndProbe()
	}
	return nil
}

// region is a swept box, prepared for many tests.
type region struct {
	extent              geom.Rect
	center, size, sweep geom.Vec2
}

func regionOf(probe driver.Probe) region {
	start := probe.Bounds.Grow(probeMargin)
	end := geom.Rect{Min: start.Min.Add(probe.Sweep), Max: start.Max.Add(probe.Sweep)}
	return region{extent: start.Union(end), center: start.Center(), size: start.Size(), sweep: probe.Sweep}
}

// meets looks for a gap along x, along y and across the sweep.
func (r *region) meets(box geom.Rect) bool {
	if !r.extent.Overlaps(box) {
		return false
	}
	both := box.Size().Add(r.size)
	across := math.Abs(r.sweep.Cross(box.Center().Sub(r.center)))
	return 2*across <= math.Abs(r.sweep.Y)*both.X+math.Abs(r.sweep.X)*both.Y
}

func (r *region) gather(nodes []b2.B2TreeNode, index int, out *driver.Candidates) {
	node := &nodes[index]
	if !r.meets(geom.Rect{Min: geom.Vec2(node.Aabb.LowerBound), Max: geom.Vec2(node.Aabb.UpperBound)}) {
		return
	}
	if node.Child1 == b2.B2_nullNode {
		out.Add(sim.ShapeOf(node.UserData.(*b2.B2FixtureProxy).Fixture).ID)
		return
	}
	r.gather(nodes, node.Child1, out)
	r.gather(nodes, node.Child2, out)
}
