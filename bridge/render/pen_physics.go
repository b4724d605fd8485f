package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	physics "github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// ShowPhysics draws, over every camera's scene, what a physics backend really holds.
// It asks for the backend in each picture, so it follows a swap; nil turns it off.
func (b pipeline) ShowPhysics(backend func() physics.Backend) {
	b.canvas.pens.probe = physicsProbe{backend: backend}
}

const (
	staticColor    = 0xa9b4c0
	kinematicColor = 0xb48cff
	awakeColor     = 0xffa040
	asleepColor    = 0x4f8fe8
	sensorColor    = 0xf5e050
	jointColor     = 0x3fe0c8
	contactColor   = 0xff4050
)

// physicsProbe draws snapshots of a physics backend.
type physicsProbe struct {
	backend  func() physics.Backend
	snapshot physics.Snapshot
	failing  bool

	pen   Pen
	views []View
	pixel float64 // in metres, for the first camera, which sizes the markers
}

// draw returns an error only when the backend begins to fail.
func (p *physicsProbe) draw(pen Pen, views []View) error {
	if p.backend == nil || len(views) == 0 {
		return nil
	}
	backend, failed := p.backend(), p.failing
	if backend == nil {
		return nil
	}
	err := p.inspect(backend)
	if p.failing = err != nil; p.failing && !failed {
		return err
	}
	if !p.failing {
		p.pen, p.views, p.pixel = pen, views, 1/views[0].PixelsPerMeter()
		p.drawSnapshot()
	}
	return nil
}

func (p *physicsProbe) inspect(backend physics.Backend) (err error) {
	defer catch("the physics backend cannot be drawn: it", &err)
	if err := backend.Inspect(&p.snapshot); err != nil {
		return fmt.Errorf("the %s physics backend cannot be drawn: %w", backend.Info().Name, err)
	}
	return nil
}

func (p *physicsProbe) drawSnapshot() {
	for i := range p.snapshot.Shapes {
		p.drawShape(&p.snapshot.Shapes[i])
	}
	for i := range p.snapshot.Joints {
		p.drawJoint(&p.snapshot.Joints[i])
	}
	for _, c := range p.snapshot.Contacts {
		if length := 16 * p.pixel; p.seen(geom.Rect{Min: c.Point, Max: c.Point}.Grow(length)) {
			p.pen.Arrow(c.Point, c.Point.Add(c.Normal.Mul(length)), Ink{Color: Hex(contactColor), Width: 1.25})
			p.dot(c.Point, contactColor)
		}
	}
}

func (p *physicsProbe) seen(bounds geom.Rect) bool {
	for i := range p.views {
		if p.views[i].Volume().Overlaps(bounds) {
			return true
		}
	}
	return false
}

// body returns a body, or for no id the world: a static one at the origin.
func (p *physicsProbe) body(id physics.BodyID) physics.Body {
	bodies := p.snapshot.Bodies
	if i, ok := slices.BinarySearchFunc(bodies, id, func(b physics.Body, id physics.BodyID) int { return cmp.Compare(b.ID, id) }); ok {
		return bodies[i]
	}
	return physics.Body{}
}

func colorOfCollider(shape *physics.Shape, body *physics.Body) Color {
	switch {
	case shape.Sensor:
		return Hex(sensorColor)
	case body.Type == physics.StaticBody:
		return Hex(staticColor)
	case body.Type == physics.KinematicBody:
		return Hex(kinematicColor)
	case body.Asleep:
		return Hex(asleepColor)
	}
	return Hex(awakeColor)
}

func (p *physicsProbe) drawShape(shape *physics.Shape) {
	body, g := p.body(shape.Body), &shape.Geometry
	placement := body.Pose.Affine()
	if !p.seen(g.Bounds(placement)) {
		return
	}
	var points [physics.MaxPoints]geom.Vec2
	for i := range g.Count {
		points[i] = placement.Apply(g.Points[i])
	}
	color := colorOfCollider(shape, &body)
	fill, edge := Ink{Color: color.WithAlpha(0x40)}, Ink{Color: color, Width: 1.5}
	switch g.Kind {
	case physics.KindSegment:
		p.pen.Line(points[0], points[1], edge)
	case physics.KindCircle:
		p.pen.Circle(points[0], g.Radius, fill)
		p.pen.Circle(points[0], g.Radius, edge)
		p.pen.Line(points[0], points[0].Add(placement.X.Mul(g.Radius)), Ink{Color: color}) // shows it turn
	case physics.KindCapsule:
		axis := points[1].Sub(points[0])
		capsule := geom.Capsule(axis.Len()+2*g.Radius, 2*g.Radius)
		pose := geom.Pose{Position: points[0].Lerp(points[1], 0.5), Rotation: math.Atan2(axis.Y, axis.X)}
		p.pen.Shape(capsule, pose, fill)
		p.pen.Shape(capsule, pose, edge)
	default:
		p.pen.Polygon(points[:g.Count], fill)
		p.pen.Polygon(points[:g.Count], edge)
	}
}

// drawJoint draws a line between the anchors, and a faint one to each from its body's origin.
func (p *physicsProbe) drawJoint(joint *physics.Joint) {
	poseA, poseB := p.body(joint.A).Pose, p.body(joint.B).Pose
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
	bounds := nowhere()
	for _, point := range points {
		bounds = bounds.Union(geom.Rect{Min: point, Max: point})
	}
	if p.seen(bounds) {
		p.pen.Polyline(points[:], Ink{Color: Hex(jointColor).WithAlpha(0x80)})
		p.pen.Line(a, b, Ink{Color: Hex(jointColor), Width: 2})
		p.dot(a, jointColor)
		p.dot(b, jointColor)
	}
}

// dot is a line of no length, whose round ends have the same size at any zoom.
func (p *physicsProbe) dot(at geom.Vec2, color uint32) {
	p.pen.Line(at, at, Ink{Color: Hex(color), Width: 6})
}
