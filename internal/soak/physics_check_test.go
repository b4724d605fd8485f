//go:build cgo

package soak_test

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics"
	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// The checks work out what a backend should hold from the components and the manual
// alone. They ask the bridges nothing.

func placed(at transform.World) bool {
	return sane(at.Origin.X, at.Origin.Y, at.Rotation, at.X.Len(), at.Y.Len()) && math.Abs(at.Det()) > 1e-6
}

// audit is one look at the physics backend.
type audit struct {
	*game
	held         physicsdriver.Snapshot
	capabilities physicsdriver.Capability
	bodyByTag    map[float64]*physicsdriver.Body
	shapesByTag  map[int32][]*physicsdriver.Shape
	bodyOf       map[ecs.Entity]*physicsdriver.Body
	hasShapes    map[ecs.Entity]bool
	terrains     map[ecs.Entity]bool
	reaches      []geom.Rect // in which terrain must be ready for a dynamic body
}

func (g *game) checkPhysics() error {
	backend := g.engine().Rewinder
	a := audit{
		game: g, capabilities: backend.Info().Capabilities, bodyByTag: map[float64]*physicsdriver.Body{},
		shapesByTag: map[int32][]*physicsdriver.Shape{}, bodyOf: map[ecs.Entity]*physicsdriver.Body{}, hasShapes: map[ecs.Entity]bool{},
		terrains: map[ecs.Entity]bool{},
	}
	if err := backend.Inspect(&a.held); err != nil {
		return err
	}
	for i, body := range a.held.Bodies {
		a.bodyByTag[body.AngularDamping] = &a.held.Bodies[i]
	}
	for i, shape := range a.held.Shapes {
		a.shapesByTag[shape.Filter.Group] = append(a.shapesByTag[shape.Filter.Group], &a.held.Shapes[i])
	}
	everyone := g.oldestFirst()
	for _, check := range []func(ecs.Entity) error{a.checkBody, a.checkCollider, a.checkTerrain} {
		for _, e := range everyone {
			if err := check(e); err != nil {
				return fmt.Errorf("physics mirror: %v: %w", e, err)
			}
		}
	}
	if err := cmp.Or(a.checkTotals(), a.checkJoints(everyone)); err != nil {
		return fmt.Errorf("physics mirror: %w", err)
	}
	maps.DeleteFunc(g.aside, func(who string, _ bool) bool {
		return !slices.ContainsFunc(everyone, func(e ecs.Entity) bool { return g.w.Describe(e) == who })
	})
	return nil
}

func (a *audit) checkTotals() error {
	bounds := a.shapesByTag[0] // a sensor around each terrain
	delete(a.shapesByTag, 0)
	switch settings := physics.SettingsOf(a.w); {
	case len(a.held.Bodies) != len(a.bodyOf):
		return fmt.Errorf("the backend holds %d bodies, want %d", len(a.held.Bodies), len(a.bodyOf))
	case len(a.shapesByTag) != len(a.hasShapes):
		return fmt.Errorf("the backend holds shapes of %d colliders, want %d", len(a.shapesByTag), len(a.hasShapes))
	case len(bounds) != len(a.terrains):
		return fmt.Errorf("the backend holds %d terrains, want %d", len(bounds), len(a.terrains))
	case a.held.World.NeverSleep != settings.NeverSleep || sane(settings.Gravity.Y) && a.held.World.Gravity != settings.Gravity:
		return fmt.Errorf("the backend's world is %+v, want %+v", a.held.World, *settings)
	}
	for pair := range a.touching {
		if a.stepped && slices.ContainsFunc(pair[:], func(e ecs.Entity) bool { return !a.hasShapes[e] && !a.terrains[e] }) {
			return fmt.Errorf("%v and %v have had no end, though one is out of the simulation", pair[0], pair[1])
		}
	}
	return nil
}

