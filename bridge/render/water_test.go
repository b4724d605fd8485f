package render_test

import (
	"bytes"
	"math"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// lookingGlass is water that adds nothing to its reflection.
var lookingGlass = render.Water{Shape: geom.Box(16, 20), Reflectivity: 1, Still: true}

func TestWaterReflectsWhatIsOutOfViewAndSortsAmongSprites(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		*s.cameras.Edit(s.Find("camera")) = render.Camera{Background: black, Layers: 1}
		s.transforms.Edit(s.Find("camera")).Position.Y = -8
		s.Spawn(transform.At(4, -3), render.Fill(unitBox, green))
		s.Spawn(transform.At(0, -10), lookingGlass)
		s.Spawn(transform.At(-4, -3), render.Fill(unitBox, green))
		s.Spawn(transform.At(0, 6), render.Fill(geom.Circle(2), red))
		s.Spawn(transform.At(5, 6), render.Sprite{Shape: geom.Circle(2), Layers: 2})
		tooHigh := s.Spawn(transform.At(0, 20), render.Fill(unitBox, red))
		s.frame()
		s.wantColor(0, -6, red)
		s.wantColor(5, -6, black)
		s.wantColor(4, -3, black)
		s.wantColor(-4, -3, green)
		wantCount(t, "viewers of what is reflected below the view", render.SightOf(s.World).Bits(nil, tooHigh).Count(), 0)
	})
}

func TestTheSurfaceTurnsAndScalesWithTheWater(t *testing.T) {
	s := softStage(t)
	placed := transform.At(6, 0).Turned(math.Pi / 2)
	placed.Scale = geom.V(-1, 0.5) // so that the surface is the line x = 1
	s.Spawn(placed, lookingGlass)
	s.Spawn(transform.At(-4, 3), render.Fill(geom.Circle(1), red))
	s.frame()
	s.wantColor(6, 3, red)
	s.wantColor(6, -3, black)
}

func TestRipplesFollowSimulatedTimeAndSurviveASwap(t *testing.T) {
	s := softStage(t)
	pond := s.Spawn(transform.At(0, -5), render.Water{Shape: geom.Box(20, 10), Amplitude: 0.5, Wavelength: 2, Period: 3})
	s.Spawn(transform.At(0, 5), render.Fill(geom.Box(4, 8), red), render.Light{})
	at := func(seconds float64) []byte {
		s.time.Elapsed = seconds
		s.frame()
		return s.picture().Pix
	}
	start := at(1)
	if bytes.Equal(start, at(2)) {
		t.Error("the ripples stand still")
	}
	if err := s.bridge.SetBackend(soft.New()); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(start, at(1+3e6)) {
		t.Error("the picture differs a whole number of periods later")
	}
	water := ecs.Write[render.Water](s.World).Edit(pond)
	water.Period, water.Phase = math.Inf(1), 1.0/3
	if !bytes.Equal(start, at(2)) {
		t.Error("with an infinite period, the phase alone does not set the ripples")
	}
}

func TestAReflectionShowsTheLightAndShadowsOfItsScene(t *testing.T) {
	s := softStage(t)
	s.darken()
	s.transforms.Edit(s.Find("camera")).Position.Y = -10
	s.Spawn(transform.At(0, -10), lookingGlass)
	s.Spawn(transform.At(0, 12), render.Light{Radius: 9, Intensity: 1e4}) // it reaches neither the view nor the water
	s.Spawn(transform.At(2, 12), render.Fill(geom.Box(0.5, 3), white))
	s.frame()
	s.wantColor(-5, -12, white)
	s.wantColor(5, -12, black)
	s.wantColor(0, -1, black)
}
