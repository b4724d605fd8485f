package render

import (
	"cmp"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/visibility"
)

// BeginFrame tells pens the size in pixels of the coming picture. Without it they
// know only that of the last.
func (b pipeline) BeginFrame(width, height int) {
	b.pens.size = geom.V(float64(max(width, 0)), float64(max(height, 0)))
}

// SkipPicture drops what the main loop drew for a picture that was never made.
func (b pipeline) SkipPicture() { b.pens.next.reset() }

// BeginSimulate drops what pens drew during the last Simulate. What they have drawn since,
// and what they draw until EndSimulate, shows in every picture until the next one.
func (b pipeline) BeginSimulate() {
	d := b.pens.drawing
	d.simulating = true
	if d.simulated.reset(); len(d.next.commands) > 0 { // or each buffer in turn would have to grow
		d.simulated, d.next = d.next, d.simulated
	}
}

// EndSimulate has pens draw for one picture again.
func (b pipeline) EndSimulate() { b.pens.simulating = false }

// BeginStep drops what pens drew during the last fixed step. What they draw from
// now until EndStep shows in every picture until the next one.
func (b pipeline) BeginStep() {
	if b.pens.inStep = true; !b.pens.repeating {
		b.pens.step.reset()
	}
}

// EndStep undoes BeginStep.
func (b pipeline) EndStep() { b.pens.inStep = false }

// pens puts what a world's pens drew into its pictures.
type pens struct {
	*drawing
	*host
	glyphs *glyphRenderer
	views  Views
}

// beginPicture runs for every picture, even one without pixels, so that nothing piles up.
func (p *pens) beginPicture(width, height int) {
	p.size, p.inStep = geom.V(float64(width), float64(height)), false
	p.shown, p.next = p.next, p.shown
	p.next.reset()
	if p.step.commands != nil && schedule.ModeOf(p.world) == schedule.Edit {
		p.step.reset() // no step will come to replace it
	}
	for _, err := range p.faults {
		p.report(err)
	}
	p.faults = nil
}

// close leaves the world's resources as a later bridge should find them.
func (p *pens) close() {
	p.step.reset()
	p.simulated.reset()
	p.inStep, p.glyphs.fonts.onAdd = false, nil
}

func (p *pens) inject(g *Graph) {
	if p.step.inWorld || p.simulated.inWorld || p.shown.inWorld {
		for camera := range g.Views() {
			g.Inject(AtOverlay, camera, "world pens", p)
		}
	}
	if p.step.onScreen || p.simulated.onScreen || p.shown.onScreen {
		g.Inject(AtHUD, 0, "screen pens", p)
	}
}

// penTarget is what one pass of the pens draws on.
type penTarget struct {
	viewer   ViewerBit
	screen   bool
	layers   Layers
	toPixels geom.Affine
	scale    float64 // pixels in a unit
	visible  geom.Rect
}

func penTargetOf(r *Run) penTarget {
	s := penTarget{viewer: r.AddViewer(ecs.Entity{}, visibility.Volume{}, 0), screen: r.Camera() < 0}
	if s.screen {
		width, height := r.Size()
		s.visible.Max = geom.V(float64(width), float64(height))
		s.toPixels, s.scale = scaledBy(1, -1), 1
		s.toPixels.Origin.Y = s.visible.Max.Y
		return s
	}
	view := r.View()
	s.layers, s.toPixels, s.scale = view.Camera.Layers, view.Projection(), view.PixelsPerMeter()
	s.visible, _ = view.Volume().Bounds()
	return s
}

// Run draws the screen's commands at the HUD, and the world's for a camera.
func (p *pens) Run(r *Run) {
	on, c := penTargetOf(r), r.Canvas()
	r.Project(on.toPixels)
	r.Draw(on.viewer)
	for _, s := range [...]*penBuffer{&p.step, &p.simulated, &p.shown} {
		for _, command := range s.commands {
			if command.screen == on.screen && (command.layers == 0 || on.layers == 0 || command.layers&on.layers != 0) {
				p.draw(c, &on, s, command)
			}
		}
	}
}

func (p *pens) draw(c *Canvas, on *penTarget, s *penBuffer, command penCommand) {
	style, origin, scale := DrawStyle{Order: command.order, Blend: command.blend}, geom.Vec2{}, 1.0
	if command.over != (ecs.Entity{}) {
		view, drawn := p.views.Of(command.over)
		if !drawn || view.Camera.Target != "" {
			return
		}
		origin, scale = view.ScreenRect().Min, view.Scale()
	}
	if command.isText {
		w := s.texts[command.index]
		w.at, w.style.Size, w.style.Wrap = origin.Add(w.at.Mul(scale)), w.style.Size*scale, w.style.Wrap*scale
		p.glyphs.fonts.layOut(s.text[w.start:w.end], &w.style)
		text := on.placeText(&w, command.pixels)
		text.style = style
		p.glyphs.draw(c, &text)
		return
	}
	in := s.shapes[command.index]
	if command.over != (ecs.Entity{}) {
		toScreen(&in, origin, float32(scale))
	}
	switch {
	case !on.overlaps(&in):
	case command.texture != "":
		p.addImage(c, on.viewer, style, in, command.texture)
	default:
		c.setPoints(&in, s.points[in.FirstPoint:][:in.PointCount])
		c.AddFor(on.viewer, style, in)
	}
}

// toScreen takes a pen's instance from a view's pixels to the screen's.
func toScreen(in *driver.Instance, origin geom.Vec2, scale float32) {
	if in.Kind > driver.KindPolygon { // a line
		in.Stroke = cmp.Or(in.Stroke, 1)
	}
	in.From.X, in.From.Y = float32(origin.X)+in.From.X*scale, float32(origin.Y)+in.From.Y*scale
	in.To, in.Local.X.X, in.Local.Y.Y, in.Stroke = in.From, in.Local.X.X*scale, in.Local.Y.Y*scale, in.Stroke*scale
}

func (s *penTarget) overlaps(in *driver.Instance) bool {
	bounds := sweptBounds(in)
	if in.Flags&driver.PixelStroke != 0 {
		bounds = bounds.Grow(float64(in.Stroke) / s.scale)
	}
	return bounds.Grow(1 / s.scale).Overlaps(s.visible)
}

func (s *penTarget) placeText(w *penText, inPixels bool) placedText {
	size := w.style.Size
	text := placedText{viewer: s.viewer, color: w.style.Color, crisp: w.style.Crisp, visible: s.visible, placement: scaledBy(size, size), pixels: size * s.scale}
	if inPixels {
		fromPixels, _ := s.toPixels.Inverse()
		pixel := s.toPixels.Apply(w.at)
		text.placement, text.pixels = fromPixels.Mul(text.placement), size
		text.upright, text.past = true, pixel.Sub(geom.V(math.Floor(pixel.X), math.Floor(pixel.Y)))
	}
	if text.placement.Origin = w.at; text.crisp {
		text.snap(s.toPixels)
	}
	return text
}
