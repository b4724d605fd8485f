package ecs_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/tandem2d/tandem/ecs"
)

func TestMain(m *testing.M) {
	// Seeded, unless the command line says otherwise.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// Three layouts: plain, holding a pointer, and larger.
type (
	alpha struct{ N int }
	beta  struct{ N string }
	gamma struct{ N [5]int }
)

func componentOf(typ, n int) any {
	return []any{alpha{n}, beta{strconv.Itoa(n)}, gamma{[5]int{4: n}}}[typ]
}

// machine applies each operation to both a world and the model.
type machine struct {
	model
	w       *ecs.World
	types   [modelTypes]*ecs.Type
	handles []ecs.Entity // dead ones too
	queries []*ecs.Query
	changes []*ecs.Changes
	hooked  bool
	heard   []string
}

func newMachine(hooked bool) *machine {
	w := ecs.NewWorld()
	m := &machine{w: w, hooked: hooked, model: model{entities: map[ecs.Entity]*modelEntity{}}}
	m.types = [...]*ecs.Type{ecs.TypeOf[alpha](w), ecs.TypeOf[beta](w), ecs.TypeOf[gamma](w)}
	hear := func(what string, typ int) func(ecs.Entity) {
		return func(e ecs.Entity) { m.heard = append(m.heard, fmt.Sprint(e.Serial(), what, typ)) }
	}
	if hooked {
		for i, t := range m.types {
			t.OnAdded(hear(" added ", i))
			t.OnEnabled(hear(" enabled=true ", i))
			t.OnDisabled(hear(" enabled=false ", i))
			t.OnRemoved(hear(" removed ", i))
		}
		w.OnInitialized(hear(" initialized ", 0))
		w.OnActivated(hear(" active=true ", 0))
		w.OnDeactivated(hear(" active=false ", 0))
		w.OnDestroyed(hear(" destroyed ", 0))
	}
	return m
}

func (m *machine) addReader(t *rapid.T) {
	q, r := ecs.NewQuery(m.w), &modelReader{touched: map[ecs.Entity]bool{}}
	has := func(e *modelEntity, typ int) bool { _, ok := e.components[typ]; return ok }
	switch rapid.IntRange(0, 3).Draw(t, "query") {
	case 0:
		ecs.Read[alpha](q)
		r.watched, r.matches = []int{0}, func(e *modelEntity) bool { return e.active && has(e, 0) }
	case 1:
		ecs.WithEnabled[alpha](q)
		ecs.Read[beta](q.Optional())
		ecs.Without[gamma](q)
		r.watched, r.matches = []int{1}, func(e *modelEntity) bool { return e.active && e.components[0].enabled && !has(e, 2) }
	case 2:
		ecs.Read[beta](q)
		ecs.Read[gamma](q)
		q.IncludeInactive()
		r.watched, r.matches = []int{1, 2}, func(e *modelEntity) bool { return has(e, 1) && has(e, 2) }
	default:
		q.WithTag("tag")
		r.matches = func(e *modelEntity) bool { return e.active && e.tagged }
	}
	m.queries, m.changes, m.readers = append(m.queries, q), append(m.changes, q.Changes()), append(m.readers, r)
}

func (m *machine) pick(t *rapid.T) ecs.Entity {
	if len(m.handles) == 0 {
		return ecs.Entity{}
	}
	return m.handles[len(m.handles)-1-rapid.IntRange(0, len(m.handles)-1).Draw(t, "entity")]
}

func (m *machine) spawnSome(t *rapid.T) {
	values, components := map[int]int{}, []any{}
	for typ := range modelTypes {
		if rapid.Bool().Draw(t, "has") {
			values[typ] = len(m.handles)
			components = append(components, componentOf(typ, values[typ]))
		}
	}
	var born []ecs.Entity
	if n := rapid.SampledFrom([]int{1, 1, 1, 3, 140}).Draw(t, "count"); n == 1 {
		born = append(born, m.w.Spawn(components...))
	} else {
		born = spawnMany(m.w, n, components...)
	}
	for _, e := range born {
		m.spawn(e, values)
	}
	m.handles = append(m.handles, born...)
}

func (m *machine) operate(t *rapid.T, e ecs.Entity) {
	typ, n, on := rapid.IntRange(0, modelTypes-1).Draw(t, "type"), rapid.IntRange(0, 99).Draw(t, "n"), rapid.Bool().Draw(t, "on")
	alive, had := m.entities[e] != nil, m.has(e, typ)
	got, wanted := false, false
	switch rapid.SampledFrom([]string{"set", "add", "remove", "enable", "activate", "tag", "parent", "destroy"}).Draw(t, "op") {
	case "set":
		if got, wanted = m.types[typ].Set(e, componentOf(typ, n)), alive; wanted {
			m.set(e, typ, n)
		}
	case "add":
		if got, wanted = ecs.Component[alpha](m.w).Add(e, alpha{n}), alive && !m.has(e, 0); wanted {
			m.set(e, 0, n)
		}
	case "remove":
		if got, wanted = m.types[typ].Remove(e), had; wanted {
			m.remove(e, typ)
		}
	case "enable":
		m.types[typ].SetEnabled(e, on)
		m.setEnabled(e, typ, on)
	case "activate":
		m.w.SetActive(e, on)
		m.setActive(e, on)
	case "tag":
		if wanted = alive && m.entities[e].tagged != on; on {
			got = m.w.AddTag(e, "tag")
		} else {
			got = m.w.RemoveTag(e, "tag")
		}
		if wanted {
			m.entities[e].tagged = on
			m.changed(e, -1)
		}
	case "parent":
		var parent ecs.Entity
		if n > 0 {
			parent = m.pick(t)
		}
		got, wanted = m.w.SetParent(e, parent) == nil, m.setParent(e, parent)
	default:
		if got, wanted = m.w.Destroy(e), alive; wanted {
			m.destroy(e)
		}
	}
	if got != wanted {
		t.Fatalf("the operation on %v returned %v, want %v", e, got, wanted)
	}
}

// deferred does several things during an iteration. They must end as they would
// have one by one, but what queued and immediate ones do in between may differ:
// so readers may hear more or fewer changes, and hooks need only pair up.
func (m *machine) deferred(t *rapid.T) {
	m.w.Defer(func() {
		e := m.pick(t)
		for range rapid.IntRange(1, 8).Draw(t, "ops") {
			switch rapid.IntRange(0, 5).Draw(t, "what") {
			case 4:
				e = m.pick(t)
			case 5:
				m.spawnSome(t)
				e = m.handles[len(m.handles)-1]
			}
			m.operate(t, e)
		}
	})
	if m.hooked && !maps.Equal(balance(m.heard), balance(m.hooks)) {
		t.Fatalf("hooks %q do not add up to %q", m.heard, m.hooks)
	}
	m.heard, m.hooks = nil, nil
	for i := range m.readers {
		m.compareDrain(t, i, func(_ ecs.Entity, change ecs.Change) bool { return change == ecs.Changed })
	}
}

// balance returns additions less removals for each entity and component.
func balance(hooks []string) map[string]int {
	sums := map[string]int{}
	for _, hook := range hooks {
		var serial, typ int
		var what string
		_, _ = fmt.Sscan(hook, &serial, &what, &typ)
		sums[fmt.Sprint(serial, typ)] += map[string]int{"added": 1, "removed": -1}[what]
		sums[fmt.Sprint(serial)] += map[string]int{"initialized": 1, "destroyed": -1}[what]
	}
	maps.DeleteFunc(sums, func(_ string, sum int) bool { return sum == 0 })
	return sums
}

func (m *machine) bulkWrite(*rapid.T) {
	q := ecs.NewQuery(m.w)
	alphas := ecs.Write[alpha](q)
	for batch := range q.Batches() {
		column := alphas.Of(batch)
		for i, e := range batch.Entities() {
			column[i].N++
			m.set(e, 0, m.entities[e].components[0].value+1)
		}
	}
}

// bulkChange does one thing to all of a query. The order is that of storage, which the model does not know.
func (m *machine) bulkChange(t *rapid.T) {
	i := rapid.IntRange(0, len(m.queries)-1).Draw(t, "query")
	op, betas := rapid.SampledFrom([]string{"add", "remove", "add", "remove", "destroy"}).Draw(t, "op"), ecs.Component[beta](m.w)
	for e := range m.matching(m.readers[i]) {
		switch {
		case op == "add" && !m.has(e, 1):
			m.set(e, 1, 7)
		case op == "remove" && m.has(e, 1):
			m.remove(e, 1)
		case op == "destroy" && m.entities[e] != nil:
			m.destroy(e)
		}
	}
	switch op {
	case "add":
		betas.AddAll(m.queries[i], beta{"7"})
	case "remove":
		betas.RemoveAll(m.queries[i])
	default:
		m.w.DestroyAll(m.queries[i])
	}
	slices.Sort(m.heard)
	slices.Sort(m.hooks)
}

func (m *machine) compareDrain(t *rapid.T, i int, ignore func(ecs.Entity, ecs.Change) bool) {
	got := map[ecs.Entity]ecs.Change{}
	for change, batch := range m.changes[i].Drain() {
		for _, e := range batch.Entities() {
			if _, twice := got[e]; twice {
				t.Fatalf("%v was reported twice", e)
			}
			got[e] = change
		}
	}
	wanted := m.drain(m.readers[i])
	maps.DeleteFunc(got, ignore)
	maps.DeleteFunc(wanted, ignore)
	if !maps.Equal(got, wanted) {
		t.Fatalf("reader %d reported %v, want %v", i, got, wanted)
	}
}

func (m *machine) check(t *rapid.T) {
	if m.hooked && !slices.Equal(m.heard, m.hooks) {
		t.Fatalf("hooks ran as %q, want %q", m.heard, m.hooks)
	}
	m.heard, m.hooks = nil, nil
	if m.w.Len() != len(m.entities) {
		t.Fatalf("Len = %d, want %d", m.w.Len(), len(m.entities))
	}
	for _, e := range m.handles {
		if entity := m.entities[e]; m.w.Alive(e) != (entity != nil) {
			t.Fatalf("%v: Alive = %v", e, m.w.Alive(e))
		} else if entity != nil {
			m.checkEntity(t, e, entity)
		}
	}
	for i, q := range m.queries {
		wanted := slices.SortedFunc(maps.Keys(m.matching(m.readers[i])), ecs.Entity.Compare)
		if got := slices.SortedFunc(q.Entities(), ecs.Entity.Compare); !slices.Equal(got, wanted) {
			t.Fatalf("query %d yields %v, want %v", i, got, wanted)
		}
	}
}

func (m *machine) checkEntity(t *rapid.T, e ecs.Entity, entity *modelEntity) {
	for i, typ := range m.types {
		var value any
		if m.has(e, i) {
			value = componentOf(i, entity.components[i].value)
		}
		if typ.Get(e) != value || typ.Enabled(e) != entity.components[i].enabled {
			t.Fatalf("%v: %v is %v, enabled %v; want %+v", e, typ, typ.Get(e), typ.Enabled(e), entity.components[i])
		}
	}
	if m.w.Active(e) != entity.active || m.w.HasTag(e, "tag") != entity.tagged ||
		m.w.Parent(e) != entity.parent || !slices.Equal(slices.Collect(m.w.Children(e)), entity.children) ||
		ecs.Read[ecs.HasParent](m.w).Has(e) == entity.parent.IsZero() ||
		ecs.Read[ecs.HasChildren](m.w).Has(e) != (len(entity.children) > 0) {
		t.Fatalf("%v: its flags or relatives are not %+v", e, entity)
	}
}

func TestWorldAgreesWithTheNaiveModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := newMachine(rapid.Bool().Draw(t, "hooked"))
		m.addReader(t)
		m.spawnSome(t)
		several := func(t *rapid.T) {
			for range 6 {
				m.operate(t, m.pick(t))
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"":            m.check,
			"spawn":       m.spawnSome,
			"operate":     several,
			"operate on":  several,
			"deferred":    m.deferred,
			"bulk write":  m.bulkWrite,
			"bulk change": m.bulkChange,
			"new reader":  m.addReader,
			"drain": func(t *rapid.T) {
				m.compareDrain(t, rapid.IntRange(0, len(m.readers)-1).Draw(t, "reader"), func(ecs.Entity, ecs.Change) bool { return false })
			},
		})
	})
}
