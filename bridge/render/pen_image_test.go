package render_test

import (
	"bytes"
	"image"
	"math"
	"testing"
	"testing/fstest"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/alloctest"
)

// quarters returns red and green over blue and white.
func quarters() image.Image {
	picture := stripes(red, green, blue, white)
	picture.Stride, picture.Rect = 8, image.Rect(0, 0, 2, 2)
	return picture
}

func TestPensDrawAnImageAsASpriteDoes(t *testing.T) {
	for _, style := range []render.ImageStyle{
		{}, {Filter: render.FilterNearest}, {FlipX: true}, {FlipY: true, Color: render.Hex(0x80ff40)},
		{Region: render.Cell(1, 0, 1, 2), Blend: render.BlendAdd}, {Rotation: math.Pi / 2, Filter: render.FilterNearest},
	} {
		s := softStage(t)
		s.setTexture("icon", quarters())
		e := s.Spawn(transform.Transform{Position: geom.V(2, 1), Rotation: style.Rotation}, render.Sprite{
			Shape: geom.Box(8, 4), Texture: "icon", Region: style.Region, Color: style.Color, Blend: style.Blend,
			Filter: style.Filter, FlipX: style.FlipX, FlipY: style.FlipY,
		})
		s.frame()
		want := s.picture().Pix
		s.Destroy(e)

		render.WorldPen(s.World).Image("icon", corners(-2, -1, 6, 3), style)
		if s.frame(); !bytes.Equal(s.picture().Pix, want) {
			t.Errorf("a world pen's image with %+v differs from its sprite", style)
		}
		style.Rotation *= -1
		render.ScreenPen(s.World).Image("icon", corners(40, 35, 80, 55), style)
		if s.frame(); !bytes.Equal(s.picture().Pix, want) {
			t.Errorf("a screen pen's image with %+v differs from its sprite", style)
		}
		s.wantReports()
	}
}

func TestARowOfHeartsTakesOneDrawCallAndAllocatesNothing(t *testing.T) {
	s := newStage(t, driver.Null{})
	s.textures().SetFS(fstest.MapFS{"heart.png": pngOf(t, quarters())})
	hud := render.ScreenPen(s.World)
	var c counts
	frames := func() {
		for range 130 {
			for i := range 10 {
				slot := geom.RectAround(geom.V(float64(9*i), 9), geom.V(8, 8))
				hud.Rect(slot, render.Ink{Color: blue})
				hud.Image("heart.png", slot, render.ImageStyle{Region: render.Cell(i/7, 0, 1, 1)})
			}
			hud.Image("unseen.png", corners(200, 0, 210, 10), render.ImageStyle{})
			c = s.frame()
		}
	}
	frames()
	wantCount(t, "allocations", alloctest.Count(frames), 0)
	wantCount(t, "instances", c.submit.Sent, 20)
	wantCount(t, "draw calls", c.submit.DrawCalls, 1)
	wantCount(t, "textures created", s.backend.created, 1)
	s.wantReports()
}

func TestAPensBadImageIsReportedOnce(t *testing.T) {
	area := corners(30, 30, 70, 70)
	for report, draw := range map[string]func(render.Pen){
		`within the 2x2 pixels of "icon"`: func(p render.Pen) { p.Image("icon", area, render.ImageStyle{Region: render.Cell(2, 0, 1, 1)}) },
		"must name a texture":             func(p render.Pen) { p.Image("", area, render.ImageStyle{}) },
		"linear or nearest":               func(p render.Pen) { p.Image("icon", area, render.ImageStyle{Filter: 9}) },
		"alpha, add or multiply":          func(p render.Pen) { p.Image("icon", area, render.ImageStyle{Blend: 9}) },
		"must be numbers":                 func(p render.Pen) { p.Image("icon", area, render.ImageStyle{Rotation: math.NaN()}) },
	} {
		s := softStage(t)
		s.setTexture("icon", quarters())
		for range 3 {
			draw(render.ScreenPen(s.World))
			wantCount(t, "instances", s.frame().submit.Sent, 0)
		}
		s.wantReports(report)
	}

	missing, bare := softStage(t), limitedStage(t, func(info *driver.Info) { info.Capabilities = 0 })
	for _, s := range []*stage{missing, bare, missing, bare} {
		render.ScreenPen(s.World).Image("gone.png", area, render.ImageStyle{Color: green, Region: render.Cell(1, 1, 16, 16)})
		s.frame()
	}
	missing.wantPlaceholder()
	missing.wantReports(`texture "gone.png" is drawn as a placeholder`)
	bare.wantReports("needs textures")
}
