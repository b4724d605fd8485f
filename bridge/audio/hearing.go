package audio

import (
	"errors"
	"math"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/visibility"
)

// A positional source is an object as large as its range, and a listener a viewer of
// one point. Other sources lie at the origin on a layer of their own, with a viewer there.
const (
	positionalLayer visibility.Layers = 1 << iota
	everywhereLayer
)

// hearing finds the playbacks within earshot, and how they reach the two ears.
type hearing struct {
	world     *ecs.World
	listeners *ecs.Query
	worlds    ecs.Reader[transform.World]
	index     visibility.Index
	warned    bool

	ears    []ear
	viewers []visibility.Viewer
}

// ear is where a listener is, and which way its right side faces.
type ear struct {
	entity          ecs.Entity
	position, right geom.Vec2
}

func newHearing(w *ecs.World) *hearing {
	h := &hearing{world: w, listeners: ecs.NewQuery(w), worlds: ecs.Read[transform.World](w)}
	ecs.WithEnabled[Listener](h.listeners)
	return h
}

// update indexes a playback by where it can be heard.
func (h *hearing) update(p *playback) {
	switch s := &p.source; {
	case p.faulty != "" || p.sound == nil || s.Volume == 0:
		h.index.Remove(p.id)
	case s.Positional:
		h.index.Set(visibility.Object{ID: p.id, Layers: positionalLayer, Bounds: geom.RectAround(p.place, geom.V(2*s.Range, 2*s.Range))})
	default:
		h.index.Set(visibility.Object{ID: p.id, Layers: everywhereLayer})
	}
}

// cull returns the ids of the playbacks that may be heard, and how many it tested.
func (h *hearing) cull() (ids []uint32, tested int) {
	h.ears = h.ears[:0]
	for e := range h.listeners.Entities() {
		placed, _ := h.worlds.Get(e)
		h.ears = append(h.ears, ear{e, placed.Origin, geom.V(1, 0).Rotate(placed.Rotation)})
	}
	slices.SortFunc(h.ears, func(a, b ear) int { return a.entity.Compare(b.entity) })
	h.viewers = append(h.viewers[:0], visibility.Viewer{Volume: visibility.Region(geom.Rect{}), Layers: everywhereLayer})
	for _, e := range h.ears {
		h.viewers = append(h.viewers, visibility.Viewer{Volume: visibility.Region(geom.Rect{Min: e.position, Max: e.position}), Layers: positionalLayer})
	}
	result := h.index.Cull(h.viewers...)
	return result.Objects(), result.Stats().Tested
}

// warnIfDeaf reports, once, that the last cull found no listener.
func (h *hearing) warnIfDeaf() {
	if len(h.ears) == 0 && !h.warned {
		h.warned = true
		h.world.Report(errors.New("a positional sound is playing, but nothing hears it; give the camera or the player an audio.Listener"))
	}
}

// gains returns how much of a playback reaches the left and the right.
func (h *hearing) gains(p *playback) (left, right float64) {
	s := &p.source
	if !s.Positional {
		return 1, 1
	}
	// Each listener has a say in the pan, or it would jump when another became the nearest.
	var gain, pan, weights float64
	for _, e := range h.ears {
		offset := p.place.Sub(e.position)
		if distance := offset.Len(); distance < s.Range && e.right.Finite() {
			heard := 1.0
			if distance > s.Near {
				heard = (s.Range - distance) / (s.Range - s.Near)
				heard *= heard
			}
			gain, weights = max(gain, heard), weights+heard
			pan += heard * min(max(2*offset.Dot(e.right)/s.Range, -1), 1)
		}
	}
	if gain == 0 {
		return 0, 0
	}
	// The near side keeps its volume, so that a sound straight ahead is as loud as one that is not positional.
	pan /= weights
	return gain * math.Sqrt(min(max(1-pan, 0), 1)), gain * math.Sqrt(min(max(1+pan, 0), 1))
}
