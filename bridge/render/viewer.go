package render

import (
	"math"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/visibility"
)

// Viewer is the component of a view that draws nothing, such as a guard's sight
// or a client's area of interest; ask a [Sight] what is in it. It is culled with
// the cameras, but needs neither them nor a picture.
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

// viewerReader reads the world's Viewer components. Like cameras, they cost more to
// cull than to read, so they are read anew every frame.
type viewerReader struct {
	*host
	query   *ecs.Query
	viewers ecs.Reader[Viewer]
	worlds  ecs.Reader[transform.World]

	// rejected and wasRejected hold the fields at fault in this frame and the last.
	rejected, wasRejected map[ecs.Entity]string
}

func newViewerReader(h *host) viewerReader {
	q := ecs.NewQuery(h.world)
	ecs.WithEnabled[Viewer](q)
	return viewerReader{
		host: h, query: q, viewers: ecs.Read[Viewer](q), worlds: ecs.Read[transform.World](q.Optional()),
		rejected: map[ecs.Entity]string{}, wasRejected: map[ecs.Entity]string{},
	}
}

// appendTo appends the valid ones, oldest first.
func (w *viewerReader) appendTo(points []Viewpoint, alpha float64) []Viewpoint {
	w.rejected, w.wasRejected = w.wasRejected, w.rejected
	clear(w.rejected)
	start, unplaced := len(points), transform.Identity()
	for batch := range w.query.Batches() {
		viewers, worlds := w.viewers.Of(batch), w.worlds.Of(batch)
		for i, e := range batch.Entities() {
			placed := &unplaced
			if worlds != nil {
				placed = &worlds[i]
			}
			from, to, local := w.drawn.Span(placed)
			if at := from.Lerp(to, alpha).Affine().Mul(local); w.validate(e, &viewers[i], at, placed) {
				points = append(points, Viewpoint{e, viewers[i].volume(at), viewers[i].Layers})
			}
		}
	}
	slices.SortFunc(points[start:], func(a, b Viewpoint) int { return a.Entity.Compare(b.Entity) })
	return points
}

// validate reports whether a viewer is valid, and says once why it is not.
func (w *viewerReader) validate(e ecs.Entity, v *Viewer, at geom.Affine, placed *transform.World) bool {
	component, kind := "Viewer", v.Shape.Kind()
	var f flaw
	switch size := v.Shape.Size(); {
	case kind != geom.KindBox && kind != geom.KindCircle:
		f = flaw{"Shape", v.Shape, "be a box or a circle"}
	case !(min(size.X, size.Y) > 0) || !inRange(size):
		f = flaw{"Shape", v.Shape, "have a size above 0 and at most " + maxLengthText}
	case !inRange(v.Offset):
		f = flaw{"Offset", v.Offset, "be within ±" + maxLengthText}
	case !inRange(at.Origin) || !inRange(at.X) || !inRange(at.Y):
		component, f = "Transform", transformFlaw(placed)
	default:
		return true
	}
	if w.rejected[e] = f.field; w.wasRejected[e] != f.field {
		w.reportFlaw(e, component, f)
	}
	return false
}
