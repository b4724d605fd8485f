package render_test

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/alloctest"
	"github.com/tandem2d/tandem/sync"
)

// chase is a whole frame, in which a camera 10 m high follows a red body that starts at (100, 50).
type chase struct {
	*stage
	frame        *sync.Frame
	hero, camera ecs.Entity
	follows      ecs.Store[render.Follow]
}

func newChase(t *testing.T, follow render.Follow, more ...any) *chase {
	t.Helper()
	w := ecs.NewWorld()
	c := &chase{
		stage:   &stage{World: w, tb: t, width: 160, height: 80, views: render.ViewsOf(w), transforms: ecs.Component[transform.Transform](w)},
		follows: ecs.Component[render.Follow](w),
	}
	w.SetErrorHandler(func(err error) { c.reported = append(c.reported, err) })
	t.Cleanup(func() { c.wantReports() })
	physics.SettingsOf(w).Gravity = geom.Vec2{}
	c.hero = w.Spawn(ecs.Name("hero"), transform.At(100, 50), physics.Dynamic(), physics.Solid(unitBox), render.Fill(unitBox, red))
	follow.Target = c.hero
	c.camera = w.Spawn(append([]any{ecs.Name("camera"), render.Camera{Height: 10, Background: black}, follow}, more...)...)
	var err error
	c.frame, err = sync.New(w, sync.Config{Physics: box2d.New(), Render: soft.New(), Workers: 1})
	c.check(err)
	c.bridge.Bridge = c.frame.Render()
	return c
}

func (c *chase) check(err error) {
	if err != nil {
		c.tb.Helper()
		c.tb.Fatal(err)
	}
}

func (c *chase) run(frames, hz int) {
	for range frames {
		c.check(c.frame.Tick(time.Second/time.Duration(hz), nil, image.Pt(c.width, c.height)))
	}
}

func (c *chase) walk(x, y float64) {
	ecs.Write[physics.Velocity](c.World).Edit(c.hero).Linear = geom.V(x, y)
}

func (c *chase) teleport(x, y float64) { c.transforms.Edit(c.hero).Position = geom.V(x, y) }

func (c *chase) view() render.View {
	view, _ := c.views.Of(c.camera)
	return view
}

func (c *chase) drawnHero() geom.Vec2 { return transform.DrawnOf(c.World).Affine(c.hero).Origin }

func wantWithin(tb testing.TB, what string, got, want geom.Vec2, tolerance float64) {
	tb.Helper()
	if !(got.Sub(want).Len() <= tolerance) {
		tb.Errorf("%s: %v, want %v", what, got, want)
	}
}

func (c *chase) wantAt(x, y float64) {
	c.tb.Helper()
	wantWithin(c.tb, "the view's place", c.view().Pose.Position, geom.V(x, y), 1e-9)
}

func TestAFollowingCameraSnapsAtTheStartAndWhenAsked(t *testing.T) {
	c := newChase(t, render.Follow{Offset: geom.V(1, 2), DeadZone: geom.V(4, 4), Smoothing: 1})
	c.run(1, 60)
	c.wantAt(101, 52)

	respawn := schedule.Serial("respawn", schedule.PostPhysics, func(*ecs.World, *schedule.Context) {
		c.teleport(-30, 0)
		c.follows.Edit(c.camera).Snap()
	})
	c.check(c.frame.Systems().Add(respawn))
	c.frame.SetPaused(true)
	c.run(1, 60)
	c.wantAt(-29, 2)
}

func TestTheCameraMovesOnlyWhenItsTargetLeavesTheDeadZone(t *testing.T) {
	c := newChase(t, render.Follow{DeadZone: geom.V(4, 2)})
	c.run(1, 60)
	for _, step := range [][4]float64{{101.9, 49.1, 100, 50}, {105, 50, 103, 50}, {102, 47, 103, 48}} {
		c.teleport(step[0], step[1])
		c.run(1, 60)
		c.wantAt(step[2], step[3])
	}
}

func TestSmoothingIsTheSameAtAnyFrameRate(t *testing.T) {
	for _, hz := range []int{30, 60, 144} {
		c := newChase(t, render.Follow{Smoothing: 0.25})
		c.check(c.frame.Tick(time.Second/60, nil, image.Pt(1, 1)))
		c.walk(8, -2)
		c.run(1, 60) // bodies are drawn a step behind
		for half := 1.0; half <= 3; half++ {
			c.run(hz/2, hz)
			lag := geom.V(8, -2).Mul(0.25 * (1 - math.Exp(-half/2/0.25)))
			wantWithin(t, fmt.Sprint("the lag at ", hz, " Hz"), c.drawnHero().Sub(c.view().Pose.Position), lag, 1e-5)
		}
	}
}

func TestAFollowedBodyDoesNotJitterBetweenSteps(t *testing.T) {
	for _, smoothing := range []float64{0, 0.02} {
		c := newChase(t, render.Follow{Smoothing: smoothing, DeadZone: geom.V(1, 1)})
		c.walk(7, 0)
		c.run(144, 144)
		for i := range 50 {
			c.run(1, 100+7*i)
			wantWithin(t, "the hero in the view", c.drawnHero().Sub(c.view().Pose.Position), geom.V(0.5+7*smoothing, 0), 1e-4)
		}
	}
}

