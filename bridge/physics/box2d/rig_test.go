package box2d_test

import (
	"math"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	dt      = 1.0 / 60
	exactly = 1e-9
	resting = 0.02
)

var (
	everything = driver.Filter{Layers: 1, Mask: math.MaxUint32}
	unitBox    = box(1, 1)
	ball       = driver.CircleGeometry(geom.Vec2{}, 0.5)
)

func box(width, height float64) driver.Geometry {
	return driver.BoxGeometry(geom.RectAround(geom.Vec2{}, geom.V(width, height)))
}

func at(x, y float64) geom.Pose { return geom.Pose{Position: geom.V(x, y)} }

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// rig plays the bridge. It gathers a batch, and checks on every call that begins
// and ends alternate. A body's first shape has the body's id.
type rig struct {
	failer
	backend *box2d.Backend
	batch   driver.Batch
	results driver.Results
	lastID  uint32

	touching map[driver.Pair]bool
	began    []driver.Contact
	ended    []driver.Pair
}

func newRig(t failer, gravity float64, options ...box2d.Option) *rig {
	r := &rig{failer: t, backend: box2d.New(options...), touching: map[driver.Pair]bool{}}
	r.batch.SetWorld, r.batch.World.Gravity = true, geom.V(0, gravity)
	return r
}

// add queues a body with one shape of density 1.
func (r *rig) add(kind driver.BodyType, pose geom.Pose, g driver.Geometry) driver.BodyID {
	r.lastID++
	id := driver.BodyID(r.lastID)
	r.batch.CreateBodies = append(r.batch.CreateBodies, driver.Body{ID: id, Type: kind, Pose: pose, Mass: g.Mass(1), GravityScale: 1})
	r.queueShape(id, g)
	return id
}

func (r *rig) attach(body driver.BodyID, g driver.Geometry) {
	r.lastID++
	r.queueShape(body, g)
}

func (r *rig) queueShape(body driver.BodyID, g driver.Geometry) {
	r.batch.CreateShapes = append(r.batch.CreateShapes, driver.Shape{
		ID: driver.ShapeID(r.lastID), Body: body, Geometry: g, Filter: everything, Material: driver.Material{Friction: 0.6},
	})
}

// newBody and newShape are the records that were queued last.
func (r *rig) newBody() *driver.Body   { return &r.batch.CreateBodies[len(r.batch.CreateBodies)-1] }
func (r *rig) newShape() *driver.Shape { return &r.batch.CreateShapes[len(r.batch.CreateShapes)-1] }

func (r *rig) floor() driver.BodyID { return r.add(driver.StaticBody, at(0, -0.5), box(100, 1)) }

func (r *rig) join(j driver.Joint) driver.Joint {
	r.lastID++
	j.ID = driver.JointID(r.lastID)
	r.batch.CreateJoints = append(r.batch.CreateJoints, j)
	return j
}

func (r *rig) edit(id driver.BodyID, changed driver.BodyFields, to driver.Body) {
	to.ID = id
	r.batch.EditBodies = append(r.batch.EditBodies, driver.BodyEdit{Changed: changed, Body: to})
}

func (r *rig) editShape(id driver.BodyID, changed driver.ShapeFields, to driver.Shape) {
	to.ID = driver.ShapeID(id)
	r.batch.EditShapes = append(r.batch.EditShapes, driver.ShapeEdit{Changed: changed, Shape: to})
}

func (r *rig) destroy(id driver.BodyID) {
	r.batch.DestroyShapes = append(r.batch.DestroyShapes, driver.ShapeID(id))
	r.batch.DestroyBodies = append(r.batch.DestroyBodies, id)
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatalf("%v", err)
	}
}

func (r *rig) apply() {
	r.Helper()
	r.must(r.backend.Apply(&r.batch, &r.results))
	r.batch.Reset()
	r.record()
}

func (r *rig) step(count int) {
	r.Helper()
	r.apply()
	for range count {
		r.must(r.backend.Step(dt, &r.results))
		r.record()
	}
}

func (r *rig) record() {
	r.Helper()
	for _, c := range r.results.Began {
		if r.touching[c.Pair] || c.A >= c.B {
			r.Fatalf("bad begin of %v; touching: %v", c.Pair, r.touching)
		}
		r.touching[c.Pair] = true
	}
	for _, pair := range r.results.Ended {
		if !r.touching[pair] {
			r.Fatalf("%v ended without a begin", pair)
		}
		delete(r.touching, pair)
	}
	r.began, r.ended = append(r.began, r.results.Began...), append(r.ended, r.results.Ended...)
}

func (r *rig) inspect() *driver.Snapshot {
	r.Helper()
	var snapshot driver.Snapshot
	r.must(r.backend.Inspect(&snapshot))
	return &snapshot
}

func (r *rig) body(id driver.BodyID) driver.Body {
	r.Helper()
	bodies := r.inspect().Bodies
	return bodies[slices.IndexFunc(bodies, func(b driver.Body) bool { return b.ID == id })]
}

func (r *rig) position(id driver.BodyID) geom.Vec2 { return r.body(id).Pose.Position }
func (r *rig) speed(id driver.BodyID) geom.Vec2    { return r.body(id).Velocity.Linear }

// settle steps until the body sleeps, and forgets the events so far.
func (r *rig) settle(id driver.BodyID) {
	r.Helper()
	r.step(180)
	r.check(r.body(id).Asleep, "the body is still awake after 3 s")
	r.began, r.ended = nil, nil
}

func (r *rig) probe(bounds geom.Rect, sweep geom.Vec2) []driver.ShapeID {
	r.Helper()
	var found driver.Candidates
	r.must(r.backend.Query([]driver.Probe{{Bounds: bounds, Sweep: sweep}}, &found))
	return found.Of(0)
}

func (r *rig) check(ok bool, format string, args ...any) {
	r.Helper()
	if !ok {
		r.Fatalf(format, args...)
	}
}

func (r *rig) near(what string, got, want, tolerance float64) {
	r.Helper()
	r.check(math.Abs(got-want) <= tolerance, "%s is %g, want %g ± %g", what, got, want, tolerance)
}

func (r *rig) events(begins, ends int) {
	r.Helper()
	r.check(len(r.began) == begins && len(r.ended) == ends, "began %v and ended %v, want %d and %d", r.began, r.ended, begins, ends)
}

// sleeper returns a world with gravity, in which a box sleeps on a floor.
func sleeper(t *testing.T) (r *rig, floor, crate driver.BodyID) {
	t.Helper()
	r = newRig(t, -10)
	floor, crate = r.floor(), r.add(driver.DynamicBody, at(0, 0.52), unitBox)
	r.settle(crate)
	return r, floor, crate
}

// pyramid returns unit boxes in rows, a little apart, on a floor.
func pyramid(t failer, base int) *rig {
	r := newRig(t, -10)
	r.floor()
	for row := range base {
		for i := range base - row {
			r.add(driver.DynamicBody, at(1.125*(float64(i)-float64(base-row)/2), 0.515+1.015*float64(row)), unitBox)
		}
	}
	return r
}

// twin returns the port's own world with what has been queued.
func (r *rig) twin() *reference {
	port := newReference()
	port.apply(&r.batch)
	return port
}

func point(x, y float64) geom.Rect { return geom.RectAround(geom.V(x, y), geom.Vec2{}) }

func moving(x, y float64) driver.Velocity { return driver.Velocity{Linear: geom.V(x, y)} }
