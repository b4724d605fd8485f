package render_test

import (
	"image"
	"math"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/alloctest"
)

const letters = ".RGBWM"

var lettered = []render.Color{black, red, green, blue, white, magenta}

// framed makes a sprite of a picture that is spelled in letters, a word to a row. In its texture magenta lies around it.
func (s *stage) framed(picture string, width, height float64) render.Sprite {
	rows := strings.Fields(picture)
	atlas := image.NewNRGBA(image.Rect(0, 0, len(rows[0])+2, len(rows)+2))
	for y := range atlas.Rect.Dy() {
		for x := range atlas.Rect.Dx() {
			if atlas.SetNRGBA(x, y, magenta.NRGBA()); image.Pt(x, y).In(atlas.Rect.Inset(1)) {
				atlas.SetNRGBA(x, y, lettered[strings.IndexByte(letters, rows[y-1][x-1])].NRGBA())
			}
		}
	}
	s.setTexture(picture, atlas)
	region := render.Region{X: 1, Y: 1, Width: uint16(len(rows[0])), Height: uint16(len(rows))}
	return render.Sprite{Shape: geom.Box(width, height), Texture: picture, Region: region, Filter: render.FilterNearest}
}

// wantPicture draws a frame of the size of a picture in letters, with a pixel to the metre.
func (s *stage) wantPicture(want string) counts {
	s.tb.Helper()
	rows := strings.Fields(want)
	s.width, s.height, s.cameras.Edit(s.Find("camera")).Height = len(rows[0]), len(rows), float64(len(rows))
	c, got := s.frame(), ""
	for picture, i := s.picture(), 0; i < s.width*s.height; i++ {
		if i > 0 && i%s.width == 0 {
			got += " "
		}
		letter, p := "?", picture.RGBAAt(i%s.width, i/s.width)
		for at, c := range lettered {
			if c == render.RGB(p.R, p.G, p.B) {
				letter = letters[at : at+1]
			}
		}
		got += letter
	}
	if got != want {
		s.tb.Errorf("the picture is\n%s, want\n%s", got, want)
	}
	return c
}

func TestRepeatFillsABoxWithCopies(t *testing.T) {
	for _, c := range []struct {
		want   string
		repeat render.Repeat
		edit   func(*render.Sprite)
	}{
		{".RGRGR. .BWBWB. .RGRGR.", render.Repeat{Size: geom.V(2, 2)}, nil},
		{".RGRGR. .RGRGR. .BWBWB.", render.Repeat{Size: geom.V(2, 4)}, nil},
		{".RRGGR. .RRGGR. .BBWWB.", render.Repeat{Size: geom.V(4, 0)}, nil}, // it ends halfway through a pixel
		{".RGGRR. .BWWBB. .BWWBB.", render.Repeat{Size: geom.V(0, 4), Offset: geom.V(7, 1)}, nil},
		{".RGRGR. .BWBWB. .RGRGR.", render.Repeat{Size: geom.V(2, 2)}, func(s *render.Sprite) { s.FlipX, s.FlipY = true, true }},
		{"..GRGR. ..WBWB. ..GRGR.", render.Repeat{Size: geom.V(2, 2)}, func(s *render.Sprite) { s.FlipX, s.Shape, s.Pivot.X = true, geom.Box(4, 3), 0.125 }},
		{".RGRGR. .BWBWB. .......", render.Repeat{}, func(s *render.Sprite) { s.Shape, s.Pivot.Y = geom.Box(5, 2), -0.25 }},
		{"GRGRGRG WBWBWBW GRGRGRG", render.Repeat{Size: geom.V(2, 2), EndlessX: true}, nil},
		{"WWWWWWW WWWWWWW WWWWWWW", render.Repeat{EndlessX: true}, func(s *render.Sprite) { s.Texture = "" }},
	} {
		inBothModes(t, func(_ *testing.T, s *stage) {
			sprite := s.framed("RG BW", 5, 3)
			if c.edit != nil {
				c.edit(&sprite)
			}
			s.Spawn(sprite, c.repeat)
			s.wantPicture(c.want)
		})
	}
}

