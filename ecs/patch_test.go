package ecs_test

import (
	"testing"

	"github.com/tandem2d/tandem/ecs"
)

func TestSpawnAppliesPatchesBeforeAnyHookRuns(t *testing.T) {
	w := ecs.NewWorld()
	positions, healths, hooks := ecs.Read[Position](w), ecs.Read[Health](w), 0
	ecs.TypeOf[Position](w).SetDefault(Position{Y: 2})
	ecs.TypeOf[Health](w).OnDisabled(func(ecs.Entity) { t.Error("a component that starts out disabled was announced as switched off") })
	w.OnInitialized(func(e ecs.Entity) {
		hooks++
		want(t, "position", positions.MustGet(e), Position{1, 2})
		want(t, "health", healths.MustGet(e), Health{6})
		want(t, "enabled", healths.Enabled(e), false)
	})
	w.Spawn(ecs.Override(func(p *Position) { p.X = 1 }), ecs.Disabled[Health](), ecs.Override(func(h *Health) { h.Points *= 2 }), Health{3})
	want(t, "hooks", hooks, 1)
}

func TestAPatchLeavesTheGivenValueAlone(t *testing.T) {
	w, given := ecs.NewWorld(), logbook{[]int{1}}
	e := w.Spawn(given, ecs.Override(func(l *logbook) { l.Lines[0]++ }))
	want(t, "the entity's", ecs.Read[logbook](w).MustGet(e).Lines[0], 2)
	want(t, "the caller's", given.Lines[0], 1)
}

func TestAPatchIsNeverStoredAsAComponent(t *testing.T) {
	wantPanic(t, func() { ecs.NewSpawner(ecs.NewWorld(), ecs.Disabled[Health]()) }, "a Patch is not a component", "World.Spawn")
}
