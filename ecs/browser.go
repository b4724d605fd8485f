package ecs

import (
	"iter"
	"reflect"

	"github.com/tandem2d/tandem/internal/storage"
)

// browser is a world's [plumbing.Browser].
type browser struct{ world *World }

func (b browser) ComponentTypes() int { return len(b.world.types) }

func (b browser) ComponentType(i int) reflect.Type { return b.world.types[i].reflected }

func (b browser) Resources() iter.Seq[reflect.Value] {
	return func(yield func(reflect.Value) bool) {
		for _, pointer := range b.world.resources {
			if !yield(reflect.ValueOf(pointer).Elem()) {
				return
			}
		}
	}
}

func (b browser) At(index int) Entity {
	if r := b.world.records.Get(uint32(index)); r.serial != 0 && r.serial&dyingBit == 0 {
		return Entity{r.serial, uint32(index), b.world.id}
	}
	return Entity{}
}

func (b browser) Seek(index, step int) Entity { return b.seek(index, step, nil) }

func (b browser) SeekRoot(index, step int) Entity {
	return b.seek(index, step, b.world.hierarchy.parented)
}

func (b browser) seek(index, step int, except storage.Bits) Entity {
	for ; ; index += step {
		if index = b.world.indices.Used().Seek(index, step, except); index < 0 {
			return Entity{}
		}
		if e := b.At(index); !e.IsZero() {
			return e
		}
	}
}

func (b browser) Child(e Entity, step int) Entity {
	l := b.world.hierarchy.at(e.index)
	if step < 0 {
		return b.liveFrom(l.last, step)
	}
	return b.liveFrom(l.first, step)
}

func (b browser) Sibling(e Entity, step int) Entity {
	return b.liveFrom(b.beside(e.index, step), step)
}

// liveFrom passes over the destroyed siblings that are still linked.
func (b browser) liveFrom(node uint32, step int) Entity {
	for node != 0 && b.world.dying(node) {
		node = b.beside(node, step)
	}
	return b.world.entityAt(node)
}

func (b browser) beside(node uint32, step int) uint32 {
	if step < 0 {
		return b.world.hierarchy.at(node).previous
	}
	return b.world.hierarchy.at(node).next
}
