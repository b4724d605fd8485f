package scenes

import (
	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// bedrock is how far down the land reaches.
const bedrock = -14

// spawnLand adds static ground under a mossy surface, which runs from left to right.
func spawnLand(w *ecs.World, x float64, surface ...geom.Vec2) {
	first, last := surface[0], surface[len(surface)-1]
	// The foot is a little wider than the top, so that no hairline shows between neighbours.
	shape := geom.Polygon(append([]geom.Vec2{geom.V(last.X+0.6, bedrock), geom.V(first.X-0.6, bedrock)}, surface...)...)
	land := w.Spawn(ecs.Name("land"), transform.At(x, 0), physics.Solid(shape), render.Fill(shape, render.Hex(rock)).WithOrder(orderMachine))
	attach(w, land, transform.At(0, -0.09), render.Outline(geom.Chain(surface...), render.Hex(moss), 0.22).WithOrder(orderLamp))
}

// spawnSky adds stars and a moon, for a view about 20 m high around the entity that it returns.
func spawnSky(w *ecs.World, at transform.Transform, layers render.Layers) ecs.Entity {
	sky, random := w.Spawn(ecs.Name("sky"), at), Params{}.random()
	disc := func(x, y, radius float64, color uint32) {
		attach(w, sky, transform.At(x, y), render.Sprite{Shape: geom.Circle(radius), Color: render.Hex(color), Order: orderSky - 3, Layers: layers})
	}
	for range 60 {
		disc(between(random, -30, 30), between(random, 0, 10), between(random, 0.025, 0.05), mist)
	}
	disc(12, 5, 1.5, farHills)
	disc(12, 5, 1, bulb)
	return sky
}

// spawnHills adds a range of peaks from left to right.
func spawnHills(w *ecs.World, left, right, height float64, look render.Sprite) ecs.Entity {
	hills, random := w.Spawn(ecs.Name("hills"), transform.At(0, 0)), Params{Seed: uint64(height)}.random()
	for x := left; x < right; x += between(random, 6, 11) {
		peak := between(random, 0.55, 1) * height
		foot := 1.4 * (peak - bedrock)
		look.Shape = geom.Polygon(geom.V(-foot, bedrock), geom.V(foot, bedrock), geom.V(0, peak))
		attach(w, hills, transform.At(x, 0), look)
	}
	return hills
}
