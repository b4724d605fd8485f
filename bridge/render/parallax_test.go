package render_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func (s *stage) look(x, y float64) { s.transforms.Set(s.Find("camera"), transform.At(x, y)) }

func TestEachCameraHasItsOwnParallaxAndMovingOneSendsNothing(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		s.cameras.Edit(s.Find("camera")).Viewport = render.Viewport{Width: 0.5, Height: 1}
		right := s.Spawn(transform.At(104, 0), render.Camera{Viewport: render.Viewport{X: 0.5, Width: 0.5, Height: 1}, Background: black})
		hill := s.Spawn(transform.At(50, 0), render.Fill(unitBox, red), render.Parallax{Factor: geom.V(0.5, 1)})
		s.Spawn(transform.At(2, 6), render.Fill(unitBox, green), render.Parallax{}) // a factor of 0
		s.frame()
		s.look(96, 0)
		wantCount(t, "records sent", s.frame().upload.Sent, 0)
		s.wantPixel(35, 50, red)
		s.wantPixel(65, 50, red)
		s.wantPixel(35, 20, green)
		s.wantPixel(85, 20, green)

		sight := render.SightOf(s.World)
		s.look(50, 0)
		wantCount(t, "sprites drawn", s.frame().draw.Sent, 3)
		if sight.Sees(s.Find("camera"), hill) || !sight.Sees(right, hill) {
			t.Error("Sight does not go by where the hill is drawn")
		}
		ecs.Component[render.NoParallax](s.World).Add(s.Find("camera"), render.NoParallax{})
		s.frame()
		s.wantPixel(25, 50, red)
		s.wantPixel(35, 20, black)
		s.wantPixel(65, 50, red)
	})
}

// The same sprites, moved by hand for each picture, are culled as any are.
func TestParallaxIsCulledAsIfTheSpritesHadMoved(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		byHand, random := softStage(t), rand.New(rand.NewPCG(1, 2))
		quarters := func(most int) geom.Vec2 {
			return geom.V(float64(random.IntN(8*most)-4*most), float64(random.IntN(8*most)-4*most)).Mul(0.25)
		}
		type star struct {
			render.Parallax
			at    geom.Vec2
			moved ecs.Entity
		}
		var stars []star
		for range 2000 {
			sprite := render.Sprite{Shape: geom.Box(2, 1), Color: render.Hex(random.Uint32())}
			next := star{render.Parallax{Factor: quarters(2), Origin: quarters(10)}, quarters(100), byHand.Spawn(sprite)}
			s.Spawn(transform.Transform{Position: next.at}, sprite, next.Parallax)
			stars = append(stars, next)
		}
		seen := 0
		for _, height := range []float64{25, 25, 50, 12.5, 3.125, 100, 25} {
			camera := quarters(50)
			for _, star := range stars {
				away := camera.Sub(star.Origin)
				byHand.transforms.Edit(star.moved).Position = star.at.Add(geom.V(away.X*(1-star.Factor.X), away.Y*(1-star.Factor.Y)))
			}
			for _, s := range []*stage{s, byHand} {
				s.look(camera.X, camera.Y)
				s.cameras.Edit(s.Find("camera")).Height = height
			}
			got := s.frame().cull.Sent
			wantCount(t, "sprites seen", got, byHand.frame().cull.Sent)
			if seen += got; !bytes.Equal(s.picture().Pix, byHand.picture().Pix) {
				t.Errorf("the pictures from %v differ", camera)
			}
		}
		if seen < 300 {
			t.Errorf("only %d sprites were seen, which proves little", seen)
		}
	})
}

func TestSpritesWithOneParallaxShareAPassAndOutliveCompaction(t *testing.T) {
	s := newStage(t, driver.Null{})
	s.Spawn(ecs.Name("camera"), transform.At(200, 0), render.Camera{})
	s.Spawn(transform.At(202, 0), render.Camera{Viewport: topRight})
	var crowd []ecs.Entity
	for range 5000 {
		crowd = append(crowd, s.Spawn(render.Sprite{}))
	}
	s.frame()
	passes := len(s.backend.frame.Passes)
	for x := range 10 {
		s.Spawn(transform.At(96+float64(x), 0), render.Sprite{}, render.Parallax{Factor: geom.V(0.5, 1)})
	}
	wantCount(t, "sprites drawn", s.frame().draw.Sent, 20)
	wantCount(t, "passes", len(s.backend.frame.Passes), passes+2)
	for _, e := range crowd {
		s.Destroy(e)
	}
	moved := 0
	for range 600 {
		c := s.frame()
		moved += c.submit.Sent
		wantCount(t, "sprites drawn", c.draw.Sent, 20)
	}
	wantCount(t, "rows moved", moved, 10)
}

