//go:build cgo

package opengl_test

import (
	"errors"
	"flag"
	"fmt"
	"image"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/opengl"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/gltest"
	"github.com/tandem2d/tandem/sync"
)

func spawnLetteredWorld(w *ecs.World) {
	w.Spawn(render.Camera{Height: 20})
	w.Spawn(transform.At(1, 11), render.Text{Content: "Bg&", TextStyle: render.TextStyle{Size: 7, Color: render.Hex(0x5bc0eb)}})
	for i := range 4 {
		turned := transform.Transform{Position: geom.V(1, 2.4-1.5*float64(i)), Rotation: 0.04 * float64(i)}
		w.Spawn(turned, render.Text{Content: "Turned in the world", TextStyle: render.TextStyle{Size: 1.3 - 0.3*float64(i)}})
	}
	w.Spawn(transform.At(8, -9), physics.Solid(geom.Box(15, 1)))
	w.Spawn(transform.At(2, -7.5), physics.Dynamic(), physics.Solid(geom.Box(2, 2)))
	w.Spawn(transform.At(5, -7.5), physics.Dynamic(), physics.Solid(geom.Circle(1)))
	w.Spawn(transform.At(8, -7), physics.Kinematic(), physics.Solid(geom.Capsule(1, 2.5)))
	w.Spawn(transform.At(11, -7), physics.Sensor(geom.Circle(1.2)))
	bob := w.Spawn(transform.At(14, -6), physics.Dynamic(), physics.Solid(geom.Box(1, 1)))
	w.Spawn(physics.Joint{B: bob, AnchorA: geom.V(12, -4), AnchorB: geom.V(-2, 2)})
}

func drawSpecimens(w *ecs.World) {
	hud, orange := render.ScreenPen(w), render.Hex(0xffa040)
	hud.Rect(geom.Rect{Min: geom.V(8, 8), Max: geom.V(390, 340)}, render.Ink{Color: render.RGBA(40, 48, 60, 230), Corner: 8})
	y := 14.0
	for _, font := range []render.Font{render.FontRegular, render.FontMono} {
		for _, size := range []float64{9, 11, 12, 13, 14, 16, 20} {
			text, style := fmt.Sprint(size, " Quick fox, Жук, λόγος 1.25 世"), render.TextStyle{Font: font, Size: size}
			hud.Text(text, geom.V(16, y), style)
			y += math.Ceil(hud.Measure(text, style).Y) + 2
		}
	}
	hud.Rect(geom.Rect{Min: geom.V(16, 270), Max: geom.V(200, 330)}, render.Ink{Corner: 4})
	hud.Text("Dark on light, wrapped to a width and centred.", geom.V(108, 300),
		render.TextStyle{Size: 13, Color: render.Hex(0), Wrap: 170, Align: render.AlignCenter, Anchor: render.AnchorMiddle})
	hud.Polyline([]geom.Vec2{{X: 220, Y: 320}, {X: 260, Y: 280}, {X: 300, Y: 310}, {X: 370, Y: 275}}, render.Ink{Color: orange, Width: 2})
	corners := []geom.Vec2{{X: -20, Y: 20}, {X: 0, Y: -20}, {X: 20, Y: 20}, {X: 0, Y: 8}}
	for i, shape := range []geom.Shape{
		geom.Box(36, 24), geom.Circle(18), geom.Capsule(44, 20), geom.Polygon(corners...),
		geom.Segment(corners[0], corners[1]), geom.Chain(corners...), geom.Loop(corners...),
	} {
		for row, width := range []float64{0, 3} {
			hud.Shape(shape, geom.Pose{Position: geom.V(36+52*float64(i), 385+60*float64(row)), Rotation: 0.2}, render.Ink{Color: orange, Width: width})
		}
	}
	render.WorldPen(w).InPixels().Text("a label", geom.V(2, -6.3), render.TextStyle{Size: 12, Align: render.AlignCenter, Anchor: render.AnchorBottom})
}

func TestTextPensAndPhysicsLookTheSameAfterASwapFromSoft(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	gltest.Do(t, func() {
		w := ecs.NewWorld()
		w.SetErrorHandler(func(err error) { t.Error(err) })
		spawnLetteredWorld(w)
		frame, err := sync.New(w, sync.Config{Physics: box2d.New(), Render: soft.New()})
		check(err)
		defer func() { check(frame.Close()) }()
		frame.ShowPhysics(true)
		for range 10 {
			check(frame.Tick(time.Second/60, nil, image.Point{}))
		}
		picture := func() *image.RGBA {
			drawSpecimens(w)
			check(frame.Tick(0, nil, image.Pt(800, 480)))
			pixels, err := frame.Render().Picture()
			check(err)
			if dir := flag.Lookup("pictures").Value.String(); dir != "" {
				file, err := os.Create(filepath.Join(dir, "drawing-"+frame.Render().Backend().Info().Name+".png"))
				check(err)
				check(errors.Join(png.Encode(file, pixels), file.Close()))
			}
			return pixels
		}
		want := picture()
		gl, err := opengl.New()
		check(err)
		check(frame.SetRender(gl))
		got, strays, lit := picture(), 0, 0
		for i := 0; i < len(want.Pix); i += 4 {
			var apart int
			for c := i; c < i+4; c++ {
				apart = max(apart, int(got.Pix[c])-int(want.Pix[c]), int(want.Pix[c])-int(got.Pix[c]))
			}
			if apart > 4 {
				strays++
			}
			if image.Pt(i/4%800, i/4/800).In(image.Rect(16, 14, 380, 260)) && got.Pix[i] > 200 {
				lit++
			}
		}
		if strays > 800*480/10_000 || lit < 2000 {
			t.Errorf("%d pixels differ from soft's, and %d of the panel's are lit by text", strays, lit)
		}
	})
}
