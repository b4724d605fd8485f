package render_test

import (
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/visibility"
)

var (
	first, second = render.Target{Name: "first"}, render.Target{Name: "second"}
	idle          = render.ModuleFunc(func(*render.Run) {})
)

func TestPassesRunInDependencyOrderAndUnusedOnesAreDropped(t *testing.T) {
	s := softStage(t)
	var ran []string
	s.bridge.OnGraph(func(g *render.Graph) {
		inject := func(at render.ExtensionPoint, name string) render.Pass {
			return g.Inject(at, 0, name, render.ModuleFunc(func(*render.Run) { ran = append(ran, name) }))
		}
		inject(render.AtHUD, "hud")
		inject(render.AtOverlay, "overlay")
		inject(render.AtLighting, "reader").Reads(first)
		inject(render.AtPost, "writer").Writes(first)
		inject(render.AtHUD, "creator").Creates(first, 4, 4)
		inject(render.AtBackdrop, "backdrop")
		inject(render.AtPost, "unused").Reads(first).Creates(second, 8, 8)
	})
	c := s.frame()
	if want := []string{"backdrop", "creator", "writer", "reader", "overlay", "hud"}; !slices.Equal(ran, want) {
		t.Errorf("ran %q, want %q", ran, want)
	}
	wantCount(t, "passes dropped", c.graph.Visited-c.graph.Sent, 1)
	wantCount(t, "textures made", s.backend.created, 1)
}

func TestTargetsArePooled(t *testing.T) {
	s := softStage(t)
	s.Spawn(render.Fill(unitBox, red))
	filters := 5
	s.bridge.OnGraph(func(g *render.Graph) {
		for range filters {
			g.Inject(render.AtPost, 0, "copy", render.ModuleFunc(func(r *render.Run) { r.Cover(r.Source(), white, render.BlendAlpha) })).Filters()
		}
	})
	s.frame()
	s.frame()
	s.wantColor(0, 0, red)
	wantCount(t, "textures made for a chain of filters", s.backend.created, 2)

	for s.width = 1; s.width < 30; s.width++ {
		s.frame()
	}
	filters = 0
	for range 130 {
		s.frame()
	}
	wantCount(t, "textures left over from resizing", s.backend.freed, 4)
}

func TestGraphErrorsNameThePassesAndSpareThePicture(t *testing.T) {
	inject := func(g *render.Graph, name string) render.Pass { return g.Inject(render.AtPost, 0, name, idle) }
	running := func(g *render.Graph, name string, run func(*render.Run)) {
		g.Inject(render.AtPost, 0, name, render.ModuleFunc(run))
	}
	for want, build := range map[string]func(*render.Graph){
		`"blur" reads target "first", which no pass creates`: func(g *render.Graph) { inject(g, "blur").Reads(first) },
		`"blur" writes target "first"`:                       func(g *render.Graph) { inject(g, "blur").Writes(first) },
		`"a" waits for "b" waits for "a"`: func(g *render.Graph) {
			inject(g, "a").Creates(first, 1, 1).Reads(second)
			inject(g, "b").Creates(second, 1, 1).Reads(first)
		},
		`"a" waits for "a"`: func(g *render.Graph) { inject(g, "a").Creates(first, 1, 1).Reads(first) },
		`"a" and "b" both create target "first"`: func(g *render.Graph) {
			inject(g, "a").Creates(first, 1, 1)
			inject(g, "b").Creates(first, 1, 1)
		},
		`"late" was injected while pass "early" was running`: func(g *render.Graph) {
			running(g, "early", func(*render.Run) { inject(g, "late").Reads(first) })
		},
		`"scene" declared a target while pass "a"`: func(g *render.Graph) { running(g, "a", func(*render.Run) { g.Scene(0).Reads(first) }) },
		`"a" uses target "first" without`:          func(g *render.Graph) { running(g, "a", func(r *render.Run) { r.Texture(first) }) },
		`"a" uses its source without`:              func(g *render.Graph) { running(g, "a", func(r *render.Run) { r.Source() }) },
		`"crt" needs GLSL effects, which the soft renderer lacks`: func(g *render.Graph) {
			running(g, "crt", func(r *render.Run) { r.Effect(driver.EffectCall{ID: 1}) })
		},
		`"a" needs a target of 0x4`:       func(g *render.Graph) { inject(g, "a").Creates(first, 0, 4) },
		`"a" needs a target of 9999999x4`: func(g *render.Graph) { inject(g, "a").Creates(first, 9999999, 4) },
		`"a" was injected for camera 3`:   func(g *render.Graph) { g.Inject(render.AtPost, 3, "a", idle) },
		`"a" has no module`:               func(g *render.Graph) { g.Inject(render.AtPost, 0, "a", nil) },
		`"a" filters, so`:                 func(g *render.Graph) { g.Inject(render.AtHUD, 0, "a", idle).Filters() },
	} {
		s := softStage(t)
		s.Spawn(render.Fill(unitBox, red))
		s.bridge.OnGraph(build)
		_, err := s.tryFrame()
		wantError(t, err, want)
		s.wantColor(0, 0, red)
	}
}

