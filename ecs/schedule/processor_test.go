package schedule_test

import (
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
)

// bars keeps, for each entity with a position and health, the tens of its points.
func bars(r *rig) schedule.System {
	return schedule.System{Name: "bars", Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		healths := ecs.Read[health](q)
		ecs.With[position](q)
		tens := func(e ecs.Entity) int { return 100 / (100 / healths.MustGet(e).Points) / 10 }
		p := schedule.NewProcessor(s, q, schedule.Tracking[int]{
			Generate: tens,
			Valid:    func(e ecs.Entity, bar *int) bool { return *bar == tens(e) },
			Started:  func(e ecs.Entity, bar *int) { r.note("start", e.Serial(), "=", *bar) },
			Stopped:  func(e ecs.Entity, bar *int) { r.note("stop", e.Serial(), "=", *bar) },
		})
		return func(*schedule.Context) {
			sum := 0
			for e, bar := range p.All() {
				if p.Data(e) != bar {
					panic("Data and All disagree")
				}
				sum += *bar
			}
			r.note(p.Len(), ":", sum)
		}
	}}
}

func TestProcessorFollowsItsEntities(t *testing.T) {
	r := newRig(t, schedule.Config{})
	a, b := r.w.Spawn(health{10}, position{}), r.w.Spawn(health{20})
	r.add(bars(r))
	r.wantRun("start1=1 1:1")
	ecs.Component[position](r.w).Add(b, position{})
	r.wantRun("start2=2 2:3")
	ecs.Write[health](r.w).Edit(a).Points = 11
	r.wantRun("2:3")
	ecs.Write[health](r.w).Edit(a).Points = 50
	r.wantRun("stop1=1 start1=5 2:7")
	r.w.SetActive(b, false)
	r.wantRun("stop2=2 1:5")
	r.w.Destroy(a)
	r.w.Spawn(health{100}, position{})
	r.wantRun("stop1=5 start3=10 1:10")
	r.s.Remove("bars")
	r.wantLog("stop3=10")
}

func TestPanickingCallbackCostsOnlyItsOwnEntity(t *testing.T) {
	r := newRig(t, schedule.Config{})
	broken := r.w.Spawn(health{0}, position{})
	r.w.Spawn(health{20}, position{})
	r.add(bars(r))
	r.wantError(r.s.Run(schedule.PrePhysics), `"bars"`, "divide by zero")
	r.wantRun("start2=2 1:2")
	ecs.Write[health](r.w).Edit(broken).Points = 10
	r.wantRun("start1=1 2:3")
}

type poison struct{ Ticks int }

func (poison) Declare(t *ecs.Type) {
	schedule.SetDefaultSystem(t, schedule.System{Name: "poison", Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		poisons := ecs.Write[poison](q)
		return func(*schedule.Context) {
			for e := range q.Entities() {
				poisons.Edit(e).Ticks++
			}
		}
	}})
}

func TestDefaultSystemArrivesWithItsComponent(t *testing.T) {
	r := newRig(t, schedule.Config{})
	poisons := ecs.Read[poison](r.w)
	if r.run(); r.s.Has("poison") {
		t.Fatal("the system came before any entity had the component")
	}
	e := r.w.Spawn(poison{})
	r.run()
	r.s.Remove("poison")
	r.run()
	if got := poisons.MustGet(e).Ticks; got != 1 {
		t.Errorf("it ran %d times, want once: at once, and not after its removal", got)
	}
}

func TestSystemOfTheSameNameReplacesTheDefault(t *testing.T) {
	r := newRig(t, schedule.Config{})
	e := r.w.Spawn(poison{})
	r.add(r.logging("poison"))
	r.wantRun("poison")
	if got := ecs.Read[poison](r.w).MustGet(e).Ticks; got != 0 {
		t.Errorf("the default system ran %d times", got)
	}
}
