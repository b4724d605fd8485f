package render_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// lowRes shows 10 m by 5 m.
var lowRes = render.PixelPerfect{Width: 40, Height: 20, PixelsPerMeter: 4}

func rectOf(x, y, width, height float64) geom.Rect {
	return geom.Rect{Min: geom.V(x, y), Max: geom.V(x+width, y+height)}
}

func TestAPixelPerfectCameraFitsAnyWindow(t *testing.T) {
	for _, c := range []struct {
		window image.Point
		scale  float64
		shown  geom.Rect
	}{
		{image.Pt(40, 20), 1, rectOf(0, 0, 40, 20)},
		{image.Pt(159, 100), 3, rectOf(19, 20, 120, 60)},
		{image.Pt(300, 45), 2, rectOf(110, 3, 80, 40)},
		{image.Pt(30, 100), 0.75, rectOf(0, 43, 30, 15)},
		{image.Pt(25, 100), 0.625, rectOf(0, 44, 25, 13)},
	} {
		s := newStage(t, soft.New())
		s.width, s.height = c.window.X, c.window.Y
		camera := s.Spawn(transform.At(3, 1), render.Camera{Background: blue, Width: 99}, lowRes)
		s.Spawn(transform.At(6, 2), render.Fill(unitBox, red))
		s.frame()
		view, _ := s.views.Of(camera)
		if view.Scale() != c.scale || view.ScreenRect() != c.shown {
			t.Errorf("in %v it is at %v, times %v", c.window, view.ScreenRect(), view.Scale())
		}
		wantWithin(t, "the top left", view.ScreenToWorld(c.shown.Min), geom.V(-2, 3.5), 1e-9)
		wantWithin(t, "the bottom right", view.WorldToScreen(geom.V(8, -1.5)), c.shown.Max, 1e-9)
		s.wantColor(6, 2, red)
		picture := s.picture()
		for y := range s.height {
			for x := range s.width {
				_, picked := s.views.WorldAt(geom.V(float64(x), float64(y)))
				inside, bar := c.shown.Contains(geom.V(float64(x)+0.5, float64(y)+0.5)), picture.RGBAAt(x, y) == color.RGBA{A: 0xff}
				if picked != inside || bar == inside {
					t.Fatalf("in %v, pixel (%d, %d) is picked: %t, a bar: %t", c.window, x, y, picked, bar)
				}
			}
		}
	}
}

func TestAPixelPerfectPictureIsThatOfASmallWindowEnlarged(t *testing.T) {
	scenery := func(s *stage) *image.RGBA {
		s.Spawn(transform.At(1, 1).Turned(0.5), render.Fill(unitBox, red))
		s.Spawn(transform.At(-3, 2), render.Text{Content: "Hi", TextStyle: render.TextStyle{Size: 2}})
		s.Spawn(transform.At(-1, 1), render.Light{Radius: 6}, render.Ambient{Color: render.Hex(0x606060)})
		s.Spawn(transform.At(0, -1.5), render.Water{Shape: geom.Box(20, 2)})
		s.Spawn(transform.At(3, 1), render.Fill(unitBox, green), render.Parallax{Factor: geom.V(0.5, 0.5), Origin: geom.V(2, 0)})
		s.bridge.OnGraph(func(g *render.Graph) {
			for camera := range g.Views() {
				g.Inject(render.AtPost, camera, "tint", render.ModuleFunc(func(r *render.Run) {
					r.Cover(r.Source(), render.Hex(0xffc080), render.BlendAlpha)
				})).Filters()
			}
		})
		s.frame()
		s.wantReports()
		return s.picture()
	}
	small, split := newStage(t, soft.New()), newStage(t, soft.New())
	small.width, small.height, split.width, split.height = 40, 20, 260, 70
	grey := render.Hex(0x808080)
	const tieBreak = 0.0007 / 4
	small.Spawn(transform.At(-tieBreak, -tieBreak), render.Camera{Height: 5, Background: grey})
	split.Spawn(transform.At(0.1, -0.1), render.Camera{Background: grey, Viewport: render.Viewport{Width: 0.5, Height: 1}}, lowRes)
	split.Spawn(render.Camera{Background: grey, Viewport: render.Viewport{X: 0.5, Width: 0.5, Height: 1}}, lowRes)
	want, got := scenery(small), scenery(split)
	for _, left := range []int{5, 135} {
		for y := range 60 {
			for x := range 120 {
				if a, b := got.RGBAAt(left+x, 5+y), want.RGBAAt(x/3, y/3); a != b {
					t.Fatalf("pixel (%d, %d) is %v, want %v", left+x, 5+y, a, b)
				}
			}
		}
	}
}

func TestSceneryMovesByWholePixelsAtAnyResolution(t *testing.T) {
	for _, perfect := range []render.PixelPerfect{lowRes, {Width: 41, Height: 21, PixelsPerMeter: 4}} {
		s := newStage(t, soft.New())
		camera := s.Spawn(render.Camera{Background: black}, perfect)
		s.Spawn(render.Fill(unitBox, white)) // with soft edges, which would show any part of a pixel
		s.bridge.OnView(func(v *render.View) { v.Pose.Position.X += 0.013 })
		for i := range 20 {
			s.transforms.Edit(camera).Position = geom.V(0.037, -0.051).Mul(float64(i))
			s.frame()
			pixels := s.picture().Pix
			wantCount(t, "white pixels", bytes.Count(pixels, []byte{0xff})-100*100, 3*8*8)
			wantCount(t, "black pixels", bytes.Count(pixels, []byte{0}), 3*(100*100-8*8))
		}
	}
}

