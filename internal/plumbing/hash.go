package plumbing

import "reflect"

// Hasher gives the hash of a world's state. It is for serial code.
type Hasher interface {
	// Sum costs what has been marked since the last call, and a look at each resource.
	Sum() uint64
	Close()
}

// Ledger takes the state that is kept outside the tables and the resources, for the hash
// and the trace. A name stands for one type, and is how an error refers to the value.
type Ledger[Entity any] interface {
	// Put gives a pointer to the value that an entity, or the zero Entity, has under a name.
	Put(name string, e Entity, value any)
	// Drop says that the entity with an index has none.
	Drop(name string, index int)
}

// Reporter is an owner of such state.
type Reporter interface {
	// Report tells the ledger of all that may have changed, which the first time is everything.
	Report()
	Close()
}

// Tracer records who changes what. While a world has one, its systems run one at a time.
type Tracer interface {
	// Begin empties a trace and records into it from now on. Earlier changes are left out.
	Begin(*Trace)
	// Note records the changes since the last Note or Begin as the work of a writer, such as
	// `the pass "physics.writeback"`. Systems, scripts and event handlers are noted already.
	Note(writer string)
	// End stops the recording.
	End()
	// Compare describes the first difference between two runs of one frame. It returns nil if
	// there is none, or if code was replaced since the first began.
	Compare(first, again *Trace) error
	Close()
}

// Trace is the changes of one run of a frame, in order. The zero Trace is empty.
type Trace struct {
	Revision int // of the world's code
	Changes  []Change
}

// Change is one value's change.
type Change struct {
	Step          uint64
	Writer, Name  string
	Kind          uint64        // tells types of one name apart
	Serial        uint64        // of the entity, or 0
	EntityName    string        // if it had one
	Sum           uint64        // 0 if the value is gone
	Before, After reflect.Value // copies; invalid where there is no value
	Disabled      bool
}
