package physics

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
)

const (
	exact   = 1e-4
	resting = 0.02
)

type factory func() driver.Backend

// backends lists those that every behaviour is tested on.
func backends() []factory {
	return []factory{func() driver.Backend { return box2d.New() }}
}

// onEachBackend runs test with a new world, without gravity, on each backend.
func onEachBackend(t *testing.T, test func(s *sim)) {
	t.Helper()
	eachFactory(t, func(t *testing.T, create factory) { test(newSim(t, create())) })
}

func eachFactory(t *testing.T, test func(*testing.T, factory)) {
	t.Helper()
	for _, create := range backends() {
		probe := create()
		t.Run(probe.Info().Name, func(t *testing.T) { test(t, create) })
		if err := probe.Close(); err != nil {
			t.Error(err)
		}
	}
}

// recorder keeps what passes through a backend, and can make it misbehave.
type recorder struct {
	driver.Backend
	log     []string // one entry for each batch, while logging
	logging bool
	sent    int
	resets  int
	lacks   driver.Capability

	afterApply func(*driver.Batch) error
	afterStep  func(*driver.Results) error
}

func (r *recorder) Info() driver.Info {
	info := r.Backend.Info()
	info.Capabilities &^= r.lacks
	return info
}

func (r *recorder) Apply(batch *driver.Batch, out *driver.Results) error {
	r.sent += batch.Len()
	if r.logging {
		r.log = append(r.log, fmt.Sprintf("%+v", *batch))
	}
	if err := r.Backend.Apply(batch, out); err != nil || r.afterApply == nil {
		return err
	}
	return r.afterApply(batch)
}

func (r *recorder) Step(dt float64, out *driver.Results) error {
	if err := r.Backend.Step(dt, out); err != nil || r.afterStep == nil {
		return err
	}
	return r.afterStep(out)
}

func (r *recorder) Reset() error {
	r.resets++
	return r.Backend.Reset()
}

