//go:build cgo

package opengl_test

import (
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

// The region is green among red ones and lies on blue, so bleeding, a gap and an overlap each change a channel.
func TestRepeatsAndSlicesLeaveNoSeamUnderASlowCamera(t *testing.T) {
	for name, c := range map[string]struct {
		backend func(g *game) driver.Backend
		alpha   uint8
	}{
		"opengl":                   {(*game).device, 128},
		"soft":                     {func(*game) driver.Backend { return soft.New() }, 128},
		"without watertight boxes": {func(*game) driver.Backend { return leaky{soft.New()} }, 255},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(g *game) {
				g.check(g.frame.SetRender(c.backend(g)))
				g.attachAtlas(func(x, y int) color.RGBA {
					if x/6 == 1 && y/6 == 1 {
						return color.RGBA{G: 255, A: 255}
					}
					return color.RGBA{R: 255, A: 255}
				})
				sprite := render.Sprite{Shape: geom.Box(90, 90), Texture: "atlas", Region: render.Cell(1, 1, 6, 6), Color: render.Color{}.WithAlpha(c.alpha)}
				slice := render.NineSlice{Left: 2, Right: 1, Top: 2, Bottom: 2, PixelsPerMeter: 0.047}
				camera := g.Spawn(render.Camera{Background: blue})
				for frame := range 60 {
					sprite.Filter = []render.Filter{render.FilterNearest, render.FilterLinear}[frame/3%2]
					e := g.Spawn(append([][]any{
						{transform.At(-7000.3, 0), render.Repeat{Size: geom.V(1.7, 0), EndlessX: true}, render.Parallax{Factor: geom.V(0.3, 1)}},
						{slice},
						{slice, render.Repeat{Size: geom.V(1.3, 0.9), Offset: geom.V(0.31, 0.17)}},
					}[frame%3], sprite)...)
					ecs.Write[render.Camera](g.World).Edit(camera).Height = []float64{20, 7.3, 0.37, 31.7, 33.3}[frame%5]
					*ecs.Write[transform.Transform](g.World).Edit(camera) = transform.At(0.00137*float64(frame), 0).Turned(0.4 * math.Floor(float64(frame)/30))
					g.draw(0)
					g.Destroy(e)
					want := []uint8{0, c.alpha, 255 - c.alpha, 255}
					for i, got := range g.picture.Pix {
						if max(got, want[i%4])-min(got, want[i%4]) > 2 {
							t.Fatalf("frame %d: pixel (%d, %d) is %v, want %v", frame, i/4%200, i/4/200, g.picture.Pix[i&^3:][:4], want)
						}
					}
				}
			})
		})
	}
}
