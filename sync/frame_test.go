package sync_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

func crate(w *ecs.World, x, y float64) ecs.Entity {
	box := geom.Box(1, 1)
	return w.Spawn(transform.At(x, y), physics.Dynamic(), physics.Solid(box), render.Fill(box, render.Hex(0xd9913b)))
}

func TestWorldAtRestCostsNothing(t *testing.T) {
	g := newGame(t, sync.Config{Physics: box2d.New(), Render: soft.New()}).build(scenes.Pyramid(), 28, 0)
	g.size = image.Pt(64, 36)
	g.run(2)
	want(t, "bodies written back while awake", g.recorder.Last("physics.writeback").Visited, 28)
	want(t, "records echoed to physics", g.recorder.Last("physics.push").Sent, 0)
	g.run(200)
	for _, pass := range []string{
		"transform.propagate", "physics.push", "physics.apply", "physics.writeback", "physics.events", "render.push", "render.upload",
	} {
		want(t, pass, g.recorder.Last(pass), profile.Counts{})
	}
}

func TestMovingTenOfAHundredThousandSendsTen(t *testing.T) {
	g := newGame(t, sync.Config{}).build(scenes.Field(), 100_000, 10)
	g.run(3)
	want(t, "rows propagated, with four cameras", g.recorder.Last("transform.propagate").Visited, 14)
	want(t, "rows visited", g.recorder.Last("render.push").Visited, 10)
	want(t, "records pushed", g.recorder.Last("render.push").Sent, 10)
	want(t, "records uploaded", g.recorder.Last("render.upload").Sent, 10)

	g.SetFull(true)
	g.run(2)
	want(t, "rows visited in full mode", g.recorder.Last("render.push").Visited >= 100_000, true)
	want(t, "records uploaded in full mode", g.recorder.Last("render.upload").Sent, 10)
}

// state returns every transform and velocity to the bit, in creation order.
func (g *game) state() string {
	var text strings.Builder
	for _, e := range slices.SortedFunc(ecs.NewQuery(g.w).Entities(), ecs.Entity.Compare) {
		local, _ := ecs.Read[transform.Transform](g.w).Get(e)
		placed, _ := ecs.Read[transform.World](g.w).Get(e)
		velocity, _ := ecs.Read[physics.Velocity](g.w).Get(e)
		fmt.Fprintf(&text, "%v %x %x %x\n", e, local, placed.Affine, velocity)
	}
	return text.String()
}

func (g *game) picture() []byte {
	picture, err := g.Render().Picture()
	g.must(err)
	return picture.Pix
}

func TestDirtyAndFullEndBitIdentical(t *testing.T) {
	for _, scene := range scenes.All() {
		t.Run(scene.Name, func(t *testing.T) {
			var games [3]*game // dirty, full, and one that keeps switching
			for i := range games {
				n := min(scene.Defaults.N, 60)
				games[i] = newGame(t, sync.Config{Physics: box2d.New(), Render: soft.New(), Full: i == 1, Workers: 1 + 3*i})
				games[i].build(scene, n, min(scene.Defaults.Moving, n/4))
			}
			for frame := range 160 {
				games[2].SetFull(frame/7%2 == 0)
				drawn := frame%40 == 39
				for _, g := range games {
					if g.size = image.Pt(16, 9); drawn {
						g.size = image.Pt(320, 180)
					}
					g.tick(time.Duration(7+frame*5%31) * time.Millisecond)
				}
				for _, g := range games[1:] {
					if drawn && (g.state() != games[0].state() || !bytes.Equal(g.picture(), games[0].picture())) {
						t.Fatalf("frame %d differs from dirty mode's", frame)
					}
				}
			}
		})
	}
}

func TestBuiltInPassesMarkAllThatTheyWrite(t *testing.T) {
	for _, full := range []bool{false, true} {
		g := newGame(t, sync.Config{Physics: box2d.New(), Audit: true, Full: full}).build(scenes.Showcase(), 30, 0)
		g.run(30)
		ecs.Read[transform.Transform](g.w).Peek(crate(g.w, 0, 0)).Rotation = 1 // new, and so marked anyway
		g.run(1)
		g.on(schedule.PostPhysics, func(*schedule.Context) {
			q := ecs.NewQuery(g.w)
			sprites := ecs.Read[render.Sprite](q)
			for batch := range q.Batches() {
				sprites.Of(batch)[0].Order++
			}
		})
		if err := g.Tick(step, nil, g.size); err == nil || !strings.Contains(err.Error(), "Sprite.Order") {
			t.Errorf("Tick = %v, want the unmarked write", err)
		}
	}
}

