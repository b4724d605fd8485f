//go:build cgo || js

package opengl_test

import (
	"errors"
	"image"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/opengl"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/gltest"
	"github.com/tandem2d/tandem/sync"
)

var (
	red, green, blue   = render.Hex(0xff0000), render.Hex(0x00ff00), render.Hex(0x0000ff)
	white, grey, black = render.Hex(0xffffff), render.Hex(0x808080), render.Hex(0x000000)
	left, right        = render.Viewport{Width: 0.5, Height: 1}, render.Viewport{X: 0.5, Width: 0.5, Height: 1}
)

// game is a world drawn by OpenGL, 200 by 100 pixels.
type game struct {
	*ecs.World
	t        *testing.T
	frame    *sync.Frame
	picture  *image.RGBA
	reported []error
}

func play(t *testing.T, test func(g *game)) {
	gltest.Do(t, func() {
		g := &game{World: ecs.NewWorld(), t: t}
		g.SetErrorHandler(func(err error) { g.reported = append(g.reported, err) })
		var err error
		g.frame, err = sync.New(g.World, sync.Config{Render: g.device()})
		g.check(err)
		test(g)
		g.check(errors.Join(append(g.reported, g.frame.Close())...))
	})
}

func (g *game) check(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *game) device() driver.Backend {
	device, err := opengl.New()
	g.check(err)
	return device
}

func (g *game) draw(elapsed time.Duration) {
	g.t.Helper()
	g.check(g.frame.Tick(elapsed, nil, image.Pt(200, 100)))
	var err error
	g.picture, err = g.frame.Render().Picture()
	g.check(err)
}

// want checks the colour in which a camera shows a point of the world.
func (g *game) want(camera ecs.Entity, x, y float64, want render.Color) {
	g.t.Helper()
	view, _ := render.ViewsOf(g.World).Of(camera)
	at := view.WorldToScreen(geom.V(x, y))
	got, c := g.picture.RGBAAt(int(at.X), int(at.Y)), want.NRGBA()
	off := func(a, b uint8) bool { return max(a, b)-min(a, b) > 2 }
	if !view.Contains(at) || off(got.R, c.R) || off(got.G, c.G) || off(got.B, c.B) {
		g.t.Errorf("%v shows (%v, %v) as %v, want %v", camera, x, y, got, want)
	}
}

// onlyReport returns what was reported since it was last called, which must be one error.
func (g *game) onlyReport() error {
	g.t.Helper()
	if len(g.reported) != 1 {
		g.t.Fatalf("reported %q, want one error", g.reported)
	}
	err := g.reported[0]
	g.reported = nil
	return err
}

// auditSpy notes whether the last frame asked for an audit.
type auditSpy struct {
	driver.Null
	audit *bool
}

func (s auditSpy) Submit(frame *driver.Frame) (driver.Stats, error) {
	*s.audit = frame.Audit
	return driver.Stats{}, nil
}

func TestAFramesAuditReachesTheRenderer(t *testing.T) {
	for _, audit := range []bool{false, true} {
		got := !audit
		frame, err := sync.New(ecs.NewWorld(), sync.Config{Render: auditSpy{audit: &got}, Audit: audit})
		if err == nil {
			err = errors.Join(frame.Tick(0, nil, image.Pt(1, 1)), frame.Close())
		}
		if err != nil || got != audit {
			t.Errorf("with Audit %v the renderer was told %v; error %v", audit, got, err)
		}
	}
}

func TestAnOffScreenCasterShadowsThePicture(t *testing.T) {
	play(t, func(g *game) {
		camera := g.Spawn(render.Camera{Background: grey}, render.Ambient{Color: black})
		g.Spawn(transform.At(30, 0), render.Light{Radius: 40, Intensity: 1000})
		caster := g.Spawn(transform.At(24, 0), render.Fill(geom.Box(1, 2), red))
		g.draw(0)
		g.want(camera, 15, 0, black)
		g.want(camera, 15, 8, grey)
		g.Destroy(caster)
		g.draw(0)
		g.want(camera, 15, 0, grey)
	})
}

func TestWaterReflectsUnderSplitAndTurnedCameras(t *testing.T) {
	play(t, func(g *game) {
		plain := g.Spawn(transform.At(0, -8), render.Camera{Viewport: left, Background: black})
		turned := g.Spawn(transform.At(1, -7).Turned(2), render.Camera{Viewport: right, Background: black})
		g.Spawn(transform.At(0, -10), render.Water{Shape: geom.Box(16, 20), Color: blue, Reflectivity: 0.5})
		g.Spawn(transform.At(3, 9), render.Fill(geom.Circle(2), red))
		g.draw(0)
		for _, camera := range []ecs.Entity{plain, turned} {
			g.want(camera, 3, -9, render.Hex(0x800080))
			g.want(camera, -3, -9, render.Hex(0x000080))
			g.want(camera, 9, -7, black)
		}
	})
}

