package box2d_test

import (
	"fmt"
	"math"
	"runtime"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/sim"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/alloctest"
)

// level returns a ball that rolls on the top row of so many tiles, each a static body.
func level(t failer, tiles int) *rig {
	const width = 1000
	r := newRig(t, -10)
	r.add(driver.DynamicBody, at(1, 0.505), ball)
	r.newBody().Velocity = driver.Velocity{Linear: geom.V(3, 0), Angular: -6}
	for i := range tiles {
		r.add(driver.StaticBody, at(float64(i%width), -0.5-float64(i/width)), unitBox)
	}
	return r
}

// work adds up what some steps visit.
func (r *rig) work(steps int) (total sim.Visits) {
	for range steps {
		r.step(1)
		v := r.backend.Visits()
		total = sim.Visits{
			Bodies: total.Bodies + v.Bodies, Fixtures: total.Fixtures + v.Fixtures, Contacts: total.Contacts + v.Contacts, Joints: total.Joints + v.Joints,
			TreeNodes: total.TreeNodes + v.TreeNodes, Manifolds: total.Manifolds + v.Manifolds, Sweeps: total.Sweeps + v.Sweeps,
		}
	}
	return total
}

func TestStepVisitsOnlyWhatIsAwake(t *testing.T) {
	small, large := level(t, 1000), level(t, 30_000)
	for i := range 400 { // piles of two, each with a joint, a constant force and a kinematic body on top
		x := 100 + 2*float64(i)
		low, high := large.add(driver.DynamicBody, at(x, 0.515), unitBox), large.add(driver.DynamicBody, at(x, 1.53), unitBox)
		large.newBody().Force = geom.V(0, -1)
		large.join(driver.Joint{Kind: driver.RopeJoint, A: low, B: high, Length: 2, CollideConnected: true})
		large.add(driver.KinematicBody, at(x, 2.545), unitBox)
	}
	small.step(90)
	large.step(90)
	want, got := small.work(120), large.work(120)
	small.check(want.Bodies == 120 && want.Joints == 0 && want.Contacts > 120 && want.Contacts < 4*120 && want.Sweeps == 0, "one ball costs %+v", want)
	large.check(got.TreeNodes < 2*want.TreeNodes, "the searches visit %d nodes, and %d in the small world", got.TreeNodes, want.TreeNodes)
	got.TreeNodes = want.TreeNodes
	large.check(got == want && len(large.results.Bodies) == 1 && len(large.results.Joints) == 0, "among sleepers it costs %+v, alone %+v", got, want)

	large.edit(1, driver.FieldAsleep, driver.Body{Asleep: true})
	large.step(1)
	large.check(large.work(1) == sim.Visits{}, "with all asleep a step costs %+v", large.backend.Visits())
}

func TestRestingStackKeepsItsManifolds(t *testing.T) {
	r := pyramid(t, 10)
	r.batch.World.NeverSleep = true
	r.step(120)
	got := r.work(10)
	r.check(got.Contacts >= 1000 && got.Manifolds < 10 && got.Sweeps == 0 && got.TreeNodes == 0, "ten steps cost %+v", got)
}

// fire replaces the oldest hundred of some bullets by new ones from one point.
func fire(r *rig, frame, life int, filter driver.Filter) {
	for i := range 100 {
		r.lastID = uint32(1 + frame%life*100 + i)
		if frame >= life {
			r.destroy(driver.BodyID(r.lastID + 1))
		}
		r.add(driver.DynamicBody, at(0, 5), driver.CircleGeometry(geom.Vec2{}, 0.05))
		r.newShape().Filter, r.newBody().Bullet = filter, true
		r.newBody().Velocity.Linear = geom.V(30, 0).Rotate(2 * math.Pi * float64(i) / 100)
	}
}

func TestBulletsThatIgnoreEachOtherMakeNoPairs(t *testing.T) {
	for _, c := range []struct {
		filter    driver.Filter
		mostNodes int
	}{{driver.Filter{Layers: 2, Mask: 1}, 6000}, {driver.Filter{Layers: 1, Mask: 1, Group: -1}, 100_000}} {
		r := newRig(t, 0)
		r.floor()
		for frame := range 20 {
			fire(r, frame, 3, c.filter)
			got := r.work(1)
			r.check(got.Contacts == 0 && got.Sweeps == 0 && got.TreeNodes < c.mostNodes, "with %+v a step costs %+v", c.filter, got)
		}
	}
}

// Buffers grow when a count sets a new record, so one of a few seconds may allocate.
func TestSteadyStepAllocatesNothing(t *testing.T) {
	for _, d := range []demo{
		{name: "pyramid", scene: pyramid820.scene, n: 210, neverSleep: true}, {name: "tumbler", scene: tumbler800.scene, n: 150},
		{name: "sleepers", scene: sleepers.scene, n: 200, moving: 20}, joints,
	} {
		backend := box2d.New()
		d.start(t, backend, 1)(300)
		var out driver.Results
		second := func() {
			for range 60 {
				if err := backend.Step(dt, &out); err != nil || len(out.Bodies) == 0 {
					t.Fatalf("a step of %s moved %d bodies: %v", d.name, len(out.Bodies), err)
				}
			}
		}
		if n := min(alloctest.Count(second), alloctest.Count(second), alloctest.Count(second), alloctest.Count(second)); n != 0 {
			t.Errorf("60 steps of %s allocate %d times", d.name, n)
		}
	}
}

