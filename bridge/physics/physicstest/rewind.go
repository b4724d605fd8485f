package physicstest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs/geom"
)

func rewindCases() []testCase {
	cases := []testCase{
		{name: "states form a stack", needs: driver.CapRewind, run: statesFormAStack},
		{name: "reset and a new depth drop the states", needs: driver.CapRewind, run: resetDropsTheStates},
		{name: "sleepers are not copied", needs: driver.CapRewind | driver.CapSleep, run: sleepersAreNotCopied},
		{name: "frame repeats to the bit", needs: driver.CapRewind, run: frameRepeatsToTheBit},
		{name: "frame rebuilds a backend that cannot", run: frameRebuildsAnyOther},
	}
	for seed := range uint64(scripts) {
		cases = append(cases, testCase{name: fmt.Sprint("random detours ", seed), needs: driver.CapRewind, run: func(s *rig.Sim) {
			detoursLeaveNoTrace(s, seed)
		}})
	}
	return cases
}

// rewindWire is a backend that is to go back, and the Sim that reports on it.
type rewindWire struct {
	*wire
	rewinder driver.Rewinder
}

func newRewindWire(s *rig.Sim, depth int) rewindWire {
	twin := s.Twin()
	rewinder, ok := driver.RewinderOf(twin.Backend.Backend)
	w := rewindWire{wireOf(twin), rewinder}
	w.require(ok, "the backend is no driver.Rewinder")
	if depth > 0 {
		rewinder.SetHistory(depth)
	}
	return w
}

func (w rewindWire) save() driver.Copied {
	w.T.Helper()
	copied, err := w.rewinder.SaveState()
	w.Check(err)
	return copied
}

func (w rewindWire) restore(back int) driver.Copied {
	w.T.Helper()
	copied, err := w.rewinder.RestoreState(back)
	w.Check(err)
	return copied
}

func (w rewindWire) wantRefused(back int, when string) {
	w.T.Helper()
	before := w.inspect()
	_, err := w.rewinder.RestoreState(back)
	w.require(err != nil, "RestoreState(%d) is not refused %s", back, when)
	w.wantSameBits("after a refusal, Inspect", w.inspect(), before)
}

// wantSameBits compares two Results or Snapshots.
func (w rewindWire) wantSameBits(what string, got, want any) {
	w.T.Helper()
	bits := func(record any) []byte {
		encoded, err := binary.Append(nil, binary.LittleEndian, record)
		w.Check(err)
		return encoded
	}
	for about, x := range reflect.ValueOf(got).Elem().Fields() {
		y := reflect.ValueOf(want).Elem().Field(about.Index[0])
		if bytes.Equal(bits(x.Interface()), bits(y.Interface())) {
			continue
		}
		for i := 0; x.Kind() == reflect.Slice && i < min(x.Len(), y.Len()); i++ {
			if !bytes.Equal(bits(x.Index(i).Interface()), bits(y.Index(i).Interface())) {
				x, y = x.Index(i), y.Index(i)
			}
		}
		w.T.Fatalf("%s differs in %s:\n got %+v\nwant %+v", what, about.Name, x, y)
	}
}

// glide moves the crate by a step, without the wire's tracking, which does not go back.
func (w rewindWire) glide() *driver.Snapshot {
	w.Check(w.Backend.Step(stepLength, &w.out))
	return w.inspect()
}

func (w rewindWire) launchCrate() {
	body, _ := w.box(crateID, driver.DynamicBody, 0, 0)
	body.Velocity.Linear.X = 1
	w.apply()
}

func statesFormAStack(s *rig.Sim) {
	w := newRewindWire(s, 0)
	w.launchCrate()
	_, err := w.rewinder.SaveState()
	w.require(err != nil, "SaveState is not refused without a history")
	w.rewinder.SetHistory(3)
	w.wantRefused(0, "before any save")
	var saved []*driver.Snapshot
	for range 5 {
		saved = append(saved, w.glide())
		w.save()
	}
	w.glide()
	w.wantRefused(3, "with a depth of 3")
	w.wantRefused(-1, "although it is negative")
	for _, c := range []struct{ back, state int }{{0, 4}, {0, 4}, {1, 3}, {0, 3}, {1, 2}} {
		w.restore(c.back)
		w.wantSameBits(fmt.Sprintf("after RestoreState(%d), Inspect", c.back), w.inspect(), saved[c.state])
		w.glide()
	}
	w.wantRefused(1, "at the oldest state")
}

func resetDropsTheStates(s *rig.Sim) {
	w := newRewindWire(s, 2)
	w.launchCrate()
	w.save()
	w.Check(w.Backend.Reset())
	w.wantRefused(0, "after Reset")
	w.save()
	w.launchCrate()
	w.save()
	w.restore(1)
	w.wantEmpty("a backend that went back to just after Reset")

	w.launchCrate()
	w.rewinder.SetHistory(2)
	w.wantRefused(0, "after SetHistory")
	saved := w.glide()
	w.save()
	w.glide()
	w.restore(0)
	w.wantSameBits("in a new history, Inspect", w.inspect(), saved)
	w.rewinder.SetHistory(0)
	w.glide()
	w.wantRefused(0, "with a depth of 0")
}

