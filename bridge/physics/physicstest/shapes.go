package physicstest

import (
	"fmt"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func shapeCases() []testCase {
	return append(landingCases(), []testCase{
		{name: "ball rests inside a concave polygon", needs: driver.CapPolygons, run: ballRestsInsideAConcavePolygon},
		{name: "concave body straddles a post", needs: driver.CapPolygons, run: concaveBodyStraddlesAPost},
		{name: "segment is solid from both sides", needs: driver.CapSegments, run: segmentIsSolidFromBothSides},
		{name: "only a loop is closed", needs: driver.CapSegments, run: onlyALoopIsClosed},
		{name: "chains have no bumps at their joins", needs: driver.CapSegments, run: chainsHaveNoBumps},
		{name: "step in a chain is solid", needs: driver.CapRotation | driver.CapPolygons | driver.CapCapsules | driver.CapSegments, run: stepInAChainIsSolid},
		{name: "compound body stands on its children", run: compoundBodyStandsOnItsChildren},
		{name: "compound body tips towards its weight", needs: driver.CapRotation, run: compoundBodyTipsTowardsItsWeight},
		{name: "scale resizes shapes", run: scaleResizesShapes},
		{name: "stretched circle collides as an ellipse", needs: driver.CapPolygons, run: stretchedCircleCollidesAsAnEllipse},
		{name: "mirrored ramp slopes the other way", needs: driver.CapPolygons, run: mirroredRampSlopesTheOtherWay},
		{name: "fast body stops at a thin wall", needs: driver.CapBullets, run: fastBodyStopsAtAThinWall},
	}...)
}

// A specimen is a shape that reaches so far below its origin, or above it if it is a floor.
type specimen struct {
	name  string
	needs driver.Capability
	shape geom.Shape
	reach float64
}

func skinOf(shape geom.Shape) float64 {
	if shape.Radius() > 0 {
		return 0
	}
	return driver.Skin
}

// landingCases drop every kind of shape on every kind of floor.
func landingCases() (cases []testCase) {
	var manySided []geom.Vec2
	for i := range 20 { // clockwise, and with a side at the bottom
		manySided = append(manySided, geom.V(0, -1).Rotate(-(float64(i)+0.5)*math.Pi/10))
	}
	for _, floor := range []specimen{
		{"a box", 0, geom.Box(10, 1), 0.5},
		{"a capsule", driver.CapCapsules, geom.Capsule(10, 1), 0.5},
		{"a polygon", driver.CapPolygons, geom.Polygon(geom.V(-5, 1), geom.V(5, 1), geom.V(0, -2)), 1},
		{"a segment", driver.CapSegments, geom.Segment(geom.V(-5, 0), geom.V(5, 0)), 0},
		{"a chain", driver.CapSegments, geom.Chain(geom.V(-5, 1), geom.V(-2, 0), geom.V(0, 0), geom.V(2, 0), geom.V(5, 1)), 0},
		{"a loop", driver.CapSegments, geom.Loop(geom.V(-5, 1), geom.V(5, 1), geom.V(0, -2)), 1},
	} {
		for _, body := range []specimen{
			{"box", 0, geom.Box(1, 2), 1},
			{"circle", 0, geom.Circle(0.4), 0.4},
			{"capsule", driver.CapCapsules, geom.Capsule(2, 0.6), 0.3},
			{"triangle", driver.CapPolygons, geom.Polygon(geom.V(-1, -0.2), geom.V(1, -0.2), geom.V(0, 1)), 0.2},
			{"polygon of 20 points", driver.CapPolygons, geom.Polygon(manySided...), math.Cos(math.Pi / 20)},
		} {
			cases = append(cases, testCase{name: body.name + " lands on " + floor.name, needs: body.needs | floor.needs, run: func(s *rig.Sim) {
				s.Settings.Gravity = geom.V(0, -10)
				s.Spawn(physics.Solid(floor.shape))
				e := s.Spawn(transform.At(0, floor.reach+body.reach+0.5), physics.Dynamic(), physics.Solid(body.shape))
				s.Run(120)
				s.WantNear("the height", s.Position(e).Y, floor.reach+body.reach+rig.NoSkin+skinOf(floor.shape)+skinOf(body.shape), rig.Resting)
			}})
		}
	}
	return cases
}

// cup is 6 wide, with its hollow from x = -2 to 2 and y = 0 to 3.
func cup() geom.Shape {
	return geom.Polygon(geom.V(-3, -1), geom.V(-3, 3), geom.V(-2, 3), geom.V(-2, 0), geom.V(2, 0), geom.V(2, 3), geom.V(3, 3), geom.V(3, -1))
}

func ballRestsInsideAConcavePolygon(s *rig.Sim) {
	s.Settings.Gravity = geom.V(0, -10)
	s.Spawn(physics.Solid(cup()))
	ball := s.Spawn(transform.At(0, 5), physics.Dynamic(), rig.Ball())
	s.Run(150)
	s.WantNear("the ball's height", s.Position(ball).Y, 0.5+rig.OneSkin, rig.Resting)
}

func concaveBodyStraddlesAPost(s *rig.Sim) {
	s.Floor()
	s.Spawn(transform.At(0, 1), physics.Solid(geom.Box(2, 2)))
	arch := s.Spawn(transform.At(0, 4).Scaled(1, -1), physics.Dynamic(), physics.Solid(cup()))
	s.Run(120)
	s.WantNear("the height of the upturned cup", s.Position(arch).Y, 3+rig.TwoSkins, rig.Resting)
	s.WantNear("its mass", s.Mass(arch).Total, 12, rig.Exact)
}

func segmentIsSolidFromBothSides(s *rig.Sim) {
	s.Spawn(physics.Solid(geom.Segment(geom.V(0, -5), geom.V(0, 5))))
	left := s.Spawn(transform.At(-2, 2), physics.Dynamic(), rig.Ball(), rig.Moving(3, 0))
	right := s.Spawn(transform.At(2, -2), physics.Dynamic(), rig.Ball(), rig.Moving(-3, 0))
	s.Run(90)
	s.WantPointNear("the ball from the left", s.Position(left), -0.5, 2, rig.Resting)
	s.WantPointNear("the ball from the right", s.Position(right), 0.5, -2, rig.Resting)
}

func onlyALoopIsClosed(s *rig.Sim) {
	corners := []geom.Vec2{{X: -2, Y: 2}, {X: -2, Y: -2}, {X: 2, Y: -2}, {X: 2, Y: 2}}
	s.Spawn(physics.Solid(geom.Chain(corners...)))
	s.Spawn(transform.At(10, 0), physics.Solid(geom.Loop(corners...)))
	free := s.Spawn(physics.Dynamic(), rig.Ball(), rig.Moving(0, 3))
	penned := s.Spawn(transform.At(10, 0), physics.Dynamic(), rig.Ball(), rig.Moving(0, 3))
	s.Run(120)
	s.WantPoint("the ball in the chain", s.Position(free), 0, 6)
	s.WantPointNear("the ball in the loop", s.Position(penned), 10, 1.5, rig.Resting)
}

func chainsHaveNoBumps(s *rig.Sim) {
	var flat []geom.Vec2
	for x := -20.0; x <= 20; x++ {
		flat = append(flat, geom.V(x, 0))
	}
	// The loop starts in the middle of the track, so the box crosses where it closes.
	loop := slices.Concat(flat[20:], []geom.Vec2{{Y: -5}}, flat[:20])
	for _, track := range []geom.Shape{geom.Chain(flat...), geom.Chain(reversed(flat)...), geom.Loop(loop...)} {
		s := s.Twin()
		s.Settings.Gravity = geom.V(0, -10)
		s.Spawn(physics.Collider{Shape: track})
		box := s.Spawn(transform.At(-15, 0.5), physics.Dynamic(), rig.UnitBox())
		s.Run(10)
		s.Velocities.Set(box, rig.Moving(7, 0))
		jolt := 0.0
		for range 240 {
			s.Run(1)
			jolt = max(jolt, s.Velocity(box).Sub(geom.V(7, 0)).Len())
		}
		s.WantNear(fmt.Sprint("the worst jolt to a box sliding on a ", track), jolt, 0, 0.05)
	}
}

// A collision is a body that slides at a speed into a step, whose foot is at the origin.
type collision struct {
	body          specimen
	height, speed float64
	side          float64 // 1 if the body comes from +x, and -1 if from -x
}

// run returns how deep the body ever was in the terrain, its longest move in one
// step, and its pose after half a second.
func (c collision) run(s *rig.Sim, terrain geom.Shape) (deepest, longest float64, end geom.Pose) {
	s = s.Twin()
	s.Settings.Gravity = geom.V(0, -10)
	s.Spawn(physics.Solid(terrain))
	end.Position = geom.V(c.side*(c.body.shape.Bounds().Max.X+0.2), c.body.reach+0.015)
	e := s.Spawn(transform.AtPoint(end.Position), physics.Dynamic(), physics.Solid(c.body.shape), rig.Moving(-c.side*c.speed, 0))
	for range 30 {
		s.Run(1)
		longest = max(longest, s.Position(e).Sub(end.Position).Len())
		end = geom.Pose{Position: s.Position(e), Rotation: s.Locals.MustGet(e).Rotation}
		deepest = max(deepest, c.depth(end))
	}
	return deepest, longest, end
}

// depth is how far the body is in the floor or the step. Each body here is a
// rectangle, which may be a line or a point, grown by a radius.
func (c collision) depth(pose geom.Pose) (deepest float64) {
	radius, toWorld := c.body.shape.Radius(), pose.Affine()
	half := c.body.shape.Bounds().Max.Sub(geom.V(radius, radius))
	for along := -1.0; along <= 1; along += 1.0 / 128 {
		for _, edge := range []geom.Vec2{{X: along, Y: -1}, {X: along, Y: 1}, {X: -1, Y: along}, {X: 1, Y: along}} {
			p := toWorld.Apply(geom.V(edge.X*half.X, edge.Y*half.Y))
			x, y := c.side*p.X, p.Y-c.height
			toStep := math.Hypot(max(x, 0), max(y, 0)) + min(max(x, y), 0)
			deepest = max(deepest, radius-min(p.Y, toStep))
		}
	}
	return deepest
}

// The links at a step's edge each have a neighbour that turns away, and neither may
// leave the contact to the other.
func stepInAChainIsSolid(s *rig.Sim) {
	tall, crate := specimen{name: "tall box", shape: geom.Box(0.6, 1.8), reach: 0.9}, specimen{name: "crate", shape: geom.Box(1, 1), reach: 0.5}
	ball, capsule := specimen{name: "ball", shape: geom.Circle(0.5), reach: 0.5}, specimen{name: "capsule", shape: geom.Capsule(0.6, 1.8), reach: 0.9}
	for _, c := range []collision{
		{body: tall, height: 0.3, speed: 4}, {body: tall, height: 0.15, speed: 5}, {body: tall, height: 0.6, speed: 3},
		{body: crate, height: 0.1, speed: 3}, {body: crate, height: 1.5, speed: 4}, {body: crate, height: 0.45, speed: 2},
		{body: ball, height: 0.2, speed: 5}, {body: ball, height: 0.7, speed: 3}, {body: capsule, height: 0.5, speed: 4},
	} {
		for _, c.side = range []float64{1, -1} {
			top := []geom.Vec2{{X: -10 * c.side, Y: c.height}, {Y: c.height}, {}, {X: 10 * c.side}}
			closed := append(slices.Clone(top), geom.V(10*c.side, -2), geom.V(-10*c.side, -2))
			_, _, wanted := c.run(s, geom.Polygon(closed...))
			for _, terrain := range []specimen{
				{name: "chain", shape: geom.Chain(top...)}, {name: "reversed chain", shape: geom.Chain(reversed(top)...)},
				{name: "loop", shape: geom.Loop(closed...)}, {name: "reversed loop", shape: geom.Loop(reversed(closed)...)},
			} {
				deepest, longest, end := c.run(s, terrain.shape)
				of := fmt.Sprintf(" of a %s at %v m/s into a step of %v in a %s", c.body.name, -c.side*c.speed, c.height, terrain.name)
				s.WantNear("the depth"+of, deepest, 0, 0.1)
				s.WantNear("the longest move"+of, longest, 0, c.speed/60+rig.Resting)
				s.WantPointNear("the place"+of, end.Position, wanted.Position.X, wanted.Position.Y, 0.15)
				s.WantNear("the turn"+of, end.Rotation, wanted.Rotation, 0.2)
			}
		}
	}
}

func reversed(points []geom.Vec2) []geom.Vec2 {
	points = slices.Clone(points)
	slices.Reverse(points)
	return points
}

func compoundBodyStandsOnItsChildren(s *rig.Sim) {
	s.Floor()
	table := s.Spawn(transform.At(0, 3), physics.Dynamic(), physics.Solid(geom.Box(4, 0.5)))
	s.Under(table, transform.At(-1.5, -1), physics.Solid(geom.Box(0.5, 2)))
	s.Under(s.Under(table, transform.At(1.5, 0)), transform.At(0, -1), physics.Solid(geom.Box(0.5, 2)))
	ball := s.Spawn(transform.At(0, 0.5), physics.Dynamic(), rig.Ball())
	s.Run(120)
	s.WantPointNear("the table", s.Position(table), 0, 2+rig.TwoSkins, rig.Resting)
	s.WantPointNear("the ball under it", s.Position(ball), 0, 0.5+rig.OneSkin, rig.Resting)
}

func compoundBodyTipsTowardsItsWeight(s *rig.Sim) {
	s.Settings.Gravity = geom.V(0, -10)
	s.Spawn(transform.At(0, -0.75), rig.Ball())
	plank := s.Spawn(physics.Dynamic(), physics.Solid(geom.Box(6, 0.5)))
	s.Under(plank, transform.At(-2, 0.75), physics.Collider{Shape: geom.Box(1, 1), Density: 5})
	s.Under(plank, transform.At(2, 0.75), rig.UnitBox())
	s.Run(30)
	s.WantAbove("the turn towards the heavy end", s.Locals.MustGet(plank).Rotation, 0.1)
}

func scaleResizesShapes(s *rig.Sim) {
	s.Floor()
	box := s.Spawn(transform.At(-5, 2).Scaled(-4, 3), physics.Dynamic(), rig.UnitBox())
	ball := s.Under(s.Spawn(transform.At(5, 2).Scaled(3, 3)), physics.Dynamic(), rig.Ball())
	s.Run(120)
	s.WantPointNear("the stretched box", s.Position(box), -5, 1.5+rig.TwoSkins, rig.Resting)
	s.WantPointNear("the ball under a scaled parent", s.Position(ball), 5, 1.5+rig.OneSkin, rig.Resting)
}

func stretchedCircleCollidesAsAnEllipse(s *rig.Sim) {
	s.Spawn(transform.At(0, 0).Scaled(6, 2), rig.Ball())
	above := s.Spawn(transform.At(0, 3), physics.Body{FixedRotation: true}, rig.UnitBox(), rig.Moving(0, -2))
	beside := s.Spawn(transform.At(5, 0), physics.Body{FixedRotation: true}, rig.UnitBox(), rig.Moving(-2, 0))
	s.Run(120)
	s.WantNear("the y of the box from above", s.Position(above).Y, 1.5+rig.TwoSkins, rig.Resting)
	s.WantNear("the x of the box from the side", s.Position(beside).X, 3.5+rig.TwoSkins, rig.Resting)
}

func mirroredRampSlopesTheOtherWay(s *rig.Sim) {
	s.Settings.Gravity = geom.V(0, -10)
	ramp := physics.Collider{Shape: geom.Polygon(geom.V(-10, 5), geom.V(-10, -5), geom.V(10, -5))}
	s.Spawn(transform.At(50, 0), ramp)
	s.Spawn(transform.At(-50, 0).Scaled(-1, 1), ramp)
	plain := s.Spawn(transform.At(50, 0.6), physics.Dynamic(), rig.Ball())
	mirrored := s.Spawn(transform.At(-50, 0.6), physics.Dynamic(), rig.Ball())
	s.Run(60)
	at := s.Position(plain)
	s.WantAbove("the x of the ball on the plain ramp", at.X, 51.5)
	s.WantPointNear("the ball on the mirrored ramp", s.Position(mirrored), -at.X, at.Y, rig.Resting)
}

func fastBodyStopsAtAThinWall(s *rig.Sim) {
	s.Spawn(transform.At(10.7, 0), physics.Solid(geom.Box(0.1, 4)))
	shot := s.Spawn(physics.Dynamic(), physics.Solid(geom.Circle(0.05)), rig.Moving(90, 0))
	s.Run(20)
	s.WantPointNear("the shot", s.Position(shot), 10.6-rig.OneSkin, 0, rig.Resting)
}
