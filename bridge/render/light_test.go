package render_test

import (
	"math"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// floodlight lights the whole stage fully.
var floodlight = render.Light{Radius: 100, Intensity: 1e4}

// darken makes the stage a white wall that shows the light alone.
func (s *stage) darken() {
	s.cameras.Edit(s.Find("camera")).Background = white
	s.Spawn(render.Ambient{Color: black})
}

// viewersOverOrigin counts the viewers that see the origin.
func (s *stage) viewersOverOrigin() int {
	probe := s.Spawn(render.Fill(unitBox, red))
	defer s.Destroy(probe)
	s.frame()
	return render.SightOf(s.World).Bits(nil, probe).Count()
}

func TestWhatCastsAShadow(t *testing.T) {
	wall := render.Sprite{Shape: geom.Box(1, 2), Layers: 2}
	for name, c := range map[string]struct {
		edit   func(*render.Light)
		caster []any
		want   render.Color
	}{
		"a sprite off screen":       {func(*render.Light) {}, []any{wall}, black},
		"one of the casting layers": {func(l *render.Light) { l.Casters = 2 }, []any{wall}, black},
		"not another layer":         {func(l *render.Light) { l.Casters = 1 }, []any{wall}, white},
		"not with NoShadows":        {func(l *render.Light) { l.NoShadows = true }, []any{wall}, white},
		"not a decoration":          {func(*render.Light) {}, []any{wall, render.NoCasting{}}, white},
		"not a glow":                {func(*render.Light) {}, []any{render.Sprite{Shape: wall.Shape, Blend: render.BlendAdd}}, white},
		"not particles":             {func(*render.Light) {}, []any{sparks{Count: 1}}, white},
	} {
		t.Run(name, func(t *testing.T) {
			inBothModes(t, func(_ *testing.T, s *stage) {
				render.AddDrawable(s.bridge.Bridge, sparkPainter{})
				s.darken()
				light := floodlight
				c.edit(&light)
				s.Spawn(transform.At(20, 0), light)
				s.Spawn(append(c.caster, transform.At(14, 0))...)
				s.frame()
				s.wantColor(8, 0, c.want)
				s.wantColor(8, 8, white)
			})
		})
	}
}

func TestOnlyVisibleShadowingLightsAddAViewerAndCamerasShareIt(t *testing.T) {
	s := softStage(t)
	s.transforms.Edit(s.Find("camera")).Position.X = 30
	s.Spawn(transform.At(30, 0), render.Camera{Viewport: topRight})
	s.Spawn(transform.At(-5, 0), render.Light{Radius: 20})
	s.Spawn(render.Light{Radius: 50, NoShadows: true})
	wantCount(t, "viewers of an off-screen light and a shadowless one", s.viewersOverOrigin(), 0)
	for range 70 {
		s.Spawn(transform.At(15, 0), render.Light{Radius: 16})
	}
	wantCount(t, "viewers of 70 lights that two cameras see", s.viewersOverOrigin(), 70)
}

func TestAmbientLightStaysWhenTheLastLightLeaves(t *testing.T) {
	inBothModes(t, func(_ *testing.T, s *stage) {
		dusk := render.Hex(0x3366cc)
		s.darken()
		s.Spawn(render.Ambient{Color: dusk})
		lamp := s.Spawn(render.Light{Radius: 3, Intensity: 100})
		s.frame()
		s.wantColor(0, 0, white)
		s.wantColor(8, 0, dusk)
		s.transforms.Edit(lamp).Position.X = 100
		s.frame()
		s.wantColor(0, 0, dusk)
		s.wantColor(8, 0, dusk)
	})
}

func TestALightShowsWithoutAnAmbientAndLeavesTheRestAlone(t *testing.T) {
	s := softStage(t)
	s.Spawn(render.Fill(geom.Box(30, 30), render.Hex(0x404040)))
	plain := s.frame().graph.Sent
	s.Spawn(render.Light{Color: red, Radius: 3, Intensity: 100})
	wantCount(t, "passes that a light adds", s.frame().graph.Sent-plain, 2)
	s.wantColor(0, 0, render.Hex(0x804040))
	s.wantColor(8, 0, render.Hex(0x404040))
}

func TestEachCameraChoosesItsLighting(t *testing.T) {
	for name, c := range map[string]struct {
		extra any
		want  render.Color
	}{
		"the world's": {ecs.Name("inset"), red},
		"none":        {render.NoLighting{}, white},
		"its own":     {render.Ambient{Color: green}, green},
	} {
		t.Run(name, func(t *testing.T) {
			s := softStage(t)
			s.cameras.Edit(s.Find("camera")).Background = white
			s.Spawn(render.Camera{Viewport: topRight, Background: white}, c.extra)
			s.Spawn(render.Ambient{Color: red})
			s.frame()
			s.wantPixel(75, 25, c.want)
			s.wantPixel(25, 75, red)
		})
	}
}

func TestASeeThroughCameraShadesOnlyWhatItDraws(t *testing.T) {
	s := softStage(t)
	*s.cameras.Edit(s.Find("camera")) = render.Camera{Background: white, Layers: 1}
	s.Spawn(render.Camera{Background: black.WithAlpha(0), Layers: 2}, render.Ambient{Color: blue})
	s.Spawn(render.Sprite{Shape: geom.Box(2, 2), Layers: 2})
	s.frame()
	s.wantColor(0, 0, blue)
	s.wantColor(5, 0, white)
}

func TestInvalidEffectsAreReportedOnceAndLeftOut(t *testing.T) {
	for want, component := range map[string]any{
		"Light.Radius is NaN":       render.Light{Radius: math.NaN()},
		"Light.Intensity is -1":     render.Light{Intensity: -1},
		"Light.Softness is 2":       render.Light{Softness: 2},
		"Water.Shape":               render.Water{Shape: geom.Segment(geom.V(0, 0), geom.V(1, 0))},
		"have a size above 0":       render.Water{Shape: geom.Box(1, 0)},
		"Water.Reflectivity is 2":   render.Water{Shape: unitBox, Reflectivity: 2},
		"Water.Amplitude is -1":     render.Water{Shape: unitBox, Amplitude: -1},
		"Water.Wavelength is +Inf":  render.Water{Shape: unitBox, Wavelength: math.Inf(1)},
		"Water.Period is -1":        render.Water{Shape: unitBox, Period: -1},
		"Water.Phase is NaN":        render.Water{Shape: unitBox, Phase: math.NaN()},
		"PostEffect.Source":         render.PostEffect{},
		"PostEffect.Params.a is []": render.PostEffect{Source: "x", Params: render.Params{"b": {math.NaN()}, "a": {}}},
	} {
		inBothModes(t, func(t *testing.T, s *stage) {
			plain := s.frame().graph.Sent
			s.Spawn(component)
			s.frame()
			wantCount(t, "passes", s.frame().graph.Sent, plain)
			s.wantReports(want)
		})
	}
}

func TestAStillSceneWithEveryEffectUploadsAndAllocatesNothing(t *testing.T) {
	s := newStage(t, driver.Null{})
	s.Spawn(render.Camera{}, render.Ambient{Color: blue}, render.PostEffect{Source: "x", Params: render.Params{"a": {1}, "b": {2}}})
	s.Spawn(transform.At(0, 3), render.Light{}, render.Fill(unitBox, red))
	s.Spawn(transform.At(0, -5), render.Water{Shape: geom.Box(20, 10)})
	s.frame()
	if c := s.frame(); c.upload.Bytes != 0 || c.graph.Sent < 7 {
		t.Errorf("%d passes uploaded %d bytes", c.graph.Sent, c.upload.Bytes)
	}
	wantCount(t, "allocations", int(testing.AllocsPerRun(20, func() { s.frame() })), 0)
	s.wantReports()
}
