package render_test

import (
	"fmt"
	"image"
	"log"
	"os"
	"strconv"

	"golang.org/x/image/font/gofont/gobold"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

func softFrame(w *ecs.World) *sync.Frame {
	frame, err := sync.New(w, sync.Config{Physics: box2d.New(), Render: soft.New()})
	if err != nil {
		log.Fatal(err)
	}
	return frame
}

// printPixel runs a frame, 200 pixels square, and prints one pixel of it.
func printPixel(frame *sync.Frame, x, y int) {
	if err := frame.Tick(0, nil, image.Pt(200, 200)); err != nil {
		log.Fatal(err)
	}
	picture, err := frame.Render().Picture()
	if err != nil {
		log.Fatal(err)
	}
	c := picture.RGBAAt(x, y)
	fmt.Println(render.RGB(c.R, c.G, c.B))
}

func ExampleScreenPen() {
	frame := softFrame(ecs.NewWorld())
	err := frame.Systems().Add(schedule.System{Name: "hud", Phase: schedule.PostPhysics, Setup: func(s *schedule.Setup) schedule.Run {
		hud, line := render.ScreenPen(s), []byte(nil)
		return func(c *schedule.Context) {
			hud.Rect(geom.Rect{Min: geom.V(8, 8), Max: geom.V(140, 36)}, render.Ink{Color: render.Hex(0x28303c), Corner: 6})
			line = strconv.AppendUint(append(line[:0], "frame "...), c.Time.Frames, 10)
			hud.TextBytes(line, geom.V(16, 22), render.TextStyle{Font: render.FontMono, Size: 14, Anchor: render.AnchorMiddle})
		}
	}})
	if err != nil {
		log.Fatal(err)
	}
	printPixel(frame, 130, 22)
	// Output: #28303c
}

func ExamplePen_Image() {
	w := ecs.NewWorld()
	render.TexturesOf(w).SetFS(os.DirFS("testdata"))
	frame, hud, lives := softFrame(w), render.ScreenPen(w), 3

	icon := render.ImageStyle{Region: render.Cell(1, 0, 16, 16), Filter: render.FilterNearest}
	for i := range lives {
		hud.Image("hero.png", geom.RectAround(geom.V(24+36*float64(i), 24), geom.V(32, 32)), icon)
	}
	hud.Text("LIVES", geom.V(8, 44), render.TextStyle{Size: 16, Crisp: true})

	printPixel(frame, 96, 24)
	// Output: #00a0ff
}

func ExampleWorldPen() {
	w := ecs.NewWorld()
	w.Spawn(render.Camera{})
	frame, target := softFrame(w), geom.V(4, 0)

	pen := render.WorldPen(w)
	pen.Circle(target, 2, render.Ink{Color: render.Hex(0xff4050), Width: 0.3})
	pen.InPixels().Arrow(geom.V(0, 0), target, render.Ink{Width: 2})
	pen.InPixels().Text("target", target, render.TextStyle{Size: 12})

	printPixel(frame, 140, 81)
	printPixel(frame, 140, 81) // it lasted one picture
	// Output:
	// #ff4050
	// #101418
}

func ExampleText() {
	w := ecs.NewWorld()
	w.Spawn(render.Camera{Height: 4})

	if err := render.AddFont(w, "title", gobold.TTF); err != nil {
		log.Fatal(err)
	}
	w.Spawn(transform.At(0, 0), render.Text{Content: "EXIT", TextStyle: render.TextStyle{
		Font: "title", Size: 2, Color: render.Hex(0x3fe070), Anchor: render.AnchorBaseline,
	}})

	printPixel(softFrame(w), 115, 60)
	// Output: #3fe070
}

func Example_showPhysics() {
	w := ecs.NewWorld()
	w.Spawn(render.Camera{})
	w.Spawn(physics.Solid(geom.Box(10, 2)))
	frame := softFrame(w)
	frame.SetPaused(true)

	frame.ShowPhysics(true)

	printPixel(frame, 100, 90)
	// Output: #a9b4c0
}
