package physics

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
)

// components holds the bridge's handles.
type components struct {
	bodies         ecs.Writer[Body]
	colliders      ecs.Reader[Collider]
	terrains       ecs.Writer[terrainCache]
	velocities     ecs.Writer[Velocity]
	masses         ecs.Writer[Mass]
	statuses       ecs.Writer[bodyStatus]
	gravities      ecs.Reader[GravityScale]
	constantForces ecs.Reader[ConstantForce]
	joints         ecs.Writer[Joint]
	reactions      ecs.Writer[Reaction]
	breaks         ecs.Sender[JointBroke]

	locals      ecs.Writer[transform.Transform]
	worlds      ecs.Reader[transform.World]
	motions     ecs.Writer[transform.Motion]
	hasParent   ecs.Reader[ecs.HasParent]
	hasChildren ecs.Reader[ecs.HasChildren]

	// The entities that have a record in the mirror, or will after the next push.
	liveBodies, liveColliders, liveJoints *ecs.Query
	// withTerrain has those that may have one for their terrain.
	withTerrain *ecs.Query
}

func componentsOf(w *ecs.World) components {
	c := components{
		bodies: ecs.Write[Body](w), colliders: ecs.Read[Collider](w), velocities: ecs.Write[Velocity](w),
		masses: ecs.Write[Mass](w), statuses: ecs.Write[bodyStatus](w), gravities: ecs.Read[GravityScale](w),
		locals: ecs.Write[transform.Transform](w), worlds: ecs.Read[transform.World](w), motions: ecs.Write[transform.Motion](w),
		hasParent: ecs.Read[ecs.HasParent](w), hasChildren: ecs.Read[ecs.HasChildren](w),
		joints: ecs.Write[Joint](w), reactions: ecs.Write[Reaction](w), breaks: ecs.SenderOf[JointBroke](w),
		constantForces: ecs.Read[ConstantForce](w), terrains: ecs.Write[terrainCache](w),
		liveBodies: placedWith[Body](w), liveColliders: placedWith[Collider](w), liveJoints: ecs.NewQuery(w),
		withTerrain: placedWith[terrainCache](w),
	}
	ecs.WithEnabled[Joint](c.liveJoints)
	return c
}

// placedWith returns a query for the active entities that have a Transform, and T enabled.
func placedWith[T any](w *ecs.World) *ecs.Query {
	q := ecs.NewQuery(w)
	ecs.WithEnabled[T](q)
	ecs.With[transform.Transform](q)
	return q
}

func (c *components) gravityOf(e ecs.Entity) float64 {
	if c.gravities.Enabled(e) {
		return c.gravities.Peek(e).Factor
	}
	return 1
}

func (c *components) constantForceOf(e ecs.Entity) ConstantForce {
	if c.constantForces.Enabled(e) {
		return *c.constantForces.Peek(e)
	}
	return ConstantForce{}
}

// write sets e's component if it has one, and marks it only if that changes it.
func write[T comparable](store ecs.Writer[T], e ecs.Entity, value T) {
	if now := store.Peek(e); now != nil && *now != value {
		*store.Edit(e) = value
	}
}
