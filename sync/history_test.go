package sync_test

import (
	"errors"
	"image"
	"slices"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/alloctest"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("the error is %v, want one with %q", err, part)
		}
	}
}

// small builds a demo scene at a size that is quick to run many times over.
func (g *game) small(scene scenes.Scene) *game {
	return g.build(scene, min(scene.Defaults.N, 40), min(scene.Defaults.Moving, 5))
}

func TestEveryDemoSceneRunsOnAfterAMispredictionAsIfThereHadBeenNone(t *testing.T) {
	onEveryEngine(t, func(t *testing.T, create engine) {
		for _, scene := range scenes.All() {
			straight := newGame(t, sync.Config{Physics: create()}).small(scene)
			corrected := newGame(t, sync.Config{Physics: create(), History: 8}).small(scene)
			for round := range 12 {
				from := corrected.time().Frames
				corrected.input.Press(input.KeyRight)
				corrected.run(3)
				corrected.w.Spawn(transform.At(0, 3), physics.Dynamic(), physics.Solid(unitBox), render.Sprite{})
				corrected.run(round % 5)
				corrected.input = input.State{}
				corrected.must(corrected.Restore(from))
				for range 8 {
					straight.run(1)
					if corrected.run(1); straight.Hash() != corrected.Hash() {
						t.Fatalf("%s: the runs differ in frame %d", scene.Name, straight.time().Frames)
					}
				}
			}
		}
	})
}

func TestTheCheckerNamesTheStepTheFieldAndTheSystem(t *testing.T) {
	type Health struct{ Points int }
	g := newGame(t, sync.Config{CheckRollback: 4})
	crate, hidden := g.w.Spawn(ecs.Name("crate"), Health{}), 0
	g.on(schedule.Fixed, func(c *schedule.Context) {
		if c.Time.Steps == 5 {
			hidden++
			ecs.Write[Health](g.w).Edit(crate).Points = hidden
		}
	})
	g.run(5)
	err := g.Tick(step, nil, g.size)
	wantError(t, err, "step 5", `"crate"`, "Health.Points", "is 1 in the first run and 2", `system "test Fixed"`)
	want(t, "errors.Is ErrDesync", errors.Is(err, sync.ErrDesync), true)
	want(t, "the frames", g.time().Frames, 6)
}

func TestTheCheckerKeepsEditsBetweenFramesAndCountsItsSteps(t *testing.T) {
	type Note struct{ Text string }
	g := newGame(t, sync.Config{Physics: box2d.New(), CheckRollback: 3}).build(scenes.Pyramid(), 6, 0)
	local := g.w.Spawn(ecs.Unhashed{}, Note{})
	g.run(5)
	box := g.w.Spawn(transform.At(0, 9), physics.Dynamic(), physics.Solid(unitBox))
	g.run(5)
	ecs.Write[Note](g.w).Edit(local).Text = "kept"
	g.run(5)
	notes := ecs.SenderOf[Note](g.w)
	ecs.Subscribe(g.w, func(ecs.Entity, Note) {})
	g.run(5)
	want(t, "the subscription lives", notes.HasListeners(), true)
	g.recorder.Reset()
	g.run(1)
	want(t, "the box lives", g.w.Alive(box), true)
	want(t, "the note", ecs.Read[Note](g.w).MustGet(local).Text, "kept")
	want(t, "the steps of a frame", g.recorder.Report().Frame.Steps, 4)
	want(t, "something was restored", g.recorder.Last("snapshot.restore").Sent > 0, true)
}

func TestRepeatedFramesAreMarkedAndMirrorsHearOnlyOfTheLast(t *testing.T) {
	g := newGame(t, sync.Config{History: 4})
	var marks []bool
	var pushes, repeats int
	g.on(schedule.Fixed, func(c *schedule.Context) { marks = append(marks, c.Time.Repeated) })
	count := func(n *int) func(sync.MirrorState) profile.Counts {
		return func(sync.MirrorState) profile.Counts { *n++; return profile.Counts{} }
	}
	g.must(g.AddMirror(sync.Mirror{Name: "counter", Push: count(&pushes), Repeat: count(&repeats)}))
	g.run(3)
	g.must(g.Restore(1))
	g.run(3)
	g.must(g.Rewind(2))
	g.run(1)
	if wanted := []bool{false, false, false, true, true, false, false}; !slices.Equal(marks, wanted) || pushes != 5 || repeats != 2 {
		t.Errorf("the marks are %v with %d pushes and %d repeats, want %v, 5 and 2", marks, pushes, repeats, wanted)
	}
}

func TestTheClockAndWaitingInputGoBack(t *testing.T) {
	g := newGame(t, sync.Config{History: 4})
	keys, jumps := ecs.ReadResource[input.State](g.w).Peek(), 0
	g.on(schedule.Fixed, func(*schedule.Context) {
		if keys.Pressed(input.KeySpace) {
			jumps++
		}
	})
	g.input.Press(input.KeySpace)
	want(t, "the steps of half a frame", g.tick(step/2), 0)
	before := g.time()
	g.must(g.SetTimeScale(3))
	g.run(2)
	g.must(g.Restore(1))
	want(t, "the time", g.time(), before)
	want(t, "the steps of the other half", g.tick(step/2), 1)
	want(t, "the jumps of both runs", jumps, 2)
}

