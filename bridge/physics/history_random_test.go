package physics_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

const playFrames, playDepth = 16, 6

// play is a game whose every frame follows from a seed and the world alone. It logs all that the bridge does or says.
type play struct {
	*rig.Sim
	dice     *rand.Rand
	placed   *ecs.Query
	queries  physics.Queries
	joints   ecs.Store[physics.Joint]
	stairs   ecs.Store[Stairs]
	sleepers []byte // a scene
	blewUp   bool   // in any future
}

func newPlay(t rig.Reporter, sleepers []byte, config sync.Config) *play {
	s := rig.With(t, func() driver.Backend { return box2d.New() }, config)
	p := &play{
		Sim: s, placed: ecs.NewQuery(s.World), queries: physics.QueriesOf(s.World), sleepers: sleepers,
		joints: ecs.Component[physics.Joint](s.World), stairs: ecs.Component[Stairs](s.World),
	}
	p.placed.IncludeInactive()
	ecs.With[transform.Transform](p.placed)
	s.Backend.Logging, s.Fixed = true, p.edits
	s.SetErrorHandler(func(err error) {
		p.log(err)
		p.blewUp = p.blewUp || strings.Contains(err.Error(), "the solver")
	})
	ecs.Subscribe(s.World, func(_ ecs.Entity, e contact.Event) { p.log(e) })
	ecs.Subscribe(s.World, func(to ecs.Entity, e contact.Begin) {
		if p.log(to, e); p.dice.IntN(20) == 0 {
			p.edit()
		}
	})
	ecs.Subscribe(s.World, func(_ ecs.Entity, e physics.JointBroke) { p.log(e) })
	s.Check(s.Runner.Systems().Add(schedule.Serial("late edits", schedule.PostPhysics, func(*ecs.World, *schedule.Context) { p.edits() })))
	s.Check(s.Runner.Systems().Add(schedule.System{Name: "riders", Phase: schedule.Fixed, Setup: p.setUpRiders}))

	s.Floor()
	s.Spawn(transform.At(2, 0), Stairs{Steps: 6})
	s.Spawn(transform.Transform{Position: geom.V(30, 0), Scale: geom.V(0.25, 0.25)}, Stairs{Steps: 400})
	s.Spawn(transform.At(-8, 1), physics.Kinematic(), physics.Solid(geom.Box(6, 1)), lift{})
	s.Spawn(rider{At: geom.V(-8, 2.02), Mover: physics.Mover{Shape: geom.Box(1, 1)}})
	s.Spawn(transform.At(50, 5), physics.Dynamic(), rig.Ball(), roamer{})
	cart := s.Spawn(transform.At(0, 4), physics.Dynamic(), rig.UnitBox())
	s.Under(cart, transform.At(-1.5, 0), physics.Kinematic(), rig.Ball())
	s.Load(p.sleepers)
	p.frame(0)
	return p
}

func sleepersScene(t rig.Reporter) []byte {
	s := onBox2D(t)
	s.Settings.Gravity = geom.V(0, -10)
	s.Spawn(transform.At(-3, 5), physics.Solid(geom.Box(3, 1)))
	for _, y := range []float64{6, 7} {
		s.Spawn(transform.At(-3, y), physics.Body{Asleep: true}, rig.UnitBox())
	}
	return s.Save()
}

type lift struct{}

// roamer is thrown about on the fine stairs, and into them, so that their patches come and go.
type roamer struct{}

type rider struct {
	At    geom.Vec2
	Mover physics.Mover
	Sees  physics.Hit
}

// setUpRiders returns a parallel system, which sees the last push and what is foreseen of the lift.
func (p *play) setUpRiders(s *schedule.Setup) schedule.Run {
	q := ecs.NewQuery(s)
	riders, queries := ecs.Write[rider](q), physics.QueriesOf(s)
	return func(*schedule.Context) {
		for e := range q.Entities() {
			r := riders.Edit(e)
			r.Mover.Velocity.Y -= 0.2
			r.At, _ = queries.Move(&r.Mover, e, r.At, 1.0/60)
			r.Sees, _, _ = queries.Ray(geom.V(-5, 1), geom.V(9, 0), physics.Filter{})
		}
	}
}

func (p *play) log(values ...any) { p.Backend.Log = append(p.Backend.Log, fmt.Sprintf("%+v", values)) }

// frame returns the log of one frame, with the edits before it.
func (p *play) frame(seed uint64) []string {
	p.dice, p.Backend.Log = rand.New(rand.NewPCG(seed, 0)), nil
	p.edits()
	p.Runner.SetPaused(p.dice.IntN(8) == 0)
	p.Frame([]int{0, 0, 1, 1, 1, 2, 3}[p.dice.IntN(7)])
	contacts := physics.ContactsOf(p.World)
	for _, e := range p.entities() {
		for pair := range contacts.Touching(e) {
			p.log(pair)
		}
		for pair := range contacts.Overlapping(e) {
			p.log(pair)
		}
	}
	return p.Backend.Log
}

