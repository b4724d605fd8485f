package sync_test

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// Every frame rate here runs 600 steps, while parallel systems push the boxes about.
func TestDroppedBoxesEndAlikeHoweverTheyAreRun(t *testing.T) {
	onEveryEngine(t, func(t *testing.T, create engine) {
		drop := func(config sync.Config, named bool, stepsPerFrame int) string {
			config.Physics = create()
			g := newGame(t, config)
			g.w.Spawn(physics.Solid(geom.Box(200, 1)))
			for i := range 100 {
				e := crate(g.w, float64(i%20)*2-20+0.1*float64(i/20), 2+1.5*float64(i/20))
				ecs.Write[transform.Transform](g.w).Edit(e).Rotation = float64(i)
				if named && i%3 == 0 {
					ecs.Component[ecs.Name](g.w).Add(e, "third")
				}
			}
			for _, strength := range []float64{0.1, -0.07} {
				g.must(g.Systems().Add(wind(strength)))
			}
			for g.time().Steps < 600 {
				g.tick(time.Duration(stepsPerFrame) * time.Second / 60)
			}
			want(t, "steps", g.time().Steps, 600)
			return g.state()
		}
		plain := drop(sync.Config{Workers: 1}, false, 1)
		for name, state := range map[string]string{
			"eight workers":                   drop(sync.Config{Workers: 8}, false, 1),
			"full mode, three steps a frame":  drop(sync.Config{Workers: 1, Full: true}, false, 3),
			"other archetypes, eight workers": drop(sync.Config{Workers: 8}, true, 1),
		} {
			want(t, "the same bits with "+name, state == plain, true)
		}
	})
}

// wind pushes every body in proportion to its height for the first three seconds,
// from all the workers.
func wind(strength float64) schedule.System {
	return schedule.System{Name: fmt.Sprint("wind ", strength), Phase: schedule.Fixed, Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		ecs.With[physics.Body](q)
		locals, forces := ecs.Read[transform.Transform](q), physics.ForcesOf(s)
		blow := func(batch ecs.Batch, commands *ecs.Commands) {
			for i, e := range batch.Entities() {
				forces.Via(commands).Force(e, geom.V(strength*locals.Of(batch)[i].Position.Y, 0))
			}
		}
		return func(c *schedule.Context) {
			if c.Time.Steps < 180 {
				c.Spread(q, blow)
			}
		}
	}}
}

func TestPlatformMovedOnceAFrameCarriesItsCargo(t *testing.T) {
	onEveryEngine(t, func(t *testing.T, create engine) {
		g := newGame(t, sync.Config{Physics: create()})
		platform := g.w.Spawn(physics.Kinematic(), physics.Collider{Shape: geom.Box(20, 1), Friction: 1})
		cargo := g.w.Spawn(transform.At(0, 1.015), physics.Dynamic(), physics.Collider{Shape: geom.Box(1, 1), Friction: 1})
		g.run(1)
		locals, velocities := ecs.Write[transform.Transform](g.w), ecs.Read[physics.Velocity](g.w)
		g.on(schedule.PrePhysics, func(*schedule.Context) { locals.Edit(platform).Position.X += 0.1 })
		for range 30 {
			want(t, "steps", g.tick(time.Second/30), 2)
		}
		want(t, "the cargo's speed", math.Round(10*velocities.MustGet(cargo).Linear.X)/10, 3)
		g.Systems().Remove("test PrePhysics")
		g.run(30)
		want(t, "the platform's x", float32(transform.DrawnOf(g.w).Affine(platform).Origin.X), 3)
		want(t, "its velocity", velocities.MustGet(platform), physics.Velocity{})
	})
}

func TestEditInTheLastPhaseWaitsForAStepAndIsSentOnce(t *testing.T) {
	onEveryEngine(t, func(t *testing.T, create engine) {
		g := newGame(t, sync.Config{Physics: create()})
		box := crate(g.w, 0, 0)
		g.on(schedule.Mirror, func(c *schedule.Context) {
			if c.Time.Frames == 0 {
				ecs.Write[physics.Collider](g.w).Edit(box).Friction = 0.1
			}
		})
		g.run(1)
		var sent [5]int
		for i, elapsed := range []time.Duration{0, 0, 0, step, step} {
			g.tick(elapsed)
			sent[i] = g.recorder.Last("physics.apply").Sent
		}
		want(t, "records sent in each frame", sent, [5]int{0, 0, 0, 1, 0})
	})
}

func TestSuccessorsInheritNothingFromADestroyedBody(t *testing.T) {
	onEveryEngine(t, func(t *testing.T, create engine) {
		g := newGame(t, sync.Config{Physics: create(), Render: soft.New()})
		g.size = image.Pt(64, 36)
		g.w.Spawn(transform.At(0, 0), render.Camera{Height: 10})
		g.w.Spawn(transform.At(0, -0.5), physics.Collider{Shape: geom.Box(40, 1)})
		g.run(1)
		empty := slices.Clone(g.picture())
		slider := crate(g.w, 0, 0.5)
		ecs.Write[physics.Velocity](g.w).Edit(slider).Linear.X = 6
		g.run(5)
		want(t, "the slider is in the picture", bytes.Equal(g.picture(), empty), false)

		var ended []ecs.Entity
		ecs.Subscribe(g.w, func(_ ecs.Entity, event contact.Event) { ended = append(ended, event.Other) })
		g.w.Destroy(slider)
		g.w.Destroy(slider)
		unseen, faraway := g.w.Spawn(transform.At(0, 3), physics.Static()), crate(g.w, 500, 0)
		for _, elapsed := range []time.Duration{step / 2, step} {
			g.tick(elapsed)
			drawn := transform.DrawnOf(g.w)
			want(t, "the picture is empty", bytes.Equal(g.picture(), empty), true)
			want(t, "where the static successor is drawn", drawn.Affine(unseen).Origin, geom.V(0, 3))
			want(t, "the x at which the dynamic one is drawn", drawn.Affine(faraway).Origin.X, 500)
		}
		want(t, "who the floor lost", fmt.Sprint(ended), fmt.Sprint([]ecs.Entity{slider}))
	})
}

func TestForceFromFixedIgnoresFrameRateAndPauses(t *testing.T) {
	onEveryEngine(t, func(t *testing.T, create engine) {
		for _, rate := range []time.Duration{30, 60, 240} {
			g := newGame(t, sync.Config{Physics: create()})
			box, forces := crate(g.w, 0, 0), physics.ForcesOf(g.w)
			g.on(schedule.Fixed, func(*schedule.Context) { forces.Force(box, geom.V(6, 0)) })
			for frame := range rate + 100 {
				g.SetPaused(frame >= 10 && frame < 110)
				g.tick(time.Second / rate)
			}
			want(t, fmt.Sprint("the speed at ", int(rate), " frames a second"), float32(ecs.Read[physics.Velocity](g.w).MustGet(box).Linear.X), 6)
		}
	})
}
