package ecs

import (
	"fmt"
	"reflect"
	"slices"
)

// instancePlan is an instance of a prefab, worked out in full before the world is touched.
type instancePlan struct {
	world *World
	nodes []*planNode      // parents first
	open  map[*Prefab]bool // being expanded
	refs  []plannedRef
}

type planNode struct {
	parent     *planNode
	components []reflect.Value // addressable
	disabled   []reflect.Type
	tags       []string
	inactive   bool
	holdsRefs  bool
	entity     Entity
}

func (n *planNode) indexOf(component reflect.Type) int {
	return slices.IndexFunc(n.components, func(v reflect.Value) bool { return v.Type() == component })
}

// ids holds the IDs of one use of a prefab, by their Refs.
type ids map[Entity]*planNode

type plannedRef struct {
	ref       Entity
	visible   []ids // where the Ref was written, nearest first
	component reflect.Type
	target    *planNode
}

func (p *instancePlan) newNode(parent *planNode) *planNode {
	node := &planNode{parent: parent}
	p.nodes = append(p.nodes, node)
	return node
}

// expand applies a prefab to a node. Its IDs go into own. It returns visible
// followed by the IDs of the prefab's bases.
func (p *instancePlan) expand(node *planNode, prefab *Prefab, own ids, visible []ids) []ids {
	if p.open[prefab] {
		panic(fmt.Sprintf("ecs: prefab %q contains itself; break the cycle of Base and Children", prefab.Name))
	}
	p.open[prefab] = true
	if prefab.Base != nil {
		base := ids{}
		visible = slices.Concat(visible, p.expand(node, prefab.Base, base, slices.Concat([]ids{base}, visible)))
	}
	if prefab.ID != "" {
		if own[Ref(prefab.ID)] != nil {
			panic(fmt.Sprintf("ecs: a prefab uses the ID %q twice; to reuse a child that has IDs, make it the Base of each use", prefab.ID))
		}
		own[Ref(prefab.ID)] = node
	}
	if prefab.Name != "" {
		p.applyComponents(node, []any{Name(prefab.Name)}, visible)
	}
	node.tags = append(node.tags, prefab.Tags...)
	node.inactive = node.inactive || prefab.Inactive
	p.applyComponents(node, prefab.Components, visible)
	for _, child := range prefab.Children {
		p.expand(p.newNode(node), child, own, visible)
	}
	delete(p.open, prefab)
	return visible
}

func (p *instancePlan) applyComponents(node *planNode, entries []any, visible []ids) {
	for _, entry := range entries {
		var value reflect.Value
		if patch, ok := entry.(Patch); ok {
			value = p.component(node, patch.typ)
			patch.applyTo(value)
			if patch.disable {
				node.disabled = append(node.disabled, patch.typ)
			}
		} else {
			value = p.component(node, reflect.TypeOf(entry))
			value.Set(reflect.ValueOf(entry))
		}
		// A Ref is numbered where it is written, so that it keeps those IDs through later overrides.
		unshare(value, func(e *Entity) {
			if e.isRef() && e.index == 0 {
				p.refs = append(p.refs, plannedRef{ref: *e, visible: visible, component: value.Type()})
				e.index, node.holdsRefs = uint32(len(p.refs)), true
			}
		})
	}
}

// component returns the node's component of the given type, which starts as the default.
func (p *instancePlan) component(node *planNode, reflected reflect.Type) reflect.Value {
	typ := p.world.Type(reflected)
	typ.checkNotDerived()
	if i := node.indexOf(reflected); i >= 0 {
		return node.components[i]
	}
	value := reflect.New(reflected).Elem()
	typ.copyOne(value.Addr().UnsafePointer(), typ.initial)
	node.components = append(node.components, value)
	return value
}

func (p *instancePlan) resolveRefs() {
	for i := range p.refs {
		r := &p.refs[i]
		at := slices.IndexFunc(r.visible, func(scope ids) bool { return scope[r.ref] != nil })
		if at < 0 {
			panic(fmt.Sprintf("ecs: a prefab's %s holds a Ref that matches no ID; give that ID to the entity it means", typeName(r.component)))
		}
		r.target = r.visible[at][r.ref]
	}
}

// spawn runs deferred, so the entities can be finished before anything sees them.
func (p *instancePlan) spawn() {
	w := p.world
	var values []any
	for _, node := range p.nodes {
		values = values[:0]
		for _, value := range node.components {
			values = append(values, value.Interface())
		}
		node.entity = w.Spawn(values...)
		p.unshareRequired(node)
		if node.parent != nil {
			w.relink(node.entity, node.parent.entity)
		}
		for _, tag := range node.tags {
			w.AddTag(node.entity, tag)
		}
		for _, reflected := range node.disabled {
			w.Type(reflected).SetEnabled(node.entity, false)
		}
		w.SetActive(node.entity, !node.inactive)
	}
	for _, node := range p.nodes {
		if node.holdsRefs {
			p.bindRefs(node)
		}
	}
}

// unshareRequired copies what the components that came along at their defaults point to.
func (p *instancePlan) unshareRequired(node *planNode) {
	for typ := range p.world.Types(node.entity) {
		if typ.pointers && node.indexOf(typ.reflected) < 0 {
			c, row := typ.find(node.entity)
			unshare(valueAt(typ.reflected, c.at(row)), func(*Entity) {})
		}
	}
}

func (p *instancePlan) bindRefs(node *planNode) {
	for _, value := range node.components {
		c, row := p.world.Type(value.Type()).find(node.entity)
		unshare(valueAt(value.Type(), c.at(row)), func(e *Entity) {
			if e.isRef() {
				*e = p.refs[e.index-1].target.entity
			}
		})
	}
}
