package ecs_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// storm makes random changes from inside hooks, handlers, commands, drains and
// nested loops. No model could say what comes of that, so it checks what must hold anyway.
type storm struct {
	*testing.T
	w       *ecs.World
	random  *rand.Rand
	types   []*ecs.Type
	handles []ecs.Entity
	mirrors []*stormMirror
	present map[stormKey]bool // by the hooks' account
	budget  int
}

// stormKey is a component, or with no type the entity itself.
type stormKey struct {
	entity ecs.Entity
	typ    *ecs.Type
}

type stormMirror struct {
	query    *ecs.Query
	changes  *ecs.Changes
	values   map[ecs.Entity]alpha
	draining bool
}

func newStorm(t *testing.T, seed uint64) *storm {
	w := ecs.NewWorld()
	s := &storm{T: t, w: w, random: rand.New(rand.NewPCG(seed, 0)), present: map[stormKey]bool{}, handles: []ecs.Entity{w.Spawn()}}
	s.types = []*ecs.Type{ecs.TypeOf[alpha](w), ecs.TypeOf[beta](w), ecs.TypeOf[gamma](w)}
	w.SetErrorHandler(func(err error) { t.Errorf("seed %d: %v", seed, err) })
	for _, typ := range s.types[1:] { // alpha has none, so some tables take the paths without hooks
		typ.OnAdded(s.hook(typ, false, true))
		typ.OnEnabled(s.hook(typ, true, true))
		typ.OnDisabled(s.hook(typ, true, true))
		typ.OnRemoved(s.hook(typ, true, false))
	}
	if seed%2 == 0 {
		s.present[stormKey{entity: s.handles[0]}] = true
		w.OnInitialized(s.hook(nil, false, true))
		w.OnDeactivated(s.hook(nil, true, true))
		w.OnDestroyed(s.hook(nil, true, false))
	}
	ecs.Subscribe(w, func(to ecs.Entity, _ alpha) { s.act(to) })
	for _, narrow := range []func(*ecs.Query){func(*ecs.Query) {}, ecs.WithEnabled[beta], ecs.Without[gamma], func(q *ecs.Query) { q.WithTag("tag") }} {
		q := ecs.NewQuery(w)
		ecs.Read[alpha](q)
		narrow(q)
		s.mirrors = append(s.mirrors, &stormMirror{query: q, changes: q.Changes(), values: map[ecs.Entity]alpha{}})
	}
	return s
}

func (s *storm) hook(typ *ecs.Type, before, after bool) func(ecs.Entity) {
	return func(e ecs.Entity) {
		key := stormKey{e, typ}
		if s.present[key] != before || typ != nil && !typ.Has(e) {
			s.Errorf("%v, %v: a hook from %v to %v ran out of turn", e, typ, before, after)
		}
		s.present[key] = after
		s.act(e)
	}
}

func (s *storm) pick() ecs.Entity {
	return s.handles[len(s.handles)-1-s.random.IntN(min(len(s.handles), 12))]
}

func (s *storm) act(e ecs.Entity) {
	for ; s.budget > 0 && s.random.IntN(3) > 0; s.budget-- {
		if s.random.IntN(3) == 0 {
			e = s.pick()
		}
		if s.random.IntN(5) == 0 {
			s.budget--
			s.nest(e)
		} else {
			s.change(e)
		}
	}
}

func (s *storm) change(e ecs.Entity) {
	i, on := s.random.IntN(len(s.types)), s.random.IntN(2) == 0
	switch s.random.IntN(12) {
	case 0:
		s.handles = append(s.handles, s.w.Spawn(alpha{s.budget}))
	case 1, 2, 3:
		s.types[i].Set(e, componentOf(i, s.random.Int()))
	case 4:
		s.types[i].Remove(e)
	case 5:
		s.types[i].SetEnabled(e, on)
	case 6:
		s.w.SetActive(e, on)
		s.w.SetActive(e, s.random.IntN(4) > 0)
	case 7:
		if !s.w.RemoveTag(e, "tag") || on {
			s.w.AddTag(e, "tag")
		}
	case 8:
		_ = s.w.SetParent(e, s.pick()) // cycles and dead parents are part of it
	case 9:
		_ = s.w.Detach(e)
	case 10:
		ecs.SenderOf[alpha](s.w).SendTo(e, alpha{})
	default:
		s.w.Destroy(e)
	}
}

func (s *storm) nest(e ecs.Entity) {
	switch s.random.IntN(6) {
	case 0:
		for other := range s.mirrors[0].query.Entities() {
			s.act(other)
		}
	case 1:
		was := slices.Collect(s.w.Descendants(e))
		for below := range s.w.Descendants(e) {
			at := slices.Index(was, below)
			if at < 0 || slices.ContainsFunc(was[:at], s.w.Alive) {
				s.Fatalf("a walk came to %v, with %v to go", below, was)
			}
			was = was[at+1:]
			s.act(below)
		}
	case 2:
		i := 1 + s.random.IntN(2)
		ecs.NewSpawner(s.w, alpha{}, componentOf(i, 0)).SpawnMany(3, func(b ecs.Batch) {
			s.handles = append(s.handles, b.Entities()...)
			alphas := ecs.Write[alpha](s.w)
			values := alphas.Reader.Of(b)
			for row, born := range b.Entities() {
				s.act(born)
				alphas.At(b, row).N = -1
				want(s.T, "the value in a slice taken earlier", values[row].N, -1)
			}
		})
	case 3:
		var commands ecs.Commands
		commands.Do(func(*ecs.World) { s.act(e) })
		ecs.QueueSet(&commands, e, beta{})
		commands.Apply(s.w)
	case 4:
		s.w.Deliver()
	default:
		s.drain(s.mirrors[s.random.IntN(len(s.mirrors))])
	}
}

