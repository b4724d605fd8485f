//go:build cgo

package soak_test

import (
	"fmt"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
)

const (
	population = 70
	maxDepth   = 3
)

// Every component carries a tag in a field that does no harm, by which the
// checks know it again in a backend: a collider's group, a colour, and so on.
const (
	dampingPerTag = 0x1p-24
	unbreakable   = 1e12

	// Colours tell their kind of component by their alpha.
	spriteMark, textMark, sparkMark, lightMark, cameraMark = 0xfe, 0xfd, 0xfc, 0xfb, 0xff
)

func (g *game) tag() int32 {
	g.tags = g.tags%(1<<23) + 1
	return g.tags
}

func (g *game) color(mark uint8) render.Color { return render.Hex(uint32(g.tag())).WithAlpha(mark) }

func (g *game) edited() { g.unpushed, g.stepped = true, false }

func (g *game) anyone() ecs.Entity {
	if len(g.cast) == 0 {
		return ecs.Entity{}
	}
	return pick(g.dice, g.cast...)
}

func holders[T any](g *game, store ecs.Store[T]) []ecs.Entity {
	return slices.DeleteFunc(slices.Clone(g.cast), func(e ecs.Entity) bool { return !store.Has(e) })
}

// holder returns a random entity with a component, or zero.
func holder[T any](g *game, store ecs.Store[T]) ecs.Entity {
	if all := holders(g, store); len(all) > 0 {
		return pick(g.dice, all...)
	}
	return ecs.Entity{}
}

// with calls do unless e is zero, and reports whether it did.
func with(e ecs.Entity, do func(ecs.Entity)) bool {
	if !e.IsZero() {
		do(e)
	}
	return !e.IsZero()
}

// rewrite replaces a component with a new one, which corrects any bad value in it.
func rewrite[T any](g *game, store ecs.Store[T], fresh func() T) bool {
	return with(holder(g, store), func(e ecs.Entity) { store.Set(e, fresh()) })
}

func change[T any](g *game, store ecs.Store[T], edit func(*T)) bool {
	return with(holder(g, store), func(e ecs.Entity) { edit(store.Edit(e)) })
}

func toggle[T any](g *game, store ecs.Store[T]) bool {
	return with(holder(g, store), func(e ecs.Entity) { store.SetEnabled(e, !g.oneIn(3)) })
}

// addOrRemove keeps to entities with a sprite, so that the world soon has every archetype that it will ever have.
func addOrRemove[T any](g *game, store ecs.Store[T], fresh func() T) {
	if e := holder(g, g.sprites); !e.IsZero() && !store.Remove(e) {
		store.Add(e, fresh())
	}
}

// edit is a kind of edit that is counted by its name. Make reports whether it found something to edit.
type edit struct {
	name string
	make func() bool
}

func always(do func()) func() bool {
	return func() bool {
		do()
		return true
	}
}

func (g *game) edit(times int) {
	for range times {
		pick(g.dice, g.spawn, g.spawn, g.spawn, g.destroy, g.reparent, g.toggle, g.rewrite, g.rewrite, g.nudge, g.nudge, g.spoil)()
		for first := true; first && g.oneIn(2) || g.busy && !g.oneIn(3); first = false {
			if e := pick(g.dice, g.contentEdits...); e.make() {
				g.tally[e.name]++
			}
		}
		g.edited()
		g.tally["edits"]++
	}
}

func (g *game) spawn() {
	var parts []any
	switch at := g.placement(); g.IntN(24) {
	case 0, 1, 2:
		parts = []any{g.joint()}
	case 3, 4:
		parts = []any{at, g.collider(), g.sprite()}
	case 5, 6:
		parts = []any{at, g.sprite()}
	case 7:
		parts = []any{at, g.text()}
	case 8:
		parts = []any{at, g.light()}
	case 9:
		parts = pick(g.dice, []any{at, g.camera()}, []any{at, g.water()})
	case 10:
		parts = pick(g.dice, []any{g.effect()}, []any{Haze{render.Hex(0xe0e0ff)}}, []any{render.Ambient{Color: render.Hex(0x808080)}})
	case 11:
		parts = []any{at, Spark{g.color(sparkMark)}}
	case 12:
		parts = []any{at, g.body(), g.collider(), g.sprite(), script.Use("Spinner", script.Props{"rate": g.between(-2, 2)})}
	default:
		parts = []any{at, g.body(), g.collider(), g.sprite()}
	}
	g.add(parts...)
}

// add spawns an entity, or else makes room for one.
func (g *game) add(parts ...any) bool {
	if g.w.Len() >= population {
		g.destroy()
		return false
	}
	g.cast = append(g.cast, g.w.Spawn(parts...))
	return true
}

func (g *game) destroy() {
	if e := g.anyone(); !e.IsZero() {
		g.w.Destroy(e)
	}
}

