package sync_test

import (
	"errors"
	"fmt"
	"image"
	"iter"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/render"
	renderdriver "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// fuse panics in the place that it is set to.
type fuse struct{ place string }

func (f *fuse) pass(place string) {
	if f.place == place {
		panic("blown")
	}
}

// fusedEngine calls its hook before each method.
type fusedEngine struct {
	physicsdriver.Backend
	before func(method string)
}

func (e *fusedEngine) Info() physicsdriver.Info { e.before("Info"); return e.Backend.Info() }
func (e *fusedEngine) Reset() error             { e.before("Reset"); return e.Backend.Reset() }
func (e *fusedEngine) Close() error             { e.before("Close"); return e.Backend.Close() }

func (e *fusedEngine) Step(dt float64, out *physicsdriver.Results) error {
	e.before("Step")
	return e.Backend.Step(dt, out)
}

func (e *fusedEngine) Query(probes []physicsdriver.Probe, out *physicsdriver.Candidates) error {
	e.before("Query")
	return e.Backend.Query(probes, out)
}

type fusedRenderer struct {
	renderdriver.Null
	*fuse
	effectsRun int
}

func (r *fusedRenderer) Info() renderdriver.Info { r.pass("Info"); return r.Null.Info() }
func (r *fusedRenderer) Close() error            { r.pass("Close"); return nil }

func (r *fusedRenderer) Upload(b *renderdriver.Batch) (renderdriver.Stats, error) {
	r.pass("Upload")
	return b.Stats(), nil
}

func (r *fusedRenderer) Submit(f *renderdriver.Frame) (renderdriver.Stats, error) {
	r.pass("Submit")
	for _, pass := range f.Passes {
		if pass.Effect.ID != 0 {
			r.effectsRun++
		}
	}
	return f.Stats(), nil
}

// Mine is drawn by fusedDrawing, and Fog is its effect.
type (
	Mine struct{ Armed bool }
	Fog  struct{}
)

type fusedDrawing[T any] struct{ *fuse }

func (d fusedDrawing[T]) Mirror(m *render.Mirror, components []T) {
	for i := range components {
		if any(components[i]) == any(Mine{Armed: true}) {
			d.pass("Mirror")
		}
		m.Everywhere(i, 0)
	}
}

func (d fusedDrawing[T]) Draw(*render.Canvas, render.Seen[T]) { d.pass("Draw") }

func (d fusedDrawing[T]) Inject(g *render.Graph, _ render.Seen[T]) {
	g.Inject(render.AtOverlay, 0, "fog", d)
	d.pass("Inject")
}

func (d fusedDrawing[T]) Run(*render.Run) { d.pass("Run") }

// collectReports has reports gathered, and returns a function that takes them.
func (g *game) collectReports() func() []error {
	var reports []error
	g.w.SetErrorHandler(func(err error) { reports = append(reports, err) })
	return func() (taken []error) {
		taken, reports = reports, nil
		return taken
	}
}

func (g *game) tickError() string { return fmt.Sprint(g.Tick(step, nil, g.size)) }

func TestPanicIsAnErrorThatNamesTheCulprit(t *testing.T) {
	for place, message := range map[string]string{
		"Upload":       "render.upload: the null renderer: Upload panicked: blown",
		"Submit":       "render.submit: the null renderer: Submit panicked: blown",
		"Mirror":       `render.upload: entity 3 "armed": Mirror for Mine panicked: blown`,
		"Draw":         "render.submit: Draw for Mine panicked: blown",
		"Inject":       "render.submit: Inject for Fog panicked: blown",
		"Run":          `render.submit: pass "fog" panicked: blown`,
		"OnDraw":       "render.submit: an OnDraw function panicked: blown",
		"OnGraph":      "render.submit: an OnGraph function panicked: blown",
		"OnView":       `render.submit: entity 1 "eye": an OnView function panicked: blown`,
		"render push":  "render.upload: an OnPush observer panicked: blown",
		"physics push": "physics.apply: an OnPush observer panicked: blown",
		"write-back":   "physics.writeback: an OnWriteBack observer panicked: blown",
	} {
		t.Run(place, func(t *testing.T) {
			f := &fuse{place}
			g := newGame(t, sync.Config{Physics: box2d.New(), Render: &fusedRenderer{fuse: f}})
			render.AddDrawable(g.Render(), fusedDrawing[Mine]{f})
			render.AddEffect(g.Render(), fusedDrawing[Fog]{f})
			g.Render().OnDraw(func(*render.Canvas) { f.pass("OnDraw") })
			g.Render().OnGraph(func(*render.Graph) { f.pass("OnGraph") })
			g.Render().OnView(func(*render.View) { f.pass("OnView") })
			g.Render().OnPush(func(iter.Seq[ecs.Entity]) { f.pass("render push") })
			g.Physics().OnPush(func(iter.Seq[ecs.Entity]) { f.pass("physics push") })
			g.Physics().OnWriteBack(func(iter.Seq[ecs.Entity]) { f.pass("write-back") })
			g.w.Spawn(ecs.Name("eye"), render.Camera{})
			harmless, armed := g.w.Spawn(ecs.Name("dud"), Mine{}), g.w.Spawn(ecs.Name("armed"), Mine{Armed: true})
			g.w.Spawn(Fog{}, physics.Dynamic(), render.Sprite{})

			first, _, _ := strings.Cut(g.tickError(), "\n")
			want(t, "the error", first, message)
			sight := render.SightOf(g.w)
			want(t, "the harmless one is seen", sight.OnScreen(harmless), true)
			want(t, "the armed one is seen", sight.OnScreen(armed), place != "Mirror")
			f.place = ""
			g.run(1)
			want(t, "the armed one is seen afterwards", sight.OnScreen(armed), true)
		})
	}
}

func TestGuardedFrameAllocatesNothing(t *testing.T) {
	w, f := ecs.NewWorld(), &fuse{}
	frame, err := sync.New(w, sync.Config{})
	if err != nil {
		t.Fatal(err)
	}
	render.AddDrawable(frame.Render(), fusedDrawing[Mine]{f})
	render.AddEffect(frame.Render(), fusedDrawing[Fog]{f})
	frame.Render().OnDraw(func(*render.Canvas) {})
	frame.Render().OnView(func(*render.View) {})
	frame.Render().OnPush(func(iter.Seq[ecs.Entity]) {})
	frame.Physics().OnWriteBack(func(iter.Seq[ecs.Entity]) {})
	e, mines := w.Spawn(Mine{}, Fog{}), ecs.Write[Mine](w)
	tick := func() {
		mines.Edit(e)
		err = errors.Join(err, frame.Tick(step, nil, image.Pt(64, 48)))
	}
	tick()
	want(t, "allocations", testing.AllocsPerRun(50, tick), 0)
	want(t, "the error", errors.Join(err, frame.Close()), nil)
}

func TestPanicInInfoOrCloseIsAnError(t *testing.T) {
	f := &fuse{"Info"}
	fusedBox2D := func() *fusedEngine { return &fusedEngine{box2d.New(), f.pass} }
	g := newGame(t, sync.Config{Physics: fusedBox2D(), Render: &fusedRenderer{fuse: f}})
	reports := g.collectReports()
	g.run(1)
	want(t, "reports of unusable backends", len(reports()), 2)
	want(t, "the physics swap", fmt.Sprint(g.SetPhysics(fusedBox2D())), "cannot change from null physics: the new backend's Info panicked: blown")
	want(t, "the render swap", fmt.Sprint(g.SetRender(&fusedRenderer{fuse: f})), "cannot change from the null renderer: the new one's Info panicked: blown")

	f.place = "Close"
	for range 2 {
		g.must(errors.Join(g.SetPhysics(fusedBox2D()), g.SetRender(&fusedRenderer{fuse: f})))
	}
	g.run(1)
	want(t, "reports of old backends", len(reports()), 2)
	want(t, "closing", fmt.Sprint(g.Close()), "physics: closing the box2d backend: Close panicked: blown\nthe null renderer: Close panicked: blown")
	want(t, "a swap after that", fmt.Sprint(g.SetPhysics(fusedBox2D())), "the frame is closed\nClose of a backend that was not kept panicked: blown")
}

func TestPanicInAQueryIsItsError(t *testing.T) {
	g := newGame(t, sync.Config{Physics: &fusedEngine{box2d.New(), (&fuse{"Query"}).pass}})
	_, _, err := physics.QueriesOf(g.w).Ray(geom.V(0, 0), geom.V(1, 0), physics.Filter{})
	want(t, "the error", fmt.Sprint(err), "physics: the box2d backend failed in a query: Query panicked: blown")
}

func TestWorldWaitsForABackendThatCannotBeRebuilt(t *testing.T) {
	for _, method := range []string{"Step", "Reset"} {
		down := false
		g := newGame(t, sync.Config{Physics: &fusedEngine{box2d.New(), func(called string) {
			if down && (called == "Step" || called == method) {
				panic("down")
			}
		}}})
		locals := ecs.Write[transform.Transform](g.w)
		drifter := g.w.Spawn(physics.Kinematic(), physics.Velocity{Linear: geom.V(60, 0)})
		platform := g.w.Spawn(physics.Kinematic())
		g.run(1)
		down, locals.Edit(platform).Position.Y = true, 5
		for range 3 {
			want(t, "Tick fails", strings.Contains(g.tickError(), "the box2d backend fails even when empty: "+method+" panicked: down"), true)
		}
		down = false
		g.run(2)
		want(t, "steps that the drifter has made", int(locals.MustGet(drifter).Position.X+0.5), 3)
		var held physicsdriver.Snapshot
		g.must(g.Physics().Backend().Inspect(&held))
		want(t, "the platform is at its target", len(held.Bodies) == 2 && held.Bodies[1].Pose.Position == geom.V(0, 5), true)
	}
}

func TestPassingFaultIsNotLaidOnABody(t *testing.T) {
	failures := 0
	g := newGame(t, sync.Config{Physics: &fusedEngine{box2d.New(), func(method string) {
		if method == "Step" && failures > 0 {
			failures--
			panic("hiccup")
		}
	}}})
	reports := g.collectReports()
	for range 10 {
		g.w.Spawn(physics.Dynamic())
	}
	failures = 2 // the step, and the first rebuild
	g.run(2)
	want(t, "the reports", fmt.Sprint(reports()), "[physics: the box2d backend failed and was rebuilt: Step panicked: hiccup]")
}

func TestEffectIsCompiledAgainAfterAPassingFault(t *testing.T) {
	backend := &fusedRenderer{fuse: &fuse{"Upload"}}
	g := newGame(t, sync.Config{Render: backend})
	reports := g.collectReports()
	g.w.Spawn(render.PostEffect{Source: "vec4 effect(vec2 uv) { return source(uv); }"})
	g.run(3)
	want(t, "reports", len(reports()), 1)
	backend.place = ""
	g.run(1)
	want(t, "effects run", backend.effectsRun, 1)
}

func TestBadTransformIsReportedOnceForAllThatItPlaces(t *testing.T) {
	g := newGame(t, sync.Config{Render: soft.New()})
	reports := g.collectReports()
	g.w.Spawn(transform.At(1e30, 0), render.Sprite{}, render.Water{Shape: geom.Box(1, 1)}, render.Text{Content: "a"}, render.Camera{})
	g.run(2)
	want(t, "reports", len(reports()), 1)
}

func TestNamesOfMissingTexturesAreNotKeptForEver(t *testing.T) {
	g := newGame(t, sync.Config{})
	reports := g.collectReports()
	e, sprites := g.w.Spawn(render.Sprite{}), ecs.Write[render.Sprite](g.w)
	const names = 600
	for i := range names + 1 {
		sprites.Edit(e).Texture = fmt.Sprint("missing", i%names)
		g.run(1)
	}
	want(t, "reports, with the first name's second", len(reports()), names+1)
}

type bulletless struct{ physicsdriver.Null }

func (bulletless) Info() physicsdriver.Info { return physicsdriver.Info{Name: "slow"} }

func TestMissingPhysicsCapabilityIsUnsupported(t *testing.T) {
	g := newGame(t, sync.Config{Physics: bulletless{}})
	reports := g.collectReports()
	g.w.Spawn(physics.Body{Bullet: true})
	g.run(1)
	reported := errors.Join(reports()...)
	_, namesTheField := errors.AsType[*ecs.FieldError](reported)
	want(t, "the report is a FieldError", namesTheField, true)
	want(t, "the report is unsupported", errors.Is(reported, errors.ErrUnsupported), true)
	g.must(g.SetPhysics(box2d.New()))
	want(t, "the refusal is unsupported", errors.Is(g.SetPhysics(bulletless{}), errors.ErrUnsupported), true)
}
