package sync_test

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	renderdriver "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync"
)

type engine func() physicsdriver.Backend

func newBox2D() physicsdriver.Backend { return box2d.New() }

// bare is a backend without any optional feature.
type bare struct{ closable }

func (*bare) Info() physicsdriver.Info { return physicsdriver.Info{Name: "bare"} }

func TestPyramidStandsThroughSwaps(t *testing.T) { swapUnderPyramid(t, newBox2D, newBox2D) }

func swapUnderPyramid(t *testing.T, engines ...engine) {
	const boxes, rows = 105, 14
	for _, neverSleep := range []bool{false, true} {
		g := newGame(t, sync.Config{Physics: engines[0]()}).build(scenes.Pyramid(), boxes, 0)
		physics.SettingsOf(g.w).NeverSleep = neverSleep
		q := ecs.NewQuery(g.w)
		ecs.With[physics.Body](q)
		places, start := ecs.Read[transform.Transform](q), map[ecs.Entity]geom.Vec2{}
		for e := range q.Entities() {
			start[e] = places.MustGet(e).Position
		}
		g.run(60)
		events := ecs.NewInbox[contact.Event](g.w)
		for round := 1; round < 10; round++ {
			g.must(g.SetPhysics(engines[round%len(engines)]()))
			for range 60 {
				g.run(1)
				for _, event := range events.Read() {
					// Neighbours in a row may drift together or apart, but each box keeps its footing.
					if math.Abs(start[event.Collider].Y-start[event.Other].Y) > 0.4 {
						t.Fatalf("in round %d a contact that bears weight has %v: %v", round, event.Kind, event.Pair)
					}
				}
			}
		}
		for e, from := range start {
			if at := places.MustGet(e); math.Abs(at.Position.X-from.X) > 0.15 || math.Abs(at.Position.Y-from.Y) > 0.02*rows || math.Abs(at.Rotation) > 0.05 {
				t.Fatalf("the box that started at %v is at %v", from, at)
			}
		}
	}
}

func TestScenesRunThroughSwaps(t *testing.T) { swapUnderScenes(t, newBox2D, newBox2D) }

// swapUnderScenes starts every scene on each engine, and moves it to the other.
func swapUnderScenes(t *testing.T, first, second engine) {
	for _, scene := range scenes.All() {
		for _, pair := range [][2]engine{{first, second}, {second, first}} {
			from, to := pair[0](), pair[1]()
			t.Run(fmt.Sprintf("%s from %s", scene.Name, from.Info().Name), func(t *testing.T) {
				g, n := newGame(t, sync.Config{Physics: from}), min(scene.Defaults.N, 55)
				namesALack := func(err error) {
					if t.Log(err); !strings.Contains(err.Error(), " backend lacks") {
						t.Fail()
					}
				}
				g.w.SetErrorHandler(namesALack)
				g.build(scene, n, min(scene.Defaults.Moving, n/2)).run(90)
				if err := g.SetPhysics(to); err != nil {
					namesALack(err)
				}
				g.run(90)
				var held physicsdriver.Snapshot
				g.must(g.Physics().Backend().Inspect(&held))
				lowest := -10.0
				if scene.Name == "horde" { // its map hangs from the origin
					lowest = -82
				}
				for _, body := range held.Bodies {
					if body.Pose.Position.Y < lowest {
						t.Errorf("body %d has fallen out of the scene, to %v", body.ID, body.Pose.Position)
					}
				}
			})
		}
	}
}

func TestSwapFromAHandlerWaitsForTheNextFrame(t *testing.T) {
	old, next := box2d.New(), box2d.New()
	g := newGame(t, sync.Config{Physics: old, Render: soft.New()})
	g.w.Spawn(transform.At(0, -0.5), physics.Solid(geom.Box(10, 1)))
	landings := 0
	ecs.SubscribeTo(g.w, crate(g.w, 0, 0.5), func(contact.Begin) {
		landings++
		g.must(g.SetPhysics(next))
		g.must(g.SetRender(nil))
	})
	g.tick(4 * step)
	want(t, "the old backend finished the frame", g.Physics().Backend() == old, true)
	picture, err := g.Render().Picture()
	g.must(err)
	want(t, "the size of that frame's picture", picture.Bounds().Size(), g.size)
	g.run(30)
	want(t, "the new backend runs", g.Physics().Backend() == next, true)
	want(t, "the renderer", g.Render().Backend().Info().Name, renderdriver.Null{}.Info().Name)
	want(t, "landings", landings, 1)
}

