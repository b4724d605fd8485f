package physicstest

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// T is what [CheckEdits] needs of a test. A *testing.T has it, and so do the
// types of property-testing libraries.
type T interface {
	Helper()
	Cleanup(func())
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// CheckEdits plays a script on two worlds, one in dirty and one mostly in full mode.
// Each number stands for one action: an edit of any physics component or of the
// hierarchy, with bad values among them, a load, a query, a failure of the backend,
// or a frame of some length. After every frame it checks that
//
//   - the backend holds exactly what the components say,
//   - each contact and overlap begins once and ends once,
//   - queries saw before each push what they see after it, and
//   - both worlds have sent the same batches, and have the same bits and events, though
//     only one of them makes most of the queries.
//
// Any numbers make a script, and zero does nothing, so a fuzzer or a property-testing
// library can draw one and shrink it. A failure lists the actions in words. Only
// capabilities that the backend declares are used. [TestBackend] runs a few scripts.
func CheckEdits(t T, create func() driver.Backend, script []uint64) {
	t.Helper()
	dirty, full := newPlayer(t, create), newPlayer(t, create)
	test := &scriptTest{T: t, actions: &dirty.actions}
	dirty.T, full.T = test, test
	dirty.asks = true
	frames := 0
	for _, action := range script {
		if action == 0 {
			continue
		}
		full.SetFull(frames%20 < 17)
		framed := dirty.play(action)
		full.play(action)
		if framed {
			frames++
			dirty.check()
			full.WantSame("full mode against dirty mode", full.takeTrace(), dirty.takeTrace())
		}
	}
	full.takeTrace()
	dirty.finish()
}

// scriptTest ends a test at its first failure, and says what led up to it.
type scriptTest struct {
	T
	actions *[]string
}

func (s *scriptTest) Errorf(format string, args ...any) {
	s.Helper()
	s.Fatalf(format, args...)
}

func (s *scriptTest) Fatalf(format string, args ...any) {
	s.Helper()
	s.T.Fatalf("%s\nafter these actions:\n%s", fmt.Sprintf(format, args...), strings.Join(*s.actions, "\n"))
}

// A player acts a script out on one world.
type player struct {
	*rig.Sim
	random *rand.Rand
	// The entities that actions choose from, dead or alive. With a fixed number of
	// places, leaving one action out changes little about the others.
	cast [10]ecs.Entity

	joints  ecs.Store[physics.Joint]
	scales  ecs.Store[physics.GravityScale]
	thrusts ecs.Store[physics.ConstantForce]
	forces  physics.Forces

	actions    []string // so far, in words
	trace      []string // events and reports since the last frame
	unexpected []error
	open       map[openPair]bool
	// aside names the bodies that the bridge may have set aside after a blow-up.
	aside map[string]bool
	// asks says that it makes queries which the other player does not.
	asks    bool
	stepped bool // in the last frame
}

func newPlayer(t T, create func() driver.Backend) *player {
	s := rig.New(t, create)
	p := &player{
		Sim: s, joints: ecs.Component[physics.Joint](s.World), scales: ecs.Component[physics.GravityScale](s.World),
		thrusts: ecs.Component[physics.ConstantForce](s.World), forces: physics.ForcesOf(s.World),
		open: map[openPair]bool{}, aside: map[string]bool{},
	}
	s.Settings.Gravity, s.Backend.Logging = geom.V(0, -3), true
	ecs.Subscribe(s.World, p.hear)
	ecs.Subscribe(s.World, func(_ ecs.Entity, broke physics.JointBroke) { p.trace = append(p.trace, fmt.Sprint(broke)) })
	s.SetErrorHandler(p.note)
	return p
}

var errInjected = errors.New("a failure that the script asked for")

// note takes a report. Bad values are expected, and so is a solver that is torn
// apart by random joints; a backend that returns an error of its own is not.
func (p *player) note(report error) {
	p.trace = append(p.trace, report.Error())
	who, rest, _ := strings.Cut(report.Error(), " is out of the simulation until its ")
	switch {
	case strings.Contains(rest, "the solver"):
		p.aside[who] = true
	case rest != "" || strings.Contains(who, " backend ") && !errors.Is(report, errInjected) && !errors.As(report, new(*ecs.FieldError)):
		p.unexpected = append(p.unexpected, report)
	}
}

// takeTrace spells out all that physics has sent, announced and written.
func (p *player) takeTrace() []string {
	lines := slices.Concat(p.Backend.Log, p.trace, describeState(p.Sim, p.cast[:]))
	p.Backend.Log, p.trace = nil, nil
	return lines
}

// finish checks that destroying everything leaves nothing held and nothing open.
func (p *player) finish() {
	p.Backend.AfterStep = nil
	p.frame(-1)
	p.check()
	for _, e := range p.cast {
		p.Destroy(e)
	}
	p.say("destroy everything")
	p.frame(1)
	p.check()
	rig.Want(p.Sim, "the number of pairs that never ended", len(p.open), 0)
}

// describeState spells out every bit that physics writes to the entities.
func describeState(s *rig.Sim, entities []ecs.Entity) []string {
	var lines []string
	for _, e := range entities {
		local, _ := s.Locals.Get(e)
		body, _ := s.Bodies.Get(e)
		velocity, _ := s.Velocities.Get(e)
		mass, _ := ecs.Read[physics.Mass](s.World).Get(e)
		motion, _ := ecs.Read[transform.Motion](s.World).Get(e)
		joint, _ := ecs.Read[physics.Joint](s.World).Get(e)
		reaction, _ := ecs.Read[physics.Reaction](s.World).Get(e)
		lines = append(lines, fmt.Sprint(e, local, body, velocity, mass, motion, joint, reaction))
	}
	return lines
}
