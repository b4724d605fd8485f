package ecs

import (
	"reflect"
	"sync/atomic"

	"github.com/tandem2d/tandem/internal/deep"
	"github.com/tandem2d/tandem/internal/history"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/storage"
)

var lastWorldID atomic.Uint32

// World holds entities, their components, resources and events. Any number of
// goroutines may read it at once; changing it takes one goroutine, or the
// discipline of package schedule.
//
// The methods that only look, such as [View.Find], [View.Alive], [View.Parent] and
// [View.HasTag], are those of the embedded [View], and are listed there.
//
// Calls that change an entity do nothing to a dead one, and panic on an entity
// of another world.
type World struct {
	View

	id       uint32
	records  storage.Array[record] // by entity index
	indices  storage.IDs
	compared uint64 // the bits of a serial that a read checks: all, but for dyingBit while hooks run
	spawned  uint64
	alive    int

	types      []*Type
	typeIndex  map[reflect.Type]*Type
	begun      bool // frames are running
	tables     []*table
	tableEdits int32 // counts the times that tables were made or dropped
	archetypes map[archetypeKey]*archetype
	readers    []*Changes
	flagCount  flag
	probe      *probe // the one that is running

	deferDepth atomic.Int32 // iterations and hooks in progress; rows stay put while above 0
	slicesOut  atomic.Bool  // a lateWrites has heard of a slice since the last outermost iteration ended
	concurrent bool         // structural changes are forbidden
	shared     bool         // marking must be atomic
	filling    int          // depth of SpawnMany callbacks
	queue      queue

	hierarchy hierarchy
	tags      tagIndex
	names     *Type
	byName    nameIndex
	lifecycle hooks
	resources map[reflect.Type]any
	events    eventBus
	errors    errorLog

	turn   int           // of Trim
	trims  []func()      // of the resources
	listed storage.Gauge // of the entities that have tags or subscribers

	past          *past                     // nil unless a history is kept
	changed       *history.Log[savedEntity] // the past's, by entity index
	owners        []func(depth int) history.Owner
	systems       []*access
	subscriptions plumbing.Journal
	wiring        bool // see Wire

	walker  deep.Walker
	hashing hashing

	meter plumbing.Meter
}

// View is the part of a world's API that only looks. [World] embeds it, and
// parallel systems get one from [ViewOf].
type View struct{ w *World }

// NewWorld returns an empty world.
func NewWorld() *World {
	w := &World{
		id:         lastWorldID.Add(1),
		typeIndex:  map[reflect.Type]*Type{},
		archetypes: map[archetypeKey]*archetype{},
		resources:  map[reflect.Type]any{},
		compared:   allBits,
		flagCount:  builtInFlags,
	}
	w.View = View{w}
	w.walker.StopAt(w.isResource)
	w.indices.Take() // index 0 is never used
	w.names = TypeOf[Name](w)
	w.hierarchy.hasParent, w.hierarchy.hasChildren = TypeOf[HasParent](w), TypeOf[HasChildren](w)
	w.hierarchy.hasParent.derived, w.hierarchy.hasChildren.derived = true, true
	return w
}

// ViewOf returns the view of a scope's world.
func ViewOf(s Scope) View {
	b := s.bind()
	b.access.use(usage{typ: b.world.names.reflected}, false) // View looks names up
	return b.world.View
}

// Alive reports whether e is an entity of this world that has not been destroyed.
func (v View) Alive(e Entity) bool { return v.w.live(e) != nil }

// Len returns the number of live entities.
func (v View) Len() int { return v.w.alive }

// Defer runs f as if during an iteration: structural changes are queued, and
// queries, change readers and hooks meet what f spawned only when it returns.
// Use it to build a group of entities that should appear whole.
func (w *World) Defer(f func()) {
	w.beginDefer()
	defer w.endDefer()
	f()
}

// Concurrently runs f, during which up to the given number of goroutines may
// write components through [Writer] handles, provided that no two touch the same
// component of the same entity. Structural changes panic until it returns, with
// one goroutine too, so that a mistake shows at any worker count. Package
// schedule calls it for you.
func (w *World) Concurrently(goroutines int, f func()) {
	if w.shared {
		f()
		return
	}
	w.beginDefer()
	was := w.concurrent
	w.concurrent, w.shared = true, goroutines > 1
	w.errors.parallel.Store(true)
	defer func() {
		w.concurrent, w.shared = was, false
		w.errors.parallel.Store(was)
		w.endDefer()
	}()
	f()
}

// Concurrent reports whether the caller is inside [World.Concurrently], as every
// system is that does not take the whole world.
func (v View) Concurrent() bool { return v.w.concurrent }

// deferring reports whether rows must stay put, so that structural changes are queued.
func (w *World) deferring() bool { return w.deferDepth.Load() != 0 }

func (w *World) beginDefer() { w.deferDepth.Add(1) }

// endDefer runs the queue if this ends the outermost loop, hook or Defer.
func (w *World) endDefer() {
	if w.deferDepth.Add(-1) != 0 {
		return
	}
	if w.slicesOut.Load() {
		w.slicesOut.Store(false)
	}
	if len(w.queue.ops) > 0 {
		w.flush()
	}
}
