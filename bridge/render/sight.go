package render

import (
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/storage"
	"github.com/tandem2d/tandem/visibility"
)

// Sight tells gameplay who sees what. A viewer is named by its entity: that of a
// [Camera], [Light], [Water] or [Viewer]. An entity that has several sees what
// any of them does. What can be seen is any entity with a [Drawable].
//
// Answers describe the latest picture, less the entities destroyed since, and
// are empty before the first. They go by layers and by upright bounds, which
// cover a body's whole last step; nothing hides what is behind it. A light or a
// water that no camera shows sees nothing.
//
// Any number of systems may ask at once. Lists are appended to the slice given,
// the oldest entity first, so with room in it a call allocates nothing. What a
// Viewer component sees is searched for when asked, and parallel searches take turns.
type Sight struct {
	link  ecs.Resource[sightLink]
	world ecs.View
}

// Viewpoint is one viewer of a picture.
type Viewpoint struct {
	// Entity is zero for a viewer without one, such as the camera that stands in when the world has none.
	Entity ecs.Entity
	// Volume covers nothing if the viewer only names a list that is filled by hand.
	Volume visibility.Volume
	Layers Layers
}

// SightOf returns the Sight of the scope's world. It may be made before the
// bridge, and outlasts any change of backend or bridge.
func SightOf(s ecs.Scope) Sight { return Sight{ecs.ReadResource[sightLink](s), ecs.ViewOf(s)} }

// OnScreen reports whether some camera sees e.
func (s Sight) OnScreen(e ecs.Entity) bool {
	seen := s.latest()
	return s.world.Alive(e) && seen.anyBit(e, func(bit int) bool { return bit < seen.cameras })
}

// Sees reports whether viewer sees e.
func (s Sight) Sees(viewer, e ecs.Entity) bool {
	seen := s.latest()
	return s.world.Alive(e) && s.remains(viewer) &&
		(seen.anyBit(e, func(bit int) bool { return seen.points[bit].Entity == viewer }) || seen.componentSees(viewer, e))
}

// ViewersOf appends to dst the viewers that see e.
func (s Sight) ViewersOf(dst []ecs.Entity, e ecs.Entity) []ecs.Entity {
	seen, start := s.latest(), len(dst)
	if !s.world.Alive(e) {
		return dst
	}
	for bits := range seen.bitsOf(e) {
		for bit := range bits.All() {
			if viewer := seen.points[bit].Entity; s.remains(viewer) {
				dst = append(dst, viewer)
			}
		}
	}
	seen.eachComponentSeeing(e, func(id uint32) {
		if viewer := seen.components.records.At(id).Entity; s.remains(viewer) {
			dst = append(dst, viewer)
		}
	})
	return oldestFirst(dst, start)
}

// SeenBy appends to dst what viewer sees.
func (s Sight) SeenBy(dst []ecs.Entity, viewer ecs.Entity) []ecs.Entity {
	seen, start := s.latest(), len(dst)
	if seen == nil || !s.remains(viewer) {
		return dst
	}
	result := seen.drawables.result
	for _, bit := range seen.bitsOwnedBy(viewer) {
		for _, row := range result.Views()[bit].Objects {
			// A change of backend pushes between pictures, which can give the row to another entity.
			if result.BitsOf(row) != nil {
				dst = s.appendLive(dst, seen, row)
			}
		}
	}
	if point, ok := seen.components.find(viewer); ok {
		dst = s.appendIn(dst, seen, point.Volume, point.Layers)
	}
	return oldestFirst(dst, start)
}

// InVolume appends to dst the entities that overlap a volume and are on one of
// layers, whether or not any viewer sees them.
func (s Sight) InVolume(dst []ecs.Entity, volume visibility.Volume, layers Layers) []ecs.Entity {
	seen, start := s.latest(), len(dst)
	if seen == nil {
		return dst
	}
	return oldestFirst(s.appendIn(dst, seen, volume, layers), start)
}

