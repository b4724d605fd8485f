package render_test

import (
	"math"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/visibility"
)

// sparks is a row of transient boxes, 2 m apart.
type sparks struct{ Count int }

type sparkPainter struct{}

func (sparkPainter) Mirror(m *render.Mirror, components []sparks) {
	for i, s := range components {
		if s.Count < 1 {
			m.Reject(i, "Count", s.Count, "be 1 or more")
			continue
		}
		m.Bound(i, geom.Rect{Max: geom.V(2*float64(s.Count-1), 0)}, 1, 0)
	}
}

func (sparkPainter) Draw(c *render.Canvas, seen render.Seen[sparks]) {
	for i := range seen.Len() {
		spark := seen.Instance(i)
		c.SetShape(&spark, unitBox)
		spark.Color = green.NRGBA()
		for range seen.Component(i).Count {
			c.Add(seen.Viewers(i), render.DrawStyle{Entity: seen.Entity(i)}, spark)
			spark.Local.Origin.X += 2
		}
	}
}

func TestACustomDrawableIsCulledAndSortedAmongSprites(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		render.AddDrawable(s.bridge.Bridge, sparkPainter{})
		s.Spawn(render.Fill(geom.Box(20, 2), red))
		s.Spawn(transform.At(-14, 0), sparks{Count: 8})
		s.Spawn(transform.At(50, 0), sparks{Count: 8})
		s.Spawn(sparks{})
		s.Spawn(render.Fill(unitBox, blue))
		s.frame()
		c := s.frame()
		wantCount(t, "transient records", c.submit.Sent, 8)
		wantCount(t, "draw calls", c.submit.DrawCalls, 1)
		s.wantColor(-2, 0, green)
		s.wantColor(-1, 0, red)
		s.wantColor(0, 0, blue)
		s.wantReports("sparks.Count is 0")
	})
}

// lamp is a light with shadows, in an otherwise dark scene.
type lamp struct{ Radius float64 }

type lamps struct {
	seen    render.Seen[lamp]
	viewers int
}

func lightMap(camera int) render.Target { return render.Target{Name: "light map", Camera: camera} }

func (*lamps) Mirror(m *render.Mirror, components []lamp) {
	for i, l := range components {
		if m.Needs(i, driver.CapLights) {
			m.Bound(i, geom.Rect{}, l.Radius, 0)
		}
	}
}

func (l *lamps) Inject(g *render.Graph, seen render.Seen[lamp]) {
	l.seen = seen
	for camera, view := range g.Views() {
		g.Inject(render.AtLighting, camera, "lamps", l).Creates(lightMap(camera), view.Pixels.Width, view.Pixels.Height)
		g.Inject(render.AtLighting, camera, "shade", render.ModuleFunc(func(r *render.Run) {
			r.Cover(r.Texture(lightMap(r.Camera())), white, render.BlendMultiply)
		})).Reads(lightMap(camera))
	}
}

func (l *lamps) Run(r *render.Run) {
	r.Clear(black)
	for i := range l.seen.Len() {
		if l.seen.Viewers(i).Has(r.Camera()) {
			at, radius := l.seen.Placement(i).Origin, l.seen.Component(i).Radius
			light := driver.Light{Position: at, Radius: float32(radius), Color: white.NRGBA(), Intensity: 100}
			r.Light(light, r.AddViewer(l.seen.Entity(i), visibility.Circle(at, radius), 0))
			l.viewers++
		}
	}
}

func TestAnOffScreenCasterThrowsAShadowIntoView(t *testing.T) {
	s, effect := softStage(t), &lamps{}
	s.cameras.Edit(s.Find("camera")).Background = white
	render.AddEffect(s.bridge.Bridge, effect)
	s.Spawn(transform.At(20, 0), lamp{Radius: 25})
	s.Spawn(transform.At(100, 0), lamp{Radius: 25})
	caster := s.Spawn(transform.At(14, 0), render.Fill(geom.Box(1, 2), red))
	s.frame()
	s.wantColor(8, 0, black)
	s.wantColor(8, 8, white)
	wantCount(t, "viewers added", effect.viewers, 1)
	if bits := render.SightOf(s.World).Bits(nil, caster); bits.Has(0) || bits.Count() != 1 {
		t.Errorf("the caster's viewers are %b, want the lamp's alone", bits)
	}
}

// pond mirrors what is above y = 0.
type pond struct{ Shape geom.Shape }

type ponds struct{}

