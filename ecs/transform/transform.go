// Package transform places entities in the plane.
//
// A game writes [Transform], which is relative to the entity's parent. The
// [Propagator] derives [World] from it, visiting only the subtrees that changed.
// Between fixed steps a body is drawn on the way from its previous pose to its
// present one; [Drawn] tells where that is.
package transform

import (
	"reflect"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// Transform is the component that places an entity in its parent's space: scale
// first, then rotation, then position. An ancestor without one counts as identity.
type Transform struct {
	Position geom.Vec2
	Rotation float64
	// Scale may be negative to mirror. The zero vector means (1, 1), so that a
	// literal can leave it out; to shrink something away, stop just short of zero.
	Scale geom.Vec2 `scene:",omitzero"`
}

// At returns a Transform at (x, y), neither turned nor scaled.
func At(x, y float64) Transform { return Transform{Position: geom.V(x, y), Scale: geom.V(1, 1)} }

// AtPoint is [At] for a position that is a vector already.
func AtPoint(position geom.Vec2) Transform { return At(position.X, position.Y) }

// Turned returns t with the given rotation.
func (t Transform) Turned(angle float64) Transform {
	t.Rotation = angle
	return t
}

// Scaled returns t with the given scale.
func (t Transform) Scaled(x, y float64) Transform {
	t.Scale = geom.V(x, y)
	return t
}

// Declare implements [ecs.Declarer].
func (Transform) Declare(t *ecs.Type) {
	t.SetDefault(At(0, 0))
	t.Derive(ecs.TypeOf[World](t.World()))
	ecs.Internals(plumbing.Key{}, t.World()).Exempt(reflect.TypeFor[World]()) // a Draw may bring it up to date
}

// Affine returns the map from the entity's space to its parent's.
func (t Transform) Affine() geom.Affine {
	x, y := axes(t.Rotation, t.Scale)
	return geom.Affine{X: x, Y: y, Origin: t.Position}
}

func axes(rotation float64, scale geom.Vec2) (x, y geom.Vec2) {
	if scale == (geom.Vec2{}) {
		scale = geom.V(1, 1)
	}
	if rotation == 0 {
		return geom.V(scale.X, 0), geom.V(0, scale.Y)
	}
	sin, cos := sincos(rotation)
	return geom.V(cos*scale.X, sin*scale.X), geom.V(-sin*scale.Y, cos*scale.Y)
}

// World is the component that holds the map from an entity's space to the
// world's, as of the last propagation. It comes and goes with [Transform] and
// is for reading only.
type World struct {
	geom.Affine
	// Rotation is the sum of the rotations from the root down, each reversed
	// under a mirror. Unlike the matrix it counts whole turns and ignores scale.
	Rotation float64

	anchor ecs.Entity // the entity at or above whose Motion this one is drawn with
}

// Identity returns the space in which roots are placed.
func Identity() World { return World{Affine: geom.Identity()} }

// Pose returns the position and rotation, without scale.
func (w World) Pose() geom.Pose { return geom.Pose{Position: w.Origin, Rotation: w.Rotation} }

// Child returns the World of an entity that local places in w's space.
func (w World) Child(local Transform) World {
	return World{w.Mul(local.Affine()), w.Rotation + w.handedness()*local.Rotation, w.anchor}
}

// Local returns the position and rotation that give a child of w the given
// world pose, and false if w is flat, so that there are none.
func (w World) Local(pose geom.Pose) (geom.Pose, bool) {
	inverse, ok := w.Inverse()
	position := inverse.ApplyVector(pose.Position.Sub(w.Origin))
	return geom.Pose{Position: position, Rotation: w.handedness() * (pose.Rotation - w.Rotation)}, ok
}

func (w World) handedness() float64 {
	if w.Det() < 0 {
		return -1
	}
	return 1
}

func rootAt(local *Transform) World { return World{Affine: local.Affine(), Rotation: local.Rotation} }
