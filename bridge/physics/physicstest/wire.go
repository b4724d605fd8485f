package physicstest

import (
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/rig"
	"github.com/tandem2d/tandem/ecs/geom"
)

const (
	stepLength = 1.0 / 60
	rounding   = 1e-9
	// junk is an id that no case uses. Outputs are handed in full of it.
	junk = 999_999
)

// wire drives a backend with no bridge in between. It gathers a batch, and holds
// every call to the promises that apply to all calls.
type wire struct {
	*rig.Sim // for its assertions and backend; its bridge never runs
	batch    driver.Batch
	out      driver.Results // of the last call

	bodies   map[driver.BodyID]driver.Body // what the caller last sent or was told
	shapes   map[driver.ShapeID]driver.Shape
	touching map[driver.Pair]bool
	began    []driver.Contact // since wantEvents
	ended    []driver.Pair
}

func wireOf(s *rig.Sim) *wire {
	return &wire{Sim: s, bodies: map[driver.BodyID]driver.Body{}, shapes: map[driver.ShapeID]driver.Shape{}, touching: map[driver.Pair]bool{}}
}

func direct(run func(*wire)) func(*rig.Sim) { return func(s *rig.Sim) { run(wireOf(s)) } }

func (w *wire) require(kept bool, format string, args ...any) {
	if !kept {
		w.T.Helper()
		w.T.Fatalf(format, args...)
	}
}

// apply sends the batch and then wipes it, which a backend that kept a slice will feel.
func (w *wire) apply() {
	w.T.Helper()
	w.trackCreated()
	sent := cloneBatch(&w.batch)
	w.fillWithJunk()
	w.Check(w.Backend.Apply(&w.batch, &w.out))
	w.require(reflect.DeepEqual(&w.batch, sent), "Apply changed its batch, to\n%s", describeBatch(&w.batch))
	wipe(&w.batch)
	w.require(len(w.out.Bodies)+len(w.out.Began)+len(w.out.Joints) == 0, "Apply must reset its results and fill only Ended")
	for _, pair := range w.out.Ended {
		w.require(slices.Contains(sent.DestroyShapes, pair.A) || slices.Contains(sent.DestroyShapes, pair.B),
			"Apply ended %+v, which lost no shape; that is for the next Step to report", pair)
	}
	w.trackContacts()
	for pair := range w.touching {
		w.require(!slices.Contains(sent.DestroyShapes, pair.A) && !slices.Contains(sent.DestroyShapes, pair.B),
			"Apply did not end %+v, which lost a shape", pair)
	}
}

// step applies the batch, unless it is empty, and takes so many steps.
func (w *wire) step(count int) {
	w.T.Helper()
	if w.batch.Len() > 0 {
		w.apply()
	}
	for range count {
		w.fillWithJunk()
		w.Check(w.Backend.Step(stepLength, &w.out))
		w.require(!slices.ContainsFunc(w.out.Joints, func(j driver.JointState) bool { return j.ID == junk }), "Step did not reset its results")
		w.trackContacts()
		held := w.inspect()
		w.trackBodies(held)
		var pairs []driver.Pair
		for _, c := range held.Contacts {
			pairs = append(pairs, c.Pair)
		}
		open := slices.SortedFunc(maps.Keys(w.touching), driver.Pair.Compare)
		w.require(slices.Equal(pairs, open), "Inspect lists the contacts %v, but those that have begun and not ended are %v", pairs, open)
	}
}

// fillWithJunk leaves in the results what a caller's earlier call might have.
func (w *wire) fillWithJunk() {
	pair := driver.Pair{A: junk, B: junk}
	w.out = driver.Results{
		Bodies: []driver.BodyState{{ID: junk}}, Joints: []driver.JointState{{ID: junk}},
		Began: []driver.Contact{{Pair: pair}}, Ended: []driver.Pair{pair},
	}
}

func (w *wire) trackContacts() {
	w.T.Helper()
	for _, c := range w.out.Began {
		w.require(c.A < c.B, "%+v began; want A < B", c.Pair)
		w.require(!w.touching[c.Pair], "%+v began again with no end in between", c.Pair)
		w.require(math.Abs(c.Normal.Len()-1) < rig.Exact && c.Speed >= 0 && c.Impulse >= 0,
			"%+v began; want a unit Normal, and a Speed and Impulse of 0 or more", c)
		w.touching[c.Pair] = true
	}
	for _, pair := range w.out.Ended {
		w.require(w.touching[pair], "%+v ended without having begun", pair)
		delete(w.touching, pair)
	}
	w.began, w.ended = append(w.began, w.out.Began...), append(w.ended, w.out.Ended...)
}

// told returns the state of a body that the caller last sent or was told.
func (w *wire) told(id driver.BodyID) driver.BodyState {
	body := w.bodies[id]
	return stateOf(&body)
}

func stateOf(b *driver.Body) driver.BodyState {
	return driver.BodyState{ID: b.ID, Asleep: b.Asleep, Pose: b.Pose, Velocity: b.Velocity}
}

