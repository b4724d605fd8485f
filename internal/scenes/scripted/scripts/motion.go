package scripts

import (
	"math"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/script"
)

// Shuttle moves its entity to and fro between two points in its parent's space.
// It goes by the clock and keeps no state, so a reload does not disturb it.
type Shuttle struct {
	script.Parallel
	From   geom.Vec2 `script:",unit=m"`
	To     geom.Vec2 `script:",unit=m"`
	Period float64   `script:",unit=s"`
}

// Attach starts the entity on its way, so that its first step is no leap.
func (s *Shuttle) Attach() { s.FixedUpdate(0) }

// FixedUpdate puts the entity where it belongs at the end of the step.
func (s *Shuttle) FixedUpdate(dt float64) {
	share := (1 - math.Cos(2*math.Pi*(s.Time().Elapsed+dt)/s.Period)) / 2
	s.Transform().Position = s.From.Add(s.To.Sub(s.From).Mul(share))
}

// Spin turns its entity.
type Spin struct {
	script.Parallel
	Speed float64 `script:",unit=rad/s"`
}

// FixedUpdate turns the entity by one step.
func (s *Spin) FixedUpdate(dt float64) { s.Transform().Rotation += s.Speed * dt }

// Ripple moves the waves of its entity's water. Their phase is then in the
// component and not in the clock, so a saved level loads as the same picture.
type Ripple struct {
	script.Base
	Period float64 `script:",unit=s"`
}

// Update sets the phase for this frame.
func (r *Ripple) Update(float64) { script.Edit[render.Water](r).Phase = r.Time().Elapsed / r.Period }
