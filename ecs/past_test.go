package ecs_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/alloctest"
	"github.com/tandem2d/tandem/internal/history"
)

// saved starts a history of eight states, and saves the first.
func saved(w *ecs.World) history.Owner {
	past := internals(w).NewHistory(8)
	past.Save()
	return past
}

// systemReader is watch for a system.
func systemReader[T any](w *ecs.World, observer bool) *ecs.Changes {
	scope, access, _ := internals(w).NewAccess()
	q := ecs.NewQuery(scope)
	if ecs.Read[T](q); observer {
		access.Observe()
	}
	return q.Changes()
}

func TestOldHandlesLiveAgainAndNewOnesAreIssuedAgain(t *testing.T) {
	w := ecs.NewWorld()
	old := w.Spawn(Health{1})
	past := saved(w)
	w.Destroy(old)
	young := w.Spawn(Health{2})
	past.Restore(0)
	want(t, "the old entity's health", ecs.Read[Health](w).MustGet(old), Health{1})
	want(t, "the young one is alive", w.Alive(young), false)
	w.Destroy(old)
	want(t, "the next handle", w.Spawn(Position{}), young)
}

func TestMirrorsHearTheNetDifferenceAndSystemsNothing(t *testing.T) {
	w := ecs.NewWorld()
	all, healths := spawnMany(w, 6, Health{}), ecs.Component[Health](w)
	mirror, observer, system, owner := watch[Health](w), systemReader[Health](w, true), systemReader[Health](w, false), watch[Health](w)
	internals(w).Rewinds(owner)
	drainAll := func() []string { return []string{drained(mirror), drained(observer), drained(system), drained(owner)} }
	drainAll()
	healths.Edit(all[4]).Points++
	past := saved(w)

	w.Destroy(all[0]) // the last row moves
	healths.Edit(all[1]).Points++
	healths.Edit(all[2])
	ecs.Component[Position](w).Add(all[3], Position{})
	w.Spawn(Health{})
	past.Save()
	drainAll()
	past.Restore(1)
	net := "removed 7; added 1; changed 2"
	if got, wanted := drainAll(), []string{net, net, "changed 5", "changed 5"}; !slices.Equal(got, wanted) {
		t.Errorf("the readers report %q, want %q", got, wanted)
	}
}

func TestAHandleThatIsIssuedAgainCountsAsChanged(t *testing.T) {
	w := ecs.NewWorld()
	mirror, past := watch[Health](w), saved(w)
	w.Spawn(Health{1})
	drained(mirror)
	past.Restore(0)
	w.Spawn(Health{2})
	want(t, "the drain", drained(mirror), "changed 1")
}

func TestARestoreKeepsPointersAndLeavesWiringAlone(t *testing.T) {
	w := ecs.NewWorld()
	stops, constant := []int{1, 2}, []int{7, 8}
	e, routes := w.Spawn(route{Stops: stops}), ecs.Write[route](w)
	points, log := ecs.WriteResource[score](w), ecs.WriteResource[diary](w)
	points.Points = []int{3}
	past := saved(w)

	routes.Edit(e).Stops[0] = 9
	routes.Edit(e).Stops = constant
	points.Points[0]++
	log.note("kept")
	ecs.WriteResource[latecomer](w).N = 1
	past.Restore(0)
	want(t, "the slice is the old one", &routes.MustGet(e).Stops[0], &stops[0])
	want(t, "the values", fmt.Sprint(stops, constant, points.Points, len(log.lines), *ecs.WriteResource[latecomer](w)), "[1 2] [7 8] [3] 1 {0}")
}

func TestWhatIsWiredOutlastsARestore(t *testing.T) {
	w := ecs.NewWorld()
	door, heard := w.Spawn(), ""
	hear := func(who string) func(ecs.Entity, chime) { return func(ecs.Entity, chime) { heard += who } }
	var closed *ecs.Subscription
	var inbox *ecs.Inbox[chime]
	early := ecs.Subscribe(w, hear("early "))
	w.Wire(func() { closed = ecs.Subscribe(w, hear("closed ")) })
	past := saved(w)

	early.Cancel()
	closed.Cancel()
	ecs.Subscribe(w, hear("late "))
	ecs.SubscribeTo(w, door, func(chime) { heard += "late door " })
	w.OnInitialized(func(ecs.Entity) { heard += "late hook " })
	gone := ecs.NewInbox[chime](w)
	w.Wire(func() {
		ecs.Subscribe(w, hear("tool "))
		ecs.SubscribeTo(w, door, func(chime) { heard += "door " })
		w.OnInitialized(func(ecs.Entity) { heard += "hook " })
		inbox = ecs.NewInbox[chime](w)
		ecs.WriteResource[latecomer](w).N = 5
	})
	ecs.WriteResource[latecomer](w).N++
	past.Save()
	past.Restore(1)

	w.Spawn()
	ecs.SenderOf[chime](w).SendTo(door, chime{})
	w.Deliver()
	want(t, "the calls", heard, "hook door early tool ")
	want(t, "the inboxes", [2]int{inbox.Len(), gone.Len()}, [2]int{1, 0})
	want(t, "the tool's resource", ecs.WriteResource[latecomer](w).N, 5)
}

