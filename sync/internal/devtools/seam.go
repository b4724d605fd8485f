package devtools

import (
	"iter"
	"math"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/ui"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/visibility"
)

const (
	pushedColor, writtenBackColor, uploadedColor ui.Color = 0xff3d8b, 0x2ee66b, 0x4cc9ff

	tintAlpha = 0xd0
)

// seamView draws what crosses between the world and the backends, and who sees what.
// It has a pass of its own over each camera, which it fills after the cull, so it
// describes the very picture that it is in, and lights do not dim it.
type seamView struct {
	shown   func() views
	scale   *float64
	traffic *traffic

	world     *ecs.World
	sight     render.Sight
	drawn     transform.Drawn
	time      ecs.Resource[schedule.Time]
	sprites   ecs.Reader[render.Sprite]
	colliders ecs.Reader[physics.Collider]
	bodies    ecs.Reader[physics.Body]

	passes []cameraPass
	colors []ui.Color // by viewer bit
	seen   []ecs.Entity
	bits   visibility.ViewerBits
}

// cameraPass is the view's pass over one camera.
type cameraPass struct {
	list        render.ViewerBit
	camera      ecs.Entity
	cameraIndex int
}

func newSeamView(frame *sync.Frame, shown func() views, scale *float64) *seamView {
	w := frame.World()
	s := &seamView{
		shown: shown, scale: scale, traffic: newTraffic(),
		world: w, sight: render.SightOf(w), drawn: transform.DrawnOf(w), time: ecs.ReadResource[schedule.Time](w),
		sprites: ecs.Read[render.Sprite](w), colliders: ecs.Read[physics.Collider](w), bodies: ecs.Read[physics.Body](w),
	}
	watch := func(l *lane) func(iter.Seq[ecs.Entity]) {
		add := l.add // bound once, where a range loop would allocate its body in every frame
		return func(entities iter.Seq[ecs.Entity]) {
			if shown().traffic {
				entities(add)
			}
		}
	}
	frame.Physics().OnPush(watch(&s.traffic.pushed))
	frame.Physics().OnWriteBack(watch(&s.traffic.writtenBack))
	frame.Render().OnPush(watch(&s.traffic.uploaded))
	frame.Render().OnGraph(s.inject)
	frame.Render().OnDraw(s.draw)
	return s
}

func (s *seamView) inject(g *render.Graph) {
	for i, view := range g.Views() {
		if (s.shown().traffic || s.shown().viewers) && view.Camera.Target == "" {
			g.Inject(render.AtOverlay, i, "seam", s)
		}
	}
}

// Run implements [render.Module].
func (s *seamView) Run(r *render.Run) {
	list := r.AddViewer(ecs.Entity{}, visibility.Volume{}, 0)
	r.Project(r.View().Projection())
	r.Draw(list)
	s.passes = append(s.passes, cameraPass{list, r.View().Entity, r.Camera()})
}

func (s *seamView) draw(c *render.Canvas) {
	s.traffic.settle(s.time.Get().Steps)
	if s.shown().viewers {
		s.colorViewers()
	}
	for _, on := range s.passes {
		if s.shown().viewers {
			s.drawViewers(c, on)
		}
		if s.shown().traffic {
			s.drawTraffic(c, on)
		}
	}
	s.passes = s.passes[:0]
}

func (s *seamView) drawTraffic(c *render.Canvas, on cameraPass) {
	tintBody := func(body ecs.Entity, color ui.Color) {
		if !s.world.Alive(body) {
			return
		}
		s.tint(c, on, body, color, 0)
		for part := range s.world.Descendants(body) {
			if s.colliders.Has(part) && s.bodies.InParents(part) == body {
				s.tint(c, on, part, color, 0)
			}
		}
	}
	for _, e := range s.traffic.writtenBack.entities {
		if !s.traffic.pushed.has[e] {
			tintBody(e, writtenBackColor)
		}
	}
	for _, e := range s.traffic.pushed.entities {
		tintBody(e, pushedColor)
	}
	for _, e := range s.traffic.uploaded.entities {
		s.tint(c, on, e, uploadedColor, 1.5)
	}
}

