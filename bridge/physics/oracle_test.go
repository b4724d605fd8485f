package physics

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// state spells out every bit that physics writes to the entities.
func (s *sim) state(entities []ecs.Entity) []string {
	var lines []string
	for _, e := range entities {
		local, _ := s.locals.Get(e)
		body, _ := s.bodies.Get(e)
		velocity, _ := s.velocities.Get(e)
		mass, _ := ecs.Read[Mass](s.World).Get(e)
		motion, _ := ecs.Read[transform.Motion](s.World).Get(e)
		lines = append(lines, fmt.Sprint(e, local, body, velocity, mass, motion))
	}
	return lines
}

func wantSame(t *testing.T, what string, got, wanted []string) {
	t.Helper()
	for i := range min(len(got), len(wanted)) {
		if got[i] != wanted[i] {
			t.Fatalf("%s: entry %d is\n%s\nwant\n%s", what, i, got[i], wanted[i])
		}
	}
	if len(got) != len(wanted) {
		t.Fatalf("%s: %d entries, want %d", what, len(got), len(wanted))
	}
}

func TestResultIgnoresModeArchetypesAndPacing(t *testing.T) {
	eachFactory(t, func(t *testing.T, create factory) {
		drop := func(full, named bool, pace int) []string {
			s := newSim(t, create())
			s.setFull(full)
			s.settings.Gravity = geom.V(0, -10)
			s.Spawn(Solid(geom.Box(100, 1)))
			var boxes []ecs.Entity
			for i := range 100 {
				at := transform.At(float64(i%20)*2-20+0.1*float64(i/20), 2+1.5*float64(i/20))
				boxes = append(boxes, s.Spawn(at.Turned(float64(i)), Dynamic(), unitBox()))
				if named && i%3 == 0 {
					ecs.Component[ecs.Name](s.World).Add(boxes[i], "third")
				}
			}
			for range 600 / pace {
				s.frame(pace)
			}
			return s.state(boxes)
		}
		plain := drop(false, false, 1)
		wantSame(t, "full mode", drop(true, false, 1), plain)
		wantSame(t, "other archetypes, three steps a frame", drop(false, true, 3), plain)
	})
}

// fuzzer edits a world at random. Equal seeds give equal edits.
type fuzzer struct {
	*sim
	random   *rand.Rand
	entities []ecs.Entity
}

func pick[T any](f *fuzzer, choices ...T) T { return choices[f.random.IntN(len(choices))] }

func (f *fuzzer) number() float64 { return 8*f.random.Float64() - 4 }

func (f *fuzzer) place() transform.Transform {
	return transform.At(f.number(), f.number()).Turned(pick(f, 0, f.number())).Scaled(pick(f, 1., 1, 1, 1, 1, 2, -1, 0), 1)
}

func (f *fuzzer) body() Body {
	return Body{
		Type: pick(f, DynamicBody, DynamicBody, KinematicBody, StaticBody), Mass: pick(f, 0., 0, 0, 0, 5, -1),
		Asleep: pick(f, false, false, true), Teleport: pick(f, false, false, true), FixedRotation: pick(f, false, false, true),
	}
}

func (f *fuzzer) collider() Collider {
	corner := geom.Polygon(geom.V(0, 0), geom.V(2, 0), geom.V(2, 1), geom.V(1, 1), geom.V(1, 2), geom.V(0, 2))
	chain := geom.Chain(geom.V(-2, 0), geom.V(0, -1), geom.V(2, 0))
	return Collider{
		Shape:   pick(f, geom.Box(1, 2), geom.Circle(0.5), geom.Capsule(1, 2), corner, chain, geom.Shape{}),
		Density: pick(f, 1., 2, 0), Friction: pick(f, 0.5, 0.5, 0.5, 0, math.NaN()), Sensor: pick(f, false, false, true),
	}
}

