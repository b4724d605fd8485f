package driver_test

import (
	"fmt"

	"github.com/tandem2d/tandem/bridge/audio/driver"
)

// A backend gives each batch to a mixer, and has its device call Mix.
func ExampleMixer() {
	mixer := driver.NewMixer(48000, true)
	defer mixer.Close()

	hum := &driver.Sound{Rate: 8000, Channels: 1, Frames: 1, Samples: []float32{0.5}}
	mixer.Apply(&driver.Batch{Start: []driver.Voice{{ID: 1, Sound: hum, Loop: true, Pitch: 1, Left: 1, Right: 0.5}}})

	samples := make([]float32, 2*480)
	mixer.Mix(samples)
	fmt.Println(samples[len(samples)-2:])
	// Output: [0.5 0.25]
}
