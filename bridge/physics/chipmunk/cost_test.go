//go:build chipmunk && cgo

package chipmunk_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// busyFrame returns a frame that goes back a step, makes every box hop, and asks where each one is.
func busyFrame(t *testing.T, count int) func() {
	r := newRig(t, row(count))
	var (
		batch  driver.Batch
		probes []driver.Probe
		found  driver.Candidates
	)
	for i := range count {
		batch.Impulses = append(batch.Impulses, driver.Load{Body: driver.BodyID(i + 2), Linear: geom.V(0, 1)})
		probes = append(probes, driver.Probe{Bounds: geom.RectAround(geom.V(2*float64(i), 0.5), geom.V(1, 1))})
	}
	r.SetHistory(2)
	frame := func() {
		r.save()
		r.run(1)
		r.restore(0)
		r.apply(&batch)
		r.run(20)
		r.must(r.Query(probes, &found))
	}
	frame()
	frame()
	return frame
}

func TestCrossingsDoNotDependOnTheWorldsSize(t *testing.T) {
	for _, count := range []int{1, 500} {
		frame := busyFrame(t, count)
		before := runtime.NumCgoCall()
		frame()
		if crossings := runtime.NumCgoCall() - before; crossings != 24 {
			t.Errorf("with %d boxes, a save, a restore, a batch, 21 steps and a query crossed %d times, want 24", count, crossings)
		}
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	if allocations := testing.AllocsPerRun(10, busyFrame(t, 50)); allocations != 0 {
		t.Errorf("a frame allocates %v times", allocations)
	}
}

func TestOnlyAwakeBodiesAreReportedAmongVeryMany(t *testing.T) {
	const count = 40000
	batch := row(count)
	for i := range batch.CreateBodies[:count] {
		batch.CreateBodies[i].Asleep = true
	}
	r := newRig(t, batch)
	r.run(1)
	if len(r.out.Bodies) != 1 || len(r.out.Began) != count {
		t.Errorf("the first step reported %d bodies and %d contacts, want 1 and %d", len(r.out.Bodies), len(r.out.Began), count)
	}
	r.run(60)
	if len(r.out.Bodies) != 0 {
		t.Errorf("a sleeping world reported %d bodies", len(r.out.Bodies))
	}
	r.apply(removal(batch))
	if held := r.snapshot(); len(r.out.Ended) != count || len(held.Bodies)+len(held.Shapes) != 0 {
		t.Errorf("destroying all ended %d contacts and left %d bodies", len(r.out.Ended), len(held.Bodies))
	}
}

// The time for each body should hardly grow with their number.
func BenchmarkCreateStepAndDestroy(b *testing.B) {
	for _, count := range []int{2500, 10000, 40000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			r, batch := newRig(b, &driver.Batch{}), row(count)
			undo := removal(batch)
			for b.Loop() {
				r.apply(batch)
				r.run(1)
				r.apply(undo)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*count), "ns/body")
		})
	}
}
