package box2d

import (
	"fmt"
	"math"
	"runtime"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// referenceHash is what trial gives on amd64 with the compiler's defaults.
const referenceHash = 0x984da146a4556f36

// CheckBuild returns an error if this program rounds differently from the reference build, and
// so would drift from peers and recordings made elsewhere. The error says how to build it instead.
// It runs a small world of its own for a few milliseconds.
func CheckBuild() error {
	hash, err := trial()
	if err != nil || hash == referenceHash {
		return err
	}
	return fmt.Errorf("box2d: this build (%s, %s/%s) rounds differently from the reference, so it will drift from other machines: "+
		"its hash is %#x, not %#x; build it with -gcflags=all=-d=fmahash=qn, which keeps multiplications and additions apart",
		runtime.Version(), runtime.GOOS, runtime.GOARCH, hash, uint64(referenceHash))
}

// trial hashes a second of bodies that tumble into a bowl, and the functions of package math that a game may rely on.
func trial() (uint64, error) {
	var hash uint64
	add := func(values ...float64) {
		for _, v := range values {
			hash = (hash ^ hash>>32 ^ math.Float64bits(v)) * 0x9e3779b97f4a7c15
		}
	}
	for i := range 64 {
		x := float64(i-32) / 33
		add(math.Sin(7*x), math.Cos(7*x), math.Tan(x), math.Asin(x), math.Acos(x), math.Atan2(x, 0.3), math.Expm1(7*x), math.Log1p(x))
	}

	backend := New()
	defer func() { _ = backend.Close() }()
	var results driver.Results
	err := backend.Apply(trialWorld(), &results)
	for step := 0; step < 60 && err == nil; step++ {
		err = backend.Step(1.0/60, &results)
		for _, body := range results.Bodies {
			add(body.Pose.Position.X, body.Pose.Position.Y, body.Pose.Rotation)
		}
	}
	return hash, err
}

func trialWorld() *driver.Batch {
	batch := &driver.Batch{SetWorld: true, World: driver.World{Gravity: geom.V(0, -10)}, CreateBodies: []driver.Body{{ID: 1, Type: driver.StaticBody}}}
	attach := func(body driver.BodyID, geometry driver.Geometry) {
		batch.CreateShapes = append(batch.CreateShapes, driver.Shape{
			ID: driver.ShapeID(len(batch.CreateShapes) + 1), Body: body, Geometry: geometry,
			Filter: driver.Filter{Layers: 1, Mask: 1}, Material: driver.Material{Friction: 0.5, Restitution: 0.2},
		})
	}
	attach(1, driver.SegmentGeometry(geom.V(-5, 1), geom.V(0, -1)))
	attach(1, driver.SegmentGeometry(geom.V(0, -1), geom.V(5, 1)))
	shapes := []driver.Geometry{driver.BoxGeometry(geom.RectAround(geom.Vec2{}, geom.V(0.7, 0.5))), driver.CircleGeometry(geom.Vec2{}, 0.4)}
	for i := range 12 {
		id, shape := driver.BodyID(i+2), shapes[i%len(shapes)]
		batch.CreateBodies = append(batch.CreateBodies, driver.Body{
			ID: id, Type: driver.DynamicBody, Mass: shape.Mass(1), GravityScale: 1,
			Pose: geom.Pose{Position: geom.V(float64(i%3-1), float64(i/3)), Rotation: float64(i)},
		})
		attach(id, shape)
	}
	batch.CreateJoints = []driver.Joint{{ID: 1, Kind: driver.RevoluteJoint, A: 2, B: 3, AnchorA: geom.V(0.5, 0), AnchorB: geom.V(-0.5, 0)}}
	return batch
}
