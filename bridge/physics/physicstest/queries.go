package physicstest

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func queryCases() []testCase {
	return []testCase{
		{name: "rays hit the nearest first", run: raysHitTheNearestFirst},
		{name: "the first hit is the first of all", run: firstHitIsFirstOfAll},
		{name: "a ray from inside says so", run: rayFromInside},
		{name: "filters choose what is seen", run: filtersChooseWhatIsSeen},
		{name: "the outer centimetre counts and the skin does not", run: outerCentimetreCounts},
		{name: "casts stop where shapes touch", run: castsStopWhereShapesTouch},
		{name: "concave shapes keep their hollow", needs: driver.CapPolygons, run: concaveShapesKeepTheirHollow},
		{name: "a chain is hit once", needs: driver.CapSegments, run: chainIsHitOnce},
		{name: "a turned ancestor moves a collider", needs: driver.CapRotation, run: turnedAncestorMovesACollider},
		{name: "a new sensor is seen at its scale", run: newSensorIsSeenAtItsScale},
		{name: "hits name the nearest body", run: hitsNameTheNearestBody},
		{name: "a destroyed wall is missed at once", run: destroyedWallIsMissed},
		{name: "a disabled wall is missed until enabled", run: disabledWallIsMissed},
		{name: "edits are seen without a step", run: editsAreSeenWithoutAStep},
		{name: "a kinematic body is seen where it is", run: kinematicBodyIsSeenWhereItIs},
		{name: "parallel readers see the last push", run: parallelReadersSeeTheLastPush},
		{name: "a handle outlives its bridge", run: handleOutlivesItsBridge},
		{name: "asking between edits changes no bit", run: askingChangesNoResult},
		{name: "a teleport that is taken back after a query never happened", needs: driver.CapSleep, run: teleportTakenBack},
		{name: "mass and id can be read straight after a query", run: massAndIDAfterAQuery},
	}
}

// rayAlongX casts a ray of 20 m from the origin.
func rayAlongX(s *rig.Sim) physics.Hit {
	hit, _, err := physics.QueriesOf(s).Ray(geom.Vec2{}, geom.V(20, 0), physics.Filter{})
	s.Check(err)
	return hit
}

// wantRayEnd checks how far rayAlongX gets. Zero is a miss.
func wantRayEnd(s *rig.Sim, when string, distance float64) {
	s.T.Helper()
	s.WantNear("the ray's distance "+when, rayAlongX(s).Distance, distance, rig.Exact)
}

// The single answers let a backend stop early and skip by filter. RayAll with no filter does neither.
func firstHitIsFirstOfAll(s *rig.Sim) {
	random, q := rand.New(rand.NewPCG(3, 4)), physics.QueriesOf(s)
	// Whole numbers give ties, grazes and rays along the axes.
	place := func() geom.Vec2 { return geom.V(float64(random.IntN(40)), float64(random.IntN(40))) }
	var all []ecs.Entity
	for i := range 300 {
		c, at := physics.Solid([]geom.Shape{geom.Box(2, 2), geom.Circle(0.5)}[i%2]), place()
		c.Sensor, c.Layers, c.Ignore = i%5 == 0, 1<<(15*(i%3)), physics.AllLayers
		if all = append(all, s.Spawn(transform.AtPoint(at), c)); i == 200 {
			s.Run(1) // the rest stay pending
		}
	}
	s.Locals.Edit(all[0]).Position.X++
	var rays []physics.Ray
	var wanted []physics.Hit
	for i := range 300 {
		from, to := place(), place().Add(geom.V(0, 0.5*float64(i%2)))
		if from == to {
			continue
		}
		filter := physics.Filter{Layers: physics.Layers(i%4/2) << 15, Sensors: physics.SensorChoice(i % 3), Exclude: all[i/2:][:50]}
		firstOf := func(hits []physics.Hit, err error) physics.Hit {
			s.Check(err)
			hits = slices.DeleteFunc(hits, func(hit physics.Hit) bool {
				c := s.Colliders.MustGet(hit.Collider)
				return slices.Contains(filter.Exclude, hit.Collider) || filter.Layers != 0 && filter.Layers != c.Layers ||
					filter.Sensors != physics.WithSensors && c.Sensor != (filter.Sensors == physics.OnlySensors)
			})
			return append(hits, physics.Hit{})[0]
		}
		everything := physics.Filter{Sensors: physics.WithSensors}
		hook, start := geom.Polygon(geom.V(0, 0), geom.V(2, 0), geom.V(2, 2), geom.V(1.5, 0.5)), geom.Pose{Position: from}
		hit, _, err := q.Cast(hook, start, to.Sub(from), filter)
		s.Check(err)
		rig.Want(s, "the cast's hit", hit, firstOf(q.CastAll(nil, hook, start, to.Sub(from), everything)))

		hit, ok, err := q.Ray(from, to, filter)
		s.Check(err)
		rig.Want(s, "the ray's hit", hit, firstOf(q.RayAll(nil, from, to, everything)))
		blocked, err := q.Blocked(from, to, filter)
		s.Check(err)
		rig.Want(s, "whether it is blocked", blocked, ok)
		if !ok {
			hit = physics.Hit{Point: to, Distance: to.Sub(from).Len(), Fraction: 1}
		}
		rays, wanted = append(rays, physics.Ray{From: from, To: to, Filter: filter}), append(wanted, hit)
	}
	got, err := q.Rays(nil, rays)
	s.Check(err)
	rig.Want(s, "whether the rays hit the same together", slices.Equal(got, wanted), true)
}