// presence compares whether something is held with whether it should be.
func (a *audit) presence(what string, e ecs.Entity, held, wanted bool) error {
	if held == wanted || wanted && a.aside[a.w.Describe(e)] {
		return nil
	}
	return fmt.Errorf("whether the backend holds %s is %t, want %t", what, held, wanted)
}

func (a *audit) checkBody(e ecs.Entity) error {
	body, ok := a.bodies.Get(e)
	if !ok {
		return nil
	}
	velocity, _ := a.velocities.Get(e)
	if body.Type == physics.StaticBody {
		velocity = physics.Velocity{}
	}
	at, got := transform.Resolve(a.w, e), a.bodyByTag[body.AngularDamping]
	wanted := a.w.Active(e) && a.bodies.Enabled(e) && placed(at) && saneAmount(body.Mass) && saneAmount(body.LinearDamping) &&
		sane(velocity.Linear.X, velocity.Angular) && (!body.Bullet || a.capabilities.Has(physicsdriver.CapBullets))
	if err := a.presence("its body", e, got != nil, wanted); err != nil || got == nil {
		return err
	}
	a.bodyOf[e] = got

	want := *got
	want.LinearDamping, want.FixedRotation, want.Bullet, want.NeverSleep = body.LinearDamping, body.FixedRotation, body.Bullet, body.NeverSleep
	if a.stepped && body.Type != physics.StaticBody { // only a step tells whom an edit has woken or stopped
		want.Velocity, want.Asleep = physicsdriver.Velocity(velocity), body.Asleep
	}
	if *got != want || got.Type.String() != body.Type.String() {
		return fmt.Errorf("its body is\n%+v, want a %v\n%+v", *got, body.Type, want)
	}
	if body.Type == physics.DynamicBody && body.Mass != 0 && math.Abs(got.Mass.Total-body.Mass) > 1e-9 {
		return fmt.Errorf("its mass is %v, want %v", got.Mass.Total, body.Mass)
	}
	carried := !a.bodies.InParents(a.w.Parent(e)).IsZero()
	if body.Type == physics.KinematicBody && !a.stepped || body.Type != physics.DynamicBody && carried {
		return nil // it may be on its way to a target, or a step behind its parent
	}
	return checkPose(got.Pose, at.Pose())
}

func checkPose(got, want geom.Pose) error {
	if got.Position.Sub(want.Position).Len() < 1e-6 && math.Abs(math.Remainder(got.Rotation-want.Rotation, 2*math.Pi)) < 1e-6 {
		return nil
	}
	return fmt.Errorf("its body is at %v, want %v", got, want)
}

func (a *audit) ownerOf(e ecs.Entity) ecs.Entity { return cmp.Or(a.bodies.InParents(e), e) }

func (a *audit) checkCollider(e ecs.Entity) error {
	c, ok := a.colliders.Get(e)
	if !ok {
		return nil
	}
	owner, at, pieces := a.ownerOf(e), transform.Resolve(a.w, e), a.shapesByTag[c.Group]
	alone := !a.bodies.Has(owner)
	wanted := a.w.Active(e) && a.colliders.Enabled(e) && placed(at) && (alone || a.bodyOf[owner] != nil) &&
		saneShape(c.Shape) && saneAmount(c.Density) && saneAmount(c.Friction) && saneAmount(c.Restitution)
	if err := a.presence("its shapes", e, len(pieces) > 0, wanted); err != nil || len(pieces) == 0 {
		return err
	}
	a.hasShapes[e] = true
	if alone {
		i := slices.IndexFunc(a.held.Bodies, func(b physicsdriver.Body) bool { return b.ID == pieces[0].Body })
		a.bodyOf[e] = &a.held.Bodies[i]
		if err := checkPose(a.bodyOf[e].Pose, at.Pose()); err != nil {
			return err
		}
	}
	for _, got := range pieces {
		want := *got
		want.Body, want.Sensor = a.bodyOf[owner].ID, c.Sensor
		want.Filter.Layers, want.Filter.Mask = uint32(cmp.Or(c.Layers, physics.DefaultLayer)), uint32(^c.Ignore)
		want.Material = physicsdriver.Material{Friction: c.Friction, Restitution: c.Restitution}
		if *got != want || c.OneWay == (got.OneWay == geom.Vec2{}) {
			return fmt.Errorf("it has the shape\n%+v, want\n%+v, one-way %t", *got, want, c.OneWay)
		}
		if body := a.bodyOf[owner]; body.Type == physicsdriver.DynamicBody && !c.Sensor && body.Velocity.Linear.Len() < 20 {
			a.reaches = append(a.reaches, got.Geometry.Bounds(body.Pose.Affine()).Grow(0.5))
		}
	}
	return a.checkOutline(owner, at.Affine, c.Shape, pieces)
}

