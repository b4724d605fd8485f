package ecs

import (
	"iter"
	"math/bits"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
)

// Query selects the live, active entities that have some components and lack
// others. Narrow it with [Read], [Write], [With], [WithEnabled], [Without] and
// [Query.WithTag], then keep it: it remembers the archetypes that match.
// Several goroutines may iterate one query at once.
type Query struct {
	world  *World
	access *access

	required, excluded mask
	columns            mask // read or written, optional ones too
	needFlags          []flag
	banFlags           []flag
	frozen             bool // a change reader depends on the terms

	refresh sync.Mutex
	checked atomic.Int32 // the world's tableEdits when its tables were last matched
	tables  []*table
}

// NewQuery returns a query that matches every active entity until it is narrowed.
func NewQuery(s Scope) *Query {
	b := s.bind()
	return &Query{world: b.world, access: b.access, banFlags: []flag{destroyedFlag, inactiveFlag}}
}

// everywhere returns the query that reads t on every entity, active or not.
func (t *Type) everywhere() *Query {
	q := NewQuery(t.world)
	q.IncludeInactive()
	q.bind().use(t, false)
	return q
}

// With narrows q to entities that have T, without access to its values.
func With[T any](q *Query) { q.narrow().required.add(TypeOf[T](q.world)) }

// Without narrows q to entities that lack T.
func Without[T any](q *Query) { q.narrow().excluded.add(TypeOf[T](q.world)) }

// WithEnabled narrows q to entities that have T and have not disabled it.
func WithEnabled[T any](q *Query) {
	With[T](q)
	q.banFlags = append(q.banFlags, TypeOf[T](q.world).disabledFlag())
}

// WithTag narrows q to entities that have the tag.
func (q *Query) WithTag(tag string) {
	q.narrow()
	q.needFlags = append(q.needFlags, q.world.tagFlag(tag))
}

// IncludeInactive widens q to inactive entities.
func (q *Query) IncludeInactive() { q.narrow().banFlags[1] = noFlag }

// Optional returns a scope whose [Read] and [Write] handles belong to q without
// narrowing it. Their Of method returns nil for a batch that lacks the component.
func (q *Query) Optional() Scope {
	return binding{world: q.world, access: q.access, query: q, optional: true}
}

func (q *Query) bind() binding { return binding{world: q.world, access: q.access, query: q} }

func (q *Query) narrow() *Query {
	if q.frozen {
		panic("ecs: a query was changed after Changes was called on it; add all its terms first")
	}
	q.tables = nil
	q.checked.Store(0)
	return q
}

func (q *Query) matches(t *table) bool {
	return t.nursery == 0 && t.mask.and(&q.required) == q.required && t.mask.and(&q.excluded) == mask{}
}

// matched catches up with new tables here, rather than being told of them, so
// that a query that is dropped costs nothing.
func (q *Query) matched() []*table {
	if q.checked.Load() != q.world.tableEdits {
		q.catchUp()
	}
	return q.tables
}

func (q *Query) catchUp() {
	q.refresh.Lock()
	defer q.refresh.Unlock()
	for n := len(q.tables); n > 0 && q.tables[n-1].made == 0; n-- {
		q.tables = slices.Delete(q.tables, n-1, n)
	}
	all := q.world.tables
	for _, t := range all[sort.Search(len(all), func(id int) bool { return all[id].made > q.checked.Load() }):] {
		if q.matches(t) {
			q.tables = append(q.tables, t)
		}
	}
	q.checked.Store(q.world.tableEdits)
}

// filters reports whether q may leave out some rows of t.
func (q *Query) filters(t *table) bool { return t.flagged > 0 || len(q.needFlags) > 0 }

// admittedWord returns which of 64 rows pass q's flags.
func (q *Query) admittedWord(t *table, word int) uint64 {
	admitted := allBits
	for _, f := range q.needFlags {
		admitted &= t.flagWord(f, word)
	}
	for _, f := range q.banFlags {
		admitted &^= t.flagWord(f, word)
	}
	return admitted
}

func (q *Query) admits(t *table, row int) bool { return q.admittedWord(t, row>>6)&(1<<(row&63)) != 0 }

// nextRun returns the first run of admitted rows at or after from. There is none if lo >= hi.
func (q *Query) nextRun(t *table, from int) (lo, hi int) {
	rows := len(t.entities)
	if !q.filters(t) {
		return from, rows
	}
	for lo = from; lo < rows; lo = (lo | 63) + 1 {
		if admitted := q.admittedWord(t, lo>>6) >> (lo & 63); admitted != 0 {
			lo += bits.TrailingZeros64(admitted)
			break
		}
	}
	for hi = lo; hi < rows; {
		n := ones(q.admittedWord(t, hi>>6), hi&63)
		if hi += n; n == 0 || hi&63 != 0 {
			break
		}
	}
	return lo, min(hi, rows)
}

// Batches yields the matching entities as runs of adjacent rows.
//
// Inside the loop, adding and removing components waits until the outermost
// loop ends. A spawned entity can be read and changed at once, but joins
// queries only then. A destroyed or deactivated one is left out of every later
// batch, though not of the one in hand.
func (q *Query) Batches() iter.Seq[Batch] {
	return func(yield func(Batch) bool) { q.each(yield) }
}

func (q *Query) each(yield func(Batch) bool) {
	q.world.beginDefer()
	defer q.world.endDefer()
	for _, t := range q.matched() {
		for lo, hi := q.nextRun(t, 0); lo < hi; lo, hi = q.nextRun(t, hi) {
			q.access.visit(hi - lo)
			if !yield(Batch{t, lo, hi}) {
				return
			}
		}
	}
}

// Entities yields the matching entities one by one, skipping any that the loop
// itself has destroyed or deactivated. Otherwise it is like [Query.Batches].
func (q *Query) Entities() iter.Seq[Entity] {
	return func(yield func(Entity) bool) {
		q.each(func(b Batch) bool {
			for i, e := range b.Entities() {
				if (!q.filters(b.table) || q.admits(b.table, b.lo+i)) && !yield(e) {
					return false
				}
			}
			return true
		})
	}
}

// Count returns the number of matching entities.
func (q *Query) Count() int {
	n := 0
	for _, t := range q.matched() {
		for lo, hi := q.nextRun(t, 0); lo < hi; lo, hi = q.nextRun(t, hi) {
			n += hi - lo
		}
	}
	return n
}

// Matches reports whether e is one of the query's entities.
func (q *Query) Matches(e Entity) bool {
	r := q.world.live(e)
	return r != nil && q.matches(q.world.tables[r.table]) && q.admits(q.world.tables[r.table], int(r.row))
}
