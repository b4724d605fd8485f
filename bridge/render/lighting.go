package render

import (
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/visibility"
)

const lightMapFeatures = driver.CapTextures | driver.CapTargets | driver.CapBlend

// lighting gathers the ambient light and the lights of each camera in a light
// map, and multiplies the camera's scene by it.
type lighting struct {
	drawn   transform.Drawn
	lightOf ecs.Reader[Light]
	cameras ecs.Reader[Camera]
	unlit   ecs.Reader[NoLighting]

	// What the cameras see in this frame.
	lights   Seen[Light]
	ambients Seen[Ambient]
	waters   *waters

	casters     map[ecs.Entity]ViewerBit // by light, so that all its passes share one
	reflections []reflectedLights
	reflected   []ecs.Entity // the lights of all reflections
}

// reflectedLights is the lights as a reflection shows them, which light up its reflected scene.
type reflectedLights struct {
	*lighting
	reflection *reflection
	entities   []ecs.Entity
}

// addLights plugs in lights and water.
func addLights(b *Bridge, w *ecs.World) {
	l := &lighting{
		drawn: transform.DrawnOf(w), lightOf: ecs.Read[Light](w), cameras: ecs.Read[Camera](w), unlit: ecs.Read[NoLighting](w),
		waters: &waters{time: ecs.ReadResource[schedule.Time](w)}, casters: map[ecs.Entity]ViewerBit{},
	}
	b.BeforeGraph(l.reset)
	AddEffect(b, lights{l})
	AddEffect(b, ambients{l})
	AddEffect(b, l.waters)
	b.OnGraph(l.inject)
}

// reset drops what the cameras saw in the last frame.
func (l *lighting) reset([]View) {
	l.lights, l.ambients, l.waters.reflections = Seen[Light]{}, Seen[Ambient]{}, l.waters.reflections[:0]
	l.reflections, l.reflected = l.reflections[:0], l.reflected[:0]
}

func lightMap(camera int) Target { return Target{Name: "light map", Camera: camera} }

// inject adds the passes of the cameras that show any lighting. It runs after the effects.
func (l *lighting) inject(g *Graph) {
	if l.lights.Len()+l.ambients.Len()+len(l.waters.reflections) == 0 {
		return
	}
	clear(l.casters)
	for camera, view := range g.Views() {
		if l.unlit.Enabled(view.Entity) {
			continue
		}
		first := len(l.reflections)
		l.injectReflections(g, camera)
		if len(l.reflections) == first && !l.changes(camera, view.Entity) {
			continue
		}
		width, height := reducedSize(view.Pixels, 1)
		gather := g.Inject(AtLighting, camera, "lights", l).Creates(lightMap(camera), width, height)
		for i := first; i < len(l.reflections); i++ {
			gather.Reads(l.reflections[i].target())
		}
		g.Inject(AtLighting, camera, "shade", ModuleFunc(shade)).Reads(lightMap(camera))
		if !view.Camera.opaque() {
			// Shading it apart leaves the cameras that show through it as they are.
			g.Inject(AtLighting, camera, "shaded scene", ModuleFunc(copySource)).Filters()
		}
	}
}

// changes reports whether a camera's light is anything but plain white.
func (l *lighting) changes(camera int, e ecs.Entity) bool {
	for i := range l.lights.Len() {
		if l.lights.Viewers(i).Has(camera) {
			return true
		}
	}
	return l.ambientOf(e).NRGBA() != Color{}.NRGBA()
}

func (l *lighting) ambientOf(camera ecs.Entity) (ambient Color) {
	for i := range l.ambients.Len() {
		if e := l.ambients.Entity(i); e == camera {
			return l.ambients.Component(i).Color
		} else if !l.cameras.Has(e) {
			ambient = l.ambients.Component(i).Color
		}
	}
	return ambient
}