func TestEditsQueriesAndSleepingStepsAllocateNothing(t *testing.T) {
	r, floor, crate := sleeper(t)
	lift := r.add(driver.KinematicBody, at(0, 20), unitBox)
	j := r.join(driver.Joint{Kind: driver.PrismaticJoint, B: crate, AnchorA: r.position(crate), Axis: geom.V(1, 0)})
	r.settle(crate)
	r.near("allocations of a sleeping step", testing.AllocsPerRun(10, func() { r.step(1) }), 0, 0)

	var found driver.Candidates
	probes := []driver.Probe{{Bounds: point(0, 30), Sweep: geom.V(0, -40)}}
	r.near("allocations of a query", testing.AllocsPerRun(10, func() { r.must(r.backend.Query(probes, &found)) }), 0, 0)

	r.edit(crate, driver.FieldPose|driver.FieldVelocity|driver.FieldForce, driver.Body{Force: geom.V(1, 0)})
	r.editShape(floor, driver.FieldMaterial|driver.FieldFilter, driver.Shape{Filter: everything})
	r.batch.EditJoints, r.batch.Targets = []driver.Joint{j}, []driver.Target{{Body: lift, Steps: 1}}
	r.batch.Forces, r.batch.Impulses = []driver.Load{{Body: crate}}, []driver.Load{{Body: crate}}
	r.near("allocations of edits", testing.AllocsPerRun(100, func() { r.must(r.backend.Apply(&r.batch, &r.results)) }), 0, 0)
}

// grid queues count bodies, and returns the batch that destroys them.
func grid(r *rig, count int) *driver.Batch {
	var doom driver.Batch
	for i := range count {
		id := r.add(driver.DynamicBody, at(float64(i%200*2), float64(i/200*2)), ball)
		doom.DestroyShapes, doom.DestroyBodies = append(doom.DestroyShapes, driver.ShapeID(id)), append(doom.DestroyBodies, id)
	}
	return &doom
}

func TestMemoryOfContactsComesBack(t *testing.T) {
	before, r := alloctest.LiveHeap(), pyramid(t, 80)
	r.step(3)
	r.began = nil
	full := alloctest.LiveHeap() - before
	for id := range driver.BodyID(r.lastID) {
		r.destroy(id + 1)
	}
	r.step(3)
	backend := r.backend
	left := alloctest.LiveHeap() - before
	if runtime.KeepAlive(backend); left > full/6 {
		t.Errorf("of %.0f bytes, %.0f are left", full, left)
	}
}

func TestEditsToAPausedWorldLeaveNothingBehind(t *testing.T) {
	r, _, _ := sleeper(t)
	before := alloctest.LiveHeap()
	for i := range 20_000 {
		r.lastID = 2
		id := r.add(driver.DynamicBody, at(0.5, 0.5), ball)
		r.newBody().Asleep = i%2 == 0
		r.join(driver.Joint{Kind: driver.RopeJoint, B: id, Length: 1})
		r.apply()
		r.destroy(id)
		r.batch.DestroyJoints = append(r.batch.DestroyJoints, 4)
		r.apply()
	}
	grown := alloctest.LiveHeap() - before
	r.check(grown < 100_000, "the heap has grown by %.0f bytes", grown)
	r.step(1)
}

// turn returns a function that times turnSteps steps.
func (r *rig) turn() func() time.Duration {
	r.step(10)
	return func() time.Duration {
		start := time.Now()
		for range turnSteps {
			r.must(r.backend.Step(dt, &r.results))
		}
		return time.Since(start)
	}
}

func BenchmarkOneBallAmongManyTilesAgainstFew(b *testing.B) {
	byTurns(b, level(b, 100_000).turn(), level(b, 1000).turn())
}

func BenchmarkBulletsAgainstThePort(b *testing.B) {
	for _, life := range []int{5, 30} {
		b.Run(fmt.Sprint(100*life, " live"), func(b *testing.B) {
			ours, port, r := &timed{Backend: box2d.New()}, newReference(), newRig(b, 0)
			r.floor()
			frame := 0
			byTurns(b, func() time.Duration {
				for ours.spent = 0; len(ours.calls) < 2*turnSteps; frame++ {
					fire(r, frame, life, driver.Filter{Layers: 2, Mask: 1})
					r.must(ours.Apply(&r.batch, &r.results))
					r.must(ours.Step(dt, &r.results))
					r.batch.Reset()
				}
				return ours.spent
			}, func() time.Duration { return ours.repeatOn(port) })
		})
	}
}

func BenchmarkDestroyNewBodies(b *testing.B) {
	for _, count := range []int{4_000, 40_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				r := newRig(b, 0)
				doom := grid(r, count)
				r.apply()
				b.StartTimer()
				r.must(r.backend.Apply(doom, &r.results))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/body")
		})
	}
}
