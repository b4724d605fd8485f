package scene

import (
	"cmp"
	"fmt"
	"io/fs"
	"reflect"
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/deep"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// Registry says which types scene files may hold, and under what names. Once it
// is filled, any number of goroutines may use it, each with its own world.
type Registry struct {
	components []*componentEntry // in the order of aliases, which is the order in a saved file
	aliases    *vocabulary
	byType     map[reflect.Type]*componentEntry // nil for an omitted type
	sections   []section                        // in the order of fileKeys, after the built-in ones
	fileKeys   *vocabulary
	entityKeys *vocabulary
	codecs     codecCache
	limits     limits

	loaded func(*ecs.World, []ecs.Entity) // see Observe
	saving func(*ecs.World)

	statAsset func(w *ecs.World, name string) (fs.FileInfo, error) // see FindAssets
}

// Component describes a registered component type.
type Component struct {
	Alias    string // its name in files
	Category string // the group under which an editor lists it
	Type     reflect.Type
}

type componentEntry struct {
	Component
	codec         codec
	order         int
	selfContained bool
	yields        bool // see RegisterLater
	beforeSave    []func(*ecs.World, ecs.Entity, reflect.Value)
}

// section is a top-level key that stands for a resource.
type section struct {
	key      string
	codec    codec
	defaults reflect.Value
	resource func(*ecs.World) reflect.Value
}

// The top-level keys that every file may have.
const (
	versionKey = iota
	prefabsKey
	entitiesKey
	sharedKey
	firstSectionKey
)

// sharedName has a mark, so that it is no game's section.
const sharedName = "$shared"

// NewRegistry returns a registry that knows [transform.Transform] and [script.Scripts], and omits [transform.Motion].
func NewRegistry() *Registry {
	r := &Registry{
		aliases:    newVocabulary("component"),
		byType:     map[reflect.Type]*componentEntry{},
		fileKeys:   newVocabulary("key", "version", "prefabs", "entities", sharedName),
		entityKeys: newEntityKeys(),
		limits:     defaultLimits(),
	}
	Register[transform.Transform](r, "Transform", "Core")
	Register[script.Scripts](r, "Scripts", "Core")
	Omit[transform.Motion](r)
	Omit[ecs.Name](r) // it has a key of its own
	return r
}

// Register lets files hold the component T under alias, which stays the same
// when the Go type is renamed. The category groups it in an editor.
//
// Exported fields become keys in lower camel case, and one that a file leaves
// out takes its value from [ecs.Type.Default]. Tags adjust that:
//
//	`scene:"hp"`        another key
//	`scene:"-"`         neither saved nor loaded
//	`scene:",order=-1"` saved before fields of higher order; the default is 0
//	`scene:",omitzero"` zero stands for the default, so it is saved as the default is
//	`scene:",path"`     a string, or strings, naming an asset relative to the file
//	`scene:",path=.a|.b"` the same, but only strings with one of these endings
//	`scene:",list"`     a struct written as the list of its fields' values
//	`scene:",shared"`   an immutable struct, or each of a slice, written once for all that have it; it must hold no entity
//
// It panics if T or the alias is already registered, or if a field has no form
// in a file, as a function has none. A built-in component that is newer than the first
// release gives up its alias instead, and is then called by it with "Tandem" in front.
func Register[T any](r *Registry, alias, category string) {
	t := reflect.TypeFor[T]()
	r.checkNew(t)
	entry := &componentEntry{
		Component: Component{alias, category, t}, codec: r.mustCodec(t), order: len(r.components), selfContained: deep.SelfContained(t),
	}
	if i, taken := r.aliases.find(alias); taken && r.components[i].yields {
		builtIn := r.components[i]
		builtIn.Alias, builtIn.yields = "Tandem"+builtIn.Alias, false
		r.aliases.rename(i, builtIn.Alias)
	}
	if alias == "" || !r.aliases.add(alias) {
		panic(fmt.Sprintf("scene: the alias %q is empty or taken; give %v one that differs from the others by more than letter case", alias, t))
	}
	r.components, r.byType[t] = append(r.components, entry), entry
}

// RegisterLater is for Tandem's own packages; not part of the API. It is [Register]
// for a component that is newer than some games, which may have one of that alias.
func RegisterLater[T any](_ plumbing.Key, r *Registry, alias, category string) {
	Register[T](r, alias, category)
	r.byType[reflect.TypeFor[T]()].yields = true
}

// BeforeSave has each T pass through adjust on its way into a file, for a component
// that must record something of the world around it. Adjust gets a shallow copy, and
// must not change the world. Several for one type run in the order in which they were
// given, after any built-in one. It panics unless T is registered.
func BeforeSave[T any](r *Registry, adjust func(w *ecs.World, e ecs.Entity, saved *T)) {
	entry := r.byType[reflect.TypeFor[T]()]
	if entry == nil {
		panic(fmt.Sprintf("scene: %v is not registered; call Register before BeforeSave", reflect.TypeFor[T]()))
	}
	entry.beforeSave = append(entry.beforeSave, func(w *ecs.World, e ecs.Entity, saved reflect.Value) { adjust(w, e, pointerTo[T](saved)) })
}

// Observe is for Tandem's own packages; not part of the API. Loaded gets a scene's entities
// as they are in the file, before any query or hook meets them. Saving is called before each save.
func Observe(_ plumbing.Key, r *Registry, loaded func(*ecs.World, []ecs.Entity), saving func(*ecs.World)) {
	r.loaded, r.saving = loaded, saving
}

// FindAssets is for Tandem's own packages; not part of the API. Stat describes the file from which a world reads an asset.
func FindAssets(_ plumbing.Key, r *Registry, stat func(w *ecs.World, name string) (fs.FileInfo, error)) {
	r.statAsset = stat
}

// Omit marks the component T as state of the running game, which saving leaves
// out. Derived components need no mark; any other unregistered one fails a save.
func Omit[T any](r *Registry) {
	t := reflect.TypeFor[T]()
	r.checkNew(t)
	r.byType[t] = nil
}

// RegisterSection makes a top-level key stand for the world's resource T, mapped
// as by [Register]. Fields that a file leaves out take their values from
// defaults. A file without the key leaves the resource alone.
//
// Of returns the resource. It is [ecs.WriteResource], unless T has its own accessor.
func RegisterSection[T any](r *Registry, key string, defaults T, of func(ecs.Scope) *T) {
	s := section{key, r.mustCodec(reflect.TypeFor[T]()), reflect.ValueOf(&defaults).Elem(), func(w *ecs.World) reflect.Value {
		return reflect.ValueOf(of(w)).Elem()
	}}
	if key == "" || !r.fileKeys.add(key) {
		panic(fmt.Sprintf("scene: the key %q is empty or taken; give the section for %T another", key, defaults))
	}
	r.sections = append(r.sections, s)
}

// Components returns the registered component types, sorted by category and then by alias.
func (r *Registry) Components() []Component {
	list := make([]Component, len(r.components))
	for i, entry := range r.components {
		list[i] = entry.Component
	}
	slices.SortFunc(list, func(a, b Component) int {
		return cmp.Or(cmp.Compare(a.Category, b.Category), cmp.Compare(a.Alias, b.Alias))
	})
	return list
}

// named returns the component of an alias that has been checked.
func (r *Registry) named(alias value) *componentEntry {
	i, _ := r.aliases.find(alias.text())
	return r.components[i]
}

func (r *Registry) checkNew(t reflect.Type) {
	if _, known := r.byType[t]; known {
		panic(fmt.Sprintf("scene: %v is already registered or omitted; do either once", t))
	}
}

func (r *Registry) mustCodec(t reflect.Type) codec {
	c, err := r.codecs.of(t)
	if err != nil {
		panic(fmt.Sprintf("scene: cannot register %v: %v", t, err))
	}
	return c
}