func foundAt(s *rig.Sim, x, y float64) []physics.Found {
	found, err := physics.QueriesOf(s).AtPoint(nil, geom.V(x, y), physics.Filter{Sensors: physics.WithSensors})
	s.Check(err)
	return found
}

func wantFound(s *rig.Sim, what string, found []physics.Found, colliders ...ecs.Entity) {
	s.T.Helper()
	var got []ecs.Entity
	for _, f := range found {
		got = append(got, f.Collider)
	}
	rig.Want(s, what, fmt.Sprint(got), fmt.Sprint(colliders))
}

func foundIn(hits []physics.Hit) (found []physics.Found) {
	for _, hit := range hits {
		found = append(found, physics.Found{Collider: hit.Collider, Body: hit.Body})
	}
	return found
}

func raysHitTheNearestFirst(s *rig.Sim) {
	far := s.Spawn(transform.At(9, 0.3), rig.Ball())
	near := s.Spawn(transform.At(5, 0), rig.UnitBox())
	twin := s.Spawn(transform.At(5, 0.25), rig.UnitBox())
	s.Spawn(transform.At(21, 0), rig.UnitBox())
	wanted := physics.Hit{Collider: near, Body: near, Point: geom.V(4.5, 0), Normal: geom.V(-1, 0), Distance: 4.5, Fraction: 0.225}
	rig.Want(s, "the first hit", rayAlongX(s), wanted)

	hits, err := physics.QueriesOf(s).RayAll([]physics.Hit{{Collider: far}}, geom.Vec2{}, geom.V(20, 0), physics.Filter{})
	s.Check(err)
	wantFound(s, "the hits, after the one that was there", foundIn(hits), far, near, twin, far)
	s.WantPoint("the point on the ball", hits[len(hits)-1].Point, 8.6, 0)
	s.WantPoint("the normal there", hits[len(hits)-1].Normal, -0.8, -0.6)
}

func rayFromInside(s *rig.Sim) {
	box := s.Spawn(transform.At(0, -0.4), rig.UnitBox())
	rig.Want(s, "the hit", rayAlongX(s), physics.Hit{Collider: box, Body: box, Normal: geom.V(0, 1), Inside: true})
}

func filtersChooseWhatIsSeen(s *rig.Sim) {
	sensor := s.Spawn(transform.At(2, 0), physics.Sensor(geom.Circle(0.5)))
	body := s.Spawn(transform.At(4, 0), physics.Dynamic(), rig.UnitBox())
	limb := s.Under(body, transform.At(2, 0), rig.UnitBox())
	ghost := s.Spawn(transform.At(8, 0), physics.Collider{Shape: geom.Box(1, 1), Layers: 4, Ignore: physics.AllLayers})
	for _, c := range []struct {
		filter physics.Filter
		seen   []ecs.Entity
	}{
		{physics.Filter{}, []ecs.Entity{body, limb, ghost}},
		{physics.Filter{Sensors: physics.WithSensors}, []ecs.Entity{sensor, body, limb, ghost}},
		{physics.Filter{Sensors: physics.OnlySensors}, []ecs.Entity{sensor}},
		{physics.Filter{Layers: 6}, []ecs.Entity{ghost}},
		{physics.Filter{Exclude: []ecs.Entity{body}}, []ecs.Entity{ghost}},
		{physics.Filter{Exclude: []ecs.Entity{limb, ghost}}, []ecs.Entity{body}},
	} {
		hits, err := physics.QueriesOf(s).RayAll(nil, geom.Vec2{}, geom.V(20, 0), c.filter)
		s.Check(err)
		wantFound(s, fmt.Sprintf("what a ray sees with %+v", c.filter), foundIn(hits), c.seen...)
		found, err := physics.QueriesOf(s).InRect(nil, geom.Rect{Max: geom.V(20, 1)}, c.filter)
		s.Check(err)
		wantFound(s, fmt.Sprintf("what a box sees with %+v", c.filter), found, c.seen...)
	}
}

