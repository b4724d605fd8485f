package scenes

import (
	"errors"
	"math"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// Showcase is a machine of pegs, wheels, a belt and a drum, lamplit on a lake, with a
// main view and a minimap. Up to N loose pieces run through it, each new one replacing the oldest.
func Showcase() Scene {
	return Scene{
		Name:     "showcase",
		Summary:  "n loose pieces running through a lamplit machine",
		Defaults: Params{N: 700, Seed: 1},
		MaxN:     3000,
		build:    buildShowcase,
	}
}

// The showcase is drawn in this order.
const (
	orderSky = iota - 3
	orderBackdrop
	orderFrame
	orderPiece
	orderMachine
	orderLamp
	orderShade
	orderLake
	orderOverlay
)

func buildShowcase(frame *sync.Frame, p Params) error {
	w, random := frame.World(), p.random()
	center := geom.V(0, 10.4)
	camera := spawnCamera(w, center, 35)
	ecs.Write[render.Camera](w).Edit(camera).Background = render.Hex(haze)
	spawnMinimap(w, center, 40)

	m := machine{w}
	m.hall()
	m.pegs(geom.V(-17.5, 21.5))
	m.belt(geom.V(-17.9, 4.2), 14)
	mill := m.wheel(geom.V(-17.5, 10.2), 3.4, 6, -0.7)
	m.wheel(geom.V(-5.4, 18), 2.7, 5, -1.1)
	m.wheel(geom.V(1.4, 18), 2.7, 5, 1.1)
	stirrer := m.wheel(geom.V(-2, 3.9), 2.5, 3, 1.3)
	seesaw := m.plank(geom.V(-2, 11), 9)
	drum := geom.V(16.2, 9.6)
	hub := m.drum(drum, 6.6, 0.45)
	spouts := []ecs.Entity{m.spout(geom.V(-17.5, 26.4)), m.spout(geom.V(-2, 26.4))}

	s := setting{w, Params{}.random()} // the same town for every seed
	s.sky()
	s.town()
	s.lamp(mill, geom.Vec2{}, aquaLight, 13, 3)
	s.lamp(stirrer, geom.Vec2{}, roseLight, 11, 4)
	s.lamp(hub, geom.Vec2{}, lampLight, 17, 4)
	pendant := s.pendant(geom.V(-9.7, 29), 6, lampLight, 24, 3)

	pieces, inDrum := newPieces(w, random), min(p.N/4, 112)
	pieces.heap(drum, 11, inDrum)

	systems := frame.Systems()
	return errors.Join(
		systems.Add(sway(w, []swing{
			{spouts[0], geom.Pose{Position: geom.V(3.6, 0)}, 1.3},
			{spouts[1], geom.Pose{Position: geom.V(5, 0)}, 0.8},
			{seesaw, geom.Pose{Rotation: 0.42}, 0.9},
			{pendant, geom.Pose{Rotation: 0.25}, 1.2},
		})),
		systems.Add(pieces.turnover(spouts, p.N-inDrum)),
		systems.Add(s.lake()),
		systems.Add(markView(w, camera)),
	)
}

// swing moves an entity to and fro about where it starts.
type swing struct {
	entity ecs.Entity
	reach  geom.Pose
	rate   float64 // radians a second
}

// sway writes transforms, which kinematic bodies take as targets.
func sway(w *ecs.World, swings []swing) schedule.System {
	rest := make([]transform.Transform, len(swings))
	for i, s := range swings {
		rest[i] = ecs.Read[transform.Transform](w).MustGet(s.entity)
	}
	return schedule.System{Name: "showcase.sway", Phase: schedule.Fixed, Setup: func(s *schedule.Setup) schedule.Run {
		places := ecs.Write[transform.Transform](s)
		return func(c *schedule.Context) {
			for i, s := range swings {
				if place := places.Edit(s.entity); place != nil {
					amount := math.Sin(s.rate * c.Time.Elapsed)
					place.Position = rest[i].Position.Add(s.reach.Position.Mul(amount))
					place.Rotation = rest[i].Rotation + s.reach.Rotation*amount
				}
			}
			c.Count(len(swings), 0, 0)
		}
	}}
}

// markView outlines on the minimap what the camera sees, which depends on the picture's shape.
func markView(w *ecs.World, camera ecs.Entity) schedule.System {
	height := ecs.Read[render.Camera](w).MustGet(camera).Height
	mark := attach(w, camera, ecs.Name("view mark"), render.Sprite{
		Shape: geom.Box(aspect*height, height), Outline: 0.25, Order: orderOverlay, Layers: minimapLayer, Color: render.Hex(steel),
	})
	return schedule.System{Name: "showcase.mark", Phase: schedule.PostPhysics, Setup: func(s *schedule.Setup) schedule.Run {
		views, sprites := render.ViewsOf(s), ecs.Write[render.Sprite](s)
		marked := schedule.State[driver.Viewport](s)
		return func(*schedule.Context) {
			if view, drawn := views.Of(camera); drawn && view.Pixels != *marked && sprites.Has(mark) {
				*marked = view.Pixels // not its Size, which a user's zoom changes
				sprites.Edit(mark).Shape = geom.Box(height*float64(marked.Width)/float64(marked.Height), height)
			}
		}
	}}
}
