package render

import (
	"cmp"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// Pen draws lines, shapes, images and text without entities, each over what came before.
// Make one once and keep it; its copies draw into the same picture.
//
// What is drawn shows in the next picture only. What is drawn during a fixed step
// shows until the next step begins, so it neither flickers in frames without one
// nor doubles in frames with several. Likewise, what is drawn during a Simulate
// shows in every Draw until the next.
//
// A pen counts as writing a resource, so systems that draw run in turn and their
// picture repeats. Do not use one inside the body of a Spread. A call with
// an invalid number draws nothing, and the first is reported.
type Pen struct {
	drawing *drawing
	fonts   *fonts
	nib
}

// nib is what a pen gives to all that it draws.
type nib struct {
	order          int
	layers         Layers
	over           ecs.Entity // a camera
	screen, pixels bool
}

// ScreenPen returns a pen that draws over all cameras, in pixels from the top left
// of the picture, like the cursor. As +y is down, positive angles turn clockwise.
// Whole numbers are the edges of pixels, so a thin line is crisp at halves.
func ScreenPen(scope ecs.Scope) Pen {
	p := WorldPen(scope)
	p.screen, p.pixels = true, true
	return p
}

// WorldPen returns a pen that draws in metres for every camera, over its scene,
// lights and post effects.
func WorldPen(scope ecs.Scope) Pen {
	return Pen{drawing: ecs.WriteResource[drawing](scope), fonts: ecs.WriteResource[fonts](scope)}
}

// Ink says how a line or a shape is drawn. The zero Ink fills with white.
type Ink struct {
	Color Color
	// Width is that of a line, where 0 is one pixel. If it is above 0 an area is
	// not filled, but outlined inside its edge.
	Width float64
	// Corner rounds the corners of a rectangle or a box by this radius.
	Corner float64
	Blend  Blend
}

// WithOrder returns a pen that draws over pens of a lower order, whichever draws first.
func (p Pen) WithOrder(order int) Pen {
	p.order = order
	return p
}

// WithLayers returns a world pen that draws only for the cameras of some layers.
func (p Pen) WithLayers(layers Layers) Pen {
	p.layers = layers
	return p
}

// InPixels returns a world pen for labels and markers. Its widths and text sizes are
// pixels at any zoom, and its text is upright and crisp. Positions are still metres.
func (p Pen) InPixels() Pen {
	p.pixels = true
	return p
}

// Over returns a screen pen for one camera's HUD. It draws from the top left of the camera's view and, for
// a [PixelPerfect] one, in its pixels. It is not clipped to the view, and draws nothing if the camera does not.
func (p Pen) Over(camera ecs.Entity) Pen {
	p.over, p.screen, p.pixels = camera, true, true
	return p
}

// PictureSize returns the width and height of the picture in pixels: inside a frame
// that of the picture being made, and between frames that of the last.
func (p Pen) PictureSize() geom.Vec2 { return p.drawing.size }

// Line draws a line with round ends.
func (p Pen) Line(from, to geom.Vec2, ink Ink) {
	in := driver.Instance{Kind: driver.KindLine, Max: driver.PointOf(to.Sub(from))}
	p.addShape("Line", in, geom.Pose{Position: from}, ink, inRange(to))
}

// Arrow draws a line with a head at its end, a quarter as long.
func (p Pen) Arrow(from, to geom.Vec2, ink Ink) {
	back := from.Sub(to).Mul(0.25)
	side := back.Perp().Mul(0.5)
	p.path("Arrow", driver.KindChain, []geom.Vec2{from, to, to.Add(back).Add(side), to, to.Add(back).Sub(side)}, ink)
}

// Polyline draws the open line through points, such as a graph or a path.
func (p Pen) Polyline(points []geom.Vec2, ink Ink) { p.path("Polyline", driver.KindChain, points, ink) }

// Polygon draws the area inside points, which may be concave.
func (p Pen) Polygon(points []geom.Vec2, ink Ink) { p.path("Polygon", driver.KindPolygon, points, ink) }

// Rect draws a rectangle. Any two opposite corners will do for its Min and Max.
func (p Pen) Rect(r geom.Rect, ink Ink) {
	p.addShape("Rect", boxOf(r), geom.Pose{Position: r.Center()}, ink, inRange(r.Size()))
}

// Circle draws a disc, or with a width a ring.
func (p Pen) Circle(center geom.Vec2, radius float64, ink Ink) {
	var in driver.Instance
	in.SetShape(geom.Circle(radius))
	p.addShape("Circle", in, geom.Pose{Position: center}, ink, isLength(radius))
}

// Shape draws any shape at a pose.
func (p Pen) Shape(shape geom.Shape, at geom.Pose, ink Ink) {
	var in driver.Instance
	in.SetShape(shape)
	valid := shape.Kind() != geom.KindNone && inRange(in.Min.Vec2()) && inRange(in.Max.Vec2()) &&
		min(shape.Size().X, shape.Size().Y) >= 0
	if p.addShape("Shape", in, at, ink, valid) {
		s := p.drawing.open()
		for i := range int(in.PointCount) {
			s.points = append(s.points, driver.PointOf(shape.Point(i)))
		}
	}
}

// Text writes UTF-8 text. A line ends at "\n", and tab stops are four spaces apart.
func (p Pen) Text(text string, at geom.Vec2, style TextStyle) {
	if s := p.write(len(text), at, style); s != nil {
		s.text = append(s.text, text...)
	}
}

// TextBytes is Text for a buffer, which it copies. With [strconv.AppendInt] and
// the like it shows changing numbers without allocating.
func (p Pen) TextBytes(text []byte, at geom.Vec2, style TextStyle) {
	if s := p.write(len(text), at, style); s != nil {
		s.text = append(s.text, text...)
	}
}

// Measure returns the width of a text's longest line and the height of all its
// lines, in the unit of the style's size. It is zero for an invalid style.
func (p Pen) Measure(text string, style TextStyle) geom.Vec2 {
	d := p.drawing
	if style.flaw().found() {
		return geom.Vec2{}
	}
	style.Size, d.measured = p.textSize(style.Size), append(d.measured[:0], text...)
	p.fonts.layOut(d.measured, &style)
	return p.fonts.layout.Box.Size().Mul(style.Size)
}

func (p Pen) textSize(size float64) float64 {
	if p.pixels {
		return cmp.Or(size, defaultPixels)
	}
	return cmp.Or(size, defaultMetres)
}
