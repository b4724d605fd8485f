package sync_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

func TestPhasesRunInOrderWithTheirOwnTime(t *testing.T) {
	g := newGame(t, sync.Config{})
	physics.SettingsOf(g.w).Hz = 50
	var log []string
	for _, phase := range []schedule.Phase{schedule.Mirror, schedule.PostPhysics, schedule.Fixed, schedule.PrePhysics} {
		g.on(phase, func(c *schedule.Context) { log = append(log, fmt.Sprint(phase, c.Time.Delta, c.Time.Elapsed)) })
	}
	g.tick(50 * time.Millisecond)
	want(t, "log", fmt.Sprint(log), "[PrePhysics 0.05 0.05 Fixed 0.02 0 Fixed 0.02 0.02 PostPhysics 0.05 0.05 Mirror 0.05 0.05]")
	want(t, "alpha", g.time().Alpha, 0.5)
}

func TestEveryFrameRateGivesSixtyStepsASecond(t *testing.T) {
	for _, rate := range []time.Duration{20, 30, 60, 144, 240} {
		g := newGame(t, sync.Config{})
		for second := range 100 {
			steps := 0
			for range rate {
				steps += g.tick(time.Second / rate)
			}
			if steps != 60 {
				t.Fatalf("second %d at %d frames a second had %d steps", second, rate, steps)
			}
		}
	}
}

func TestCatchingUpIsCapped(t *testing.T) {
	for _, scale := range []int{1, 4} {
		g := newGame(t, sync.Config{})
		g.must(g.SetTimeScale(float64(scale)))
		want(t, "steps of a 10 s frame", g.tick(10*time.Second), 8)
		want(t, "its Delta is the time simulated", math.Abs(g.time().Delta-8.0/60) < 1e-12, true)
		want(t, "dropped steps", g.recorder.Report().Frame.DroppedSteps, float64(600*scale-8))
		want(t, "steps of the next", g.tick(step), scale)
		want(t, "steps of a negative time", g.tick(-time.Hour), 0)
		want(t, "a NaN scale is refused", g.SetTimeScale(math.NaN()) != nil && g.TimeScale() == float64(scale), true)
	}
}

func TestHaltedFramesTakeNoStepButMirrorEdits(t *testing.T) {
	for name, halt := range map[string]func(*game){
		"paused":    func(g *game) { g.SetPaused(true) },
		"edit mode": func(g *game) { schedule.SetMode(g.w, schedule.Edit) },
		"scale 0":   func(g *game) { g.must(g.SetTimeScale(0)) },
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t, sync.Config{Physics: box2d.New()})
			box := crate(g.w, 0, 0)
			g.run(2)
			halt(g)
			ecs.Write[transform.Transform](g.w).Edit(box).Position = geom.V(3, 4)
			want(t, "steps", g.tick(time.Second), 0)
			want(t, "bodies pushed", g.recorder.Last("physics.push").Sent, 1)
			want(t, "sprites pushed", g.recorder.Last("render.push").Sent, 1)
			want(t, "drawn at", transform.DrawnOf(g.w).Affine(box).Origin, geom.V(3, 4))
		})
	}
}

func TestSingleStepRunsOneStepWhilePaused(t *testing.T) {
	g := newGame(t, sync.Config{})
	g.SetPaused(true)
	g.SingleStep()
	want(t, "steps", g.tick(time.Second), 1)
	want(t, "alpha", g.time().Alpha, 1)
	want(t, "steps of the next frame", g.tick(time.Second), 0)
}

func TestEachPressReachesExactlyOneStep(t *testing.T) {
	const ms = time.Millisecond
	for name, frames := range map[string][]time.Duration{
		"short frames": {5 * ms, 5 * ms, 5 * ms, 5 * ms, 20 * ms},
		"a long frame": {60 * ms, 20 * ms},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGame(t, sync.Config{})
			physics.SettingsOf(g.w).Hz = 50
			keys := ecs.ReadResource[input.State](g.w).Peek()
			var presses [3]int
			for phase := range schedule.PostPhysics + 1 {
				g.on(phase, func(*schedule.Context) {
					if keys.Pressed(input.KeySpace) {
						presses[phase]++
					}
				})
			}
			g.input.Press(input.KeySpace)
			g.input.Release(input.KeySpace)
			for _, elapsed := range frames {
				g.tick(elapsed)
			}
			want(t, "presses in each phase", presses, [3]int{1, 1, 1})
		})
	}
}

func TestFollowingCameraDoesNotJitter(t *testing.T) {
	onEveryEngine(t, func(t *testing.T, create engine) {
		g := newGame(t, sync.Config{Physics: create()})
		physics.SettingsOf(g.w).Gravity = geom.Vec2{}
		runner, camera, drawn := crate(g.w, 0, 0), g.w.Spawn(transform.At(0, 0)), transform.DrawnOf(g.w)
		ecs.Write[physics.Velocity](g.w).Edit(runner).Linear.X = 6
		g.on(schedule.PostPhysics, func(*schedule.Context) {
			ecs.Write[transform.Transform](g.w).Edit(camera).Position = drawn.Affine(runner).Origin.Add(geom.V(2, 0))
		})
		g.tick(step)
		for i := range 100 {
			g.tick(time.Duration(7+16*(i%2)) * time.Millisecond)
			at := drawn.Affine(runner).Origin.X
			if offset := drawn.Affine(camera).Origin.X - at; math.Abs(offset-2) > 1e-9 || math.Abs(at-6*(g.time().Elapsed-1.0/60)) > 1e-4 {
				t.Fatalf("frame %d: the body is drawn at %v, %v from the camera", i, at, offset)
			}
		}
	})
}

func TestTeleportsAndSpawnsAreNotInterpolated(t *testing.T) {
	onEveryEngine(t, func(t *testing.T, create engine) {
		for _, steps := range []int{0, 1} {
			g := newGame(t, sync.Config{Physics: create()})
			physics.SettingsOf(g.w).Gravity = geom.Vec2{}
			body, drawn := crate(g.w, 0, 0), transform.DrawnOf(g.w)
			rider, err := transform.SpawnChild(g.w, body, transform.At(1, 0))
			g.must(err)
			ecs.Write[physics.Velocity](g.w).Edit(body).Linear.Y = 6
			g.run(3)

			ecs.Write[transform.Transform](g.w).Edit(body).Position.X = 100
			spawned := crate(g.w, 50, 0)
			want(t, "steps", g.tick(time.Duration(steps)*step+step/2), steps)
			want(t, "drawn x", [3]float64{drawn.Affine(body).Origin.X, drawn.Affine(rider).Origin.X, drawn.Affine(spawned).Origin.X}, [3]float64{100, 101, 50})
		}
	})
}

func TestWhatAMirrorSpawnsIsDrawnInItsPlace(t *testing.T) {
	g := newGame(t, sync.Config{})
	var spawned ecs.Entity
	g.on(schedule.Mirror, func(*schedule.Context) { spawned = g.w.Spawn(transform.At(50, 0)) })
	g.run(1)
	want(t, "drawn at", transform.DrawnOf(g.w).Affine(spawned).Origin, geom.V(50, 0))
}