func TestAnEndlessBackdropScrollsWithoutSendingRecords(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		e := s.Spawn(transform.At(0, 0.5), s.framed("RGB", 3, 1), render.Repeat{EndlessX: true}, render.Parallax{Factor: geom.V(0.5, 1)})
		s.wantPicture("BRGBR .....")
		for x, want := range map[float64]string{2: "RGBRG .....", -2: "GBRGB .....", 6e8 + 4: "GBRGB ....."} {
			s.look(x, 0)
			c := s.wantPicture(want)
			wantCount(t, "records sent", c.upload.Sent+c.submit.Sent, 0)
		}
		s.look(0, 50)
		wantCount(t, "pieces drawn from far above", s.wantPicture("..... .....").draw.Sent, 0)
		ecs.Write[render.Repeat](s.World).Edit(e).EndlessY = true
		s.wantPicture("BRGBR BRGBR")
		s.cameras.Edit(s.Find("camera")).Height = 1e9
		if drawn := s.frame().draw.Sent; drawn == 0 || drawn > 514*514 {
			t.Errorf("from very far it has %d pieces", drawn)
		}
	})
}

func TestALongRepeatCostsWhatEachCameraSees(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		wall := s.framed("RGB", 30_001, 1)
		wall.Pivot.X = -0.5
		s.Spawn(wall, render.Repeat{})
		s.cameras.Edit(s.Find("camera")).Viewport = render.Viewport{Width: 0.5, Height: 1}
		s.Spawn(transform.At(30_000, 0), render.Camera{Height: 1, Viewport: render.Viewport{X: 0.5, Width: 0.5, Height: 1}, Background: black})
		s.look(1, 0)
		wantCount(t, "pieces drawn", s.wantPicture(".RGBGBR.").draw.Sent, 8)
		s.look(9001, 0)
		wantCount(t, "records sent", s.wantPicture("BRGBGBR.").submit.Sent, 0)
	})
}

func TestNineSliceKeepsItsCornersAtAnySizeAndScale(t *testing.T) {
	const panel = "RGGB W..G BWWR"
	slice := render.NineSlice{Left: 1, Right: 1, Top: 1, Bottom: 1, PixelsPerMeter: 1}
	inBothModes(t, func(_ *testing.T, s *stage) {
		e := s.Spawn(s.framed(panel, 6, 4), slice)
		s.wantPicture("RGGGGB W....G W....G BWWWWR")
		s.sprites.Edit(e).Shape, s.transforms.Edit(e).Scale = unitBox, geom.V(6, 4)
		s.wantPicture("RGGGGB W....G W....G BWWWWR")
		s.sprites.Edit(e).FlipX = true
		s.wantPicture("BGGGGR G....W G....W RWWWWB")
		*s.transforms.Edit(e) = transform.At(0, 0).Turned(math.Pi/2).Scaled(-4, 6)
		s.wantPicture("BGGGGR G....W G....W RWWWWB")

		// Corners of 4 m have room for 2 m each, and stay square.
		ecs.Write[render.NineSlice](s.World).Edit(e).PixelsPerMeter = 0.25
		s.sprites.Edit(e).FlipX, *s.transforms.Edit(e) = false, transform.At(0, 0).Scaled(6, 4)
		s.wantPicture("RRGGBB RRGGBB BBWWRR BBWWRR")
	})
}

func TestNineSliceRepeatsItsMiddleWithARepeat(t *testing.T) {
	inBothModes(t, func(_ *testing.T, s *stage) {
		e := s.Spawn(s.framed("WRGW", 7, 1), render.NineSlice{Left: 1, Right: 1}, render.Repeat{})
		s.wantPicture(".WRGRGRW.")
		s.transforms.Edit(e).Scale = geom.V(101.0/7, 1)
		s.look(-48, 0)
		s.wantPicture("..WRGRGRG")
		s.look(0, 0)
		s.wantPicture("GRGRGRGRG")
		s.look(48, 0)
		s.wantPicture("GRGRGRW..")
	})
}