func (p *play) entities() []ecs.Entity {
	return slices.SortedFunc(p.placed.Entities(), ecs.Entity.Compare)
}

func (p *play) number(size float64) float64 { return size * (2*p.dice.Float64() - 1) }

func (p *play) place() geom.Vec2 { return geom.V(p.number(4), 1.5+p.number(1.5)) }

func (p *play) edits() {
	for _, e := range p.entities() {
		switch {
		case ecs.Read[lift](p.World).Has(e) && p.dice.IntN(2) == 0:
			p.Locals.Edit(e).Position.X += p.number(0.1)
		case ecs.Read[roamer](p.World).Has(e) && p.dice.IntN(4) == 0:
			along := 50 + p.number(45)
			p.Locals.Edit(e).Position = geom.V(30+along, 0.2*along+p.number(1))
			p.Velocities.Set(e, rig.Moving(-60, 0))
		}
	}
	for range p.dice.IntN(4) {
		p.edit()
	}
}

func (p *play) edit() {
	all := p.entities()
	if len(all) < 8 {
		p.spawn()
		return
	}
	// The oldest few are the level, which should mostly last.
	pick := func() ecs.Entity { return all[max(p.dice.IntN(len(all)), p.dice.IntN(5))] }
	switch e := pick(); p.dice.IntN(12) {
	case 0, 1:
		p.spawn()
	case 2:
		p.editEntity(e, pick())
	case 3, 4, 5:
		p.editBody(e)
	case 6:
		p.editCollider(e)
	case 7:
		p.editJoint(e, pick())
	case 8:
		p.editLevel(all[p.dice.IntN(3)])
	case 9:
		physics.ForcesOf(p.World).Force(e, geom.V(p.number(50), 0))
		physics.ForcesOf(p.World).Impulse(pick(), geom.V(0, []float64{3, math.NaN()}[p.dice.IntN(2)]))
	default:
		p.log(p.queries.InRect(nil, geom.Rect{Min: geom.V(-5, 0), Max: p.place()}, physics.Filter{}))
		p.log(p.queries.RayAll(nil, geom.V(0, 9), p.place(), physics.Filter{}))
	}
	if p.dice.IntN(3) == 0 {
		p.log(p.Bridge.BodyID(pick()))
	}
}

func (p *play) spawn() {
	at, collider := p.place(), physics.Solid([]geom.Shape{geom.Box(1, 1), geom.Circle(0.5), geom.Capsule(0.6, 1.5)}[p.dice.IntN(3)])
	collider.Sensor = p.dice.IntN(5) == 0
	e := p.Spawn(transform.AtPoint(at), collider)
	if kind := p.dice.IntN(6); kind < 5 {
		p.Bodies.Set(e, physics.Body{Type: physics.BodyType(max(kind-2, 0)), Asleep: p.dice.IntN(3) == 0})
	}
}

func (p *play) editEntity(e, other ecs.Entity) {
	switch p.dice.IntN(5) {
	case 0, 1:
		p.Destroy(e)
	case 2:
		p.SetActive(e, !p.Active(e))
	default:
		p.log(transform.Reparent(p.World, e, other) == nil)
	}
}

func (p *play) editBody(e ecs.Entity) {
	if !p.Bodies.Has(e) {
		p.Bodies.Set(e, physics.Kinematic())
		return
	}
	switch body, local := p.Bodies.Edit(e), p.Locals.Edit(e); p.dice.IntN(9) {
	case 0:
		p.Bodies.Remove(e)
	case 1:
		body.Type = physics.BodyType(p.dice.IntN(3))
	case 2:
		body.Asleep = !body.Asleep
	case 3:
		local.Position, body.Teleport = p.place(), true
	case 4:
		body.LinearDamping = []float64{-1, 0, 0}[p.dice.IntN(3)]
	case 5, 6:
		p.Velocities.Set(e, physics.Velocity{Linear: geom.V(p.number(30), p.number(30)), Angular: p.number(3)})
	default:
		local.Position.X += p.number(0.5)
	}
}

func (p *play) editCollider(e ecs.Entity) {
	c := p.Colliders.Edit(e)
	if c == nil {
		return
	}
	switch p.dice.IntN(4) {
	case 0:
		c.Sensor = !c.Sensor
	case 1:
		p.Colliders.SetEnabled(e, !p.Colliders.Enabled(e))
	case 2:
		c.Shape = geom.Circle(0.3 + p.number(0.5)) // bad at times
	default:
		c.Shape = geom.Polygon(geom.V(0, 0), geom.V(1, 0), geom.V(0.4, 0.4), geom.V(0, 1)) // in two pieces
	}
}