func TestTheHUDDrawsInPixelsAndSplitsOnlyBetweenTextures(t *testing.T) {
	s := newStage(t, driver.Null{})
	s.bridge.OnGraph(func(g *render.Graph) {
		g.Inject(render.AtHUD, 0, "panel", render.ModuleFunc(func(r *render.Run) {
			list := r.AddViewer(ecs.Entity{}, visibility.Volume{}, 0)
			for _, texture := range []driver.TextureID{0, 1, 0, 1, 2, 1} {
				r.Canvas().AddFor(list, render.DrawStyle{Texture: texture}, driver.Instance{})
			}
			r.Draw(list)
		}))
	})
	s.frame()
	hud := s.backend.frame.Passes[len(s.backend.frame.Passes)-1]
	var lengths []int
	for _, draw := range hud.Draws {
		lengths = append(lengths, len(draw.Indices))
	}
	if want := []int{4, 1, 1}; !slices.Equal(lengths, want) || hud.Viewport.Width != 100 || hud.View.Det() != 1 {
		t.Errorf("the HUD has draws of %v instances, want %v, in %v under %v", lengths, want, hud.Viewport, hud.View)
	}
}

func TestAPassCanAddItsOwnCastersToALight(t *testing.T) {
	s := softStage(t)
	s.bridge.OnGraph(func(g *render.Graph) {
		g.Inject(render.AtLighting, 0, "torch", render.ModuleFunc(func(r *render.Run) {
			list, wall := r.AddViewer(ecs.Entity{}, visibility.Volume{}, 0), driver.Instance{Local: driver.Identity()}
			r.Canvas().SetShape(&wall, unitBox)
			r.Canvas().AddFor(list, render.DrawStyle{}, wall)
			r.Light(driver.Light{Position: geom.V(-3, 0), Radius: 50, Color: white.NRGBA(), Intensity: 1000}, list)
		}))
	})
	s.frame()
	s.wantColor(5, 0, black)
	s.wantColor(5, 5, white)
}

func TestTheWorkOfADroppedPassAddsNoViewer(t *testing.T) {
	s := softStage(t)
	s.bridge.OnGraph(func(g *render.Graph) {
		look := render.ModuleFunc(func(r *render.Run) { r.AddViewer(ecs.Entity{}, visibility.Circle(geom.Vec2{}, 5), 0) })
		g.Inject(render.AtPost, 0, "unread", look).Creates(first, 4, 4)
		g.Inject(render.AtPost, 0, "writer of the unread", look).Writes(first)
		g.Inject(render.AtPost, 0, "used", look)
	})
	wantCount(t, "viewers, with the camera", s.viewersOverOrigin(), 2)
}

func TestInjectingOutsideAFrameOrAtNoPointIsAnError(t *testing.T) {
	s := softStage(t)
	var kept *render.Graph
	s.bridge.OnGraph(func(g *render.Graph) {
		kept = g
		g.Inject(render.AtHUD+1, 0, "lost", idle)
		g.PostEffect(0, "blank", render.PostEffect{})
	})
	_, err := s.tryFrame()
	wantError(t, err, `"lost" was injected at extension point`, `"blank": PostEffect.Source`)
	kept.Inject(render.AtPost, 0, "late", idle)
	_, err = s.tryFrame()
	wantError(t, err, `"late" was injected after the graph had run`)
}

func TestACompiledEffectIsSharedAndFreedOnceUnused(t *testing.T) {
	device := &effectCounter{}
	s := newStage(t, device)
	a, b := s.Spawn(render.Camera{}, render.PostEffect{Source: "x"}), s.Spawn(render.PostEffect{Source: "x"})
	for range 130 {
		s.frame()
	}
	wantCount(t, "effects compiled", device.compiled, 1)
	s.Destroy(a)
	s.Destroy(b)
	for range 130 {
		s.frame()
	}
	wantCount(t, "effects released", device.released, 1)
}

type effectCounter struct {
	driver.Null
	compiled, released int
}

func (c *effectCounter) Upload(b *driver.Batch) (driver.Stats, error) {
	c.compiled, c.released = c.compiled+len(b.CreateEffects), c.released+len(b.DestroyEffects)
	return c.Null.Upload(b)
}
