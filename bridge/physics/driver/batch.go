package driver

import "github.com/tandem2d/tandem/ecs/geom"

// Batch is every change since the last one. A backend applies the fields in the
// order they are declared, and each slice from first to last. An id appears at
// most once in each destroy, create, edit and target slice.
//
// A change wakes every body whose rest it could disturb: those it is applied to,
// and all that touch them or are joined to them, also when the changed body is
// static, and also when no step has yet found the contacts of a body that an earlier
// batch created asleep. An edit is sent only for a real change, so a backend need not compare.
// One that changes only a segment's neighbours need wake nothing: see [Geometry.SameOutline].
type Batch struct {
	// World replaces the world's settings if SetWorld is true. New gravity wakes
	// every body, and so does NeverSleep.
	SetWorld bool
	World    World

	// Nothing cascades: the batch that destroys a body also lists all of its
	// joints and shapes. A joint that broke is gone already and is not listed.
	DestroyJoints []JointID
	DestroyShapes []ShapeID
	DestroyBodies []BodyID

	CreateBodies []Body
	EditBodies   []BodyEdit

	// Shapes do not affect mass: the bridge sends the body's new Mass with them.
	CreateShapes []Shape
	EditShapes   []ShapeEdit

	CreateJoints []Joint
	// EditJoints replace every field of the joints with these ids. Kind, A and B
	// stay as they were; to change those, destroy and create.
	EditJoints []Joint
	// Reactions are what joints of CreateJoints last applied, before a save or in another
	// backend. A solver that starts a step from the last one's impulses starts from these,
	// or a chain would take up its load with a jerk. None is Broken.
	Reactions []JointState

	Targets []Target
	// Impulses change velocities at once. Forces add up, over batches too, and
	// act during the next Step only. Both wake the body, and both are ignored
	// unless it is dynamic.
	Impulses []Load
	Forces   []Load
}

// Len returns how many records b holds.
func (b *Batch) Len() int {
	count := len(b.DestroyJoints) + len(b.DestroyShapes) + len(b.DestroyBodies) +
		len(b.CreateBodies) + len(b.EditBodies) + len(b.CreateShapes) + len(b.EditShapes) +
		len(b.CreateJoints) + len(b.EditJoints) + len(b.Reactions) + len(b.Targets) + len(b.Impulses) + len(b.Forces)
	if b.SetWorld {
		count++
	}
	return count
}

// Reset empties b and keeps its memory.
func (b *Batch) Reset() {
	*b = Batch{
		DestroyJoints: b.DestroyJoints[:0], DestroyShapes: b.DestroyShapes[:0], DestroyBodies: b.DestroyBodies[:0],
		CreateBodies: b.CreateBodies[:0], EditBodies: b.EditBodies[:0],
		CreateShapes: b.CreateShapes[:0], EditShapes: b.EditShapes[:0],
		CreateJoints: b.CreateJoints[:0], EditJoints: b.EditJoints[:0], Reactions: b.Reactions[:0],
		Targets: b.Targets[:0], Impulses: b.Impulses[:0], Forces: b.Forces[:0],
	}
}

// World holds the settings that all bodies share.
type World struct {
	Gravity geom.Vec2
	// NeverSleep keeps every body awake.
	NeverSleep bool
}

// Target moves a kinematic body to a pose by velocity, so that it pushes and
// carries what it touches. It is ignored for other types.
//
// Each of the next Steps steps covers an equal share of the way, and the last
// ends exactly on Pose. That step still reports the velocity it moved with. The
// step after it stops the body and reports so, unless a new target has come.
//
// A new target replaces the old one. An edit of the body's type, pose or either
// velocity cancels it and stops the body before the edit takes effect.
type Target struct {
	Body  BodyID
	Steps uint32 // at least 1
	Pose  geom.Pose
}

// Load is a force and torque, or a linear and angular impulse, in world space.
type Load struct {
	Body BodyID
	// AtPoint makes Linear act at Point, in world space, instead of at the centre
	// of mass. The lever is measured when the batch is applied.
	AtPoint bool
	Point   geom.Vec2
	Linear  geom.Vec2
	Angular float64
}
