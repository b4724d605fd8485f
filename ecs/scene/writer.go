package scene

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tandem2d/tandem/ecs"
)

// maxSavedDepth is how deep entities are nested. Their children start again at the top, naming their parent.
const maxSavedDepth = 32

// writer lays a world out as a file, with a line for each entity and each component.
type writer struct {
	encoder
	registry *Registry
	world    *ecs.World
	names    ecs.Reader[ecs.Name]
	defaults map[*componentEntry]reflect.Value

	order        []ecs.Entity // as they will be created on loading
	serials      []int        // by entity index: place in order, from 1
	lastSerial   int
	tops         []ecs.Entity          // waiting to be written directly in "entities"
	unregistered map[string]ecs.Entity // the first entity with each such type
	reached      []*ecs.Type           // scratch
}

func newWriter(r *Registry, w *ecs.World, assets assetNamer) *writer {
	wr := &writer{
		encoder:  encoder{codecs: &r.codecs, assets: assets, ids: newIDChooser(w)},
		registry: r, world: w, names: ecs.Read[ecs.Name](w),
		defaults: map[*componentEntry]reflect.Value{}, unregistered: map[string]ecs.Entity{},
	}
	wr.shared = &sharedTexts{byText: map[string]int{}, byValue: map[any]int{}}
	everything := ecs.NewQuery(w)
	everything.IncludeInactive()
	wr.order, _ = parentsFirst(slices.SortedFunc(everything.Entities(), ecs.Entity.Compare), w.Parent)
	transient, highest := ecs.Read[Transient](w), 0
	for _, e := range wr.order {
		if transient.Has(e) || wr.ids.transient[w.Parent(e)] {
			wr.ids.transient[e] = true
		}
		highest = max(highest, e.Index())
	}
	wr.order = wr.savedOf(wr.order)
	wr.serials = make([]int, highest+1)
	for i, e := range wr.order {
		wr.serials[e.Index()] = i + 1
	}
	return wr
}

// savedOf drops, in place, the entities that are left out of the file.
func (wr *writer) savedOf(entities []ecs.Entity) []ecs.Entity {
	return slices.DeleteFunc(entities, func(e ecs.Entity) bool { return wr.ids.transient[e] })
}

func (wr *writer) file() ([]byte, error) {
	if unborn := wr.world.Len() - len(wr.order) - len(wr.ids.transient); unborn != 0 {
		return nil, fmt.Errorf("%d entities are still being spawned; save outside iterations, hooks and Defer", unborn)
	}
	if err := wr.registry.limits.check(extent{entities: int64(len(wr.order))}); err != nil {
		return nil, err
	}
	err := wr.pass()
	// Only writing shows which entities are referred to, and so need ids.
	if err == nil && len(wr.ids.wanted) > 0 {
		wr.ids.grantWanted(wr.order)
		err = wr.pass()
	}
	return wr.out, err
}

func (wr *writer) pass() error {
	wr.out, wr.lastSerial, wr.depth = wr.out[:0], 0, 1
	wr.write("{\n  \"version\": " + strconv.Itoa(formatVersion))
	for _, s := range wr.registry.sections {
		wr.lineKey(1, s.key)
		wr.complete = true
		if err := s.codec.encode(&wr.encoder, s.resource(wr.world), s.defaults); err != nil {
			return inField(err, s.key)
		}
		wr.complete = false
	}
	if err := wr.prefabs(); err != nil {
		return err
	}
	wr.tops = slices.DeleteFunc(slices.Clone(wr.order), func(e ecs.Entity) bool { return !wr.world.Parent(e).IsZero() })
	wr.lineKey(1, "entities")
	wr.open("[")
	for len(wr.tops) > 0 {
		top := wr.tops[0]
		wr.tops = wr.tops[1:]
		if err := wr.entity(top, topIndent); err != nil {
			return err
		}
	}
	wr.close(1, "]")
	wr.sharedValues()
	wr.write("\n}\n")
	return wr.checkRegistered()
}

const topIndent = 2

func (wr *writer) entityKey(key int) { wr.key(wr.registry.entityKeys.names[key]) }

func (wr *writer) entity(e ecs.Entity, indent int) error {
	wr.line(indent)
	wr.reserve()
	return wr.nest("{", "}", func() error {
		wr.header(e, indent == topIndent)
		if err := wr.components(e, indent); err != nil {
			return inEntity(err, wr.world.Describe(e))
		}
		children := wr.savedOf(slices.Collect(wr.world.Children(e)))
		if len(children) == 0 || indent-topIndent == maxSavedDepth {
			wr.tops = append(wr.tops, children...)
			return nil
		}
		wr.entityKey(childrenKey)
		wr.open("[")
		for _, child := range children {
			if err := wr.entity(child, indent+1); err != nil {
				return err
			}
		}
		wr.close(indent, "]")
		return nil
	})
}

