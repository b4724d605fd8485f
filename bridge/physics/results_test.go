package physics_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// misreporter spoils one result of each call for which it has a function.
type misreporter struct {
	driver.Backend
	applied, stepped func(*driver.Results)
	query            func([]driver.Probe, *driver.Candidates)
}

func (m *misreporter) Apply(batch *driver.Batch, out *driver.Results) error {
	defer spoilOnce(&m.applied, out)
	return m.Backend.Apply(batch, out)
}

func (m *misreporter) Step(dt float64, out *driver.Results) error {
	defer spoilOnce(&m.stepped, out)
	return m.Backend.Step(dt, out)
}

func spoilOnce(spoil *func(*driver.Results), out *driver.Results) {
	if f := *spoil; f != nil {
		*spoil = nil
		f(out)
	}
}

func (m *misreporter) Query(probes []driver.Probe, out *driver.Candidates) error {
	if answer := m.query; answer != nil {
		m.query = nil
		answer(probes, out)
		return nil
	}
	return m.Backend.Query(probes, out)
}

// misreported returns a world in which a ball flies at 1 m a step, and the body, shape and joint of id 2 are gone.
func misreported(t *testing.T) (s *rig.Sim, m *misreporter, ball ecs.Entity) {
	m = &misreporter{Backend: box2d.New()}
	s = rig.On(t, m)
	ball = s.Spawn(physics.Dynamic(), rig.Ball(), rig.Moving(60, 0))
	gone := ballAt(s, 0, 9)
	s.Spawn(physics.Joint{B: ballAt(s, 0, 20)})
	s.Spawn(physics.Joint{B: gone})
	s.Run(1)
	s.Destroy(gone)
	s.Run(1)
	return s, m, ball
}

func TestIDThatTheBackendDoesNotHoldRebuildsIt(t *testing.T) {
	for _, id := range []uint32{0, 2, 999, math.MaxUint32} {
		pair := driver.Pair{A: 1, B: driver.ShapeID(id)}
		ended := func(out *driver.Results) { out.Ended = append(out.Ended, pair) }
		for name, c := range map[string]struct {
			noun  string
			spoil misreporter
		}{
			"Bodies": {"body", misreporter{stepped: func(out *driver.Results) {
				out.Bodies = append(out.Bodies, driver.BodyState{ID: driver.BodyID(id), Pose: geom.Pose{Rotation: math.NaN()}})
			}}},
			"Joints": {"joint", misreporter{stepped: func(out *driver.Results) {
				out.Joints = append(out.Joints, driver.JointState{ID: driver.JointID(id), Broken: true})
			}}},
			"Began":          {"shape", misreporter{stepped: func(out *driver.Results) { out.Began = append(out.Began, driver.Contact{Pair: pair}) }}},
			"Ended":          {"shape", misreporter{stepped: ended}},
			"Ended of Apply": {"shape", misreporter{applied: ended}},
		} {
			t.Run(fmt.Sprint(name, " ", id), func(t *testing.T) {
				s, m, ball := misreported(t)
				m.applied, m.stepped = c.spoil.applied, c.spoil.stepped
				s.Colliders.Edit(ball).Friction = 0
				s.Run(2)
				s.WantReport(1, fmt.Sprintf("reported %s %d, which the backend does not hold", c.noun, id))
				rig.Want(s, "the rebuilds", s.Backend.Resets, 1)
				s.WantPoint("the ball", s.Position(ball), 4, 0)
			})
		}
	}
}

func TestWrongCandidatesRebuildTheBackend(t *testing.T) {
	answers := map[string]func([]driver.Probe, *driver.Candidates){"none": func([]driver.Probe, *driver.Candidates) {}}
	for _, id := range []driver.ShapeID{0, 2, 999} {
		answers[fmt.Sprint("shape ", id)] = func(probes []driver.Probe, out *driver.Candidates) {
			for range probes {
				out.Add(id)
				out.EndProbe()
			}
		}
	}
	for name, answer := range answers {
		t.Run(name, func(t *testing.T) {
			s, m, ball := misreported(t)
			queries := physics.QueriesOf(s.World)
			m.query = answer
			_, _, rayErr := queries.Ray(geom.V(-9, 0), geom.V(9, 0), physics.Filter{})
			s.Run(1)
			m.query = answer
			_, pointErr := queries.AtPoint(nil, geom.Vec2{}, physics.Filter{})
			s.Run(1)
			rig.Want(s, "whether both queries failed", rayErr != nil && pointErr != nil, true)
			s.WantReport(2, "failed and was rebuilt")

			m.query = answer
			s.Colliders.Edit(ball).Sensor = true
			s.Run(3)
			s.WantReport(2, "failed in a query")
			rig.Want(s, "the rebuilds", s.Backend.Resets, 3)
		})
	}
}

func TestBackendThatAlwaysMisreportsIsRefusedOrLost(t *testing.T) {
	stray := func(out *driver.Results) error {
		out.Bodies = append(out.Bodies, driver.BodyState{ID: 999, Pose: geom.Pose{Rotation: math.NaN()}})
		return nil
	}
	s, _, ball := misreported(t)
	rig.Want(s, "whether a swap to it fails", s.Runner.SetPhysics(&rig.Recorder{Backend: box2d.New(), AfterStep: stray}) != nil, true)
	s.Backend.AfterStep = stray
	rig.Want(s, "whether a frame fails", s.Runner.Simulate(time.Second/50, nil) != nil, true)
	s.WantPoint("the ball", s.Position(ball), 2, 0)
}

func TestRepeatedResultsAreHarmless(t *testing.T) {
	s, m, ball := misreported(t)
	s.Settings.Gravity.Y = -10
	s.Under(ballAt(s, 0, 40), transform.At(0, 5), physics.Dynamic(), rig.Ball())
	m.stepped = func(out *driver.Results) {
		out.Bodies, out.Joints = append(out.Bodies, out.Bodies...), append(out.Joints, out.Joints...)
		out.Began = append(out.Began, driver.Contact{Pair: driver.Pair{A: 1, B: 1}})
		out.Ended = append(out.Ended, driver.Pair{A: 1, B: 3})
	}
	s.Run(2)
	s.WantNear("the ball's x", s.Position(ball).X, 4, rig.Exact)
}