func TestAuditWarnsOfAFadeToZero(t *testing.T) {
	for audit, wanted := range map[bool]string{
		false: "[]",
		true:  `[entity 1 "lamp": Light.Radius was set to 0, which means 10 m; stop just short of 0, or disable the component]`,
	} {
		g := newGame(t, sync.Config{Audit: audit})
		var warnings []error
		g.w.SetErrorHandler(func(err error) { warnings = append(warnings, err) })
		lamp := g.w.Spawn(ecs.Name("lamp"), render.Light{Radius: 1})
		g.on(schedule.PostPhysics, func(*schedule.Context) { ecs.Write[render.Light](g.w).Edit(lamp).Radius = 0 })
		g.run(1)
		want(t, "warnings", fmt.Sprint(warnings), wanted)
	}
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	for _, full := range []bool{false, true} {
		g := newGame(t, sync.Config{Full: full}).build(scenes.Field(), 5000, 100)
		crate(g.w, 0, 0)
		g.w.SetErrorHandler(func(error) {}) // the warning that there is no physics backend
		g.run(100)
		want(t, "allocations", testing.AllocsPerRun(50, func() { g.tick(step) }), 0)
	}
}

func TestFrameGoesOnAfterASystemPanics(t *testing.T) {
	g := newGame(t, sync.Config{Physics: box2d.New()})
	box := crate(g.w, 0, 0)
	g.on(schedule.Fixed, func(*schedule.Context) { panic("oops") })
	var caught *ecs.PanicError
	if err := g.Tick(step, nil, g.size); !errors.As(err, &caught) || caught.In != `system "test Fixed"` {
		t.Fatalf("Tick = %v, want the system's panic", err)
	}
	want(t, "the box fell", ecs.Read[transform.Transform](g.w).MustGet(box).Position.Y < 0, true)
	g.Systems().Remove("test Fixed")
	g.run(1)
}

func TestWorldHasOneFrameAtATime(t *testing.T) {
	g := newGame(t, sync.Config{Physics: box2d.New()})
	box := crate(g.w, 0, 0)
	g.run(30)
	if _, err := sync.New(g.w, sync.Config{}); err == nil {
		t.Fatal("a second frame was made")
	}
	g.must(g.Close())
	var err error
	g.Frame, err = sync.New(g.w, sync.Config{Physics: box2d.New()})
	g.must(err)
	g.run(30)
	want(t, "speed after a second of falling", float32(ecs.Read[physics.Velocity](g.w).MustGet(box).Linear.Y), -10)
}

func TestBodiesWithoutABackendAreReportedOnce(t *testing.T) {
	g := newGame(t, sync.Config{})
	var reported []error
	g.w.SetErrorHandler(func(err error) { reported = append(reported, err) })
	g.run(1)
	crate(g.w, 0, 0)
	g.run(3)
	if len(reported) != 1 || !strings.Contains(reported[0].Error(), "Config.Physics") {
		t.Errorf("reported %v", reported)
	}
}

func TestProfileHasEveryPassAndSystem(t *testing.T) {
	g := newGame(t, sync.Config{})
	g.on(schedule.Fixed, func(c *schedule.Context) { c.Count(1, 0, 0) })
	g.tick(3 * step)
	var rows []string
	for _, pass := range g.recorder.Report().Passes {
		rows = append(rows, pass.Name+":"+string(pass.Kind))
	}
	want(t, "rows", strings.Join(rows, " "), "transform.propagate:bridge physics.push:bridge physics.apply:backend physics.step:backend "+
		"physics.writeback:bridge physics.events:bridge physics.query:bridge render.push:bridge render.upload:backend render.graph:bridge "+
		"visibility.cull:bridge render.draw:bridge render.submit:backend test Fixed:user other:bridge")
	want(t, "runs of the system", g.recorder.Last("test Fixed").Visited, 3)
}

func TestAnInputFilterChangesACopyAndSurvivesAPanic(t *testing.T) {
	w := ecs.NewWorld()
	var reported []error
	w.SetErrorHandler(func(err error) { reported = append(reported, err) })
	frame, err := sync.New(w, sync.Config{})
	if err != nil {
		t.Fatal(err)
	}
	faulty := frame.OnInput(func(time.Duration, *input.State) { panic("snap") })
	frame.OnInput(func(_ time.Duration, in *input.State) { in.Release(input.KeyA) })
	var in input.State
	in.Press(input.KeyA)
	in.Press(input.KeyB)
	seen := ecs.ReadResource[input.State](w).Peek()
	for _, given := range []*input.State{&in, nil} {
		if err := frame.Simulate(0, given); err != nil || seen.Down(input.KeyA) || !seen.Down(input.KeyB) || seen.Pressed(input.KeyB) != (given != nil) {
			t.Errorf("the game got the wrong keys; error %v", err)
		}
		faulty.Cancel()
	}
	if !in.Down(input.KeyA) || len(reported) != 1 {
		t.Errorf("the caller's input was changed, or the panic was reported as %v", reported)
	}
}
