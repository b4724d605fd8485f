package scene

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/ecs"
)

// prefabSet is the prefabs of one file. It outlives the rest of the file's text.
type prefabSet struct {
	registry *Registry
	dir      string
	names    *vocabulary
	all      []*prefab       // in the order of names
	assets   map[value]bool  // the strings that must be rewritten if the prefabs are saved elsewhere
	named    map[string]bool // every asset path of the whole file, resolved and clean
	shared   *sharedValues
}

type prefab struct {
	unit
	set  *prefabSet
	size extent // zero until measured
}

func (p *prefab) root() *spec { return p.specs[0] }

// readPrefabs checks every prefab, used or not, without expanding any.
func (r *Registry) readPrefabs(w *ecs.World, v, sharedPart value, dir string) (*prefabSet, error) {
	shared, err := readShared(sharedPart)
	if err != nil {
		return nil, err
	}
	set := &prefabSet{registry: r, dir: dir, names: newVocabulary("prefab"), assets: map[value]bool{}, named: map[string]bool{}, shared: shared}
	if !v.given() {
		return set, nil
	}
	if err := v.expect(objectKind); err != nil {
		return nil, inField(err, "prefabs")
	}
	var bodies []value
	for key, body := range v.detached().members() {
		if key.text() == "" {
			return nil, key.errorf("a prefab needs a name")
		}
		if !set.names.add(key.text()) {
			return nil, key.errorf("the prefab %q is given twice", excerpt(key.text()))
		}
		set.all, bodies = append(set.all, &prefab{unit: unit{prefab: key.text(), ids: idTable{}}, set: set}), append(bodies, body)
	}
	for i, p := range set.all {
		if _, err := (specReader{r, set, &p.unit}).read(bodies[i], false); err != nil {
			return nil, err
		}
	}
	for _, p := range set.all {
		if err := p.measure(nil); err != nil {
			return nil, err
		}
		if err := p.checkValues(w); err != nil {
			return nil, err
		}
	}
	return set, nil
}

func (p *prefab) checkValues(w *ecs.World) error {
	d := decoder{codecs: &p.set.registry.codecs, dir: p.set.dir, assets: p.set.assets, named: p.set.named, shared: p.set.shared, ids: p.ids}
	for _, s := range p.specs {
		for _, c := range s.components {
			entry := p.set.registry.components[c.entry]
			if err := s.decode(&d, entry, defaultOf(w, entry)); err != nil {
				return err
			}
		}
	}
	return nil
}

// measure finds the size of an instance. The users are the prefabs being measured that contain p.
func (p *prefab) measure(users []*prefab) (err error) {
	if p.size.entities == 0 {
		p.size, err = p.unit.measure(p.root().at, append(users, p), p.set.registry.limits)
	}
	return err
}

// measure finds what the unit, whose text is v, expands to, and refuses it if that is past the limits.
func (u *unit) measure(v value, users []*prefab, bounds limits) (extent, error) {
	size := extent{entities: int64(len(u.specs)), bytes: int64(len(v.source()))}
	for _, s := range u.specs {
		if s.base == nil {
			continue
		}
		base, err := s.measureBase(users)
		size = size.plus(base)
		if err == nil {
			err = bounds.check(size)
		}
		if err != nil {
			return extent{}, inEntity(s.key(prefabKey).blame(err), s.String())
		}
	}
	return size, nil
}

// measureBase returns what the prefab of s adds to s.
func (s *spec) measureBase(users []*prefab) (extent, error) {
	if first := slices.Index(users, s.base); first >= 0 {
		var cycle strings.Builder
		for _, p := range users[first:] {
			fmt.Fprintf(&cycle, "%q uses ", p.prefab)
		}
		return extent{}, fmt.Errorf("a prefab cannot contain itself: %s%q", cycle.String(), s.base.prefab)
	}
	if len(users) <= maxNesting {
		if err := s.base.measure(users); err != nil {
			return extent{}, err
		}
	}
	size := s.base.size
	if len(users) > maxNesting || size.prefabDepth >= maxNesting {
		return extent{}, fmt.Errorf("prefabs are nested deeper than the limit of %d", maxNesting)
	}
	return extent{size.entities - 1, size.bytes, size.prefabDepth + 1}, nil // its root is s itself
}

// Instantiate spawns a prefab of a scene loaded in w, and returns its root. The
// overrides apply to the root, as by [ecs.World.Amend]: components, an [ecs.Name],
// or edits such as [transform.Position]. If several scenes have a prefab of that
// name, the last loaded is used.
//
// Hooks run when the whole instance stands, parents first. The instance belongs
// to no scene, so it stays when the scene is unloaded.
func Instantiate(w *ecs.World, name string, overrides ...any) (ecs.Entity, error) {
	source := libraryOf(w).prefab(name)
	if source == nil {
		names := newVocabulary("prefab")
		for _, p := range libraryOf(w).prefabs() {
			names.add(p.prefab)
		}
		return ecs.Entity{}, names.unknown(name)
	}
	p := newPlan(w, source.set)
	err := p.add(source.root(), nil, newInstance(&source.unit))
	if err != nil {
		return ecs.Entity{}, err
	}
	var root ecs.Entity
	w.Defer(func() {
		if err = p.spawn(p.nodes); err != nil {
			p.abandon()
			return
		}
		root = p.nodes[0].entity
		w.Amend(root, overrides...)
	})
	return root, err
}
