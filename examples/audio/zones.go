package main

import (
	"slices"
	"unsafe"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
)

// Zone plays a looping sound around its entity, fading to nothing at Radius.
type Zone struct {
	Sound  string
	Radius float64
}

// Listener marks the entity that hears.
type Listener struct{}

// Voice is the mixer's copy of a zone.
type Voice struct {
	ID       uint64
	Zone     Zone
	Position geom.Vec2
}

// Update is all that changed in one frame.
type Update struct {
	Stop     []uint64
	Set      []Voice
	Listener geom.Vec2
}

// Mixer stands for an audio engine: it keeps state, and calls to it are dear.
type Mixer interface {
	Open()
	Apply(Update)
	Close()
}

// mirror keeps a mixer in step with the world the way that the physics and
// render bridges do: one change reader in, one batch out.
type mirror struct {
	zones     ecs.Reader[Zone]
	places    ecs.Reader[transform.World]
	changes   *ecs.Changes
	listeners *ecs.Query
	voices    map[ecs.Entity]Voice // as last sent
	update    Update
}

func audioSystem(mixer Mixer) schedule.System {
	return schedule.System{Name: "audio", Phase: schedule.Mirror, Setup: func(s *schedule.Setup) schedule.Run {
		mixer.Open()
		s.OnRemoved(mixer.Close)

		q := ecs.NewQuery(s)
		ecs.WithEnabled[Zone](q)
		m := &mirror{zones: ecs.Read[Zone](q), places: ecs.Read[transform.World](q), voices: map[ecs.Entity]Voice{}}
		m.changes, m.listeners = q.Changes(), ecs.NewQuery(s)
		ecs.With[Listener](m.listeners)
		ecs.With[transform.World](m.listeners)

		return func(c *schedule.Context) {
			heardFrom := m.update.Listener
			visited := m.gather()
			sent := len(m.update.Stop) + len(m.update.Set)
			c.Count(visited, sent, 8*len(m.update.Stop)+int(unsafe.Sizeof(Voice{}))*len(m.update.Set))
			if sent > 0 || m.update.Listener != heardFrom {
				mixer.Apply(m.update)
			}
		}
	}}
}

func (m *mirror) gather() (visited int) {
	u := &m.update
	u.Stop, u.Set = u.Stop[:0], u.Set[:0]
	for change, batch := range m.changes.Drain() {
		visited += batch.Len()
		zones, places := m.zones.Of(batch), m.places.Of(batch)
		for i, e := range batch.Entities() {
			if change == ecs.Removed {
				delete(m.voices, e)
				u.Stop = append(u.Stop, e.Serial())
			} else if voice := (Voice{e.Serial(), zones[i], places[i].Origin}); voice != m.voices[e] {
				m.voices[e] = voice
				u.Set = append(u.Set, voice)
			}
		}
	}
	// Storage order depends on which other components entities have; creation order does not.
	slices.Sort(u.Stop)
	slices.SortFunc(u.Set, func(a, b Voice) int { return int(a.ID - b.ID) })
	for e := range m.listeners.Entities() {
		u.Listener = m.places.Peek(e).Origin
	}
	return visited
}
