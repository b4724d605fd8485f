// Audio walks a listener past two sound zones and prints what it hears. It shows
// how to mirror the world into a third stateful system, beside physics and rendering.
package main

import (
	"errors"
	"fmt"
	"image"
	"io"
	"log"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// textMixer writes down the volumes at which a real mixer would play.
type textMixer struct {
	strings.Builder
	voices map[uint64]Voice
}

func (m *textMixer) Open() {
	m.voices = map[uint64]Voice{}
	m.WriteString("open\n")
}

func (m *textMixer) Close() { m.WriteString("close\n") }

func (m *textMixer) Apply(u Update) {
	for _, id := range u.Stop {
		delete(m.voices, id)
	}
	for _, voice := range u.Set {
		m.voices[voice.ID] = voice
	}
	fmt.Fprintf(m, "at x = %g:", u.Listener.X)
	for _, id := range slices.Sorted(maps.Keys(m.voices)) {
		voice := m.voices[id]
		fmt.Fprintf(m, " %s %.0f%%", voice.Zone.Sound, 100*max(1-voice.Position.Sub(u.Listener).Len()/voice.Zone.Radius, 0))
	}
	m.WriteString("\n")
}

func run(out io.Writer) error {
	w, mixer := ecs.NewWorld(), &textMixer{}
	w.Spawn(transform.At(0, 0), Zone{"river", 10})
	fire := w.Spawn(transform.At(10, 0), Zone{"fire", 8})
	walker, transforms := w.Spawn(transform.At(0, 0), Listener{}), ecs.Write[transform.Transform](w)

	frame, err := sync.New(w, sync.Config{})
	if err != nil {
		return err
	}
	err = frame.Systems().Add(audioSystem(mixer))
	for _, act := range []func(){
		func() {},
		func() { transforms.Edit(walker).Position.X = 4 },
		func() {},
		func() { transforms.Edit(walker).Position.X = 8 },
		func() { w.Destroy(fire) },
	} {
		act()
		err = errors.Join(err, frame.Tick(time.Second/60, nil, image.Point{}))
	}
	if err = errors.Join(err, frame.Close()); err != nil {
		return err
	}
	_, err = io.WriteString(out, mixer.String())
	return err
}

func main() {
	if err := run(os.Stdout); err != nil {
		log.Fatal(err)
	}
}
