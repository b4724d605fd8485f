package schedule_test

import (
	"fmt"
	"log"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
)

type Fuse struct{ Seconds float64 }

func Example() {
	w := ecs.NewWorld()
	w.Spawn(Fuse{0.25})
	w.Spawn(Fuse{3})
	ecs.WriteResource[schedule.Time](w).Delta = 0.5 // a frame keeps the time in a game
	systems := schedule.New(w, schedule.Config{})

	err := systems.Add(schedule.System{Name: "fuses", Phase: schedule.Fixed, Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		fuses := ecs.Write[Fuse](q)
		return func(c *schedule.Context) {
			for batch := range q.Batches() {
				f := fuses.Of(batch)
				for i, e := range batch.Entities() {
					if f[i].Seconds -= c.Time.Delta; f[i].Seconds <= 0 {
						c.Commands.Destroy(e)
					}
				}
			}
		}
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(systems.Run(schedule.Fixed), w.Len())
	systems.Close()
	// Output: <nil> 1
}

func ExampleNewProcessor() {
	w := ecs.NewWorld()
	w.Spawn(Fuse{3})
	systems := schedule.New(w, schedule.Config{})

	err := systems.Add(schedule.System{Name: "hiss", Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		ecs.WithEnabled[Fuse](q)
		schedule.NewProcessor(s, q, schedule.Tracking[string]{
			Generate: func(e ecs.Entity) string { return fmt.Sprint("the hiss of ", e) },
			Started:  func(_ ecs.Entity, sound *string) { fmt.Println("play", *sound) },
			Stopped:  func(_ ecs.Entity, sound *string) { fmt.Println("stop", *sound) },
		})
		return nil // the callbacks are all that this system does
	}})
	if err != nil || systems.Run(schedule.PrePhysics) != nil {
		log.Fatal(err)
	}
	systems.Close()
	// Output:
	// play the hiss of entity 1
	// stop the hiss of entity 1
}

func ExampleContext_Spread() {
	w := ecs.NewWorld()
	ecs.NewSpawner(w, Fuse{0}).SpawnMany(900, nil)
	ecs.NewSpawner(w, Fuse{3}).SpawnMany(100, nil)
	systems := schedule.New(w, schedule.Config{})

	err := systems.Add(schedule.System{Name: "blasts", Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		fuses := ecs.Read[Fuse](q)
		blast := func(batch ecs.Batch, commands *ecs.Commands) {
			for i, fuse := range fuses.Of(batch) {
				if fuse.Seconds <= 0 {
					commands.Destroy(batch.Entities()[i])
				}
			}
		}
		return func(c *schedule.Context) { c.Spread(q, blast) }
	}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(systems.Run(schedule.PrePhysics), w.Len())
	systems.Close()
	// Output: <nil> 100
}
