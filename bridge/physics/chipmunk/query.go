//go:build chipmunk && cgo

package chipmunk

// #include "shim.h"
import "C"

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Query reads the tree where it lies, since out may shorten a probe at every leaf and
// C could learn of that only by calling back.
func (b *backend) Query(probes []driver.Probe, out *driver.Candidates) error {
	out.Reset()
	if b.unusable != nil {
		return b.unusable
	}
	for i := range probes {
		if root := b.output.tree; root != nil {
			p := prober{&probes[i], probes[i].Scan(), out}
			p.visit(root, p.enter(&root.box))
		}
		out.EndProbe()
	}
	return nil
}

type prober struct {
	probe *driver.Probe
	scan  driver.Scan
	out   *driver.Candidates
}

func (p *prober) enter(box *C.cpBB) float64 {
	return p.scan.Enter(geom.Rect{Min: geom.V(float64(box.l), float64(box.b)), Max: geom.V(float64(box.r), float64(box.t))})
}

// visit takes the nearer child first.
func (p *prober) visit(n *C.tc_node, entry float64) {
	for entry <= p.out.Reach() {
		filter := driver.Filter{Layers: uint32(n.filter.layers), Mask: uint32(n.filter.mask), Group: int32(n.filter.group)}
		if !p.probe.Wants(filter, n.kinds&^C.TC_SENSOR != 0, n.kinds&C.TC_SENSOR != 0) {
			return
		}
		if n.height == 0 {
			if p.enter(n.bounds) <= p.out.Reach() {
				p.out.Add(driver.ShapeID(n.id))
			}
			return
		}
		near, far := n.child[0], n.child[1]
		nearEntry, farEntry := p.enter(&near.box), p.enter(&far.box)
		if farEntry < nearEntry {
			near, far, nearEntry, farEntry = far, near, farEntry, nearEntry
		}
		if n, entry = near, nearEntry; farEntry <= 1 {
			p.visit(near, nearEntry)
			n, entry = far, farEntry
		}
	}
}
