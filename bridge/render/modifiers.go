package render

import (
	"cmp"
	"math"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// modifiers reads the components that change how an entity's drawables are drawn. The mirror
// checks them and notes in each object which it has, so that a plain sprite never looks for them.
type modifiers struct {
	ySort     ecs.Reader[YSort]
	parallax  ecs.Reader[Parallax]
	repeat    ecs.Reader[Repeat]
	nineSlice ecs.Reader[NineSlice]
}

func modifiersOf(s ecs.Scope) modifiers {
	return modifiers{ecs.Read[YSort](s), ecs.Read[Parallax](s), ecs.Read[Repeat](s), ecs.Read[NineSlice](s)}
}

func (m *modifiers) all() []ecs.Watchable {
	return []ecs.Watchable{m.ySort, m.parallax, m.repeat, m.nineSlice}
}

func (m *modifiers) anyIn(b ecs.Batch) bool {
	return m.ySort.Of(b) != nil || m.parallax.Of(b) != nil || m.repeat.Of(b) != nil || m.nineSlice.Of(b) != nil
}

// enabled returns e's component, or nil if that is missing or switched off.
func enabled[T any](r ecs.Reader[T], e ecs.Entity) *T {
	if !r.Enabled(e) {
		return nil
	}
	return r.Peek(e)
}

// parallaxOf returns e's parallax, or nil if it has none that shifts it.
func (m *modifiers) parallaxOf(e ecs.Entity) *Parallax {
	if p := enabled(m.parallax, e); p != nil && p.Factor != geom.V(1, 1) {
		return p
	}
	return nil
}

// sortedY returns the y by which e is sorted, and whether it is.
func (h *host) sortedY(e ecs.Entity) (float64, bool) {
	sort := enabled(h.modifiers.ySort, e)
	if sort == nil {
		return 0, false
	}
	if sort.WithParent {
		parent := h.world.Parent(e)
		if y, ok := h.sortedY(parent); ok {
			return y + sort.Offset, true
		}
		e = cmp.Or(parent, e)
	}
	return h.drawn.Affine(e).Origin.Y + sort.Offset, true
}

// setModifiers gives l those of the i-th entity's modifiers that any drawable can have, or rejects the component.
func (m *Mirror) setModifiers(i int, l *appearance) bool {
	return !m.modified || m.setYSort(i, l) && m.setParallax(i, l)
}

func (m *Mirror) setYSort(i int, l *appearance) bool {
	switch sort := enabled(m.modifiers.ySort, m.entities[i]); {
	case sort == nil:
	case !isLength(math.Abs(sort.Offset)):
		return m.rejectFor(i, "YSort", flaw{"Offset", sort.Offset, wantRange})
	default:
		l.state |= ySorted
	}
	return true
}

func (m *Mirror) setParallax(i int, l *appearance) bool {
	switch p := m.modifiers.parallaxOf(m.entities[i]); {
	case p == nil:
	case !inRange(p.Factor):
		return m.rejectFor(i, "Parallax", flaw{"Factor", p.Factor, wantRange})
	case !inRange(p.Origin):
		return m.rejectFor(i, "Parallax", flaw{"Origin", p.Origin, wantRange})
	default:
		l.state, l.parallax = l.state|parallaxed, p
	}
	return true
}

// rejectFor is Reject for a flaw of another of the entity's components. It returns false.
func (m *Mirror) rejectFor(i int, component string, f flaw) bool {
	if m.exclude(i, f.field) {
		m.reportFlaw(m.entities[i], component, f)
	}
	return false
}
