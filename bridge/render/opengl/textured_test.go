//go:build cgo || js

package opengl

import (
	"errors"
	"image"
	"image/color"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/seam"
)

// easel is a world drawn through the bridge, 20 m and 100 pixels square, on black.
type easel struct {
	*ecs.World
	t      *testing.T
	bridge *render.Bridge
	passes seam.Render[driver.Backend]
	camera ecs.Entity
	size   image.Point
}

// onBothBackends holds opengl and soft to the same pixels. Its world has a texture
// "quarters", with red and green over blue and white, and a plain texture "yellow".
func onBothBackends(t *testing.T, test func(*easel)) {
	run := func(t *testing.T, backend driver.Backend) {
		w := ecs.NewWorld()
		bridge, passes := render.New(plumbing.Key{}, w, backend)
		e := &easel{w, t, bridge, passes, w.Spawn(render.Camera{Background: render.Hex(0)}), image.Pt(100, 100)}
		quarters, yellow := image.NewNRGBA(image.Rect(0, 0, 2, 2)), image.NewNRGBA(image.Rect(0, 0, 1, 1))
		for i, rgb := range []uint32{0xff0000, 0x00ff00, 0x0000ff, 0xffffff} {
			quarters.Set(i%2, i/2, render.Hex(rgb).NRGBA())
		}
		yellow.Set(0, 0, render.Hex(0xffff00).NRGBA())
		if err := errors.Join(render.TexturesOf(w).Set("quarters", quarters), render.TexturesOf(w).Set("yellow", yellow)); err != nil {
			t.Fatal(err)
		}
		w.SetErrorHandler(func(err error) { t.Error(err) })
		test(e)
	}
	t.Run("soft", func(t *testing.T) { run(t, soft.New()) })
	t.Run("opengl", func(t *testing.T) { withBackend(t, func(b *Backend) { run(t, b) }) })
}

func (e *easel) draw() (drawCalls int) {
	transform.PropagatorOf(e.World).Run()
	e.passes.Push()
	must(e.passes.Graph(e.size.X, e.size.Y))
	e.passes.Cull()
	e.passes.Draw()
	return must(e.passes.Submit()).DrawCalls
}

func (e *easel) want(x, y int, rgb uint32) {
	e.t.Helper()
	if got, want := must(e.bridge.Picture()).RGBAAt(x, y), color.RGBA(render.Hex(rgb).NRGBA()); got != want {
		e.t.Errorf("pixel (%d, %d) is %v, want %v", x, y, got, want)
	}
}

func TestATextureIsUprightAndCanBeFlippedTintedAndFiltered(t *testing.T) {
	onBothBackends(t, func(e *easel) {
		sprite := e.Spawn(render.Sprite{Shape: geom.Box(16, 16), Texture: "quarters", Filter: render.FilterNearest})
		for _, step := range []struct {
			edit              func(*render.Sprite)
			topLeft, topRight uint32
		}{
			{func(*render.Sprite) {}, 0xff0000, 0x00ff00},
			{func(s *render.Sprite) { s.FlipX = true }, 0x00ff00, 0xff0000},
			{func(s *render.Sprite) { s.FlipY = true }, 0xffffff, 0x0000ff},
			{func(s *render.Sprite) { s.Color = render.Hex(0x204080) }, 0x204080, 0x000080},
		} {
			step.edit(ecs.Write[render.Sprite](e.World).Edit(sprite))
			e.draw()
			e.want(49, 49, step.topLeft)
			e.want(50, 49, step.topRight)
		}
		ecs.Component[render.Sprite](e.World).Set(sprite, render.Sprite{Shape: geom.Box(16, 16), Texture: "quarters"})
		e.draw()
		if c := must(e.bridge.Picture()).RGBAAt(49, 20); c.R < 120 || c.G < 120 || c.B != 0 {
			e.t.Errorf("between red and green is %v", c)
		}
	})
}

func TestAtlasTilesNeitherBleedNorShowSeams(t *testing.T) {
	onBothBackends(t, func(e *easel) {
		tile := render.Sprite{Shape: geom.Box(4, 4), Texture: "quarters", Region: render.Cell(1, 0, 1, 1)}
		e.Spawn(transform.At(0, 4), tile)
		tile.Filter = render.FilterNearest
		e.Spawn(transform.At(-1.93, -4), tile)
		e.Spawn(transform.At(2.07, -4), tile)
		e.draw()
		for i := range 20 {
			e.want(40+i, 20+i, 0x00ff00)
			e.want(40+i, 70, 0x00ff00)
		}
	})
}