func (wr *writer) header(e ecs.Entity, top bool) {
	w := wr.world
	if name, named := wr.names.Get(e); named {
		wr.entityKey(nameKey)
		wr.quote(string(name))
	}
	if id, has := wr.ids.of[e]; has {
		wr.entityKey(idKey)
		wr.quote(id)
	}
	if parent := w.Parent(e); top && !parent.IsZero() {
		wr.entityKey(parentKey)
		wr.reference(parent)
	}
	serial := wr.serials[e.Index()]
	if serial != wr.lastSerial+1 {
		wr.entityKey(serialKey)
		wr.write(strconv.Itoa(serial))
	}
	wr.lastSerial = serial
	if !w.Active(e) {
		wr.entityKey(activeKey)
		wr.write("false")
	}
	wr.words(tagsKey, w.Tags(e))
}

// words writes a key with a list of strings, unless that is empty.
func (wr *writer) words(key int, list []string) {
	if len(list) == 0 {
		return
	}
	wr.entityKey(key)
	wr.write("[")
	for _, word := range list {
		wr.separate()
		wr.quote(word)
	}
	wr.write("]")
}

func (wr *writer) components(e ecs.Entity, indent int) error {
	entries := wr.savedTypes(e)
	if len(entries) == 0 {
		return nil
	}
	var disabled []string
	for _, entry := range entries {
		if !wr.world.Type(entry.Type).Enabled(e) {
			disabled = append(disabled, entry.Alias)
		}
	}
	wr.words(disabledKey, disabled)
	wr.words(withoutKey, wr.missing(e, entries))
	wr.entityKey(componentsKey)
	wr.open("{")
	for _, entry := range entries {
		if _, known := wr.defaults[entry]; !known {
			wr.defaults[entry] = defaultOf(wr.world, entry)
		}
		wr.lineKey(indent+1, entry.Alias)
		wr.component = entry.Type
		component, err := wr.adjusted(e, entry)
		if err == nil {
			err = entry.codec.encode(&wr.encoder, component, wr.defaults[entry])
		}
		if err != nil {
			return inField(err, entry.Alias)
		}
	}
	wr.close(indent, "}")
	return nil
}

// adjusted returns a copy of e's component that has been through its [BeforeSave] hooks.
func (wr *writer) adjusted(e ecs.Entity, entry *componentEntry) (component reflect.Value, err error) {
	defer catch(&err, "a BeforeSave hook")
	component = copyOf(reflect.ValueOf(wr.world.Type(entry.Type).Get(e)))
	for _, adjust := range entry.beforeSave {
		adjust(wr.world, e, component)
	}
	return component, nil
}

// missing returns the aliases of the components that would come along with e's, but have been removed from it.
func (wr *writer) missing(e ecs.Entity, entries []*componentEntry) (aliases []string) {
	types := wr.reached[:0]
	for _, entry := range entries {
		types = append(types, wr.world.Type(entry.Type))
	}
	for i := 0; i < len(types); i++ {
		for t := range types[i].Required() {
			if slices.Contains(types, t) {
				continue
			}
			types = append(types, t)
			if entry := wr.registry.byType[t.Reflect()]; entry != nil && !t.Derived() && !t.Has(e) {
				aliases = append(aliases, entry.Alias)
			}
		}
	}
	wr.reached = types
	return aliases
}

// savedTypes returns the registered types of e in the order of registration, and notes the unregistered ones.
func (wr *writer) savedTypes(e ecs.Entity) (entries []*componentEntry) {
	for t := range wr.world.Types(e) {
		switch entry, known := wr.registry.byType[t.Reflect()]; {
		case t.Derived():
		case entry != nil:
			entries = append(entries, entry)
		case !known && wr.unregistered[t.Reflect().String()].IsZero():
			wr.unregistered[t.Reflect().String()] = e
		}
	}
	slices.SortFunc(entries, func(a, b *componentEntry) int { return cmp.Compare(a.order, b.order) })
	return entries
}

func (wr *writer) checkRegistered() error {
	if len(wr.unregistered) == 0 {
		return nil
	}
	names := slices.Sorted(maps.Keys(wr.unregistered))
	for i, name := range names {
		names[i] = fmt.Sprintf("%s (on %s)", name, wr.world.Describe(wr.unregistered[name]))
	}
	return fmt.Errorf("not registered: %s; use scene.Register to save a component, or scene.Omit to leave it out", strings.Join(names, ", "))
}
