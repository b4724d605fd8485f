package ecs_test

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/plumbing"
)

type (
	charge   struct{ Volts float64 }
	satchel  struct{ items []string }
	standing struct{ Points map[string]int }
	cabling  struct {
		ecs.Wiring
		calls int
	}
)

// hashedWorld has a parent with two children.
type hashedWorld struct {
	*ecs.World
	parent, first, second ecs.Entity
}

func newHashedWorld() hashedWorld {
	w := hashedWorld{World: ecs.NewWorld()}
	w.parent, w.first, w.second = w.Spawn(ecs.Name("crate"), charge{1}, satchel{[]string{"axe"}}), w.Spawn(charge{2}), w.Spawn()
	_, _ = w.SetParent(w.first, w.parent), w.SetParent(w.second, w.parent)
	return w
}

func hasherOf(w *ecs.World) plumbing.Hasher { return ecs.Internals(plumbing.Key{}, w).NewHasher() }

var hashedEdits = []struct {
	edit func(hashedWorld)
	want string
}{
	{func(w hashedWorld) { ecs.Write[charge](w).Edit(w.parent).Volts = 5 }, `entity 1 "crate": charge.Volts is 1 in the first run and 5`},
	{func(w hashedWorld) { ecs.Write[satchel](w).Edit(w.parent).items[0] = "net" }, `entity 1 "crate": satchel.items[0] is "axe" in the first run and "net"`},
	{func(w hashedWorld) { ecs.Component[charge](w.World).Add(w.second, charge{}) }, `entity 3: charge is absent in the first run and present`},
	{func(w hashedWorld) { ecs.Component[charge](w.World).Remove(w.first) }, `entity 2: charge is present in the first run and absent`},
	{func(w hashedWorld) { ecs.Component[charge](w.World).SetEnabled(w.first, false) }, `entity 2: charge is enabled in the first run and disabled`},
	{func(w hashedWorld) { w.SetActive(w.first, false) }, `entity 2: Active is true in the first run and false`},
	{func(w hashedWorld) { w.AddTag(w.first, "hot") }, `entity 2: Tags is of length 0 in the first run and of length 1`},
	{func(w hashedWorld) { _ = w.Detach(w.second) }, `entity 3: Parent is entity 1 in the first run and the zero entity`},
	{func(w hashedWorld) { _, _ = w.Detach(w.first), w.SetParent(w.first, w.parent) }, `entity 2: PreviousSibling is the zero entity in the first run and entity 3`},
	{func(w hashedWorld) { w.Spawn(ecs.Name("spark")) }, `entity 4 "spark": the entity is absent in the first run and present`},
	{func(w hashedWorld) { w.Destroy(w.second) }, `entity 3: the entity is present in the first run and absent`},
	{func(w hashedWorld) { w.Destroy(w.Spawn()) }, `the number of entities ever spawned is 3 in the first run and 4`},
	{func(w hashedWorld) { ecs.WriteResource[standing](w).Points = map[string]int{"red": 2} }, `the resource standing.Points["red"] is absent in the first run and 2`},
}

func TestEachEditChangesTheHashAndIsNamedByTheTrace(t *testing.T) {
	for _, c := range hashedEdits {
		w, step := newHashedWorld(), uint64(12)
		in := ecs.Internals(plumbing.Key{}, w.World)
		past, hasher, tracer := in.NewHistory(2), in.NewHasher(), in.NewTracer(&step)
		past.Save()
		before := hasher.Sum()
		var idle, busy plumbing.Trace
		tracer.Begin(&idle)
		tracer.Begin(&busy)
		c.edit(w)
		tracer.Note("the test")
		tracer.End()
		want := "step 12: " + c.want + " in the repeat; it was written by the test, in the repeat only"
		if err := tracer.Compare(&idle, &busy); err == nil || err.Error() != want {
			t.Errorf("got  %v\nwant %s", err, want)
		}
		if tracer.Compare(&busy, &busy) != nil || tracer.Compare(&busy, &idle) == nil || hasher.Sum() == before {
			t.Errorf("%s: it went unseen, or differs from itself", c.want)
		}
		if past.Restore(0); hasher.Sum() != before {
			t.Errorf("%s: the hash did not go back", c.want)
		}
	}
}

