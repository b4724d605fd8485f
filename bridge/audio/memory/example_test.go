package memory_test

import (
	"fmt"
	"image"
	"log"
	"slices"
	"time"

	"github.com/tandem2d/tandem/bridge/audio"
	"github.com/tandem2d/tandem/bridge/audio/memory"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/sync"
)

func Example() {
	w := ecs.NewWorld()
	frame, err := sync.New(w, sync.Config{})
	if err != nil {
		log.Fatal(err)
	}

	heard := memory.New()
	if err := audio.Attach(frame, heard); err != nil {
		log.Fatal(err)
	}
	audio.Play(w, audio.Once("../testdata/f32.wav").WithVolume(0.5))
	if err := frame.Tick(time.Second/60, nil, image.Point{}); err != nil {
		log.Fatal(err)
	}
	samples := heard.Take()
	fmt.Printf("%d samples, up to %.2f\n", len(samples), slices.Max(samples))
	// Output: 1600 samples, up to 0.25
}
