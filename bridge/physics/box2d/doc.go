// Package box2d is the physics backend on ByteArena's pure Go port of Box2D 2.3.
// It has every capability and needs no cgo.
//
// A scene of centred boxes runs bit for bit as it does when built directly on the
// port. The adapter allocates nothing in a steady step, though the port does, and
// a world in which everything sleeps is not stepped at all.
//
// # Limits
//
//   - A body moves at most 2 m and a quarter turn in a step. Faster velocities are
//     cut and reported so; a kinematic body that cannot reach its target in time
//     jumps the rest.
//   - A revolute limit narrower than 4° holds the joint at its lower end, and a
//     prismatic one narrower than 1 cm holds it in the middle.
//   - While anything is awake a step visits every body, and a few hundred awake
//     bodies fill a frame. Hundreds of bodies on one spot take seconds, and so do
//     thousands landing in one step: see [WithoutContinuous].
//   - The port counts continuous collision tests in package variables, so worlds
//     on separate goroutines take turns for that part of a step. Code that uses
//     the port directly must not step at the same time as a [Backend].
//   - Results repeat exactly for one build. They differ between processors with
//     and without fused multiply-add, such as GOAMD64=v1 and v3. With it, a
//     box's inertia may also differ from the port's own in the last bit.
//
// [Backend.Native] reaches the features that the driver contract leaves out.
package box2d
