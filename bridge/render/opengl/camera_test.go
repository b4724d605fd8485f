//go:build cgo

package opengl_test

import (
	"bytes"
	"image"
	"image/color"
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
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

// Two sprites side by side slide over a pixel, turned and mirrored, near the origin and far from it.
func TestAMovingSpriteShowsEveryTexelOnceAndNoSeam(t *testing.T) {
	for name, backend := range map[string]func(*game) driver.Backend{"opengl": (*game).device, "soft": func(*game) driver.Backend { return soft.New() }} {
		t.Run(name, func(t *testing.T) {
			play(t, func(g *game) {
				g.check(g.frame.SetRender(backend(g)))
				sprite := g.checkers()
				sprite.Region, sprite.Shape = render.Region{X: 1, Y: 1, Width: 5, Height: 6}, geom.Box(0.5, 0.6)
				camera := g.Spawn(render.Camera{Background: blue}, render.PixelPerfect{Width: 200, Height: 100, PixelsPerMeter: 10})
				pair := g.Spawn(transform.At(0, 0))
				for _, x := range []float64{0, 0.5} {
					g.check(g.SetParent(g.Spawn(transform.At(x, 0), sprite, render.Parallax{Factor: geom.V(1, 0.5)}), pair))
				}
				places := ecs.Write[transform.Transform](g.World)
				for i := range 200 {
					away, part := float64(i%2)*300, float64(i)/200+0.0025
					*places.Edit(camera) = transform.At(away, 1)
					*places.Edit(pair) = transform.At(away+part/10, -part/10).Turned(float64(i%3)*math.Pi/2).Scaled(float64(i/2%2*2-1), 1)
					g.draw(0)
					var drawn image.Rectangle
					texels := map[uint8]int{}
					for at := range 200 * 100 {
						if c := g.picture.RGBAAt(at%200, at/200); c.R != 0 {
							drawn = drawn.Union(image.Rect(at%200, at/200, at%200+1, at/200+1))
							texels[c.G]++
						}
					}
					if shown := slices.Compact(slices.Collect(maps.Values(texels))); drawn.Dx()*drawn.Dy() != 60 || !slices.Equal(shown, []int{2}) {
						g.t.Errorf("at %.4f of a pixel they cover %v, and show their texels %v times", part, drawn, shown)
					}
				}
			})
		})
	}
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