func TestARepeatedFrameSeesThePictureThatItSawAndDrawsNothing(t *testing.T) {
	g := newGame(t, sync.Config{Render: soft.New(), History: 4})
	views, pen := render.ViewsOf(g.w), render.ScreenPen(g.w)
	var seen []geom.Vec2
	g.on(schedule.PrePhysics, func(*schedule.Context) {
		at, _ := views.WorldAt(geom.V(1, 1))
		seen = append(seen, at, pen.PictureSize())
	})
	for width := 10; width < 40; width += 10 {
		g.size = image.Pt(width, 10)
		g.run(1)
	}
	g.must(g.Restore(0))
	pen.Rect(geom.Rect{Max: geom.V(30, 10)}, render.Ink{Color: render.Hex(0xff0000)})
	for range 3 {
		g.must(g.Simulate(step, nil))
	}
	if !slices.Equal(seen[:6], seen[6:]) {
		t.Errorf("the first run saw %v, and the repeat %v", seen[:6], seen[6:])
	}
	g.run(1)
	picture, err := g.Render().Picture()
	g.must(err)
	want(t, "the red that the main loop drew before the repeats", picture.RGBAAt(5, 5).R, 255)
}

func TestTheRendererGetsOnlyTheNetDifference(t *testing.T) {
	g := newGame(t, sync.Config{Physics: box2d.New(), Render: soft.New(), History: 8}).build(scenes.Churn(), 200, 0)
	g.run(120)
	before, err := g.Render().Picture()
	g.must(err)
	g.must(g.Restore(112))
	for range 8 {
		g.must(g.Simulate(step, nil))
	}
	g.must(g.Draw(g.size))
	after, err := g.Render().Picture()
	g.must(err)
	want(t, "the same picture", slices.Equal(before.Pix, after.Pix), true)
	want(t, "the rows sent", g.recorder.Last("render.push").Sent, 0)
}

// forgetful hides the methods by which a backend restores itself.
type forgetful struct{ driver.Backend }

func TestABackendThatCannotGoBackIsRebuiltAndTheCallerTold(t *testing.T) {
	g := newGame(t, sync.Config{Physics: forgetful{box2d.New()}, History: 8})
	box, places := g.w.Spawn(transform.At(0, 9), physics.Dynamic(), physics.Solid(unitBox)), ecs.Read[transform.Transform](g.w)
	g.run(10)
	then := places.MustGet(box)
	want(t, "errors.Is ErrInexact", errors.Is(g.Restore(4), sync.ErrInexact), true)
	g.run(6)
	want(t, "a free fall all the same", places.MustGet(box), then)
}

func TestARestoreThatCannotBeMadeSaysWhyAndChangesNothing(t *testing.T) {
	wantError(t, newGame(t, sync.Config{}).Rewind(0), "set Config.History")
	_, err := sync.New(ecs.NewWorld(), sync.Config{History: -1})
	wantError(t, err, "Config.History is -1")
	g := newGame(t, sync.Config{History: 2})
	wantError(t, g.Restore(0), "begins with the first frame")
	g.on(schedule.Fixed, func(c *schedule.Context) { wantError(t, g.Rewind(c.Time.Frames), "inside a frame") })
	g.run(5)
	wantError(t, g.Restore(2), "frames 3 to 5")
	wantError(t, g.Restore(6), "frames 3 to 5")
	want(t, "the frames", g.time().Frames, 5)
}

func TestSavingAndRestoringCostWhatChangedAndAllocateNothing(t *testing.T) {
	onEveryEngine(t, func(t *testing.T, create engine) {
		cost := func(n int) (visited int) {
			g := newGame(t, sync.Config{Physics: create(), History: 4, Workers: 1}).build(scenes.Sleepers(), n, 10)
			g.run(4)
			rollBack := func() {
				g.must(g.Restore(g.time().Frames - 2))
				g.run(3)
			}
			for range 150 {
				rollBack()
			}
			if allocated := alloctest.Count(func() { rollBack() }); allocated != 0 {
				t.Errorf("a rollback among %d allocates %v times", n, allocated)
			}
			g.must(g.Restore(g.time().Frames - 2))
			g.run(1)
			return g.recorder.Last("snapshot.save").Visited + g.recorder.Last("snapshot.restore").Visited
		}
		if few, many := cost(300), cost(6000); few == 0 || many > few*3/2 {
			t.Errorf("a save and a restore visit %d records among 300 sleepers, and %d among 6,000", few, many)
		}
	})
}

func TestTheCheckerDoesNotRepeatOldFramesWithANewSystem(t *testing.T) {
	type Tally struct{ Steps int }
	g := newGame(t, sync.Config{CheckRollback: 3})
	g.run(5)
	g.on(schedule.Fixed, func(*schedule.Context) { ecs.WriteResource[Tally](g.w).Steps++ })
	g.run(2)
	want(t, "the steps that it counted", ecs.ReadResource[Tally](g.w).Get().Steps, 2)
}

func TestFramesThatTheTimelineSkippedStillCountAfterACheck(t *testing.T) {
	g := newGame(t, sync.Config{CheckRollback: 3})
	firsts, timeline := 0, sync.TimelineOf(plumbing.Key{}, g.Frame)
	g.on(schedule.Fixed, func(c *schedule.Context) {
		if !c.Time.Repeated {
			firsts++
		}
	})
	g.run(4)
	timeline.SkipHalted(true)
	g.SetPaused(true)
	g.run(10)
	g.SetPaused(false)
	g.run(4)
	want(t, "the frames", g.time().Frames, 18)
	want(t, "the steps that were new", firsts, 8)
}

func TestAnInexactRestoreOutlivesABackendWhoseInfoPanics(t *testing.T) {
	armed := false
	g := newGame(t, sync.Config{History: 2, Physics: &fusedEngine{box2d.New(), func(method string) {
		if armed && method == "Info" {
			panic("blown")
		}
	}}})
	g.run(2)
	armed = true
	want(t, "errors.Is ErrInexact", errors.Is(g.Restore(1), sync.ErrInexact), true)
}
