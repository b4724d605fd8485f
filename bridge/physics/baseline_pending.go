package physics

import (
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/history"
)

// baselines is the resource that holds those which the next push must compare.
type baselines struct {
	ecs.Wiring
	reader  *shared // the mirror's, if there is one
	mirror  *mirror // of the last bridge, or nil
	pending []*baseline

	saveAwake map[ecs.Entity]bool // scratch of one save
}

// newHistory shares the baselines themselves, which never change.
func (s *baselines) newHistory(depth int) history.Owner { return history.List(depth, &s.pending) }

// addLoaded takes the baseline of a scene that has just been spawned, if it has sleepers.
func (s *baselines) addLoaded(w *ecs.World, loaded []ecs.Entity) {
	s.pending = slices.DeleteFunc(s.pending, func(b *baseline) bool { return b.unloaded(w) })
	b, bodies := &baseline{sleepers: map[ecs.Entity]bool{}}, ecs.Read[Body](w)
	for _, e := range loaded {
		if body := bodies.Peek(e); body != nil && body.Asleep {
			b.sleepers[e] = true
		}
	}
	if len(b.sleepers) == 0 {
		return
	}
	if s.reader == nil {
		s.reader = newShared(w)
	}
	b.read(s.reader, loaded)
	s.pending = append(s.pending, b)
}

// attach is told of a new mirror, which carries on from any that has closed.
func (s *baselines) attach(m *mirror) {
	if b := s.mirror.baseline(); b != nil {
		s.pending = append(s.pending, b)
	}
	s.reader, s.mirror = m.shared, m
}

// detach lets go of a mirror that has closed, unless it has sleepers. Few worlds
// get another, so the baseline is not worth taking yet.
func (s *baselines) detach(m *mirror) {
	if s.mirror == m && !m.anyAsleep() {
		s.reader, s.mirror = newShared(m.world), nil
	}
}

// wakeDisturbed comes before a push reconciles. It clears Asleep, as a game would.
func (s *baselines) wakeDisturbed() {
	bodies := s.reader.components.bodies
	for _, b := range s.pending {
		b.eachDisturbed(s.reader, func(ecs.Entity) bool { return false }, func(e ecs.Entity) {
			if body := bodies.Peek(e); body != nil && body.Asleep {
				bodies.Edit(e).Asleep, s.reader.dirty = false, append(s.reader.dirty, e)
			}
		})
	}
	s.pending = nil
}

// findDisturbed comes before a save. It lists whom the next push will wake, and who rests on what the file leaves out.
func (s *baselines) findDisturbed(omitted func(ecs.Entity) bool) {
	s.saveAwake = map[ecs.Entity]bool{}
	note := func(e ecs.Entity) { s.saveAwake[e] = true }
	for _, b := range s.pending {
		b.eachDisturbed(s.reader, omitted, note)
	}
	if b := s.mirror.baseline(); b != nil {
		b.eachDisturbed(s.reader, omitted, note)
	}
}
