package sync_test

import (
	"fmt"
	"image"
	"iter"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/alloctest"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/visibility"
)

func wantEntities(tb testing.TB, what string, got []ecs.Entity, wanted ...ecs.Entity) {
	tb.Helper()
	if !slices.Equal(got, wanted) {
		tb.Errorf("%s = %v, want %v", what, got, wanted)
	}
}

func wantChanges(tb testing.TB, tracker *render.Tracker, entered, left []ecs.Entity) {
	tb.Helper()
	gotEntered, gotLeft := tracker.Changes()
	wantEntities(tb, "entered", gotEntered, entered...)
	wantEntities(tb, "left", gotLeft, left...)
}

func (g *game) prop(x, y float64) ecs.Entity {
	return g.w.Spawn(transform.At(x, y), render.Fill(unitBox, red))
}

// server is a game with no backends and no picture.
func server(t *testing.T) (*game, render.Sight) {
	t.Helper()
	g := newGame(t, sync.Config{Workers: 4})
	g.size = image.Point{}
	return g, render.SightOf(g.w)
}

// aura is a drawable that has bounds and counts how often it is drawn.
type aura struct{ Radius float64 }

type auras struct{ drawn, viewers int }

func (*auras) Mirror(m *render.Mirror, components []aura) {
	for i, a := range components {
		m.Bound(i, geom.Rect{}, a.Radius, 0)
	}
}

func (a *auras) Draw(_ *render.Canvas, seen render.Seen[aura]) {
	for i := range seen.Len() {
		a.drawn, a.viewers = a.drawn+1, a.viewers+seen.Viewers(i).Count()
	}
}

func TestAReplacedViewerLeavesNoBitsBehind(t *testing.T) {
	for name, viewer := range map[string]func(width float64) any{
		"camera": func(width float64) any { return render.Camera{Height: width / 10} },
		"viewer": func(width float64) any { return render.Viewer{Shape: geom.Box(width, 2)} },
	} {
		t.Run(name, func(t *testing.T) {
			inBothModes(t, func(t *testing.T, g filmed) {
				second := g.w.Spawn(transform.At(15, 0), viewer(20))
				props := []ecs.Entity{g.prop(0, 0), g.prop(7, 0), g.prop(20, 0), g.prop(40, 0)}
				bits := func() string {
					g.run(1)
					var words [4]uint64
					for i, e := range props {
						copy(words[i:], g.sight.Bits(nil, e))
					}
					return fmt.Sprintf("%02b", words)
				}
				want(t, "bits", bits(), "[01 11 10 00]")
				wantEntities(t, "viewers", g.sight.ViewersOf(nil, props[1]), g.camera, second)
				g.w.Destroy(second)
				wantEntities(t, "viewers", g.sight.ViewersOf(nil, props[1]), g.camera)
				third := g.w.Spawn(transform.At(40, 0), viewer(10))
				want(t, "bits", bits(), "[01 01 00 10]")
				wantEntities(t, "seen by the new one", g.sight.SeenBy(nil, third), props[3])
				wantEntities(t, "seen by the old one", g.sight.SeenBy(nil, second))
			})
		})
	}
}

func TestLightsAndWaterSeeUnderTheirOwnEntities(t *testing.T) {
	inBothModes(t, func(t *testing.T, g filmed) {
		lamp := g.w.Spawn(transform.At(12, 0), render.Light{Radius: 5})
		unseen := g.w.Spawn(transform.At(18, 0), render.Light{Radius: 5})
		pond := g.w.Spawn(transform.At(-5, -0.25), render.Water{Shape: geom.Box(4, 1.5)})
		caster, bird := g.prop(15, 0), g.prop(-5, 1.8)
		g.run(1)
		wantEntities(t, "the caster's viewers", g.sight.ViewersOf(nil, caster), lamp)
		wantEntities(t, "the bird's viewers", g.sight.ViewersOf(nil, bird), pond)
		wantEntities(t, "seen by a light off screen", g.sight.SeenBy(nil, unseen))
		want(t, "on screen", g.sight.OnScreen(caster) || g.sight.OnScreen(bird), false)
	})
}

