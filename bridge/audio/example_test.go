package audio_test

import (
	"fmt"
	"image"
	"io"
	"log"
	"time"

	"github.com/tandem2d/tandem/bridge/audio"
	"github.com/tandem2d/tandem/bridge/audio/oto"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

func Example() {
	w := ecs.NewWorld()
	frame, err := sync.New(w, sync.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = frame.Close() }()

	if err := audio.Attach(frame, oto.New()); err != nil {
		log.Print(err)
	}
	w.Spawn(audio.Loop("theme.mp3").On("music").WithVolume(0.5))
	w.Spawn(transform.At(30, 2), audio.Loop("waterfall.wav").Within(15))
	w.Spawn(transform.At(0, 0), audio.Listener{})

	audio.Play(w, audio.Once("coin.wav").WithPitch(1.2))
	audio.PlayAt(w, audio.Once("blast.wav").Within(40), geom.V(12, 0))
}

func ExampleFinished() {
	w := ecs.NewWorld()
	frame, err := sync.New(w, sync.Config{})
	if err != nil || audio.Attach(frame, nil) != nil {
		log.Fatal(err)
	}

	speech := w.Spawn(audio.Once("testdata/short.mp3"))
	ecs.SubscribeTo(w, speech, func(f audio.Finished) {
		fmt.Println(f.Sound, "is over")
		w.Destroy(speech)
	})

	for err == nil && w.Alive(speech) {
		err = frame.Tick(time.Second/60, nil, image.Point{})
	}
	fmt.Println(ecs.ReadResource[schedule.Time](w).Get().Steps, "steps", frame.Close())
	// Output:
	// testdata/short.mp3 is over
	// 30 steps <nil>
}

func ExampleSettings_Bus() {
	w := ecs.NewWorld()

	settings := audio.SettingsOf(w)
	settings.Bus("music").Volume = 0.3
	settings.Bus("voices").Paused = true
	settings.Bus("menu").RealTime = true
	audio.Play(w, audio.Once("click.wav").On("menu")) // heard while the frame is paused
}

func ExampleSounds_Preload() {
	w := ecs.NewWorld()

	audio.SoundsOf(w).Preload("coin.wav", "blast.wav")
}

func ExampleSounds_AddFormat() {
	w := ecs.NewWorld()
	var oggvorbis struct { // stands for the game's import of a decoder
		NewReader func(io.Reader) (audio.Decoder, error)
	}

	audio.SoundsOf(w).AddFormat("OggS", func(file io.ReadSeeker) (audio.Decoder, error) {
		return oggvorbis.NewReader(file)
	})
}

func ExampleOneShot() {
	footsteps := schedule.System{Name: "footsteps", Setup: func(s *schedule.Setup) schedule.Run {
		shots := ecs.SenderOf[audio.OneShot](s)
		return func(*schedule.Context) {
			shots.Send(audio.OneShot{Source: audio.Once("step.wav").Within(10), Position: geom.V(3, 0)})
		}
	}}
	fmt.Println(footsteps.Name)
	// Output: footsteps
}