// colorViewers gives each viewer that covers something a colour, in turn.
func (s *seamView) colorViewers() {
	s.colors = s.colors[:0]
	count := 0
	for _, point := range s.sight.Viewpoints() {
		s.colors = append(s.colors, viewerColor(count))
		if _, covers := point.Volume.Bounds(); covers {
			count++
		}
	}
}

func viewerColor(n int) ui.Color {
	palette := [...]ui.Color{0x3d7bff, 0xff4d4d, 0x35e06b, 0xffd43b, 0xd957ff, 0x2ee6e6, 0xff8f2e, 0xf5f5f5}
	return palette[n%len(palette)]
}

func (s *seamView) drawViewers(c *render.Canvas, on cameraPass) {
	s.seen = s.sight.SeenBy(s.seen[:0], on.camera)
	for _, e := range s.seen {
		if s.bits = s.sight.Bits(s.bits, e); s.bits.Has(on.cameraIndex) {
			s.paint(c, on, e, s.lookOf(e), s.drawn.Affine(e), s.mixture(s.bits), 0)
		}
	}
	for bit, point := range s.sight.Viewpoints() {
		if shape, at, covers := point.Volume.Shape(); covers && shape.Size().Finite() {
			s.paint(c, on, ecs.Entity{}, render.Sprite{Shape: shape, Order: math.MaxInt32}, at.Affine(), s.colors[bit], 3)
		}
	}
}

// mixture returns the mean of some viewers' colours.
func (s *seamView) mixture(bits visibility.ViewerBits) ui.Color {
	var red, green, blue, count ui.Color
	for bit := range bits.All() {
		color := s.colors[bit]
		red, green, blue, count = red+color>>16, green+color>>8&0xff, blue+color&0xff, count+1
	}
	return red/count<<16 | green/count<<8 | blue/count
}

// tint paints e's shape if the pass's camera sees it. A collider without a sprite is always painted.
func (s *seamView) tint(c *render.Canvas, on cameraPass, e ecs.Entity, color ui.Color, outline float64) {
	if s.bits = s.sight.Bits(s.bits, e); s.bits.Has(on.cameraIndex) || s.colliders.Has(e) && !s.sprites.Has(e) {
		s.paint(c, on, e, s.lookOf(e), s.drawn.Affine(e), color, outline)
	}
}

// lookOf returns e's sprite, or else one in the shape of its collider, if it has one.
func (s *seamView) lookOf(e ecs.Entity) (look render.Sprite) {
	if sprite := s.sprites.Peek(e); sprite != nil {
		if look = *sprite; look.Shape.Kind() == geom.KindNone {
			look.Shape = geom.Box(1, 1)
		}
	} else if collider := s.colliders.Peek(e); collider != nil && s.colliders.Enabled(e) {
		look.Shape = collider.Shape
	}
	return look
}

// paint tints what a sprite covers, or outlines it with a line so many points wide. The entity lends its parallax and its depth.
func (s *seamView) paint(c *render.Canvas, on cameraPass, e ecs.Entity, look render.Sprite, at geom.Affine, color ui.Color, outline float64) {
	if at.Origin = at.Apply(render.PivotOffset(plumbing.Key{}, &look, look.Shape)); look.Shape.Kind() == geom.KindNone || !look.Shape.Size().Finite() || !at.Finite() {
		return
	}
	pose := driver.PoseOf(geom.Pose{Position: at.Origin})
	in := driver.Instance{From: pose, To: pose, Local: driver.AffineOf(geom.Affine{X: at.X, Y: at.Y}), Color: render.Hex(uint32(color)).NRGBA()}
	c.SetShape(&in, look.Shape)
	if outline > 0 {
		in.Stroke, in.Flags = float32(*s.scale*outline), driver.PixelStroke
	} else {
		in.Stroke, in.Color.A = float32(look.Outline), tintAlpha
	}
	c.AddFor(on.list, render.DrawStyle{Order: look.Order, Entity: e}, in)
}
