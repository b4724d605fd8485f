// Package box2d is the physics backend on ByteArena's pure Go port of Box2D 2.3.
// It has every capability and needs no cgo. A step costs what is awake, and allocates
// nothing once its buffers have grown.
//
// # Which parts are whose
//
// The port has the bodies, fixtures and shapes, makes the manifolds, solves the joints,
// finds times of impact, and holds the broad phase's tree. Its World.Step is not used,
// since that walks every body and contact. The loop around those parts is Tandem's:
//
//	internal/sim     the awake sets, pairs, islands, impacts and sleep; step.go has their order
//	internal/solver  the contact solver, by graph colour, in plain Go and in AVX2
//	internal/tree    searching the port's tree, and moving its leaves
//	internal/pool    the workers
//
// AVX2 is used where the processor has it, unless the build has the tag purego. A step with
// 4,000 or more awake bodies and contacts is shared among the frame's workers. Neither
// changes a bit of the result.
//
// # Going back
//
// The backend is a [driver.Rewinder]. With a history, Apply and Step copy each thing before its
// first change after a save: about 120 bytes for an awake body, 40 for a contact at rest, and 200
// for one that slides or rolls. Sleepers cost nothing. What is destroyed stays in memory until
// the last state that has it is dropped.
//
// # Limits
//
//   - A body moves at most 2 m and a quarter turn in a step. Faster velocities are
//     cut and reported so; a kinematic body that cannot reach its target in time
//     jumps the rest.
//   - A revolute limit narrower than 4° holds the joint at its lower end, and a
//     prismatic one narrower than 1 cm holds it in the middle.
//   - A kinematic body sleeps and wakes with all that touches it. Make a level static.
//   - Joints and impacts are solved one at a time, on one goroutine. Bodies on one
//     spot that collide with each other cost the square of their number.
//   - The port counts searches for a time of impact in package variables, so worlds
//     on separate goroutines take turns for those. Code that uses the port directly
//     must not step at the same time as a [Backend].
//   - Results repeat exactly for one build. They differ between builds with and
//     without fused multiply-add, such as GOAMD64=v1 and v3: see [CheckBuild].
//
// [Backend.Native] reaches the features that the driver contract leaves out.
package box2d
