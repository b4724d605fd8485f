package main

import (
	"image"
	"io"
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
	if want := "@.T.....o.\n..T.@...o.\n..T....@o.\n..T....@..\nclosed\n"; out.String() != want {
		t.Errorf("output:\n%swant:\n%s", out.String(), want)
	}
}

func TestMirrorCostsWhatChangedAndShowsInTheProfile(t *testing.T) {
	w, recorder := ecs.NewWorld(), profile.NewRecorder()
	ecs.NewSpawner(w, transform.At(0, 0), Blip{"T"}).SpawnMany(999, nil)
	cart := w.Spawn(transform.At(0, 0))
	rider, err := transform.SpawnChild(w, cart, transform.At(1, 0), Blip{"@"})
	if err != nil {
		t.Fatal(err)
	}
	frame, err := sync.New(w, sync.Config{Profile: recorder})
	if err != nil || attach(frame, &textDisplay{out: io.Discard}) != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = frame.Close() })
	for _, c := range []struct {
		what          string
		act           func()
		visited, sent int
	}{
		{"the first frame", func() {}, 1000, 1000},
		{"rest", func() {}, 0, 0},
		{"moving a parent", func() { ecs.Write[transform.Transform](w).Edit(cart).Position.X++ }, 1, 1},
		{"writing an equal value", func() { ecs.Write[Blip](w).Edit(rider).Symbol = "@" }, 1, 0},
		{"full mode", func() { frame.SetFull(true) }, 1000, 0},
	} {
		c.act()
		if err := frame.Tick(time.Second/60, nil, image.Point{}); err != nil {
			t.Fatal(err)
		}
		if got := recorder.Last("minimap.push"); got.Visited != c.visited || got.Sent != c.sent {
			t.Errorf("%s: %+v, want %d visited and %d sent", c.what, got, c.visited, c.sent)
		}
	}
}
