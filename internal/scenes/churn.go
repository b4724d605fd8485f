package scenes

import (
	"math"
	"math/rand/v2"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// Churn is fountains of N bodies that live for 100 steps each, so that every step
// destroys and spawns a hundredth of them. They bounce off the basin but not off each other.
func Churn() Scene {
	return Scene{
		Name:     "churn",
		Summary:  "fountains of n bodies, all replaced every 100 steps",
		Defaults: Params{N: 3000, Seed: 1},
		MaxN:     20_000,
		build:    buildChurn,
	}
}

const (
	dropLife                 = 100 // steps
	dropFade                 = 16  // the last steps of that
	dropLayer physics.Layers = 2
)

func buildChurn(frame *sync.Frame, p Params) error {
	w := frame.World()
	physics.SettingsOf(w).Gravity = geom.V(0, -30)
	spawnCamera(w, geom.V(0, 7.6), 18)
	spawnGround(w, geom.Vec2{}, 90, 3)

	f := fountains{
		random: p.random(), drops: make([]ecs.Entity, p.N),
		places: ecs.Write[transform.Transform](w), velocities: ecs.Write[physics.Velocity](w), sprites: ecs.Write[render.Sprite](w),
	}
	m := machine{w}
	basin := m.body("basin", geom.Vec2{}, physics.Static(), 0)
	for _, jet := range jets() {
		m.solid(basin, transform.At(jet.x, 0), geom.Polygon(geom.V(-1.5, 0), geom.V(1.5, 0), geom.V(0.4, 0.9), geom.V(-0.4, 0.9)), steel)
		m.paint(basin, transform.At(jet.x, 1), geom.Capsule(1.2, 0.3), mist, orderMachine)
	}
	for _, shape := range []geom.Shape{geom.Circle(0.09), geom.Circle(0.15), geom.Box(0.24, 0.24)} {
		collider := physics.Collider{Shape: shape, Density: 1, Friction: 0.2, Restitution: 0.4, Layers: dropLayer, Ignore: dropLayer}
		f.kinds = append(f.kinds, ecs.NewSpawner(w, physics.Dynamic(), collider, render.Sprite{Shape: shape}))
	}
	return frame.Systems().Add(keeping("churn.replace", f, (*fountains).replace))
}

type jet struct{ x, lean, speed, hue float64 }

func jets() [5]jet {
	return [...]jet{{-13, -0.22, 20, 0}, {-6.5, -0.1, 24, 0.25}, {0, 0, 28, 0.5}, {6.5, 0.1, 24, 0.75}, {13, 0.22, 20, 1}}
}

type fountains struct {
	random     *rand.Rand
	kinds      []*ecs.Spawner
	drops      []ecs.Entity // in order of birth, as a ring
	step       int
	places     ecs.Writer[transform.Transform]
	velocities ecs.Writer[physics.Velocity]
	sprites    ecs.Writer[render.Sprite]
}

// due returns the part of the ring that is replaced so many steps from now.
func (f *fountains) due(steps int) []ecs.Entity {
	slot := (f.step + steps) % dropLife
	return f.drops[slot*len(f.drops)/dropLife : (slot+1)*len(f.drops)/dropLife]
}

func (f *fountains) replace(w *ecs.World, c *schedule.Context) {
	due := f.due(0)
	for i := range due {
		w.Destroy(due[i])
		due[i] = f.launch(c.Time.Elapsed)
	}
	visited := len(due)
	for left := 1; left < dropFade; left++ {
		for _, drop := range f.due(left) {
			if sprite := f.sprites.Edit(drop); sprite != nil {
				sprite.Color = sprite.Color.WithAlpha(uint8(255 * left / dropFade))
				visited++
			}
		}
	}
	f.step++
	c.Count(visited, 0, 0)
}

func (f *fountains) launch(seconds float64) ecs.Entity {
	all := jets()
	from, drop := all[f.random.IntN(len(all))], f.kinds[f.random.IntN(len(f.kinds))].Spawn()
	lean := from.lean + 0.16*math.Sin(3*seconds+from.x/4) + between(f.random, -0.06, 0.06)
	f.places.Edit(drop).Position = geom.V(from.x+between(f.random, -0.2, 0.2), 1.2)
	*f.velocities.Edit(drop) = physics.Velocity{
		Linear: geom.V(0, from.speed*between(f.random, 0.85, 1.05)).Rotate(lean), Angular: between(f.random, -8, 8),
	}
	f.sprites.Edit(drop).Color = spectrum(from.hue + between(f.random, -0.12, 0.12))
	return drop
}
