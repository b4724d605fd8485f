package render

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"sync"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/visibility"
)

// sightLink is the resource that leads from a world to its latest picture.
type sightLink struct{ latest *sightings }

// sightings is the viewers of the last cull, by which a [Sight] reads its result.
type sightings struct {
	link       *sightLink
	drawables  *group
	components viewerReader

	points  []Viewpoint
	viewers []visibility.Viewer // the same, for the index
	cameras int                 // of points
	byOwner []int               // bits, sorted by their entities

	searching sync.Mutex
	found     []uint32
}

// cull finds what the graph's viewers and the world's see.
func (s *sightings) cull(g *Graph) {
	s.points, s.cameras = s.points[:0], len(g.views)
	for bit, viewer := range g.canvas.viewers {
		s.points = append(s.points, Viewpoint{g.owners[bit], viewer.Volume, viewer.Layers})
	}
	drawing := len(s.points)
	s.points = s.components.appendTo(s.points, g.canvas.frame.Alpha)

	s.viewers, s.byOwner = s.viewers[:0], s.byOwner[:0]
	for bit := range s.points {
		s.viewers = append(s.viewers, visibility.Viewer{Volume: s.points[bit].Volume, Layers: s.points[bit].Layers})
		s.byOwner = append(s.byOwner, bit)
	}
	slices.SortFunc(s.byOwner, func(a, b int) int { return cmp.Or(s.points[a].Entity.Compare(s.points[b].Entity), a-b) })
	s.drawables.cull(s.viewers)
	s.drawables.drawing = drawing
	s.link.latest = s
}

func (s *sightings) bitsOwnedBy(viewer ecs.Entity) []int {
	owner := func(i int) ecs.Entity { return s.points[s.byOwner[i]].Entity }
	first := sort.Search(len(s.byOwner), func(i int) bool { return owner(i).Compare(viewer) >= 0 })
	end := first
	for end < len(s.byOwner) && owner(end) == viewer {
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
