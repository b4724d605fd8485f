// Package driver is the contract between the physics bridge and a physics
// engine. A game never imports it; the author of a backend imports only this and
// ecs/geom. The manual's page on backends builds one.
//
// # Who does what
//
// The bridge owns all that is the same for every engine: validation, ids,
// hierarchy, scale, cutting outlines into convex pieces and chains into
// segments, mass, sensor overlap, the exact geometry of queries, contacts per
// entity pair and the order of events. A [Backend] mirrors bodies, shapes and
// joints, steps them, and answers broad-phase queries.
//
//	to send changes     Batch: Body, Shape, Joint, Target, Load, World
//	to read a step      Results: BodyState, Waypoint, Contact, Pair, JointState
//	to find shapes      Probe, Scan, Candidates
//	to look inside      Snapshot
//	to go back          Rewinder
//	to use many cores   Parallel
//	to declare limits   Info, Capability
//
// # What a backend may rely on
//
// Every number is finite and in the range that its field states. Records name
// only ids that exist by the time they are applied, and use only declared
// capabilities. Ids are small, dense and chosen by the bridge, so they can index
// slices; zero is never one, and a destroyed id may be used again, even in the
// batch that destroys it. Records hold no pointers.
//
// # What a backend promises
//
// It calls back only the methods of its outputs, and keeps no slice that it was
// handed. The same calls give the same bits in the same order. It ignores fields
// that it does not know: a field added later does nothing at its zero value, only
// spares work, or comes with a capability.
// [Backend] will gain no methods.
//
// Units are metres, kilograms, seconds and radians. Angles are never wrapped.
package driver

// Backend is one simulated world. A new one is empty and has the zero [World].
//
// Calls to Query may run at the same time as one another; no other two calls
// overlap. Separate backends may be used from separate goroutines.
//
// The bridge treats a panic in any method as an error. After an error from Apply
// or Step, the outputs and the world are undefined, and only Info, Reset and Close
// are of use until Reset has been called.
type Backend interface {
	// Info names the backend and what it can do. The answer never changes.
	Info() Info

	// Apply carries out a batch. Its effects are visible to Query and Inspect at
	// once. It resets out and fills only out.Ended, with each touching pair that
	// lost a shape to batch.DestroyShapes; those ids have their meaning from
	// before the batch. Any other contact that the batch makes or breaks is
	// reported by the next Step. Any number of batches may come between steps.
	Apply(batch *Batch, out *Results) error

	// Step advances the world by dt > 0 seconds, resets out and fills it. The
	// caller keeps dt steady; it never steps a remainder.
	Step(dt float64, out *Results) error

	// Query resets out and fills it with the candidates of each probe, for the
	// poses that the last Apply or Step left. It changes nothing in the world.
	Query(probes []Probe, out *Candidates) error

	// Inspect resets out and fills it with what the engine really holds. It is
	// for tests and debug drawing, and may cost as much as the world is large.
	Inspect(out *Snapshot) error

	// Reset makes the backend as good as new, after an error too. No ends are
	// reported for the contacts that it held.
	Reset() error

	// Close frees the engine. Only Info and Close are called afterwards.
	Close() error
}

// Parallel is a backend that can spread a step over goroutines. A frame tells it its
// number of workers when it takes the backend over.
type Parallel interface {
	Backend
	// SetWorkers allows Step to use so many goroutines, the caller's included. Until
	// then it uses one. The count outlasts Reset, and changes no result.
	SetWorkers(count int)
}

// BodyID names a body. Zero names none.
type BodyID uint32

// ShapeID names a shape. Zero names none.
type ShapeID uint32

// JointID names a joint. Zero names none.
type JointID uint32
