package level

import (
	"cmp"
	"path"
	"reflect"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/internal/draft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// builder turns drafts into entities. It spawns them all before it sets any property,
// so that a reference can point forwards.
type builder struct {
	world    *ecs.World
	registry *scene.Registry
	source   *draft.Source
	names    prefixes

	instances []*instance
	settings  [][]setting           // by instance
	ids       map[string]ecs.Entity // of all instances
}

func newBuilder(w *ecs.World, registry *scene.Registry, source *draft.Source) *builder {
	return &builder{world: w, registry: registry, source: source, names: newPrefixes(w, registry), ids: map[string]ecs.Entity{}}
}

// build must run in a Defer. On an error it destroys what it has spawned.
func (b *builder) build(contents []draft.Content, find func(string) ecs.Entity) (err error) {
	for i := 0; i < len(contents) && err == nil; i++ {
		err = b.spawnLevel(&contents[i])
	}
	for i := 0; i < len(contents) && err == nil; i++ {
		err = b.instances[i].apply(b.settings[i], find)
	}
	if err != nil {
		for _, l := range b.instances {
			l.scene.Abandon()
		}
	}
	return err
}

func (b *builder) spawnLevel(c *draft.Content) (err error) {
	l := &instance{
		file: c.File, ids: map[string]ecs.Entity{},
		scene: scene.Import(plumbing.Key{}, b.registry, b.world, b.source.FS, cmp.Or(c.Dir, path.Dir(c.File))),
	}
	b.instances = append(b.instances, l)
	s := spawner{builder: b, level: l, separator: c.Separator}
	l.root, err = s.spawn(&c.Root)
	for i := 0; i < len(c.Objects) && err == nil; i++ {
		_, err = s.spawn(&c.Objects[i])
	}
	b.settings = append(b.settings, s.pending)
	return err
}

// apply sets the properties of a level, and keeps those that refer to another.
func (l *instance) apply(settings []setting, find func(string) ecs.Entity) error {
	var outside []string
	noting := func(id string) ecs.Entity {
		if l.ids[id].IsZero() {
			outside = append(outside, id)
		}
		return find(id)
	}
	for _, s := range settings {
		if err := s.apply(l.scene, noting); err != nil {
			return propertyError(l.file, s.label, s.property, err)
		}
		if outside != nil {
			l.crossRefs, outside = append(l.crossRefs, crossRef{s, outside}), nil
		}
	}
	return nil
}

// spawner spawns the entities of one level.
type spawner struct {
	*builder
	level     *instance
	separator string
	pending   []setting
}

func (s *spawner) spawn(d *draft.Entity) (ecs.Entity, error) {
	settings, err := s.settingsOf(d)
	if err != nil {
		return ecs.Entity{}, err
	}
	collides := d.Solid || slices.ContainsFunc(settings, setting.isPhysical)
	own, parts := splitOutline(d.Outline)
	if collides && len(parts) > 0 && !slices.ContainsFunc(settings, setting.isShape) {
		d, settings = withParts(d, parts, settings)
	}
	e, err := s.level.scene.Spawn(d.Class, func(list []any) []any { return s.complete(list, d, own, collides, settings) })
	if err != nil {
		return e, draft.At(s.level.file, d.Label, err)
	}
	for _, tag := range append([]string{d.Class}, d.Tags...) {
		if tag != "" {
			s.world.AddTag(e, tag)
		}
	}
	if d.ID != "" && s.ids[d.ID].IsZero() {
		s.ids[d.ID], s.level.ids[d.ID] = e, e
	}
	for _, setting := range settings {
		setting.entity = e
		s.pending = append(s.pending, setting)
	}
	for i := range d.Children {
		child, err := s.spawn(&d.Children[i])
		if err == nil {
			err = s.world.SetParent(child, e)
		}
		if err != nil {
			return e, err
		}
	}
	return e, nil
}

// splitOutline returns the one shape that can go on the entity itself, or else all of them.
func splitOutline(outline []draft.Shape) (own geom.Shape, parts []draft.Shape) {
	if len(outline) == 1 && outline[0].Transform.Affine() == geom.Identity() && len(outline[0].Properties) == 0 {
		return outline[0].Shape, nil
	}
	return geom.Shape{}, outline
}

// withParts returns d with a child for each shape, and hands its Collider properties on to them.
func withParts(d *draft.Entity, parts []draft.Shape, settings []setting) (*draft.Entity, []setting) {
	var shared []draft.Property
	settings = slices.DeleteFunc(settings, func(s setting) bool {
		if s.isCollider() {
			shared = append(shared, s.property)
		}
		return s.isCollider()
	})
	whole := *d
	whole.Children = slices.Clone(d.Children)
	for _, part := range parts {
		whole.Children = append(whole.Children, draft.Entity{
			Label: d.Label, Transform: part.Transform, Solid: true,
			Outline: []draft.Shape{{Shape: part.Shape}}, Properties: slices.Concat(part.Properties, shared),
		})
	}
	return &whole, settings
}

// complete adds d's components to list, those of its prefab. The values of its properties are set later.
func (s *spawner) complete(list []any, d *draft.Entity, outline geom.Shape, collides bool, settings []setting) []any {
	if d.Name != "" {
		list = put(list, ecs.Name(d.Name))
	}
	place, _ := get[transform.Transform](list)
	list = put(list, placed(place, d.Transform))
	_, drawn := get[render.Sprite](list)
	for _, component := range d.Components {
		if indexOf(list, reflect.TypeOf(component)) < 0 && (!drawn || !isPicture(component)) {
			list = append(list, component)
		}
	}
	// A prefab leaves its collider's shape out to take that of each object.
	collider, has := get[physics.Collider](list)
	if outline.Kind() != geom.KindNone && (collides || has && collider.Shape.Kind() == geom.KindNone) {
		if !has {
			collider = physics.Solid(outline)
		}
		collider.Shape = outline
		list = put(list, collider)
	}
	for _, setting := range settings {
		switch {
		case indexOf(list, setting.component.Type) >= 0:
		case setting.component.Type == reflect.TypeFor[render.YSort]():
			list = append(list, render.YSort{Offset: d.Foot})
		default:
			list = append(list, s.world.Type(setting.component.Type).Default())
		}
	}
	return list
}

func isPicture(component any) bool {
	switch component.(type) {
	case tiles.Sprite, tiles.Layer, render.Repeat, render.NineSlice, render.NoCasting:
		return true
	}
	return false
}

// placed returns a prefab's transform, moved to an object and turned and scaled with it.
func placed(prefab, object transform.Transform) transform.Transform {
	a, b := prefab.Scale, object.Scale
	switch {
	case b == geom.Vec2{}:
		object.Scale = a
	case a != geom.Vec2{}:
		object.Scale = geom.V(a.X*b.X, a.Y*b.Y)
	}
	object.Rotation += prefab.Rotation
	return object
}

func indexOf(list []any, t reflect.Type) int {
	return slices.IndexFunc(list, func(component any) bool { return reflect.TypeOf(component) == t })
}

func get[T any](list []any) (component T, has bool) {
	if i := indexOf(list, reflect.TypeFor[T]()); i >= 0 {
		component, has = list[i].(T)
	}
	return component, has
}

func put[T any](list []any, component T) []any {
	if i := indexOf(list, reflect.TypeFor[T]()); i >= 0 {
		list[i] = component
		return list
	}
	return append(list, component)
}