func TestAViewerTurnsMirrorsAndScalesWithItsEntity(t *testing.T) {
	g, sight := server(t)
	east, north, west, far := g.prop(7, 0), g.prop(0, 7), g.prop(-7, 0), g.prop(15, 0)
	g.w.Spawn(transform.At(3, 0), render.Sprite{Shape: unitBox, Layers: 2})
	guard := g.w.Spawn(render.Viewer{Shape: geom.Box(8, 2), Offset: geom.V(4, 0), Layers: 1})
	for at, seen := range map[transform.Transform][]ecs.Entity{
		transform.At(0, 0):                     {east},
		transform.At(0, 0).Turned(math.Pi / 2): {north},
		transform.At(0, 0).Turned(math.Pi / 4): nil,
		transform.At(0, 0).Scaled(-1, 1):       {west},
		transform.At(0, 0).Scaled(2, 1):        {east, far},
	} {
		ecs.Component[transform.Transform](g.w).Set(guard, at)
		g.run(1)
		wantEntities(t, fmt.Sprint("seen at ", at), sight.SeenBy(nil, guard), seen...)
	}
	ecs.Component[render.Viewer](g.w).SetEnabled(guard, false)
	g.run(1)
	wantEntities(t, "seen while disabled", sight.SeenBy(nil, guard))
}

func TestAViewerDrawsNothingAndSeesEveryDrawable(t *testing.T) {
	inBothModes(t, func(t *testing.T, g filmed) {
		painter := &auras{}
		render.AddDrawable(g.Render(), painter)
		guard := g.w.Spawn(transform.At(30, 0), render.Viewer{Shape: geom.Circle(24)})
		ghost := g.w.Spawn(transform.At(40, 0), aura{1})
		both := g.w.Spawn(transform.At(8, 0), aura{1}, render.Fill(unitBox, red))
		edge := g.w.Spawn(transform.At(0, 0), aura{7}, render.Fill(unitBox, green)) // only its aura reaches
		g.run(1)
		wantEntities(t, "seen", g.sight.SeenBy(nil, guard), ghost, both, edge)
		wantEntities(t, "viewers", g.sight.ViewersOf(nil, edge), g.camera, guard)
		want(t, "bits", g.sight.Bits(nil, edge)[0], 0b11)
		want(t, "on screen", g.sight.OnScreen(ghost), false)
		want(t, "auras drawn, and for how many viewers", *painter, auras{2, 2})
		want(t, "indices listed", g.recorder.Last("render.draw").Sent, 2)
		g.wantDrawn(red, 8, 1)
	})
}

func TestHundredsOfViewersAgreeWithPlainDistances(t *testing.T) {
	g, sight := server(t)
	random, transforms := rand.New(rand.NewPCG(1, 2)), ecs.Component[transform.Transform](g.w)
	anywhere := func() transform.Transform { return transform.At(float64(random.IntN(60)), float64(random.IntN(60))) }
	const radius = 6.1
	var clients, props []ecs.Entity
	var trackers []*render.Tracker
	for i := range 150 {
		clients, props = append(clients, g.w.Spawn(anywhere(), render.Viewer{Shape: geom.Circle(radius)})), append(props, g.prop(0, 0))
		trackers = append(trackers, sight.Track(clients[i]))
	}
	known := make([][]ecs.Entity, len(clients))
	for range 10 {
		g.w.Destroy(props[0])
		props = append(props[1:], g.prop(0, 0))
		for range 40 {
			transforms.Set(props[random.IntN(len(props))], anywhere())
		}
		g.run(1)
		for i, client := range clients {
			center, near := transforms.MustGet(client).Position, []ecs.Entity(nil)
			for _, e := range props {
				d := transforms.MustGet(e).Position.Sub(center)
				inside := math.Hypot(max(math.Abs(d.X)-0.5, 0), max(math.Abs(d.Y)-0.5, 0)) <= radius
				if want(t, "sees", sight.Sees(client, e), inside); inside {
					near = append(near, e)
				}
			}
			entered, left := trackers[i].Changes()
			known[i] = append(slices.DeleteFunc(known[i], func(e ecs.Entity) bool { return slices.Contains(left, e) }), entered...)
			wantEntities(t, "the sum of the changes", slices.SortedFunc(slices.Values(known[i]), ecs.Entity.Compare), near...)
			wantEntities(t, "seen", sight.SeenBy(nil, client), near...)
			wantEntities(t, "in the region", sight.InVolume(nil, visibility.Circle(center, radius), 0), near...)
		}
	}
	want(t, "indices listed", g.recorder.Last("render.draw").Sent, 0)
}

