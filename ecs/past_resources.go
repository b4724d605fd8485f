package ecs

import (
	"reflect"

	"github.com/tandem2d/tandem/internal/deep"
	"github.com/tandem2d/tandem/internal/history"
)

// resourceLog keeps the past of the resources that are not wiring. Nothing
// marks them, so it compares each with its copy, and saves those that differ.
type resourceLog struct {
	world   *World
	adopted map[reflect.Type]bool
	all     []loggedResource
	copies  *history.Log[deep.Copy]
}

type loggedResource struct {
	compiled *deep.Type
	pointer  reflect.Value
}

func newResourceLog(w *World, depth int) resourceLog {
	return resourceLog{world: w, adopted: map[reflect.Type]bool{}, copies: history.NewLog[deep.Copy](depth)}
}

// adopt takes on the new resources. In the states that exist they are zero, or with asTheyAre as they are now.
func (l *resourceLog) adopt(asTheyAre bool) {
	if len(l.adopted) == len(l.world.resources) {
		return
	}
	for reflected, pointer := range l.world.resources {
		if r := (loggedResource{deep.Of(reflected), reflect.ValueOf(pointer)}); !l.adopted[reflected] && !r.compiled.Wiring() {
			earlier := r.pointer
			if !asTheyAre {
				earlier = reflect.New(reflected)
			}
			l.world.walker.Save(l.copies.Saved(uint32(len(l.all))), r.compiled, earlier.UnsafePointer())
			l.all = append(l.all, r)
		}
		l.adopted[reflected] = true
	}
}

func (p *past) adoptResources(asTheyAre bool) {
	if p != nil {
		p.resources.adopt(asTheyAre)
	}
}

func (l *resourceLog) markChanged() {
	l.adopt(false)
	for id, r := range l.all {
		if !l.copies.Saved(uint32(id)).Equal(r.pointer.UnsafePointer()) {
			l.copies.Mark(uint32(id))
		}
	}
}

func (l *resourceLog) save() (counts history.Counts) {
	l.markChanged()
	l.copies.Save(func(id uint32, into *deep.Copy) {
		l.world.walker.Save(into, l.all[id].compiled, l.all[id].pointer.UnsafePointer())
		counts.Add(copied(1, uintptr(into.Bytes())))
	})
	counts.Visited = len(l.all)
	return counts
}

func (l *resourceLog) restore(back int) (counts history.Counts) {
	l.markChanged()
	for _, id := range l.copies.Rewind(back) {
		saved := l.copies.Saved(id)
		saved.Restore(l.all[id].pointer.UnsafePointer())
		counts.Add(copied(1, uintptr(saved.Bytes())))
	}
	l.copies.Restored()
	counts.Visited = len(l.all)
	return counts
}
