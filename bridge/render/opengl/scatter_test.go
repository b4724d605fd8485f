//go:build cgo || js

package opengl

import (
	"math/rand/v2"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs/geom"
)

// scattered returns a batch that changes some rows of a table, evenly spread.
func scattered(rows, dirty int) *driver.Batch {
	batch := &driver.Batch{Instances: make([]driver.Instance, rows)}
	for i := range dirty {
		batch.DirtyInstances = append(batch.DirtyInstances, driver.Range{First: uint32(i * (rows / dirty)), Count: 1})
	}
	return batch
}

func TestRowsWrittenWhileTheTableMovesAllArrive(t *testing.T) {
	const side, loaded = 100, 8000
	withBackend(t, func(b *Backend) {
		p, reference, random := gallery.New(side, side), soft.New(), rand.New(rand.NewPCG(1, 2))
		var list []driver.Index
		for i := range side * side {
			list = append(list, p.Retain(geom.Box(1, 1), gallery.At(float64(i%side)+0.5, float64(i/side)+0.5, 0, white)))
		}
		table, moving := p.Batch.Instances, 0
		send := func(rows int, dirty ...driver.Range) {
			for _, r := range dirty {
				for row := r.First; row < r.First+r.Count; row++ {
					table[row].Color = gallery.RGB(random.Uint32() >> 8)
				}
			}
			p.Batch = driver.Batch{Instances: table[:rows], DirtyInstances: dirty}
			must(b.Upload(&p.Batch))
			must(reference.Upload(&p.Batch))
		}
		send(loaded, driver.Range{Count: loaded})
		for rows := uint32(loaded); rows < side*side; rows += 50 {
			dirty := []driver.Range{{First: rows, Count: 50}}
			for range 20 {
				dirty = append(dirty, driver.Range{First: random.Uint32N(rows - 3), Count: 1 + random.Uint32N(3)})
			}
			if b.renderer.tables.instances.next != nil {
				if moving++; moving == 1 {
					dirty = append(dirty, driver.Range{First: 7, Count: longRun / 90})
				}
			}
			send(int(rows)+50, dirty...)
		}
		p.Draw(driver.Draw{}, list...)
		if agree(t, p, b, reference); moving < 2 {
			t.Errorf("only %d batches came while the table moved", moving)
		}
	})
}
