package geom

import "math"

// Pose is a rigid placement: a turn about the origin, then a shift.
type Pose struct {
	Position Vec2
	Rotation float64
}

// Apply maps a point from the pose's space to the space around it.
func (p Pose) Apply(point Vec2) Vec2 { return point.Rotate(p.Rotation).Add(p.Position) }

// Lerp returns the pose a fraction t of the way from p to o. Angles are not
// wrapped, so a wheel that turns more than half a turn keeps its direction.
func (p Pose) Lerp(o Pose, t float64) Pose {
	return Pose{p.Position.Lerp(o.Position, t), p.Rotation + (o.Rotation-p.Rotation)*t}
}

// Affine returns the pose as a matrix.
func (p Pose) Affine() Affine {
	sin, cos := math.Sincos(p.Rotation)
	return Affine{Vec2{cos, sin}, Vec2{-sin, cos}, p.Position}
}

// Affine is a 2x3 matrix, given by where it sends the two axes and the origin.
// Unlike a position, rotation and scale, it can hold the shear that a turned
// child of a stretched parent has.
type Affine struct{ X, Y, Origin Vec2 }

// Identity returns the map that changes nothing.
func Identity() Affine { return Affine{X: Vec2{1, 0}, Y: Vec2{0, 1}} }

// Apply maps a point.
func (a Affine) Apply(point Vec2) Vec2 { return a.ApplyVector(point).Add(a.Origin) }

// ApplyVector maps a direction, which the origin does not affect.
func (a Affine) ApplyVector(v Vec2) Vec2 {
	return Vec2{a.X.X*v.X + a.Y.X*v.Y, a.X.Y*v.X + a.Y.Y*v.Y}
}

// Mul returns the map that applies inner first, then a.
func (a Affine) Mul(inner Affine) Affine {
	return Affine{a.ApplyVector(inner.X), a.ApplyVector(inner.Y), a.Apply(inner.Origin)}
}

// Det returns the factor by which areas grow; it is negative for a mirror image.
func (a Affine) Det() float64 { return a.X.Cross(a.Y) }

// Inverse returns the map that undoes a, and false if a is flat or not finite.
func (a Affine) Inverse() (Affine, bool) {
	det := a.Det()
	inverse := Affine{X: Vec2{a.Y.Y / det, -a.X.Y / det}, Y: Vec2{-a.Y.X / det, a.X.X / det}}
	inverse.Origin = inverse.ApplyVector(a.Origin).Neg()
	if !inverse.Finite() {
		return Affine{}, false
	}
	return inverse, true
}

// Finite reports whether no entry is NaN or infinite.
func (a Affine) Finite() bool { return a.X.Finite() && a.Y.Finite() && a.Origin.Finite() }
