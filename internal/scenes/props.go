package scenes

import (
	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

const (
	// aspect is the shape of picture that the scenes are composed for.
	aspect = 16.0 / 9
	// restingGap is the distance that their contact skins keep between two polygons at rest.
	restingGap = 0.015
)

// A sprite that names no layer shows in both views.
const (
	mainLayer render.Layers = 1 << iota
	minimapLayer
)

// spawnCamera adds the main view, which fills the picture.
func spawnCamera(w *ecs.World, center geom.Vec2, height float64) ecs.Entity {
	return w.Spawn(ecs.Name("camera"), transform.Transform{Position: center},
		render.Camera{Height: height, Layers: mainLayer, Background: render.Hex(night)})
}

// spawnMinimap adds a small view in the top right corner.
func spawnMinimap(w *ecs.World, center geom.Vec2, height float64) {
	w.Spawn(ecs.Name("minimap"), transform.Transform{Position: center}, render.Camera{
		Height:     height,
		Viewport:   render.Viewport{X: 0.745, Y: 0.733, Width: 0.24, Height: 0.24},
		Layers:     minimapLayer,
		Order:      1,
		Background: render.Hex(abyss),
	})
}

// spawnGround adds a static slab whose upper face is centred on top.
func spawnGround(w *ecs.World, top geom.Vec2, width, depth float64) {
	slab := geom.Box(width, depth)
	w.Spawn(ecs.Name("ground"), transform.At(top.X, top.Y-depth/2),
		physics.Static(), physics.Solid(slab), render.Fill(slab, render.Hex(slate)))
}

// newCrates returns a spawner of 1 m boxes.
func newCrates(w *ecs.World, body physics.Body) *ecs.Spawner {
	crate := geom.Box(1, 1)
	return ecs.NewSpawner(w, transform.At(0, 0), body, physics.Solid(crate), render.Fill(crate, render.Hex(amber)))
}
