package render

import (
	"cmp"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/visibility"
)

// Water is the component that fills a shape with a rippling reflection of what
// is above it, in view or not, and of the light that falls on that. The surface
// is the top of the shape, and turns with the entity. A camera sees only its own
// layers reflected, and water does not reflect other water.
type Water struct {
	// Shape is a box, circle, capsule or polygon in the entity's own space, so its
	// scale stretches it, and the ripples too.
	Shape geom.Shape
	// Color tints the reflection, and is a deep blue if left out. What lies beneath
	// shows through one that is not opaque.
	Color Color `scene:",omitzero"`
	// Reflectivity is the reflection's share of the picture, up to 1 for a mirror. It is 0.6 if left out.
	Reflectivity float64 `scene:",omitzero"`
	// Amplitude is how far ripples shift the reflection, 0.06 m if left out.
	Amplitude float64 `scene:",omitzero"`
	// Wavelength is the distance between ripples, 0.5 m if left out.
	Wavelength float64 `scene:",omitzero"`
	// Period is the simulated seconds after which the ripples repeat, 4 if left
	// out. Scene files do not hold the clock, so after loading they start at Phase again.
	Period float64 `scene:",omitzero"`
	// Phase sets the ripples ahead by this share of a period. With an infinite
	// Period they follow it alone.
	Phase float64
	// Still turns the ripples off.
	Still bool
	// Order places it among sprites, as [Sprite.Order] does.
	Order int
	// Layers says which cameras show it.
	Layers Layers
}

// Declare implements [ecs.Declarer]. The default is 10 m wide and 2 m deep, and a Transform comes with it.
func (Water) Declare(t *ecs.Type) {
	t.SetDefault(Water{Shape: geom.Box(10, 2)}.withDefaults())
	t.Require(ecs.TypeOf[transform.Transform](t.World()))
}

func (w Water) withDefaults() Water {
	w.Color, w.Reflectivity = w.Color.Or(Hex(0x1b4f7a)), cmp.Or(w.Reflectivity, 0.6)
	w.Amplitude, w.Wavelength, w.Period = cmp.Or(w.Amplitude, 0.06), cmp.Or(w.Wavelength, 0.5), cmp.Or(w.Period, 4)
	return w
}

func (w *Water) ripple(elapsed float64) driver.Ripple {
	if w.Still {
		return driver.Ripple{}
	}
	phase := 2 * math.Pi * math.Mod(math.Mod(elapsed, w.Period)/w.Period+w.Phase, 1)
	return driver.Ripple{Amplitude: float32(w.Amplitude), Wavelength: float32(w.Wavelength), Phase: float32(phase)}
}

// waters is the effect of Water.
type waters struct {
	time        ecs.Resource[schedule.Time]
	reflections []reflection
}

// reflection is one water as one camera sees it.
type reflection struct {
	water    Water
	instance driver.Instance
	ripple   driver.Ripple
	target   Target
	mirror   geom.Affine       // of the world, in the surface
	volume   visibility.Volume // what is reflected
}

func (*waters) Mirror(m *Mirror, components []Water) {
	within := func(x float64) bool { return x > 0 && x <= maxLength }
	for i := range components {
		w := components[i].withDefaults()
		switch want := areaWant(w.Shape); {
		case want != "":
			m.Reject(i, "Shape", w.Shape, want)
		case !(w.Reflectivity > 0 && w.Reflectivity <= 1):
			m.Reject(i, "Reflectivity", w.Reflectivity, "be above 0 and at most 1")
		case !within(w.Amplitude):
			m.Reject(i, "Amplitude", w.Amplitude, wantPositive)
		case !within(w.Wavelength):
			m.Reject(i, "Wavelength", w.Wavelength, wantPositive)
		case !(w.Period > 0):
			m.Reject(i, "Period", w.Period, "be above 0")
		case !(math.Abs(w.Phase) <= maxLength):
			m.Reject(i, "Phase", w.Phase, wantRange)
		case m.Needs(i, driver.CapTextures|driver.CapTargets|driver.CapWater):
			m.Bound(i, w.Shape.Bounds(), 0, w.Layers)
		}
	}
}

