package reload_test

import (
	"context"
	"image"
	"log"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/script/reload"
	"github.com/tandem2d/tandem/sync"
)

func ExampleWatcher() {
	ctx, w := context.Background(), ecs.NewWorld()
	frame, err := sync.New(w, sync.Config{})
	check(err)

	watcher, err := reload.NewWatcher()
	check(err)
	check(watcher.Scripts(ctx, w, "scripts"))
	level, err := sync.NewRegistry().LoadFile(w, "level.json")
	check(err)
	check(watcher.File("level.json", level.Reload))

	for range time.Tick(time.Second / 60) {
		for _, result := range watcher.Apply() {
			if result.Err != nil {
				log.Println(result.Err) // the last good version runs on
			}
		}
		check(frame.Tick(time.Second/60, nil, image.Point{}))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