func TestAPatternCastsAsOneBoxUnlessItIsEndless(t *testing.T) {
	inBothModes(t, func(_ *testing.T, s *stage) {
		s.darken()
		s.Spawn(transform.At(9, 0), floodlight)
		e := s.Spawn(s.framed("W", 6, 2), render.Repeat{Size: geom.V(1, 1)})
		s.frame()
		s.wantColor(-2, 0, white)
		s.wantColor(-6, 0, black)
		ecs.Write[render.Repeat](s.World).Edit(e).EndlessY = true
		s.frame()
		s.wantColor(-6, 0, white)
	})
}

func TestAPatternFollowsItsTextureAndFitsASmallBackend(t *testing.T) {
	s := softStage(t)
	s.Spawn(render.Sprite{Shape: geom.Box(6, 1), Texture: "bar", Filter: render.FilterNearest}, render.NineSlice{Left: 1, Right: 1}, render.Repeat{})
	s.setTexture("bar", stripes(red, blue))
	s.wantPicture("......")
	s.wantReports("NineSlice.Left is 1, and Right is 1; it must")
	s.setTexture("bar", stripes(red, green, blue))
	s.wantPicture("RGGGGB")

	small := spyOn(s.backend.Backend)
	small.info.Limits.Instances = 8
	s.bridge = connect(s.World, small)
	s.wantPicture("RGGGGB")
	wantCount(t, "transient pieces", len(small.frame.Instances), 6)
}

func TestInvalidModifiersLeaveTheirSpriteOutAndAreReportedOnce(t *testing.T) {
	nan := geom.V(math.NaN(), 0)
	for field, components := range map[string][]any{
		"Sprite.Pivot":             {render.Sprite{Pivot: nan}},
		"Sprite.Shape":             {render.Sprite{Shape: geom.Circle(1)}, render.Repeat{}},
		"Sprite.Outline":           {render.Sprite{Outline: 1}, render.NineSlice{}},
		"YSort.Offset":             {render.Sprite{}, render.YSort{Offset: nan.X}},
		"Parallax.Factor":          {render.Sprite{}, render.Parallax{Factor: nan}},
		"Parallax.Origin":          {render.Text{Content: "I"}, render.Parallax{Origin: nan}},
		"Repeat.Size":              {render.Sprite{}, render.Repeat{Size: geom.V(1, -1)}},
		"Repeat.Offset":            {render.Sprite{}, render.Repeat{Offset: nan}},
		"NineSlice.Top":            {render.Sprite{}, render.NineSlice{Top: -1}},
		"NineSlice.PixelsPerMeter": {render.Sprite{}, render.NineSlice{PixelsPerMeter: -1}},
	} {
		inBothModes(t, func(t *testing.T, s *stage) {
			s.Spawn(append(components, ecs.Name("it"))...)
			for range 3 {
				wantCount(t, "indices with a bad "+field, s.frame().draw.Sent, 0)
			}
			s.wantReports(`"it": ` + field)
		})
	}
}

func TestScrollingPastModifiedSpritesAllocatesNothingAndLetsGoOfPieces(t *testing.T) {
	s := newStage(t, driver.Null{})
	camera := s.Spawn(render.Camera{})
	sprite := s.framed("RGB WWW BGR", 4, 4)
	s.Spawn(sprite, render.Repeat{EndlessX: true}, render.Parallax{Factor: geom.V(0.5, 0)})
	s.Spawn(sprite, render.Parallax{Factor: geom.V(0.25, 1)}, render.YSort{})
	panel := s.Spawn(sprite, render.NineSlice{Left: 1, Top: 1}, render.YSort{})
	step := 0.0
	wantCount(t, "allocations", alloctest.Count(func() {
		for range 130 {
			step++
			s.transforms.Edit(camera).Position.X, s.transforms.Edit(panel).Position.Y = math.Sin(step)*5, math.Cos(step)
			s.frame()
		}
	}), 0)

	s.sprites.SetEnabled(panel, false)
	s.idle(120)
	s.sprites.SetEnabled(panel, true)
	wantCount(t, "pieces sent anew", s.frame().submit.Sent, 4)
}
