package history_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/tandem2d/tandem/internal/history"
)

func TestALogAgreesWithWholeCopies(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		depth := rapid.IntRange(1, 4).Draw(t, "depth")
		log := history.NewLog[int](depth)
		var records [8]int
		var copies [][8]int
		t.Repeat(map[string]func(*rapid.T){
			"edit": func(t *rapid.T) {
				id := rapid.Uint32Range(0, 7).Draw(t, "id")
				records[id] = rapid.Int().Draw(t, "value")
				log.Mark(id)
			},
			"save": func(*rapid.T) {
				log.Save(func(id uint32, into *int) { *into = records[id] })
				copies = append(copies, records)
				copies = slices.Delete(copies, 0, max(len(copies)-depth, 0))
			},
			"restore": func(t *rapid.T) {
				if len(copies) == 0 {
					return
				}
				back := rapid.IntRange(0, len(copies)-1).Draw(t, "back")
				for _, id := range log.Rewind(back) {
					records[id] = *log.Saved(id)
				}
				log.Restored()
				if copies = copies[:len(copies)-back]; records != copies[len(copies)-1] {
					t.Fatalf("restored %v, want %v", records, copies[len(copies)-1])
				}
			},
		})
	})
}
