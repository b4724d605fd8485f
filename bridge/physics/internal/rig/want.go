package rig

import (
	"errors"
	"math"
	"strings"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Tolerances, in metres.
const (
	Exact   = 1e-4  // where only rounding is allowed
	Resting = 0.006 // about the gaps below, which leaves an engine its own slop, up to a whole skin
)

// The gaps between outlines that rest on each other: their skins, less half a skin of slop.
// Circles and capsules have none.
const (
	NoSkin   = -0.5 * driver.Skin
	OneSkin  = 0.5 * driver.Skin
	TwoSkins = 1.5 * driver.Skin
)

// Want fails the test unless got is wanted.
func Want[T comparable](s *Sim, what string, got, wanted T) {
	s.T.Helper()
	if got != wanted {
		s.T.Errorf("%s is %v, want %v", what, got, wanted)
	}
}

// WantNear fails the test unless got is within tolerance of wanted.
func (s *Sim) WantNear(what string, got, wanted, tolerance float64) {
	s.T.Helper()
	if !(math.Abs(got-wanted) <= tolerance) {
		s.T.Errorf("%s is %v, want %v within %v", what, got, wanted, tolerance)
	}
}

// WantAbove fails the test unless got is more than least.
func (s *Sim) WantAbove(what string, got, least float64) {
	s.T.Helper()
	if !(got > least) {
		s.T.Errorf("%s is %v, want more than %v", what, got, least)
	}
}

// WantPoint fails the test unless got is within Exact of (x, y).
func (s *Sim) WantPoint(what string, got geom.Vec2, x, y float64) {
	s.T.Helper()
	s.WantPointNear(what, got, x, y, Exact)
}

// WantPointNear fails the test unless got is within tolerance of (x, y).
func (s *Sim) WantPointNear(what string, got geom.Vec2, x, y, tolerance float64) {
	s.T.Helper()
	if !(got.Sub(geom.V(x, y)).Len() <= tolerance) {
		s.T.Errorf("%s is %v, want %v within %v", what, got, geom.V(x, y), tolerance)
	}
}

// WantHeld fails the test unless the backend holds so many bodies and shapes.
func (s *Sim) WantHeld(bodies, shapes int) {
	s.T.Helper()
	if held := s.Snapshot(); len(held.Bodies) != bodies || len(held.Shapes) != shapes {
		s.T.Errorf("the backend holds %d bodies and %d shapes, want %d and %d", len(held.Bodies), len(held.Shapes), bodies, shapes)
	}
}

// WantSame ends the test at the first line in which two lists differ.
func (s *Sim) WantSame(what string, got, wanted []string) {
	s.T.Helper()
	for i := range min(len(got), len(wanted)) {
		if got[i] != wanted[i] {
			s.T.Fatalf("%s: entry %d is\n%s\nwant\n%s", what, i, got[i], wanted[i])
		}
	}
	if len(got) != len(wanted) {
		s.T.Fatalf("%s: got\n%s\nwant\n%s", what, strings.Join(got, "\n"), strings.Join(wanted, "\n"))
	}
}

// TakeReports returns the errors that the world has reported since the last call.
func (s *Sim) TakeReports() []error {
	s.Deliver()
	reported := s.reported
	s.reported = nil
	return reported
}

// WantFault takes the reports, which must be one about e's field, such as "Body.Mass".
func (s *Sim) WantFault(e ecs.Entity, field string) {
	s.T.Helper()
	reported := s.TakeReports()
	var fault *ecs.FieldError
	if len(reported) != 1 || !errors.As(reported[0], &fault) || fault.Entity != e || fault.Component+"."+fault.Field != field {
		s.T.Errorf("got the reports %q, want one about %s of %v", reported, field, e)
	}
}

// WantReport takes the reports, of which there must be count, the first with text in it.
func (s *Sim) WantReport(count int, text string) {
	s.T.Helper()
	if reported := s.TakeReports(); len(reported) != count || !strings.Contains(reported[0].Error(), text) {
		s.T.Errorf("got the reports %q, want %d, the first with %q", reported, count, text)
	}
}
