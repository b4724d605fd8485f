package render_test

import (
	"bytes"
	"image"
	"image/draw"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// crispInk draws a frame and returns its ink, which must be there and hold no grey.
func (s *stage) crispInk() []byte {
	s.tb.Helper()
	s.frame()
	bounds, _ := s.inked()
	ink := image.NewRGBA(bounds)
	draw.Draw(ink, bounds, s.picture(), bounds.Min, draw.Src)
	if bounds.Empty() || slices.ContainsFunc(ink.Pix, func(level byte) bool { return level != 0 && level != 255 }) {
		s.tb.Errorf("the ink in %v is missing or has grey", bounds)
	}
	return ink.Pix
}

func TestCrispTextIsTheSameWholePixelsWhereverAndHoweverItIsDrawn(t *testing.T) {
	const content = "Will 80\nam!"
	s := softStage(t)
	pen, style := render.WorldPen(s.World), render.TextStyle{Size: 15, Align: render.AlignCenter, Crisp: true}
	inMetres := style
	inMetres.Size /= 5
	render.ScreenPen(s.World).Text(content, geom.V(50, 20), style)
	want := s.crispInk()
	for i := range 10 {
		at := geom.V(0.02, 0.06).Mul(float64(i))
		for way, write := range map[string]func(){
			"a screen pen":    func() { render.ScreenPen(s.World).Text(content, at.Mul(5).Add(geom.V(50, 20)), style) },
			"a pen in pixels": func() { pen.InPixels().Text(content, at, style) },
			"a world pen":     func() { pen.Text(content, at, inMetres) },
		} {
			if write(); !bytes.Equal(s.crispInk(), want) {
				t.Errorf("%s draws other pixels at %v", way, at)
			}
		}
		e := s.Spawn(transform.AtPoint(at), render.Text{Content: content, TextStyle: inMetres})
		if !bytes.Equal(s.crispInk(), want) {
			t.Errorf("a Text draws other pixels at %v", at)
		}
		s.Destroy(e)
	}
}

func TestCrispTextHasNoGreyWhenTurnedHugeOrWithoutTextures(t *testing.T) {
	for _, s := range []*stage{softStage(t), limitedStage(t, func(info *driver.Info) { info.Capabilities = driver.CapReadPixels })} {
		for _, size := range []float64{1, 3.7, 30} {
			text := centred("ao", size)
			text.Crisp = true
			e := s.Spawn(transform.Transform{Rotation: 0.3}, text)
			s.crispInk()
			s.Destroy(e)
		}
	}
}

func TestSmallCrispTextLosesNoStroke(t *testing.T) {
	s := softStage(t)
	for size := 7.0; size <= 16; size++ {
		render.ScreenPen(s.World).Text("H", geom.V(20, 20), render.TextStyle{Size: size, Crisp: true})
		s.frame()
		bounds, _ := s.inked()
		picture := s.picture()
		for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
			if bounds.Dx() < 3 || picture.RGBAAt(bounds.Min.X, y).R == 0 || picture.RGBAAt(bounds.Max.X-1, y).R == 0 {
				t.Fatalf("at %v pixels, row %d of the H in %v lacks a stem", size, y, bounds)
			}
		}
	}
}

func TestAPixelPerfectCameraEnlargesTheSameCrispText(t *testing.T) {
	s := newStage(t, soft.New())
	s.Spawn(render.Camera{Background: black}, render.PixelPerfect{Width: 49, Height: 49, PixelsPerMeter: 16})
	render.ScreenPen(s.World).Text("1UP", geom.V(20, 20), render.TextStyle{Size: 12, Crisp: true})
	s.crispInk()
	bounds, ink := s.inked()
	s.Spawn(transform.At(-0.71, 0.33), render.Text{Content: "1UP", TextStyle: render.TextStyle{Size: 0.75, Crisp: true}})
	s.crispInk()
	if got, gotInk := s.inked(); got.Size() != bounds.Size().Mul(2) || gotInk != 4*ink {
		t.Errorf("%v pixels in %v are not twice as high and wide as %v in %v", gotInk, got, ink, bounds)
	}
}
