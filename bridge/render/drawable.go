package render

import (
	"slices"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/visibility"
)

// Drawable makes components of type T appear in the picture. The bridge follows
// the enabled ones on active entities, and calls it only for what changed and
// for what is seen.
//
// A panic in either method is an error of that frame. A component for which Mirror
// panics is left out, and offered again in every frame until it does not.
type Drawable[T any] interface {
	// Mirror describes a batch of components that are new or may have changed. A
	// move needs no new description; a change outside the component needs [Remirror].
	Mirror(m *Mirror, components []T)
	// Draw is called once a frame, for all viewers together, if any sees a T.
	Draw(c *Canvas, seen Seen[T])
}

// Effect lets components of type T change how the picture is made, as lights,
// mirrors and post effects do.
type Effect[T any] interface {
	// Mirror is as for a [Drawable]. It says where the effect can be noticed.
	Mirror(m *Mirror, components []T)
	// Inject is called once a frame, before the graph runs, if any camera sees a
	// T. Bit i of seen's viewers stands for the i-th of [Graph.Views].
	Inject(g *Graph, seen Seen[T])
}

// AddDrawable has the bridge draw the world's components of type T. Call it between frames.
func AddDrawable[T any](b *Bridge, d Drawable[T]) {
	site := callSite{format: "Draw for %s", name: ecs.TypeOf[T](b.host.world).String()}
	join(b, &b.drawables, d.Mirror, func(seen Seen[T]) { b.host.try(site, func() { d.Draw(&b.canvas, seen) }) })
}

// AddEffect has the bridge apply the world's components of type T. Call it between frames.
func AddEffect[T any](b *Bridge, e Effect[T]) {
	site := callSite{format: "Inject for %s", name: ecs.TypeOf[T](b.host.world).String()}
	join(b, &b.effects, e.Mirror, func(seen Seen[T]) {
		// Passes run in the order of injection, which must not depend on how rows were allotted.
		found := seen.group.found
		slices.SortFunc(seen.places, func(x, y uint32) int { return found[x].entity.Compare(found[y].entity) })
		b.graph.tryInjecting(site, func() { e.Inject(&b.graph, seen) })
	})
}

// Remirror has the next push offer every T to its [Drawable] or [Effect] again. Call it
// when something other than the components has changed their descriptions, as a new font does.
func Remirror[T any](b *Bridge) {
	component := ecs.TypeOf[T](b.host.world)
	for _, g := range [...]*group{&b.drawables, &b.effects} {
		for _, s := range g.sources {
			s.outdated = s.outdated || s.typ == component
		}
	}
}

// EffectsIn appends to dst, oldest first, the entities whose T overlaps a volume and is on
// one of layers, seen or not. T is the component of an [Effect], and rejected ones are left
// out. It lets a mirror or a portal show effects that lie outside its camera's view.
func EffectsIn[T any](g *Graph, dst []ecs.Entity, volume visibility.Volume, layers Layers) []ecs.Entity {
	effects, component, start := g.effects, ecs.TypeOf[T](g.world), len(dst)
	effects.queried = effects.table.index.Query(effects.queried[:0], volume, layers)
	for _, row := range effects.queried {
		if o := effects.table.objects.At(row); effects.sources[o.source].typ == component {
			dst = append(dst, o.entity)
		}
	}
	return oldestFirst(dst, start)
}

func join[T any](b *Bridge, g *group, mirror func(*Mirror, []T), visit func(Seen[T])) {
	s, components := newSource(&b.host, g.table, len(g.sources), mirror)
	if g == &b.drawables {
		s.watchModifiers()
	}
	s.listen(!b.full)
	g.sources = append(g.sources, s)
	g.visitors = append(g.visitors, func() { visit(Seen[T]{g, s.seen, components, b.frame.Alpha}) })
}

// Seen lists the components of type T that some viewer sees: for an effect
// oldest first, for a drawable in no particular order. It is valid for the rest of the frame.
type Seen[T any] struct {
	group      *group
	places     []uint32
	components ecs.Reader[T]
	alpha      float64
}

// Len returns how many there are.
func (s Seen[T]) Len() int { return len(s.places) }

// Entity returns the i-th one's entity.
func (s Seen[T]) Entity(i int) ecs.Entity { return s.group.found[s.places[i]].entity }

// Component returns the i-th one, for reading only.
func (s Seen[T]) Component(i int) *T { return s.components.Peek(s.Entity(i)) }

// Viewers returns who sees the i-th one, of the viewers that draw.
func (s Seen[T]) Viewers(i int) visibility.ViewerBits { return s.group.viewersAt(s.places[i]) }

// Placement returns the map from the i-th one's space to the world's, as drawn.
func (s Seen[T]) Placement(i int) geom.Affine {
	return s.group.table.instances.At(s.row(i)).Placement(s.alpha)
}

// Instance returns an instance that moves with the i-th one's entity, to be
// given a shape by [Canvas.SetShape] and a colour.
func (s Seen[T]) Instance(i int) driver.Instance {
	in := s.group.table.instances.At(s.row(i))
	return driver.Instance{From: in.From, To: in.To, Local: in.Local}
}

// DrawRetained draws, for the viewers that see it, each one that a drawable
// described by [Mirror.Retain], with any [Repeat] or [NineSlice] of its entity.
func (s Seen[T]) DrawRetained(c *Canvas) { c.addSprites(s.group, s.places) }

func (s Seen[T]) row(i int) uint32 { return s.group.result.Objects()[s.places[i]] }

// sprites is the built-in drawable.
type sprites struct{}

func (sprites) Mirror(m *Mirror, components []Sprite) {
	for i := range components {
		m.Retain(i, &components[i])
	}
}

func (sprites) Draw(c *Canvas, seen Seen[Sprite]) { seen.DrawRetained(c) }
