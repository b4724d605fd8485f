package scene_test

import (
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/transform"
)

type Guard struct {
	Health   int    `scene:"hp"`
	Portrait string `scene:",path"`
	Watches  ecs.Entity
	Alarmed  bool `scene:"-"`
}

func (Guard) Declare(t *ecs.Type) { t.SetDefault(Guard{Health: 10}) }

func Example() {
	files := fstest.MapFS{"levels/keep.json": {Data: []byte(`{
		"version": 1,
		"prefabs": {"guard": {"components": {"Guard": {"portrait": "guard.png"}}}},
		"entities": [
			{"id": "gate"},
			{"id": "captain", "prefab": "guard", "components": {"Guard": {"hp": 30, "watches": "gate"}}},
		],
	}`)}}
	w, registry := ecs.NewWorld(), scene.NewRegistry()

	scene.Register[Guard](registry, "Guard", "Gameplay")
	level, err := registry.Load(w, files, "levels/keep.json")
	if err != nil {
		log.Fatal(err)
	}
	captain := level.Entity("captain")

	recruit, err := scene.Instantiate(w, "guard", transform.At(4, 0))
	if err != nil {
		log.Fatal(err)
	}
	guards := ecs.Read[Guard](w)
	fmt.Println(guards.MustGet(captain).Portrait, guards.MustGet(recruit).Health)

	if err := registry.Save(w, os.Stdout, "saves/1.json"); err != nil {
		log.Fatal(err)
	}
	// Output:
	// levels/guard.png 10
	// {
	//   "version": 1,
	//   "prefabs": {
	//     "guard": {"components": {
	//       "Guard": {"portrait": "../levels/guard.png"}
	//     }}
	//   },
	//   "entities": [
	//     {"id": "gate"},
	//     {"id": "captain", "components": {
	//       "Guard": {"hp": 30, "portrait": "../levels/guard.png", "watches": "gate"}
	//     }},
	//     {"components": {
	//       "Transform": {"position": [4, 0]},
	//       "Guard": {"hp": 10, "portrait": "../levels/guard.png", "watches": null}
	//     }}
	//   ]
	// }
}