func TestATrackerReportsEachChangeOnce(t *testing.T) {
	g, sight := server(t)
	guard := g.w.Spawn(render.Viewer{Shape: geom.Circle(5)})
	view, hiding, doomed := sight.Track(guard), g.prop(1, 0), g.prop(2, 0)
	wantChanges(t, view, nil, nil)
	g.run(1)
	wantChanges(t, view, []ecs.Entity{hiding, doomed}, nil)
	wantChanges(t, view, nil, nil)

	g.w.SetActive(hiding, false)
	g.w.Destroy(doomed)
	heir := g.prop(2, 0)
	g.run(3)
	wantChanges(t, view, []ecs.Entity{heir}, []ecs.Entity{hiding, doomed})
	g.w.Destroy(guard)
	wantChanges(t, view, nil, []ecs.Entity{heir})
}

func TestARegionListsItsLayersOldestFirstAfterWhatWasThere(t *testing.T) {
	g, sight := server(t)
	gone, older := g.prop(0, 0), g.prop(1, 0)
	g.w.Spawn(render.Sprite{Shape: unitBox, Layers: 2})
	g.run(1)
	g.w.Destroy(gone)
	younger := g.prop(-1, 0) // in the row of the one that is gone
	g.run(1)
	wantEntities(t, "found", sight.InVolume([]ecs.Entity{younger}, visibility.Circle(geom.Vec2{}, 3), 1), younger, older, younger)
}

func TestSightOutlastsTheBackendAndTheFrame(t *testing.T) {
	g, sight := server(t)
	guard, stays, gone := g.w.Spawn(render.Viewer{Shape: geom.Circle(5)}), g.prop(1, 0), g.prop(2, 0)
	g.run(1)
	g.w.Destroy(gone)
	g.prop(100, 0) // takes the row during the change
	g.must(g.SetRender(soft.New()))
	wantEntities(t, "seen after the change", sight.SeenBy(nil, guard), stays)

	g.must(g.Close())
	wantEntities(t, "seen with no frame", sight.SeenBy(nil, guard))
	want(t, "sees with no frame", sight.Sees(guard, stays) || sight.OnScreen(stays) || sight.Viewpoints() != nil, false)
	var err error
	g.Frame, err = sync.New(g.w, sync.Config{})
	g.must(err)
	g.run(1)
	wantEntities(t, "seen in a new frame", sight.SeenBy(nil, guard), stays)
}

func TestParallelSystemsAskAtOnceWithoutAllocating(t *testing.T) {
	g, _ := server(t)
	guard, e := g.w.Spawn(render.Viewer{Shape: geom.Circle(5)}), g.prop(0, 0)
	for x := range 500 {
		g.prop(float64(x+1), 0)
	}
	var answers [8]int
	for i := range answers {
		g.must(g.Systems().Add(schedule.System{Name: fmt.Sprint("ask ", i), Setup: func(s *schedule.Setup) schedule.Run {
			sight, list, bits := render.SightOf(s), []ecs.Entity(nil), visibility.ViewerBits(nil)
			view := sight.Track(guard)
			return func(*schedule.Context) {
				list = sight.InVolume(sight.SeenBy(sight.ViewersOf(list[:0], e), guard), visibility.Circle(geom.Vec2{}, 1000), 0)
				bits = sight.Bits(bits, e)
				if entered, _ := view.Changes(); sight.Sees(guard, e) && !sight.OnScreen(e) {
					answers[i] = len(list) + len(entered) + bits.Count()
				}
			}
		}}))
	}
	g.run(50)
	want(t, "allocations", testing.AllocsPerRun(20, func() { g.tick(step) }), 0)
	for _, answer := range answers {
		want(t, "one viewer, 6 seen, 501 in the region and one bit", answer, 509)
	}
}

