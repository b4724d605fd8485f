package render_test

import (
	"bytes"
	"image"
	"math"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/gomono"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func centred(content string, size float64) render.Text {
	return render.Text{Content: content, TextStyle: render.TextStyle{Size: size, Align: render.AlignCenter, Anchor: render.AnchorMiddle}}
}

func TestScreenTextIsCrispAtAnyPosition(t *testing.T) {
	s := softStage(t)
	for _, size := range []float64{9, 11, 13, 16} {
		for _, y := range []float64{50, 50.3} {
			render.ScreenPen(s.World).Text("z", geom.V(20, y), render.TextStyle{Size: size, Anchor: render.AnchorBaseline})
			s.frame()
			bounds, _ := s.inked()
			x, picture := (bounds.Min.X+bounds.Max.X)/2, s.picture()
			if top, bottom := picture.RGBAAt(x, bounds.Min.Y).R, picture.RGBAAt(x, 49).R; bounds.Max.Y != 50 || min(top, bottom) < 180 {
				t.Errorf("size %v at y = %v: the ink is in %v, and its bars are %d and %d bright", size, y, bounds, top, bottom)
			}
		}
	}
}

func TestTextLiesWithinItsMeasureWhereItIsAligned(t *testing.T) {
	s := softStage(t)
	hud := render.ScreenPen(s.World)
	for i := range 9 {
		style := render.TextStyle{Align: render.Align(i % 3), Anchor: render.Anchor(i / 3)}
		size := hud.Measure("HHH\nHp", style)
		hud.Text("HHH\nHp", geom.V(50, 50), style)
		s.frame()
		corner := geom.V(50-size.X*float64(i%3)/2, 50-size.Y*float64(i/3)/2)
		box := image.Rect(int(corner.X), int(corner.Y), int(corner.X+size.X+1), int(corner.Y+size.Y+1))
		if bounds, _ := s.inked(); !bounds.In(box) || !box.Inset(5).In(bounds) {
			t.Errorf("%v, %v: the ink is in %v, and the measure says %v", style.Align, style.Anchor, bounds, box)
		}
	}
}

func TestWorldTextHasTheSameShapeAtAnyZoom(t *testing.T) {
	s := softStage(t)
	s.width, s.height = 400, 400
	e, texts := s.Spawn(centred("B8i", 1)), ecs.Write[render.Text](s.World)
	var perSquareEm float64
	for _, pixels := range []float64{128, 7, 13, 33, 90, 220} {
		texts.Edit(e).Size = pixels / 20
		s.frame()
		_, ink := s.inked()
		if ink /= pixels * pixels; perSquareEm == 0 {
			perSquareEm = ink
		}
		if !(math.Abs(ink/perSquareEm-1) < 0.07) {
			t.Errorf("at %v pixels the ink is %.3f square ems, want %.3f", pixels, ink, perSquareEm)
		}
	}
}

func TestHugeTextHasSharpEdgesAndNoSeams(t *testing.T) {
	s := softStage(t)
	s.width, s.height = 400, 400
	s.Spawn(centred("o", 30))
	s.frame()
	bounds, _ := s.inked()
	picture, middle := s.picture(), bounds.Min.Add(bounds.Max).Div(2)
	for degrees := range 360 {
		direction, edges, soft, inside := geom.V(1, 0).Rotate(float64(degrees)*math.Pi/180), 0, 0, false
		for r := range 200 {
			level := picture.RGBAAt(middle.X+int(direction.X*float64(r)), middle.Y+int(direction.Y*float64(r))).R
			if level != 0 && level != 255 {
				soft++
			} else if inside != (level == 255) {
				inside, edges = !inside, edges+1
			}
		}
		if edges == 0 || edges > 2 || soft > 6 {
			t.Fatalf("a ray at %d° crosses %d edges and %d grey pixels", degrees, edges, soft)
		}
	}
}

func TestTextIsCulledOrderedAndMovedLikeASprite(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		texts := ecs.Write[render.Text](s.World)
		e := s.Spawn(transform.At(-16, 0), render.Text{Content: "█", TextStyle: render.TextStyle{Font: render.FontMono, Size: 8, Anchor: render.AnchorMiddle}})
		s.Spawn(transform.At(0, 0), render.Fill(geom.Box(2, 2), red))
		wantCount(t, "seen", s.frame().cull.Sent, 1)

		texts.Edit(e).Content = "█████"
		wantCount(t, "seen once longer", s.frame().cull.Sent, 2)
		s.wantColor(-4, 0, white)
		s.wantColor(0, 0, red)

		texts.Edit(e).Order = 1
		s.frame()
		s.wantColor(0, 0, white)

		*s.transforms.Edit(e) = transform.Transform{Rotation: math.Pi / 2}
		s.frame()
		s.wantColor(0, 7, white)
		s.wantColor(-4, 0, black)
		if c := s.frame(); c.upload.Bytes != 0 {
			t.Errorf("a still text uploads %d bytes", c.upload.Bytes)
		}
	})
}

