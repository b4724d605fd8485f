package render_test

import (
	"bytes"
	"image"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
)

func corners(x0, y0, x1, y1 float64) geom.Rect {
	return geom.Rect{Min: geom.V(x0, y0), Max: geom.V(x1, y1)}
}

// inked returns the bounds of the pixels that are not black, and how many whole pixels their red adds up to.
func (s *stage) inked() (bounds image.Rectangle, ink float64) {
	picture := s.picture()
	for i := 0; i < len(picture.Pix); i += 4 {
		if x, y := i/4%s.width, i/4/s.width; picture.Pix[i]|picture.Pix[i+1]|picture.Pix[i+2] != 0 {
			bounds, ink = bounds.Union(image.Rect(x, y, x+1, y+1)), ink+float64(picture.Pix[i])/255
		}
	}
	return bounds, ink
}

func TestScreenPenDrawsFromTheTopLeftOverAllCamerasForOnePicture(t *testing.T) {
	s := softStage(t)
	s.Spawn(render.Camera{Viewport: render.Viewport{Width: 0.5, Height: 1}, Background: blue})
	hud := render.ScreenPen(s.World)
	hud.WithOrder(1).Rect(corners(60, 20, 70, 30), render.Ink{Color: green})
	hud.Rect(corners(80, 40, 10, 10), render.Ink{Color: red, Corner: 8})
	hud.Circle(geom.V(75, 75), 20, render.Ink{Width: 4})
	s.frame()
	for at, want := range map[image.Point]render.Color{
		{10, 25}: red, {9, 25}: blue, {79, 25}: red, {10, 10}: blue, {65, 25}: green, {75, 57}: white, {75, 75}: black,
	} {
		s.wantPixel(at.X, at.Y, want)
	}
	s.frame()
	s.wantPixel(65, 25, black)
}

func TestPensKnowThePictureSize(t *testing.T) {
	s := softStage(t)
	hud := render.ScreenPen(s.World)
	s.frame()
	last := hud.PictureSize()
	if s.bridge.BeginFrame(300, 200); last != geom.V(100, 100) || hud.PictureSize() != geom.V(300, 200) {
		t.Errorf("the sizes are %v and %v", last, hud.PictureSize())
	}
}

func TestWorldPenDrawsEveryShapeAsASpriteDoes(t *testing.T) {
	points := []geom.Vec2{{X: -4, Y: -4}, {X: 0, Y: 5}, {X: 4, Y: -4}, {X: 0, Y: -1}}
	for _, shape := range []geom.Shape{
		geom.Box(6, 3), geom.Circle(4), geom.Capsule(8, 3), geom.Polygon(points...),
		geom.Segment(points[0], points[1]), geom.Chain(points...), geom.Loop(points...),
	} {
		for _, width := range []float64{0, 0.5} {
			drawn, spawned := softStage(t), softStage(t)
			render.WorldPen(drawn.World).Shape(shape, geom.Pose{Position: geom.V(2, 1)}, render.Ink{Color: red, Width: width})
			spawned.Spawn(transform.At(2, 1), render.Outline(shape, red, width))
			drawn.frame()
			spawned.frame()
			if _, ink := drawn.inked(); ink == 0 || !bytes.Equal(drawn.picture().Pix, spawned.picture().Pix) {
				t.Errorf("%v of width %v differs from its sprite", shape, width)
			}
		}
	}
}

func TestWorldPenHonoursLayersAndSendsOnlyWhatIsSeen(t *testing.T) {
	s := newStage(t, soft.New())
	s.Spawn(render.Camera{Viewport: render.Viewport{Width: 0.5, Height: 1}, Layers: 1, Background: black})
	s.Spawn(render.Camera{Viewport: render.Viewport{X: 0.5, Width: 0.5, Height: 1}, Layers: 2, Background: black})
	pen := render.WorldPen(s.World)
	pen.WithLayers(2).Circle(geom.V(0, 0), 1, render.Ink{Color: red})
	pen.Line(geom.V(50, 0), geom.V(60, 0), render.Ink{})
	pen.Text("far", geom.V(0, 50), render.TextStyle{})
	wantCount(t, "instances", s.frame().submit.Sent, 1)
	s.wantPixel(25, 50, black)
	s.wantPixel(75, 50, red)
}

func TestWhatAStepDrawsNeitherFlickersNorDoubles(t *testing.T) {
	s := softStage(t)
	hud := render.ScreenPen(s.World)
	for _, steps := range []int{1, 0, 0, 3, 0} {
		for range steps {
			s.bridge.BeginStep()
			hud.Rect(corners(0, 0, 10, 10), render.Ink{Color: red.WithAlpha(0x80)})
			s.bridge.EndStep()
		}
		hud.Rect(corners(20, 0, 30, 10), render.Ink{})
		wantCount(t, "instances", s.frame().submit.Sent, 2)
		s.wantPixel(5, 5, render.Hex(0x800000))
	}
	schedule.SetMode(s.World, schedule.Edit)
	wantCount(t, "instances in edit mode", s.frame().submit.Sent, 0)
}

func TestDrawingDoesNotPileUpInPicturesWithoutPixels(t *testing.T) {
	s := softStage(t)
	s.width = 0
	for range 3 {
		render.ScreenPen(s.World).Rect(corners(0, 0, 10, 10), render.Ink{})
		s.frame()
	}
	s.width = 100
	wantCount(t, "instances", s.frame().submit.Sent, 0)
}

