package physics_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// kindsHeard returns a function that takes the kinds of the events since its last call.
func kindsHeard(s *rig.Sim) func() string {
	inbox := ecs.NewInbox[contact.Event](s.World)
	return func() string {
		var kinds []contact.Kind
		for _, event := range inbox.Read() {
			kinds = append(kinds, event.Kind)
		}
		return fmt.Sprintf("%v", kinds)
	}
}

// probeCounter counts a backend's queries, and can fail them.
type probeCounter struct {
	driver.Backend
	queries, probes int
	err             error
}

func (p *probeCounter) Query(probes []driver.Probe, out *driver.Candidates) error {
	p.queries++
	p.probes += len(probes)
	return errors.Join(p.err, p.Backend.Query(probes, out))
}

func TestSensorsCostOnlyWhatMoves(t *testing.T) {
	backend := &probeCounter{Backend: box2d.New()}
	s := rig.On(t, backend)
	step := func() [3]int {
		backend.queries, backend.probes = 0, 0
		s.Run(1)
		return [3]int{backend.queries, backend.probes, s.Visited.Events}
	}
	var balls []ecs.Entity
	for i := range 100 {
		balls = append(balls, s.Spawn(transform.At(float64(10*i), 0), physics.Dynamic(), rig.Ball(), rig.Moving(0, 1)))
	}
	rig.Want(s, "the work without sensors", step(), [3]int{})

	s.Spawn(physics.Sensor(geom.Circle(2)))
	step()
	rig.Want(s, "the probes with one ball near the one sensor", step()[1], 1)

	for i, ball := range balls {
		s.Spawn(transform.At(float64(10*i+1), 0), physics.Sensor(geom.Circle(2)))
		s.Velocities.Set(ball, physics.Velocity{})
	}
	rig.Want(s, "the queries for 100 new sensors", step()[0], 1)
	rig.Want(s, "the work at rest", step(), [3]int{})

	s.Velocities.Set(balls[50], rig.Moving(0, 1))
	// The ball, its one candidate and its one overlap.
	rig.Want(s, "the work for one mover", step(), [3]int{1, 1, 3})
}

func TestFailedQueryIsReportedOnceAndAskedAgain(t *testing.T) {
	backend := &probeCounter{Backend: box2d.New(), err: errors.New("no tree")}
	s := rig.On(t, backend)
	heard := kindsHeard(s)
	s.Spawn(physics.Sensor(geom.Circle(2)))
	s.Spawn(rig.Ball())
	s.Run(3)
	s.WantReport(1, "no tree")
	rig.Want(s, "the events while it fails", heard(), "[]")
	backend.err = nil
	s.Run(1)
	rig.Want(s, "the events once it works", heard(), "[entered]")
}

// flickering returns a world on a backend that does nothing but report count
// contacts with a floor, which begin and end in alternate steps.
func flickering(t rig.Reporter, count int) *rig.Sim {
	s := rig.On(t, driver.Null{})
	s.Floor()
	for range count {
		s.Spawn(physics.Dynamic(), rig.Ball())
	}
	touching := false
	s.Backend.AfterStep = func(out *driver.Results) error {
		touching = !touching
		for i := range count {
			if pair := (driver.Pair{A: 1, B: driver.ShapeID(2 + i)}); touching {
				out.Began = append(out.Began, driver.Contact{Pair: pair})
			} else {
				out.Ended = append(out.Ended, pair)
			}
		}
		return nil
	}
	return s
}

func TestOnlyWhatIsListenedToIsSent(t *testing.T) {
	s := flickering(t, 10)
	sentInTwoSteps := func() (sent int) {
		for range 2 {
			s.Run(1)
			sent += s.Last("physics.events").Sent
		}
		return sent
	}
	rig.Want(s, "the events sent to nobody", sentInTwoSteps(), 0)
	inbox := ecs.NewInbox[contact.Event](s.World)
	rig.Want(s, "the events sent to an inbox", sentInTwoSteps(), 20)
	inbox.Close()
	ecs.Subscribe(s.World, func(ecs.Entity, contact.Begin) {})
	rig.Want(s, "the begins sent to both sides", sentInTwoSteps(), 20)
}

func TestSteadyContactsAllocateNothing(t *testing.T) {
	s, heard := flickering(t, 100), 0
	contacts := physics.ContactsOf(s.World)
	ecs.Subscribe(s.World, func(ecs.Entity, contact.Event) {})
	ecs.Subscribe(s.World, func(to ecs.Entity, _ contact.Begin) {
		for range contacts.Touching(to) {
			heard++
			break
		}
	})
	s.Run(10)
	rig.Want(s, "the begins heard by what was touching", heard, 5*200)
	rig.Want(s, "the allocations", testing.AllocsPerRun(20, func() { s.Run(2) }), 0)
}

// shuttle is a backend whose first body jumps in and out of every other shape.
type shuttle struct {
	driver.Null
	shapes driver.ShapeID
	x      float64
}

func (b *shuttle) Step(_ float64, out *driver.Results) error {
	out.Reset()
	b.x = 9 - b.x
	out.Bodies = append(out.Bodies, driver.BodyState{ID: 1, Pose: geom.Pose{Position: geom.V(b.x, 0)}})
	return nil
}

