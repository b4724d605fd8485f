package inspector

import (
	"cmp"
	"go/token"
	"reflect"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// typeTable names and orders the component types that a world has met.
type typeTable struct {
	registry *scene.Registry
	world    *ecs.World
	list     []component
	met      int // types, when the list was made
}

// component is a type as the panels show it.
type component struct {
	*ecs.Type
	title               string
	registered, builtIn bool
	rank                int
}

func (t *typeTable) setWorld(w *ecs.World) { t.world, t.list, t.met = w, nil, 0 }

// all returns the Transform, the registered types as the registry sorts them, the rest, and last the computed.
func (t *typeTable) all() []component {
	browser := browserOf(t.world)
	if t.met == browser.ComponentTypes() {
		return t.list
	}
	t.list, t.met = nil, browser.ComponentTypes()
	registered, uses := t.registry.Components(), map[string]int{}
	for _, c := range registered {
		uses[c.Alias]++
	}
	for i := range t.met {
		typ := t.world.Type(browser.ComponentType(i))
		c := component{Type: typ, title: typ.String(), builtIn: isBuiltIn(typ.Reflect())}
		c.rank = slices.IndexFunc(registered, func(c scene.Component) bool { return c.Type == typ.Reflect() })
		switch c.registered = c.rank >= 0; {
		case isBookkeeping(typ):
			continue
		case typ.Reflect() == reflect.TypeFor[transform.Transform]():
			c.rank = -1
		case c.registered:
			c.title = registered[c.rank].Alias
		case isComputed(typ):
			c.rank = len(registered) + 1
		default:
			c.rank = len(registered)
		}
		if !c.registered {
			uses[c.title]++
		}
		t.list = append(t.list, c)
	}
	for i, c := range t.list {
		if !c.registered && uses[c.title] > 1 { // a title names its cells, so it must be its own
			t.list[i].title = c.Reflect().String()
		}
	}
	slices.SortStableFunc(t.list, func(a, b component) int { return cmp.Or(a.rank-b.rank, cmp.Compare(a.title, b.title)) })
	return t.list
}

// isBookkeeping reports whether a type is shown in another way, or is private to Tandem.
func isBookkeeping(t *ecs.Type) bool {
	switch t.Reflect() {
	case reflect.TypeFor[ecs.Name](), reflect.TypeFor[ecs.HasParent](), reflect.TypeFor[ecs.HasChildren]():
		return true
	}
	return isPlumbing(t.Reflect())
}

func isComputed(t *ecs.Type) bool {
	return t.Derived() || t.Reflect() == reflect.TypeFor[transform.Motion]()
}

// isPlumbing reports whether a type is one of Tandem's that no game can name.
func isPlumbing(t reflect.Type) bool {
	return isBuiltIn(t) && (!token.IsExported(t.Name()) || strings.Contains(t.PkgPath(), "/internal/"))
}

// isBuiltIn reports whether a type is Tandem's. Those of its examples, demo scenes and tests are a game's.
func isBuiltIn(t reflect.Type) bool {
	path, inModule := strings.CutPrefix(t.PkgPath(), strings.TrimSuffix(reflect.TypeFor[ecs.Entity]().PkgPath(), "ecs"))
	return inModule && !strings.HasSuffix(path, "_test") && slices.ContainsFunc(
		[]string{"ecs", "bridge", "sync", "internal/plumbing", "internal/workers"},
		func(folder string) bool { return strings.HasPrefix(path, folder) })
}

func browserOf(w *ecs.World) plumbing.Browser[ecs.Entity] {
	return ecs.Internals(plumbing.Key{}, w).Browser()
}

// knows reports whether the world has met a component type.
func knows[T any](w *ecs.World) bool {
	return ecs.Internals(plumbing.Key{}, w).Knows(reflect.TypeFor[T]())
}

// peek returns e's component in place, or nil. Unlike a handle, it does not introduce T to the world.
func peek[T any](w *ecs.World, e ecs.Entity) *T {
	return (*T)(ecs.Internals(plumbing.Key{}, w).Peek(reflect.TypeFor[T](), e))
}

// of returns e's component in place. It must have one.
func (c component) of(e ecs.Entity) reflect.Value {
	return reflect.NewAt(c.Reflect(), ecs.Internals(plumbing.Key{}, c.World()).Peek(c.Reflect(), e)).Elem()
}
