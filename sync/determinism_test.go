package sync_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// randomGame edits its world at random, from Fixed and from handlers only. Its dice are
// thrown in the order of the simulation, so any difference between two runs grows.
type randomGame struct {
	*game
	dice *rand.Rand
	look func() // may make queries, and must make no difference

	locals    ecs.Store[transform.Transform]
	queries   physics.Queries
	props     []ecs.Entity // oldest first
	platforms []ecs.Entity
	hero      ecs.Entity
	mover     physics.Mover

	log     []string // every batch and event
	handled int
}

// loggingEngine writes down the batches that it is given.
type loggingEngine struct {
	driver.Backend
	log *[]string
}

func (e loggingEngine) Apply(batch *driver.Batch, out *driver.Results) error {
	*e.log = append(*e.log, fmt.Sprintf("%+v", *batch))
	return e.Backend.Apply(batch, out)
}

// aftershock is an event that handlers send, with the number of those still to follow.
type aftershock int

func newRandomGame(t *testing.T, create engine, seed uint64) *randomGame {
	g := &randomGame{dice: rand.New(rand.NewPCG(seed, 0)), look: func() {}, mover: physics.Mover{Shape: geom.Capsule(0.6, 1.4)}}
	g.game = newGame(t, sync.Config{Physics: loggingEngine{create(), &g.log}})
	g.locals, g.queries = ecs.Component[transform.Transform](g.w), physics.QueriesOf(g.w)
	g.w.Spawn(physics.Solid(geom.Loop(geom.V(-7, 0), geom.V(7, 0), geom.V(7, 12), geom.V(-7, 12))))
	g.w.Spawn(transform.At(0, 2), physics.Sensor(geom.Circle(2)))
	g.hero = g.w.Spawn(transform.At(0, 5), physics.Kinematic(), physics.Solid(g.mover.Shape))
	for i := range 3 {
		platform := g.w.Spawn(transform.At(float64(4*i-4), 1.5), physics.Kinematic(), physics.Solid(geom.Box(2, 0.4)))
		g.attach(platform, transform.At(0, 1), physics.Sensor(unitBox))
		g.platforms = append(g.platforms, platform)
	}
	for range 8 {
		g.spawn()
	}
	ecs.Subscribe(g.w, func(_ ecs.Entity, event contact.Event) {
		if g.log = append(g.log, fmt.Sprint(event)); g.dice.IntN(3) == 0 {
			g.handled++
			g.edit()
			ecs.SenderOf[aftershock](g.w).Send(aftershock(g.dice.IntN(3)))
		}
	})
	ecs.Subscribe(g.w, func(_ ecs.Entity, left aftershock) {
		if left > 0 {
			g.edit()
			ecs.SenderOf[aftershock](g.w).Send(left - 1)
		}
	})
	return g
}

func (g *randomGame) attach(parent ecs.Entity, components ...any) {
	g.must(g.w.SetParent(g.w.Spawn(components...), parent))
}

func (g *randomGame) vector(size float64) geom.Vec2 {
	return geom.V(2*g.dice.Float64()-1, 2*g.dice.Float64()-1).Mul(size)
}

func (g *randomGame) spawn() {
	shape := []geom.Shape{unitBox, geom.Circle(0.4), geom.Capsule(1, 0.5)}[g.dice.IntN(3)]
	prop := g.w.Spawn(transform.Transform{Position: g.vector(3).Add(geom.V(0, 6))}, physics.Dynamic(), physics.Solid(shape))
	switch g.props = append(g.props, prop); g.dice.IntN(8) {
	case 0:
		g.attach(prop, transform.At(0.5, 0), physics.Solid(geom.Circle(0.3)))
	case 1:
		g.attach(prop, physics.Sensor(geom.Circle(1)))
	case 2:
		g.attach(prop, transform.At(0, 1), physics.Kinematic(), physics.Sensor(unitBox))
	case 3:
		g.attach(prop, transform.At(0, 1), physics.Static(), physics.Sensor(unitBox))
	}
}