func (b *shuttle) Query(probes []driver.Probe, out *driver.Candidates) error {
	out.Reset()
	for range probes {
		for id := range b.shapes {
			out.Add(id + 1)
		}
		out.EndProbe()
	}
	return nil
}

func TestSteadyOverlapsAllocateNothing(t *testing.T) {
	s, heard := rig.On(t, &shuttle{shapes: 3}), 0
	s.Spawn(physics.Dynamic(), rig.Ball())
	s.Spawn(transform.At(9, 0), physics.Sensor(geom.Box(1, 1)))
	s.Spawn(transform.At(4, 0), physics.Sensor(geom.Box(1, 1)))
	ecs.Subscribe(s.World, func(ecs.Entity, contact.Event) { heard++ })
	s.Run(10)
	rig.Want(s, "the events, one at the far end and two on the way", heard, 10*3)
	rig.Want(s, "the allocations", testing.AllocsPerRun(20, func() { s.Run(2) }), 0)
}

func TestEventsDoNotDependOnTheBackendsOrder(t *testing.T) {
	play := func(reversed bool) (s *rig.Sim, log []string) {
		s = onBox2D(t)
		s.Backend.AfterStep = func(out *driver.Results) error {
			if reversed {
				slices.Reverse(out.Bodies)
				slices.Reverse(out.Began)
				slices.Reverse(out.Ended)
			}
			return nil
		}
		floor, sensor := s.Floor(), s.Spawn(transform.At(0, 2), physics.Sensor(geom.Box(40, 0.5)))
		for i := range 24 {
			s.Spawn(transform.At(float64(i%8)*1.5+float64(i/8)*0.3, float64(3+i/8*2)), physics.Dynamic(), rig.Ball())
		}
		contacts := physics.ContactsOf(s.World)
		ecs.Subscribe(s.World, func(_ ecs.Entity, event contact.Event) {
			log = append(log, fmt.Sprint(event, slices.Collect(contacts.Touching(floor)), slices.Collect(contacts.Overlapping(sensor))))
		})
		s.Run(120)
		return s, log
	}
	s, forwards := play(false)
	_, backwards := play(true)
	rig.Want(s, "whether much happened", len(forwards) > 72, true)
	s.WantSame("the events with results reversed", backwards, forwards)
}

// dropContacts makes the backend one whose margins are too narrow for any contact.
func dropContacts(out *driver.Results) error {
	out.Began, out.Ended = nil, nil
	return nil
}

func TestUnconfirmedContactLastsUntilItsCollidersPart(t *testing.T) {
	s := onBox2D(t)
	box, _ := s.SleeperOnFloor()
	heard := kindsHeard(s)
	s.Reconnect()
	s.Backend.AfterStep = dropContacts
	s.Run(100)
	rig.Want(s, "the events under the new engine", heard(), "[]")
	rig.Want(s, "the work at rest", s.Visited.Events, 0)
	s.Velocities.Set(box, rig.Moving(1, 0))
	s.Run(5)
	rig.Want(s, "the events as it slides", heard(), "[]")
	s.Velocities.Set(box, rig.Moving(0, 5))
	s.Run(2)
	rig.Want(s, "the events as it jumps", heard(), "[ended]")
}

func TestChangesBetweenTwoBridgesEndContacts(t *testing.T) {
	for name, change := range map[string]func(s *rig.Sim, box, floor ecs.Entity){
		"destroyed": func(s *rig.Sim, box, _ ecs.Entity) { s.Destroy(box) },
		"moved":     func(s *rig.Sim, box, _ ecs.Entity) { s.Locals.Edit(box).Position.Y = 5 },
		"joined": func(s *rig.Sim, box, floor ecs.Entity) {
			s.Spawn(physics.Joint{Type: physics.RevoluteJoint, A: floor, B: box, AnchorA: geom.V(5, 1)})
		},
	} {
		s := onBox2D(t)
		box, floor := s.SleeperOnFloor()
		heard := kindsHeard(s)
		s.Reconnect()
		change(s, box, floor)
		s.Run(1)
		rig.Want(s, "the events of a box that was "+name, heard(), "[ended]")
	}
}

func TestWorldWithoutABridgeHasNoContacts(t *testing.T) {
	w := ecs.NewWorld()
	contacts, e := physics.ContactsOf(w), w.Spawn(rig.Ball())
	if pairs := append(slices.Collect(contacts.Touching(e)), slices.Collect(contacts.Overlapping(e))...); len(pairs) > 0 {
		t.Errorf("got the pairs %v, want none", pairs)
	}
}

// BenchmarkContactEvents reports the bridge's cost for one begin or end.
func BenchmarkContactEvents(b *testing.B) {
	const contacts = 1000
	for _, heard := range []bool{false, true} {
		b.Run(fmt.Sprint("heard=", heard), func(b *testing.B) {
			s := flickering(b, contacts)
			if heard {
				ecs.Subscribe(s.World, func(ecs.Entity, contact.Event) {})
			}
			s.Run(4)
			for b.Loop() {
				s.Run(1)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*contacts), "ns/event")
		})
	}
}
