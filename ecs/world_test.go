package ecs_test

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"weak"

	"github.com/tandem2d/tandem/ecs"
)

func TestDeadHandleNeverNamesANewEntity(t *testing.T) {
	w := ecs.NewWorld()
	want(t, "the zero entity's being alive", w.Alive(ecs.Entity{}), false)
	old := w.Spawn(Health{1})
	want(t, "first Destroy", w.Destroy(old), true)
	want(t, "second Destroy", w.Destroy(old), false)

	young, healths := w.Spawn(Health{2}), ecs.Component[Health](w)
	want(t, "reused index", young.Index(), old.Index())
	want(t, "old alive", w.Alive(old), false)
	want(t, "old has Health", healths.Has(old), false)
	want(t, "Set on the old", healths.Set(old, Health{3}), false)
	want(t, "Destroy of the old", w.Destroy(old), false)
	want(t, "young Health", healths.MustGet(young), Health{2})
	want(t, "creation order", old.Compare(young), -1)
	want(t, "Len", w.Len(), 1)
}

func TestHandleFromAnotherWorldIsRefused(t *testing.T) {
	w, other := ecs.NewWorld(), ecs.NewWorld()
	mine, foreign := w.Spawn(Health{1}), other.Spawn(Health{2})
	healths := ecs.Component[Health](w)
	want(t, "Alive", w.Alive(foreign), false)
	want(t, "Edit", healths.Edit(foreign), nil)
	wantPanic(t, func() { w.Destroy(foreign) }, "entity 1", "another world")
	wantPanic(t, func() { healths.Set(foreign, Health{}) }, "another world")
	wantPanic(t, func() { healths.MustGet(foreign) }, "Health", "another world")
	want(t, "its namesake's Health", healths.MustGet(mine), Health{1})
}

func TestAddLeavesAloneAndSetReplaces(t *testing.T) {
	w := ecs.NewWorld()
	e, healths := w.Spawn(Position{1, 2}), ecs.Component[Health](w)
	want(t, "first Add", healths.Add(e, Health{1}), true)
	want(t, "second Add", healths.Add(e, Health{2}), false)
	want(t, "Health", healths.MustGet(e), Health{1})
	healths.Set(e, Health{3})
	want(t, "Health", healths.MustGet(e), Health{3})
	want(t, "types", fmt.Sprint(slices.Collect(w.Types(e))), "[Position Health]")
	want(t, "first Remove", healths.Remove(e), true)
	want(t, "second Remove", healths.Remove(e), false)
	_, ok := healths.Get(e)
	want(t, "Get", ok, false)
	want(t, "Position", ecs.Read[Position](w).MustGet(e), Position{1, 2})
}

func TestMustGetSaysWhatTheEntityHas(t *testing.T) {
	w := ecs.NewWorld()
	e := w.Spawn(ecs.Name("crate"), Position{})
	wantPanic(t, func() { ecs.Read[Health](w).MustGet(e) }, `entity 1 "crate"`, "no Health", "Position")
	w.Destroy(e)
	wantPanic(t, func() { ecs.Read[Position](w).MustGet(e) }, "not alive")
}

func TestSpawnRefusesWhatIsNoComponent(t *testing.T) {
	w := ecs.NewWorld()
	wantPanic(t, func() { w.Spawn(&Health{}) }, "pointer")
	wantPanic(t, func() { w.Spawn(nil) }, "nil")
	wantPanic(t, func() { w.Spawn("crate") }, "string", "type of your own")
	wantPanic(t, func() { w.Spawn(Health{}, Health{}) }, "Health", "twice")
	wantPanic(t, func() { w.Spawn(ecs.HasParent{}) }, "HasParent")
	want(t, "Len", w.Len(), 0)
}

func TestHundredsOfTypesThenAClearLimit(t *testing.T) {
	w := ecs.NewWorld()
	nth := func(i int) reflect.Type {
		return reflect.StructOf([]reflect.StructField{{Name: fmt.Sprint("F", i), Type: reflect.TypeFor[int]()}})
	}
	var values []any
	for i := range 500 {
		value := reflect.New(nth(i)).Elem()
		value.Field(0).SetInt(int64(i))
		values = append(values, value.Interface())
	}
	e := w.Spawn(values...)
	w.Type(nth(250)).Remove(e)
	for i, value := range values {
		if i == 250 {
			value = nil
		}
		want(t, "component", w.Type(nth(i)).Get(e), value)
	}
	wantPanic(t, func() {
		for i := range ecs.MaxTypes {
			w.Type(nth(i))
		}
	}, "holds 512")
}

type pointerful struct {
	Text  string
	Bytes []byte
	Big   *[64]int
}

