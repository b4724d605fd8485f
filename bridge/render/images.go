package render

import (
	"image"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/internal/storage"
)

// imageStore keeps images in the backend. It holds on to their pixels, so that it can fill another backend.
type imageStore struct {
	outbox *outbox
	info   *driver.Info
	kept   []driver.Texture // by id; zero where the id is free or the target pool's
}

// keep gives an id pixels of any size, which the caller may change only if it then calls patch.
func (s *imageStore) keep(texture driver.Texture) {
	s.kept = storage.Lengthened(s.kept, int(texture.ID)+1)
	s.kept[texture.ID] = texture
	if s.info.Capabilities.Has(driver.CapTextures) {
		s.outbox.createTexture(texture)
	}
}

// patch sends again a part of an image, in the image's own coordinates.
func (s *imageStore) patch(id driver.TextureID, part image.Rectangle) {
	pixels := s.kept[id].Pixels
	if part = part.Intersect(pixels.Rect); !part.Empty() && s.info.Capabilities.Has(driver.CapTextures) {
		rows := &image.RGBA{Pix: pixels.Pix[pixels.PixOffset(part.Min.X, part.Min.Y):], Stride: pixels.Stride, Rect: part}
		s.outbox.batch.Patches = append(s.outbox.batch.Patches, driver.Patch{ID: id, At: part.Min.Sub(pixels.Rect.Min), Pixels: rows})
	}
}

func (s *imageStore) release(id driver.TextureID) {
	s.kept[id] = driver.Texture{}
	s.outbox.releaseTexture(id)
}

// all returns what an empty backend must be given.
func (s *imageStore) all() (textures []driver.Texture) {
	for _, texture := range s.kept {
		if texture.ID != 0 && s.info.Capabilities.Has(driver.CapTextures) {
			textures = append(textures, texture)
		}
	}
	return textures
}
