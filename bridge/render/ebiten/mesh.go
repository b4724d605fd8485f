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

// blend is a [driver.Blend], or one of the backend's own.
type blend uint8

const (
	blendReplace = blend(driver.BlendMultiply) + 1 + iota
	blendLight
)

// state is what the triangles of one call have in common.
type state struct {
	target, source *texture
	blend          blend
	water          int // counts mesh.waters from 1
}

// call is one draw. Its vertices and indices reach up to the next one's.
type call struct {
	state
	needs                   features
	pixels                  int
	firstVertex, firstIndex int
}

// mesh is a frame as triangles. Ebitengine gives a vertex ten numbers besides its place, and
// shaders/shape.kage says what they hold. What does not fit goes into the table.
type mesh struct {
	calls    []call
	vertices []ebiten.Vertex
	indices  []uint32
	waters   []water
	// table has two numbers of 16 bits in each texel: the points of outlines, and the rays of lights.
	table []byte
	// outlines is a stack of points, in pixels, that are being clipped.
	outlines []geom.Vec2
	// filled is the cells of one polygon that lie wholly inside it.
	filled []image.Rectangle
}

func (m *mesh) reset() {
	m.calls, m.vertices, m.indices, m.waters, m.table = m.calls[:0], m.vertices[:0], m.indices[:0], m.waters[:0], m.table[:0]
}

// callWorth is the pixels that a simpler shader must draw to pay for a call of its own.
const callWorth = 128 * 128

// use says how the next triangles are drawn, and about how many pixels they cover. They join
// the last call, unless that would give many pixels a slower shader than they need.
func (m *mesh) use(s state, needs features, pixels int) {
	if len(m.calls) > 0 {
		last := &m.calls[len(m.calls)-1]
		both := last.needs | needs
		slows := both != last.needs && last.pixels > callWorth || both != needs && pixels > callWorth
		if last.state == s && !slows {
			last.needs, last.pixels = both, last.pixels+pixels
			return
		}
	}
	m.calls = append(m.calls, call{state: s, needs: needs, pixels: pixels, firstVertex: len(m.vertices), firstIndex: len(m.indices)})
}

// addFan adds a convex outline. Each vertex is like v, with the source position that toSource gives it.
func (m *mesh) addFan(outline []geom.Vec2, v *ebiten.Vertex, toSource *geom.Affine) {
	first := uint32(len(m.vertices) - m.calls[len(m.calls)-1].firstVertex)
	for i, at := range outline {
		source := toSource.Apply(at)
		m.vertices = append(m.vertices, *v)
		added := &m.vertices[len(m.vertices)-1]
		added.DstX, added.DstY, added.SrcX, added.SrcY = float32(at.X), float32(at.Y), float32(source.X), float32(source.Y)
		if i >= 2 {
			m.indices = append(m.indices, first, first+uint32(i)-1, first+uint32(i))
		}
	}
}

func (m *mesh) addRect(r image.Rectangle, v *ebiten.Vertex, toSource *geom.Affine) {
	outline := corners(rectOf(r))
	m.addFan(outline[:], v, toSource)
}

func (m *mesh) clear(target *texture, r image.Rectangle, c color.RGBA) {
	if len(m.calls) == 1 && len(m.vertices) == 4 && m.calls[0].target == target && r == target.image.Bounds() {
		m.reset() // all that there is so far would be hidden
	}
	v := painted(c, modeSolid, 0)
	m.use(state{target: target, blend: blendReplace}, 0, 0)
	m.addRect(r, &v, &geom.Affine{})
}

// addLight adds a quad for shaders/light.kage. Its shadows may be nil.
func (m *mesh) addLight(target *texture, lamp *raster.Lamp, shadows *raster.Shadows) {
	c := lamp.Color
	v := ebiten.Vertex{ColorR: float32(c.R) / 255, ColorG: float32(c.G) / 255, ColorB: float32(c.B) / 255, ColorA: lamp.Intensity}
	if shadows != nil {
		v.Custom0, v.Custom1 = m.tableEnd()
		v.Custom2, v.Custom3 = lamp.Blur, lamp.Pixel
		for _, reach := range shadows {
			m.addTexel(reach*(math.MaxUint16/float64(raster.Unblocked)), 0)
		}
	}
	m.use(state{target: target, blend: blendLight}, 0, 0)
	m.addRect(lamp.Bounds, &v, &lamp.FromPixels)
}

// tableWidth is the texels in a row of the table.
const tableWidth = 2048

// tableEnd returns the column and row of the next texel.
func (m *mesh) tableEnd() (column, row float32) {
	return float32(len(m.table) / 4 % tableWidth), float32(len(m.table) / 4 / tableWidth)
}

// addTexel rounds two numbers from 0 to 65535.
func (m *mesh) addTexel(x, y float64) {
	a, b := uint16(x+0.5), uint16(y+0.5)
	m.table = append(m.table, byte(a), byte(a>>8), byte(b), byte(b>>8))
}

func pixelsIn(r image.Rectangle) int { return r.Dx() * r.Dy() }

func vec(p image.Point) geom.Vec2 { return geom.V(float64(p.X), float64(p.Y)) }

func rectOf(r image.Rectangle) geom.Rect { return geom.Rect{Min: vec(r.Min), Max: vec(r.Max)} }

func corners(r geom.Rect) [4]geom.Vec2 {
	return [...]geom.Vec2{r.Min, {X: r.Max.X, Y: r.Min.Y}, r.Max, {X: r.Min.X, Y: r.Max.Y}}
}