func TestDrawingWithoutPicturesIsBounded(t *testing.T) {
	s := newStage(t, driver.Null{})
	hud := render.ScreenPen(s.World)
	for range 140_000 {
		hud.Line(geom.V(0, 0), geom.V(9, 9), render.Ink{})
	}
	hud.Text(strings.Repeat("x", 2<<20), geom.V(0, 0), render.TextStyle{})
	wantCount(t, "instances", s.frame().submit.Sent, 1<<17)
	s.wantReports("pens drew more than 131072 things")
}

func TestInvalidDrawingIsLeftOutAndReportedOnce(t *testing.T) {
	s := softStage(t)
	hud, at := render.ScreenPen(s.World), geom.V(50, 50)
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e300} {
		for _, pen := range []render.Pen{hud, render.WorldPen(s.World)} {
			v := geom.V(bad, 1)
			pen.Line(at, v, render.Ink{})
			pen.Arrow(v, at, render.Ink{})
			pen.Rect(geom.Rect{Min: v, Max: at}, render.Ink{})
			pen.Circle(at, bad, render.Ink{})
			pen.Circle(at, 90, render.Ink{Width: bad})
			pen.Polygon([]geom.Vec2{at, v, {}}, render.Ink{})
			pen.Polyline(nil, render.Ink{})
			pen.Shape(geom.Loop(at, v, geom.Vec2{}), geom.Pose{}, render.Ink{})
			pen.Shape(unitBox, geom.Pose{Rotation: bad}, render.Ink{})
			pen.Shape(geom.Shape{}, geom.Pose{}, render.Ink{})
			pen.Text("a", v, render.TextStyle{})
			pen.Text("a", at, render.TextStyle{Size: bad})
			pen.Text("a", at, render.TextStyle{Wrap: bad})
			pen.Text("a", at, render.TextStyle{LineSpacing: bad})
		}
		hud.Polygon([]geom.Vec2{{}, {X: 20}, {Y: 20}}, render.Ink{Color: red})
		wantCount(t, "instances", s.frame().submit.Sent, 1)
		s.wantPixel(3, 3, red)
	}
	s.wantReports("a call of Pen.Line drew nothing")
}

func TestTransientInstancesStayWithinTheBackend(t *testing.T) {
	backend := spyOn(soft.New())
	backend.info.Limits.Instances, backend.info.Limits.Points = 4, 4
	backend.info.Capabilities &^= driver.CapBlend
	s := newStage(t, backend)
	s.bridge.OnGraph(func(g *render.Graph) {
		g.Inject(render.AtBackdrop, 0, "broken", render.ModuleFunc(func(r *render.Run) {
			r.Canvas().AddFor(r.CameraViewer(), render.DrawStyle{},
				driver.Instance{Kind: driver.KindBox, Stroke: float32(math.NaN())}, driver.Instance{Kind: driver.KindLoop, PointCount: 9})
		}))
	})
	hud := render.ScreenPen(s.World)
	for range 2 {
		hud.Rect(corners(0, 0, 99, 99), render.Ink{Blend: render.BlendAdd})
		for range 9 {
			hud.Polygon([]geom.Vec2{{}, {X: 20}, {Y: 20}}, render.Ink{Color: red})
		}
		s.frame()
		wantCount(t, "instances", len(s.backend.frame.Instances), 4)
		wantCount(t, "points", len(s.backend.frame.Points), 3)
		s.wantPixel(3, 3, red)
	}
	s.wantReports("must be finite", "needs blend modes, which the soft renderer lacks", "at most 4 points", "at most 4 shapes")
}

// busyHUD returns a function that draws 200 boxes and some 4,000 glyphs, and makes a picture of them.
func busyHUD(s *stage) func() counts {
	s.width, s.height = 1280, 720
	s.Spawn(render.Text{Content: "in the world"})
	hud, line, number := render.ScreenPen(s.World), []byte(nil), int64(0)
	return func() counts {
		for i := range 200 {
			at, style := geom.V(float64(i/50*300), float64(i%50*14)), render.TextStyle{Font: render.FontMono, Size: 12}
			number = (number + 7) % 1000
			line = strconv.AppendInt(append(line[:0], "physics.writeback "...), number, 10)
			hud.Rect(geom.Rect{Min: at, Max: at.Add(hud.Measure("physics.writeback", style))}, render.Ink{Color: blue, Corner: 3})
			hud.TextBytes(line, at, style)
			hud.Arrow(at, at.Add(geom.V(9, 9)), render.Ink{})
		}
		return s.frame()
	}
}

func TestBusyHUDTakesOneDrawCallAndAllocatesNothing(t *testing.T) {
	s := newStage(t, driver.Null{})
	frame := busyHUD(s)
	for range 10 {
		frame()
	}
	c := frame()
	wantCount(t, "draw calls, with the world's", c.submit.DrawCalls, 2)
	wantCount(t, "thousands of instances", c.submit.Sent/1000, 4)
	wantCount(t, "textures", s.backend.created, 1)
	wantCount(t, "allocations", int(testing.AllocsPerRun(10, func() { frame() })), 0)
}

func BenchmarkHUD(b *testing.B) {
	frame := busyHUD(newStage(b, driver.Null{}))
	for range 10 { // until the atlas has every digit
		frame()
	}
	b.ReportAllocs()
	for b.Loop() {
		frame()
	}
}
