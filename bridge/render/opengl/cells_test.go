//go:build cgo || js

package opengl

import (
	"image"
	"testing"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs/geom"
)

func TestLargeShapesAreCutUpAndStillAgreeWithSoft(t *testing.T) {
	withBackend(t, func(b *Backend) {
		p, flower := gallery.New(401, 303), gallery.Flower(50, 5)
		p.Name, p.Pass().Viewport = "large", driver.Viewport{X: 3, Y: -5, Width: 420, Height: 301}
		p.Pass().View = gallery.Camera(geom.Vec2{}, 0.3, 190, p.Pass().Viewport)
		at := func(x float64, rgba uint32, stroke float32, flags driver.Flags) driver.Instance {
			in := gallery.At(x, x/3, x, gallery.RGBA(rgba))
			in.Stroke, in.Flags = stroke, flags
			return in
		}
		hill := geom.Polygon(geom.V(-900, -600), geom.V(900, -600), geom.V(0, 0.5))
		checks := image.NewRGBA(image.Rect(0, 0, 2, 1))
		copy(checks.Pix, []byte{90, 0, 0, 90, 0, 90, 0, 90})
		p.Draw(driver.Draw{},
			p.Retain(hill, at(0, 0x336699ff, 0, 0)),
			p.Retain(geom.Circle(0.3), at(0.2, 0xff0000ff, 0, 0)),
			p.Transient(geom.Polygon(flower...), at(0.1, 0xffcc0080, 0, driver.HardEdges)),
			p.Retain(geom.Polygon(flower...), at(-0.1, 0x00ff00c0, 0.1, 0)),
			p.Retain(geom.Chain(flower[:45]...), at(0.05, 0xffffff80, 0.07, 0)),
			p.Transient(geom.Loop(flower...), at(-0.05, 0xff00ffff, 0, 0)))
		p.Draw(driver.Draw{Blend: driver.BlendAdd, Texture: p.Texture(checks)},
			p.Retain(geom.Polygon(flower...), at(0.12, 0xffffffff, 0, driver.Textured)),
			p.Retain(hill, at(0.4, 0x200020ff, 0, 0)))
		if agree(t, p, b, soft.New()); len(b.renderer.lists.cuts) != 7 {
			t.Errorf("%d shapes were cut up, want 7", len(b.renderer.lists.cuts))
		}
	})
}

func TestOnlyTheEdgesOfAHillRunTheShapeShader(t *testing.T) {
	withBackend(t, func(b *Backend) {
		p := gallery.New(1280, 720)
		p.Draw(driver.Draw{}, p.Retain(geom.Polygon(geom.V(-1000, 0), geom.V(1000, 0), geom.V(0, 800)), gallery.At(640, -100, 0, white)))
		calls, shaded := p.Step(t, b).DrawCalls, 0
		for cells := b.renderer.lists.cells[:b.renderer.lists.cuts[0].inside]; len(cells) > 0; cells = cells[wordsPerTexel:] {
			size := cells[2] - cells[1]
			shaded += int(size&0xffff) * int(size>>16)
		}
		if calls != 2 || shaded > 1280*720/20 {
			t.Errorf("it takes %d draw calls, and %d pixels are shaded", calls, shaded)
		}
	})
}
