package inspector

import (
	"cmp"
	"math"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// lineReach is how near, in its own space, a point must be to a sprite that is a line.
const lineReach = 0.1

// Pick returns the entity at a point of the world, or the zero Entity. That is the youngest
// solid collider there, or else the youngest sensor, or else the topmost sprite that the view
// shows there. It may look at every sprite, so call it for a click, not each frame.
func Pick(w *ecs.World, point geom.Vec2, view render.View) ecs.Entity {
	for _, sensors := range [...]physics.SensorChoice{physics.NoSensors, physics.OnlySensors} {
		// Without a backend that answers queries, the sprites are still there to pick.
		found, err := physics.QueriesOf(w).AtPoint(nil, point, physics.Filter{Sensors: sensors})
		if err == nil && len(found) > 0 {
			return found[len(found)-1].Collider
		}
	}
	return pickSprite(w, point, view)
}

func pickSprite(w *ecs.World, point geom.Vec2, view render.View) (top ecs.Entity) {
	if !knows[render.Sprite](w) {
		return top
	}
	q := ecs.NewQuery(w)
	ecs.WithEnabled[render.Sprite](q)
	sprites, places := ecs.Read[render.Sprite](q), ecs.Read[transform.World](q)
	shift, depth := render.ShiftIn(plumbing.Key{}, w, view), render.DepthIn(plumbing.Key{}, w)
	topOrder := math.MinInt
	for batch := range q.Batches() {
		sprite, placed := sprites.Of(batch), places.Of(batch)
		for i, e := range batch.Entities() {
			s := &sprite[i]
			if !shows(view, s) || s.Order < topOrder {
				continue
			}
			toLocal, ok := placed[i].Inverse()
			hit := ok && contains(shapeOf(s), toLocal.Apply(point.Sub(shift(e))).Sub(render.PivotOffset(plumbing.Key{}, s, shapeOf(s))))
			if hit && (s.Order > topOrder || cmp.Or(cmp.Compare(depth(e), depth(top)), e.Compare(top)) > 0) {
				top, topOrder = e, s.Order
			}
		}
	}
	return top
}

func shows(view render.View, s *render.Sprite) bool {
	return view.Camera.Layers == 0 || s.Layers == 0 || view.Camera.Layers&s.Layers != 0
}

// shapeOf returns a sprite's shape. One that takes its width from a texture counts as square.
func shapeOf(s *render.Sprite) geom.Shape {
	if s.Shape.Kind() == geom.KindNone {
		return geom.Box(1, 1)
	}
	return s.Shape
}

func contains(shape geom.Shape, point geom.Vec2) bool {
	switch shape.Kind() {
	case geom.KindBox:
		return shape.Bounds().Contains(point)
	case geom.KindCircle, geom.KindCapsule:
		end, radius := spine(shape)
		return distance(point, end.Neg(), end) <= radius
	case geom.KindPolygon:
		return encloses(shape, point)
	}
	n := shape.NumPoints()
	for i := range n {
		last := i == n-1 && shape.Kind() != geom.KindLoop
		if !last && distance(point, shape.Point(i), shape.Point((i+1)%n)) <= lineReach {
			return true
		}
	}
	return false
}

// spine describes a circle or a capsule as all within a radius of the line from -end to end.
func spine(shape geom.Shape) (end geom.Vec2, radius float64) {
	half := shape.Size().Mul(0.5)
	radius = min(half.X, half.Y)
	return half.Sub(geom.V(radius, radius)), radius
}

// encloses counts the edges to the right of a point, so the polygon may be concave.
func encloses(polygon geom.Shape, point geom.Vec2) (inside bool) {
	n := polygon.NumPoints()
	for i := range n {
		a, b := polygon.Point(i), polygon.Point((i+1)%n)
		if (a.Y > point.Y) != (b.Y > point.Y) && point.X < a.X+(point.Y-a.Y)/(b.Y-a.Y)*(b.X-a.X) {
			inside = !inside
		}
	}
	return inside
}

// distance returns how far a point is from the line between a and b.
func distance(point, a, b geom.Vec2) float64 {
	along, share := b.Sub(a), 0.0
	if square := along.Dot(along); square > 0 {
		share = max(0, min(1, point.Sub(a).Dot(along)/square))
	}
	return point.Sub(a.Lerp(b, share)).Len()
}
