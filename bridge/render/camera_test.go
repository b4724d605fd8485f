package render_test

import (
	"errors"
	"image"
	"math"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

var topRight = render.Viewport{X: 0.5, Y: 0.5, Width: 0.5, Height: 0.5}

func TestViewerBitsFollowTheCameras(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		second := s.Spawn(transform.At(15, 0), render.Camera{})
		var sprites []ecs.Entity
		for _, x := range []float64{0, 7, 20, 40} {
			sprites = append(sprites, s.Spawn(transform.At(x, 0), render.Fill(unitBox, red)))
		}
		wantBits := func(want ...uint64) {
			s.frame()
			got := make([]uint64, len(sprites))
			for i, e := range sprites {
				copy(got[i:i+1], render.SightOf(s.World).Bits(nil, e))
			}
			if !slices.Equal(got, want) {
				t.Errorf("the bits are %02b, want %02b", got, want)
			}
		}
		wantBits(0b01, 0b11, 0b10, 0b00)
		s.Destroy(second)
		s.Spawn(transform.At(40, 0), render.Camera{Height: 10})
		wantBits(0b01, 0b01, 0b00, 0b10)
	})
}

func TestAMinimapShowsItsOwnLayers(t *testing.T) {
	s := newStage(t, soft.New())
	minimap := s.Spawn(render.Camera{Height: 40, Viewport: topRight, Layers: 2, Order: 1, Background: blue})
	s.Spawn(render.Camera{Layers: 1, Background: black})
	s.Spawn(transform.At(-5, 0), render.Sprite{Shape: geom.Box(4, 4), Color: red, Layers: 1})
	s.Spawn(transform.At(0, -5), render.Sprite{Shape: geom.Box(4, 4), Color: green, Layers: 2})
	wantCount(t, "draw calls", s.frame().submit.DrawCalls, 2)
	s.wantPixel(25, 50, red)
	s.wantPixel(50, 75, black)
	s.wantPixel(68, 25, blue)
	s.wantPixel(75, 31, green)
	if view, _ := s.views.At(geom.V(75, 25)); view.Entity != minimap {
		t.Errorf("the view at the top right is %v, want the minimap", view.Entity)
	}

	s.cameras.Edit(minimap).Background = blue.WithAlpha(0x80)
	s.frame()
	s.wantPixel(68, 25, render.Hex(0x000080))
	s.cameras.SetEnabled(minimap, false)
	s.frame()
	s.wantPixel(75, 31, black)
}

func TestMoreThan64CamerasEachDrawTheirOwn(t *testing.T) {
	s := newStage(t, soft.New())
	for i := range 100 {
		at, part := transform.At(float64(i)*10, 0), render.Viewport{X: float64(i%10) / 10, Y: float64(i/10) / 10, Width: 0.1, Height: 0.1}
		s.Spawn(at, render.Camera{Height: 2, Viewport: part}, render.Fill(unitBox, render.RGB(uint8(i), 0, 0)))
	}
	wantCount(t, "draw calls", s.frame().submit.DrawCalls, 100)
	for i := range 100 {
		s.wantPixel(i%10*10+5, 95-i/10*10, render.RGB(uint8(i), 0, 0))
	}
}

func TestScreenAndWorldAgreeWithThePicture(t *testing.T) {
	s := newStage(t, soft.New())
	s.width, s.height = 160, 120
	camera := s.Spawn(transform.At(3, 4).Turned(math.Pi/2).Scaled(-2, 2), render.Camera{Height: 10, Viewport: topRight})
	s.Spawn(transform.At(3, 9), render.Fill(unitBox, red))
	s.frame()
	view, _ := s.views.Of(camera)
	for screen, world := range map[geom.Vec2]geom.Vec2{{X: 120, Y: 30}: {X: 3, Y: 4}, {X: 150, Y: 30}: {X: 3, Y: 9}, {X: 120, Y: 0}: {X: -2, Y: 4}} {
		if got := view.ScreenToWorld(screen); !(got.Sub(world).Len() < 1e-9) {
			t.Errorf("ScreenToWorld(%v) = %v, want %v", screen, got, world)
		}
		if got := view.WorldToScreen(world); !(got.Sub(screen).Len() < 1e-9) {
			t.Errorf("WorldToScreen(%v) = %v, want %v", world, got, screen)
		}
	}
	s.wantPixel(150, 30, red)
}

func TestEveryPixelIsInTheViewThatDrewIt(t *testing.T) {
	s := softStage(t)
	s.Spawn(render.Camera{Viewport: render.Viewport{X: 0.2, Y: 0.3, Width: 0.25, Height: 0.4}, Background: red, Order: 1})
	s.frame()
	picture := s.picture()
	for i := range 101 * 101 {
		x, y := i%101, i/101
		view, ok := s.views.At(geom.V(float64(x), float64(y)))
		if ok != image.Pt(x, y).In(picture.Rect) || ok && view.Camera.Background.NRGBA().R != picture.RGBAAt(x, y).R {
			t.Fatalf("pixel (%d, %d) is %v, and the view there is %v, %t", x, y, picture.RGBAAt(x, y), view.Entity, ok)
		}
	}
}

