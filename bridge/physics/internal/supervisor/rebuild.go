package supervisor

import (
	"fmt"
	"math"
	"sort"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Beyond these limits solvers lose too many digits to be trusted.
const (
	MaxMagnitude = 1e6  // of a position, velocity, scale or coefficient
	MaxAngle     = 1e12 // angles count whole turns
)

// InRange reports whether both coordinates are within MaxMagnitude of zero. NaN is not.
func InRange(v geom.Vec2) bool { return math.Abs(v.X) <= MaxMagnitude && math.Abs(v.Y) <= MaxMagnitude }

// recoverFrom rebuilds a backend that has returned an error, and reports that.
func (s *Supervisor) recoverFrom(cause error, dt float64) error {
	if err := s.rebuild(dt); err != nil {
		return err
	}
	s.world.Report(fmt.Errorf("physics: the %s backend failed and was rebuilt: %w", s.info.Name, cause))
	return nil
}

// rebuild fills the backend afresh with the last good state, and steps it by dt unless
// that is 0. After an error the backend is lost: the world stands still until a rebuild succeeds.
func (s *Supervisor) rebuild(dt float64) error {
	s.badAnswer.Store(nil)
	s.past.drop()
	if s.lost = s.refillWithoutFaults(dt); s.lost != nil {
		s.stepped.Reset()
	}
	return s.lost
}

// refillBetweenFrames is a rebuild that changes no record, and so can be made while edits
// are pending. If it fails the backend is lost, and the next rebuild looks for the cause.
func (s *Supervisor) refillBetweenFrames() {
	s.badAnswer.Store(nil)
	s.past.drop()
	contents := s.mirror.Contents()
	if s.lost = s.refill(s.backend, contents.batch(contents.len(), nil), 0, &s.applied); s.lost != nil {
		s.lost = fmt.Errorf("physics: the %s backend could not be rebuilt: %w", s.info.Name, s.lost)
	}
	s.mirror.BackendRefilled()
}

// refillWithoutFaults quarantines the bodies and joints that keep a refill from succeeding.
func (s *Supervisor) refillWithoutFaults(dt float64) error {
	const patience = 3 // with failures that no record explains
	loads, out := s.loads, &s.stepped
	if dt == 0 {
		loads, out = nil, &s.applied
	}
	if s.unchecked {
		s.unchecked = false
		s.mirror.Quarantine(s.unsupported())
	}
	for unexplained := 0; ; {
		s.mirror.BackendReset()
		contents := s.mirror.Contents()
		try := func(n int) error { return s.refill(s.backend, contents.batch(n, loads), dt, out) }
		cause := try(contents.len())
		if cause == nil {
			if dt == 0 || !s.quarantineRunaways() {
				return nil
			}
			continue
		}
		switch n, sure := firstToFail(contents.len(), try); {
		case !sure:
			if unexplained++; unexplained == patience {
				return fmt.Errorf("physics: the %s backend keeps failing, and no body or joint is the cause: %w", s.info.Name, cause)
			}
		case n == 0:
			return fmt.Errorf("physics: the %s backend fails even when empty: %w", s.info.Name, cause)
		default:
			_, fault := contents.blame(n-1, cause)
			s.mirror.Quarantine([]Fault{fault})
		}
	}
}

// firstToFail returns the fewest of all records with which try fails, since an error
// names none. A backend that fails now and then would have it blame any record at all,
// so it is sure only once that one has made the difference many times running.
func firstToFail(all int, try func(n int) error) (n int, sure bool) {
	const trials = 12 // at worst, chance passes them once in 4^12 times
	n = sort.Search(all, func(n int) bool { return try(n) != nil })
	for range trials {
		if n > 0 && try(n-1) != nil || try(n) == nil {
			return 0, false
		}
	}
	return n, true
}

// quarantineRunaways reports whether the step sent bodies out of range or tore joints apart.
func (s *Supervisor) quarantineRunaways() bool {
	faults := runaways(&s.stepped)
	if faults == nil {
		faults = s.mirror.TornJoints(&s.stepped)
	}
	if faults != nil {
		s.mirror.Quarantine(faults)
	}
	return faults != nil
}

func runaways(results *driver.Results) (faults []Fault) {
	for i := range results.Bodies {
		if state := &results.Bodies[i]; !withinLimits(state) {
			faults = append(faults, Fault{Body: state.ID, Cause: fmt.Errorf("the solver sent it to %v at velocity %v", state.Pose, state.Velocity)})
		}
	}
	return faults
}

func withinLimits(state *driver.BodyState) bool {
	at, turn, velocity, spin := state.Pose.Position, state.Pose.Rotation, state.Velocity.Linear, state.Velocity.Angular
	if at.Dot(at)+turn*turn+velocity.Dot(velocity)+spin*spin < MaxMagnitude*MaxMagnitude { // nearly always, and one branch
		return true
	}
	return InRange(at) && math.Abs(turn) <= MaxAngle && InRange(velocity) && math.Abs(spin) <= MaxMagnitude
}
