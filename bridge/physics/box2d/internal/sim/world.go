// Package sim is the loop around the port's parts. step.go has the order of its stages.
//
// No stage visits a sleeping or static thing, unless an awake body is near it or it
// was edited. All start from three sets: the awake bodies, their contacts and their joints.
//
// # What a result depends on
//
// Only on bodies, joints with their impulses, and the contacts that touch, each with its
// manifold, the pose of that, and its colour. It never depends on the tree, on fat boxes,
// on the order of a list, or on the number of workers. For that:
//
//   - The sets are in order of id, and a contact's A and B follow from its shapes' kinds and ids.
//     Impacts at the same time go in that order too.
//   - A pair of fat boxes that meets or parts wakes nobody.
//   - Fixtures touch only if their tight boxes overlap, and hit only if their swept boxes do.
//   - A contact with no awake body is left as it is, unless one of its fixtures was edited.
//
// # Saved states
//
// Whatever is to outlast a call must be kept before it is changed: see past.go.
package sim

import (
	"maps"
	"slices"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/pool"
	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/solver"
	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/tree"
	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// Options are the settings of a step.
type Options struct {
	VelocityIterations, PositionIterations int
	Continuous                             bool
	Workers                                int
}

// Visits counts what the last step looked at.
type Visits struct {
	Bodies, Fixtures, Contacts, Joints int
	TreeNodes                          int
	Manifolds                          int // made anew, not kept
	Sweeps                             int // searches for a time of impact
	Workers                            int // that it asked for
}

// World is the port's world, and the parts that step only what is awake in it. Each part uses
// only those above it. It must not be copied.
type World struct {
	common
	Awake    Awake
	touches  touches
	pairs    pairs
	Joints   Joints
	narrow   narrowPhase
	dynamics dynamics
	impacts  impacts

	movable bag[Body] // all that are not static
	lent    bool      // a user has had the port's world since the last step
	peak    int       // the most bodies and contacts that there have been since renewMemory
}

// common is what every part may use.
type common struct {
	*Options
	Native  b2.B2World
	jointOf map[b2.B2JointInterface]*Joint
	batch   uint64 // counts the batches of edits
	time    b2.B2TimeStep
	visits  Visits
	pool    pool.Pool
	past    past
}

// NewWorld returns an empty world without gravity.
func NewWorld(options *Options) *World {
	w := &World{common: common{Options: options, Native: b2.MakeB2World(b2.B2Vec2{}), jointOf: map[b2.B2JointInterface]*Joint{}, batch: 1}}
	w.Awake = Awake{common: &w.common}
	w.pairs = pairs{common: &w.common, awake: &w.Awake, touches: &w.touches, tree: tree.Tree{B2DynamicTree: &w.broadPhase().M_tree}}
	w.Joints = Joints{common: &w.common, awake: &w.Awake, pairs: &w.pairs}
	w.renewMemory()
	return w
}

// renewMemory lets go of all that is larger than it needs to be. The last three parts hold nothing else.
func (w *World) renewMemory() {
	w.peak = 0
	w.touches = touches{common: &w.common, pairs: maps.Collect(maps.All(w.touches.pairs)), dirty: slices.Clone(w.touches.dirty)}
	w.pairs.keys, w.pairs.searches = maps.Collect(maps.All(w.pairs.keys)), nil
	w.narrow = narrowPhase{common: &w.common, awake: &w.Awake, touches: &w.touches, pairs: &w.pairs}
	w.dynamics = dynamics{common: &w.common, awake: &w.Awake, touches: &w.touches, pairs: &w.pairs, solver: solver.Solver{Pool: &w.pool}}
	w.impacts = impacts{common: &w.common, awake: &w.Awake, touches: &w.touches, pairs: &w.pairs, narrow: &w.narrow, solver: solver.Solver{Pool: &w.pool}}
}

func (c *common) broadPhase() *b2.B2BroadPhase { return &c.Native.M_contactManager.M_broadPhase }

// Settings returns what all bodies share.
func (w *World) Settings() driver.World {
	return driver.World{Gravity: vec(w.Native.M_gravity), NeverSleep: !w.Native.M_allowSleep}
}

// SetSettings replaces them, and wakes every body if that could disturb it.
func (w *World) SetSettings(to driver.World) {
	if was := w.Settings(); to.Gravity != was.Gravity || to.NeverSleep && !was.NeverSleep {
		for _, b := range w.movable {
			w.Awake.Wake(b.item)
		}
	}
	w.Native.M_gravity, w.Native.M_allowSleep = b2.B2Vec2(to.Gravity), !to.NeverSleep
}

// EndBatch completes a batch of edits.
func (w *World) EndBatch() {
	if len(w.Awake.stopped) > 0 {
		w.pairs.find() // so that the next batch can tell what the new sleepers lie on
	}
	w.batch++
}

// Visits returns the work of the last step.
func (w *World) Visits() Visits { return w.visits }

// workPerWorker is how many awake bodies and contacts it takes to repay one more worker.
const workPerWorker = 2000

func (w *World) begin(dt float64) {
	size := len(w.movable) + len(w.pairs.keys)
	if w.peak > 1000+8*size {
		w.renewMemory()
	}
	w.peak = max(w.peak, size, len(w.Awake.contacts.members)) // this step still visits those that were removed
	// The solver starts from the last step's impulses, scaled by this. After a much
	// shorter step that would multiply an impact, and launch the bodies.
	growth := w.time.Inv_dt * dt
	if growth > 1.5 {
		growth = 1
	}
	w.time = b2.B2TimeStep{Dt: dt, Inv_dt: 1 / dt, DtRatio: growth, WarmStarting: true}
	w.Native.M_inv_dt0 = w.time.Inv_dt
	workers := max(min(w.Workers, (len(w.Awake.bodies.members)+len(w.dynamics.islands.contacts))/workPerWorker), 1)
	w.visits = Visits{Workers: workers}
	w.pool.Start(workers)
}