func TestTexturesDoNotChangeTheDrawOrder(t *testing.T) {
	type unrelated struct{}
	onBothBackends(t, func(e *easel) {
		other := e.Spawn(transform.At(50, 0), render.Sprite{Texture: "yellow"})
		a := e.Spawn(render.Sprite{Shape: geom.Box(12, 2), Texture: "quarters", Region: render.Cell(0, 0, 1, 1)})
		e.Spawn(render.Sprite{Shape: geom.Box(8, 2), Texture: "yellow"})
		e.Spawn(render.Sprite{Shape: geom.Box(4, 2), Texture: "quarters", Region: render.Cell(0, 1, 1, 1)})
		for range 2 {
			e.draw()
			e.want(75, 50, 0xff0000)
			e.want(65, 50, 0xffff00)
			e.want(55, 50, 0x0000ff)
			ecs.Component[unrelated](e.World).Set(a, unrelated{})
			e.Destroy(other)
		}
	})
}

func TestDrawCallsGrowOnlyWithChangesOfTextureOrBlend(t *testing.T) {
	onBothBackends(t, func(e *easel) {
		for run, sprite := range []render.Sprite{{Texture: "quarters"}, {Texture: "yellow"}, {Texture: "yellow", Blend: render.BlendAdd}} {
			for i := range 200 {
				sprite.FlipX, sprite.Filter, sprite.Color = i%3 == 0, render.Filter(i%2), render.RGB(uint8(i), 0, 0)
				sprite.Region = render.Region{Width: uint16(i % 2), Height: uint16(i % 2)}
				e.Spawn(sprite)
				e.Spawn(render.Sprite{Blend: sprite.Blend})
			}
			if calls := e.draw(); calls != run+1 {
				e.t.Errorf("%d runs of sprites take %d draw calls", run+1, calls)
			}
		}
	})
}

func TestAMissingTextureIsACheckerboard(t *testing.T) {
	onBothBackends(t, func(e *easel) {
		e.SetErrorHandler(func(error) {})
		e.Spawn(render.Sprite{Shape: geom.Box(16, 16), Texture: "no such file.png"})
		e.draw()
		e.want(20, 20, 0xff00ff)
		e.want(40, 20, 0x000000)
	})
}

func TestACameraDrawsIntoATextureAndMaySeeItself(t *testing.T) {
	onBothBackends(t, func(e *easel) {
		e.Spawn(render.Camera{Target: "feed", Resolution: render.Resolution{Width: 100, Height: 100}, Background: render.Hex(0x0000ff)})
		e.Spawn(render.Sprite{Shape: geom.Box(10, 10), Texture: "feed"})
		e.Spawn(transform.At(-8, 8), render.Sprite{Shape: geom.Box(4, 4), Texture: "yellow"})
		e.draw()
		e.want(10, 10, 0xffff00)
		e.want(30, 30, 0xffff00)
		e.want(40, 40, 0x0000ff)
		e.draw()
		e.want(40, 40, 0xffff00)
		e.want(40, 60, 0x0000ff)
	})
}

func TestTheMiddlePixelIsTheCamerasCentreAfterAnEmptyWindow(t *testing.T) {
	onBothBackends(t, func(e *easel) {
		ecs.Component[transform.Transform](e.World).Set(e.camera, transform.At(3, 4).Turned(1))
		e.Spawn(transform.At(90, 0), render.Camera{Target: "feed", Background: render.Hex(0x00ff00)})
		e.Spawn(transform.At(3, 4), render.Sprite{Texture: "feed"})
		for _, e.size = range []image.Point{{1600, 1200}, {0, 0}, {800, 0}, {1600, 1200}} {
			e.draw()
			view, ok := render.ViewsOf(e.World).At(geom.V(800, 600))
			if ok != (e.size.Y > 0) || ok && view.ScreenToWorld(geom.V(800, 600)) != geom.V(3, 4) {
				e.t.Errorf("at %v the view under the cursor is %+v, %v", e.size, view, ok)
			}
		}
		e.want(800, 600, 0x00ff00)
	})
}
