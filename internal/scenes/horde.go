package scenes

import (
	"math"

	"github.com/tandem2d/tandem/bridge/audio"
	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/random"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// Horde is a top-down game on a Tiled map, which is 500 x 500 for 2,000 enemies and grows with N. In
// every step each enemy casts a ray to the hero, however far, and chases him if nothing is in the way.
func Horde() Scene {
	return Scene{
		Name:     "horde",
		Summary:  "n enemies on a Tiled map, each with a body and a line of sight",
		Controls: "The arrows or W, A, S, D: walk.",
		Defaults: Params{N: 2000, Seed: 1},
		MaxN:     20_000,
		build:    buildHorde,
	}
}

const (
	enemyTag, bulletTag = "enemy", "bullet"
	shotSound, hitSound = "shot.wav", "hit.wav"
	cellsPerEnemy       = 125
	actorRadius         = 0.4
)

// The map's tiles are on the default layer.
const (
	gunnerLayer physics.Layers = 2 << iota
	enemyLayer
	bulletLayer
)

func buildHorde(frame *sync.Frame, p Params) error {
	w := frame.World()
	place := newRuins(max(int(math.Sqrt(float64(p.N)*cellsPerEnemy)), 32), p.random())
	if err := place.load(frame); err != nil {
		return err
	}
	physics.SettingsOf(w).Gravity = geom.Vec2{}
	disc, shot := geom.Circle(actorRadius), geom.Circle(0.12)
	hero := w.Spawn(ecs.Name("hero"), transform.AtPoint(place.middle()), physics.Body{Mass: 20, FixedRotation: true},
		physics.Collider{Shape: disc, Layers: gunnerLayer}, render.Fill(geom.Circle(0.5), render.Hex(moss)), render.YSort{})
	camera := spawnCamera(w, place.middle(), 40)
	ecs.Component[render.Follow](w).Add(camera, render.Follow{Target: hero, Smoothing: 0.2})
	ecs.Component[audio.Listener](w).Add(camera, audio.Listener{})

	enemies := ecs.NewSpawner(w, physics.Body{FixedRotation: true}, physics.Collider{Shape: disc, Density: 1, Layers: enemyLayer},
		render.Fill(disc, render.Hex(indigo)), render.YSort{})
	places := ecs.Write[transform.Transform](w)
	for n := range p.N {
		enemy := enemies.Spawn()
		w.AddTag(enemy, enemyTag)
		places.Edit(enemy).Position = place.openCell(random.New(p.Seed<<32 + uint64(n)))
	}

	// An enemy that is shot comes back somewhere else, so that there are always N.
	ecs.Subscribe(w, func(bullet ecs.Entity, hit contact.Begin) {
		if w.HasTag(bullet, bulletTag) && w.Destroy(bullet) && w.HasTag(hit.Other, enemyTag) {
			audio.PlayAt(w, audio.Once(hitSound).Within(40), hit.Point)
			places.Edit(hit.Other).Position = place.openCell(random.New(bullet.Serial()))
		}
	})
	return frame.Systems().AddAll(keeping("horde.hero", gunner{
		hero: hero, places: places, velocities: ecs.Write[physics.Velocity](w), queries: physics.QueriesOf(w),
		keys: ecs.ReadResource[input.State](w),
		bullets: ecs.NewSpawner(w, physics.Dynamic(), render.Fill(shot, render.Hex(sand)), render.YSort{},
			physics.Collider{Shape: shot, Density: 1, Layers: bulletLayer, Ignore: gunnerLayer | bulletLayer}),
	}, (*gunner).act), hunt(hero))
}

// openCell returns the middle of a cell that has no wall or bush.
func (r *ruins) openCell(dice random.Source) geom.Vec2 {
	for side := float64(r.side); ; {
		if x, y := int(dice.Between(0, side)), int(dice.Between(0, side)); r.walls[y*r.side+x] == 0 {
			return geom.V(float64(x)+0.5, -float64(y)-0.5)
		}
	}
}

// wander returns the direction in which an entity strolls. Each takes a new one every two seconds.
func wander(e ecs.Entity, step uint64) geom.Vec2 {
	const stepsPerTurn = 120
	dice := random.New(e.Serial()<<32 + (step+e.Serial())/stepsPerTurn)
	return geom.V(1, 0).Rotate(dice.Between(-math.Pi, math.Pi))
}

func inSight(view ecs.View, queries physics.Queries, from, to geom.Vec2) bool {
	blocked, err := queries.Blocked(from, to, physics.Filter{Layers: physics.DefaultLayer})
	if err != nil {
		view.Report(err)
	}
	return !blocked
}

// hunt steers the enemies, and turns those red that see the hero.
func hunt(hero ecs.Entity) schedule.System {
	const strolling, chasing = 2, 4 // metres a second
	return schedule.System{Name: "horde.hunt", Phase: schedule.Fixed, Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		q.WithTag(enemyTag)
		places, velocities, sprites := ecs.Read[transform.Transform](q), ecs.Write[physics.Velocity](q), ecs.Write[render.Sprite](q)
		view, queries := ecs.ViewOf(s), physics.QueriesOf(s)
		var target transform.Transform
		var step uint64
		steer := func(batch ecs.Batch, _ *ecs.Commands) {
			place, velocity, sprite := places.Of(batch), velocities.Of(batch), sprites.Reader.Of(batch)
			for i, e := range batch.Entities() {
				color := render.Hex(indigo)
				if at := place[i].Position; inSight(view, queries, at, target.Position) {
					velocity[i].Linear, color = target.Position.Sub(at).Unit().Mul(chasing), render.Hex(coral)
				} else {
					velocity[i].Linear = wander(e, step).Mul(strolling)
				}
				if sprite[i].Color != color {
					sprites.At(batch, i).Color = color
				}
			}
		}
		return func(c *schedule.Context) {
			target, _ = places.Get(hero)
			step = c.Time.Steps
			c.Spread(q, steer)
		}
	}}
}

