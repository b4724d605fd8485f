package scene

import (
	"io/fs"
	"path"
	"reflect"
	"strings"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// Import is for Tandem's own packages; not part of the API. Assets are relative to dir,
// which is in files or, if that is nil, a path of the operating system.
func Import(_ plumbing.Key, r *Registry, w *ecs.World, files fs.FS, dir string) plumbing.Importer[ecs.Entity] {
	none, _ := r.readPrefabs(w, value{}, value{}, dir) // there is nothing to fail on
	return importer{&Scene{registry: r, world: w, source: source{dir: dir, files: files}, prefabs: none}}
}

type importer struct{ *Scene }

func (im importer) Spawn(prefab string, complete func([]any) []any) (root ecs.Entity, err error) {
	defer catch(&err, "loading")
	base := libraryOf(im.world).prefab(prefab)
	if base == nil {
		root = im.world.Spawn(complete(nil)...)
		im.entities = append(im.entities, root)
		return root, nil
	}
	p := newPlan(im.world, base.set)
	if err := p.add(base.root(), nil, newInstance(&base.unit)); err != nil {
		return root, withoutPosition(err)
	}
	p.nodes[0].components = complete(p.nodes[0].components)
	if err := p.spawn(p.nodes); err != nil {
		p.abandon()
		return root, withoutPosition(err)
	}
	for _, n := range p.nodes {
		im.entities = append(im.entities, n.entity)
	}
	return p.nodes[0].entity, nil
}

func (im importer) entry(alias string) *componentEntry {
	i, _ := im.registry.aliases.find(alias)
	return im.registry.components[i]
}

func (im importer) FieldPath(alias, name, separator string) ([]string, bool) {
	return fieldPath(im.entry(alias).codec, name, separator)
}

func fieldPath(c codec, name, separator string) (keys []string, known bool) {
	fields, isStruct := c.(structCodec)
	if !isStruct { // only decoding will tell
		return strings.Split(name, separator), true
	}
	if _, known := fields.keys.find(name); known { // a key may hold the separator
		return []string{name}, true
	}
	first, rest, _ := strings.Cut(name, separator)
	i, known := fields.keys.find(first)
	if !known {
		return []string{first}, false
	}
	keys, known = fieldPath(fields.fields[i].codec, rest, separator)
	return append([]string{first}, keys...), known
}

func (im importer) Set(e ecs.Entity, alias, text string, find func(string) ecs.Entity) (err error) {
	defer catch(&err, "loading")
	entry := im.entry(alias)
	t := im.world.Type(entry.Type)
	if !t.Has(e) {
		return nil
	}
	v, err := parse(text)
	if err != nil {
		return withoutPosition(err)
	}
	component := copyOf(reflect.ValueOf(t.Get(e)))
	d := decoder{codecs: &im.registry.codecs, dir: im.source.dir, named: im.prefabs.named, find: find}
	if err := entry.codec.decode(&d, v, component); err != nil {
		return withoutPosition(inField(err, entry.Alias))
	}
	t.Set(e, component.Interface())
	return nil
}

func (im importer) Abandon() {
	for _, e := range im.entities {
		im.world.Destroy(e)
	}
}

func (im importer) Commit(ids map[string]ecs.Entity, assets []string) {
	im.ids = idTable{}
	for id, e := range ids {
		im.ids[id], im.bySlot = len(im.bySlot), append(im.bySlot, e)
	}
	for _, name := range assets {
		im.prefabs.named[path.Clean(name)] = true
	}
	im.publish()
}

// imported returns the entity that a reference in imported text stands for.
func (d *decoder) imported(v value) (ecs.Entity, error) {
	if key, member, _ := v.marker(); key == referenceMarker {
		return d.found(member)
	}
	return ecs.Entity{}, v.mismatch("a reference to an object")
}

func (d *decoder) found(id value) (ecs.Entity, error) {
	text, err := id.asString()
	if err != nil {
		return ecs.Entity{}, err
	}
	return d.find(text), nil
}

// importedPath returns the string of a marked path in imported text.
func (d *decoder) importedPath(v value) (value, bool) {
	if d.find == nil {
		return v, false
	}
	key, member, _ := v.marker()
	return member, key == pathMarker && member.kind() == stringKind
}