func (s *storm) drain(m *stormMirror) {
	if m.draining {
		return
	}
	m.draining = true
	defer func() { m.draining = false }()
	for change, batch := range m.changes.Drain() {
		for i, e := range batch.Entities() {
			if _, known := m.values[e]; known == (change == ecs.Added) {
				s.Fatalf("%v was reported as %v, though known is %v", e, change, known)
			}
			if delete(m.values, e); change != ecs.Removed {
				m.values[e] = ecs.Read[alpha](s.w).Of(batch)[i]
			}
		}
		s.act(s.pick())
	}
}

func (s *storm) checkMirrors() {
	for i, m := range s.mirrors {
		s.drain(m)
		wanted := map[ecs.Entity]alpha{}
		for e := range m.query.Entities() {
			wanted[e] = ecs.Read[alpha](s.w).MustGet(e)
		}
		if !maps.Equal(m.values, wanted) {
			s.Fatalf("mirror %d holds %v, want %v", i, m.values, wanted)
		}
	}
}

func (s *storm) checkEntities() {
	for _, e := range s.handles {
		for _, typ := range s.types[1:] {
			if s.present[stormKey{e, typ}] != typ.Has(e) {
				s.Fatalf("%v: Has(%v) is %v, and its hooks say otherwise", e, typ, typ.Has(e))
			}
		}
		parent, children := s.w.Parent(e), slices.Collect(s.w.Children(e))
		if ecs.Read[ecs.HasParent](s.w).Has(e) == parent.IsZero() || ecs.Read[ecs.HasChildren](s.w).Has(e) != (len(children) > 0) ||
			!parent.IsZero() && !slices.Contains(slices.Collect(s.w.Children(parent)), e) {
			s.Fatalf("%v: its markers or links disagree with parent %v and children %v", e, parent, children)
		}
	}
	all := ecs.NewQuery(s.w)
	all.IncludeInactive()
	want(s.T, "entities in tables", all.Count(), s.w.Len())
}

func TestHooksPairAndMirrorsAgreeUnderReentrantChanges(t *testing.T) {
	for seed := uint64(0); seed < 200 && !t.Failed(); seed++ {
		s := newStorm(t, seed)
		for range 12 {
			for s.budget = 60; s.budget > 0; {
				s.act(s.pick())
			}
			s.budget = 0
			s.checkMirrors()
			s.checkEntities()
		}
	}
}

func TestEntityThatLeavesAndReturnsDuringRemovalsIsOnlyChanged(t *testing.T) {
	w := ecs.NewWorld()
	all, changes := spawnMany(w, 2, Health{}), watch[Health](w)
	drained(changes)
	w.Destroy(all[0])
	var heard []ecs.Change
	for change := range changes.Drain() {
		if heard = append(heard, change); change == ecs.Removed {
			w.SetActive(all[1], false)
			w.SetActive(all[1], true)
		}
	}
	want(t, "heard removed, then changed", slices.Equal(heard, []ecs.Change{ecs.Removed, ecs.Changed}), true)
	want(t, "next drain", drained(changes), "")
}

// Looking through the removals after each batch takes 5e9 steps here.
func TestTogglingThroughoutAHugeDrain(t *testing.T) {
	const n = 100_000
	w := ecs.NewWorld()
	all, changes := spawnMany(w, 2*n, Health{}), watch[Health](w)
	drainCount(changes)
	for i := range n {
		ecs.Write[Health](w).Edit(all[2*i])
	}
	spare := w.Spawn(Health{}, Position{})
	for _, batch := range changes.Drain() {
		if e := batch.Entities()[0]; e != spare {
			w.SetActive(e, false)
			w.SetActive(spare, false)
			w.SetActive(spare, true)
		}
	}
	want(t, "removed", drainCount(changes), n)
}

func TestChildMovedOutDuringAWalkOutlivesItsOldParent(t *testing.T) {
	w := ecs.NewWorld()
	root, a, a1, a2, b, b1 := family(t, w)
	var seen []ecs.Entity
	for e := range w.Descendants(root) {
		if seen = append(seen, e); e == a {
			must(t, w.SetParent(a1, b1))
			want(t, "parent at once", w.Parent(a1), b1)
			w.Destroy(a)
		}
	}
	want(t, "the one left behind is alive", w.Alive(a2), false)
	wantEntities(t, "seen", seen, a, a1, b, b1)
	wantEntities(t, "afterwards", slices.Collect(w.Descendants(root)), b, b1, a1)
}

func TestErrorHandlerThatPanicsLeavesTheWorldWhole(t *testing.T) {
	w := ecs.NewWorld()
	w.SetErrorHandler(func(err error) { panic(err) })
	ecs.TypeOf[Health](w).OnAdded(func(ecs.Entity) { panic("in a hook") })
	wantKept := func(words string) {
		t.Helper()
		if err := ecs.Internals(plumbing.Key{}, w).TakeHandlerPanic(); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("the handler's panic is %v, want one with %q", err, words)
		}
	}
	w.Spawn(Health{})
	wantKept("in a hook")
	w.Spawn(Position{})
	want(t, "entities", ecs.NewQuery(w).Count(), 2)

	heard := 0
	ecs.Subscribe(w, func(_ ecs.Entity, event Health) { heard += 10 / event.Points })
	ecs.SenderOf[Health](w).Send(Health{0})
	ecs.SenderOf[Health](w).Send(Health{10})
	w.Deliver()
	wantKept("divide by zero")
	w.Deliver()
	want(t, "events heard", heard, 1)
}