// The first half runs before any typed handle exists, and so on reflection.
func TestPointersSurviveGrowthMovesAndCollection(t *testing.T) {
	w := ecs.NewWorld()
	healths := ecs.Component[Health](w)
	var all []ecs.Entity
	for half := range 2 {
		for i := half * 1000; i < (half+1)*1000; i++ {
			all = append(all, w.Spawn(pointerful{strings.Repeat("x", i), []byte{byte(i)}, &[64]int{63: i}}))
			healths.Add(all[i/2], Health{i})
			if i%250 == 0 {
				runtime.GC()
			}
		}
		ecs.Read[pointerful](w)
	}
	runtime.GC()
	for i, e := range all {
		if got := ecs.Read[pointerful](w).MustGet(e); len(got.Text) != i || got.Bytes[0] != byte(i) || got.Big[63] != i {
			t.Fatalf("entity %d holds another's data", i)
		}
	}
}

func TestWhatARemovedComponentPointedToIsFreed(t *testing.T) {
	w := ecs.NewWorld()
	store := ecs.Component[pointerful](w)
	var held []weak.Pointer[[64]int]
	fresh := func() pointerful {
		value := pointerful{Big: new([64]int)}
		held = append(held, weak.Make(value.Big))
		return value
	}
	w.Destroy(w.Spawn(fresh()))
	store.Remove(w.Spawn(fresh()))
	queued := w.Spawn()
	w.Defer(func() { store.Add(queued, fresh()) })
	store.Remove(queued)
	runtime.GC()
	for i, p := range held {
		want(t, fmt.Sprint("pointer ", i), p.Value(), nil)
	}
	runtime.KeepAlive(w)
}

type (
	engine struct{ Power int }
	fuel   struct{ Litres int }
	heat   struct{ Degrees int }
)

func (engine) Declare(t *ecs.Type) {
	t.Require(ecs.TypeOf[fuel](t.World()))
	t.Derive(ecs.TypeOf[heat](t.World()))
}

func (fuel) Declare(t *ecs.Type) { t.SetDefault(fuel{40}) }

func TestRequiredAndDerivedComponentsComeAlong(t *testing.T) {
	w := ecs.NewWorld()
	fuels, heats := ecs.Read[fuel](w), ecs.Component[heat](w)
	spawned, given, added := w.Spawn(engine{}), w.Spawn(engine{}, fuel{1}), w.Spawn()
	ecs.Component[engine](w).Add(added, engine{})
	want(t, "spawned fuel", fuels.MustGet(spawned), fuel{40})
	want(t, "given fuel", fuels.MustGet(given), fuel{1})
	want(t, "added fuel", fuels.MustGet(added), fuel{40})
	want(t, "has heat", heats.Has(added), true)
	wantPanic(t, func() { heats.Remove(added) }, "heat", "by the world itself")

	ecs.Component[engine](w).Remove(added)
	want(t, "keeps fuel", fuels.Has(added), true)
	want(t, "keeps heat", heats.Has(added), false)
	wantPanic(t, func() { ecs.TypeOf[Health](w).Require(ecs.TypeOf[fuel](w)) }, "Declare")
	wantPanic(t, func() { ecs.TypeOf[Health](w).Set(added, fuel{}) }, "fuel", "Health")
}

func TestSpawnManyFillsBeforeHooksAndSurvivesNesting(t *testing.T) {
	w := ecs.NewWorld()
	healths, sum := ecs.Write[Health](w), 0
	ecs.TypeOf[Health](w).OnAdded(func(e ecs.Entity) { sum += healths.MustGet(e).Points })
	spawner := ecs.NewSpawner(w, Health{1000}, Position{3, 4})
	w.Defer(func() {
		spawner.SpawnMany(10, func(b ecs.Batch) {
			column := healths.Of(b)
			spawner.SpawnMany(100, nil) // would outgrow the table that column is in
			ecs.Component[Velocity](w).Add(b.Entities()[0], Velocity{})
			for i := range column {
				column[i].Points = 1
			}
		})
	})
	want(t, "sum seen by the hook", sum, 10+100*1000)
	want(t, "Len", w.Len(), 110)
}

func TestResourcesAreOnePerTypeAndWorld(t *testing.T) {
	w := ecs.NewWorld()
	reader := ecs.ReadResource[Health](w)
	ecs.WriteResource[Health](w).Points = 7
	want(t, "resource", reader.Get(), Health{7})
	want(t, "another world's", ecs.ReadResource[Health](ecs.NewWorld()).Get(), Health{})
}

func TestNamesAreSearchableOldestFirst(t *testing.T) {
	w := ecs.NewWorld()
	w.Spawn(ecs.Name("other"))
	first, second, third := w.Spawn(ecs.Name("bat"), Health{}), w.Spawn(ecs.Name("bat")), w.Spawn(ecs.Name("bat"))
	w.SetActive(first, false)
	want(t, "Find", w.Find("bat"), first)
	want(t, "Find of no such name", w.Find("cat"), ecs.Entity{})
	w.Defer(func() {
		w.Destroy(second)
		wantEntities(t, "FindAll", w.FindAll("bat"), first, third)
	})
}

