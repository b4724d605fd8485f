package scene_test

import (
	"fmt"
	"log"
	"strings"
	"testing/fstest"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/script"
)

type Turret struct{ script.Base }

func (t *Turret) Ready() {
	barrel := t.World().Spawn(ecs.Name("barrel"), scene.Transient{})
	if err := t.World().SetParent(barrel, t.Entity()); err != nil {
		t.World().Report(err)
	}
}

// Ready runs again after each load, so what it spawns is kept out of the file.
func ExampleTransient() {
	file := `{"version": 1, "entities": [{"name": "turret", "components": {"Scripts": {"Turret": {}}}}]}`
	for range 3 {
		w, registry := ecs.NewWorld(), scene.NewRegistry()
		if err := script.Register(w, script.NewClass[Turret]("Turret", nil)); err != nil {
			log.Fatal(err)
		}
		if _, err := registry.Load(w, fstest.MapFS{"save.json": {Data: []byte(file)}}, "save.json"); err != nil {
			log.Fatal(err)
		}
		var saved strings.Builder
		if err := registry.Save(w, &saved, "save.json"); err != nil {
			log.Fatal(err)
		}
		file = saved.String()
		fmt.Println(w.Len(), "entities; the barrel is saved:", strings.Contains(file, "barrel"))
	}
	// Output:
	// 2 entities; the barrel is saved: false
	// 2 entities; the barrel is saved: false
	// 2 entities; the barrel is saved: false
}
