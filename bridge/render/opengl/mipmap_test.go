//go:build cgo || js

package opengl

import (
	"image"
	"image/color"
	"math"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/gallery"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs/geom"
)

// rings returns ever finer rings, of which the dark ones fade out towards the right.
func rings(width, height int) *image.RGBA {
	m := image.NewRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		x, y, c := i%width, i/width, color.NRGBA{R: 255, G: 220, B: 90, A: 255}
		if (x*x+y*y)/900%2 == 0 {
			c = color.NRGBA{B: 200, A: uint8(255 - 255*x/width)}
		}
		m.Set(x, y, c)
	}
	return m
}

func TestMipmapsAgreeWithSoft(t *testing.T) {
	withBackend(t, func(b *Backend) {
		p := gallery.New(640, 480)
		p.Name = "mipmaps"
		plain, reduced := p.Texture(rings(601, 515)), p.Texture(rings(601, 515))
		p.Batch.CreateTextures[1].Mipmaps = true
		for row, texture := range []driver.TextureID{reduced, reduced, plain} {
			for x, side := 10.0, 140.0; side > 0.5; x, side = x+side+12, side*0.7 {
				in := gallery.At(x+side/2, 80+160*float64(row), 0, white)
				if in.Flags = driver.Textured; row == 0 {
					in.From.Rotation, in.To.Rotation, in.Region = math.Pi/20, math.Pi/20, driver.Region{X: 33, Y: 70, Width: 400, Height: 333}
				}
				p.Draw(driver.Draw{Texture: texture}, p.Retain(geom.Box(side, side), in))
			}
		}
		agree(t, p, b, soft.New())
	})
}

func TestCrispTextAndAPensImageAreTheSamePixelsOnBothBackends(t *testing.T) {
	var first *image.RGBA
	onBothBackends(t, func(e *easel) {
		hud := render.ScreenPen(e.World)
		hud.Image("quarters", geom.RectAround(geom.V(20.5, 20), geom.V(16, 16)), render.ImageStyle{Filter: render.FilterNearest})
		hud.Text("Score 120", geom.V(3.5, 40.2), render.TextStyle{Size: 12, Crisp: true})
		e.Spawn(render.Text{Content: "Exit", TextStyle: render.TextStyle{Size: 3.3, Crisp: true}})
		e.draw()
		e.want(16, 16, 0xff0000)
		if picture := must(e.bridge.Picture()); first == nil {
			first = picture
		} else if string(picture.Pix) != string(first.Pix) {
			e.t.Error("the pictures differ")
		}
	})
}
