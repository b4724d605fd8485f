package render

import (
	"image"
	"slices"

	"github.com/tandem2d/tandem/bridge/render/driver"
)

// Image returns a texture for pixels that change while they are drawn, such as an atlas.
// Only changed, the part written since the last call, is sent again, and this picture shows it.
// Ask in every frame that draws it: the bridge keeps the image, not a copy, until 120 frames
// pass without a call. The id is 0 if the backend cannot hold the image.
func (c *Canvas) Image(pixels *image.RGBA, changed image.Rectangle) driver.TextureID {
	return c.images.use(pixels, changed)
}

// imageCache holds in the backend the images of [Canvas.Image] that are in use.
type imageCache struct {
	*host
	list []cachedImage
}

type cachedImage struct {
	pixels *image.RGBA
	bounds image.Rectangle // as the backend has it
	id     driver.TextureID
	idle   int  // frames since it was last used
	whole  bool // all of it is sent with this frame
}

func (c *imageCache) use(pixels *image.RGBA, changed image.Rectangle) driver.TextureID {
	if pixels == nil || !c.info.Capabilities.Has(driver.CapTextures) || !imageFits(pixels.Rect.Size(), c.textures.maxSide()) {
		return 0
	}
	at := slices.IndexFunc(c.list, func(known cachedImage) bool { return known.pixels == pixels })
	if at < 0 {
		at, c.list = len(c.list), append(c.list, cachedImage{pixels: pixels, id: c.images.outbox.newTextureID()})
	}
	known := &c.list[at]
	if known.idle = 0; known.bounds != pixels.Rect {
		known.bounds, known.whole = pixels.Rect, true
		c.images.keep(driver.Texture{ID: known.id, Width: pixels.Rect.Dx(), Height: pixels.Rect.Dy(), Pixels: pixels})
	} else if !known.whole {
		c.images.patch(known.id, changed)
	}
	return known.id
}

func (c *imageCache) age() {
	for i := range c.list {
		c.list[i].idle++
		c.list[i].whole = false
	}
	c.drop(maxIdleFrames + 1)
}

// drop frees the images that have been out of use for at least so many frames.
func (c *imageCache) drop(idle int) {
	c.list = slices.DeleteFunc(c.list, func(known cachedImage) bool {
		if known.idle >= idle {
			c.images.release(known.id)
		}
		return known.idle >= idle
	})
}
