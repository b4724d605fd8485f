package box2d_test

import (
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// heap queues bodies of all kinds, which fall into a pen, and some of which are joined, fast or asleep.
func heap(t failer, columns, rows int) *rig {
	r, random, width := newRig(t, -10), rand.New(rand.NewPCG(5, 6)), 1.1*float64(columns)
	pen := []geom.Vec2{{X: -1, Y: 99}, {X: -1}, {X: width / 2, Y: -0.1}, {X: width}, {X: width, Y: 99}}
	for i := range 4 {
		r.add(driver.StaticBody, at(0, 0), driver.LinkGeometry(pen, i, false))
	}
	r.add(driver.KinematicBody, at(3, 0), box(4, 0.2))
	r.newBody().Velocity.Angular, r.newShape().OneWay = 0.5, geom.V(0, 1)
	shapes := []driver.Geometry{unitBox, ball, driver.CapsuleGeometry(geom.V(-0.2, 0), geom.V(0.2, 0), 0.3)}
	for i := range columns * rows {
		id := r.add(driver.DynamicBody, at(1.1*float64(i%columns)+0.05*random.Float64(), 0.6+float64(i/columns)), shapes[random.IntN(3)])
		switch random.IntN(30) {
		case 0:
			r.newBody().Bullet, r.newBody().Velocity, r.newShape().Material.Restitution = true, moving(20, -20), 0.5
		case 1:
			r.join(driver.Joint{Kind: driver.RopeJoint, A: driver.BodyID(r.batch.CreateShapes[len(r.batch.CreateShapes)-2].ID), B: id, Length: 1.2, BreakForce: 100})
		case 2:
			r.newBody().Asleep = true
		}
	}
	return r
}

func wantSameResults(t *testing.T, steps int, first *rig, others ...*rig) {
	t.Helper()
	for step := range steps {
		first.step(1)
		for i, other := range others {
			other.step(1)
			x, y := &first.results, &other.results
			if !slices.Equal(x.Bodies, y.Bodies) || !slices.Equal(x.Began, y.Began) || !slices.Equal(x.Ended, y.Ended) || !slices.Equal(x.Joints, y.Joints) {
				t.Fatalf("step %d of world %d differs:\n%.2000s", step, i+2, cmp.Diff(x, y, cmpopts.EquateEmpty()))
			}
		}
	}
}

// The second world has another tree, other fat boxes and its lists in another order.
func TestResultsDependOnIDsAndNotOnHistory(t *testing.T) {
	fresh, used, random := heap(t, 12, 12), heap(t, 12, 12), rand.New(rand.NewPCG(7, 8))
	shuffle(random, used.batch.CreateBodies)
	shuffle(random, used.batch.CreateShapes)
	shuffle(random, used.batch.CreateJoints)
	for i := range used.batch.CreateBodies {
		b := &used.batch.CreateBodies[i]
		used.edit(b.ID, driver.FieldPose|driver.FieldAsleep, *b)
		if b.Type != driver.StaticBody {
			b.Pose.Position.X += 0.04 * (2*random.Float64() - 1) // within the fat box
		}
	}
	edits := used.batch.EditBodies
	used.batch.EditBodies = nil
	used.apply()
	fresh.apply()
	used.batch.EditBodies, fresh.batch.EditBodies = edits, slices.Clone(edits)
	shuffle(random, fresh.batch.EditBodies)
	wantSameResults(t, 400, fresh, used)
	used.check(len(used.began) > 500, "only %d contacts began", len(used.began))
}

func shuffle[T any](random *rand.Rand, list []T) {
	random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
}

func TestResultsAreTheSameForAnyNumberOfWorkers(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	rigs := []*rig{heap(t, 500, 6), heap(t, 500, 6), heap(t, 500, 6)}
	rigs[1].backend.SetWorkers(2)
	rigs[2].backend.SetWorkers(3)
	wantSameResults(t, 40, rigs[0], rigs[1:]...)
	for i, r := range rigs {
		got := r.backend.Visits().Workers
		r.check(got == i+1, "a step asked for %d of %d workers", got, i+1)
	}
}

func TestSmallWorldStaysOnOneGoroutine(t *testing.T) {
	r := pyramid(t, 30)
	r.backend.SetWorkers(8)
	r.step(5)
	r.check(r.backend.Visits().Workers == 1, "a step asked for %d workers", r.backend.Visits().Workers)
}

// Whether the visitor has a pair with the sleeper by then depends on how it came.
func TestVisitBetweenTwoStepsWakesNobody(t *testing.T) {
	for _, from := range []float64{1.06, 30} {
		r := newRig(t, 0)
		crate, visitor := r.add(driver.DynamicBody, at(0, 0), unitBox), r.add(driver.DynamicBody, at(from, 0), unitBox)
		r.settle(crate)
		for _, x := range []float64{1.01, 60} {
			r.edit(visitor, driver.FieldPose, driver.Body{Pose: at(x, 0)})
			r.apply()
		}
		r.check(r.body(crate).Asleep, "a visitor from %g woke the crate", from)
	}
}