// reap destroys what has left the stage, long before a good value could pass for a bad one.
func (g *game) reap() {
	for _, e := range g.cast {
		local, _ := g.locals.Get(e)
		velocity, _ := g.velocities.Get(e)
		for _, size := range [...]float64{local.Position.Len(), velocity.Linear.Len() / 4} {
			if size > 60 && size < 1e12 {
				g.w.Destroy(e)
				g.edited()
			}
		}
	}
}

func (g *game) reparent() { g.adopt(holder(g, g.locals)) }

// adopt gives an entity another parent, or none, and reports whether it did.
func (g *game) adopt(child ecs.Entity) bool {
	parent := holder(g, g.sprites)
	if child.IsZero() {
		return false
	}
	height := 0
	for e := range g.w.Descendants(child) {
		height = max(height, g.w.Depth(e)-g.w.Depth(child))
	}
	switch {
	case g.oneIn(3) || parent.IsZero():
		g.must(g.w.Detach(child))
	case g.w.Root(parent) == g.w.Root(child) || g.w.Depth(parent)+height >= maxDepth:
		return false
	case g.oneIn(2) && placed(transform.Resolve(g.w, child)) && placed(transform.Resolve(g.w, parent)):
		g.must(transform.Reparent(g.w, child, parent))
	default:
		g.must(g.w.SetParent(child, parent))
	}
	return true
}

func (g *game) toggle() {
	switch e := g.anyone(); g.IntN(10) {
	case 0:
		g.w.SetActive(e, !g.oneIn(3))
	case 1:
		g.w.SetTreeActive(e, !g.oneIn(3))
	case 2:
		toggle(g, g.bodies)
	case 3:
		toggle(g, g.colliders)
	case 4:
		toggle(g, g.joints)
	case 5:
		toggle(g, g.sprites)
	case 6:
		toggle(g, g.lights)
		toggle(g, g.cameras)
		toggle(g, g.texts)
	case 7:
		addOrRemove(g, g.bodies, g.body)
	case 8:
		addOrRemove(g, g.colliders, g.collider)
	default:
		script.SetEnabled(g.w, e, "Spinner", g.oneIn(2))
	}
}

func (g *game) rewrite() {
	switch g.IntN(12) {
	case 0, 1:
		rewrite(g, g.locals, g.placement)
	case 2:
		rewrite(g, g.bodies, g.body)
	case 3:
		rewrite(g, g.velocities, func() physics.Velocity { return physics.Velocity{Linear: g.within(8), Angular: g.between(-3, 3)} })
	case 4, 5:
		rewrite(g, g.colliders, g.collider)
	case 6:
		rewrite(g, g.joints, g.joint)
	case 7, 8:
		rewrite(g, g.sprites, g.sprite)
	case 9:
		rewrite(g, g.texts, g.text)
		rewrite(g, g.lights, g.light)
	case 10:
		rewrite(g, g.cameras, g.camera)
		rewrite(g, g.waters, g.water)
		rewrite(g, g.effects, g.effect)
	default:
		g.repaint(g.imageName())
	}
}

// nudge makes the small edits that a backend takes in place.
func (g *game) nudge() {
	switch g.IntN(8) {
	case 0, 1:
		change(g, g.locals, func(t *transform.Transform) { t.Position = t.Position.Add(g.within(0.5)) })
	case 2:
		change(g, g.bodies, func(b *physics.Body) { b.Asleep, b.Teleport = g.oneIn(2), g.oneIn(4) })
	case 3:
		change(g, g.colliders, func(c *physics.Collider) { c.Friction = g.Float64() })
	case 4:
		change(g, g.joints, func(j *physics.Joint) { j.Broken, j.CollideConnected = false, g.oneIn(2) })
	case 5:
		change(g, g.sprites, func(s *render.Sprite) { s.Order, s.Color = g.IntN(3), g.color(spriteMark) })
	case 6:
		physics.ForcesOf(g.w).Impulse(g.anyone(), g.within(5))
	default:
		g.castRay(g.queries)
	}
}

