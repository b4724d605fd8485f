package physicstest

import (
	"math"
	"reflect"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs/geom"
)

func boxOf(width, height float64) driver.Geometry {
	return driver.BoxGeometry(geom.RectAround(geom.Vec2{}, geom.V(width, height)))
}

func poseAt(x, y float64) geom.Pose { return geom.Pose{Position: geom.V(x, y)} }

// addBody appends a body and one shape of density 1 with the same id, and returns both records.
func addBody(b *driver.Batch, id driver.BodyID, kind driver.BodyType, x, y float64, g driver.Geometry) (*driver.Body, *driver.Shape) {
	b.CreateBodies = append(b.CreateBodies, driver.Body{ID: id, Type: kind, Pose: poseAt(x, y), Mass: g.Mass(1), GravityScale: 1})
	b.CreateShapes = append(b.CreateShapes, driver.Shape{
		ID: driver.ShapeID(id), Body: id, Geometry: g,
		Filter: driver.Filter{Layers: 1, Mask: math.MaxUint32}, Material: driver.Material{Friction: 0.6},
	})
	return &b.CreateBodies[len(b.CreateBodies)-1], &b.CreateShapes[len(b.CreateShapes)-1]
}

// box queues a box of one metre and one kilogram.
func (w *wire) box(id driver.BodyID, kind driver.BodyType, x, y float64) (*driver.Body, *driver.Shape) {
	return addBody(&w.batch, id, kind, x, y, boxOf(1, 1))
}

// The ids of queueCrateOnFloor, for bodies and shapes alike.
const (
	floorID = 1
	crateID = 2
)

func (w *wire) queueCrateOnFloor() {
	w.batch.SetWorld, w.batch.World.Gravity = true, geom.V(0, -10)
	addBody(&w.batch, floorID, driver.StaticBody, 0, -0.5, boxOf(40, 1))
	w.box(crateID, driver.DynamicBody, 0, 0.5)
}

// crateOnFloor leaves the two touching, and the crate asleep if it can be.
func (w *wire) crateOnFloor() {
	w.T.Helper()
	w.queueCrateOnFloor()
	w.step(90)
	w.wantEvents("once the crate has settled", 1, 0)
	rig.Want(w.Sim, "whether the crate sleeps after 90 steps", w.body(crateID).Asleep, w.Can(driver.CapSleep))
}

// edit queues a change of a body. Like the bridge, it sends the whole record, with
// the pose, velocity and sleep state that it last sent or was told.
func (w *wire) edit(id driver.BodyID, changed driver.BodyFields, change func(*driver.Body)) {
	w.trackCreated()
	body := w.bodies[id]
	change(&body)
	w.bodies[id], w.batch.EditBodies = body, append(w.batch.EditBodies, driver.BodyEdit{Changed: changed, Body: body})
}

func (w *wire) teleport(id driver.BodyID, x, y float64) {
	w.edit(id, driver.FieldPose, func(b *driver.Body) { b.Pose = poseAt(x, y) })
}

func (w *wire) retype(id driver.BodyID, kind driver.BodyType) {
	w.edit(id, driver.FieldType, func(b *driver.Body) {
		if b.Type = kind; kind == driver.StaticBody {
			b.Velocity = driver.Velocity{}
		}
	})
}

func (w *wire) editShape(id driver.ShapeID, changed driver.ShapeFields, change func(*driver.Shape)) {
	w.trackCreated()
	shape := w.shapes[id]
	change(&shape)
	w.shapes[id], w.batch.EditShapes = shape, append(w.batch.EditShapes, driver.ShapeEdit{Changed: changed, Shape: shape})
}

func (w *wire) resize(id driver.ShapeID, width, height float64) {
	w.editShape(id, driver.FieldGeometry, func(s *driver.Shape) { s.Geometry = boxOf(width, height) })
}

func (w *wire) refilter(id driver.ShapeID, filter driver.Filter) {
	w.editShape(id, driver.FieldFilter, func(s *driver.Shape) { s.Filter = filter })
}

// trackCreated notes the records that the batch creates, as its edits so far leave them.
func (w *wire) trackCreated() {
	for _, body := range w.batch.CreateBodies {
		w.bodies[body.ID] = body
	}
	for _, edit := range w.batch.EditBodies {
		w.bodies[edit.ID] = edit.Body
	}
	for _, shape := range w.batch.CreateShapes {
		w.shapes[shape.ID] = shape
	}
	for _, edit := range w.batch.EditShapes {
		w.shapes[edit.ID] = edit.Shape
	}
}

func (w *wire) destroy(id driver.BodyID) {
	w.batch.DestroyShapes = append(w.batch.DestroyShapes, driver.ShapeID(id))
	w.batch.DestroyBodies = append(w.batch.DestroyBodies, id)
}

// wipe overwrites a batch's records, and then empties it.
func wipe(b *driver.Batch) {
	for _, field := range reflect.ValueOf(b).Elem().Fields() {
		if field.Kind() == reflect.Slice {
			field.Clear()
		}
	}
	b.Reset()
}
