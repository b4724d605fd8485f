package box2d_test

import (
	"fmt"
	"math"
	"testing"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

func pyramidOf(t failer, base int, size geom.Vec2) *rig {
	r := newRig(t, -10)
	r.floor()
	for row := range base {
		for i := range base - row {
			x, y := (float64(i)-float64(base-row)/2)*1.05*size.X, (0.55+1.05*float64(row))*size.Y
			r.add(driver.DynamicBody, at(x, y), box(size.X, size.Y))
		}
	}
	return r
}

func pyramid(t failer, base int) *rig { return pyramidOf(t, base, geom.V(1, 1)) }

// plain is a batch of boxes built on the port in the ordinary way.
type plain struct {
	world  b2.B2World
	bodies []*b2.B2Body
	poses  []geom.Pose
}

func newPlain(batch *driver.Batch) *plain {
	p := &plain{world: b2.MakeB2World(b2.B2Vec2(batch.World.Gravity)), poses: make([]geom.Pose, len(batch.CreateBodies))}
	p.world.SetAllowSleeping(!batch.World.NeverSleep)
	for i, body := range batch.CreateBodies {
		def, outline, fixture := b2.MakeB2BodyDef(), b2.MakeB2PolygonShape(), b2.MakeB2FixtureDef()
		def.Position = b2.B2Vec2(body.Pose.Position)
		if body.Type == driver.DynamicBody {
			def.Type = b2.B2BodyType.B2_dynamicBody
		}
		half := batch.CreateShapes[i].Geometry.Points[2]
		outline.SetAsBox(half.X, half.Y)
		fixture.Shape, fixture.Density, fixture.Friction = &outline, 1, 0.6
		native := p.world.CreateBody(&def)
		native.CreateFixtureFromDef(&fixture)
		p.bodies = append(p.bodies, native)
	}
	return p
}

func (p *plain) step() {
	p.world.Step(dt, 8, 3)
	for i, body := range p.bodies {
		p.poses[i] = geom.Pose{Position: geom.Vec2(body.GetPosition()), Rotation: body.GetAngle()}
	}
}

func bits(p geom.Pose) [3]uint64 {
	return [3]uint64{math.Float64bits(p.Position.X), math.Float64bits(p.Position.Y), math.Float64bits(p.Rotation)}
}

func TestPyramidIsBitIdenticalToPlainBox2D(t *testing.T) {
	for _, c := range []struct {
		size       geom.Vec2
		neverSleep bool
	}{{geom.V(1, 1), false}, {geom.V(1, 1), true}, {geom.V(0.7, 1.3), false}} {
		r := pyramidOf(t, 8, c.size)
		r.batch.World.NeverSleep = c.neverSleep
		direct := newPlain(&r.batch)
		var reported []geom.Pose
		for _, body := range r.batch.CreateBodies {
			reported = append(reported, body.Pose)
		}
		for step := range 600 {
			direct.step()
			r.step(1)
			for _, state := range r.results.Bodies {
				reported[state.ID-1] = state.Pose
			}
			for i, want := range direct.poses {
				if bits(reported[i]) != bits(want) {
					t.Fatalf("%+v, step %d: body %d is at %v, directly at %v", c, step, i+1, reported[i], want)
				}
			}
		}
	}
}

func TestAwakeStepAllocatesNoMoreThanPlainBox2D(t *testing.T) {
	r := pyramid(t, 8)
	r.batch.World.NeverSleep = true
	direct := newPlain(&r.batch)
	r.step(120)
	for range 120 {
		direct.step()
	}
	ours, theirs := testing.AllocsPerRun(20, func() { r.must(r.backend.Step(dt, &r.results)) }), testing.AllocsPerRun(20, direct.step)
	r.check(ours <= theirs, "a step allocates %g times, and %g directly", ours, theirs)
}

func TestEditsQueriesAndSleepingStepsAllocateNothing(t *testing.T) {
	r, floor, crate := sleeper(t)
	lift := r.add(driver.KinematicBody, at(0, 20), unitBox)
	j := r.join(driver.Joint{Kind: driver.PrismaticJoint, B: crate, AnchorA: r.position(crate), Axis: geom.V(1, 0)})
	r.settle(crate)
	// The port's step always allocates, so this also shows that it is not run.
	r.near("allocations of a sleeping step", testing.AllocsPerRun(10, func() { r.step(1) }), 0, 0)

	var found driver.Candidates
	probes := []driver.Probe{{Bounds: point(0, 30), Sweep: geom.V(0, -40)}}
	r.near("allocations of a query", testing.AllocsPerRun(10, func() { r.must(r.backend.Query(probes, &found)) }), 0, 0)

	// No teleport: the port allocates when it moves a fixture.
	r.edit(crate, driver.FieldVelocity|driver.FieldForce, driver.Body{Force: geom.V(1, 0)})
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

func TestMoveBufferHoldsOnlyLiveProxies(t *testing.T) {
	r := newRig(t, 0)
	kept := r.add(driver.DynamicBody, at(-9, 0), ball)
	doom := grid(r, 40_000)
	r.apply()
	broad := &r.backend.Native(kept).GetWorld().M_contactManager.M_broadPhase
	r.batch = *doom
	r.apply()
	// The port's way searches the buffer for each proxy and leaves it as long as it was.
	r.check(broad.M_moveCount == 1 && broad.M_proxyCount == 1, "%d moves are buffered for %d proxies", broad.M_moveCount, broad.M_proxyCount)

	for x := range 100 {
		r.edit(kept, driver.FieldPose, driver.Body{Pose: at(float64(x), 0)})
		r.apply()
	}
	r.check(broad.M_moveCount <= 2, "%d moves are buffered while paused", broad.M_moveCount)
	r.step(1)
	r.check(len(r.inspect().Bodies) == 1, "destroyed bodies remain")
}

// BenchmarkPyramid steps the same awake pyramid through the adapter and directly,
// by turns, and reports the ratio.
func BenchmarkPyramid(b *testing.B) {
	r := pyramid(b, 40)
	r.batch.World.NeverSleep = true
	direct := newPlain(&r.batch)
	r.step(60)
	for range 60 {
		direct.step()
	}
	var ours, theirs float64
	for b.Loop() {
		start := b.Elapsed()
		r.must(r.backend.Step(dt, &r.results))
		middle := b.Elapsed()
		direct.step()
		ours, theirs = ours+(middle-start).Seconds(), theirs+(b.Elapsed()-middle).Seconds()
	}
	b.ReportMetric(ours/theirs, "adapter/direct")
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