func outerCentimetreCounts(s *rig.Sim) {
	box, queries := s.Spawn(transform.At(0, 0), physics.Dynamic(), rig.UnitBox()), physics.QueriesOf(s)
	// Creeping takes the box to every place within the slack that a broad phase gives it.
	for i := range 60 {
		center := geom.V(0.004, 0.004).Mul(float64(i))
		s.Locals.Edit(box).Position = center
		for _, side := range []geom.Vec2{{X: 1}, {Y: 1}, {X: -1}, {Y: -1}} {
			for _, reach := range []float64{0.499, 0.501} {
				p, inside := center.Add(side.Mul(reach)), reach < 0.5
				_, hit, err := queries.Ray(p.Add(side.Perp()), p.Sub(side.Perp()), physics.Filter{})
				s.Check(err)
				found, err := queries.InRect(nil, geom.RectAround(p.Add(side), geom.V(2, 2)), physics.Filter{})
				s.Check(err)
				got := [...]bool{hit, len(found) == 1, len(foundAt(s, p.X, p.Y)) == 1}
				rig.Want(s, fmt.Sprintf("whether a ray, a box and a point hit at %v", p), got, [...]bool{inside, inside, inside})
			}
		}
	}
}

func castsStopWhereShapesTouch(s *rig.Sim) {
	queries := physics.QueriesOf(s)
	corner, face := s.Spawn(transform.At(5, 0.8), rig.UnitBox()), s.Spawn(transform.At(9, 0), rig.UnitBox())
	hits, err := queries.CastAll(nil, geom.Circle(0.5), geom.Pose{}, geom.V(10, 0), physics.Filter{})
	s.Check(err)
	wantFound(s, "what a ball hits", foundIn(hits), corner, face)
	if len(hits) > 0 {
		s.WantNear("its way to the corner", hits[0].Distance, 4.1, rig.Exact)
		s.WantPoint("the corner", hits[0].Point, 4.5, 0.3)
	}
	hit, _, err := queries.Cast(geom.Box(1, 1), geom.Pose{Position: geom.V(9, 5), Rotation: math.Pi / 4}, geom.V(0, -10), physics.Filter{})
	s.Check(err)
	s.WantNear("the fall of a box on its corner", hit.Distance, 4.5-math.Sqrt(0.5), rig.Exact)
}

func concaveShapesKeepTheirHollow(s *rig.Sim) {
	queries := physics.QueriesOf(s)
	jaws := geom.Polygon(geom.V(0, -2), geom.V(4, -2), geom.V(4, 2), geom.V(0, 2), geom.V(0, 1), geom.V(3, 1), geom.V(3, -1), geom.V(0, -1))
	pebble := s.Spawn(transform.At(1, 0), rig.Ball())
	found, err := queries.InShape(nil, jaws, geom.Pose{}, physics.Filter{})
	s.Check(err)
	wantFound(s, "what open jaws touch", found)
	found, err = queries.InShape(nil, jaws, geom.Pose{Position: geom.V(-1.6, 0.6)}, physics.Filter{})
	s.Check(err)
	wantFound(s, "what two of their pieces touch", found, pebble)
	hit, _, err := queries.Cast(jaws, geom.Pose{}, geom.V(-5, 0), physics.Filter{})
	s.Check(err)
	s.WantNear("their way to the pebble", hit.Distance, 1.5, rig.Exact)

	s.Colliders.Edit(pebble).Shape = jaws
	wantRayEnd(s, "into the jaws", 4)
	wantFound(s, "what is between them", foundAt(s, 2, 0))
}

func chainIsHitOnce(s *rig.Sim) {
	zigzag := s.Spawn(physics.Solid(geom.Chain(geom.V(8, 1), geom.V(6, -1), geom.V(4, 1), geom.V(2, -1))))
	hits, err := physics.QueriesOf(s).RayAll(nil, geom.Vec2{}, geom.V(20, 0), physics.Filter{})
	s.Check(err)
	wantFound(s, "the hits", foundIn(hits), zigzag)
	wantRayEnd(s, "to the nearest link", 3)
}

