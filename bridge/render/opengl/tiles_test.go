//go:build cgo

package opengl_test

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// attachAtlas gives the game tiles, and returns a gapless atlas of 3 by 3 tiles of 6 pixels.
func (g *game) attachAtlas(ink func(x, y int) color.RGBA) tiles.Tileset {
	tiles.Attach(g.frame)
	atlas := image.NewRGBA(image.Rect(0, 0, 18, 18))
	for i := range 18 * 18 {
		atlas.SetRGBA(i%18, i/18, ink(i%18, i/18))
	}
	g.check(render.TexturesOf(g.World).Set("atlas", atlas))
	set, err := tiles.NewTileset(tiles.TilesetDef{Image: "atlas", TileWidth: 6, TileHeight: 6})
	g.check(err)
	return set
}

// leaky is a backend that does not know the flag Watertight.
type leaky struct{ driver.Backend }

func (l leaky) Upload(b *driver.Batch) (driver.Stats, error) {
	plain := *b
	plain.Instances = slices.Clone(b.Instances)
	for i := range plain.Instances {
		plain.Instances[i].Flags &^= driver.Watertight
	}
	return l.Backend.Upload(&plain)
}

// The tile is green among red ones and lies on blue, so bleeding, a gap and an overlap each change a channel.
func TestTilesLeaveNoSeamUnderASlowCamera(t *testing.T) {
	for name, c := range map[string]struct {
		backend func(g *game) driver.Backend
		opacity float64
	}{
		"opengl":                   {(*game).device, 0.5},
		"soft":                     {func(*game) driver.Backend { return soft.New() }, 0.5},
		"without watertight boxes": {func(*game) driver.Backend { return leaky{soft.New()} }, 1},
	} {
		t.Run(name, func(t *testing.T) {
			play(t, func(g *game) {
				g.check(g.frame.SetRender(c.backend(g)))
				set := g.attachAtlas(func(x, y int) color.RGBA {
					if x/6 == 1 && y/6 == 1 {
						return color.RGBA{G: 255, A: 255}
					}
					return color.RGBA{R: 255, A: 255}
				})
				// Two layers meet under the camera, far from their origins.
				west, east := tiles.NewLayer(set), tiles.NewLayer(set)
				flipped := func(cell image.Point) tiles.Tile { return tiles.TileOf(0, 4).WithFlip(tiles.Flip(cell.X+3*cell.Y) & 7) }
				west.Paint(image.Rect(1900, 900, 2000, 1100), flipped)
				east.Paint(image.Rect(0, -100, 100, 100), flipped)
				west.Opacity, east.Opacity = c.opacity, c.opacity
				layers := []ecs.Entity{g.Spawn(transform.At(-2000, 1000), west), g.Spawn(east)}
				camera := g.Spawn(render.Camera{Background: blue})
				for frame := range 120 {
					height, angle := []float64{20, 7.3, 0.37, 61.7, 33.3}[frame%5], []float64{0, 0, 0.4}[frame%3]
					ecs.Write[render.Camera](g.World).Edit(camera).Height = height
					*ecs.Write[transform.Transform](g.World).Edit(camera) = transform.At(0.00137*float64(frame), -0.00071*float64(frame)).Turned(angle)
					for _, e := range layers {
						ecs.Write[tiles.Layer](g.World).Edit(e).Filter = []render.Filter{render.FilterNearest, render.FilterLinear}[frame%2]
					}
					g.draw(0)
					want := []uint8{0, uint8(math.Round(255 * c.opacity)), uint8(255 * (1 - c.opacity)), 255}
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

func TestTilesLookTheSameAfterASwapToSoft(t *testing.T) {
	play(t, func(g *game) {
		set := g.attachAtlas(func(x, y int) color.RGBA { return color.RGBA{uint8(14 * x), uint8(14 * y), uint8(x * y % 5 * 60), 255} })
		random := rand.New(rand.NewPCG(1, 2))
		for i, filter := range []render.Filter{render.FilterLinear, render.FilterNearest} {
			l := tiles.NewLayer(set)
			l.Filter, l.Opacity = filter, 0.8
			l.Paint(image.Rect(-20, -20, 20, 20), func(image.Point) tiles.Tile {
				return tiles.TileOf(0, random.IntN(9)).WithFlip(tiles.Flip(random.IntN(8))) * tiles.Tile(random.IntN(2))
			})
			g.Spawn(l, render.Parallax{Factor: geom.V(0.5, 1).Mul(float64(1 + i))})
		}
		wall := tiles.NewLayer(set)
		wall.CastShadows = true
		wall.Fill(image.Rect(1, -1, 4, 2), tiles.TileOf(0, 0))
		g.Spawn(wall)
		g.Spawn(transform.At(-2.1, 1.7), render.Light{Radius: 12}, render.Ambient{Color: grey})
		g.Spawn(transform.At(1.234, -0.77), render.Camera{Height: 7.3})
		g.draw(0)
		device := g.picture
		g.check(g.frame.SetRender(soft.New()))
		g.draw(0)
		for i, got := range g.picture.Pix {
			if want := device.Pix[i]; max(got, want)-min(got, want) > 4 {
				t.Fatalf("channel %d of pixel (%d, %d) is %d on soft and %d on opengl", i%4, i/4%200, i/4/200, got, want)
			}
		}
	})
}
