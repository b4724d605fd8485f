package scenes_test

import (
	"fmt"
	"image"
	"maps"
	"math"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

// rig is a scene on Box2D in which any reported problem fails the test.
type rig struct {
	*sync.Frame
	tb testing.TB
}

func build(tb testing.TB, s scenes.Scene, p scenes.Params, config sync.Config) rig {
	tb.Helper()
	w := ecs.NewWorld()
	w.SetErrorHandler(func(err error) { tb.Error(err) })
	config.Physics = box2d.New()
	frame, err := sync.New(w, config)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = frame.Close() })
	if err := s.Build(frame, p); err != nil {
		tb.Fatal(err)
	}
	return rig{frame, tb}
}

func (r rig) step(frames int) {
	for range frames {
		r.SingleStep()
		if err := r.Tick(0, nil, image.Pt(1280, 720)); err != nil {
			r.tb.Fatal(err)
		}
	}
}

// places returns, by serial number, the positions of the entities whose T passes keep.
func places[T any](r rig, keep func(T) bool) map[uint64]geom.Vec2 {
	q := ecs.NewQuery(r.World())
	values, transforms := ecs.Read[T](q), ecs.Read[transform.Transform](q)
	found := map[uint64]geom.Vec2{}
	for e := range q.Entities() {
		if keep(values.MustGet(e)) {
			found[e.Serial()] = transforms.MustGet(e).Position
		}
	}
	return found
}

func dynamic(b physics.Body) bool { return b.Type == physics.DynamicBody }
func awake(b physics.Body) bool   { return dynamic(b) && !b.Asleep }
func every[T any](T) bool         { return true }

// seen returns how many of the points each camera has in view.
func (r rig) seen(points map[uint64]geom.Vec2) (counts []int) {
	for view := range render.ViewsOf(r.World()).All() {
		area, count := geom.RectAround(view.Pose.Position, view.Size()), 0
		for _, point := range points {
			if area.Contains(point) {
				count++
			}
		}
		counts = append(counts, count)
	}
	return counts
}

func TestEverySceneRunsAtItsSmallestSizes(t *testing.T) {
	for _, s := range scenes.All() {
		for n := range 6 {
			t.Run(fmt.Sprint(s.Name, n), func(t *testing.T) {
				r := build(t, s, scenes.Params{N: n, Moving: n}, sync.Config{Audit: true})
				r.step(30)
				if len(r.seen(nil)) == 0 {
					t.Error("no camera was drawn")
				}
			})
		}
	}
}

func TestScenesDependOnTheirParamsAlone(t *testing.T) {
	for _, s := range []scenes.Scene{
		scenes.Showcase(), scenes.Sleepers(), scenes.Field(),
		scenes.Tumbler(), scenes.Joints(), scenes.Platformer(), scenes.Splitscreen(), scenes.Boids(), scenes.Churn(), scenes.Horde(),
	} {
		t.Run(s.Name, func(t *testing.T) {
			outcome := func(seed uint64, config sync.Config) map[uint64]geom.Vec2 {
				r := build(t, s, scenes.Params{N: min(s.Defaults.N, 40), Moving: 5, Seed: seed}, config)
				r.step(60)
				return places(r, every[transform.Transform])
			}
			first := outcome(1, sync.Config{Workers: 1})
			if !maps.Equal(first, outcome(1, sync.Config{Workers: 4, Full: true})) {
				t.Error("one seed gave two worlds")
			}
			if maps.Equal(first, outcome(2, sync.Config{Workers: 1})) {
				t.Error("two seeds gave one world")
			}
		})
	}
}

func TestParamsOutOfRangeAreRefused(t *testing.T) {
	for _, s := range scenes.All() {
		if err := s.Check(s.Defaults); err != nil {
			t.Error(err)
		}
	}
	field := scenes.Field()
	for _, p := range []scenes.Params{{N: -1}, {N: field.MaxN + 1}, {N: 5, Moving: 6}, {N: 5, Moving: -1}} {
		if field.Build(nil, p) == nil {
			t.Errorf("%+v was accepted", p)
		}
	}
}

func TestPyramidHasExactlyNBoxes(t *testing.T) {
	for _, c := range []struct{ n, base int }{{0, 0}, {1, 1}, {2, 2}, {3, 2}, {4, 3}, {819, 40}, {820, 40}, {821, 41}} {
		boxes, base := places(build(t, scenes.Pyramid(), scenes.Params{N: c.n}, sync.Config{}), dynamic), 0
		for _, at := range boxes {
			if at.Y < 1 {
				base++
			}
		}
		if len(boxes) != c.n || base != c.base {
			t.Errorf("n = %d gave %d boxes on a base of %d, want a base of %d", c.n, len(boxes), base, c.base)
		}
	}
}

