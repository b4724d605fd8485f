package physicstest

import (
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs/geom"
)

// contractCases cover what package driver promises but the bridge never happens to
// ask for, or would hide. Type wire checks the rest on each of their calls.
func contractCases() []testCase {
	return slices.Concat([]testCase{
		{name: "new backend is empty", run: direct(newBackendIsEmpty)},
		{name: "reset is as good as new", run: direct(resetIsAsGoodAsNew)},
		{name: "closing twice is harmless", run: direct(closingTwiceIsHarmless)},
		{name: "backends run side by side", run: direct(backendsRunSideBySide)},
		{name: "probes find every kind of shape at once", run: direct(probesFindEverything)},
		{name: "queries run together and change nothing", run: direct(queriesChangeNothing)},
	}, batchCases(), resultCases())
}

func newBackendIsEmpty(w *wire) {
	info := w.Backend.Info()
	w.require(info.Name != "" && (driver.Null{}).Info().Capabilities.Has(info.Capabilities), "Info is %+v; want a name and known capabilities", info)
	w.wantEmpty("a new backend")
	w.apply()
	w.step(2)
	w.query()
	w.crateOnFloor()
	rig.Want(w.Sim, "Info after use", w.Backend.Info(), info)
}

func (w *wire) wantEmpty(what string) {
	w.T.Helper()
	held := w.inspect()
	w.require(held.World == driver.World{} && len(held.Bodies)+len(held.Shapes)+len(held.Joints)+len(held.Contacts) == 0,
		"%s holds %+v, want nothing and the zero World", what, held)
	w.query(pointProbe(0, 0))
}

// queueHeap queues boxes that fall on one another, so that any difference grows.
func (w *wire) queueHeap() {
	w.queueCrateOnFloor()
	for i := range 6 {
		w.box(driver.BodyID(3+i), driver.DynamicBody, 0.3*float64(i%3), 2+1.2*float64(i))
	}
}

// heapHistory spells out every result of a heap's fall. It may run on any goroutine.
func heapHistory(backend driver.Backend, beforeStep func()) (lines []string) {
	var heap wire
	heap.queueHeap()
	err := backend.Apply(&heap.batch, &heap.out)
	for step := 1; step <= 90 && err == nil; step++ {
		beforeStep()
		err = backend.Step(stepLength, &heap.out)
		lines = append(lines, fmt.Sprintf("step %d: %+v", step, heap.out))
	}
	return append(lines, fmt.Sprint("error: ", err))
}

func (w *wire) wantUsualHistory(what string, got []string) {
	w.T.Helper()
	w.WantSame(what+", against a new backend on its own", got, heapHistory(w.Twin().Backend, func() {}))
	rig.Want(w.Sim, "the last entry", got[len(got)-1], "error: <nil>")
}

func resetIsAsGoodAsNew(w *wire) {
	w.queueHeap()
	w.box(9, driver.KinematicBody, 9, 9)
	w.step(40)
	w.batch.Forces = []driver.Load{{Body: crateID, Linear: geom.V(500, 0)}}
	w.batch.Targets = []driver.Target{{Body: 9, Steps: 5}}
	w.apply()
	w.Check(w.Backend.Reset())
	w.wantEmpty("a backend that was reset")
	w.Check(w.Backend.Reset())
	w.wantUsualHistory("the results after Reset", heapHistory(w.Backend, func() {}))
}

func closingTwiceIsHarmless(w *wire) {
	w.crateOnFloor()
	b, info := w.Backend, w.Backend.Info()
	w.Check(b.Close())
	w.Check(b.Close())
	rig.Want(w.Sim, "Info after Close", b.Info(), info)
}

func backendsRunSideBySide(w *wire) {
	var histories [3][]string
	var running sync.WaitGroup
	for i := range histories {
		backend := w.Twin().Backend
		running.Go(func() { histories[i] = heapHistory(backend, func() {}) })
	}
	running.Wait()
	for _, history := range histories {
		w.wantUsualHistory("the results beside other backends", history)
	}
}

func probesFindEverything(w *wire) {
	w.crateOnFloor()
	_, sensor := w.box(3, driver.StaticBody, 10, 5)
	sensor.Sensor = true
	_, loner := w.box(4, driver.KinematicBody, 20, 5)
	loner.Filter = driver.Filter{}
	flier, _ := w.box(5, driver.DynamicBody, 30, 50)
	flier.GravityScale, flier.Velocity.Linear = 0, geom.V(0, 60)
	w.apply()

	probes := []driver.Probe{
		pointProbe(0, 0.5),
		pointProbe(10.5, 5.5), // a corner
		{Bounds: pointProbe(20, 90).Bounds, Sweep: geom.V(0, -84.5)},
		{Bounds: geom.RectAround(geom.V(20, 40.9), geom.V(2, 2)), Sweep: geom.V(20, 20)},
		{Bounds: geom.RectAround(geom.V(-21, 1), geom.V(2, 2))},
	}
	together := w.query(probes...)
	for i, id := range []driver.ShapeID{crateID, 3, 4, 5, floorID} {
		w.wantCandidate(probes[i], id)
		alone := w.query(probes[i]).Of(0)
		w.require(slices.Equal(together.Of(i), alone), "the probe %+v found %v among others and %v alone", probes[i], together.Of(i), alone)
	}

	w.step(3)
	w.wantCandidate(pointProbe(30, 53.4), 5)
	w.teleport(3, -10, 5)
	w.teleport(crateID, -20, 5)
	w.resize(floorID, 200, 1)
	w.destroy(4)
	w.apply()
	w.wantCandidate(pointProbe(-10, 5), 3)
	w.wantCandidate(pointProbe(-20, 5), crateID)
	w.wantCandidate(pointProbe(99, -0.5), floorID)
	w.query(probes...)
}

func queriesChangeNothing(w *wire) {
	probes := []driver.Probe{{Bounds: geom.RectAround(geom.Vec2{}, geom.V(9, 9))}, {Bounds: pointProbe(0, 20).Bounds, Sweep: geom.V(0, -30)}}
	history := heapHistory(w.Backend, func() {
		var answers [3]driver.Candidates
		var errs [3]error
		var running sync.WaitGroup
		for i := range answers {
			running.Go(func() { errs[i] = w.Backend.Query(probes, &answers[i]) })
		}
		running.Wait()
		alone := w.query(probes...)
		for i := range answers {
			w.Check(errs[i])
			w.require(reflect.DeepEqual(&answers[i], alone), "a query beside others found %v, and on its own %v", answers[i], *alone)
		}
	})
	w.wantUsualHistory("the results with Query and Inspect between the steps", history)
}
