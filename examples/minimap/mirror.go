package main

import (
	"cmp"
	"math"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

// Blip is the component that shows an entity on the map.
type Blip struct{ Symbol string }

// Marker is the display's copy of a blip. One with no symbol is to be erased.
type Marker struct {
	ID     uint64
	Symbol string
	Column int
}

// Display stands for a system that keeps state and is dear to call, such as a second screen.
type Display interface {
	Update([]Marker) error
	Close() error
}

// minimap keeps a display in step with the world: one change reader in, one batch out.
type minimap struct {
	query   *ecs.Query
	blips   ecs.Reader[Blip]
	places  ecs.Reader[transform.World]
	changes *ecs.Changes
	sent    map[ecs.Entity]Marker
	batch   []Marker
}

func attach(frame *sync.Frame, display Display) error {
	q := ecs.NewQuery(frame.World())
	m := &minimap{query: q, blips: ecs.Read[Blip](q), places: ecs.Read[transform.World](q), sent: map[ecs.Entity]Marker{}}
	m.changes = q.Changes()

	return frame.AddMirror(sync.Mirror{
		Name: "minimap",
		Push: m.push,
		Apply: func() (profile.Counts, error) {
			if len(m.batch) == 0 {
				return profile.Counts{}, nil
			}
			return profile.Counts{Sent: len(m.batch)}, display.Update(m.batch)
		},
		Close: func() error {
			m.changes.Close()
			return display.Close()
		},
	})
}

func (m *minimap) push(state sync.MirrorState) (counts profile.Counts) {
	m.batch = m.batch[:0]
	for change, batch := range m.changes.Drain() {
		if change == ecs.Removed {
			counts.Visited += m.erase(batch)
		} else if !state.Full {
			counts.Visited += m.compare(batch)
		}
	}
	if state.Full {
		for batch := range m.query.Batches() {
			counts.Visited += m.compare(batch)
		}
	}
	// Storage order depends on which other components entities have; creation order does not.
	slices.SortFunc(m.batch, func(a, b Marker) int { return cmp.Compare(a.ID, b.ID) })
	counts.Sent = len(m.batch)
	return counts
}

func (m *minimap) erase(batch ecs.Batch) (visited int) {
	for _, e := range batch.Entities() {
		delete(m.sent, e)
		m.batch = append(m.batch, Marker{ID: e.Serial()})
	}
	return batch.Len()
}

// compare sends only what differs, since a marked row need not have changed.
func (m *minimap) compare(batch ecs.Batch) (visited int) {
	blips, places := m.blips.Of(batch), m.places.Of(batch)
	for i, e := range batch.Entities() {
		if marker := (Marker{e.Serial(), blips[i].Symbol, int(math.Round(places[i].Origin.X))}); marker != m.sent[e] {
			m.sent[e], m.batch = marker, append(m.batch, marker)
		}
	}
	return batch.Len()
}
