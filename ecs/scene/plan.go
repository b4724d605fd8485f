package scene

import (
	"cmp"
	"reflect"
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
	defaults map[*componentEntry]reflect.Value
	nodes    []*node // in the order of the file
	serial   int64   // of the last node
}

// node is one entity to be.
type node struct {
	layers     []layer // the innermost prefab first, the entity's own text last
	components []plannedComponent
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

type plannedComponent struct {
	entry  *componentEntry
	value  reflect.Value
	refers bool // so it is decoded again once the entities exist
}

func newPlan(w *ecs.World, prefabs *prefabSet) *plan {
	r := prefabs.registry
	return &plan{world: w, registry: r, decoder: decoder{codecs: &r.codecs, dir: prefabs.dir}, defaults: map[*componentEntry]reflect.Value{}}
}

func defaultOf(w *ecs.World, entry *componentEntry) reflect.Value {
	return copyOf(reflect.ValueOf(w.Type(entry.Type).Default()))
}

func (p *plan) newComponent(entry *componentEntry) reflect.Value {
	if _, known := p.defaults[entry]; !known {
		p.defaults[entry] = defaultOf(p.world, entry)
	}
	return copyOf(p.defaults[entry])
}

func (c componentSpec) decode(d *decoder, s *spec, dst reflect.Value) error {
	if err := c.entry.codec.decode(d, c.value, dst); err != nil {
		return inEntity(inField(err, c.entry.Alias), s.String())
	}
	return nil
}

// add plans the entity of s and its descendants.
func (p *plan) add(s *spec, parent *node, in instance) error {
	p.serial++
	if v := s.keys[serialKey]; v.given() {
		serial, _ := readSerial(v) // checked when it was read
		p.serial = int64(serial)
	}
	n := &node{parent: parent, serial: p.serial}
	p.nodes = append(p.nodes, n)
	return p.apply(n, layer{s, in})
}

// apply lays a text over n, after the prefab that it starts from.
func (p *plan) apply(n *node, l layer) error {
	if l.base != nil {
		if err := p.apply(n, layer{l.base.root(), newInstance(&l.base.unit)}); err != nil {
			return err
		}
	}
	n.layers = append(n.layers, l)
	if id := l.keys[idKey]; id.given() {
		l.instance[l.owner.ids[id.text()]] = n
	}
	n.components = slices.Grow(n.components, len(l.components))
	for _, c := range l.components {
		i := slices.IndexFunc(n.components, func(planned plannedComponent) bool { return planned.entry == c.entry })
		if i < 0 {
			i, n.components = len(n.components), append(n.components, plannedComponent{entry: c.entry, value: p.newComponent(c.entry)})
		}
		planned := &n.components[i]
		p.decoder.ids, p.decoder.referred = l.owner.ids, planned.refers
		if err := c.decode(&p.decoder, l.spec, planned.value); err != nil {
			return err
		}
		planned.refers = p.decoder.referred
	}
	for _, child := range l.children {
		if err := p.add(child, n, l.instance); err != nil {
			return err
		}
	}
	return nil
}

// last returns the value of a key in the last layer that has it.
func (n *node) last(key int) value {
	for _, l := range slices.Backward(n.layers) {
		if l.keys[key].given() {
			return l.keys[key]
		}
	}
	return value{}
}

// creationOrder resolves the "parent" keys of the file's own instance, and
// returns the nodes in the order in which to spawn them.
func (p *plan) creationOrder(ids idTable, file instance) ([]*node, error) {
	blame := func(n *node, err error) error {
		return inEntity(inField(err, "parent"), n.layers[len(n.layers)-1].String())
	}
	for _, n := range p.nodes {
		if v := n.last(parentKey); v.given() {
			slot, err := ids.lookUp(v)
			if err != nil {
				return nil, blame(n, err)
			}
			n.parent = file[slot]
		}
	}
	order := slices.Clone(p.nodes)
	slices.SortStableFunc(order, func(a, b *node) int { return cmp.Compare(a.serial, b.serial) })
	order, looped := parentsFirst(order, func(n *node) *node { return n.parent })
	if looped == nil {
		return order, nil
	}
	for !looped.last(parentKey).given() {
		looped = looped.parent
	}
	return nil, blame(looped, looped.last(parentKey).errorf("this makes the entity its own ancestor"))
}

// parentsFirst moves each item that comes after a descendant to just before the
// first of them. If the parents form a loop, it returns an item on the loop.
func parentsFirst[T comparable](items []T, parent func(T) T) (sorted []T, looped T) {
	var none T
	sorted = make([]T, 0, len(items))
	placed := make(map[T]int) // where each parent was appended to sorted
	for _, item := range items {
		if above := parent(item); above != none {
			placed[above] = -1
		}
	}
	for _, item := range items {
		start := len(sorted)
		for ; item != none; item = parent(item) {
			at, isParent := placed[item]
			if isParent && at >= start {
				return nil, item
			}
			if isParent && at >= 0 {
				break
			}
			if isParent {
				placed[item] = len(sorted)
			}
			sorted = append(sorted, item)
		}
		slices.Reverse(sorted[start:])
	}
	return sorted, none
}

// spawn carries the plan out. The caller defers it, so that hooks see only the result.
func (p *plan) spawn(order []*node) {
	w := p.world
	var values []any
	for _, n := range order {
		values = values[:0]
		if name := n.last(nameKey); name.given() {
			values = append(values, ecs.Name(strings.Clone(name.text())))
		}
		for _, c := range n.components {
			values = append(values, c.value.Interface())
		}
		n.entity = w.Spawn(values...)
		p.setFlags(n)
	}
	for _, n := range p.nodes {
		if err := p.link(n); err != nil {
			w.Report(err) // only an Unmarshaler that changes its mind gets here
		}
	}
}

func (p *plan) setFlags(n *node) {
	w, r := p.world, p.registry
	for _, l := range n.layers {
		for _, tag := range l.keys[tagsKey].elements() {
			w.AddTag(n.entity, strings.Clone(tag.text()))
		}
	}
	for _, alias := range n.last(disabledKey).elements() {
		i, _ := r.aliases.find(alias.text())
		w.Type(r.components[i].Type).SetEnabled(n.entity, false)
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
	for _, planned := range n.components {
		if !planned.refers {
			continue
		}
		component := p.newComponent(planned.entry)
		for _, l := range n.layers {
			i := slices.IndexFunc(l.components, func(c componentSpec) bool { return c.entry == planned.entry })
			if i < 0 {
				continue
			}
			p.decoder.ids, p.decoder.targets = l.owner.ids, l.instance
			if err := l.components[i].decode(&p.decoder, l.spec, component); err != nil {
				return err
			}
		}
		p.world.Type(planned.entry.Type).Set(n.entity, component.Interface())
	}
	return nil
}
