package physicstest

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// The model works out what the backend should hold from the components alone, in
// the slowest and plainest way. It shares no code with the bridge.

// check compares the backend and the events with the components.
func (p *player) check() {
	p.Check(errors.Join(p.unexpected...))
	held := p.Snapshot()
	rig.Want(p.Sim, "the backend's world", held.World, driver.World{Gravity: p.Settings.Gravity, NeverSleep: p.Settings.NeverSleep})
	p.checkBodies(held)
	p.checkShapes(held)
	p.checkJoints(held)
	p.checkPairs(held)
}

// sane tells the values of a script from the bad ones that it mixes in.
func sane(values ...float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return !(math.Abs(v) <= 1e6) })
}

func (p *player) placed(e ecs.Entity) bool {
	at := transform.Resolve(p.World, e)
	if local, ok := p.Locals.Get(e); ok && p.ownerOf(e) != e {
		at.Rotation = local.Rotation // a body counts the turns above it, and its colliders do not
	}
	return p.Active(e) && p.Locals.Has(e) && sane(at.Origin.X, at.Origin.Y, at.Rotation) && math.Abs(at.Det()) > 1e-6
}

// scaled reports whether e or an ancestor is scaled, or badly placed.
func (p *player) scaled(e ecs.Entity) bool {
	return p.anyAbove(e, func(t transform.Transform) bool { return t.Scale != geom.V(1, 1) || !sane(t.Position.X, t.Rotation) })
}

func (p *player) anyAbove(e ecs.Entity, is func(transform.Transform) bool) bool {
	for ; p.Alive(e); e = p.Parent(e) {
		if local, ok := p.Locals.Get(e); ok && is(local) {
			return true
		}
	}
	return false
}

func (p *player) ownerOf(e ecs.Entity) ecs.Entity { return cmp.Or(p.Bodies.InParents(e), e) }

func (p *player) gravityScale(e ecs.Entity) float64 {
	if p.Bodies.Has(e) && p.scales.Enabled(e) {
		return p.scales.MustGet(e).Factor
	}
	return 1
}

func (p *player) thrust(e ecs.Entity) physics.ConstantForce {
	if thrust, _ := p.thrusts.Get(e); p.Bodies.Has(e) && p.thrusts.Enabled(e) && sane(thrust.Force.X, thrust.Torque) {
		return thrust
	}
	return physics.ConstantForce{}
}

// wantsBody reports whether the backend should hold a body for e.
func (p *player) wantsBody(e ecs.Entity) bool {
	body, ok := p.Bodies.Get(e)
	if !ok {
		return p.Alive(e) && p.ownerOf(e) == e && p.colliderIsValid(e)
	}
	velocity, _ := p.Velocities.Get(e)
	if body.Type == physics.StaticBody {
		velocity = physics.Velocity{}
	}
	if p.aside[p.Describe(e)] && p.Bridge.BodyID(e) == 0 {
		return false
	}
	return p.Bodies.Enabled(e) && p.placed(e) &&
		sane(body.Mass, body.LinearDamping, velocity.Linear.X, velocity.Angular, p.gravityScale(e))
}

func (p *player) colliderIsValid(e ecs.Entity) bool {
	c, _ := p.Colliders.Get(e)
	return p.Colliders.Enabled(e) && p.placed(e) && sane(c.Friction) && c.Shape != geom.Shape{} && c.Shape != bowTie()
}

func (p *player) wantsShapes(e ecs.Entity) bool {
	return p.colliderIsValid(e) && p.wantsBody(p.ownerOf(e))
}

func (p *player) checkBodies(held *driver.Snapshot) {
	count := 0
	for _, e := range p.cast {
		wanted := p.wantsBody(e)
		rig.Want(p.Sim, fmt.Sprint("whether there is a body for ", e), p.Bridge.BodyID(e) != 0, wanted)
		if wanted {
			count++
			p.checkBody(e, held)
		}
	}
	rig.Want(p.Sim, "the number of bodies", len(held.Bodies), count)
}

func (p *player) checkBody(e ecs.Entity, held *driver.Snapshot) {
	got, name := p.Held(e), fmt.Sprint(" of ", e)
	body, ok := p.Bodies.Get(e)
	if !ok {
		body = physics.Static()
	}
	wanted := got
	wanted.FixedRotation, wanted.Bullet, wanted.NeverSleep = body.FixedRotation, body.Bullet, body.NeverSleep
	wanted.LinearDamping, wanted.AngularDamping, wanted.GravityScale = body.LinearDamping, body.AngularDamping, p.gravityScale(e)
	wanted.Force, wanted.Torque = p.thrust(e).Force, p.thrust(e).Torque
	// An edit may wake or stop a body in the backend, and only a step reports that.
	if velocity, ok := p.Velocities.Get(e); ok && p.stepped && body.Type != physics.StaticBody {
		wanted.Velocity, wanted.Asleep = driver.Velocity(velocity), body.Asleep
	}
	rig.Want(p.Sim, "the body"+name, got, wanted)
	rig.Want(p.Sim, "the type"+name, got.Type.String(), body.Type.String())
	if !p.lags(e, body.Type) {
		pose := transform.Resolve(p.World, e).Pose()
		p.WantPointNear("the backend's position"+name, got.Pose.Position, pose.Position.X, pose.Position.Y, 1e-6)
		p.WantNear("the backend's angle, less that"+name, math.Remainder(got.Pose.Rotation-pose.Rotation, 2*math.Pi), 0, 1e-6)
	}
	if body.Type == physics.DynamicBody {
		mass := cmp.Or(body.Mass, p.weigh(got.ID, held), 1)
		p.WantNear("the backend's mass"+name, got.Mass.Total, mass, 1e-9*mass)
		p.WantNear("the Mass"+name, p.Mass(e).Total, mass, 1e-9*mass)
	}
}