// keepsOlderShape reports whether a body may, as one does that turns under an uneven scale.
func (a *audit) keepsOlderShape(owner ecs.Entity) bool {
	for e := a.w.Parent(owner); !e.IsZero(); e = a.w.Parent(e) {
		if scale := a.locals.MustGet(e).Scale; math.Abs(scale.X) != math.Abs(scale.Y) {
			return true
		}
	}
	return false
}

// checkOutline compares where the pieces are with where the collider is, by their bounds along the collider's own axes.
func (a *audit) checkOutline(owner ecs.Entity, at geom.Affine, shape geom.Shape, pieces []*physicsdriver.Shape) error {
	if a.keepsOlderShape(owner) {
		return nil
	}
	toCollider, _ := at.Inverse()
	toCollider = toCollider.Mul(transform.Resolve(a.w, owner).Pose().Affine())
	got := pieces[0].Geometry.Bounds(toCollider)
	for _, piece := range pieces {
		got = got.Union(piece.Geometry.Bounds(toCollider))
	}
	// A stretched round shape becomes a polygon, which is a little smaller.
	if want, slack := shape.Bounds(), 1e-6+0.05*shape.Radius(); got.Min.Sub(want.Min).Len() > slack || got.Max.Sub(want.Max).Len() > slack {
		return fmt.Errorf("its shapes span %v, want the %v of its %v", got, want, shape)
	}
	return nil
}

// endOf returns the body that a joint finds at e, or zero.
func (a *audit) endOf(e ecs.Entity) physicsdriver.BodyID {
	if a.bodyOf[e] != nil || a.hasShapes[e] {
		return a.bodyOf[a.ownerOf(e)].ID
	}
	return 0
}

func (a *audit) checkJoints(everyone []ecs.Entity) error {
	found := 0
	for _, e := range everyone {
		j, ok := a.joints.Get(e)
		if !ok {
			continue
		}
		if j.Type == physics.MouseJoint {
			j.A = ecs.Entity{}
		}
		first, second := a.endOf(j.A), a.endOf(j.B)
		wanted := a.w.Active(e) && a.joints.Enabled(e) && !j.Broken && saneAmount(j.Length) && saneAmount(j.BreakForce) &&
			second != 0 && first != second && (first != 0 || j.A.IsZero() && !j.Rest.Paired)
		i := slices.IndexFunc(a.held.Joints, func(held physicsdriver.Joint) bool { return held.BreakTorque == j.BreakTorque })
		if err := a.presence("its joint", e, i >= 0, wanted); err != nil {
			return fmt.Errorf("%v: %w: %+v", e, err, j)
		}
		if i < 0 {
			continue
		}
		found++
		if got := a.held.Joints[i]; got.Kind.String() != j.Type.String() || got.A != first || got.B != second ||
			got.CollideConnected != j.CollideConnected || got.BreakForce != j.BreakForce {
			return fmt.Errorf("%v: its joint is\n%+v, want one from body %d to %d like\n%+v", e, got, first, second, j)
		}
	}
	if found != len(a.held.Joints) {
		return fmt.Errorf("the backend holds %d joints, want %d", len(a.held.Joints), found)
	}
	return nil
}