func TestASkippedSystemMissesItsEvents(t *testing.T) {
	w := ecs.NewWorld()
	scope, access, _ := internals(w).NewAccess()
	inbox := ecs.NewInbox[chime](scope)
	ecs.SenderOf[chime](w).Send(chime{})
	w.Deliver()
	past := saved(w)
	access.Skip()
	want(t, "the events once skipped", inbox.Len(), 0)
	past.Restore(0)
	want(t, "the events once restored", inbox.Len(), 1)
}

func TestAnOwnerMayJoinARunningHistory(t *testing.T) {
	w := ecs.NewWorld()
	past, state := saved(w), 1
	past.Save()
	internals(w).OnHistory(func(depth int) history.Owner { return history.Value(depth, &state) })
	state = 2
	past.Save()
	past.Restore(2)
	want(t, "its state", state, 1)

	past.Close()
	past, state = saved(w), 3
	past.Restore(0)
	want(t, "its state in the next history", state, 1)
}

func TestToolsCarryOnWhenTablesAreDropped(t *testing.T) {
	w := ecs.NewWorld()
	e, q := w.Spawn(Health{}), ecs.NewQuery(w)
	healths := ecs.Write[Health](q)
	probe, late := internals(w).NewProbe(), internals(w).NewLateWrites([]reflect.Type{reflect.TypeFor[Health]()}, []ecs.Scope{q})
	past := saved(w)
	w.Spawn(Health{}, Position{})
	probe.Start()
	probe.Stop()
	past.Restore(0)
	want(t, "a phase has ended", late.PhaseEnded(), true)

	probe.Start()
	health := healths.Edit(e)
	late.Drain(nil)
	health.Points++
	wantEntities(t, "the late writes", late.Drain(nil), e)
	past.Save()
	want(t, "the types that somebody read", len(probe.TakeReads(nil)), 0)
}

func TestTablesThatTrimHasFreedComeBack(t *testing.T) {
	w := ecs.NewWorld()
	all := slices.Concat(spawnMany(w, 9000, Health{1}), spawnMany(w, 8000, Health{2}), spawnMany(w, 2000, Health{3}))
	q, system, mirror := ecs.NewQuery(w), systemReader[Health](w, false), watch[Health](w)
	healths, order := ecs.Write[Health](q), slices.Collect(q.Entities())
	drainCount(system)
	healths.Edit(all[8999]).Points = 4
	const frames = 1000
	past := internals(w).NewHistory(frames + 1)
	past.Save()
	w.DestroyAll(q)
	for range frames {
		w.Trim()
		past.Save()
	}
	past.Restore(frames)
	want(t, "the order is the same", slices.Equal(slices.Collect(q.Entities()), order), true)
	want(t, "some values", [3]Health{healths.MustGet(all[8999]), healths.MustGet(all[9000]), healths.MustGet(all[18999])}, [3]Health{{4}, {2}, {3}})
	want(t, "what the system hears", drained(system), "changed 9000")
	want(t, "what the mirror hears of", drainCount(mirror), len(all))
}

func TestATableThatWasRetiredIsTheTopOneAgain(t *testing.T) {
	w := ecs.NewWorld()
	all := slices.Concat(spawnMany(w, 8192, Health{}), spawnMany(w, 1, Health{}))
	past := saved(w)
	w.Destroy(all[8192])
	past.Restore(0)
	w.Destroy(all[0])
	wantEntities(t, "the row that filled the hole", slices.Collect(ecs.NewQuery(w).Entities())[:1], all[8192])
}

func TestLateTypesTakeTheirTurnsByName(t *testing.T) {
	w := ecs.NewWorld()
	ecs.TypeOf[Velocity](w)
	ecs.TypeOf[Position](w)
	internals(w).Begin()
	e := w.Spawn(gamma{}, Position{}, alpha{}, Velocity{})
	want(t, "the order", fmt.Sprint(slices.Collect(w.Types(e))), "[Velocity Position alpha gamma]")
}

func TestARestoreInsideALoopPanics(t *testing.T) {
	w := ecs.NewWorld()
	past := saved(w)
	wantPanic(t, func() { w.Defer(func() { past.Restore(0) }) }, "inside a loop", "main loop")
}

type (
	pose   struct{ Values [5]float64 }
	matrix struct{ Values [9]float64 }
	span   struct{ Values [7]float64 }
)

// crowd is a world in which some entities have the writes of a moving body, which a system and a mirror follow.
type crowd struct {
	w       *ecs.World
	past    history.Owner
	moving  []ecs.Entity
	readers []*ecs.Changes
}

