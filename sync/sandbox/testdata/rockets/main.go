// Rockets is a game in a module of its own, with a component, a script, a scene and a backend.
package main

import (
	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/sandbox"
	"github.com/tandem2d/tandem/sync/sandbox/stock"
)

type Fuel struct{ Litres float64 }

type Pilot struct {
	script.Base
	Nerve float64 `script:""`
}

func (*Pilot) Update(float64) {}

// vacuum is a physics backend in which nothing moves.
type vacuum struct{ driver.Null }

func launch(frame *sync.Frame, _ sandbox.Params) error {
	w := frame.World()
	w.Spawn(transform.At(0, 4), render.Camera{Height: 10})
	rocket := w.Spawn(ecs.Name("rocket"), transform.At(2, 7), physics.Dynamic(), render.Fill(geom.Box(1, 1), render.Hex(0xff0000)), Fuel{1})
	script.Add(w, rocket, "Pilot")
	return nil
}

// gauge puts a rocket as far to the right as it has fuel.
func gauge(frame *sync.Frame) error {
	return frame.Systems().Add(schedule.System{Name: "gauge", Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		fuel, places := ecs.Read[Fuel](q), ecs.Write[transform.Transform](q)
		return func(*schedule.Context) {
			for e := range q.Entities() {
				places.Edit(e).Position.X = fuel.MustGet(e).Litres
			}
		}
	}})
}

func main() {
	registry := sync.NewRegistry()
	scene.Register[Fuel](registry, "Fuel", "Game")
	sandbox.Main(sandbox.Config{
		Name: "rockets", Registry: registry, Setup: gauge,
		Scenes: append([]sandbox.Scene{{Name: "launch", Summary: "one rocket", Build: launch}}, stock.Scenes()...),
		Scripts: func(*ecs.World) []script.Class {
			return []script.Class{script.NewClass("Pilot", func() *Pilot { return new(Pilot) })}
		},
		Physics: []sandbox.Physics{{Name: "vacuum", Summary: "holds everything still", Open: func() (driver.Backend, error) { return vacuum{}, nil }}},
	})
}
