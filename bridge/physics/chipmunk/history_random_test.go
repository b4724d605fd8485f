//go:build chipmunk && cgo

package chipmunk_test

import (
	"flag"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// A vandal makes valid batches of any kind for a world, from the parts of the zoo.
type vandal struct {
	*rand.Rand
	parts *driver.Batch
}

func oneOf[T any](v vandal, of []T) T { return of[v.IntN(len(of))] }

func (v vandal) place() geom.Vec2 { return geom.V(12*v.Float64()-6, 0.5+2*v.Float64()*v.Float64()) }

func (v vandal) body(id driver.BodyID) driver.Body {
	return driver.Body{
		ID: id, Type: driver.BodyType(min(v.IntN(6), 2)), Asleep: v.IntN(2) == 0, Pose: geom.Pose{Position: v.place()},
		Mass: driver.Mass{Total: 1, Inertia: 1, Center: geom.V(v.Float64()/9, 0)}, GravityScale: 1, LinearDamping: 3, AngularDamping: 9,
	}
}

func (v vandal) shape(id driver.ShapeID, on driver.BodyID) driver.Shape {
	s := oneOf(v, v.parts.CreateShapes[1:])
	s.ID, s.Body, s.Sensor, s.Filter.Group = id, on, v.IntN(9) == 0, int32(v.IntN(3)-1)
	s.OneWay.Y = float64(v.IntN(4) / 3)
	return s
}

func (v vandal) batch(held driver.Snapshot) *driver.Batch {
	var b driver.Batch
	body, shape, fresh := oneOf(v, held.Bodies), oneOf(v, held.Shapes), uint32(2+v.IntN(40))
	hasBody := slices.ContainsFunc(held.Bodies, func(b driver.Body) bool { return uint32(b.ID) == fresh })
	hasShape := slices.ContainsFunc(held.Shapes, func(s driver.Shape) bool { return uint32(s.ID) == fresh })
	hasJoint := slices.ContainsFunc(held.Joints, func(j driver.Joint) bool { return uint32(j.ID) == fresh })
	switch kind := v.IntN(14); {
	case kind < 3 && !hasShape:
		if !hasBody {
			b.CreateBodies = append(b.CreateBodies, v.body(driver.BodyID(fresh)))
		}
		b.CreateShapes = append(b.CreateShapes, v.shape(driver.ShapeID(fresh), driver.BodyID(fresh)))
	case body.ID == 1 || shape.ID == 1: // the ground stays
	case kind == 3:
		b = *removal(&driver.Batch{
			CreateBodies: []driver.Body{body},
			CreateShapes: slices.DeleteFunc(held.Shapes, func(s driver.Shape) bool { return s.Body != body.ID }),
			CreateJoints: slices.DeleteFunc(held.Joints, func(j driver.Joint) bool { return j.A != body.ID && j.B != body.ID }),
		})
	case kind == 4:
		b.DestroyShapes = append(b.DestroyShapes, shape.ID)
	case kind == 5 || kind == 6:
		fields := driver.BodyFields(1<<v.IntN(12)) | driver.FieldMass | driver.FieldAsleep*driver.BodyFields(v.IntN(2))
		b.EditBodies = append(b.EditBodies, driver.BodyEdit{Changed: fields, Body: v.body(body.ID)})
	case kind == 7 || kind == 8:
		b.EditShapes = append(b.EditShapes, driver.ShapeEdit{Changed: 1 << v.IntN(5), Shape: v.shape(shape.ID, shape.Body)})
	case kind == 9 && !hasJoint && shape.Body != body.ID:
		j := oneOf(v, v.parts.CreateJoints)
		j.ID, j.A, j.B, j.BreakForce = driver.JointID(fresh), shape.Body*driver.BodyID(min(v.IntN(3), 1)), body.ID, 400*v.Float64()
		b.CreateJoints, b.Reactions = append(b.CreateJoints, j), append(b.Reactions, driver.JointState{ID: j.ID, Torque: 1})
	case kind == 10 && len(held.Joints) > 0:
		j := oneOf(v, held.Joints)
		if j.Motor.Enabled = !j.Motor.Enabled; j.Motor.Enabled {
			b.DestroyJoints = append(b.DestroyJoints, j.ID)
		} else {
			b.EditJoints = append(b.EditJoints, j)
		}
	case kind == 11:
		b.Targets = append(b.Targets, driver.Target{Body: body.ID, Steps: 9, Pose: geom.Pose{Position: v.place()}})
		b.Forces = append(b.Forces, driver.Load{Body: body.ID, Linear: v.place()})
	case kind == 12:
		b.SetWorld, b.World.Gravity = v.IntN(4) == 0, geom.V(0, -9-v.Float64())
	case kind == 13:
		for _, sleeper := range held.Bodies {
			sleeper.Asleep = true
			b.EditBodies = append(b.EditBodies, driver.BodyEdit{Changed: driver.FieldAsleep, Body: sleeper})
		}
	}
	return &b
}

// play makes the same random calls on all rigs, and returns whether they answered alike.
func (v vandal) play(rigs ...*rig) bool {
	first := rigs[0]
	for range v.IntN(4) {
		batch, steps, length := v.batch(first.snapshot()), v.IntN(2)*(1+v.IntN(4)*v.IntN(4)), dt*float64(1+v.IntN(2))
		for call := range 1 + steps {
			for _, r := range rigs {
				if call == 0 {
					r.apply(batch)
				} else {
					r.must(r.Step(length, &r.out))
				}
				if !sameResults(&r.out, &first.out) {
					return false
				}
			}
		}
	}
	return true
}

func sameResults(a, b *driver.Results) bool {
	return slices.Equal(a.Bodies, b.Bodies) && slices.Equal(a.Began, b.Began) && slices.Equal(a.Ended, b.Ended) && slices.Equal(a.Joints, b.Joints)
}

// searchOrder returns every shape in the order in which a query meets it, which tells trees apart.
func (r *rig) searchOrder() (order []driver.ShapeID) {
	found := driver.Candidates{Clip: func(_ int, id driver.ShapeID) float64 {
		order = append(order, id)
		return 1
	}}
	r.must(r.Query([]driver.Probe{{Bounds: geom.RectAround(geom.Vec2{}, geom.V(1e3, 1e3))}}, &found))
	return order
}

var rewinds = flag.Int("rewinds", 400, "how many random futures each world goes back from")

// A change that the shim forgets to keep shows here.
func TestGoingBackFromAnyFutureLeavesNoTrace(t *testing.T) {
	const depth = 4
	for seed := range uint64(8) {
		v, r, twin := vandal{rand.New(rand.NewPCG(seed, 0)), zoo()}, newRig(t, zoo()), newRig(t, zoo())
		for round := range *rewinds {
			if round%100 == 0 {
				r.SetHistory(depth)
			}
			r.save()
			back := v.IntN(depth)
			for range back {
				v.play(r)
				r.save()
				if v.IntN(4) == 0 {
					v.play(r)
					r.restore(0)
				}
			}
			v.play(r)
			r.restore(back)
			if !reflect.DeepEqual(r.snapshot(), twin.snapshot()) || !slices.Equal(r.searchOrder(), twin.searchOrder()) || !v.play(r, twin) {
				t.Fatalf("seed %d, round %d: the world that went back differs from its twin", seed, round)
			}
		}
	}
}
