package ebiten

import (
	"image"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/raster"
	"github.com/tandem2d/tandem/ecs/geom"
)

// mode is how the shader finds a pixel's coverage.
type mode uint32

const (
	modeSolid mode = iota // the triangles are the shape
	modeBox
	modePolygon
	modePolyline
)

// The options of a vertex.
const (
	optionHard = 1 << iota
	optionTextured
	optionNearest
)

// painted returns a vertex with a colour. A number that is the same at all three corners keeps 20 bits through interpolation.
func painted(c color.RGBA, m mode, options uint32) ebiten.Vertex {
	return ebiten.Vertex{
		ColorR: float32(uint32(c.R) | uint32(c.G)<<8 | uint32(m)<<16),
		ColorG: float32(uint32(c.B) | uint32(c.A)<<8 | options<<16),
	}
}

// water is the uniforms of an instance that is projected or rippled, and so has a call of its own. They are
// three maps of six numbers: from pixels to the region, from pixels to (x/Wavelength, depth) of
// [driver.Ripple], and from its shift to pixels, whose origin holds the phase.
type water [3][6]float32

// shaper turns the instances of one draw into triangles.
type shaper struct {
	*mesh
	stage  *raster.Stage
	state  state
	ripple driver.Ripple

	// These are of the instance being added.
	figure raster.Figure
	vertex ebiten.Vertex // in modeSolid
	// toSquare maps pixels to the figure's box as a square from -1 to 1, which is also its region.
	toSquare geom.Affine
}

// add adds the instance that s.figure has placed.
func (s *shaper) add(in *driver.Instance, points []driver.Point) {
	f := &s.figure
	bounds := f.Bounds()
	area := s.stage.Cover(bounds.Transform(f.ToPixels))
	if area.Empty() {
		return
	}
	s.toSquare = f.ToRegion(in.Flags&^driver.Projected, s.stage)
	needs := s.setVertex(in)
	switch {
	case points != nil:
		s.useFor(in, needs|withOutlines)
		s.addOutline(in.Kind, points, area)
	case f.Watertight:
		s.useFor(in, needs)
		s.addWatertight()
	case f.Outline == 0 && s.covers(area):
		s.useFor(in, needs)
		s.addRect(area, &s.vertex, &s.toSquare)
	default:
		s.useFor(in, needs|withBoxes)
		s.addBox(bounds, area)
	}
}

// setVertex sets the colour and the region, and returns what the texture needs.
func (s *shaper) setVertex(in *driver.Instance) (needs features) {
	var options uint32
	if s.figure.Hard {
		options = optionHard
	}
	source := s.state.source
	if source == nil || in.Flags&driver.Textured == 0 || in.Kind == driver.KindLine {
		s.vertex = painted(raster.Premultiply(in.Color), modeSolid, options)
		return 0
	}
	switch options |= optionTextured; {
	case in.Flags&driver.Nearest != 0:
		options, needs = options|optionNearest, withNearest
	case source.mipmaps != nil:
		needs = withMipmaps
	default:
		needs = withLinear
	}
	if in.Flags&driver.Projected != 0 || s.rippled() {
		needs |= withWater
	}
	region, r := source.image.Bounds(), in.Region
	if part := image.Rect(0, 0, int(r.Width), int(r.Height)).Add(image.Pt(int(r.X), int(r.Y))).Intersect(region); !part.Empty() {
		region = part
	}
	// Four numbers of 14 bits go into three, each of which has five bits of the height.
	s.vertex = painted(raster.Premultiply(in.Color), modeSolid, options)
	height := region.Dy() - 1
	s.vertex.ColorB = float32(region.Min.X + height&31*maxSide)
	s.vertex.ColorA = float32(region.Min.Y + height>>5&31*maxSide)
	s.vertex.Custom3 = float32(region.Dx() - 1 + height>>10*maxSide)
	return needs
}