// injectReflections adds a pass for each of a camera's reflections that shows a light,
// which the camera itself need not see.
func (l *lighting) injectReflections(g *Graph, camera int) {
	view := &g.Views()[camera]
	for i := range l.waters.reflections {
		reflection, first := &l.waters.reflections[i], len(l.reflected)
		if reflection.target.Camera != camera {
			continue
		}
		if l.reflected = EffectsIn[Light](g, l.reflected, reflection.volume, view.Camera.Layers); len(l.reflected) == first {
			continue
		}
		l.reflections = append(l.reflections, reflectedLights{l, reflection, l.reflected[first:]})
		added := &l.reflections[len(l.reflections)-1]
		width, height := reducedSize(view.Pixels, 2)
		g.Inject(AtLighting, camera, "reflected lights", added).Creates(added.target(), width, height)
	}
}

// Run draws a camera's light map.
func (l *lighting) Run(r *Run) {
	r.Clear(unlitLevel(l.ambientOf(r.View().Entity)))
	r.Project(fittedProjection(r))
	for i := range l.lights.Len() {
		if l.lights.Viewers(i).Has(r.Camera()) {
			l.addLight(r, l.lights.Entity(i), l.lights.Placement(i).Origin)
		}
	}
	for i := range l.reflections {
		if shown := &l.reflections[i]; shown.reflection.target.Camera == r.Camera() {
			list := r.AddViewer(ecs.Entity{}, visibility.Volume{}, 0)
			shown.reflection.drawSurface(r.Canvas(), list, DrawStyle{Texture: r.Texture(shown.target()), Blend: BlendAdd})
			r.Draw(list)
		}
	}
}

func (l *lighting) addLight(r *Run, e ecs.Entity, at geom.Vec2) {
	light, casters := l.lightOf.Peek(e).withDefaults(), NoViewer
	if !light.NoShadows {
		var known bool
		if casters, known = l.casters[e]; !known {
			casters = r.AddViewer(e, visibility.Circle(at, light.Radius), light.Casters)
			l.casters[e] = casters
		}
	}
	r.Light(driver.Light{
		Position: at, Radius: float32(light.Radius), Color: light.Color.NRGBA(),
		Intensity: float32(light.Intensity), Softness: float32(light.Softness),
	}, casters)
}

func (l *reflectedLights) target() Target {
	t := l.reflection.target
	t.Name = "reflected lights"
	return t
}

// Run draws the mirrored lights.
func (l *reflectedLights) Run(r *Run) {
	r.Project(fittedProjection(r).Mul(l.reflection.mirror))
	for _, e := range l.entities {
		l.addLight(r, e, l.drawn.Affine(e).Origin)
	}
}

// unlitLevel returns a light map's colour where no light falls. [BlendMultiply]
// scales by s + 1 - s.a, so the ambient light's grey share can be held as
// transparency. That leaves the colour channels free for lights to fill, and a
// lit surface can outshine its own colour.
func unlitLevel(ambient Color) Color {
	c := ambient.NRGBA()
	grey := min(c.R, c.G, c.B)
	rest := max(math.MaxUint8-int(grey), 1)
	above := func(channel uint8) uint8 { return uint8((int(channel-grey)*math.MaxUint8 + rest/2) / rest) }
	return RGBA(above(c.R), above(c.G), above(c.B), math.MaxUint8-grey)
}

func shade(r *Run) { r.Cover(r.Texture(lightMap(r.Camera())), Color{}, BlendMultiply) }

func (c *Camera) opaque() bool { return c.Background.NRGBA().A == math.MaxUint8 }

func copySource(r *Run) { r.Cover(r.Source(), Color{}, BlendAlpha) }

// reducedSize returns the size of a target for light or a reflection, which are
// blurred anyway: the viewport's, divided until it is small, and then by coarseness.
func reducedSize(viewport driver.Viewport, coarseness int) (width, height int) {
	const widest, tallest = 2048, 540
	divided := func(n, by int) int { return (n + by - 1) / by }
	by := coarseness * max(divided(viewport.Width, widest), divided(viewport.Height, tallest))
	return divided(viewport.Width, by), divided(viewport.Height, by)
}

// fittedProjection maps what a pass's camera sees to all of the pass's target.
func fittedProjection(r *Run) geom.Affine {
	view := r.View()
	width, height := r.Size()
	x, y := float64(width)/float64(view.Pixels.Width), float64(height)/float64(view.Pixels.Height)
	return scaledBy(x, y).Mul(view.Projection())
}
