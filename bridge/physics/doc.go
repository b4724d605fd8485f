// Package physics holds the physics components, and the [Bridge] that mirrors
// them into a backend and writes the results back.
//
//	w.Spawn(transform.At(0, 5), physics.Dynamic(), physics.Solid(geom.Circle(0.5)))
//
// To do this, use that:
//
//	make something move        [Dynamic], [Kinematic], [Velocity]
//	give it a shape            [Solid], [Sensor]; more shapes go on child entities
//	build walls and floors     a [Collider] alone, or under a [Static] body
//	choose what collides       [Collider.Layers], [Collider.Ignore], [Collider.Group]
//	teleport                   write the Transform; see [Body.Teleport] if it is kinematic
//	weigh it                   [Collider.Density], [Body.Mass]; read [Mass]
//	change gravity             [SettingsOf], [GravityScale]
//	push it                    [Forces], [ConstantForce]
//	tie bodies together        [Joint]; read [Reaction], hear [JointBroke]
//	hear of hits and overlaps  package ecs/contact; [Contacts] for those of now
//	cast a ray or a shape      [Queries], [Filter]
//	collide with a huge map    package tiles; [Terrain] for a kind of your own
//	walk a character           [Mover], [Queries.Move]
//	take it out for a while    [ecs.Store.SetEnabled], [ecs.World.SetActive]
//	run the simulation         package sync
//	reach the engine's body    [Bridge.BodyID], and the backend's own methods
//	change the engine          sync.Frame.SetPhysics
//	test a backend             package physicstest
//
// The components are the truth. Edit them at any time and in any order: the
// bridge sends the backend what differs from what it last sent or wrote back, so
// rewriting an equal value wakes nothing. docs/physics.md is the guide.
//
// # Hierarchy
//
// A collider belongs to the nearest body at or above it, and is out of the
// simulation whenever that body is. World scale resizes colliders, and may mirror
// or stretch them. A dynamic body under a parent moves on its own, and its
// Transform is written in the parent's space; an edit of an ancestor's Transform
// takes it along. Static and kinematic bodies follow their parents.
//
// Turning a body under an unevenly scaled parent shears it. Its colliders take
// that shape when you turn it, but keep theirs while the simulation does.
//
// # Bad data
//
// An invalid component is left out and reported once, as an [ecs.FieldError], to
// the world's error handler. It joins when it is corrected. If the backend fails or its
// solver blows up, nothing bad reaches the world: the bridge rebuilds the backend
// without the bodies at fault, reports them, and takes the step again.
package physics
