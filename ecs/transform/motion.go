package transform

import (
	"fmt"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
)

// Motion is the component in which a simulation leaves an entity's world pose
// before and after its last fixed step. The entity and its descendants are drawn
// between the two. The physics bridge keeps it for bodies.
type Motion struct {
	From, To geom.Pose
	Mode     MotionMode
}

// MotionMode says when a [Motion] applies.
type MotionMode uint8

const (
	// MotionInherited ignores From and To: the entity is drawn with its parent.
	MotionInherited MotionMode = iota
	// MotionSimulated applies while the entity is at To. Moving it elsewhere is
	// thus a teleport, drawn at once, with no step needed to notice it.
	MotionSimulated
	// MotionChasing applies wherever the entity's Transform is, since that holds
	// a target which the simulation has yet to reach.
	MotionChasing
)

// String returns "inherited", "simulated" or "chasing".
func (m MotionMode) String() string {
	if m > MotionChasing {
		return fmt.Sprintf("MotionMode(%d)", m)
	}
	return [...]string{"inherited", "simulated", "chasing"}[m]
}

// anchorOf returns whose motion e is drawn with, given its own and its placement.
func (m *Motion) anchorOf(e ecs.Entity, placed *World) ecs.Entity {
	switch {
	case m.Mode == MotionInherited:
		return placed.anchor
	case m.Mode == MotionChasing, m.From != m.To && near(m.To.Position.Sub(placed.Origin), m.To.Rotation-placed.Rotation):
		return e
	}
	return ecs.Entity{}
}

// near allows for the rounding of a pose that was stored in its parent's space.
func near(shift geom.Vec2, turn float64) bool {
	const slack = 1e-7
	return shift.Dot(shift)+turn*turn < slack*slack
}

// Drawn tells where entities appear in this frame's picture. It is valid from
// the PostPhysics phase on. A camera that follows a body should follow this
// rather than its Transform, or the body will seem to jitter.
type Drawn struct {
	worlds  ecs.Reader[World]
	motions ecs.Reader[Motion]
	time    ecs.Resource[schedule.Time]
}

// DrawnOf returns a Drawn for the scope's world. Give it a world or a system's
// set-up; a query would be narrowed by it.
func DrawnOf(s ecs.Scope) Drawn {
	return Drawn{ecs.Read[World](s), ecs.Read[Motion](s), ecs.ReadResource[schedule.Time](s)}
}

// Affine returns the map from e's space to the world's, as drawn, or the identity if e has no Transform.
func (d Drawn) Affine(e ecs.Entity) geom.Affine {
	placed := d.worlds.Peek(e)
	if placed == nil {
		return geom.Identity()
	}
	from, to, local := d.Span(placed)
	return from.Lerp(to, d.time.Get().Alpha).Affine().Mul(local)
}

// Span returns how a renderer draws what is placed so, for any fraction alpha of
// a step: at from.Lerp(to, alpha).Affine().Mul(local). It changes only when the
// World component is written, so a renderer need not look at it every frame.
func (d Drawn) Span(placed *World) (from, to geom.Pose, local geom.Affine) {
	if placed.Interpolated() {
		motion, body := d.motions.Peek(placed.anchor), d.worlds.Peek(placed.anchor)
		if motion != nil && body != nil {
			sin, cos := sincos(body.Rotation)
			unturn := func(v geom.Vec2) geom.Vec2 { return geom.V(cos*v.X+sin*v.Y, cos*v.Y-sin*v.X) }
			local.X, local.Y, local.Origin = unturn(placed.X), unturn(placed.Y), unturn(placed.Origin.Sub(body.Origin))
			return motion.From, motion.To, local
		}
	}
	still := geom.Pose{Position: placed.Origin}
	return still, still, geom.Affine{X: placed.X, Y: placed.Y}
}

// Interpolated reports whether the entity may be drawn somewhere other than at w.
func (w World) Interpolated() bool { return !w.anchor.IsZero() }