func (s Sight) appendIn(dst []ecs.Entity, seen *sightings, volume visibility.Volume, layers Layers) []ecs.Entity {
	seen.searching.Lock()
	defer seen.searching.Unlock()
	seen.found = seen.drawables.table.index.Query(seen.found[:0], volume, layers)
	for _, row := range seen.found {
		dst = s.appendLive(dst, seen, row)
	}
	return dst
}

// Viewpoints returns every viewer, the i-th being bit i of [Sight.Bits]: the
// cameras in the order drawn, then those that passes added, then the [Viewer]
// components, oldest first. The slice is for reading only, until the next picture.
func (s Sight) Viewpoints() []Viewpoint {
	if seen := s.latest(); seen != nil {
		return seen.viewpoints()
	}
	return nil
}

// Bits returns the [Sight.Viewpoints] that see e, overwriting dst's memory. The
// numbers change as viewers come and go, so keep entities rather than bits.
func (s Sight) Bits(dst visibility.ViewerBits, e ecs.Entity) visibility.ViewerBits {
	dst = dst[:0]
	if !s.world.Alive(e) {
		return dst
	}
	seen := s.latest()
	for bits := range seen.bitsOf(e) {
		dst = storage.Lengthened(dst, len(bits))
		for i, word := range bits {
			dst[i] |= word
		}
	}
	seen.eachComponentSeeing(e, func(id uint32) {
		bit := len(seen.points) + seen.components.rank(id)
		dst = storage.Lengthened(dst, bit/64+1)
		dst[bit/64] |= 1 << (bit % 64)
	})
	if len(dst) > 0 {
		dst = storage.Lengthened(dst, (len(seen.points)+seen.components.ids.Len()+63)/64)
	}
	return dst
}

// Track returns a tracker of what enters and leaves viewer's view. It may be called at any time.
func (s Sight) Track(viewer ecs.Entity) *Tracker { return &Tracker{sight: s, viewer: viewer} }

func (s Sight) latest() *sightings { return s.link.Get().latest }

func (s Sight) remains(viewer ecs.Entity) bool { return viewer.IsZero() || s.world.Alive(viewer) }

func (s Sight) appendLive(dst []ecs.Entity, seen *sightings, row uint32) []ecs.Entity {
	if e := seen.drawables.table.objects.Get(row).entity; s.world.Alive(e) && e.Serial() <= seen.youngest {
		return append(dst, e)
	}
	return dst
}

// oldestFirst sorts the list from start on, and drops its repeats.
func oldestFirst(list []ecs.Entity, start int) []ecs.Entity {
	slices.SortFunc(list[start:], ecs.Entity.Compare)
	return list[:start+len(slices.Compact(list[start:]))]
}

// Tracker follows one view for one reader. It works only when asked and needs no closing.
type Tracker struct {
	sight                      Sight
	viewer                     ecs.Entity
	before, now, entered, left []ecs.Entity
}

// Changes returns how the view differs from the last call, the oldest entity
// first. Called once a frame, that is what the latest picture changed; called at
// any other pace, as in Fixed, it still reports no change twice. At first all in
// view enters. A destroyed entity leaves, and so does everything when the viewer
// goes. The slices are valid until the next call.
func (t *Tracker) Changes() (entered, left []ecs.Entity) {
	t.before, t.now = t.now, t.sight.SeenBy(t.before[:0], t.viewer)
	t.entered, t.left = appendMissing(t.entered[:0], t.now, t.before), appendMissing(t.left[:0], t.before, t.now)
	return t.entered, t.left
}

// appendMissing appends those of list that other lacks. Both are sorted.
func appendMissing(dst, list, other []ecs.Entity) []ecs.Entity {
	for _, e := range list {
		for len(other) > 0 && other[0].Compare(e) < 0 {
			other = other[1:]
		}
		if len(other) == 0 || other[0] != e {
			dst = append(dst, e)
		}
	}
	return dst
}