func TestPyramidFallsAsleepStandingInBothViews(t *testing.T) {
	for _, n := range []int{55, 47} {
		r := build(t, scenes.Pyramid(), scenes.Params{N: n}, sync.Config{})
		before := places(r, dynamic)
		r.step(240)
		after := places(r, dynamic)
		for id, at := range after {
			if moved := at.Sub(before[id]).Len(); moved > 0.5 {
				t.Errorf("n = %d: the box from %v moved %.2f m", n, before[id], moved)
			}
		}
		if restless, seen := len(places(r, awake)), r.seen(after); restless > 0 || len(seen) != 2 || min(seen[0], seen[1]) != n {
			t.Errorf("n = %d: %d boxes are awake, and the views hold %v", n, restless, seen)
		}
	}
}

func TestOnlyTheMovingSleepersCostAnything(t *testing.T) {
	const n, moving = 1000, 7
	recorder := profile.NewRecorder()
	r := build(t, scenes.Sleepers(), scenes.Params{N: n, Moving: moving}, sync.Config{Profile: recorder})
	start := places(r, dynamic)
	r.step(600)
	if got := len(places(r, awake)); len(start) != n || got != moving {
		t.Errorf("%d of %d boxes are awake, want %d of %d", got, len(start), moving, n)
	}
	if pushed, drawn := recorder.Last("physics.push").Sent, recorder.Last("render.push").Sent; pushed != 0 || drawn != moving {
		t.Errorf("%d records went to physics and %d to the renderer, want 0 and %d", pushed, drawn, moving)
	}
	for id, at := range places(r, dynamic) {
		if offset := at.Sub(start[id]); math.Abs(offset.X) > 0.05 || offset.Y < -0.05 || offset.Y > 1.3 {
			t.Errorf("the box from %v strayed to %v", start[id], at)
		}
	}
	if seen := r.seen(start); len(seen) != 1 || seen[0] < 85 || seen[0] > 115 {
		t.Errorf("the cameras see %v boxes, want one with about 100", seen)
	}
}

func TestFieldMovesDifferentSpritesByTheirWidth(t *testing.T) {
	const n, moving = 200, 150
	r := build(t, scenes.Field(), scenes.Params{N: n, Moving: moving}, sync.Config{})
	everMoved := map[uint64]bool{}
	for range 20 {
		before, moved := places(r, every[render.Sprite]), 0
		r.step(1)
		for id, at := range places(r, every[render.Sprite]) {
			if distance := at.Sub(before[id]).Len(); math.Abs(distance-1) < 1e-9 {
				everMoved[id] = true
				moved++
			} else if distance != 0 {
				t.Fatalf("a sprite 1 m wide moved %v m", distance)
			}
		}
		if moved != moving {
			t.Fatalf("%d sprites moved, want %d", moved, moving)
		}
	}
	if len(everMoved) != n {
		t.Errorf("only %d of %d sprites were ever picked", len(everMoved), n)
	}
}

func TestFieldCamerasPanAndSeeAboutAThousandAtAnySize(t *testing.T) {
	for _, n := range []int{2000, 50_000} {
		r := build(t, scenes.Field(), scenes.Params{N: n, Moving: 10}, sync.Config{})
		before := places(r, every[render.Camera])
		r.step(10)
		for id, at := range places(r, every[render.Camera]) {
			if at == before[id] {
				t.Errorf("n = %d: the camera at %v stands still", n, at)
			}
		}
		seen := r.seen(places(r, every[render.Sprite]))
		for _, count := range seen {
			if len(seen) != 4 || count < 850 || count > 1150 {
				t.Fatalf("n = %d: the cameras see %v sprites, want four with about 1,000", n, seen)
			}
		}
	}
}

func TestFieldFrameAllocatesNothing(t *testing.T) {
	r := build(t, scenes.Field(), scenes.Params{N: 5000, Moving: 100}, sync.Config{Workers: 1})
	r.step(100)
	if allocs := testing.AllocsPerRun(100, func() { r.step(1) }); allocs != 0 {
		t.Errorf("a frame makes %v allocations", allocs)
	}
}

func TestShowcaseReplacesItsPiecesAndKeepsThemInView(t *testing.T) {
	const n = 60
	r := build(t, scenes.Showcase(), scenes.Params{N: n}, sync.Config{})
	r.step(250)
	before, entities := places(r, dynamic), r.World().Len()
	r.step(250)
	after, replaced := places(r, dynamic), 0
	for id := range before {
		if _, alive := after[id]; !alive {
			replaced++
		}
	}
	if len(before) != n || len(after) != n || r.World().Len() != entities || replaced < n/2 {
		t.Errorf("%d pieces, then %d with %d replaced; %d entities, then %d", len(before), len(after), replaced, entities, r.World().Len())
	}
	if seen := r.seen(after); len(seen) != 2 || min(seen[0], seen[1]) != n {
		t.Errorf("the views hold %v of %d pieces", seen, n)
	}
}

func BenchmarkBuildMillionField(b *testing.B) {
	for b.Loop() {
		frame, err := sync.New(ecs.NewWorld(), sync.Config{})
		if err == nil {
			err = scenes.Field().Build(frame, scenes.Params{N: 1_000_000})
		}
		if err != nil {
			b.Fatal(err)
		}
		_ = frame.Close()
	}
}
