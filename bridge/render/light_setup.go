package render

import "github.com/tandem2d/tandem/ecs"

// addLights plugs in lights, water and post effects.
func (b *Bridge) addLights() {
	w, g := b.host.world, &b.graph
	cameras := ecs.Read[Camera](w)
	l := &lighting{
		effects: &b.effects, source: uint16(len(b.effects.sources)),
		lightOf: ecs.Read[Light](w), cameras: cameras, unlit: ecs.Read[NoLighting](w),
		mirrors: &waters{time: b.time}, casters: map[ecs.Entity]ViewerBit{},
	}
	AddEffect(b, lights{l})
	AddEffect(b, ambients{l})
	AddEffect(b, l.mirrors)
	b.OnGraph(l.inject)
	g.casters.exempt = ecs.Read[NoCasting](w)

	g.post = postEffects{shaders: shaders{bridge: b}, time: b.time, cameras: cameras}
	AddEffect(b, &g.post)
	g.starting = append(g.starting, l.forget, g.post.forget)
	b.hooks.swapped = append(b.hooks.swapped, g.post.shaders.forget)
}