func TestABadViewerIsReportedOnceAndJoinsWhenCorrected(t *testing.T) {
	good := render.Viewer{Shape: geom.Circle(5)}
	for field, components := range map[string][]any{
		"Viewer.Shape is":    {render.Viewer{}},
		"Viewer.Shape":       {render.Viewer{Shape: geom.Box(math.NaN(), 1)}},
		"Viewer.Offset":      {render.Viewer{Shape: good.Shape, Offset: geom.V(math.Inf(1), 0)}},
		"Transform.Position": {good, transform.At(math.NaN(), 0)},
	} {
		g, sight := server(t)
		var reported []error
		g.w.SetErrorHandler(func(err error) { reported = append(reported, err) })
		bad, other, e := g.w.Spawn(components...), g.w.Spawn(good), g.prop(0, 0)
		g.run(3)
		if len(reported) != 1 || !strings.Contains(reported[0].Error(), field) {
			t.Errorf("reported %v, want %s", reported, field)
		}
		wantEntities(t, "viewers", sight.ViewersOf(nil, e), other)
		ecs.Component[render.Viewer](g.w).Set(bad, good)
		ecs.Component[transform.Transform](g.w).Set(bad, transform.At(0, 0))
		g.run(1)
		wantEntities(t, "viewers once corrected", sight.ViewersOf(nil, e), bad, other)
	}
}

func TestAnOverlayShowsThisFramesPushesAndViewers(t *testing.T) {
	inBothModes(t, func(t *testing.T, g filmed) {
		guard := g.w.Spawn(transform.At(50, 0), render.Viewer{Shape: geom.Box(2, 1)})
		still, moved := g.prop(0, 0), g.prop(50, 0)
		var pushed []ecs.Entity
		g.Render().OnPush(func(entities iter.Seq[ecs.Entity]) { pushed = slices.SortedFunc(entities, ecs.Entity.Compare) })
		g.Render().OnDraw(func(c *render.Canvas) {
			for _, point := range g.sight.Viewpoints() {
				if shape, pose, ok := point.Volume.Shape(); ok && point.Entity == guard && g.sight.Sees(guard, moved) {
					in := driver.Instance{Local: driver.AffineOf(pose.Affine()), Color: blue.NRGBA()}
					c.SetShape(&in, shape)
					c.AddFor(0, render.DrawStyle{}, in)
				}
			}
		})
		g.run(1)
		wantEntities(t, "pushed at first", pushed, still, moved)
		g.transforms.Edit(guard).Position.X, g.transforms.Edit(moved).Position.X = 5, 5
		g.run(1)
		wantEntities(t, "pushed", pushed, moved)
		g.wantDrawn(blue, 5, 2)
		g.run(1)
		wantEntities(t, "pushed at rest", pushed)
	})
}

func TestViewersAfterManyCamerasStayOutOfThePicture(t *testing.T) {
	for _, cameras := range []int{63, 64, 65} {
		g := newGame(t, sync.Config{})
		for i := range cameras + 3 {
			var viewer any = render.Camera{Height: 2}
			if i >= cameras {
				viewer = render.Viewer{Shape: geom.Circle(11)}
			}
			g.w.Spawn(transform.At(10*float64(i), 0), viewer, render.Fill(unitBox, red))
		}
		g.run(1)
		sight := render.SightOf(g.w)
		points := sight.Viewpoints()
		last := points[len(points)-1].Entity
		want(t, "who sees the last", fmt.Sprint(slices.Collect(sight.Bits(nil, last).All())), fmt.Sprint([]int{cameras + 1, cameras + 2}))
		want(t, "indices listed", g.recorder.Last("render.draw").Sent, cameras)
	}
}

func TestAViewerOnABodyIsWhereTheBodyIsDrawn(t *testing.T) {
	inBothModes(t, func(_ *testing.T, g filmed) {
		_, err := transform.SpawnChild(g.w, g.mover(0, 60, red), transform.At(2, 0), render.Viewer{Shape: unitBox})
		g.must(err)
		g.tick(step + step/2)
		_, pose, _ := g.sight.Viewpoints()[1].Volume.Shape()
		g.wantDrawn(red, pose.Position.X-2, 1)
		g.wantDrawn(red, 0.5, 1)
	})
}

