package physics_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// wayAlongX returns how far a ray from the origin gets, or 0 if it hits nothing.
func wayAlongX(s *rig.Sim) float64 {
	hit, _, err := physics.QueriesOf(s).Ray(geom.Vec2{}, geom.V(100, 0), physics.Filter{})
	s.Check(err)
	return hit.Distance
}

func TestBadQueriesNameTheField(t *testing.T) {
	s := onBox2D(t)
	q, all, nan, one, box := physics.QueriesOf(s), physics.Filter{}, geom.V(math.NaN(), 0), geom.V(1, 1), geom.Box(1, 1)
	bowTie := geom.Polygon(geom.V(0, 0), one, geom.V(1, 0), geom.V(0, 1))
	hero := s.Spawn(ecs.Name("hero"))
	move := func(m physics.Mover, dt float64) error { return second(q.Move(&m, hero, one, dt)) }
	for text, err := range map[string]error{
		"from is {NaN":            second(q.RayAll(nil, nan, one, all)),
		"to is {+Inf":             second(q.RayAll(nil, one, geom.V(math.Inf(1), 0), all)),
		"the ray has no length":   second(q.RayAll(nil, one, one, all)),
		"sweep is {0 0}":          second(q.CastAll(nil, box, geom.Pose{}, geom.Vec2{}, all)),
		"from.Rotation is NaN":    second(q.CastAll(nil, box, geom.Pose{Rotation: nan.X}, one, all)),
		"shape is polygon":        second(q.CastAll(nil, bowTie, geom.Pose{}, one, all)),
		"it must be set":          second(q.InShape(nil, geom.Shape{}, geom.Pose{}, all)),
		"at.Position is {NaN":     second(q.InShape(nil, box, geom.Pose{Position: nan}, all)),
		"point is {NaN":           second(q.AtPoint(nil, nan, all)),
		"Filter.Sensors is":       second(q.AtPoint(nil, one, physics.Filter{Sensors: 7})),
		"box.Max is {0 0}":        second(q.InRect(nil, geom.Rect{Min: one}, all)),
		`"hero": Mover.Shape is`:  move(physics.Mover{}, 0.1),
		"it must be convex":       move(physics.Mover{Shape: geom.Loop(geom.Vec2{}, one, geom.V(1, 0))}, 0.1),
		"Mover.Velocity is {NaN":  move(physics.Mover{Shape: box, Velocity: nan}, 0.1),
		"Mover.Up is {NaN":        move(physics.Mover{Shape: box, Up: nan}, 0.1),
		"Mover.MaxSlope is 45":    move(physics.Mover{Shape: box, MaxSlope: 45}, 0.1),
		"Mover.StepHeight is -1;": move(physics.Mover{Shape: box, StepHeight: -1}, 0.1),
		"dt is -1":                move(physics.Mover{Shape: box}, -1),
	} {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got the error %v, want one with %q", err, text)
		}
	}
}

func second[T any](_ T, err error) error { return err }

func TestQueriesWaitForABridge(t *testing.T) {
	w := ecs.NewWorld()
	q := physics.QueriesOf(w)
	w.Spawn(rig.UnitBox())
	_, before := q.AtPoint(nil, geom.Vec2{}, physics.Filter{})
	frame, err := sync.New(w, sync.Config{Physics: box2d.New()})
	if err != nil {
		t.Fatal(err)
	}
	found, err := q.AtPoint(nil, geom.Vec2{}, physics.Filter{})
	if err = errors.Join(err, frame.Close()); err != nil || len(found) != 1 {
		t.Errorf("with a bridge got %v, %v, want the box", found, err)
	}
	if _, after := q.AtPoint(nil, geom.Vec2{}, physics.Filter{}); before == nil || after == nil {
		t.Errorf("without a bridge got the errors %v and %v", before, after)
	}
}

