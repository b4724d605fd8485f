// Package physicsdraw draws the colliders, joints and contacts that a physics backend holds.
package physicsdraw

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	physicsbridge "github.com/tandem2d/tandem/bridge/physics"
	physics "github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/seam"
)

const (
	staticColor    = 0xa9b4c0
	kinematicColor = 0xb48cff
	awakeColor     = 0xffa040
	asleepColor    = 0x4f8fe8
	sensorColor    = 0xf5e050
	jointColor     = 0x3fe0c8
	contactColor   = 0xff4050
)

// Overlay draws over every camera's scene, and under other pens.
type Overlay struct {
	on, failing bool
	pen         render.Pen
	snapshot    physics.Snapshot
	views       []render.View
	regions     []geom.Rect // that those cover
	pixel       float64     // in metres, for the first camera, which sizes the markers
}

// Add returns an overlay that is off. It asks for the backend in each picture, so it follows a swap.
func Add(w *ecs.World, bridge *render.Bridge, backend func() physics.Backend) *Overlay {
	o := &Overlay{pen: render.WorldPen(w).InPixels().WithOrder(math.MinInt32)}
	bridge.BeforeGraph(func(views []render.View) {
		if !o.on || len(views) == 0 {
			return
		}
		err := o.inspect(backend())
		if err == nil {
			o.views, o.pixel = views, views[0].Size().Y/views[0].ScreenRect().Size().Y
			o.addTerrain(w)
			o.drawSnapshot()
		} else if !o.failing {
			w.Report(err)
		}
		o.failing = err != nil
	})
	return o
}

// Show switches the overlay on or off.
func (o *Overlay) Show(on bool) {
	if on != o.on {
		*o = Overlay{on: on, pen: o.pen} // the snapshot is as large as the world
	}
}

func (o *Overlay) inspect(backend physics.Backend) (err error) {
	defer seam.Catch("the physics backend cannot be drawn: it", &err)
	if err := backend.Inspect(&o.snapshot); err != nil {
		return fmt.Errorf("the %s physics backend cannot be drawn: %w", backend.Info().Name, err)
	}
	return nil
}

// addTerrain adds the tiles in view, of which the backend holds only outlines near bodies.
func (o *Overlay) addTerrain(w *ecs.World) {
	o.regions = o.regions[:0]
	for i := range o.views {
		if bounds, ok := o.views[i].Volume().Bounds(); ok {
			o.regions = append(o.regions, bounds)
		}
	}
	physicsbridge.ShowTerrain(plumbing.Key{}, w, &o.snapshot, o.regions)
}

func (o *Overlay) drawSnapshot() {
	for i := range o.snapshot.Shapes {
		o.drawShape(&o.snapshot.Shapes[i])
	}
	for i := range o.snapshot.Joints {
		o.drawJoint(&o.snapshot.Joints[i])
	}
	for _, c := range o.snapshot.Contacts {
		if length := 16 * o.pixel; o.inView(geom.Rect{Min: c.Point, Max: c.Point}.Grow(length)) {
			o.pen.Arrow(c.Point, c.Point.Add(c.Normal.Mul(length)), render.Ink{Color: render.Hex(contactColor), Width: 1.25})
			o.dot(c.Point, contactColor)
		}
	}
}

func (o *Overlay) inView(bounds geom.Rect) bool {
	for i := range o.views {
		if o.views[i].Volume().Overlaps(bounds) {
			return true
		}
	}
	return false
}

// body returns a body, or for no id the world: a static one at the origin.
func (o *Overlay) body(id physics.BodyID) physics.Body {
	bodies := o.snapshot.Bodies
	if i, ok := slices.BinarySearchFunc(bodies, id, func(b physics.Body, id physics.BodyID) int { return cmp.Compare(b.ID, id) }); ok {
		return bodies[i]
	}
	return physics.Body{}
}

func colorOfCollider(shape *physics.Shape, body *physics.Body) render.Color {
	switch {
	case shape.Sensor:
		return render.Hex(sensorColor)
	case body.Type == physics.StaticBody:
		return render.Hex(staticColor)
	case body.Type == physics.KinematicBody:
		return render.Hex(kinematicColor)
	case body.Asleep:
		return render.Hex(asleepColor)
	}
	return render.Hex(awakeColor)
}

func (o *Overlay) drawShape(shape *physics.Shape) {
	body, g := o.body(shape.Body), &shape.Geometry
	placement := body.Pose.Affine()
	if !o.inView(g.Bounds(placement)) {
		return
	}
	var points [physics.MaxPoints]geom.Vec2
	for i := range g.Count {
		points[i] = placement.Apply(g.Points[i])
	}
	color := colorOfCollider(shape, &body)
	fill, edge := render.Ink{Color: color.WithAlpha(0x40)}, render.Ink{Color: color, Width: 1.5}
	switch g.Kind {
	case physics.KindSegment:
		o.pen.Line(points[0], points[1], edge)
	case physics.KindCircle:
		o.pen.Circle(points[0], g.Radius, fill)
		o.pen.Circle(points[0], g.Radius, edge)
		o.pen.Line(points[0], points[0].Add(placement.X.Mul(g.Radius)), render.Ink{Color: color}) // shows it turn
	case physics.KindCapsule:
		axis := points[1].Sub(points[0])
		capsule := geom.Capsule(axis.Len()+2*g.Radius, 2*g.Radius)
		pose := geom.Pose{Position: points[0].Lerp(points[1], 0.5), Rotation: math.Atan2(axis.Y, axis.X)}
		o.pen.Shape(capsule, pose, fill)
		o.pen.Shape(capsule, pose, edge)
	default:
		o.pen.Polygon(points[:g.Count], fill)
		o.pen.Polygon(points[:g.Count], edge)
	}
}

// drawJoint draws a line between the anchors, and a faint one to each from its body's origin.
func (o *Overlay) drawJoint(joint *physics.Joint) {
	poseA, poseB := o.body(joint.A).Pose, o.body(joint.B).Pose
	a, b := poseA.Apply(joint.AnchorA), poseB.Apply(joint.AnchorB)
	switch joint.Kind {
	case physics.MouseJoint:
		a = joint.Target
	case physics.MotorJoint:
		a, b = poseA.Apply(joint.Target), poseB.Position
	}
	if joint.A == 0 || joint.Kind == physics.MouseJoint {
		poseA.Position = a
	}
	points := [...]geom.Vec2{poseA.Position, a, b, poseB.Position}
	bounds := geom.Rect{Min: a, Max: a}
	for _, point := range points {
		bounds = bounds.Union(geom.Rect{Min: point, Max: point})
	}
	if o.inView(bounds) {
		o.pen.Polyline(points[:], render.Ink{Color: render.Hex(jointColor).WithAlpha(0x80)})
		o.pen.Line(a, b, render.Ink{Color: render.Hex(jointColor), Width: 2})
		o.dot(a, jointColor)
		o.dot(b, jointColor)
	}
}

// dot is a line of no length, whose round ends have the same size at any zoom.
func (o *Overlay) dot(at geom.Vec2, color uint32) {
	o.pen.Line(at, at, render.Ink{Color: render.Hex(color), Width: 6})
}
