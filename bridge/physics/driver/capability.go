package driver

import (
	"fmt"
	"strings"
)

// Info describes a backend.
type Info struct {
	// Name is short and lower-case, such as "box2d". Errors quote it.
	Name         string
	Capabilities Capability
}

// Capability is a set of optional features. Every backend has the three body
// types, boxes, circles, materials, filters, sensors, loads, targets and contact
// reports. The Needs methods of [Body], [Shape] and [Joint] say what a record
// uses beyond that.
type Capability uint64

// The optional features.
const (
	// CapRotation lets bodies turn. Without it every rotation and angular velocity
	// is zero, in targets too, and torques have no effect.
	CapRotation Capability = 1 << iota
	// CapSleep lets resting bodies sleep. Without it Body.Asleep is ignored, so
	// no record needs it; nothing said about waking applies, and every body is
	// reported and inspected as awake.
	CapSleep
	// CapBullets honours Body.Bullet, and keeps any fast body from passing
	// through static ones.
	CapBullets
	CapPolygons     // shapes of kind KindPolygon
	CapCapsules     // shapes of kind KindCapsule
	CapSegments     // shapes of kind KindSegment, and so chains
	CapOneWay       // Shape.OneWay
	CapSurfaceSpeed // Material.SurfaceSpeed
	CapRevoluteJoints
	CapPrismaticJoints
	CapDistanceJoints
	CapRopeJoints
	CapWeldJoints
	CapWheelJoints
	CapMotorJoints
	CapMouseJoints
	CapPrismaticMotors // Joint.Motor on a prismatic joint
	// CapRewind says that the methods of [Rewinder] may be used, if the backend has them.
	// No record needs it.
	CapRewind

	allCapabilities Capability = 1<<iota - 1
)

// Has reports whether c holds every feature of other.
func (c Capability) Has(other Capability) bool { return other&^c == 0 }

// String lists the features for an error message: "polygons, rope joints".
func (c Capability) String() string {
	if c == 0 {
		return "none"
	}
	var held []string
	for bit, name := range [...]string{
		"rotation", "sleep", "bullets", "polygons", "capsules", "segments", "one-way platforms",
		"surface speed", "revolute joints", "prismatic joints", "distance joints", "rope joints",
		"weld joints", "wheel joints", "motor joints", "mouse joints", "prismatic motors", "rewind",
	} {
		if c.Has(1 << bit) {
			held = append(held, name)
		}
	}
	if unknown := c &^ allCapabilities; unknown != 0 {
		held = append(held, fmt.Sprintf("Capability(%#x)", uint64(unknown)))
	}
	return strings.Join(held, ", ")
}

func (c Capability) when(used bool) Capability {
	if used {
		return c
	}
	return 0
}

// Needs returns the optional features that b uses.
func (b *Body) Needs() Capability {
	return CapRotation.when(b.Pose.Rotation != 0 || b.Velocity.Angular != 0) | CapBullets.when(b.Bullet)
}

// Needs returns the optional features that s uses.
func (s *Shape) Needs() Capability {
	kind := s.Geometry.Kind
	return CapPolygons.when(kind == KindPolygon) | CapCapsules.when(kind == KindCapsule) | CapSegments.when(kind == KindSegment) |
		CapOneWay.when(s.OneWay.X != 0 || s.OneWay.Y != 0) | CapSurfaceSpeed.when(s.Material.SurfaceSpeed != 0)
}

// Needs returns the optional features that j uses.
func (j *Joint) Needs() Capability {
	// The joint capabilities are declared in the order of the kinds.
	return CapRevoluteJoints<<(j.Kind-RevoluteJoint) | CapPrismaticMotors.when(j.Kind == PrismaticJoint && j.Motor.Enabled)
}
