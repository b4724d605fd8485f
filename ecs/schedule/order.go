package schedule

import (
	"fmt"
	"slices"
	"strings"
)

// plan is how one phase runs.
type plan struct {
	ordered []*system
	waves   [][]*system // the systems of a wave may run side by side
}

func (s *system) mustPrecede(other *system) bool {
	return slices.Contains(s.Before, other.Name) || slices.Contains(other.After, s.Name)
}

func (s *system) mentions(name string) bool {
	return s.Name == name || slices.Contains(s.Before, name) || slices.Contains(s.After, name)
}

// order returns the systems of a phase in the order of adding, but with each
// preceded by those that it has to follow.
func order(systems []*system, phase Phase) ([]*system, error) {
	var ordered, path []*system
	var place func(*system) error
	place = func(s *system) error {
		if start := slices.Index(path, s); start >= 0 {
			return cycleError(path[start:])
		}
		if slices.Contains(ordered, s) {
			return nil
		}
		path = append(path, s)
		for _, other := range systems {
			if other.Phase < s.Phase && s.mustPrecede(other) {
				return phaseError(s, other)
			}
			if other.Phase > s.Phase && other.mustPrecede(s) {
				return phaseError(other, s)
			}
			if other.Phase == s.Phase && other.mustPrecede(s) {
				if err := place(other); err != nil {
					return err
				}
			}
		}
		path, ordered = path[:len(path)-1], append(ordered, s)
		return nil
	}
	for _, s := range systems {
		if s.Phase == phase {
			if err := place(s); err != nil {
				return nil, err
			}
		}
	}
	return ordered, nil
}

// cycleError takes systems each of which has to follow the next, and the last the first.
func cycleError(cycle []*system) error {
	var names strings.Builder
	fmt.Fprintf(&names, "%q", cycle[0].Name)
	for _, s := range slices.Backward(cycle) {
		fmt.Fprintf(&names, " before %q", s.Name)
	}
	return fmt.Errorf("the systems of %v form a cycle: %s; drop one of these constraints", cycle[0].Phase, &names)
}

func phaseError(first, second *system) error {
	return fmt.Errorf("system %q cannot run before %q, because %v comes after %v; move one to another phase or drop the constraint",
		first.Name, second.Name, first.Phase, second.Phase)
}

// planOf puts each system in the first wave after all earlier systems that it cannot overlap.
func (s *Schedule) planOf(phase Phase) *plan {
	if s.plans[phase] != nil {
		return s.plans[phase]
	}
	ordered, _ := order(s.systems, phase) // Add has refused whatever would fail
	p, waveOf := &plan{ordered: ordered}, make([]int, len(ordered))
	for i, later := range ordered {
		for j, earlier := range ordered[:i] {
			if earlier.serial || later.serial || earlier.mustPrecede(later) || earlier.access.Conflicts(later.access) {
				waveOf[i] = max(waveOf[i], waveOf[j]+1)
			}
		}
		if waveOf[i] == len(p.waves) {
			p.waves = append(p.waves, nil)
		}
		p.waves[waveOf[i]] = append(p.waves[waveOf[i]], later)
		s.reportUnknownNames(later)
	}
	s.plans[phase] = p
	return p
}

// reportUnknownNames waits for the first run, so that systems can be added in any order.
func (s *Schedule) reportUnknownNames(of *system) {
	for _, name := range slices.Concat(of.Before, of.After) {
		if !s.known[name] && !s.defaults.expects(name) {
			s.known[name] = true
			s.world.Report(fmt.Errorf("system %q is ordered against %q, but no system has that name", of.Name, name))
		}
	}
}
