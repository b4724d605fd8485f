//go:build cgo

package opengl_test

import (
	"bytes"
	"image"
	"image/color"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// checkers is a sprite of 8 by 8 texels, all different, within a clear border.
func (g *game) checkers() render.Sprite {
	art := image.NewRGBA(image.Rect(0, 0, 8, 8))
	for i := range 36 {
		art.SetRGBA(1+i%6, 1+i/6, color.RGBA{R: 0xff, G: uint8(7 * i), A: 0xff})
	}
	g.check(render.TexturesOf(g.World).Set("checkers", art))
	return render.Sprite{Texture: "checkers", Filter: render.FilterNearest}
}

func TestPixelPerfectCamerasAgreeWithSoft(t *testing.T) {
	play(t, func(g *game) {
		g.Spawn(transform.At(0.3, 0.2), render.Camera{Viewport: left, Background: grey}, render.PixelPerfect{Width: 31, Height: 25, PixelsPerMeter: 8})
		g.Spawn(render.Camera{Viewport: right, Background: grey}, render.PixelPerfect{Width: 160, Height: 90, PixelsPerMeter: 32}) // too large
		g.Spawn(transform.At(0.7, 0.43), g.checkers())
		g.Spawn(transform.At(-1, 0.5).Turned(0.4), render.Fill(geom.Box(1, 0.5), green))
		g.Spawn(transform.At(0, 1.2), render.Light{Radius: 3}, render.Ambient{Color: grey})
		g.Spawn(transform.At(0, -1.2), render.Water{Shape: geom.Box(9, 2)})
		g.draw(0)
		got := g.picture
		g.check(g.frame.SetRender(soft.New()))
		g.draw(0)
		for i, want := range g.picture.Pix {
			if max(got.Pix[i], want)-min(got.Pix[i], want) > 4 {
				g.t.Fatalf("pixel (%d, %d) has %d, and %d on soft", i/4%200, i/4/200, got.Pix[i], want)
			}
		}
	})
}

func TestAFollowedSpriteStandsStillAtEveryPartOfAPixel(t *testing.T) {
	play(t, func(g *game) {
		hero := g.Spawn(g.checkers())
		g.Spawn(render.PixelPerfect{Width: 40, Height: 20, PixelsPerMeter: 8}, render.Follow{Target: hero})
		g.draw(0)
		first := g.picture
		for i := range 100 {
			ecs.Write[transform.Transform](g.World).Edit(hero).Position = geom.V(100, 50).Add(geom.V(0.01, -0.01).Mul(float64(i) / 8))
			if g.draw(0); !bytes.Equal(g.picture.Pix, first.Pix) {
				g.t.Errorf("the picture differs at %d hundredths of a pixel", i)
			}
		}
	})
}

func TestAPostEffectRunsOnAPixelPerfectCamerasOwnPixels(t *testing.T) {
	play(t, func(g *game) {
		camera := g.Spawn(render.PixelPerfect{Width: 40, Height: 20}, render.PostEffect{
			Source: "vec4 effect(vec2 uv) { return vec4(resolution / 255.0, 0, 1); }",
		})
		g.draw(0)
		g.want(camera, 0, 0, render.Hex(40<<16|20<<8))
	})
}
