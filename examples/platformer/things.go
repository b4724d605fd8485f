package main

import (
	"math"

	"github.com/tandem2d/tandem/bridge/audio"
	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/anim"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
)

// Shuttle is the component that moves a lift or a bat there and back, once in a period.
type Shuttle struct {
	By           geom.Vec2
	Period, Time float64
}

// shuttles comes before the scripts, so that a rider knows where its lift is going.
var shuttles = schedule.System{Name: "shuttles", Phase: schedule.Fixed, Before: []string{script.FixedUpdateSystem},
	Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		all, places := ecs.Write[Shuttle](q), ecs.Write[transform.Transform](q)
		return func(c *schedule.Context) {
			for e := range q.Entities() {
				s, place := all.Edit(e), places.Edit(e)
				from := math.Cos(2 * math.Pi * s.Time / s.Period)
				s.Time += c.Time.Delta
				place.Position = place.Position.Add(s.By.Mul((from - math.Cos(2*math.Pi*s.Time/s.Period)) / 2))
			}
		}
	}}

// Walker paces up and down, and turns at a wall or a ledge.
type Walker struct {
	script.Base
	Speed float64 `script:",unit=m/s"`
}

func (k *Walker) FixedUpdate(dt float64) {
	m, ahead := script.Edit[physics.Mover](k), k.Position().Add(geom.V(math.Copysign(0.5, k.Speed), 0))
	ground, err := physics.QueriesOf(k.World()).Blocked(ahead, ahead.Add(geom.V(0, -1)), physics.Filter{Layers: 1})
	if _, wall := m.Wall(); wall || m.OnGround() && !ground {
		k.Speed = -k.Speed
	}
	k.World().Report(err)
	m.Velocity.X, script.Edit[render.Sprite](k).FlipX = k.Speed, k.Speed < 0
	move(&k.Base, m, dt)
}

// Stone gives way soon after it is stood on, and then comes back.
type Stone struct {
	script.Base
	trodden float64 // seconds ago
}

func (s *Stone) FixedUpdate(dt float64) {
	w, e := s.World(), s.Entity()
	hero, _ := ecs.Read[physics.Mover](w).Get(w.Find("hero"))
	if ground, _ := hero.Ground(); ground.Collider == e && s.trodden == 0 {
		audio.PlayAt(w, audio.Once("crack.wav").Within(20), s.Position())
		script.Edit[anim.Animator](s).Play("crack")
	} else if s.trodden == 0 {
		return
	}
	if s.trodden += dt; s.trodden > 3 {
		s.trodden = 0
		script.Edit[anim.Animator](s).Play("stone")
	}
	ecs.Component[physics.Collider](w).SetEnabled(e, s.trodden < 0.6)
	ecs.Component[render.Sprite](w).SetEnabled(e, s.trodden < 0.6)
}

func vanish(w *ecs.World, e ecs.Entity, at geom.Vec2, sound string) {
	w.Destroy(e)
	audio.PlayAt(w, audio.Once(sound+".wav").Within(30), at)
	puff, err := scene.Instantiate(w, "puff", transform.AtPoint(at))
	ecs.SubscribeTo(w, puff, func(anim.Finished) { w.Destroy(puff) })
	w.Report(err)
}

func move(b *script.Base, m *physics.Mover, dt float64) {
	m.Velocity.Y = max(m.Velocity.Y-gravity*dt, -20)
	at, err := physics.QueriesOf(b.World()).Move(m, b.Entity(), b.Position(), dt)
	b.Transform().Position = at
	b.World().Report(err)
}
