package render

import (
	"math"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/visibility"
)

// Viewer is the component of a view that draws nothing, such as a guard's sight
// or a client's area of interest; ask a [Sight] what is in it. It needs neither a
// camera nor a picture, and costs nothing until it changes or is asked about.
//
// It moves, turns, mirrors and scales with its entity as drawn. A stretched circle
// takes the larger scale. An entity that is inside its own view sees itself.
type Viewer struct {
	// Shape is a box or a circle.
	Shape geom.Shape
	// Offset is the shape's centre, in the entity's space.
	Offset geom.Vec2
	// Layers says what it sees.
	Layers Layers
}

// Declare implements [ecs.Declarer]. The default sees 10 m all round, and a Transform comes with it.
func (Viewer) Declare(t *ecs.Type) {
	t.SetDefault(Viewer{Shape: geom.Circle(10)})
	t.Require(ecs.TypeOf[transform.Transform](t.World()))
}

func (v *Viewer) volume(at geom.Affine) visibility.Volume {
	center := at.Apply(v.Offset)
	if v.Shape.Kind() == geom.KindCircle {
		return visibility.Circle(center, v.Shape.Radius()*max(at.X.Len(), at.Y.Len()))
	}
	// Sheared by a parent, it is the rectangle around the parallelogram.
	rotation, size := at.X.Angle(), v.Shape.Size()
	side := at.Y.Mul(size.Y).Rotate(-rotation)
	return visibility.Box(center, geom.V(at.X.Len()*size.X+math.Abs(side.X), math.Abs(side.Y)), rotation)
}

// flaw returns what is wrong with v, or the zero flaw.
func (v *Viewer) flaw() flaw {
	switch kind, size := v.Shape.Kind(), v.Shape.Size(); {
	case kind != geom.KindBox && kind != geom.KindCircle:
		return flaw{"Shape", v.Shape, "be a box or a circle"}
	case !(min(size.X, size.Y) > 0) || !inRange(size):
		return flaw{"Shape", v.Shape, wantSize}
	case !inRange(v.Offset):
		return flaw{"Offset", v.Offset, wantRange}
	}
	return flaw{}
}
