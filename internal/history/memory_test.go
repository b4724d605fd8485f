package history

import (
	"fmt"
	"testing"

	"github.com/tandem2d/tandem/internal/storage"
)

func room[T any](r *Ring[[]T]) (items int) {
	for _, state := range r.states {
		items += cap(state)
	}
	return items
}

func TestTheMemoryOfOneLargeFrameIsGivenBack(t *testing.T) {
	const many = 50_000
	for _, depth := range []int{4, 3 * storage.Patience} {
		t.Run(fmt.Sprint("depth ", depth), func(t *testing.T) {
			var items []int
			log, owner := NewLog[int](depth), List(depth, &items).(*list[int])
			save := func(n int) {
				items = items[:0]
				for id := range uint32(n) {
					log.Mark(id)
					items = append(items, n)
				}
				log.Save(func(_ uint32, into *int) { *into = n })
				owner.Save()
			}
			save(1)
			save(many)
			for range depth + storage.Patience + 1 {
				save(1)
			}
			if kept := room(&log.replaced) + cap(log.dirty) + room(&owner.states); kept > many/10 {
				t.Errorf("there is still room for %d items", kept)
			}
			log.Rewind(depth - 1)
			if owner.Restore(depth - 1); *log.Saved(0) != 1 || *log.Saved(1) != many || len(items) != 1 {
				t.Errorf("the oldest state has the records %d and %d, and %d items", *log.Saved(0), *log.Saved(1), len(items))
			}
		})
	}
}