func TestSpritesOutOfSightCostAFrameNothingWhateverTheirModifier(t *testing.T) {
	far, strip := render.Parallax{Factor: geom.V(0.5, 0)}, render.Repeat{EndlessX: true}
	for _, modifiers := range [][]any{{far}, {render.Repeat{Size: geom.V(0.5, 0.5)}}, {strip}, {strip, far}, {render.YSort{}}} {
		sprite := append([]any{render.Sprite{}}, modifiers...)
		work := func(hidden int) counts {
			s := newStage(t, driver.Null{})
			s.Spawn(ecs.Name("camera"), render.Camera{})
			for range 10 {
				s.Spawn(sprite...)
			}
			ecs.NewSpawner(s.World, append(sprite, transform.At(1000, 1000))...).SpawnMany(hidden, nil)
			s.frame()
			s.look(1, 0)
			return s.frame()
		}
		if few, many := work(1000), work(100_000); few != many || few.cull.Sent != 10 {
			t.Errorf("with %+v a frame is %+v, and among 100 times as many %+v", modifiers, few, many)
		}
	}
}

func TestAnEndlessRepeatIsSeenAlongItsAxisOnly(t *testing.T) {
	inBothModes(t, func(t *testing.T, s *stage) {
		strip, repeats := s.Spawn(render.Sprite{}), ecs.Component[render.Repeat](s.World)
		wantSeen := func(beside, above int) {
			t.Helper()
			s.look(5000, 0)
			wantCount(t, "seen from beside it", s.frame().cull.Sent, beside)
			s.look(0, 5000)
			wantCount(t, "seen from above it", s.frame().cull.Sent, above)
		}
		for range 2 {
			s.transforms.Set(strip, transform.At(0, 0))
			repeats.Set(strip, render.Repeat{EndlessX: true})
			wantSeen(1, 0)
			repeats.Set(strip, render.Repeat{EndlessY: true})
			wantSeen(0, 1)
			s.transforms.Set(strip, transform.At(0, 0).Turned(math.Pi/2))
			s.look(5000, 0)
			s.frame()
			s.wantPixel(50, 50, white)
			repeats.Remove(strip)
			wantSeen(0, 0)
			ecs.Component[render.Parallax](s.World).Set(strip, render.Parallax{Factor: geom.V(0.5, 0.5)})
		}
	})
}

func TestParallaxIsReflectedAndCastsNoShadow(t *testing.T) {
	inBothModes(t, func(_ *testing.T, s *stage) {
		s.look(100, -8)
		water := s.Spawn(transform.At(100, -10), lookingGlass)
		s.Spawn(transform.At(54, 6), render.Fill(geom.Circle(2), red), render.Parallax{Factor: geom.V(0.5, 1)})
		s.frame()
		s.wantColor(104, -6, red)

		s.Destroy(water)
		s.look(0, 0)
		s.darken()
		s.Spawn(transform.At(9, 0), floodlight)
		s.Spawn(transform.At(5, 0), render.Sprite{}, render.Parallax{Factor: geom.V(0.5, 1)})
		s.frame()
		s.wantColor(0, 0, white)
	})
}

func TestParallaxHoldsForAnyDrawable(t *testing.T) {
	inBothModes(t, func(_ *testing.T, s *stage) {
		style := render.TextStyle{Size: 40, Align: render.AlignCenter, Anchor: render.AnchorMiddle, Color: red}
		s.Spawn(render.Text{Content: "I", TextStyle: style}, render.Parallax{})
		s.look(500, -300)
		s.frame()
		s.wantColor(500, -300, red)
	})
}

func TestAPixelPerfectCameraShiftsByWholePixels(t *testing.T) {
	s := softStage(t)
	ecs.Component[render.PixelPerfect](s.World).Set(s.Find("camera"), render.PixelPerfect{Width: 6, Height: 2, PixelsPerMeter: 1})
	s.Spawn(render.Fill(geom.Box(2, 2), red), render.Parallax{Factor: geom.V(0.4, 1)})
	for x, want := range []string{"..RR..", "..RR..", ".RR...", ".RR...", "RR...."} {
		s.look(float64(x), 0)
		s.wantPicture(want + " " + want)
	}
}