// lags reports whether a body may be behind its Transform: it follows a parent
// that the last step may have moved.
func (p *player) lags(e ecs.Entity, kind physics.BodyType) bool {
	carried := p.stepped && !p.Bodies.InParents(p.Parent(e)).IsZero()
	return kind != physics.DynamicBody && carried
}

func (p *player) weigh(body driver.BodyID, held *driver.Snapshot) (mass float64) {
	for i := range held.Shapes {
		if shape := &held.Shapes[i]; shape.Body == body && !shape.Sensor {
			collider, _ := p.Colliders.Get(p.cast[placeOfShape(shape)])
			mass += shape.Geometry.Mass(collider.Density).Total
		}
	}
	return mass
}

func (p *player) checkShapes(held *driver.Snapshot) {
	var pieces [len(p.cast)][]driver.Shape
	for i := range held.Shapes {
		place := placeOfShape(&held.Shapes[i])
		pieces[place] = append(pieces[place], held.Shapes[i])
	}
	for place, e := range p.cast {
		rig.Want(p.Sim, fmt.Sprint("whether there are shapes for ", e), len(pieces[place]) > 0, p.wantsShapes(e))
		if len(pieces[place]) == 0 {
			continue
		}
		c := p.Colliders.MustGet(e)
		for _, got := range pieces[place] {
			rig.Want(p.Sim, fmt.Sprint("whether a shape is one-way for ", e), got.OneWay != geom.Vec2{}, c.OneWay)
			rig.Want(p.Sim, fmt.Sprint("a shape of ", e), got, driver.Shape{
				ID: got.ID, Body: p.Bridge.BodyID(p.ownerOf(e)), Sensor: c.Sensor, OneWay: got.OneWay, Geometry: got.Geometry,
				Filter:   driver.Filter{Layers: uint32(cmp.Or(c.Layers, physics.DefaultLayer)), Mask: uint32(^c.Ignore), Group: c.Group},
				Material: driver.Material{Friction: c.Friction, Restitution: c.Restitution, SurfaceSpeed: c.SurfaceSpeed},
			})
		}
		p.checkOutline(e, c.Shape, pieces[place])
	}
}

// checkOutline compares how far a collider and its pieces reach in eight directions.
func (p *player) checkOutline(e ecs.Entity, shape geom.Shape, pieces []driver.Shape) {
	owner := p.ownerOf(e)
	if p.anyAbove(p.Parent(owner), func(t transform.Transform) bool { return math.Abs(t.Scale.X) != math.Abs(t.Scale.Y) }) {
		return // a body that turns under an uneven scale keeps an older shape
	}
	at, pose := transform.Resolve(p.World, e).Affine, transform.Resolve(p.World, owner).Pose()
	for i := range 8 {
		direction, got := geom.V(1, 0).Rotate(float64(i)*math.Pi/4), math.Inf(-1)
		for _, piece := range pieces {
			for _, point := range piece.Geometry.Points[:piece.Geometry.Count] {
				got = max(got, pose.Apply(point).Dot(direction)+piece.Geometry.Radius)
			}
		}
		wanted := at.Origin.Dot(direction) + reach(shape, geom.V(at.X.Dot(direction), at.Y.Dot(direction)))
		// A stretched round shape becomes a polygon, which is a little smaller.
		p.WantNear(fmt.Sprintf("the reach of %v along %.2f", e, direction), got, wanted, 1e-6+0.03*shape.Radius()*(at.X.Len()+at.Y.Len()))
	}
}

// reach returns the greatest dot product of a direction with a point of the shape.
func reach(shape geom.Shape, direction geom.Vec2) float64 {
	if shape.NumPoints() == 0 {
		radius := shape.Radius()
		core := shape.Bounds().Max.Sub(geom.V(radius, radius))
		return math.Abs(core.X*direction.X) + math.Abs(core.Y*direction.Y) + radius*direction.Len()
	}
	farthest := math.Inf(-1)
	for i := range shape.NumPoints() {
		farthest = max(farthest, shape.Point(i).Dot(direction))
	}
	return farthest
}

// endOf returns the body that a joint finds at e, or zero.
func (p *player) endOf(e ecs.Entity) driver.BodyID {
	if p.wantsBody(e) || p.wantsShapes(e) {
		return p.Bridge.BodyID(p.ownerOf(e))
	}
	return 0
}

func (p *player) checkJoints(held *driver.Snapshot) {
	const format = "joint of %v: %v from body %d to body %d, colliding %v, breaking at %v"
	var got, wanted []string
	for _, j := range held.Joints {
		got = append(got, fmt.Sprintf(format, p.cast[int(j.BreakTorque-unbreakable)], j.Kind, j.A, j.B, j.CollideConnected, j.BreakForce))
	}
	for _, e := range p.cast {
		j, _ := p.joints.Get(e)
		if j.Type == physics.MouseJoint {
			j.A = ecs.Entity{}
		}
		record := driver.Joint{Kind: driver.RevoluteJoint + driver.JointKind(j.Type)}
		a, b := p.endOf(j.A), p.endOf(j.B)
		if p.joints.Enabled(e) && p.Active(e) && !j.Broken && sane(j.AnchorB.X) && p.Can(record.Needs()) &&
			b != 0 && a != b && (a != 0 || j.A.IsZero()) {
			wanted = append(wanted, fmt.Sprintf(format, e, j.Type, a, b, j.CollideConnected, j.BreakForce))
		}
	}
	slices.Sort(got)
	slices.Sort(wanted)
	p.WantSame("the joints", got, wanted)
}