func (ponds) Mirror(m *render.Mirror, components []pond) {
	for i, p := range components {
		m.Bound(i, p.Shape.Bounds(), 0, 0)
	}
}

func (ponds) Inject(g *render.Graph, seen render.Seen[pond]) {
	for i := range seen.Len() {
		for camera := range seen.Viewers(i).All() {
			view, target := g.Views()[camera], render.Target{Name: "reflection", Camera: camera, Owner: seen.Entity(i)}
			g.Scene(camera).Reads(target)
			g.Inject(render.AtBackdrop, camera, "reflect", render.ModuleFunc(func(r *render.Run) {
				r.Clear(blue)
				r.Project(view.Projection().Mul(geom.Affine{X: geom.V(1, 0), Y: geom.V(0, -1)}))
				r.Draw(r.AddViewer(seen.Entity(i), visibility.Region(geom.Rect{Min: geom.V(-10, 0), Max: geom.V(10, math.Inf(1))}), 0))
				water := seen.Instance(i)
				r.Canvas().SetShape(&water, seen.Component(i).Shape)
				water.Color, water.Flags = white.NRGBA(), driver.Textured|driver.Projected
				style := render.DrawStyle{Texture: r.Texture(target), Ripple: driver.Ripple{Amplitude: 0.01, Wavelength: 1}}
				r.Canvas().AddFor(r.CameraViewer(), style, water)
			})).Creates(target, view.Pixels.Width, view.Pixels.Height)
		}
	}
}

func TestWaterReflectsWhatTheCameraCannotSee(t *testing.T) {
	s := softStage(t)
	render.AddEffect(s.bridge.Bridge, ponds{})
	s.transforms.Edit(s.Find("camera")).Position.Y = -8
	s.Spawn(transform.At(0, -10), pond{geom.Polygon(geom.V(-8, 10), geom.V(8, 10), geom.V(0, -10))})
	s.Spawn(ecs.Name("moon"), transform.At(0, 6), render.Fill(geom.Circle(2), red))
	s.Spawn(ecs.Name("sunk"), transform.At(4, -3), render.Fill(unitBox, green))
	s.Spawn(ecs.Name("boat"), transform.At(-4, -3), render.Fill(unitBox, green).WithOrder(1))
	wantCount(t, "draw calls", s.frame().submit.DrawCalls, 2)
	s.wantColor(0, -6, red)
	s.wantColor(4, -3, blue)
	s.wantColor(-4, -3, green)
	s.wantColor(9, -6, black)
	if ripple := s.backend.frame.Passes[2].Draws[0].Ripple; ripple.Wavelength != 1 {
		t.Errorf("the scene is drawn with the ripple %v", ripple)
	}
}

// tint is a post effect on its entity's camera.
type tint struct{ Color render.Color }

type tints struct{}

func (tints) Mirror(m *render.Mirror, components []tint) {
	for i := range components {
		m.Everywhere(i, 0)
	}
}

func (tints) Inject(g *render.Graph, seen render.Seen[tint]) {
	for i := range seen.Len() {
		for camera, view := range g.Views() {
			if view.Entity == seen.Entity(i) {
				g.Inject(render.AtPost, camera, "tint", render.ModuleFunc(func(r *render.Run) {
					r.Cover(r.Source(), seen.Component(i).Color, render.BlendAlpha)
				})).Filters()
			}
		}
	}
}

func TestAFilterChangesOnlyItsOwnCamera(t *testing.T) {
	s := softStage(t)
	render.AddEffect(s.bridge.Bridge, tints{})
	s.Spawn(render.Camera{Viewport: topRight, Background: black}, tint{green})
	s.Spawn(transform.At(-5, -5), render.Fill(geom.Box(4, 4), white))
	s.frame()
	s.wantColor(-5, -5, white)
	s.wantPixel(62, 37, green)
	s.wantPixel(62, 12, black)
}

func TestEffectsComeOldestFirst(t *testing.T) {
	s, effect := softStage(t), &lamps{}
	render.AddEffect(s.bridge.Bridge, effect)
	gone, older := s.Spawn(lamp{Radius: 1}), s.Spawn(lamp{Radius: 1})
	s.frame()
	s.Destroy(gone)
	younger := s.Spawn(lamp{Radius: 1}) // in the row of the one that is gone
	s.frame()
	if a, b := effect.seen.Entity(0), effect.seen.Entity(1); a != older || b != younger {
		t.Errorf("saw %v then %v, want %v then %v", a, b, older, younger)
	}
}