func TestTags(t *testing.T) {
	w := ecs.NewWorld()
	a, b := w.Spawn(), w.Spawn()
	want(t, "AddTag", w.AddTag(b, "foe"), true)
	want(t, "AddTag again", w.AddTag(b, "foe"), false)
	w.AddTag(a, "foe")
	w.AddTag(a, "boss")
	want(t, "Tags", fmt.Sprint(w.Tags(a)), "[foe boss]")
	want(t, "HasAllTags", w.HasAllTags(a, "foe", "boss") && !w.HasAllTags(b, "foe", "boss"), true)
	want(t, "HasAnyTag", w.HasAnyTag(b, "boss", "foe") && !w.HasAnyTag(b, "boss"), true)
	wantEntities(t, "FindTagged", w.FindTagged("foe"), a, b)

	foes := ecs.NewQuery(w)
	foes.WithTag("foe")
	wantEntities(t, "query", slices.Collect(foes.Entities()), a, b)
	want(t, "RemoveTag", w.RemoveTag(b, "foe") && !w.RemoveTag(b, "foe"), true)
	wantEntities(t, "query", slices.Collect(foes.Entities()), a)
	w.ClearTags(a)
	want(t, "tags left", len(w.Tags(a))+foes.Count(), 0)

	w.AddTag(a, "foe")
	w.Destroy(a)
	want(t, "tags of the next entity with its index", len(w.Tags(w.Spawn()))+foes.Count(), 0)
}

func TestReportsWaitForDeliveryAndAreBounded(t *testing.T) {
	w := ecs.NewWorld()
	errs, e := collectErrors(w), w.Spawn()
	for range 2000 {
		w.Report(&ecs.FieldError{Entity: e, Name: "crate", Component: "Collider", Field: "Friction", Value: -1, Want: "be 0 or more"})
	}
	want(t, "errors before delivery", len(*errs), 0)
	w.Deliver()
	want(t, "errors", len(*errs), 1025)
	want(t, "first", (*errs)[0].Error(), `entity 1 "crate": Collider.Friction is -1; it must be 0 or more`)
	wantMention(t, (*errs)[1024].Error(), "976 more")
}

func TestSteadyWorkAllocatesNothing(t *testing.T) {
	w := ecs.NewWorld()
	all := spawnMany(w, 200, Position{}, Velocity{})
	for i, e := range all[1:20] {
		must(t, w.SetParent(e, all[i]))
	}
	q := ecs.NewQuery(w)
	positions, healths := ecs.Write[Position](q), ecs.Component[Health](w)
	changes, spawner := q.Changes(), ecs.NewSpawner(w, Position{})
	sender, inbox := ecs.SenderOf[Health](w), ecs.NewInbox[Health](w)
	var commands ecs.Commands
	seen := 0
	frame := func() {
		for batch := range q.Batches() {
			positions.Of(batch)[0].X++
			healths.Add(all[100], Health{})
			w.Destroy(spawner.Spawn())
		}
		healths.Remove(all[100])
		ecs.QueueSet(commands.Fork(), all[101], Health{1})
		ecs.QueueRemove[Health](&commands, all[101])
		commands.Apply(w)
		w.SetActive(all[102], false)
		w.SetActive(all[102], true)
		sender.Send(Health{})
		w.Deliver()
		for range inbox.Read() {
			seen++
		}
		for range w.Descendants(all[0]) {
			seen++
		}
		for range q.Entities() {
			seen++
		}
		seen += drainCount(changes)
	}
	frame()
	want(t, "allocations", testing.AllocsPerRun(20, frame), 0)
}

func TestSwitchesReportWhetherThereWasSomethingToSwitch(t *testing.T) {
	w := ecs.NewWorld()
	healths, live, dead := ecs.Component[Health](w), w.Spawn(Health{}), w.Spawn(Health{})
	w.Destroy(dead)
	for e, alive := range map[ecs.Entity]bool{live: true, dead: false} {
		for range 2 { // the second time changes nothing
			got := [...]bool{w.SetActive(e, false), w.SetTreeActive(e, false), w.ClearTags(e), healths.SetEnabled(e, false)}
			want(t, "results", got, [...]bool{alive, alive, alive, alive})
		}
	}
	bare := w.Spawn()
	want(t, "without the component", healths.SetEnabled(bare, false), false)
	w.Defer(func() {
		healths.Add(bare, Health{})
		healths.Remove(live)
		want(t, "with its addition queued", healths.SetEnabled(bare, false), true)
		want(t, "with its removal queued", healths.SetEnabled(live, true), false)
	})
}

func TestEveryChangeHasAName(t *testing.T) {
	want(t, "names", fmt.Sprintf("%v", []ecs.Change{0, ecs.Removed, ecs.Added, ecs.Changed, 4}), "[Change(0) removed added changed Change(4)]")
}