func (p *play) editJoint(e, other ecs.Entity) {
	switch j := p.joints.Edit(e); {
	case j == nil:
		p.joints.Set(e, physics.Joint{Type: physics.JointType(p.dice.IntN(7)), A: other, B: e, BreakForce: float64(20 * p.dice.IntN(3))})
	case j.Broken:
		j.Broken = false
	default:
		p.joints.Remove(e)
	}
}

func (p *play) editLevel(e ecs.Entity) {
	switch stairs, kind := p.stairs.Edit(e), p.dice.IntN(6); {
	case stairs != nil && kind == 0:
		p.stairs.SetEnabled(e, !p.stairs.Enabled(e))
	case stairs != nil && kind == 1:
		p.Bodies.Set(e, physics.Kinematic())
		p.Velocities.Set(e, rig.Moving(p.number(3), 1))
	case stairs != nil:
		stairs.Steps = max(stairs.Steps+p.dice.IntN(5)-2, 1)
	case kind < 2:
		p.Load(p.sleepers)
	case kind < 3:
		p.Spawn(transform.At(p.number(4), 0.5), Stairs{Steps: 3})
	default:
		p.Settings.Gravity.X = []float64{0, 1, math.Inf(1)}[p.dice.IntN(3)]
	}
}

// wander plays the frames of a seed with detours: it leaves the run for other futures, and goes back to
// where it left or a little before. It calls played after each frame of the run, and restore to go back.
func (p *play) wander(seed uint64, played func(frame uint64, log []string), restore func(frame uint64)) {
	dice, furthest := rand.New(rand.NewPCG(seed, 1)), 0
	for now := p.Now(); now < playFrames; now = p.Now() {
		if played(now, p.frame(seed+now)); dice.IntN(2) == 0 {
			continue
		}
		for range dice.IntN(3) {
			p.frame(dice.Uint64())
		}
		if p.edits(); dice.IntN(4) == 0 {
			p.SetFull(dice.IntN(3) == 0)
		}
		p.Deliver() // an error that is waiting would outlast the restore
		furthest = max(furthest, int(p.Now()))
		restore(uint64(max(int(now)+1-dice.IntN(3), furthest-playDepth, 2)))
	}
}

func addSeeds(f *testing.F, count uint64) {
	f.Helper()
	for i := range count {
		f.Add(i * playFrames)
	}
}

func FuzzGoingBackThroughAnotherFutureChangesNothing(f *testing.F) {
	level := sleepersScene(f)
	addSeeds(f, 30)
	f.Fuzz(func(t *testing.T, seed uint64) {
		twin, p := newPlay(t, level, sync.Config{}), newPlay(t, level, sync.Config{History: playDepth, Workers: 2})
		var logs [playFrames][]string
		var hashes [playFrames + 1]uint64
		for now := twin.Now(); now < playFrames; now++ {
			logs[now], hashes[now+1] = twin.frame(seed+now), twin.Runner.Hash()
		}
		p.wander(seed, func(frame uint64, log []string) {
			p.WantSame(fmt.Sprint("frame ", frame), log, logs[frame])
			rig.Want(p.Sim, fmt.Sprint("the hash after frame ", frame), p.Runner.Hash(), hashes[frame+1])
		}, func(frame uint64) {
			if p.blewUp {
				t.Skip("a solver that has blown up is rebuilt, and cannot go back") // none of the fixed seeds
			}
			rig.Want(p.Sim, "the records that a restore sends", p.SentBy(func() { p.Check(p.Runner.Restore(frame)) }), 0)
			rig.Want(p.Sim, "the hash after a restore", p.Runner.Hash(), hashes[frame])
		})
	})
}

func FuzzARebuiltBackendHoldsWhatWasRestored(f *testing.F) {
	level := sleepersScene(f)
	addSeeds(f, 8)
	f.Fuzz(func(t *testing.T, seed uint64) {
		p := newPlay(t, level, sync.Config{History: playDepth})
		p.Swap(struct{ driver.Backend }{box2d.New()})
		var states [playFrames + 1][]string
		state := func() []string {
			held := p.Snapshot()
			lines := []string{fmt.Sprint(p.Runner.Hash(), len(held.Joints)), fmt.Sprint(held.Shapes)}
			for _, body := range held.Bodies {
				lines = append(lines, fmt.Sprintf("%d %v %.6f", body.ID, body.Type, body.Pose.Position.X+1e-7))
			}
			return lines
		}
		p.wander(seed, func(frame uint64, _ []string) { states[frame+1] = state() }, func(frame uint64) {
			wantInexact(p.Sim, frame)
			p.WantSame("the world and the backend", state(), states[frame])
		})
	})
}