func TestALayerIsHiddenFromOneOfTwoCameras(t *testing.T) {
	play(t, func(g *game) {
		both := g.Spawn(render.Camera{Viewport: left, Layers: 1 | 2, Background: black})
		one := g.Spawn(render.Camera{Viewport: right, Layers: 1, Background: black})
		g.Spawn(transform.At(-4, 0), render.Sprite{Shape: geom.Box(2, 2), Color: red, Layers: 1})
		g.Spawn(transform.At(4, 0), render.Sprite{Shape: geom.Box(2, 2), Color: green, Layers: 2})
		g.draw(0)
		g.want(both, -4, 0, red)
		g.want(both, 4, 0, green)
		g.want(one, -4, 0, red)
		g.want(one, 4, 0, black)
	})
}

const (
	tintSource   = "uniform vec3 tint; vec4 effect(vec2 uv) { return source(uv) * vec4(tint, 1); }"
	invertSource = "vec4 effect(vec2 uv) { return vec4(1.0 - source(uv).rgb, 1); }"
)

func TestPostEffectsRunInOrderOnTheirCamerasAndSurviveSwaps(t *testing.T) {
	play(t, func(g *game) {
		tint := render.PostEffect{Source: tintSource, Params: render.Params{"tint": {0, 1, 0}}, Order: 1}
		tinted := g.Spawn(ecs.Name("tinted"), render.Camera{Viewport: left, Background: black}, tint)
		other := g.Spawn(render.Camera{Viewport: right, Background: black})
		invert := g.Spawn(render.PostEffect{Source: invertSource})
		g.Spawn(transform.At(0, 5), render.Fill(geom.Box(2, 2), white))
		g.draw(0)
		g.want(tinted, 0, -5, green)
		g.want(tinted, 0, 5, black)
		g.want(other, 0, -5, white)

		g.Destroy(invert)
		g.check(g.frame.SetRender(soft.New()))
		g.draw(0)
		g.draw(0)
		g.want(tinted, 0, 5, white)
		if err := g.onlyReport(); !errors.Is(err, errors.ErrUnsupported) || !strings.Contains(err.Error(), `"tinted"`) {
			t.Errorf("on soft the report is %v", err)
		}

		g.check(g.frame.SetRender(g.device()))
		ecs.Write[render.PostEffect](g.World).Edit(tinted).Params["tint"] = []float64{0, 0, 1}
		g.draw(0)
		g.want(tinted, 0, 5, blue)
	})
}

func TestACompileErrorComesBackOnceWithItsLog(t *testing.T) {
	play(t, func(g *game) {
		camera := g.Spawn(render.Camera{Background: red}, render.PostEffect{Source: "vec4 effect(vec2 uv) { return misspelt; }"})
		g.draw(0)
		g.draw(0)
		g.want(camera, 0, 0, red)
		if failure, ok := errors.AsType[*driver.EffectError](g.onlyReport()); !ok || !strings.Contains(failure.Log, "misspelt") {
			t.Errorf("the failure is %v", failure)
		}
		ecs.Write[render.PostEffect](g.World).Edit(camera).Source = invertSource
		g.draw(0)
		g.want(camera, 0, 0, render.Hex(0x00ffff))
	})
}

func TestAnEffectInTheGraphGetsTheSimulatedTimeAndSparesTheCameraBeneath(t *testing.T) {
	play(t, func(g *game) {
		beneath := g.Spawn(render.Camera{Background: blue, Layers: 1})
		g.Spawn(render.Camera{Background: black.WithAlpha(0), Layers: 2})
		g.Spawn(render.Sprite{Shape: geom.Box(2, 2), Layers: 2})
		fade := render.PostEffect{Source: "uniform float time; vec4 effect(vec2 uv) { return source(uv) * vec4(vec3(10.0 * time), 1); }"}
		g.frame.Render().OnGraph(func(graph *render.Graph) { graph.PostEffect(1, "fade", fade) })
		g.draw(50 * time.Millisecond)
		g.want(beneath, 0, 0, grey)
		g.want(beneath, 5, 0, blue)
	})
}
