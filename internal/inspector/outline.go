package inspector

import (
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/ui"
)

const (
	// childrenOutlined is how many children stand in for an entity that has no shape of its own.
	childrenOutlined = 32
	// farthest, in metres, keeps the outline of an entity with absurd values within what a pen takes.
	farthest = 1e9
)

// outline shows the selection in the world.
type outline struct {
	world *ecs.World
	scale float64
}

// draw marks an entity's origin and traces its shape, where it is drawn.
func (o outline) draw(e ecs.Entity) {
	if !knows[transform.World](o.world) || !knows[transform.Motion](o.world) { // a frame has met both
		return
	}
	if !o.trace(e) {
		traced := 0
		for child := range o.world.Children(e) {
			o.trace(child)
			if traced++; traced == childrenOutlined {
				break
			}
		}
	}
	if ecs.Read[transform.World](o.world).Has(e) {
		origin := o.place(e).Origin
		o.stroke([]geom.Vec2{origin, origin.Add(geom.V(1e-4, 0))}, 6)
	}
}

// place returns where an entity is drawn. Parallax does not move a collider, and
// differs between cameras, so a sprite goes by the first on the screen that shows it.
func (o outline) place(e ecs.Entity) geom.Affine {
	place := transform.DrawnOf(o.world).Affine(e)
	if peek[render.Parallax](o.world, e) == nil || peek[physics.Collider](o.world, e) != nil {
		return place
	}
	sprite := peek[render.Sprite](o.world, e)
	for view := range render.ViewsOf(o.world).All() {
		if view.Camera.Target == "" && (sprite == nil || shows(view, sprite)) {
			place.Origin = place.Origin.Add(render.ShiftIn(plumbing.Key{}, o.world, view)(e))
			break
		}
	}
	return place
}

// trace outlines an entity's collider or else its sprite, and reports whether it has either.
func (o outline) trace(e ecs.Entity) bool {
	var shape geom.Shape
	var offset geom.Vec2
	if collider := peek[physics.Collider](o.world, e); collider != nil {
		shape = collider.Shape
	} else if sprite := peek[render.Sprite](o.world, e); sprite != nil {
		shape = shapeOf(sprite)
		offset = render.PivotOffset(plumbing.Key{}, sprite, shape)
	}
	points := edge(shape)
	if len(points) < 2 {
		return false
	}
	place := o.place(e)
	for i, point := range points {
		points[i] = place.Apply(point.Add(offset))
	}
	o.stroke(points, 2)
	return true
}

// stroke draws a bright line on a dark one, which shows on any background.
func (o outline) stroke(points []geom.Vec2, width float64) {
	if slices.ContainsFunc(points, func(v geom.Vec2) bool { return !(v.Len() < farthest) }) {
		return
	}
	pen := render.WorldPen(o.world).InPixels().WithOrder(penOrder)
	pen.Polyline(points, render.Ink{Color: render.Hex(uint32(ui.Well)), Width: (width + 2) * o.scale})
	pen.Polyline(points, render.Ink{Color: render.Hex(uint32(ui.Accent)), Width: width * o.scale})
}

// edge returns the line round a shape, or along it if it is open.
func edge(shape geom.Shape) []geom.Vec2 {
	const arcs = 48
	var points []geom.Vec2
	switch shape.Kind() {
	case geom.KindBox:
		b := shape.Bounds()
		points = []geom.Vec2{b.Min, {X: b.Max.X, Y: b.Min.Y}, b.Max, {X: b.Min.X, Y: b.Max.Y}}
	case geom.KindCircle, geom.KindCapsule:
		end, radius := spine(shape)
		for i := range arcs {
			out := geom.V(radius, 0).Rotate((float64(i) + 0.5) * 2 * math.Pi / arcs)
			points = append(points, out.Add(end.Mul(math.Copysign(1, out.Dot(end)))))
		}
	case geom.KindPolygon, geom.KindLoop:
		points = shape.AppendPoints(nil)
	default:
		return shape.AppendPoints(nil)
	}
	return append(points, points[:min(1, len(points))]...)
}
