package driver

import (
	"cmp"

	"github.com/tandem2d/tandem/ecs/geom"
)

// Results is what a step changed. The caller owns it and hands it in again, so
// that its memory is reused. The slices are in any repeatable order.
//
// The numbers are the engine's own. If its solver blows up they may be huge or
// not finite; the bridge checks them.
type Results struct {
	// Bodies lists, once each, every body whose pose, velocity or sleep state
	// differs from what the caller last sent or was told, whether a step, an
	// impulse or a waking edit changed it. It may list other awake bodies, but no
	// static one and none that slept throughout.
	Bodies []BodyState

	// Began and Ended list the pairs of shapes that started and stopped touching.
	// For each pair they alternate, a begin first. Read Began before Ended: a pair
	// in both touched only briefly, within this step. A pair that parts and meets
	// again within a step is in neither, and falling asleep ends nothing.
	Began []Contact
	Ended []Pair

	// Joints lists every joint that acted on an awake body.
	Joints []JointState

	// Waypoints lists the corners in the paths of bodies that were stopped or turned
	// back within the step, as continuous collision does. Sensors take each body to
	// have gone straight from one to the next. Those of one body are in order of time.
	Waypoints []Waypoint
}

// Reset empties r and keeps its memory.
func (r *Results) Reset() {
	*r = Results{Bodies: r.Bodies[:0], Began: r.Began[:0], Ended: r.Ended[:0], Joints: r.Joints[:0], Waypoints: r.Waypoints[:0]}
}

// Waypoint is where a body was when it hit something within a step.
type Waypoint struct {
	Body BodyID
	// Time is the share of the step that had gone by.
	Time float64
	Pose geom.Pose
}

// BodyState is a body after a step. One that is asleep has no velocity.
type BodyState struct {
	ID       BodyID
	Asleep   bool
	Pose     geom.Pose
	Velocity Velocity
}

// Pair is two shapes, with A < B.
type Pair struct{ A, B ShapeID }

// Compare orders pairs by A and then B, as [Snapshot] lists its contacts.
func (p Pair) Compare(other Pair) int {
	return cmp.Or(cmp.Compare(p.A, other.A), cmp.Compare(p.B, other.B))
}

// Contact is where and how hard two shapes met. Both are solid, their filters
// collide, one's body is dynamic, and no joint keeps them from colliding.
type Contact struct {
	Pair
	// Point is in world space, in the middle of where they touch.
	Point geom.Vec2
	// Normal is a unit vector in world space, from A towards B.
	Normal geom.Vec2
	// Speed, 0 or more, is how fast they were closing along Normal as they met.
	Speed float64
	// Impulse, 0 or more, is what the contact applied along Normal in this step.
	Impulse float64
}

// JointState is a joint after a step.
type JointState struct {
	ID JointID
	// Broken says that the reaction passed a threshold. The joint is gone, as if
	// destroyed, and its id is free.
	Broken bool
	// Force, in world space, and Torque are the reaction: what the joint applied
	// to B, at its anchor, during the step.
	Force  geom.Vec2
	Torque float64
}

// Snapshot is all that a backend holds, in ascending order of id. Fields are
// read from the engine where it has them, so poses, velocities and sleep states
// are the current ones.
type Snapshot struct {
	World  World
	Bodies []Body
	Shapes []Shape
	Joints []Joint
	// Contacts are the pairs that have begun and not ended, by A and then B, with
	// the latest Point and Normal. Speed and Impulse are zero.
	Contacts []Contact
}

// Reset empties s and keeps its memory.
func (s *Snapshot) Reset() {
	*s = Snapshot{Bodies: s.Bodies[:0], Shapes: s.Shapes[:0], Joints: s.Joints[:0], Contacts: s.Contacts[:0]}
}