func TestInvalidTextIsReportedOnceAndJoinsWhenCorrected(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		e := s.Spawn(ecs.Name("sign"), centred("a", math.NaN()))
		s.Spawn(centred(strings.Repeat("a", 1<<17), 1))
		s.Spawn(render.Text{})
		s.frame()
		wantCount(t, "glyphs", s.frame().submit.Sent, 0)
		s.wantReports(`Size is NaN`, "Content is 131072 bytes long")
		ecs.Write[render.Text](s.World).Edit(e).Size = 0
		wantCount(t, "glyphs", s.frame().submit.Sent, 1)
	})
}

func TestUnknownFontFallsBackUntilItIsAdded(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		s.Spawn(transform.At(-16, 0), render.Text{Content: "iiiiiiiiiiiiiiii", TextStyle: render.TextStyle{Font: "wide"}})
		render.ScreenPen(s.World).Text("a", geom.V(0, 0), render.TextStyle{Font: "typo"})
		wantCount(t, "glyphs", s.frame().submit.Sent, 1)
		s.frame()
		s.wantReports(`Font is "wide"; it must be one of ["mono" "regular"]`, `the font "typo"`)

		wantError(t, render.AddFont(s.World, "wide", gomono.TTF[:200]), `font "wide" is not a usable`)
		if err := render.AddFont(s.World, "wide", gomono.TTF); err != nil {
			t.Fatal(err)
		}
		wantCount(t, "seen, now that it reaches the view", s.frame().cull.Sent, 1)
	})
}

func TestMissingCharactersAreVisible(t *testing.T) {
	s := softStage(t)
	for _, text := range []string{"世", "\xff", "\x01", "😀"} {
		render.ScreenPen(s.World).Text(text, geom.V(20, 20), render.TextStyle{})
		s.frame()
		if _, ink := s.inked(); ink < 10 {
			t.Errorf("%q has %.1f pixels of ink", text, ink)
		}
	}
}

func TestTextSurvivesASwapAndNeedsNoTextures(t *testing.T) {
	s := softStage(t)
	s.Spawn(centred("Ago", 8))
	s.frame()
	before := s.picture()
	bounds, ink := s.inked()
	bare := spyOn(soft.New())
	bare.info.Capabilities = driver.CapReadPixels
	for _, backend := range []driver.Backend{bare, soft.New()} {
		if err := s.bridge.SetBackend(backend); err != nil {
			t.Fatal(err)
		}
		s.frame()
		if now, got := s.inked(); !now.In(bounds.Inset(-1)) || math.Abs(got/ink-1) > 0.05 {
			t.Errorf("the text has %.0f of ink in %v, and had %.0f in %v", got, now, ink, bounds)
		}
	}
	if !bytes.Equal(before.Pix, s.picture().Pix) {
		t.Error("the picture differs after the swaps")
	}
	wantCount(t, "textures given to a backend without them", bare.created, 0)
	s.wantReports()
}

func TestOneAtlasServesAnyNumberOfGlyphs(t *testing.T) {
	const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	s := softStage(t)
	hud := render.ScreenPen(s.World)
	small := func() []byte {
		hud.Text("small", geom.V(9, 9), render.TextStyle{})
		s.frame()
		return s.picture().Pix
	}
	want := small()
	for size := 100.0; size < 112; size++ { // about twice what the atlas holds
		for _, letter := range letters {
			hud.Text(string(letter), geom.V(0, 0), render.TextStyle{Size: size, Color: red.WithAlpha(9)})
		}
	}
	if sent := s.frame().submit.Sent; sent < 12*len(letters) {
		t.Errorf("only %d glyphs were drawn", sent)
	}
	for size := 20.0; size < 23; size++ {
		hud.Text("Q", geom.V(0, 0), render.TextStyle{Size: size})
		s.frame()
	}
	if !bytes.Equal(small(), want) {
		t.Error("text looks different once the atlas has overflowed")
	}
	wantCount(t, "textures", s.backend.created, 1)
}

func TestAlignmentsAndAnchorsRoundTripAsText(t *testing.T) {
	var style render.TextStyle
	align, _ := render.AlignRight.MarshalText()
	anchor, _ := render.AnchorBaseline.MarshalText()
	if style.Align.UnmarshalText(align) != nil || style.Anchor.UnmarshalText(anchor) != nil ||
		style != (render.TextStyle{Align: render.AlignRight, Anchor: render.AnchorBaseline}) {
		t.Errorf("%s and %s read back as %+v", align, anchor, style)
	}
	wantError(t, style.Align.UnmarshalText([]byte("middle")), `"middle" is not an alignment`, "center")
}
