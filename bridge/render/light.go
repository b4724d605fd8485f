package render

import (
	"cmp"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// Light is the component that makes its entity a point light. It brightens what
// lies around it, on top of the [Ambient] light; black stays black.
//
// Sprites cast its shadows, in view or not, by their filled shape. A caster is
// itself lit, and one that holds the light, such as a bulb, casts nothing. Nor do
// those with [NoCasting] or another blend than alpha, nor text and particles.
type Light struct {
	// Color is white if left out. Its alpha dims the light, all the way to off.
	Color Color `scene:",omitzero"`
	// Radius is how far it reaches in metres, 10 if left out. The entity's scale does not change it.
	Radius float64 `scene:",omitzero"`
	// Intensity is 1 if left out. More widens the bright core.
	Intensity float64 `scene:",omitzero"`
	// Softness blurs the edges of its shadows, from a crisp 0 to 1.
	Softness float64
	// Layers says which cameras show its light.
	Layers Layers
	// Casters says which sprites cast its shadows.
	Casters Layers
	// NoShadows lets it shine through everything, which is cheaper.
	NoShadows bool
}

// Declare implements [ecs.Declarer]. A Transform comes with a light.
func (Light) Declare(t *ecs.Type) {
	t.SetDefault(Light{}.withDefaults())
	t.Require(ecs.TypeOf[transform.Transform](t.World()))
}

func (l Light) withDefaults() Light {
	l.Color, l.Radius, l.Intensity = l.Color.Or(Hex(0xffffff)), cmp.Or(l.Radius, 10), cmp.Or(l.Intensity, 1)
	return l
}

// Ambient is the component that sets the light which reaches everywhere, whether
// or not a [Light] is in view. On a camera it is that camera's own; on any other
// entity it is for all cameras without one. Of several, the youngest counts.
type Ambient struct {
	// Color multiplies the scene. White, which changes nothing, is the default.
	Color Color
}

// NoLighting is the component that has its entity's camera ignore every [Light]
// and [Ambient], as suits a minimap.
type NoLighting struct{}

// lights is the effect of Light.
type lights struct{ *lighting }

func (lights) Mirror(m *Mirror, components []Light) {
	const brightest = 1e4
	for i := range components {
		switch l := components[i].withDefaults(); {
		case !(l.Radius > 0 && l.Radius <= maxLength):
			m.Reject(i, "Radius", l.Radius, wantPositive)
		case !(l.Intensity > 0 && l.Intensity <= brightest):
			m.Reject(i, "Intensity", l.Intensity, "be above 0 and at most 1e4")
		case !(l.Softness >= 0 && l.Softness <= 1):
			m.Reject(i, "Softness", l.Softness, "be from 0 to 1")
		case m.Needs(i, lightMapFeatures|driver.CapLights):
			m.Bound(i, geom.Rect{}, l.Radius, l.Layers)
		}
	}
}

func (l lights) Inject(_ *Graph, seen Seen[Light]) { l.lights = seen }

// ambients is the effect of Ambient.
type ambients struct{ *lighting }

func (ambients) Mirror(m *Mirror, components []Ambient) {
	for i := range components {
		if m.Needs(i, lightMapFeatures) {
			m.Everywhere(i, 0)
		}
	}
}

func (a ambients) Inject(_ *Graph, seen Seen[Ambient]) { a.ambients = seen }
