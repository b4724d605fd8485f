//go:build chipmunk && cgo

package chipmunk_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

func (r *rig) save() driver.Copied {
	copied, err := r.SaveState()
	r.must(err)
	return copied
}

func (r *rig) restore(back int) driver.Copied {
	copied, err := r.RestoreState(back)
	r.must(err)
	return copied
}

// rewindCost is the work of saving eight steps and of undoing them, while 10 of so many boxes hop.
func rewindCost(t *testing.T, count int) (save, restore driver.Copied) {
	batch, hop := row(count), &driver.Batch{}
	for i := range batch.CreateBodies {
		batch.CreateBodies[i].Asleep = true
	}
	for i := range 10 {
		hop.Impulses = append(hop.Impulses, driver.Load{Body: driver.BodyID(2 + i*count/10), Linear: geom.V(0, 3)})
	}
	r := newRig(t, batch)
	r.run(1)
	r.SetHistory(9)
	r.save()
	r.run(1)
	if idle := r.save(); idle.Bytes > 1000 {
		t.Errorf("saving %d sleepers copied %+v", count, idle)
	}
	r.apply(hop)
	for range 8 {
		r.run(1)
		save.Bytes += r.save().Bytes
	}
	return save, r.restore(8)
}

func TestSleepersCostTheHistoryLittle(t *testing.T) {
	fewSave, fewRestore := rewindCost(t, 300)
	manySave, manyRestore := rewindCost(t, 30000)
	if manySave.Bytes > fewSave.Bytes*3/2 || manyRestore.Bytes > fewRestore.Bytes*3/2 {
		t.Errorf("among many, saves copy %+v and a restore %+v; among few, %+v and %+v", manySave, manyRestore, fewSave, fewRestore)
	}
}

func TestGoingFurtherBackCopiesEachRecordOnce(t *testing.T) {
	batch := row(100)
	batch.World.NeverSleep = true
	r := newRig(t, batch)
	r.run(1)
	r.SetHistory(9)
	r.save()
	var one driver.Copied
	for range 8 {
		r.run(1)
		one = r.save()
	}
	if all := r.restore(8); all.Bytes < one.Bytes || all.Bytes > one.Bytes*11/10 {
		t.Errorf("undoing 8 steps copied %+v, and saving one %+v", all, one)
	}
}

// pyramid is 820 boxes that never sleep.
func pyramid() *driver.Batch {
	const base = 40
	batch := row(0)
	batch.World.NeverSleep = true
	for level := range base {
		for i := range base - level {
			add(batch, driver.DynamicBody, geom.V(1.1*(float64(i)-float64(base-level)/2), 0.515+1.015*float64(level)), box(1))
		}
	}
	return batch
}

// The steps do the copying, so a save costs what a saved step takes beyond a plain one.
func BenchmarkHistoryAgainstStep(b *testing.B) {
	for _, depth := range []int{1, 8} {
		b.Run(fmt.Sprint("back=", depth), func(b *testing.B) {
			plain, saved := newRig(b, pyramid()), newRig(b, pyramid())
			plain.run(60)
			saved.run(60)
			saved.SetHistory(depth + 1)
			saved.save()
			var copied driver.Copied
			step, save, restore := time.Hour, time.Hour, time.Hour
			timed := func(best *time.Duration, work func()) {
				start := time.Now()
				work()
				*best = min(*best, time.Since(start))
			}
			for b.Loop() {
				for range depth {
					timed(&step, func() { plain.run(1) })
				}
				for range 2 * depth {
					timed(&save, func() { saved.run(1); copied = saved.save() })
				}
				timed(&restore, func() { saved.restore(depth) })
			}
			b.ReportMetric(float64(step.Microseconds()), "us/step")
			b.ReportMetric(float64(save-step)/float64(step), "save/step")
			b.ReportMetric(float64(restore)/float64(step), "restore/step")
			b.ReportMetric(float64(copied.Bytes), "bytes/state")
		})
	}
}
