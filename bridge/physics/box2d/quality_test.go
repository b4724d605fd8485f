package box2d_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// These hold the step to the port's own, on the same scene.

// Any one column is chaotic, so many are counted. Half are spawned in no order, as reused ids give.
func TestAsManyColumnsStandAsOnThePort(t *testing.T) {
	r, random := newRig(t, -10), rand.New(rand.NewPCG(1, 2))
	r.add(driver.StaticBody, at(0, -0.5), box(2000, 1))
	tops := map[driver.BodyID]float64{}
	for column := range 54 {
		height := 6 + column%9
		for i, shuffled := range random.Perm(height) {
			if column%2 == 0 {
				i = shuffled
			}
			id := r.add(driver.DynamicBody, at(15*float64(column)+0.04*(random.Float64()-0.5), 0.55+1.05*float64(i)), unitBox)
			if i == height-1 {
				tops[id] = float64(i)
			}
		}
	}
	port := r.twin()
	r.step(1800)
	port.step(1800)
	var ours, theirs int
	for id, least := range tops {
		if r.position(id).Y > least {
			ours++
		}
		if port.position(id).Y > least {
			theirs++
		}
	}
	t.Logf("of %d columns %d stand, and %d on the port", len(tops), ours, theirs)
	r.check(ours >= theirs && theirs > len(tops)/2, "too few stand")
}

func TestHeavyBoxSinksNoDeeperThanOnThePort(t *testing.T) {
	for _, g := range []driver.Geometry{unitBox, box(2, 2), box(4, 1)} {
		r, start := newRig(t, -10), 1.03+g.Points[2].Y
		r.floor()
		r.add(driver.DynamicBody, at(0, 0.515), unitBox)
		heavy := r.add(driver.DynamicBody, at(0.01, start), g)
		r.newBody().Mass = g.Mass(100 / g.Mass(1).Total)
		port := r.twin()
		var ours, theirs float64
		for range 600 {
			r.step(1)
			port.step(1)
			ours, theirs = max(ours, start-r.position(heavy).Y), max(theirs, start-port.position(heavy).Y)
		}
		t.Logf("it sinks %.4f and rests %.4f deep; on the port, %.4f and %.4f", ours, start-r.position(heavy).Y, theirs, start-port.position(heavy).Y)
		r.check(ours <= theirs+0.001 && r.position(heavy).Y >= port.position(heavy).Y-0.001, "it sinks too deep")
	}
}

func TestPyramidKeepsItsShapeAndFallsAsleep(t *testing.T) {
	r := pyramid(t, 20)
	port, start := r.twin(), append([]driver.Body(nil), r.batch.CreateBodies...)
	r.step(300)
	port.step(300)
	var ours, theirs float64
	for i, b := range r.inspect().Bodies[1:] {
		r.check(b.Asleep, "body %d is awake after 5 s", b.ID)
		from := start[i+1].Pose.Position
		ours, theirs = max(ours, b.Pose.Position.Sub(from).Len()), max(theirs, port.position(b.ID).Sub(from).Len())
	}
	t.Logf("a box has moved %.4f m at most, and %.4f m on the port", ours, theirs)
	r.check(ours <= theirs, "it has lost its shape")
}

func TestDiscsRollAsOnThePort(t *testing.T) {
	for _, ground := range []driver.Geometry{
		driver.BoxGeometry(geom.Rect{Min: geom.V(-99, -1), Max: geom.V(99, 0)}), driver.SegmentGeometry(geom.V(-99, 0), geom.V(99, 0)),
		driver.CircleGeometry(geom.V(0, -500), 500),
	} {
		for _, radius := range []float64{0.1, 0.5, 2} {
			r := newRig(t, -10)
			r.batch.World.Gravity.X = 2
			r.add(driver.StaticBody, at(0, 0), ground)
			disc := r.add(driver.DynamicBody, at(0, radius), driver.CircleGeometry(geom.Vec2{}, radius))
			port := r.twin()
			r.step(180)
			port.step(180)
			got, want := r.body(disc).Velocity, port.bodies[disc]
			r.near("the speed", got.Linear.X, want.M_linearVelocity.X, 0.02)
			r.near("the speed of the rim", got.Angular*radius, want.M_angularVelocity*radius, 0.02)
			r.check(got.Linear.X > 3.9, "it only reaches %v", got)
		}
	}
}

