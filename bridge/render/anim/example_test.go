package anim_test

import (
	"fmt"
	"log"
	"testing/fstest"
	"time"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/anim"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/sync"
)

// simulate returns a function that runs a world for some steps.
func simulate(w *ecs.World) func(steps int) {
	frame, err := sync.New(w, sync.Config{})
	return func(steps int) {
		for i := 0; err == nil && i < steps; i++ {
			err = frame.Simulate(time.Second/60, nil)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

func Example() {
	w := ecs.NewWorld()
	run := simulate(w)

	grid := anim.Grid{Width: 16, Height: 16, Columns: 4}
	err := anim.Define(w, "hero.png", anim.Sheet{Clips: map[string]anim.Clip{
		"idle": {Frames: grid.Frames(0.4, 0, 1)},
		"run":  {Frames: grid.Frames(0.1, 4, 5, 6, 7), Events: map[string][]int{"step": {1, 3}}},
		"die":  {Frames: grid.Frames(0.15, 8, 9, 10), Mode: anim.Once},
	}})
	if err != nil {
		log.Fatal(err)
	}
	hero := w.Spawn(render.Sprite{Filter: render.FilterNearest}, anim.Play("hero.png", "idle"))

	animators := ecs.Write[anim.Animator](w)
	animators.Edit(hero).Play("run")

	ecs.SubscribeTo(w, hero, func(e anim.Event) { fmt.Println(e.Name) })
	ecs.SubscribeTo(w, hero, func(anim.Finished) { w.Destroy(hero) })

	run(20)
	animators.Edit(hero).Play("die")
	run(30)
	fmt.Println(w.Alive(hero))
	// Output:
	// step
	// step
	// false
}

func ExampleLoad() {
	w := ecs.NewWorld()
	render.TexturesOf(w).SetFS(fstest.MapFS{"art/hero.json": {Data: []byte(exported(true, tagged(`"direction": "forward"`)))}})
	ecs.Subscribe(w, func(_ ecs.Entity, e anim.Event) { fmt.Println(e.Clip, e.Name) })

	sheet, err := anim.Load(w, "art/hero.json")
	if err == nil {
		sheet.Clips["walk"].Events["step"] = []int{1}
		err = anim.Define(w, "art/hero.json", sheet)
	}
	if err != nil {
		log.Fatal(err)
	}

	w.Spawn(anim.Play("art/hero.json", "walk"))
	simulate(w)(10)
	// Output: walk step
}
