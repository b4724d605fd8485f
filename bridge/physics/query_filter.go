package physics

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Filter says which colliders a query sees. The zero Filter sees all but sensors.
type Filter struct {
	// Layers admits the colliders that are on any of them. None means all.
	Layers  Layers
	Sensors SensorChoice
	// Exclude leaves out these colliders, and every collider of these bodies.
	Exclude []ecs.Entity
}

// SensorChoice says whether a query sees sensors.
type SensorChoice uint8

// The choices.
const (
	NoSensors   SensorChoice = iota // solid colliders only
	WithSensors                     // both kinds
	OnlySensors                     // no solid colliders
)

// String returns "none", "with" or "only".
func (c SensorChoice) String() string {
	if c > OnlySensors {
		return fmt.Sprintf("SensorChoice(%d)", uint8(c))
	}
	return [...]string{"none", "with", "only"}[c]
}

// MarshalText returns the choice's String.
func (c SensorChoice) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads whatever MarshalText writes.
func (c *SensorChoice) UnmarshalText(text []byte) error {
	return parseEnum(c, text, "sensor choice", `"none", "with" or "only"`)
}

func (f *Filter) admits(s *shapeView) bool {
	return f.wants(s.sensor, Layers(s.filter.Layers)) && !f.excludes(s)
}

func (f *Filter) admitsKind(kind *PartKind) bool {
	return f.wants(kind.Collider.Sensor, cmp.Or(kind.Collider.Layers, DefaultLayer))
}

func (f *Filter) wants(sensor bool, layers Layers) bool {
	return (f.Sensors == WithSensors || sensor == (f.Sensors == OnlySensors)) && (f.Layers == 0 || f.Layers&layers != 0)
}

func (f *Filter) excludes(s *shapeView) bool {
	return slices.Contains(f.Exclude, s.collider) || slices.Contains(f.Exclude, s.owner)
}

// probe returns the probe for a piece that slides by sweep, with all of the filter that a backend can apply.
func (f *Filter) probe(piece *collide.Hull, sweep geom.Vec2) driver.Probe {
	return driver.Probe{
		Bounds: piece.Bounds().Grow(2 * collide.Tolerance), Sweep: sweep,
		Filter: driver.Filter{Mask: uint32(f.Layers)}, NoSolids: f.Sensors == OnlySensors, NoSensors: f.Sensors == NoSensors,
	}
}

func (f *Filter) check() error {
	if f.Sensors > OnlySensors {
		return badArgument("Filter.Sensors", f.Sensors, "be NoSensors, WithSensors or OnlySensors")
	}
	return nil
}

func badArgument[T any](field string, value T, want string) error {
	return fmt.Errorf("physics: the query's %s is %v; it must %s", field, value, want)
}

func checkPoint(field string, point geom.Vec2) error {
	if !inRange(point) {
		return badArgument(field, point, fmt.Sprintf("be within %g of 0", maxMagnitude))
	}
	return nil
}

func checkPose(field string, pose geom.Pose) error {
	if !(math.Abs(pose.Rotation) <= maxAngle) {
		return badArgument(field+".Rotation", pose.Rotation, fmt.Sprintf("be within %g of 0", maxAngle))
	}
	if !inRange(pose.Position) {
		return checkPoint(field+".Position", pose.Position)
	}
	return nil
}
