//go:build cgo

package sandbox_test

import (
	"image"
	"math"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/opengl"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/gltest"
	"github.com/tandem2d/tandem/sync"
)

func TestOpenGLDrawsAFallenBoxWhereTheWorldHasIt(t *testing.T) {
	gltest.Do(t, func() {
		renderer, err := opengl.New()
		if err != nil {
			t.Fatal(err)
		}
		w := readWorld(t, dropScene)
		frame, err := sync.New(w, sync.Config{Physics: box2d.New(), Render: renderer})
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = frame.Close() }()
		for range 4 { // in the air twice, then landed, then asleep
			for range 30 {
				frame.SingleStep()
				if err := frame.Tick(0, nil, image.Pt(320, 200)); err != nil {
					t.Fatal(err)
				}
			}
			picture, err := frame.Render().Picture()
			if err != nil {
				t.Fatal(err)
			}
			wantBoxAt(t, picture, boxPosition(w))
		}
		if at := boxPosition(w); math.Abs(at.Y-0.5) > 0.02 {
			t.Errorf("the box ended at %v, not on the floor", at)
		}
	})
}

func TestWindowScreenshotShowsASettledPyramidInBothViews(t *testing.T) {
	saved, shot := tempFile(t, "world.json"), tempFile(t, "shot.png")
	gltest.OnMain(t, func() {
		succeed(t, "-scene", "pyramid", "-n", "21", "-frames", "120", "-hud=false", "-size", "640x360", "-save", saved, "-screenshot", shot)
	})
	wantSettledPyramid(t, readPicture(t, shot), readWorld(t, saved), 21)
}

func TestOpenGLRunsOffScreen(t *testing.T) {
	shot := tempFile(t, "shot.png")
	gltest.OnMain(t, func() {
		succeed(t, "-headless", "-render", "opengl", "-scene", dropScene, "-frames", "0", "-hud=false", "-size", "320x200", "-screenshot", shot)
	})
	wantBoxAt(t, readPicture(t, shot), geom.V(2, 7))
}

// wantSettledPyramid checks that every box sleeps in a row, and that both cameras
// show its colour where the world has it and none above the top.
func wantSettledPyramid(t *testing.T, picture image.Image, w *ecs.World, n int) {
	t.Helper()
	q := ecs.NewQuery(w)
	bodies, sprites, places := ecs.Read[physics.Body](q), ecs.Read[render.Sprite](q), ecs.Read[transform.Transform](q)
	size := picture.Bounds().Size()
	for _, name := range []string{"camera", "minimap"} {
		camera, center := ecs.Read[render.Camera](w).MustGet(w.Find(name)), places.MustGet(w.Find(name)).Position
		port := camera.Viewport
		if port == (render.Viewport{}) {
			port = render.Viewport{Width: 1, Height: 1}
		}
		wantColor := func(at geom.Vec2, want render.Color) {
			offset := at.Sub(center).Mul(port.Height * float64(size.Y) / camera.Height)
			x, y := (port.X+port.Width/2)*float64(size.X)+offset.X, (1-port.Y-port.Height/2)*float64(size.Y)-offset.Y
			if got := pixel(picture, int(x), int(y)); got != want.NRGBA() {
				t.Errorf("%s shows %v at %.2f, want %v", name, got, at, want)
			}
		}
		boxes, top := 0, 0.0
		for e := range q.Entities() {
			if body, at := bodies.MustGet(e), places.MustGet(e).Position; body.Type == physics.DynamicBody {
				boxes, top = boxes+1, max(top, at.Y)
				wantColor(at, sprites.MustGet(e).Color)
				if !body.Asleep {
					t.Errorf("the box at %.2f is awake", at)
				}
			}
		}
		wantColor(geom.V(0, top+1), camera.Background)
		if rows := (math.Sqrt(8*float64(n)+1) - 1) / 2; boxes != n || math.Abs(top-(rows-0.5)) > 0.02*rows {
			t.Errorf("%d boxes reach y = %.2f, want %d in %v rows", boxes, top, n, rows)
		}
	}
}
