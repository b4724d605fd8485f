//go:build chipmunk && cgo

package chipmunk_test

import (
	"fmt"
	"slices"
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

// searchOrder returns every shape in the order in which a query meets it, which tells trees apart.
func (r *rig) searchOrder() (order []driver.ShapeID) {
	found := driver.Candidates{Clip: func(_ int, id driver.ShapeID) float64 {
		order = append(order, id)
		return 1
	}}
	r.must(r.Query([]driver.Probe{{Bounds: geom.RectAround(geom.Vec2{}, geom.V(1e3, 1e3))}}, &found))
	return order
}

func TestTheTreeGoesBackToo(t *testing.T) {
	r := newRig(t, zoo())
	r.SetHistory(3)
	for range 50 {
		r.run(1)
		r.save()
		wanted := r.searchOrder()
		r.run(20)
		r.save()
		r.apply(removal(zoo()))
		r.restore(1)
		if got := r.searchOrder(); len(got) != 11 || !slices.Equal(got, wanted) {
			t.Fatalf("a query meets the shapes in the order %v, and before going back %v", got, wanted)
		}
	}
}

func TestAOneWayContactIsStillSolidOnceAnEditIsUndone(t *testing.T) {
	batch := row(1)
	batch.CreateShapes[0].OneWay = geom.V(0, 1)
	r := newRig(t, batch)
	r.run(1)
	tooDeepToBegin := driver.Body{ID: 2, Pose: geom.Pose{Position: geom.V(0, 0.3)}}
	r.apply(&driver.Batch{EditBodies: []driver.BodyEdit{{Changed: driver.FieldPose, Body: tooDeepToBegin}}})
	r.SetHistory(1)
	r.save()
	r.apply(&driver.Batch{EditShapes: []driver.ShapeEdit{{Changed: driver.FieldOneWay, Shape: driver.Shape{ID: 1}}}})
	r.restore(0)
	r.run(60)
	r.wantNear("the box's height", r.body(2).Pose.Position.Y, 0.515, 0.01)
}

// hopping returns a frame in which 10 of so many sleeping boxes hop for 8 saved steps, which are then undone.
func hopping(tb testing.TB, count int) (frame func() (bytes int)) {
	batch, hop := row(count), &driver.Batch{}
	for i := range batch.CreateBodies {
		batch.CreateBodies[i].Asleep = true
	}
	for i := range 10 {
		hop.Impulses = append(hop.Impulses, driver.Load{Body: driver.BodyID(2 + i*count/10), Linear: geom.V(0, 3)})
	}
	r := newRig(tb, batch)
	r.run(1)
	r.apply(hop)
	r.SetHistory(9)
	r.save()
	return func() (bytes int) {
		for range 8 {
			r.run(1)
			bytes += r.save().Bytes
		}
		return bytes + r.restore(8).Bytes
	}
}

func TestSleepersCostTheHistoryLittle(t *testing.T) {
	if few, many := hopping(t, 300)(), hopping(t, 30000)(); few == 0 || many > few*3/2 {
		t.Errorf("%d bytes are copied among 30,000 sleepers, and %d among 300", many, few)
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

// fastest keeps the least time that some work has taken.
type fastest float64

func (f *fastest) time(work func()) {
	start := time.Now()
	work()
	if took := fastest(time.Since(start)); *f == 0 || took < *f {
		*f = took
	}
}

// The steps do the copying, so a save costs what a saved step takes beyond a plain one.
func BenchmarkHistoryAgainstStep(b *testing.B) {
	for _, back := range []int{1, 8} {
		b.Run(fmt.Sprint("back=", back), func(b *testing.B) {
			plain, saved := newRig(b, pyramid()), newRig(b, pyramid())
			plain.run(60)
			saved.run(60)
			saved.SetHistory(back + 1)
			saved.save()
			var step, savedStep, restore fastest
			var copied driver.Copied
			for b.Loop() {
				for range back + 1 {
					step.time(func() { plain.run(1) })
				}
				for range back + 1 {
					savedStep.time(func() { saved.run(1); copied = saved.save() })
				}
				restore.time(func() { saved.restore(back) })
			}
			b.ReportMetric(float64((savedStep-step)/step), "save/step")
			b.ReportMetric(float64(restore/step), "restore/step")
			b.ReportMetric(float64(copied.Bytes), "B/state")
		})
	}
}

func BenchmarkHistoryAmongSleepers(b *testing.B) {
	amongFew, amongMany := hopping(b, 1000), hopping(b, 100000)
	var few, many fastest
	for b.Loop() {
		few.time(func() { amongFew() })
		many.time(func() { amongMany() })
	}
	b.ReportMetric(float64(many/few), "100000/1000")
}
