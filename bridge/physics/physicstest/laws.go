package physicstest

import (
	"fmt"
	"math"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// lawCases compare motion with its closed form. An engine may move a body before
// or after it accelerates it, so distances are allowed half a step's travel.
func lawCases() []testCase {
	return []testCase{
		{name: "free fall", run: freeFall},
		{name: "bounce height", run: bounceHeight},
		{name: "perfect bounce keeps its height", run: perfectBounceKeepsItsHeight},
		{name: "imperfect bounce comes to rest", run: imperfectBounceComesToRest},
		{name: "momentum in a collision", run: momentumInACollision},
		{name: "angular momentum in a glancing blow", needs: driver.CapRotation, run: angularMomentumInAGlancingBlow},
		{name: "stopping distance", run: stoppingDistance},
		{name: "sticking and sliding on a slope", needs: driver.CapRotation, run: stickingAndSliding},
		{name: "rolling down a slope", needs: driver.CapRotation, run: rollingDownASlope},
	}
}

func freeFall(s *rig.Sim) {
	for _, hz := range []float64{30, 60, 240} {
		s := s.Twin()
		s.Settings.Gravity, s.Settings.Hz = geom.V(0, -10), hz
		light := s.Spawn(physics.Dynamic(), rig.Ball())
		thrown := s.Spawn(transform.At(5, 0), physics.Body{Mass: 1000}, rig.UnitBox(), rig.Moving(3, 10))
		s.Run(2 * int(hz))
		at, halfStep := fmt.Sprintf(" after 2 s at %v Hz", hz), 20/hz/2+rig.Exact
		s.WantPoint("the velocity"+at, s.Velocity(light), 0, -20)
		s.WantPointNear("the dropped ball"+at, s.Position(light), 0, -20, halfStep)
		s.WantPointNear("the thrown box"+at, s.Position(thrown), 11, 0, halfStep)
	}
}

// A ball dropped from h rises to e²h, where e is the larger restitution.
func bounceHeight(s *rig.Sim) {
	const drop = 5
	for _, c := range []struct{ ball, floor float64 }{{0, 0}, {0.5, 0}, {0.3, 0.8}, {1, 0}} {
		s := s.Twin()
		s.Settings.Hz = 240
		s.Colliders.Edit(s.Floor()).Restitution = c.floor
		ball := s.Spawn(transform.At(0, drop+0.5), physics.Dynamic(), physics.Collider{Shape: geom.Circle(0.5), Restitution: c.ball})
		s.Run(245)
		peak := 0.0
		for range 250 {
			s.Run(1)
			peak = max(peak, s.Position(ball).Y-0.5)
		}
		e := max(c.ball, c.floor)
		s.WantNear(fmt.Sprintf("the bounce with restitutions %+v", c), peak, e*e*drop, 0.1)
	}
}

// A drop is a body one metre high that falls from a height, at a step rate.
type drop struct {
	shape      geom.Shape
	height, hz float64
}

func drops() []drop {
	ball, box := geom.Circle(0.5), geom.Box(1, 1)
	return []drop{{ball, 0.3, 60}, {ball, 1, 60}, {ball, 4, 60}, {ball, 0.5, 30}, {ball, 0.3, 144}, {box, 0.3, 60}, {box, 2, 120}}
}

// rangeAfter returns the body's least and greatest height in the two seconds after so many.
func (d drop) rangeAfter(s *rig.Sim, restitution, seconds float64) (low, high float64) {
	s = s.Twin()
	s.Settings.Hz = d.hz
	s.Floor()
	// A box that could turn would trade height for spin.
	e := s.Spawn(transform.At(0, d.height+0.5), physics.Body{FixedRotation: true}, physics.Collider{Shape: d.shape, Restitution: restitution})
	s.Run(int(seconds * d.hz))
	low, high = math.Inf(1), math.Inf(-1)
	for range int(2 * d.hz) {
		s.Run(1)
		height := s.Position(e).Y - 0.5
		low, high = min(low, height), max(high, height)
	}
	return low, high
}

func (d drop) String() string {
	return fmt.Sprintf("a %v dropped %v m at %v Hz", d.shape, d.height, d.hz)
}

// A step's gravity, or a push out of the floor, added to each bounce soon shows.
func perfectBounceKeepsItsHeight(s *rig.Sim) {
	for _, d := range drops() {
		_, high := d.rangeAfter(s, 1, 60)
		s.WantNear(fmt.Sprint("after a minute, the bounce of ", d), high, d.height, d.height/10)
	}
}

func imperfectBounceComesToRest(s *rig.Sim) {
	for _, d := range drops() {
		for _, e := range []float64{0.5, 0.9, 0.97} {
			// The flights are a geometric series.
			seconds := math.Sqrt(2*d.height/10) * (1 + e) / (1 - e)
			what := fmt.Sprintf("after %.0f s with restitution %v, the bounce of %v", seconds+1, e, d)
			low, high := d.rangeAfter(s, e, seconds+1)
			s.WantNear(what, high-low, 0, rig.Resting)
		}
	}
}

func momentumInACollision(s *rig.Sim) {
	for _, e := range []float64{0, 0.5, 1} {
		s := s.Twin()
		ball := physics.Collider{Shape: geom.Circle(0.5), Restitution: e}
		light := s.Spawn(physics.Body{Mass: 1}, ball, rig.Moving(6, 0))
		heavy := s.Spawn(transform.At(3, 0), physics.Body{Mass: 3}, ball, rig.Moving(-1, 0))
		s.Run(60)
		u, v, with := s.Velocity(light), s.Velocity(heavy), fmt.Sprint(" with restitution ", e)
		s.WantPoint("the momentum"+with, u.Add(v.Mul(3)), 3, 0)
		s.WantNear("the parting speed"+with, v.X-u.X, 7*e, 0.01)
	}
}

func angularMomentumInAGlancingBlow(s *rig.Sim) {
	ball := s.Spawn(transform.At(-2, 1.5), physics.Body{Mass: 1}, rig.Ball(), rig.Moving(3, 0))
	bar := s.Spawn(physics.Dynamic(), physics.Solid(geom.Box(0.5, 4)))
	s.Run(60)
	total := 0.0
	for _, e := range []ecs.Entity{ball, bar} {
		mass := s.Mass(e)
		total += mass.Total*s.Position(e).Cross(s.Velocity(e)) + mass.Inertia*s.Velocities.MustGet(e).Angular
	}
	s.WantNear("the angular momentum about the origin", total, -4.5, 0.1)
	s.WantAbove("the bar's clockwise spin", -s.Velocities.MustGet(bar).Angular, 0.5)
}

// A box slides v²/2μg, where μ is the square root of the two frictions' product.
func stoppingDistance(s *rig.Sim) {
	s.Colliders.Edit(s.Floor()).Friction = 0.8
	box := s.Spawn(transform.At(0, 0.5), physics.Dynamic(), physics.Collider{Shape: geom.Box(1, 1), Friction: 0.2})
	s.Run(30)
	s.Velocities.Set(box, rig.Moving(8, 0))
	s.Run(180)
	s.WantNear("the distance", s.Position(box).X, 8, 0.1)
}

// onSlope rests a body one metre high on a slope, and returns its downhill speed
// one second later and two seconds later.
func onSlope(s *rig.Sim, shape geom.Shape, angle, friction float64) (early, late float64) {
	s = s.Twin()
	s.Settings.Gravity = geom.V(0, -10)
	s.Spawn(transform.At(0, 0).Turned(angle), physics.Collider{Shape: geom.Box(100, 1), Friction: friction})
	at, downhill := geom.V(0, 1).Rotate(angle), geom.V(-1, 0).Rotate(angle)
	e := s.Spawn(transform.AtPoint(at).Turned(angle), physics.Dynamic(), physics.Collider{Shape: shape, Friction: friction})
	s.Run(60)
	early = s.Velocity(e).Dot(downhill)
	s.Run(60)
	return early, s.Velocity(e).Dot(downhill)
}

// A box sticks while tan θ is below μ, and then gains g(sin θ - μ cos θ).
func stickingAndSliding(s *rig.Sim) {
	const friction = 0.5 // holds up to 0.464 radians
	for _, angle := range []float64{0.2, 0.44, 0.49, 0.7} {
		gain := max(0, 10*(math.Sin(angle)-friction*math.Cos(angle)))
		early, late := onSlope(s, geom.Box(2, 1), angle, friction)
		s.WantNear(fmt.Sprint("the acceleration on a slope of ", angle), late-early, gain, 0.01)
		s.WantNear(fmt.Sprint("the speed after 2 s on a slope of ", angle), late, 2*gain, 0.05)
	}
}

// A disc that rolls gains two thirds of g sin θ.
func rollingDownASlope(s *rig.Sim) {
	early, late := onSlope(s, geom.Circle(0.5), 0.3, 1)
	s.WantNear("the acceleration", late-early, 10*math.Sin(0.3)*2/3, 0.02)
}
