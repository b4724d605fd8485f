package physics

import (
	"cmp"
	"fmt"
	"math"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/supervisor"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Beyond these limits solvers lose too many digits to be trusted.
const (
	maxMagnitude = supervisor.MaxMagnitude
	maxMass      = 1e12
	maxEffort    = 1e15 // of a force, torque or impulse
	maxAngle     = supervisor.MaxAngle
	minScale     = 1e-6
)

// fault names the field for which a record is left out. The zero fault is none.
type fault struct{ component, field string }

// check validates one entity's fields. It reports the first bad one, unless that is
// the fault which the record had before, and allocates only to report.
type check struct {
	*shared
	entity        ecs.Entity
	before, found fault
	silent        bool   // nothing is news
	alias         string // if set, it stands for the name of the component
}

func (s *shared) check(e ecs.Entity, before fault) check {
	return check{shared: s, entity: e, before: before}
}

// silentCheck returns one that reports nothing.
func (s *shared) silentCheck(e ecs.Entity) check { return check{shared: s, entity: e, silent: true} }

func (c *check) passed() bool { return c.found == fault{} }

// fails records a bad field, and reports whether it is news.
func (c *check) fails(component, field string) bool {
	if !c.passed() {
		return false
	}
	c.found = fault{cmp.Or(c.alias, component), field}
	return c.found != c.before && !c.silent
}

// report tells the world of the fault that fails has just recorded.
func (c *check) report(value any, want string) { c.world.Report(c.describe(value, want)) }

func (c *check) describe(value any, want string) error {
	return &ecs.FieldError{
		Entity: c.entity, Name: c.world.Name(c.entity),
		Component: c.found.component, Field: c.found.field, Value: value, Want: want,
	}
}

// amount requires a value from 0 to limit.
func (c *check) amount(component, field string, value, limit float64) {
	switch {
	case value >= 0 && value <= limit || !c.fails(component, field):
	case value > limit:
		c.report(value, fmt.Sprintf("be at most %g", limit))
	default:
		c.report(value, "be 0 or more")
	}
}

// number requires a value from -limit to limit.
func (c *check) number(component, field string, value, limit float64) {
	if !(math.Abs(value) <= limit) && c.fails(component, field) {
		c.report(value, fmt.Sprintf("be within %g of 0", limit))
	}
}

func (c *check) vector(component, field string, value geom.Vec2) {
	if !inRange(value) && c.fails(component, field) {
		c.report(value, fmt.Sprintf("be within %g of 0", maxMagnitude))
	}
}

// effort requires a usable force and torque, or pair of impulses.
func (c *check) effort(component, linearField string, linear geom.Vec2, angularField string, angular float64) {
	if !(math.Abs(linear.X) <= maxEffort && math.Abs(linear.Y) <= maxEffort) && c.fails(component, linearField) {
		c.report(linear, fmt.Sprintf("be within %g of 0", maxEffort))
	}
	c.number(component, angularField, angular, maxEffort)
	if angular != 0 {
		supported(c, component, angularField, angular, driver.CapRotation)
	}
}

// placement requires a usable map, which comes from the entity's Transform and
// those above it.
func (c *check) placement(at geom.Affine) {
	c.vector("Transform", "Position", at.Origin)
	// Under a turn, a flat map has two long axes that lie in line. So measure the
	// shorter one across the longer.
	size := geom.V(at.X.Len(), at.Y.Len())
	switch area := math.Abs(at.Det()); {
	case size.X > size.Y:
		size.Y = area / size.X
	case size.Y > 0:
		size.X = area / size.Y
	}
	usable := inRange(size) && min(size.X, size.Y) >= minScale
	if !usable && c.fails("Transform", "Scale") {
		c.report(size, fmt.Sprintf("be from %g to %g in size on both axes, its parents' scale included", minScale, maxMagnitude))
	}
}

// supported requires that the backend has the features that a field's value needs.
func supported[T any](c *check, component, field string, value T, needs driver.Capability) {
	info := c.info
	if lacking := needs &^ info.Capabilities; lacking != 0 && c.fails(component, field) {
		c.world.Report(supervisor.Unsupported(c.describe(value, fmt.Sprintf("do without %v, which the %s backend lacks", lacking, info.Name))))
	}
}

func inRange(v geom.Vec2) bool { return supervisor.InRange(v) }
