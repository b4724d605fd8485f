package soft

import (
	"image"
	"math"
	"math/bits"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// mipmaps are a texture's levels, from the texture itself on. A texture without any has nil.
type mipmaps []*image.RGBA

func newMipmaps(texture *image.RGBA) mipmaps {
	levels := mipmaps{texture}
	for size := texture.Rect.Max.Div(2); min(size.X, size.Y) > 0; size = size.Div(2) {
		levels = append(levels, image.NewRGBA(image.Rectangle{Max: size}))
	}
	return levels
}

// updateMipmaps follows a batch whose textures have been written.
func (b *Backend) updateMipmaps(batch *driver.Batch) {
	for _, id := range batch.DestroyTextures {
		delete(b.mipmaps, id)
	}
	for _, texture := range batch.CreateTextures {
		if delete(b.mipmaps, texture.ID); texture.Mipmaps {
			b.mipmaps[texture.ID] = newMipmaps(b.textures[texture.ID])
			b.mipmaps[texture.ID].update()
		}
	}
	for _, patch := range batch.Patches {
		b.mipmaps[patch.ID].update()
	}
}

// update fills each level from the one before.
//
//go:norace
func (m mipmaps) update() {
	for i := 1; i < len(m); i++ {
		from, width := m[i-1], m[i].Rect.Dx()
		for y := range m[i].Rect.Dy() {
			upper, lower, to := row(from, 2*y, 0, 2*width), row(from, 2*y+1, 0, 2*width), row(m[i], y, 0, width)
			for x := range width {
				sum := load(upper[8*x:]) + load(upper[8*x+4:]) + load(lower[8*x:]) + load(lower[8*x+4:])
				((sum + 2*laneOnes) >> 2 & laneMask).store(to[4*x:])
			}
		}
	}
}

// choose returns the samplers of the two levels around the one that suits s, and the weight of the coarser.
func (m mipmaps) choose(s *sampler) (fine, coarse sampler, weight pixel) {
	t := &s.toTexels
	region := image.Rect(int(s.centers.Min.X), int(s.centers.Min.Y), int(s.centers.Max.X)+1, int(s.centers.Max.Y)+1)
	last := bits.Len(uint(min(region.Dx(), region.Dy()))) - 1
	if texelsWithin(region, last).Empty() {
		last--
	}
	level := clamp(math.Log2(max(math.Hypot(t.X.X, t.Y.X), math.Hypot(t.X.Y, t.Y.Y))), 0, float64(last))
	at := func(level int) sampler {
		reduced, texels, scale := *s, texelsWithin(region, level), 1/float64(int(1)<<level)
		shrink := scaling(geom.V(scale, scale))
		shrink.Origin = geom.V(scale-1, scale-1).Mul(0.5) // centres stay at whole numbers
		reduced.pix, reduced.stride, reduced.toTexels = m[level].Pix, m[level].Stride, shrink.Mul(s.toTexels)
		reduced.centers = geom.Rect{Min: vec(texels.Min), Max: vec(texels.Max.Sub(image.Pt(1, 1)))}
		return reduced
	}
	return at(int(level)), at(min(int(level)+1, last)), pixel((level-math.Floor(level))*whole + 0.5)
}

// texelsWithin returns the texels of a level that are made of a region alone.
func texelsWithin(region image.Rectangle, level int) image.Rectangle {
	side := 1 << level
	return image.Rectangle{Min: region.Min.Add(image.Pt(side-1, side-1)).Div(side), Max: region.Max.Div(side)}
}
