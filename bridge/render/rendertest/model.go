package rendertest

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

// model is the contract, worked out pixel by pixel in the plainest way. Where the
// contract leaves a choice, it keeps the bounds. It shares no drawing code with any backend.
type model struct {
	retained table
	sheets   map[driver.TextureID]*sheet
	effects  map[driver.EffectID]string
}

type table struct {
	instances []driver.Instance
	points    []driver.Point
}

func newModel() *model {
	return &model{sheets: map[driver.TextureID]*sheet{}, effects: map[driver.EffectID]string{}}
}

func (m *model) textureIDs() (ids []driver.TextureID) {
	for id := range m.sheets {
		if id != driver.Screen {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

func (m *model) upload(b *driver.Batch) {
	copyDirty(&m.retained.instances, b.Instances, b.DirtyInstances)
	copyDirty(&m.retained.points, b.Points, b.DirtyPoints)
	for _, id := range b.DestroyTextures {
		delete(m.sheets, id)
	}
	for _, texture := range b.CreateTextures {
		m.sheets[texture.ID] = newSheet(texture.Width, texture.Height, tone{})
		m.sheets[texture.ID].mipmapped = texture.Mipmaps
		if texture.Pixels != nil {
			m.sheets[texture.ID].paste(image.Point{}, texture.Pixels)
		}
	}
	for _, patch := range b.Patches {
		m.sheets[patch.ID].paste(patch.At, patch.Pixels)
	}
	for _, effect := range b.CreateEffects {
		m.effects[effect.ID] = effect.Source
	}
}

func copyDirty[Row any](kept *[]Row, sent []Row, dirty []driver.Range) {
	*kept = append(*kept, make([]Row, max(len(sent)-len(*kept), 0))...)
	for _, r := range dirty {
		copy((*kept)[r.First:], sent[r.First:r.First+r.Count])
	}
}

func (m *model) submit(f *driver.Frame) {
	m.sheets[driver.Screen] = newSheet(0, 0, tone{})
	if f.Width > 0 && f.Height > 0 {
		m.sheets[driver.Screen] = newSheet(f.Width, f.Height, tone{alpha: 1})
	}
	for i := range f.Passes {
		p := passModel{model: m, Pass: &f.Passes[i], frame: f, number: i}
		for _, s := range m.sheets {
			s.halved = nil
		}
		p.run()
	}
}

// passModel works out one pass.
type passModel struct {
	*model
	*driver.Pass
	frame  *driver.Frame
	number int
}

func (p *passModel) size() geom.Vec2 {
	return geom.V(float64(p.Viewport.Width), float64(p.Viewport.Height))
}

func (p *passModel) pixelsPerMeter() float64 { return math.Sqrt(math.Abs(p.View.Det())) }

// cause returns a description that is only printed when it is needed.
func (p *passModel) cause(format string, args ...any) func() string {
	return func() string { return fmt.Sprintf("pass %d, ", p.number) + fmt.Sprintf(format, args...) }
}

// each visits the pixels in bounds that the viewport and the target hold, with their centres.
func (p *passModel) each(bounds geom.Rect, visit func(at geom.Vec2, pixel *cell)) {
	v, target := p.Viewport, p.sheets[p.Target]
	for y := max(0, -v.Y, int(bounds.Min.Y)); y < min(v.Height, target.height-v.Y, int(bounds.Max.Y)+1); y++ {
		for x := max(0, -v.X, int(bounds.Min.X)); x < min(v.Width, target.width-v.X, int(bounds.Max.X)+1); x++ {
			visit(geom.V(float64(x)+0.5, float64(y)+0.5), target.at(v.X+x, v.Y+y))
		}
	}
}

func (p *passModel) run() {
	if p.Clear {
		cleared := cell{exactly(premultiplied(p.Background)), p.cause("its clear")}
		if p.Target == driver.Screen {
			cleared.most[alpha] = 1
		}
		p.each(geom.Rect{Max: p.size()}, func(_ geom.Vec2, pixel *cell) { *pixel = cleared })
	}
	if p.Effect.ID != 0 {
		p.runEffect()
	}
	if _, hasView := p.View.Inverse(); !hasView {
		return
	}
	for _, light := range p.Lights {
		p.shine(light)
	}
	for i := range p.Draws {
		for _, index := range p.Draws[i].Indices {
			p.paint(&p.Draws[i], index)
		}
	}
}

// lookUp returns an instance and the table that its points are in.
func (p *passModel) lookUp(index driver.Index) (driver.Instance, []driver.Point) {
	if index&driver.Transient != 0 {
		return p.frame.Instances[index&^driver.Transient], p.frame.Points
	}
	return p.retained.instances[index], p.retained.points
}

func (p *passModel) paint(draw *driver.Draw, index driver.Index) {
	in, points := p.lookUp(index)
	toPixels := p.View.Mul(in.Placement(p.frame.Alpha))
	f, ok := trace(&in, points, toPixels)
	if !ok {
		return
	}
	toShape, _ := toPixels.Inverse()
	width := float64(in.Stroke)
	if in.Flags&driver.PixelStroke == 0 {
		width *= p.pixelsPerMeter()
	}
	tint, cause := premultiplied(in.Color), p.cause("row %s: %+v", describeIndex(index), in)
	textured := draw.Texture != 0 && in.Flags&driver.Textured != 0 && in.Kind != driver.KindLine
	p.each(f.bounds().Grow(width+2), func(at geom.Vec2, pixel *cell) {
		coverage := f.coverage(at, width, in.Flags&driver.HardEdges != 0)
		if coverage.most == 0 {
			return
		}
		source := exactly(tint)
		if textured {
			uv := p.uvOf(&in, rippled(toShape.Apply(at), float64(in.Max.Y), draw.Ripple), toPixels)
			if texture, nearest := p.sheets[draw.Texture], in.Flags&driver.Nearest != 0; texture.mipmapped && !nearest {
				source = texture.sampleMipmaps(in.Region, uv, p.uvPerPixel(&in, toShape, toPixels)).times(tint)
			} else {
				source = texture.sample(in.Region, uv, nearest).times(tint)
			}
		}
		*pixel = cell{pixel.under(source, coverage, draw.Blend), cause}
	})
}

// uvOf returns the place in the instance's region that a point of shape space shows.
func (p *passModel) uvOf(in *driver.Instance, point geom.Vec2, toPixels geom.Affine) geom.Vec2 {
	offset, size := point.Sub(in.Min.Vec2()), in.Max.Vec2().Sub(in.Min.Vec2())
	if in.Flags&driver.Projected != 0 {
		offset, size = toPixels.Apply(point), p.size()
	}
	uv := geom.V(offset.X/size.X, offset.Y/size.Y)
	if in.Flags&driver.FlipX != 0 {
		uv.X = 1 - uv.X
	}
	if in.Flags&driver.FlipY != 0 {
		uv.Y = 1 - uv.Y
	}
	return uv
}

// rippled is the formula of [driver.Ripple].
func rippled(p geom.Vec2, surface float64, r driver.Ripple) geom.Vec2 {
	if r == (driver.Ripple{}) {
		return p
	}
	wavelength, phase := float64(r.Wavelength), float64(r.Phase)
	depth := (surface - p.Y) / wavelength
	swell := math.Sin(1.3*p.X/wavelength + 1.7*depth + phase)
	return p.Add(geom.V(math.Sin(2*math.Pi*depth+swell-2*phase), 0.3*swell).Mul(float64(r.Amplitude) * clamp(depth, 1)))
}

func (p *passModel) runEffect() {
	cause, size := p.cause("effect %+v", p.Effect), p.size()
	p.each(geom.Rect{Max: size}, func(at geom.Vec2, pixel *cell) {
		uv := geom.V(at.X/size.X, at.Y/size.Y)
		*pixel = cell{evaluate(p.effects[p.Effect.ID], p.sheets[p.Effect.Source], uv, size, p.Effect.Params).stored(), cause}
	})
}
