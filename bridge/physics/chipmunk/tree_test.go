//go:build chipmunk && cgo

package chipmunk_test

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/chipmunk"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// searchedAmongTiles loads a grid after some other shapes, and returns how many nodes a body on it looks at for its pairs.
func searchedAmongTiles(t *testing.T, rowByRow bool, first ...driver.Shape) int {
	const side = 100
	r, batch, last := newRig(t, &driver.Batch{}), driver.Batch{}, uint32(0)
	add := func(kind driver.BodyType, at geom.Vec2, shape driver.Shape) {
		last++
		shape.ID, shape.Body = driver.ShapeID(last), driver.BodyID(last)
		batch.CreateShapes = append(batch.CreateShapes, shape)
		batch.CreateBodies = append(batch.CreateBodies, driver.Body{
			ID: shape.Body, Type: kind, Pose: geom.Pose{Position: at}, Mass: driver.Mass{Total: 1, Inertia: 1},
		})
	}
	push := func() {
		r.apply(&batch)
		batch.Reset()
	}
	for _, shape := range first {
		add(driver.StaticBody, geom.Vec2{}, shape)
	}
	push()
	tile := driver.Shape{Geometry: driver.CircleGeometry(geom.Vec2{}, 0.5), Filter: driver.Filter{Layers: 1, Mask: 1}}
	for i := range side * side {
		if add(driver.StaticBody, geom.V(float64(i%side), float64(i/side)), tile); rowByRow && i%side == 0 {
			push()
		}
	}
	push()
	r.run(1)
	before := chipmunk.NodesSearched(r.Rewinder)
	for i := range side {
		add(driver.DynamicBody, geom.V(float64(i), float64(i*37%side)), tile)
	}
	push()
	r.run(1)
	return (chipmunk.NodesSearched(r.Rewinder) - before) / side
}

func TestTreeIsAsGoodWhateverComesFirst(t *testing.T) {
	zone := driver.Shape{Sensor: true, Geometry: driver.CircleGeometry(geom.V(50, 50), 200)}
	diagonal := driver.Shape{Geometry: driver.SegmentGeometry(geom.V(-10, -10), geom.V(110, 110))}
	for _, rowByRow := range []bool{false, true} {
		alone := searchedAmongTiles(t, rowByRow)
		for name, first := range map[string][]driver.Shape{
			"a wide sensor": {zone}, "a long diagonal": {diagonal}, "several": {zone, diagonal, zone, diagonal, zone},
		} {
			if got := searchedAmongTiles(t, rowByRow, first...); got > 2*alone {
				t.Errorf("after %s, row by row %v, a search takes %d nodes, and without %d", name, rowByRow, got, alone)
			}
		}
	}
}