func turnedAncestorMovesACollider(s *rig.Sim) {
	root := s.Spawn(transform.At(0, 0))
	ball := s.Under(s.Under(root, transform.At(0, 0)), transform.At(2, 0), physics.Static(), rig.Ball())
	s.Run(1)
	s.Locals.Edit(root).Rotation = math.Pi / 2
	wantFound(s, "what is at (0, 2)", foundAt(s, 0, 2), ball)
	wantFound(s, "what is at (2, 0)", foundAt(s, 2, 0))
}

func newSensorIsSeenAtItsScale(s *rig.Sim) {
	sensor := s.Spawn(transform.At(0, -100).Scaled(2, 2), physics.Sensor(geom.Circle(1)))
	wantFound(s, "what is at (1.5, -100)", foundAt(s, 1.5, -100), sensor)
	wantFound(s, "what is at the origin", foundAt(s, 0, 0))
}

func hitsNameTheNearestBody(s *rig.Sim) {
	p, q := s.Spawn(physics.Dynamic(), rig.UnitBox(), transform.At(0, 5)), s.Spawn(physics.Dynamic(), rig.UnitBox(), transform.At(0, -5))
	limb := s.Under(p, transform.At(5, -5), rig.UnitBox())
	rig.Want(s, "the owner", rayAlongX(s).Body, p)
	node := s.Under(q, transform.At(0, 10))
	s.Adopt(limb, node)
	rig.Want(s, "the owner after the move", rayAlongX(s).Body, q)
	rig.Want(s, "the masses", [2]float64{s.Mass(p).Total, s.Mass(q).Total}, [2]float64{1, 2})
	s.Bodies.Add(node, physics.Dynamic())
	hit := rayAlongX(s)
	rig.Want(s, "the collider and the body in between", [2]ecs.Entity{hit.Collider, hit.Body}, [2]ecs.Entity{limb, node})
}

func destroyedWallIsMissed(s *rig.Sim) {
	wall := s.Spawn(transform.At(5, 0), physics.Static(), rig.UnitBox())
	s.Run(1)
	s.Destroy(wall)
	s.Frame(0)
	wantRayEnd(s, "with the wall gone", 0)
	s.Run(1)
	s.WantHeld(0, 0)
}

func disabledWallIsMissed(s *rig.Sim) {
	wall := s.Spawn(transform.At(5, 0), physics.Static(), rig.UnitBox())
	for steps, enable := range []func(ecs.Entity, bool) bool{s.Bodies.SetEnabled, s.Colliders.SetEnabled, s.SetActive} {
		s.Locals.Edit(wall).Position.X = 5
		enable(wall, false)
		wantRayEnd(s, "while disabled", 0)
		enable(wall, true)
		wantRayEnd(s, "once enabled", 4.5)
		enable(wall, false)
		s.Run(steps)
		s.Locals.Edit(wall).Position.X = 8
		enable(wall, true)
		wantRayEnd(s, "once moved and enabled", 7.5)
	}
}

func editsAreSeenWithoutAStep(s *rig.Sim) {
	for _, body := range []physics.Body{physics.Static(), physics.Dynamic()} {
		box := s.Spawn(transform.At(5, 0), body, rig.UnitBox())
		s.Run(1)
		s.PausedFrame()
		s.Locals.Edit(box).Position.X = 10
		wantRayEnd(s, fmt.Sprintf("to a %v box just moved", body.Type), 9.5)
		s.Destroy(box)
	}
}

func kinematicBodyIsSeenWhereItIs(s *rig.Sim) {
	door := s.Spawn(transform.At(5, 0), physics.Kinematic(), rig.UnitBox())
	s.Run(1)
	s.Locals.Edit(door).Position.X = 6
	wantRayEnd(s, "before the frame", 4.5)
	x := 4.5
	s.Fixed = func() {
		wantRayEnd(s, "between steps", x)
		x += 0.25
	}
	s.Frame(4)
	wantRayEnd(s, "after the frame", 5.5)
}