// Each cell is a thin cage with one fast, spinning body in it. The cage is static, or moves, or is
// a dynamic body around a bullet.
func TestNoMoreBodiesTunnelThanOnThePort(t *testing.T) {
	corners := []geom.Vec2{{X: -2, Y: -2}, {X: 2, Y: -2}, {X: 2, Y: 2}, {X: -2, Y: 2}}
	shapes := []driver.Geometry{
		driver.CircleGeometry(geom.Vec2{}, 0.03), ball, box(0.1, 0.1), unitBox, box(1.5, 0.05), driver.CapsuleGeometry(geom.V(-0.3, 0), geom.V(0.3, 0), 0.05),
	}
	for _, kind := range []driver.BodyType{driver.StaticBody, driver.KinematicBody, driver.DynamicBody} {
		r, random := newRig(t, 0), rand.New(rand.NewPCG(3, 4))
		cages := map[driver.BodyID]driver.BodyID{}
		for cell := range 120 {
			place := geom.Pose{Position: geom.V(500*float64(cell), 0), Rotation: random.Float64()}
			wall := func(i int) driver.Geometry {
				if cell/len(shapes)%2 == 0 {
					return driver.LinkGeometry(corners, i, true)
				}
				return driver.BoxGeometry(geom.Rect{Min: corners[i], Max: corners[i]}.Union(geom.Rect{Min: corners[(i+1)%4], Max: corners[(i+1)%4]}).Grow(0.02))
			}
			cage := r.add(kind, place, wall(0))
			r.newBody().Mass, r.newBody().Velocity = driver.Mass{Total: 50, Inertia: 200}, driver.Velocity{Linear: geom.V(0, 5), Angular: 1}
			for i := 1; i < 4; i++ {
				r.attach(cage, wall(i))
			}
			cages[r.add(driver.DynamicBody, place, shapes[cell%len(shapes)])] = cage
			r.newBody().Velocity = driver.Velocity{Linear: geom.V(5+110*random.Float64(), 0).Rotate(7 * random.Float64()), Angular: 30 * random.Float64()}
			r.newBody().Bullet, r.newShape().Material.Restitution = kind == driver.DynamicBody, random.Float64()
		}
		port := r.twin()
		r.step(90)
		port.step(90)
		var ours, theirs int
		for id, cage := range cages {
			if r.position(id).Sub(r.position(cage)).Len() > 3 {
				ours++
			}
			if port.position(id).Sub(port.position(cage)).Len() > 3 {
				theirs++
			}
		}
		t.Logf("%d escape from %v cages, and %d on the port", ours, kind, theirs)
		r.check(ours <= theirs, "too many escape")
	}
}

func TestLandingStopsAtTheSurfaceAtAnySpeed(t *testing.T) {
	for _, g := range []driver.Geometry{unitBox, ball, box(8, 1)} {
		for speed := 0.5; speed < 100; speed *= 1.3 {
			r := newRig(t, 0)
			r.floor()
			id := r.add(driver.DynamicBody, at(0, 0.7), g)
			r.newBody().Velocity = moving(0, -speed)
			for range 30 {
				r.step(1)
				r.check(r.position(id).Y > 0.495, "at %.1f m/s a %v gets down to %v", speed, g.Kind, r.position(id))
			}
		}
	}
}

// The plank has many more contacts than there are colours, above and below.
func TestBodyWith200ContactsIsSolved(t *testing.T) {
	r := newRig(t, -10)
	for i := range 100 {
		r.add(driver.StaticBody, at(float64(i), -0.5), box(0.8, 1))
	}
	plank := r.add(driver.DynamicBody, at(49.5, 0.515), box(101, 1))
	for i := range 200 {
		r.add(driver.DynamicBody, at(float64(i)/2, 1.3), box(0.4, 0.4))
	}
	r.settle(plank)
	r.near("the contacts", float64(len(r.touching)), 300, 0)
	for _, b := range r.inspect().Bodies[plank:] {
		r.check(math.Abs(b.Pose.Position.Y-1.23) < 0.01 && math.Abs(b.Pose.Rotation) < 1e-3, "a box is at %v", b.Pose)
	}
}

func TestCornerThatHitsACornerOfAChainStops(t *testing.T) {
	peak := []geom.Vec2{{X: -3, Y: -9}, {}, {X: 3, Y: -9}}
	for turn := 0.4; turn < 1.2; turn += 0.05 {
		for _, aside := range []float64{-0.002, 0, 0.001} {
			r := newRig(t, 0)
			r.attach(r.add(driver.StaticBody, at(0, 0), driver.LinkGeometry(peak, 0, false)), driver.LinkGeometry(peak, 1, false))
			corner := geom.V(-0.25, -0.25).Rotate(turn)
			id := r.add(driver.DynamicBody, geom.Pose{Position: geom.V(aside, 0.3).Sub(corner), Rotation: turn}, box(0.5, 0.5))
			r.newBody().Velocity = moving(0, -90)
			r.step(1)
			end := r.position(id)
			r.check(end.Y > 0 || math.Abs(end.X) > -end.Y/3, "turned by %.2f and %g aside, it gets inside, to %v", turn, aside, end)
		}
	}
}