func TestTheViewStaysInsideItsBounds(t *testing.T) {
	bounds := geom.Rect{Min: geom.V(80.03, 40.03), Max: geom.V(130.03, 70.03)}
	for _, more := range [][]any{nil, {render.PixelPerfect{Width: 81, Height: 45, PixelsPerMeter: 4}}, {transform.At(0, 0).Turned(0.3)}} {
		c := newChase(t, render.Follow{Smoothing: 0.02, Bounds: bounds}, more...)
		for _, corner := range []geom.Vec2{{X: -500, Y: -500}, {X: 500, Y: 500}} {
			c.teleport(corner.X, corner.Y)
			for _, size := range []image.Point{{160, 80}, {60, 200}, {200, 60}} {
				c.check(c.frame.Simulate(time.Second/8, nil)) // which knows only the last picture's size
				c.check(c.frame.Draw(size))
				view := c.view()
				seen := geom.RectAround(geom.Vec2{}, view.Size()).Transform(view.Pose.Affine())
				if inside := bounds.Grow(1e-9); !inside.Contains(seen.Min) || !inside.Contains(seen.Max) {
					t.Errorf("at %v the view is %v", size, seen)
				}
			}
			c.run(30, 60)
			view := c.view()
			seen := geom.RectAround(geom.Vec2{}, view.Size()).Transform(view.Pose.Affine())
			if gap := min(seen.Min.Sub(bounds.Min).Len(), seen.Max.Sub(bounds.Max).Len()); gap > 0.25*math.Sqrt2 {
				t.Errorf("the view stops %v m short of the corner", gap)
			}
			wantWithin(t, "the Transform", c.transforms.MustGet(c.camera).Position, view.Pose.Position, 1e-9)
		}
	}
}

func TestALevelSmallerThanTheViewIsCentredAndASideMayBeOpen(t *testing.T) {
	c := newChase(t, render.Follow{Bounds: geom.Rect{Min: geom.V(0, 48), Max: geom.V(12, math.Inf(1))}})
	c.run(1, 60)
	c.wantAt(6, 53)
	c.teleport(0, 900)
	c.run(1, 60)
	c.wantAt(6, 900)
}

func TestACameraOutlivesItsTargetAndGlidesToTheNext(t *testing.T) {
	c := newChase(t, render.Follow{Smoothing: 0.5})
	c.run(1, 60)
	c.Destroy(c.hero)
	c.run(5, 60)
	c.wantAt(100, 50)
	c.transforms.Edit(c.camera).Position.X = 90
	c.run(1, 60)
	c.wantAt(90, 50)

	c.follows.Edit(c.camera).Target = c.Spawn(transform.At(0, 50))
	if c.run(1, 60); c.view().Pose.Position.X < 85 || c.view().Pose.Position.X >= 90 {
		t.Errorf("the camera went to %v", c.view().Pose.Position)
	}
}

func TestAFollowingCameraMayHaveAParent(t *testing.T) {
	c := newChase(t, render.Follow{})
	between := c.Spawn()
	c.check(c.SetParent(between, c.Spawn(transform.At(5, 5).Turned(1).Scaled(2, 2))))
	c.check(c.SetParent(c.camera, between))
	c.run(2, 60)
	c.wantAt(100, 50)
}

func TestAFollowingCameraCarriesOnInALoadedGame(t *testing.T) {
	c, loaded := newChase(t, render.Follow{Smoothing: 0.5, DeadZone: geom.V(2, 2)}), newChase(t, render.Follow{})
	c.run(1, 60)
	c.teleport(120, 50)
	c.run(10, 60)
	var file bytes.Buffer
	c.check(sync.NewRegistry().Save(c.World, &file, "save.json"))
	loaded.Destroy(loaded.hero)
	loaded.Destroy(loaded.camera)
	_, err := sync.NewRegistry().Load(loaded.World, fstest.MapFS{"save.json": {Data: file.Bytes()}}, "save.json")
	c.check(err)
	loaded.hero, loaded.camera = loaded.Find("hero"), loaded.Find("camera")
	for _, each := range []*chase{c, loaded} {
		each.walk(3, 0)
		each.run(10, 60)
	}
	loaded.wantAt(c.view().Pose.Position.X, 50)
}

func TestABadFollowIsReportedOnceAndLeavesTheCameraAlone(t *testing.T) {
	for text, spoil := range map[string]func(*chase, *render.Follow){
		`"camera": Follow.Smoothing is -1`: func(_ *chase, f *render.Follow) { f.Smoothing = -1 },
		"Follow.Offset":                    func(_ *chase, f *render.Follow) { f.Offset.X = math.NaN() },
		"Follow.DeadZone":                  func(_ *chase, f *render.Follow) { f.DeadZone.Y = -1 },
		"Follow.Bounds":                    func(_ *chase, f *render.Follow) { f.Bounds.Min.Y = 1 },
		"with a Transform":                 func(c *chase, f *render.Follow) { f.Target = c.Spawn() },
		"be another entity":                func(c *chase, f *render.Follow) { f.Target = c.camera },
	} {
		c := newChase(t, render.Follow{})
		spoil(c, c.follows.Edit(c.camera))
		c.run(3, 60)
		c.wantReports(text)
		c.wantAt(0, 0)
		c.follows.Set(c.camera, render.Follow{Target: c.hero})
		c.run(1, 60)
		c.wantAt(100, 50)
	}
}

func TestACameraThatHasArrivedWritesNothingAndFollowingAllocatesNothing(t *testing.T) {
	for _, more := range [][]any{nil, {render.PixelPerfect{Width: 40, Height: 20}}} {
		c := newChase(t, render.Follow{Smoothing: 0.05}, more...)
		c.walk(3, 1)
		wantCount(t, "allocations", alloctest.Count(func() { c.run(30, 60) }), 0)
		c.walk(0, 0)
		c.run(90, 60)
		q := ecs.NewQuery(c.World)
		changes, written := q.Changes(ecs.Read[render.Follow](q), ecs.Read[transform.Transform](q)), 0
		for range 2 {
			for change := range changes.Drain() {
				if change == ecs.Changed {
					written++
				}
			}
			c.run(1, 60)
		}
		wantCount(t, "writes", written, 0)
	}
}