func TestASwapThatAnUndoneFrameAskedForHappensOnlyIfItsRepeatAsksToo(t *testing.T) {
	for _, again := range []bool{false, true} {
		old, next, asking := box2d.New(), &closable{}, true
		g := newGame(t, sync.Config{Physics: old, History: 4})
		g.on(schedule.Fixed, func(c *schedule.Context) {
			if asking && c.Time.Steps == 2 {
				g.must(g.SetPhysics(next))
			}
		})
		g.run(3)
		g.must(g.Restore(1))
		asking = again
		g.run(2)
		want(t, "the old backend repeated the frames", g.Physics().Backend() == old, true)
		g.must(g.Restore(3)) // which undoes no frame
		g.run(1)
		want(t, "the new backend runs", g.Physics().Backend() == next, again)
		want(t, "its closings so far", next.closed, 0)
		g.must(g.Close())
		want(t, "its closings", next.closed, 1)
	}
}

func TestOfTheBackendsThatSystemsAskForOneStaysOpen(t *testing.T) {
	backends := []*closable{{}, {}, {}, {}}
	g := newGame(t, sync.Config{Physics: backends[0], Workers: 4})
	for i, backend := range backends {
		g.must(g.Systems().Add(schedule.System{Name: fmt.Sprint("swap ", i), Phase: schedule.Fixed, Setup: func(*schedule.Setup) schedule.Run {
			return func(*schedule.Context) { want(t, "the error", g.SetPhysics(backend), nil) }
		}}))
	}
	g.tick(3 * step)
	g.tick(0)
	for _, backend := range backends {
		want(t, "closed once, or in use", backend.closed == 1, g.Physics().Backend() != backend)
	}
}

func TestRefusedBackendIsClosedAndExplained(t *testing.T) {
	old, direct, deferred := box2d.New(), &bare{}, &bare{}
	g := newGame(t, sync.Config{Physics: old})
	g.w.Spawn(ecs.Name("shot"), physics.Body{Bullet: true})
	errs := []error{g.SetPhysics(direct)}
	g.on(schedule.Fixed, func(*schedule.Context) { g.must(g.SetPhysics(deferred)) })
	g.run(1)
	for _, err := range append(errs, g.Tick(0, nil, image.Pt(8, 8))) {
		if !strings.Contains(fmt.Sprint(err), `"shot" needs bullets, which the bare backend lacks`) {
			t.Errorf("the error is %v", err)
		}
	}
	want(t, "closings", [2]int{direct.closed, deferred.closed}, [2]int{1, 1})
	g.must(g.SetPhysics(old))
	g.tick(0)
	want(t, "the old backend runs", g.Physics().Backend() == old, true)
}

func TestCloseAlsoClosesTheBackendsThatCameTooLate(t *testing.T) {
	g, waiting, late := newGame(t, sync.Config{}), &closable{}, &closable{}
	g.on(schedule.PostPhysics, func(*schedule.Context) { g.must(g.SetPhysics(waiting)) })
	g.run(1)
	g.must(g.Close())
	want(t, "the error", fmt.Sprint(g.SetPhysics(late)), "the frame is closed")
	want(t, "closings", [2]int{waiting.closed, late.closed}, [2]int{1, 1})
}

func TestSwapBetweenStepsLeavesThePictureAlone(t *testing.T) {
	g := newGame(t, sync.Config{Physics: box2d.New(), Render: soft.New()}).build(scenes.Showcase(), 20, 0)
	g.run(30)
	g.tick(step / 2)
	picture := func() []uint8 {
		g.tick(0)
		picture, err := g.Render().Picture()
		g.must(err)
		return slices.Clone(picture.Pix)
	}
	before := picture()
	g.must(g.SetPhysics(box2d.New()))
	g.must(g.SetRender(soft.New()))
	want(t, "the same picture", slices.Equal(picture(), before), true)
}