func newCrowd(size, moving int) *crowd {
	w := ecs.NewWorld()
	c := &crowd{w: w, readers: []*ecs.Changes{systemReader[pose](w, false), watch[matrix](w)}}
	systemReader[pose](w, false) // one that never drains
	all := spawnMany(w, size, pose{}, matrix{}, span{}, Velocity{}, Health{}, ecs.Name("crate"))
	for i := range moving {
		c.moving = append(c.moving, all[i*(size/moving)])
	}
	c.step()
	c.past = saved(w)
	return c
}

func (c *crowd) step() {
	poses, matrices, spans, velocities := ecs.Write[pose](c.w), ecs.Write[matrix](c.w), ecs.Write[span](c.w), ecs.Write[Velocity](c.w)
	for batch := range c.w.BatchesOf(c.moving) {
		p, m, s, v := poses.Of(batch), matrices.Of(batch), spans.Of(batch), velocities.Of(batch)
		for i := range p {
			p[i].Values[0]++
			m[i].Values[4]++
			s[i].Values[3]++
			v[i].Y++
		}
	}
	for _, reader := range c.readers {
		drainCount(reader)
	}
}

func TestSavingAndRestoringVisitOnlyWhatChanged(t *testing.T) {
	work := func(size int) (all []history.Counts) {
		c := newCrowd(size, 10)
		all = append(all, c.past.Save())
		for range 2 {
			c.step()
			all = append(all, c.past.Save())
		}
		all = append(all, c.past.Restore(2), c.past.Restore(0), c.past.Save())
		c.w.Destroy(c.moving[0])
		return append(all, c.past.Save(), c.past.Restore(1))
	}
	small, large := work(1000), work(30_000)
	if !slices.Equal(small, large) {
		t.Errorf("the work is %v among 1,000, and %v among 30,000", small, large)
	}
	want(t, "the work when nothing has changed", [3]history.Counts{small[0], small[4], small[5]}, [3]history.Counts{})
	want(t, "components saved", small[1].Copied, 10*4)
}

func TestAWorldPaysForAHistoryAndAHashOnlyWhileItHasThem(t *testing.T) {
	w := ecs.NewWorld()
	editAndCount := func() string {
		e := w.Spawn(Health{}, route{})
		w.AddTag(e, "new")
		ecs.SubscribeTo(w, e, func(chime) {})
		return fmt.Sprint(w.Bookkeeping())
	}
	want(t, "the readers, watchers and logs at first", editAndCount(), "0 0 0")
	past, hasher := saved(w), internals(w).NewHasher()
	hasher.Sum()
	want(t, "with both", editAndCount(), "9 6 4")
	past.Close()
	hasher.Close()
	want(t, "after closing them", editAndCount(), "0 0 0")
}

func TestAnUnreadEventIsSavedOnce(t *testing.T) {
	w := ecs.NewWorld()
	inbox, past := ecs.NewInbox[chime](w), saved(w)
	for range 20 {
		ecs.SenderOf[chime](w).Send(chime{})
		w.Deliver()
		want(t, "events copied", past.Save().Copied, 1)
	}
	want(t, "events copied back", past.Restore(5).Copied, 0)
	want(t, "events left", inbox.Len(), 15)
}

func TestASteadyFrameWithARollbackAllocatesNothing(t *testing.T) {
	c := newCrowd(100, 10)
	w := c.w
	walker, routes := w.Spawn(route{[]int{0}, map[int]int{0: 0}}), ecs.Write[route](w)
	sparks, points := ecs.NewSpawner(w, Position{}), ecs.WriteResource[score](w)
	parcels, inbox, items := ecs.SenderOf[parcel](w), ecs.NewInbox[parcel](w), []int{1}
	spark := sparks.Spawn()
	w.AddTag(c.moving[0], "foe")
	frame := func() {
		c.step()
		routes.Edit(walker).Stops[0]++
		w.Destroy(points.Leader)
		points.Leader = sparks.Spawn()
		w.SetActive(spark, !w.Active(spark))
		for range inbox.Read() {
		}
		parcels.Send(parcel{items})
		w.Deliver()
		w.Trim()
		c.past.Save()
	}
	frames := func() {
		for range 24 {
			frame()
			frame()
			c.past.Restore(1)
		}
	}
	frames()
	want(t, "allocations", alloctest.Count(frames), 0)
}

// BenchmarkHistory gives the cost of a frame's writes alone, with a save, and with going back a frame too.
func BenchmarkHistory(b *testing.B) {
	for _, size := range [][2]int{{820, 820}, {1000, 10}, {100_000, 10}} {
		c := newCrowd(size[0], size[1])
		for back, name := range []string{"write", "write+save", "write+save+restore"} {
			b.Run(fmt.Sprintf("%d of %d/%s", size[1], size[0], name), func(b *testing.B) {
				for b.Loop() {
					if c.step(); back > 0 {
						c.past.Save()
					}
					if back > 1 {
						c.past.Restore(1)
					}
				}
			})
		}
	}
}
