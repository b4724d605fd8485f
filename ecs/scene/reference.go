package scene

import (
	"cmp"
	"maps"
	"reflect"
	"strconv"

	"github.com/tandem2d/tandem/ecs"
)

// idTable gives a slot to each id of one file or prefab.
type idTable map[string]int

func (ids idTable) lookUp(v value) (int, error) {
	if v.kind() != stringKind {
		return 0, v.mismatch("the id of an entity")
	}
	slot, ok := ids[v.text()]
	if !ok {
		return 0, v.errorf("no entity in the same file or prefab has the id %q%s", excerpt(v.text()), suggestion(v.text(), maps.Keys(ids)))
	}
	return slot, nil
}

// referenceCodec writes an entity as its id, and one that is not saved as null.
type referenceCodec struct{}

func (referenceCodec) decode(d *decoder, v value, dst reflect.Value) error {
	dst.SetZero()
	if v.kind() == nullKind {
		return nil
	}
	if d.within != nil {
		target, err := d.within.entity(v)
		*pointerTo[ecs.Entity](dst) = target
		return err
	}
	if d.find != nil {
		target, err := d.imported(v)
		*pointerTo[ecs.Entity](dst) = target
		return err
	}
	slot, err := d.ids.lookUp(v)
	d.referred = true
	if err == nil && d.targets != nil {
		*pointerTo[ecs.Entity](dst) = d.targets[slot].entity
	}
	return err
}

func (referenceCodec) encode(e *encoder, src, _ reflect.Value) error {
	e.reference(*pointerTo[ecs.Entity](src))
	return nil
}

func (e *encoder) reference(target ecs.Entity) {
	if !e.ids.saved(target) {
		e.write("null")
		return
	}
	id, has := e.ids.of[target]
	if !has {
		e.ids.wanted[target] = true
		id = "?"
	}
	if e.inProperty {
		e.marked(referenceMarker, id)
	} else {
		e.quote(id)
	}
}

// idChooser gives ids to the entities of a world being saved: those that they
// were loaded with, and new ones, made from names, to others that are referred to.
type idChooser struct {
	world  *ecs.World
	of     map[ecs.Entity]string
	wanted map[ecs.Entity]bool // referred to, but without an id so far
	taken  map[string]int      // the highest suffix tried after each id

	transient map[ecs.Entity]bool // at or below a Transient
}

func newIDChooser(w *ecs.World) *idChooser {
	c := &idChooser{w, map[ecs.Entity]string{}, map[ecs.Entity]bool{}, map[string]int{}, map[ecs.Entity]bool{}}
	for _, s := range libraryOf(w).scenes {
		for id, slot := range s.ids {
			if e := s.bySlot[slot]; w.Alive(e) && c.taken[id] == 0 {
				c.of[e], c.taken[id] = id, 1
			}
		}
	}
	return c
}

func (c *idChooser) saved(e ecs.Entity) bool { return c.world.Alive(e) && !c.transient[e] }

// grantWanted gives ids to the wanted entities, in the given order.
func (c *idChooser) grantWanted(order []ecs.Entity) {
	for _, e := range order {
		if !c.wanted[e] {
			continue
		}
		stem := cmp.Or(c.world.Name(e), "entity")
		id := stem
		for c.taken[id] > 0 {
			c.taken[stem]++
			id = stem + "-" + strconv.Itoa(c.taken[stem])
		}
		c.of[e], c.taken[id] = id, 1
	}
}