func (g *game) spoil() {
	switch g.IntN(20) {
	case 0:
		change(g, g.locals, func(t *transform.Transform) { t.Position.X = g.badNumber() })
	case 1:
		change(g, g.locals, func(t *transform.Transform) { t.Rotation = g.notFinite() })
	case 2:
		change(g, g.locals, func(t *transform.Transform) { t.Scale = pick(g.dice, geom.V(1, 0), geom.V(1, 1).Mul(g.badNumber())) })
	case 3:
		change(g, g.bodies, func(b *physics.Body) { *pick(g.dice, &b.Mass, &b.LinearDamping) = g.badAmount() })
	case 4:
		change(g, g.velocities, func(v *physics.Velocity) { *pick(g.dice, &v.Linear.X, &v.Angular) = g.badNumber() })
	case 5:
		change(g, g.colliders, func(c *physics.Collider) { *pick(g.dice, &c.Density, &c.Friction, &c.Restitution) = g.badAmount() })
	case 6:
		change(g, g.colliders, func(c *physics.Collider) { c.Shape = g.badShape() })
	case 7:
		change(g, g.joints, func(j *physics.Joint) { *pick(g.dice, &j.Length, &j.BreakForce) = g.badAmount() })
	case 8:
		change(g, g.sprites, func(s *render.Sprite) { s.Outline = g.badAmount() })
	case 9:
		change(g, g.sprites, func(s *render.Sprite) { s.Shape = g.badShape() })
	case 10:
		change(g, g.texts, func(t *render.Text) { t.Size = g.badAmount() })
	case 11:
		change(g, g.lights, func(l *render.Light) { l.Radius = g.badAmount() })
	case 12:
		change(g, g.cameras, func(c *render.Camera) { c.Height = g.badAmount() })
	case 13:
		change(g, g.waters, func(w *render.Water) { w.Amplitude = g.badAmount() })
	case 14:
		physics.ForcesOf(g.w).Impulse(g.anyone(), geom.V(g.badNumber(), 0))
	}
}

func (g *game) body() physics.Body {
	return physics.Body{
		Type: pick(g.dice, physics.DynamicBody, physics.DynamicBody, physics.DynamicBody, physics.KinematicBody, physics.StaticBody),
		Mass: pick(g.dice, 0, 0, g.between(1, 5)), LinearDamping: g.Float64(), AngularDamping: dampingPerTag * float64(g.tag()),
		FixedRotation: g.oneIn(8), Bullet: g.oneIn(30), NeverSleep: g.oneIn(10),
	}
}

func (g *game) collider() physics.Collider {
	return physics.Collider{
		Shape: g.shape(), Density: g.between(0.5, 2), Friction: g.Float64(), Restitution: g.Float64() / 2, Group: g.tag(),
		Sensor: g.oneIn(10), OneWay: g.oneIn(15), Layers: physics.Layers(1 + g.IntN(3)), Ignore: pick[physics.Layers](g.dice, 0, 0, 2),
	}
}

func (g *game) joint() physics.Joint {
	return physics.Joint{
		Type: physics.JointType(g.IntN(int(physics.MouseJoint) + 1)),
		A:    pick(g.dice, ecs.Entity{}, holder(g, g.bodies), holder(g, g.colliders)), B: holder(g, g.bodies),
		BreakForce: pick(g.dice, 0, g.between(50, 2000)), BreakTorque: unbreakable + float64(g.tag()),
	}
}

const (
	targetName = "target"
	targetSide = 16
)

func (g *game) sprite() render.Sprite {
	s := render.Sprite{
		Shape: g.shape(), Color: g.color(spriteMark), Order: g.IntN(3), Outline: pick(g.dice, 0, 0, 0.2),
		Blend: pick(g.dice, render.BlendAlpha, render.BlendAlpha, render.BlendAdd),
	}
	if g.oneIn(3) {
		// A name that never comes again shows whether anything is kept for it.
		s.Shape, s.Texture = geom.Box(1, g.between(0.5, 2)), pick(g.dice, g.imageName(), g.art(), g.art(), targetName, fmt.Sprint("missing", g.tag()))
		if s.Texture != targetName && g.oneIn(3) {
			s.ColorKey = keyColor
		}
	}
	return s
}

func (g *game) text() render.Text {
	return render.Text{Content: fmt.Sprint("H", string(rune('!'+g.IntN(90))), g.IntN(100)), TextStyle: render.TextStyle{
		Size: g.between(2, 5), Color: g.color(textMark), Font: pick(g.dice, render.FontRegular, render.FontMono, render.Font(fmt.Sprint("font", g.tag()))),
	}}
}

func (g *game) light() render.Light {
	return render.Light{Color: g.color(lightMark), Radius: g.between(2, 8), Softness: g.Float64(), NoShadows: g.oneIn(2)}
}

func (g *game) camera() render.Camera {
	c := render.Camera{Height: g.between(4, 12), Background: g.color(cameraMark), Order: 1}
	if g.oneIn(2) {
		c.Target, c.Resolution = targetName, render.Resolution{Width: targetSide, Height: targetSide}
	} else {
		c.Viewport = render.Viewport{X: g.Float64() / 2, Y: g.Float64() / 2, Width: 0.3, Height: 0.3}
	}
	return c
}

func (g *game) water() render.Water { return render.Water{Shape: geom.Box(g.between(2, 6), 1)} }

const brokenSource = "this is no GLSL"

func (g *game) effect() render.PostEffect {
	return render.PostEffect{Source: pick(g.dice, brokenSource,
		"vec4 effect(vec2 uv) { return source(uv).bgra; }", "vec4 effect(vec2 uv) { return source(uv.yx); }")}
}
