//go:build chipmunk && cgo

package chipmunk_test

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/chipmunk"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

const volley, volleysInFlight = 100, 10

// A gun fires volleys from one point above the ground, all the same way.
type gun struct {
	*rig
	kind   driver.BodyType
	filter driver.Filter
	fired  int
	batch  driver.Batch
}

// frame replaces the oldest volley with a new one, and takes a step.
func (g *gun) frame() {
	g.batch.Reset()
	outline := driver.CircleGeometry(geom.Vec2{}, 0.1)
	for range volley {
		id := 2 + g.fired%(volley*volleysInFlight)
		if g.fired++; g.fired > volley*volleysInFlight {
			g.batch.DestroyShapes = append(g.batch.DestroyShapes, driver.ShapeID(id))
			g.batch.DestroyBodies = append(g.batch.DestroyBodies, driver.BodyID(id))
		}
		g.batch.CreateBodies = append(g.batch.CreateBodies, driver.Body{
			ID: driver.BodyID(id), Type: g.kind, Mass: outline.Mass(1),
			Pose: geom.Pose{Position: geom.V(0, 5)}, Velocity: driver.Velocity{Linear: geom.V(20, 0)},
		})
		g.batch.CreateShapes = append(g.batch.CreateShapes, driver.Shape{
			ID: driver.ShapeID(id), Body: driver.BodyID(id), Geometry: outline, Filter: g.filter,
		})
	}
	g.apply(&g.batch)
	g.run(1)
}

func TestBulletsThatIgnoreEachOtherAreNotComparedWithEachOther(t *testing.T) {
	for name, g := range map[string]*gun{
		"by layers":       {kind: driver.DynamicBody, filter: driver.Filter{Layers: 2, Mask: 1}},
		"by group":        {kind: driver.DynamicBody, filter: driver.Filter{Layers: 1, Mask: 1, Group: -1}},
		"being kinematic": {kind: driver.KinematicBody, filter: driver.Filter{Layers: 1, Mask: 1}},
	} {
		g.rig = newRig(t, row(0))
		for range 2 * volleysInFlight {
			g.frame()
		}
		before := chipmunk.NodesSearched(g.Rewinder)
		g.frame()
		// At worst a bullet follows the one path to the ground, and glances aside at each branch.
		if searched := chipmunk.NodesSearched(g.Rewinder) - before; searched < volley || searched > 10*volley*volleysInFlight {
			t.Errorf("%s, %d bullets searched %d nodes in a frame", name, volley*volleysInFlight, searched)
		}
	}
}

func TestShapesAddedOneByOneAlongALineLeaveTheTreeShallow(t *testing.T) {
	const count = 2048
	r, all := newRig(t, &driver.Batch{}), row(count)
	for i := range all.CreateBodies {
		r.apply(&driver.Batch{CreateBodies: all.CreateBodies[i : i+1], CreateShapes: all.CreateShapes[i : i+1]})
	}
	r.run(1)
	if each := chipmunk.NodesSearched(r.Rewinder) / count; each > 60 {
		t.Errorf("each of %d boxes searched %d nodes", count, each)
	}
}

func BenchmarkBulletsFromOnePoint(b *testing.B) {
	g := &gun{rig: newRig(b, row(0)), kind: driver.DynamicBody, filter: driver.Filter{Layers: 2, Mask: 1}}
	for b.Loop() {
		g.frame()
	}
}