// trackBodies requires that a step's results list what changed, and nothing that cannot have.
func (w *wire) trackBodies(held *driver.Snapshot) {
	w.T.Helper()
	listed := map[driver.BodyID]bool{}
	for _, state := range w.out.Bodies {
		at := slices.IndexFunc(held.Bodies, func(b driver.Body) bool { return b.ID == state.ID })
		w.require(at >= 0, "Step listed body %d, which the backend does not hold", state.ID)
		w.require(held.Bodies[at].Type != driver.StaticBody, "Step listed body %d, which is static", state.ID)
		w.require(!listed[state.ID], "Step listed body %d twice", state.ID)
		w.require(!state.Asleep || state != w.told(state.ID), "Step listed body %d, which slept throughout", state.ID)
		w.require(!state.Asleep || state.Velocity == driver.Velocity{}, "Step listed body %d as asleep, but with a velocity", state.ID)
		body := w.bodies[state.ID]
		body.Pose, body.Velocity, body.Asleep = state.Pose, state.Velocity, state.Asleep
		listed[state.ID], w.bodies[state.ID] = true, body
	}
	for i := range held.Bodies {
		is, told := stateOf(&held.Bodies[i]), w.told(held.Bodies[i].ID)
		apart := is.Pose.Position.Sub(told.Pose.Position).Len() + math.Abs(is.Pose.Rotation-told.Pose.Rotation) +
			is.Velocity.Linear.Sub(told.Velocity.Linear).Len() + math.Abs(is.Velocity.Angular-told.Velocity.Angular)
		w.require(held.Bodies[i].Type == driver.StaticBody || apart <= rounding && is.Asleep == told.Asleep,
			"Inspect finds %+v, but the caller last sent or was told %+v", is, told)
	}
}

func (w *wire) inspect() *driver.Snapshot {
	w.T.Helper()
	held := &driver.Snapshot{
		Bodies: []driver.Body{{ID: junk}}, Shapes: []driver.Shape{{ID: junk}}, Joints: []driver.Joint{{ID: junk}},
		Contacts: []driver.Contact{{Pair: driver.Pair{A: junk}}},
	}
	w.Check(w.Backend.Inspect(held))
	for _, ids := range heldIDs(held) {
		w.require(slices.IsSorted(ids) && !slices.Contains(ids, junk), "Inspect lists the ids %v; want its output reset, and in ascending order", ids)
	}
	return held
}

// heldIDs returns the ids of the bodies, the shapes and the joints.
func heldIDs(held *driver.Snapshot) (ids [3][]uint32) {
	for i := range held.Bodies {
		ids[0] = append(ids[0], uint32(held.Bodies[i].ID))
	}
	for i := range held.Shapes {
		ids[1] = append(ids[1], uint32(held.Shapes[i].ID))
	}
	for i := range held.Joints {
		ids[2] = append(ids[2], uint32(held.Joints[i].ID))
	}
	return ids
}

func (w *wire) body(id driver.BodyID) driver.Body {
	w.T.Helper()
	bodies := w.inspect().Bodies
	at := slices.IndexFunc(bodies, func(b driver.Body) bool { return b.ID == id })
	w.require(at >= 0, "Inspect does not list body %d", id)
	return bodies[at]
}

// query answers probes, into an output that has been used before.
func (w *wire) query(probes ...driver.Probe) *driver.Candidates {
	w.T.Helper()
	found, asked := &driver.Candidates{}, slices.Clone(probes)
	found.Add(junk)
	found.EndProbe()
	w.Check(w.Backend.Query(probes, found))
	w.require(slices.Equal(probes, asked), "Query changed its probes from %+v to %+v", asked, probes)
	w.require(found.Len() == len(probes), "Query left %d answers to %d probes; want Reset, and then one EndProbe for each", found.Len(), len(probes))
	shapes := heldIDs(w.inspect())[1]
	for i := range probes {
		for _, id := range found.Of(i) {
			w.require(slices.Contains(shapes, uint32(id)), "the probe %+v found shape %d, which the backend does not hold", probes[i], id)
		}
	}
	return found
}

func pointProbe(x, y float64) driver.Probe {
	return driver.Probe{Bounds: geom.Rect{Min: geom.V(x, y), Max: geom.V(x, y)}}
}

func (w *wire) wantCandidate(probe driver.Probe, id driver.ShapeID) {
	w.T.Helper()
	found := w.query(probe).Of(0)
	w.require(slices.Contains(found, id), "the probe %+v found %v, want shape %d among them", probe, found, id)
}

// wantEvents checks and forgets the contact reports since it was last called.
func (w *wire) wantEvents(when string, begins, ends int) {
	w.T.Helper()
	w.require(len(w.began) == begins && len(w.ended) == ends, "%s %+v began and %+v ended; want %d and %d", when, w.began, w.ended, begins, ends)
	w.began, w.ended = nil, nil
}