// areaWant says how a shape fails to be an area, or returns "".
func areaWant(shape geom.Shape) string {
	switch shape.Kind() {
	case geom.KindPolygon:
		return pointsWant(shape)
	case geom.KindBox, geom.KindCircle, geom.KindCapsule:
		if size := shape.Size(); !(min(size.X, size.Y) > 0 && inRange(size)) {
			return wantSize
		}
		return ""
	default:
		return "be a box, circle, capsule or polygon"
	}
}

func (ws *waters) Inject(g *Graph, seen Seen[Water]) {
	for i := range seen.Len() {
		water, placed := seen.Component(i).withDefaults(), seen.Placement(i)
		if placed.Det() == 0 {
			continue
		}
		for camera := range seen.Viewers(i).All() {
			view := &g.Views()[camera]
			ws.reflections = append(ws.reflections, reflection{
				water: water, instance: seen.Instance(i), ripple: water.ripple(ws.time.Get().Elapsed),
				target: Target{Name: "reflection", Camera: camera, Owner: seen.Entity(i)},
			})
			added := &ws.reflections[len(ws.reflections)-1]
			added.setMirror(placed, view)
			width, height := reducedSize(view.Pixels, 1)
			g.Inject(AtBackdrop, camera, "reflection", added).Creates(added.target, width, height)
			g.Scene(camera).Reads(added.target)
		}
	}
}

// setMirror works out the mirror, and what it shows in the part of the water that is in view.
func (f *reflection) setMirror(placed geom.Affine, view *View) {
	bounds := f.water.Shape.Bounds()
	surface := geom.Pose{Position: placed.Apply(bounds.Max), Rotation: math.Atan2(placed.X.Y, placed.X.X)}
	toWorld := surface.Affine()
	toSurface, _ := toWorld.Inverse() // a pose is never flat
	flipped := toWorld.Mul(scaledBy(1, -1))
	f.mirror = flipped.Mul(toSurface)

	wet := bounds.Transform(toSurface.Mul(placed))
	shown := geom.RectAround(geom.Vec2{}, view.Size()).Transform(toSurface.Mul(view.Pose.Affine()))
	const fringe = 4 // pixels, which filtering may read
	both := geom.Rect{
		Min: geom.V(max(wet.Min.X, shown.Min.X), max(wet.Min.Y, shown.Min.Y)),
		Max: geom.V(min(wet.Max.X, shown.Max.X), min(wet.Max.Y, shown.Max.Y)),
	}.Grow(float64(f.ripple.Amplitude)*max(placed.X.Len(), placed.Y.Len()) + fringe/view.PixelsPerMeter())
	f.volume = visibility.Box(flipped.Apply(both.Center()), both.Size(), surface.Rotation)
}

// Run draws the mirrored scene, and puts the water in its camera's list.
func (f *reflection) Run(r *Run) {
	camera := r.View().Camera
	r.Clear(camera.Background)
	r.Project(fittedProjection(r).Mul(f.mirror))
	r.Draw(r.AddViewer(f.target.Owner, f.volume, camera.Layers))

	body, style := f.instance, DrawStyle{Order: f.water.Order, Entity: f.target.Owner}
	r.Canvas().SetShape(&body, f.water.Shape)
	body.Color = f.water.Color.NRGBA()
	r.Canvas().AddFor(r.CameraViewer(), style, body)
	style.Texture = r.Texture(f.target)
	f.drawSurface(r.Canvas(), r.CameraViewer(), style)
}

// drawSurface draws the water as a rippling window on to the style's texture.
func (f *reflection) drawSurface(c *Canvas, viewer ViewerBit, style DrawStyle) {
	window := f.instance
	c.SetShape(&window, f.water.Shape)
	window.Color = Color{}.WithAlpha(uint8(math.Round(math.MaxUint8 * f.water.Reflectivity))).NRGBA()
	window.Flags, style.Ripple = driver.Textured|driver.Projected, f.ripple
	c.AddFor(viewer, style, window)
}
