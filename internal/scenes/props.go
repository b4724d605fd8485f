package scenes

import (
	"math"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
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
	}, render.NoLighting{})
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

// attach spawns a child of parent.
func attach(w *ecs.World, parent ecs.Entity, components ...any) ecs.Entity {
	child := w.Spawn(components...)
	if err := w.SetParent(child, parent); err != nil {
		w.Report(err)
	}
	return child
}

// regular returns the polygon of equal sides with its corners on a circle.
func regular(sides int, radius float64) geom.Shape {
	corners := make([]geom.Vec2, sides)
	for i := range corners {
		corners[i] = around(i, sides, radius).Position
	}
	return geom.Polygon(corners...)
}

// around returns the i-th of n places on a circle, facing outwards along its +x.
func around(i, n int, radius float64) transform.Transform {
	angle := 2 * math.Pi * float64(i) / float64(n)
	return transform.Transform{Position: geom.V(radius, 0).Rotate(angle), Rotation: angle}
}

// keeping returns a serial system of the Fixed phase, whose state goes back with the world.
func keeping[T any](name string, start T, run func(*T, *ecs.World, *schedule.Context)) schedule.System {
	return schedule.System{Name: name, Phase: schedule.Fixed, Setup: func(s *schedule.Setup) schedule.Run {
		w, state := s.World(), schedule.State[T](s)
		*state = start
		return func(c *schedule.Context) { run(state, w, c) }
	}}
}

// named gives a system that several scenes share its name in one scene's profile.
func named(name string, system schedule.System) schedule.System {
	system.Name = name
	return system
}