func (g *randomGame) edit() {
	g.look()
	prop, platform := g.props[g.dice.IntN(len(g.props))], g.platforms[g.dice.IntN(len(g.platforms))]
	switch g.dice.IntN(12) {
	case 0, 1, 2:
		g.spawn()
	case 3, 4:
		local := g.locals.Edit(platform)
		g.look()
		local.Position = local.Position.Add(g.vector(0.05))
		local.Rotation = math.Remainder(local.Rotation+0.2, 2*math.Pi)
		ecs.Write[physics.Body](g.w).Edit(platform).Teleport = g.dice.IntN(9) == 0
	case 5:
		g.locals.Edit(prop).Position = g.vector(3).Add(geom.V(0, 6))
	case 6:
		before := g.locals.MustGet(prop)
		g.locals.Set(prop, transform.At(0, 9).Scaled(2, 2))
		g.look()
		g.locals.Set(prop, before)
	case 7:
		ecs.Write[physics.Velocity](g.w).Edit(prop).Linear = g.vector(5)
	case 8:
		at := ecs.Read[transform.World](g.w).MustGet(prop).Origin
		physics.ForcesOf(g.w).Impulse(prop, geom.V(-at.X, 2).Mul(0.2))
	case 9:
		collider := ecs.Write[physics.Collider](g.w).Edit(prop)
		collider.Shape, collider.Density = geom.Box(0.5+g.dice.Float64(), 0.7), 1+g.dice.Float64()
	case 10:
		g.w.SetTreeActive(prop, g.dice.IntN(3) > 0)
	default:
		if other := g.props[len(g.props)-1]; other != prop {
			g.attach(prop, physics.Joint{Type: physics.RopeJoint, A: prop, B: other, BreakForce: 200})
		}
	}
	if g.look(); len(g.props) > 16 {
		g.w.Destroy(g.props[0])
		g.props = g.props[1:]
	}
}

// walk makes queries that are part of the game, and so are in every run.
func (g *randomGame) walk(dt float64) {
	g.mover.Velocity = geom.V(g.vector(6).X, g.mover.Velocity.Y-20*dt)
	local := g.locals.Edit(g.hero)
	var err error
	local.Position, err = g.queries.Move(&g.mover, g.hero, local.Position, dt)
	g.must(err)
}

// play returns the log of so many steps, and then the state.
func (g *randomGame) play(steps uint64, frameTime func() time.Duration) (result []string) {
	g.on(schedule.Fixed, func(c *schedule.Context) {
		if c.Time.Steps == steps {
			result = append(slices.Clone(g.log), g.state())
		}
		for range g.dice.IntN(3) {
			g.edit()
		}
		if c.Time.Steps%100 < 50 {
			g.walk(c.Time.Delta)
		}
	})
	g.on(schedule.PrePhysics, func(*schedule.Context) { g.look() })
	g.on(schedule.PostPhysics, func(*schedule.Context) { g.look() })
	for result == nil {
		g.must(g.Simulate(frameTime(), nil))
		g.look()
	}
	return result
}

func (g *randomGame) askAtRandom(dice *rand.Rand) {
	g.look = func() {
		at, all := geom.V(14*dice.Float64()-7, 12*dice.Float64()), physics.Filter{Sensors: physics.WithSensors}
		var err error
		switch dice.IntN(6) {
		case 0:
			_, _, err = g.queries.Ray(at, geom.V(0, -1), all)
		case 1:
			_, err = g.queries.InShape(nil, geom.Circle(3), geom.Pose{Position: at}, all)
		case 2:
			_, err = g.queries.Move(&physics.Mover{Shape: unitBox, Velocity: geom.V(0, -9)}, ecs.Entity{}, at, 0.1)
		}
		g.must(err)
	}
}

func TestRandomGamesEndOnTheSameBitsAtAnyFrameRateWithAnyQueries(t *testing.T) {
	const games, steps = 6, 200
	onEveryEngine(t, func(t *testing.T, create engine) {
		for seed := range uint64(games) {
			plain := newRandomGame(t, create, seed)
			wanted := plain.play(steps, func() time.Duration { return step })
			want(t, "handlers made many edits", plain.handled > 50, true)

			dice := rand.New(rand.NewPCG(seed, 1))
			for _, asking := range []bool{false, true} {
				g := newRandomGame(t, create, seed)
				if asking {
					g.askAtRandom(dice)
				}
				got := g.play(steps, func() time.Duration { return time.Duration(math.Pow(dice.Float64(), 3) * 7 * float64(step)) })
				for i := range min(len(got), len(wanted)) {
					if got[i] != wanted[i] {
						t.Fatalf("seed %d, with queries %v: entry %d of %d is\n%s\nwant\n%s", seed, asking, i, len(wanted), got[i], wanted[i])
					}
				}
			}
		}
	})
}