// gunner is the hero. He shoots by himself, and strolls too until the player first presses a key.
type gunner struct {
	hero   ecs.Entity
	played bool

	bullets    *ecs.Spawner
	places     ecs.Writer[transform.Transform]
	velocities ecs.Writer[physics.Velocity]
	queries    physics.Queries
	keys       ecs.Resource[input.State]
}

func (g *gunner) act(w *ecs.World, c *schedule.Context) {
	const speed, stepsPerShot = 6, 6
	place, alive := g.places.Get(g.hero)
	if !alive {
		return
	}
	if c.Time.Steps%stepsPerShot == 0 {
		g.shoot(w, place.Position)
	}
	var way geom.Vec2
	for _, h := range [...]hand{leftHand(), rightHand()} {
		keys := g.keys.Peek()
		way = way.Add(geom.V(keys.Axis(h.left, h.right), keys.Axis(h.down, h.jump)))
	}
	if g.played = g.played || way != (geom.Vec2{}); !g.played {
		way = wander(g.hero, c.Time.Steps)
	}
	if velocity := g.velocities.Edit(g.hero); velocity != nil {
		velocity.Linear = way.Unit().Mul(speed)
	}
}

// shoot aims at the nearest enemy in sight.
func (g *gunner) shoot(w *ecs.World, from geom.Vec2) {
	const reach, speed = 12.0, 30 // a step is shorter than an enemy is wide, so no engine needs Body.Bullet
	var room [32]physics.Found
	near, err := g.queries.InShape(room[:0], geom.Circle(reach), geom.Pose{Position: from}, physics.Filter{Layers: enemyLayer})
	if err != nil {
		w.Report(err)
	}
	aim := geom.V(reach, 0)
	for _, enemy := range near {
		if to := g.places.MustGet(enemy.Body).Position; to.Sub(from).Len() < aim.Len() && inSight(ecs.ViewOf(w), g.queries, from, to) {
			aim = to.Sub(from)
		}
	}
	if aim.Len() < reach {
		bullet := g.bullets.Spawn()
		w.AddTag(bullet, bulletTag)
		g.places.Edit(bullet).Position, g.velocities.Edit(bullet).Linear = from, aim.Unit().Mul(speed)
		audio.Play(w, audio.Once(shotSound))
	}
}
