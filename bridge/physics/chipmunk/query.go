//go:build chipmunk && cgo

package chipmunk

// #include "shim.h"
import "C"

import (
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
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
			p.search(root)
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

// enter goes by a leaf's tight bounds.
func (p *prober) enter(n *C.tc_node) float64 {
	box := &n.box
	if n.height == 0 {
		box = n.bounds
	}
	return p.scan.Enter(geom.Rect{Min: geom.V(float64(box.l), float64(box.b)), Max: geom.V(float64(box.r), float64(box.t))})
}

func (p *prober) search(root *C.tc_node) {
	var frontier collide.Frontier[*C.tc_node]
	for n, ok := root, p.enter(root) <= p.out.Reach(); ok; n, ok = frontier.Pop(p.out.Reach()) {
		filter := driver.Filter{Layers: uint32(n.filter.layers), Mask: uint32(n.filter.mask), Group: int32(n.filter.group)}
		switch {
		case !p.probe.Wants(filter, n.kinds&^C.TC_SENSOR != 0, n.kinds&C.TC_SENSOR != 0):
		case n.height == 0:
			p.out.Add(driver.ShapeID(n.id))
		default:
			for _, child := range n.child {
				if !frontier.Push(child, p.enter(child), p.out.Reach()) {
					p.search(child)
				}
			}
		}
	}
}