func (s *shaper) rippled() bool { return s.ripple.Amplitude != 0 && s.ripple.Wavelength > 0 }

func (s *shaper) useFor(in *driver.Instance, needs features) {
	c, f := s.use(s.state, needs), &s.figure
	if needs&withWater == 0 {
		return
	}
	var toWave, shift geom.Affine
	if s.rippled() {
		per := 1 / float64(s.ripple.Wavelength)
		toWave = geom.Affine{X: geom.V(per, 0), Y: geom.V(0, -per), Origin: geom.V(f.Center.X, f.Half.Y).Mul(per)}.Mul(f.ToOwn)
		amplitude := float64(s.ripple.Amplitude)
		shift = geom.Affine{X: f.ToPixels.X.Mul(amplitude), Y: f.ToPixels.Y.Mul(amplitude), Origin: geom.V(float64(s.ripple.Phase), 0)}
	}
	for i, wide := range [...]geom.Affine{f.ToRegion(in.Flags, s.stage), toWave, shift} {
		a := driver.AffineOf(wide)
		c.water[i] = [...]float32{a.X.X, a.X.Y, a.Y.X, a.Y.Y, a.Origin.X, a.Origin.Y}
	}
}

// inMode returns the instance's vertex with the three numbers that a mode reads.
func (s *shaper) inMode(m mode, a, b, c float32) ebiten.Vertex {
	v := s.vertex
	v.ColorR += float32(m << 16)
	v.Custom0, v.Custom1, v.Custom2 = a, b, c
	return v
}

// covers reports whether a box wholly covers every pixel of a large area, as a backdrop or a light map does.
func (s *shaper) covers(area image.Rectangle) bool {
	const large = 64 * 64
	f := &s.figure
	if area.Dx()*area.Dy() < large || f.Corner > 0 {
		return false
	}
	const slack = 1e-6
	own := rectOf(area).Grow(-slack).Transform(f.ToOwn)
	return max(-own.Min.X, own.Max.X) <= f.Half.X && max(-own.Min.Y, own.Max.Y) <= f.Half.Y
}

func (s *shaper) addBox(bounds geom.Rect, area image.Rectangle) {
	f := &s.figure
	v := s.inMode(modeBox, float32(f.Corner/f.Half.X), float32(f.Corner/f.Half.Y), float32(f.Outline))
	// A rectangle of whole pixels is quicker to make, and exact, so it serves unless it wastes many.
	const waste = 256
	if size := bounds.Size(); float64(area.Dx()*area.Dy()) < 1.25*size.X*size.Y*math.Abs(f.ToPixels.Det())+waste {
		s.addRect(area, &v, &s.toSquare)
		return
	}
	quad := corners(bounds)
	for i, own := range quad {
		quad[i] = f.ToPixels.Apply(own)
	}
	s.addClipped(&quad, &v)
}

// addWatertight leaves it to the device to give the pixels on a shared side to one box.
func (s *shaper) addWatertight() {
	quad := s.figure.Corners
	// Upright sides are rounded here, since the device's grid may be coarser than the nudge.
	upright := quad[0].X == quad[1].X && quad[1].Y == quad[2].Y || quad[0].Y == quad[1].Y && quad[1].X == quad[2].X
	for i, corner := range quad {
		if quad[i] = corner.Sub(geom.V(raster.Nudge, raster.Nudge)); upright {
			quad[i] = geom.V(math.Ceil(quad[i].X-0.5), math.Ceil(quad[i].Y-0.5))
		}
	}
	s.addClipped(&quad, &s.vertex)
}

// addClipped adds the part of a quad that is on the stage. So no call needs a scissor, and single precision suffices.
func (s *shaper) addClipped(quad *[4]geom.Vec2, v *ebiten.Vertex) {
	s.outlines = s.outlines[:0]
	s.addFan(s.clip(quad[:], true, rectOf(s.stage.Clip)), v, &s.toSquare)
}