func parallelReadersSeeTheLastPush(s *rig.Sim) {
	const readers = 8
	for i := range 20 {
		s.Spawn(transform.At(5, float64(2*i)), physics.Dynamic(), rig.UnitBox())
	}
	s.Run(1)
	s.Spawn(transform.At(2, 0), physics.Solid(geom.Box(1, 100)))
	queries, rows := physics.QueriesOf(s), ecs.NewQuery(s)
	ecs.With[physics.Body](rows)
	var right [readers]int
	read := func(reader int) {
		for e := range rows.Entities() {
			y := s.Locals.MustGet(e).Position.Y
			if hit, _, err := queries.Ray(geom.V(0, y), geom.V(9, y), physics.Filter{}); err == nil && hit.Collider == e {
				right[reader]++
			}
			if reader%2 == 1 && right[reader] == 10 {
				break
			}
		}
	}
	s.Concurrently(readers, func() {
		var group sync.WaitGroup
		for reader := range readers {
			group.Go(func() { read(reader) })
		}
		group.Wait()
	})
	rig.Want(s, "each reader's right answers", right, [readers]int{20, 10, 20, 10, 20, 10, 20, 10})
	wantRayEnd(s, "from serial code", 1.5)
	s.Spawn(transform.At(1, 0), rig.UnitBox())
	wantRayEnd(s, "after a spawn", 0.5)
}

func handleOutlivesItsBridge(s *rig.Sim) {
	wall, queries := s.Spawn(transform.At(5, 0), rig.UnitBox()), physics.QueriesOf(s)
	wantRayEnd(s, "before the swap", 4.5)
	s.Reconnect()
	s.Concurrently(1, func() {
		hit, _, err := queries.Ray(geom.Vec2{}, geom.V(9, 0), physics.Filter{})
		s.Check(err)
		rig.Want(s, "what parallel code hits just after the swap", hit.Collider, wall)
	})
}

func askingChangesNoResult(s *rig.Sim) {
	play := func(s *rig.Sim, ask func()) (state []string) {
		s.Floor()
		s.Backend.Logging = true
		lift, forces := s.Spawn(transform.At(0, 0.5), physics.Kinematic(), rig.UnitBox()), physics.ForcesOf(s)
		var boxes []ecs.Entity
		s.Fixed = ask
		for frame := range 90 {
			if frame%3 == 0 {
				boxes = append(boxes, s.Spawn(transform.At(math.Sin(float64(frame))*3, 4), physics.Dynamic(), rig.UnitBox()))
				ask()
			}
			s.Locals.Edit(lift).Position.X += 0.02
			ask()
			forces.Impulse(boxes[0], geom.V(0.1, 0))
			ask()
			s.Velocities.Edit(boxes[0]).Linear.X = 0.5
			ask()
			if frame%9 == 6 { // in a frame with a spawn
				s.Destroy(boxes[frame/9+1])
				ask()
			}
			s.Frame(frame % 3)
			ask()
		}
		for _, e := range boxes {
			state = append(state, fmt.Sprint(s.Locals.Get(e)))
		}
		return append(s.Backend.Log, state...)
	}
	s.WantSame("the batches and boxes with and without queries", play(s, func() { foundAt(s, 0, 0) }), play(s.Twin(), func() {}))
}

func teleportTakenBack(s *rig.Sim) {
	box, _ := s.SleeperOnFloor()
	at := s.Locals.MustGet(box)
	sent := s.SentBy(func() {
		s.Locals.Set(box, transform.At(9, 9).Scaled(2, 2))
		rig.Want(s, "what is at the new place", s.OwnerAt(9.9, 9), box)
		rig.Want(s, "what is at the old one", s.OwnerAt(5, 0.5), ecs.Entity{})
		s.Locals.Set(box, at)
		s.Run(1)
	})
	rig.Want(s, "the records sent", sent, 0)
	rig.Want(s, "Asleep", s.Bodies.MustGet(box).Asleep, true)
	rig.Want(s, "the mass", s.Mass(box).Total, 1)
}

func massAndIDAfterAQuery(s *rig.Sim) {
	crate := s.Under(s.Spawn(transform.At(4, 0)), transform.At(1, 0), physics.Dynamic(), physics.Solid(geom.Box(2, 1)))
	rig.Want(s, "the id before a query", s.Bridge.BodyID(crate), 0)
	wantRayEnd(s, "to a new crate", 4)
	rig.Want(s, "its mass", s.Mass(crate).Total, 2)
	s.WantHeld(0, 0)
	s.WantPoint("where the body of its id is", s.Held(crate).Pose.Position, 5, 0)
	rig.Want(s, "the records that the next step sends again", s.SentBy(func() { s.Run(1) }), 0)
	s.Destroy(crate)
	s.Spawn(transform.At(0, 9), physics.Dynamic())
	wantRayEnd(s, "with the crate gone", 0)
	rig.Want(s, "its id", s.Bridge.BodyID(crate), 0)
}