func TestACameraOnABodyMovesWithItsPicture(t *testing.T) {
	s := newStage(t, soft.New())
	body := s.Spawn(render.Fill(unitBox, red), render.Camera{})
	glide(s, body, geom.Pose{}, geom.Pose{Position: geom.V(30, 0), Rotation: 1})
	for _, s.time.Alpha = range []float64{0, 0.3, 1} {
		s.frame()
		s.wantPixel(50, 50, red)
		if view, _ := s.views.Of(body); math.Abs(view.Pose.Rotation-s.time.Alpha) > 1e-9 {
			t.Errorf("at %v of the step the camera is turned by %v", s.time.Alpha, view.Pose.Rotation)
		}
	}
}

func TestAnEmptyWindowHarmsNothing(t *testing.T) {
	s := softStage(t)
	s.Spawn(render.Fill(unitBox, red))
	for _, size := range [][2]int{{0, 0}, {800, 0}, {-1, 5}} {
		s.width, s.height = size[0], size[1]
		wantCount(t, "draw calls", s.frame().submit.DrawCalls, 0)
	}
	s.width, s.height = 100, 100
	s.frame()
	s.wantColor(0, 0, red)
	s.wantReports()
}

func TestInvalidCamerasAreLeftOutAndReportedOnce(t *testing.T) {
	for field, components := range map[string][]any{
		"Camera.Height":      {render.Camera{Height: -1}},
		"Camera.Viewport":    {render.Camera{Viewport: render.Viewport{Width: 1}}},
		"Transform.Position": {render.Camera{}, transform.At(math.NaN(), 0)},
	} {
		s := softStage(t)
		s.Spawn(render.Fill(unitBox, red))
		e := s.Spawn(components...)
		for range 3 {
			wantCount(t, "draw calls", s.frame().submit.DrawCalls, 1)
		}
		s.wantReports(field)
		s.cameras.Set(e, render.Camera{})
		s.transforms.Set(e, transform.At(0, 0))
		wantCount(t, "draw calls", s.frame().submit.DrawCalls, 2)
	}
}

func TestAWorldWithoutACameraIsFramed(t *testing.T) {
	s := newStage(t, driver.Null{})
	s.frame()
	s.Spawn(transform.At(500, 300), render.Fill(unitBox, red))
	s.Spawn(transform.At(900, 310), render.Fill(unitBox, red))
	wantCount(t, "sprites drawn", s.frame().draw.Sent, 2)

	s.SetActive(s.Spawn(render.Camera{}), false)
	wantCount(t, "sprites drawn with the only camera off", s.frame().draw.Sent, 0)
}

func TestTheStandInCameraForgetsALevelThatWasReplaced(t *testing.T) {
	for _, full := range []bool{false, true} {
		s := newStage(t, driver.Null{})
		s.setFull(full)
		wantCentre := func(want geom.Vec2) {
			t.Helper()
			s.frame()
			if view, _ := s.views.Of(ecs.Entity{}); view.Pose.Position != want {
				t.Errorf("full %t: the view is centred on %v, want %v", full, view.Pose.Position, want)
			}
		}
		old := s.Spawn(transform.At(-500, 0), render.Fill(unitBox, red))
		wantCentre(geom.V(-500, 0))
		s.Spawn(transform.At(500, 0), render.Fill(unitBox, red))
		s.Destroy(old)
		wantCentre(geom.V(500, 0))
		s.Spawn(transform.At(520, 0), render.Fill(unitBox, red))
		wantCentre(geom.V(510, 0))
	}
}

func TestCameraWidthKeepsARectangleInAnyPicture(t *testing.T) {
	s := newStage(t, driver.Null{})
	camera := s.Spawn(ecs.Name("eye"), render.Camera{Width: 20, Height: 10})
	for picture, want := range map[image.Point]geom.Vec2{{400, 100}: {X: 40, Y: 10}, {100, 100}: {X: 20, Y: 20}} {
		s.width, s.height = picture.X, picture.Y
		s.frame()
		view, _ := s.views.Of(camera)
		corner, ok := s.views.WorldAt(geom.Vec2{})
		if view.Size() != want || !ok || corner != geom.V(-want.X/2, want.Y/2) {
			t.Errorf("a picture of %v spans %v from %v, want %v", picture, view.Size(), corner, want)
		}
	}
	if _, ok := s.views.WorldAt(geom.V(-1, 0)); ok {
		t.Error("a point beside the picture is in the world")
	}
	s.cameras.Edit(camera).Width = -1
	s.frame()
	wantError(t, errors.Join(s.reported...), `"eye": Camera.Width is -1`)
	s.reported = nil
}