// reporter is what a sim needs of a test, a benchmark or a property.
type reporter interface {
	Helper()
	Cleanup(func())
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// sim is a world with a small frame loop. Any error that the world reports and the
// test does not take fails the test.
type sim struct {
	*ecs.World
	t        reporter
	bridge   *Bridge
	backend  *recorder
	settings *Settings
	reported []error
	// Rows that the last frame visited.
	propagated, pushed, written int

	bodies     ecs.Store[Body]
	colliders  ecs.Store[Collider]
	velocities ecs.Store[Velocity]
	locals     ecs.Store[transform.Transform]
}

func newSim(t reporter, backend driver.Backend) *sim {
	w := ecs.NewWorld()
	s := &sim{
		World: w, t: t, settings: SettingsOf(w),
		bodies: ecs.Component[Body](w), colliders: ecs.Component[Collider](w),
		velocities: ecs.Component[Velocity](w), locals: ecs.Component[transform.Transform](w),
	}
	s.settings.Gravity = geom.Vec2{}
	s.backend = &recorder{Backend: backend}
	s.bridge = New(w, s.backend)
	w.OnError(func(err error) { s.reported = append(s.reported, err) })
	t.Cleanup(func() {
		if err := errors.Join(append(s.reported, s.bridge.Close())...); err != nil {
			t.Errorf("unexpected errors: %v", err)
		}
	})
	return s
}

func (s *sim) setFull(full bool) {
	s.bridge.SetFull(full)
	transform.PropagatorOf(s.World).SetFull(full)
}

func (s *sim) must(counts Counts, err error) Counts {
	if err != nil {
		s.t.Fatalf("a pass failed: %v", err)
	}
	return counts
}

func (s *sim) propagate() { s.propagated += transform.PropagatorOf(s.World).Run() }

func (s *sim) push(steps int) {
	s.propagate()
	s.pushed += s.bridge.Push(steps).Visited
	s.must(s.bridge.Apply())
}

// frame runs a frame of so many steps, which may be none.
func (s *sim) frame(steps int) {
	s.propagated, s.pushed, s.written = 0, 0, 0
	for left := steps; left > 0; left-- {
		s.push(left)
		s.must(s.bridge.Step(s.settings.Step()))
		s.written += s.must(s.bridge.WriteBack()).Visited
		s.bridge.Events()
		s.Deliver()
	}
	s.propagate()
}

func (s *sim) pausedFrame() {
	s.push(0)
	s.propagate()
	s.Deliver()
}

// run runs frames of one step each.
func (s *sim) run(frames int) {
	for range frames {
		s.frame(1)
	}
}

// sentBy returns how many records reach the backend during f.
func (s *sim) sentBy(f func()) int {
	before := s.backend.sent
	f()
	return s.backend.sent - before
}

func (s *sim) under(parent ecs.Entity, components ...any) ecs.Entity {
	e := s.Spawn(components...)
	s.adopt(e, parent)
	return e
}

func (s *sim) adopt(child, parent ecs.Entity) {
	s.t.Helper()
	if err := s.SetParent(child, parent); err != nil {
		s.t.Fatalf("%v", err)
	}
}

func unitBox() Collider { return Solid(geom.Box(1, 1)) }

func moving(x, y float64) Velocity { return Velocity{Linear: geom.V(x, y)} }

// sleeperOnFloor turns gravity on, and returns a box asleep on a floor whose top is at y = 0.
func (s *sim) sleeperOnFloor() (box, floor ecs.Entity) {
	s.t.Helper()
	s.settings.Gravity = geom.V(0, -10)
	floor = s.Spawn(transform.At(0, -0.5), Static(), Solid(geom.Box(40, 1)))
	box = s.Spawn(transform.At(5, 0.5), Dynamic(), unitBox())
	s.run(90)
	if !s.bodies.MustGet(box).Asleep {
		s.t.Fatalf("the box is still awake")
	}
	return box, floor
}

func (s *sim) position(e ecs.Entity) geom.Vec2 {
	return ecs.Read[transform.World](s.World).MustGet(e).Origin
}

func (s *sim) mass(e ecs.Entity) Mass { return ecs.Read[Mass](s.World).MustGet(e) }

func (s *sim) drawnAt(e ecs.Entity, alpha float64) geom.Vec2 {
	ecs.WriteResource[schedule.Time](s.World).Alpha = alpha
	return transform.NewDrawn(s.World).Of(e).Origin
}

func (s *sim) snapshot() *driver.Snapshot {
	var held driver.Snapshot
	s.must(Counts{}, s.backend.Inspect(&held))
	return &held
}

// held returns e's body as the backend has it.
func (s *sim) held(e ecs.Entity) driver.Body {
	s.t.Helper()
	bodies := s.snapshot().Bodies
	i := slices.IndexFunc(bodies, func(b driver.Body) bool { return b.ID == s.bridge.BodyID(e) })
	if i < 0 {
		s.t.Fatalf("the backend holds no body for %v", e)
	}
	return bodies[i]
}

// ownerAt returns the owner of a shape whose bounds cover a point, or the zero Entity.
func (s *sim) ownerAt(x, y float64) ecs.Entity {
	s.must(Counts{}, s.bridge.flush())
	point := geom.V(x, y)
	var found driver.Candidates
	s.must(Counts{}, s.backend.Query([]driver.Probe{{Bounds: geom.Rect{Min: point, Max: point}}}, &found))
	for _, id := range found.Of(0) {
		if shape := s.bridge.shape(id); shape.Geometry.Bounds(shape.pose.Affine()).Contains(point) {
			return shape.owner
		}
	}
	return ecs.Entity{}
}

func (s *sim) takeReports() []error {
	s.Deliver()
	reported := s.reported
	s.reported = nil
	return reported
}

// wantFault takes the reports, which must be one about e's field, such as "Body.Mass".
func (s *sim) wantFault(e ecs.Entity, field string) {
	s.t.Helper()
	reported := s.takeReports()
	var fault *ecs.FieldError
	if len(reported) != 1 || !errors.As(reported[0], &fault) || fault.Entity != e || fault.Component+"."+fault.Field != field {
		s.t.Errorf("got the reports %q, want one about %s of %v", reported, field, e)
	}
}

func (s *sim) wantHeld(bodies, shapes int) {
	s.t.Helper()
	if held := s.snapshot(); len(held.Bodies) != bodies || len(held.Shapes) != shapes {
		s.t.Errorf("the backend holds %d bodies and %d shapes, want %d and %d", len(held.Bodies), len(held.Shapes), bodies, shapes)
	}
}

func (s *sim) wantNear(what string, got, want, tolerance float64) {
	s.t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		s.t.Errorf("%s is %v, want %v within %v", what, got, want, tolerance)
	}
}

func (s *sim) wantPoint(what string, got geom.Vec2, x, y float64) {
	s.t.Helper()
	if !(got.Sub(geom.V(x, y)).Len() <= exact) {
		s.t.Errorf("%s is %v, want {%v %v}", what, got, x, y)
	}
}

func want[T comparable](s *sim, what string, got, wanted T) {
	s.t.Helper()
	if got != wanted {
		s.t.Errorf("%s is %v, want %v", what, got, wanted)
	}
}
