package scene

import (
	"slices"
	"strings"

	"github.com/tandem2d/tandem/ecs"
)

// plan is a set of entities worked out in full, prefabs expanded and values
// decoded, before the world is touched.
type plan struct {
	world    *ecs.World
	registry *Registry
	decoder  decoder
	makers   []*maker // by component, made on first use
	nodes    []*node  // in the order of the file
	serial   int64    // of the last node

	entries []*componentEntry // scratch
}

// node is one entity to be.
type node struct {
	layers     []layer           // the innermost prefab first, the entity's own text last
	components []any             // and its name
	referring  []*componentEntry // of those that are decoded again once the entities exist
	parent     *node
	serial     int64
	entity     ecs.Entity
}

// layer is one text that contributes to a node, with the instance that its references point into.
type layer struct {
	*spec
	instance instance
}

// instance holds the nodes of one use of a unit, by slot of their ids.
type instance []*node

func newInstance(u *unit) instance { return make(instance, len(u.ids)) }

func newPlan(w *ecs.World, prefabs *prefabSet) *plan {
	r := prefabs.registry
	return &plan{world: w, registry: r, decoder: decoder{codecs: &r.codecs, dir: prefabs.dir, shared: prefabs.shared}, makers: make([]*maker, len(r.components))}
}

// add plans the entity of s and its descendants.
func (p *plan) add(s *spec, parent *node, in instance) error {
	p.serial++
	if v := s.key(serialKey); v.given() {
		serial, _ := readSerial(v) // checked when it was read
		p.serial = int64(serial)
	}
	n := &node{layers: layersOf(s, in, 1), parent: parent, serial: p.serial}
	p.nodes = append(p.nodes, n)
	if err := p.decodeComponents(n); err != nil {
		return err
	}
	for _, l := range n.layers {
		if id := l.key(idKey); id.given() {
			l.instance[l.owner.ids[id.text()]] = n
		}
		for _, child := range l.children {
			if err := p.add(child, n, l.instance); err != nil {
				return err
			}
		}
	}
	return nil
}

// layersOf returns the layers up to s, with room for those above it. Count includes s.
func layersOf(s *spec, in instance, count int) []layer {
	if s.base == nil {
		return append(make([]layer, 0, count), layer{s, in})
	}
	return append(layersOf(s.base.root(), newInstance(&s.base.unit), count+1), layer{s, in})
}

func (p *plan) decodeComponents(n *node) error {
	p.entries = p.entries[:0]
	for _, l := range n.layers {
		for _, alias := range l.key(withoutKey).elements() {
			p.entries = slices.DeleteFunc(p.entries, func(entry *componentEntry) bool { return entry == p.registry.named(alias) })
		}
		for _, c := range l.components {
			if entry := p.registry.components[c.entry]; !slices.Contains(p.entries, entry) {
				p.entries = append(p.entries, entry)
			}
		}
	}
	if name := n.last(nameKey); name.given() {
		n.components = append(make([]any, 0, len(p.entries)+1), ecs.Name(strings.Clone(name.text())))
	}
	n.components = slices.Grow(n.components, len(p.entries))
	for _, entry := range p.entries {
		component, refers, err := p.maker(entry).make(&p.decoder, n.layers[p.droppedBy(n, entry)+1:], false)
		if err != nil {
			return err
		}
		if n.components = append(n.components, component); refers {
			n.referring = append(n.referring, entry)
		}
	}
	return nil
}

func (p *plan) maker(entry *componentEntry) *maker {
	if p.makers[entry.order] == nil {
		p.makers[entry.order] = newMaker(p.world, entry)
	}
	return p.makers[entry.order]
}

// droppedBy returns the last layer of n that does without a component, or -1.
func (p *plan) droppedBy(n *node, entry *componentEntry) int {
	for i, l := range slices.Backward(n.layers) {
		for _, alias := range l.key(withoutKey).elements() {
			if p.registry.named(alias) == entry {
				return i
			}
		}
	}
	return -1
}

// last returns the value of a key in the last layer that has it.
func (n *node) last(key int) value {
	for _, l := range slices.Backward(n.layers) {
		if l.key(key).given() {
			return l.key(key)
		}
	}
	return value{}
}

// spawn carries the plan out. The caller defers it, so that hooks see only the result,
// and abandons it on an error: an Unmarshaler may fail only once the entities exist.
func (p *plan) spawn(order []*node) error {
	for _, n := range order {
		n.entity = p.world.Spawn(n.components...)
		p.removeUnwanted(n)
		p.setFlags(n)
	}
	for _, n := range p.nodes {
		if err := p.link(n); err != nil {
			return err
		}
	}
	return nil
}

// abandon destroys what was spawned, which no hook or query has met yet.
func (p *plan) abandon() {
	for _, n := range p.nodes {
		if !n.entity.IsZero() {
			p.world.Destroy(n.entity)
		}
	}
}

// removeUnwanted takes off what came along with other components, and n does without.
func (p *plan) removeUnwanted(n *node) {
	for i, l := range n.layers {
		for _, alias := range l.key(withoutKey).elements() {
			entry := p.registry.named(alias)
			if !slices.ContainsFunc(n.layers[i:], func(later layer) bool { return later.valueOf(entry).given() }) {
				p.world.Type(entry.Type).Remove(n.entity)
			}
		}
	}
}

func (p *plan) setFlags(n *node) {
	w := p.world
	for _, l := range n.layers {
		for _, tag := range l.key(tagsKey).elements() {
			w.AddTag(n.entity, strings.Clone(tag.text()))
		}
	}
	for _, alias := range n.last(disabledKey).elements() {
		w.Type(p.registry.named(alias).Type).SetEnabled(n.entity, false)
	}
	if active := n.last(activeKey); active.given() {
		w.SetActive(n.entity, active.isTrue())
	}
}

// link gives n its parent, and its components their references.
func (p *plan) link(n *node) error {
	if n.parent != nil {
		if err := p.world.SetParent(n.entity, n.parent.entity); err != nil {
			return err
		}
	}
	for _, entry := range n.referring {
		component, _, err := p.maker(entry).make(&p.decoder, n.layers[p.droppedBy(n, entry)+1:], true)
		if err != nil {
			return err
		}
		p.world.Type(entry.Type).Set(n.entity, component)
	}
	return nil
}
