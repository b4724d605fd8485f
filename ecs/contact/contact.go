// Package contact holds the events that physics raises when colliders meet and
// part. They are plain data, so code can handle them without importing a bridge.
//
//	one entity's contacts          ecs.SubscribeTo with Begin and End
//	one entity's sensor overlaps   ecs.SubscribeTo with Enter and Exit
//	all that happened, in order    ecs.NewInbox with Event
//
// [Begin], [End], [Enter] and [Exit] are addressed to each of the two colliders,
// and to its body if that is another entity. Each sees the pair from its own side.
// An [Event] is broadcast once for the pair.
//
// Events are about whole colliders, however many pieces these have. Every Begin is
// followed by one End and every Enter by one Exit, also when a collider is
// destroyed, disabled or filtered out, so either side may be dead by then. When a
// collider passes to another body and keeps touching, only the two bodies hear of
// it: the old one gets the End or Exit, and the new one a Begin or Enter.
//
// A step's events come in three groups: what ended, what began, and the ends of
// what began in that very step. In each, contacts come before overlaps, and pairs
// of older entities first.
package contact

import (
	"fmt"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Pair is two colliders, seen from the first. The body of a collider that has none
// above it is the collider itself.
type Pair struct {
	Collider, Body   ecs.Entity
	Other, OtherBody ecs.Entity
}

// Flip returns the pair as the other side sees it.
func (p Pair) Flip() Pair {
	return Pair{Collider: p.Other, Body: p.OtherBody, Other: p.Collider, OtherBody: p.Body}
}

// Impact is where and how hard two solid colliders met, in world space.
type Impact struct {
	Point geom.Vec2
	// Normal is a unit vector out of Other, towards Collider. What lands on a floor
	// sees (0, 1), and the floor sees (0, -1).
	Normal geom.Vec2
	// Speed is how fast they were closing along Normal, in metres per second.
	Speed float64
	// Impulse is what the contact applied in its first step, in newton seconds.
	Impulse float64
}

// Begin says that two solid colliders have started to touch.
type Begin struct {
	Pair
	Impact
}

// End says that two solid colliders no longer touch.
type End struct{ Pair }

// Enter says that two colliders have started to overlap, of which one or both are sensors.
type Enter struct{ Pair }

// Exit says that the overlap which an [Enter] announced is over.
type Exit struct{ Pair }

// Event is any of the four, so that one inbox holds them all in order. In an
// overlap Collider is the sensor; between two of a kind it is the older entity.
type Event struct {
	Kind Kind
	Pair
	Impact // zero unless Kind is KindBegin
}

// Kind says what an [Event] reports.
type Kind uint8

// The kinds of event, one each for [Begin], [End], [Enter] and [Exit].
const (
	KindBegin Kind = iota + 1
	KindEnd
	KindEnter
	KindExit
)

// String returns "began", "ended", "entered" or "exited".
func (k Kind) String() string {
	if k < KindBegin || k > KindExit {
		return fmt.Sprintf("Kind(%d)", k)
	}
	return [...]string{"began", "ended", "entered", "exited"}[k-KindBegin]
}