func TestWorldPensDrawInTheScreensPixelsAndNotOnTheBars(t *testing.T) {
	s := newStage(t, soft.New())
	s.width, s.height = 200, 80
	s.Spawn(render.Camera{Background: blue}, lowRes)
	render.WorldPen(s.World).InPixels().Line(geom.V(-50, 1-0.5/16), geom.V(50, 1-0.5/16), render.Ink{Color: red, Width: 1})
	s.frame()
	for at, want := range map[image.Point]render.Color{{20, 24}: red, {179, 24}: red, {20, 23}: blue, {20, 25}: blue, {19, 24}: black, {180, 24}: black} {
		s.wantPixel(at.X, at.Y, want)
	}
}

func TestAPixelPerfectCameraDrawsIntoATargetOrWithoutTargets(t *testing.T) {
	s := softStage(t)
	s.Spawn(transform.At(80, 0), render.Camera{Background: blue, Target: "tv", Resolution: render.Resolution{Width: 100, Height: 100}}, lowRes)
	s.Spawn(transform.At(83, 1), render.Fill(unitBox, red))
	s.Spawn(render.Sprite{Shape: geom.Box(20, 20), Texture: "tv"})
	s.frame()

	plain := spyOn(soft.New())
	plain.info.Capabilities &^= driver.CapTargets
	weak := newStage(t, plain)
	weak.Spawn(render.Camera{Background: blue}, lowRes)
	weak.Spawn(transform.At(3, 1), render.Fill(unitBox, red))
	weak.frame()
	for at, want := range map[image.Point]render.Color{{9, 30}: black, {10, 29}: black, {10, 30}: blue, {89, 69}: blue, {74, 42}: red} {
		s.wantPixel(at.X, at.Y, want)
		weak.wantPixel(at.X, at.Y, want)
	}
}

func TestABadPixelPerfectIsReportedOnceAndLeftOut(t *testing.T) {
	for text, perfect := range map[string]render.PixelPerfect{
		"PixelPerfect.Width is -1":           {Width: -1},
		"PixelPerfect.Height is 99999":       {Height: 99999},
		"PixelPerfect.PixelsPerMeter is NaN": {PixelsPerMeter: math.NaN()},
	} {
		s := newStage(t, soft.New())
		camera := s.Spawn(render.Camera{Background: blue}, perfect)
		s.frame()
		s.frame()
		s.wantReports(text)
		s.wantPixel(0, 0, blue)
		ecs.Component[render.PixelPerfect](s.World).Set(camera, lowRes)
		s.frame()
		s.wantPixel(0, 0, black)
	}
}

// firstRed returns the top left corner of what is red.
func firstRed(picture *image.RGBA) image.Point {
	at := bytes.Index(picture.Pix, []byte{0xff, 0, 0, 0xff}) / 4
	return image.Pt(at%picture.Rect.Dx(), at/picture.Rect.Dx())
}

func pixelChase(t *testing.T, follow render.Follow, width, height int) *chase {
	c := newChase(t, follow, render.PixelPerfect{Width: width, Height: height, PixelsPerMeter: 8})
	c.width, c.height = width, height
	art := image.NewRGBA(image.Rect(0, 0, 8, 8))
	art.SetRGBA(3, 3, color.RGBA{R: 0xff, A: 0xff})
	c.check(render.TexturesOf(c.World).Set("hero", art))
	ecs.Component[render.Sprite](c.World).Set(c.hero, render.Sprite{Texture: "hero", Filter: render.FilterNearest})
	return c
}

func TestNeitherAFollowedSpriteNorTheSceneryShakes(t *testing.T) {
	for _, follow := range []render.Follow{{}, {Offset: geom.V(0.3, 0.2)}, {Smoothing: 0.07, DeadZone: geom.V(0.7, 0.7)}} {
		for _, velocity := range []geom.Vec2{{X: 3.3, Y: -1.7}, {X: -3.75, Y: 3.75}} { // the second is half a pixel a step
			for i, hz := range []int{60, 144} {
				t.Run(fmt.Sprint(follow.Offset, follow.Smoothing, velocity, hz), func(t *testing.T) {
					c := pixelChase(t, follow, 40+i, 30+i)
					c.run(1, hz)
					c.walk(velocity.X, velocity.Y)
					var hero image.Point
					for frame := range 2 * hz {
						before := c.view().Pose.Position
						c.run(1, hz)
						if moved := c.view().Pose.Position.Sub(before); moved.X*velocity.X < 0 || moved.Y*velocity.Y < 0 {
							t.Fatalf("the scenery went back in frame %d", frame)
						}
						now := firstRed(c.picture())
						if frame > hz && now != hero {
							t.Fatalf("the hero went from %v to %v in frame %d", hero, now, frame)
						}
						hero = now
					}
				})
			}
		}
	}
}

func TestSceneryStandsStillWhileTheTargetIsInTheDeadZone(t *testing.T) {
	c := pixelChase(t, render.Follow{Offset: geom.V(0.05, 0.07), DeadZone: geom.V(4, 4), Smoothing: 0.1}, 40, 30)
	c.run(1, 60)
	start := c.view().Pose.Position
	c.walk(1.3, -1.1)
	for range 60 {
		c.run(1, 60)
		c.wantAt(start.X, start.Y)
	}
}