func TestQueriesSeeEditsFromLoopsHandlersAndHooks(t *testing.T) {
	s := onBox2D(t)
	wall := s.Spawn(transform.At(5, 0), rig.UnitBox())
	rows := ecs.NewQuery(s)
	locals := ecs.Write[transform.Transform](rows)
	for batch := range rows.Batches() {
		kept := locals.Of(batch)
		for _, x := range []float64{6, 7} {
			kept[0].Position.X = x
			s.WantNear("the way in a loop", wayAlongX(s), x-0.5, rig.Exact)
		}
	}

	var ways []float64
	ecs.Subscribe(s.World, func(_ ecs.Entity, x float64) {
		s.Locals.Edit(wall).Position.X = x
		ways = append(ways, wayAlongX(s))
	})
	ecs.SenderOf[float64](s).Send(8)
	s.Deliver()
	hook := func(ecs.Entity) { ways = append(ways, wayAlongX(s)) }
	ecs.TypeOf[physics.Collider](s.World).OnAdded(hook)
	ecs.TypeOf[physics.Collider](s.World).OnRemoved(hook)
	crate := s.Spawn(transform.At(3, 0), physics.Dynamic(), rig.UnitBox())
	s.Destroy(crate)
	if len(ways) != 3 || math.Abs(ways[0]-7.5)+math.Abs(ways[1]-2.5)+math.Abs(ways[2]-7.5) > rig.Exact {
		t.Errorf("a handler and two hooks got %v, want [7.5 2.5 7.5]", ways)
	}
	s.Run(1)
	s.WantHeld(1, 1)
}

func TestWritesAfterAQueryAreNotLost(t *testing.T) {
	s := onBox2D(t)
	var sprites, boxes []ecs.Entity
	for i := range 100 {
		sprites = append(sprites, s.Spawn(transform.At(0, 0)))
		boxes = append(boxes, s.Spawn(transform.At(0, float64(2*i+2)), physics.Dynamic(), rig.UnitBox()))
	}
	s.Run(1)
	rows := ecs.NewQuery(s)
	locals, velocities := ecs.Write[transform.Transform](rows), ecs.Write[physics.Velocity](rows.Optional())
	edit := func() {
		for batch := range rows.Batches() {
			placed, moving := locals.Of(batch), velocities.Of(batch)
			for i := range placed {
				wayAlongX(s)
				placed[i].Position.X++
				if moving != nil {
					moving[i].Angular++
				}
			}
		}
	}
	edit()
	s.Frame(0)
	for _, e := range sprites {
		s.WantPoint("a sprite after a frame with no step", s.Position(e), 1, 0)
	}
	edit()
	s.PausedFrame()
	for i, e := range boxes {
		s.WantPoint("a box in the backend", s.Held(e).Pose.Position, 2, float64(2*i+2))
		rig.Want(s, "its spin", s.Held(e).Velocity.Angular, 2)
	}
}

// rubble returns a world of walls around overlapping boxes, balls and lines.
func rubble(t rig.Reporter, random *rand.Rand) *rig.Sim {
	s := onBox2D(t)
	s.Spawn(physics.Solid(geom.Loop(geom.V(-10, -5), geom.V(10, -5), geom.V(10, 9), geom.V(-10, 9))))
	shapes := []geom.Shape{geom.Box(2, 0.5), geom.Circle(0.6), geom.Capsule(2, 0.4), geom.Segment(geom.Vec2{}, geom.V(2, 0))}
	for i := range 30 {
		s.Spawn(transform.At(random.Float64()*20-10, random.Float64()*6-6).Turned(float64(i%3)*random.Float64()), physics.Solid(shapes[i%4]))
	}
	s.Run(1)
	return s
}

func TestMoverNeverEntersWhatItMeets(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 1))
		s := rubble(t, random)
		q, at := physics.QueriesOf(s), geom.V(0, 5)
		m := physics.Mover{Shape: []geom.Shape{geom.Box(0.6, 1.5), geom.Capsule(0.6, 1.5), geom.Circle(0.4)}[seed%3], StepHeight: float64(seed%2) * 0.3}
		speed := 0.0
		for step := range 1000 {
			if step%40 == 0 {
				speed = random.Float64()*20 - 10
			}
			if m.Velocity = geom.V(speed, m.Velocity.Y-0.4); m.OnGround() && random.IntN(30) == 0 {
				m.Velocity.Y = 12
			}
			way := m.Velocity.Len() / 60
			to, err := q.Move(&m, ecs.Entity{}, at, 1.0/60)
			s.Check(err)
			found, err := q.InShape(nil, m.Shape, geom.Pose{Position: to}, physics.Filter{})
			s.Check(err)
			if len(found) > 0 || m.Stuck() || math.Abs(to.X-at.X) > way+0.01 {
				t.Fatalf("seed %d, step %d: went from %v to %v, into %v; stuck: %v", seed, step, at, to, found, m.Stuck())
			}
			at = to
		}
	}
}