func TestAServersFrameCostsWhatMovedAndWhatIsNear(t *testing.T) {
	g, sight := server(t)
	for i := range 40_000 {
		g.prop(float64(i%200)*2, float64(i/200)*2)
	}
	client, cart := g.w.Spawn(transform.At(100, 100), render.Viewer{Shape: geom.Box(6, 6)}), g.prop(-10, 0)
	cargo, err := transform.SpawnChild(g.w, cart, transform.At(50, 0), render.Fill(unitBox, red))
	g.must(err)
	g.run(2)
	ecs.Component[transform.Transform](g.w).Set(cart, transform.At(100, 50).Turned(math.Pi/2))
	g.run(1)
	want(t, "sees the cargo", sight.Sees(client, cargo), true)
	want(t, "rows visited", g.recorder.Last("render.push").Visited, 2)
	want(t, "seen", len(sight.SeenBy(nil, client)), 10)
	want(t, "under 1% are tested", g.recorder.Last("visibility.cull").Visited < 400, true)
}

func TestOnlyViewersThatChangeCostAFrameAnything(t *testing.T) {
	g, sight := server(t)
	var guards, props []ecs.Entity
	for i := range 2000 {
		at := transform.At(float64(i)*10, 0)
		guards, props = append(guards, g.w.Spawn(at, render.Viewer{Shape: geom.Circle(3)})), append(props, g.prop(at.Position.X, 0))
	}
	visited := func() int {
		g.run(1)
		return g.recorder.Last("visibility.cull").Visited
	}
	want(t, "visited at first", visited(), 2000)
	want(t, "visited at rest", visited(), 0)

	transforms := ecs.Component[transform.Transform](g.w)
	transforms.Set(props[1], transform.At(21, 0))
	want(t, "visited when a prop moves", visited(), 0)
	wantEntities(t, "its viewers", sight.ViewersOf(nil, props[1]), guards[2])

	transforms.Set(guards[0], transform.At(20, 0))
	g.w.Destroy(guards[2])
	want(t, "visited when one moves and one goes", visited(), 2)
	wantEntities(t, "its viewers", sight.ViewersOf(nil, props[1]), guards[0])

	for i, full := range []bool{true, false} { // no reader hears of these
		g.w.SetActive(guards[5+i], false)
		g.SetFull(full)
		want(t, "visited after a change of mode", visited(), 1998-i)
		want(t, "viewers", len(sight.Viewpoints()), 1998-i)
	}
}

func TestMemoryComesBackAfterViewersGo(t *testing.T) {
	const n = 40_000
	c := newPopulation(t, sync.Config{}, n, render.Viewer{Shape: unitBox})
	empty := alloctest.LiveHeap()
	c.spawn(n)
	c.run(1)
	loaded := alloctest.LiveHeap() - empty
	c.thin(n)
	c.run(600)
	if left := alloctest.LiveHeap() - empty; left > loaded/5 {
		t.Errorf("%.0f of %.0f bytes are left", left, loaded)
	}
	runtime.KeepAlive(c)
}

func TestAViewerOnAFastBodySeesFromWhereItIsDrawn(t *testing.T) {
	inBothModes(t, func(t *testing.T, g filmed) {
		guard, err := transform.SpawnChild(g.w, g.mover(0, 60, red), transform.At(0, 5), render.Viewer{Shape: geom.Circle(0.1)})
		g.must(err)
		post := g.w.Spawn(transform.At(0.5, 5), render.Fill(geom.Circle(0.1), red))
		g.tick(step)
		for quarter := 1; quarter < 4; quarter++ {
			g.tick(step / 4)
			want(t, "sees it, only half way", g.sight.Sees(guard, post), quarter == 2)
			want(t, "is its viewer, only half way", slices.Contains(g.sight.ViewersOf(nil, post), guard), quarter == 2)
		}
	})
}

func TestAViewerFromASceneFileSeesText(t *testing.T) {
	g, sight := server(t)
	level, err := sync.NewRegistry().Load(g.w, fstest.MapFS{"a.json": {Data: []byte(`{"version": 1, "entities": [
		{"id": "guard", "components": {"Viewer": {"shape": {"box": [8, 2]}, "offset": [20, 0]}}},
		{"id": "sentry", "components": {"Viewer": {}, "Transform": {"position": [28, 0]}}},
		{"id": "sign", "components": {"Text": {"content": "Exit"}, "Transform": {"position": [20, 0]}}}]}`)}}, "a.json")
	g.must(err)
	g.run(1)
	wantEntities(t, "viewers", sight.ViewersOf(nil, level.Entity("sign")), level.Entity("guard"), level.Entity("sentry"))
}
