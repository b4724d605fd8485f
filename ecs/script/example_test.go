package script_test

import (
	"fmt"
	"log"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
)

type Player struct {
	script.Base
	Speed float64 `script:",unit=m/s"`
}

func (p *Player) Ready() { fmt.Println(p.World().Name(p.Entity()), "runs at", p.Speed) }

func (p *Player) Update(dt float64) {
	p.Transform().Position.X += p.Input().Axis(input.KeyA, input.KeyD) * p.Speed * dt
}

type Spin struct {
	script.Parallel
	Rate float64 `script:",unit=rad/s,was=speed"`
}

func (s *Spin) Update(dt float64) { s.Transform().Rotation += s.Rate * dt }

func Example() {
	w := ecs.NewWorld()
	err := script.Register(w,
		script.NewClass("Player", func() *Player { return &Player{Speed: 5} }),
		script.NewClass("Spin", func() *Spin { return &Spin{Rate: 1} }, script.Requires[transform.Transform]()),
	)
	if err != nil {
		log.Fatal(err)
	}
	hero := w.Spawn(ecs.Name("hero"), transform.At(0, 0), script.Use("Player", script.Props{"speed": 7}).And("Spin"))

	if err := script.SetProperty(w, hero, "Player", "speed", 9); err != nil {
		log.Fatal(err)
	}
	for _, p := range script.Properties(w, hero, "Player") {
		fmt.Println(p.Name, p.Value, p.Unit) // speed 9 m/s
	}
	// Output:
	// hero runs at 7
	// speed 9 m/s
}

func ExampleParallel() {
	w := ecs.NewWorld()
	if err := script.Register(w, script.NewClass("Spin", func() *Spin { return &Spin{Rate: 2} })); err != nil {
		log.Fatal(err)
	}
	wheel := w.Spawn(transform.At(0, 0), script.Use("Spin")) // Spin embeds script.Parallel

	ecs.WriteResource[schedule.Time](w).Delta = 0.25 // in a game, a frame keeps the time and runs the phases
	systems := schedule.New(w, schedule.Config{})
	fmt.Println(systems.Run(schedule.PrePhysics), ecs.Read[transform.Transform](w).MustGet(wheel).Rotation)
	systems.Close()
	// Output: <nil> 0.5
}
