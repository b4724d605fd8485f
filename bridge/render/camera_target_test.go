package render_test

import (
	"math"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

var tiny = render.Resolution{Width: 16, Height: 16}

// monitor shows at the origin what a camera sees of a red wall far away.
func monitor(s *stage) (screen, eye, wall ecs.Entity) {
	screen = s.Spawn(render.Sprite{Shape: poster, Texture: "feed"})
	eye = s.Spawn(transform.At(100, 0), render.Camera{Height: 4, Order: 5, Target: "feed", Resolution: tiny})
	wall = s.Spawn(transform.At(100, 0), render.Fill(poster, red))
	return screen, eye, wall
}

func TestACameraThatIsOffKeepsItsPictureAndOneThatIsGoneFreesIt(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		screen, eye, wall := monitor(s)
		s.frame()
		s.cameras.SetEnabled(eye, false)
		s.sprites.Edit(wall).Color = green
		s.idle(125)
		s.wantPixel(50, 50, red)
		s.cameras.SetEnabled(eye, true)
		s.frame()
		s.wantPixel(50, 50, green)

		freed := s.backend.freed
		s.Destroy(eye)
		s.Destroy(screen)
		s.frame()
		wantCount(t, "textures freed", s.backend.freed-freed, 1)
		s.wantReports()
	})
}

func TestASpriteOutlivesTheCameraThatItShows(t *testing.T) {
	inBothModes(t, func(_ *testing.T, s *stage) {
		_, eye, _ := monitor(s)
		s.frame()
		s.cameras.Remove(eye)
		s.idle(2)
		s.wantPlaceholder()
		s.wantReports(`"feed"`)
		s.cameras.Set(eye, render.Camera{Height: 4, Target: "feed"})
		s.frame()
		s.wantPixel(50, 50, red)
	})
}

func TestATargetsResolutionShapesItsSprite(t *testing.T) {
	inBothModes(t, func(_ *testing.T, s *stage) {
		screen, eye, _ := monitor(s)
		s.sprites.Edit(screen).Shape = geom.Shape{}
		s.frame()
		s.wantPixel(53, 50, black)
		s.cameras.Edit(eye).Resolution.Width *= 2
		s.frame()
		s.wantPixel(53, 50, red)
	})
}

func TestCamerasShareATargetAsTheyDoTheScreen(t *testing.T) {
	s := softStage(t)
	s.Spawn(render.Sprite{Shape: poster, Texture: "feed"})
	far := transform.At(100, 0)
	s.Spawn(far, render.Camera{Target: "feed", Viewport: render.Viewport{Width: 0.5, Height: 1}, Background: red, Resolution: tiny})
	s.Spawn(far, render.Camera{Target: "feed", Viewport: topRight, Background: blue.WithAlpha(0x80)})
	s.idle(3)
	s.wantPixel(40, 50, red)
	s.wantPixel(60, 40, render.Hex(0x000080))
	s.wantPixel(60, 60, black)
}

func TestAChainOfTargetsArrivesInOneFrameAndSurvivesASwap(t *testing.T) {
	s := softStage(t)
	_, _, wall := monitor(s)
	s.sprites.Set(wall, render.Sprite{Shape: poster, Texture: "first"})
	s.Spawn(transform.At(200, 0), render.Camera{Target: "first", Resolution: tiny, Background: green})
	s.frame()
	s.wantPixel(50, 50, green)
	wantError(t, s.bridge.SetBackend(limited(withoutTargets)), "needs targets")
	if err := s.bridge.SetBackend(soft.New()); err != nil {
		t.Fatal(err)
	}
	s.frame()
	s.wantPixel(50, 50, green)
}

func TestACameraWithATargetIsNotOnTheScreen(t *testing.T) {
	s := newStage(t, soft.New())
	s.Spawn(render.Camera{Target: "feed", Resolution: render.Resolution{Width: 200, Height: 200}})
	s.Spawn(transform.At(500, 0), render.Fill(unitBox, red))
	s.frame()
	s.wantPixel(50, 50, red)
	if view, ok := s.views.At(geom.V(150, 150)); ok {
		t.Errorf("beyond the screen is the view of %v", view.Entity)
	}
}

func TestBadZoomsAndTargetsHarmNoOtherCamera(t *testing.T) {
	for _, test := range []struct {
		field  string
		camera render.Camera
	}{
		{"Zoom", render.Camera{Zoom: -1}},
		{"Zoom", render.Camera{Zoom: math.NaN()}},
		{"Zoom", render.Camera{Zoom: math.Inf(1)}},
		{"Viewport", render.Camera{Target: "feed", Viewport: render.Viewport{Width: math.NaN(), Height: 1}}},
		{"Viewport", render.Camera{Target: "feed", Viewport: render.Viewport{Width: 2, Height: 1}}},
		{"Resolution", render.Camera{Target: "feed", Resolution: render.Resolution{Width: 8}}},
		{"Resolution", render.Camera{Target: "feed", Resolution: render.Resolution{Width: 129, Height: 1}}},
	} {
		s := limitedStage(t, smallTextures)
		s.Spawn(render.Fill(poster, red))
		s.Spawn(test.camera)
		s.idle(3)
		s.wantPixel(50, 50, red)
		s.wantReports("Camera." + test.field)
	}
}

func TestZoomMagnifiesAboutTheCentre(t *testing.T) {
	s := newStage(t, soft.New())
	camera := s.Spawn(transform.At(1, 0), render.Camera{Zoom: 4})
	s.Spawn(transform.At(3, 0), render.Fill(unitBox, red))
	s.Spawn(transform.At(5, 0), render.Fill(unitBox, blue))
	wantCount(t, "sprites drawn", s.frame().draw.Sent, 1)
	s.wantPixel(90, 50, red)
	if view, _ := s.views.Of(camera); view.ScreenToWorld(geom.V(90, 50)) != geom.V(3, 0) || view.Size() != geom.V(5, 5) {
		t.Errorf("the view spans %v, and its pixel (90, 50) is at %v", view.Size(), view.ScreenToWorld(geom.V(90, 50)))
	}
}
