package render

import (
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// ImageStyle says how a pen draws a texture. The zero ImageStyle shows all of it as it is.
type ImageStyle struct {
	// Region is the part of the texture shown, all of it if left out.
	Region Region
	// Color tints it.
	Color  Color
	Blend  Blend
	Filter Filter
	// FlipX mirrors it left to right, and FlipY top to bottom.
	FlipX, FlipY bool
	// Rotation turns it about its centre, in radians.
	Rotation float64
}

// Image draws a texture that [Textures] knows, upright and stretched over a rectangle.
// Images in a row from one texture share a draw call, also with the shapes between them.
func (p Pen) Image(texture string, r geom.Rect, style ImageStyle) {
	if texture == "" || style.Filter > FilterNearest {
		p.drawing.refuse("Image", "it must name a texture, and its style's Filter must be linear or nearest")
		return
	}
	if !p.addShape("Image", boxOf(r), geom.Pose{Position: r.Center(), Rotation: style.Rotation}, Ink{Color: style.Color, Blend: style.Blend}, inRange(r.Size())) {
		return
	}
	s, sprite := p.drawing.open(), Sprite{Filter: style.Filter, FlipX: style.FlipX, FlipY: style.FlipY}
	in := &s.shapes[len(s.shapes)-1]
	in.Region, in.Flags = driver.Region(style.Region), driver.Textured|sprite.textureFlags()
	if p.screen { // where +y is down
		in.Local.Y.Y = -1
	}
	s.commands[len(s.commands)-1].texture = texture
}

// boxOf returns a box of a rectangle's size about the origin.
func boxOf(r geom.Rect) driver.Instance {
	half := driver.Point{X: float32(math.Abs(r.Size().X) / 2), Y: float32(math.Abs(r.Size().Y) / 2)}
	return driver.Instance{Kind: driver.KindBox, Min: driver.Point{X: -half.X, Y: -half.Y}, Max: half}
}

// addImage draws an instance of [Pen.Image]. Its texture is found only now, since a pen may be in a parallel system.
func (p *pens) addImage(c *Canvas, viewer ViewerBit, style DrawStyle, in driver.Instance, name string) {
	if p.info.Capabilities.Has(driver.CapTextures) { // or else the canvas reports the lack
		t, region := p.textures.find(name, Color{}, ecs.Entity{}), Region(in.Region)
		switch style.Texture = t.id; {
		case t.origin == fromPlaceholder:
			in.Color, in.Region, in.Flags = Color{}.NRGBA(), driver.Region{}, in.Flags|driver.Nearest
		case !region.fits(t.size):
			if !p.refused {
				p.refuse("Image", "its style's Region must "+wantRegion(name, t.size))
			}
			return
		}
	}
	c.AddFor(viewer, style, in)
}
