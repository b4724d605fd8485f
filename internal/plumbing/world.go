package plumbing

import (
	"reflect"
	"unsafe"

	"github.com/tandem2d/tandem/internal/deep"
	"github.com/tandem2d/tandem/internal/history"
)

// World is the hidden side of an ecs.World. The type parameters stand for the
// types of those names in package ecs, which imports this one.
type World[Scope, Commands, Changes, Entity any] interface {
	// NewAccess returns a scope for one system, the record of what is made from that
	// scope, and the buffer that holds the system's queued changes and sent events.
	NewAccess() (Scope, Access, *Commands)
	// NewAuditor returns an auditor that takes the world's present state as right.
	NewAuditor() Auditor
	// NewProbe returns a probe that is not running. A world can run one at a time.
	NewProbe() Probe
	// NewLateWrites starts watching some components of the tables that match any of the queries.
	// A world can have one at a time.
	NewLateWrites(components []reflect.Type, queries []Scope) LateWrites[Entity]

	// Begin says that frames are running, as saving a state does too. See ecs.Type.OnAdded for what follows.
	Begin()
	// NewHistory starts keeping at most depth states of the world. A world can have one at a time.
	NewHistory(depth int) history.Owner
	// Edited reports whether an entity or a component was marked since the history's last save or
	// restore, a subscription has changed, or an event waits. It does not look at resources.
	Edited() bool
	// OnHistory adds an owner to the world's history, now if there is one and whenever one starts.
	// Owners are restored after the tables, in the order added. One that is added late is saved at
	// once for each state that exists, so going back to any of those gives it as it is now.
	OnHistory(start func(depth int) history.Owner)
	// Rewinds makes a change reader part of the simulation: it is restored with the world,
	// and so hears nothing of a restore. Call it as soon as the reader is made.
	Rewinds(reader *Changes)

	// NewHasher starts hashing the world. The first sum costs as much as the world is large.
	NewHasher() Hasher
	// NewTracer returns a tracer that reads the number of the step through a pointer. A world can have one at a time.
	NewTracer(step *uint64) Tracer
	// Tracer returns the world's tracer while it is recording, and otherwise nil.
	Tracer() Tracer
	// OnHash adds a reporter to the hash and the trace, now if there is one and whenever one starts.
	OnHash(start func(Ledger[Entity]) Reporter)
	// Exempt leaves a type of resource or component out of the hash and the trace. It is still
	// restored. Call it before the first sum that would meet the type.
	Exempt(reflect.Type)
	// Revise says that code was replaced, so that frames which ran before need not repeat.
	Revise()
	// Walker returns what saves and hashes the world's values that have pointers.
	Walker() *deep.Walker

	// Meter returns the world's meter, which lasts as long as it does.
	Meter() *Meter
	// AccessOf returns the record of the system that a scope belongs to, or nil.
	AccessOf(Scope) Access
	// Spawned returns how many entities the world has ever had.
	Spawned() uint64

	// OnTrim adds a function for World.Trim to call, for as long as the world lasts.
	OnTrim(trim func())

	// OnError adds a function that sees each error before the error handler does, for as long as the world lasts.
	OnError(watch func(error))
	// TakeHandlerPanic returns the error handler's first panic since the last call, or nil.
	TakeHandlerPanic() error
	// Undelivered reports whether any event or error waits for the next delivery.
	Undelivered() bool

	// Replace calls prepare, and commit if that reports true, as one Defer. What commit queues
	// is carried out first, so hooks hear of the old entities' end before the new ones' birth.
	Replace(prepare func() bool, commit func())

	// Browser returns the listing of all that the world holds.
	Browser() Browser[Entity]
	// Knows reports whether the world has met a component type.
	Knows(component reflect.Type) bool
	// Peek returns the address of e's component, or nil. Unlike making a handle it
	// never introduces the type to the world, so any goroutine may call it.
	Peek(component reflect.Type, e Entity) unsafe.Pointer
	// Edit is Peek that marks the component.
	Edit(component reflect.Type, e Entity) unsafe.Pointer
}

// Access records the components and resources for which a system has made handles.
type Access interface {
	// Seal makes it a panic to ask for more access than has been recorded.
	Seal()
	// Observe makes the system's change readers a mirror's, which hear of a restore.
	Observe()
	// Queued reports whether the system has commands or events waiting to be applied.
	Queued() bool
	// Skip empties the system's inboxes, for a frame in which it does not run.
	Skip()
	// Writes reports whether the system has a handle that can write the component.
	Writes(component reflect.Type) bool
	// WritesNothing reports whether the system has no handle that writes, and no Sender.
	WritesNothing() bool
	// Conflicts reports whether either system writes something that the other touches.
	Conflicts(other Access) bool
	// SetFrozen makes it a panic to record on the system's own commands, rather than
	// on their forks, so that a worker's stray use of them shows at any worker count.
	SetFrozen(frozen bool)
	// TakeVisited returns how many rows the system's queries and change readers have
	// yielded since the last call. They are not counted until the first.
	TakeVisited() int
	// Queries returns the system's own tally, for use while the [Meter] is shared.
	Queries() *QueryTally
	// Close closes the system's change readers and inboxes.
	Close()
}

// Auditor catches writes that no change reader would hear of.
type Auditor interface {
	// Check returns an error that names, for each type, the first component that has
	// changed since the last check without being marked. It marks all such
	// components, so readers hear of them after all.
	Check() error
	// Close frees the auditor's readers.
	Close()
}

// LateWrites is for a change reader that is drained in the middle of a game's code. A row is
// marked when write access to it is handed out, so the reader would not hear of a write
// that comes after the drain, through a slice or pointer from before it.
type LateWrites[Entity any] interface {
	// Drain appends the entities that were written so since the last call. It compares every
	// slice of the loops that are running, and the latest few pointers.
	Drain([]Entity) []Entity
	// PhaseEnded reports whether one has since the last call. It is the time to look again
	// at all that was drained in it, for what was written through older pointers.
	PhaseEnded() bool
	Close()
}

// Probe measures two kinds of waste: rows that are marked but not changed, and
// components that come and go. It is for serial code. A slice that it returns is
// valid until the next call of the same method.
type Probe interface {
	// Start forgets what was measured and begins afresh.
	Start()
	// Stop ends the measuring, if the probe is running.
	Stop()
	// Running reports whether the probe is between Start and Stop.
	Running() bool
	// TakeWrites returns the types that were marked since the last call. It leaves out
	// those that no change reader watches, derived ones, and those with a pointer, slice
	// or map, behind which a change could hide.
	TakeWrites() []Writes
	// TakeReads returns the types watched by those of a system's change readers that have yielded
	// rows since the last call. Nil stands for the readers that belong to no system.
	TakeReads(system Access) []string
	// Moves returns the types that were added or removed since Start, but for derived ones.
	Moves() []Moves
}

// Writes estimates how many rows of one component were marked, and how many of those still hold the same value.
type Writes struct {
	Type              reflect.Type
	Component         string // the type's name
	Marked, Unchanged int
}

// Moves counts the times that a component was added to or removed from an existing entity.
type Moves struct {
	Component      string
	Added, Removed int
}