func (f *fuzzer) edit() {
	if len(f.entities) < 12 {
		parts := [][]any{{}, {f.place()}, {f.place(), f.collider()}, {f.place(), f.body()}, {f.place(), f.body(), f.collider()}}
		f.entities = append(f.entities, f.Spawn(pick(f, parts...)...))
	}
	e, other, on := pick(f, f.entities...), pick(f, f.entities...), pick(f, true, true, false)
	reparent := func() { _ = f.SetParent(e, other) } // a cycle is refused alike in both worlds
	pick(f,
		func() { f.locals.Set(e, f.place()) },
		func() { f.locals.Set(e, f.place()) },
		func() { f.bodies.Set(e, f.body()) },
		func() { f.colliders.Set(e, f.collider()) },
		func() { f.velocities.Set(e, Velocity{geom.V(f.number(), f.number()), f.number()}) },
		func() { ecs.Component[GravityScale](f.World).Set(e, GravityScale{f.number()}) },
		func() { f.bodies.SetEnabled(e, on) },
		func() { f.colliders.SetEnabled(e, on) },
		func() { f.SetActive(e, on) },
		func() { f.bodies.Remove(e) },
		func() { pick(f, f.colliders.Remove, f.velocities.Remove, f.locals.Remove, f.Destroy)(e) },
		func() { f.adopt(e, ecs.Entity{}) },
		func() { f.must(Counts{}, f.bridge.flush()) },
		reparent, reparent,
	)()
	f.entities = slices.DeleteFunc(f.entities, func(e ecs.Entity) bool { return !f.Alive(e) })
}

func (f *fuzzer) randomFrame() {
	for range f.random.IntN(4) {
		f.edit()
	}
	if steps := f.random.IntN(5) - 1; steps < 0 {
		f.pausedFrame()
	} else {
		f.frame(steps)
	}
}

func TestRandomEditsMatchFullModeAndAFreshBridge(t *testing.T) {
	eachFactory(t, func(t *testing.T, create factory) {
		for seed := range uint64(20) {
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { fuzz(t, create, seed) })
		}
	})
}

func fuzz(t *testing.T, create factory, seed uint64) {
	t.Helper()
	var worlds [2]*fuzzer
	for i := range worlds {
		worlds[i] = &fuzzer{sim: newSim(t, create()), random: rand.New(rand.NewPCG(seed, 1))}
		worlds[i].settings.Gravity, worlds[i].backend.logging = geom.V(0, -3), true
	}
	dirty, oracle := worlds[0], worlds[1]
	for frame := range 100 {
		oracle.setFull(frame%20 < 17)
		var reports [2][]string
		for i, f := range worlds {
			f.backend.log = nil
			f.randomFrame()
			for _, err := range f.takeReports() {
				reports[i] = append(reports[i], err.Error())
			}
		}
		wantSame(t, "the batches", dirty.backend.log, oracle.backend.log)
		wantSame(t, "the components", dirty.state(dirty.entities), oracle.state(oracle.entities))
		wantSame(t, "the reports", reports[0], reports[1])
		want(dirty.sim, "the rebuilds", dirty.backend.resets, 0)
	}

	dirty.pausedFrame()
	kept := dirty.describeBackend()
	dirty.must(Counts{}, dirty.bridge.Close())
	dirty.backend = &recorder{Backend: create()}
	dirty.bridge = New(dirty.World, dirty.backend)
	dirty.pausedFrame()
	dirty.takeReports()
	wantSame(t, "what the backend held", kept, dirty.describeBackend())
}

// describeBackend says what the backend holds in terms of entities, not ids.
func (f *fuzzer) describeBackend() []string {
	held := f.snapshot()
	lines := []string{fmt.Sprint(len(held.Bodies), " bodies")}
	for _, e := range f.entities {
		if f.bridge.BodyID(e) == 0 {
			continue
		}
		body := f.held(e)
		f.wantNear("the gap between a body and its entity", body.Pose.Position.Sub(f.position(e)).Len(), 0, 1e-9)
		lines = append(lines, fmt.Sprint(e, body.Type, body.FixedRotation, body.GravityScale))
		// A body that turned under an uneven scale has kept an older shape.
		if body.Type == driver.Dynamic && f.Parent(e).IsZero() {
			lines = append(lines, fmt.Sprintf("%v weighs %.6f", e, body.Mass.Mass))
		}
	}
	for _, shape := range held.Shapes {
		known := f.bridge.shape(shape.ID)
		want(f.sim, "a shape in the backend", shape, *known.Shape)
		lines = append(lines, fmt.Sprint(known.collider, " on ", known.owner, shape.Sensor, shape.Material))
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}