func sleepersAreNotCopied(s *rig.Sim) {
	work := func(sleepers int) (saved, restored driver.Copied) {
		w := newRewindWire(s, 4)
		for i := range sleepers {
			body, _ := w.box(driver.BodyID(crateID+1+i), driver.DynamicBody, 3*float64(i), 5)
			body.Asleep = true
		}
		w.launchCrate()
		for range 6 {
			w.glide()
			saved = w.save()
		}
		return saved, w.restore(3)
	}
	saved, restored := work(1)
	s.WantAbove("the least of the work to save and restore a moving body", float64(min(saved.Records, saved.Bytes, restored.Records, restored.Bytes)), 0)
	savedAmong, restoredAmong := work(200)
	rig.Want(s, "the records saved among 200 sleepers", savedAmong.Records, saved.Records)
	rig.Want(s, "the records restored among 200 sleepers", restoredAmong.Records, restored.Records)
}

// answers is what a backend said during a turn, and held after it.
type answers struct {
	results []driver.Results
	world   *driver.Snapshot
}

// play takes the turn that a seed stands for: perhaps a batch, and then no, a few or many steps.
func (w rewindWire) play(seed uint64) (a answers) {
	random := rand.New(rand.NewPCG(seed, 1))
	if random.IntN(4) > 0 {
		var out driver.Results
		calm := []int{6, 30, 100}[random.IntN(3)]
		w.Check(w.Backend.Apply(randomBatch(random, w.Backend.Info().Capabilities, w.inspect(), calm), &out))
		a.results = append(a.results, out)
	}
	dt := []float64{stepLength, stepLength, stepLength, 2 * stepLength}[random.IntN(4)]
	for range []int{0, 0, 1, 1, 1, 2, 5, 40}[random.IntN(8)] {
		var out driver.Results
		w.Check(w.Backend.Step(dt, &out))
		a.results = append(a.results, out)
	}
	a.world = w.inspect()
	return a
}

// wantWorld also probes the middle of each shape, for that kind of shape alone.
func (w rewindWire) wantWorld(when string, want *driver.Snapshot) {
	w.T.Helper()
	w.wantSameBits(when+", Inspect", w.inspect(), want)
	var probes []driver.Probe
	for _, shape := range want.Shapes {
		g, body := shape.Geometry, slices.IndexFunc(want.Bodies, func(b driver.Body) bool { return b.ID == shape.Body })
		middle := want.Bodies[body].Pose.Apply(g.Points[0].Lerp(g.Points[g.Count/2], 0.5))
		probes = append(probes, driver.Probe{
			Bounds: geom.RectAround(middle, geom.V(0.01, 0.01)), Filter: driver.Filter{Mask: shape.Filter.Layers},
			NoSolids: shape.Sensor, NoSensors: !shape.Sensor,
		})
	}
	found := w.query(probes...)
	for i, shape := range want.Shapes {
		w.require(slices.Contains(found.Of(i), shape.ID), "%s, the probe %+v found %v, want shape %d among them", when, probes[i], found.Of(i), shape.ID)
	}
}

// detoursLeaveNoTrace plays turns on a backend that never saves. A second one plays them too, but
// often strays into other futures, and goes back to the start of those or to an earlier turn.
func detoursLeaveNoTrace(s *rig.Sim, seed uint64) {
	const turns, depth = 60, 6
	random, twin := rand.New(rand.NewPCG(seed, 2)), newRewindWire(s, 0)
	seeds, wanted := make([]uint64, turns+1), []answers{{world: twin.inspect()}}
	for turn := 1; turn <= turns; turn++ {
		seeds[turn] = random.Uint64()
		wanted = append(wanted, twin.play(seeds[turn]))
	}

	const astray = -1
	w := newRewindWire(s, 0)
	var saved []int // the turn after which each state was saved
	save := func(turn int) {
		if len(saved) == 0 {
			w.rewinder.SetHistory(depth)
		}
		w.save()
		saved = append(saved, turn)[max(len(saved)+1-depth, 0):]
	}
	for turn, start := 0, 5*int(seed%2); turn < turns; {
		if turn >= start && (len(saved) == 0 || random.IntN(5) > 0) {
			save(turn)
		}
		if len(saved) > 0 && random.IntN(3) == 0 {
			for range random.IntN(depth) {
				if w.play(random.Uint64()); random.IntN(4) > 0 && saved[min(1, len(saved)-1)] != astray {
					save(astray)
				}
			}
			state := len(saved) - 1
			for saved[state] == astray || state > 0 && random.IntN(4) == 0 {
				state--
			}
			w.restore(len(saved) - 1 - state)
			saved, turn = saved[:state+1], saved[state]
			w.wantWorld(fmt.Sprint("back after turn ", turn), wanted[turn].world)
		}
		turn++
		for i, got := range w.play(seeds[turn]).results {
			w.wantSameBits(fmt.Sprintf("against a backend that never went back, call %d of turn %d", i+1, turn), &got, &wanted[turn].results[i])
		}
		w.wantWorld(fmt.Sprint("after turn ", turn), wanted[turn].world)
	}
}
