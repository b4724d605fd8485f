package main

import (
	"cmp"
	"math"

	"github.com/tandem2d/tandem/bridge/audio"
	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/anim"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
)

const hearts, gravity, pit = 3, 38, -26

// Hero is the fox that the player steers.
type Hero struct {
	script.Base
	Speed float64 `script:",unit=m/s"`
	Jump  float64 `script:",unit=m/s"`

	game     *game
	progress *Progress
	// These count seconds down. A jump may come a little after the ledge, or a little before the landing.
	footing, wish, unhurt float64
	rising                bool // in a jump that letting go cuts short
}

func (h *Hero) Ready() {
	h.progress = ecs.WriteResource[Progress](h.World())
	h.progress.Flag = cmp.Or(h.progress.Flag, h.Position())
	h.Transform().Position = h.progress.Flag
	script.SubscribeTo(h, h.Entity(), func(e anim.Event) { h.play(e.Name) })
}

func (h *Hero) FixedUpdate(dt float64) {
	h.progress.Seconds += dt
	h.footing, h.wish, h.unhurt = h.footing-dt, h.wish-dt, h.unhurt-dt
	m := script.Edit[physics.Mover](h)
	h.steer(m, dt)
	move(&h.Base, m, dt)
	h.dress(m)
	for pair := range physics.ContactsOf(h.World()).Overlapping(h.Entity()) {
		h.touch(m, pair.Other)
	}
	if h.Position().Y < pit || h.progress.Wounds >= hearts {
		h.respawn(m)
	}
}

func (h *Hero) steer(m *physics.Mover, dt float64) {
	in := h.Actions()
	wanted := in.Axis("left", "right")*h.Speed - m.Velocity.X
	m.Velocity.X += min(max(wanted, -60*dt), 60*dt)
	m.DropThrough = in.Value("down") > 0.8
	if m.OnGround() {
		h.footing = 0.1
	}
	if in.Pressed("jump") {
		h.wish = 0.12
	}
	if h.footing > 0 && h.wish > 0 {
		m.Velocity.Y, h.footing, h.wish, h.rising = h.Jump, 0, 0, true
		h.play("jump")
	} else if h.rising && !in.Down("jump") {
		m.Velocity.Y, h.rising = min(m.Velocity.Y, h.Jump/3), false
	}
}

func (h *Hero) dress(m *physics.Mover) {
	switch animator := script.Edit[anim.Animator](h); {
	case !m.OnGround() && m.Velocity.Y > 0:
		animator.Play("jump")
	case !m.OnGround():
		animator.Play("fall")
	case math.Abs(m.Velocity.X) > 0.5:
		animator.Play("run")
	default:
		animator.Play("idle")
	}
	sprite := script.Edit[render.Sprite](h)
	if x := h.Actions().Axis("left", "right"); x != 0 {
		sprite.FlipX = x < 0
	}
	if sprite.Color = render.Hex(0xffffff); h.unhurt > 0 && int(h.unhurt*12)%2 == 0 {
		sprite.Color = sprite.Color.WithAlpha(70)
	}
}

// touch goes by tags, which an object gets from its class and its prefab.
func (h *Hero) touch(m *physics.Mover, e ecs.Entity) {
	w, p, at := h.World(), h.progress, transform.Resolve(h.World(), e).Origin
	switch {
	case w.HasTag(e, "coin"):
		h.take(e, at, "coin", &p.Coins, 1)
	case w.HasTag(e, "gem"):
		h.take(e, at, "gem", &p.Gems, 1)
	case w.HasTag(e, "heart") && p.Wounds > 0:
		h.take(e, at, "flag", &p.Wounds, -1)
	case w.HasTag(e, "spring") && m.Velocity.Y < h.Jump:
		m.Velocity.Y, h.rising, h.footing = 25.5, false, 0
		ecs.Write[anim.Animator](w).Edit(e).Restart()
		h.play("spring")
	case w.HasTag(e, "soft") && m.Velocity.Y < 0 && h.Position().Y > at.Y:
		m.Velocity.Y, h.rising = h.Jump, true
		vanish(w, e, at, "stomp")
	case w.HasTag(e, "harmful") && h.unhurt <= 0:
		m.Velocity, h.unhurt, h.rising = geom.V(-math.Copysign(9, m.Velocity.X), 11), 1.5, false
		p.Wounds++
		h.play("hurt")
	case w.HasTag(e, "flag") && ecs.Read[anim.Animator](w).MustGet(e).Clip != "raised":
		p.Flag, p.Wounds = at, 0
		ecs.Write[anim.Animator](w).Edit(e).Play("raised")
		h.play("flag")
		w.Report(h.game.save(*p))
	case w.HasTag(e, "door"):
		next, _ := level.Property[string](w, e, "next") // the last door has none
		*ecs.WriteResource[Menu](w) = Menu{Next: next, Open: next == "", Won: next == ""}
	}
}

func (h *Hero) take(e ecs.Entity, at geom.Vec2, sound string, count *int, by int) {
	*count += by
	h.progress.Taken = append(h.progress.Taken, at)
	vanish(h.World(), e, at, sound)
}

func (h *Hero) respawn(m *physics.Mover) {
	h.Transform().Position, m.Velocity, h.progress.Wounds, h.unhurt = h.progress.Flag, geom.Vec2{}, 0, 1.5
	script.Edit[physics.Body](h).Teleport = true
	audio.Play(h.World(), audio.Once("hurt.wav").WithPitch(0.6))
}

func (h *Hero) play(sound string) { audio.Play(h.World(), audio.Once(sound+".wav")) }
