package render

import (
	"cmp"
	"iter"
	"slices"
	"sync"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/storage"
	"github.com/tandem2d/tandem/visibility"
)

// sightLink is the resource that leads from a world to its latest picture.
type sightLink struct {
	ecs.Wiring
	latest *sightings
}

// sightings is the viewers of the latest picture. A [Sight] reads what those that draw see
// from the cull's result, and searches for what a Viewer component sees.
type sightings struct {
	link       *sightLink
	drawables  *group
	components *viewerMirror

	points  []Viewpoint // of those that draw
	cameras int         // of points
	byOwner []int       // bits, sorted by their entities
	// youngest is the serial up to which entities are in the picture. A change of backend adds later ones.
	youngest uint64

	searching sync.Mutex // guards what follows, and the order of the components
	found     []uint32
	all       []Viewpoint // points and the components; empty until asked for
}

// cull finds what the graph's viewers see, and returns how many Viewer components it looked at.
func (s *sightings) cull(g *Graph) (visited int) {
	s.points, s.byOwner, s.all, s.cameras = s.points[:0], s.byOwner[:0], s.all[:0], len(g.views)
	for bit, viewer := range g.canvas.viewers {
		s.points, s.byOwner = append(s.points, Viewpoint{g.owners[bit], viewer.Volume, viewer.Layers}), append(s.byOwner, bit)
	}
	slices.SortFunc(s.byOwner, func(a, b int) int { return cmp.Or(s.points[a].Entity.Compare(s.points[b].Entity), a-b) })
	s.drawables.cull(g.canvas)
	s.link.latest, s.youngest = s, s.drawables.table.youngest
	return s.components.push(g.canvas.frame.Alpha)
}

func (s *sightings) viewpoints() []Viewpoint {
	s.searching.Lock()
	defer s.searching.Unlock()
	if len(s.all) == 0 {
		s.all = append(s.all, s.points...)
		for _, id := range s.components.oldestFirst() {
			s.all = append(s.all, s.components.at(id))
		}
		storage.Shed(&s.all)
	}
	return slices.Clip(s.all)
}

// objectsOf yields the bounds and layers of each of e's drawables. With no picture, s is nil.
func (s *sightings) objectsOf(e ecs.Entity) iter.Seq[visibility.Object] {
	return func(yield func(visibility.Object) bool) {
		if s == nil || e.Serial() > s.youngest {
			return
		}
		for _, source := range s.drawables.sources {
			if o, ok := s.drawables.table.index.Get(source.find(e)); ok && !yield(o) {
				return
			}
		}
	}
}

// componentSees reports whether viewer has a Viewer component that sees e.
func (s *sightings) componentSees(viewer, e ecs.Entity) bool {
	for o := range s.objectsOf(e) {
		point, ok := s.components.find(viewer)
		if ok && (point.Layers == 0 || point.Layers&o.Layers != 0) && point.Volume.Overlaps(o.Bounds) {
			return true
		}
	}
	return false
}

// eachComponentSeeing visits the Viewer components that see e, by id, once for each of its drawables.
func (s *sightings) eachComponentSeeing(e ecs.Entity, visit func(id uint32)) {
	if s == nil || s.components.ids.Len() == 0 {
		return
	}
	s.searching.Lock()
	defer s.searching.Unlock()
	for o := range s.objectsOf(e) {
		s.found = s.components.index.Query(s.found[:0], visibility.Region(o.Bounds), o.Layers)
		for _, id := range s.found {
			if s.components.at(id).Volume.Overlaps(o.Bounds) {
				visit(id)
			}
		}
	}
}

func (s *sightings) bitsOwnedBy(viewer ecs.Entity) []int {
	first, _ := slices.BinarySearchFunc(s.byOwner, viewer, func(bit int, e ecs.Entity) int { return s.points[bit].Entity.Compare(e) })
	end := first
	for end < len(s.byOwner) && s.points[s.byOwner[end]].Entity == viewer {
		end++
	}
	return s.byOwner[first:end]
}

// bitsOf yields the viewers of each of e's drawables that has some. With no picture, s is nil.
func (s *sightings) bitsOf(e ecs.Entity) iter.Seq[visibility.ViewerBits] {
	return func(yield func(visibility.ViewerBits) bool) {
		if s == nil {
			return
		}
		for _, source := range s.drawables.sources {
			if bits := s.drawables.result.BitsOf(source.find(e)); bits != nil && !yield(bits) {
				return
			}
		}
	}
}

// anyBit reports whether one of the viewers that see e is wanted.
func (s *sightings) anyBit(e ecs.Entity, wanted func(bit int) bool) bool {
	for bits := range s.bitsOf(e) {
		for bit := range bits.All() {
			if wanted(bit) {
				return true
			}
		}
	}
	return false
}

func (s *sightings) close() {
	if s.link.latest == s {
		s.link.latest = nil
	}
}