// everyQuery returns a function that asks one of each kind, in a world where all find something.
func everyQuery(s *rig.Sim) func() int {
	q, down, self := physics.QueriesOf(s), geom.V(0, -20), s.Spawn()
	hook := geom.Polygon(geom.V(0, 0), geom.V(9, 0), geom.V(9, 9), geom.V(8, 1))
	hits, found := make([]physics.Hit, 0, 99), make([]physics.Found, 0, 99)
	m, at := physics.Mover{Shape: geom.Capsule(0.6, 2), StepHeight: 0.3}, geom.V(0, 3)
	return func() int {
		filter := physics.Filter{Exclude: []ecs.Entity{self}}
		_, _, _ = q.Ray(geom.V(0, 5), down, filter)
		_, _ = q.Blocked(geom.V(0, 5), down, filter)
		hits, _ = q.Rays(hits[:0], []physics.Ray{{To: down, Filter: filter}})
		_, _, _ = q.Cast(hook, geom.Pose{}, down, filter)
		hits, _ = q.RayAll(hits[:0], geom.V(0, 5), down, filter)
		hits, _ = q.CastAll(hits, hook, geom.Pose{}, down, filter)
		found, _ = q.AtPoint(found[:0], geom.V(0, -5), filter)
		found, _ = q.InRect(found, geom.Rect{Min: down}, filter)
		found, _ = q.InShape(found, hook, geom.Pose{Position: geom.V(0, -5)}, filter)
		m.Velocity = geom.V(1, -5)
		at, _ = q.Move(&m, self, at, 1.0/60)
		return min(len(hits), len(found))
	}
}

func TestQueriesAllocateAndSendNothing(t *testing.T) {
	s := rubble(t, rand.New(rand.NewPCG(1, 1)))
	ask := everyQuery(s)
	s.WantAbove("the answers", float64(ask()), 2)
	sent := s.SentBy(func() { rig.Want(s, "the allocations", testing.AllocsPerRun(200, func() { ask() }), 0) })
	rig.Want(s, "the records sent", sent, 0)
}

func BenchmarkRay(b *testing.B) {
	s := rubble(b, rand.New(rand.NewPCG(1, 1)))
	q := physics.QueriesOf(s)
	cast := func(b *testing.B) {
		for b.Loop() {
			_, _, _ = q.Ray(geom.V(0, 5), geom.V(1, -20), physics.Filter{})
		}
	}
	b.Run("serial", cast)
	b.Run("parallel", func(b *testing.B) { s.Concurrently(1, func() { cast(b) }) })
}

func TestRaysTakeLinesOfNoLengthAndNameABadOne(t *testing.T) {
	s := onBox2D(t)
	box, q := s.Spawn(rig.UnitBox()), physics.QueriesOf(s)
	rays := []physics.Ray{{}, {From: geom.V(3, 0), To: geom.V(3, 0)}}
	for range 2 { // pending, and then pushed
		hits, err := q.Rays(nil, rays)
		s.Check(err)
		rig.Want(s, "what a point in the box hits", hits[0].Collider, box)
		rig.Want(s, "what a point beside it hits", hits[1], physics.Hit{Point: geom.V(3, 0), Fraction: 1})
		s.Run(1)
	}
	hits, err := q.Rays(nil, append(rays, physics.Ray{To: geom.V(math.NaN(), 0)}))
	if hits != nil || err == nil || !strings.Contains(err.Error(), "ray 2") {
		t.Errorf("a ray to NaN gives %v, %v; want no hits, and an error that names it", hits, err)
	}
}
