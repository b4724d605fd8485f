package anim_test

import (
	"bytes"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/anim"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/alloctest"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

func at(speed float64, clip string) anim.Animator {
	return anim.Animator{Sheet: "hero", Clip: clip, Speed: speed}
}

func TestEachModeShowsItsFramesAtEachSpeed(t *testing.T) {
	for animator, cells := range map[anim.Animator][]int{
		at(1, "run"):    {0, 1, 2, 0, 1, 2, 0},
		at(1, "die"):    {3, 4, 5, 5, 5},
		at(1, "bob"):    {6, 7, 8, 9, 8, 7, 6, 7},
		at(1, "blink"):  {10, 10, 10, 11, 10},
		at(1, "statue"): {12, 12, 12},
		at(2, "run"):    {0, 2, 1, 0},
		at(0.5, "run"):  {0, 0, 1, 1, 2},
		at(0, "die"):    {3, 3, 3},
		at(-1, "run"):   {2, 1, 0, 2, 1},
		at(-1, "die"):   {5, 4, 3, 3, 3},
		at(-1, "blink"): {11, 10, 10, 10, 11},
		{Sheet: "hero", Clip: "run", Speed: 1, Frame: 2}:   {2, 0, 1},
		{Sheet: "hero", Clip: "run", Speed: 1, Time: 3e11}: {0},
	} {
		g := newGame(t, sync.Config{Audit: true})
		e := g.Spawn(animator)
		want(t, fmt.Sprint(animator), g.cells(e, len(cells)), cells)
		want(t, "the texture", g.sprites.MustGet(e).Texture, "hero")
	}
}

func TestEventsComeInTheSameStepsAtAnyFrameRate(t *testing.T) {
	for animator, events := range map[anim.Animator]string{
		at(1, "run"):  "left@1 right@12 looped run@18 left@18 right@30",
		at(1, "die"):  "left@1 right@12 finished die@18",
		at(1, "bob"):  "left@1 right@12 right@24",
		at(-1, "die"): "right@1 left@12 finished die@18",
		at(-1, "run"): "right@1 left@12 looped run@18 right@18 left@30",
	} {
		var last anim.Animator
		for i, hz := range []int{10, 30, 60, 144, 250} {
			g := newGame(t, sync.Config{Full: i%2 == 1})
			log, e := g.listen(), g.Spawn(animator)
			for range hz / 2 {
				g.tick(time.Second / time.Duration(hz))
			}
			want(t, fmt.Sprint(animator, " at ", hz), strings.Join(*log, " "), events)
			if i > 0 {
				want(t, "the state", g.animators.MustGet(e), last)
			}
			last = g.animators.MustGet(e)
		}
	}
}

func TestAStepThatSkipsFramesSendsEachEventOnce(t *testing.T) {
	for animator, events := range map[anim.Animator]string{
		at(39, "run"):   "left@1 right@1 looped run@1 left@1 right@1 looped run@1 left@1",
		at(-39, "run"):  "right@1 left@1 looped run@1 right@1 left@1 looped run@1 right@1",
		at(1000, "die"): "left@1 right@1 finished die@1",
	} {
		g := newGame(t, sync.Config{})
		log := g.listen()
		g.Spawn(animator)
		g.steps(1)
		want(t, fmt.Sprint(animator), strings.Join(*log, " "), events)
	}
}

func TestEventsComeOldestEntityFirst(t *testing.T) {
	g := newGame(t, sync.Config{})
	var got []ecs.Entity
	ecs.Subscribe(g.World, func(to ecs.Entity, _ anim.Event) { got = append(got, to) })
	all := []ecs.Entity{g.Spawn(at(1, "run")), g.Spawn(at(1, "run"), ecs.Name("apart")), g.Spawn(at(1, "run"))}
	g.steps(1)
	want(t, "the order", got, all)
}

func TestPlayingThePresentClipChangesNothing(t *testing.T) {
	g := newGame(t, sync.Config{})
	log, e := g.listen(), g.Spawn(at(1, "run"))
	for range 40 {
		g.animators.Edit(e).Play("die")
		g.steps(1)
	}
	want(t, "the events", *log, []string{"left@1", "right@12", "finished die@18"})
	want(t, "finished", g.animators.MustGet(e).Finished, true)

	g.animators.Edit(e).Restart()
	want(t, "finished after Restart", g.animators.MustGet(e).Finished, false)
	want(t, "the cells", g.cells(e, 4), []int{3, 4, 5, 5})
	g.animators.Edit(e).Speed = -1
	want(t, "played back", g.cells(e, 4), []int{5, 4, 3, 3})
	want(t, "the last event", (*log)[len(*log)-1], "finished die@82")

	g.animators.Edit(e).Speed = 1
	g.steps(8)
	g.animators.Edit(e).Clip = "bob" // as the inspector does
	want(t, "an assigned clip", g.cells(e, 2), []int{6, 7})
}

func TestPauseTimeScaleAndFlagsApply(t *testing.T) {
	g := newGame(t, sync.Config{})
	e := g.Spawn(at(1, "run"))
	g.check(g.frame.SetTimeScale(2))
	want(t, "at twice the speed", g.cells(e, 2), []int{0, 2})
	g.frame.SetPaused(true)
	want(t, "paused", g.cells(e, 2), []int{1, 1})
	g.animators.Edit(e).Play("bob")
	want(t, "a clip chosen in the pause", g.cells(e, 2), []int{6, 6})
	g.frame.SetPaused(false)
	schedule.SetMode(g.World, schedule.Edit)
	g.animators.Edit(e).Frame = 1
	want(t, "a frame chosen in edit mode", g.cells(e, 2), []int{7, 7})
	schedule.SetMode(g.World, schedule.Play)
	g.animators.SetEnabled(e, false)
	want(t, "disabled", g.cells(e, 2), []int{7, 7})
	g.animators.SetEnabled(e, true)
	want(t, "enabled again", g.cells(e, 2), []int{7, 9})
}

func TestASpriteIsMarkedOnlyWhenItsFrameChanges(t *testing.T) {
	g := newGame(t, sync.Config{})
	e := g.Spawn(at(1, "run"))
	g.Spawn(at(1, "statue"))
	g.tick(0)
	q := ecs.NewQuery(g.World)
	changes, marks := q.Changes(ecs.Read[render.Sprite](q)), -2
	for range 60 {
		g.animators.Edit(e).Play("run")
		g.steps(1)
		for _, batch := range changes.Drain() {
			marks += batch.Len()
		}
	}
	want(t, "marks in a second", marks, 10)
}

func TestAnimatorsThatStandStillAreNotVisited(t *testing.T) {
	recorder := profile.NewRecorder()
	g := newGame(t, sync.Config{Profile: recorder})
	for range 500 {
		g.Spawn(at(1, "die"))
		g.Spawn(at(0, "run"))
		g.Spawn(at(1, ""))
	}
	g.Spawn(at(1, "run"))
	g.steps(20)
	want(t, "rows advanced", recorder.Last("anim.advance").Visited, 1)
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	g := newGame(t, sync.Config{Workers: 1})
	ecs.Subscribe(g.World, func(ecs.Entity, anim.Event) {})
	e := g.Spawn(at(1, "run"))
	g.Spawn(at(1, "bob"))
	want(t, "allocations", alloctest.Count(func() {
		for i := range 72 {
			g.animators.Edit(e).Play([]string{"run", "die"}[i/36])
			g.steps(1)
		}
	}), 0)
}

func TestASavedGameCarriesOnWithNoEventLostOrDoubled(t *testing.T) {
	registry := sync.NewRegistry()
	anim.Register(registry)
	for _, clip := range []string{"bob", "die"} {
		for _, steps := range []int{0, 1, 12, 20} {
			g, loaded := newGame(t, sync.Config{}), newGame(t, sync.Config{})
			e := g.Spawn(ecs.Name("hero"), at(1, clip))
			g.steps(steps)
			loaded.steps(steps)
			var file bytes.Buffer
			g.check(registry.Save(g.World, &file, "save.json"))
			_, err := registry.Load(loaded.World, fstest.MapFS{"save.json": {Data: file.Bytes()}}, "save.json")
			g.check(err)
			log, loadedLog := g.listen(), loaded.listen()
			want(t, "the cells", loaded.cells(loaded.Find("hero"), 8), g.cells(e, 8))
			want(t, "the events", *loadedLog, *log)
		}
	}
}

func TestABadAnimatorIsReportedOnceAndPlaysWhenCorrected(t *testing.T) {
	for text, animator := range map[string]anim.Animator{
		`"hero": Animator.Clip is "rnu"; it must be one of ["blink" "bob" "die" "run" "statue"], the clips of "hero"`: at(1, "rnu"),

		"Animator.Speed is NaN; it must be within ±1000": at(math.NaN(), "run"),
		`Animator.Sheet is ""`:                           anim.Play("", "run"),
		"Animator.Frame is -1":                           {Sheet: "hero", Clip: "run", Frame: -1},
		"Animator.Time is +Inf":                          {Sheet: "hero", Clip: "run", Time: math.Inf(1)},
		`sheet "villain.json": it must be the path`:      anim.Play("villain.json", "run"),
	} {
		g := newGame(t, sync.Config{})
		e := g.Spawn(ecs.Name("hero"), animator)
		for range 3 {
			g.animators.Edit(e)
			g.steps(1)
		}
		g.wantReports(text)
		*g.animators.Edit(e) = at(1, "run")
		want(t, "once corrected", g.cells(e, 3), []int{0, 1, 2})
	}
}

func TestDefiningASheetAgainReachesItsAnimators(t *testing.T) {
	g := newGame(t, sync.Config{})
	e, asleep := g.Spawn(at(0, "run")), g.Spawn(at(0, "run"))
	g.animators.Edit(e).Frame = 2
	g.steps(1)
	g.SetActive(asleep, false)
	frames := strip.Frames(1, 13, 14)
	absolute, err := filepath.Abs("hero")
	g.check(err)
	g.check(anim.Define(g.World, absolute, anim.Sheet{Texture: "art/hero.png", Clips: map[string]anim.Clip{"run": {Frames: frames}}}))
	clear(frames)
	g.steps(1)
	g.SetActive(asleep, true)
	g.steps(1)
	want(t, "the cells", []int{g.cell(e), g.cell(asleep)}, []int{14, 13})
	want(t, "the texture", g.sprites.MustGet(e).Texture, "art/hero.png")
}

func TestDefineRefusesABadClip(t *testing.T) {
	for text, clip := range map[string]anim.Clip{
		`sheet "hero": clip "run": it has no frames`: {},
		"frame 0 lasts 0 seconds":                    {Frames: strip.Frames(0, 0)},
		"frame 1 has no region":                      {Frames: strip.Frames(1, 0, -1)},
		"frame 0 has no region":                      {Frames: strip.Frames(1, 1<<16)},
		"its mode is 7":                              {Frames: strip.Frames(1, 0), Mode: 7},
		`event "hit" is on frame 1`:                  {Frames: strip.Frames(1, 0), Events: map[string][]int{"hit": {1}}},
	} {
		g := newGame(t, sync.Config{})
		wantError(t, anim.Define(g.World, "hero", anim.Sheet{Clips: map[string]anim.Clip{"run": clip}}), text)
		want(t, "the sheet as it was", g.cells(g.Spawn(at(1, "run")), 2), []int{0, 1})
	}
}

func TestAGridCountsRowByRow(t *testing.T) {
	frames := anim.Grid{Width: 16, Height: 24, Columns: 3, Margin: 1, Spacing: 2}.Frames(0.5, 5)
	want(t, "the frames", frames, []anim.Frame{{Region: render.Region{X: 37, Y: 27, Width: 16, Height: 24}, Duration: 0.5}})
}

// BenchmarkStep compares 100,000 sprites with no animator, with finished ones, and with playing ones.
func BenchmarkStep(b *testing.B) {
	for _, c := range []struct {
		name      string
		component any
	}{{"none", render.Sprite{}}, {"finished", at(1000, "die")}, {"playing", at(1, "run")}} {
		b.Run(c.name, func(b *testing.B) {
			g := newGame(b, sync.Config{})
			ecs.NewSpawner(g.World, c.component).SpawnMany(100_000, func(ecs.Batch) {})
			g.check(g.frame.Simulate(time.Second/30, nil))
			for b.Loop() {
				g.check(g.frame.Simulate(time.Second/60, nil))
			}
		})
	}
}
