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

// water is the uniforms of an instance that is projected or rippled, and so has calls of its own. They are
// three maps of six numbers: from pixels to the region, from pixels to (x/Wavelength, depth) of
// [driver.Ripple], and from its shift to pixels, whose origin holds the phase.
type water [3][6]float32

// shaper turns the instances of one draw into triangles.
type shaper struct {
	*mesh
	stage  raster.Stage
	state  state
	ripple driver.Ripple

	// These are of the instance being added.
	figure raster.Figure
	needs  features      // for its texture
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
	s.toSquare = f.ToRegion(in.Flags&^driver.Projected, &s.stage)
	s.state.water = 0
	s.needs = s.setVertex(in)
	switch {
	case points != nil:
		s.addOutline(in.Kind, points, area)
	case f.Watertight:
		s.begin(0, area)
		s.addWatertight()
	default:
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
		needs, s.state.water = needs|withWater, s.addWater(in.Flags)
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

// begin readies a call for a part of the instance.
func (s *shaper) begin(needs features, part image.Rectangle) {
	s.use(s.state, s.needs|needs, pixelsIn(part))
}

// addWater returns the number of the instance's uniforms.
func (s *shaper) addWater(flags driver.Flags) int {
	f := &s.figure
	var w water
	var toWave, shift geom.Affine
	if s.rippled() {
		per := 1 / float64(s.ripple.Wavelength)
		toWave = geom.Affine{X: geom.V(per, 0), Y: geom.V(0, -per), Origin: geom.V(f.Center.X, f.Half.Y).Mul(per)}.Mul(f.ToOwn)
		amplitude := float64(s.ripple.Amplitude)
		shift = geom.Affine{X: f.ToPixels.X.Mul(amplitude), Y: f.ToPixels.Y.Mul(amplitude), Origin: geom.V(float64(s.ripple.Phase), 0)}
	}
	for i, wide := range [...]geom.Affine{f.ToRegion(flags, &s.stage), toWave, shift} {
		a := driver.AffineOf(wide)
		w[i] = [...]float32{a.X.X, a.X.Y, a.Y.X, a.Y.Y, a.Origin.X, a.Origin.Y}
	}
	s.waters = append(s.waters, w)
	return len(s.waters)
}

// inMode returns the instance's vertex with the three numbers that a mode reads.
func (s *shaper) inMode(m mode, a, b, c float32) ebiten.Vertex {
	v := s.vertex
	v.ColorR += float32(m << 16)
	v.Custom0, v.Custom1, v.Custom2 = a, b, c
	return v
}

func (s *shaper) addBox(bounds geom.Rect, area image.Rectangle) {
	f := &s.figure
	v := s.inMode(modeBox, float32(f.Corner/f.Half.X), float32(f.Corner/f.Half.Y), float32(f.Outline))
	if core := s.core(area); !core.Empty() {
		for _, rim := range [...]image.Rectangle{
			{Min: area.Min, Max: image.Pt(area.Max.X, core.Min.Y)}, image.Rect(area.Min.X, core.Min.Y, core.Min.X, core.Max.Y),
			{Min: image.Pt(area.Min.X, core.Max.Y), Max: area.Max}, image.Rect(core.Max.X, core.Min.Y, area.Max.X, core.Max.Y),
		} {
			if !rim.Empty() {
				s.begin(withBoxes, rim)
				s.addRect(rim, &v, &s.toSquare)
			}
		}
		if f.Outline == 0 {
			s.fill(core)
		}
		return
	}
	s.begin(withBoxes, area)
	// A rectangle of whole pixels is quicker to make, and exact, so it serves unless it wastes many.
	const waste = 256
	if size := bounds.Size(); float64(pixelsIn(area)) < 1.25*size.X*size.Y*math.Abs(f.ToPixels.Det())+waste {
		s.addRect(area, &v, &s.toSquare)
		return
	}
	// A device may round vertices to this grid, which would drag the square along. So they start on it, a step further out.
	const grid = 16
	slack := f.OwnPerPixel.Mul(1.0 / grid)
	quad := corners(geom.Rect{Min: bounds.Min.Sub(slack), Max: bounds.Max.Add(slack)})
	for i, own := range quad {
		quad[i] = f.ToPixels.Apply(own)
	}
	outline := s.onStage(&quad)
	for i, at := range outline {
		outline[i] = geom.V(math.Round(at.X*grid), math.Round(at.Y*grid)).Mul(1.0 / grid)
	}
	s.addFan(outline, &v, &s.toSquare)
}

// core returns the pixels of a large upright box, such as a backdrop, a panel or a light map, that no edge comes near.
func (s *shaper) core(area image.Rectangle) image.Rectangle {
	f := &s.figure
	if pixelsIn(area) <= callWorth || f.ToPixels.X.Y != 0 || f.ToPixels.Y.X != 0 {
		return image.Rectangle{}
	}
	half := f.Half.Sub(geom.V(f.Corner, f.Corner)).Sub(f.OwnPerPixel.Mul(f.Outline + 1))
	if !(half.X > 0 && half.Y > 0) {
		return image.Rectangle{}
	}
	return s.stage.Cover(geom.Rect{Min: half.Neg(), Max: half}.Transform(f.ToPixels))
}

// fill adds pixels that the instance covers wholly.
func (s *shaper) fill(part image.Rectangle) {
	s.begin(0, part)
	s.addRect(part, &s.vertex, &s.toSquare)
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
	s.addFan(s.onStage(&quad), &s.vertex, &s.toSquare)
}

// onStage clips a quad, so that no call needs a scissor, and single precision suffices.
func (s *shaper) onStage(quad *[4]geom.Vec2) []geom.Vec2 {
	s.outlines = append(s.outlines[:0], quad[:]...)
	return s.clip(s.outlines, true, rectOf(s.stage.Clip))
}
