package main

import (
	"image"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

func TestWalk(t *testing.T) {
	var out strings.Builder
	if err := run(&out); err != nil {
		t.Fatal(err)
	}
	want := `open
at x = 0: river 100% fire 0%
at x = 4: river 60% fire 25%
at x = 8: river 20% fire 75%
at x = 8: river 20%
close
`
	if out.String() != want {
		t.Errorf("output:\n%swant:\n%s", out.String(), want)
	}
}

func TestMirrorCostsWhatChangedAndShowsInTheProfile(t *testing.T) {
	w, recorder := ecs.NewWorld(), profile.NewRecorder()
	ecs.NewSpawner(w, transform.At(0, 0), Zone{"wind", 5}).SpawnMany(999, nil)
	car := w.Spawn(transform.At(0, 0))
	radio, err := transform.SpawnChild(w, car, transform.At(1, 0), Zone{"radio", 5})
	if err != nil {
		t.Fatal(err)
	}
	frame, err := sync.New(w, sync.Config{Profile: recorder})
	if err != nil || frame.Systems().Add(audioSystem(&textMixer{})) != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = frame.Close() })
	zones := ecs.Component[Zone](w)
	for _, c := range []struct {
		what          string
		act           func()
		visited, sent int
	}{
		{"the first frame", func() {}, 1000, 1000},
		{"rest", func() {}, 0, 0},
		{"moving a parent", func() { ecs.Write[transform.Transform](w).Edit(car).Position.X++ }, 1, 1},
		{"writing an equal value", func() { zones.Edit(radio).Radius = 5 }, 1, 0},
		{"disabling", func() { zones.SetEnabled(radio, false) }, 1, 1},
	} {
		c.act()
		if err := frame.Tick(time.Second/60, nil, image.Point{}); err != nil {
			t.Fatal(err)
		}
		if got := recorder.Last("audio"); got.Visited != c.visited || got.Sent != c.sent {
			t.Errorf("%s: %+v, want %d visited and %d sent", c.what, got, c.visited, c.sent)
		}
	}
}