func TestTheTraceNamesAHandlerAndBothValues(t *testing.T) {
	w, step, stray := newHashedWorld(), uint64(3), 0.0
	ecs.Subscribe(w.World, func(to ecs.Entity, _ charge) { stray++; ecs.Write[charge](w).Edit(to).Volts += stray })
	in := ecs.Internals(plumbing.Key{}, w.World)
	past, tracer := in.NewHistory(1), in.NewTracer(&step)
	past.Save()
	var runs [2]plumbing.Trace
	for i := range runs {
		tracer.Begin(&runs[i])
		ecs.SenderOf[charge](w).SendTo(w.first, charge{})
		w.Deliver()
		tracer.End()
		past.Restore(0)
	}
	const want = "step 3: entity 2: charge.Volts is 3 in the first run and 4 in the repeat; it was written by a handler of charge"
	if err := tracer.Compare(&runs[0], &runs[1]); err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
	if in.Revise(); tracer.Compare(&runs[0], &runs[1]) != nil {
		t.Error("a run of code that has been replaced was compared")
	}
}

func TestTheHashLeavesOutWhatIsNotTheGames(t *testing.T) {
	sum := func(local float64) uint64 {
		w := newHashedWorld()
		if local > 0 { // types and resources met in another order, or not at all
			ecs.TypeOf[standing](w.World)
			ecs.ReadResource[standing](w)
			ecs.WriteResource[cabling](w).calls++
		}
		w.AddTag(w.Spawn(ecs.Unhashed{}, charge{local}), fmt.Sprint(local))
		return hasherOf(w.World).Sum()
	}
	if a, b := sum(0), sum(1); a != b || a != 0x6dd078cc59b226d {
		t.Errorf("the sums are %#x and %#x", a, b)
	}
}

func TestAnIncrementalHashEqualsAFreshOne(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := ecs.NewWorld()
		past, hasher := ecs.Internals(plumbing.Key{}, w).NewHistory(3), hasherOf(w)
		all, charges, unhashed := []ecs.Entity{w.Spawn()}, ecs.Component[charge](w), ecs.Component[ecs.Unhashed](w)
		pick := func(t *rapid.T) ecs.Entity { return rapid.SampledFrom(all).Draw(t, "entity") }
		on := func(t *rapid.T) bool { return rapid.Bool().Draw(t, "on") }
		var sums []uint64
		t.Repeat(map[string]func(*rapid.T){
			"spawn":   func(*rapid.T) { all = append(all, w.Spawn(charge{})) },
			"destroy": func(t *rapid.T) { w.Destroy(pick(t)) },
			"set":     func(t *rapid.T) { charges.Set(pick(t), charge{float64(len(all))}) },
			"remove":  func(t *rapid.T) { charges.Remove(pick(t)) },
			"enable":  func(t *rapid.T) { charges.SetEnabled(pick(t), on(t)) },
			"active":  func(t *rapid.T) { w.SetActive(pick(t), on(t)) },
			"parent":  func(t *rapid.T) { _ = w.SetParent(pick(t), pick(t)) },
			"tag":     func(t *rapid.T) { e := pick(t); _ = w.AddTag(e, "a") || on(t) && w.RemoveTag(e, "a") || w.ClearTags(e) },
			"hide":    func(t *rapid.T) { e := pick(t); _ = unhashed.Add(e, ecs.Unhashed{}) || unhashed.Remove(e) },
			"save":    func(*rapid.T) { past.Save(); sums = append(sums[max(len(sums)-2, 0):], hasher.Sum()) },
			"restore": func(t *rapid.T) {
				if len(sums) > 0 {
					back := rapid.IntRange(0, len(sums)-1).Draw(t, "back")
					past.Restore(back)
					if sums = sums[:len(sums)-back]; on(t) && hasher.Sum() != sums[len(sums)-1] {
						t.Fatal("the hash did not go back")
					}
				}
			},
		})
		sum := hasher.Sum()
		if hasher.Close(); hasherOf(w).Sum() != sum {
			t.Fatal("a fresh hash differs")
		}
	})
}

func BenchmarkHash(b *testing.B) {
	for _, n := range []int{1000, 100_000} {
		b.Run(fmt.Sprint("10-written-of-", n), func(b *testing.B) {
			w := ecs.NewWorld()
			all, charges, hasher := make([]ecs.Entity, n), ecs.Write[charge](w), hasherOf(w)
			for i := range all {
				all[i] = w.Spawn(charge{})
			}
			hasher.Sum()
			b.ReportAllocs()
			for b.Loop() {
				for i := range 10 {
					charges.Edit(all[i*n/10]).Volts++
				}
				hasher.Sum()
			}
		})
	}
}
